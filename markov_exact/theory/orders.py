"""Comparing formulas, and splitting the range of one symbol where comparisons change.

An algorithm that compares through an `Order` runs unchanged on numbers, on a whole domain, at one
value of a symbol, or just beside that value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar, cast

from markov_exact.algebra.domains import Domain, Interval
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.factors import factor
from markov_exact.algebra.functions import constant_sign, substitute
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.numerators import Whole, WholePolynomial, as_scalar
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.reals.intervals import intersection, touch
from markov_exact.algebra.reals.points import Point, compare
from markov_exact.algebra.reals.roots import sign_at, sign_beside
from markov_exact.algebra.reals.stretches import Stretch, first_root, stretch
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
    """Signs throughout `domain`, except that the symbol `name` is at `point`.

    With `towards`, it is just beside that point, on the side of this other one.

    Without `ties`, a formula that is 0 only on an edge of the domain has the sign that it has
    inside. That is enough for a maximum, but not for the list of those that attain it.
    """

    domain: Domain
    ties: bool = True
    name: str | None = None
    point: Point = ZERO
    towards: Point | None = None
    relied_on: list[Formula] = field(default_factory=list, compare=False)  # formulas in `name`

    @cached_property
    def side(self) -> int:
        return 0 if self.towards is None else compare(self.towards, self.point)

    @cached_property
    def _stretch(self) -> Stretch:
        ends = self.point, self.point if self.towards is None else self.towards
        return stretch(*ends[:: self.side or 1])

    def at(self, point: Point, towards: Point | None = None) -> Order:
        return Order(self.domain, self.ties, self.name, point, towards)

    def __reduce__(self) -> tuple[Any, ...]:
        return Order, (self.domain, self.ties, self.name, self.point, self.towards)

    def sign(self, x: Scalar | Whole | WholePolynomial) -> int:
        if isinstance(x, WholePolynomial):  # in `name`
            return self._stretch.evident_sign(x) or self.sign(as_scalar(x, str(self.name)))
        if not isinstance(x, Formula):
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

    def _local_sign(self, x: Formula, name: str) -> int:
        if not self.side and not isinstance(self.point, Infinity):
            return sign_at(x, name, self.point)
        self.relied_on.append(x)
        return sign_beside(x, name, self.point, self.side)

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
        if isinstance(a, (Rational, Whole)) and isinstance(b, (Rational, Whole)):
            return (a > b) - (a < b)
        if isinstance(a, Infinity) or isinstance(b, Infinity):
            return compare(*(x if isinstance(x, Infinity) else ZERO for x in (a, b)))
        return self.sign(a - b)

    def best(self, amounts: Mapping[Label, Any], minimize: bool = False) -> list[Label]:
        """Every label with the best amount. How the others rank among themselves may stay open."""
        sense, (first, *rest) = -1 if minimize else 1, amounts
        leaders, doubts = [first], []

        def challenge(label: Label) -> None:
            sign = sense * self.compare(amounts[label], amounts[leaders[0]])
            if sign > 0:
                leaders.clear()
            if sign >= 0:
                leaders.append(label)

        for label in rest:
            try:
                challenge(label)
            except UndecidedError:
                doubts.append(label)
        for label in doubts:
            challenge(label)
        return [label for label in amounts if label in leaders] if doubts else leaders

    def extreme(self, amounts: Sequence[Scalar], minimize: bool = False) -> Scalar:
        by_place: dict[Label, Scalar] = dict(enumerate(amounts))
        return by_place[self.best(by_place, minimize)[0]]

    def forget(self) -> None:
        """The comparisons so far only led the way; the result rests on those that follow."""
        self.relied_on.clear()

    def turning_point(self) -> Point:
        """The first point on the way at which a sign that was relied on may change."""
        return first_root(self.relied_on, str(self.name), self.point, cast(Point, self.towards))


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
        firsts, kept = [0], [parts[0]]
        for k, part in enumerate(parts[1:], 1):
            if self._joints[k - 1]:
                if kept[-1] is part or self._agree(kept[-1], part, k):
                    continue
                if firsts[-1] == k - 1 and self._agree(kept[-1], part, k - 1):
                    kept[-1] = part
                    continue
            firsts.append(k)
            kept.append(part)
        ends = pairwise([*firsts, len(parts)])
        spans = ((self.pieces[i].interval, self.pieces[j - 1].interval) for i, j in ends)
        return [
            Piece(Interval(a.low, b.high, a.low_closed, b.high_closed), part)
            for (a, b), part in zip(spans, kept, strict=True)
        ]

    @cached_property
    def _joints(self) -> list[bool]:
        """Whether each piece touches the next."""
        return [touch(left, right) for (left, _), (right, _) in pairwise(self.pieces)]

    def _agree(self, a: Any, b: Any, piece: int) -> bool:
        if a == b:
            return True
        if isinstance(a, Mapping):
            return all(self._agree(x, b[key], piece) for key, x in a.items())
        where = self.pieces[piece].interval
        if not (isinstance(a, Scalar) and isinstance(b, Scalar) and where.is_point):
            return False
        try:
            return not Order(Domain(), name=self.name, point=where.low).sign(a - b)
        except (UndecidedError, ZeroDivisionError):
            return False

    def on(self, interval: Interval, x: Any) -> Any:
        """x, as a number where the interval is one point that can be put in."""
        if isinstance(x, Formula) and interval.is_point and isinstance(interval.low, Scalar):
            return substitute(x, {str(self.name): interval.low})
        return x


# Given an order, and the record of the piece before to start from.
Solver = Callable[[Order, Record | None], Record]


def by_cases(domain: Domain, solve: Solver[Record], *, ties: bool = True) -> Cases[Record]:
    """One record for the whole domain, or else one for each piece of the symbol that matters."""
    try:
        return Cases(None, [Piece(Interval(), solve(Order(domain, ties), None))])
    except UndecidedError as doubt:
        name = deciding_symbol(doubt)
    return walk(domain, solve, name, ties=ties)


def deciding_symbol(doubt: UndecidedError) -> str:
    """The one symbol on which an open sign depends. If there are more, the error stands."""
    if not (isinstance(names := doubt.found, list) and len(names) == 1):
        raise doubt
    return str(names[0])


def walk(
    domain: Domain,
    solve: Solver[Record],
    name: str,
    within: Interval | None = None,
    *,
    ties: bool = True,
) -> Cases[Record]:
    """A record for each piece of the range of a symbol."""
    pieces: list[Piece[Record]] = []
    for interval in range_of(domain, name, within):
        for piece in split(
            Order(domain, ties, name),
            interval,
            lambda order: solve(order, pieces[-1].record if pieces else None),
        ):
            pieces.append(piece)
    return Cases(name, pieces)


def split(
    like: Order, interval: Interval, solve: Callable[[Order], Record]
) -> Iterator[Piece[Record]]:
    """Solve just right of a point. That holds until a sign that it relied on changes; go there."""

    def solved(order: Order) -> Record:
        try:
            return solve(order)
        except QuestionError as error:
            start = Interval(order.point, order.point, True, True)
            place = (
                f"{'Just above' if order.side else 'At'} {write_interval(str(like.name), start)}"
            )
            if not isinstance(error, UndecidedError) and not isinstance(order.point, Infinity):
                error.places.insert(0, place)
            raise

    point, is_closed = interval.low, interval.low_closed
    while True:
        if is_closed:
            yield Piece(Interval(point, point, True, True), solved(like.at(point)))
        if not compare(point, interval.high):
            return
        record = solved(order := like.at(point, interval.high))
        yield Piece(Interval(point, end := order.turning_point()), record)
        point, is_closed = end, end is not interval.high or interval.high_closed


def range_of(domain: Domain, name: str, within: Interval | None = None) -> list[Interval]:
    """The values of the symbol that the domain allows, within an interval."""
    whole = domain.intervals(name)
    if found := intersection(whole, [within or Interval()]):
        return found
    allowed = " or ".join(write_interval(name, interval) for interval in whole)
    raise QuestionError(f"The model needs {allowed}; choose an interval that meets that range.")
