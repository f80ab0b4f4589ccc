"""The table's rows for the methods that courses set by hand, and for finite horizons."""

from __future__ import annotations

from operator import attrgetter

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Rational
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.decision_parameters import (
    ERROR,
    HORIZON,
    IN_PLACE,
    INITIAL,
    OTHER_VALUES,
    ROUNDS,
    SCHEDULE,
    SWEEPS,
    TERMINAL,
    VALUES,
)
from markov_exact.questions.parameters import POLICY, START
from markov_exact.questions.quantity import Quantity

_SWEEPS = "The values after so many sweeps; synchronous, or in place in the order of the states."
_NEEDED = "The least k for which the contraction bound promises this error after k sweeps."
_HORIZON = (
    "So many discounted rewards, and then the terminal one; optimal unless a policy is given."
)

ROWS = (
    Quantity(
        "value_iteration",
        DecisionProcess,
        "Value iteration",
        _SWEEPS,
        "sweeps.iterate",
        attrgetter("v"),
        "sweeps.iterate",
        (SWEEPS, INITIAL, IN_PLACE),
    ),
    Quantity(
        "iterative_evaluation",
        RewardProcess,
        "Iterative evaluation",
        _SWEEPS,
        "sweeps.iterate",
        attrgetter("v"),
        "sweeps.iterate",
        (SWEEPS, INITIAL, IN_PLACE),
    ),
    Quantity(
        "iterative_evaluation",
        DecisionProcess,
        "Iterative policy evaluation",
        _SWEEPS,
        "sweeps.iterate",
        attrgetter("v"),
        "sweeps.iterate",
        (POLICY, SWEEPS, INITIAL, IN_PLACE),
    ),
    Quantity(
        "modified_policy_iteration",
        DecisionProcess,
        "Modified policy iteration",
        "Each round takes the first greedy actions and makes so many sweeps under that policy.",
        "sweeps.modified_policy_iteration",
        attrgetter("v"),
        "sweeps.modified_policy_iteration",
        (ROUNDS, SWEEPS, INITIAL),
    ),
    Quantity(
        "greedy_actions",
        DecisionProcess,
        "Greedy actions",
        "Every action that is best for one step, followed by the given values.",
        "sweeps.greedy",
        attrgetter("best"),
        "control.greedy_actions",
        (VALUES,),
        confirms=True,
    ),
    Quantity(
        "sweeps_needed",
        RewardProcess,
        "Sweeps needed",
        _NEEDED,
        "sweeps.sweeps_needed",
        lambda work: Rational(work.count),
        "sweeps.sweeps_needed",
        (ERROR, INITIAL),
    ),
    Quantity(
        "sweeps_needed",
        DecisionProcess,
        "Sweeps needed",
        _NEEDED,
        "sweeps.sweeps_needed",
        lambda work: Rational(work.count),
        "sweeps.sweeps_needed",
        (ERROR, INITIAL, POLICY.optional()),
    ),
    Quantity(
        "contraction",
        DecisionProcess,
        "The Bellman operator contracts",
        "The largest difference between two sets of values, before and after one sweep of each.",
        "sweeps.contraction",
        lambda work: Vector(
            [("before", work.before), ("after", work.after), ("bound", work.bound)]
        ),
        "sweeps.contraction",
        (VALUES, OTHER_VALUES, POLICY.optional()),
    ),
    Quantity(
        "finite_horizon_values",
        RewardProcess,
        "Finite-horizon values",
        _HORIZON,
        "horizon.backward_induction",
        lambda cases: cases.value(attrgetter("v")),
        "sweeps.finite_horizon_values",
        (HORIZON, TERMINAL),
    ),
    Quantity(
        "finite_horizon_values",
        DecisionProcess,
        "Finite-horizon values",
        _HORIZON,
        "horizon.backward_induction",
        lambda cases: cases.value(attrgetter("v")),
        "sweeps.finite_horizon_values",
        (HORIZON, TERMINAL, POLICY.optional(), SCHEDULE),
    ),
    Quantity(
        "finite_horizon_policy",
        DecisionProcess,
        "Finite-horizon policy",
        "Every best action by time, from 0 for the first step, and by state.",
        "horizon.best_actions",
        lambda cases: cases.value(attrgetter("actions")),
        "sweeps.finite_horizon_policy",
        (HORIZON, TERMINAL),
        confirms=True,
    ),
    Quantity(
        "linear_program",
        DecisionProcess,
        "Linear programme",
        "The primal gives the optimal values, and the dual the occupancy of an optimal policy.",
        "linear_program.linear_program",
        lambda work: {"objective": work.objective, "values": work.optimum.v, "occupancy": work.x},
        "sweeps.linear_program",
        (START.optional("uniform"),),
    ),
)
