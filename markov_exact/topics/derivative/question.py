"""The derivative of an answer as a question, which can be asked again at other values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.errors import QuestionError, unknown_name
from markov_exact.notation.labels import name_text
from markov_exact.notation.names import symbol_name
from markov_exact.notation.printing import Printer
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.question import Question, Result
from markov_exact.questions.selection import Selection, narrowed
from markov_exact.questions.titles import title_of
from markov_exact.topics.derivative.theory import Differentiation, differentiate

if TYPE_CHECKING:
    from markov_exact.topics.derivative import explain, floats
else:
    explain, floats = on_demand(__package__, "explain floats")


@dataclass(frozen=True)
class DerivativeQuestion(Question):
    """Its model and arguments are those of `base` with `point` put in."""

    base: Question
    name: str
    point: Mapping[str, Scalar]
    shown: Question  # `base` at that point

    @cached_property
    def symbols(self) -> frozenset[str]:
        return self.shown.symbols

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        return self.shown.conditions

    @property
    def chosen(self) -> dict[str, object]:
        selection = narrowed(self.shown.selection, self.selection)
        return self.shown.selecting(selection).chosen

    def at(self, values: Mapping[str, Scalar]) -> Question:
        """Numbers for other symbols go into the question; the rest must wait for the derivative."""
        now = {k: x for k, x in values.items() if isinstance(x, Rational) and k != self.name}
        now = {} if self.point else now
        later = {k: x for k, x in values.items() if k not in now}
        point = later | {k: substitute(x, values) for k, x in self.point.items()}
        return _selected(self.base.at(now) if now else self.base, self.name, point, self.selection)

    def __reduce__(self) -> tuple[object, ...]:
        return _selected, (self.base, self.name, self.point, self.selection)


def derivative(result: Result, symbol: object) -> Result:
    """The derivative of each entry of a result, where its conditions hold."""
    name = symbol_name(symbol)
    if name not in result.question.symbols:
        raise unknown_name("symbol", symbol, sorted(result.question.symbols))
    question = _question(result.question, name, {})
    record = differentiate(result, name, {}, question)
    return Result(question, record, record.value)


def _selected(base: Question, name: str, point: Mapping[str, Scalar], keys: Selection) -> Question:
    return _question(base, name, point).selecting(keys)


def _question(base: Question, name: str, point: Mapping[str, Scalar]) -> DerivativeQuestion:
    shown = base.at(point) if point else base
    for condition in base.conditions if point else ():
        if not (left := condition.at(point)).symbols and not left.holds():
            raise QuestionError(
                f"The derivative holds only for {Printer().conditions_text([condition])}; on that "
                "edge the model itself changes. Choose a value inside."
            )
    quantity: Quantity[Differentiation] = Quantity(
        name="derivative",
        kind=base.quantity.kind,
        title=f"{title_of(base)}: derivative in {name_text(name)}",
        convention=base.quantity.convention,
        parameters=base.quantity.parameters,
        exact=lambda *_, **__: differentiate(base.solve(), name, point, shown),
        value=lambda work: work.value,
        floats=lambda *_, **__: floats.by_differences(base, name, point),
        explain=explain.differentiating,
        descending=base.quantity.descending,
        ignores_discount=base.quantity.ignores_discount,
    )
    return DerivativeQuestion(
        shown.model, quantity, shown.args, shown.assumptions, base, name, point, shown
    )
