"""The corners and unbounded directions of a set that linear conditions describe."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from operator import mul

from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.entries import INFINITY
from markov_exact.algebra.factors import content
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.reals.points import Point
from markov_exact.algebra.scalars import Rational, RationalFunction, terms

# (t, x₁, ..., xₙ) is the point x/t where t > 0, and a direction where t = 0.
Ray = tuple[int, ...]
MAX_RAYS = 600


class Polyhedron:
    """The solutions of linear conditions, as the sums of `rays` with weights of at least 0.

    A sum satisfies the strict conditions if it gives weight to a ray of each set in `needed`.
    Sets of rays are bit masks. Conditions that would make too many rays are left in `skipped`.
    """

    def __init__(self, names: Iterable[str], conditions: Iterable[Condition]) -> None:
        self.names = tuple(names)
        size = len(self.names) + 1
        units = [tuple(int(i == j) for j in range(size)) for i in range(size)]
        self._lines = units[1:]
        self._rays = {units[0]: 0}  # each with the set of cuts that pass through it
        self._cuts = 1  # the first is t ≥ 0
        self._forms: dict[Condition, Ray] = {}
        self.skipped = []
        forms = {condition: self._form(condition) for condition in conditions}
        # Cuts through the origin and cuts across many symbols go first, so that no cube is built.
        for condition, form in sorted(forms.items(), key=lambda f: (f[1][0] != 0, f[1].count(0))):
            if self._cut(form) and (condition.relation != "==" or self._cut(_scaled(form, -1))):
                self._forms[condition] = form
            else:
                self.skipped.append(condition)
        self.rays = [*self._rays, *self._lines, *(_scaled(line, -1) for line in self._lines)]
        self._off = {condition: self._off_plane(form) for condition, form in self._forms.items()}
        self._corners = self._off_plane(units[0])
        self.needed = {self._corners, *(s for c, s in self._off.items() if c.relation == ">")}

    @property
    def is_empty(self) -> bool:
        return 0 in self.needed

    def _form(self, condition: Condition) -> Ray:
        x = condition.expression
        assert isinstance(x, RationalFunction)
        by_name = {
            next((g.name for g in powers), None): int(c.p)
            for c, powers in terms(x / content(x.num))
        }
        return tuple(by_name.get(name, 0) for name in (None, *self.names))

    def _off_plane(self, form: Ray) -> int:
        return sum(1 << i for i, ray in enumerate(self.rays) if _dot(form, ray))

    def _cut(self, form: Ray) -> bool:
        """One step of Motzkin's double description method: keep the side where form ≥ 0."""
        cut = 1 << self._cuts
        crossing = next((line for line in self._lines if _dot(form, line)), None)
        if crossing is not None:
            self._lines.remove(crossing)
            out = crossing if _dot(form, crossing) > 0 else _scaled(crossing, -1)
            self._lines = [_on_plane(form, out, line) for line in self._lines]
            self._rays = {_on_plane(form, out, ray): on | cut for ray, on in self._rays.items()}
            self._rays[out] = cut - 1
        else:
            height = {ray: _dot(form, ray) for ray in self._rays}
            kept = {
                r: on if height[r] else on | cut for r, on in self._rays.items() if height[r] >= 0
            }
            fewest = len(self.names) - len(self._lines) - 1
            for outside in (ray for ray in self._rays if height[ray] < 0):
                for inside in (ray for ray in self._rays if height[ray] > 0):
                    shared = self._rays[inside] & self._rays[outside]
                    if shared.bit_count() >= fewest and self._is_edge(shared):
                        kept[_on_plane(form, inside, outside)] = shared | cut
                if len(kept) > MAX_RAYS:
                    return False
            self._rays = kept
        self._cuts += 1
        return True

    def _is_edge(self, cuts: int) -> bool:
        return sum(on & cuts == cuts for on in self._rays.values()) == 2

    def redundant(self, order: Iterable[Condition]) -> set[Condition]:
        """Conditions that can all go at once, tried in this order.

        One can go if the face that it touches lies on the plane of another that is no weaker.
        """
        kept = {c: off for c, off in self._off.items() if off}
        for condition in order:
            if (off := kept.pop(condition, None)) is None or not self._corners & ~off:
                continue
            rivals = (s for c, s in kept.items() if c.relation == ">" or condition.relation != ">")
            if all(other & ~off for other in rivals):
                kept[condition] = off
        return {c for c, off in self._off.items() if off and c not in kept}

    def interval(self, name: str) -> Interval:
        """The values that one symbol takes. The polyhedron must not be empty."""
        place = self.names.index(name) + 1
        (low, low_closed), (high, high_closed) = self._end(place, -1), self._end(place, 1)
        return Interval(low, high, low_closed, high_closed)

    def _end(self, place: int, side: int) -> tuple[Point, bool]:
        if any(not ray[0] and ray[place] * side > 0 for ray in self.rays):
            return (INFINITY if side > 0 else -INFINITY), False
        end = side * max(Rational(side * ray[place], ray[0]) for ray in self.rays if ray[0])
        face = sum(1 << i for i, ray in enumerate(self.rays) if ray[place] == end * ray[0])
        return end, all(face & rays for rays in self.needed)


def _dot(form: Ray, ray: Ray) -> int:
    return sum(map(mul, form, ray))


def _scaled(ray: Ray, factor: int) -> Ray:
    return tuple(factor * x for x in ray)


def _on_plane(form: Ray, inside: Ray, other: Ray) -> Ray:
    """`other`, moved along `inside` to where the form is 0."""
    if not (b := _dot(form, other)):
        return other
    a = _dot(form, inside)
    return primitive([a * y - b * x for x, y in zip(inside, other, strict=True)])


def primitive(ray: list[int]) -> Ray:
    divisor = gcd(*ray) or 1
    return tuple(x // divisor for x in ray)
