"""First-step analysis: whether and when the chain reaches a target."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import AVOID, TARGET
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics.continuous import settled_by_the_jumps

if TYPE_CHECKING:
    from markov_exact.topics.hitting import equations, explain, floats, mistakes, theory
    from markov_exact.topics.hitting.theory import HittingProbability, HittingTime
else:
    equations = OnDemand("markov_exact.topics.hitting.equations")
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")

ROUTES = (
    "difference-equation",
    "passage-times",
    "martingale",
    "symmetry",
    "first-step",
    "elimination",
)

HITTING_PROBABILITY: Quantity[HittingProbability] = Quantity(
    name="hitting_probability",
    known_as="reachability reach_probability first_passage_probability",
    kind=Chain,
    title="Hitting probabilities",
    convention="The probability of reaching the target, before any state to avoid; time 0 counts.",
    parameters=(TARGET, AVOID),
    entries=Entries(
        ("start",),
        "the probability that the chain, from {start}, reaches {target}[ before {avoid}]",
    ),
    exact=theory.hitting_probability,
    value=lambda work: work.h,
    equations=equations.hitting_probability,
    floats=floats.hitting_probability,
    explain=explain.hitting_probability,
    methods=ROUTES,
    steps=mistakes.hitting_probability,
    measure="probability",
)

HITTING_TIME: Quantity[HittingTime] = Quantity(
    name="hitting_time",
    known_as="first_passage_time time_to steps_to duration",
    kind=Chain,
    title="Mean hitting times",
    convention="The mean number of steps to the target: 0 on it, and infinite where it may be "
    "missed.",
    parameters=(TARGET,),
    entries=Entries(
        ("start",), "the mean number of steps from {start} until the chain reaches {target}"
    ),
    exact=theory.hitting_time,
    value=lambda work: work.k,
    equations=equations.hitting_time,
    floats=floats.hitting_time,
    explain=explain.hitting_time,
    methods=ROUTES,
    steps=mistakes.hitting_time,
    measure="mean time",
    may_be_infinite=True,
)

CONTINUOUS_HITTING_TIME = replace(
    HITTING_TIME,
    kind=ContinuousChain,
    convention="The mean time to the target: 0 on it, and infinite where it may be missed.",
    entries=Entries(("start",), "the mean time from {start} until the chain reaches {target}"),
    exact=theory.continuous_hitting_time,
    equations=equations.continuous_hitting_time,
    floats=floats.continuous_hitting_time,
    steps=mistakes.continuous_times,
)

CONTINUOUS_HITTING_PROBABILITY = settled_by_the_jumps(HITTING_PROBABILITY)
