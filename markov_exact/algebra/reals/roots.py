"""Exact real roots in one symbol, and signs at and beside them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from math import prod

from flint import ctx, fmpq_poly, fmpz_poly

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.elementary import sqrt
from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.factors import factor
from markov_exact.algebra.functions import derivative, solved_for, substitute
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.reals.isolation import isolated
from markov_exact.algebra.reals.points import (
    AlgebraicNumber,
    Point,
    Real,
    ascending,
    ball_around,
    rational_between,
)
from markov_exact.algebra.scalars import (
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    has_symbols,
    numerator,
    size,
    symbols_of,
)
from markov_exact.algebra.sizes import factoring_work
from markov_exact.algebra.univariate import ball_polynomial, univariate
from markov_exact.algebra.work import spend
from markov_exact.errors import UndecidedError
from markov_exact.limits import HIGHEST_DEGREE_OF_A_NORM, too_large

MAX_BITS_TO_TAKE_A_ROOT = 80  # a longer number would be slow to split into primes


def real_roots(x: Scalar, name: str) -> list[Real]:
    """The distinct real zeros of x, a function of one symbol, in ascending order.

    Its coefficients may hold roots such as sqrt(2); other constants only in factors of degree 1.
    A constant, even 0, has no roots to list.

    >>> from markov_exact.algebra.scalars import symbol
    >>> p = symbol("p")
    >>> half, other = real_roots((2 * p - 1) * (p**3 - 2), "p")
    >>> half, round(float(other), 4)
    (1/2, 1.2599)
    """
    if not isinstance(x, RationalFunction):
        return []
    require_one_symbol(x, name)
    if x.kinds == {"symbol"}:
        return ascending(_roots_of(univariate(x, name).numer()))
    roots: list[Real] = []
    for part, _ in factor(numerator(x))[1]:
        if not symbols_of(part):
            continue
        if (linear := solved_for(part, name)) is not None:
            roots.append(linear)
        else:
            roots += _own_roots(part, name)
    # Clearing a denominator of roots can leave a factor in the numerator too.
    den = denominator(x)
    return [r for r in ascending(roots) if _polynomial_sign(den, name, r) or _order(x, name, r) > 0]


def _own_roots(x: RationalFunction, name: str) -> Iterator[Real]:
    """Those roots of the norm that belong to the polynomial x, and not just to a conjugate."""
    candidates = ascending(_roots_of(_norm(x, name).numer()))
    ends: list[Point] = [-INFINITY, *candidates, INFINITY]
    signs = [_polynomial_sign(x, name, rational_between(a, b)) for a, b in pairwise(ends)]
    for root, (before, after) in zip(candidates, pairwise(signs), strict=True):
        if before != after or not _polynomial_sign(x, name, root):
            yield root


def require_one_symbol(x: RationalFunction, name: str) -> None:
    if others := sorted(symbols_of(x) - {name}):
        raise UndecidedError(
            f"Exact roots in {name} need a value for {', '.join(others)}.", found=x
        )
    if any(g.kind == "exp" and g.symbols for g in x.generators):
        raise UndecidedError(
            f"There are no exact roots in {name} where it stands in an exponent; "
            "give the whole exponential a symbol of its own.",
            found=x,
        )


@lru_cache(maxsize=8)
def _norm(x: RationalFunction, name: str) -> fmpq_poly:
    """The product of the conjugates of a polynomial: it has rational coefficients."""
    if x.kinds - {"symbol", "root"}:
        raise UndecidedError(
            f"There are no exact roots in {name} of a polynomial with exp, log or pi in its "
            "coefficients; write those as decimals.",
            found=x,
        )
    degree = x.num.degrees()[x.ring.position(name)] * prod(g.order for g in x.generators)
    if degree > HIGHEST_DEGREE_OF_A_NORM and len(x.generators) > 1:
        raise too_large(f"A root of degree up to {degree}", "write roots as decimals")
    norm = x.num
    for i, relation in x.ring.relations.items():
        if norm.degrees()[i] > 0:
            norm = norm.resultant(relation, i)
    return univariate(RationalFunction(x.ring, norm, x.ring.one), name)


def _roots_of(polynomial: fmpz_poly) -> list[Real]:
    spend(factoring_work(len(polynomial) * (polynomial.height_bits() + 64), len(polynomial)))
    return [
        root
        for part, _ in polynomial.factor()[1]
        for root in _irreducible_roots(tuple(map(int, part.coeffs())))
    ]


@lru_cache(maxsize=4096)
def _irreducible_roots(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    if len(coefficients) == 2:
        return (Rational(-coefficients[0], coefficients[1]),)
    if len(coefficients) == 3:
        c, b, a = coefficients
        if (discriminant := b * b - 4 * a * c) < 0:
            return ()
        if discriminant.bit_length() <= MAX_BITS_TO_TAKE_A_ROOT:
            root = sqrt(Rational(discriminant))
            return (-b - root) / (2 * a), (-b + root) / (2 * a)
    return tuple(AlgebraicNumber(coefficients, *pair) for pair in enumerate(isolated(coefficients)))


def sign_at(x: Scalar, name: str, point: Real) -> int:
    """The sign of x where the symbol is `point`. Raises ZeroDivisionError at a pole."""
    if not has_symbols(x):
        return constant_sign(x)
    require_one_symbol(x, name)
    if den := _polynomial_sign(denominator(x), name, point):
        return _polynomial_sign(numerator(x), name, point) * den
    if (order := _order(x, name, point)) < 0:
        raise ZeroDivisionError("division by zero")
    return 0 if order else sign_beside(x, name, point, 1)


def sign_beside(x: Scalar, name: str, point: Point, side: int) -> int:
    """The sign of x just right (side 1) or left (side -1) of a point, or towards an infinity.

    >>> from markov_exact.algebra.scalars import symbol
    >>> sign_beside(1 / (1 - symbol("p")), "p", Rational(1), -1)
    1
    """
    if not has_symbols(x):
        return constant_sign(x)
    require_one_symbol(x, name)
    if isinstance(point, Infinity):
        num, den = (Polynomial.of(f(x), name).coefficients for f in (numerator, denominator))
        is_odd = (len(num) + len(den)) % 2
        return constant_sign(num[-1] * den[-1]) * (point.sign if is_odd else 1)
    (i, first), (j, second) = (_first_term(f(x), name, point) for f in (numerator, denominator))
    return first * second * (side if (i + j) % 2 else 1)


def _order(x: Scalar, name: str, point: Real) -> int:
    """The multiplicity of a zero; negative at a pole."""
    return _first_term(numerator(x), name, point)[0] - _first_term(denominator(x), name, point)[0]


def _first_term(polynomial: Scalar, name: str, point: Real) -> tuple[int, int]:
    """The degree and sign of the first term in the Taylor series at a point."""
    degree = 0
    while not (sign := _polynomial_sign(polynomial, name, point)):
        polynomial, degree = derivative(polynomial, name), degree + 1
    return degree, sign


def _polynomial_sign(x: Scalar, name: str, point: Real) -> int:
    if not has_symbols(x):
        return constant_sign(x)
    spend(30_000 + size(x))
    if not isinstance(point, AlgebraicNumber):
        return constant_sign(substitute(x, {name: point}))
    signs = _narrowing_signs(x, name, point)
    if sign := next(filter(None, islice(signs, 2)), 0):  # far quicker than the test for 0
        return sign
    return 0 if _vanishes(x, name, point) else next(filter(None, signs))


def _vanishes(x: RationalFunction, name: str, point: AlgebraicNumber) -> bool:
    if x.kinds <= {"symbol", "root"}:
        others, rest = divmod(_norm(x, name), point.polynomial)
        if rest or x.kinds == {"symbol"}:
            return not rest
        if _changes_sign(x, name, point, others):
            return True
    # x vanishes only if its common divisor with the minimal polynomial does, and so changes sign.
    shared = Polynomial.of(x, name).gcd(Polynomial(map(Rational, point.coefficients)))
    return len({constant_sign(shared(end)) for end in point.interval}) == 2


def _changes_sign(
    x: RationalFunction, name: str, point: AlgebraicNumber, others: fmpq_poly
) -> bool:
    """Whether x does so at the point, given a polynomial that has all its other roots."""
    while not others % point.polynomial:
        others //= point.polynomial
    bits = 64
    while True:
        with ctx.workprec(bits + 64):
            if 0 not in others.numer()(ball_around(point, bits)):
                return prod(_polynomial_sign(x, name, end) for end in point.enclosure(bits)) < 0
        bits *= 4


def _narrowing_signs(x: RationalFunction, name: str, point: AlgebraicNumber) -> Iterator[int]:
    """The sign of a polynomial on ever smaller intervals around a point; 0 while it is unsure."""
    bits = 64
    while True:
        with ctx.workprec(bits + 64):
            ball = ball_polynomial(x, name)(ball_around(point, bits))
        yield (ball > 0) - (ball < 0)
        bits *= 4
