"""Events and moments, in floats."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.models.arguments import Event, TimedEvent
from markov_exact.models.base import State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.numeric.floats import Array, amplified, array, mask, sized
from markov_exact.topics.evolution.floats import over_time, stochastic_power


def probability(chain: Chain, event: Event, given: Event | None, start: Vector | None) -> float:
    given, over = given or {}, partial(stochastic_power, array(chain.P))
    times = sorted({*event, *given, *([] if start is None else [0])})
    chance = partial(_chance, chain.states, times, over, start)
    return chance(event, given) / chance(given)


def continuous_probability(
    chain: ContinuousChain, event: TimedEvent, given: TimedEvent | None, start: Vector | None
) -> float:
    wanted, known = dict(event.items()), dict(given.items() if given else ())
    times = sorted({*wanted, *known, *([] if start is None else [ZERO])}, key=to_float)
    chance = partial(_chance, chain.states, times, partial(over_time, chain), start)
    amplified(1 / max(condition := chance(known), 1e-300))
    return chance(wanted, known) / condition


def _chance(
    states: Sequence[State],
    times: Sequence[Any],
    over: Callable[[Any], Array],
    start: Vector | None,
    *events: Mapping[Any, list[State]],
) -> float:
    """Backwards from the last time, where the exact route goes forwards."""
    rest, later = np.ones(len(states)), times[-1]
    for time in reversed(times):
        rest, later = over(later - time) @ rest, time
        for each in events:
            rest = rest * mask(states, each.get(time, states))
    return float(rest.sum() if start is None else array(start) @ rest)


def mean(chain: Chain, start: Vector, steps: int, function: Vector) -> float:
    return float(array(start) @ (stochastic_power(array(chain.P), steps) @ sized(array(function))))


def covariance(chain: Chain, start: Vector, steps: int, lag: int, function: Vector) -> float:
    """From the joint distribution of the two states."""
    P, f = array(chain.P), array(function)
    joint = (array(start) @ stochastic_power(P, steps))[:, None] * stochastic_power(P, lag)
    sized(f**2)
    return float((f - joint.sum(axis=1) @ f) @ joint @ (f - joint.sum(axis=0) @ f))


def variance(chain: Chain, start: Vector, steps: int, function: Vector) -> float:
    return covariance(chain, start, steps, 0, function)
