"""Conditions sorted by kind, and the signs that follow from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, reduce
from math import factorial, lcm, prod

from flint import fmpq_mpoly

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.domains.certificates import HALF_LINE, Variables, certified_signs
from markov_exact.algebra.domains.polyhedra import Polyhedron, Ray, primitive
from markov_exact.algebra.elementary import exponent_of
from markov_exact.algebra.factors import modest_factors
from markov_exact.algebra.graphs import components
from markov_exact.algebra.reals.intervals import (
    Interval,
    hull,
    intersection,
    signs_within,
    solutions,
)
from markov_exact.algebra.reals.points import enclosure
from markov_exact.algebra.rings import Generator
from markov_exact.algebra.scalars import (
    ONE,
    Rational,
    RationalFunction,
    Scalar,
    generated_by,
    has_symbols,
    symbol,
    symbols_of,
    term_count,
    terms,
)
from markov_exact.algebra.signs import (
    ANY_SIGN,
    Signs,
    power_signs,
    product_signs,
    scaled_signs,
    sum_signs,
)
from markov_exact.errors import LimitError, UndecidedError

MAX_TERMS_TO_TRY = 2000
MAX_TERMS_TO_FACTOR_FIRST = 8
HIGHEST_DEGREE_FOR_ROOTS = 1000
MAX_CONDITIONS_TO_MATCH = 12
MAX_CONDITIONS_ON_A_RANGE = 30
HIGHEST_TAYLOR_DEGREE = 40
BOUND_BITS = 48
_POSITIVE, _ZERO = frozenset({1}), frozenset({0})


class Constraints:
    """The points where some conditions hold.

    Conditions on one symbol are solved, into `ranges`. Linear ones on several symbols tie those
    into a polyhedron, and the `others` are only matched against what is asked.
    """

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self.ranges: dict[str, list[Interval]] = {}
        self.narrowing: dict[str, list[Condition]] = {}  # the conditions that shaped each range
        self.linear: list[Condition] = []
        self.others: list[Condition] = []
        self._contradicted = False
        self._polyhedra: dict[str, Polyhedron] = {}
        self._intervals: dict[str, list[Interval]] = {}
        self._own_signs: dict[str, Signs] = {}
        self._known_factors: dict[Scalar, Signs] = {}
        self._known: dict[Scalar, Signs] = {}
        for condition in conditions:
            self._add(condition)
        for name, used in self.narrowing.items():
            if len(used) > MAX_CONDITIONS_ON_A_RANGE:  # the later ones may imply the earlier
                self.narrowing[name] = _needed(used[::-1], name)[::-1]

    def _add(self, condition: Condition) -> None:
        x, names = condition.expression, condition.symbols
        if not isinstance(x, RationalFunction) or not names:
            self._contradicted |= not condition.holds()
            return
        if len(names) == 1 and x.degree <= HIGHEST_DEGREE_FOR_ROOTS:
            (name,) = names
            with suppress(UndecidedError, LimitError):
                before = self.ranges.get(name, [Interval()])
                self.ranges[name] = solutions(condition, name, before)
                if self.ranges[name] != before:
                    self.narrowing.setdefault(name, []).append(condition)
                self._contradicted |= not self.ranges[name]
                return
        is_plane = x.is_linear and condition.relation != "!="
        (self.linear if is_plane else self.others).append(condition)

    @cached_property
    def is_empty(self) -> bool:
        """True if the ranges and the linear conditions leave no point."""
        return self._contradicted or any(not self.intervals(name) for name in self.tied)

    @cached_property
    def tied(self) -> dict[str, list[str]]:
        """For each symbol in a linear condition on several, all the symbols tied to it."""
        neighbours: dict[str, set[str]] = {}
        for names in {condition.symbols for condition in self.linear}:
            for name in names:
                neighbours.setdefault(name, set()).update(names)
        groups = map(sorted, components(neighbours, neighbours.__getitem__))
        return {name: group for group in groups for name in group}

    def bounds(self, name: str) -> list[Condition]:
        """Linear conditions with rational coefficients that enclose the range of a symbol."""
        return [
            Condition.of(symbol(name) - enclosure(end, BOUND_BITS)[relation[0] == "<"], relation)
            for relation, end in hull(self.ranges.get(name, [Interval()])).bounds()
        ]

    def polyhedron(self, name: str) -> Polyhedron:
        """The polyhedron that encloses a symbol and those tied to it."""
        if name not in self._polyhedra:
            names = self.tied.get(name, [name])
            conditions = [bound for other in names for bound in self.bounds(other)]
            conditions += [c for c in self.linear if min(c.symbols) in names]
            self._polyhedra.update(dict.fromkeys(names, Polyhedron(names, conditions)))
        return self._polyhedra[name]

    def intervals(self, name: str) -> list[Interval]:
        """The values of one symbol, as far as its range and the linear conditions tell."""
        if name not in self._intervals:
            result = [] if self._contradicted else self.ranges.get(name, [Interval()])
            if result and name in self.tied:
                around = self.polyhedron(name)
                result = [] if around.is_empty else intersection(result, [around.interval(name)])
            self._intervals[name] = result
        return self._intervals[name]

    def signs(self, x: Scalar) -> Signs:
        """A superset of the signs of x, at the points where it has a value."""
        if not has_symbols(x):
            return frozenset({constant_sign(x)})
        if self.is_empty:
            return frozenset()
        if x not in self._known:
            self._known[x] = self._signs(x)
        return self._known[x]

    def _signs(self, x: RationalFunction) -> Signs:
        is_long = term_count(x) > MAX_TERMS_TO_FACTOR_FIRST and len(symbols_of(x)) == 1
        if is_long and not self.others and (signs := self._exact_signs(x)) != ANY_SIGN:
            return signs
        coefficient, factors = modest_factors(x)
        settled, unsettled = scaled_signs(coefficient, _POSITIVE), _POSITIVE
        changing = []
        for part, count in factors:
            own = power_signs(self._factor_signs(part), count)
            if {-1, 1} <= own:
                changing.append(part)
                unsettled = product_signs(unsettled, own)
            else:
                settled = product_signs(settled, own)
        # A product may have a sign that its factors lack.
        if len(changing) > 1 and prod(len(part.num) for part in changing) <= MAX_TERMS_TO_TRY:
            unsettled &= self._factor_signs(prod(changing, start=ONE))
        signs = product_signs(settled, unsettled)
        return signs & self._exact_signs(x) if len(signs) > 1 and len(factors) > 1 else signs

    def _factor_signs(self, x: Scalar) -> Signs:
        if not has_symbols(x):
            return frozenset({constant_sign(x)})
        if x not in self._known_factors:
            signs = self._proved_signs(x)
            if len(signs) > 1:
                signs &= self._exact_signs(x)
            if len(signs) > 1:
                signs &= self._matched_signs(x)
            self._known_factors[x] = signs
        return self._known_factors[x]

    def _exact_signs(self, x: RationalFunction) -> Signs:
        name, *more = symbols_of(x)
        if not more and x.degree <= HIGHEST_DEGREE_FOR_ROOTS:
            with suppress(UndecidedError, LimitError):
                return signs_within(x, name, self.intervals(name))
        return ANY_SIGN

    def _proved_signs(self, x: Scalar) -> Signs:
        """The signs of a polynomial on the polyhedra."""
        if not has_symbols(x):
            return frozenset({constant_sign(x)})
        if len(x.num) > MAX_TERMS_TO_TRY:
            return ANY_SIGN
        signs = self._termwise_signs(x)
        if len(signs) > 1 and len(x.num) > 1:
            signs &= certified_signs(*self._in_groups(x))
        if signs == ANY_SIGN and (groups := self._orthant(x)):
            signs = certified_signs(x.num, groups)
        return signs

    def _orthant(self, x: RationalFunction) -> list[Variables]:
        """Half-lines for the symbols of a form such as p² - pq + q², where only ratios matter."""
        if not all(g.name for g in x.generators) or len(set(map(sum, x.num.monoms()))) > 1:
            return []
        used = {x.ring.generators.index(g): self._symbol_signs(g.name) for g in x.generators}
        if any(-1 in signs for signs in used.values()):
            return []
        return [Variables([i], HALF_LINE, [1] if 0 in s else [1, 2]) for i, s in used.items()]

    def _termwise_signs(self, x: RationalFunction) -> Signs:
        result = _ZERO
        for coefficient, powers in terms(x):
            monomial = ((g.name, k) for g, k in powers.items() if g.name)  # the rest is positive
            result = sum_signs(result, scaled_signs(coefficient, self._monomial_signs(monomial)))
            if result == ANY_SIGN:
                break
        return result

    def _monomial_signs(self, powers: Iterable[tuple[str, int]]) -> Signs:
        each = (power_signs(self._symbol_signs(name), k) for name, k in powers)
        return reduce(product_signs, each, _POSITIVE)

    def _symbol_signs(self, name: str) -> Signs:
        if name not in self._own_signs:
            self._own_signs[name] = self._exact_signs(symbol(name))
        return self._own_signs[name]

    def _in_groups(self, x: RationalFunction) -> tuple[fmpq_mpoly, list[Variables]]:
        """The polynomial, and where its variables range. Each constant gets a narrow interval."""
        polynomial = x.num
        place = {g.name or g: i for i, g in enumerate(x.ring.generators)}
        groups = []
        for g in x.generators:
            if not g.symbols:
                ends = enclosure(generated_by(g), BOUND_BITS)
                scale = lcm(*(int(end.q) for end in ends))
                groups.append(
                    Variables([place[g]], [(scale, int(e * scale)) for e in ends], [1, 2])
                )
            elif g.kind == "exp":
                polynomial, group = self._exponential(x, polynomial, g)
                groups.append(group)
        names = sorted(g.name for g in x.generators if g.name)
        for around in dict.fromkeys(map(self.polyhedron, names)):
            kept = [i for i, name in enumerate(around.names) if name in names]
            rays = [primitive([ray[0], *(ray[i + 1] for i in kept)]) for ray in around.rays]
            groups.append(_distinct([place[around.names[i]] for i in kept], rays, around.needed))
        return polynomial, groups

    def _exponential(
        self, x: RationalFunction, polynomial: fmpq_mpoly, g: Generator
    ) -> tuple[fmpq_mpoly, Variables]:
        """Treat e^u as a variable of its own: for u ≥ 0, its excess over a Taylor polynomial."""
        i, signs = x.ring.generators.index(g), self._monomial_signs(g.exponent)
        needed = [1] if 0 in signs else [1, 2]
        if 1 not in signs:
            return polynomial, Variables([i], [(1, 1), (1, 0)], needed)
        if -1 in signs:
            return polynomial, Variables([i], HALF_LINE, [1, 2])
        degree = dict(zip((h.name for h in x.ring.generators), x.num.degrees(), strict=True))
        most = int(min(degree.get(name, 0) // k if k > 0 else 0 for name, k in g.exponent))
        u = exponent_of(g)
        if (
            not isinstance(u, RationalFunction)
            or not 0 < most * x.num.degrees()[i] <= HIGHEST_TAYLOR_DEGREE
        ):
            return polynomial, Variables([i], [(1, 1), (0, 1)], needed)
        images, base = list(x.ring.context.gens()), u.within(x.ring)[0]
        images[i] += sum(base**k / factorial(k) for k in range(most + 1))
        return polynomial.compose(*images), Variables([i], HALF_LINE, needed)

    def _matched_signs(self, x: RationalFunction) -> Signs:
        """Signs from writing x as a multiple of one of the other conditions, plus a rest."""
        signs, names = ANY_SIGN, symbols_of(x)
        related = [c for c in self.others if c.symbols & names]
        for position, condition in enumerate(related):
            y = condition.expression
            if isinstance(ratio := x / y, Rational):
                signs &= scaled_signs(ratio, condition.allowed)
            elif position < MAX_CONDITIONS_TO_MATCH and condition.relation != "!=":
                for c in _cancelling_multiples(x, y):
                    rest = self._proved_signs(x - c * y)
                    signs &= sum_signs(scaled_signs(c, condition.allowed), rest)
            if len(signs) < 2:
                break
        return signs


def _needed(conditions: list[Condition], name: str) -> list[Condition]:
    """Those conditions on one symbol that the ones before them do not imply."""
    kept, left = [], [Interval()]
    for condition in conditions:
        if (narrower := solutions(condition, name, left)) != left:
            kept.append(condition)
        left = narrower
    return kept


def _distinct(places: list[int], rays: list[Ray], needed: Iterable[int]) -> Variables:
    """The group without the repeated and empty rays that a projection leaves."""
    position = {ray: i for i, ray in enumerate(dict.fromkeys(filter(any, rays)))}
    sets = [[ray for i, ray in enumerate(rays) if mask >> i & 1] for mask in needed]
    masks = {sum({1 << position[ray] for ray in s}) for s in sets if all(map(any, s))}
    return Variables(places, list(position), sorted(masks))


def _cancelling_multiples(x: RationalFunction, y: Scalar) -> Iterator[Rational]:
    """A few numbers c such that x - c y loses a term, for small polynomials."""
    if isinstance(y, RationalFunction) and x.den.is_one() and y.den.is_one() and len(x.num) <= 30:
        own = {frozenset(powers.items()): c for c, powers in terms(x)}
        ratios = (own.get(frozenset(powers.items()), 0) / c for c, powers in terms(y) if powers)
        yield from list(dict.fromkeys(filter(None, ratios)))[:3]
