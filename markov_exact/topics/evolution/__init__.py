"""Where the chain is after some steps, or at some time."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.chain_parameters import TIME
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import START, STEPS
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.evolution import explain, floats, mistakes, plots, theory
else:
    explain, floats, mistakes, plots, theory = on_demand(
        __name__, "explain floats mistakes plots theory"
    )

POWER: Quantity[theory.Evolution] = Quantity(
    name="power",
    known_as="n_step n_step_transition n_step_matrix matrix_power",
    kind=Chain,
    title="Transition probabilities over several steps",
    convention="A row is where the chain starts, and a column where it is after the steps.",
    parameters=(STEPS,),
    entries=Entries(
        ("start", "state"),
        "the probability of going from {start} to {state} in {steps:step}",
        adds=True,
    ),
    exact=theory.power,
    value=lambda work: work.value,
    floats=floats.power,
    explain=explain.power,
    steps=mistakes.power,
    measure="probability",
)

DISTRIBUTION: Quantity[theory.Evolution] = Quantity(
    name="distribution",
    kind=Chain,
    title="Distribution after several steps",
    convention="The start is the distribution at time 0.",
    parameters=(START, STEPS),
    entries=Entries(
        ("start", "state"),
        "the probability that the chain, from {start}, is in {state} after {steps:step}",
        adds=True,
    ),
    exact=theory.distribution,
    value=lambda work: work.value,
    floats=floats.distribution,
    explain=explain.distribution,
    steps=mistakes.distribution,
    plot=plots.distribution,
    measure="probability",
)

CONTINUOUS_TRANSITION_AT: Quantity[theory.Evolution] = Quantity(
    name="transition_at",
    known_as="expm transition_function power",
    kind=ContinuousChain,
    title="Transition probabilities at a time",
    convention="A row is where the chain starts, and a column where it is at the time.",
    parameters=(TIME,),
    entries=Entries(
        ("start", "state"),
        "the probability that the chain, from {start}, is in {state} at time {time}",
        adds=True,
    ),
    exact=theory.transition_at,
    value=lambda work: work.value,
    floats=floats.transition_at,
    explain=explain.power,
    steps=mistakes.transition_at,
    plot=plots.up_to_the_time,
    measure="probability",
)

CONTINUOUS_DISTRIBUTION = replace(
    DISTRIBUTION,
    kind=ContinuousChain,
    title="Distribution at a time",
    parameters=(START, TIME),
    entries=CONTINUOUS_TRANSITION_AT.entries,
    exact=theory.continuous_distribution,
    floats=floats.continuous_distribution,
    steps=mistakes.continuous_distribution,
)
