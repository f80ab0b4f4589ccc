"""Choose the method for one block of fractions."""

from __future__ import annotations

from functools import reduce
from operator import mul
from typing import cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from markov_exact.algebra.integers import filled, integer_column
from markov_exact.algebra.linear.clearing import cleared_fractions, smaller_side
from markov_exact.algebra.linear.elimination import eliminate
from markov_exact.algebra.linear.lifting import lift
from markov_exact.algebra.linear.ordering import minimum_degree, thin_order
from markov_exact.algebra.linear.paths import path_order, shoot
from markov_exact.algebra.linear.pencils import Columns, Pencil, Row, singular
from markov_exact.algebra.linear.rational_reconstruction import Solved
from markov_exact.algebra.scalars import Scalar
from markov_exact.limits import MAX_BITS, MAX_WORK_ON_FRACTIONS, solution_too_large

_SMALL = 60  # up to here FLINT's dense solver is quickest whatever the pattern
_LONG = 200  # bits
_MIN_FOR_FLOATS = 150  # below this, importing NumPy costs more than many solves
_SPARSE = 0.1  # the largest share of entries that are not 0
_LITTLE_FILL = 0.03  # the same share, in one triangular factor


def solve_rational(A: Pencil, B: Columns) -> Columns:
    """Solve for the columns B, where A and B hold only fractions."""
    n = len(A.P.labels)
    if n <= _SMALL // 2 and A.P.count <= 6 * n:  # FLINT clears so few entries quicker
        return _solve_small(A, B)
    integers, by_columns = smaller_side(A.P)
    assert isinstance(A.gamma, fmpq)
    u, v = int(A.gamma.p), int(A.gamma.q)
    # With P = W/S and γ = u/v, the system is (vS - uW) y = v b, and S scales b or y.
    factors = [v] * n if by_columns else [v * scale for scale in integers.scales]
    sides = [integer_column(list(map(mul, b, factors))) for b in B]
    Y = None
    if n > _SMALL and integers.count < _SPARSE * n * n:
        rows = cleared_fractions(A.P).shifted(A.identity * v, u)
        Y = _solve_sparse(rows, [b.entries() for b, _ in sides])
    if Y is None:
        _check_dense(
            n, sum(map(int.bit_length, integers.scales)) + n * (v - 1).bit_length(), len(B)
        )
        M = integers.dense * -u
        if A.identity:
            for i, scale in enumerate(integers.scales):
                M[i, i] += v * scale
        Y = _solve_dense(M.transpose() if by_columns else M, [b for b, _ in sides])
    if by_columns:
        Y = [list(map(mul, y, integers.scales)) for y in Y]
    return [
        y if den == 1 else [x / fmpq(den) for x in y] for y, (_, den) in zip(Y, sides, strict=True)
    ]


def _solve_small(A: Pencil, B: Columns) -> Columns:
    place = {s: i for i, s in enumerate(A.P.labels)}
    M = fmpq_mat(len(place), len(place))
    for s, row in A.P.rows():
        for t, x in row.items():
            M[place[s], place[t]] = cast(fmpq, x)
    M *= -cast(fmpq, A.gamma)
    for i in place.values() if A.identity else ():
        M[i, i] += 1
    sides = fmpq_mat(cast(list[list[int | fmpq]], B)).transpose()
    # Sides that come from earlier blocks may be long, and FLINT's time grows as their square.
    bits = max(map(fmpq.height_bits, cast(list[fmpq], B[0])))
    is_long = bits > _LONG and bits > 6 * len(place) * max(map(fmpq.height_bits, M.entries()))
    try:
        X = M.inv() * sides if is_long else M.solve(sides)
    except ZeroDivisionError:
        raise singular() from None
    return [[*column] for column in X.transpose().tolist()]


def _fractions(numerators: list[fmpz], d: fmpz) -> list[Scalar]:
    """Reducing takes most of the time, so a long factor that most entries share goes first."""
    shared = reduce(fmpz.gcd, numerators[:: len(numerators) // 16 + 1], d)
    if shared.bit_length() < d.bit_length() // 20:
        return [fmpq(y, d) for y in numerators]
    rest, divided = d // shared, (divmod(y, shared) for y in numerators)
    return [fmpq(q * shared + r, d) if r else fmpq(q, rest) for q, r in divided]


def integer_determinant(A: list[Row]) -> fmpz:
    if len(A) > _SMALL and (order := thin_order(A)):
        return fmpz(eliminate(_flint_rows(A), [], order)[0])
    _check_dense(len(A), 0, 0)
    return filled(A, len(A)).det()


def _check_dense(n: int, bits: int, columns: int) -> None:
    """Refuse in time, where the determinant has up to so many bits."""
    work = 10 * n * n * columns * bits / 64 * (1 + bits / n / 64) ** 0.85
    if 256 * n * n > MAX_BITS or work > MAX_WORK_ON_FRACTIONS:
        raise solution_too_large()


def _flint_rows(A: list[Row]) -> list[Row]:
    return [{j: fmpz(x) for j, x in row.items()} for row in A]


def _solve_dense(A: fmpz_mat, B: list[fmpz_mat]) -> Columns:
    try:
        if len(B) == 1:
            return [A.solve(B[0]).entries()]
        rows = A.solve(fmpz_mat([b.entries() for b in B]).transpose()).tolist()
        return list(map(list, zip(*rows, strict=True)))
    except ZeroDivisionError:
        raise singular() from None


def _solve_sparse(A: list[Row], B: list[list[fmpz]]) -> Columns | None:
    """None where the dense solver is the best that is left."""
    if path := path_order(A):
        return [[*x] for x in shoot(A, B, path)]
    solved = _numerators(A, B)
    return [_fractions(y, d) for y, d in solved] if solved else None


def _numerators(A: list[Row], B: list[list[fmpz]]) -> list[Solved] | None:
    if order := thin_order(A):
        d, Y = eliminate(_flint_rows(A), B, order)
        if not d:
            raise singular()
        return [(y, d) for y in Y]
    if len(A) < _MIN_FOR_FLOATS:
        return None
    from markov_exact.algebra.linear.refinement import refine  # loads NumPy

    if solved := refine(A, B):
        return solved
    order = list(minimum_degree(A))
    return lift(A, B, order) if sum(k for _, k in order) < _LITTLE_FILL * len(A) ** 2 else None
