"""`markov-exact export`: a model for another tool, or written out in full."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from markov_exact.api.model import public
from markov_exact.cli.options import At, ModelFile, Settings, model_in, pairs
from markov_exact.errors import FileError, located
from markov_exact.formats.files import write_file

PRISM_ENDINGS = (".prism", ".pm", ".nm", ".sm")


def command(
    file: ModelFile,
    start: Annotated[
        str | None, typer.Option(help="PRISM's initial state. Without it, every state is initial.")
    ] = None,
    at: At = None,
    settings: Settings = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Write a .prism file, or a .yaml or .json model."),
    ] = None,
) -> None:
    """Write a model in the PRISM language, or in full as YAML or JSON."""
    from markov_exact import to_prism

    model = public(model_in(file, settings))
    with located(str(file)):
        model = model.at(pairs(at, "--at")) if at else model
    if output is None:
        typer.echo(to_prism(model, start), nl=False)
    elif output.suffix.lower() in PRISM_ENDINGS:
        write_file(output, to_prism(model, start))
    elif start is None and output.suffix.lower() in (".yaml", ".yml", ".json"):
        model.save(output)
    else:
        others = "" if start else ", .yaml or .json"
        raise FileError(f"{output}: End the name in {', '.join(PRISM_ENDINGS)}{others}.")
