"""Limits and time averages."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.chain_parameters import FUNCTION
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import START
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics import stationary
from markov_exact.topics.continuous import ticking

if TYPE_CHECKING:
    from markov_exact.topics.long_run import explain, floats, mistakes, theory
else:
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")

LIMIT: Quantity[theory.LongRun] = Quantity(
    name="limit",
    known_as="limiting_distribution limit_distribution limiting_matrix limiting_probabilities",
    kind=Chain,
    title="Limiting probabilities",
    convention="The limit of the distribution at time n, from each state (row) or from the start.",
    parameters=(START.optional(),),
    entries=Entries(
        ("start", "state"), "the limiting probability of {state} from {start}", adds=True
    ),
    exact=theory.limit,
    value=lambda work: work.value,
    floats=floats.limit,
    explain=explain.limit,
    methods=stationary.ROUTES,
    steps=mistakes.limit,
    measure="probability",
)

TIME_AVERAGE: Quantity[theory.LongRun] = Quantity(
    name="time_average",
    kind=Chain,
    title="Long-run shares of time",
    convention="The limit of the mean share of the first n steps spent in each state; it "
    "always exists.",
    parameters=(START.optional(),),
    entries=Entries(
        ("start", "state"), "the long-run share of time in {state} from {start}", adds=True
    ),
    exact=theory.time_average,
    value=lambda work: work.value,
    floats=floats.time_average,
    explain=partial(explain.limit, is_average=True),
    methods=stationary.ROUTES,
    steps=mistakes.limit,
    measure="share of time",
)

CONTINUOUS_LIMIT = replace(
    LIMIT,
    kind=ContinuousChain,
    convention="The limit of the distribution at time t, from each state (row) or from the start.",
    exact=theory.time_average,  # continuous time has no periods
    floats=ticking(floats.limit),
)


LONG_RUN_MEAN: Quantity[theory.LongRunMean] = Quantity(
    name="long_run_mean",
    known_as="long_run_average stationary_mean expectation",
    kind=Chain,
    title="Long-run mean",
    convention="The sum of π(s) f(s); with several closed classes it needs a start.",
    parameters=(FUNCTION, START.optional()),
    exact=theory.long_run_mean,
    value=lambda work: work.mean,
    floats=floats.long_run_mean,
    explain=explain.long_run_mean,
    steps=mistakes.long_run_mean,
    measure="mean",
)

CONTINUOUS_LONG_RUN_MEAN = replace(
    LONG_RUN_MEAN, kind=ContinuousChain, floats=ticking(floats.long_run_mean)
)
