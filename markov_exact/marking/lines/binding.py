"""Which meaning each name on a page has. The one that makes the most of its equations true wins.

A name whose meaning nothing bears out is left unknown, so that its lines are skipped, unless it is
the step's own letter or the one in which the page gives its answer. Even those may be doubted.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, compress, pairwise, permutations
from string import ascii_lowercase

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.values import Place
from markov_exact.errors import MarkovError
from markov_exact.marking.lines.amounts import Amount, NoValue, flat
from markov_exact.marking.lines.excerpts import ANY_LETTER
from markov_exact.marking.lines.meanings import Located, Meaning, Meanings
from markov_exact.marking.lines.references import Reference, Scanner
from markov_exact.marking.lines.statements import Side, Statement, as_reference
from markov_exact.marking.lines.unknowns import Unknown, letter_of
from markov_exact.marking.lines.worlds import World, gaps, holds
from markov_exact.marking.scope import Point
from markov_exact.models.base import Unlisted

Pattern = tuple[object, ...]
MAX_LETTERS_TO_PERMUTE, MAX_VOTES = 4, 30
_TAKEN = frozenset([*"πρPQNRrGAMγ", ANY_LETTER])  # by the model, or by other steps
_DESCRIBED = re.compile(
    r"(?<![\w.])((?:[^\W\d_](?:, *| and ))*[^\W\d_]) +(?:be|is|are|denotes?|=|:) +"
    r"([^\W\d]{2}[^=.;]*?)"
    r"(?=[.;=]|\Z|,? (?:and )?[^\W\d_] (?:be|is|=) )"
)
_DEFINED = re.compile(
    r"(?<!\w)([^\W\d_])(?:_\S+|\(\w+\)|[0-9i-k]) +(?:be|is|denotes?|=|:) +[a-z]{3}"
)


class Binding:
    """Where the result `is_right`, a name that does not fit is likelier to mean something else."""

    def __init__(
        self,
        meanings: Meanings,
        scanner: Scanner,
        page: Sequence[Statement],
        point: Point,
        is_right: bool,
    ) -> None:
        self.meanings, self.unknowns = meanings, meanings.unknowns
        self.references, self.is_right = scanner.references, is_right
        self.page = page
        self.world = World(self.unknowns, point, self.located)
        self.chosen: dict[Pattern, Meaning] = {}
        self._doubted: set[Pattern] = set()
        self._steps: dict[str, Located] = {}  # for sides such as I - Q, which name a step
        self._uses: dict[Pattern, list[Reference]] = {}
        self._equations: dict[Pattern, list[Statement]] = {}
        for statement in page:
            for name in (name for side in statement.sides for name in side.names):
                if (own := self.references.get(name)) and not own.symbol:
                    self._uses.setdefault(own.pattern, []).append(own)
                    if statement not in (known := self._equations.setdefault(own.pattern, [])):
                        known.append(statement)

    def located(self, placeholder: str) -> Located | None:
        if placeholder in self._steps:
            return self._steps[placeholder]
        reference = self.references.get(placeholder)
        meaning = reference and self.chosen.get(reference.pattern)
        return self.meanings.locate(meaning, reference) if reference and meaning else None

    def is_a_guess(self, placeholder: str) -> bool:
        """Whether too little speaks for its meaning to call a line false by it."""
        reference = self.references[placeholder]
        if (pattern := reference.pattern) in self._doubted:
            return True
        if (meaning := self.chosen.get(pattern)) is None or self._is_own(pattern):
            return False
        found = self.located(placeholder)
        is_defined = found and self.unknowns.rules(found.unknown.step)
        is_answer = self._may_be_the_answer(pattern) or self._is_the_number(pattern)
        return not (
            is_defined or is_answer or meaning.is_running or (reference.is_head and reference.below)
        )

    def guesses_the_entry(self, placeholder: str) -> bool:
        """As for u(t) where a whole matrix is due."""
        reference = self.references.get(placeholder)
        meaning = self.chosen.get(reference.pattern) if reference else None
        return meaning is not None and meaning.entry not in ((), self.meanings.asked)

    def as_step(self, side: Side, name: str) -> Side:
        placeholder = side.scanner.placeholder(Reference(str(side), ""))
        self._steps[placeholder.strip()] = Located(Unknown(name))
        return Side(placeholder, side.scanner)

    def settle(self, prose: str) -> None:
        if isinstance(self.unknowns.question.model, Unlisted):  # so that no index names an entry
            self._doubted = set(self._uses)
            return
        meanings, constants = self.meanings, set(self._constants())
        known = {"I", *(self.unknowns.roots.aliases if self.unknowns.roots else ())}
        rivals = {
            p: meanings.candidates(own)
            for p, own in self._uses.items()
            if own[0].text not in known and p not in constants
        }
        self.chosen = {pattern: own[0] for pattern, own in rivals.items() if own}
        sure = dict(self._described(prose))
        self.chosen |= sure
        guessed = self._by_position([p for p in self.chosen if p not in sure])
        for pattern in sorted(self.chosen, key=lambda p: -len(self._uses[p])):
            if pattern not in sure and pattern not in guessed:
                self._vote(pattern, rivals[pattern])
        credible = {p for p in self.chosen if p in sure or self._is_borne_out(p, p in guessed)}
        credible |= {p for p in self.chosen for q in credible if self._is_like(p, q)}
        if not any(map(self._is_main, credible)):
            for pattern in [p for p in self.chosen if p not in credible and not self._is_main(p)]:
                # It fits another step in a line or two, by chance.
                if own := [x for x in rivals[pattern] if x.step == self.unknowns.main]:
                    self._vote(pattern, own)
            for pattern in self._of_the_answer():
                credible |= {p for p in self.chosen if p == pattern or self._is_like(p, pattern)}
        self.chosen = {p: meaning for p, meaning in self.chosen.items() if p in credible}
        self._doubted = {p for p in credible - {*sure, *guessed} if self._may_be_another(p, prose)}

    def _may_be_another(self, pattern: Pattern, prose: str) -> bool:
        """Whether a name that is taken for the answer may be that of another quantity.

        So is e_k if k counts from the other end, and u_i if it is the chance of the opposite.
        """
        if not self._is_main(pattern):
            return False
        page, is_own = self._equations[pattern], self._is_own(pattern)
        asked = self.meanings.asked
        last = {at: x for at, x in self._values() if at[: len(asked)] == asked[: len(at)]}
        results = [x for x in last.values() if x in page]
        values = results or [x for _, x in self._values() if x in page]
        is_right = self.is_right or self._ends_in_the_answer()
        is_bypassed = is_right and not all(self._score([pattern], [x])[0] for x in values)
        others = [p for p in self.chosen if p[0] != pattern[0] and self._is_main(p)]
        if is_bypassed and self._is_the_opposite(pattern, others):
            return True
        if self._fits(pattern):
            return False
        rivals = [p for p in others if not is_own and self._uses[p][0].keys and self._fits(p)]
        if self.chosen[pattern].is_series:  # whose members are told apart only as lines are judged
            return bool(rivals) or (not is_own and any(map(self._is_own, others)))
        if set_up := self._set_up(pattern):
            is_defined = not is_own and pattern[0] in _DEFINED.findall(prose)
            is_apart = is_bypassed and is_defined and not self._score([pattern], set_up)[0]
            return is_apart or any(map(self._set_up, rivals))
        return bool(rivals) or (is_bypassed if is_right else not (is_own or results))

    def _is_the_opposite(self, pattern: Pattern, others: Sequence[Pattern]) -> bool:
        """Whether its own lines hold for 1 minus the answer. In a distribution that is a swap."""
        world, shared = self.world, {x for p in others for x in self._equations[p]}
        self.world = replace(world, value=lambda x: Amount.constant(1 - world.entry(x).value))
        true, read = self._score(
            [pattern], [x for x in self._equations[pattern] if x not in shared]
        )
        self.world = world
        return true == read > 0 and not self.unknowns.steps[self.unknowns.main].is_scaled

    def _set_up(self, pattern: Pattern) -> list[Statement]:
        return [*filter(self._has_the_terms_of_a_rule, self._equations[pattern])]

    def _fits(self, pattern: Pattern) -> bool:
        """In most lines, or in the first, which rests on no slip. A step's letter may miss once."""
        scores = (self._score([pattern], [x]) for x in self._equations[pattern][:MAX_VOTES])
        fits = [true > 0 for true, read in scores if read]
        return fits.count(False) <= self._is_own(pattern) or fits[0] or 2 * sum(fits) > len(fits)

    def _ends_in_the_answer(self) -> bool:
        with suppress(NoValue, MarkovError):
            due = self.world.whole(Unknown(self.unknowns.main, self.meanings.asked))
            for last in self.page[-1].sides[-1:]:
                return last.is_closed and all(map(holds, flat(gaps(due, self.world.of(last)))))
        return False

    def _values(self) -> Iterator[tuple[Place, Statement]]:
        """Each statement that ends in a value for some place of the answer."""
        for statement in self.page:
            if statement.sides and statement.sides[-1].is_closed:
                reference = as_reference(first := statement.sides[0])
                found = self.located(first.lone or "")
                if reference and found and self._is_main(reference.pattern):
                    yield found.unknown.place, statement

    def _has_the_terms_of_a_rule(self, statement: Statement) -> bool:
        """Whether it may be meant for a defining equation, since it names nothing else."""
        names = (name for side in statement.sides for name in side.names)
        used = [x.unknown for x in map(self.located, names) if x]
        subject = self.located(statement.sides[0].lone or "")
        return len(used) > 1 and any(
            {*used} <= {*rule.left, *(x for side in rule.right for x in side.weights)}
            and (not subject or subject.unknown in rule.left)
            for rule in self.unknowns.rules(used[0].step)
        )

    def _is_own(self, pattern: Pattern) -> bool:
        return self.meanings.is_own(self._uses[pattern][0], self.chosen[pattern])

    def _is_bare(self, x: Reference | None) -> bool:
        return bool(x and x.text == x.letter and x.letter not in self.meanings.letters)

    def _constants(self) -> Iterator[Pattern]:
        """Letters that open as a number and are then used, and A and B in A + B(1/2)^n.

        One that serves to find another letter, as in `y = 1 - x`, may be an entry of the answer.
        """
        for pattern, (first, *later) in self._equations.items():
            own, is_set = self._uses[pattern][0], first.sides[1:] and first.sides[1].is_closed
            if self._is_bare(own) and is_set and as_reference(first.sides[0]) is own:
                uses = (x for x in later if not self._is_bare(as_reference(x.sides[0])))
                used = (self.references[name] for x in uses for name in x.sides[1].names)
                if own in used:
                    yield pattern
        time = self.unknowns.time
        for statement in self.page if time else ():
            named = [self.references[name] for side in statement.sides[-1:] for name in side.names]
            if any(x.symbol == time for x in named) and not statement.sides[-1].arrays:
                for x in named:
                    is_timed = any(str(time) in key for key in (*x.keys, x.time or ""))
                    if not is_timed and x.letter not in "PGQπμ" and len(x.keys) < 2:
                        yield x.pattern

    def _is_main(self, pattern: Pattern) -> bool:
        meaning, main = self.chosen[pattern], self.unknowns.main
        names = (letter_of(main)[0],) if meaning.is_series else (main, self.unknowns.working.last)
        return meaning.step in names

    def _is_like(self, pattern: Pattern, other: Pattern) -> bool:
        """As k(1) is like k_1."""
        return pattern[:2] == other[:2] and self.chosen[pattern].step == self.chosen[other].step

    def _of_the_answer(self) -> Iterator[Pattern]:
        """The commonest indexed name that may be the answer, or else the last one that is set."""
        is_timed = self.unknowns.time is not None
        own = [
            p
            for p in self.chosen
            if self._may_be_the_answer(p) and not (is_timed and str(p[0]) in "ABCabc")
        ]
        indexed = [p for p in own if self._uses[p][0].keys and not self.chosen[p].entry]
        subjects = (as_reference(x.sides[0]) for x in reversed(self.page) if x.sides)
        last = next((x.pattern for x in subjects if x and not x.symbol), None)
        if indexed:
            yield max(indexed, key=lambda p: len(self._uses[p]))
        elif last in self.chosen and (last in own or self._is_the_number(last)):
            yield last

    def _is_the_number(self, pattern: Pattern) -> bool:
        """Whether a name that is set only once may be the one number that is due."""
        is_single = isinstance(self.unknowns.true(self.unknowns.working.last), ENTRY_TYPES)
        return (
            is_single
            and self._is_main(pattern)
            and len(self._equations[pattern]) == 1
            and self._uses[pattern][0].letter in "PpL"
        )

    def _is_borne_out(self, pattern: Pattern, is_guessed: bool) -> bool:
        reference, meaning = self._uses[pattern][0], self.chosen[pattern]
        true, read = self._score([pattern])
        if self._is_own(pattern):
            return bool(read or reference.keys or self._is_main(pattern))
        if reference.letter == ANY_LETTER:  # a table without a name
            is_sweep = meaning.is_series and self._is_main(pattern) and true > 0
            return is_sweep or 2 * true > read
        if meaning.is_running and reference.letter not in _TAKEN:
            return bool(reference.keys)
        is_asked = meaning.entry == self.meanings.asked and self._is_main(pattern)
        is_alias = meaning.step in self.meanings.letters.get(reference.letter, ())
        is_named = reference.keys or reference.is_head or is_asked or is_alias
        is_mostly_true = 2 * true > read or self._may_be_the_answer(pattern)
        return is_guessed or (true >= (1 if is_named else 2) and is_mostly_true)

    def _may_be_the_answer(self, pattern: Pattern) -> bool:
        """Where equations define the answer, any letter without another use may stand for it."""
        unknowns, letter = self.unknowns, self._uses[pattern][0].letter
        is_defined = (
            unknowns.rules(unknowns.main) or unknowns.roots or self.chosen[pattern].is_series
        )
        return self._is_main(pattern) and bool(is_defined) and letter not in _TAKEN

    def _score(
        self, patterns: Sequence[Pattern], among: Sequence[Statement] = ()
    ) -> tuple[int, int]:
        """How many equations with these names are true, and how many can be worked out."""
        true = read = zeros = 0
        page = among or dict.fromkeys(x for pattern in patterns for x in self._equations[pattern])
        for statement in list(page)[:MAX_VOTES]:
            for left, right in self._pairs(statement, patterns):
                with suppress(NoValue, MarkovError):
                    found = list(self.world.gaps(left, right))
                    is_true = any(all(map(holds, flat(own))) for own in found)
                    # Too many things are 0 for that to tell them apart.
                    if is_true and left.lone and right.text.strip() == "0" and len(page) > 4:
                        zeros = 1
                    else:
                        true, read = true + is_true, read + 1
        return (true, read) if read else (zeros, zeros)

    def _pairs(
        self, statement: Statement, patterns: Sequence[Pattern]
    ) -> Iterator[tuple[Side, Side]]:
        sides, is_equal = statement.sides, [x in "=≈" for x in statement.relations]
        pairs = [*compress(pairwise(sides), is_equal), *[(sides[0], sides[-1])] * all(is_equal)]
        for left, right in dict.fromkeys(pairs):
            names = (self.references.get(name) for name in (*left.names, *right.names))
            if any(x and x.pattern in patterns for x in names):
                yield left, right

    def _readable(self, pattern: Pattern, meaning: Meaning) -> int:
        self.chosen[pattern] = meaning
        return self._score([pattern])[1]

    def _vote(self, pattern: Pattern, rivals: Sequence[Meaning]) -> None:
        scores, is_own = {}, False
        if rivals[0].is_running:  # whose members differ, so that only the shape can be told
            alike = [x for x in rivals if x.step == rivals[0].step and not (x.shift or x.backwards)]
            self.chosen[pattern] = max(alike, key=lambda meaning: self._readable(pattern, meaning))
            return
        for meaning in rivals:
            self.chosen[pattern] = meaning
            # A step's own letter may be borrowed only for the answer.
            if not is_own or meaning.step == rivals[0].step or self._is_main(pattern):
                scores[meaning] = true, read = self._score([pattern])
                is_own = is_own or (meaning is rivals[0] and self._is_own(pattern) and read > 0)
                if true == read > 0:
                    break
        # One equation may be true of another step by chance, above all if it is a slip.
        scores[rivals[0]] = scores[rivals[0]][0] + is_own, scores[rivals[0]][1]
        self.chosen[pattern] = max(scores, key=scores.__getitem__)

    def _entry(self, place: Place) -> Meaning:
        return Meaning(self.unknowns.main, place)

    def _described(self, prose: str) -> Iterator[tuple[Pattern, Meaning]]:
        """Letters that are states, or defined: "let x = π_R", "let x be the time from 1"."""
        bare = {
            own[0].text: p
            for p, own in self._uses.items()
            if not own[0].keys and not own[0].is_head and own[0].text != "I"
        }
        rows, meanings = self.unknowns.free, self.meanings
        for text, pattern in bare.items():
            found = meanings.heads.states.find(text)
            is_step = text in meanings.letters and self._score([pattern])[0]
            is_state = found and (text == str(found[0]) or text not in meanings.letters)
            if is_state and found[0] in rows and not is_step:
                yield pattern, self._entry(found)
        for letters, words in _DESCRIBED.findall(prose):
            names = re.split(r", *| and ", letters)
            origin = re.split(r"\b(?:to|until)\b (?!.*\bfrom\b)", words.rpartition("from")[2])[0]
            named = (word for word in re.findall(r"\w+", origin) if word != "a" or "from" in words)
            states = [s for word in named for s in meanings.heads.states.find(word) if s in rows]
            for name, s in zip(names, states, strict=True) if len(states) == len(names) else ():
                if name in bare:
                    yield bare[name], self._entry((s,))
        for statement in self.page:
            for new, old in permutations(statement.sides, 2) if len(statement.sides) == 2 else ():
                yield from self._aliases(new, old, bare)

    def _aliases(
        self, new: Side, old: Side, bare: dict[str, Pattern]
    ) -> Iterator[tuple[Pattern, Meaning]]:
        """As in x = π_R, and π = (x, y, z), where these letters first occur."""
        target = self.located(old.lone or "")
        reference = as_reference(old)
        if not target or not reference or not (reference.keys or new.cells) or target.is_running:
            return
        with suppress(NoValue):
            entries = flat(self.world.entries(target.unknown))
            names = [*map(as_reference, flat(new.cells or [[new]]))]
            for name, entry in (
                zip(names, entries, strict=True) if len(names) == len(entries) else ()
            ):
                is_new = name and name.text in bare and self._uses[name.pattern][0] is name
                if name and is_new and name.letter != reference.letter and entry.place:
                    yield name.pattern, Meaning(entry.step, entry.place)

    def _by_position(self, patterns: Sequence[Pattern]) -> list[Pattern]:
        """Letters such as x, y and z, one for each entry that is to be worked out."""
        rows = self.unknowns.free
        bare = [p for p in patterns if self._uses[p][0].text in {p[0]} & {*ascii_lowercase}]
        bare.sort(key=lambda p: str(p[0]))
        if not 1 < len(rows) <= MAX_LETTERS_TO_PERMUTE or len(bare) > len(rows) + 1:
            return []
        before, best = dict(self.chosen), ((0, 0), dict[Pattern, Meaning]())
        for letters in combinations(bare, len(rows)):
            for order in permutations(rows):
                own = {p: self._entry((s,)) for p, s in zip(letters, order, strict=True)}
                self.chosen = before | own
                if (score := self._score(letters))[0] > best[0][0]:
                    best = score, own
        self.chosen = before | best[1]
        return list(best[1])
