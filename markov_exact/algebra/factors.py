"""Factorisation of scalars."""

from __future__ import annotations

from markov_exact.algebra.scalars import Formula, Rational, Scalar


def factor(x: Scalar) -> tuple[Rational, list[tuple[Formula, int]]]:
    """A fraction, and irreducible polynomials with their powers (negative in the denominator).

    Each polynomial has whole coefficients without a common divisor, the leading one positive.

    >>> from markov_exact.algebra.scalars import symbol
    >>> factor(1 / (2 - 4 * symbol("p")))
    (-1/2, [(Formula(2*p^1 + -1), -1)])
    """
    if not isinstance(x, Formula):
        return x, []
    (top, above), (bottom, below) = x.num.factor(), x.den.factor()
    return top / bottom, [
        (Formula(x.ring, polynomial, x.ring.one), sign * int(count))
        for part, sign in ((above, 1), (below, -1))
        for polynomial, count in part
    ]
