"""Sparse elimination without fractions (Bareiss), over whole numbers or polynomials."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from markov_exact.algebra.linear.ordering import minimum_degree

Element: TypeAlias = Any  # fmpz or fmpq_mpoly: `/` divides exactly
Row: TypeAlias = dict[int, Element]


def eliminate(
    A: Sequence[Row], B: Sequence[Sequence[Element]] = ()
) -> tuple[Element, list[list[Element]]]:
    """The determinant d of A, and d x for each column b of B, where A x = b."""
    n = len(A)
    rows = [row | {n + c: b[i] for c, b in enumerate(B) if b[i]} for i, row in enumerate(A)]
    divisors: list[Element] = [1] * n
    last: Element = 1
    left = set(range(n))
    steps = []
    for k, _ in minimum_degree(A):
        holders = [i for i in left if k in rows[i]]
        if not holders:
            return 0, []
        r = k if k in holders else holders[0]
        left.remove(r)
        top = {j: x * last / divisors[r] for j, x in rows[r].items()}
        last = top.pop(k)
        steps.append((r, k, last, top))
        for i in holders:
            if i != r:
                factor = rows[i].pop(k)
                row = {j: x * last for j, x in rows[i].items()}
                for j, x in top.items():
                    row[j] = row.get(j, 0) - factor * x
                rows[i] = {j: x / divisors[i] for j, x in row.items() if x}
                divisors[i] = last
    place = {r: k for r, k, _, _ in steps}
    for r in range(n):
        while (k := place[r]) != r:
            place[r], place[k], last = place[k], k, -last
    X = []
    for c in range(len(B)):
        x: Row = {n + c: -last}
        for _, k, pivot, top in reversed(steps):
            x[k] = -sum((a * x[j] for j, a in top.items() if j in x), 0 * last) / pivot
        X.append([x[k] for k in range(n)])
    return last, X
