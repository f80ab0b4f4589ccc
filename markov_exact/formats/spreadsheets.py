"""Writing a table as .csv or .xlsx."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from markov_exact.formats.endings import TABLE_FORMATS, format_of

LONGEST_CELL = 30_000  # Excel holds 32,767 characters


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
