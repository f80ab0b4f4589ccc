"""Passage between all pairs of states, returns and visits."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import TARGET
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics import stationary
from markov_exact.topics.continuous import settled_by_the_jumps

if TYPE_CHECKING:
    from markov_exact.topics.hitting import equations
    from markov_exact.topics.passage import explain, floats, mistakes, theory
else:
    equations = OnDemand("markov_exact.topics.hitting.equations")
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")

MEAN_FIRST_PASSAGE: Quantity[theory.Passage] = Quantity(
    name="mean_first_passage",
    known_as="mfpt first_passage_times passage_times",
    kind=Chain,
    title="Mean first passage times",
    convention="The mean steps from each state (row) to each (column), with 0 on the diagonal.",
    entries=Entries(("start", "state"), "the mean number of steps from {start} to {state}"),
    exact=theory.mean_first_passage,
    value=lambda work: work.M,
    equations=equations.mean_first_passage,
    floats=floats.mean_first_passage,
    explain=explain.mean_first_passage,
    methods=("passage-times", "first-step", "fundamental"),
    steps=mistakes.mean_first_passage,
    measure="mean time",
    may_be_infinite=True,
)

COMMUTE_TIMES: Quantity[theory.Passage] = Quantity(
    name="commute_times",
    kind=Chain,
    title="Mean commute times",
    convention="The mean number of steps from one state to another and back.",
    entries=Entries(
        ("start", "state"), "the mean number of steps from {start} to {state} and back"
    ),
    exact=theory.mean_first_passage,
    value=lambda work: work.commutes,
    floats=floats.commute_times,
    explain=partial(explain.mean_first_passage, is_commute=True),
    methods=MEAN_FIRST_PASSAGE.methods,
    measure="mean time",
    may_be_infinite=True,
)

MEAN_RETURN_TIME: Quantity[theory.ReturnTimes] = Quantity(
    name="mean_return_time",
    known_as="return_time return_times recurrence_time recurrence_times",
    kind=Chain,
    title="Mean return times",
    convention="The mean steps, at least one, until the chain is back; infinite for a "
    "transient state.",
    entries=Entries(
        ("start",), "the mean number of steps from {start} until the chain is back there"
    ),
    exact=theory.mean_return_time,
    value=lambda work: work.times,
    floats=floats.mean_return_time,
    explain=explain.mean_return_time,
    methods=stationary.ROUTES,
    steps=mistakes.mean_return_time,
    measure="mean time",
    may_be_infinite=True,
)

RETURN_PROBABILITY: Quantity[theory.Visits] = Quantity(
    name="return_probability",
    kind=Chain,
    title="Return probabilities",
    convention="The probability of ever being back in a state after one step or more.",
    entries=Entries(("start",), "the probability that the chain, from {start}, ever returns there"),
    exact=theory.expected_visits,
    value=lambda work: work.returns,
    floats=floats.return_probability,
    explain=explain.return_probability,
    steps=mistakes.return_probability,
    measure="probability",
)

EXPECTED_VISITS: Quantity[theory.Visits] = Quantity(
    name="expected_visits",
    kind=Chain,
    title="Expected visits",
    convention="The mean visits to each state (column) from each (row) before any target; time "
    "0 counts.",
    parameters=(TARGET.optional(),),
    entries=Entries(
        ("start", "state"),
        "the mean number of visits to {state} from {start}[ before the chain reaches {target}]",
        adds=True,
    ),
    exact=theory.expected_visits,
    value=lambda work: work.visits,
    floats=floats.expected_visits,
    explain=explain.expected_visits,
    steps=mistakes.expected_visits,
    measure="mean visits",
    may_be_infinite=True,
)

ERGODIC_FUNDAMENTAL: Quantity[theory.Potential] = Quantity(
    name="ergodic_fundamental",
    kind=Chain,
    title="Fundamental matrix of an ergodic chain",
    convention="Z is the inverse of I - P + 1π, so each of its rows adds up to 1.",
    exact=theory.potential,
    value=lambda work: work.Z,
    floats=floats.ergodic_fundamental,
    explain=explain.ergodic_fundamental,
    steps=mistakes.ergodic_fundamental,
)

KEMENY: Quantity[theory.Potential] = Quantity(
    name="kemeny",
    known_as="kemeny_constant",
    kind=Chain,
    title="Kemeny's constant",
    convention="The mean steps to a state drawn from the stationary distribution; the start "
    "itself takes 0.",
    exact=theory.kemeny,
    value=lambda work: work.kemeny,
    floats=floats.kemeny,
    explain=explain.kemeny,
    steps=mistakes.kemeny,
    measure="mean time",
)


CONTINUOUS_MEAN_RETURN_TIME = replace(
    MEAN_RETURN_TIME,
    kind=ContinuousChain,
    convention="The mean time to leave a state and be back; infinite if it is transient or never "
    "left.",
    entries=Entries(("start",), "the mean time from {start} until the chain has left and is back"),
    explain=explain.continuous_mean_return_time,
    steps=mistakes.continuous_mean_return_time,
)

CONTINUOUS_RETURN_PROBABILITY = replace(
    settled_by_the_jumps(RETURN_PROBABILITY),
    convention="The probability of being back in a state after leaving it; 1 if it is never left.",
    floats=floats.return_probability,
)
