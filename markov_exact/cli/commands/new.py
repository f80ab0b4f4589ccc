"""`markov-exact new`: a file to start from."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from markov_exact.errors import FileError


class Starter(StrEnum):
    model = "model"
    sheet = "sheet"


def command(
    kind: Annotated[Starter, typer.Argument(help="What to start.")],
    file: Annotated[
        Path | None, typer.Argument(help="Its name; model.yaml or sheet.yaml unless given.")
    ] = None,
) -> None:
    """Write a starter model or problem sheet. An existing file is never overwritten."""
    from importlib.resources import files

    from markov_exact.sheets.publishing import require_new, write_all

    file = file or Path(kind)
    file = file if file.suffix else file.parent / f"{file.name or kind}.yaml"
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise FileError(f"{file}: A starter is written in YAML; end the name in .yaml.")
    require_new(file)
    starter = files("markov_exact.sheets").joinpath(f"starters/{kind}.yaml").read_text("utf-8")
    write_all({file: starter.replace("THIS-FILE", file.name).encode()})
    follow_up = "solve" if kind == Starter.model else "sheet"
    typer.echo(f"Wrote {file}. Edit it, and try: markov-exact {follow_up} {file}")
