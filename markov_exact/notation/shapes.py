"""How a teacher would arrange a formula: which factors, which signs, which order of terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from itertools import combinations
from math import prod
from typing import cast

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.factors import Product, content, oriented_factors
from markov_exact.algebra.functions import solved_for, substitute
from markov_exact.algebra.rings import Generator
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Formula,
    Rational,
    Scalar,
    denominator,
    numerator,
    symbol,
    symbols_of,
    terms,
)
from markov_exact.notation.spelling import Shape, Sum, Term, TextSpelling, reading_order

# Past these sizes factoring takes long, and nobody reads the result.
MOST_TERMS_TO_FACTOR = 120
MOST_BITS_TO_FACTOR = 200
HIGHEST_DEGREE_TO_FACTOR = 64

_TEXT = TextSpelling()


def shape_of(x: Scalar, domain: Domain, let: Mapping[str, Scalar]) -> Shape:
    """x in factors that are positive on the domain, with the names of `let` where shorter."""
    if not isinstance(x, Formula):
        return Shape(Term(x, {}))
    if _has_exponential(x):
        return _with_decaying_exponentials(x, domain)
    number, factors = _factored(x, domain)
    shapes = [_assembled(number, factors)]
    if let and all(is_small(f) for f, _ in factors):
        shapes.append(_assembled(number, [(_abbreviated(f, let), k) for f, k in factors]))
        for name, meaning in let.items():  # such as ρ for λ/μ, which is no polynomial
            if denominator(meaning) != 1 and (solved := _solved(meaning, symbol(name))):
                shapes.append(_assembled(*_factored(substitute(x, solved), domain)))
    return shapes[0] if len(shapes) == 1 else min(shapes, key=length)


def length(shape: Shape) -> int:
    return len(_TEXT.shape(shape))


def is_small(x: Formula) -> bool:
    return all(
        len(part) <= MOST_TERMS_TO_FACTOR
        and part.total_degree() <= HIGHEST_DEGREE_TO_FACTOR
        and all(c.height_bits() <= MOST_BITS_TO_FACTOR for c in part.coeffs())
        for part in (x.num, x.den)
    )


def _factored(x: Scalar, domain: Domain) -> Product:
    (top, above), (bottom, below) = (
        factors_of(part(x), domain) for part in (numerator, denominator)
    )
    number, factors = top / bottom, above + [(f, -k) for f, k in below]
    if number < 0:  # 1 - 2p rather than -(2p - 1), where neither is known to be positive
        for i, (f, k) in enumerate(factors):
            if k % 2 and _mixes_signs(f) and (not is_small(f) or domain.sign(f) is None):
                return -number, [*factors[:i], (-f, k), *factors[i + 1 :]]
    return number, factors


def _mixes_signs(polynomial: Formula) -> bool:
    return len({c > 0 for c in polynomial.num.coeffs()}) == 2


def factors_of(polynomial: Scalar, domain: Domain) -> Product:
    """A number, and factors with whole coefficients that are positive where that is known."""
    if not isinstance(polynomial, Formula):
        return polynomial, []
    if is_small(polynomial):
        return _oriented(polynomial, domain)
    scale = content(polynomial.num) * (1 if polynomial.num.coeffs()[-1] > 0 else -1)
    return scale, [(cast(Formula, polynomial / scale), 1)]


_oriented = lru_cache(maxsize=1024)(oriented_factors)  # entries mostly share their denominator


def _merged(factors: list[tuple[Formula, int]]) -> list[tuple[Formula, int]]:
    """Multiply out the pairs whose product is no longer than one of them, as in 1 - γ²."""
    for (i, (f, k)), (j, (g, m)) in combinations(enumerate(factors), 2):
        if k == m and min(len(f.num), len(g.num)) > 1:
            product = f * g
            if isinstance(product, Formula) and len(product.num) <= max(len(f.num), len(g.num)):
                rest = [pair for place, pair in enumerate(factors) if place not in (i, j)]
                return _merged([*rest, (product, k)])
    return factors


def _assembled(number: Rational, factors: list[tuple[Formula, int]]) -> Shape:
    return _from_sums(number, [(_ordered(terms(f)), k) for f, k in _merged(factors)])


def _from_sums(number: Rational, factors: list[tuple[Sum, int]]) -> Shape:
    powers: dict[Generator, int] = {}
    sums = []
    for summed, k in factors:
        if len(summed) > 1:
            sums.append((summed, k))
            continue
        number *= summed[0].coefficient ** k
        for g, m in summed[0].powers.items():
            powers[g] = powers.get(g, 0) + m * k
    if len(sums) > 1:
        sums.sort(
            key=lambda pair: (
                len(pair[0]),
                [_rank(term) for term in pair[0]],
                [abs(c) for c, _ in pair[0]],
            )
        )
    above = tuple((summed, k) for summed, k in sums if k > 0)
    shape = Shape(Term(number, powers), above, tuple((summed, -k) for summed, k in sums if k < 0))
    if not powers and [k for _, k in sums] == [1] and (number.q != 1 or number == -1):
        spread = _ordered((c * number, monomial) for c, monomial in sums[0][0])
        return min(shape, Shape(Term(ONE, {}), ((spread, 1),)), key=length)  # 1 - γ/2
    return shape


def _rank(term: Term) -> tuple[int, list[tuple[object, int]]]:
    return _monomial_rank(tuple(term.powers.items()))


@lru_cache(maxsize=2**15)
def _monomial_rank(
    powers: tuple[tuple[Generator, int], ...],
) -> tuple[int, list[tuple[object, int]]]:
    ranks = sorted((reading_order(g), -abs(k)) for g, k in powers)
    return -sum(k for _, k in ranks), list(ranks)


def _ordered(unordered: Iterator[tuple[Rational, Mapping[Generator, int]]]) -> Sum:
    """Ascending powers, but a short sum starts with a positive term: 2p - 1."""
    summed = sorted((Term(*pair) for pair in unordered), key=_rank)
    if len(summed) > 3:
        return tuple(summed)
    first = next((i for i, term in enumerate(summed) if term.coefficient > 0), 0)
    if first and summed[-1].coefficient > 0 and _rank(summed[-1])[0] > _rank(summed[-2])[0]:
        return tuple(reversed(summed))
    return (summed[first], *summed[:first], *summed[first + 1 :])


def _has_exponential(x: Formula) -> bool:
    return x.ring.has_constants and any(g.kind == "exp" for g in x.generators)


def _with_decaying_exponentials(x: Formula, domain: Domain) -> Shape:
    """1 - exp(-2), which is stored as (e² - 1)/e²."""
    plain = [(f, k) for f, k in _factored(x, domain)[1] if not _has_exponential(f)]
    rest = x / prod((f**k for f, k in plain), start=ONE)
    bottom = denominator(rest)
    shift = {
        g: max(powers.get(g, 0) for _, powers in terms(bottom))
        for g in x.generators
        if g.kind == "exp"
    }
    number = ONE
    sums = [(_ordered(terms(f)), k) for f, k in _merged(plain)]
    for part, k in ((numerator(rest), 1), (bottom, -1)):
        scale = content(part.num) if isinstance(part, Formula) else part
        scale *= domain.sign(part / scale) or 1
        shifted = (
            (
                c / scale,
                {g: m for g in {*powers, *shift} if (m := powers.get(g, 0) - shift.get(g, 0))},
            )
            for c, powers in terms(part)
        )
        number *= scale**k
        sums.append((_ordered(shifted), k))
    return _from_sums(number, sums)


def _abbreviated(polynomial: Formula, let: Mapping[str, Scalar]) -> Formula:
    def shortest(f: Formula, item: tuple[str, Scalar]) -> Formula:
        forms = (g for g in _rewritings(f, *item) if isinstance(g, Formula))
        return min((f, *forms), key=lambda g: len(_TEXT.sum(_ordered(terms(g)))))

    return reduce(shortest, let.items(), polynomial)


def _rewritings(f: Formula, name: str, meaning: Scalar) -> Iterator[Scalar]:
    """Polynomials that equal f when `name` stands for `meaning`; say q for 1 - p."""
    q, root = symbol(name), _solved(meaning, ZERO)
    if not root or denominator(meaning) != 1 or not root.keys() <= symbols_of(f):
        return
    if any(denominator(value) != 1 for value in root.values()):
        return
    # Divide by 1 - p again and again: 1 - 2p + 2p² is 1 - 2pq.
    done: Scalar = ZERO
    rest: Scalar = f
    weight: Scalar = ONE
    while rest:
        remainder = substitute(rest, root)
        done, rest, weight = done + weight * remainder, (rest - remainder) / meaning, weight * q
        yield done + weight * rest
    # Pad each term with powers of p + q, which is 1: 1 - 3p + 3p² is p³ + q³, or p² - pq + q².
    (p,) = root
    if isinstance(one := meaning + symbol(p), Rational) and one:
        unit = (symbol(p) + q) / one
        degree = max(powers.get(Generator("symbol", p), 0) for _, powers in terms(f))
        padded = substitute(f, {p: symbol(p) / unit}) * unit**degree
        yield from (padded, padded * unit)


def _solved(meaning: Scalar, value: Scalar) -> dict[str, Scalar]:
    """meaning = value, solved for the first symbol in which it is linear; empty if none."""
    for name in sorted(symbols_of(meaning)):
        if (root := solved_for(meaning - value, name)) is not None:
            return {name: root}
    return {}
