"""The table's rows for reward processes, and for decision processes under a given policy."""

from __future__ import annotations

from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.parameters import NORMALIZED, POLICY, START
from markov_exact.questions.quantity import Quantity

_VALUES = "The expected sum of discounted rewards from each state; the first is undiscounted."
_OCCUPANCY = "Discounted mean visits to each state, from time 0; normalised, they add up to 1."

ROWS = (
    Quantity(
        "values",
        RewardProcess,
        "State values",
        _VALUES,
        "evaluation.evaluate",
        lambda work: work.v,
        "rewards.values",
        in_report=True,
    ),
    Quantity(
        "occupancy",
        RewardProcess,
        "Discounted occupancy",
        _OCCUPANCY,
        "occupancy.occupancy",
        lambda work: work.d,
        "rewards.occupancy",
        (START, NORMALIZED),
    ),
    Quantity(
        "policy_transitions",
        DecisionProcess,
        "Transition matrix under the policy",
        "Each row mixes the actions' rows with that state's probabilities; a terminal state stays.",
        "policies.induce",
        lambda work: work.process.chain.P,
        "rewards.policy_transitions",
        (POLICY,),
        in_report=True,
        is_square=True,
        ignores_discount=True,
    ),
    Quantity(
        "policy_rewards",
        DecisionProcess,
        "Expected rewards under the policy",
        "The mean reward of one step from each state; a terminal state pays 0.",
        "policies.induce",
        lambda work: work.process.r,
        "rewards.policy_rewards",
        (POLICY,),
        in_report=True,
        ignores_discount=True,
    ),
    Quantity(
        "values",
        DecisionProcess,
        "State values under the policy",
        _VALUES,
        "policies.evaluate_policy",
        lambda work: work.evaluation.v,
        "rewards.values",
        (POLICY,),
        in_report=True,
    ),
    Quantity(
        "q_values",
        DecisionProcess,
        "Action values under the policy",
        "The value of taking an action once and then following the policy.",
        "policies.q_values",
        lambda work: work.q,
        "rewards.q_values",
        (POLICY,),
        in_report=True,
    ),
    Quantity(
        "advantages",
        DecisionProcess,
        "Advantages under the policy",
        "The value of an action less the value of its state.",
        "policies.advantages",
        lambda work: work.advantages,
        "rewards.advantages",
        (POLICY,),
    ),
    Quantity(
        "occupancy",
        DecisionProcess,
        "Discounted occupancy under the policy",
        _OCCUPANCY,
        "occupancy.policy_occupancy",
        lambda work: work.occupancy.d,
        "rewards.occupancy",
        (START, POLICY, NORMALIZED),
    ),
    Quantity(
        "state_action_occupancy",
        DecisionProcess,
        "Discounted state-action occupancy",
        "A state's occupancy times the probability of the action; terminal states are left out.",
        "occupancy.state_action_occupancy",
        lambda work: work.table,
        "rewards.state_action_occupancy",
        (START, POLICY, NORMALIZED),
    ),
)
