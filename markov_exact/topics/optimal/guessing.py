"""A good policy to start from. It is not trusted: exact policy iteration has the last word."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess, first_actions

if TYPE_CHECKING:
    from markov_exact.numeric.floats import Array

MIN_STATES_FOR_FLOATS = 30  # below this, exact rounds cost less than importing NumPy
MAX_SWEEPS = 3000
ALMOST_ONE = 1 - 1e-6  # of two ways that pay the same, prefer the one that gets there


def guess(mdp: DecisionProcess, gamma: Scalar) -> dict[State, Action]:
    """The greedy policy after value iteration in floats, on a large model without symbols."""
    if len(mdp.choices) < MIN_STATES_FOR_FLOATS:
        return first_actions(mdp)
    import numpy as np

    index = {s: i for i, s in enumerate(mdp.states)}
    r = np.full((len(mdp.P), len(index)), -np.inf)  # by action and state; -∞ where infeasible
    r[0, [i for s, i in index.items() if s not in mdp.choices]] = 0
    kernels = []
    for k, (a, P) in enumerate(mdp.P.items()):
        if feasible := [index[s] for s in P.labels]:
            r[k, feasible] = [to_float(mdp.sense * x) for x in mdp.r[a].listed(P.labels)]
            kernels.append((k, np.array(feasible), _expectation(P, index)))
    discount, v, q = min(to_float(gamma), ALMOST_ONE), np.zeros(len(index)), r
    with np.errstate(all="ignore"):
        for sweep in range(MAX_SWEEPS):
            q = r.copy()
            for k, rows, expected in kernels:
                q[k, rows] += discount * expected(v)
            before, v = v, q.max(axis=0)
            if sweep % 8 == 7 and not np.ptp(v - before) > 1e-9 * np.ptp(v):
                break
    scores = dict(zip(mdp.P, q.tolist(), strict=True))
    return {s: max(own, key=lambda a: scores[a][index[s]]) for s, own in mdp.choices.items()}


def _expectation(P: Matrix, index: Mapping[State, int]) -> Callable[[Array], Array]:
    """The function v ↦ P v, in floats."""
    import numpy as np

    integers = P.integer_rows
    if integers and integers.is_dense and max(integers.scales) < 2**1000:
        entries = np.fromiter(map(int, integers.dense.entries()), float).reshape(integers.shape)
        return (entries / np.array(integers.scales, float)[:, None]).dot  # type: ignore[no-any-return]
    rows = [row for _, row in P.rows()]
    targets = np.array([index[t] for row in rows for t in row])
    weights = np.array(
        [int(x.p) / int(x.q) if isinstance(x, Rational) else to_float(x) for x in P.nonzero()]
    )
    starts = np.cumsum([0, *map(len, rows[:-1])])
    return lambda v: np.add.reduceat(weights * v[targets], starts)
