"""Where the chain is after a given number of steps, or after n steps in closed form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from markov_exact.algebra.closed_forms.modes import Clock
from markov_exact.algebra.closed_forms.sequences import Expansion
from markov_exact.algebra.entries import Entry
from markov_exact.algebra.linear import matrix_power, row_times_power
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import RationalFunction, Scalar
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.theory.expansion import expand_matrix, expand_row

Steps: TypeAlias = int | RationalFunction  # a whole number, or a symbol that stands for any


@dataclass(frozen=True)
class Evolution:
    expansion: Expansion | None  # of a closed form
    value: Matrix[Entry] | Vector[Entry]


def power(chain: Chain, steps: Steps) -> Evolution:
    """Pⁿ[s, t] is the probability of being in t, n steps after s."""
    if isinstance(steps, int):
        return Evolution(None, matrix_power(chain.P, steps))
    return Evolution(*expand_matrix(chain.P, Clock(steps), chain.domain))


def distribution(chain: Chain, start: Vector, steps: Steps) -> Evolution:
    """The distribution at time n is the row vector μ Pⁿ, where μ is the distribution at time 0."""
    if isinstance(steps, int):
        return Evolution(None, row_times_power(start, chain.P, steps))
    found = expand_row(start, chain.P, Clock(steps), chain.domain)
    return Evolution(found, Vector(found.forms))


def transition_at(chain: ContinuousChain, time: Scalar) -> Evolution:
    """P(t) = exp(Gt)."""
    return Evolution(*expand_matrix(chain.G, Clock(time, True), chain.domain))


def continuous_distribution(chain: ContinuousChain, start: Vector, time: Scalar) -> Evolution:
    """The distribution at time t is μ exp(Gt)."""
    found = expand_row(start, chain.G, Clock(time, True), chain.domain)
    return Evolution(found, Vector(found.forms))
