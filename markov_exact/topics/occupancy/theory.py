"""Discounted occupancy: how much of its discounted time a process spends in each state."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.graphs import distances
from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import IdentityMinus, Vector
from markov_exact.algebra.scalars import ZERO, Scalar
from markov_exact.errors import QuestionError
from markov_exact.models.base import State
from markov_exact.models.processes import DecisionProcess, Policy, Process, RewardProcess
from markov_exact.theory.classes import classify
from markov_exact.theory.policies import ActionTable, Induced, with_policy


@dataclass(frozen=True)
class Occupancy:
    process: RewardProcess
    induced: Induced | None
    start: Vector
    normalized: bool
    A: IdentityMinus  # I - γPᵀ, on the states that are reached and visited finitely often
    visits: Vector  # the solution of A x = start
    d: Vector[Scalar | Infinity]

    @property
    def table(self) -> ActionTable:
        assert self.induced
        return by_action(self.induced.mdp, self.induced.policy, self.d)


def occupancy(
    model: Process, start: Vector, normalized: bool = True, policy: Policy | None = None
) -> Occupancy:
    """Σₙ γⁿ P(Xₙ = s), times 1 - γ where normalised. It solves x = μ + γ x P."""
    process, induced = with_policy(model, policy)
    P, gamma = process.chain.P, process.gamma
    if normalized and gamma == 1:
        raise QuestionError(
            "Normalising multiplies the occupancy by 1 - γ, which is 0 at discount 1. Use a "
            "discount below 1, or set `normalized` to false for the mean numbers of visits."
        )
    reached = distances([s for s, weight in start.items() if weight], P.row)
    endless = {s for s in classify(process.chain).recurrent if s in reached} if gamma == 1 else ()
    A = IdentityMinus(
        P.block(s for s in P.labels if s in reached and s not in endless).transposed, gamma
    )
    visits = solve(A, start.on(A.P.labels))
    d = (visits * (1 - gamma) if normalized else visits).on(P.labels)
    everywhere = Vector[Scalar | Infinity](
        {s: INFINITY if s in endless else x for s, x in d.items()}
    )
    return Occupancy(process, induced, start, normalized, A, visits, everywhere)


def by_action(
    mdp: DecisionProcess, policy: Policy, d: Mapping[State, Scalar | Infinity]
) -> ActionTable:
    """d(s, a) = d(s) π(a|s)."""

    def share(mass: Scalar | Infinity, weight: Scalar) -> Scalar | Infinity:
        if isinstance(mass, Infinity):
            return mass if weight else ZERO
        return mass * weight

    return {s: {a: share(d[s], policy[s, a]) for a in own} for s, own in mdp.choices.items()}
