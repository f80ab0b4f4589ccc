"""The variance, distribution and generating function of a hitting time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain
from markov_exact.questions.chain_parameters import Z
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import AVOID, STEPS, TARGET
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.marking import slips
    from markov_exact.plots import histories
    from markov_exact.topics.hitting_distribution import explain, floats, mistakes, theory
else:
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")
    histories = OnDemand("markov_exact.plots.histories")
    slips = OnDemand("markov_exact.marking.slips")

HITTING_TIME_VARIANCE: Quantity[theory.HittingVariance] = Quantity(
    name="hitting_time_variance",
    kind=Chain,
    title="Variances of the hitting times",
    convention="The variance of the number of steps to the target; infinite where it may be "
    "missed.",
    parameters=(TARGET,),
    entries=Entries(
        ("start",), "the variance of the number of steps from {start} to {target}", averages=False
    ),
    exact=theory.hitting_time_variance,
    value=lambda work: work.variance,
    floats=floats.hitting_time_variance,
    explain=explain.variance,
    steps=mistakes.hitting_time_variance,
    measure="variance",
    may_be_infinite=True,
)

HITTING_TIME_DISTRIBUTION: Quantity[theory.HittingDistribution] = Quantity(
    name="hitting_time_distribution",
    kind=Chain,
    title="Distribution of the hitting time",
    convention="The probability of first being in the target after exactly the steps; time 0 "
    "counts.",
    parameters=(TARGET, STEPS),
    entries=Entries(
        ("start",),
        "the probability that the chain, from {start}, first reaches {target} at time {steps}",
    ),
    exact=theory.hitting_time_distribution,
    value=lambda work: work.chances,
    floats=floats.hitting_time_distribution,
    explain=explain.distribution,
    steps=slips.sums_along_paths,
    plot=histories.solved_at_each_step,
    measure="probability",
)

HITTING_TIME_GENERATING_FUNCTION: Quantity[theory.GeneratingFunction] = Quantity(
    name="hitting_time_generating_function",
    kind=Chain,
    title="Generating function of the hitting time",
    convention="The sum of zⁿ times the probability that the target is first reached at time n "
    "≥ 0.",
    parameters=(TARGET, Z),
    entries=Entries(
        ("start",), "the generating function of the number of steps from {start} to {target}"
    ),
    exact=theory.hitting_time_generating_function,
    value=lambda work: work.G,
    floats=floats.hitting_time_generating_function,
    explain=explain.generating_function,
    steps=mistakes.hitting_time_generating_function,
)

CONDITIONAL_HITTING_TIME: Quantity[theory.ConditionalTime] = Quantity(
    name="conditional_hitting_time",
    kind=Chain,
    title="Mean hitting times, given a hit",
    convention="The mean steps to the target, given that it is reached before any state to avoid.",
    parameters=(TARGET, AVOID),
    entries=Entries(
        ("start",),
        "the mean number of steps from {start} to {target} among the runs that get there[ "
        "before {avoid}]",
        averages=False,
    ),
    exact=theory.conditional_hitting_time,
    value=lambda work: work.time,
    floats=floats.conditional_hitting_time,
    explain=explain.conditional_time,
    steps=mistakes.conditional_hitting_time,
    measure="mean time",
)
