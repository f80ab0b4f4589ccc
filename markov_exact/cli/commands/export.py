"""`markov-exact export`: a model for another tool, or written out in full."""

from __future__ import annotations

from pathlib import Path

import click

from markov_exact.api.model import public
from markov_exact.cli.command import Command
from markov_exact.cli.options import ModelFile, model_file
from markov_exact.cli.output import output_option
from markov_exact.errors import FileError
from markov_exact.formats.files import write_file

PRISM_ENDINGS = (".prism", ".pm", ".nm", ".sm")


@click.command(cls=Command)
@model_file
@click.option("--start", help="PRISM's initial state. Without it, every state is initial.")
@output_option("Write a .prism file, or a .yaml or .json model.")
def command(file: ModelFile, start: str | None, output: Path | None) -> None:
    """Write a model for PRISM, or in full as YAML or JSON."""
    from markov_exact import to_prism

    model = public(file.with_values())
    if output is None:
        click.echo(to_prism(model, start), nl=False)
    elif output.suffix.lower() in PRISM_ENDINGS:
        write_file(output, to_prism(model, start))
    elif start is None and output.suffix.lower() in (".yaml", ".yml", ".json"):
        model.save(output)
    else:
        others = "" if start else ", .yaml or .json"
        raise FileError(f"{output}: End the name in {', '.join(PRISM_ENDINGS)}{others}.")
