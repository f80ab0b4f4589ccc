"""Documents and tables as files: many at once, and never over an input."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from markov_exact.errors import FileError
from markov_exact.formats.endings import format_of
from markov_exact.formats.files import require_no_input, write_file
from markov_exact.progress import tracked
from markov_exact.solutions.blocks import Block, PageBreak
from markov_exact.solutions.document import Document
from markov_exact.solutions.render.pdf import bound, typeset_each

TABLE_FORMATS = {".csv": "csv", ".xlsx": "xlsx"}
BATCH = 15  # documents to a run of TeX
LONGEST_CELL = 30_000  # Excel holds 32,767 characters


def rendered(documents: Sequence[Callable[[], Document]], format: str, what: str) -> list[bytes]:
    """The contents of a file for each. TeX sets one batch while the next is being written."""
    written = (documents[i]() for i in tracked(len(documents), f"Writing {what}"))
    if format != "pdf":
        return [document.contents(format) for document in written]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as workers:
        runs, batch = [], []
        for done, document in enumerate(written, 1):
            batch.append(document.latex())
            if len(batch) == BATCH or done == len(documents):
                runs.append(workers.submit(typeset_each, batch))
                batch = []
        return [pdf for i in tracked(len(runs), f"Typesetting {what}") for pdf in runs[i].result()]


def gathered(documents: Iterable[Document]) -> Document:
    """One document in which each starts a page."""
    blocks: list[Block] = [block for document in documents for block in (PageBreak(), document)]
    return Document("", tuple(blocks[1:]))


def to_print(documents: Sequence[Callable[[], Document]], files: list[bytes], format: str) -> bytes:
    """All in one file, given the file of each."""
    if format == "pdf":
        return bound(files)
    return gathered(document() for document in documents).contents(format)


def table_contents(rows: Sequence[Sequence[str | float]], path: Path) -> bytes:
    """A .csv or .xlsx file in which no text can become a formula."""
    cut = [[x[:LONGEST_CELL] if isinstance(x, str) else x for x in row] for row in rows]
    if format_of(path, TABLE_FORMATS) == "xlsx":
        return _workbook(cut)
    text = io.StringIO()
    csv.writer(text).writerows([map(_inert, row) for row in cut])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents


def _inert(cell: str | float) -> str:
    """A spreadsheet that splits at semicolons or tabs would start a cell after those too."""
    if not isinstance(cell, str):
        return f"{cell:.10g}"
    return re.sub(r"(^|[;\t\r\n])(?=\s*[-=+@])", r"\1'", cell)


def _workbook(rows: Sequence[Sequence[str | float]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    workbook, file = Workbook(), io.BytesIO()
    sheet = workbook.active
    sheet.freeze_panes = "A2"
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = sheet.cell(i, j)
            if isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value) or None
                cell.data_type = "s" if value else "n"
                cell.number_format = "@"  # text, so that a typed 1/2 does not become a date
            else:
                cell.value = value
            if i == 1:
                cell.font = Font(bold=True)
    for column in sheet.columns:
        longest = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(max(longest + 2, 12), 60)
    workbook.save(file)
    return file.getvalue()


def write_all(files: Mapping[Path, bytes], inputs: Sequence[Path] = ()) -> list[Path]:
    require_no_input(files, inputs)
    for folder in dict.fromkeys(path.parent for path in files):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(
                f"{folder}: The folder cannot be made ({error.strerror}); choose another name."
            ) from None
    for path, content in files.items():
        write_file(path, content)
    return list(files)


def require_new(path: Path) -> None:
    if path.exists():
        raise FileError(f"{path} exists already, and may hold your work; choose another name.")
