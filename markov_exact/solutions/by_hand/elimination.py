"""Gauss–Jordan elimination with friendly pivots, in integers where the entries allow."""

from __future__ import annotations

from collections.abc import Mapping
from math import gcd, lcm
from typing import cast

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE, Rational, Scalar, symbols_of
from markov_exact.notation.printing import show
from markov_exact.notation.tree import Node
from markov_exact.solutions.blocks import Augmented, Block, Maths, Steps, Text, say
from markov_exact.solutions.by_hand.remarks import is_short, nonzero
from markov_exact.solutions.expressions import Name, added, times

MAX_ROWS = 5
Row = list[Scalar]


def as_column(v: Mapping[Label, Scalar]) -> Matrix:
    return Matrix({s: {0: x} for s, x in v.items()}, [0])


def elimination(A: Matrix, B: Matrix, X: Matrix, domain: Domain) -> list[Block] | None:
    """The row operations from (A | B) to (I | X), or None where they are too much for paper."""
    if len(A.labels) > MAX_ROWS:
        return None
    blocks = []
    for block in _steps(A, B, X, domain):
        if isinstance(block, Augmented):
            entries = [*block.A.nonzero(), *block.B.nonzero()]
            if not is_short(entries, 90 // (len(A.columns) + len(B.columns))):
                return None
        blocks.append(block)
    return blocks


def _steps(A: Matrix, B: Matrix, X: Matrix, domain: Domain) -> Steps:
    rows = [[M[s, t] for M in (A, B) for t in M.columns] for s in A.labels]
    n = len(rows)

    def shown(operations: list[Text]) -> Augmented:
        left, right = (
            Matrix(
                {i: dict(zip(M.columns, r[part], strict=True)) for i, r in enumerate(rows)},
                M.columns,
            )
            for M, part in ((A, slice(n)), (B, slice(n, None)))
        )
        return Augmented(left, right, X, tuple(operations))

    def scaled(factors: list[Scalar]) -> Steps:
        rows[:] = [[x * c for x in row] for c, row in zip(factors, rows, strict=True)]
        if operations := [_becomes(i, times(c, _row(i))) for i, c in enumerate(factors) if c != 1]:
            yield shown(operations)

    yield shown([])
    yield from scaled([clearing(row) for row in rows])
    for k in range(n):
        operations: list[Text] = []
        best = min(
            (i for i in range(k, n) if rows[i][k]), key=lambda i: _awkwardness(rows[i][k], domain)
        )
        if best != k:
            rows[k], rows[best] = rows[best], rows[k]
            operations.append((_row(k), Maths(" ↔ "), _row(best), " first"))
        pivot = rows[k][k]
        if symbols_of(pivot):
            yield say("The next pivot is {}{}.", pivot, nonzero(pivot, domain))
        for i in range(n):
            if i != k and rows[i][k]:
                rows[i], operation = _cleared(rows, i, k)
                operations.append(_becomes(i, operation))
        if operations:
            yield shown(operations)
    yield from scaled([ONE / rows[k][k] for k in range(n)])


def _cleared(rows: list[Row], i: int, k: int) -> tuple[Row, Node]:
    """Row i with a 0 in column k, and how it was made from rows i and k."""
    ratio = rows[i][k] / rows[k][k]
    are_numbers = all(isinstance(x, Rational) for x in rows[i] + rows[k])
    own = Rational(cast(Rational, ratio).q) if are_numbers else ONE
    row = [own * (x - ratio * y) for x, y in zip(rows[i], rows[k], strict=True)]
    operation = added([times(own, _row(i)), times(-own * ratio, _row(k))])
    scale = clearing(row)
    return [x * scale for x in row], times(scale, operation)


def clearing(row: Row) -> Scalar:
    """The factor that makes a row of fractions integers, with no common divisor."""
    if not all(isinstance(x, Rational) for x in row):
        return ONE
    numbers = cast(list[Rational], row)
    return Rational(lcm(*(int(x.q) for x in numbers)), gcd(*(int(x.p) for x in numbers)))


def _awkwardness(pivot: Scalar, domain: Domain) -> tuple[bool, bool, int]:
    """A pivot of ±1 is worth swapping rows for, and so is one that cannot be 0."""
    if isinstance(pivot, Rational):
        return False, abs(pivot) != 1, 0
    return 0 in domain.signs(pivot), True, len(show(pivot))


def _row(i: int) -> Name:
    return Name(f"R_{i + 1}", None)


def _becomes(i: int, operation: Node) -> Text:
    return _row(i), Maths(" ← "), operation
