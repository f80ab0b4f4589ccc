"""The table's rows for continuous time."""

from __future__ import annotations

from dataclasses import replace

from markov_exact.models.chains import ContinuousChain
from markov_exact.questions.chain_parameters import RATE, TIME
from markov_exact.questions.parameters import START, TARGET
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.rows import chain

_SETTLED_BY_THE_JUMPS = (
    "classes",
    "recurrent_classes",
    "transient_states",
    "is_irreducible",
    "is_absorbing",
    "is_reversible",
    "absorption",
    "hitting_probability",
)

ROWS = (
    *(
        replace(
            row,
            kind=ContinuousChain,
            exact=f"continuous.{row.exact.partition('.')[2]}",
            floats=f"continuous.{row.name}",
        )
        for row in chain.ROWS
        if row.name in _SETTLED_BY_THE_JUMPS
    ),
    Quantity(
        "transition_at",
        ContinuousChain,
        "Transition probabilities at a time",
        "A row is where the chain starts, and a column where it is at the time.",
        "continuous.transition_at",
        lambda work: work.power,
        "continuous.transition_at",
        (TIME,),
    ),
    Quantity(
        "distribution",
        ContinuousChain,
        "Distribution at a time",
        "The start is the law at time 0.",
        "continuous.distribution",
        lambda work: work.distribution,
        "continuous.distribution",
        (START, TIME),
    ),
    Quantity(
        "stationary",
        ContinuousChain,
        "Stationary distribution",
        "The law that balances the flows of each state; it is unique if there is one closed class.",
        "continuous.stationary_law",
        lambda work: work.laws[0],
        "continuous.stationary",
        in_report=True,
    ),
    Quantity(
        "stationary_distributions",
        ContinuousChain,
        "Stationary distributions",
        "There is one for each closed class, and every other is a mixture of these.",
        "continuous.stationary_distributions",
        lambda work: work.laws,
        "continuous.stationary_distributions",
    ),
    Quantity(
        "limit",
        ContinuousChain,
        "Limiting probabilities",
        "The limit of the law at time t, from each state (row) or from the start.",
        "continuous.limit",
        lambda work: work.value,
        "continuous.limit",
        (START.optional(),),
    ),
    Quantity(
        "hitting_time",
        ContinuousChain,
        "Mean hitting times",
        "The mean time to the target: 0 on it, and infinite where it may be missed.",
        "continuous.hitting_time",
        lambda work: work.k,
        "continuous.hitting_time",
        (TARGET,),
    ),
    Quantity(
        "absorption_time",
        ContinuousChain,
        "Mean time to absorption",
        "The mean time from each transient state until a closed class is entered.",
        "continuous.absorption_time",
        lambda work: work.k.on(work.Q.labels),
        "continuous.absorption_time",
        in_report=True,
    ),
    Quantity(
        "eigenvalues",
        ContinuousChain,
        "Eigenvalues",
        "Those of the generator, listed as for a Markov chain.",
        "continuous.eigenvalues",
        lambda work: work.value,
        "continuous.eigenvalues",
        descending=True,
    ),
    Quantity(
        "jump_chain",
        ContinuousChain,
        "Jump chain",
        "The probabilities of the next state; a state that is never left steps to itself.",
        "continuous.jump_chain",
        lambda work: work.P,
        "continuous.jump_chain",
    ),
    Quantity(
        "uniformization",
        ContinuousChain,
        "Uniformised chain",
        "It is I + G/Λ, where the rate Λ is by default the largest at which a state is left.",
        "continuous.uniformization",
        lambda work: work.chain.P,
        "continuous.uniformization",
        (RATE.optional(),),
    ),
)
