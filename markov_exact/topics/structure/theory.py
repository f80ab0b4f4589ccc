"""Periods and the canonical form."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import gcd

from markov_exact.algebra.graphs import distances
from markov_exact.algebra.linear import inverse
from markov_exact.algebra.matrices import IdentityMinus, Matrix
from markov_exact.errors import QuestionError
from markov_exact.models.base import State
from markov_exact.models.chains import Chain
from markov_exact.theory.classes import Classification, classify, named_classes


@dataclass(frozen=True)
class Periodicity:
    chain: Chain
    state: State
    members: list[State]  # the class of that state
    levels: dict[State, int]  # the fewest steps from it to each member
    period: int

    @property
    def cyclic_classes(self) -> list[list[State]]:
        """The parts of the class in the order in which the chain moves through them."""
        parts: list[list[State]] = [[] for _ in range(self.period)]
        for s in self.members:
            parts[self.levels[s] % self.period].append(s)
        return parts


def period(chain: Chain, state: State = None) -> Periodicity:
    """The gcd of the lengths of the paths from a state back to itself."""
    classes = classify(chain).classes
    if state is None:
        if len(classes) > 1:
            raise QuestionError(
                "The chain is not irreducible, and each of its classes "
                f"{named_classes(classes)} has its own period; say which `state` you mean."
            )
        state = chain.states[0]
    found = class_period(chain, next(members for members in classes if state in members), state)
    if not found.period:
        raise QuestionError(
            f"The chain can never return to '{state}', so that state has no period.", state=state
        )
    return found


def class_period(chain: Chain, members: list[State], state: State = None) -> Periodicity:
    """Modulo the period, a transition s → t closes a loop of length level(s) + 1 - level(t)."""
    inside = chain.P.block(members)
    state = members[0] if state is None else state
    levels = distances([state], inside.row)
    d = gcd(*(levels[s] + 1 - levels[t] for s, row in inside.rows() for t in row))
    return Periodicity(chain, state, members, levels, d)


@dataclass(frozen=True)
class RecurrentPeriods:
    classification: Classification
    periods: list[Periodicity]  # one for each closed class

    @property
    def is_aperiodic(self) -> bool:
        return all(found.period == 1 for found in self.periods)

    @property
    def is_ergodic(self) -> bool:
        return self.classification.is_irreducible and self.is_aperiodic


def recurrent_periods(chain: Chain) -> RecurrentPeriods:
    found = classify(chain)
    return RecurrentPeriods(found, [class_period(chain, members) for members in found.closed])


@dataclass(frozen=True)
class CanonicalForm:
    classification: Classification
    P: Matrix
    Q: Matrix  # transient to transient
    R: Matrix  # transient to recurrent

    @cached_property
    def N(self) -> Matrix:
        """The fundamental matrix."""
        return inverse(IdentityMinus(self.Q))


def canonical_form(chain: Chain) -> CanonicalForm:
    """P with the transient states first, and then each closed class in turn."""
    found, P = classify(chain), chain.P
    transient, recurrent = found.transient, found.recurrent
    return CanonicalForm(
        found, P.block(transient + recurrent), P.block(transient), P.block(transient, recurrent)
    )
