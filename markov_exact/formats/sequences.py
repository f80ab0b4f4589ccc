"""Observed sequences of states in a file."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Mapping
from itertools import groupby, pairwise

from markov_exact.errors import FileError, listed, unknown_name
from markov_exact.formats.cells import require_one_spelling
from markov_exact.formats.files import (
    DOCUMENTS,
    FileName,
    ending_of,
    read_document,
    read_tables,
    read_text,
)
from markov_exact.formats.tables import (
    MAX_TITLE_ROWS,
    Cell,
    Table,
    are_row_numbers,
    filled,
    only_sheet,
    with_corner,
)
from markov_exact.models.experience import by_subject
from markov_exact.notation.matching import Matcher, as_heading, bare_words, folded

_SUBJECT = re.compile(
    r"\b(?:p?id|subject|patient|person|participant|individual|customer|user|student|firm"
    r"|company|household|episode|session|station|country)(?:id)?\b"
)
_CALENDAR = re.compile(r"year|season|quarter|month|week|day|date|hour|time|wave|period|step|visit")
_SORTABLE = re.compile(r"\d+|\d{4}-\d\d[-\d: T]*")


def sequences_in(
    path: FileName,
    column: str | None = None,
    letters: bool = False,
    states: Collection[str] = (),
    ids: str | None = None,
    is_one_sequence: bool = False,
) -> object:
    """A sequence on each line; or one sequence down a column; or the paths of a simulation.

    `ids` is the heading of a column that says whose each row is.
    """
    if (ids or column) and (letters or ending_of(path) in DOCUMENTS):
        raise FileError("Columns are read from a table, and not by letters; leave one option out.")
    if ending_of(path) in DOCUMENTS:
        data = read_document(path)
        if isinstance(data, Mapping) and isinstance(runs := data.get("paths"), list):
            return [run.get("states") if isinstance(run, Mapping) else run for run in runs]
        return data
    if letters:
        return [list("".join(line.split())) for line in read_text(path).splitlines()]
    table = _only_table(path)
    if _is_heading(table, states):
        table[0] = with_corner(table[0], table[1:])
    if column is ids is None and len(header := table[0]) == 2 and _is_indexed(table):
        column = header[1].text
    top = None if column is None else _heading(table, column)
    who = None if ids is None else _heading(table, ids)
    if who:
        found = _panel(table, top, who)
    elif top:
        found = [_column(table, top)]
        if not is_one_sequence:
            _require_one_subject(table, top)
    else:
        found = _sequences(table, states)
    if top:
        _note_disorder(table, top, who)
    names = [[_name(cell, states) for cell in sequence] for sequence in found]
    require_one_spelling(name for sequence in names for name in sequence)
    if len(table) == 1 and [*map(len, names)] == [1]:
        return names[0][0]  # one word, which stands for its letters
    return names[0] if len(names) == 1 else names


def _name(cell: Cell, states: Collection[str]) -> str:
    """Empty for a missing observation."""
    return "" if cell.require_saved().is_missing and cell.text not in states else cell.text


def _sequences(table: Table, states: Collection[str]) -> Table:
    rows = [row[: row.index(filled(row)[-1]) + 1] for row in table]
    if all(len(row) == 1 for row in rows):
        rows = [[cell._replace(text=word) for word in cell.text.split()] for (cell,) in rows]
    while len(rows) > 1 and len(rows[0]) == 1 and " " in rows[0][0].text:  # a title
        rows = rows[1:]
    if all(re.fullmatch(r"\[\d+\]", row[0].text) for row in rows):  # one vector, as R prints it
        return [[cell._replace(text=cell.text.strip('"')) for row in rows for cell in row[1:]]]
    widths = {len(row) for row in rows}
    if widths == {1} and len(rows) > 1 and _is_heading(rows, states):
        raise FileError(
            f"The first line, '{rows[0][0].text}', never comes again. If it is a heading, give it "
            "as the column; if it is a state, list the states."
        )
    if _is_indexed(rows) or (len(widths) == 1 and len(rows) > 2 and _is_heading(rows, states)):
        raise FileError(
            f"The first line seems to hold the headings {listed(c.text for c in filled(rows[0]))}. "
            "Give one as the column; if they are states, list the states."
        )
    return [[cell for (cell,) in rows]] if widths == {1} else rows


def _is_heading(table: Table, states: Collection[str]) -> bool:
    """Whether no word of the first line comes again."""
    later = {cell.text for row in table[1:] for cell in row}
    return not any(cell.text in later or cell.text in states for cell in filled(table[0]))


def _is_indexed(table: Table) -> bool:
    """As R and pandas save a frame."""
    return not table[0][0].text and are_row_numbers([row[0] for row in table[1:]])


def _panel(table: Table, column: Cell | None, top: Cell) -> Table:
    """A row for each observation; or, without a `column`, a row for each subject."""
    subjects = _subjects(table, top)
    if column is not None:
        return by_subject(_column(table, column), subjects)
    if len(set(subjects)) < len(subjects):
        raise FileError(f"Several rows have the same '{top.text}'; name the column of states too.")
    rows = [row[top.column :] for row in table if row[0].row > top.row]
    return [
        row[: max((j for j, c in enumerate(row, 1) if not c.is_missing), default=0)] for row in rows
    ]


def _subjects(table: Table, top: Cell) -> list[str]:
    """An empty or merged cell is the one above it."""
    subjects = [""]
    for cell in _column(table, top):
        subjects.append(subjects[-1] if not cell.text else "" if cell.is_missing else cell.text)
    keys = {text: folded(text) for text in set(subjects)}
    return [keys[text] for text in subjects[1:]]


def _require_one_subject(table: Table, states: Cell) -> None:
    """Refuse panel data, in which a step from one subject to the next would be counted."""
    for top in filled(next(row for row in table if row[0].row == states.row)):
        is_named = _SUBJECT.search(title := bare_words(top.text))
        if top == states or (_CALENDAR.search(title) and not is_named):
            continue
        values = _subjects(table, top)
        if not 1 < (count := len(set(values))) < len(values):
            continue
        in_blocks = sum(1 for _ in groupby(values)) == count
        in_turns = values[count:] == values[:-count]
        if is_named or (2 * count <= len(values) and (in_blocks or in_turns)):
            raise FileError(
                f"The column '{top.text}' seems to say whose each row is. Add `--id {top.text}`, "
                "so that no step is counted from one to the next; or else `--one-sequence`.",
                found=top.text,
            )


def _note_disorder(table: Table, states: Cell, who: Cell | None) -> None:
    """Exports often put the newest row first. Months and hours start again, so it is no error."""
    falls = []
    for top in filled(next(row for row in table if row[0].row == states.row)):
        if top in (states, who) or not _CALENDAR.search(bare_words(top.text)):
            continue
        cells = _column(table, top)
        if all(_SORTABLE.fullmatch(cell.text) for cell in cells):
            runs = by_subject(cells, _subjects(table, who)) if who else [cells]
            pairs = (pair for run in runs for pair in pairwise(run))
            late = (b for a, b in pairs if (len(b.text), b.text) < (len(a.text), a.text))
            falls.append((top, next(late, None)))
    if falls and all(cell for _, cell in falls):
        top, cell = falls[0]
        warnings.warn(
            f"The column '{top.text}' goes back in cell {cell and cell.name}. The rows are taken "
            "in their order; sort them by time, unless they are so.",
            stacklevel=2,
        )


def _heading(table: Table, name: str) -> Cell:
    """It may stand below a title."""
    cells = [cell for row in table[: MAX_TITLE_ROWS + 1] for cell in filled(row)]
    if not (found := Matcher(((cell.text, cell) for cell in cells), [as_heading]).find(name)):
        raise unknown_name("column", name, (cell.text for cell in filled(table[0])))
    return found[0]


def _column(table: Table, top: Cell) -> list[Cell]:
    """An empty row is a missing observation only where there is no other column to show one."""
    below = {cell.row: cell for row in table for cell in row if cell.column == top.column}
    rows = [row[0].row for row in table if row[0].row > top.row]
    if rows and all(len(row) == 1 for row in table):
        rows = list(range(top.row + 1, rows[-1] + 1))
    return [below.get(i) or Cell("", i, top.column) for i in rows]


def _only_table(path: FileName) -> Table:
    """Without comments."""
    tables = {
        name: rows
        for name, table in read_tables(path).items()
        if (rows := [row for row in table if not row[0].text.startswith("# ")])
    }
    if not (only := only_sheet(tables, "data")):
        raise FileError("The file is empty; write the observed states in it.")
    return only
