"""Markov chains: in discrete time, from a web graph, in continuous time, and hidden."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import InitVar, dataclass, field
from functools import cached_property

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.errors import ModelError, RowSumError, located
from markov_exact.models.base import Model, State, formulas_within
from markov_exact.models.validation import (
    below_one,
    is_negative,
    positive,
    require_distribution,
    require_in_unit_interval,
    require_stochastic,
)
from markov_exact.notation.printing import show


@dataclass(frozen=True)
class Chain(Model):
    """P[s, t] is the probability of a step from s to t."""

    noun = "Markov chain"
    P: Matrix
    is_valid: InitVar[bool] = field(default=False, kw_only=True)  # by the way that it was made

    def __post_init__(self, is_valid: bool) -> None:
        if not is_valid:
            require_stochastic(self.P, is_chain=True)

    @property
    def states(self) -> tuple[State, ...]:
        return self.P.labels

    def implied_conditions(self) -> Iterator[Condition]:
        return positive(formulas_within(self.P))


@dataclass(frozen=True)
class WebGraph(Model):
    """A surfer follows a link with probability `damping`, and else jumps to a uniform page."""

    noun = "web graph"
    links: Matrix  # links[s, t] is the number, or weight, of the links from s to t
    damping: Scalar

    def __post_init__(self) -> None:
        require_in_unit_interval(self.damping, "damping")
        require_nonnegative(self.links, "weight of the link")

    @property
    def states(self) -> tuple[State, ...]:
        return self.links.labels

    def implied_conditions(self) -> Iterator[Condition]:
        yield from positive(self.links.nonzero())
        yield from below_one(self.damping)

    @cached_property
    def followed(self) -> Matrix:
        """The chance of following each link. The row of a page without links is 0."""
        out = self.links.row_sums()
        return Matrix({s: {t: x / out[s] for t, x in row.items()} for s, row in self.links.rows()})

    @cached_property
    def link_matrix(self) -> Matrix:
        uniform = Vector.constant(self.states, ONE / len(self.states))
        return Matrix({s: row or uniform for s, row in self.followed.rows()})

    def damped(self, H: Matrix) -> Matrix:
        """The Google matrix of the link matrix H."""
        jump = Vector.constant(self.states, (1 - self.damping) / len(self.states))
        return H * self.damping + Matrix(dict.fromkeys(self.states, jump))

    @cached_property
    def chain(self) -> Chain:
        """The surfer's chain, whose P is the Google matrix."""
        P = self.damped(self.link_matrix)
        return Chain(P, assumptions=self.assumptions.including(self.implied_conditions()))


@dataclass(frozen=True)
class ContinuousChain(Model):
    """G[s, t] is the rate of jumps from s to t, and each row of G adds up to 0."""

    noun = "continuous-time chain"
    G: Matrix

    def __post_init__(self) -> None:
        require_nonnegative(self.rates, "rate")
        for s, found in self.G.row_sums().items():
            if found:
                raise RowSumError(
                    f"The rates in the row of state '{s}' add up to {show(found)}, not 0. Its "
                    f"diagonal entry should be {show(self.G[s, s] - found)}, minus the sum of the "
                    "others; for a matrix written by columns, set `orientation: columns`.",
                    state=s,
                    found=found,
                )

    @property
    def states(self) -> tuple[State, ...]:
        return self.G.labels

    @cached_property
    def rates(self) -> Matrix:
        """G without its diagonal."""
        return Matrix({s: {t: x for t, x in row.items() if t != s} for s, row in self.G.rows()})

    def implied_conditions(self) -> Iterator[Condition]:
        return positive(formulas_within(self.rates))


@dataclass(frozen=True)
class HiddenChain(Model):
    """emissions[s, o] is the probability of seeing o in s, and initial[s] of starting in s."""

    noun = "hidden Markov model"
    chain: Chain
    emissions: Matrix
    initial: Vector

    def __post_init__(self) -> None:
        with located("emissions"):
            require_stochastic(self.emissions, "of what is seen in state '{}'")
        require_distribution(self.initial, "in `initial`")

    @property
    def states(self) -> tuple[State, ...]:
        return self.chain.states

    def implied_conditions(self) -> Iterator[Condition]:
        yield from self.chain.implied_conditions()
        yield from positive([*self.emissions.nonzero(), *self.initial.values()])


def require_nonnegative(matrix: Matrix, what: str) -> None:
    for s, row in matrix.rows():
        for t, x in row.items():
            if is_negative(x):
                raise ModelError(
                    f"The {what} from '{s}' to '{t}' is {show(x)}; it must be 0 or more.",
                    state=s,
                    found=x,
                )
