"""What the table says of a quantity and of each of its arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.values import Value
from markov_exact.models.base import Model
from markov_exact.models.chains import Chain
from markov_exact.models.reader import Reader


@dataclass(frozen=True)
class Parameter:
    """An argument of a quantity. `read` must also accept what it returns, and check it again."""

    name: str
    help: str
    read: Callable[[Reader, Any, Any], Any]  # (reader, model, what the user gave)
    conditions: Callable[[Any], Iterable[Condition]] = lambda _: ()  # on its symbols
    required: bool = True
    default: object = None
    whole: bool = False  # its symbols stand for 0, 1, 2, ...
    varied: bool = False  # it has the `name` of a symbol that runs over its range, unsampled

    def optional(self, default: object = None) -> Parameter:
        return replace(self, required=False, default=default)


@dataclass(frozen=True)
class Quantity:
    """One row of the table. A name has a row for each kind of model that treats it differently.

    Its functions are given by name, so that a question loads only the mathematics that it needs.
    """

    name: str
    kind: type[Model]
    title: str
    convention: str
    exact: str  # "module.function" in `theory`: (model, **arguments) -> the record of the working
    value: Callable[[Any], Value]  # the record -> the answer
    floats: str  # "module.function" in `numeric`: (model, **arguments) -> the answer in floats
    parameters: tuple[Parameter, ...] = ()
    in_report: bool = False  # part of "everything that applies"
    is_square: bool = False  # it has an entry for each pair of states, so a report may leave it out
    confirms: bool = False  # floats cannot find ties, so they are given the answer as `claimed`
    ignores_discount: bool = False  # so the discount's range is no condition of the answer
    descending: bool = False  # a list in falling order, as far as the symbols settle that

    def subject(self, model: Model) -> Model | None:
        """What the quantity is about: the model, the chain inside it, or nothing."""
        if isinstance(model, self.kind):
            return model
        return getattr(model, "chain", None) if self.kind is Chain else None

    def exact_function(self) -> Callable[..., Any]:
        return function_named(f"theory.{self.exact}")

    def float_function(self) -> Callable[..., Any]:
        return function_named(f"numeric.{self.floats}")

    def __reduce__(self) -> tuple[object, ...]:
        return _row, (self.name, self.kind)


@cache
def function_named(path: str) -> Callable[..., Any]:
    module, _, name = path.rpartition(".")
    function: Callable[..., Any] = getattr(import_module(f"markov_exact.{module}"), name)
    return function


def _row(name: str, kind: type[Model]) -> Quantity:
    from markov_exact.questions.table import QUANTITIES

    return next(row for row in QUANTITIES if (row.name, row.kind) == (name, kind))
