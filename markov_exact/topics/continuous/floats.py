"""Continuous time in floats, by uniformisation where the exact route has the jump chain."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar, total
from markov_exact.algebra.values import Value
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.numeric.floats import Array, array, labelled, number, solve


def _fast_rate(chain: ContinuousChain) -> Scalar:
    return 2 * total(chain.rates.nonzero()) or ONE


def ticking(chain: ContinuousChain) -> Chain:
    """The chain that steps at a fast, even rate."""
    return Chain(Matrix.identity(chain.states) + chain.G * (1 / _fast_rate(chain)))


def when_ticking(discrete: Callable[..., object], chain: ContinuousChain, **args: object) -> object:
    return discrete(ticking(chain), **args)


def in_time(chain: ContinuousChain, steps: dict[Label, float]) -> Value:
    rate = number(_fast_rate(chain))
    return {s: k / rate for s, k in steps.items()}


def jumps(chain: Chain | ContinuousChain) -> tuple[Array, Array]:
    """The jump chain, and the rate of leaving each state. A discrete chain steps at the rate 1."""
    rates = array(chain.P if isinstance(chain, Chain) else chain.rates)
    out = rates.sum(axis=1)
    return (rates + np.diag(out == 0)) / np.where(out > 0, out, 1)[:, None], out


def jump_chain(chain: ContinuousChain) -> Value:
    return labelled(jumps(chain)[0], chain.states, chain.states)


def uniformization(chain: ContinuousChain, rate: Scalar | None) -> Value:
    rates = array(chain.rates)
    moves = rates / (rates.sum(axis=1).max() or 1 if rate is None else number(rate))
    return labelled(moves + np.diag(1 - moves.sum(axis=1)), chain.states, chain.states)


def discounted_value(chain: ContinuousChain, rate: Scalar, function: Vector) -> Value:
    f = array(function)
    return labelled(solve(number(rate) * np.eye(len(f)) - array(chain.G), f), chain.states)
