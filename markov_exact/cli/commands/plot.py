"""`markov-exact plot`: the state diagram of a model, or a picture of an answer."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from markov_exact.cli.options import (
    At,
    ModelFile,
    Settings,
    given_arguments,
    model_in,
    pairs,
    with_quantity_arguments,
)
from markov_exact.errors import QuestionError, located
from markov_exact.questions.question import ask


@with_quantity_arguments
def command(
    file: ModelFile,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A .png, .svg or .pdf; for a diagram, .dot or .tex too."
        ),
    ],
    quantity: Annotated[
        str | None,
        typer.Argument(help="See `markov-exact quantities`. Without one: the state diagram."),
    ] = None,
    at: At = None,
    settings: Settings = None,
    against: Annotated[
        str | None, typer.Option(metavar="SYMBOL", help="The symbol on the horizontal axis.")
    ] = None,
    between: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="The ends of the horizontal axis.")
    ] = None,
    only: Annotated[str | None, typer.Option(metavar="STATES", help="The states to show.")] = None,
    last: Annotated[
        bool, typer.Option("--no-history", help="Draw the last step without those before it.")
    ] = False,
    title: Annotated[str | None, typer.Option(help="In place of the usual title.")] = None,
    **arguments: str | None,
) -> None:
    """Draw the state diagram of a model, or a picture of an answer."""
    from markov_exact import plots

    model, values = model_in(file, settings), pairs(at, "--at")
    with located(str(file)):
        given = given_arguments(model, arguments)
        options = given_arguments(model, {"against": against, "between": between, "only": only})
        if quantity is None:
            policy = given.pop("policy", None)
            flags = {"no-history": last, "title": title is not None}
            if idle := [*given, *options, *(name for name, is_set in flags.items() if is_set)]:
                raise QuestionError(f"A state diagram has no --{idle[0]}; name a quantity to plot.")
            save = plots.diagram(model, policy, values).save
        else:
            question = ask(model, quantity, given)
            save = plots.plot(question, at=values, history=not last, title=title, **options).save
    save(output)
