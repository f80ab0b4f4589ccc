"""Iterative methods, finite horizons and the linear programme, in floats."""

from __future__ import annotations

from math import ceil, log
from typing import Any

import numpy as np

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.models.processes import DecisionProcess, Policy, Process
from markov_exact.numeric.control import Control, with_ties
from markov_exact.numeric.floats import (
    Array,
    Inconclusive,
    amplified,
    array,
    identity_minus,
    labelled,
    number,
    sized,
    solve,
)
from markov_exact.numeric.rewards import by_feasible_action, discount, process_arrays

SOLVER_SLACK = 1e5  # HiGHS stops at a tolerance far above rounding


def _backups(
    model: Process, v: Array, count: int, policy: Policy | None = None, in_place: bool = False
) -> Array:
    control = Control(model) if isinstance(model, DecisionProcess) and policy is None else None
    P, r = (control.P, control.r) if control else process_arrays(model, policy)
    v, gamma = sized(v.copy()), discount(model)
    amplified(count)
    for _ in range(count):
        for part in range(len(v)) if in_place else [slice(None)]:
            q = r + gamma * P @ v
            v[part] = (control.best(q) if control else q)[part]
    return sized(v)


def iterate(
    model: Process, sweeps: int, initial: Vector, in_place: bool, policy: Policy | None = None
) -> Any:
    return labelled(_backups(model, array(initial), sweeps, policy, in_place), model.states)


def modified_policy_iteration(
    mdp: DecisionProcess, rounds: int, sweeps: int, initial: Vector
) -> Any:
    control, v = Control(mdp), sized(array(initial))
    amplified(rounds * sweeps)
    for _ in range(rounds):
        P, r = control.under(control.leaders(control.q(v)).argmax(axis=0))
        for _ in range(sweeps):
            v = r + discount(mdp) * P @ v
    return labelled(v, mdp.states)


def sweeps_needed(
    model: Process, error: Scalar, initial: Vector, policy: Policy | None = None
) -> float:
    v, gamma = array(initial), discount(model)
    excess = np.abs(_backups(model, v, 1, policy) - v).max() / (1 - gamma) / number(error)
    if excess <= 1 + 1e-12 or not gamma:
        return float(excess > 1 + 1e-12)
    if (count := log(excess) / -log(gamma)) > 1e6:
        raise Inconclusive("the discount is too near 1 to count sweeps in floats")
    return float(ceil(count - 1e-9))


def contraction(
    model: Process, values: Vector, other_values: Vector, policy: Policy | None = None
) -> Any:
    u, v = array(values), array(other_values)
    before = float(np.abs(u - v).max())
    after = float(np.abs(_backups(model, u, 1, policy) - _backups(model, v, 1, policy)).max())
    return {"before": before, "after": after, "bound": discount(model) * before}


def _last_values(model: Process, terminal: Vector | None) -> Array:
    return np.zeros(len(model.states)) if terminal is None else array(terminal)


def finite_horizon_values(
    model: Process,
    horizon: int,
    terminal: Vector | None,
    policy: Policy | None = None,
    schedule: list[Policy] | None = None,
) -> Any:
    v = _last_values(model, terminal)
    for step in reversed(schedule or []):
        v = _backups(model, v, 1, step)
    return labelled(v if schedule else _backups(model, v, horizon, policy), model.states)


def finite_horizon_policy(
    mdp: DecisionProcess, horizon: int, terminal: Vector | None, claimed: Any
) -> Any:
    control, v, best = Control(mdp), _last_values(mdp, terminal), {}
    for time in reversed(range(horizon)):
        q = control.q(v)
        best[time] = with_ties(control.listed(control.leaders(q)), claimed[time])
        v = control.best(q)
    return dict(sorted(best.items()))


def linear_program(mdp: DecisionProcess, start: Vector) -> Any:
    """The primal by SciPy's solver; the dual by the flow of the first tight constraints."""
    from scipy.optimize import linprog

    control, gamma, n = Control(mdp), discount(mdp), len(mdp.states)
    A, r = (np.eye(n) - gamma * control.P)[control.feasible], control.r[control.feasible]
    sense = control.sense
    found = linprog(sense * np.ones(n), -sense * A, -sense * r, bounds=(None, None))
    if not found.success:
        raise Inconclusive("the float solver finds no solution of the programme")
    amplified(SOLVER_SLACK)
    choice, x = control.leaders(control.q(found.x)).argmax(axis=0), np.zeros(control.r.shape)
    x[choice, control.all] = solve(identity_minus(gamma * control.under(choice)[0]).T, array(start))
    return {
        "objective": float(array(start) @ found.x),
        "values": labelled(found.x, mdp.states),
        "occupancy": by_feasible_action(mdp, x),
    }
