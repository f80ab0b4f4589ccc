"""Stationary distributions in floats, by three routes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.values import Value
from markov_exact.models.chains import Chain
from markov_exact.numeric.classes import class_masks, transient_mask
from markov_exact.numeric.floats import (
    ROUNDING,
    Array,
    Inconclusive,
    Routes,
    array,
    identity_minus,
    labelled,
    solve,
)
from markov_exact.topics.evolution.floats import stochastic_power


def distribution_by_linear_system(P: Array) -> Array:
    """The balance equations, with the last replaced by Σπ = 1."""
    A = identity_minus(P).T
    A[-1] = 1
    return solve(A, np.eye(len(P))[-1])


def distribution_by_eigenvector(P: Array) -> Array:
    eigenvalues, vectors = np.linalg.eig(P.T)
    vector = vectors[:, np.abs(eigenvalues - 1).argmin()].real
    return np.asarray(vector / vector.sum())


def distribution_by_power_iteration(P: Array) -> Array:
    """After 2⁶⁴ steps of (I + P)/2, which has the same distribution but is never periodic."""
    return np.asarray(stochastic_power((np.eye(len(P)) + P) / 2, 2**64).mean(axis=0))


def routes_to_distribution(P: Array, states: Sequence[Label]) -> Routes:
    # The linear system goes first: it finds out whether floats can tell at all.
    solved = distribution_by_linear_system(P)
    routes = {
        "eigenvector": distribution_by_eigenvector(P),
        "linear system": solved,
        "power iteration": distribution_by_power_iteration(P),
    }
    return Routes({name: labelled(pi, states) for name, pi in routes.items()})


def stationary_routes(chain: Chain) -> Routes:
    return routes_to_distribution(array(chain.P), chain.states)


def class_distributions(P: Array) -> Array:
    """A row for each closed class."""
    closed = class_masks(P, closed=True)
    distributions = np.zeros((len(closed), len(P)))
    for distribution, members in zip(distributions, closed, strict=True):
        distribution[members] = distribution_by_linear_system(P[np.ix_(members, members)])
    return distributions


def limiting_matrix(P: Array) -> Array:
    """The limit of the averages of I, P, P², ..."""
    ending = np.array(class_masks(P, closed=True), dtype=float).T
    passing = transient_mask(P)
    ending[passing] = solve(identity_minus(P[np.ix_(passing, passing)]), P[passing] @ ending)
    return np.asarray(ending @ class_distributions(P))


def stationary_distributions(chain: Chain) -> Value:
    return [labelled(pi, chain.states) for pi in class_distributions(array(chain.P))]


def is_reversible(chain: Chain) -> bool:
    P = array(chain.P)
    if ((P != 0) != (P != 0).T).any():
        return False
    flow = class_distributions(P).sum(axis=0)[:, None] * P
    mismatch = np.abs(flow - flow.T).max()
    noise = ROUNDING * np.linalg.norm(np.linalg.pinv(identity_minus(P)), np.inf)
    if mismatch > 100 * noise:
        return False
    if noise > 1e-6 * flow[P != 0].min() or mismatch > 1e-15 + noise / 100:
        raise Inconclusive("the flows along some transitions differ by no more than rounding may")
    return True
