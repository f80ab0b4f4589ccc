"""Passage and return, in floats: each target has a system of its own."""

from __future__ import annotations

import numpy as np

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.values import Value
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.numeric.classes import reachability, transient_mask
from markov_exact.numeric.floats import (
    Array,
    array,
    identity_minus,
    inverse,
    labelled,
    mask,
    picked,
)
from markov_exact.topics.continuous.floats import jumps
from markov_exact.topics.hitting.floats import chance_to_hit, time_to_hit
from markov_exact.topics.stationary.floats import distribution_by_linear_system


def _passage(P: Array) -> Array:
    return np.array([time_to_hit(P, goal) for goal in np.eye(len(P), dtype=bool)]).T


def _chances(P: Array) -> Array:
    goals = np.eye(len(P), dtype=bool)
    return np.array([chance_to_hit(P, goal, np.zeros_like(goal)) for goal in goals]).T


def mean_first_passage(chain: Chain) -> Value:
    return labelled(_passage(array(chain.P)), chain.states, chain.states)


def commute_times(chain: Chain) -> Value:
    M = _passage(array(chain.P))
    return labelled(M + M.T, chain.states, chain.states)


def kemeny(chain: Chain) -> float:
    P = array(chain.P)
    return float(_passage(P)[0] @ distribution_by_linear_system(P))


def ergodic_fundamental(chain: Chain) -> Value:
    P = array(chain.P)
    Z = inverse(identity_minus(P) + distribution_by_linear_system(P))
    return labelled(Z, chain.states, chain.states)


def mean_return_time(chain: Chain | ContinuousChain) -> Value:
    """One stay, and then the mean time back from wherever the first jump leads."""
    J, out = jumps(chain)
    stay = 1 / np.where(out > 0, out, 1)
    back = np.array([time_to_hit(J, goal, stay) for goal in np.eye(len(J), dtype=bool)])
    times = stay + (J * np.where(J != 0, back, 0)).sum(axis=1)
    return labelled(np.where(out > 0, times, np.inf), chain.states)


def return_probability(chain: Chain | ContinuousChain) -> Value:
    P, _ = jumps(chain)
    return labelled(np.diag(P @ _chances(P)), chain.states)


def expected_visits(chain: Chain, target: list[Label] | None) -> Value:
    """The chance of a first visit, over the chance of no return."""
    goal = mask(chain.states, target)
    P = np.where(goal[:, None], np.eye(len(goal)), array(chain.P))
    first, passing = _chances(P), transient_mask(P)
    visits = np.where(reachability(P), np.inf, 0)
    visits[:, passing] = first[:, passing] / (1 - np.diag(P @ first)[passing])
    states = picked(chain.states, ~goal)
    return labelled(visits[np.ix_(~goal, ~goal)], states, states)
