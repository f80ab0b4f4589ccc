"""The table's rows for hidden Markov models."""

from __future__ import annotations

from markov_exact.models.chains import HiddenChain
from markov_exact.questions.chain_parameters import ALGORITHM, OBSERVATIONS
from markov_exact.questions.quantity import Quantity

ROWS = (
    Quantity(
        "likelihood",
        HiddenChain,
        "Likelihood of the observations",
        "The initial law is that of the state which emits the first observation.",
        "hidden.forward",
        lambda work: work.likelihood,
        "hidden.likelihood",
        (OBSERVATIONS,),
        in_report=True,
    ),
    Quantity(
        "filtering",
        HiddenChain,
        "Filtering",
        "Row n is the law of the state at observation n, given the observations up to it.",
        "hidden.possible",
        lambda work: work.filtered,
        "hidden.filtering",
        (OBSERVATIONS,),
    ),
    Quantity(
        "smoothing",
        HiddenChain,
        "Smoothing",
        "Row n is the law of the state at observation n, given all the observations.",
        "hidden.possible",
        lambda work: work.smoothed,
        "hidden.smoothing",
        (OBSERVATIONS,),
    ),
    Quantity(
        "viterbi",
        HiddenChain,
        "Most probable path",
        "Its probability is joint with the observations; any paths that tie are listed too.",
        "hidden.viterbi",
        lambda work: work.value,
        "hidden.viterbi",
        (OBSERVATIONS,),
        in_report=True,
    ),
    Quantity(
        "trellis",
        HiddenChain,
        "Trellis",
        "The unscaled table of an algorithm, with a row for each observation, counted from 1.",
        "hidden.trellis",
        lambda work: work.table,
        "hidden.trellis",
        (OBSERVATIONS, ALGORITHM),
    ),
)
