"""Comparing formulas, and splitting the range of one symbol where comparisons change.

An algorithm that compares through an `Order` runs unchanged on numbers, on a whole domain, at one
value of a symbol, or just beside that value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cmp_to_key
from typing import Any, Generic, NamedTuple, TypeVar, cast

from markov_exact.algebra.domains import Domain, Interval
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.factors import factor
from markov_exact.algebra.functions import constant_sign, substitute
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.reals.intervals import intersection
from markov_exact.algebra.reals.roots import Point, Real, compare, real_roots, sign_at, sign_beside
from markov_exact.algebra.scalars import (
    ZERO,
    Formula,
    Rational,
    Scalar,
    symbols_of,
)
from markov_exact.algebra.values import Value
from markov_exact.errors import QuestionError, UndecidedError, listed
from markov_exact.notation.cases import write_interval
from markov_exact.notation.labels import name_text
from markov_exact.notation.printing import Printer

Record = TypeVar("Record")
LONGEST_FORMULA_IN_A_MESSAGE = 120


@dataclass
class Order:
    """Signs throughout `domain`, except that the symbol `name` is at `point`, or on a `side` of it.

    Without `ties`, a formula that is 0 only on an edge of the domain has the sign that it has
    inside. That is enough for a maximum, but not for the list of those that attain it.
    """

    domain: Domain
    ties: bool = True
    name: str | None = None
    point: Point = ZERO
    side: int = 0
    relied_on: dict[Scalar, int] = field(default_factory=dict, compare=False)  # formulas in `name`

    def sign(self, x: Scalar) -> int:
        if isinstance(x, Rational):
            return (x > 0) - (x < 0)
        if not (names := symbols_of(x)):
            return constant_sign(x)
        if names == {self.name}:
            return self._local_sign(x, *names)
        if self.name not in names and (settled := self._settled(x)):
            return settled
        constant, parts = factor(x)
        sign, unsettled = constant_sign(constant), []
        for part, count in parts:
            is_local = symbols_of(part) <= {self.name}
            found = self.sign(part) if is_local else self._settled(part ** (2 - count % 2))
            if found is None:
                unsettled.append(part)
            else:
                sign *= found ** abs(count)
        if sign and unsettled:
            raise self._undecided(unsettled)
        return sign

    def _local_sign(self, x: Scalar, name: str) -> int:
        if x not in self.relied_on:
            self.relied_on[x] = (
                sign_beside(x, name, self.point, self.side)
                if self.side or isinstance(self.point, Infinity)
                else sign_at(x, name, self.point)
            )
        return self.relied_on[x]

    def _settled(self, x: Scalar) -> int | None:
        signs = {sign for sign in self.domain.signs(x) if sign or self.ties}
        return signs.pop() if len(signs) == 1 else None

    def _undecided(self, parts: list[Formula]) -> UndecidedError:
        names = sorted(frozenset().union(*map(symbols_of, parts)))
        texts = " and of ".join(map(Printer(self.domain).text, parts))
        shown = listed(map(name_text, names))
        if len(texts) > LONGEST_FORMULA_IN_A_MESSAGE:
            texts = f"a long formula in {shown}"
        return UndecidedError(
            f"Which is best depends on the sign of {texts}. Add that sign to `assume`, or give "
            f"{'a value to' if len(names) == 1 else 'values to some of'} {shown}.",
            found=names,
        )

    def compare(self, a: Scalar | Infinity, b: Scalar | Infinity) -> int:
        """The sign of a - b. Equal infinities tie."""
        if isinstance(a, Infinity) or isinstance(b, Infinity):
            return compare(*(x if isinstance(x, Infinity) else ZERO for x in (a, b)))
        return self.sign(a - b)

    def best(
        self, amounts: Mapping[Label, Scalar | Infinity], minimize: bool = False
    ) -> list[Label]:
        """Every label with the best amount. How the others rank among themselves may stay open."""
        if all(isinstance(x, Rational) for x in amounts.values()):
            top = (min if minimize else max)(cast(Iterable[Rational], amounts.values()))
            return [label for label, x in amounts.items() if x == top]
        sense, doubts = -1 if minimize else 1, []
        leader, *rest = amounts
        for label in rest:
            try:
                if sense * self.compare(amounts[label], amounts[leader]) > 0:
                    leader = label
            except UndecidedError:
                doubts.append(label)
        for label in doubts:
            if sense * self.compare(amounts[label], amounts[leader]) > 0:
                leader = label
        return [
            label
            for label, x in amounts.items()
            if label is leader or not self.compare(x, amounts[leader])
        ]

    def extreme(self, amounts: Sequence[Scalar], minimize: bool = False) -> Scalar:
        by_place: dict[Label, Scalar] = dict(enumerate(amounts))
        return by_place[self.best(by_place, minimize)[0]]

    def forget(self) -> None:
        """The comparisons so far only led the way; the result rests on those that follow."""
        self.relied_on.clear()

    def turning_points(self) -> list[Real]:
        """Where a sign that was relied on may change."""
        return [root for x in self.relied_on for root in real_roots(x, str(self.name))]


class Piece(NamedTuple, Generic[Record]):
    interval: Interval
    record: Record


@dataclass(frozen=True)
class Cases(Generic[Record]):
    """A record for each point and open interval of the symbol `name`; without a name, just one."""

    name: str | None
    pieces: list[Piece[Record]]

    def value(self, of: Callable[[Record], Value]) -> Value:
        """`of(record)`, with a `Piecewise` for each entry that differs between the pieces."""
        parts = [of(piece.record) for piece in self.pieces]
        return parts[0] if self.name is None else self._combined(parts)

    def _combined(self, parts: list[Any]) -> Value:
        if isinstance(parts[0], Mapping):
            entries: Any = {key: self._combined([p[key] for p in parts]) for key in parts[0]}
            return Vector(entries) if isinstance(parts[0], Vector) else entries
        runs = self.runs(parts)
        if all(run.record == runs[0].record for run in runs):
            return runs[0].record  # type: ignore[no-any-return]
        return Piecewise(str(self.name), tuple((i, self.on(i, x)) for i, x in runs))

    def runs(self, parts: list[Any]) -> list[Piece[Any]]:
        """The longest intervals on which these parts, one for each piece, agree."""
        runs: list[Piece[Any]] = []
        for (interval, _), part in zip(self.pieces, parts, strict=True):
            if runs and _touch(before := runs[-1].interval, interval):
                both = replace(before, high=interval.high, high_closed=interval.high_closed)
                earlier = runs[-1].record
                if self._agree(earlier, part, interval):
                    runs[-1] = Piece(both, earlier)
                    continue
                if self._agree(earlier, part, before):
                    runs[-1] = Piece(both, part)
                    continue
            runs.append(Piece(interval, part))
        return runs

    def _agree(self, a: Any, b: Any, where: Interval) -> bool:
        if isinstance(a, Mapping):
            return all(self._agree(x, b[key], where) for key, x in a.items())
        if a == b or not (where.is_point and isinstance(a, Scalar) and isinstance(b, Scalar)):
            return bool(a == b)
        try:
            return not Order(Domain(), name=self.name, point=where.low).sign(a - b)
        except (UndecidedError, ZeroDivisionError):
            return False

    def on(self, interval: Interval, x: Any) -> Any:
        """x, as a number where the interval is one point that can be put in."""
        if isinstance(x, Formula) and interval.is_point and isinstance(interval.low, Scalar):
            return substitute(x, {str(self.name): interval.low})
        return x


def _touch(left: Interval, right: Interval) -> bool:
    return (left.high_closed or right.low_closed) and not compare(left.high, right.low)


# Given an order, and the record of the piece before to start from.
Solver = Callable[[Order, Record | None], Record]


def by_cases(domain: Domain, solve: Solver[Record], *, ties: bool = True) -> Cases[Record]:
    """One record for the whole domain, or else one for each piece of the symbol that matters."""
    try:
        return Cases(None, [Piece(Interval(), solve(Order(domain, ties), None))])
    except UndecidedError as doubt:
        if not (isinstance(names := doubt.found, list) and len(names) == 1):
            raise
    return walk(domain, solve, names[0], ties=ties)


def walk(
    domain: Domain,
    solve: Solver[Record],
    name: str,
    within: Interval | None = None,
    *,
    ties: bool = True,
) -> Cases[Record]:
    """Solve just right of a point. That holds until a sign that it relied on changes; go there."""
    pieces: list[Piece[Record]] = []

    def solved(order: Order) -> Record:
        try:
            return solve(order, pieces[-1].record if pieces else None)
        except QuestionError as error:
            start = Interval(order.point, order.point, True, True)
            place = f"{'Just above' if order.side else 'At'} {write_interval(name, start)}"
            if not isinstance(error, UndecidedError) and not isinstance(order.point, Infinity):
                error.places.insert(0, place)
            raise

    for interval in range_of(domain, name, within):
        point, is_closed = interval.low, interval.low_closed
        while True:
            if is_closed:
                record = solved(Order(domain, ties, name, point))
                pieces.append(Piece(Interval(point, point, True, True), record))
            if not compare(point, interval.high):
                break
            record = solved(order := Order(domain, ties, name, point, side=1))
            ahead: list[Point] = [x for x in order.turning_points() if compare(x, point) > 0]
            end = min([interval.high, *ahead], key=cmp_to_key(compare))
            pieces.append(Piece(Interval(point, end), record))
            point, is_closed = end, end is not interval.high or interval.high_closed
    return Cases(name, pieces)


def range_of(domain: Domain, name: str, within: Interval | None = None) -> list[Interval]:
    """The values of the symbol that the domain allows, within an interval."""
    whole = domain.intervals(name)
    if found := intersection(whole, [within or Interval()]):
        return found
    allowed = " or ".join(write_interval(name, interval) for interval in whole)
    raise QuestionError(f"The model needs {allowed}; choose an interval that meets that range.")
