"""Roots, exponentials and logarithms of scalars; substitution; derivatives; decimal values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from math import comb, prod

from flint import arb, ctx, fmpq_mpoly, fmpz

from markov_exact.algebra.limits import Element, require_modest_power, too_large
from markov_exact.algebra.rings import Generator, Monomial, join_all
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Formula,
    Rational,
    Scalar,
    denominator,
    generated_by,
    quotient,
    symbol,
    symbols_of,
    terms,
    total,
)
from markov_exact.errors import LimitError, NotationError

PI = generated_by(Generator("pi"))
MOST_SUBSTITUTED_BITS = 2**25
MOST_BITS_TO_FACTOR = 160
HIGHEST_ROOT = 100
HIGHEST_EXP_POWER = 10**6
_OWN_SYMBOL = "give the whole term a symbol of its own."


def power(base: Scalar, exponent: Scalar) -> Scalar:
    """base^exponent, for a whole exponent, a root of a number, or a power of e.

    >>> power(Rational(8), Rational(1, 2)) * power(Rational(2), Rational(1, 2))
    4
    """
    if isinstance(exponent, Rational):
        _require_modest([(base, abs(exponent).ceil())])
    if isinstance(exponent, Rational) and exponent.q == 1:
        return base ** int(exponent.p)
    if isinstance(base, Formula):
        return exp(log(base) * exponent)
    if isinstance(exponent, Formula):
        raise NotationError(f"An exponent must be a number here; {_OWN_SYMBOL}")
    if base < 0:
        raise NotationError(f"A root of {base} is not a real number.", found=base)
    if not base:
        return ZERO ** int(exponent.p)
    result: Scalar = ONE
    for prime, count in _prime_powers(base):
        whole = (count * exponent).floor()
        part = count * exponent - whole
        result *= Rational(prime) ** int(whole)
        if part.q > HIGHEST_ROOT:
            raise LimitError(f"Roots go up to the {HIGHEST_ROOT}th; round the exponent {exponent}.")
        if part:
            root = generated_by(Generator("root", prime=prime, order=int(part.q)))
            result *= root ** int(part.p)
    return result


def _require_modest(powers: Iterable[tuple[Scalar, Element]]) -> None:
    """Refuse a product of powers whose numbers would be too long, or its degree too high."""
    bits = degree = 0
    for base, k in powers:
        if isinstance(base, Formula):
            degree += k * max(base.num.total_degree(), base.den.total_degree())
            base = base.num.leading_coefficient()
        bits += k * (base.height_bits() - 1)
    require_modest_power(bits, degree)


def sqrt(x: Scalar) -> Scalar:
    return power(x, Rational(1, 2))


def exp(x: Scalar) -> Scalar:
    """e^x, where x is a sum of terms such as 2, -λt, 1/T or log(3).

    >>> exp(Rational(1, 2)) ** 4 * exp(Rational(-2))
    1
    """
    below = list(terms(denominator(x)))
    result: Scalar = ONE
    for coefficient, above in terms(x):
        powers = {g: above.get(g, 0) - below[0][1].get(g, 0) for g in above | below[0][1]}
        if len(below) == 1 and [(g.kind, k) for g, k in powers.items()] == [("log", 1)]:
            result *= power(Rational(next(iter(powers)).prime), coefficient)
            continue
        if len(below) > 1 or any(g.kind != "symbol" for g in powers):
            raise NotationError(f"This exponent is too involved to keep exact; {_OWN_SYMBOL}")
        if abs(coefficient.p) > HIGHEST_EXP_POWER:
            raise LimitError(f"The exponent {coefficient} has too many digits; round it.")
        monomial = tuple(sorted((g.name, k) for g, k in powers.items() if k))
        generator = Generator("exp", exponent=monomial, order=int(coefficient.q))
        result *= generated_by(generator) ** int(coefficient.p)
    return result


def log(x: Scalar) -> Scalar:
    """The natural logarithm of a positive product of numbers, roots and exponentials.

    >>> log(Rational(12)) - 2 * log(Rational(2)) == log(Rational(3))
    True
    """
    above, below = list(terms(x)), list(terms(denominator(x)))
    if isinstance(x, Rational):
        if x <= 0:
            raise NotationError(f"The logarithm of {x} is not a real number.", found=x)
        return total(k * generated_by(Generator("log", prime=p)) for p, k in _prime_powers(x))
    if len(above) > 1 or len(below) > 1 or any(g.kind not in ("root", "exp") for g in x.generators):
        raise NotationError(f"Roots and logarithms are exact for plain numbers only; {_OWN_SYMBOL}")
    logs = {
        g: (exponent_of(g) if g.kind == "exp" else log(Rational(g.prime)) / g.order)
        for g in x.generators
    }
    return log(above[0][0]) + total(
        (above[0][1].get(g, 0) - below[0][1].get(g, 0)) * logs[g] for g in logs
    )


def exponent_of(generator: Generator) -> Scalar:
    """The x of a generator exp(x)."""
    return _monomial(generator.exponent) / generator.order


def _monomial(powers: Monomial) -> Scalar:
    result: Scalar = ONE
    for name, k in powers:
        result *= symbol(name) ** k
    return result


def _prime_powers(x: Rational) -> list[tuple[int, int]]:
    if x.height_bits() > MOST_BITS_TO_FACTOR:
        raise LimitError("A number under a root or a logarithm may have at most 48 digits.")
    return [(int(p), s * int(k)) for part, s in ((x.p, 1), (x.q, -1)) for p, k in part.factor()]


def substitute(x: Scalar, values: Mapping[str, Scalar]) -> Scalar:
    """Put values in for symbols, all at once. Raises ZeroDivisionError at a pole.

    >>> substitute(1 / (1 - symbol("p")), {"p": Rational(1, 3)})
    3/2
    """
    if not isinstance(x, Formula):
        return x
    used = x.generators
    images = {
        i: values[g.name] if g.kind == "symbol" else exp(substitute(exponent_of(g), values))
        for i, g in enumerate(x.ring.generators)
        if g in used and any(name in values for name in g.symbols)
    }
    if not images:
        return x
    degrees = list(map(max, x.num.degrees(), x.den.degrees()))
    _require_modest((image, degrees[i]) for i, image in images.items())
    numbers: dict[int | str, Rational] = {
        i: image for i, image in images.items() if isinstance(image, Rational)
    }
    if len(numbers) == len(images):
        return quotient(x.ring, x.num.subs(numbers), x.den.subs(numbers))
    point = [images.get(i, generated_by(g)) for i, g in enumerate(x.ring.generators)]
    formulas = [image for image in point if isinstance(image, Formula)]
    _require_room(x, point)
    if not all(image.den.is_one() for image in formulas):
        return _evaluated(x.num, point) / _evaluated(x.den, point)
    ring = join_all(image.ring for image in formulas)
    lifted = [y.within(ring)[0] if isinstance(y, Formula) else ring.one * y for y in point]
    return quotient(ring, *(part.compose(*lifted, ctx=ring.context) for part in (x.num, x.den)))


def _require_room(x: Formula, point: list[Scalar]) -> None:
    """Formulas put in for symbols are raised to the symbols' powers, and can grow without bound."""
    degrees: Counter[Generator] = Counter()
    length, by_products = 128, len(x.num) + len(x.den)
    for y, above, below in zip(point, x.num.degrees(), x.den.degrees(), strict=True):
        if (k := int(max(above, below))) and isinstance(y, Formula):
            own = map(max, y.num.degrees(), y.den.degrees())
            degrees.update({g: k * int(d) for g, d in zip(y.ring.generators, own, strict=True)})
            count = max(len(y.num), len(y.den))
            length += k * (max(c.height_bits() for c in y.num.coeffs()) + count.bit_length() - 2)
            by_products *= comb(k + count - 1, min(k, count - 1, 100))
    if min(by_products, prod(d + 1 for d in degrees.values())) * length > MOST_SUBSTITUTED_BITS:
        raise too_large("A formula with others put into it", "keep some of them as symbols")


