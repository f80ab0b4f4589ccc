"""`markov-exact grid`: an answer on the grid of a gridworld."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from markov_exact.cli.options import (
    At,
    ModelFile,
    Settings,
    model_in,
    question_in,
    with_quantity_arguments,
)
from markov_exact.errors import located


@with_quantity_arguments
def command(
    file: ModelFile,
    quantity: Annotated[
        str, typer.Argument(help="Any with a number or actions for each state.")
    ] = "optimal-values",
    at: At = None,
    settings: Settings = None,
    columns: Annotated[
        int | None, typer.Option(min=1, help="The width, where states are not named (x, y).")
    ] = None,
    digits: Annotated[
        int | None, typer.Option(min=0, max=1000, help="Round to these places.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write a .txt, .tex, .png, .svg or .pdf.")
    ] = None,
    **arguments: str | None,
) -> None:
    """Show values and arrows on the grid of a gridworld."""
    from markov_exact import Answer, on_grid

    model = model_in(file, settings)
    with located(str(file)):
        answer = Answer(question_in(model, quantity, arguments, at).solve())
        grid = on_grid(answer, columns=columns, digits=digits)
    if output:
        grid.save(output)
    else:
        typer.echo(grid)
