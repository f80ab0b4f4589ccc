"""A decision process under a fixed policy: its chain, values, Q-values and advantages."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.matrices import Matrix, Vector, combination
from markov_exact.algebra.scalars import ONE, ZERO, Scalar, total
from markov_exact.models.base import Action, State
from markov_exact.models.chains import Chain
from markov_exact.models.processes import DecisionProcess, Policy, RewardProcess, Rewards
from markov_exact.models.validation import positive
from markov_exact.theory.evaluation import (
    Evaluation,
    evaluate,
    expectation,
    infinity_minus_infinity,
)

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
    chain = Chain(P, assumptions=assumptions)
    rewards = Rewards.on_leaving(r)
    process = RewardProcess(chain, rewards, mdp.gamma, mdp.minimize, assumptions=assumptions)
    return Induced(mdp, policy, process)


@dataclass(frozen=True)
class PolicyEvaluation:
    induced: Induced
    evaluation: Evaluation


def evaluate_policy(mdp: DecisionProcess, policy: Policy) -> PolicyEvaluation:
    """V^π = r^π + γ P^π V^π."""
    induced = induce(mdp, policy)
    return PolicyEvaluation(induced, evaluate(induced.process))


def lookahead(mdp: DecisionProcess, v: Mapping[State, Scalar | Infinity]) -> ActionTable:
    """Q(s, a) = r(s, a) + γ Σₜ Pₐ[s, t] v(t): take a once, and then collect v."""

    def q(s: State, a: Action) -> Scalar | Infinity:
        ahead = expectation(mdp.P[a].row(s), v, f"The value of '{a}' in '{s}'")
        return ahead if isinstance(ahead, Infinity) else mdp.r[a][s] + mdp.gamma * ahead

    return {s: {a: q(s, a) for a in actions} for s, actions in mdp.choices.items()}


@dataclass(frozen=True)
class ActionValues:
    values: PolicyEvaluation
    q: ActionTable


def q_values(mdp: DecisionProcess, policy: Policy) -> ActionValues:
    values = evaluate_policy(mdp, policy)
    return ActionValues(values, lookahead(mdp, values.evaluation.v))


@dataclass(frozen=True)
class Advantages:
    action_values: ActionValues
    advantages: ActionTable


def advantages(mdp: DecisionProcess, policy: Policy) -> Advantages:
    """A^π(s, a) = Q^π(s, a) - V^π(s)."""
    found = q_values(mdp, policy)
    v = found.values.evaluation.v

    def excess(s: State, a: Action, q: Scalar | Infinity) -> Scalar | Infinity:
        base = v[s]
        if isinstance(base, Infinity):
            if q == base:
                raise infinity_minus_infinity(f"The advantage of '{a}' in '{s}'", s)
            return -base
        return q if isinstance(q, Infinity) else q - base

    table = {s: {a: excess(s, a, q) for a, q in row.items()} for s, row in found.q.items()}
    return Advantages(found, table)
