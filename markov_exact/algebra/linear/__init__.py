"""Exact linear systems, determinants and matrix powers, each by the method that suits its shape.

`blocks` splits a system, held as in `pencils`, and solves blocks of one or two unknowns itself.
`clearing` rids a larger one of denominators. For fractions, `rational` picks FLINT's dense solver,
`paths`, `elimination`, or else `refinement` (on `fronts`) or `lifting`, whose digits
`rational_reconstruction` turns into fractions. For formulas, `symbolic` picks `elimination` or
`resolvent`, which takes further symbols by `packing`.
Products are in `powers`, `stepping` and `settling`.
"""

from markov_exact.algebra.linear.blocks import extend, harmonic, inverse, solve
from markov_exact.algebra.linear.determinants import characteristic_polynomial, determinant
from markov_exact.algebra.linear.diagonals import inverse_diagonal
from markov_exact.algebra.linear.powers import matrix_power, row_times_power

__all__ = [
    "characteristic_polynomial",
    "determinant",
    "extend",
    "harmonic",
    "inverse",
    "inverse_diagonal",
    "matrix_power",
    "row_times_power",
    "solve",
]