def _evaluated(polynomial: fmpq_mpoly, point: list[Scalar]) -> Scalar:
    def term(value: Scalar, powers: tuple[int, ...]) -> Scalar:
        for base, k in zip(point, powers, strict=True):
            if k:
                value *= base ** int(k)
        return value

    return total(term(coefficient, powers) for powers, coefficient in polynomial.terms())


def derivative(x: Scalar, name: str) -> Scalar:
    """The derivative in one symbol.

    >>> p = symbol("p")
    >>> derivative(1 / (1 - p), "p") == 1 / (1 - p) ** 2
    True
    """
    if not isinstance(x, Formula):
        return ZERO
    return total(
        quotient(x.ring, x.num.derivative(i) * x.den - x.num * x.den.derivative(i), x.den**2)
        * (ONE if g.kind == "symbol" else generated_by(g) * derivative(exponent_of(g), name))
        for i, g in enumerate(x.ring.generators)
        if name in g.symbols
    )


def solved_for(x: Scalar, name: str) -> Scalar | None:
    """The value of a symbol at which x is 0; None unless x is linear in that symbol.

    >>> solved_for(1 - 2 * symbol("p"), "p")
    1/2
    """
    slope = derivative(x, name)
    return symbol(name) - x / slope if slope and name not in symbols_of(slope) else None


def approximate(x: Scalar, bits: int = 64) -> Rational:
    """A fraction with the sign of x and a relative error below 2^-bits. x holds no symbol."""
    if not isinstance(x, Formula):
        return x
    if any(g.symbols for g in x.generators):
        raise ValueError("a formula with symbols has no numerical value")
    precision = bits + 32
    while True:  # ends, because a Formula is never 0
        with ctx.workprec(precision):
            ball = _ball(x)
            if ball.is_finite() and ball.rel_accuracy_bits() > bits:
                return midpoint(ball)
        precision *= 2


def _ball(x: Formula) -> arb:
    point = [arb(1) if g.symbols else _enclosure(g) for g in x.ring.generators]
    above, below = (
        sum(arb(c) * prod(point[i] ** k for i, k in enumerate(ks) if k) for ks, c in part.terms())
        for part in (x.num, x.den)
    )
    return arb(above) / below


def real_ball(x: Scalar) -> arb:
    """A ball around x, at FLINT's working precision."""
    if isinstance(x, Rational):
        return arb(x)
    return arb(approximate(x, ctx.prec)) * arb(1, arb(2) ** -ctx.prec)


def midpoint(ball: arb) -> Rational:
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * Rational(2) ** int(exponent)


def constant_sign(x: Scalar) -> int:
    """-1, 0 or 1, for a scalar without symbols."""
    near = approximate(x, 1)
    return (near > 0) - (near < 0)


def _enclosure(g: Generator) -> arb:
    if g.kind == "root":
        return arb(fmpz(g.prime)).root(g.order)
    if g.kind == "exp":
        return (arb(1) / g.order).exp()
    return arb(fmpz(g.prime)).log() if g.kind == "log" else arb.pi()
