"""A page of working: what is found of each line, and the result that it comes to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice

from markov_exact.algebra.entries import ENTRY_TYPES, symbols_in
from markov_exact.algebra.piecewise import Conditional
from markov_exact.algebra.scalars import Rational, symbol
from markov_exact.algebra.values import Place, leaves
from markov_exact.errors import MarkovError
from markov_exact.limits import MAX_STATEMENTS
from markov_exact.marking.diagnosis import Mistake
from markov_exact.marking.judgement import Carried
from markov_exact.marking.lines import results, slips
from markov_exact.marking.lines.amounts import Amount, NoValue, flat
from markov_exact.marking.lines.binding import Binding
from markov_exact.marking.lines.checking import Checker
from markov_exact.marking.lines.excerpts import ANY_LETTER, excerpts
from markov_exact.marking.lines.line import Kind, Line, LineStatus, Page, worst
from markov_exact.marking.lines.meanings import Meanings
from markov_exact.marking.lines.outcome import Judged, Pair
from markov_exact.marking.lines.references import Scanner, times_sign
from markov_exact.marking.lines.statements import Side, Statement, as_reference, statements
from markov_exact.marking.lines.unknowns import Rule, Unknown, Unknowns, letter_of, number_at
from markov_exact.marking.lines.worlds import World, holds, letter
from markov_exact.marking.naming import place_text
from markov_exact.marking.scope import Point, Scope
from markov_exact.notation.labels import label_text
from markov_exact.notation.names import GREEK
from markov_exact.questions.question import Result

MAX_POINTS, MAX_DIAGNOSED, MAX_RULES = 3, 5, 12
_COUNTS = [*map(Rational, range(60))]
_IN_WORDS = re.compile(r"= *[^\W\d_]{3,} [^\W\d_]{2,}")  # as in "let a = the mean time"
# The mistakes that give a matrix or a vector that is typed for a step.
Diagnose = Callable[[str, str], Sequence[Mistake]]


class PageMarker:
    """`asked` is the place of the entry or row that is due, in the whole answer."""

    def __init__(self, result: Result, scope: Scope, asked: Place, diagnose: Diagnose) -> None:
        unknowns = Unknowns(result)
        self.unknowns, self.scope, self.diagnose = unknowns, scope, diagnose
        self.meanings = Meanings(unknowns, asked)
        self.printer = unknowns.question.printer()

    def statements(self, text: str) -> list[Statement]:
        """The page as it is read, with nothing judged."""
        page = excerpts(text.split("\n"), self.meanings.names)
        return list(islice(statements(page, self._scanner(text)), MAX_STATEMENTS))

    def marked(self, text: str, is_right: bool, carried: Sequence[Carried]) -> Page:
        """With symbols, a line is false only if it is so at each of several points."""
        texts = text.split("\n")
        page = list(excerpts(texts, self.meanings.names))
        scanner = self._scanner(text)
        found = list(islice(statements(page, scanner), MAX_STATEMENTS))
        points = self._points(found)
        first = next(points)
        binding = Binding(self.meanings, scanner, found, first, is_right)
        binding.settle(" . ".join(excerpt.text for excerpt in page))
        outcomes = list(self._run(binding, first, carried))
        lines = self._lines(texts, outcomes)
        for point in islice(points, 30):
            if all(line.status in ("true", "skipped") for line in lines):
                break
            others = self._lines(texts, list(self._run(binding, point, carried, diagnoses=0)))
            lines = [
                other if other.status == "true" != own.status else own
                for own, other in zip(lines, others, strict=True)
            ]
        judged = [outcome for outcome, _ in outcomes]
        is_working = any(
            len(x.sides) != 2 or not x.sides[0].lone or not x.sides[1].is_closed for x in found
        ) or any("∝" in x.relations for x in found[:-1])
        is_working = is_working or (
            bool(found[1:])
            and any(x.subject and not results.is_final(x.subject[0], x) for x in judged)
        )
        # Values that are found, and then summed up. Two that differ are left to a person.
        given = flat(x.subject for x in judged)
        is_summed_up = len({*given}) < len(given) and all(x.status == "true" for x in judged)
        is_working = is_working or (is_summed_up and bool(lines[1:]))
        return Page(tuple(lines), results.entries(judged), results.ending(judged), is_working)

    def _scanner(self, text: str) -> Scanner:
        unknowns, letters = self.unknowns, self.meanings.letters
        symbols = {*self.scope.symbols, *unknowns.question.assumptions.let}
        constants = {
            x
            for x, own in letters.items()
            if x in "γαβ" and isinstance(unknowns.true(own[0]), ENTRY_TYPES)
        }
        alone = set(re.findall(r"(?<![\w\\'])([^\W\d_])(?= ?[-+=*/)])", text))
        customary = {
            "I",
            *"q" * ("p" in symbols),
            *(unknowns.roots.aliases if unknowns.roots else ()),
        }
        known = {x for x in letters if letter_of(letters[x][0])[0] == x} | alone | customary
        steps = unknowns.steps.values()
        renamed = {
            x: letter_of(step.name)[0]
            for step in steps
            if step.source
            for x in step.aliases
            if x[1:]
        }
        if unknowns.roots and not re.search("|".join(["lambda", *unknowns.roots.aliases]), text):
            squared = set(re.findall(r"(?<![^\W\d])([xtzrsμ])(?:²|(?:\^|\*\*)\{?2)", text))
            renamed |= dict.fromkeys(squared - symbols, unknowns.roots.aliases[0])
        constants |= customary - {"λ"}
        times = times_sign(text, "x" in {*symbols, *renamed})
        return Scanner(symbols, known, constants, self.meanings.is_key, renamed, times)

    def _points(self, page: Sequence[Statement]) -> Iterator[Point]:
        """Some that are not special; for an answer by cases more, and any that are supposed."""
        unknowns, scope = self.unknowns, self.scope
        roots = {GREEK.get(x, x) for x in unknowns.roots.aliases} if unknowns.roots else set()
        names = sorted(
            x
            for x in scope.symbols
            if GREEK.get(x, x) not in roots or x in unknowns.question.subject.symbols
        )
        samples = scope.domain.samples(16, names) if names else [{}]
        samples.sort(key=lambda at: -min((x.height_bits() for x in at.values()), default=0))
        has_cases = any(isinstance(x, Conditional) for _, x in leaves(unknowns.true(unknowns.main)))
        firsts = {unknowns.time: 1} | dict.fromkeys(scope.counts, 7)
        found = [
            {name: Rational(firsts[name] + k % 3) if name in firsts else at[name] for name in names}
            for k, at in enumerate(samples if has_cases else samples[:MAX_POINTS])
        ] or [dict.fromkeys(names, Rational(1, 3))]
        yield from found
        point = found[0]
        for _, line in groupby(page, lambda statement: statement.lines):
            if supposed := dict(self._supposed(line, point)):
                yield (point := point | supposed)

    def _supposed(self, line: Iterable[Statement], point: Point) -> Iterator[tuple[str, Rational]]:
        for statement in line:
            reference = as_reference(statement.sides[0]) if statement.relations == ("=",) else None
            if reference and (name := reference.symbol or "") in point:
                with suppress(NoValue, MarkovError):
                    value = World(self.unknowns, point, lambda _: None).of(statement.sides[1])
                    if isinstance(value, Amount) and (
                        name not in self.scope.counts or value.number in _COUNTS
                    ):
                        yield name, value.number

    def _run(
        self,
        binding: Binding,
        point: Point,
        carried: Sequence[Carried],
        diagnoses: int = MAX_DIAGNOSED,
    ) -> Iterator[tuple[Judged, Line | None]]:
        """Each outcome, with what is to be said of it if it is false."""
        checker = Checker(binding, point)
        for own in carried:
            is_ours = own.name in self.unknowns.steps and own.true == self.unknowns.true(own.name)
            for place, x in leaves(own.own) if is_ours else ():
                with suppress(NoValue):
                    unknown, value = Unknown(own.name, place), number_at(x, point)
                    is_slipped = value != self.unknowns.number(unknown, point)
                    checker.beliefs.state(unknown, Amount.constant(value), is_slipped)
        defined: set[Unknown] = set()
        for statement in binding.page:
            outcome, said = checker.judged(statement), None
            if outcome.status == "false" and diagnoses:
                diagnoses -= 1
                with suppress(NoValue, MarkovError):
                    said = self._slip(checker, outcome, defined)
            yield outcome, said
            if outcome.pairs and not outcome.pairs[0].gaps[0][0].is_constant:
                defined.update(outcome.subject[:1] or [Unknown("")])
            checker.accept(outcome)

    def _lines(
        self, texts: Sequence[str], outcomes: Sequence[tuple[Judged, Line | None]]
    ) -> list[Line]:
        lines = [Line(i + 1, text.rstrip(), "skipped") for i, text in enumerate(texts)]
        for outcome, said in outcomes:
            for i, status in _by_line(outcome, texts).items():
                old = lines[i]
                if worst([status, old.status]) != old.status:
                    lines[i] = (
                        replace(said or old, number=old.number, text=old.text, status=status)
                        if status == "false"
                        else replace(old, status=status, reason="")
                    )
                elif status == old.status == "skipped":
                    lines[i] = replace(old, reason=old.reason or outcome.reason)
        for i, line in enumerate(lines):
            text = _IN_WORDS.sub("", line.text)
            has_mathematics = re.search(r"[=≈]\s*\S|[0-9] *[-+*/] *[0-9]", text)
            if line.status == "skipped" and has_mathematics:
                lines[i] = replace(line, reason=line.reason or "it could not be read")
            elif line.status == "skipped" and text != line.text:
                lines[i] = replace(line, reason="")
        return lines

    # What is wrong with a false statement

    def _slip(self, checker: Checker, outcome: Judged, defined: set[Unknown]) -> Line:
        pair = next(pair for pair in outcome.pairs if pair.status == "false")
        world, sides, (gap, *more) = outcome.world, (pair.left, pair.right), flat(pair.gaps)
        is_first = pair.left in outcome.statement.sides[:1] or pair.left.lone is not None
        name = self._namer(checker.binding)

        def said(
            kind: Kind | None, nearest: str = "", mistake: Mistake | None = None, reason: str = ""
        ) -> Line:
            for placeholder in (*pair.left.names, *pair.right.names):  # a table has no names
                located, side = world.meaning(placeholder), Side(placeholder, pair.left.scanner)
                if located and ANY_LETTER in str(side):
                    nearest, reason = (
                        x.replace(str(side), name(located.unknown)) for x in (nearest, reason)
                    )
                own = world.letters.get(letter(checker.binding.references[placeholder]))
                if isinstance(own, Amount) and own.is_constant and not mistake and not reason:
                    reason = f"The slip may lie in your {side}, which could not be checked."
            return Line(0, "", "false", kind, mistake, nearest, reason)

        if outcome.statement.augmented:
            row = pair.statuses.index("false") + 1
            return said(
                "algebra" if defined else "setting up",
                reason=f"Row {row} does not hold for the solution.",
            )
        if more:
            return self._of_array(outcome, pair, said)
        if not isinstance(gap.value, Rational):
            true = self.unknowns.roots and self.unknowns.true(self.unknowns.roots.name)
            text = self.printer.text(true) if isinstance(true, ENTRY_TYPES) else ""
            return said("algebra", reason=f"The characteristic polynomial is {text}.")
        subject = outcome.subject[0] if len(outcome.subject) == 1 and is_first else None
        is_number = re.fullmatch(r"[-0-9./% ]+|-?⨍\{\d+\}\{\d+\}", pair.right.text.strip())
        in_decimals = "." in pair.left.text + pair.right.text
        is_recursion = subject and self.unknowns.steps[subject.step].source
        is_stated = is_number and pair.left.lone
        rules = [] if is_stated and not is_recursion else [*self._rules(subject, gap, defined)]
        own = checker.beliefs.own(world)
        likely = list(checker.beliefs.likely(gap.form or {}))
        # In a chain or a calculation, it is the later side that went wrong.
        is_chained = pair.left not in outcome.statement.sides[:1] or all(x.is_closed for x in sides)
        mend = slips.mended(self._elsewhere(world), sides, likely, is_chained, self.printer)
        true = self.unknowns.entry(subject) if subject and subject.time is None else None
        value = f"{pair.left} = {self._shown(true, in_decimals)}"

        def set_up(rule: Rule, mistake: Mistake | None = None) -> Line:
            """Where the student has put in numbers, so do we, if we can."""
            located = checker.binding.located(pair.left.lone or "")
            if is_recursion and pair.right.is_closed and mend and mend.is_telling:
                return said("setting up", mend.text, mistake)
            if pair.right.is_closed and located and located.is_running and true is not None:
                return said("setting up", value, mistake)
            return said(
                "setting up", slips.rule_text(rule, name, self.printer, in_decimals), mistake
            )

        for rule in rules:
            if mistake := slips.setting_up(own, sides, rule, name):
                return set_up(rule, mistake)
        is_its_rule = rules and rules[0].subject == subject and not is_stated
        if is_its_rule and (not defined or self._is_like(rules[0], pair, world)):
            return set_up(rules[0])
        is_chain = is_number and not pair.left.lone and len(outcome.statement.sides) > 2
        kind: Kind | None = "algebra" if defined or is_number else "setting up"
        if (gap.is_constant or is_chain or (is_stated and is_recursion)) and not self._symbols(
            pair
        ):
            kind = "arithmetic"
        if self.unknowns.time and not all(side.is_closed for side in sides) and not subject:
            kind = None  # an equation for the constants of a closed form may be of any kind
        if pair.relation not in "=≈":
            return said(kind, reason="The inequality does not hold.")
        if isinstance(true, ENTRY_TYPES) and pair.right.is_closed and (world.point or not mend):
            return said(kind, value)
        if mend:
            return said(kind, mend.text)
        return said(kind, reason=self._witness(world, pair, in_decimals))

    def _symbols(self, pair: Pair) -> set[str]:
        references = pair.left.scanner.references
        named = (references[name].symbol for name in (*pair.left.names, *pair.right.names))
        return {x for x in named if x}

    def _elsewhere(self, world: World) -> list[World]:
        """The world, and the same at other values of the symbols, which no chance can fit too."""
        if not world.point:
            return [world]
        is_fixed = not all(isinstance(x, Side) for x in world.letters.values())
        moved = {self.unknowns.time} if is_fixed else world.point.keys()
        points = ({**world.point, **{x: at[x] for x in moved if x}} for at in self._points(()))
        return [world, *(replace(world, point=at) for at in islice(points, 1, MAX_POINTS))]

    def _witness(self, world: World, pair: Pair, in_decimals: bool) -> str:
        """The two sides, at values of the symbols that are easy to try by hand."""
        used = self._symbols(pair)
        if not all(side.is_closed for side in pair[:2]):
            true = leaves(self.unknowns.true(self.unknowns.main))
            own = {name for _, x in true if isinstance(x, ENTRY_TYPES) for name in symbols_in(x)}
            used |= own - {self.unknowns.time}
        used &= world.point.keys()
        points = self.scope.points(*map(symbol, used), simple=True)
        is_movable = all(isinstance(x, Side) for x in world.letters.values())
        for at in islice(points, MAX_POINTS) if is_movable else ():
            with suppress(NoValue, MarkovError):
                other = replace(world, point=world.point | at)
                if not any(holds(own[0][0]) for own in other.gaps(pair.left, pair.right)):
                    world = other
                    break
        shown = ((str(side), self._shown(world.of(side), in_decimals)) for side in pair[:2])
        sides = [f"{side} is {x}" for side, x in shown if side != x]
        but = f", not {pair.right if pair.left.names else pair.left}" * (len(sides) == 1)
        where = ", ".join(f"{GREEK.get(x, x)} = {world.point[x]}" for x in sorted(used))
        return f"With the true values, {f'at {where}, ' * bool(used)}{' and '.join(sides)}{but}."

    def _shown(self, value: object, in_decimals: bool) -> str:
        x = value.value if isinstance(value, Amount) else value
        if isinstance(x, Rational):
            return slips.number_text(x, self.printer, in_decimals)
        return self.printer.text(x) if isinstance(x, ENTRY_TYPES) else "another"

    def _rules(self, subject: Unknown | None, gap: Amount, defined: set[Unknown]) -> Iterator[Rule]:
        """The defining equations that a line may be meant for. Each is set up only once."""
        unknowns = self.unknowns
        if subject and subject not in defined and (rule := unknowns.rule(subject)):
            yield rule
        elif not subject or not unknowns.rule(subject):
            used = [x for x in gap.form or () if isinstance(x, Unknown)]
            rules = flat(map(unknowns.rules, dict.fromkeys(x.step for x in used)))
            fitting = (x for x in rules if x.subject not in defined and x.left.keys() & used)
            yield from islice(fitting, MAX_RULES)

    def _is_like(self, rule: Rule, pair: Pair, world: World) -> bool:
        """Whether a line has the unknowns of the rule, or puts numbers into a recursion."""
        ours = {
            x for side in rule.right for x in side.weights if not self.unknowns.is_settled(x)
        } | set(rule.left)
        theirs = {x for x in pair.gaps[0][0].form or () if x is not None}
        right = {x.unknown for x in map(world.meaning, pair.right.names) if x}
        has_loop = rule.subject in rule.right[0].weights
        return (
            (theirs == ours and (rule.subject in right) == has_loop)
            or bool(rule.best)
            or any(x.step != y.step or len(x.place) > 1 for x in ours for y in rule.left)
        )

    def _of_array(self, outcome: Judged, pair: Pair, said: Callable[..., Line]) -> Line:
        world, steps = outcome.world, {x.step for x in outcome.subject}
        wrong = [
            (i, j)
            for i, row in enumerate(pair.gaps)
            for j, x in enumerate(row)
            if pair.statuses[i] == "false" and not holds(x)
        ]
        i, j = wrong[0]
        where = f"({i + 1}, {j + 1})" if len(pair.gaps) > 1 and pair.gaps[0][1:] else f"{i + j + 1}"
        more = f"are {len(wrong) - 1}" if wrong[2:] else "is one"
        reason = f"Entry {where} is wrong{f', and so {more} more' if wrong[1:] else ''}."
        cells = flat(pair.right.cells or ())
        if not world.point and len(cells) == len(flat(pair.gaps)):
            cell = cells[i * len(pair.gaps[0]) + j]
            if isinstance(value := world.of(cell), Amount) and value.is_constant:
                due = self._shown(value + pair.gaps[i][j], "." in pair.right.text)
                reason = (
                    f"{reason[:-1]}: {cell} should be {due}."
                    if not wrong[1:]
                    else f"{reason} There {cell} should be {due}."
                )
        if len(steps) == 1 and pair.left.lone:
            step = self.unknowns.steps[steps.pop()]
            mistakes = self.diagnose(step.name, str(pair.right))
            is_given = not step.needs and step.name != self.unknowns.main
            kind = "setting up" if is_given or mistakes else "arithmetic"
            return said(kind, "", next(iter(mistakes), None), reason)
        is_constant = all(x.is_constant for x in flat(pair.gaps))
        return said("arithmetic" if is_constant else "setting up", reason=reason)

    def _namer(self, binding: Binding) -> Callable[[Unknown], str]:
        """Each unknown as the page names it, or in the style of another that it names."""
        found: dict[Unknown, str] = {}
        for placeholder, reference in binding.references.items():
            if reference.letter != ANY_LETTER and (own := binding.located(placeholder)):
                found.setdefault(own.unknown, reference.text)

        def name(unknown: Unknown) -> str:
            own, _, k = letter_of(unknown.step)
            if unknown in found and k is None:
                return found[unknown]
            for other, text in found.items() if k is None else ():
                if other.step == unknown.step and len(other.place) == len(unknown.place) == 1:
                    before, old, after = text.rpartition(label_text(other.place[0]))
                    if old and before:
                        return f"{before}{label_text(unknown.place[0])}{after}"
            keys = place_text(unknown.place)
            below = "" if k is None else f"_{k}"
            return f"{own or 'x'}{below}{keys if keys[:1] in '(' else f'({keys})'}"

        return name


def _by_line(outcome: Judged, texts: Sequence[str]) -> dict[int, LineStatus]:
    """A matrix that has a line for each row is marked row by row."""
    lines, status = outcome.statement.lines, outcome.status
    if len(lines) == 1 or status in ("true", "skipped"):
        return dict.fromkeys(lines, status)
    found: dict[int, LineStatus] = dict.fromkeys(lines, "true")
    filled = [i for i in lines if re.search(r"[0-9].*[0-9]|&", texts[i])]
    for pair in outcome.pairs:
        is_by_row = 1 < len(pair.statuses) <= len(filled)
        for i, own in (
            zip(filled[-len(pair.statuses) :], pair.statuses, strict=True)
            if is_by_row
            else [(lines[0], pair.status)]
        ):
            found[i] = worst([found[i], own])
    return found
