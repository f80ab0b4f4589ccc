"""The fundamental matrix, and where and when the chain is absorbed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.algebra.values import Group
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics.continuous import settled_by_the_jumps
from markov_exact.topics.hitting import ROUTES

if TYPE_CHECKING:
    from markov_exact.topics.absorption import equations, explain, floats, mistakes, theory
    from markov_exact.topics.hitting import mistakes as hitting_mistakes
    from markov_exact.topics.hitting.theory import HittingTime
else:
    equations, explain, floats, mistakes, theory = on_demand(
        __name__, "equations explain floats mistakes theory"
    )
    hitting_mistakes = OnDemand("markov_exact.topics.hitting.mistakes")

FUNDAMENTAL: Quantity[theory.Fundamental] = Quantity(
    name="fundamental",
    known_as="fundamental_matrix n",
    kind=Chain,
    title="Fundamental matrix",
    convention="The mean visits to each transient state (column) from each (row); time 0 counts.",
    entries=Entries(
        ("start", "state"),
        "the mean number of visits to {state} from {start}",
        adds=True,
        omitted=lambda *_: 0,
    ),
    exact=theory.fundamental,
    value=lambda work: work.N,
    equations=equations.fundamental,
    floats=floats.fundamental,
    explain=explain.fundamental_matrix,
    steps=mistakes.fundamental,
    measure="mean visits",
    in_report=True,
    is_square=True,
)

ABSORPTION: Quantity[theory.Absorption] = Quantity(
    name="absorption",
    known_as="absorption_probabilities absorption_probability absorbing_probabilities",
    kind=Chain,
    title="Absorption probabilities",
    convention="The probability of ending in each closed class (column) from each transient "
    "state (row).",
    entries=Entries(
        ("start", "end"),
        "the probability that the chain, from {start}, is absorbed in {end}",
        omitted=lambda s, end: s == end or (isinstance(end, Group) and s in end),
    ),
    exact=theory.absorption,
    value=lambda work: work.B,
    equations=equations.absorption,
    floats=floats.absorption,
    explain=explain.absorption,
    methods=("fundamental", *ROUTES),
    steps=mistakes.absorption,
    measure="probability",
    in_report=True,
)

ABSORPTION_TIME: Quantity[theory.AbsorptionTime] = Quantity(
    name="absorption_time",
    known_as="time_to_absorption steps_to_absorption",
    kind=Chain,
    title="Mean time to absorption",
    convention="The mean number of steps from each transient state until a closed class is "
    "entered.",
    entries=Entries(
        ("start",), "the mean number of steps from {start} until absorption", omitted=lambda *_: 0
    ),
    exact=theory.absorption_time,
    value=lambda work: work.t,
    equations=equations.absorption_time,
    floats=floats.absorption_time,
    explain=explain.absorption_time,
    methods=("fundamental", *ROUTES),
    steps=mistakes.absorption_time,
    measure="mean time",
    in_report=True,
)

ABSORPTION_TIME_VARIANCE: Quantity[theory.AbsorptionVariance] = Quantity(
    name="absorption_time_variance",
    kind=Chain,
    title="Variance of the time to absorption",
    convention="The variance of the number of steps until a closed class is entered.",
    entries=Entries(
        ("start",),
        "the variance of the number of steps from {start} until absorption",
        averages=False,
        omitted=lambda *_: 0,
    ),
    exact=theory.absorption_time_variance,
    value=lambda work: work.variance,
    floats=floats.absorption_time_variance,
    explain=explain.absorption_time_variance,
    methods=("fundamental", *ROUTES),
    steps=mistakes.absorption_time_variance,
    measure="variance",
)

CONTINUOUS_ABSORPTION_TIME: Quantity[HittingTime] = Quantity(
    name="absorption_time",
    kind=ContinuousChain,
    title="Mean time to absorption",
    convention="The mean time from each transient state until a closed class is entered.",
    entries=Entries(
        ("start",), "the mean time from {start} until absorption", omitted=lambda *_: 0
    ),
    exact=theory.continuous_absorption_time,
    value=lambda work: work.k.on(work.Q.labels),
    equations=equations.continuous_absorption_time,
    floats=floats.continuous_absorption_time,
    explain=explain.continuous_absorption_time,
    methods=ROUTES,
    steps=hitting_mistakes.continuous_times,
    measure="mean time",
    in_report=True,
)

CONTINUOUS_ABSORPTION = settled_by_the_jumps(ABSORPTION)
