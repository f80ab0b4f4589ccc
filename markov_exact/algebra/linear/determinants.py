"""Determinants and characteristic polynomials, as products over the blocks."""

from __future__ import annotations

from math import prod

from markov_exact.algebra.linear.clearing import cleared_fractions, ring_holding
from markov_exact.algebra.linear.pencils import Pencil
from markov_exact.algebra.linear.rational import integer_determinant
from markov_exact.algebra.linear.symbolic import PolynomialSystem
from markov_exact.algebra.matrices import IdentityMinus, Matrix
from markov_exact.algebra.polynomials import UNKNOWN, Polynomial
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    Scalar,
    quotient,
    symbol,
)


def determinant(A: Matrix | IdentityMinus) -> Scalar:
    """det A, with rows and columns in the order of their labels.

    >>> determinant(Matrix({"a": {"b": ONE}, "b": {"a": 2 * ONE}}))
    -2
    """
    if isinstance(A, Matrix) and (small := A.if_small()):
        return small.det()
    whole = Pencil.of(A)
    return prod((_of_block(whole.on(labels)) for labels in whole.blocks()), start=ONE)


def _of_block(A: Pencil) -> Scalar:
    n = len(A.P.labels)
    if n == 1:
        return A.diagonal(A.P.labels[0])
    if A.is_rational:
        assert isinstance(A.gamma, Rational)
        P, u, v = cleared_fractions(A.P), int(A.gamma.p), int(A.gamma.q)
        return Rational(integer_determinant(P.shifted(A.identity * v, u)), v**n * prod(P.scales))
    ring = ring_holding([A.gamma], A.P.formulas)
    system = PolynomialSystem(A, ring)
    return quotient(ring, system.solve([])[0], system.v**n * prod(system.P.scales))


def characteristic_polynomial(P: Matrix) -> list[Scalar]:
    """The n + 1 coefficients of det(xI - P), lowest power first.

    >>> characteristic_polynomial(Matrix({"a": {"b": ONE}, "b": {"a": ONE / 2, "b": ONE / 2}}))
    [-1/2, -1/2, 1]
    """
    # det(I - tP) has the same coefficients, in reverse.
    coefficients = list(Polynomial.of(determinant(IdentityMinus(P, symbol(UNKNOWN)))).coefficients)
    return [ZERO] * (len(P.labels) + 1 - len(coefficients)) + coefficients[::-1]
