"""A finite horizon, in floats."""

from __future__ import annotations

from collections.abc import Mapping

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.algebra.values import Value
from markov_exact.models.processes import DecisionProcess, Policy, Process
from markov_exact.numeric.floats import Inconclusive, array, labelled
from markov_exact.topics.optimal.floats import BestActions, Control, with_ties
from markov_exact.topics.sweeps.floats import backups


def finite_horizon_values(
    model: Process,
    horizon: int,
    terminal: Vector | None,
    policy: Policy | None = None,
    schedule: list[Policy] | None = None,
) -> Value:
    v = array(terminal or Vector.constant(model.states, ZERO))
    for step in reversed(schedule or []):
        v = backups(model, v, 1, step)
    return labelled(v if schedule else backups(model, v, horizon, policy), model.states)


def finite_horizon_policy(
    mdp: DecisionProcess, horizon: int, terminal: Vector | None, claimed: Mapping[int, BestActions]
) -> Value:
    control, v, best = Control(mdp), array(terminal or Vector.constant(mdp.states, ZERO)), {}
    if claimed and not horizon:
        raise Inconclusive("there is no step to choose an action for")
    for time in reversed(range(horizon)):
        q = control.q(v)
        if time in claimed or len(claimed) != 1:  # for a symbolic horizon, only the first step
            best[time] = with_ties(control.listed(control.leaders(q)), claimed[time])
        v = control.best(q)
    return dict(sorted(best.items()))
