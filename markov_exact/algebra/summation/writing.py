"""Scalars in `Terms` as a textbook writes them. Import this module late: it loads SymPy."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, count
from math import prod
from types import UnionType

import sympy

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.factors import factor
from markov_exact.algebra.functions import derivative
from markov_exact.algebra.orienting import oriented_factors
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    numerator,
    symbol,
    symbols_of,
    term_count,
    total,
)
from markov_exact.algebra.scalars import terms as terms_in
from markov_exact.algebra.summation.terms import (
    Exponential,
    Rising,
    Series,
    Terms,
    coefficients,
    collected,
)
from markov_exact.algebra.sympy_bridge import to_sympy

MAX_TERMS_TO_SPLIT = 3
_SHIFTS = (1, -1, 2, -2)


def _length(x: Scalar) -> int:
    if not isinstance(x, RationalFunction):
        return (abs(x.p) != 1) + (x.q != 1)
    sides = (numerator(x), denominator(x))
    return term_count(x) + sum(f.degree for f in sides if isinstance(f, RationalFunction))


def _constant_in(n: Scalar) -> int:
    return int(sum(c for c, powers in terms_in(n) if not powers))


def _factor_count(x: Scalar) -> int:
    number, factors = factor(x)
    return (abs(number.p) != 1) + (number.q != 1) + 2 * sum(abs(k) for _, k in factors)


@dataclass
class SumWriter:
    """`taken` are the names that no index of a sum may have. `letters` name the unknowns."""

    terms: Terms
    domain: Domain
    taken: Collection[str] = ()
    letters: Mapping[str, sympy.Symbol] = field(default_factory=dict)

    def write(self, x: Scalar) -> sympy.Expr:
        """As one product, or as the sum of two if that is shorter."""
        if not self.terms.inside(x):
            return self._plain(x)
        x = self._under_one_sum(self._shortest(x))
        halves = ((part, x - part) for part in self._parts(x) if part and part != x)
        sums = (self._factored(first) + self._factored(second) for first, second in halves)
        return min([self._factored(x), *sums], key=sympy.count_ops)

    def _under_one_sum(self, x: Scalar) -> Scalar:
        """x with the sums over one range as a single one, if it is linear in them."""
        terms, groups = self.terms, defaultdict(list)
        for name in terms.inside(x):
            kind, n = terms.meaning[name]
            if (
                isinstance(kind, Series)
                and n is not None
                and not terms.harmonic_order(kind.summand)
            ):
                groups[kind.first, n].append((name, kind.summand))
        for (first, n), group in groups.items():
            slopes = [derivative(x, name) for name, _ in group]
            if group[1:] and not any(terms.varies(c) or self._holds_a_sum(c) for c in slopes):
                summand = total(c * own for c, (_, own) in zip(slopes, group, strict=True))
                x -= total(c * symbol(name) for c, (name, _) in zip(slopes, group, strict=True))
                x += terms.standing_for(Series(summand, first, {}), n)
        return x

    def _holds_a_sum(self, x: Scalar) -> bool:
        return any(isinstance(self.terms.meaning[n][0], Series) for n in self.terms.inside(x))

    def _parts(self, x: Scalar) -> Iterator[Scalar]:
        """What x is where a power such as r^N is 0 or ∞."""
        names = [
            n for n in self.terms.inside(x) if isinstance(self.terms.meaning[n][0], Exponential)
        ]
        for name in names if len(self.terms.inside(x)) <= MAX_TERMS_TO_SPLIT else ():
            num, den = (coefficients(side(x), name) for side in (numerator, denominator))
            yield from (num[k] / den[k] for k in {min(den), max(den)} if k in num)

    def _factored(self, x: Scalar) -> sympy.Expr:
        sums = []
        for f, k in oriented_factors(x, self.domain)[1]:
            if (names := self.terms.inside(f)) and f != symbol(names[0]):
                sums.append((f / self._scale(f, names), k))
        rest = x / prod((f**k for f, k in sums), start=ONE)
        odd = [i for i, (f, k) in enumerate(sums) if k % 2 and len(self._terms_of(f)) > 2]
        if odd and self._is_negative(self._terms_of(rest)[0][0]):
            sums[odd[0]], rest = (-sums[odd[0]][0], sums[odd[0]][1]), -rest
        written = [
            sympy.Add(*(self._product(*term, []) for term in self._terms_of(f))) ** k
            for f, k in sums
        ]
        ((coefficient, powers),) = self._terms_of(rest)
        return self._product(coefficient, powers, written)

    def _terms_of(self, x: Scalar) -> list[tuple[Scalar, dict[str, int]]]:
        names = self.terms.inside(x)
        return [(c, dict(zip(names, key, strict=True))) for key, c in collected(x, names).items()]

    def _is_negative(self, x: Scalar) -> bool:
        return oriented_factors(x, self.domain)[0] < 0

    def _scale(self, f: Scalar, names: list[str]) -> Scalar:
        """What to take out of a sum: μ - λ (λ/μ)^N is μ times 1 - (λ/μ)^(N + 1)."""
        parts = self._terms_of(f)
        for name in names:
            kind = self.terms.meaning[name][0]
            own = coefficients(f, name).get(1)
            is_sum = isinstance(kind, Series) and not self.terms.harmonic_order(kind.summand)
            if (
                is_sum
                and own
                and not (self._holds_a_sum(own) or self.terms.varies(own))
                and len(self._terms_of(own)) == 1
            ):
                return own
        free = next((c for c, powers in parts if not any(powers.values())), ONE)
        if len(parts) == 2 and isinstance(kind, Exponential) and len(names) == 1:
            ratio = next(c for c, powers in parts if any(powers.values())) / free
            if any(ratio in (kind.base**k, -(kind.base**k)) for k in _SHIFTS):
                return free
        return -ONE if self._is_negative(free) else ONE

    def _plain(self, x: Scalar) -> sympy.Expr:
        return to_sympy(x, self.letters, self.domain)

    def _shortest(self, x: Scalar) -> Scalar:
        """x with each argument shifted to take in what it can, as N (N - 1)! is N!."""
        for kind in (Series, Rising):
            groups = defaultdict(list)  # sums to the same end move together
            for name, n in self._arguments(x, kind):
                groups[n if kind is Series else name].append(name)
            rounded = {name: -_constant_in(n) for name, n in self._arguments(x, kind)}
            options = [*self._shifted(x, rounded)]
            for names in groups.values():
                moved = (y for k in _SHIFTS for y in self._shifted(x, dict.fromkeys(names, k)))
                x = min([x, *moved], key=self._cost)
            x = min([x, *options], key=self._cost)
        return x

    def _arguments(self, x: Scalar, kind: type | UnionType) -> list[tuple[str, Scalar]]:
        meanings = ((name, *self.terms.meaning[name]) for name in self.terms.inside(x))
        return [
            (name, n)
            for name, own, n in meanings
            if isinstance(own, kind) and n is not None and symbols_of(n)
        ]

    def _shifted(self, x: Scalar, shifts: Mapping[str, int]) -> Iterator[Scalar]:
        with suppress(ZeroDivisionError):
            for name, k in shifts.items():
                x = self.terms.recentred(x, name, k) if 0 < abs(k) <= max(_SHIFTS) else x
            yield x

    def _cost(self, x: Scalar) -> tuple[int, int]:
        return _length(x), sum(_length(n) for _, n in self._arguments(x, Series | Rising))

    def _product(
        self, coefficient: Scalar, powers: Mapping[str, int], others: list[sympy.Expr]
    ) -> sympy.Expr:
        exponents: dict[Scalar, Scalar] = {}
        factorials: Counter[Scalar] = Counter()
        for name, k in powers.items():
            match self.terms.meaning[name]:
                case _ if not k:
                    pass
                case Exponential(base), n if n is not None:
                    exponents[base] = exponents.get(base, ZERO) + k * n
                case Rising(alpha), n if alpha == 1 and n is not None:
                    factorials[n] += k
                case _:
                    others = [*others, self._term(name) ** k]
        others = [*others, *self._binomials(factorials)]
        options = [exponents, *([self._apart(exponents)] if len(exponents) > 1 else [])]
        written = (sympy.Mul(*self._powers(coefficient, own), *others) for own in options)
        return min(written, key=sympy.count_ops)

    def _apart(self, exponents: Mapping[Scalar, Scalar]) -> dict[Scalar, Scalar]:
        """(p/q)^x q^N as p^x q^(N - x)."""
        apart: dict[Scalar, Scalar] = {}
        for base, n in exponents.items():
            number, factors = oriented_factors(base, self.domain)
            ends: list[tuple[Scalar, int]] = [(Rational(number.p), 1), (Rational(number.q), -1)]
            is_whole = (
                self.terms.inside(base) or symbols_of(denominator(n)) or isinstance(n, Rational)
            )
            for f, k in [(base, 1)] if is_whole else [*ends, *factors]:
                apart[f] = apart.get(f, ZERO) + k * n
        return {f: n for f, n in apart.items() if n and f != 1}

    def _powers(self, coefficient: Scalar, exponents: Mapping[Scalar, Scalar]) -> list[sympy.Expr]:
        written = []
        for base, n in exponents.items():
            if symbols_of(n) and not self.terms.inside(base):
                k = min((0, *_SHIFTS), key=lambda j: _factor_count(coefficient / base**j))
                coefficient, n = coefficient / base**k, n + k
                if denominator(base) != 1 and all(c < 0 for c, _ in terms_in(n)):
                    base, n = 1 / base, -n
            written.append(
                self._factored(base) ** self._plain(n)
                if self.terms.inside(base)
                else self._plain(base) ** self._plain(n)
            )
        return [*self._plain_factors(coefficient), *written]

    def _plain_factors(self, x: Scalar) -> list[sympy.Expr]:
        """μ - λ rather than -(λ - μ), where neither is known to be positive."""
        number, factors = oriented_factors(x, self.domain)
        if isinstance(x, RationalFunction) and "exp" in x.kinds:
            return [self._plain(x)]
        free = (
            i
            for i, (f, k) in enumerate(factors)
            if k % 2
            and len({c > 0 for c, _ in terms_in(f)}) == 2
            and _constant_in(f) <= 0
            and not self.domain.sign(f)
        )
        if number < 0 and (i := next(free, None)) is not None:
            number, factors[i] = -number, (-factors[i][0], factors[i][1])
        return [to_sympy(number), *(self._plain(f) ** k for f, k in factors)]

    def _binomials(self, factorials: Counter[Scalar]) -> list[sympy.Expr]:
        written = []
        for a, b in combinations_with_replacement(sorted(factorials, key=_length), 2):
            for sign in (1, -1):
                while sign * factorials[a + b] > 0 and min(
                    -sign * factorials[a], -sign * factorials[b]
                ) > (a == b):
                    for n, k in ((a + b, -sign), (a, sign), (b, sign)):
                        factorials[n] += k
                    written.append(sympy.binomial(self._plain(a + b), self._plain(a)) ** sign)
        return written + [sympy.factorial(self._plain(n)) ** k for n, k in factorials.items() if k]

    def _term(self, name: str) -> sympy.Expr:
        kind, n = self.terms.meaning[name]
        end = sympy.oo if n is None else self._plain(n)
        match kind:
            case Rising(alpha):
                return sympy.rf(self._plain(alpha), end)
            case Series(summand, first):
                if order := self.terms.harmonic_order(summand):
                    return sympy.harmonic(end, *[order] * (order > 1))
                inside = self.write(summand)
                used = {s.name for s in (inside + end).atoms(sympy.Symbol)}.union(self.taken)
                letters = (f"{letter}{k or ''}" for k in count() for letter in "kjm")
                index = sympy.Symbol(next(letter for letter in letters if letter not in used))
                inside = inside.xreplace({sympy.Symbol(self.terms.variable): index})
                return sympy.Sum(inside, (index, self._plain(first), end))
        return kind.expression  # type: ignore[union-attr]
