"""Stationary distributions and reversibility."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics.continuous import settled_by_the_jumps, ticking

if TYPE_CHECKING:
    from markov_exact.plots import answers as pictures
    from markov_exact.topics.stationary import (
        equations,
        explain,
        explain_reversibility,
        floats,
        mistakes,
        theory,
    )
else:
    equations, explain, explain_reversibility, floats, mistakes, theory = on_demand(
        __name__, "equations explain explain_reversibility floats mistakes theory"
    )
    pictures = OnDemand("markov_exact.plots.answers")

ROUTES = (
    "doubly-stochastic",
    "degrees",
    "detailed-balance",
    "symmetry",
    "equal-rows",
    "cuts",
    "substitution",
    "elimination",
)

STATIONARY_DISTRIBUTIONS: Quantity[theory.StationaryDistributions] = Quantity(
    name="stationary_distributions",
    kind=Chain,
    title="Stationary distributions",
    convention="There is one for each closed class, and every other is a mixture of these.",
    exact=theory.stationary_distributions,
    value=lambda work: work.distributions,
    floats=floats.stationary_distributions,
    explain=explain.stationary_distributions,
    methods=ROUTES,
    steps=mistakes.stationary_distributions,
    measure="probability",
    rows="distribution",
    numbers_rows=True,
)

STATIONARY: Quantity[theory.StationaryDistributions] = Quantity(
    name="stationary",
    known_as="stationary_distribution stationary_dist stationary_law steady_state steady_states "
    "steady_state_distribution equilibrium equilibrium_distribution invariant "
    "invariant_distribution fixed_row_vector pi",
    kind=Chain,
    title="Stationary distribution",
    convention="The distribution that one step leaves unchanged; it is unique if there is one "
    "closed class.",
    entries=Entries(("state",), "the stationary probability of {state}", adds=True),
    exact=theory.stationary,
    value=lambda work: work.distributions[0],
    equations=equations.stationary,
    floats=floats.stationary_routes,
    explain=explain.stationary,
    methods=ROUTES,
    steps=mistakes.to_stationary,
    measure="probability",
    in_report=True,
    if_several=STATIONARY_DISTRIBUTIONS,
)

IS_REVERSIBLE: Quantity[theory.DetailedBalance] = Quantity(
    name="is_reversible",
    kind=Chain,
    title="Is the chain reversible?",
    convention="A chain is reversible if some distribution that is positive on every state is in "
    "detailed balance.",
    exact=theory.detailed_balance,
    value=lambda work: work.holds,
    floats=floats.is_reversible,
    explain=explain_reversibility.is_reversible,
    plot=pictures.on_the_diagram,
)

CONTINUOUS_STATIONARY_DISTRIBUTIONS = replace(
    STATIONARY_DISTRIBUTIONS,
    kind=ContinuousChain,
    floats=ticking(floats.stationary_distributions),
)

CONTINUOUS_STATIONARY = replace(
    STATIONARY,
    kind=ContinuousChain,
    convention="The distribution that balances the flows of each state; "
    "it is unique if there is one closed class.",
    equations=equations.continuous_stationary,
    floats=ticking(floats.stationary_routes),
    steps=mistakes.continuous_stationary,
    if_several=CONTINUOUS_STATIONARY_DISTRIBUTIONS,
)

CONTINUOUS_IS_REVERSIBLE = settled_by_the_jumps(IS_REVERSIBLE)
