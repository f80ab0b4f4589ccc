"""Linear systems, determinants and matrix powers."""

from __future__ import annotations

from math import prod
from typing import Any, TypeVar

from flint import fmpq_mat

from markov_exact.algebra.graphs import components
from markov_exact.algebra.linear.elimination import eliminate
from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.rings import join_all
from markov_exact.algebra.scalars import ONE, ZERO, Formula, Scalar, quotient, symbol
from markov_exact.errors import SingularError

Side = TypeVar("Side", Vector, Matrix)


def _cleared(ring: Any, row: Any) -> Any:
    parts = {
        j: x.within(ring) if isinstance(x, Formula) else (ring.one * x, ring.one)
        for j, x in row.items()
    }
    scale = ring.one
    for _, den in parts.values():
        scale *= den / den.gcd(scale)
    return scale, {j: num * (scale / den) for j, (num, den) in parts.items()}


def _eliminated(M: Matrix, b: Matrix) -> Any:
    ring = join_all(x.ring for x in (*M.nonzero(), *b.nonzero()) if isinstance(x, Formula))
    at = {t: j for j, t in enumerate(M.columns)}
    rows = [_cleared(ring, {at[t]: x for t, x in row.items()}) for _, row in M.rows()]
    sides = [_cleared(ring, b.column(c)) for c in b.columns]
    B = [[v[s] * row[0] for s, row in zip(M.labels, rows, strict=True)] for _, v in sides]
    d, X = eliminate([row for _, row in rows], B)
    return ring, ring.reduce(ring.one * d), X, [s for s, _ in rows], [s for s, _ in sides]


def solve(A: Matrix | IdentityMinus, b: Side) -> Side:
    """The x with A x = b, labelled by the columns of A."""
    M = A.matrix if isinstance(A, IdentityMinus) else A
    if isinstance(b, Vector):
        return solve(M, Matrix({s: {0: x} for s, x in b.items()}, [0])).column(0)
    singular = SingularError("The equations have no unique solution.")
    if any(isinstance(x, Formula) for x in (*M.nonzero(), *b.nonzero())):
        ring, d, X, _, below = _eliminated(M, b)
        if not d:
            raise singular
        columns = [[quotient(ring, y, d * s) for y in x] for x, s in zip(X, below, strict=True)]
    else:
        n = len(M.labels)
        left = fmpq_mat(n, n, [M[s, t] for s in M.labels for t in M.columns])
        right = fmpq_mat(n, len(b.columns), [b[s, t] for s in M.labels for t in b.columns])
        try:
            columns = left.solve(right).transpose().tolist()
        except ZeroDivisionError:
            raise singular from None
    solved = [dict(zip(M.columns, x, strict=True)) for x in columns]
    return Matrix(dict(zip(b.columns, solved, strict=True)), M.columns).transposed


def determinant(A: Matrix | IdentityMinus) -> Scalar:
    """det A."""
    M = A.matrix if isinstance(A, IdentityMinus) else A
    ring, d, _, scales, _ = _eliminated(M, Matrix({s: {} for s in M.labels}, ()))
    return quotient(ring, d, ring.one * prod(scales))


def characteristic_polynomial(P: Matrix) -> list[Scalar]:
    """The coefficients of det(xI - P), lowest power first."""
    n = len(P.labels)
    if not any(isinstance(x, Formula) for x in P.nonzero()):
        return list(
            fmpq_mat(n, n, [P[s, t] for s in P.labels for t in P.labels]).charpoly().coeffs()
        )
    x = symbol(" ")
    whole: Any = ONE
    for block in components(P.labels, P.row):
        whole *= determinant(Matrix.identity(block) * x - P.block(block))
    i, num, result = whole.ring.generators.index(x.generators[0]), whole.num, []
    for _ in range(n + 1):
        num, rest = divmod(num, whole.ring.context.gen(i))
        result.append(quotient(whole.ring, rest, whole.den) if rest else ZERO)
    return result


def matrix_power(P: Matrix, steps: int) -> Matrix:
    """P^steps."""
    result = Matrix.identity(P.labels)
    for bit in bin(steps)[2:]:
        result = result @ result @ P if bit == "1" else result @ result
    return result


def row_times_power(v: Vector, P: Matrix, steps: int) -> Vector:
    """v P^steps."""
    if steps > 1000:
        return v @ matrix_power(P, steps)
    for _ in range(steps):
        v = v @ P
    return v
