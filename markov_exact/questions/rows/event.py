"""The table's rows for the long run of a chain, for events, and for moments."""

from __future__ import annotations

from markov_exact.models.chains import Chain
from markov_exact.questions.chain_parameters import EVENT, FUNCTION, GIVEN, LAG, PARTITION
from markov_exact.questions.parameters import START, STATE, STEPS
from markov_exact.questions.quantity import Quantity

ROWS = (
    Quantity(
        "cyclic_classes",
        Chain,
        "Cyclic classes",
        "The parts of a class in the order of their visits, from the one with the first state.",
        "structure.period",
        lambda work: work.cyclic_classes,
        "structure.cyclic_classes",
        (STATE.optional(),),
    ),
    Quantity(
        "limit",
        Chain,
        "Limiting probabilities",
        "The limit of the law at time n, from each state (row) or from the start.",
        "long_run.limit",
        lambda work: work.value,
        "long_run.limit",
        (START.optional(),),
    ),
    Quantity(
        "time_average",
        Chain,
        "Long-run shares of time",
        "The limit of the mean share of the first n steps spent in each state; it always exists.",
        "long_run.time_average",
        lambda work: work.value,
        "long_run.time_average",
        (START.optional(),),
    ),
    Quantity(
        "probability",
        Chain,
        "Probability of an event",
        "An event names the states allowed at some times; the start is the law at time 0.",
        "events.probability",
        lambda work: work.probability,
        "events.probability",
        (EVENT, GIVEN, START.optional()),
    ),
    Quantity(
        "mean",
        Chain,
        "Mean of a function of the state",
        "The mean of the function at the state after the steps; the start is the law at time 0.",
        "events.mean",
        lambda work: work.value,
        "events.mean",
        (START, STEPS, FUNCTION),
    ),
    Quantity(
        "variance",
        Chain,
        "Variance of a function of the state",
        "The variance of the function at the state after the steps.",
        "events.variance",
        lambda work: work.value,
        "events.variance",
        (START, STEPS, FUNCTION),
    ),
    Quantity(
        "covariance",
        Chain,
        "Covariance of a function of the state",
        "The covariance of the function after the steps, and a lag of further steps later.",
        "events.covariance",
        lambda work: work.value,
        "events.covariance",
        (START, STEPS, LAG, FUNCTION),
    ),
    Quantity(
        "is_lumpable",
        Chain,
        "Is the chain lumpable?",
        "It is if all states of a block have the same probability of a step into each block.",
        "new_chains.lumping",
        lambda work: work.clash is None,
        "chains.is_lumpable",
        (PARTITION,),
    ),
)
