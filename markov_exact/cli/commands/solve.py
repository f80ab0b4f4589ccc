"""`markov-exact solve`: a model in, exact answers out."""

from __future__ import annotations

from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING, Annotated, Any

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
from markov_exact.cli.output import Format, FormatOption, Output, emit
from markov_exact.cli.waiting import showing_time
from markov_exact.errors import QuestionError, located
from markov_exact.models.to_data import plain_condition
from markov_exact.questions.question import Result
from markov_exact.questions.report import report
from markov_exact.questions.titles import with_details

if TYPE_CHECKING:
    from markov_exact.questions.cross_check import CrossCheck
    from markov_exact.solutions.blocks import Block
    from markov_exact.solutions.document import Document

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
    explain: Annotated[
        bool, typer.Option("--explain", help="Write the worked solution.", rich_help_panel=SOLUTION)
    ] = False,
    detail: Annotated[
        str | None, typer.Option(help="full, outline or answer.", rich_help_panel=SOLUTION)
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(help="The route, where courses teach several.", rich_help_panel=SOLUTION),
    ] = None,
    notation: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="discount=beta, stationary=w, value=v, orientation=columns or brackets=square.",
            rich_help_panel=SOLUTION,
        ),
    ] = None,
    format: FormatOption = None,
    output: Output = None,
    **arguments: str | None,
) -> None:
    """Answer a question about a model, exactly."""
    model = model_in(file, settings)
    with located(str(file)), showing_time("Solving"):
        if quantity is None:
            results = list(report(model, given_arguments(model, arguments), pairs(at, "--at")))
        else:
            results = [question_in(model, quantity, arguments, at).solve()]
        checks = [_cross_check(result) if cross_check else None for result in results]
    style = {"detail": detail, "method": method, "digits": digits, **pairs(notation, "--notation")}
    worked = explain or detail or method or notation
    if worked and (format == Format.json or (output and output.suffix == ".json")):
        raise QuestionError("A worked solution has no JSON form; choose another format.")

    put_in = {**pairs(settings, "--set"), **pairs(at, "--at")}
    given = [f"{name} = {text}" for name, text in put_in.items()]

    def document() -> Document:
        from markov_exact import solutions

        options: dict[str, Any] = {key: value for key, value in style.items() if value is not None}
        blocks: list[Block] = []
        for result, check in zip(results, checks, strict=True):
            with located(str(file)):
                if worked:
                    solution = solutions.explain(result, **options)
                    blocks.append(replace(solution, title=with_details(solution.title, given)))
                else:
                    blocks.append(solutions.present([result], digits=digits, given=given))
            blocks += _check_blocks(check) if check is not None else []
        return solutions.Document("", tuple(blocks))

    def data() -> Any:
        found = [_data(result, check) for result, check in zip(results, checks, strict=True)]
        return found[0] if quantity else found

    emit(document, data, format, output)
    if any(check is not None and check.status == "disagrees" for check in checks):
        raise typer.Exit(1)


def _cross_check(result: Result) -> CrossCheck:
    from markov_exact.questions.cross_check import cross_check

    return cross_check(result)


def _check_blocks(check: CrossCheck) -> list[Block]:
    from markov_exact.solutions.blocks import say, table

    sentence = say("{}", f"{check.summary} {check.caption}".strip())
    return [sentence, table(check.table[0], check.table[1:])] if check.table else [sentence]


def _data(result: Result, check: CrossCheck | None) -> dict[str, Any]:
    question = result.question
    data = {
        "quantity": question.quantity.name,
        "value": result.to_data(),
        "conditions": [
            question.assumptions.respelt(plain_condition(c)) for c in question.conditions
        ],
    }
    if check is not None:
        data["cross_check"] = {
            "status": check.status,
            "gap": check.gap if isfinite(check.gap) else None,
        }
    return data
