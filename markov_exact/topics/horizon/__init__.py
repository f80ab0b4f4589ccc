"""A finite horizon, by backward induction."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.decision_parameters import HORIZON, SCHEDULE, TERMINAL
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import POLICY
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics.settling import for_any_number

if TYPE_CHECKING:
    from markov_exact.theory.cases import Cases
    from markov_exact.topics.horizon import explain, floats, mistakes, plots, theory
    from markov_exact.topics.horizon.theory import Horizon
    from markov_exact.topics.sweeps import mistakes as sweeps_mistakes
else:
    explain, floats, mistakes, plots, theory = on_demand(
        __name__, "explain floats mistakes plots theory"
    )
    sweeps_mistakes = OnDemand("markov_exact.topics.sweeps.mistakes")

FINITE_HORIZON_VALUES: Quantity[Cases[Horizon]] = Quantity(
    name="finite_horizon_values",
    known_as="backward_induction finite_horizon dynamic_programming",
    kind=RewardProcess,
    title="Finite-horizon values",
    convention=(
        "So many discounted rewards, and then the terminal one; optimal unless a policy is given."
    ),
    parameters=(HORIZON, TERMINAL),
    entries=Entries(("start",), "the value of {start} with {horizon:step} to go"),
    exact=theory.backward_induction,
    value=lambda cases: cases.value(lambda work: work.v),
    floats=floats.finite_horizon_values,
    explain=explain.finite_horizon,
    steps=sweeps_mistakes.sweeps,
    plot=plots.by_horizon,
    measure="value",
)

POLICY_FINITE_HORIZON_VALUES = replace(
    FINITE_HORIZON_VALUES,
    kind=DecisionProcess,
    parameters=(HORIZON, TERMINAL, POLICY.optional(), SCHEDULE),
)

FINITE_HORIZON_POLICY: Quantity[Cases[Horizon]] = Quantity(
    name="finite_horizon_policy",
    kind=DecisionProcess,
    title="Finite-horizon policy",
    convention="Every best action by time, from 0 for the first step, and by state.",
    parameters=(HORIZON, TERMINAL),
    entries=Entries(("time", "state"), "every best action in {state} at time {time}"),
    exact=partial(theory.backward_induction, ties=True),
    value=lambda cases: cases.value(lambda work: work.actions),
    floats=floats.finite_horizon_policy,
    explain=partial(explain.finite_horizon, wants_policy=True),
    steps=mistakes.finite_horizon_policy,
    plot=plots.actions_by_time,
    rows="time",
    numbers_rows=True,
    confirms=True,
)

FINITE_HORIZON_VALUES = for_any_number(FINITE_HORIZON_VALUES, HORIZON)
POLICY_FINITE_HORIZON_VALUES = for_any_number(POLICY_FINITE_HORIZON_VALUES, HORIZON)
FINITE_HORIZON_POLICY = for_any_number(FINITE_HORIZON_POLICY, HORIZON, actions=True)
