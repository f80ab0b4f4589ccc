"""Distances from stationarity and the entropy rate, in floats."""

from __future__ import annotations

import numpy as np

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.algebra.values import Value
from markov_exact.models.chains import Chain
from markov_exact.numeric.floats import (
    ROUNDING,
    Array,
    Inconclusive,
    amplified,
    array,
    number,
    sized,
)
from markov_exact.topics.evolution.floats import stochastic_power
from markov_exact.topics.stationary.floats import distribution_by_linear_system

MAX_STEPS = 100_000


def _distance(distributions: Array, pi: Array) -> float:
    """The most that a distribution gives to any event beyond what π does."""
    return float(np.maximum(sized(distributions) - pi, 0).sum(axis=-1).max())


def _first_distributions(chain: Chain, start: Vector | None) -> Array:
    return np.eye(len(chain.states)) if start is None else array(start)


def total_variation(chain: Chain, steps: int, start: Vector | None) -> Value:
    P, distributions = array(chain.P), _first_distributions(chain, start)
    pi = distribution_by_linear_system(P)
    return {n: _distance(distributions @ stochastic_power(P, n), pi) for n in range(steps + 1)}


def mixing_time(chain: Chain, epsilon: Scalar, start: Vector | None) -> float:
    """Step by step. A distance within rounding of ε is taken to be ε."""
    P, distributions, bound = array(chain.P), _first_distributions(chain, start), number(epsilon)
    pi = distribution_by_linear_system(P)
    for n in range(MAX_STEPS // len(P) if bound > 1e-9 else 0):
        if _distance(distributions, pi) <= bound + ROUNDING:
            return float(n)
        distributions = distributions @ P
    raise Inconclusive("it takes too many steps, or too small a distance, to follow in floats")


def dobrushin(chain: Chain) -> float:
    """1 less the least overlap of two rows."""
    P = sized(array(chain.P))
    return float(1 - min(np.minimum(row, P).sum(axis=1).min() for row in P))


def entropy_rate(chain: Chain, base: Scalar) -> float:
    """H(X₀, X₁) - H(X₀) in the stationary chain."""
    P = sized(array(chain.P))
    pi = np.maximum(distribution_by_linear_system(P), 0)
    amplified(100)  # x log x is steep near 0
    return float((_entropy(pi[:, None] * P) - _entropy(pi)) / np.log(number(base)))


def _entropy(p: Array) -> float:
    return float(-p[p > 0] @ np.log(p[p > 0]))
