"""Observed sequences of states in a file."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markov_exact.errors import FileError, listed
from markov_exact.formats.files import FileName, read_document, read_tables, read_text
from markov_exact.formats.tables import Table
from markov_exact.models.reader import Names


def sequences_in(path: FileName, column: str | None = None, letters: bool = False) -> Any:
    """A sequence on each line; or one sequence down a column; or the paths of a simulation."""
    if Path(path).suffix.lower() in (".json", ".yaml", ".yml"):
        data = read_document(path)
        if isinstance(data, Mapping) and isinstance(runs := data.get("paths"), list):
            return [run.get("states") if isinstance(run, Mapping) else run for run in runs]
        return data
    if letters:
        return [list("".join(line.split())) for line in read_text(path).splitlines()]
    table = _only_table(path)
    if column is not None:
        place = Names("column", (cell.text for cell in table[0]))[column]
        j = [cell.text for cell in table[0]].index(str(place))
        by_row = {row[0].row: row[j].text if j < len(row) else "" for row in table[1:]}
        return [by_row.get(i, "") for i in range(table[0][0].row + 1, table[-1][0].row + 1)]
    rows = [[cell.text for cell in row] for row in table]
    for row in rows:
        while not row[-1]:
            row.pop()
    if all(len(row) == 1 for row in rows):
        rows = [row[0].split() for row in rows]
    if any(len(row) > 1 for row in rows):
        return rows
    return [row[0] for row in rows] if rows[1:] else rows[0][0]


def _only_table(path: FileName) -> Table:
    tables = {name: table for name, table in read_tables(path).items() if table}
    if len(tables) > 1:
        raise FileError(f"The sheets {listed(tables)} each hold data; keep one to a file.")
    if not tables:
        raise FileError("The file is empty; write the observed states in it.")
    return next(iter(tables.values()))
