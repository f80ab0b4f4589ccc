"""Observed sequences of states in a file."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from markov_exact.errors import FileError, listed, unknown_name
from markov_exact.formats.files import (
    DOCUMENTS,
    FileName,
    ending_of,
    read_document,
    read_tables,
    read_text,
)
from markov_exact.formats.tables import MOST_TITLE_ROWS, Table, are_row_numbers, filled, with_corner


def sequences_in(
    path: FileName, column: str | None = None, letters: bool = False, states: Collection[str] = ()
) -> Any:
    """A sequence on each line; or one sequence down a column; or the paths of a simulation."""
    if ending_of(path) in DOCUMENTS:
        data = read_document(path)
        if isinstance(data, Mapping) and isinstance(runs := data.get("paths"), list):
            return [run.get("states") if isinstance(run, Mapping) else run for run in runs]
        return data
    if letters:
        return [list("".join(line.split())) for line in read_text(path).splitlines()]
    table = _only_table(path)
    table[0] = with_corner(table[0], table[1:]) if _is_heading(table, states) else table[0]
    if column is None and _is_frame(table, states):
        if len(headings := filled(table[0])) > 1:
            raise FileError(
                f"The first line seems to hold the headings {listed(c.text for c in headings)}. "
                "Give one as the column; if they are states, list the states."
            )
        column = headings[0].text
    if column is not None:
        return _spelt_alike([_column(table, column)])[0]
    rows = [[cell.require_saved().text for cell in row] for row in table]
    for row in rows:
        while not row[-1]:
            row.pop()
    if all(len(row) == 1 for row in rows):
        rows = [row[0].split() for row in rows]
    if all(re.fullmatch(r"\[\d+\]", row[0]) for row in rows):  # one vector, as R prints it
        return _spelt_alike([[word.strip('"') for row in rows for word in row[1:]]])[0]
    if any(len(row) > 1 for row in rows):
        return _spelt_alike(rows)
    first, *rest = (row[0] for row in rows)
    if rest and first not in [*rest, *states]:
        raise FileError(
            f"The first line, '{first}', never comes again. If it is a heading, give it as the "
            "column; if it is a state, list the states."
        )
    return _spelt_alike([[first, *rest]])[0] if rest else first


def _is_heading(table: Table, states: Collection[str]) -> bool:
    """Whether no word of the first line comes again."""
    later = {cell.text for row in table[1:] for cell in row}
    return not any(cell.text in later or cell.text in states for cell in filled(table[0]))


def _is_frame(table: Table, states: Collection[str]) -> bool:
    """Whether the rows are records under headings, and so no sequences."""
    header, *rows = table
    if len(header) < 2 or {len(row) for row in rows} != {len(header)}:
        return False
    is_indexed = not header[0].text and are_row_numbers([row[0] for row in rows])
    return is_indexed or (len(rows) > 1 and _is_heading(table, states))


def _column(table: Table, heading: str) -> list[str]:
    """The cells under a heading, which may stand below a title. An empty row is a gap."""
    cells = [cell for row in table[: MOST_TITLE_ROWS + 1] for cell in row if cell.text]
    top = next((cell for cell in cells if cell.text.casefold() == heading.casefold()), None)
    if top is None:
        raise unknown_name("column", heading, (cell.text for cell in table[0] if cell.text))
    own = (cell.require_saved() for row in table for cell in row if cell.column == top.column)
    below = {cell.row: cell.text for cell in own}
    return [below.get(i, "") for i in range(top.row + 1, table[-1][0].row + 1)]


def _spelt_alike(sequences: list[list[str]]) -> list[list[str]]:
    """Refuse sun beside Sun, which would count as two states. Single letters may differ by case."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(name for sequence in sequences for name in sequence):
        if len(name) > 2 and (other := spellings.setdefault(name.casefold(), name)) != name:
            raise FileError(f"The data hold both '{other}' and '{name}'; spell each state one way.")
    return sequences


def _only_table(path: FileName) -> Table:
    tables = {name: table for name, table in read_tables(path).items() if table}
    if len(tables) > 1:
        raise FileError(f"The sheets {listed(tables)} each hold data; keep one to a file.")
    if not tables:
        raise FileError("The file is empty; write the observed states in it.")
    return next(iter(tables.values()))
