"""`markov-exact check`: a hand calculation in, a verdict out."""

from __future__ import annotations

from typing import Annotated

import typer

from markov_exact.cli import BAD_INPUT
from markov_exact.cli.options import (
    At,
    ModelFile,
    Settings,
    model_in,
    question_in,
    with_quantity_arguments,
)
from markov_exact.cli.output import FormatOption, Output, emit
from markov_exact.errors import QuestionError, located

WRONG = 1


@with_quantity_arguments
def command(
    file: ModelFile,
    quantity: Annotated[str, typer.Argument(help="See `markov-exact quantities`.")],
    attempt: Annotated[
        str | None,
        typer.Argument(help="Your answer, in brackets if it starts with a minus; - reads stdin."),
    ] = None,
    working: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A step of your working, as in N=[3 2; 1 4]."),
    ] = None,
    entry: Annotated[
        str | None, typer.Option(help="The one state, or row,column, that you answer for.")
    ] = None,
    hint: Annotated[
        bool, typer.Option("--hint", help="Say where and what kind of slip, but not the answer.")
    ] = False,
    digits: Annotated[
        int | None, typer.Option(min=0, max=1000, help="The digits that a decimal must show.")
    ] = None,
    orientation: Annotated[
        str, typer.Option(help="rows, or columns if you write each matrix transposed.")
    ] = "rows",
    at: At = None,
    settings: Settings = None,
    format: FormatOption = None,
    output: Output = None,
    **arguments: str | None,
) -> None:
    """Check a hand calculation. Exit status: 0 right, 1 wrong, 2 unreadable or bad input."""
    from markov_exact.marking import Marker

    if attempt is None and not working:
        raise QuestionError("Give your answer after the quantity, or its steps with --working.")
    model = model_in(file, settings)
    with located(str(file)):
        marker = Marker(
            question_in(model, quantity, arguments, at).solve(),
            digits=digits,
            entry=entry,
            orientation=orientation,
        )
    if attempt == "-":
        attempt = typer.get_text_stream("stdin", encoding="utf-8-sig", errors="replace").read()
    verdict = marker.check(attempt, working=_steps(working or []), hint=hint)
    emit(verdict.document, verdict.to_data, format, output)
    if not verdict:
        raise typer.Exit(WRONG if verdict.status == "wrong" else BAD_INPUT)


def _steps(texts: list[str]) -> dict[str, str]:
    steps: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals) or name in steps:
            raise QuestionError(f"Found '{text}' after --working; write each NAME=VALUE once.")
        steps[name] = value
    return steps
