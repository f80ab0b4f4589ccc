"""`markov-exact grid`: an answer on the grid of a gridworld."""

from __future__ import annotations

from pathlib import Path

import click

from markov_exact.cli.command import Command
from markov_exact.cli.options import DIGITS, ModelFile, model_file, quantity_arguments
from markov_exact.cli.output import output_option
from markov_exact.errors import located


@click.command(cls=Command)
@model_file
@click.argument(
    "quantity",
    default="optimal-values",
    help="Any with a number or actions for each state; optimal-values unless given.",
)
@click.option(
    "--columns",
    type=click.IntRange(1),
    metavar="N",
    help="The width, where states are not named (x, y).",
)
@click.option("--digits", type=DIGITS, metavar="N", help="Round to these places.")
@output_option("Write a .txt, .tex, .png, .svg or .pdf.")
@quantity_arguments
def command(
    file: ModelFile,
    quantity: str,
    columns: int | None,
    digits: int | None,
    output: Path | None,
    **arguments: str | None,
) -> None:
    """Show values and arrows on the grid of a gridworld."""
    from markov_exact import Answer, on_grid

    answer = Answer(file.solved(quantity, arguments))
    with located(str(file.path)):
        grid = on_grid(answer, columns=columns, digits=digits)
    if output:
        grid.save(output)
    else:
        click.echo(grid)
