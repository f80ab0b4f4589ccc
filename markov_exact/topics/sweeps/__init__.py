"""The methods that repeat a Bellman backup."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Rational
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.decision_parameters import (
    ERROR,
    IN_PLACE,
    INITIAL,
    OTHER_VALUES,
    ROUNDS,
    SWEEPS,
    VALUES,
)
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import POLICY
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries
from markov_exact.topics.settling import for_any_number

if TYPE_CHECKING:
    from markov_exact.plots import regions
    from markov_exact.topics.sweeps import (
        explain,
        explain_contraction,
        floats,
        mistakes,
        plots,
        theory,
    )
    from markov_exact.topics.sweeps.backups import Sweep
    from markov_exact.topics.sweeps.theory import (
        Contraction,
        Iteration,
        ModifiedIteration,
        SweepsNeeded,
    )
else:
    explain, explain_contraction, floats, mistakes, plots, theory = on_demand(
        __name__, "explain explain_contraction floats mistakes plots theory"
    )
    regions = OnDemand("markov_exact.plots.regions")

VALUE_ITERATION: Quantity[Iteration] = Quantity(
    name="value_iteration",
    kind=DecisionProcess,
    title="Value iteration",
    convention="The values after so many sweeps; synchronous, or in place in the order of the "
    "states.",
    parameters=(SWEEPS, INITIAL, IN_PLACE),
    entries=Entries(("start",), "the value of {start} after the last sweep"),
    exact=theory.iterate,
    value=lambda work: work.v,
    floats=floats.iterate,
    explain=explain.iterating,
    steps=mistakes.sweeps,
    plot=plots.sweeps,
    measure="value",
)

ITERATIVE_EVALUATION = replace(
    VALUE_ITERATION, name="iterative_evaluation", kind=RewardProcess, title="Iterative evaluation"
)

POLICY_ITERATIVE_EVALUATION = replace(
    ITERATIVE_EVALUATION,
    kind=DecisionProcess,
    title="Iterative policy evaluation",
    parameters=(POLICY, SWEEPS, INITIAL, IN_PLACE),
)

VALUE_ITERATION = for_any_number(VALUE_ITERATION, SWEEPS)
ITERATIVE_EVALUATION = for_any_number(ITERATIVE_EVALUATION, SWEEPS)
POLICY_ITERATIVE_EVALUATION = for_any_number(POLICY_ITERATIVE_EVALUATION, SWEEPS)

MODIFIED_POLICY_ITERATION: Quantity[ModifiedIteration] = Quantity(
    name="modified_policy_iteration",
    kind=DecisionProcess,
    title="Modified policy iteration",
    convention="Each round takes the first greedy actions and makes so many sweeps under that "
    "policy.",
    parameters=(ROUNDS, SWEEPS, INITIAL),
    entries=Entries(("start",), "the value of {start} after the last round"),
    exact=theory.modified_policy_iteration,
    value=lambda work: work.v,
    floats=floats.modified_policy_iteration,
    explain=explain.modified_policy_iteration,
    steps=mistakes.modified_rounds,
    plot=plots.by_round,
    measure="value",
)

GREEDY_ACTIONS: Quantity[Sweep] = Quantity(
    name="greedy_actions",
    kind=DecisionProcess,
    title="Greedy actions",
    convention="Every action that is best for one step, followed by the given values.",
    parameters=(VALUES,),
    entries=Entries(("state",), "every greedy action in {state}"),
    exact=theory.greedy,
    value=lambda work: work.best,
    floats=floats.greedy_actions,
    explain=explain.greedy_actions,
    steps=mistakes.greedy_actions,
    plot=regions.best_actions,
    confirms=True,
)

SWEEPS_NEEDED: Quantity[SweepsNeeded] = Quantity(
    name="sweeps_needed",
    kind=RewardProcess,
    title="Sweeps needed",
    convention="The least k for which the contraction bound promises this error after k sweeps.",
    parameters=(ERROR, INITIAL),
    exact=theory.sweeps_needed,
    value=lambda work: Rational(work.count),
    floats=floats.sweeps_needed,
    explain=explain.sweeps_needed,
)

POLICY_SWEEPS_NEEDED = replace(
    SWEEPS_NEEDED, kind=DecisionProcess, parameters=(ERROR, INITIAL, POLICY.optional())
)

CONTRACTION: Quantity[Contraction] = Quantity(
    name="contraction",
    kind=DecisionProcess,
    title="The Bellman operator contracts",
    convention="The largest difference between two sets of values, before and after one sweep "
    "of each.",
    parameters=(VALUES, OTHER_VALUES, POLICY.optional()),
    exact=theory.contraction,
    value=lambda work: Vector(
        [("before", work.before), ("after", work.after), ("bound", work.bound)]
    ),
    floats=floats.contraction,
    explain=explain_contraction.contraction,
    measure="distance",
    rows="",
)
