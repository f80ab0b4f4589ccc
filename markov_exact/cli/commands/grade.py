"""`markov-exact grade`: a class's answers in; marks, feedback and a summary out."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from markov_exact.cli.commands.sheet import SheetFile, report
from markov_exact.sheets import load_sheet


def command(
    file: SheetFile,
    answers: Annotated[
        Path, typer.Argument(help="A .csv or .xlsx table: a row a student, a column a part.")
    ],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write the marks: .csv or .xlsx.")
    ] = None,
    feedback: Annotated[
        Path | None,
        typer.Option(help="Write a file for each student: feedback.pdf gives feedback/NAME.pdf."),
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(help="Also write the summary: .pdf, .tex, .html, .md or .txt.")
    ] = None,
) -> None:
    """Mark a class, each student against their own variant, and print a summary."""
    from markov_exact.formats.files import require_no_input
    from markov_exact.sheets.publishing import TABLE_FORMATS
    from markov_exact.solutions.document import FORMATS, format_of

    sheet = load_sheet(file)
    for path, formats in ((output, TABLE_FORMATS), (feedback, FORMATS), (summary, FORMATS)):
        if path:  # before the work, not after it
            require_no_input([path], [*sheet.files, answers])
            format_of(path, formats)
    marks = sheet.grade(answers)
    typer.echo(str(marks))
    written = marks.save(output) if output else []
    written += marks.save_summary(summary) if summary else []
    own = marks.save_feedback(feedback) if feedback else []
    notes = [] if output else ["Add -o marks.csv for each student's marks."]
    report([*written, *own], notes, {path.parent for path in own})
