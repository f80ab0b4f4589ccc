"""`markov-exact grade`: a class's answers in; marks, feedback and a summary out."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from markov_exact.cli.command import Command, Option
from markov_exact.cli.commands.sheet import SHEET, report
from markov_exact.cli.options import FILE
from markov_exact.cli.output import output_option
from markov_exact.errors import FileError
from markov_exact.formats.arguments import pairs
from markov_exact.progress import showing_time
from markov_exact.sheets import load_sheet

_gradebook_option = partial(click.option, cls=Option, section="Gradebook")


@click.command(cls=Command)
@SHEET
@click.argument(
    "answers",
    type=FILE,
    help="A .csv or .xlsx table with a row for each student, or a folder or zip of hand-in files.",
)
@output_option("Write the marks, or with --into the gradebook: .csv or .xlsx.")
@click.option("--marks", type=FILE, help="Take your own marks and comments from this table.")
@click.option(
    "--read",
    multiple=True,
    metavar="PART=COLUMN",
    help="Name the column of a part, or of the name, id, email or variant: 1a=F.",
)
@click.option(
    "--feedback",
    type=FILE,
    help="Write a file for each student: feedback.pdf gives feedback/NAME.pdf.",
)
@click.option(
    "--summary", type=FILE, help="Also write the summary: .pdf, .tex, .html, .md or .txt."
)
@_gradebook_option("--into", type=FILE, help="The gradebook that your course system exported.")
@_gradebook_option("--column", help="Its column for the totals, which is added if it is new.")
@_gradebook_option("--replace", is_flag=True, help="Replace other numbers in that column.")
def command(
    file: Path,
    answers: Path,
    output: Path | None,
    marks: Path | None,
    read: tuple[str, ...],
    feedback: Path | None,
    summary: Path | None,
    into: Path | None,
    column: str | None,
    replace: bool,
) -> None:
    """Mark a class. Each student is marked against their own variant; a summary is printed."""
    from markov_exact.formats.endings import FORMATS, TABLE_FORMATS, format_of
    from markov_exact.formats.files import require_no_input

    if (into or column or replace) and not (into and column and output):
        raise FileError("A gradebook takes all of --into GRADEBOOK --column NAME -o FILE.")
    named = pairs(read, "--read")
    with showing_time("Reading"):
        sheet = load_sheet(file)
    for path, formats in ((output, TABLE_FORMATS), (feedback, FORMATS), (summary, FORMATS)):
        if path:  # before the work, not after it
            require_no_input([path], [*sheet.files, answers, *filter(None, (marks, into))])
            if not (into and path is output):
                format_of(path, formats)
    marked = sheet.grade(answers, marks=marks, read=named)
    click.echo(str(marked))
    if into and column and output:
        written = [output]
        notes = marked.save_gradebook(output, into=into, column=column, replace=replace)
    else:
        written = marked.save(output) if output else []
        notes = [] if output else ["Add -o marks.csv for each student's marks."]
    written += marked.save_summary(summary) if summary else []
    own = marked.save_feedback(feedback) if feedback else []
    report([*written, *own], notes, {path.parent for path in own})
