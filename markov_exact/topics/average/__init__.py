"""Average reward: gain and bias."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import POLICY
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.average import explain, floats, mistakes, theory
    from markov_exact.topics.average.theory import Average
else:
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")

GAIN: Quantity[Average] = Quantity(
    name="gain",
    known_as="average_reward average_cost",
    kind=RewardProcess,
    title="Gain",
    convention="The long-run mean reward of a step, by start state. The discount plays no part.",
    entries=Entries(("start",), "the gain from {start}"),
    exact=theory.process_average,
    value=lambda work: work.g,
    floats=floats.gain,
    explain=explain.gain,
    steps=mistakes.gain,
    measure="gain",
    ignores_discount=True,
)

BIAS: Quantity[Average] = Quantity(
    name="bias",
    kind=RewardProcess,
    title="Bias",
    convention="The h with g + h = r + P h and stationary mean 0. The discount plays no part.",
    entries=Entries(("start",), "the bias of {start}"),
    exact=theory.process_average,
    value=lambda work: work.h,
    floats=floats.bias,
    explain=explain.bias,
    steps=mistakes.bias,
    measure="bias",
    ignores_discount=True,
)

POLICY_GAIN = replace(
    GAIN,
    kind=DecisionProcess,
    title="Gain of the policy",
    parameters=(POLICY,),
    entries=Entries(("start",), "the gain from {start} under the policy {policy}"),
)

POLICY_BIAS = replace(
    BIAS,
    kind=DecisionProcess,
    title="Bias of the policy",
    parameters=(POLICY,),
    entries=Entries(("start",), "the bias of {start} under the policy {policy}"),
)
