"""Hidden Markov models."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.chains import HiddenChain
from markov_exact.questions.chain_parameters import ALGORITHM, OBSERVATIONS
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.hidden import explain, floats, mistakes, plots, theory
else:
    explain, floats, mistakes, plots, theory = on_demand(
        __name__, "explain floats mistakes plots theory"
    )

LIKELIHOOD: Quantity[theory.Trellis] = Quantity(
    name="likelihood",
    known_as="forward score",
    kind=HiddenChain,
    title="Likelihood of the observations",
    convention="The initial distribution is that of the state which emits the first observation.",
    parameters=(OBSERVATIONS,),
    exact=theory.forward,
    value=lambda work: work.likelihood,
    floats=floats.likelihood,
    explain=explain.likelihood,
    steps=mistakes.likelihood,
    measure="probability",
    in_report=True,
)

FILTERING: Quantity[theory.Trellis] = Quantity(
    name="filtering",
    kind=HiddenChain,
    title="Filtering",
    convention="Row n is the distribution of the state at observation n, given the observations "
    "up to it.",
    parameters=(OBSERVATIONS,),
    entries=Entries(
        ("time", "state"),
        "the probability of {state} at time {time}, given the observations up to then",
        adds=True,
    ),
    exact=theory.possible,
    value=lambda work: work.filtered,
    floats=floats.filtering,
    explain=explain.filtering,
    steps=mistakes.filtering,
    plot=plots.beliefs,
    measure="probability",
    rows="time",
    numbers_rows=True,
)

SMOOTHING = replace(
    FILTERING,
    name="smoothing",
    known_as="forward_backward posterior",
    title="Smoothing",
    convention="Row n is the distribution of the state at observation n, given all the "
    "observations.",
    entries=Entries(
        ("time", "state"),
        "the probability of {state} at time {time}, given all the observations",
        adds=True,
    ),
    value=lambda work: work.smoothed,
    floats=floats.smoothing,
    explain=explain.smoothing,
    steps=mistakes.smoothing,
)

VITERBI: Quantity[theory.Viterbi] = Quantity(
    name="viterbi",
    known_as="decode most_likely_path",
    kind=HiddenChain,
    title="Most probable path",
    convention="Its probability is joint with the observations; any paths that tie are listed too.",
    parameters=(OBSERVATIONS,),
    exact=theory.viterbi,
    value=lambda work: work.value,
    floats=floats.viterbi,
    explain=explain.viterbi,
    steps=mistakes.viterbi,
    plot=plots.best_path,
    in_report=True,
)

TRELLIS: Quantity[theory.TrellisTable] = Quantity(
    name="trellis",
    kind=HiddenChain,
    title="Trellis",
    convention="The unscaled table of an algorithm, with a row for each observation, counted "
    "from 1.",
    parameters=(OBSERVATIONS, ALGORITHM),
    exact=theory.trellis,
    value=lambda work: work.table,
    floats=floats.trellis,
    explain=explain.trellis,
    steps=mistakes.trellis,
    measure="probability",
    rows="time",
    numbers_rows=True,
)
