"""How large polynomials and numbers are, and what their products would cost."""

from __future__ import annotations

from collections.abc import Iterable
from math import comb, pow, prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly

Element: TypeAlias = Any  # a whole number (int or fmpz) or a polynomial (fmpq_mpoly)


def bits(x: Element | fmpq) -> int:
    """About how much memory a number or a polynomial takes."""
    if isinstance(x, fmpq_mpoly):
        return len(x) * _term_bits(x)
    return int(x.height_bits() if isinstance(x, fmpq) else x.bit_length())


def stored_bits(x: fmpq_mpoly) -> int:
    """Like `bits`, but slower and closer: a factor of all the coefficients is held only once."""
    if len(x) < 50:
        return bits(x)
    ratio = x.coefficient(len(x) // 2) / x.coefficient(0)
    return len(x) * (_exponent_bits(x) + ratio.height_bits())


def coefficient_bits(x: fmpq_mpoly) -> int:
    """The length of a typical coefficient."""
    return int(x.coefficient(len(x) // 2).height_bits()) if x else 0


def _term_bits(x: fmpq_mpoly) -> int:
    return _exponent_bits(x) + coefficient_bits(x)


def _exponent_bits(x: fmpq_mpoly) -> int:
    return 128 + 8 * x.context().nvars()  # a byte for each


def is_within(x: fmpq_mpoly, terms: int, degree: int, bits: int) -> bool:
    """Whether x has at most so many terms, this degree, and coefficients of this length."""
    return (
        len(x) <= terms
        and x.total_degree() <= degree
        and coefficient_bits(x) <= bits  # spares handing out many long ones
        and max(map(fmpq.height_bits, x.coeffs()), default=0) <= bits
    )


def most_terms(degrees: list[int], highest: int, lowest: int = 0) -> int:
    """How many monomials have at most these degrees, and a total degree in this range."""
    n = len(degrees)
    by_total = comb(highest + n, n) - (comb(lowest - 1 + n, n) if lowest else 0)
    return min(prod(k + 1 for k in degrees), by_total)


def product_terms(a: fmpq_mpoly, b: fmpq_mpoly) -> int:
    """A bound for the terms of a b, which is tight for (p + q)^k too but reads every term."""
    pairs = len(a) * len(b)
    if pairs <= 100:
        return pairs
    lowest = int(min(map(sum, a.monoms())) + min(map(sum, b.monoms())))
    return min(pairs, most_terms(_degrees(a, b), int(a.total_degree() + b.total_degree()), lowest))


def product_bits(a: fmpq_mpoly, b: fmpq_mpoly, count: int = 1) -> int:
    """About how much memory a sum of so many products like a b takes at most."""
    terms = count * len(a) * len(b)
    if terms > 1000:
        terms = min(terms, most_terms(_degrees(a, b), int(a.total_degree() + b.total_degree())))
    return terms * (_term_bits(a) + coefficient_bits(b))


def product_seconds(a: fmpq_mpoly, b: fmpq_mpoly) -> float:
    """About how long a b takes: term by term, or as two long numbers if both are dense."""
    first, second = coefficient_bits(a), coefficient_bits(b)
    each = 5 + a.context().nvars() / 4 + pow(first * second / 64**2, 0.8)
    work = len(a) * len(b) * (each + 20 * (first + second > 124))  # past two words, GMP steps in
    if work > 1e6:
        work = min(work, 5 * (first + second + 64) * prod(k + 1 for k in _degrees(a, b)))
    return work * 1e-9


def gcd_seconds(a: fmpq_mpoly) -> float:
    """About how long a proper factor of a sparse a takes to find: FLINT visits its zeros too."""
    if len(a) < 100:
        return 0
    degrees = [int(k) + 1 for k in a.degrees()]
    cells = min(prod(degrees), len(a) * max(degrees))
    return 13e-9 * pow(cells, 1.25) if cells > 50 * len(a) else 0


def square_seconds(sizes: Iterable[int], n: int) -> float:
    """About how long the last squaring takes, in a power whose fractions have these bits."""
    return 1.8e-9 * (1 + n / 40) * sum(pow(size, 1.25) for size in sizes)


def _degrees(a: fmpq_mpoly, b: fmpq_mpoly) -> list[int]:
    return [k for i, j in zip(a.degrees(), b.degrees(), strict=True) if (k := int(i + j))]
