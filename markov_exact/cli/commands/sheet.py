"""`markov-exact sheet`: a problem file in; sheets, solutions and a key out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from markov_exact.cli.output import Format, emit
from markov_exact.errors import FileError
from markov_exact.sheets import load_sheet

VARIANTS = "Variants"

SheetFile = Annotated[
    Path, typer.Argument(metavar="SHEET", help="A sheet file; `markov-exact new sheet` writes one.")
]


class Which(StrEnum):
    sheet = "sheet"
    solutions = "solutions"
    key = "key"


def command(
    file: SheetFile,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            help="Write the sheet here, and the solutions and the key beside it: "
            ".pdf, .tex, .html, .md or .txt. A .xml file is for Moodle.",
        ),
    ] = None,
    only: Annotated[Which | None, typer.Option(help="Just this one of the three.")] = None,
    format: Annotated[Format | None, typer.Option(help="Of what is printed without -o.")] = None,
    template: Annotated[
        Path | None, typer.Option(help="Also write a blank table for the answers: .xlsx or .csv.")
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(help="A list of students, who each get a variant.", rich_help_panel=VARIANTS),
    ] = None,
    variants: Annotated[
        int | None, typer.Option(help="So many variants, without names.", rich_help_panel=VARIANTS)
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(help="The same seed gives the same variants.", rich_help_panel=VARIANTS),
    ] = None,
    redraw: Annotated[
        bool,
        typer.Option(
            "--redraw", help="Replace the variants that are on record.", rich_help_panel=VARIANTS
        ),
    ] = False,
) -> None:
    """Write a problem sheet with its solutions and answer key, in a variant for each student."""
    from markov_exact.sheets.publishing import TABLE_FORMATS, require_new
    from markov_exact.solutions.document import format_of

    if format == Format.json:
        raise FileError("A sheet has no JSON form; choose another format.")
    if format and output:
        raise FileError(f"The ending of {output} says the format; leave out --format.")
    if template:
        format_of(template, TABLE_FORMATS)
        require_new(template)
    handout = load_sheet(file).hand_out(roster, variants=variants, seed=seed, redraw=redraw)
    written = handout.save(output, only) if output else []
    folders = {p.parent for p in written if output and p.suffix == output.suffix} - {
        output and output.parent
    }
    written += handout.save_template(template) if template else []
    if not (output or template):
        emit(lambda: handout.document(only or "sheet"), dict, format, None)
        written = handout.save_record()
    report(written, handout.notes, folders)


def report(written: Iterable[Path], notes: Iterable[str], folders: Container[Path] = ()) -> None:
    """Say what was written, with one line for each of the `folders` of students' files."""
    paths = list(dict.fromkeys(written))
    sizes = Counter(path.parent for path in paths)
    lines = (
        f"{p.parent.as_posix()}/ ({sizes[p.parent]} files)" if p.parent in folders else p
        for p in paths
    )
    for line in dict.fromkeys(lines):
        typer.echo(f"Wrote {line}", err=True)
    for note in notes:
        typer.secho(f"Note: {note}", err=True, fg="yellow")
