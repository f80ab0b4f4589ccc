"""`markov-exact sheet`: a problem file in; sheets, solutions and a key out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable
from functools import partial
from pathlib import Path

import click

from markov_exact.cli.command import Command, Option
from markov_exact.cli.options import FILE
from markov_exact.cli.output import PAGE_FORMATS, emit, note, output_option
from markov_exact.errors import FileError
from markov_exact.progress import showing_time
from markov_exact.sheets import load_sheet

SHEET = click.argument(
    "file", metavar="SHEET", type=FILE, help="`markov-exact new sheet` writes one."
)
_variant_option = partial(click.option, cls=Option, section="Variants")


@click.command(cls=Command)
@SHEET
@output_option(
    "Write the sheet here, and the solutions and the key beside it: "
    ".pdf, .tex, .html, .md or .txt. A .xml file is for Moodle, and .json for the web page."
)
@click.option(
    "--only", type=click.Choice(["sheet", "solutions", "key"]), help="Just this one of the three."
)
@click.option("--format", type=click.Choice(PAGE_FORMATS), help="Of what is printed without -o.")
@click.option(
    "--template", type=FILE, help="Also write a blank table for the answers: .xlsx or .csv."
)
@_variant_option("--roster", type=FILE, help="A list of students, who each get a variant.")
@_variant_option("--variants", type=int, help="So many variants, without names.")
@_variant_option("--seed", type=int, help="The same seed gives the same variants.")
@_variant_option("--redraw", is_flag=True, help="Replace the variants that are on record.")
def command(
    file: Path,
    output: Path | None,
    only: str | None,
    format: str | None,
    template: Path | None,
    roster: Path | None,
    variants: int | None,
    seed: int | None,
    redraw: bool,
) -> None:
    """Write a problem sheet, its solutions and its key, in variants."""
    from markov_exact.formats.endings import TABLE_FORMATS, format_of
    from markov_exact.formats.files import require_new

    if format and output:
        raise FileError(f"The ending of {output} says the format; leave out --format.")
    if template:
        format_of(template, TABLE_FORMATS)
        require_new(template)
    with showing_time("Reading"):
        sheet = load_sheet(file)
    handout = sheet.hand_out(roster, variants=variants, seed=seed, redraw=redraw)
    written = handout.save(output, only) if output else []
    folders = {p.parent for p in written if output and p.suffix == output.suffix} - {
        output and output.parent
    }
    written += handout.save_template(template) if template else []
    if not (output or template):
        emit(lambda: handout.document(only or "sheet"), dict, format, None)
        written = handout.save_record()
    report(written, handout.notes, folders)


def report(written: Iterable[Path], notes: Iterable[str], folders: Container[Path]) -> None:
    """Say what was written, with one line for each of the `folders` of students' files."""
    paths = list(dict.fromkeys(written))
    sizes = Counter(path.parent for path in paths)
    lines = (
        f"{p.parent.as_posix()}/ ({sizes[p.parent]} files)" if p.parent in folders else p
        for p in paths
    )
    for line in dict.fromkeys(lines):
        click.echo(f"Wrote {line}", err=True)
    for text in notes:
        note(text)
