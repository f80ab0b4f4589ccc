"""`markov-exact plot`: the state diagram of a model, or a picture of an answer."""

from __future__ import annotations

from pathlib import Path

import click

from markov_exact.cli.command import Command
from markov_exact.cli.options import ModelFile, model_file, quantity_arguments
from markov_exact.cli.output import output_option
from markov_exact.errors import QuestionError
from markov_exact.formats.arguments import given_arguments
from markov_exact.progress import showing_time
from markov_exact.questions.question import ask


@click.command(cls=Command)
@model_file
@click.argument(
    "quantity",
    required=False,
    help="See `markov-exact quantities`. Without one: the state diagram, under any --policy.",
)
@output_option("A .png, .svg or .pdf; for a diagram, .dot or .tex too.", required=True)
@click.option("--entry", help="The one state, or row,column, to draw.")
@click.option("--against", metavar="SYMBOL", help="The symbol on the horizontal axis.")
@click.option("--between", metavar="LOW,HIGH", help="The ends of the horizontal axis.")
@click.option("--only", metavar="STATES", help="The states to show.")
@click.option(
    "--no-history", "last", is_flag=True, help="Draw the last step without those before it."
)
@click.option("--title", help="In place of the usual title.")
@quantity_arguments
def command(
    file: ModelFile,
    quantity: str | None,
    output: Path,
    against: str | None,
    between: str | None,
    only: str | None,
    last: bool,
    title: str | None,
    **arguments: str | None,
) -> None:
    """Draw the state diagram of a model, or a picture of an answer."""
    from markov_exact import plots

    with file.opened("Drawing") as model:
        given = given_arguments(model, arguments)
        options = given_arguments(model, {"against": against, "between": between, "only": only})
        if quantity is None:
            policy = given.pop("policy", None)
            flags = {"no-history": last, "title": title is not None}
            if idle := [*given, *options, *(name for name, is_set in flags.items() if is_set)]:
                raise QuestionError(f"A state diagram has no --{idle[0]}; name a quantity to plot.")
            save = plots.diagram(model, policy, file.at).save
        else:
            question = ask(model, quantity, given)
            save = plots.plot(question, file.at, history=not last, title=title, **options).save
    with showing_time("Writing"):
        save(output)
