"""A question about a general model, and what to offer where it has no formula."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.algebra.summation.branches import IntegerDomain, NoFormulaError
from markov_exact.errors import MarkovError, listed
from markov_exact.models.base import Assumptions, putting_in, require_room, substituted
from markov_exact.models.rules.building import GeneralModel
from markov_exact.models.rules.of_state import InVariables
from markov_exact.models.rules.symbolic import ends_of
from markov_exact.notation.printing import flat_value, plain
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.question import Question, Result, ask, with_arguments
from markov_exact.topics.general_size.arguments import domain_of

if TYPE_CHECKING:
    from markov_exact.topics.general_size.answers import General

SMALL_SIZES = 5  # in the table that is offered where there is no formula
LONGEST_LINE = 200


@dataclass(frozen=True)
class GeneralQuestion(Question):
    """It stays general when values are put in, so that a size may be large."""

    model: GeneralModel
    found: tuple[Condition, ...] = field(default=(), kw_only=True)  # for there to be an answer

    @cached_property
    def domain(self) -> IntegerDomain:
        return domain_of(self.model, self.args).assuming(
            [*self.assumptions.conditions, *self.found]
        )

    def solve(self) -> Result[General]:
        try:
            record = self.quantity.exact(self.model, **self.args)
        except NoFormulaError as error:
            given = {
                name: x.text if isinstance(x, InVariables) else plain(x)
                for name, x in self.args.items()
                if x is not None
            }
            raise _without_formula(error, self.model, self.quantity.name, given) from None
        return Result(replace(self, found=record.conditions), record, record.value)

    def system(self) -> None:
        self.model.require_finite("For a general size, `explain()` gives the equations.")

    def at(self, values: Mapping[str, Scalar]) -> GeneralQuestion:
        with putting_in(values):
            model = self.model.in_general_at(values)
            args = substituted(dict(self.args), values)
            return _asked(model, self.quantity, args, self.assumptions.at(values))


def ask_in_general(
    model: GeneralModel, quantity: Quantity[General], args: Mapping[str, object]
) -> Question:
    try:
        ends_of(model.book)
    except NoFormulaError as error:
        raise _without_formula(error, model, quantity.name, args) from None
    model.require_sound()
    return _asked(model, quantity, args, model.assumptions)


def _asked(
    model: GeneralModel, quantity: Quantity[General], args: Mapping[str, object], given: Assumptions
) -> GeneralQuestion:
    read = with_arguments(model, quantity, args, given)
    question = GeneralQuestion(model, quantity, read.args, read.assumptions)
    require_room(question.domain)
    return question


def _without_formula(
    error: NoFormulaError, model: GeneralModel, name: str, args: Mapping[str, object]
) -> NoFormulaError:
    """The error, with the answers of the first finite models."""
    lines, size = [], min(model.sizes, default="N")
    for k in range(1, 3 * SMALL_SIZES) if len(model.sizes) == 1 else ():
        with suppress(MarkovError):
            finite = model.at({size: Rational(k)})
            finite.require_finite()
            try:
                question = ask(finite, name, args)
            except MarkovError:  # the state is a symbol, so all are given
                question = ask(
                    finite, name, {key: args[key] for key in args.keys() - {"start", "state"}}
                )
            line = f"{size} = {k}: {flat_value(question.solve().value, question.printer(), 'text')}"
            lines.append(line)
            if len(lines) == SMALL_SIZES or len(line) > LONGEST_LINE:
                break
    offer = "\n  ".join([f"\nFor small {size} the answers are", *lines]) * bool(lines)
    fix = (
        f"Give {listed(sorted(model.sizes))} a value on the model, as in `.at({size}=10)`."
        if model.sizes
        else "Give the range an end."
    )
    return NoFormulaError(f"No formula was found. {error} {fix}{offer}")
