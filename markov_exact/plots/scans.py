"""The numbers behind a plot against a symbol: its range, and the answer along it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import pairwise
from math import ceil, floor, isfinite, nan
from typing import TypeAlias, cast

from markov_exact.algebra.closed_forms.sequences import ExponentialSum
from markov_exact.algebra.closed_forms.substituting import put_in
from markov_exact.algebra.domains import Domain, Interval
from markov_exact.algebra.entries import Entry, Infinity, symbols_in, to_float
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.radicals import shortest_fraction
from markov_exact.algebra.reals.points import Point, Real, ascending, compare, rational_between
from markov_exact.algebra.reals.roots import real_roots
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    numerator,
    symbol,
    symbols_of,
)
from markov_exact.algebra.univariate import univariate
from markov_exact.errors import MarkovError, QuestionError, UndecidedError, listed
from markov_exact.notation.labels import name_text

Setting: TypeAlias = Mapping[str, Rational]
Span: TypeAlias = tuple[Rational, Rational]

POINTS = 160
MAX_STEPS = 500
MAX_ENTRIES_PROBED = 10
_HAIR = Rational(1, 10**9)  # how near an open end is approached, as a share of the span


@dataclass(frozen=True)
class Scan:
    """`symbol` runs through its range, while the other symbols are held at `setting`."""

    symbol: str
    setting: Setting
    allowed: Sequence[Interval]

    @staticmethod
    def within(domain: Domain, name: str, setting: Setting) -> Scan:
        allowed = [piece for piece in _ranges(domain, name, setting) if not piece.is_point]
        if not allowed:
            raise QuestionError(
                f"The conditions leave {name_text(name)} no room to vary once the other symbols "
                "are fixed; write it in terms of them, with `let`."
            )
        return Scan(name, setting, allowed)

    def values(self, x: Entry, places: Sequence[Rational | None]) -> list[float]:
        """NaN where the entry has no value."""
        curve = self.curve(x)
        return [nan if place is None else curve(place) for place in places]

    def curve(self, x: Entry) -> Callable[[Rational], float]:
        x = self._held(x)
        if (
            not isinstance(x, RationalFunction)
            or x.ring.has_constants
            or symbols_of(x) != {self.symbol}
        ):
            return partial(self._value, x)
        top, bottom = (_evaluator(part(x), self.symbol) for part in (numerator, denominator))
        return lambda place: to_float(top(place) / d) if (d := bottom(place)) else nan

    def _held(self, x: Entry) -> Entry:
        """x with the setting put in, once for all places."""
        if isinstance(x, RationalFunction | ExponentialSum) and symbols_in(x) & self.setting.keys():
            with suppress(ZeroDivisionError, MarkovError):
                return put_in(x, self.setting, Domain())
        return x

    def _value(self, x: Entry, place: Rational) -> float:
        try:
            return to_float(x, {**self.setting, self.symbol: place})
        except (ZeroDivisionError, MarkovError):
            return nan

    def at_steps(self, x: Entry, places: Sequence[Rational | None]) -> list[float]:
        """The values at whole numbers. A recurrence gives them far sooner than its roots do."""
        x = self._held(x)
        if (
            isinstance(x, ExponentialSum)
            and not x.clock.continuous
            and x.symbols == {self.symbol}
            and x.clock.time == symbol(self.symbol)
        ):
            steps = [int(place) for place in places if place is not None]
            terms = x.terms(max(steps) + 1)
            return [to_float(terms[n]) for n in steps]
        return self.values(x, places)

    def poles(self, entries: Collection[Entry], span: Span) -> list[Rational]:
        """Zeros of denominators, and ends of the range towards which some entry runs away."""
        low, high = span
        found = set()
        for d in {shortest_fraction(x)[1] for x in entries if isinstance(x, RationalFunction)}:
            with suppress(UndecidedError):
                if symbols_of(d := substitute(d, self.setting)):
                    roots = map(near, real_roots(d, self.symbol))
                    found |= {root for root in roots if low < root < high}
        for piece in self.allowed:
            for end, inwards in ((piece.low, high - low), (piece.high, low - high)):
                if not isinstance(end, Infinity) and low <= near(end) <= high:
                    places = [near(end) + inwards * _HAIR * k for k in (1, Rational(1, 10**4))]
                    sizes = (map(abs, self.values(x, places)) for x in entries)
                    if any(nearer > 1.2 * farther + 1 for farther, nearer in sizes):
                        found.add(near(end))
        return sorted(found)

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

    def integer_places(self, span: Span) -> list[Rational | None]:
        first, last = ceil(float(span[0])), floor(float(span[1]))
        if not 0 < last - first <= MAX_STEPS:
            raise QuestionError(f"`between` must hold from 2 to {MAX_STEPS} whole numbers.")
        numbers = map(Rational, range(max(first, 0), last + 1))
        return [n for n in numbers if any(n in piece for piece in self.allowed)]

    def span(self, marks: Sequence[Point] = (), discrete: bool = False) -> Span:
        """What is shown of the range. Where it has no end, the marks and a little more."""
        low, high = self.allowed[0].low, self.allowed[-1].high
        known = [near(x) for x in (low, *marks, high) if not isinstance(x, Infinity)] or [ZERO]
        margin = (known[-1] - known[0]) / 4 or Rational(20 if discrete else 5)
        return (
            known[0] - margin if isinstance(low, Infinity) else known[0],
            known[-1] + margin if isinstance(high, Infinity) else known[-1],
        )

    def settling(self, entries: Sequence[Entry], discrete: bool) -> Span:
        """From 0 to the first round time by which the entries have all but stopped changing."""
        rounds = [Rational(k) * Rational(10) ** e for e in range(-4, 5) for k in (1, 2, 3, 5)]
        ends = [end for end in rounds if 10 <= end <= 100] if discrete else rounds
        probed = [self._held(x) for x in entries[:: len(entries) // MAX_ENTRIES_PROBED + 1]]
        curves = [cache(self.curve(x)) for x in probed]  # most times come up for several ends
        for end in ends:
            times = [ZERO, end / 5, end, end + 1, (5 if discrete else 20) * end]
            found = (
                self.at_steps(x, times) if discrete else list(map(curve, times))
                for x, curve in zip(probed, curves, strict=True)
            )
            courses = [ys for ys in found if all(map(isfinite, ys))]
            change = max((max(ys) - min(ys) for ys in courses), default=0)
            if all(max(ys[2:]) - min(ys[2:]) <= 0.02 * change for ys in courses):
                return ZERO, end if change or discrete else ONE
        return ZERO, Rational(20)


@lru_cache(maxsize=8)
def _evaluator(polynomial: Scalar, name: str) -> Callable[[Rational], Rational]:
    """Far quicker than substituting. It remembers, since most entries share their denominator."""
    if isinstance(polynomial, Rational):
        return lambda _: polynomial
    return lru_cache(maxsize=4 * POINTS)(univariate(polynomial, name).__call__)


def near(x: Point) -> Rational:
    """A finite number itself if it is a fraction, and otherwise its float."""
    return x if isinstance(x, Rational) else Rational(*to_float(x).as_integer_ratio())


def breakpoints(entries: Iterable[Entry], name: str) -> list[Real]:
    """Where some entry goes from one case to the next, inside the symbol's range."""
    found: list[Real] = []
    for x in entries:
        if isinstance(x, Piecewise) and x.name == name:
            wide = [interval for interval, _ in x.cases if not interval.is_point]
            found += [cast(Real, interval.low) for interval in wide[1:]]
    return ascending(found)


