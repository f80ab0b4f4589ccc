"""Communicating classes, and which states lead to which."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from markov_exact.algebra.graphs import components, distances
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Group
from markov_exact.errors import listed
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
    found = components(reversed(P.labels), P.row)
    number = {s: i for i, members in enumerate(found) for s in members}
    leaking = {number[s] for s, row in P.rows() for t in row if number[t] != number[s]}
    classes: dict[int, list[State]] = {}
    for s in P.labels:
        classes.setdefault(number[s], []).append(s)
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
    return set(distances(goal, P.transposed.row, barred))
