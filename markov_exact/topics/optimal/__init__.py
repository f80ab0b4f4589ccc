"""Optimal values and policies, and policy iteration."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from markov_exact.algebra.values import Value
from markov_exact.models.processes import DecisionProcess
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import POLICY
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.question import Question, ask
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.plots import regions
    from markov_exact.theory.cases import Cases
    from markov_exact.topics.average import mistakes as average_mistakes
    from markov_exact.topics.optimal import (
        equations,
        explain,
        explain_gain,
        floats,
        mistakes,
        mistakes_in_policies,
        plots,
        theory,
    )
    from markov_exact.topics.optimal.theory import ActionGap, Optimum, PolicyIteration
    from markov_exact.topics.thresholds import (
        areas,
        explain_areas,
        mistakes_in_areas,
        plots_of_areas,
    )
else:
    equations = OnDemand("markov_exact.topics.optimal.equations")
    explain, explain_gain, floats, mistakes, mistakes_in_policies, plots, theory = on_demand(
        __name__, "explain explain_gain floats mistakes mistakes_in_policies plots theory"
    )
    average_mistakes = OnDemand("markov_exact.topics.average.mistakes")
    areas, explain_areas, mistakes_in_areas, plots_of_areas = on_demand(
        "markov_exact.topics.thresholds", "areas explain_areas mistakes_in_areas plots_of_areas"
    )
    regions = OnDemand("markov_exact.plots.regions")


def _optimal_values(question: Question) -> Value:
    return ask(question.model, "optimal_values").solve().value


def _optimal_actions(question: Question) -> Value:
    return {} if question.symbols else ask(question.model, "optimal_actions").solve().value


_in_several_symbols = partial(
    Quantity.also,
    kind=lambda: areas.Areas,
    steps=mistakes_in_areas.optimum,
    plot=plots_of_areas.policy_map,
)

OPTIMAL_VALUES: Quantity[Cases[Optimum]] = Quantity(
    name="optimal_values",
    known_as="solve optimal_value_function v_star vstar",
    kind=DecisionProcess,
    title="Optimal values",
    convention="The best value of each state over stationary policies; the first reward is "
    "undiscounted.",
    entries=Entries(("start",), "the optimal value of {start}"),
    exact=partial(theory.optimal, ties=False),
    value=lambda cases: cases.value(lambda work: work.v),
    equations=equations.optimal_values,
    floats=floats.optimal_values,
    explain=explain.optimal_values,
    methods=("policy-iteration", "verify"),
    steps=mistakes.optimal_values,
    actions_behind=_optimal_actions,
    measure="value",
    in_report=True,
)

OPTIMAL_Q_VALUES: Quantity[Cases[Optimum]] = Quantity(
    name="optimal_q_values",
    known_as="q_star qstar",
    kind=DecisionProcess,
    title="Optimal action values",
    convention="The value of taking an action once and acting optimally afterwards.",
    entries=Entries(
        ("start", "action"), "the optimal value of taking {action} in {start}", averages=False
    ),
    exact=partial(theory.optimal, ties=False),
    value=lambda cases: cases.value(lambda work: work.q),
    floats=floats.optimal_q_values,
    explain=explain.optimal_q_values,
    methods=("policy-iteration", "verify"),
    steps=mistakes.optimal_q_values,
    measure="value",
)

OPTIMAL_ACTIONS: Quantity[Cases[Optimum]] = Quantity(
    name="optimal_actions",
    kind=DecisionProcess,
    title="Optimal actions",
    convention="Every action whose optimal action value is the best in its state.",
    entries=Entries(("state",), "every optimal action in {state}"),
    exact=theory.optimal,
    value=lambda cases: cases.value(lambda work: work.actions),
    floats=floats.optimal_actions,
    explain=explain.optimal_actions,
    methods=("policy-iteration", "verify"),
    steps=mistakes_in_policies.optimal_actions,
    values_behind=_optimal_values,
    plot=regions.best_actions,
    in_report=True,
    confirms=True,
)

OPTIMAL_POLICY: Quantity[Cases[Optimum]] = Quantity(
    name="optimal_policy",
    known_as="best_policy pi_star policy",
    kind=DecisionProcess,
    title="Optimal policy",
    convention="In each state the first action such that the policy really earns the optimal "
    "values.",
    entries=Entries(("state",), "the action of an optimal policy in {state}"),
    exact=theory.optimal,
    value=lambda cases: cases.value(lambda work: work.policy),
    floats=floats.optimal_policy,
    explain=explain.optimal_policy,
    methods=("policy-iteration", "verify"),
    steps=mistakes_in_policies.optimal_policy,
    values_behind=_optimal_values,
    plot=regions.best_actions,
    confirms=True,
)

OPTIMAL_VALUES = _in_several_symbols(
    OPTIMAL_VALUES, exact=partial(areas.optimal, ties=False), explain=explain_areas.optimal_values
)
OPTIMAL_Q_VALUES = _in_several_symbols(
    OPTIMAL_Q_VALUES,
    exact=partial(areas.optimal, ties=False),
    explain=explain_areas.optimal_q_values,
)
OPTIMAL_ACTIONS = _in_several_symbols(
    OPTIMAL_ACTIONS,
    exact=areas.optimal,
    value=areas.optimal_actions,
    explain=explain_areas.optimal_actions,
)
OPTIMAL_POLICY = _in_several_symbols(
    OPTIMAL_POLICY,
    exact=areas.optimal,
    explain=explain_areas.optimal_policy,
    steps=mistakes_in_areas.optimal_policy,
)

ACTION_GAP: Quantity[Cases[ActionGap]] = Quantity(
    name="action_gap",
    kind=DecisionProcess,
    title="Action gap",
    convention="How much worse the second-best action is than the best, where a state has a "
    "choice.",
    entries=Entries(("state",), "the gap between the two best actions in {state}"),
    exact=theory.action_gap,
    value=lambda cases: cases.value(lambda work: work.gap),
    floats=floats.action_gap,
    explain=explain.action_gap,
    methods=("policy-iteration", "verify"),
)

POLICY_ITERATION: Quantity[PolicyIteration] = Quantity(
    name="policy_iteration",
    kind=DecisionProcess,
    title="Policy iteration",
    convention="From a policy, or from each state's first action; on a tie a state keeps its "
    "action.",
    parameters=(POLICY.optional(),),
    exact=theory.policy_iteration,
    value=lambda work: dict(work.rounds[-1].improved),
    floats=floats.optimal_policy,
    explain=explain.iterating_policies,
    steps=mistakes_in_policies.policy_iteration,
    values_behind=_optimal_values,
    plot=plots.policy_iteration,
    measure="value",
    confirms=True,
)

OPTIMAL_GAIN: Quantity[Cases[Optimum]] = Quantity(
    name="optimal_gain",
    kind=DecisionProcess,
    title="Optimal gain",
    convention="The best long-run mean reward of a step, by start state. The discount plays no "
    "part.",
    entries=Entries(("start",), "the optimal gain from {start}"),
    exact=partial(theory.optimal_gain, ties=False),
    value=lambda cases: cases.value(lambda work: work.v),
    floats=floats.optimal_gain,
    explain=explain_gain.optimal_gain,
    steps=average_mistakes.gain,
    measure="gain",
    ignores_discount=True,
)

OPTIMAL_GAIN_POLICY: Quantity[Cases[Optimum]] = Quantity(
    name="optimal_gain_policy",
    kind=DecisionProcess,
    title="Policy with the optimal gain",
    convention="In each state the first action such that the policy earns the optimal gain "
    "everywhere.",
    exact=theory.optimal_gain,
    value=lambda cases: cases.value(lambda work: work.policy),
    floats=floats.optimal_gain_policy,
    explain=partial(explain_gain.optimal_gain, wants_policy=True),
    steps=mistakes_in_policies.optimal_gain_policy,
    plot=regions.best_actions,
    confirms=True,
    ignores_discount=True,
)
