"""Matrices and columns without denominators: in integers, or in polynomials of one ring."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import lcm
from typing import TypeAlias

from flint import fmpq_mpoly

from markov_exact.algebra.integers import IntegerRows
from markov_exact.algebra.linear.pencils import Row
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.rings import Ring, join_all
from markov_exact.algebra.scalars import RationalFunction, Scalar
from markov_exact.algebra.sizes import Element, bits
from markov_exact.algebra.work import product


@dataclass
class Cleared:
    """P = W/S: integers or polynomials, over one of the `scales` for each row or column.

    The transpose of a stochastic matrix has small denominators only when taken by columns.
    """

    scales: Sequence[Element]
    W: Sequence[Row]
    by_columns: bool

    def shifted(self, diagonal: Element, factor: Element) -> list[Row]:
        """The rows of `diagonal` S - `factor` W."""
        minus = -factor
        rows = [{j: minus * x for j, x in row.items()} for row in self.W] if factor else []
        rows = rows or [{} for _ in self.W]
        if diagonal:
            for i, (row, scale) in enumerate(zip(rows, self.scales, strict=True)):
                if x := row.pop(i, 0) + diagonal * scale:
                    row[i] = x
        return rows


def smaller_side(P: Matrix) -> tuple[IntegerRows, bool]:
    """A rational P, or else its transpose, as integers; and whether it is the transpose."""
    rows = P.integer_rows
    assert rows is not None
    if all(map(int.__le__, rows.sums, rows.scales)):  # probabilities or rates, by rows
        return rows, False
    columns = P.transposed.integer_rows
    assert columns is not None
    by_columns = sum(map(bits, columns.scales)) < sum(map(bits, rows.scales))
    return (columns if by_columns else rows), by_columns


def cleared_fractions(P: Matrix) -> Cleared:
    """A rational P as integers."""
    rows, by_columns = smaller_side(P)
    return Cleared(rows.scales, _turned(rows.sparse) if by_columns else rows.sparse, by_columns)


def cleared_formulas(P: Matrix, ring: Ring) -> Cleared:
    """P as polynomials with integer coefficients."""
    position = {t: j for j, t in enumerate(P.columns)}
    rows = [{position[t]: _parts(x, ring) for t, x in row.items()} for _, row in P.rows()]
    across, down = ([_common(row.values(), ring) for row in side] for side in (rows, _turned(rows)))
    by_columns = sum(map(bits, down)) < sum(map(bits, across))
    W = [
        {j: _scaled(x, down[j] if by_columns else scale) for j, x in row.items()}
        for row, scale in zip(rows, across, strict=True)
    ]
    return Cleared(down if by_columns else across, W, by_columns)


def over_one_denominator(
    values: Iterable[Scalar], ring: Ring
) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
    """Numerators and their denominator, all with integer coefficients."""
    parts = [_parts(x, ring) for x in values]
    scale = _common(parts, ring)
    return [_scaled(x, scale) for x in parts], scale


def ring_holding(*groups: Iterable[Scalar]) -> Ring:
    return join_all(x.ring for group in groups for x in group if isinstance(x, RationalFunction))


def in_one_ring(P: Matrix) -> Matrix:
    """The same matrix. Moving short entries to a common ring spares moving long results."""
    if P.is_rational:
        return P
    ring = ring_holding(P.formulas)
    if all(x.ring is ring for x in P.formulas):
        return P
    moved = {id(x): RationalFunction(ring, *x.within(ring)) for x in P.formulas}
    rows = dict(P.rows())
    for s, row in P.rows():
        for x in row.values():
            if type(x) is RationalFunction:
                rows[s] = {t: moved.get(id(y), y) for t, y in row.items()}
                break
    return Matrix.sharing(rows, P.columns)


_Parts: TypeAlias = tuple[fmpq_mpoly, fmpq_mpoly | None, int]


def _parts(x: Scalar, ring: Ring) -> _Parts:
    """The numerator, the denominator unless it is 1, and that of the numerator's coefficients."""
    if not isinstance(x, RationalFunction):
        return ring.one * x, None, int(x.q)
    den = None if x.den.is_one() else ring.lift(x.den, x.ring)
    return ring.lift(x.num, x.ring), den, _integer_denominator(x.num)


def _integer_denominator(polynomial: fmpq_mpoly) -> int:
    return lcm(*[int(c.q) for c in polynomial.coeffs()])


def _common(parts: Iterable[_Parts], ring: Ring) -> fmpq_mpoly:
    scale, multiple = ring.one, 1
    for _, den, q in parts:
        multiple = lcm(multiple, q)
        if den is not None and den != scale:
            scale = product(scale, den / den.gcd(scale))
    # By Gauss's lemma, a primitive polynomial over a monic factor has integer coefficients.
    return scale * (multiple if scale.is_one() else multiple * _integer_denominator(scale))


def _scaled(parts: _Parts, scale: fmpq_mpoly) -> fmpq_mpoly:
    num, den, _ = parts
    return product(num, scale if den is None else scale / den)


def _turned(rows: Sequence[Row]) -> list[Row]:
    columns: list[Row] = [{} for _ in rows]
    for i, row in enumerate(rows):
        for j, x in row.items():
            columns[j][i] = x
    return columns
