"""The diagonal of an inverse, without the rest of it where the pattern allows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from markov_exact.algebra.linear.blocks import inverse
from markov_exact.algebra.linear.paths import path_order
from markov_exact.algebra.linear.pencils import Pencil
from markov_exact.algebra.matrices import IdentityMinus, Label, Vector
from markov_exact.algebra.scalars import Scalar, size
from markov_exact.limits import MAX_BITS, solution_too_large


def inverse_diagonal(A: IdentityMinus) -> Vector:
    """Each entry depends only on its own strongly connected block.

    >>> from markov_exact.algebra.matrices import Matrix
    >>> from markov_exact.algebra.scalars import ONE
    >>> inverse_diagonal(IdentityMinus(Matrix({"a": {"b": ONE / 2}, "b": {"a": ONE / 2}})))
    {'a': 4/3, 'b': 4/3}
    """
    whole = Pencil.of(A)
    found = (pair for labels in whole.blocks() for pair in _of_block(whole.on(labels)).items())
    return Vector(found).on(A.P.labels)


def _of_block(A: Pencil) -> dict[Label, Scalar]:
    labels = A.P.labels
    position = {s: i for i, s in enumerate(labels)}
    if order := path_order([{position[t]: x for t, x in row.items()} for _, row in A.P.rows()]):
        path = [labels[i] for i in order]
        with suppress(ZeroDivisionError):  # a pivot is 0, which `inverse` gets round
            left, right = _pivots(A, path), _pivots(A, path[::-1])
            return {s: 1 / (left[s] + right[s] - A.diagonal(s)) for s in path}
    inverted = inverse(IdentityMinus(A.P, A.gamma))
    return {s: inverted[s, s] for s in labels}


def _pivots(A: Pencil, path: Sequence[Label]) -> dict[Label, Scalar]:
    """What is left of each diagonal entry, once the unknowns before it are eliminated."""
    pivots = {path[0]: A.diagonal(path[0])}
    for s, t in pairwise(path):
        pivots[t] = A.diagonal(t) - A.gamma**2 * A.P[t, s] * A.P[s, t] / pivots[s]
        if size(pivots[t]) * len(path) > MAX_BITS // 16:
            raise solution_too_large()
    return pivots
