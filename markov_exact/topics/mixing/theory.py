"""How fast the chain forgets its start, and how much a step surprises."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.closed_forms.expressions import Node, call, over, plus, times
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.elementary import log
from markov_exact.algebra.linear.settling import first_power_within
from markov_exact.algebra.linear.stepping import RowMap
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.numerators import Numerators
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, symbols_of, total
from markov_exact.algebra.work import metered, paced
from markov_exact.errors import QuestionError, UndecidedError, listed
from markov_exact.models.base import State, symbols_within
from markov_exact.models.chains import Chain
from markov_exact.theory.deciding import absolute, maximum
from markov_exact.topics.long_run.theory import limit
from markov_exact.topics.stationary.theory import stationary

MAX_LOGARITHMS_TO_COLLECT = 20
MAX_BITS_TO_COLLECT = 40


def distance(mu: Mapping[State, Scalar], nu: Mapping[State, Scalar], domain: Domain) -> Scalar:
    """Total variation: half the sum of |μ(s) - ν(s)|, which is μ(A) - ν(A) where μ ≥ ν on A.

    Either distribution may leave out its zeros.
    """

    def is_above(x: Scalar, y: Scalar) -> bool:
        if isinstance(x, Rational) and isinstance(y, Rational):
            return x > y
        return absolute(x - y, domain) == x - y

    A = [s for s, x in mu.items() if is_above(x, nu.get(s, ZERO))]
    return total(mu[s] for s in A) - total(nu.get(s, ZERO) for s in A)


def _distance(mu: Numerators, nu: Numerators, domain: Domain) -> Scalar:
    """The same, with one gcd in all where both distributions have integer numerators."""
    a, b = mu.denominator, nu.denominator
    if a is None or b is None:
        return distance(mu.vector, nu.vector, domain)
    gaps = (x * b - nu.entries[s] * a for s, x in mu.entries.items())
    return Rational(sum(gap for gap in gaps if gap > 0), a * b)


def first_distributions(chain: Chain, start: Vector | None) -> Matrix:
    return Matrix.identity(chain.states) if start is None else Matrix({0: start}, chain.states)


def furthest(distributions: Matrix, pi: Vector, domain: Domain) -> tuple[Label, Scalar]:
    """The first row that is furthest from π, and its distance."""
    gaps = {s: distance(row, pi, domain) for s, row in distributions.rows()}
    worst = maximum(gaps.values(), domain)
    return next(s for s, gap in gaps.items() if gap == worst), worst


@dataclass(frozen=True)
class Distances:
    chain: Chain
    start: Vector | None
    pi: Vector
    rows: dict[Label, Numerators] = field(compare=False)  # at the last step, from each start
    d: Vector  # by step

    @cached_property
    def last(self) -> Matrix:
        return Matrix({s: mu.vector for s, mu in self.rows.items()}, self.chain.states)


def total_variation(chain: Chain, steps: int, start: Vector | None = None) -> Distances:
    """d(n), the distance from π at each time n up to `steps`: from `start`, or the worst state."""
    pi, step = stationary(chain).distributions[0], RowMap(chain.P)
    rows = {s: Numerators.of(Vector(row)) for s, row in first_distributions(chain, start).rows()}
    target, domain, d = Numerators.of(pi), chain.domain, []
    with metered(f"The fractions of {steps} steps", "ask for fewer"):
        for n in paced(range(steps + 1)):
            rows = {s: step(mu) for s, mu in rows.items()} if n else rows
            d.append(maximum([_distance(mu, target, domain) for mu in rows.values()], domain))
    return Distances(chain, start, pi, rows, Vector(enumerate(d)))


@dataclass(frozen=True)
class Mixing:
    chain: Chain
    epsilon: Scalar
    start: Vector | None
    pi: Vector
    time: int


def mixing_time(chain: Chain, epsilon: Scalar, start: Vector | None = None) -> Mixing:
    """The least n with d(n) ≤ ε. Since d never rises, doubling and halving find it."""
    if names := sorted(chain.symbols | symbols_of(epsilon) | symbols_within(start)):
        raise UndecidedError(f"A mixing time is a whole number; give values to {listed(names)}.")
    pi = stationary(chain).distributions[0]
    try:
        limit(chain, start)
    except QuestionError as cycling:
        raise QuestionError(
            f"The chain has period {cycling.found}, so it keeps cycling and never mixes. "
            "Its `lazy` version does.",
            found=cycling.found,
        ) from None
    if constant_sign(epsilon) <= 0:
        raise QuestionError("The distance need never reach 0; give an `epsilon` above 0.")
    time = first_power_within(first_distributions(chain, start), chain.P, pi, 2 * epsilon)
    return Mixing(chain, epsilon, start, pi, time)


@dataclass(frozen=True)
class RowDistances:
    chain: Chain
    distances: dict[tuple[State, State], Scalar]  # between each two rows
    coefficient: Scalar


def dobrushin(chain: Chain) -> RowDistances:
    """The largest total-variation distance between two rows of P."""
    rows, domain = dict(chain.P.rows()), chain.domain
    gaps = {(s, t): distance(rows[s], rows[t], domain) for s, t in combinations(rows, 2)}
    return RowDistances(chain, gaps, maximum(list(gaps.values()) or [ZERO], domain))


@dataclass(frozen=True)
class Entropy:
    chain: Chain
    base: Scalar
    pi: Vector
    rate: Node


def entropy_rate(chain: Chain, base: Scalar) -> Entropy:
    """-Σ π(s) P[s, t] log P[s, t], the mean surprise of one step in the long run."""
    pi = stationary(chain).distributions[0]
    return Entropy(chain, base, pi, entropy(chain.P, pi, base))


def entropy(P: Matrix, weights: Vector, base: Scalar) -> Node:
    """The weighted sum of the entropies of some rows of P."""
    flows: dict[Scalar, Scalar] = {}
    for s, weight in weights.items():
        for p in P.row(s).values() if weight else ():
            flows[p] = flows.get(p, ZERO) + weight * p
    flows.pop(ONE, None)
    if len(flows) <= MAX_LOGARITHMS_TO_COLLECT and all(
        isinstance(p, Rational) and p.height_bits() <= MAX_BITS_TO_COLLECT for p in flows
    ):
        return -total(flow * log(p) for p, flow in flows.items()) / log(base)
    nats = plus(*(times(-flow, call("log", p)) for p, flow in flows.items()))
    return nats if log(base) == 1 else over(nats, call("log", base))
