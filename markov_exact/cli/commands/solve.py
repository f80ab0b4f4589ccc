"""`markov-exact solve`: a model in, exact answers out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from markov_exact.cli import WRONG
from markov_exact.cli.command import Command, Option
from markov_exact.cli.options import DIGITS, ModelFile, model_file, quantity_arguments
from markov_exact.cli.output import FORMAT, OUTPUT, emit, note
from markov_exact.errors import QuestionError, located
from markov_exact.formats.arguments import given_arguments, pairs, typed_question
from markov_exact.models.to_data import plain_condition
from markov_exact.notation.labels import in_letters
from markov_exact.questions.plain import plain_text
from markov_exact.questions.question import Result
from markov_exact.questions.report import report
from markov_exact.questions.titles import with_details

if TYPE_CHECKING:
    from markov_exact.questions.cross_check import CrossCheck
    from markov_exact.solutions.blocks import Block
    from markov_exact.solutions.document import Document

_solution_option = partial(click.option, cls=Option, section="Worked solution")


@click.command(cls=Command)
@model_file
@click.argument(
    "quantity", required=False, help="See `markov-exact quantities`. Without one: a report."
)
@click.option("--entry", help="The one state, or row,column, to answer for.")
@click.option("--digits", type=DIGITS, metavar="N", help="Decimal places beside exact numbers.")
@click.option("--cross-check", is_flag=True, help="Compare with an independent float computation.")
@_solution_option("--explain", is_flag=True, help="Write the worked solution.")
@_solution_option("--detail", help="steps, full, outline or answer.")
@_solution_option("--method", help="The route, where courses teach several.")
@_solution_option(
    "--notation",
    multiple=True,
    metavar="BOOK|KEY=VALUE",
    help="norris, grinstead-snell, ross or sutton-barto; or a setting, such as discount=beta.",
)
@FORMAT
@OUTPUT
@quantity_arguments
def command(
    file: ModelFile,
    quantity: str | None,
    digits: int | None,
    cross_check: bool,
    explain: bool,
    detail: str | None,
    method: str | None,
    notation: Sequence[str],
    format: str | None,
    output: Path | None,
    **arguments: str | None,
) -> int:
    """Answer a question about a model, exactly."""
    worked = explain or detail or method or notation
    if format == "json" or (output and output.suffix.lower() == ".json"):
        if worked:
            raise QuestionError("A worked solution has no JSON form; choose another format.")
        if digits is not None:
            note("JSON holds exact numbers only, so --digits does nothing.")
    with file.opened("Solving") as model:
        if quantity is None:
            results = list(report(model, given_arguments(model, arguments), file.at))
        else:
            results = [typed_question(model, quantity, arguments, file.at).solve()]
        checks = [_cross_check(result) if cross_check else None for result in results]
    put_in = {**file.settings, **file.at}
    given = [f"{in_letters(name)} = {in_letters(text)}" for name, text in put_in.items()]

    def document() -> Document:
        from markov_exact.solutions.document import Document
        from markov_exact.solutions.explaining import explain as worked_out
        from markov_exact.solutions.explaining import present
        from markov_exact.solutions.settings import read_settings

        with located("--notation"):
            named = [text if "=" in text else f"book={text}" for text in notation]
            letters = read_settings(pairs(named, "--notation"))
        style = {"detail": detail, "method": method, "digits": digits, **letters}
        options: dict[str, Any] = {key: value for key, value in style.items() if value is not None}
        blocks: list[Block] = []
        for result, check in zip(results, checks, strict=True):
            with located(str(file.path)):
                if worked:
                    solution = worked_out(result, **options)
                    blocks.append(replace(solution, title=with_details(solution.title, given)))
                else:
                    blocks.append(present([result], digits=digits, given=given))
            blocks += _check_blocks(check) if check is not None else []
        return Document("", tuple(blocks))

    def text() -> str:
        with located(str(file.path)):
            return "\n\n".join(plain_text(result, digits, given) for result in results)

    def data() -> object:
        found = [_data(result, check) for result, check in zip(results, checks, strict=True)]
        return found[0] if quantity else found

    emit(document, data, format, output, None if worked or cross_check else text)
    return WRONG if any(c is not None and c.status == "disagrees" for c in checks) else 0


def _cross_check(result: Result) -> CrossCheck:
    from markov_exact.questions.cross_check import cross_check

    return cross_check(result)


def _check_blocks(check: CrossCheck) -> list[Block]:
    from markov_exact.solutions.blocks import say, table

    sentence = say("{}", f"{check.summary} {check.caption}".strip())
    return [sentence, table(check.table[0], check.table[1:])] if check.table else [sentence]


def _data(result: Result, check: CrossCheck | None) -> dict[str, object]:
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
