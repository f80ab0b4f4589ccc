"""Where the symbols of one question may lie, and points there at which to compare formulas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, cycle, product
from typing import TypeAlias

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import Entry, symbols_in
from markov_exact.algebra.piecewise import holds
from markov_exact.algebra.scalars import Rational

Point: TypeAlias = dict[str, Rational]

POINTS, MAX_SIMPLE_POINTS = 12, 150
_SIMPLE = "1/2 1/4 1/3 1/5 3/4 1 2 3 2/3 1/10 9/10 5"


@dataclass(frozen=True)
class Scope:
    """The `symbols` that an attempt may use. The `counts` among them stand for 0, 1, 2, ...

    Where `off_target` holds, a general start lies outside the target.
    """

    domain: Domain
    symbols: frozenset[str]
    counts: frozenset[str]
    off_target: tuple[Condition, ...] = ()

    def within(self, conditions: Iterable[Condition]) -> Scope:
        return replace(self, domain=self.domain.assuming(conditions))

    def points(self, *entries: Entry, simple: bool = False) -> Iterator[Point]:
        """Values for the symbols of these entries that meet the conditions.

        `simple` puts first some that are easy to try by hand, but that may be special.
        """
        names = sorted({name for x in entries for name in symbols_in(x)})
        for point in (
            chain(self._simple_points() if simple else (), self._points) if names else [{}]
        ):
            if all(name in point for name in names):
                yield {name: point[name] for name in names}

    def _simple_points(self) -> Iterator[Point]:
        """Those that give each symbol another value come first."""
        names, values = (
            sorted(self.symbols | self.domain.symbols),
            [*map(Rational, _SIMPLE.split())],
        )
        staggered = (values[k:] + values[:k] for k in range(len(values)))
        choices = chain(staggered, product(values, repeat=len(names)))
        # Only the samples of a special domain show which of its symbols are integers.
        samples = [{}] if type(self.domain) is Domain else self._points
        for k, choice, sample in zip(range(MAX_SIMPLE_POINTS), choices, cycle(samples)):
            point = dict(zip(names, cycle(choice)))
            point |= {name: x for name, x in sample.items() if x.q == 1}
            point |= dict.fromkeys(self.counts, Rational(k % POINTS + 1))
            if holds(tuple(self.domain.given), point):
                yield point

    @cached_property
    def _points(self) -> list[Point]:
        found = self.domain.samples(POINTS, self.symbols)
        counts = [*range(1, POINTS), 0] if self.counts else range(len(found))
        return [
            found[i % len(found)] | dict.fromkeys(self.counts, Rational(count))
            for i, count in enumerate(counts if found else ())
        ]
