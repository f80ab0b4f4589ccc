"""Powers, stationary laws, absorption, hitting and lumping, in floats."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.values import Group
from markov_exact.models.chains import Chain
from markov_exact.numeric.floats import (
    ROUNDING,
    Array,
    Inconclusive,
    Routes,
    amplified,
    array,
    identity_minus,
    inverse,
    labelled,
    mask,
    picked,
    sized,
    solve,
)
from markov_exact.numeric.structure import class_masks, reachability, transient_mask


def stochastic_power(P: Array, steps: int) -> Array:
    """Pⁿ by squaring. Rescaling the rows keeps rounding errors from compounding."""
    result = np.eye(len(P))
    for bit in bin(steps)[2:]:
        result = result @ result @ P if bit == "1" else result @ result
        result /= result.sum(axis=1, keepdims=True)
    amplified(steps.bit_length())
    return result


def power(chain: Chain, steps: int) -> Any:
    return labelled(stochastic_power(array(chain.P), steps), chain.states, chain.states)


def distribution(chain: Chain, start: Vector, steps: int) -> Any:
    return labelled(array(start) @ stochastic_power(array(chain.P), steps), chain.states)


def law_by_linear_system(P: Array) -> Array:
    """The balance equations, with the last replaced by Σπ = 1."""
    A = identity_minus(P).T
    A[-1] = 1
    return solve(A, np.eye(len(P))[-1])


def law_by_eigenvector(P: Array) -> Array:
    eigenvalues, vectors = np.linalg.eig(P.T)
    vector = vectors[:, np.abs(eigenvalues - 1).argmin()].real
    return np.asarray(vector / vector.sum())


def law_by_power_iteration(P: Array) -> Array:
    """The law after 2⁶⁴ steps of (I + P)/2, which has the same law but is never periodic."""
    return np.asarray(stochastic_power((np.eye(len(P)) + P) / 2, 2**64).mean(axis=0))


def routes_to_law(P: Array, states: Sequence[Label]) -> Routes:
    # The linear system goes first: it finds out whether floats can tell at all.
    solved = law_by_linear_system(P)
    laws = {
        "eigenvector": law_by_eigenvector(P),
        "linear system": solved,
        "power iteration": law_by_power_iteration(P),
    }
    return Routes({name: labelled(law, states) for name, law in laws.items()})


def stationary_routes(chain: Chain) -> Routes:
    return routes_to_law(array(chain.P), chain.states)


def class_laws(P: Array) -> Array:
    """A row for each closed class."""
    closed = class_masks(P, closed=True)
    laws = np.zeros((len(closed), len(P)))
    for law, members in zip(laws, closed, strict=True):
        law[members] = law_by_linear_system(P[np.ix_(members, members)])
    return laws


def limiting_matrix(P: Array) -> Array:
    """The limit of the averages of I, P, P², ..."""
    ending = np.array(class_masks(P, closed=True), dtype=float).T
    passing = transient_mask(P)
    ending[passing] = solve(identity_minus(P[np.ix_(passing, passing)]), P[passing] @ ending)
    return np.asarray(ending @ class_laws(P))


def stationary_distributions(chain: Chain) -> Any:
    return [labelled(law, chain.states) for law in class_laws(array(chain.P))]


def is_reversible(chain: Chain) -> bool:
    P = array(chain.P)
    if ((P != 0) != (P != 0).T).any():
        return False
    flow = class_laws(P).sum(axis=0)[:, None] * P
    mismatch = np.abs(flow - flow.T).max()
    noise = ROUNDING * np.linalg.norm(np.linalg.pinv(identity_minus(P)), np.inf)
    if mismatch > 100 * noise:
        return False
    if noise > 1e-6 * flow[P != 0].min() or mismatch > 1e-15 + noise / 100:
        raise Inconclusive("the flows along some arrows differ by no more than rounding may")
    return True


def _transient_part(chain: Chain) -> tuple[Array, Array, list[Label]]:
    """N, the rows of P that leave transient states, and those states."""
    P = array(chain.P)
    passing = transient_mask(P)
    N = inverse(identity_minus(P[np.ix_(passing, passing)]))
    return N, P[passing], picked(chain.states, passing)


def fundamental(chain: Chain) -> Any:
    N, _, states = _transient_part(chain)
    return labelled(N, states, states)


def absorption(chain: Chain) -> Any:
    N, rows, states = _transient_part(chain)
    closed = class_masks(array(chain.P), closed=True)
    groups = [Group(picked(chain.states, members)) for members in closed]
    names = [group if len(group) > 1 else group[0] for group in groups]
    return labelled(N @ rows @ np.array(closed).T, states, names)


def absorption_time(chain: Chain) -> Any:
    N, _, states = _transient_part(chain)
    return labelled(N.sum(axis=1), states)


def absorption_time_variance(chain: Chain) -> Any:
    N, _, states = _transient_part(chain)
    t = N.sum(axis=1)
    return labelled(sized(N @ (2 * t - 1)) - t**2, states)


def chance_to_hit(P: Array, goal: Array, barred: Array) -> Array:
    stopped = np.where((goal | barred)[:, None], 0, P)
    hopeful = np.asarray(reachability(stopped)[:, goal].any(axis=1))
    return solve(identity_minus(np.where(hopeful[:, None], stopped, 0)), goal.astype(float))


def hitting_probability(chain: Chain, target: list[Label], avoid: list[Label] | None) -> Any:
    states = chain.states
    return labelled(
        chance_to_hit(array(chain.P), mask(states, target), mask(states, avoid)), states
    )


def time_to_hit(P: Array, goal: Array, cost: Array | float = 1.0) -> Array:
    stopped = np.where(goal[:, None], 0, P)
    reach = reachability(stopped)
    may_miss = reach[:, ~reach[:, goal].any(axis=1)].any(axis=1)
    moving = ~(goal | may_miss)
    times = solve(identity_minus(np.where(moving[:, None], P, 0)), moving * cost)
    return np.where(may_miss, np.inf, times)


def hitting_time(chain: Chain, target: list[Label]) -> Any:
    return labelled(time_to_hit(array(chain.P), mask(chain.states, target)), chain.states)


def is_lumpable(chain: Chain, partition: Mapping[Label, list[Label]]) -> bool:
    """Kemeny and Snell's test, V U P V = P V, where U averages over a block."""
    V = np.array([mask(chain.states, members) for members in partition.values()], float).T
    into = array(chain.P) @ V
    return bool(np.abs(V @ np.linalg.pinv(V) @ into - into).max() < 1e-13)
