"""The best chance and the least time as linear programmes, solved by pivoting in every state."""

from __future__ import annotations

import numpy as np

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.values import Value
from markov_exact.limits import MAX_ENTRIES_IN_FLOATS
from markov_exact.models.processes import DecisionProcess
from markov_exact.numeric.floats import (
    Array,
    Inconclusive,
    amplified,
    identity_minus,
    inverse,
    labelled,
    mask,
    number,
)

TOLERANCE = 1e-12
SMALLEST_ENTRY = 1e-8  # what a smaller one gains could pass for rounding
MAX_PIVOTS = 1000


def _rows(mdp: DecisionProcess, stopped: Array) -> tuple[Array, Array]:
    """For each feasible action of a state that goes on: the state's index, and its row."""
    index = {s: i for i, s in enumerate(mdp.states)}
    pairs = [(s, row) for P in mdp.P.values() for s, row in P.rows() if not stopped[index[s]]]
    if len(pairs) * len(index) > MAX_ENTRIES_IN_FLOATS:
        raise Inconclusive("the model is too large for a dense float matrix")
    rows = np.zeros((len(pairs), len(index)))
    for i, (_, row) in enumerate(pairs):
        rows[i, [index[t] for t in row]] = [number(p) for p in row.values()]
    if rows[rows > 0].min(initial=1) < SMALLEST_ENTRY:
        raise Inconclusive("a probability is too small for the linear programme")
    return np.array([index[s] for s, _ in pairs], dtype=int), rows


def _towards(goal: Array, owners: Array, rows: Array) -> Array:
    """For each state, a row that may lead nearer to the goal; -1 in it, and where none does."""
    chosen, near = np.full(len(goal), -1), goal.copy()
    while (new := np.flatnonzero(~near[owners] & rows[:, near].any(axis=1))).size:
        chosen[owners[new]], near[owners[new]] = new, True
    return chosen


def _extreme(sign: int, owners: Array, rows: Array, cost: float, goal: Array, x: Array) -> Array:
    """The least x (sign 1) with x ≥ cost + P x in each row, or the greatest (-1) with ≤.

    The given x holds in the goal, and where no row leads there.
    """
    tight = _towards(goal, owners, rows)
    free = tight >= 0
    for _ in range(MAX_PIVOTS):
        P = rows[tight[free]]
        N = inverse(identity_minus(P[:, free])) if free.any() else np.zeros((0, 0))
        x[free] = N @ (cost + P[:, ~free] @ x[~free])
        broken = sign * (cost + rows @ x - x[owners])
        worst_last = np.argsort(broken)[np.sort(broken) > TOLERANCE * max(1.0, x.max())]
        if not worst_last.size:
            # A row that is broken within the tolerance moves the answer at each visit.
            amplified(1e4 * max(1.0, N.sum(axis=1).max(initial=0)))
            return x
        tight[owners[worst_last]] = worst_last
    raise Inconclusive("the linear programme does not settle in floats")


def optimal_hitting_probability(
    mdp: DecisionProcess, target: list[Label], avoid: list[Label] | None
) -> Value:
    goal = mask(mdp.states, target)
    owners, rows = _rows(mdp, goal | mask(mdp.states, avoid))
    return labelled(_extreme(1, owners, rows, 0.0, goal, goal * 1.0), mdp.states)


def optimal_hitting_time(mdp: DecisionProcess, target: list[Label]) -> Value:
    goal = mask(mdp.states, target)
    owners, rows = _rows(mdp, goal)
    lost = np.zeros_like(goal)
    while True:  # sets of states, since floats cannot tell a chance of nearly 1 from 1
        safe = ~rows[:, lost].any(axis=1)
        hopeful = goal | (_towards(goal, owners[safe], rows[safe]) >= 0)
        if (lost == ~hopeful).all():
            break
        lost = ~hopeful
    kept = safe & ~lost[owners]
    times = _extreme(-1, owners[kept], rows[kept], 1.0, goal, np.zeros(len(goal)))
    return labelled(np.where(lost, np.inf, times), mdp.states)
