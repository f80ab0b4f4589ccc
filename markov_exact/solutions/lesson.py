"""What a narrator is given, and the registry of narrators.

A narrator turns the record of one quantity into blocks. Its first block says what is asked; the
model is put in after that. Any module in `narrators/` may register one:

    @narrator("hitting_time")
    def hitting_time(lesson: Lesson) -> Iterator[Block]: ...
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple

from markov_exact.algebra.domains import Domain
from markov_exact.models.base import Model
from markov_exact.models.chains import ContinuousChain
from markov_exact.notation.names import symbol_name
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import (
    Block,
    Conditions,
    Equations,
    Heading,
    Paragraph,
    Shown,
    Table,
    say,
)
from markov_exact.solutions.settings import Notation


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

    def answer(self, letter: str | None = None) -> Iterator[Block]:
        """The boxed result, with its entries named by `letter`, and where it holds."""
        return self.concluding(Shown(self.result.value, letter))

    def concluding(self, *blocks: Shown | Paragraph | Equations | Table) -> Iterator[Block]:
        """The result in a form of the narrator's own, each block in a box, and where it holds."""
        yield Heading("Result")
        yield from (replace(block, boxed=True) for block in blocks)
        yield from conditions_of(self.result)


def conditions_of(result: Result) -> Iterator[Block]:
    if conditions := result.question.conditions:
        yield say("This holds for {}.", Conditions(conditions))


Narrate = Callable[[Lesson], Iterator[Block]]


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
    _discover()
    quantity, model = result.question.quantity.name, result.question.model
    for kind in (*type(result.record).__mro__, *type(model).__mro__):
        if found := _NARRATORS.get((quantity, kind)):
            return found
    raise NotImplementedError(f"no narrator is registered for {quantity} on a {model.noun}")


@cache
def _discover() -> None:
    package = import_module("markov_exact.solutions.narrators")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
