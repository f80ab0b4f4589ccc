"""The step from a general state x, on each range of states where it has one form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations
from math import prod

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.factors import factor
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    RationalFunction,
    Scalar,
    denominator,
    numerator,
    symbol,
    symbols_of,
    total,
)
from markov_exact.algebra.summation.branches import Branch, NoFormulaError, OnRange, Ranges
from markov_exact.algebra.summation.terms import coefficients
from markov_exact.errors import ModelError, NotationError, listed
from markov_exact.models.rules.formulas import Point
from markov_exact.models.rules.ranges import Listed, Range
from markov_exact.models.rules.rulebook import Rulebook
from markov_exact.models.rules.steps import Outcomes, RuleSteps
from markov_exact.models.rules.values import OPERATIONS, NotANumberError, Value, Word, number, shown
from markov_exact.models.validation import positive


@dataclass(frozen=True)
class RangeEquation:
    """The equation  diagonal · u(x) = forcing + Σ weight · u(place), over the `moves`.

    `totals` add Σ weight(y) u(y) over whole ranges of y.
    """

    moves: Mapping[Scalar, Scalar] = field(default_factory=dict)
    diagonal: Scalar = ONE
    forcing: Scalar = ZERO
    totals: tuple[OnRange[Scalar], ...] = ()

    def at(self, name: str, state: Scalar) -> RangeEquation:
        put: dict[str, Scalar] = {name: state}
        moves: dict[Scalar, Scalar] = {}
        for place, weight in self.moves.items():
            t = substitute(place, put)
            moves[t] = moves.get(t, ZERO) + substitute(weight, put)
        diagonal = substitute(self.diagonal, put) - moves.pop(state, ZERO)
        moves = {t: weight for t, weight in moves.items() if weight}
        return RangeEquation(moves, diagonal, substitute(self.forcing, put), self.totals)


def ends_of(book: Rulebook) -> tuple[str, Scalar | None, Scalar | None]:
    """The one variable, and the ends of its range; None is no end."""
    (name, source), *others = book.variables.items()
    if others or isinstance(source, Listed) or source.step:
        raise NoFormulaError("Formulas are found for one variable, which runs through integers.")
    for key in ("choose", "reachable_from", "rewards", "costs", "reward_on"):
        if key in book.data:
            raise NoFormulaError(f"Formulas are found only for rules without `{key}`.")
    low, high = (
        book.scope.function(x, 0, number)(()) if x else None for x in (source.low, source.high)
    )
    return name, low, high


class SymbolicSteps(RuleSteps):
    """Steps in which x stays a symbol. Each comparison cuts its range, or splits the case."""

    def __init__(self, book: Rulebook, branch: Branch) -> None:
        self.ranges = Ranges(branch)
        book.scope.operations = {**OPERATIONS, **self._operations()}
        self.variable, self.low, self.high = ends_of(book)
        self.x = symbol(self.variable)
        if not all(end is None or branch.is_integer(end) for end in (self.low, self.high)):
            raise NoFormulaError("The ends of the range must be integers, such as 0, N or 2N + 1.")
        self._sizes = {n for end in (self.low, self.high) if end for n in symbols_of(end)}
        super().__init__(book)

    def _operations(self) -> dict[str, Callable[..., Value]]:
        ranges = self.ranges

        def difference(a: Value, b: Value) -> Scalar:
            names = symbols_of(gap := number(a) - number(b))
            if not names & self.scope.kinds.keys() and (loose := names - self._sizes):
                raise NoFormulaError(f"This comparison needs a value for {listed(sorted(loose))}.")
            return gap

        def at_most(a: Value, b: Value) -> bool:
            return ranges.at_least(difference(b, a))

        def equal(a: Value, b: Value) -> bool:
            if isinstance(a, tuple):
                return all(map(equal, a, b))
            return bool(a == b) if Word in (type(a), type(b)) else ranges.is_zero(difference(a, b))

        def remainder(a: Value, m: Value) -> Value:
            for k in (0, 1, -1, 2, -2):
                if at_most(k * m, a) and not at_most((k + 1) * m, a):
                    return a - k * m
            raise NoFormulaError("A remainder goes round more than twice.")

        def below(a: Value, b: Value) -> bool:
            return not at_most(b, a)

        def among(a: Value, options: Iterable[Value]) -> bool:
            return any(equal(a, b) for b in options)

        operations: dict[str, Callable[..., Value]] = {"Le": at_most, "Lt": below, "Eq": equal}
        operations["Ge"] = lambda a, b: at_most(b, a)
        operations["Gt"] = lambda a, b: below(b, a)
        operations["Ne"] = lambda a, b: not equal(a, b)
        operations["In"] = lambda a, *options: among(a, options)
        operations["Between"] = lambda a, low, high: at_most(low, a) and at_most(a, high)
        operations["Min"] = lambda *xs: reduce(lambda a, b: a if at_most(a, b) else b, xs)
        operations["Max"] = lambda *xs: reduce(lambda a, b: a if at_most(b, a) else b, xs)
        operations["Abs"] = lambda a: a if at_most(0, a) else -a
        operations["Entry"] = lambda keys, table: next((k for k in table if equal(keys, k)), keys)
        return operations | {"Key": among, "Mod": remainder}

    def _drawn(self, chosen: Point, k: int = 0) -> Outcomes:
        """A uniform draw over a general range has one outcome for each part that acts alike."""
        if k == len(self._draws):
            tests = (self._is_possible, self._is_kept)
            return [(chosen, ONE)] if all(test(chosen) for test in tests if test) else []
        name, draw = list(self.book.draws.items())[k]
        if isinstance(draw, Range) and draw.low and draw.high and not draw.step:
            low, high = (self.scope.function(x, len(chosen), number)(chosen) for x in draw.formulas)
            if symbols_of(high - low):
                return self._uniform(chosen, k, name, low, high)
        return [
            (point, p * q)
            for value, p in self._draws[k](chosen)
            for point, q in self._drawn((*chosen, value), k + 1)
        ]

    def _uniform(self, chosen: Point, k: int, name: str, low: Scalar, high: Scalar) -> Outcomes:
        def effects() -> Outcomes:
            outcomes = self._drawn((*chosen, symbol(name)), k + 1)
            for point, p in outcomes:
                paid = self.payment(point) if self.payment else ZERO
                if any(name in symbols_of(number(y)) for y in (p, paid, *self.next_state()(point))):
                    raise NoFormulaError(f"The draw {name} spreads over a range of any length.")
            return outcomes

        if not self.ranges.at_least(high - low):
            raise ModelError(f"The range of {name} holds no value to draw.")

        def at(point: Point, x: Scalar) -> Point:
            return tuple(
                substitute(y, {name: x}) if type(y) is RationalFunction else y for y in point
            )

        return [
            (at(point, first), p * (last - first + 1) / (high - low + 1))
            for first, last, outcomes in self.ranges.pieces(name, low, high, effects)
            for point, p in outcomes
            if first is not None and last is not None
        ]

    def step(self) -> RangeEquation:
        """The moves to other states, their total as the diagonal, and the mean reward."""
        moves: dict[Scalar, Scalar] = {}
        reward: Scalar = ZERO
        for point, p in [] if self.stops((self.x,)) else self.outcomes((self.x,)):
            place = number(self.next_state()(point)[0])
            if self._is_possible_step(p, point, place == self.x):
                reward += p * self.payment(point) if self.payment else 0
                self._require_inside(place, point)
                moves[place] = moves.get(place, ZERO) + p
        moves.pop(self.x, None)
        return RangeEquation(moves, total(moves.values()), reward)

    def _is_possible_step(self, p: Scalar, point: Point, stays: bool) -> bool:
        """A factor with other symbols than integers is taken to keep the probability positive."""
        ranges = self.ranges
        own = prod((f**k for f, k in factor(p)[1] if symbols_of(f) <= ranges.integers), start=ONE)
        try:
            sign = ranges.sign(own)
        except NoFormulaError:
            if not stays:  # staying is in no equation, so only a fault would matter
                raise
            return True
        if sign * (ranges.here.domain.sign(p / own) or 0) < 0:
            error = ModelError(
                f"The probability or rate {shown(p)} is negative in some states. If they are rates "
                "that add up to more than 1, use `events`, or in a family set `continuous`."
            )
            raise self.scope.placed(error, "draw" if self.book.draws else "events", point)
        return bool(sign)

    def _require_inside(self, place: Scalar, point: Point) -> None:
        if not self.ranges.here.is_integer(place):
            raise NoFormulaError(f"The next state {shown(place)} may be no integer.")
        if not self.ranges.is_between(place, self.low, self.high):
            source = self.book.variables[self.variable]
            error = ModelError(
                f"{shown(place)} can lie outside {source.text}. Widen the range, or keep it inside "
                "with min, max, `given` or `stop`."
            )
            raise self.scope.placed(error, f"next: {self.variable}", point)

    def rows(
        self, row: Callable[[], RangeEquation], singles: list[Scalar]
    ) -> list[OnRange[RangeEquation]]:
        """The row on each range of states. Each of the `singles` gets a range of its own."""

        def probed() -> tuple[RangeEquation, bool]:
            is_kept = any(self.ranges.is_zero(self.x - s) for s in singles)
            try:
                return row(), is_kept
            except (NotationError, NotANumberError) as error:
                reason = f"A rule is no rational function of the state: {error.places[-1]}."
                raise NoFormulaError(reason) from None

        found: list[OnRange[tuple[RangeEquation, bool]]] = []
        try:
            for piece in self.ranges.pieces(self.variable, self.low, self.high, probed):
                while found and (joined := self._joined(found[-1], piece)):
                    piece = joined
                    found.pop()
                found.append(piece)
            return [
                OnRange(a, b, own if a is None or a != b else own.at(self.variable, a))
                for a, b, (own, _) in found
            ]
        except ZeroDivisionError:
            raise ModelError("The rules divide by 0 in some state.") from None

    def _joined(
        self, left: OnRange[tuple[RangeEquation, bool]], right: OnRange[tuple[RangeEquation, bool]]
    ) -> OnRange[tuple[RangeEquation, bool]] | None:
        """The two as one, if the row of a range serves for its neighbour."""
        for wide, other in ((left, right), (right, left)):
            (row, _), (own, is_kept) = wide.what, other.what
            if wide.is_single or is_kept:
                continue
            with suppress(ZeroDivisionError):
                if other.is_single and (s := other.low) is not None:
                    weights = (substitute(w, {self.variable: s}) for w in row.moves.values())
                    if all(weights) and row.at(self.variable, s) == own.at(self.variable, s):
                        return OnRange(left.low, right.high, wide.what)
                elif row == own:
                    return OnRange(left.low, right.high, wide.what)
        return None

    def conditions(self) -> list[Condition]:
        """What the symbols must meet for each step to have a positive probability or rate."""
        found: list[Condition] = []
        for low, high, row in self.rows(self.step, []):
            weights = list(row.moves.values())
            here = self.ranges.branch.within(self.variable, low, high)
            for w in [*weights, *(a / b for a, b in combinations(weights, 2))]:
                found += positive(self._by_symbols(w, low, high, here))
            if not self.book.events:
                stay = self._by_symbols(1 - row.diagonal, low, high, here)
                found += (Condition(x, ">=") for x in stay if symbols_of(x))
        return sorted(found, key=lambda c: len(c.symbols & self.ranges.integers))

    def _by_symbols(
        self, weight: Scalar, low: Scalar | None, high: Scalar | None, here: Branch
    ) -> Iterator[Scalar]:
        """Formulas without x that have the sign of the weight: at the ends of its range."""
        for f, k in factor(weight)[1]:
            if symbols_of(f) <= here.integers and (sign := here.domain.sign(f)):
                weight /= (f * sign) ** k
        if symbols_of(weight) <= here.integers:
            return
        for end, far in ((low, -1), (high, 1)):
            if end is not None:
                yield substitute(weight, {self.variable: end})
            else:
                top, bottom = (
                    coefficients(f(weight), self.variable) for f in (numerator, denominator)
                )
                yield top[max(top)] / bottom[max(bottom)] * far ** (max(top) + max(bottom))
