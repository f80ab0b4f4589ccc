"""The reward process that a policy makes of a decision process."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.matrices import Matrix, Vector, combination
from markov_exact.algebra.scalars import ONE, ZERO, Scalar, total
from markov_exact.models.base import Action, State
from markov_exact.models.chains import Chain
from markov_exact.models.processes import DecisionProcess, Policy, Process, RewardProcess, Rewards
from markov_exact.models.validation import positive

# By state, then by feasible action. Terminal states are left out.
ActionTable: TypeAlias = dict[State, dict[Action, Scalar | Infinity]]


@dataclass(frozen=True)
class Induced:
    mdp: DecisionProcess
    policy: Policy
    process: RewardProcess


def mixed(mdp: DecisionProcess, policy: Policy) -> tuple[Matrix, Vector]:
    """P^π[s, t] = Σₐ π(a|s) Pₐ[s, t] and r^π[s] = Σₐ π(a|s) rₐ[s].

    A terminal state stays put with reward 0.
    """
    rows: dict[State, Mapping[State, Scalar]] = {s: {s: ONE} for s in mdp.states}
    r: dict[State, Scalar] = dict.fromkeys(mdp.states, ZERO)
    for s, mixture in policy.rows():
        a, *others = mixture
        if others or mixture[a] != 1:
            rows[s] = combination((weight, mdp.P[b].row(s)) for b, weight in mixture.items())
            r[s] = total(weight * mdp.r[b][s] for b, weight in mixture.items())
        else:
            rows[s], r[s] = mdp.P[a].row(s), mdp.r[a][s]
    return Matrix(rows), Vector(r)


def induce(mdp: DecisionProcess, policy: Policy) -> Induced:
    """The reward process that the policy makes, with what both assume of the symbols."""
    P, r = mixed(mdp, policy)
    assumptions = mdp.assumptions.including(
        [*mdp.implied_conditions(), *positive(policy.nonzero())]
    )
    is_plain = all(x == 1 for x in policy.nonzero())  # so each row is one that was checked
    chain = Chain(P, assumptions=assumptions, rules=mdp.state_rules, is_valid=is_plain)
    rewards = Rewards.on_leaving(r)
    process = RewardProcess(
        chain, rewards, mdp.gamma, mdp.minimize, assumptions=assumptions, rules=chain.rules
    )
    return Induced(mdp, policy, process)


def with_policy(model: Process, policy: Policy | None) -> tuple[RewardProcess, Induced | None]:
    """A reward process as it is; a decision process under the policy, and how that comes about."""
    if isinstance(model, RewardProcess):
        return model, None
    assert policy is not None
    induced = induce(model, policy)
    return induced.process, induced
