"""`markov-exact grade`: a class's answers in; marks, feedback and a summary out."""

from __future__ import annotations

from pathlib import Path

import click

from markov_exact.cli.command import Command
from markov_exact.cli.commands.sheet import SHEET, report
from markov_exact.cli.options import FILE
from markov_exact.cli.output import output_option
from markov_exact.progress import showing_time
from markov_exact.sheets import load_sheet


@click.command(cls=Command)
@SHEET
@click.argument(
    "answers", type=FILE, help="A .csv or .xlsx table: a row a student, a column a part."
)
@output_option("Write the marks: .csv or .xlsx.")
@click.option(
    "--feedback",
    type=FILE,
    help="Write a file for each student: feedback.pdf gives feedback/NAME.pdf.",
)
@click.option(
    "--summary", type=FILE, help="Also write the summary: .pdf, .tex, .html, .md or .txt."
)
def command(
    file: Path, answers: Path, output: Path | None, feedback: Path | None, summary: Path | None
) -> None:
    """Mark a class. Each student is marked against their own variant; a summary is printed."""
    from markov_exact.formats.endings import FORMATS, TABLE_FORMATS, format_of
    from markov_exact.formats.files import require_no_input

    with showing_time("Reading"):
        sheet = load_sheet(file)
    for path, formats in ((output, TABLE_FORMATS), (feedback, FORMATS), (summary, FORMATS)):
        if path:  # before the work, not after it
            require_no_input([path], [*sheet.files, answers])
            format_of(path, formats)
    marks = sheet.grade(answers)
    click.echo(str(marks))
    written = marks.save(output) if output else []
    written += marks.save_summary(summary) if summary else []
    own = marks.save_feedback(feedback) if feedback else []
    notes = [] if output else ["Add -o marks.csv for each student's marks."]
    report([*written, *own], notes, {path.parent for path in own})
