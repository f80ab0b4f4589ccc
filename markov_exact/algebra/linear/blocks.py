"""Solve a system one strongly connected block at a time.

Most blocks of a large model are single unknowns, which cost one sum each and no matrix.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from itertools import chain
from typing import TypeAlias, TypeVar

from markov_exact.algebra.graphs import components
from markov_exact.algebra.linear.clearing import in_one_ring
from markov_exact.algebra.linear.pencils import Columns, Pencil, singular
from markov_exact.algebra.linear.rational import solve_rational
from markov_exact.algebra.linear.symbolic import solve_symbolic
from markov_exact.algebra.matrices import IdentityMinus, Label, Matrix, Vector, combination
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    Scalar,
    are_rational,
    size,
    weighted_sum,
)
from markov_exact.limits import FEWER_SYMBOLS, MAX_BITS, solution_too_large

Side = TypeVar("Side", Vector, Matrix)
Sparse: TypeAlias = dict[Label, Scalar]

# A block this small, that leads to so few other unknowns, is solved in terms of them.
_SMALL_BLOCK, _FEW_EXITS = 40, 2
_LONG_BITS = 200  # unless they are shorter than this


def solve(A: Matrix | IdentityMinus, b: Side) -> Side:
    """The x with A x = b, in lowest terms and labelled by the columns of A.

    A matrix b is solved for with one factorisation. Raises `SingularError` where det A is 0
    identically, and `LimitError` where x would not fit in memory.

    >>> P = Matrix({"a": {"b": ONE}, "b": {"a": ONE}})
    >>> solve(IdentityMinus(P, ONE / 2), Vector({"a": ONE, "b": ZERO}))
    {'a': 4/3, 'b': 2/3}
    """
    pencil = Pencil.of(A)
    equations, unknowns = A.P.labels if isinstance(A, IdentityMinus) else A.labels, pencil.P.labels
    if isinstance(b, Matrix):
        sides = {t: dict(b.row(s)) for s, t in zip(equations, unknowns, strict=True)}
        return Matrix(_for_rows(pencil, sides), b.columns)
    column = b.listed(equations)
    if pencil.is_full:
        return Vector(zip(unknowns, _solve_block(pencil, [column])[0], strict=True))
    return _for_column(pencil, dict(zip(unknowns, column, strict=True)), {})


def inverse(A: Matrix | IdentityMinus) -> Matrix:
    """A⁻¹, by one factorisation."""
    if isinstance(A, Matrix) and (small := A.if_small()) and small.det():
        rows = (dict(zip(A.labels, row, strict=True)) for row in small.inv().tolist())
        return Matrix(dict(zip(A.columns, rows, strict=True)), A.labels)
    return solve(A, Matrix.identity(A.P.labels if isinstance(A, IdentityMinus) else A.labels))


def extend(P: Matrix, b: Mapping[Label, Scalar], known: Mapping[Label, Scalar]) -> Vector:
    """The x with x = b + P x, except where it is `known`.

    >>> extend(Matrix({"a": {"a": ONE / 2, "b": ONE / 2}, "b": {}}), {"a": ONE}, {"b": ONE})
    {'a': 3, 'b': 1}
    """
    return _for_column(Pencil(1, ONE, P), b, known)


def harmonic(P: Matrix, known: Mapping[Label, Scalar]) -> Vector:
    """The h with h = P h, except where it is `known`; it is 0 where no path leads to there.

    Each row of P adds up to 1.

    >>> P = Matrix({"a": {"b": ONE / 3, "c": 2 * ONE / 3}, "b": {"b": ONE}, "c": {"c": ONE}})
    >>> harmonic(P, {"b": ONE})
    {'a': 1/3, 'b': 1, 'c': 0}
    """
    return _for_column(Pencil(1, ONE, P), None, known)


def _for_column(
    A: Pencil, b: Mapping[Label, Scalar] | None, known: Mapping[Label, Scalar]
) -> Vector:
    """Without b, as in `harmonic`."""
    has_formulas, A = not A.P.is_rational, A._replace(P=in_one_ring(A.P))
    x, row_of, n = dict(known), A.P.row, len(A.P.labels)
    gamma, is_scaled, lacks_identity = A.gamma, A.gamma != 1, not A.identity
    room, short = _Room(), MAX_BITS // (n + 1)
    # A model from rules repeats its rows and blocks, and their entries are the very same objects.
    sums: dict[Hashable, Scalar] = {}
    solved: dict[Hashable, list[Scalar]] = {}
    # States are mostly listed as they were reached, so from the end there is little to search.
    for labels in components(reversed(A.P.labels), row_of, known):
        s = labels[0]
        row = row_of(s)
        if b is None and len(row) == 1 == len(labels):
            (t,) = row
            x[s] = ZERO if t == s else x[t]
        elif len(labels) == n:
            return Vector(zip(A.P.labels, _for_block(A, [*A.P.labels], b, x, solved), strict=True))
        elif len(labels) > 1 or s in row or lacks_identity:
            found = _for_block(A, labels, b, x, solved)
            x.update(zip(labels, found, strict=True))
            room.take(found, is_last=len(x) == n)
        elif has_formulas and (key := _recipe(row, x, None if b is None else b[s])) in sums:
            x[s] = sums[key]
        else:
            y = gamma * weighted_sum(row, x) if is_scaled else weighted_sum(row, x)
            x[s] = y = y if b is None else y + b[s]
            if has_formulas:
                sums[key] = y
            if type(y) is not Rational or y.height_bits() > short:
                room.take([y], is_last=len(x) == n)
    return Vector(zip(A.P.labels, map(x.__getitem__, A.P.labels), strict=True))


def _recipe(row: Mapping[Label, Scalar], x: Sparse, side: Scalar | None) -> Hashable:
    """The same for a sum of the very same terms. It pays for formulas, but not for fractions."""
    return (id(side), *map(id, row.values()), *map(id, map(x.__getitem__, row)))


def _for_block(
    A: Pencil,
    labels: list[Label],
    b: Mapping[Label, Scalar] | None,
    x: Sparse,
    solved: dict[Hashable, list[Scalar]],
) -> list[Scalar]:
    """The unknowns of one block. Those of the blocks that it leads to are in x."""
    rows = list(map(A.P.row, labels))
    exits = {t: x[t] for row in rows for t in row if t in x} if x else {}
    if b is None:
        first, *others = exits.values() or [ZERO]
        if all(y == first for y in others):  # a mean of equal values
            return [first] * len(labels)
    sides: list[Scalar] = [ZERO] * len(labels) if b is None else [b[s] for s in labels]
    if not exits:
        return _solve_block(A.on(labels), [sides])[0]
    if 2 * len(labels) > len(A.P.labels):
        return _with_exits(A.on(labels), rows, sides, exits)
    # A model from rules repeats its blocks, and their entries are the very same objects.
    place = {t: j for j, t in enumerate([*labels, *exits])}
    key = (
        tuple(map(len, rows)),
        tuple(map(place.__getitem__, chain.from_iterable(rows))),
        tuple([id(p) for row in rows for p in row.values()]),
        tuple(map(_fingerprint, (*exits.values(), *(() if b is None else sides)))),
    )
    if key not in solved:
        solved[key] = _with_exits(A.on(labels), rows, sides, exits)
    return solved[key]


def _fingerprint(y: Scalar) -> Hashable:
    """Equal only for equal scalars, as long as they are kept; far quicker than their hash."""
    return (y.p, y.q) if isinstance(y, Rational) else id(y)


def _with_exits(
    block: Pencil, rows: list[Mapping[Label, Scalar]], sides: list[Scalar], exits: Sparse
) -> list[Scalar]:
    if _keeps_out(block.P.labels, exits) and any(size(y) > _LONG_BITS for y in exits.values()):
        extra = [[block.gamma * row.get(t, ZERO) for row in rows] for t in exits]
        own, *columns = _solve_block(block, [sides, *extra])
        weights = (dict(zip(exits, each, strict=True)) for each in zip(*columns, strict=True))
        return [y + weighted_sum(each, exits) for y, each in zip(own, weights, strict=True)]
    for i, row in enumerate(rows):
        if leaving := {t: p for t, p in row.items() if exits.get(t)}:
            sides[i] += block.gamma * weighted_sum(leaving, exits)
    return _solve_block(block, [sides])[0]


def _keeps_out(labels: Collection[Label], exits: Collection[Label]) -> bool:
    """Earlier unknowns may be long, so they best stay out until a small block is solved."""
    return 1 < len(labels) <= _SMALL_BLOCK and 0 < len(exits) <= _FEW_EXITS


def _for_rows(A: Pencil, b: dict[Label, Sparse]) -> dict[Label, Sparse]:
    """The same for several right-hand sides, which stay sparse."""
    x: dict[Label, Sparse] = {}
    P, room = in_one_ring(A.P), _Room()

    def plus_known(side: Sparse, weights: Sparse) -> Sparse:
        known = [(weight, x[t]) for t, weight in weights.items()]
        return combination([(ONE, side), *known]) if known else side

    for labels in A.blocks():
        leaving = [{t: A.gamma * p for t, p in P.row(s).items() if x.get(t)} for s in labels]
        exits = list(dict.fromkeys(t for row in leaving for t in row))
        sides = [b[s] for s in labels]
        if len(labels) == 1 and A.diagonal(labels[0]) == 1:
            solved = [plus_known(sides[0], leaving[0])]
        elif _keeps_out(labels, exits):
            extra = [[row.get(t, ZERO) for row in leaving] for t in exits]
            sides, weights = _solve_rows(A.on(labels), sides, extra)
            leaving = [dict(zip(exits, row, strict=True)) for row in zip(*weights, strict=True)]
            solved = list(map(plus_known, sides, leaving))
        else:
            solved, _ = _solve_rows(A.on(labels), list(map(plus_known, sides, leaving)), [])
        x.update(zip(labels, solved, strict=True))
        room.take([y for row in solved for y in row.values()], is_last=len(x) == len(b))
    return {t: x[t] for t in P.labels}


class _Room:
    """Counts the memory that a solution takes, block by block."""

    def __init__(self) -> None:
        self.taken = 0

    def take(self, found: list[Scalar], is_last: bool) -> None:
        self.taken += sum(map(size, found))
        # Formulas can double in length with each block, so they are stopped sooner.
        if self.taken > MAX_BITS // 4 and not is_last and not are_rational(found):
            raise solution_too_large(FEWER_SYMBOLS)
        if self.taken > 2 * MAX_BITS:
            raise solution_too_large()


def _solve_rows(A: Pencil, b: list[Sparse], extra: Columns) -> tuple[list[Sparse], Columns]:
    """Solve for sparse rows of right-hand sides, and for some extra columns."""
    used = list(dict.fromkeys(c for row in b for c in row))
    X = _solve_block(A, [[row.get(c, ZERO) for row in b] for c in used] + extra)
    rows = [{c: x[i] for c, x in zip(used, X, strict=False) if x[i]} for i in range(len(b))]
    return rows, X[len(used) :]


def _solve_block(A: Pencil, B: Columns) -> Columns:
    if len(A.P.labels) == 1:
        if not (pivot := A.diagonal(A.P.labels[0])):
            raise singular()
        return B if pivot == 1 else [[b[0] / pivot] for b in B]
    if len(A.P.labels) == 2:  # Cramer's rule, which takes less time than clearing denominators
        s, t = A.P.labels
        first, second, to_t, to_s = A.diagonal(s), A.diagonal(t), A.P[s, t], A.P[t, s]
        to_t, to_s = A.gamma * to_t, A.gamma * to_s
        if not (d := first * second - to_t * to_s):
            raise singular()
        return [[(second * y + to_t * z) / d, (to_s * y + first * z) / d] for y, z in B]
    B = B or [[ZERO] * len(A.P.labels)]  # a singular block is an error even so
    if A.is_rational and all(map(are_rational, B)):
        return solve_rational(A, B)
    return solve_symbolic(A, B)
