"""Products and sums over a range whose ends may be symbols or infinite.

Import this module late: it loads SymPy.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import prod

import sympy

from markov_exact.algebra import elementary
from markov_exact.algebra.domains import Condition
from markov_exact.algebra.factors import factor
from markov_exact.algebra.functions import derivative, substitute
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Scalar,
    denominator,
    numerator,
    symbol,
    symbols_of,
    total,
)
from markov_exact.algebra.summation.bounds import offset
from markov_exact.algebra.summation.branches import Branch, NoFormulaError, Undecided
from markov_exact.algebra.summation.reading import read
from markov_exact.algebra.summation.terms import (
    Exponential,
    Series,
    Terms,
    coefficients,
    collected,
)
from markov_exact.algebra.sympy_bridge import to_sympy
from markov_exact.errors import NotationError


class Sums:
    """Each range is known not to be empty, and its terms to be finite. None is an end at ∞."""

    def __init__(self, terms: Terms, branch: Branch) -> None:
        self.terms, self.branch = terms, branch
        self.x, self.variable = terms.x, terms.variable
        terms.totals_of = self._classic_totals

    def sign(self, x: Scalar) -> int:
        """The sign of a constant, which may hold a square root."""
        if not (roots := self.terms.inside(x := self.terms.reduced(x))):
            return self.branch.sign(x)
        kind = self.terms.meaning[roots[0]][0]
        assert isinstance(kind, Exponential)
        a, b = self.terms.by_root(x, roots[0])
        with suppress(NoFormulaError):
            if (larger := self.branch.domain.sign(a * a - b * b * kind.base)) in (1, -1):
                return self.sign(a if larger == 1 else b)
        first, second = self.sign(a), self.sign(b)
        return second if first != -second else first * self.sign(a * a - b * b * kind.base)

    def require_nonzero(self, x: Scalar) -> None:
        """Split off the case in which a constant, which may hold a square root, is 0."""
        x = numerator(self.terms.reduced(x))
        for root in self.terms.inside(x):
            a, b = self.terms.by_root(x, root)
            x = numerator(self.terms.reduced(x * (a - b * symbol(root))))
        for f, _ in factor(x)[1]:
            if symbols_of(f) and not self.branch.knows(Condition(f, "!=")):
                raise Undecided([Condition(f, "!="), Condition(f, "==")])

    def _shifts(self, ratio: Scalar) -> tuple[Scalar, dict[Scalar, int]]:
        """The c and the powers m of each shift α, in ratio = c ∏ (x + α)ᵐ."""
        c: Scalar
        (c, factors), powers = factor(ratio), {}
        for f, m in factors:
            slope = derivative(f, self.variable)
            if self.variable in symbols_of(slope):
                raise NoFormulaError(
                    f"A ratio of rates is no product or quotient of terms a{self.variable} + b."
                )
            c *= (slope or f) ** m
            if slope:
                powers[f / slope - self.x] = m
        return c, powers

    def product(self, ratio: Scalar, low: Scalar, high: Scalar | None) -> Scalar:
        """The product from `low` to x, for x up to `high`. No factor is 0 on that range."""
        terms, x = self.terms, self.x
        c, powers = self._shifts(ratio)
        result: Scalar = ONE
        for alpha, m in powers.items():
            if not self.branch.is_integer(alpha):
                result *= terms.rising(low + alpha, x - low + 1) ** m
            elif self.branch.at_least(low + alpha - 1):
                result *= (terms.factorial(x + alpha) / terms.factorial(low + alpha - 1)) ** m
            elif high is not None and self.branch.at_least(-high - alpha - 1):
                c *= (-1) ** abs(m)
                result *= (terms.factorial(-low - alpha) / terms.factorial(-x - alpha - 1)) ** m
            else:
                raise NoFormulaError("A rate is 0 in the middle of a range.")
        return result * terms.power(terms.reduced(c), x - low + 1)

    def partial(self, summand: Scalar, low: Scalar, high: Scalar | None) -> Scalar:
        """The sum from `low` to x, for x up to `high`."""
        found = self._antidifference(summand, low, high)
        return found - self.terms.at(found, low - 1)

    def total(self, summand: Scalar, low: Scalar | None, high: Scalar | None) -> Scalar | None:
        """The sum over the whole range; None if it diverges."""
        if low is None:
            assert high is not None
            return self.total(self.terms.at(summand, -self.x), -high, None)
        if low == high:
            return self.terms.at(summand, low)
        if high is not None:
            return self.terms.at(self.partial(summand, low, high), high)
        if not all(self.is_below(term, -1) for _, term in self._by_terms(summand)):
            return None
        parts = self._by_terms(self.partial(summand, low, None))
        return total(c * self._limit(term) for c, term in parts)

    def _by_terms(self, x: Scalar) -> Iterator[tuple[Scalar, Scalar]]:
        """x as a sum of unknown constants, or 1, times terms that each have a rational ratio."""
        count = len(unknowns := self.terms.unknowns)
        symbols = list(map(symbol, names := [*unknowns, *self.terms.varying(x)]))
        for powers, c in collected(x, names).items():
            factors = list(map(pow, symbols, powers))
            yield prod(factors[:count], start=ONE), prod(factors[count:], start=c)

    def _sums_in(self, x: Scalar) -> list[str]:
        return [n for n in self.terms.varying(x) if isinstance(self.terms.meaning[n][0], Series)]

    def ratio(self, term: Scalar) -> Scalar:
        if self._sums_in(term):
            raise NoFormulaError("It is not known whether an infinite sum of sums is finite.")
        moving = self.terms.apart(term)[1]
        return self.terms.reduced(self.terms.at(moving, self.x + 1) / moving)

    def is_below(self, term: Scalar, power: int) -> bool:
        """Whether the term is negligible beside x^power: the ratio test, and then Gauss's."""
        ratio = self.ratio(term)
        num, den = (coefficients(f(ratio), self.variable) for f in (numerator, denominator))
        if (n := max(num)) != max(den):
            return n < max(den)
        limit = num[n] / den[n]
        if room := self.sign(1 - limit * self.sign(limit)):
            return room > 0
        exponent = num.get(n - 1, ZERO) / num[n] - den.get(n - 1, ZERO) / den[n]
        return self.sign(power - exponent) > 0

    def _limit(self, term: Scalar) -> Scalar:
        """Of one term of a partial sum that is known to converge."""
        terms = self.terms
        constant, moving = terms.apart(term)
        if (sums := self._sums_in(term)) and moving == symbol(sums[0]):
            series = terms.meaning[sums[0]][0]
            assert isinstance(series, Series)
            if terms.harmonic_order(series.summand) == 1:  # these cancel in the limit
                return ZERO
            if self.is_below(series.summand, -1):
                return constant * series.known.setdefault(None, terms.standing_for(series))
        elif self.is_below(term, 0):
            return ZERO
        elif not terms.varying(term):
            num, den = (coefficients(f(term), self.variable) for f in (numerator, denominator))
            if max(num) == max(den):
                return num[max(num)] / den[max(num)]
        raise NoFormulaError("The limit of an infinite sum is not known.")

    def _antidifference(self, summand: Scalar, low: Scalar, high: Scalar | None) -> Scalar:
        """An S with S(x) - S(x - 1) = summand."""
        terms, unknowns = self.terms, self.terms.unknowns
        if symbols_of(summand).intersection(unknowns):
            return total(
                self._antidifference(part, low, high)
                * prod(map(pow, map(symbol, unknowns), powers), start=ONE)
                for powers, part in collected(summand, unknowns).items()
            )
        if not (sums := self._sums_in(summand)):
            return total(self._of_term(term, low, high) for _, term in self._by_terms(summand))
        inner, parts = symbol(sums[0]), coefficients(summand, sums[0])
        if parts.keys() <= {0, 1} and not self._sums_in(parts[1]):  # by parts
            outer = self.partial(parts[1], low, high)
            if not self._sums_in(outer):
                step = inner - terms.at(inner, self.x - 1)
                rest = parts.get(0, ZERO) - terms.at(outer, self.x - 1) * step
                return outer * inner + self._antidifference(rest, low, high)
        constant, series = terms.series(summand, low)
        return constant * terms.value(series, self.x)

    def _of_term(self, term: Scalar, low: Scalar, high: Scalar | None) -> Scalar:
        """Gosper's equation, solved as far as it goes. What it leaves becomes a series."""
        terms, x = self.terms, self.x
        harmonic, term = self._without_poles(term, low) if not terms.varying(term) else (ZERO, term)
        if not term:
            return harmonic
        kernel = prod(
            (f**k for f, k in factor(term)[1] if terms.varying(f) or (k < 0 and terms.varies(f))),
            start=ONE,
        )
        ratio, left = self.ratio(kernel), term / kernel
        num, den = numerator(ratio), substitute(denominator(ratio), {self.variable: x - 1})
        pivots: dict[int, tuple[Scalar, Scalar]] = {}  # by degree: a difference, and of what
        for k in range(max(coefficients(left, self.variable)) + 2):
            difference, of = self._eliminated(num * x**k - den * (x - 1) ** k, pivots)
            if difference:
                pivots[max(coefficients(difference, self.variable))] = difference, x**k - of
        left, of = self._eliminated(left, pivots)
        rest = self._as_series(left * kernel, low) if left else ZERO
        return harmonic + num * of * kernel + rest

    def _eliminated(
        self, polynomial: Scalar, pivots: dict[int, tuple[Scalar, Scalar]]
    ) -> tuple[Scalar, Scalar]:
        """What is left without the degrees of the pivots, and whose difference was taken off."""
        taken: Scalar = ZERO
        for degree, (difference, of) in sorted(pivots.items(), key=lambda item: -item[0]):
            if c := coefficients(polynomial, self.variable).get(degree):
                c /= coefficients(difference, self.variable)[degree]
                polynomial, taken = self.terms.reduced(polynomial - c * difference), taken + c * of
        return polynomial, taken

    def _without_poles(self, term: Scalar, low: Scalar) -> tuple[Scalar, Scalar]:
        """Harmonic numbers for the partial fractions with poles at integers, and the rest."""
        found: Scalar = ZERO
        for f, k in factor(term)[1]:
            slope = derivative(f, self.variable)
            if k > 0 or slope not in (1, -1) or not self.branch.is_integer(f / slope - self.x):
                continue
            pole = self.x - f / slope
            for m in range(-k, 0, -1):
                c = substitute(term * (self.x - pole) ** m, {self.variable: pole})
                term -= c / (self.x - pole) ** m
                if self.branch.at_least(low - pole - 1):
                    found += c * self.terms.harmonic(self.x - pole, m)
                else:
                    found -= c * (-1) ** m * self.terms.harmonic(pole - self.x - 1, m)
        return found, term

    def _as_series(self, term: Scalar, low: Scalar) -> Scalar:
        """It starts where its terms do by nature, as 1/x! does at 0."""
        first = low
        with suppress(NoFormulaError, ZeroDivisionError):
            shifts = self._shifts(self.ratio(term))[1].items()
            starts = [1 - k for a, m in shifts if m < 0 and (k := offset(a)) is not None]
            if starts and self.branch.knows(Condition(low - max(starts), ">=")):
                first = start if self.terms.at(term, start := ONE * max(starts)) else low
        constant, series = self.terms.series(term, first)
        return constant * self.terms.value(series, self.x)

    def _classic_totals(self, series: Series) -> dict[Scalar | None, Scalar]:
        """The whole sum, by its last index, if it is one of those that have names."""
        with suppress(NoFormulaError, NotationError, ZeroDivisionError):
            z, powers = self._shifts(self.ratio(series.summand))
            upper = [a + series.first for a, m in powers.items() for _ in range(m)]
            lower = [a + series.first for a, m in powers.items() for _ in range(-m)]
            if ONE in lower:
                lower.remove(ONE)
            else:
                upper.append(ONE)
            return {
                None if n is None else n + series.first: value
                * self.terms.at(series.summand, series.first)
                for n, value in self._hypergeometric(z, upper, lower)
            }
        return {}

    def _hypergeometric(
        self, z: Scalar, upper: list[Scalar], lower: list[Scalar]
    ) -> Iterator[tuple[Scalar | None, Scalar]]:
        """The last n and the value of Σ (upper)ₙ zⁿ/((lower)ₙ n!), wherever that converges."""
        terms, branch = self.terms, self.branch
        ends = [-a for a in upper if branch.is_integer(a) and branch.knows(Condition(-a, ">="))]
        if not upper and not lower:
            yield None, elementary.exp(z)
        elif len(upper) == 1 and not lower and z != 1:
            yield (ends[0] if ends else None), terms.power(1 - z, -upper[0])
        elif (
            (upper, lower) == ([ONE, ONE], [2 * ONE])
            and not terms.inside(z)
            and branch.domain.sign(1 - z) == 1
        ):
            yield None, -read(sympy.log(1 - to_sympy(z)), terms) / z
        elif len(upper) == 2 and len(lower) == 1 and z == 1:
            for n in ends:
                b, (c,) = sum(upper, n), lower
                yield n, terms.at(self.product((c - b + self.x) / (c + self.x), ZERO, n - 1), n - 1)
