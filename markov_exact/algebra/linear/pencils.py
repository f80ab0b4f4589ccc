"""A square system in the one form that all methods take, and its blocks."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from markov_exact.algebra.graphs import components
from markov_exact.algebra.matrices import IdentityMinus, Label, Matrix
from markov_exact.algebra.scalars import ONE, RationalFunction, Scalar
from markov_exact.algebra.sizes import Element
from markov_exact.errors import SingularError

Row: TypeAlias = dict[int, Element]


Columns: TypeAlias = list[list[Scalar]]


class Pencil(NamedTuple):
    """The matrix `identity` I - γP, where P has the same labels on both sides.

    `identity` is 1 for I - γP, and 0 for any other matrix, which is then -γP with γ = -1.
    """

    identity: int
    gamma: Scalar
    P: Matrix

    @staticmethod
    def of(A: Matrix | IdentityMinus) -> Pencil:
        """A, with each row named after the column at its position."""
        if isinstance(A, IdentityMinus):
            P = A.P if A.P.labels == A.P.columns else A.P.block(A.P.labels)
            return Pencil(1, A.gamma, P)
        if A.labels != A.columns:
            A = Matrix({t: A.row(s) for s, t in zip(A.labels, A.columns, strict=True)})
        return Pencil(0, -ONE, A)

    @property
    def is_rational(self) -> bool:
        return self.P.is_rational and not isinstance(self.gamma, RationalFunction)

    @property
    def is_full(self) -> bool:
        return self.P.count == len(self.P.labels) ** 2 > 0

    def on(self, labels: list[Label]) -> Pencil:
        """The diagonal block of these unknowns."""
        if self.P.labels == tuple(labels):
            return self
        return Pencil(self.identity, self.gamma, self.P.block(labels))

    def blocks(self) -> list[list[Label]]:
        """The unknowns of a block triangular form, each block after those that it depends on."""
        found = [] if self.is_full else list(components(self.P.labels, self.P.row))
        return [list(self.P.labels)] if self.is_full or len(found) == 1 else found

    def diagonal(self, label: Label) -> Scalar:
        return self.identity - self.gamma * self.P[label, label]


def singular() -> SingularError:
    return SingularError("The equations have no unique solution.")
