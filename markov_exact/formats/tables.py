"""Tables as rows of cells, and the table in delimited text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias, TypeVar

from markov_exact.errors import FileError, LimitError, listed
from markov_exact.formats import dates
from markov_exact.limits import MAX_CELLS, MAX_TABLE_ROWS
from markov_exact.notation.markup import markdown_rows

Found = TypeVar("Found")
MAX_TITLE_ROWS = 10
_SAMPLE = 10_000  # characters, from which the delimiter is told


class Cell(NamedTuple):
    text: str
    row: int  # both count from 1
    column: int
    is_unsaved: bool = False  # the text is a formula, whose value the workbook lacks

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
        return dates.is_date(self.text)

    @property
    def may_be_date(self) -> bool:
        return dates.may_be_date(self.text)

    @property
    def is_missing(self) -> bool:
        """Empty, or marked as missing by R or pandas."""
        return self.text in ("", "NA", "<NA>", "NaN", "nan", "#N/A")

    def require_saved(self) -> Cell:
        if self.is_unsaved:
            raise FileError(
                f"cell {self.name}: The formula {self.text} has no saved value; open the workbook "
                "in a spreadsheet and save it again.",
                found=self.text,
            )
        return self


Table: TypeAlias = list[list[Cell]]  # without its empty rows


def table_of(rows: Iterable[Sequence[str]]) -> Table:
    """The cells of these rows, which are counted as they come."""
    table: Table = []
    count = 0
    for i, row in enumerate(rows, 1):
        if (count := count + len(row) + (not row)) > MAX_CELLS or len(table) > MAX_TABLE_ROWS:
            raise too_many_cells()
        if any(texts := [text.strip() for text in row]):
            table.append([Cell(text, i, j) for j, text in enumerate(texts, 1)])
    return table


def too_many_cells() -> LimitError:
    return LimitError(
        f"A table may have {MAX_CELLS:,} cells in {MAX_TABLE_ROWS:,} rows; leave zeros out by "
        "writing an edge list, or use Python."
    )


def only_sheet(found: Mapping[str, Found], what: str) -> Found | None:
    """What was found in a workbook, by the title of its sheet. Which of several is not guessed."""
    if len(found) > 1:
        raise FileError(f"The sheets {listed(found)} each hold {what}; keep one to a file.")
    return next(iter(found.values()), None)


def lines_of(text: str) -> list[str]:
    if text.count("\n") > MAX_CELLS:
        raise too_many_cells()
    return text.split("\n")


def table_in_text(text: str) -> Table:
    """Cells set apart by commas, semicolons or tabs. Without any, each line is one cell."""
    if text.lstrip().startswith("|"):  # Markdown
        return table_of(markdown_rows(lines_of(text)))
    if declared := re.match(r"sep=(.)\n", text):  # Excel's own first line
        return delimited(text[declared.end() - 1 :], declared[1])
    # Apostrophes, unknown words and what is in quotes would mislead the detector.
    sample = re.sub(r'"[^"]*"|[^,;\t"\n\d]+', "1", text[:_SAMPLE])
    marks = [mark for mark in ",;\t" if mark in sample]
    # The two usual pastes are settled here, since the web page has no detector.
    if all(re.search(r"(?<![,;])\t(?![,;])", line) for line in sample.split("\n") if line):
        marks = ["\t"]  # copied from a spreadsheet
    elif (
        ";" in marks
        and not re.search(r"(?<!\d),|,(?!\d)|,\d+,|\t", sample)
        and all(";" in x for x in sample.split())
    ):
        marks = [";"]  # with decimal commas, as much of Europe saves it
    delimiter = _detected(sample, marks) if len(marks) > 1 else "".join(marks)
    return delimited(text, delimiter) if delimiter else table_of([x] for x in lines_of(text))


def _detected(sample: str, marks: list[str]) -> str:
    with suppress(ImportError):  # a browser has no CleverCSV
        from clevercsv import Detector

        if dialect := Detector().detect(sample, delimiters=marks):
            return dialect.delimiter or ""
    raise FileError("Cannot tell what parts the cells; say so in a first line, sep=; or sep=,")


def delimited(text: str, delimiter: str) -> Table:
    try:
        return table_of(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except (csv.Error, ValueError) as error:
        raise FileError(f"This is not a table ({error}); look for an unclosed quote.") from None


def filled(row: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in row if cell.text]


def are_row_numbers(cells: Sequence[Cell]) -> bool:
    """Distinct integers, as R and pandas put before each row."""
    return len({cell.text for cell in cells if cell.text.isdecimal()}) == len(cells) > 0


def with_corner(header: list[Cell], rows: Table) -> list[Cell]:
    """The header over its columns, where R or pandas left out the cell above the row numbers."""
    if (
        all(len(row) == len(header) + 1 for row in rows)
        and are_row_numbers([row[0] for row in rows])
        and any(row[-1].text for row in rows)
    ):
        moved = [cell._replace(column=cell.column + 1) for cell in header]
        return [Cell("", header[0].row, 1), *moved]
    return header


def margin(rows: Table) -> int:
    """The number of empty columns on the left."""
    starts = (next((j for j, cell in enumerate(row) if cell.text), len(row)) for row in rows)
    return min(starts, default=0)


def extent(rows: Table) -> int:
    """The number of columns up to the last that holds anything."""
    return max((len(row) - margin([row[::-1]]) for row in rows), default=0)
