"""Exact linear systems, determinants and matrix powers, each by the method that suits its shape.

`blocks` splits a system and `clearing` rids a block of denominators. Then `rational` or `symbolic`
picks FLINT's dense solver, `paths`, `elimination`, `refinement`, `lifting` or `resolvent`.
"""

from markov_exact.algebra.linear.blocks import solve
from markov_exact.algebra.linear.determinants import characteristic_polynomial, determinant
from markov_exact.algebra.linear.diagonals import inverse_diagonal
from markov_exact.algebra.linear.powers import matrix_power, row_times_power

__all__ = [
    "characteristic_polynomial",
    "determinant",
    "inverse_diagonal",
    "matrix_power",
    "row_times_power",
    "solve",
]
