"""Formulas in one symbol as FLINT's dense polynomials, and back."""

from __future__ import annotations

from typing import Any, TypeAlias

from flint import fmpq_poly, fmpz_poly

from markov_exact.algebra.scalars import (
    ZERO,
    Formula,
    Scalar,
    in_lowest_terms,
    symbol,
)

WholePolynomial: TypeAlias = fmpz_poly


def univariate(x: Formula, name: str) -> fmpq_poly:
    """The numerator of x, in which nothing but the symbol occurs."""
    place = x.ring.position(name)
    coefficients = [ZERO] * (int(x.num.degrees()[place]) + 1)
    for powers, c in zip(x.num.monoms(), x.num.coeffs(), strict=True):
        coefficients[powers[place]] = c
    return fmpq_poly(coefficients)


def as_scalar(f: WholePolynomial, name: str) -> Scalar:
    ring = symbol(name).ring
    terms: Any = {(k,): c for k, c in enumerate(f.coeffs())}
    return in_lowest_terms(ring, ring.context.from_dict(terms), ring.one)
