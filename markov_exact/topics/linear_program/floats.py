"""The linear programme, in floats."""

from __future__ import annotations

import numpy as np

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.values import Value
from markov_exact.models.processes import DecisionProcess
from markov_exact.numeric.floats import array, identity_minus, labelled, solve
from markov_exact.topics.evaluation.floats import by_feasible_action, discount
from markov_exact.topics.optimal.floats import Control


def linear_program(mdp: DecisionProcess, start: Vector) -> Value:
    """The primal by pivoting in every state at once; the dual by the first tight constraints."""
    control, gamma = Control(mdp), discount(mdp)
    v = control.values()
    choice, x = control.leaders(control.q(v)).argmax(axis=0), np.zeros(control.r.shape)
    x[choice, control.all] = solve(identity_minus(gamma * control.under(choice)[0]).T, array(start))
    return {
        "objective": float(array(start) @ v),
        "values": labelled(v, mdp.states),
        "occupancy": by_feasible_action(mdp, x),
    }
