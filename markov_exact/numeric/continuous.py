"""Continuous time in floats, by uniformisation where the exact route has the jump chain."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import expm

from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar, total
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.numeric import chains, long_run, spectrum, structure
from markov_exact.numeric.floats import Array, amplified, array, labelled, number


def _fast_rate(chain: ContinuousChain) -> Scalar:
    return 2 * total(chain.rates.nonzero()) or ONE


def _ticking(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of a discrete chain, as one of the chain that steps at a fast, even rate."""

    def asked(chain: ContinuousChain, **args: Any) -> Any:
        P = Matrix.identity(chain.states) + chain.G * (1 / _fast_rate(chain))
        return function(Chain(P), **args)

    return asked


classes = _ticking(structure.classes)
recurrent_classes = _ticking(structure.recurrent_classes)
transient_states = _ticking(structure.transient_states)
is_irreducible = _ticking(structure.is_irreducible)
is_absorbing = _ticking(structure.is_absorbing)
is_reversible = _ticking(chains.is_reversible)
stationary = _ticking(chains.stationary_routes)
stationary_distributions = _ticking(chains.stationary_distributions)
limit = _ticking(long_run.limit)
absorption = _ticking(chains.absorption)
hitting_probability = _ticking(chains.hitting_probability)


def _in_time(chain: ContinuousChain, steps: dict[Label, float]) -> Any:
    rate = number(_fast_rate(chain))
    return {s: k / rate for s, k in steps.items()}


def hitting_time(chain: ContinuousChain, target: list[Label]) -> Any:
    return _in_time(chain, _ticking(chains.hitting_time)(chain, target=target))


def absorption_time(chain: ContinuousChain) -> Any:
    return _in_time(chain, _ticking(chains.absorption_time)(chain))


def _exponential(chain: ContinuousChain, time: Scalar) -> Array:
    A = array(chain.G) * number(time)
    amplified(1 + np.abs(A).max())
    return np.asarray(expm(A))


def transition_at(chain: ContinuousChain, time: Scalar) -> Any:
    return labelled(_exponential(chain, time), chain.states, chain.states)


def distribution(chain: ContinuousChain, start: Vector, time: Scalar) -> Any:
    return labelled(array(start) @ _exponential(chain, time), chain.states)


def eigenvalues(chain: ContinuousChain) -> Any:
    return spectrum.listed_spectrum(array(chain.G))


def jump_chain(chain: ContinuousChain) -> Any:
    rates = array(chain.rates)
    rates += np.diag(~rates.any(axis=1))
    return labelled(rates / rates.sum(axis=1, keepdims=True), chain.states, chain.states)


def uniformization(chain: ContinuousChain, rate: Scalar | None) -> Any:
    rates = array(chain.rates)
    moves = rates / (rates.sum(axis=1).max() or 1 if rate is None else number(rate))
    return labelled(moves + np.diag(1 - moves.sum(axis=1)), chain.states, chain.states)
