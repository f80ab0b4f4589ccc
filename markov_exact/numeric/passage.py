"""Passage and return, in floats: each target has a system of its own."""

from __future__ import annotations

from typing import Any

import numpy as np

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Scalar
from markov_exact.models.chains import Chain
from markov_exact.numeric.chains import (
    chance_to_hit,
    law_by_linear_system,
    stochastic_power,
    time_to_hit,
)
from markov_exact.numeric.floats import (
    Array,
    array,
    identity_minus,
    inverse,
    labelled,
    mask,
    number,
    picked,
    sized,
    solve,
)
from markov_exact.numeric.structure import reachability, transient_mask


def _passage(P: Array) -> Array:
    return np.array([time_to_hit(P, goal) for goal in np.eye(len(P), dtype=bool)]).T


def _chances(P: Array) -> Array:
    goals = np.eye(len(P), dtype=bool)
    return np.array([chance_to_hit(P, goal, np.zeros_like(goal)) for goal in goals]).T


def mean_first_passage(chain: Chain) -> Any:
    return labelled(_passage(array(chain.P)), chain.states, chain.states)


def commute_times(chain: Chain) -> Any:
    M = _passage(array(chain.P))
    return labelled(M + M.T, chain.states, chain.states)


def kemeny(chain: Chain) -> float:
    P = array(chain.P)
    return float(_passage(P)[0] @ law_by_linear_system(P))


def ergodic_fundamental(chain: Chain) -> Any:
    P = array(chain.P)
    Z = inverse(identity_minus(P) + law_by_linear_system(P))
    return labelled(Z, chain.states, chain.states)


def mean_return_time(chain: Chain) -> Any:
    P = array(chain.P)
    back = np.where(P != 0, _passage(P).T, 0)
    return labelled(1 + (P * back).sum(axis=1), chain.states)


def return_probability(chain: Chain) -> Any:
    P = array(chain.P)
    return labelled(np.diag(P @ _chances(P)), chain.states)


def expected_visits(chain: Chain, target: list[Label] | None) -> Any:
    """The chance of a first visit, over the chance of no return."""
    goal = mask(chain.states, target)
    P = np.where(goal[:, None], np.eye(len(goal)), array(chain.P))
    first, passing = _chances(P), transient_mask(P)
    visits = np.where(reachability(P), np.inf, 0)
    visits[:, passing] = first[:, passing] / (1 - np.diag(P @ first)[passing])
    states = picked(chain.states, ~goal)
    return labelled(visits[np.ix_(~goal, ~goal)], states, states)


def hitting_time_variance(chain: Chain, target: list[Label]) -> Any:
    """Each step adds the variance of the mean time that remains after it."""
    P, goal = array(chain.P), mask(chain.states, target)
    times = time_to_hit(P, goal)
    k = np.where(np.isfinite(times), times, 0)
    spread = (P * (k - (P @ k)[:, None]) ** 2).sum(axis=1)
    sized(k**2)
    return labelled(time_to_hit(P, goal, spread), chain.states)


def hitting_time_distribution(chain: Chain, target: list[Label], steps: int) -> Any:
    """The growth of P(T ≤ n), in the chain that stops at the target."""
    goal = mask(chain.states, target)
    P = np.where(goal[:, None], np.eye(len(goal)), array(chain.P))
    before = stochastic_power(P, steps - 1) @ goal if steps else 0
    return labelled(sized(stochastic_power(P, steps) @ goal) - before, chain.states)


def hitting_time_generating_function(chain: Chain, target: list[Label], variable: Scalar) -> Any:
    """The chance of a hit, for a chain that survives each step with probability z."""
    goal = mask(chain.states, target)
    P = array(chain.P) * number(variable)
    return labelled(chance_to_hit(P, goal, np.zeros_like(goal)), chain.states)


def conditional_hitting_time(chain: Chain, target: list[Label], avoid: list[Label] | None) -> Any:
    """The hitting time of Doob's transform, which is the chain conditioned to hit."""
    P, goal, barred = array(chain.P), mask(chain.states, target), mask(chain.states, avoid)
    hopeful = reachability(np.where((goal | barred)[:, None], 0, P))[:, goal].any(axis=1)
    h = chance_to_hit(P, goal, barred)[hopeful]
    moving = ~goal[hopeful]
    conditioned = moving[:, None] * P[np.ix_(hopeful, hopeful)] * h / h[:, None]
    times = solve(identity_minus(conditioned), moving * 1.0)
    return labelled(times, picked(chain.states, np.asarray(hopeful)))
