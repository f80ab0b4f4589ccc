"""How a teacher would arrange a formula: which factors, which signs, which order of terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import combinations
from math import prod
from typing import NamedTuple, TypeAlias

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import Entry, Infinity, symbols_in
from markov_exact.algebra.factors import MAX_TERMS_TO_READ, Product, content
from markov_exact.algebra.functions import solved_for, substitute
from markov_exact.algebra.orienting import oriented_factors
from markov_exact.algebra.radicals import shortest_fraction
from markov_exact.algebra.rings import Generator
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    has_symbols,
    symbol,
    symbols_of,
    terms,
)
from markov_exact.notation.monomials import LongSum, decimal_term, reading_order, term_tree
from markov_exact.notation.printers import Form, TreePrinter, printer_for
from markov_exact.notation.tree import Call, Negative, Node, Sum

# Past these sizes nobody reads a formula, so no time goes into abbreviating it.
MAX_TERMS_TO_TIDY, HIGHEST_DEGREE_TO_TIDY, MAX_BITS_TO_TIDY = 120, 64, 200
MAX_TERMS_TO_ARRANGE = 5  # one by one; FLINT sorts the terms of a longer factor


class Term(NamedTuple):
    coefficient: Rational
    powers: Mapping[Generator, int]


Terms: TypeAlias = tuple[Term, ...]


@dataclass(frozen=True)
class Layout:
    """Factors are positive on `domain`, and the names of `let` are used where that is shorter."""

    domain: Domain = field(default_factory=Domain)
    let: Mapping[str, Scalar] = field(default_factory=dict)
    decimals: bool = False  # in numbers and short polynomials, where they are exact
    _trees: dict[RationalFunction, Node] = field(default_factory=dict, compare=False)

    def tree(self, x: Scalar | Infinity) -> Node:
        """The arrangement of x, which is the same in every form."""
        if isinstance(x, Infinity):
            return Call("oo") if x.sign > 0 else Negative(Call("oo"))
        if self.decimals and (tree := _in_decimals(x)):
            return tree
        if not isinstance(x, RationalFunction):
            return term_tree(x, {})
        if not is_small(x):
            return _arranged(x, self.domain, self.let)
        if x not in self._trees:
            self._trees[x] = _arranged(x, self.domain, self.let)
        return self._trees[x]

    def printer(self, form: Form, x: Entry) -> TreePrinter:
        if form == "plain":
            return printer_for(form)
        return printer_for(form, symbols_in(x) | (self.domain.symbols & {"e"}))

    def write(self, x: Scalar | Infinity, form: Form) -> str:
        return self.printer(form, x).write(self.tree(x))


def _arranged(x: RationalFunction, domain: Domain, let: Mapping[str, Scalar]) -> Node:
    if "exp" in x.kinds:
        return _with_decaying_exponentials(x, domain)
    number, factors = _factored(x, domain)
    trees = [_assembled(number, factors)]
    let = {name: meaning for name, meaning in let.items() if has_symbols(meaning)}
    if let and all(is_small(f) for f, _ in factors):
        trees.append(_assembled(number, [(_abbreviated(f, let), k) for f, k in factors]))
        for name, meaning in let.items():  # such as ρ for λ/μ, which is no polynomial
            if denominator(meaning) != 1 and (solved := _solved(meaning, symbol(name))):
                trees.append(_assembled(*_factored(substitute(x, solved), domain)))
    return trees[0] if len(trees) == 1 else min(trees, key=_length)


def _in_decimals(x: Scalar) -> Node | None:
    """1 - 0.9γ rather than 1 - 9γ/10."""
    if isinstance(x, Rational):
        return decimal_term(x, {})
    is_plain = x.den.is_one() and not x.ring.has_constants and len(x.num) <= MAX_TERMS_TO_ARRANGE
    if not is_plain or _has_integer_coefficients(x):
        return None
    trees = [tree for term in _ordered(terms(x)) if (tree := decimal_term(*term))]
    return Sum(tuple(trees)) if len(trees) == len(x.num) else None


def _length(tree: Node) -> int:
    return len(printer_for("text").write(tree))


def is_small(x: RationalFunction) -> bool:
    return x.is_no_larger(MAX_TERMS_TO_TIDY, HIGHEST_DEGREE_TO_TIDY, MAX_BITS_TO_TIDY)


def _factored(x: Scalar, domain: Domain) -> Product:
    number, factors = oriented_factors(x, domain)
    if number < 0:  # 1 - 2p rather than -(2p - 1), where neither is known to be positive
        for i, (f, k) in sorted(enumerate(factors), key=lambda pair: pair[1][1] < 0):
            if k % 2 and _mixes_signs(f) and (_is_long(f) or domain.sign(f) is None):
                return -number, [*factors[:i], (-f, k), *factors[i + 1 :]]
    return number, factors


def _mixes_signs(polynomial: RationalFunction) -> bool:
    return len({c > 0 for c in polynomial.num.coeffs()}) == 2


def _is_long(polynomial: RationalFunction) -> bool:
    return len(polynomial.num) > MAX_TERMS_TO_READ


def _has_integer_coefficients(polynomial: RationalFunction) -> bool:
    return all(c.q == 1 for c in polynomial.num.coeffs())


def _merged(factors: list[tuple[RationalFunction, int]]) -> list[tuple[RationalFunction, int]]:
    """Multiply out the pairs whose product is no longer than one of them, as in 1 - γ²."""
    for (i, (f, k)), (j, (g, m)) in combinations(enumerate(factors), 2):
        if k == m and min(len(f.num), len(g.num)) > 1:
            product = f * g
            if isinstance(product, RationalFunction) and len(product.num) <= max(
                len(f.num), len(g.num)
            ):
                rest = [pair for place, pair in enumerate(factors) if place not in (i, j)]
                return _merged([*rest, (product, k)])
    return factors


def _assembled(number: Rational, factors: list[tuple[RationalFunction, int]]) -> Node:
    short, long = [], []
    factors = sorted(_merged(factors), key=lambda pair: len(pair[0].num))
    may_be_spread = [k for _, k in factors] == [1] and not _is_long(factors[0][0])
    for f, k in factors:
        if len(f.num) > MAX_TERMS_TO_ARRANGE and not may_be_spread and _has_integer_coefficients(f):
            long.append((f, k))
        else:
            short.append((_ordered(terms(f)), k))
    if number == -1 and not short and [k for _, k in long] == [1]:
        number, long = ONE, [(-long[0][0], 1)]
    return _from_sums(number, short, [(LongSum(f), k) for f, k in long])


def _from_sums(
    number: Rational, factors: list[tuple[Terms, int]], long: Sequence[tuple[Node, int]] = ()
) -> Node:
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
        sums.sort(key=lambda s: (len(s[0]), [*map(_rank, s[0])], [abs(c) for c, _ in s[0]]))
    factored = term_tree(number, powers, [*((_sum(summed), k) for summed, k in sums), *long])
    if [k for _, k in sums] == [1] and not (powers or long) and (number.q != 1 or number == -1):
        spread = _ordered((c * number, monomial) for c, monomial in sums[0][0])
        return min(factored, _sum(spread), key=_length)  # 1 - γ/2 rather than (2 - γ)/2
    return factored


def _sum(summed: Terms) -> Sum:
    return Sum(tuple(term_tree(*term) for term in summed))


def _rank(term: Term) -> tuple[int, list[tuple[object, int]]]:
    return _monomial_rank(tuple(term.powers.items()))


@lru_cache(maxsize=2**15)
def _monomial_rank(
    powers: tuple[tuple[Generator, int], ...],
) -> tuple[int, list[tuple[object, int]]]:
    ranks = sorted((reading_order(g), -abs(k)) for g, k in powers)
    return -sum(k for _, k in ranks), list(ranks)


def _ordered(unordered: Iterator[tuple[Rational, Mapping[Generator, int]]]) -> Terms:
    """Ascending powers, but a short sum starts with a positive term: 2p - 1."""
    summed = sorted((Term(*pair) for pair in unordered), key=_rank)
    if len(summed) > 3:
        return tuple(summed)
    first = next((i for i, term in enumerate(summed) if term.coefficient > 0), 0)
    if first and summed[-1].coefficient > 0 and _rank(summed[-1])[0] > _rank(summed[-2])[0]:
        return tuple(reversed(summed))
    return (summed[first], *summed[:first], *summed[first + 1 :])


def highest_exponentials(polynomial: Scalar) -> dict[Generator, int]:
    """The powers to divide by, so that no exponential in the polynomial grows."""
    if not isinstance(polynomial, RationalFunction):
        return {}
    degrees = zip(polynomial.ring.generators, polynomial.num.degrees(), strict=True)
    return {g: int(k) for g, k in degrees if g.kind == "exp" and k}


def _with_decaying_exponentials(x: RationalFunction, domain: Domain) -> Node:
    """1 - exp(-2), which is stored as (e² - 1)/e²."""
    plain = [(f, k) for f, k in _factored(x, domain)[1] if "exp" not in f.kinds]
    rest = x / prod((f**k for f, k in plain), start=ONE)
    num, den = shortest_fraction(rest)
    shift = highest_exponentials(den)
    number = ONE
    sums = [(_ordered(terms(f)), k) for f, k in _merged(plain)]
    for part, k in ((num, 1), (den, -1)):
        scale = content(part.num) if isinstance(part, RationalFunction) else part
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


def _abbreviated(polynomial: RationalFunction, let: Mapping[str, Scalar]) -> RationalFunction:
    def shortest(f: RationalFunction, item: tuple[str, Scalar]) -> RationalFunction:
        forms = (g for g in _rewritings(f, *item) if isinstance(g, RationalFunction))
        return min((f, *forms), key=lambda g: _length(_sum(_ordered(terms(g)))))

    return reduce(shortest, let.items(), polynomial)


def _rewritings(f: RationalFunction, name: str, meaning: Scalar) -> Iterator[Scalar]:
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
