"""The table's rows for optimal control, with a discount or on average."""

from __future__ import annotations

from operator import attrgetter

from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.parameters import POLICY
from markov_exact.questions.quantity import Quantity

_GAIN = "The long-run mean reward of a step, by start state. The discount plays no part."
_BIAS = "The h with g + h = r + P h and stationary mean 0. The discount plays no part."

ROWS = (
    Quantity(
        "optimal_values",
        DecisionProcess,
        "Optimal values",
        "The best value of each state over stationary policies; the first reward is undiscounted.",
        "optimal.optimal_values",
        lambda cases: cases.value(attrgetter("v")),
        "control.optimal_values",
        in_report=True,
    ),
    Quantity(
        "optimal_q_values",
        DecisionProcess,
        "Optimal action values",
        "The value of taking an action once and acting optimally afterwards.",
        "optimal.optimal_values",
        lambda cases: cases.value(attrgetter("q")),
        "control.optimal_q_values",
    ),
    Quantity(
        "optimal_actions",
        DecisionProcess,
        "Optimal actions",
        "Every action whose optimal action value is the best in its state.",
        "optimal.optimal",
        lambda cases: cases.value(attrgetter("actions")),
        "control.optimal_actions",
        in_report=True,
        confirms=True,
    ),
    Quantity(
        "optimal_policy",
        DecisionProcess,
        "Optimal policy",
        "In each state the first action such that the policy really earns the optimal values.",
        "optimal.optimal",
        lambda cases: cases.value(attrgetter("policy")),
        "control.optimal_policy",
        confirms=True,
    ),
    Quantity(
        "action_gap",
        DecisionProcess,
        "Action gap",
        "How much worse the second-best action is than the best, where a state has a choice.",
        "optimal.action_gap",
        lambda cases: cases.value(attrgetter("gap")),
        "control.action_gap",
    ),
    Quantity(
        "policy_iteration",
        DecisionProcess,
        "Policy iteration",
        "From a policy, or from each state's first action; on a tie a state keeps its action.",
        "optimal.policy_iteration",
        lambda work: dict(work.rounds[-1].improved),
        "control.optimal_policy",
        (POLICY.optional(),),
        confirms=True,
    ),
    Quantity(
        "gain",
        RewardProcess,
        "Gain",
        _GAIN,
        "average.process_average",
        attrgetter("g"),
        "control.gain",
        ignores_discount=True,
    ),
    Quantity(
        "bias",
        RewardProcess,
        "Bias",
        _BIAS,
        "average.process_average",
        attrgetter("h"),
        "control.bias",
        ignores_discount=True,
    ),
    Quantity(
        "gain",
        DecisionProcess,
        "Gain of the policy",
        _GAIN,
        "average.policy_average",
        attrgetter("average.g"),
        "control.gain",
        (POLICY,),
        ignores_discount=True,
    ),
    Quantity(
        "bias",
        DecisionProcess,
        "Bias of the policy",
        _BIAS,
        "average.policy_average",
        attrgetter("average.h"),
        "control.bias",
        (POLICY,),
        ignores_discount=True,
    ),
    Quantity(
        "optimal_gain",
        DecisionProcess,
        "Optimal gain",
        "The best long-run mean reward of a step, by start state. The discount plays no part.",
        "optimal.optimal_gain_values",
        lambda cases: cases.value(attrgetter("v")),
        "control.optimal_gain",
        ignores_discount=True,
    ),
    Quantity(
        "optimal_gain_policy",
        DecisionProcess,
        "Policy with the optimal gain",
        "In each state the first action such that the policy earns the optimal gain everywhere.",
        "optimal.optimal_gain",
        lambda cases: cases.value(attrgetter("policy")),
        "control.optimal_gain_policy",
        confirms=True,
        ignores_discount=True,
    ),
)
