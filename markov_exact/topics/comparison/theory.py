"""Policies side by side, and the return of one episode."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cmp_to_key
from itertools import pairwise, product
from math import prod

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar, total
from markov_exact.errors import LimitError, located
from markov_exact.limits import MAX_POLICIES
from markov_exact.models.arguments import Episode, Plan
from markov_exact.models.processes import (
    DecisionProcess,
    Policy,
    Process,
    RewardProcess,
    deterministic,
    first_actions,
)
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.evaluation.theory import (
    PolicyEvaluation,
    evaluate_policy,
    expectation,
    infinity_minus_infinity,
)


def policy_count(mdp: DecisionProcess) -> int:
    """The number of deterministic stationary policies."""
    return prod(map(len, mdp.choices.values()))


@dataclass(frozen=True)
class Enumeration:
    evaluations: dict[Plan, PolicyEvaluation]
    ranking: dict[Plan, Scalar | Infinity] | None  # the value from the start, best first


def all_policies(mdp: DecisionProcess, start: Vector | None = None) -> Enumeration:
    if policy_count(mdp) > MAX_POLICIES:
        raise LimitError(
            f"There are more than {MAX_POLICIES} policies, too many to list. Ask for "
            "`policy_count`, or for `optimal_policy`."
        )
    options = [[(s, a) for a in own] for s, own in mdp.choices.items() if len(own) > 1]
    evaluations = {}
    for plan in map(Plan, product(*options)):
        with located(f"policy '{plan}'"):
            policy = deterministic(mdp, first_actions(mdp) | dict(plan))
            evaluations[plan] = evaluate_policy(mdp, policy)
    if start is None:
        return Enumeration(evaluations, None)
    values = {plan: value_from(start, found) for plan, found in evaluations.items()}
    key = cmp_to_key(SignOracle(mdp.domain, ties=False).compare)
    ranked = sorted(values, key=lambda plan: key(values[plan]), reverse=not mdp.minimize)
    return Enumeration(evaluations, {plan: values[plan] for plan in ranked})


def value_from(start: Vector, found: PolicyEvaluation) -> Scalar | Infinity:
    """J = Σ μ(s) V(s)."""
    support = {s: weight for s, weight in start.items() if weight}
    return expectation(support, found.evaluation.v, "The value from the start")


@dataclass(frozen=True)
class PolicyComparison:
    first: PolicyEvaluation
    second: PolicyEvaluation
    difference: Vector[Scalar | Infinity]


def compare_policies(
    mdp: DecisionProcess, policy: Policy, other_policy: Policy
) -> PolicyComparison:
    first, second = evaluate_policy(mdp, policy), evaluate_policy(mdp, other_policy)
    difference: dict[object, Scalar | Infinity] = {}
    for s in mdp.states:
        x, y = first.evaluation.v[s], second.evaluation.v[s]
        if isinstance(x, Infinity) and x == y:
            raise infinity_minus_infinity(f"The difference in '{s}'", s)
        difference[s] = x if isinstance(x, Infinity) else -y if isinstance(y, Infinity) else x - y
    return PolicyComparison(first, second, Vector(difference))


@dataclass(frozen=True)
class Return:
    episode: Episode
    rewards: list[Scalar]
    total: Scalar


def episode_return(model: Process, episode: Episode) -> Return:
    """G = R₁ + γ R₂ + γ² R₃ + ..., with one reward for each step."""
    steps = list(pairwise(episode.states))
    if isinstance(model, RewardProcess):
        rewards = [model.rewards.paid(s, t) for s, t in steps]
    else:
        rewards = [
            model.rewards[a].paid(*step) for a, step in zip(episode.actions, steps, strict=True)
        ]
    return Return(episode, rewards, total(model.gamma**k * r for k, r in enumerate(rewards)))
