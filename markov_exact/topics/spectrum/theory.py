"""Eigenvalues, and what they say: the spectral gap and the quasi-stationary distribution."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cmp_to_key
from operator import attrgetter

from markov_exact.algebra.closed_forms.balls import complex_roots
from markov_exact.algebra.closed_forms.comparisons import signs_between
from markov_exact.algebra.closed_forms.expressions import (
    ROOT,
    Expression,
    Node,
    Roots,
    at_roots,
    call,
    in_powers,
    over,
    plus,
    spread,
    square_root,
)
from markov_exact.algebra.closed_forms.modes import Factors, completed_square
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import Entry
from markov_exact.algebra.graphs import distances
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.polynomials import Polynomial, vanishing_at
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.algebra.values import Value
from markov_exact.algebra.work import metered, paced
from markov_exact.errors import NotUniqueError, QuestionError, UndecidedError
from markov_exact.limits import HIGHEST_DEGREE_OF_ROOTS, too_large
from markov_exact.models.base import State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.notation.printing import Printer
from markov_exact.theory.classes import Classification, classify, named_classes
from markov_exact.theory.deciding import absolute as absolute_value
from markov_exact.theory.deciding import maximum, undecided, which_is_larger
from markov_exact.theory.expansion import polynomial_of
from markov_exact.topics.structure.theory import recurrent_periods

CLOSE = 1e-12  # a relative gap that is far above the rounding of a root


@dataclass(frozen=True)
class Eigenvalue:
    f: Polynomial  # the factor of which it is a root
    real: Node
    imaginary: Node = ZERO
    radius: Node = ZERO  # its absolute value, if it is not real
    near: complex | None = None  # for a root without a formula, unless a second one rounds alike
    may_be_complex: bool = False  # then `real` is the whole of it, with its root of either sign

    def size(self, domain: Domain) -> Node:
        return self.radius if self.imaginary else absolute_value(self.real, domain)


def _roots_of(f: Polynomial, domain: Domain) -> list[Eigenvalue]:
    """The roots of a factor. One of a complex pair is followed by its conjugate."""
    if f.degree > 2:
        if not f.is_rational:
            raise UndecidedError(
                f"Some eigenvalues solve an equation of degree {f.degree} with symbols or "
                "irrational numbers in it; give fractions, or ask for `characteristic_polynomial`."
            )
        return _numbered_roots(f)
    h, D = completed_square(f)
    if f.degree == 1:
        return [Eigenvalue(f, h)]
    if (signs := domain.signs(D)) - {0} != {-1}:
        roots = (plus(h, spread(k, square_root(D, domain))) for k in (ONE, -ONE))
        return [Eigenvalue(f, root, may_be_complex=-1 in signs) for root in roots]
    w, radius = square_root(-D, domain), square_root(f[0], domain)
    return [Eigenvalue(f, h, spread(k, w), radius) for k in (ONE, -ONE)]


def _comparable(roots: list[Eigenvalue], domain: Domain) -> list[Eigenvalue]:
    """The same roots, each of which must be known to be real or known to be complex."""
    for x in roots:
        if x.may_be_complex:
            D = completed_square(x.f)[1]
            raise undecided(f"the sign of the discriminant {Printer(domain).text(4 * D)}")
    return roots


def _numbered_roots(f: Polynomial) -> list[Eigenvalue]:
    if f.degree > HIGHEST_DEGREE_OF_ROOTS:
        raise too_large(f"The roots of a polynomial of degree {f.degree}", "use fewer states")
    found, counts = [], Counter(rounded := complex_roots(f))
    for i, z in reversed(list(enumerate(rounded))):
        parts = [call(part, ROOT) for part in ("re", "im", "Abs")] if z.imag else [ROOT]
        x = Eigenvalue(f, *(at_roots(part, f, i) for part in parts))  # type: ignore[arg-type]
        found.append(replace(x, near=z) if counts[z] == 1 and CLOSE < abs(z) < 1 / CLOSE else x)
    return found


def _evident_order(x: Eigenvalue, y: Eigenvalue) -> int:
    """The sign of y - x, by real and then imaginary part, if their floats prove it; else 0."""
    if x.near is None or y.near is None:
        return 0
    gap = y.near - x.near
    if abs(gap.real) > CLOSE * (abs(x.near) + abs(y.near)):
        return 1 if gap.real > 0 else -1
    are_conjugate = x.f is y.f and x.near == y.near.conjugate()
    return (gap.imag > 0) - (gap.imag < 0) if are_conjugate else 0


def _contenders(roots: list[Eigenvalue], absolute: bool) -> list[Eigenvalue]:
    """Those that may have the largest modulus, or else real part; one of each conjugate pair."""
    known = [x.near for x in roots if x.near is not None]
    size = abs if absolute else attrgetter("real")
    least = max(map(size, known), default=0) - CLOSE * max(map(abs, known), default=0)
    return [x for x in roots if x.near is None or (x.near.imag >= 0 and size(x.near) >= least)]


@dataclass(frozen=True)
class Characteristic:
    A: Matrix
    m: Polynomial  # det(xI - A)
    x: Scalar

    @property
    def value(self) -> Scalar:
        return self.m(self.x)


def characteristic_polynomial(chain: Chain, variable: Scalar) -> Characteristic:
    return Characteristic(chain.P, polynomial_of(chain.P), variable)


@dataclass(frozen=True)
class Spectrum:
    A: Matrix
    m: Polynomial
    factors: Factors
    eigenvalues: list[Eigenvalue]  # each as often as it is repeated, the trivial one first

    @property
    def value(self) -> list[Value]:
        if not any(x.imaginary for x in self.eigenvalues):
            return [x.real for x in self.eigenvalues]
        return [
            {"real": call("re", x.real), "imaginary": call("im", x.real)}
            if x.may_be_complex
            else {"real": x.real, "imaginary": x.imaginary}
            for x in self.eigenvalues
        ]


def _spectrum(A: Matrix, top: Scalar, domain: Domain) -> Spectrum:
    m = polynomial_of(A)
    factors = m.factors()
    found = [x for f, k in factors for x in _roots_of(f, domain) for _ in range(k)]
    return Spectrum(A, m, factors, sorted(found, key=lambda x: x.f != vanishing_at(top)))


def eigenvalues(chain: Chain | ContinuousChain) -> Spectrum:
    """Of P or G, by falling real part, and then imaginary part.

    Where the assumptions leave the order open, it is that of the factors.
    """
    A, top = (chain.P, ONE) if isinstance(chain, Chain) else (chain.G, ZERO)
    found = _spectrum(A, top, domain := chain.domain)

    def order(x: Eigenvalue, y: Eigenvalue) -> int:
        if top in (x.real, y.real):
            return (y.real == top) - (x.real == top)
        if x.may_be_complex or y.may_be_complex:
            return 0
        if sign := _evident_order(x, y):
            return sign
        for a, b in ((x.real, y.real), (x.imaginary, y.imaginary)):
            if signs := signs_between(b, a, domain) - {0}:
                return sum(signs)  # 0 where either may be the larger
        return 0

    return replace(found, eigenvalues=sorted(found.eigenvalues, key=cmp_to_key(order)))


@dataclass(frozen=True)
class SpectralGap:
    spectrum: Spectrum
    absolute: bool
    second: Node

    @property
    def gap(self) -> Node:
        return plus(ONE, spread(-ONE, self.second))


def spectral_gap(chain: Chain, absolute: bool) -> SpectralGap:
    """1 less the largest modulus, or else real part, among the eigenvalues other than one 1."""
    found, domain = _spectrum(chain.P, ONE, chain.domain), chain.domain
    periods = recurrent_periods(chain)
    if periods.periods[1:] or (absolute and not periods.is_aperiodic):
        return SpectralGap(found, absolute, ONE)
    rest = _contenders(_comparable(found.eigenvalues[1:], domain), absolute)
    sizes = [x.size(domain) if absolute else x.real for x in rest]
    return SpectralGap(found, absolute, maximum(sizes or [ZERO], domain))


@dataclass(frozen=True)
class QuasiStationary:
    classification: Classification
    Q: Matrix  # P on the states that carry the distribution
    m: Polynomial
    rate: Node  # the probability of surviving one more step
    distribution: Vector[Entry]  # on all transient states


def quasi_stationary(chain: Chain) -> QuasiStationary:
    """The distribution ν on the transient states with ν Q = ρ ν for some ρ > 0.

    There is one for each class whose largest eigenvalue beats that of every class after it.
    """
    found, domain = classify(chain), chain.domain
    passing, transient = chain.P.block(found.transient), set(found.transient)
    classes = [members for members in found.classes if members[0] in transient]
    rates = {c[0]: _largest_eigenvalue(passing.block(c), domain) for c in classes}
    leading = [c for c in classes if _outlasts(c[0], passing, rates, domain)]
    if not leading:
        raise QuestionError(
            "The chain has no transient state that it can visit twice, so it cannot stay among "
            "such states for long, and there is no quasi-stationary distribution."
        )
    if leading[1:]:
        raise NotUniqueError(
            "The quasi-stationary distribution is not unique: each of the classes "
            f"{named_classes(leading)} starts its own. Use `with_absorbing` to keep one.",
            found=leading,
        )
    first, rho = leading[0][0], rates[leading[0][0]]
    reached = distances([first], passing.row)
    Q = passing.block(s for s in passing.labels if s in reached)
    m = polynomial_of(Q)
    with metered(f"The quasi-stationary distribution on {m.degree} states", "use fewer states"):
        # A row of the adjugate of ρI - Q is a left eigenvector.
        weights = {s: f % rho.f for s, f in paced(_adjugate_row(Q, m, first).items())}
        whole = sum(weights.values(), Polynomial())
        distribution = Vector[Entry]({s: _ratio(w, whole, rho) for s, w in paced(weights.items())})
    return QuasiStationary(found, Q, m, rho.real, distribution.on(found.transient))


def _adjugate_row(Q: Matrix, m: Polynomial, s: State) -> dict[State, Polynomial]:
    """Row s of adj(xI - Q) = Σ Bₖ xᵏ, where Bₙ₋₁ = I and Bₖ₋₁ = Bₖ Q + mₖ I."""
    unit: Vector = Vector({s: ONE}).on(Q.labels)
    rows = [unit]
    for k in range(m.degree - 1, 0, -1):
        rows.append(rows[-1] @ Q + unit * m[k])
    return {t: Polynomial(row[t] for row in reversed(rows)) for t in Q.labels}


def _largest_eigenvalue(Q: Matrix, domain: Domain) -> Eigenvalue:
    """By Perron and Frobenius, the eigenvalue of largest modulus is real."""
    roots = _comparable(
        [x for f, _ in polynomial_of(Q).factors() for x in _roots_of(f, domain)], domain
    )
    real = {x.real: x for x in _contenders([x for x in roots if not x.imaginary], False)}
    return real[maximum(real, domain)]


def _outlasts(s: State, Q: Matrix, rates: dict[State, Eigenvalue], domain: Domain) -> bool:
    later = [rates[t].real for t in distances([s], Q.row) if t in rates and t != s]
    gaps = {x: signs_between(rates[s].real, x, domain) for x in later}
    if not rates[s].real or any(1 not in gap for gap in gaps.values()):
        return False
    for x, gap in gaps.items():
        if gap != {1}:
            raise which_is_larger(rates[s].real, x, domain)
    return True


def _ratio(numerator: Polynomial, denominator: Polynomial, at: Eigenvalue) -> Node:
    share, rest = divmod(numerator, denominator)
    if not rest and share.degree <= 0:
        return share[0]
    if not isinstance(at.real, Expression):
        return numerator(at.real) / denominator(at.real)
    top, bottom = numerator.cleared(), denominator.cleared()
    a, b = (f[f.degree] / g[g.degree] for f, g in ((numerator, top), (denominator, bottom)))
    root = ROOT if isinstance(at.real, Roots) else at.real
    ratio = spread(a / b, over(in_powers(top, root), in_powers(bottom, root)))
    return at_roots(ratio, at.f, at.real.index) if isinstance(at.real, Roots) else ratio