def settings(domain: Domain, names: Sequence[str], integers: frozenset[str]) -> list[Setting]:
    """Up to three simple choices of values for the symbols that are held fixed."""
    found: list[Setting] = []
    for k in range(3):
        setting: dict[str, Rational] = {}
        for position, name in enumerate(names):
            pieces = _ranges(domain, name, setting)
            if not (simple := _simple_values(pieces, name in integers) if pieces else []):
                break
            setting[name] = simple[(k + position) % len(simple)]
        else:
            found += [setting] * (setting not in found)
    if not found:
        raise QuestionError(f"Give values to {listed(map(name_text, names))}, with `at`.")
    return found


def _ranges(domain: Domain, name: str, setting: Setting) -> list[Interval]:
    return Domain(condition.at(setting) for condition in domain.conditions).intervals(name)


def _simple_values(pieces: Sequence[Interval], discrete: bool) -> list[Rational]:
    low, high = pieces[0].low, pieces[-1].high
    if isinstance(low, Infinity):
        values = (
            [-ONE, ZERO, ONE]
            if isinstance(high, Infinity)
            else [near(high).ceil() - ONE * k for k in (4, 2, 1)]
        )
    elif isinstance(high, Infinity):
        least = near(low).floor() * ONE
        values = (
            [least - least.p % 5 + k for k in (5, 10, 20)]
            if discrete
            else [least + k for k in (1, 2, 4)]
        )
    else:
        cuts = [near(low) + (near(high) - near(low)) * k / 8 for k in range(9)]
        exact = isinstance(low, Rational) and isinstance(high, Rational)
        values = [
            cuts[k] if exact else rational_between(cuts[k - 1], cuts[k + 1]) for k in (2, 4, 6)
        ]
    values = [x.ceil() * ONE for x in values] if discrete else values
    return [x for x in dict.fromkeys(values) if any(x in piece for piece in pieces)]
