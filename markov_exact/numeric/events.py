"""The long run, events and moments, in floats."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from markov_exact.algebra.matrices import Label, Vector
from markov_exact.models.chains import Chain
from markov_exact.numeric.chains import stochastic_power
from markov_exact.numeric.floats import Array, array, labelled, mask, picked, sized
from markov_exact.numeric.structure import reachability, state_period

Event = Mapping[int, list[Label]]
FOR_EVER = 2**600  # steps; enough for the smallest entry that floats are given


def _from(start: Vector | None, M: Array, chain: Chain) -> Any:
    if start is None:
        return labelled(M, chain.states, chain.states)
    return labelled(array(start) @ M, chain.states)


def limit(chain: Chain, start: Vector | None) -> Any:
    return _from(start, stochastic_power(array(chain.P), FOR_EVER), chain)


def time_average(chain: Chain, start: Vector | None) -> Any:
    """(I + P)/2 is never periodic, and has the same averages."""
    P = array(chain.P)
    return _from(start, stochastic_power((np.eye(len(P)) + P) / 2, FOR_EVER), chain)


def cyclic_classes(chain: Chain, state: Label) -> list[list[Label]]:
    """They are the classes of Pᵈ."""
    P, i = array(chain.P), 0 if state is None else chain.states.index(state)
    d, reach = state_period(P, i), reachability(P)
    arrows = (P != 0) & reach[:, i]
    leaps = np.eye(len(P), dtype=bool)
    for _ in range(d):
        leaps = leaps @ arrows
    parts = [reachability(leaps)[i]]
    while len(parts) < d:
        parts.append(parts[-1] @ arrows)
    return [picked(chain.states, part) for part in parts]


def probability(chain: Chain, event: Event, given: Event | None, start: Vector | None) -> float:
    """Backwards from the last time, where the exact route goes forwards."""
    P, given = array(chain.P), given or {}
    times = sorted({*event, *given, *([] if start is None else [0])})

    def chance(*events: Event) -> float:
        rest, later = np.ones(len(P)), times[-1]
        for n in reversed(times):
            rest, later = stochastic_power(P, later - n) @ rest, n
            for each in events:
                rest = rest * mask(chain.states, each.get(n, chain.states))
        return float(rest.sum() if start is None else array(start) @ rest)

    return chance(event, given) / chance(given)


def mean(chain: Chain, start: Vector, steps: int, function: Vector) -> float:
    return float(array(start) @ (stochastic_power(array(chain.P), steps) @ sized(array(function))))


def covariance(chain: Chain, start: Vector, steps: int, lag: int, function: Vector) -> float:
    """From the joint law of the two states."""
    P, f = array(chain.P), array(function)
    joint = (array(start) @ stochastic_power(P, steps))[:, None] * stochastic_power(P, lag)
    sized(f**2)
    return float((f - joint.sum(axis=1) @ f) @ joint @ (f - joint.sum(axis=0) @ f))


def variance(chain: Chain, start: Vector, steps: int, function: Vector) -> float:
    return covariance(chain, start, steps, 0, function)


def is_lumpable(chain: Chain, partition: Mapping[Label, list[Label]]) -> bool:
    """Kemeny and Snell's test, V U P V = P V, where U averages over a block."""
    V = np.array([mask(chain.states, members) for members in partition.values()], float).T
    into = array(chain.P) @ V
    return bool(np.abs(V @ np.linalg.pinv(V) @ into - into).max() < 1e-13)
