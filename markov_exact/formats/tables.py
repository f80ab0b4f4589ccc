"""Delimited text and workbooks as rows of cells."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
import warnings
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeAlias
from zipfile import BadZipFile, ZipFile

from markov_exact.errors import FileError, LimitError

MOST_CELLS = 4_000_000
MOST_UNPACKED_BYTES = 200 * 2**20
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\0\u200b\ufeff")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}(?:[-. ]+\d+)?|{_MONTH}[-. ]+\d+"
    r"|(?:\d\d?([-./])\d\d?\1(?:19|20)\d\d|\d{4}-\d\d-\d\d)(?:[ T][\d:]+)?",
    re.IGNORECASE,
)


class Cell(NamedTuple):
    text: str
    row: int  # both count from 1
    column: int

    @property
    def name(self) -> str:
        """As a spreadsheet shows it, such as B3."""
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"

    @property
    def is_date(self) -> bool:
        """Spreadsheets turn 1/2 into a date, and which fraction it was is then lost."""
        return bool(_DATE.fullmatch(self.text))

    @property
    def may_be_date(self) -> bool:
        """Some dates also read as numbers: 01/02/27, 1-2-27, and the count of days since 1900."""
        return bool(
            re.fullmatch(r"\d\d?([-/])\d\d?\1\d\d|\d{4}/\d\d?/\d\d?|4[3-9]\d{3}", self.text)
        )


Table: TypeAlias = list[list[Cell]]  # without its empty rows


def as_typed(text: str) -> str:
    """Text without the differences that nobody can see, so that names that look equal are."""
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE)


def table_in_text(text: str) -> Table:
    """Cells set apart by commas, semicolons or tabs. Without any, each line is one cell."""
    from clevercsv import Detector

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.lstrip().startswith("|"):  # Markdown
        lines = ("" if re.fullmatch(r"[-:|\s]*", line) else line for line in text.split("\n"))
        return _table([line.strip().removeprefix("|").split("|") for line in lines])
    if text.lstrip().startswith("[,"):  # as R prints a matrix
        return _table([line.split()[1:] * ("[," not in line) for line in text.split("\n")])
    if declared := re.match(r"sep=(.)\n", text):  # Excel's own first line
        text, delimiter = text[declared.end() - 1 :], declared[1]
    else:
        dialect = Detector().detect(text[:20_000], delimiters=[",", ";", "\t"])
        delimiter = dialect.delimiter if dialect else ","
    if not delimiter:
        return _table([[line] for line in text.split("\n")])
    try:
        return _table(
            list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
        )
    except csv.Error as error:
        raise FileError(f"This is not a table ({error}); look for an unclosed quote.") from None


def tables_in_workbook(path: Path) -> dict[str, Table]:
    """Each visible sheet that holds anything, by name. Formulas give their saved values."""
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise LimitError("The workbook is too large; copy the table into a new one.")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl drops
            workbook = load_workbook(path, data_only=True)
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise FileError(f"The workbook cannot be read ({error}); save it again as .xlsx.") from None
    tables = {}
    for sheet in workbook.worksheets:
        if sheet.max_row * sheet.max_column > MOST_CELLS:
            raise LimitError(
                f"The sheet '{sheet.title}' is too large; copy the table to a new one."
            )
        if sheet.sheet_state == "visible":
            rows = sheet.iter_rows(values_only=True)
            tables[sheet.title] = _table([[_text(value) for value in row] for row in rows])
    return {title: table for title, table in tables.items() if table}


def _text(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    return (
        "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")
    )


def _table(rows: list[list[str]]) -> Table:
    if sum(map(len, rows)) > MOST_CELLS:
        raise LimitError(f"A table may have {MOST_CELLS:,} cells; write the model as an edge list.")
    cells = (
        [Cell(as_typed(text).strip(), i, j) for j, text in enumerate(row, 1)]
        for i, row in enumerate(rows, 1)
    )
    return [row for row in cells if any(cell.text for cell in row)]
