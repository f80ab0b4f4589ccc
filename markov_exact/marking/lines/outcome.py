"""A statement as it was judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from markov_exact.marking.lines.amounts import Amount
from markov_exact.marking.lines.line import LineStatus, worst
from markov_exact.marking.lines.statements import Side, Statement
from markov_exact.marking.lines.unknowns import Unknown
from markov_exact.marking.lines.worlds import World

T = TypeVar("T")


class Pair(NamedTuple):
    """Two neighbouring sides, with a status for each row of their `gaps`."""

    left: Side
    right: Side
    relation: str
    gaps: list[list[Amount]]
    statuses: list[LineStatus]

    @property
    def status(self) -> LineStatus:
        return worst(self.statuses)


@dataclass(frozen=True)
class Judged:
    """A statement as it was judged in a `world`. `reason` says why some of it was not.

    If it gives unknowns, the `subject` holds them, and `result` is its last side without any.
    """

    statement: Statement
    world: World
    pairs: Sequence[Pair] = ()
    reason: str = ""
    subject: Sequence[Unknown] = ()
    result: Sequence[Side] = ()
    defines: bool = False

    @property
    def status(self) -> LineStatus:
        return worst([x.status for x in self.pairs] or ["true" if self.defines else "skipped"])

    def assigned(self, values: Sequence[T]) -> list[tuple[Unknown, T]]:
        """A value for each unknown of the subject, or else for each that is to be worked out."""
        subject, free = self.subject, self.world.unknowns.free
        if len(values) != len(subject):
            subject = [x for x in subject if x.place and x.place[0] in free]
        return list(zip(subject, values, strict=True)) if len(values) == len(subject) else []
