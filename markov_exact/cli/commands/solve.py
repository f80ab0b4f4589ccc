"""`markov-exact solve`: a model in, exact answers out."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from markov_exact.cli.options import (
    At,
    ModelFile,
    Settings,
    given_arguments,
    model_in,
    pairs,
    question_in,
    with_quantity_arguments,
)
from markov_exact.cli.output import FormatOption, Output, emit
from markov_exact.errors import located
from markov_exact.notation.printing import plain
from markov_exact.notation.values import value_data
from markov_exact.questions.question import Result
from markov_exact.questions.report import report

SOLUTION = "Worked solution"


@with_quantity_arguments
def command(
    file: ModelFile,
    quantity: Annotated[
        str | None, typer.Argument(help="See `markov-exact quantities`. Without one: a report.")
    ] = None,
    at: At = None,
    settings: Settings = None,
    digits: Annotated[
        int | None, typer.Option(min=0, max=1000, help="Decimal places beside exact numbers.")
    ] = None,
    cross_check: Annotated[
        bool, typer.Option("--cross-check", help="Compare with an independent float computation.")
    ] = False,
    format: FormatOption = None,
    output: Output = None,
    **arguments: str | None,
) -> None:
    """Answer a question about a model, exactly."""
    model = model_in(file, settings)
    with located(str(file)):
        if quantity is None:
            results = list(report(model, given_arguments(model, arguments), pairs(at, "--at")))
        else:
            results = [question_in(model, quantity, arguments, at).solve()]

    def document() -> Any:
        from markov_exact.solutions import present

        return present(results)

    def data() -> Any:
        return _data(results[0]) if quantity else [_data(result) for result in results]

    emit(document, data, format, output)


def _data(result: Result) -> dict[str, Any]:
    question = result.question
    sides = [condition.sides() for condition in question.conditions]
    return {
        "quantity": question.quantity.name,
        "value": value_data(result.value, question.domain),
        "conditions": [
            f"{plain(left)} {relation} {plain(right)}" for left, relation, right in sides
        ],
    }
