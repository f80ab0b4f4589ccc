"""A dense system in a few symbols, solved in whole numbers at each point of a grid.

d = det A and the entries of d x are polynomials of known degrees, so their values on a grid with
one more point than that in each direction settle them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from math import prod
from random import Random
from typing import Any

from flint import fmpq_mat, fmpq_mpoly, fmpz_mat, fmpz_mpoly_ctx

from markov_exact.algebra.linear.pencils import Row
from markov_exact.algebra.rings import Ring

_Grid = list[list[int]]  # the values of each generator


def interpolate(
    ring: Ring, A: Sequence[Row], B: Sequence[Sequence[fmpq_mpoly]], degrees: Sequence[int]
) -> list[fmpq_mpoly] | None:
    """d = det A, and then d x for each column of B, end to end. Coefficients must be whole.

    None if A is singular somewhere on each grid that is tried, as when d is 0.

    >>> from markov_exact.algebra.scalars import symbol
    >>> ring = symbol("p").ring
    >>> p, one = ring.context.gen(0), ring.one
    >>> interpolate(ring, [{0: p, 1: one}, {0: one, 1: p}], [[one, 0 * one]], [2])
    [x0^2 - 1, x0, -1]
    """
    parts = _by_monomial(A, B)
    for grid in _grids(degrees):
        if values := _values(parts, grid):
            return _polynomials(ring, values, grid)
    return None


def _grids(degrees: Sequence[int]) -> Iterator[_Grid]:
    """Small numbers are quickest. They avoid 0, 1 and p = q, where chains tend to be singular."""
    ends = list(accumulate((k + 1 for k in degrees), initial=2))
    yield [list(range(*span)) for span in pairwise(ends)]
    random = Random(0)
    yield [random.sample(range(2**24), k + 1) for k in degrees]


def _by_monomial(A: Sequence[Row], B: Sequence[Sequence[fmpq_mpoly]]) -> dict[Any, fmpz_mat]:
    """[A | B] as a polynomial whose coefficients are matrices."""
    n = len(A)
    parts: dict[Any, fmpz_mat] = {}
    for i, row in enumerate(A):
        for j, x in [*row.items(), *((n + c, b[i]) for c, b in enumerate(B))]:
            for powers, coefficient in x.terms():
                if powers not in parts:
                    parts[powers] = fmpz_mat(n, n + len(B))
                parts[powers][i, j] = coefficient.p
    return parts


def _values(parts: dict[Any, fmpz_mat], grid: _Grid) -> list[Any] | None:
    """d and d x at one point after another."""
    first = next(iter(parts.values()))
    n, width = first.nrows(), first.ncols()
    left, right = _columns(width, range(n)), _columns(width, range(n, width))
    values = []
    for point in product(*grid):
        terms = (part * prod(map(pow, point, powers)) for powers, part in parts.items())
        M = sum(terms, next(terms))
        if not (d := (M * left).det()):
            return None
        values.append(d)
        if width > n:
            reduced, below, _ = M.rref()
            X = (reduced * right).transpose()
            values += (X if below == d else X * d / below).entries()
    return values


def _columns(width: int, kept: range) -> fmpz_mat:
    """Multiplying by this picks those columns, far quicker than Python could."""
    return fmpz_mat(width, len(kept), [int(i == j) for i in range(width) for j in kept])


def _polynomials(ring: Ring, values: list[Any], grid: _Grid) -> list[fmpq_mpoly]:
    """One generator after another, values become coefficients, and its index moves to the end."""
    for points in grid:
        if (k := len(points)) > 1:
            inverse, below = (
                fmpq_mat([[x**j for j in range(k)] for x in points]).inv().numer_denom()
            )
            table = inverse * fmpz_mat(k, len(values) // k, values)
            values = (table / below).transpose().entries()
    monomials = list(product(*(range(len(points)) for points in grid)))
    whole, count = fmpz_mpoly_ctx.from_context(ring.context), len(monomials)
    return [
        fmpq_mpoly(
            whole.from_dict(
                {m: c for m, c in zip(monomials, values[i : i + count], strict=True) if c}
            ),
            ring.context,
        )
        for i in range(0, len(values), count)
    ]
