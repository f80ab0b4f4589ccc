"""Exact scalars: a `Rational`, or a `RationalFunction` in symbols and irrational constants.

Arithmetic mixes the two freely, and a result that is a plain fraction is always a `Rational`.
So a `RationalFunction` is never zero, and `bool(x)` says whether x differs from 0 identically.

>>> p = symbol("p")
>>> (1 - p**2) / (1 - p) - p
1
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeAlias, TypeGuard
from zlib import crc32

from flint import fmpq, fmpq_mpoly

from markov_exact.algebra.integers import integer_column
from markov_exact.algebra.rings import Generator, Ring, joined, ring_of
from markov_exact.algebra.sizes import bits, is_within
from markov_exact.algebra.work import common_factor, metered, paced, product, spend
from markov_exact.limits import (
    FEWER_OF_EITHER,
    MAX_DENOMINATORS,
    too_large,
)

Rational: TypeAlias = fmpq
ZERO = Rational(0)
ONE = Rational(1)
_Terms: TypeAlias = dict[tuple[int, ...], Rational]
_PLAIN = (fmpq, int)
_LONG_BITS = 1000  # from here a gcd costs more than the Python around it


class RationalFunction:
    """A quotient of polynomials in lowest terms, whose denominator has leading coefficient 1.

    Make one with `symbol`, arithmetic or `quotient`; the constructor trusts its arguments.
    """

    __slots__ = ("den", "num", "ring")

    def __init__(self, ring: Ring, num: fmpq_mpoly, den: fmpq_mpoly) -> None:
        self.ring, self.num, self.den = ring, num, den

    @property
    def generators(self) -> tuple[Generator, ...]:
        """The generators that really occur."""
        degrees = zip(self.ring.generators, self.num.degrees(), self.den.degrees(), strict=True)
        return tuple(g for g, num, den in degrees if num > 0 or den > 0)

    @property
    def degree(self) -> int:
        """The total degree of the numerator or the denominator, whichever is higher."""
        return int(max(self.num.total_degree(), self.den.total_degree()))

    @property
    def kinds(self) -> set[str]:
        """The kinds of generator that really occur, such as {"symbol", "root"}."""
        return {g.kind for g in self.generators} if self.ring.has_constants else {"symbol"}

    @property
    def is_linear(self) -> bool:
        """Whether it is a polynomial of degree 1 in symbols, with rational coefficients."""
        return self.den.is_one() and self.num.total_degree() == 1 and self.kinds == {"symbol"}

    def is_no_larger(self, terms: int, degree: int, bits: int) -> bool:
        """Whether both polynomials have at most these terms, degree and bits in a number."""
        return all(is_within(part, terms, degree, bits) for part in (self.num, self.den))

    def within(self, ring: Ring) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """Numerator and denominator as members of a ring that holds this one."""
        return ring.lift(self.num, self.ring), ring.lift(self.den, self.ring)

    def _is_polynomial_beside(self, other: RationalFunction) -> bool:
        return self.ring is other.ring and self.den.is_one() and other.den.is_one()

    def __add__(self, other: Scalar | int) -> Scalar:
        if isinstance(other, _PLAIN):
            return (
                RationalFunction(self.ring, self.num + self.den * other, self.den)
                if other
                else self
            )
        if not isinstance(other, RationalFunction):
            return NotImplemented
        if self._is_polynomial_beside(other):
            return in_lowest_terms(self.ring, self.num + other.num, self.den)
        ring = joined(self.ring, other.ring)
        (a, b), (c, d) = self.within(ring), other.within(ring)
        if b == d:
            return quotient(ring, a + c, b)
        shared = common_factor(b, d)
        if shared.is_one() and not ring.relations:
            return in_lowest_terms(ring, product(a, d) + product(c, b), product(b, d))
        d /= shared
        return quotient(ring, product(a, d) + product(c, b / shared), product(b, d))

    def __mul__(self, other: Scalar | int) -> Scalar:
        if isinstance(other, _PLAIN):
            return RationalFunction(self.ring, self.num * other, self.den) if other else ZERO
        if not isinstance(other, RationalFunction):
            return NotImplemented
        if self._is_polynomial_beside(other) and not self.ring.relations:
            return RationalFunction(self.ring, product(self.num, other.num), self.den)
        ring = joined(self.ring, other.ring)
        (a, b), (c, d) = self.within(ring), other.within(ring)
        if ring.relations:
            return quotient(ring, product(a, c), product(b, d))
        (a, d), (c, b) = _cancelled(a, d), _cancelled(c, b)
        return in_lowest_terms(ring, product(a, c), product(b, d))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(self.ring, -self.num, self.den)

    def __sub__(self, other: Scalar | int) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar | int) -> Scalar:
        return -self + other

    def __truediv__(self, other: Scalar | int) -> Scalar:
        return self * (ONE / other)

    def __rtruediv__(self, other: Scalar | int) -> Scalar:
        build = quotient if self.ring.relations else in_lowest_terms
        return build(self.ring, self.den, self.num) * other

    def __pow__(self, exponent: int) -> Scalar:
        if exponent < 0:
            return ONE / self**-exponent
        build = quotient if self.ring.relations else in_lowest_terms
        return build(self.ring, self.num**exponent, self.den**exponent)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction):
            return False if isinstance(other, _PLAIN) else NotImplemented
        ring = joined(self.ring, other.ring)
        (a, b), (c, d) = self.within(ring), other.within(ring)
        if b == d or not ring.relations:
            return a == c and b == d
        return ring.reduce(a * d - c * b).is_zero()

    def __hash__(self) -> int:
        # Equal formulas may live in different rings, so hash a value and not the terms.
        # A constant counts as 1, which is the same whichever root of it a ring holds.
        point = [
            Rational(crc32(g.name.encode()) + 2**32) if g.name else ONE
            for g in self.ring.generators
        ]
        value = self.num(*point) / den if (den := self.den(*point)) else ZERO
        return hash((value.p, value.q))

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self.ring.generators, _plain_terms(self.num), _plain_terms(self.den))

    def __repr__(self) -> str:
        """For debugging; `notation` writes formulas for people."""
        num, den = (
            " + ".join(
                "*".join([str(c), *(f"{g.name or g}^{k}" for g, k in powers.items())])
                for c, powers in terms(part)
            )
            for part in (numerator(self), denominator(self))
        )
        return (
            f"RationalFunction({num})"
            if self.den.is_one()
            else f"RationalFunction(({num}) / ({den}))"
        )


Scalar: TypeAlias = Rational | RationalFunction


def generated_by(generator: Generator) -> RationalFunction:
    ring = ring_of((generator,))
    return RationalFunction(ring, ring.context.gen(0), ring.one)


def symbol(name: str) -> RationalFunction:
    """The symbol with this name. Symbols are known by name alone."""
    return generated_by(Generator("symbol", name))


def quotient(ring: Ring, num: fmpq_mpoly, den: fmpq_mpoly) -> Scalar:
    """The scalar num/den, for any two polynomials of the ring."""
    if ring.relations:
        num, den = _rationalised(ring, ring.reduce(num), ring.reduce(den))
    if den.is_zero():
        raise ZeroDivisionError("division by zero")
    return in_lowest_terms(ring, *_cancelled(num, den))


def quotients(ring: Ring, nums: list[fmpq_mpoly], den: fmpq_mpoly) -> list[Scalar]:
    """Each of `nums` over one denominator, which is made monic and free of roots only once."""
    if ring.relations:
        factor, den = _rationalised(ring, ring.one, ring.reduce(den))
        nums = [product(ring.reduce(num), factor) for num in nums]
    lead = den.leading_coefficient()
    den = den / lead
    with metered("A formula", FEWER_OF_EITHER):
        return [quotient(ring, num / lead, den) for num in paced(nums)]


def in_lowest_terms(ring: Ring, num: fmpq_mpoly, den: fmpq_mpoly) -> Scalar:
    """The scalar num/den, for polynomials that are known to share no factor."""
    if num.is_zero():
        return ZERO
    if not den.is_one():
        lead = den.leading_coefficient()
        if lead != 1:
            num, den = num / lead, den / lead
    if num.is_constant() and den.is_one():
        return num.leading_coefficient()
    return RationalFunction(ring, num, den)


def _cancelled(num: fmpq_mpoly, den: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    if den.is_one():
        return num, den
    shared = common_factor(num, den)
    return (num, den) if shared.is_one() else (num / shared, den / shared)


def _rationalised(ring: Ring, num: fmpq_mpoly, den: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """Clear the denominator of roots, by multiplying with its conjugates.

    Then a formula that equals a fraction is recognised as one, and equal formulas look alike.
    """
    for i, relation in ring.relations.items():
        if den.is_constant() or den.degrees()[i] <= 0:
            continue
        # The extended Euclidean algorithm in the root, without fractions: factor * den = rest.
        root = ring.context.gen(i)
        previous, rest = (relation, ring.context.constant(0)), (den, ring.one)
        while rest[0].degrees()[i] > 0:
            while (gap := previous[0].degrees()[i] - rest[0].degrees()[i]) >= 0:
                a, b = _leading(rest[0], i), _leading(previous[0], i) * root**gap
                previous = (
                    ring.reduce(a * previous[0] - b * rest[0], keep=i),
                    ring.reduce(a * previous[1] - b * rest[1]),
                )
            previous, rest = rest, previous
        num, den = _cancelled(ring.reduce(num * rest[1]), rest[0])
    return num, den


def _leading(polynomial: fmpq_mpoly, variable: int) -> fmpq_mpoly:
    return polynomial // polynomial.context().gen(variable) ** polynomial.degrees()[variable]


def _plain_terms(polynomial: fmpq_mpoly) -> _Terms:
    return {tuple(map(int, powers)): c for powers, c in polynomial.terms()}


def _restored(generators: tuple[Generator, ...], num: _Terms, den: _Terms) -> RationalFunction:
    ring = ring_of(generators)
    return RationalFunction(ring, ring.context.from_dict(num), ring.context.from_dict(den))


def symbols_of(x: Scalar) -> frozenset[str]:
    """The names of the symbols that x depends on."""
    if isinstance(x, RationalFunction):
        return frozenset(name for g in x.generators for name in g.symbols)
    return frozenset()


def has_symbols(x: Scalar) -> TypeGuard[RationalFunction]:
    return isinstance(x, RationalFunction) and (not x.ring.has_constants or bool(symbols_of(x)))


def are_rational(xs: Iterable[object]) -> bool:
    """Whether none of these scalars is a formula."""
    return RationalFunction not in map(type, xs)


def size(x: Scalar) -> int:
    """About how many bits x takes."""
    return bits(x.num) + bits(x.den) if isinstance(x, RationalFunction) else x.height_bits()


def term_count(x: Scalar) -> int:
    """The number of terms in the numerator and the denominator."""
    return len(x.num) + len(x.den) if isinstance(x, RationalFunction) else 1


def numerator(x: Scalar) -> Scalar:
    """The polynomial x * denominator(x). Its coefficients may be fractions."""
    return in_lowest_terms(x.ring, x.num, x.ring.one) if isinstance(x, RationalFunction) else x


def denominator(x: Scalar) -> Scalar:
    """The polynomial denominator, with leading coefficient 1; it is 1 for a plain fraction."""
    return in_lowest_terms(x.ring, x.den, x.ring.one) if isinstance(x, RationalFunction) else ONE


def terms(x: Scalar) -> Iterator[tuple[Rational, dict[Generator, int]]]:
    """The coefficient and the powers of each term of the numerator of x."""
    if isinstance(x, RationalFunction):
        generators = x.ring.generators
        for powers, coefficient in x.num.terms():
            yield coefficient, {g: int(k) for g, k in zip(generators, powers, strict=True) if k}
    elif x:
        yield x, {}


def total(values: Iterable[Scalar]) -> Scalar:
    """The sum. Long fractions, and formulas over one denominator, share one gcd at the end."""
    plain, long = ZERO, []
    groups: list[RationalFunction] = []
    for x in values:
        if not isinstance(x, RationalFunction):
            if x.height_bits() < _LONG_BITS:
                plain += x
            else:
                long.append(x)
            continue
        for i, group in enumerate(groups):
            if group.ring is x.ring and group.den == x.den:
                groups[i] = RationalFunction(x.ring, group.num + x.num, x.den)
                spend(len(group.num) * (10 + 2 * len(x.ring.generators)))
                break
        else:
            groups.append(x)
            if len(groups) > MAX_DENOMINATORS:
                raise too_large("A sum", FEWER_OF_EITHER)
    if len(long) > 2:
        numerators, den = integer_column(long)
        long = [Rational(sum(numerators.entries()), den)]
    result: Scalar = sum(long, plain)
    for group in groups:
        result += quotient(group.ring, group.num, group.den)
    return result


def sum_of_products(pairs: Iterable[tuple[Scalar, Scalar]]) -> Scalar:
    """Σ w x, with as few reductions as `total` needs."""
    return total(
        [_unreduced_product(w, x) if type(w) is RationalFunction else w * x for w, x in pairs]
    )


def weighted_sum(weights: Mapping[Hashable, Scalar], x: Mapping[Hashable, Scalar]) -> Scalar:
    """Σ weights[t] x[t], at little cost for the short rows of a large model."""
    if len(weights) > 3:
        return sum_of_products([(weight, y) for t, weight in weights.items() if (y := x[t])])
    result: Scalar = ZERO
    for t, weight in weights.items():
        if y := x[t]:
            term = weight if y is ONE else weight * y
            result = term if result is ZERO else result + term
    return result


def _unreduced_product(w: RationalFunction, x: Scalar) -> Scalar:
    """w x, for `total` alone: a polynomial w is not cancelled against the denominator of x."""
    if isinstance(x, RationalFunction) and w.den.is_one():
        ring = joined(w.ring, x.ring)
        num, den = x.within(ring)
        return RationalFunction(ring, product(ring.lift(w.num, w.ring), num), den)
    return w * x
