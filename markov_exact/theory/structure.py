"""What the arrows alone decide: classes, recurrence and periods."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from math import gcd

from markov_exact.algebra.graphs import components, distances
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Group
from markov_exact.errors import QuestionError, listed
from markov_exact.models.base import State
from markov_exact.models.chains import Chain


@dataclass(frozen=True)
class Classification:
    chain: Chain
    classes: list[list[State]]  # ordered by first member, as are the members
    closed: list[list[State]]
    transient: list[State]

    @property
    def recurrent(self) -> list[State]:
        """The recurrent states, class by class."""
        return [s for members in self.closed for s in members]

    @property
    def membership(self) -> Matrix:
        """Of the recurrent states, in the closed classes."""
        return membership({class_label(members): members for members in self.closed})

    @property
    def is_irreducible(self) -> bool:
        return len(self.classes) == 1

    @property
    def is_absorbing(self) -> bool:
        """Every state reaches some closed class, so those must all be single states."""
        return all(len(members) == 1 for members in self.closed)


def classify(chain: Chain) -> Classification:
    """States communicate if each leads to the other. A class is recurrent if it is closed."""
    P = chain.P
    number = {s: i for i, found in enumerate(components(P.labels, P.row)) for s in found}
    classes: dict[int, list[State]] = {}
    for s in P.labels:
        classes.setdefault(number[s], []).append(s)
    leaking = {number[s] for s, row in P.rows() if any(number[t] != number[s] for t in row)}
    closed = [members for i, members in classes.items() if i not in leaking]
    transient = [s for s in P.labels if number[s] in leaking]
    return Classification(chain, list(classes.values()), closed, transient)


def class_label(members: list[State]) -> Label:
    """A class is named after its state where it has only one."""
    return members[0] if len(members) == 1 else Group(members)


def membership(blocks: Mapping[Label, list[State]]) -> Matrix:
    """A row for each member, with 1 in the column of its block."""
    return Matrix({s: {name: ONE} for name, members in blocks.items() for s in members}, blocks)


def named_classes(classes: Iterable[list[State]]) -> str:
    return listed("{" + listed(members, 6) + "}" for members in classes)


def reaching(P: Matrix, goal: Iterable[State], barred: Collection[State] = ()) -> set[State]:
    """The goal, and the states with a path to it that does not step out of a barred state."""
    return set(distances(goal, lambda t: (s for s in P.transposed.row(t) if s not in barred)))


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
    """An arrow s → t closes a loop whose length is, modulo the period, level(s) + 1 - level(t)."""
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


def canonical_form(chain: Chain) -> CanonicalForm:
    """P with the transient states first, and then each closed class in turn."""
    found, P = classify(chain), chain.P
    transient, recurrent = found.transient, found.recurrent
    return CanonicalForm(
        found, P.block(transient + recurrent), P.block(transient), P.block(transient, recurrent)
    )
