"""What is found of one line of working."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from markov_exact.algebra.values import Place
from markov_exact.marking.diagnosis import Mistake

LineStatus: TypeAlias = Literal["true", "follows", "false", "skipped"]
Kind: TypeAlias = Literal["setting up", "algebra", "arithmetic"]


def worst(statuses: Iterable[LineStatus]) -> LineStatus:
    return min(statuses, key=("false", "follows", "true", "skipped").index)


@dataclass(frozen=True)
class Line:
    """`number` counts from 1. A line that `follows` is a consequence of an earlier false one.

    A false line has the `kind` of its slip, perhaps a known `mistake`, and the `nearest` true
    line, or else a `reason` why it fails. Another line has a `reason` if it holds a formula that
    was not judged.
    """

    number: int
    text: str
    status: LineStatus
    kind: Kind | None = None
    mistake: Mistake | None = None
    nearest: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Page:
    """`results` has the text that the page last gives for each entry of the answer.

    If it ends in a calculation that names no such entry, that has its `ending`. It `is_working` if
    it says more than what those entries are.
    """

    lines: tuple[Line, ...]
    results: Mapping[Place, str]
    ending: str
    is_working: bool
