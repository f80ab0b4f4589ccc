"""Splitting the range of one symbol where the comparisons of a `SignOracle` change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from markov_exact.algebra.domains import Domain, Interval
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.piecewise import ByCases, Guard, Piecewise, Within
from markov_exact.algebra.reals.intervals import intersection, touch
from markov_exact.algebra.reals.points import compare
from markov_exact.algebra.scalars import (
    RationalFunction,
    Scalar,
)
from markov_exact.algebra.values import Value, entrywise
from markov_exact.algebra.work import metered
from markov_exact.errors import QuestionError, UndecidedError
from markov_exact.notation.cases import Span
from markov_exact.theory.sign_oracle import SignOracle

Record = TypeVar("Record")
Part = TypeVar("Part")
_REFUSAL = (
    "The best policy as a function of the symbols",
    "use fewer states, narrow the range of a symbol, or give it a value",
)


class Piece(NamedTuple, Generic[Record]):
    interval: Interval
    record: Record


@dataclass(frozen=True)
class Cases(ByCases[Record]):
    """A record for each point and open interval of the symbol `name`; without a name, just one."""

    name: str | None
    pieces: list[Piece[Record]]

    def branches(self) -> Iterable[tuple[Record, Guard]]:
        return ((x, Within(self.name, where) if self.name else ()) for where, x in self.pieces)

    def value(self, of: Callable[[Record], Value]) -> Value:
        """`of(record)`, with a `Piecewise` for each entry that differs between the pieces."""
        parts = [of(piece.record) for piece in self.pieces]
        return parts[0] if self.name is None else entrywise(parts, self._combined)

    def _combined(self, parts: list[Value]) -> Value:
        runs = self.runs(parts)
        if all(run.record == runs[0].record for run in runs):
            return runs[0].record
        return Piecewise(str(self.name), tuple((i, self.on(i, x)) for i, x in runs))

    def runs(self, parts: list[Part]) -> list[Piece[Part]]:
        """The longest intervals on which these parts, one for each piece, agree."""
        firsts, kept = [0], [parts[0]]
        for k, part in enumerate(parts[1:], 1):
            if self._joints[k - 1]:
                if kept[-1] is part or kept[-1] == part or self._agree(kept[-1], part, k):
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

    def _agree(self, a: object, b: object, piece: int) -> bool:
        if a == b:
            return True
        if isinstance(a, Mapping) and isinstance(b, Mapping):
            return all(self._agree(x, b[key], piece) for key, x in a.items())
        where = self.pieces[piece].interval
        if not (isinstance(a, Scalar) and isinstance(b, Scalar) and where.is_point):
            return False
        try:
            return not SignOracle(Domain(), name=self.name, point=where.low).sign(a - b)
        except (UndecidedError, ZeroDivisionError):
            return False

    def on(self, interval: Interval, x: Part) -> Part | Scalar:
        """x, as a number where the interval is one point that can be put in."""
        if (
            isinstance(x, RationalFunction)
            and interval.is_point
            and isinstance(interval.low, Scalar)
        ):
            return substitute(x, {str(self.name): interval.low})
        return x


# Given an order, and the record of the piece before to start from.
Solver = Callable[[SignOracle, Record | None], Record]


@metered(*_REFUSAL)
def by_cases(domain: Domain, solve: Solver[Record], *, ties: bool = True) -> Cases[Record]:
    """One record for the whole domain, or else one for each piece of the symbol that matters."""
    try:
        return Cases(None, [Piece(Interval(), solve(SignOracle(domain, ties), None))])
    except UndecidedError as doubt:
        name = deciding_symbol(doubt)
    return walk(domain, solve, name, ties=ties)


def deciding_symbol(doubt: UndecidedError) -> str:
    """The one symbol on which an open sign depends. If there are more, the error stands."""
    if not (isinstance(names := doubt.found, list) and len(names) == 1):
        raise doubt
    return str(names[0])


@metered(*_REFUSAL)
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
            SignOracle(domain, ties, name),
            interval,
            lambda order: solve(order, pieces[-1].record if pieces else None),
        ):
            pieces.append(piece)
    return Cases(name, pieces)


def split(
    like: SignOracle, interval: Interval, solve: Callable[[SignOracle], Record]
) -> Iterator[Piece[Record]]:
    """Solve just right of a point. That holds until a sign that it relied on changes; go there."""

    def solved(order: SignOracle) -> Record:
        try:
            return solve(order)
        except QuestionError as error:
            start = Interval(order.point, order.point, True, True)
            place = f"{'Just above' if order.side else 'At'} {Span(str(like.name), start).write()}"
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
    allowed = " or ".join(Span(name, interval).write() for interval in whole)
    raise QuestionError(f"The model needs {allowed}; choose an interval that meets that range.")
