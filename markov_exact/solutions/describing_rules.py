"""A model from rules in words: what a state means, what a step is, and one row worked out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.models.base import Model, State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.models.processes import DecisionProcess
from markov_exact.models.rules.draws import Draw, FromTable, Standard, Weighted
from markov_exact.models.rules.formulas import Formula, Point, Table
from markov_exact.models.rules.ranges import Listed, Range
from markov_exact.models.rules.rulebook import Rulebook
from markov_exact.models.rules.steps import Outcomes, RuleSteps, label_of, point_of
from markov_exact.models.rules.values import Word, number, settled
from markov_exact.notation.labels import name_latex
from markov_exact.notation.rule_printing import rule_text, with_values
from markov_exact.notation.tree import Call, Exact, Node, Symbol
from markov_exact.solutions import blocks
from markov_exact.solutions.blocks import Maths, Paragraph, equation, joined, say, table
from markov_exact.solutions.expressions import added
from markov_exact.solutions.phrases import MAX_NAMES, named, the
from markov_exact.theory.shapes import counting

MAX_NEXT_STATES = 6
MAX_TERMS_SHOWN = 3
LONGEST_INLINE = 45  # characters
LONGEST_DISPLAY = 90
MAX_STATES_TRIED = 30
_STANDARD = {
    "bernoulli": "1 with probability {} and 0 otherwise",
    "binomial": "binomial, with {} trials of probability {}",
    "geometric": "the number of trials until a success of probability {}, but at most {}",
    "poisson": "Poisson with mean {}, but at most {}",
    "hypergeometric": "hypergeometric (of {} things {} are marked, and {} are taken)",
}
_CONDITIONS = {"And", "Or", "Not", "Chain", "In", "Between", "Eq", "Ne", "Lt", "Le", "Gt", "Ge"}


def describe_rules(model: Model) -> blocks.Steps:
    assert model.rules
    telling = Telling(Rulebook(model.rules))
    yield telling.states()
    if model.rules.give_steps:
        yield from telling.rules()
        yield from _typical_row(model, telling) if model.states else ()


class Telling:
    """The rules in sentences, with the values that were put in for their symbols."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book

    def maths(self, tree: Node) -> Maths:
        """The rules' own names are in italics, which tells them from words that are values."""
        text = rule_text(tree := with_values(tree, self.book.rules.values), "text")
        latex, scope = rule_text(tree, "latex"), self.book.scope
        for name in map(name_latex, (*scope.kinds, *scope.abbreviations, *scope.tables)):
            latex = latex.replace(name, name.replace("mathrm", "mathit", 1))
        return Maths(text.replace("{", r"\{").replace("}", r"\}"), latex)

    def formula(self, item: Formula | Word) -> object:
        if isinstance(item, Word):
            return item
        scope = self.book.scope
        if scope.uses(item.tree) or any(needed for _, needed in scope.symbols(item.tree)):
            return self.maths(item.tree)
        return x if isinstance(x := scope.function(item, 0)(()), Word) else number(x)

    def name(self, name: str) -> Maths:
        return self.maths(Symbol(name))

    def values(self, source: Range | Listed) -> Paragraph:
        if isinstance(source, Listed):
            return say("among {}", named([self.formula(item) for item in source.items]))
        low = self.formula(source.low) if source.low else Maths("-∞")
        high = self.formula(source.high) if source.high else Maths("∞")
        step = say(" in steps of {}", self.formula(source.step)) if source.step else ()
        return say("from {} to {}{}", low, high, step)

    def states(self) -> Paragraph:
        book = self.book
        parts = [
            say("{}, {}, {}", self.name(x), book.meaning[x], self.values(source))
            if x in book.meaning
            else say("{} {}", self.name(x), self.values(source))
            for x, source in book.variables.items()
        ]
        if parts[1:]:
            whole = self.maths(Call("Tuple", tuple(map(Symbol, book.variables))))
            text = say("A state is {}: {}.", whole, joined(parts, "; "))
        else:
            text = say("The state is {}.", parts[0])
        if not book.starts:
            return text
        starts = [joined([self.formula(x) for x in start]) for start in book.starts]
        starts = [say("({})", start) for start in starts] if parts[1:] else starts
        return text + say("We keep the states that can be reached from {}.", named(starts, "or"))

    def rules(self) -> blocks.Steps:
        book, lets = self.book, self.book.scope.abbreviations
        if book.choices:
            choices = [say("{} {}", self.name(x), self.values(y)) for x, y in book.choices.items()]
            yield say("At each step, choose {}.", choices)
        yield from self._events() if book.events else ()
        yield from self._draws() if book.draws else ()
        for name, entries in book.scope.tables.items():
            yield from self._table(name, entries)
        conditions = {x: y for x, y in lets.items() if _function(y) in _CONDITIONS}
        amounts = [(self.name(x), y) for x, y in lets.items() if x not in conditions]
        yield from self._defining("Let", amounts)
        for name, tree in conditions.items():
            yield say("The condition {} is that {}.", self.name(name), self.maths(tree))
        if book.given:
            template = "Draw again until {}."
            if book.events or not book.scope.uses(book.given.tree) & book.draws.keys():
                subject = "An event can happen" if book.events else "A choice is allowed"
                template = subject + " only if {}."
            yield say(template, self.maths(book.given.tree))
        names = zip(map(self.name, book.next), book.next.values(), strict=True)
        step = [(Maths(x.source + "′", f"{x.latex}'"), y.tree) for x, y in names]
        yield from self._defining("The next state is" + " given by" * (len(step) > 1), step)
        if book.payment:
            yield say(f"The {book.payment.place} of a step is {{}}.", self.maths(book.payment.tree))
        if book.stop:
            yield say("The process stops once {}.", self.maths(book.stop.tree))

    def _defining(self, words: str, pairs: Sequence[tuple[Maths, Node]]) -> blocks.Steps:
        """Short formulas stand in the sentence; others side by side, with a brace for cases."""
        lines: list[tuple[int, Maths]] = []
        for name, tree in pairs:
            whole, rows = self.maths(tree), []
            while _function(tree) == "If":
                then, condition, tree = tree.parts
                rows.append((self.maths(then), r"\text{if }", self.maths(condition)))
            rows.append((self.maths(tree), r"\text{otherwise}", Maths("", "")))
            cases = r" \\ ".join(f"{x.latex} & {word} {y.latex}" for x, word, y in rows)
            latex = rf"\begin{{cases}} {cases} \end{{cases}}" if rows[1:] else whole.latex
            width = max(len(x.source) for x, _, _ in rows) + max(len(y.source) for *_, y in rows)
            line = Maths(f"{name.source} = {whole.source}", f"{name.latex} = {latex}")
            lines.append((len(name.source) + width + 8 * min(len(rows), 2), line))
        if all(_function(x) != "If" for _, x in pairs) and all(
            width <= LONGEST_INLINE for width, _ in lines
        ):
            yield from [say(words + " {}.", [x for _, x in lines])] * bool(lines)
            return
        yield say(words)
        used, shown = lines[0]
        for width, x in lines[1:]:
            if (used := used + width) > LONGEST_DISPLAY:
                yield shown
                used, shown = width, x
            else:
                shown = Maths(f"{shown.source};  {x.source}", rf"{shown.latex} \qquad {x.latex}")
        yield shown

    def _events(self) -> Iterator[Paragraph]:
        rates = [
            (self.name(name), self.formula(x), self.formula(rate))
            for name, event in self.book.events.items()
            for x, rate in event.weights
            if rate
        ]
        kinds = [say("{} $=$ {} at rate {}", *parts) for parts in rates]
        others = " In each, the other names count as 0." * (len(self.book.events) > 1)
        yield say("Events happen one at a time: {}." + others, named(kinds))

    def _draws(self) -> Iterator[Paragraph]:
        """Those with the same distribution are told together."""
        book = self.book
        told = [(self._draw(draw), self.name(name)) for name, draw in book.draws.items()]
        parts = []
        for k, (words, _) in enumerate(told):
            if all(words != earlier for earlier, _ in told[:k]):
                names = [name for same, name in told if same == words]
                verb = "are independent, each" if names[1:] else "is"
                parts.append(say(f"{{}} {verb} {{}}", names, words))
        opening = "Then" if book.choices else "At each step,"
        used = (
            x for draw in book.draws.values() for x in _formulas(draw) if isinstance(x, Formula)
        )
        if book.given or any(book.scope.uses(x.tree) for x in used):
            yield say(opening + " {}.", joined(parts, "; "))
        else:
            others = "of each other and " * bool(parts[1:])
            yield say(f"{opening} {{}}, independently {others}of the past.", joined(parts, "; "))

    def _draw(self, draw: Draw) -> Paragraph:
        match draw:
            case Weighted(_, weights):
                parts = [
                    say("{} with probability {}", self.formula(value), self._chance(x))
                    if x
                    else say("{} otherwise", self.formula(value))
                    for value, x in sorted(weights, key=lambda pair: not pair[1])
                ]
                return named(parts)
            case Standard(_, name, parameters):
                return say(_STANDARD[name], *map(self._chance, parameters))
            case FromTable(_, _, key, entries):
                cases = [say("for {} it is {}", k, self._draw(x)) for k, x in entries.items()]
                shown = joined(cases[:MAX_NAMES] + ["and so on"] * bool(cases[MAX_NAMES:]), "; ")
                return say("drawn according to {}: {}", self.maths(key.tree), shown)
            case Listed(_, items):
                return say("{} with equal probability", named([*map(self.formula, items)], "or"))
        return say("uniform {}", self.values(draw))

    def _chance(self, x: Formula) -> object:
        return say("({})", self.formula(x)) if _function(x.tree) == "If" else self.formula(x)

    def _table(self, name: str, entries: Table) -> Iterator[Paragraph]:
        """One that holds distributions is told with its draw."""

        def flat(part: Table, keys: Point) -> Iterator[Paragraph]:
            for key, entry in part.items():
                if isinstance(entry, Mapping):
                    yield from flat(entry, (*keys, key))
                else:
                    path = joined(
                        [label_of(k if isinstance(k, tuple) else (k,)) for k in (*keys, key)]
                    )
                    yield say("{}({}) = {}", self.name(name), path, self.maths(entry))

        if not any(isinstance(x, FromTable) and x.table == name for x in self.book.draws.values()):
            yield say("Here {}.", named(list(flat(entries, ()))))


