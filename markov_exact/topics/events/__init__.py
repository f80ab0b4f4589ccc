"""Events about several times, and moments."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.chain_parameters import (
    EVENT,
    FUNCTION,
    GIVEN,
    LAG,
    TIMED_EVENT,
    TIMED_GIVEN,
)
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import START, STEPS
from markov_exact.questions.quantity import Quantity

if TYPE_CHECKING:
    from markov_exact.marking import slips
    from markov_exact.plots import histories
    from markov_exact.topics.events import explain, explain_continuous, floats, mistakes, theory
else:
    explain, explain_continuous, floats, mistakes, theory = on_demand(
        __name__, "explain explain_continuous floats mistakes theory"
    )
    histories = OnDemand("markov_exact.plots.histories")
    slips = OnDemand("markov_exact.marking.slips")

PROBABILITY: Quantity[theory.EventProbability] = Quantity(
    name="probability",
    kind=Chain,
    title="Probability of an event",
    convention="An event names the states allowed at some times; the start is the distribution at "
    "time 0.",
    parameters=(EVENT, GIVEN, START.optional()),
    exact=theory.probability,
    value=lambda work: work.probability,
    floats=floats.probability,
    explain=explain.probability,
    steps=mistakes.probability,
    measure="probability",
)

MEAN: Quantity[theory.Moments] = Quantity(
    name="mean",
    kind=Chain,
    title="Mean of a function of the state",
    convention="The mean of the function at the state after the steps; the start is the "
    "distribution at time 0.",
    parameters=(START, STEPS, FUNCTION),
    exact=theory.mean,
    value=lambda work: work.value,
    floats=floats.mean,
    explain=explain.mean,
    steps=slips.sums_along_paths,
    plot=histories.solved_at_each_step,
    measure="mean",
)

VARIANCE = replace(
    MEAN,
    name="variance",
    title="Variance of a function of the state",
    convention="The variance of the function at the state after the steps.",
    exact=theory.variance,
    floats=floats.variance,
    explain=explain.variance,
    steps=mistakes.variance,
    measure="variance",
)

COVARIANCE: Quantity[theory.Moments] = Quantity(
    name="covariance",
    kind=Chain,
    title="Covariance of a function of the state",
    convention="The covariance of the function after the steps, and a lag of further steps later.",
    parameters=(START, STEPS, LAG, FUNCTION),
    exact=theory.covariance,
    value=lambda work: work.value,
    floats=floats.covariance,
    explain=explain.covariance,
    steps=slips.sums_along_paths,
)


CONTINUOUS_PROBABILITY: Quantity[theory.TimedProbability] = Quantity(
    name="probability",
    kind=ContinuousChain,
    title="Probability of an event",
    convention="An event names the states allowed at some times, such as 2, or s and s + t.",
    parameters=(TIMED_EVENT, TIMED_GIVEN, START.optional()),
    exact=theory.continuous_probability,
    value=lambda work: work.probability,
    floats=floats.continuous_probability,
    explain=explain_continuous.probability,
    steps=mistakes.probability,
    measure="probability",
)
