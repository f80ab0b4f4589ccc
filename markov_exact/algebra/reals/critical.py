"""The exact values of a function of one symbol where its derivative is 0."""

from __future__ import annotations

from itertools import pairwise
from typing import cast

from flint import fmpq_poly, fmpz_poly

from markov_exact.algebra.reals.points import AlgebraicNumber, Real
from markov_exact.algebra.reals.roots import real_roots
from markov_exact.algebra.reals.values import value_among, value_at
from markov_exact.algebra.scalars import RationalFunction, Scalar
from markov_exact.algebra.univariate import as_scalar, in_variable
from markov_exact.limits import FEWER_STATES, MAX_DISCRIMINANT_BITS, too_large


def critical_values(x: Scalar, name: str, points: list[Real]) -> list[Real]:
    """x at each of these zeros of its derivative.

    There y = x(t) has a double root t, so one discriminant has all the values among its roots.

    >>> from markov_exact.algebra.scalars import symbol
    >>> p = symbol("p")
    >>> [round(float(y), 4) for y in critical_values(p**4 - 8 * p, "p", real_roots(p**3 - 2, "p"))]
    [-7.5595]
    """
    x = cast(RationalFunction, x)
    if len(x.generators) > 1 or not any(isinstance(t, AlgebraicNumber) for t in points):
        return [value_at(x, name, t) for t in points]
    num, den = (in_variable(part, x.ring.position(name)) for part in (x.num, x.den))
    scale = num.denom().lcm(den.denom())
    discriminant = _discriminant((num * scale).numer(), (den * scale).numer())
    roots = real_roots(as_scalar(discriminant, name), name)
    return [
        value_among(roots, x, name, t) if isinstance(t, AlgebraicNumber) else value_at(x, name, t)
        for t in points
    ]


def _discriminant(num: fmpz_poly, den: fmpz_poly) -> fmpz_poly:
    """That of y · den - num, as a polynomial in y, by interpolation at integers."""
    n = max(num.degree(), den.degree())
    if 4 * n * n * max(num.height_bits(), den.height_bits()) > MAX_DISCRIMINANT_BITS:
        raise too_large("The value at a turning point", FEWER_STATES)
    count = 2 * n - 1
    first = count if any(y * den[n] == num[n] for y in range(count)) else 0  # keeps the degree
    samples = (y * den - num for y in range(first, first + count))
    row, differences = [f.resultant(f.derivative()) // f[n] for f in samples], []
    while row:
        differences.append(row[0])
        row = [b - a for a, b in pairwise(row)]
    result = fmpq_poly([])
    for k in reversed(range(count)):  # Newton's forward formula
        result = result * fmpq_poly([-first - k, 1], k + 1) + differences[k]
    return result.numer()
