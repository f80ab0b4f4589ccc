"""`markov-exact quantities`: what can be asked."""

from __future__ import annotations

from pathlib import Path

import click

from markov_exact.cli.command import Command
from markov_exact.cli.options import FILE, ModelFile
from markov_exact.questions.table import all_quantities, quantity_for


@click.command(cls=Command)
@click.argument(
    "file", metavar="[MODEL]", type=FILE, required=False, help="List only what this model answers."
)
def command(file: Path | None) -> None:
    """List the quantities, with their arguments and conventions."""
    rows = all_quantities()
    if file:
        model = ModelFile(file, {}, {}).read()
        rows = tuple(r for r in rows if r.subject(model) and r is quantity_for(model, r.name))
    page = click.HelpFormatter(max_width=100)
    for kind in dict.fromkeys(row.kind for row in rows):
        with page.section(f"Of a {kind.noun}"):
            for row in [row for row in rows if row.kind is kind]:
                options = [f"--{p.name}" if p.required else f"[--{p.name}]" for p in row.parameters]
                options += [f"[--{key}]" for key in row.selectors]
                page.write(f"  {' '.join([row.name, *options]).replace('_', '-')}\n")
                with page.indentation():
                    page.write_text(row.convention)
    click.echo(page.getvalue(), nl=False)