def _formulas(draw: Draw) -> Sequence[Formula | Word | None]:
    """All that the draw can depend on."""
    match draw:
        case Weighted(_, weights):
            return [x for pair in weights for x in pair]
        case Standard(_, _, items) | Listed(_, items):
            return items
        case FromTable(_, _, key):
            return [key]
    return [draw.low, draw.high, draw.step]


def _function(tree: Node) -> str | None:
    return tree.function if isinstance(tree, Call) else None


def _typical_row(model: Model, telling: Telling) -> blocks.Steps:
    """Of some states from the middle, the one with the most next states that still fit a table."""
    book, steps = telling.book, RuleSteps(telling.book)
    middle = len(model.states) // 2
    states = [
        *model.states[middle : middle + MAX_STATES_TRIED],
        *model.states[:middle][-MAX_STATES_TRIED:],
    ]
    moving = [point for point in map(point_of, states) if not steps.stops(point)]
    next_state, n = steps.next_state(), len(book.variables)

    def row(chosen: Point) -> dict[State, Outcomes]:
        ends: dict[State, Outcomes] = {}
        for point, p in steps.outcomes(chosen):
            ends.setdefault(label_of(tuple(map(settled, next_state(point)))), []).append((point, p))
        return {t: x for t, x in ends.items() if not book.events or t != label_of(chosen[:n])}

    rows = [(x, row(x)) for state in moving[:MAX_STATES_TRIED] for x in steps.actions(state)[:2]]
    if not (rows := [(x, ends) for x, ends in rows if len(ends) > 1]):
        return
    chosen, ends = max(rows, key=lambda x: (len(x[1]) <= MAX_NEXT_STATES, len(x[1])))
    s, drawn = label_of(chosen[:n]), list(book.scope.kinds)[len(chosen) :]
    words = say("For example, from {}", the(s))
    if isinstance(model, DecisionProcess):
        choices = zip(map(telling.name, book.choices), chosen[n:], strict=True)
        words += say("with {}", [say("{} $=$ {}", x, label_of((y,))) for x, y in choices])
        M = model.P[label_of(chosen[n:])]
    else:
        chain = getattr(model, "chain", model)
        assert isinstance(chain, Chain | ContinuousChain)
        M = chain.P if isinstance(chain, Chain) else chain.G
    shown = [t for t in model.states if t in ends]
    shown = shown[: MAX_TERMS_SHOWN + 1] if shown[MAX_NEXT_STATES:] else shown
    causes = [_listed([point[len(chosen) :] for point, _ in ends[t]]) for t in shown]
    names = telling.maths(
        Call("Tuple", tuple(map(Symbol, drawn))) if drawn[1:] else Symbol(drawn[0])
    )
    lines: list[list[object]] = [["Next state", *shown]]
    lines += [[names, *causes]] * (all(causes) and not book.events)
    sums = (equation(*_adding([p for _, p in ends[t]]), M[s, t]) for t in shown)
    lines.append(["Rate" if book.events else "Probability", *sums])
    header, *body = ([*line, *["…"] * (len(shown) < len(ends))] for line in lines)
    yield from (say("{}:", words), table(header, body))
    if book.payment and steps.payment and not book.events:
        paid: dict[Scalar, Scalar] = {}
        for point, p in (outcome for outcomes in ends.values() for outcome in outcomes):
            x = steps.payment(point)
            paid[x] = paid.get(x, ZERO) + p
        if 1 < len(paid) <= MAX_NEXT_STATES:
            terms = added(Exact(p) * x for x, p in paid.items())
            mean = equation(terms, sum((p * x for x, p in paid.items()), ZERO))
            yield say(f"The mean {book.payment.place} of this step is {{}}.", mean)


def _listed(points: Sequence[Point]) -> Paragraph | None:
    """The draws that lead to one state, if they can be told briefly."""
    labels = [label_of(point) for point in points]
    if len(labels) > 2 and counting(labels) > 0:
        return say("{} to {}", labels[0], labels[-1])
    return joined(labels) if len(labels) * len(points[0]) <= MAX_TERMS_SHOWN + 1 else None


def _adding(parts: Sequence[Scalar]) -> list[Node]:
    """The sum, with equal terms counted; nothing if it is long all the same."""
    terms = [Exact(ONE * k) * p if k > 1 else Exact(p) for p, k in Counter(parts).items()]
    return [added(terms)] * (len(terms) <= MAX_TERMS_SHOWN)
