"""Discounted occupancy."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import NORMALIZED, POLICY, START
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.occupancy import equations, explain, floats, mistakes, theory
    from markov_exact.topics.occupancy.theory import Occupancy
else:
    equations, explain, floats, mistakes, theory = on_demand(
        __name__, "equations explain floats mistakes theory"
    )

OCCUPANCY: Quantity[Occupancy] = Quantity(
    name="occupancy",
    kind=RewardProcess,
    title="Discounted occupancy",
    convention="Discounted mean visits to each state, from time 0; normalised, they add up to 1.",
    parameters=(START, NORMALIZED),
    entries=Entries(
        ("start", "state"), "the discounted occupancy of {state} from {start}", adds=True
    ),
    exact=theory.occupancy,
    value=lambda work: work.d,
    equations=equations.occupancy,
    floats=floats.occupancy,
    explain=explain.occupancy,
    steps=mistakes.occupancy,
    measure="occupancy",
)

POLICY_OCCUPANCY = replace(
    OCCUPANCY,
    kind=DecisionProcess,
    title="Discounted occupancy under the policy",
    parameters=(START, POLICY, NORMALIZED),
    entries=Entries(
        ("start", "state"),
        "the discounted occupancy of {state} from {start} under the policy {policy}",
        adds=True,
    ),
)

STATE_ACTION_OCCUPANCY: Quantity[Occupancy] = Quantity(
    name="state_action_occupancy",
    kind=DecisionProcess,
    title="Discounted state-action occupancy",
    convention="A state's occupancy times the probability of the action; terminal states are "
    "left out.",
    parameters=(START, POLICY, NORMALIZED),
    exact=theory.occupancy,
    value=lambda work: work.table,
    floats=floats.state_action_occupancy,
    explain=explain.state_action_occupancy,
    steps=mistakes.state_action_occupancy,
    measure="occupancy",
)
