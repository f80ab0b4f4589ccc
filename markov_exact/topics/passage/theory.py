"""Passage between all pairs of states: first passage, return, visits, and Kemeny's constant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from markov_exact.algebra.entries import INFINITY, Entry
from markov_exact.algebra.linear import inverse, inverse_diagonal, solve
from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.errors import QuestionError
from markov_exact.models.base import State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.theory.classes import Classification, classify, named_classes, reaching
from markov_exact.theory.derived_chains import holding_times
from markov_exact.topics.absorption.theory import absorption_time
from markov_exact.topics.hitting.theory import reachability
from markov_exact.topics.new_chains.theory import with_absorbing
from markov_exact.topics.stationary.theory import (
    StationaryDistributions,
    class_distribution,
    stationary_distributions,
)


@dataclass(frozen=True)
class Potential:
    """G[s, t] is the mean number of visits to t from s before one fixed recurrent state is hit.

    It inverts I - P as far as that can be done, so Z, all passage times and Kemeny's constant
    follow from this one system, which is as sparse as P.
    """

    chain: Chain
    pi: Vector
    A: IdentityMinus  # I - P without the fixed state

    @cached_property
    def G(self) -> Matrix:
        rows = dict(inverse(self.A).rows())
        return Matrix({s: rows.get(s, {}) for s in self.pi})

    @cached_property
    def k(self) -> Vector:
        """The row sums of G."""
        return solve(self.A, Vector.constant(self.A.P.labels, ONE)).on(self.pi)

    @cached_property
    def Z(self) -> Matrix:
        """(I - P + 1π)⁻¹ = (I - 1π) G (I - 1π) + 1π."""
        pi, G, k = self.pi, self.G, self.k
        top, scale = pi @ G, 1 + pi.dot(k)
        return Matrix({s: {t: G[s, t] - top[t] + (scale - k[s]) * pi[t] for t in pi} for s in pi})

    @property
    def M(self) -> Matrix:
        """(Z[t, t] - Z[s, t]) / π(t), for an irreducible chain."""
        pi, G, k = self.pi, self.G, self.k
        return Matrix({s: {t: (G[t, t] - G[s, t]) / pi[t] + k[s] - k[t] for t in pi} for s in pi})

    @cached_property
    def kemeny(self) -> Scalar:
        """The trace of Z, less 1."""
        return inverse_diagonal(self.A).total() - self.pi.dot(self.k)


def potential(chain: Chain) -> Potential:
    P, closed = chain.P, classify(chain).closed
    if closed[1:]:
        raise QuestionError(
            "This needs one stationary distribution, and each of the closed classes "
            f"{named_classes(closed)} has its own. For an absorbing chain, ask for `fundamental`.",
            found=closed,
        )
    others = P.block(s for s in P.labels if s != closed[0][-1])
    return Potential(chain, class_distribution(P, closed[0]).on(P.labels), IdentityMinus(others))


def kemeny(chain: Chain) -> Potential:
    """The mean time to a state drawn from π, which is the same from every start."""
    if not (found := classify(chain)).is_irreducible:
        raise QuestionError(
            "Kemeny's constant needs an irreducible chain, and this one has the classes "
            f"{named_classes(found.classes)}. Ask for `mean_first_passage`.",
            found=found.classes,
        )
    return potential(chain)


@dataclass(frozen=True)
class Passage:
    chain: Chain
    potential: Potential | None  # for an irreducible chain
    M: Matrix[Entry]

    @property
    def commutes(self) -> Matrix[Entry]:
        """The mean time from s to t and back."""

        def both(a: Entry, b: Entry) -> Entry:
            return a + b if isinstance(a, Scalar) and isinstance(b, Scalar) else INFINITY

        M = self.M
        return Matrix({s: {t: both(M[s, t], M[t, s]) for t in M.labels} for s in M.labels})


def mean_first_passage(chain: Chain) -> Passage:
    """M[s, t] is the mean time to t from s: 0 on the diagonal, and ∞ where t may be missed."""
    classes = classify(chain)
    if classes.is_irreducible:
        found = potential(chain)
        return Passage(chain, found, found.M)
    columns = _passage_to_transient(chain, classes.transient)
    for members in classes.closed:
        columns |= _passage_into(chain.P, members)
    return Passage(chain, None, Matrix({t: columns[t] for t in chain.states}).transposed)


def _passage_to_transient(chain: Chain, transient: list[State]) -> dict[State, Vector[Entry]]:
    """Where every path passes t, the time to absorption is the time to t plus that from t."""
    before = {t: reachability(chain.P, [t]).surely for t in transient}
    T = absorption_time(chain).t if any(before.values()) else Vector({})
    never = dict.fromkeys(chain.states, INFINITY)
    return {t: Vector({**never, t: ZERO, **{s: T[s] - T[t] for s in before[t]}}) for t in before}


def _passage_into(P: Matrix, members: list[State]) -> dict[State, Vector[Entry]]:
    """The columns of M for a closed class. On the way there, M = 1 + P M is one system for all."""
    inside, outside = potential(Chain(P.block(members))).M, reachability(P, members).surely
    ones = Matrix(dict.fromkeys(outside, dict.fromkeys(members, ONE)), members)
    before = solve(IdentityMinus(P.block(outside)), ones + P.block(outside, members) @ inside)
    never = dict.fromkeys(P.labels, INFINITY)
    return {t: Vector({**never, **inside.column(t), **before.column(t)}) for t in members}


@dataclass(frozen=True)
class ReturnTimes:
    distributions: StationaryDistributions
    stay: Vector  # the mean length of a visit, in each state where that is finite
    times: Vector[Entry]


def mean_return_time(chain: Chain | ContinuousChain) -> ReturnTimes:
    found = stationary_distributions(chain)
    stay = Vector.constant(chain.states, ONE) if isinstance(chain, Chain) else holding_times(chain)
    return ReturnTimes(found, stay, return_times(found.within_classes.on(chain.states), stay))


def return_times(pi: Vector, stay: Mapping[State, Scalar]) -> Vector[Entry]:
    """Kac's formula: the mean stay over π(s). It is ∞ if s is transient, or the stay never ends."""
    return Vector({s: stay[s] / x if x and s in stay else INFINITY for s, x in pi.items()})


