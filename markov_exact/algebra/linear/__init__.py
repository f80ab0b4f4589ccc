"""Linear systems and matrix powers."""

from __future__ import annotations

from typing import TypeVar

from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.errors import SingularError

Side = TypeVar("Side", Vector, Matrix)


def solve(A: Matrix | IdentityMinus, b: Side) -> Side:
    """The x with A x = b, labelled by the columns of A."""
    M = A.matrix if isinstance(A, IdentityMinus) else A
    if isinstance(b, Vector):
        return solve(M, Matrix({s: {0: x} for s, x in b.items()}, [0])).column(0)
    rows = [[M[s, t] for t in M.columns] + [b[s, t] for t in b.columns] for s in M.labels]
    n = len(rows)
    for k in range(n):
        pivot = next((i for i in range(k, n) if rows[i][k]), None)
        if pivot is None:
            raise SingularError("The equations have no unique solution.")
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [x / rows[k][k] if x else ZERO for x in rows[k]]
        for i in range(n):
            if i != k and rows[i][k]:
                rows[i] = [x - rows[i][k] * y for x, y in zip(rows[i], rows[k], strict=True)]
    solved = zip(M.columns, rows, strict=True)
    return Matrix({s: dict(zip(b.columns, row[n:], strict=True)) for s, row in solved}, b.columns)


def matrix_power(P: Matrix, steps: int) -> Matrix:
    """P^steps."""
    result = Matrix.identity(P.labels)
    for _ in range(steps):
        result = result @ P
    return result


def row_times_power(v: Vector, P: Matrix, steps: int) -> Vector:
    """v P^steps."""
    for _ in range(steps):
        v = v @ P
    return v
