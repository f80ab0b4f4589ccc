"""Where a command's result goes, and in which format."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from markov_exact.cli.waiting import showing_time
from markov_exact.errors import FileError
from markov_exact.formats.documents import json_text
from markov_exact.formats.files import write_file

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document


class Format(StrEnum):
    text = "text"
    latex = "latex"
    markdown = "markdown"
    html = "html"
    json = "json"


FormatOption = Annotated[
    Format | None, typer.Option("--format", help="Text, unless -o implies another.")
]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", help="Write a file: .txt, .tex, .md, .html, .json or .pdf."),
]


def emit(
    document: Callable[[], Document],
    data: Callable[[], Any],
    format: Format | None,
    output: Path | None,
) -> None:
    """Print or save a result. LaTeX is a fragment when printed, and a whole document when saved."""
    from markov_exact.solutions.document import FORMATS

    endings = {**FORMATS, ".json": "json"}
    implied = endings.get(output.suffix.lower()) if output else None
    if format and implied and format != implied:
        raise FileError(f"--format {format} does not fit the name {output}; leave one of them out.")
    if output and not (format or implied):
        raise FileError(f"{output}: End the name in one of {', '.join(endings)}, or give --format.")
    chosen = format or implied or "text"
    with showing_time("Writing"):
        if chosen == "json":
            content = json_text(data()).encode()
        elif chosen == "latex" and not output:
            content = document().latex().rstrip("\n").encode() + b"\n"
        else:
            content = document().contents(chosen)
    if output:
        write_file(output, content)
    else:
        typer.echo(content.decode(), nl=False)
