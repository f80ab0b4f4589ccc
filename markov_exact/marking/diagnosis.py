"""Why an attempt is wrong. Each mistake is made once, and then held against every attempt."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ZERO, Rational
from markov_exact.algebra.values import Place, Value, leaves, parts_of
from markov_exact.marking import fitted
from markov_exact.marking.attempts import Attempt, Typed, flipped, mapped
from markov_exact.marking.comparing import Comparer, Finding, part_at
from markov_exact.marking.rewording import rewordings
from markov_exact.marking.rounding import TEN, is_too_short, is_truncated, rounded_to
from markov_exact.marking.steps import Slip, Step, has_formulas
from markov_exact.marking.working import NO_RESULT, Working
from markov_exact.solutions.blocks import Maths, Paragraph, say

# Nobody works larger models by hand, and each mistake costs as much as the answer did.
MOST_STATES, MOST_STATES_WITH_SYMBOLS = 64, 10
_OF_DIGITS = ("truncated", "too-few-digits")
PLACES = (1, 2, 3, 4)
MOST_STEPS_TO_ROUND_SINGLY = 8


class Variant(NamedTuple):
    """What one mistake makes of a step. Matrices are kept as dicts of rows, to compare quickly.

    `then` gives the next of a series; no entry of a later one is wrong by more than `reach`.
    """

    code: str
    words: Paragraph
    value: Any
    local: bool = False
    then: Callable[[], Variant | None] | None = None
    reach: Rational | None = None


@dataclass(frozen=True)
class Mistake:
    """`words` finish "This is what you get if ...". Without `places` it gives the whole attempt."""

    code: str
    words: Paragraph
    places: tuple[Place, ...] = ()


class Catalogue:
    """The mistakes that can be made on the way to one result."""

    def __init__(self, working: Working) -> None:
        self.working = working
        self._variants: dict[str, list[Variant]] = {}
        self._slips: dict[str, list[tuple[Slip, Any]]] = {}

    def variants(self, name: str) -> list[Variant]:
        """The step under each mistake, those made in the step itself first."""
        if name not in self._variants:
            self._variants[name] = list(self.in_turn(name))
        return self._variants[name]

    def in_turn(self, name: str) -> Iterator[Variant]:
        """The variants, each worked out when its turn comes. Those of early rounding are last."""
        question = self.working.result.question
        most = MOST_STATES_WITH_SYMBOLS if has_formulas(question) else MOST_STATES
        made = self._made(name) if len(question.model.states) <= most else ()
        return (_by_rows(v) for v in made if v.value is not None)

    def _made(self, name: str) -> Iterator[Variant]:
        working = self.working
        earlier = working.before(name)
        for slip, value in self._slips_in(name):
            yield self._carried(slip, value, name, name)
        for code, words, other in self._reworded:
            if name == working.last or name in other.steps:
                yield Variant(code, words, other.true(other.last if name == working.last else name))
        for own in reversed(earlier):
            for slip, value in self._slips_in(own):
                if _has_shape_of(value, working.true(own)):
                    yield self._carried(slip, value, own, name)
        if isinstance(true := working.true(name), Matrix):
            yield Variant("transposed", say("you swap the rows and the columns"), _transposed(true))
        if not working.result.question.symbols:
            yield from self._rounded_early(name, earlier)

    def _carried(self, slip: Slip, value: Any, own: str, name: str) -> Variant:
        """The step `name`, where a slip has given this value to the step `own`."""
        working = self.working

        def following() -> Variant | None:
            with suppress(*NO_RESULT):
                if slip.then and (later := slip.then()):
                    value = working.made(later.make, own, {})
                    return _by_rows(self._carried(later, value, own, name))
            return None

        then = cache(following) if slip.then else None
        if own != name:
            return Variant(slip.code, slip.words, working.following(name, {own: value}), then=then)
        reach = _distance(value, working.true(name)) if then else None
        return Variant(slip.code, slip.words, value, slip.local, then, reach)

    def _slips_in(self, name: str) -> list[tuple[Slip, Any]]:
        if name not in self._slips:
            found = self._slips[name] = []
            with suppress(*NO_RESULT):
                for slip in self.working.steps[name].slips:
                    found.append((slip, self.working.made(slip.make, name, {})))
        return self._slips[name]

    @cached_property
    def _reworded(self) -> list[tuple[str, Paragraph, Working]]:
        found = []
        for code, words, solve in rewordings(self.working.result):
            with suppress(*NO_RESULT):
                found.append((code, words, Working(solve())))
        return found

    def _rounded_early(self, name: str, earlier: list[str]) -> Iterator[Variant]:
        working = self.working
        true = {own: working.true(own) for own in earlier}
        first = [own for own in earlier if not working.steps[own].needs]
        for places in PLACES:
            rounded = partial(mapped, leaf=partial(rounded_to, places=places))
            to = say("to {} decimal {}", places, "place" if places == 1 else "places")
            for own in earlier[::-1] if len(earlier) <= MOST_STEPS_TO_ROUND_SINGLY else ():
                if (value := rounded(true[own])) != true[own]:
                    words = say("you round {} {} before you go on", Maths(own), to)
                    yield Variant("rounded-early", words, working.following(name, {own: value}))
            if len(earlier) > 1:
                words = say("you round each step {} before you go on", to)
                for start in (true, {own: rounded(true[own]) for own in first}):
                    value = working.following(name, {own: start[own] for own in first}, rounded)
                    yield Variant("rounded-early", words, value)

    def mistakes(
        self, step: Step, attempt: Attempt, wrong: Sequence[Finding], comparer: Comparer
    ) -> list[Mistake]:
        """Each mistake that gives the attempt; else local ones that between them give it."""
        variants, found = self.variants(step.name), dict[str, Mistake]()
        least = _least_error(wrong, self.working.true(step.name))
        for first in variants:
            for v in _series(first, least) if first.code not in found else ():
                if _gives(v, wrong[0], comparer) and comparer.matches(attempt, v.value):
                    found[v.code] = Mistake(v.code, v.words)
                    break
        partly = [Mistake(*local) for local in self._local(variants, wrong, comparer) if local[2]]
        whole = (mistake for mistake in partly if len(mistake.places) == len(wrong))
        for mistake in (*self._fitted(step, attempt, comparer), *whole):
            found.setdefault(mistake.code, mistake)
        # Where the digits alone explain it, that is likelier than an iterate that came so close.
        ranked = sorted(found.values(), key=lambda mistake: mistake.code not in _OF_DIGITS)
        return ranked or _covering(partly, wrong)

    def _local(
        self, variants: list[Variant], wrong: Sequence[Finding], comparer: Comparer
    ) -> Iterator[tuple[str, Paragraph, tuple[Place, ...]]]:
        for v in variants:
            if v.local:
                yield v.code, v.words, tuple(f.place for f in wrong if _gives(v, f, comparer))
        typed = [f for f in wrong if isinstance(f.found, Typed) and f.due is not None]
        places = tuple(f.place for f in typed if is_truncated(f.found, f.due))
        yield "truncated", say("you cut off the digits in place of rounding"), places
        judge = comparer.judge
        words = say(
            "you round too far: a decimal needs {} {}, and a whole number counts as exact",
            judge.digits,
            "decimal places" if judge.counts_places else "digits",
        )
        places = tuple(f.place for f in typed if is_too_short(f.found, f.due))
        yield "too-few-digits", words, places

    def _fitted(self, step: Step, attempt: Attempt, comparer: Comparer) -> Iterator[Mistake]:
        true = self.working.true(step.name)
        if step.is_scaled and (factor := fitted.other_scale(attempt, true, comparer)):
            words = say("you do not scale the entries to add up to 1; yours add up to {}", factor)
            yield Mistake("not-normalized", words)
        if order := fitted.other_order(attempt, true, comparer):
            yield Mistake("reordered", say("you list the states in the order {}", order))
        elif isinstance(true, Matrix) and true.labels != true.columns:
            order = fitted.other_order(flipped(attempt), true.transposed, comparer)
            if order:
                yield Mistake("reordered", say("you list the columns in the order {}", order))

    def lookalikes(self, name: str) -> list[Variant]:
        """The variants that have another shape than the step, such as Q-values for V."""
        true = self.working.true(name)
        return [v for v in self.variants(name) if _shape(v.value) != _shape(true)]


def _by_rows(variant: Variant) -> Variant:
    return variant._replace(value=parts_of(variant.value) or variant.value)


def _series(variant: Variant | None, least: Rational) -> Iterator[Variant]:
    """A variant and its sequels, for as long as one could be wrong by so much."""
    while variant and (variant.reach is None or variant.reach >= least):
        yield variant
        variant = variant.then() if variant.then else None


def _distance(value: Value, true: Value) -> Rational | None:
    """The sum of the errors. It bounds those of later iterates, be they Px + r or xP."""
    total, due = ZERO, dict(leaves(true))
    for place, x in leaves(value):
        if not (isinstance(x, Rational) and isinstance(y := due.get(place), Rational)):
            return None
        total += abs(x - y)
    return total


def _least_error(wrong: Sequence[Finding], true: Value) -> Rational:
    """How wrong the worst entry was at least, before it was rounded."""
    errors = (
        abs(own.value - due) - (0 if own.places is None else TEN**-own.places)
        for f in wrong
        if isinstance(own := f.found, Typed)
        and isinstance(own.value, Rational)
        and isinstance(due := part_at(true, f.place), Rational)
    )
    return max(errors, default=ZERO)


def _gives(variant: Variant, finding: Finding, comparer: Comparer) -> bool:
    part = part_at(variant.value, finding.place)
    return part is not None and comparer.matches(finding.found, part)


def _covering(partly: list[Mistake], wrong: Sequence[Finding]) -> list[Mistake]:
    left, chosen = {f.place for f in wrong}, []
    for mistake in sorted(partly, key=lambda m: -len(m.places)):
        if places := tuple(place for place in mistake.places if place in left):
            chosen.append(Mistake(mistake.code, mistake.words, places))
            left.difference_update(places)
    return [] if left else chosen


def _transposed(M: Matrix[Any]) -> Matrix[Any]:
    """The transpose, under the labels of M if it fits them."""
    if len(M.labels) != len(M.columns):
        return M.transposed
    columns = (dict(zip(M.columns, M.column(t).values(), strict=True)) for t in M.columns)
    return Matrix(dict(zip(M.labels, columns, strict=True)), M.columns)


def _shape(value: Value) -> list[int] | None:
    parts = parts_of(value)
    return None if parts is None else [len(parts_of(part) or ()) for part in parts.values()]


def _has_shape_of(value: Value, true: Value) -> bool:
    return value is not None and _shape(value) == _shape(true)
