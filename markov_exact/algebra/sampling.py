"""Generic points with small denominators inside a region."""

from __future__ import annotations

from random import Random

from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.intervals import Interval
from markov_exact.algebra.polyhedra import Polyhedron
from markov_exact.algebra.real_roots import enclosure, rational_between
from markov_exact.algebra.regions import Region
from markov_exact.algebra.scalars import ZERO, Rational

MOST_MISSES = 400
_PRIMES = (11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)


def sample_points(
    region: Region, names: list[str], count: int, seed: int
) -> list[dict[str, Rational]]:
    """Draw from the ranges and polyhedra, and keep the points that meet the other conditions."""
    if region.is_empty:
        return []
    random = Random(seed)
    tied = {name for condition in region.linear for name in condition.symbols}
    found: dict[tuple[Rational, ...], None] = {}
    misses = 0
    while len(found) < count and misses < MOST_MISSES:
        # After misses, spread over more orders of magnitude and draw from more values.
        spread, fineness = min(misses // 20, 12), 1 + len(found) // 20 + misses // 50
        point: dict[str, Rational] = {}
        for name in names:
            if name not in tied:
                interval = random.choice(_widest_kind(region.intervals(name)))
                point[name] = _inside(interval, random, spread, fineness)
            elif name not in point:
                point |= _within(region.polyhedron(name), random, spread, fineness)
        values = tuple(point[name] for name in names)
        generic = misses >= 10 or len(set(values)) == len(values)
        if generic and values not in found and _satisfies(region, point):
            found[values], misses = None, 0
        else:
            misses += 1
    return [dict(zip(names, values, strict=True)) for values in found]


def _satisfies(region: Region, point: dict[str, Rational]) -> bool:
    skipped = [c for name in point for c in region.polyhedron(name).skipped if region.linear]
    return all(
        any(x in interval for interval in region.intervals(name)) for name, x in point.items()
    ) and all(_strict(c).at(point).holds() for c in (*region.others, *skipped))


def _strict(condition: Condition) -> Condition:
    return Condition(condition.expression, ">") if condition.relation == ">=" else condition


def _widest_kind(intervals: list[Interval]) -> list[Interval]:
    return [interval for interval in intervals if not interval.is_point] or intervals


def _inside(interval: Interval, random: Random, spread: int, fineness: int) -> Rational:
    a, b = interval.low, interval.high
    parts = random.choice(_PRIMES) * fineness
    share = Rational(random.randrange(1, parts), parts)
    scale = Rational(2) ** random.randint(-spread, spread)
    reach = (share + random.randrange(3)) * scale
    if isinstance(a, Infinity):
        return (
            reach * (random.choice((1, -1)) if spread else 1)
            if isinstance(b, Infinity)
            else (enclosure(b, 4)[0] - reach)
        )
    if isinstance(b, Infinity):
        return enclosure(a, 4)[1] + reach
    if interval.is_point:
        return enclosure(a, 4)[0]
    low = a if isinstance(a, Rational) else rational_between(a, b)
    high = b if isinstance(b, Rational) else rational_between(low, b)
    weight = share * scale
    return low + (high - low) * weight / (weight + 1 - share)


def _within(around: Polyhedron, random: Random, spread: int, fineness: int) -> dict[str, Rational]:
    """A mean of the corners plus steps in the unbounded directions, all with positive weights."""
    most = (12 + len(around.rays)) * fineness
    weights = [random.randint(1, most) * 2 ** random.randint(0, spread) for _ in around.rays]
    pairs = list(zip(weights, around.rays, strict=True))
    mass = sum(weight for weight, ray in pairs if ray[0])
    return {
        name: sum((Rational(w * ray[i], ray[0] or 1) for w, ray in pairs), ZERO) / mass
        for i, name in enumerate(around.names, start=1)
    }
