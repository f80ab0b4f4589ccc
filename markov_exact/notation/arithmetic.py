"""Arithmetic on a budget: each step is estimated first, so that no text can exhaust memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import lcm, prod
from typing import Any, NamedTuple

from markov_exact.algebra import elementary
from markov_exact.algebra.rings import joined
from markov_exact.algebra.scalars import ONE, Rational, RationalFunction, Scalar, terms
from markov_exact.algebra.sizes import most_terms, product_terms
from markov_exact.limits import (
    HIGHEST_DEGREE,
    HIGHEST_DEGREE_IN_QUOTIENT,
    HIGHEST_EXPONENT,
    MAX_DIGITS,
    MAX_SYMBOLS,
    MAX_TERMS,
    MAX_WORK_TO_READ,
    require_at_most,
    too_large_to_read,
)

_STEP, _TERM = 1000, 100  # what Python spends on one step, and on measuring one term


class Sized(NamedTuple):
    """A scalar, its number of terms, and the bits of a coefficient over the common denominator."""

    value: Scalar
    terms: int
    bits: int


class BudgetedArithmetic:
    """The operations for one formula, which share one budget."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, work: int) -> None:
        self._spent += work
        if self._spent > MAX_WORK_TO_READ:
            raise too_large_to_read(
                "it takes too long to multiply out; give a part of it its own symbol"
            )

    def sized(self, x: Scalar) -> Sized:
        """x with its size, which must be within the limits."""
        if isinstance(x, RationalFunction):
            coefficients = x.num.coeffs() + x.den.coeffs()
            count = len(coefficients) - 1
            bits = max(map(Rational.height_bits, coefficients))
            if count > 1:
                bits = max(bits, lcm(*{int(c.q) for c in coefficients}).bit_length())
            require_at_most(count, MAX_TERMS, "terms")
            require_at_most(len(x.ring.generators), MAX_SYMBOLS, "symbols and roots")
            require_at_most(x.degree, HIGHEST_DEGREE, "for the degree")
        else:
            count, bits = 1, x.height_bits()
        require_at_most(bits * 3 // 10, MAX_DIGITS, "digits in a number")
        self.spend(_STEP // 2 + count * (_TERM + bits))
        return Sized(x, count, bits)

    def total(self, parts: Sequence[Sized]) -> Sized:
        return _in_pairs(self._add, parts)

    def product(self, parts: Sequence[Sized]) -> Sized:
        return _in_pairs(self.multiply, parts)

    def _add(self, x: Sized, y: Sized) -> Sized:
        if _is_quotient(x.value) or _is_quotient(y.value):
            self._estimate(x, y, crosswise=True)
        else:
            self.spend(x.terms * y.bits + y.terms * x.bits)
        return self.sized(x.value + y.value)

    def multiply(self, x: Sized, y: Sized) -> Sized:
        self._estimate(x, y, crosswise=False)
        return self.sized(x.value * y.value)

    def inverse(self, x: Sized) -> Sized:
        if isinstance(x.value, RationalFunction) and x.value.ring.relations:
            # Clearing roots from a denominator costs about as much as this power.
            orders = [g.order for g in x.value.generators if g.kind == "root"]
            if x.terms == 1:
                self.spend(sum(orders) * 10 * _STEP)
            elif (growth := prod(2 if k == 2 else 3 ** min(k - 1, 9) for k in orders)) > 32:
                raise too_large_to_read("there are too many roots in one denominator")
            else:
                self.power(x, growth)
        return self.sized(ONE / x.value)

    def power(self, x: Sized, k: int) -> Sized:
        """x^k for an integer k. Repeated squaring meets a limit long before it meets trouble."""
        require_at_most(abs(k), HIGHEST_EXPONENT, "for an exponent")
        if k < 0:
            return self.power(self.inverse(x), -k)
        if k <= 1 or (x.terms == 1 and k * x.bits <= HIGHEST_DEGREE):
            return self.sized(x.value**k)
        half = self.power(x, k // 2)
        return self.product([half, half, x] if k % 2 else [half, half])

    def root(self, x: Sized, exponent: Rational) -> Sized:
        """A plain number to a fractional power."""
        integer = exponent.floor()
        self._spend_on_factoring(x)
        rest = self.sized(elementary.power(x.value, exponent - integer))
        return self.multiply(self.power(x, int(integer)), rest)

    def exp(self, x: Sized) -> Sized:
        require_at_most(x.terms, 20, "terms in an exponent")
        for coefficient, _ in terms(x.value):
            require_at_most(int(abs(coefficient)), HIGHEST_DEGREE, "for a power of e")
        self.spend(x.terms * 100 * _STEP)
        return self.sized(elementary.exp(x.value))

    def log(self, x: Sized) -> Sized:
        self._spend_on_factoring(x)
        return self.sized(elementary.log(x.value))

    def _spend_on_factoring(self, x: Sized) -> None:
        self.spend(min(20 * _STEP << x.bits // 12, MAX_WORK_TO_READ * 2 // 3))

    def _estimate(self, x: Sized, y: Sized, crosswise: bool) -> None:
        """Pay for the polynomial products in x * y, or in x + y (`crosswise`)."""
        words = 1 + (x.bits + y.bits) // 64
        first, second = x.value, y.value
        if not (isinstance(first, RationalFunction) and isinstance(second, RationalFunction)):
            self.spend((x.terms + y.terms) * words * 64)
            return
        if x.terms == y.terms == 1 and not crosswise:
            return
        ring = joined(first.ring, second.ring)
        (a, b), (c, d) = first.within(ring), second.within(ring)
        pairs = [(a, d), (c, b), (b, d)] if crosswise else [(a, c), (b, d)]
        for f, g in [] if crosswise and b == d else pairs:
            count = product_terms(f, g)
            require_at_most(count, MAX_TERMS, "terms")
            self.spend((len(f) * len(g) + count * 64) * words)
        if len(b) > 1 or len(d) > 1:  # the greatest common divisor is not free
            degree = max(int(f.total_degree()) for f in (a, b, c, d))
            require_at_most(degree, HIGHEST_DEGREE, "for the degree")
            if (symbols := len(ring.generators)) > 1:
                what = "for the degree of a quotient in several symbols"
                require_at_most(degree, HIGHEST_DEGREE_IN_QUOTIENT, what)
                self.spend(symbols * degree * (x.terms + y.terms + degree) * words)
                for f in (a, b, c, d):
                    require_at_most(_terms_in_factor(f) // 25, MAX_TERMS, "terms")


def _terms_in_factor(f: Any) -> int:
    """How many terms a factor of a polynomial may have: (p^9 - 1)/(p - 1) has more than before."""
    if len(f) == 1:
        return 1
    degrees = [int(k) for k in f.degrees() if k > 0]
    grown: int = len(f) * prod(max(1, k // 2) for k in degrees)
    return min(grown, most_terms(degrees, int(f.total_degree())))


def _is_quotient(x: Scalar) -> bool:
    return isinstance(x, RationalFunction) and not x.den.is_one()


def _in_pairs(combine: Callable[[Sized, Sized], Sized], parts: Sequence[Sized]) -> Sized:
    """Combine halves, so that a long sum is not measured again for each of its terms."""
    if len(parts) == 1:
        return parts[0]
    middle = len(parts) // 2
    return combine(_in_pairs(combine, parts[:middle]), _in_pairs(combine, parts[middle:]))
