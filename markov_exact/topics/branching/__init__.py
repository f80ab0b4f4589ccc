"""Branching processes: extinction, the size of a generation, and total progeny."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.branching import Branching
from markov_exact.questions.chain_parameters import Z
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import STEPS, read_repeats
from markov_exact.questions.quantity import Parameter, Quantity

if TYPE_CHECKING:
    from markov_exact.topics.branching import explain, floats, mistakes, plots, theory
else:
    explain, floats, mistakes, plots, theory = on_demand(
        __name__, "explain floats mistakes plots theory"
    )

_S = Z.optional("s")
_SIZE = Parameter("size", "A number of individuals.", read_repeats)

EXTINCTION_PROBABILITY: Quantity[theory.Found] = Quantity(
    name="extinction_probability",
    kind=Branching,
    title="Probability of extinction",
    convention="That some generation is empty; or, with `steps`, that this one is.",
    parameters=(STEPS.optional(),),
    exact=theory.extinction_probability,
    value=lambda work: work.value,
    floats=floats.extinction_probability,
    explain=explain.extinction_probability,
    steps=mistakes.extinction_probability,
    plot=plots.fixed_point,
    measure="probability",
    in_report=True,
)

MEAN: Quantity[theory.Found] = Quantity(
    name="mean",
    kind=Branching,
    title="Mean size of a generation",
    convention="The founders are generation 0.",
    parameters=(STEPS,),
    exact=theory.mean,
    value=lambda work: work.value,
    floats=floats.mean,
    explain=explain.mean,
    steps=mistakes.steps,
    measure="mean",
    in_report=True,
)

VARIANCE = replace(
    MEAN,
    name="variance",
    title="Variance of the size of a generation",
    exact=theory.variance,
    floats=floats.variance,
    explain=explain.variance,
    measure="variance",
)

GENERATING_FUNCTION: Quantity[theory.Found] = Quantity(
    name="generating_function",
    kind=Branching,
    title="Generating function of a generation",
    convention="The mean of s to the power of its size; the founders are generation 0.",
    parameters=(STEPS.optional(1), _S),
    exact=theory.generating_function,
    value=lambda work: work.value,
    floats=floats.generating_function,
    explain=explain.generating_function,
)

TOTAL_PROGENY: Quantity[theory.Found] = Quantity(
    name="total_progeny",
    kind=Branching,
    title="Mean total progeny",
    convention="The mean number of individuals that ever live, the founders included.",
    exact=theory.total_progeny,
    value=lambda work: work.value,
    floats=floats.total_progeny,
    explain=explain.total_progeny,
    steps=mistakes.total_progeny,
    measure="mean",
    may_be_infinite=True,
    in_report=True,
)

PROGENY_PROBABILITY: Quantity[theory.Found] = Quantity(
    name="progeny_probability",
    kind=Branching,
    title="Probability of a total progeny",
    convention="That exactly so many individuals ever live, the founders included.",
    parameters=(_SIZE,),
    exact=theory.progeny_probability,
    value=lambda work: work.value,
    floats=floats.progeny_probability,
    explain=explain.progeny_probability,
    measure="probability",
)

PROGENY_GENERATING_FUNCTION: Quantity[theory.Found] = Quantity(
    name="progeny_generating_function",
    kind=Branching,
    title="Generating function of the total progeny",
    convention="The founders count; a line that never ends adds nothing.",
    parameters=(_S,),
    exact=theory.progeny_generating_function,
    value=lambda work: work.value,
    floats=floats.progeny_generating_function,
    explain=explain.progeny_generating_function,
)
