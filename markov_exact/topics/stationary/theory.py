"""Stationary distributions, πP = π, and detailed balance."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.graphs import distances
from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.errors import NotUniqueError, UndecidedError
from markov_exact.models.base import State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.notation.printing import Printer
from markov_exact.theory.classes import Classification, classify, named_classes
from markov_exact.theory.derived_chains import holding_times, jump_chain


@dataclass(frozen=True)
class StationaryDistributions:
    classification: Classification
    distributions: list[Vector]  # one for each closed class, 0 outside it

    @property
    def within_classes(self) -> Vector:
        """The probability of each recurrent state under the distribution of its class."""
        return Vector({s: x for pi in self.distributions for s, x in pi.items() if x})


def stationary_distributions(chain: Chain | ContinuousChain) -> StationaryDistributions:
    """πP = π, or πG = 0, on each closed class. All other solutions are mixtures of these."""
    return _distributions(chain, _classified(chain))


def stationary(chain: Chain | ContinuousChain) -> StationaryDistributions:
    """The one stationary distribution of a chain with one closed class."""
    found = _classified(chain)
    if len(found.closed) > 1:
        raise NotUniqueError(
            f"The stationary distribution is not unique: each of the closed classes "
            f"{named_classes(found.closed)} has its own. Ask for `stationary_distributions`.",
            found=found.closed,
        )
    return _distributions(chain, found)


def _classified(chain: Chain | ContinuousChain) -> Classification:
    return classify(jump_chain(chain) if isinstance(chain, ContinuousChain) else chain)


def _distributions(
    chain: Chain | ContinuousChain, found: Classification
) -> StationaryDistributions:
    shares = [class_distribution(found.chain.P, members) for members in found.closed]
    if isinstance(chain, ContinuousChain):  # a share of the visits, weighted by the mean stay
        stay = holding_times(chain)
        spent = [Vector({s: x * stay.get(s, ONE) for s, x in pi.items()}) for pi in shares]
        shares = [time / time.total() for time in spent]
    return StationaryDistributions(found, [pi.on(chain.states) for pi in shares])


def class_distribution(P: Matrix, members: list[State]) -> Vector:
    """The stationary distribution of a closed class, on its members.

    It is proportional to the mean visits between two visits to any one member. Solving for those
    keeps the system sparse, which the equation Σπ = 1 would not.
    """
    *others, anchor = members
    visits = solve(IdentityMinus(P.block(others).transposed), Vector(P.row(anchor)).on(others))
    weights = Vector({**visits, anchor: ONE})
    return weights / weights.total()


@dataclass(frozen=True)
class DetailedBalance:
    classification: Classification
    one_way: tuple[State, State] | None  # a transition s → t without t → s
    weights: Vector  # the only candidates for π, up to a factor in each class; empty if one-way
    unbalanced: tuple[State, State] | None  # a transition on which those weights fail

    @property
    def holds(self) -> bool:
        return not (self.one_way or self.unbalanced)


def detailed_balance(chain: Chain) -> DetailedBalance:
    """Whether some π > 0 has π(s) P[s, t] = π(t) P[t, s] for all s and t."""
    P, found = chain.P, classify(chain)
    transitions = [(s, t) for s, row in P.rows() for t in row]
    if one_way := next(((s, t) for s, t in transitions if not P[t, s]), None):
        return DetailedBalance(found, one_way, Vector({}), None)
    w: dict[State, Scalar] = {}
    for members in found.classes:
        for t in distances(members[:1], P.row):
            w[t] = next((w[s] * P[s, t] / P[t, s] for s in P.row(t) if s in w), ONE)
    gaps = {(s, t): gap for s, t in transitions if (gap := w[s] * P[s, t] - w[t] * P[t, s])}
    unbalanced = next((pair for pair, x in gaps.items() if 0 not in chain.domain.signs(x)), None)
    if gaps and not unbalanced:
        needed = Printer(chain.domain).conditions_text([Condition(next(iter(gaps.values())), "==")])
        raise UndecidedError(
            f"Whether the chain is reversible depends on its symbols: it can be so only where "
            f"{needed}. Give them values, or add to `assume`."
        )
    return DetailedBalance(found, None, Vector(w).on(P.labels), unbalanced)
