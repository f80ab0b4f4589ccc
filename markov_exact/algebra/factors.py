"""Factorisation of scalars."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from math import gcd, lcm
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpq_mpoly

from markov_exact.algebra.functions import constant_sign, substitute
from markov_exact.algebra.scalars import (
    Formula,
    Rational,
    Scalar,
    denominator,
    numerator,
    symbols_of,
)

if TYPE_CHECKING:
    from markov_exact.algebra.domains import Domain

Product: TypeAlias = tuple[Rational, list[tuple[Formula, int]]]

MOST_TERMS_TO_FACTOR = 400
HIGHEST_DEGREE_TO_FACTOR = 120
MOST_TERMS_TO_PROVE_AT_ONCE = 5


def factor(x: Scalar) -> Product:
    """A fraction, and irreducible polynomials with their powers (negative in the denominator).

    Each polynomial has whole coefficients without a common divisor, the leading one positive.

    >>> from markov_exact.algebra.scalars import symbol
    >>> factor(1 / (2 - 4 * symbol("p")))
    (-1/2, [(Formula(2*p^1 + -1), -1)])
    """
    return _factors(x, fmpq_mpoly.factor) if isinstance(x, Formula) else (x, [])


def modest_factors(x: Scalar) -> Product:
    """Like `factor`, but quick: from a very large polynomial only single symbols are split off."""
    return _modest(x, keep_powers=False)


def oriented_factors(x: Scalar, domain: Domain | None = None) -> Product:
    """The factors that a person would write: 1 - γ rather than γ - 1, and 1 - γ² left whole.

    Each is positive on the domain where that can be proved, or else has a positive constant term.
    Single symbols come first, then the shorter polynomials.

    >>> from markov_exact.algebra.scalars import symbol
    >>> oriented_factors(1 / (2 - 4 * symbol("p")))
    (1/2, [(Formula(-2*p^1 + 1), -1)])
    """
    top, above = _oriented(numerator(x), domain)
    bottom, below = _oriented_once(denominator(x), domain)
    factors = above + [(part, -count) for part, count in below]
    return top / bottom, sorted(factors, key=lambda pair: simplicity(pair[0]))


def _oriented(polynomial: Scalar, domain: Domain | None) -> Product:
    coefficient, factors = _modest(polynomial, keep_powers=True)
    oriented = []
    for part, count in factors:
        if len(part.num) > 1 and _reads_better_negated(part, domain):
            part, coefficient = -part, -coefficient if count % 2 else coefficient
        oriented.append((part, count))
    return coefficient, oriented


_oriented_once = lru_cache(maxsize=32)(_oriented)  # entries mostly share their denominator


def simplicity(x: Formula) -> tuple[object, ...]:
    """A sorting key that puts short formulas first, and those in early letters."""
    return len(x.num), x.num.total_degree(), x.generators, x.num.coeffs()[:8]


def _reads_better_negated(part: Formula, domain: Domain | None) -> bool:
    if not symbols_of(part):
        return constant_sign(part) < 0
    negated = part.num[(0,) * len(part.ring.generators)] < 0
    if domain is None:
        return negated
    if len(part.num) > MOST_TERMS_TO_PROVE_AT_ONCE and not part.ring.has_constants:
        # If one point bears out the constant term, no proof could overrule it.
        for point in _one_sample(domain, symbols_of(part)):
            if constant_sign(substitute(part, point)) == (-1 if negated else 1):
                return negated
    signs = domain.signs(part) - {0}
    return -1 in signs if len(signs) == 1 else negated


@lru_cache(maxsize=64)
def _one_sample(domain: Domain, names: frozenset[str]) -> list[dict[str, Rational]]:
    return domain.samples(1, names)


def _modest(x: Scalar, keep_powers: bool) -> Product:
    if not isinstance(x, Formula):
        return x, []
    # Splitting e² - 1 helps nobody, and its pieces would depend on the ring that holds it.
    whole = [keep_powers or g.kind != "symbol" for g in x.ring.generators]
    return _factors(x, partial(_split, whole=whole))


def _factors(x: Formula, split: Callable[[fmpq_mpoly], Any]) -> Product:
    (top, above), (bottom, below) = split(x.num), split(x.den)
    return top / bottom, [
        (Formula(x.ring, polynomial, x.ring.one), sign * int(count))
        for part, sign in ((above, 1), (below, -1))
        for polynomial, count in part
    ]


def _split(
    polynomial: fmpq_mpoly, whole: list[bool]
) -> tuple[Rational, list[tuple[fmpq_mpoly, int]]]:
    """Factors, where a variable marked in `whole` that occurs only as x^k stays in that form."""
    if polynomial.is_constant():
        return polynomial.leading_coefficient(), []
    monomial = polynomial.term_content()
    powers = zip(polynomial.context().gens(), monomial.degrees(), strict=True)
    singles = [(variable, int(k)) for variable, k in powers if k]
    rest = polynomial / monomial
    if len(rest) <= MOST_TERMS_TO_FACTOR:
        strides = [
            max(int(k), 1) if kept else 1
            for k, kept in zip(rest.deflation()[1], whole, strict=True)
        ]
        deflated = rest.deflate(strides)
        if deflated.total_degree() <= HIGHEST_DEGREE_TO_FACTOR:
            coefficient, parts = deflated.factor()
            return coefficient, singles + [(part.inflate(strides), k) for part, k in parts]
    coefficient = content(rest) if rest.leading_coefficient() > 0 else -content(rest)
    return coefficient, [*singles, (rest / coefficient, 1)]


def content(polynomial: fmpq_mpoly) -> Rational:
    """The positive fraction that leaves whole coefficients without a common divisor."""
    coefficients = polynomial.coeffs()
    return Rational(gcd(*(int(c.p) for c in coefficients)), lcm(*(int(c.q) for c in coefficients)))
