"""What a narrator is given, and the registry of narrators.

A narrator turns the record of one quantity into blocks. Its first block says what is asked; the
model is put in after that. Any module in `narrators/` may register one:

    @narrator("hitting_time")
    def hitting_time(lesson: Lesson) -> Steps: ...
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from markov_exact.algebra.domains import Domain
from markov_exact.models.base import Model
from markov_exact.models.chains import ContinuousChain
from markov_exact.notation.names import symbol_name
from markov_exact.questions.plain import HOLDS_FOR, with_named_rows
from markov_exact.questions.question import Result
from markov_exact.solutions.abridging import abridged
from markov_exact.solutions.blocks import (
    Conditions,
    Equations,
    Heading,
    Paragraph,
    Shown,
    Steps,
    Table,
    say,
)
from markov_exact.solutions.settings import Notation

Conclusion = Shown | Paragraph | Equations | Table


@dataclass(frozen=True)
class Lesson:
    result: Result
    notation: Notation
    full: bool  # whether to show the working, or only the equations and the result
    method: str | None = None  # None leaves the choice to the narrator

    @property
    def record(self) -> Any:
        return self.result.record

    @property
    def model(self) -> Model:
        return self.result.question.model

    @property
    def subject(self) -> Any:
        """The model in the kind that the quantity is about."""
        return self.result.question.subject

    @property
    def quantity(self) -> str:
        return self.result.question.quantity.name

    @property
    def args(self) -> Mapping[str, Any]:
        return self.result.question.args

    @property
    def domain(self) -> Domain:
        return self.result.question.domain

    @property
    def is_continuous(self) -> bool:
        return isinstance(self.model, ContinuousChain)

    def letter(self, *choices: str) -> str:
        """The first letter that is not a symbol of the problem already."""
        taken = self.result.question.symbols | set(self.model.assumptions.let)
        return next((c for c in choices if symbol_name(c) not in taken), choices[0] + "′")

    def answer(self, letter: str | None = None) -> Steps:
        """The boxed result, with its entries named by `letter`, and where it holds."""
        value = self.result.value if letter else with_named_rows(self.result)
        return self.concluding(*showing(value, letter))

    def concluding(self, *blocks: Conclusion) -> Steps:
        """The result in a form of the narrator's own, and where it holds."""
        yield from boxed_result(*blocks)
        yield from conditions_of(self.result)


def boxed_result(*blocks: Conclusion) -> Steps:
    yield Heading("Result")
    yield from (replace(block, boxed=True) for block in blocks)


def showing(value: Any, letter: str | None = None) -> list[Conclusion]:
    """A value, or the beginning of a very long one."""
    part, note = abridged(value)
    return [Shown(part, letter), *note]


def conditions_of(result: Result) -> Steps:
    if conditions := result.question.conditions:
        yield say(HOLDS_FOR, Conditions(conditions))


Narrate = Callable[[Lesson], Steps]


class Narrator(NamedTuple):
    narrate: Narrate
    methods: tuple[str, ...]


_NARRATORS: dict[tuple[str, type], Narrator] = {}


def narrator(
    *quantities: str, methods: tuple[str, ...] = (), on: type = Model
) -> Callable[[Narrate], Narrate]:
    """Register a narrator. One that is `on` a kind of record, or else of model, wins there."""

    def register(narrate: Narrate) -> Narrate:
        _NARRATORS.update({(name, on): Narrator(narrate, methods) for name in quantities})
        return narrate

    return register


def narrator_for(result: Result) -> Narrator:
    quantity, model = result.question.quantity.name, result.question.model
    _discover(quantity)
    for kind in (*type(result.record).__mro__, *type(model).__mro__):
        if found := _NARRATORS.get((quantity, kind)):
            return found
    raise NotImplementedError(f"no narrator is registered for {quantity} on a {model.noun}")


@cache
def _discover(quantity: str) -> None:
    """Import the narrators that name the quantity. Loading all takes longer than a solution."""
    for path in sorted(Path(__file__).with_name("narrators").glob("*.py")):
        if f'"{quantity}"' in path.read_text(encoding="utf-8"):
            import_module(f"markov_exact.solutions.narrators.{path.stem}")
