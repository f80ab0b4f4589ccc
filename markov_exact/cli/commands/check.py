"""`markov-exact check`: a hand calculation in, a verdict out."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from markov_exact.cli import BAD_INPUT, WRONG
from markov_exact.cli.command import Command
from markov_exact.cli.options import DIGITS, ModelFile, model_file, quantity_arguments
from markov_exact.cli.output import FORMAT, OUTPUT, emit
from markov_exact.errors import QuestionError, located
from markov_exact.formats.files import read_text
from markov_exact.progress import showing_time


@click.command(cls=Command)
@model_file
@click.argument("quantity", help="See `markov-exact quantities`.")
@click.argument(
    "attempt",
    required=False,
    help="Your answer or working, in brackets if it starts with a minus; - reads stdin.",
)
@click.option(
    "--working",
    multiple=True,
    metavar="NAME=VALUE",
    help="A step of your working, as in N=[3 2; 1 4].",
)
@click.option(
    "--working-file",
    metavar="FILE",
    help="Your whole working as text, to be checked line by line; - reads stdin.",
)
@click.option("--entry", help="The one state, or row,column, that you answer for.")
@click.option("--hint", is_flag=True, help="Say where and what kind of slip, but not the answer.")
@click.option("--digits", type=DIGITS, metavar="N", help="The digits that a decimal must show.")
@click.option(
    "--orientation", default="rows", help="rows, or columns if you write each matrix transposed."
)
@FORMAT
@OUTPUT
@quantity_arguments
def command(
    file: ModelFile,
    quantity: str,
    attempt: str | None,
    working: Sequence[str],
    working_file: str | None,
    entry: str | None,
    hint: bool,
    digits: int | None,
    orientation: str,
    format: str | None,
    output: Path | None,
    **arguments: str | None,
) -> int:
    """Check a hand calculation. Exit status: 0 right, 1 wrong, 2 unreadable or bad input."""
    from markov_exact.marking import Marker

    if attempt is None and not working and not working_file:
        raise QuestionError(
            "Give your answer after the quantity, or your working with --working-file."
        )
    if working and working_file:
        raise QuestionError("Give --working or --working-file, and not both.")
    result = file.solved(quantity, arguments)
    with located(str(file.path)):
        marker = Marker(result, digits=digits, entry=entry, orientation=orientation)
    attempt = _typed() if attempt == "-" else attempt
    page = working_file and (_typed() if working_file == "-" else read_text(working_file))
    with showing_time("Checking"):
        verdict = marker.check(
            attempt, working=_steps(working) if page is None else page, hint=hint
        )
    emit(verdict.document, verdict.to_data, format, output)
    if verdict:
        return 0
    return WRONG if verdict.status == "wrong" or verdict.first_false_line else BAD_INPUT


def _typed() -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")


def _steps(texts: Sequence[str]) -> dict[str, str]:
    steps: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals) or name in steps:
            raise QuestionError(f"Found '{text}' after --working; write each NAME=VALUE once.")
        steps[name] = value
    return steps
