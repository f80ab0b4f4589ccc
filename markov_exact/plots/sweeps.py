"""The numbers behind a plot against a symbol: its range, and the answer along it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, isfinite, nan
from typing import TypeAlias

from markov_exact.algebra.domains import Domain, Interval
from markov_exact.algebra.entries import Entry, Infinity, to_float
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.real_roots import Point, compare, real_roots
from markov_exact.algebra.scalars import ONE, ZERO, Formula, Rational, denominator, symbols_of
from markov_exact.errors import MarkovError, QuestionError, UndecidedError, listed
from markov_exact.notation.labels import name_text

Setting: TypeAlias = Mapping[str, Rational]
Span: TypeAlias = tuple[Rational, Rational]

POINTS = 160
MOST_STEPS = 500
_HAIR = Rational(1, 10**9)  # how near an open end is approached, as a share of the span
_UNBOUNDED = 5  # how much is shown of a range that has no end


@dataclass(frozen=True)
class Sweep:
    """`symbol` runs through its range, while the other symbols are held at `setting`."""

    symbol: str
    setting: Setting
    allowed: Sequence[Interval]

    @staticmethod
    def within(domain: Domain, symbol: str, setting: Setting) -> Sweep:
        left = Domain(condition.at(setting) for condition in domain.conditions)
        allowed = [piece for piece in left.intervals(symbol) if not piece.is_point]
        if not allowed:
            raise QuestionError(
                f"The conditions leave {name_text(symbol)} no room to vary once the other symbols "
                "are fixed; write it in terms of them, with `let`."
            )
        return Sweep(symbol, setting, allowed)

    def value(self, x: Entry, place: Rational) -> float:
        """NaN where the entry has no value."""
        try:
            return to_float(x, {**self.setting, self.symbol: place})
        except (ZeroDivisionError, MarkovError):
            return nan

    def values(self, x: Entry, places: Sequence[Rational | None]) -> list[float]:
        x = substitute(x, self.setting) if isinstance(x, Formula) else x
        return [nan if place is None else self.value(x, place) for place in places]

    def poles(self, entries: Iterable[Entry], span: Span) -> list[Rational]:
        """Exact ones inside the span, and an end of it towards which some entry runs away."""
        entries, (low, high) = list(entries), span
        found = set()
        for below in {denominator(x) for x in entries if isinstance(x, Formula)}:
            with suppress(UndecidedError):
                if symbols_of(below := substitute(below, self.setting)):
                    found |= {near(root) for root in real_roots(below, self.symbol)}
        inside = [pole for pole in found if low < pole < high]
        for end, inwards in ((low, high - low), (high, low - high)):
            sizes = (
                [abs(self.value(x, end + inwards * _HAIR**k)) for k in (1, 2)] for x in entries
            )
            if any(nearer > 1.5 * farther + 1 for farther, nearer in sizes):
                inside.append(end)
        return sorted(inside)

    def places(self, span: Span, breaks: Sequence[Rational] = ()) -> list[Rational | None]:
        """Points of the span that the conditions allow, with None wherever a line must break."""
        low, high = span
        step, hair = (high - low) / POINTS, (high - low) * _HAIR
        places: list[Rational | None] = []
        for piece in self.allowed:
            first = low if compare(piece.low, low) < 0 else near(piece.low)
            last = high if compare(piece.high, high) > 0 else near(piece.high)
            cuts = [first, *(x for x in breaks if first < x < last), last] if first < last else []
            for a, b in pairwise(cuts):
                count = int(((b - a) / step).ceil())
                places += [a + hair, *(a + (b - a) * k / count for k in range(1, count))]
                places += [b - hair, None]
        return places

    def span(self) -> Span:
        return span_of(self.allowed[0].low, self.allowed[-1].high)

    def settling(self, entries: Sequence[Entry], whole: bool) -> Span:
        """From 0 to the first round time by which the entries have all but stopped changing."""
        rounds = [Rational(k) * Rational(10) ** e for e in range(-4, 5) for k in (1, 2, 3, 5)]
        ends = [end for end in rounds if 10 <= end <= 100] if whole else rounds
        for end in ends:
            times = [ZERO, (end / 5).ceil() * ONE if whole else end / 5, end, end + 1, 20 * end]
            courses = [ys for x in entries if all(map(isfinite, ys := self.values(x, times)))]
            change = max((max(ys) - min(ys) for ys in courses), default=0)
            if all(max(ys[2:]) - min(ys[2:]) <= 0.02 * change for ys in courses):
                return ZERO, end if change or whole else ONE
        return ZERO, Rational(20)


def near(x: Point) -> Rational:
    """A finite number itself if it is a fraction, and otherwise its float."""
    return x if isinstance(x, Rational) else Rational(*to_float(x).as_integer_ratio())


def span_of(low: Point, high: Point, marks: Sequence[Point] = ()) -> Span:
    """What is shown of a range. Where it has no end, that takes in the marks and a little more."""
    known = [near(x) for x in (low, *marks, high) if not isinstance(x, Infinity)] or [ZERO]
    margin = (known[-1] - known[0]) / 4 or Rational(_UNBOUNDED)
    return (
        known[0] - margin if isinstance(low, Infinity) else known[0],
        known[-1] + margin if isinstance(high, Infinity) else known[-1],
    )


def whole_numbers(span: Span) -> list[Rational | None]:
    first, last = max(ceil(float(span[0])), 0), floor(float(span[1]))
    if not 0 < last - first <= MOST_STEPS:
        raise QuestionError(f"`between` must hold from 2 to {MOST_STEPS} whole numbers.")
    return [Rational(n) for n in range(first, last + 1)]


def settings(domain: Domain, names: Sequence[str], wholes: frozenset[str]) -> list[Setting]:
    """A few simple values of the symbols that are held fixed."""
    if not names:
        return [{}]
    if len(names) == 1 and names[0] in wholes:
        return [{names[0]: Rational(n)} for n in (1, 2, 5)]
    if len(names) == 1 and (pieces := domain.intervals(names[0])):
        simple = [x for x in _simple_values(pieces) if any(x in piece for piece in pieces)]
        if simple:
            return [{names[0]: x} for x in simple]
    points: list[Setting] = [
        {name: Rational(k + 1) if name in wholes else point[name] for name in names}
        for k, point in enumerate(domain.samples(3, names))
    ]
    if not points:
        raise QuestionError(f"Give values to {listed(map(name_text, names))}, with `at`.")
    return points


def _simple_values(pieces: Sequence[Interval]) -> list[Rational]:
    low, high = pieces[0].low, pieces[-1].high
    if not isinstance(low, Rational | Infinity) or not isinstance(high, Rational | Infinity):
        return []
    if isinstance(low, Rational) and isinstance(high, Rational):
        return [low + (high - low) * k / 4 for k in (1, 2, 3)]
    if isinstance(low, Rational):
        return [low + k for k in (1, 2, 4)]
    return [high - k for k in (4, 2, 1)] if isinstance(high, Rational) else [-ONE, ZERO, ONE]
