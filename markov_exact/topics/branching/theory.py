"""Branching processes, through the generating function G(s) = Σ pₖ sᵏ of the number of children."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import comb, factorial
from typing import cast

from markov_exact.algebra.closed_forms.expressions import (
    ROOT,
    Expression,
    Node,
    at_roots,
    call,
    over,
    plus,
    raised,
    square_root,
    times,
)
from markov_exact.algebra.closed_forms.modes import Clock, Terms
from markov_exact.algebra.closed_forms.sequences import expand
from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.elementary import exp
from markov_exact.algebra.entries import INFINITY, Entry
from markov_exact.algebra.piecewise import Regional
from markov_exact.algebra.polynomials import UNKNOWN, Polynomial, X, vanishing_at
from markov_exact.algebra.reals.points import AlgebraicNumber
from markov_exact.algebra.reals.roots import real_roots
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    numerator,
    size,
    symbol,
    symbols_of,
)
from markov_exact.algebra.work import metered, paced, require_modest_power
from markov_exact.errors import MarkovError, QuestionError, UndecidedError, listed
from markov_exact.limits import MAX_BITS_OF_A_GENERATION, MAX_REPEATS, TALLEST_TOWER, too_large
from markov_exact.models.branching import Branching
from markov_exact.notation.printing import show
from markov_exact.theory.cases import by_cases
from markov_exact.topics.evolution.theory import Steps

_UNIT = Polynomial([ONE])


@dataclass(frozen=True)
class Offspring:
    """G = numerator/denominator, or exp(m(s - 1)) for a Poisson count."""

    process: Branching

    @property
    def is_poisson(self) -> bool:
        return self.process.name == "poisson"

    @cached_property
    def fraction(self) -> tuple[Polynomial, Polynomial]:
        name, x = self.process.name, self.process.offspring
        if not name:
            return Polynomial(x.get(k, ZERO) for k in range(cast(int, x.labels[-1]) + 1)), _UNIT
        if name == "geometric":
            return Polynomial([x["p"]]), Polynomial([ONE, x["p"] - 1])
        trials = int(cast(Rational, x.get("n", ONE)))
        return Polynomial([1 - x["p"], x["p"]]) ** trials, _UNIT

    def G(self, s: Node) -> Node:
        if self.is_poisson:
            exponent = times(self.mean, plus(s, -ONE))
            with suppress(MarkovError):  # a scalar holds only simple exponents
                if s in (ZERO, ONE) or not exponent:
                    return exp(cast(Scalar, exponent))
            return call("exp", exponent)
        f, g = self.fraction
        return f(cast(Scalar, s)) / g(cast(Scalar, s))

    @cached_property
    def mean(self) -> Scalar:
        """m = G′(1)."""
        if self.is_poisson:
            return self.process.offspring["mean"]
        f, g = self.fraction
        return (f.taylor(1)(ONE) - g.taylor(1)(ONE)) / g(ONE)

    @cached_property
    def variance(self) -> Scalar:
        """σ² = G″(1) + m - m²."""
        if self.is_poisson:
            return self.mean
        (f, g), m = self.fraction, self.mean
        return 2 * (f.taylor(2)(ONE) - m * g.taylor(1)(ONE)) / g(ONE) + m - m**2

    @property
    def can_be_childless(self) -> bool:
        return bool(self.G(ZERO))

    @cached_property
    def other_roots(self) -> Polynomial:
        """G(s) = s, without denominators and without its root 1."""
        f, g = self.fraction
        return (f - X * g) // vanishing_at(ONE)

    @property
    def is_fractional_linear(self) -> bool:
        return not self.is_poisson and self.fraction[0].degree <= 1


@dataclass(frozen=True)
class Found:
    offspring: Offspring
    value: Entry


def _by_mean(x: Offspring, if_sign: Callable[[int], Entry]) -> Entry:
    """By cases in the sign of m - 1, so far as the assumptions leave that open."""
    try:
        cases = by_cases(x.process.domain, lambda order, _: if_sign(order.sign(x.mean - 1)))
        return cast(Entry, cases.value(lambda entry: entry))
    except UndecidedError:
        parts = {k: if_sign(k) for k in sorted(x.process.domain.signs(x.mean - 1))}
    signs = {part: frozenset(k for k in parts if parts[k] == part) for part in parts.values()}
    return Regional(tuple((y, (Condition.with_signs(x.mean - 1, k),)) for y, k in signs.items()))


def extinction_probability(process: Branching, steps: Steps | None = None) -> Found:
    """The least root q ≥ 0 of G(s) = s, to the power of the founders: 1 unless m > 1 or p₀ = 0."""
    if steps is not None:
        return generating_function(process, steps, ZERO)
    x = Offspring(process)
    if not x.can_be_childless:
        return Found(x, ZERO)
    return Found(x, _by_mean(x, lambda sign: _root_below_one(x) if sign > 0 else ONE))


def _root_below_one(x: Offspring) -> Entry:
    """G is convex, so for m > 1 there is one positive root beside 1."""
    k = x.process.founders
    if x.is_poisson:
        from markov_exact.algebra.closed_forms.lambert import poisson_root  # it loads SymPy

        return poisson_root(x.mean, k)
    if not (f := x.other_roots).symbols:
        root = real_roots(f(symbol(UNKNOWN)), UNKNOWN)[-1]
        if not isinstance(root, AlgebraicNumber):
            return _power(root, k)
        minimal = Polynomial(map(Rational, root.coefficients))
        return root if k == 1 else at_roots(raised(ROOT, k), minimal, root.index)
    if f.degree > 2:
        raise QuestionError(
            f"Where the mean {show(x.mean)} exceeds 1, the probability solves an equation of "
            f"degree {f.degree}, which has no short formula; give a value to "
            f"{listed(sorted(f.symbols))}."
        )
    if f.degree == 1:
        return (-f[0] / f[1]) ** k
    h = -f[1] / f[2] / 2
    return _power(plus(h, square_root(h**2 - f[0] / f[2], x.process.domain)), k)


def _power(x: Node, k: int) -> Node:
    if isinstance(x, Expression):
        return raised(x, k)
    _require_room(x, k)
    return x**k


def _require_room(x: Scalar, degree: int) -> None:
    """For a polynomial of this degree in x."""
    growth = degree ** (1 + len(symbols_of(x)))
    if size(x) * growth > MAX_BITS_OF_A_GENERATION:
        raise too_large("This generation", "ask for an earlier one, or for its mean and variance")


def _sequence(x: Offspring, roots: list[Scalar], first: list[Scalar], steps: Steps) -> Found:
    m = Polynomial([ONE])
    for root in roots:
        m *= vanishing_at(root)
    terms: Terms = {0: [x.process.founders * u for u in first]}
    return Found(x, expand(m, terms, Clock(cast(Scalar, steps)), x.process.domain).forms[0])


def _mean_to_the(x: Offspring, n: int) -> Scalar:
    if x.mean not in (0, 1):
        degree = x.mean.degree if isinstance(x.mean, RationalFunction) else 0
        require_modest_power(n * size(x.mean) * (n if degree else 1) // 8, n * degree)
    return x.mean ** (n if x.mean not in (0, 1) else min(n, 1))


def mean(process: Branching, steps: Steps) -> Found:
    """E[Zₙ] = Z₀ mⁿ."""
    x = Offspring(process)
    if isinstance(steps, int):
        return Found(x, process.founders * _mean_to_the(x, steps))
    return _sequence(x, [x.mean], [ONE], steps)


def variance(process: Branching, steps: Steps) -> Found:
    """Var(Zₙ) = Z₀ σ² mⁿ⁻¹ (1 + m + ... + mⁿ⁻¹)."""
    x = Offspring(process)
    if not isinstance(steps, int):
        return _sequence(x, [x.mean, x.mean**2], [ZERO, x.variance], steps)
    series = ONE * steps if x.mean == 1 else (_mean_to_the(x, steps) - 1) / (x.mean - 1)
    return Found(x, process.founders * x.variance * _mean_to_the(x, max(steps - 1, 0)) * series)


def iterates(x: Offspring, s: Scalar, steps: int) -> list[Node]:
    """s, G(s), G(G(s)), ..."""
    if steps > (TALLEST_TOWER if x.is_poisson else MAX_REPEATS):
        raise too_large("This generation", "ask for an earlier one")
    found: list[Node] = [s]
    with metered("This generation", "ask for an earlier one"):
        for _ in paced(range(steps)):
            if not x.is_poisson:
                _require_room(cast(Scalar, found[-1]), max(x.fraction[0].degree, 1))
            found.append(x.G(found[-1]))
    return found


def generating_function(process: Branching, steps: Steps, variable: Scalar) -> Found:
    """Gₙ(s) = G(G(... G(s))), to the power of the founders."""
    x = Offspring(process)
    if isinstance(steps, int):
        return Found(x, _power(iterates(x, variable, steps)[-1], process.founders))
    if symbols_of(steps) & symbols_of(variable):
        raise QuestionError(f"{show(steps)} counts the steps, so it cannot stand elsewhere too.")
    if not x.is_fractional_linear:
        raise QuestionError(
            f"The iterates of G have a formula in {show(steps)} only for a geometric number of "
            "children, or for at most one child; give a number of steps."
        )
    return Found(x, _fractional_linear(x, steps, variable))


def _minus(a: Node, b: Scalar) -> Node:
    """In this order, which `plus` would turn round."""
    return call("sum", a, -b) if b and isinstance(a, Expression) else plus(a, -b)


def _fractional_linear(x: Offspring, n: Scalar, s: Scalar) -> Entry:
    """1/(1 - G(s)) = 1/(m(1 - s)) + c, where c is 1 for a geometric count and else 0."""
    m, k, domain = x.mean, x.process.founders, x.process.domain
    growth = raised(m, n) if m else call("KroneckerDelta", n, ZERO)
    if x.fraction[1].degree < 1 or s == 1:
        return _power(plus(ONE, times(s - 1, growth)), k)
    critical = _power((n - (n - 1) * s) / (n + 1 - n * s), k)
    if m == 1:
        return critical
    a, b = (_minus(times(1 - s, raised(m, n + j)), 1 - m * s) for j in (0, 1))
    other = _power(over(a, b), k)
    if 0 not in domain.signs(gap := numerator(m - 1)):
        return other
    return Regional(((other, (Condition(gap, "!="),)), (critical, (Condition(gap, "=="),))))


def total_progeny(process: Branching) -> Found:
    """E[T] = Z₀ (1 + m + m² + ...)."""
    x = Offspring(process)
    return Found(x, _by_mean(x, lambda k: process.founders / (1 - x.mean) if k < 0 else INFINITY))


def children_of(x: Offspring, parents: int, count: int) -> Scalar:
    """The probability that so many parents have `count` children in all."""
    name, given = x.process.name, x.process.offspring
    _require_room(x.mean, parents)
    if x.is_poisson:
        return exp(-parents * x.mean) * (parents * x.mean) ** count / factorial(count)
    if name == "geometric":
        return comb(parents + count - 1, count) * given["p"] ** parents * (1 - given["p"]) ** count
    power, base = _UNIT, x.fraction[0]
    with metered("This probability", "ask for a smaller size"):
        for bit in f"{parents:b}":
            power *= power * base if bit == "1" else power
            power = Polynomial(power.coefficients[: count + 1])
    return power[count]


def progeny_probability(process: Branching, size: int) -> Found:
    """P(T = n) = (k/n) P(X₁ + ... + Xₙ = n - k) for k founders, by the hitting time theorem."""
    x, k = Offspring(process), process.founders
    return Found(x, children_of(x, size, size - k) * k / size if size >= k else ZERO)


def progeny_equation(x: Offspring, s: Scalar) -> Polynomial:
    """H = s G(H), as a polynomial in H."""
    f, g = x.fraction
    return f * s - X * g


def progeny_generating_function(process: Branching, variable: Scalar) -> Found:
    """H(s) is the least root of H = s G(H) that is not negative."""
    x, s = Offspring(process), variable
    if not (s and x.can_be_childless):
        return Found(x, ZERO)
    if x.is_poisson or (f := progeny_equation(x, s)).degree > 2:
        raise QuestionError(
            "H = s G(H) has a short solution only for a geometric number of children, or for at "
            "most two; ask for `progeny_probability`."
        )
    if f.degree == 1:
        return Found(x, _power(-f[0] / f[1], process.founders))
    # With the root in the denominator, the formula holds at s = 0 too.
    root = square_root(f[1] ** 2 - 4 * f[0] * f[2], process.domain)
    return Found(x, _power(over(2 * f[0], plus(-f[1], root)), process.founders))