@dataclass(frozen=True)
class Visits:
    classification: Classification  # of the chain that stops at the target
    target: Sequence[State]
    states: list[State]  # all but the target
    A: IdentityMinus  # I - Q, on its transient states

    @cached_property
    def N(self) -> Matrix:
        return inverse(self.A)

    @cached_property
    def visits(self) -> Matrix[Entry]:
        found = self.classification
        rows: dict[State, dict[State, Entry]] = {s: {} for s in self.states}
        for s, row in self.N.rows():
            rows[s].update(row)
        for members in found.closed:
            for s in reaching(found.chain.P, members) if members[0] not in self.target else ():
                rows[s].update(dict.fromkeys(members, INFINITY))
        return Matrix(rows)

    @cached_property
    def returns(self) -> Vector:
        """The number of visits is geometric, so N[s, s] = 1/(1 - the probability of a return)."""
        passing = inverse_diagonal(self.A).map(lambda x: 1 - 1 / x)
        return Vector({s: passing.get(s, ONE) for s in self.states})


def expected_visits(chain: Chain, target: Sequence[State] | None = None) -> Visits:
    """The mean visits to t from s, before `target` or else for ever. Time 0 counts."""
    target = target or ()
    stopped = with_absorbing(chain, target) if target else chain
    found, states = classify(stopped), [s for s in chain.states if s not in target]
    if not states:
        raise QuestionError("Every state is in `target`, so there is nothing to visit before it.")
    return Visits(found, target, states, IdentityMinus(stopped.P.block(found.transient)))
