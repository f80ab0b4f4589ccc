"""Where the chain is after a given number of steps."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.linear import matrix_power, row_times_power
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.models.chains import Chain


@dataclass(frozen=True)
class Power:
    chain: Chain
    steps: int
    power: Matrix


def power(chain: Chain, steps: int) -> Power:
    """Pⁿ[s, t] is the probability of being in t, n steps after s."""
    return Power(chain, steps, matrix_power(chain.P, steps))


@dataclass(frozen=True)
class Evolution:
    chain: Chain
    start: Vector
    steps: int
    distribution: Vector


def distribution(chain: Chain, start: Vector, steps: int) -> Evolution:
    """The law at time n is the row vector μ Pⁿ, where μ is the law at time 0."""
    return Evolution(chain, start, steps, row_times_power(start, chain.P, steps))
