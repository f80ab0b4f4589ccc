"""A good policy to start from. It is not trusted: exact policy iteration has the last word."""

from __future__ import annotations

from collections.abc import Iterable

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess

FEWEST_STATES_FOR_FLOATS = 30  # below this, exact rounds cost less than importing NumPy
MOST_SWEEPS = 3000
ALMOST_ONE = 1 - 1e-6  # of two ways that pay the same, prefer the one that gets there


def first_actions(mdp: DecisionProcess) -> dict[State, Action]:
    return {s: own[0] for s, own in mdp.choices.items()}


def guess(mdp: DecisionProcess, gamma: Scalar) -> dict[State, Action]:
    """The greedy policy after value iteration in floats, on a large model without symbols."""
    if len(mdp.choices) < FEWEST_STATES_FOR_FLOATS:
        return first_actions(mdp)
    import numpy as np

    index = {s: i for i, s in enumerate(mdp.states)}
    pairs = [(s, a) for s, own in mdp.choices.items() for a in own]
    rows = [mdp.P[a].row(s) for s, a in pairs]
    targets = np.array([index[t] for row in rows for t in row])
    weights = np.array(_floats(x for row in rows for x in row.values()))
    weights *= min(to_float(gamma), ALMOST_ONE)
    r = np.array([to_float(mdp.r[a][s]) for s, a in pairs]) * (-1 if mdp.minimize else 1)
    row_starts = np.cumsum([0, *map(len, rows[:-1])])
    state_starts = np.cumsum([0, *map(len, mdp.choices.values())])[:-1]
    deciding, v = np.array([index[s] for s in mdp.choices]), np.zeros(len(index))
    with np.errstate(all="ignore"):
        for sweep in range(MOST_SWEEPS):
            q = r + np.add.reduceat(weights * v[targets], row_starts)
            before = v.copy()
            v[deciding] = np.maximum.reduceat(q, state_starts)
            if sweep % 8 == 7 and not np.ptp(v - before) > 1e-9 * np.ptp(v):
                break
    scores = iter(q.tolist())
    return {s: max(own, key=lambda _: next(scores)) for s, own in mdp.choices.items()}


def _floats(probabilities: Iterable[Scalar]) -> list[float]:
    return [int(x.p) / int(x.q) if isinstance(x, Rational) else to_float(x) for x in probabilities]
