"""Points of the real line, with algebraic numbers and the infinities: their order and bounds."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, cmp_to_key
from itertools import pairwise
from math import isqrt
from typing import TYPE_CHECKING, TypeAlias

from flint import arb, fmpq_poly

from markov_exact.algebra.balls import approximate, constant_sign
from markov_exact.algebra.entries import ClosedForm, Infinity, to_float
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
)
from markov_exact.algebra.univariate import as_scalar

if TYPE_CHECKING:
    import sympy

FIRST_BITS = 4


@dataclass(frozen=True)
class AlgebraicNumber(ClosedForm):
    """The real root number `index`, from 0 upwards, of an irreducible polynomial.

    `coefficients` are integers, with the constant first and the last one positive. No other root
    lies in `interval`.
    """

    coefficients: tuple[int, ...]
    index: int
    interval: tuple[Rational, Rational] = field(compare=False)

    def __reduce__(self) -> tuple[object, ...]:
        return AlgebraicNumber, (self.coefficients, self.index, self.interval)

    @cached_property
    def polynomial(self) -> fmpq_poly:
        return fmpq_poly(list(self.coefficients))

    @cached_property
    def _enclosures(self) -> dict[int, tuple[Rational, Rational]]:
        """Those found so far, by bits; each lies within the one before."""
        return {-1: self.interval}

    @property
    def symbols(self) -> frozenset[str]:
        return frozenset()

    def minimal_polynomial(self, name: str) -> Scalar:
        return as_scalar(self.polynomial.numer(), name)

    def enclosure(self, bits: int) -> tuple[Rational, Rational]:
        """Fractions on either side, with a relative gap below 2^-bits."""
        known, (low, high) = next(reversed(self._enclosures.items()))
        if known >= bits:
            return low, high
        f = self.polynomial
        pieces = 4
        while (high - low) * 2**bits >= min(abs(low), abs(high)):
            # Abbott's refinement: try the piece that the secant points to, with ever more pieces.
            at_low, step = f(low), (high - low) / pieces
            left = low + step * (pieces * at_low / (at_low - f(high))).floor()
            if (f(left) > 0) != (f(left + step) > 0):
                low, high, pieces = left, left + step, pieces**2
            else:
                middle, pieces = (low + high) / 2, max(4, isqrt(pieces))
                low, high = (middle, high) if (f(middle) > 0) == (at_low > 0) else (low, middle)
        self._enclosures[bits] = low, high
        return low, high

    def approximate(self, bits: int = 64) -> Rational:
        """A fraction with a relative error below 2^-bits."""
        return self.enclosure(bits)[0]

    def __float__(self) -> float:
        return to_float(self.approximate())

    def to_sympy(self) -> sympy.Expr:
        import sympy

        return sympy.CRootOf(sympy.Poly(self.coefficients[::-1], sympy.Symbol("x")), self.index)


Real: TypeAlias = Scalar | AlgebraicNumber
Point: TypeAlias = Real | Infinity


def ascending(numbers: list[Real]) -> list[Real]:
    """The distinct numbers in order."""
    ordered = sorted(numbers, key=cmp_to_key(compare))
    return ordered[:1] + [b for a, b in pairwise(ordered) if compare(a, b)]


def enclosure(x: Real, bits: int) -> tuple[Rational, Rational]:
    """Fractions below and above x, with a relative gap of about 2^-bits; x itself if it is one."""
    if not isinstance(x, RationalFunction):
        return x.enclosure(bits) if isinstance(x, AlgebraicNumber) else (x, x)
    near = approximate(x, bits + 1)
    error = abs(near) / 2**bits
    return near - error, near + error


def ball_around(x: Real, bits: int) -> arb:
    """The same as a ball, at FLINT's working precision."""
    low, high = enclosure(x, bits)
    return arb(low).union(arb(high))


def compare(a: Point, b: Point) -> int:
    """The sign of a - b."""
    if a is b:
        return 0
    if isinstance(a, Rational) and isinstance(b, Rational):
        return (a > b) - (a < b)
    if isinstance(a, Infinity) or isinstance(b, Infinity):
        gap = (a.sign if isinstance(a, Infinity) else 0) - (
            b.sign if isinstance(b, Infinity) else 0
        )
        return (gap > 0) - (gap < 0)
    if not isinstance(a, AlgebraicNumber):
        return -compare(b, a) if isinstance(b, AlgebraicNumber) else constant_sign(a - b)
    if a == b:
        return 0
    if isinstance(b, Rational) and not a.interval[0] < b < a.interval[1]:
        return 1 if b <= a.interval[0] else -1
    bits = FIRST_BITS
    while True:
        (a_low, a_high), (b_low, b_high) = a.enclosure(bits), enclosure(b, bits)
        if a_high <= b_low or b_high <= a_low:
            return -1 if a_high <= b_low else 1
        if bits >= 64 and _is_written_as(a, b):
            return 0
        bits *= 4


def _is_written_as(a: AlgebraicNumber, b: Real) -> bool:
    return (
        isinstance(b, RationalFunction)
        and not substitute(a.minimal_polynomial("x"), {"x": b})
        and compare(a.interval[0], b) < 0 < compare(a.interval[1], b)
    )


def rational_between(a: Point, b: Point) -> Rational:
    """The simplest fraction strictly between a and a greater b.

    >>> from markov_exact.algebra.elementary import sqrt
    >>> rational_between(Rational(3, 5), sqrt(Rational(1, 2)))
    2/3
    """
    if compare(a, b) >= 0:
        raise ValueError("the first end must be below the second")
    if compare(a, ZERO) < 0 < compare(b, ZERO):
        return ZERO
    bits = FIRST_BITS
    while True:
        # The simplest in a wider interval is the answer, as soon as it lies in the true one.
        low = None if isinstance(a, Infinity) else enclosure(a, bits)[0]
        high = None if isinstance(b, Infinity) else enclosure(b, bits)[1]
        if low is not None and low >= 0:
            simplest = _simplest(low, high)
        else:
            simplest = -_simplest(-(high or ZERO), None if low is None else -low)
        if compare(a, simplest) < 0 < compare(b, simplest):
            return simplest
        bits *= 4


def _simplest(low: Rational, high: Rational | None) -> Rational:
    """By the continued fraction that low ≥ 0 and high (None for ∞) have in common."""
    terms = []
    while high is not None and (term := low.floor()) + 1 >= high:
        terms.append(term)
        low, high = ONE / (high - term), None if low == term else ONE / (low - term)
    result = Rational(low.floor() + 1)
    for term in reversed(terms):
        result = term + 1 / result
    return result
