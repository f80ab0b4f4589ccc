"""`markov-exact new`: a file to start from."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path

import click

from markov_exact.cli.command import Command
from markov_exact.cli.options import FILE
from markov_exact.errors import FileError


@click.command(cls=Command)
@click.argument(
    "kind",
    metavar="KIND",
    type=click.Choice(["model", "sheet", "examples"]),
    help="model, sheet or examples.",
)
@click.argument(
    "file",
    type=FILE,
    required=False,
    help="Its name; model.yaml, sheet.yaml or examples/ unless given.",
)
def command(kind: str, file: Path | None) -> None:
    """Write a starter model or sheet, or the worked examples. Nothing is overwritten."""
    from importlib.resources import files

    from markov_exact.formats.files import require_new, write_all

    file = file or Path(kind)
    if kind == "examples":
        require_new(file)
        write_all(dict(_copies(files("markov_exact_examples"), file)))
        click.echo(f"Wrote {file}. Start with {file / 'README.md'}")
        return
    file = file if file.suffix else file.parent / f"{file.name or kind}.yaml"
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise FileError(f"{file}: A starter is written in YAML; end the name in .yaml.")
    require_new(file)
    starter = files("markov_exact.sheets").joinpath(f"starters/{kind}.yaml").read_text("utf-8")
    write_all({file: starter.replace("THIS-FILE", file.name).encode()})
    follow_up = "solve" if kind == "model" else "sheet"
    click.echo(f"Wrote {file}. Edit it, and try: markov-exact {follow_up} {file}")


def _copies(folder: Traversable, target: Path) -> Iterator[tuple[Path, bytes]]:
    for item in folder.iterdir():
        if item.is_file():
            yield target / item.name, item.read_bytes()
        elif item.name != "__pycache__":
            yield from _copies(item, target / item.name)
