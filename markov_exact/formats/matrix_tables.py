"""Finding the matrix in a table: past titles and totals, labelled on two sides, one or none."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from markov_exact.errors import FileError, MarkovError, located, unknown_name
from markov_exact.formats.cells import entry, has_decimal_commas, is_name, is_number, name_key
from markov_exact.formats.edge_lists import edge_columns, edge_data, is_edge_header
from markov_exact.formats.tables import Cell, Table
from markov_exact.models.base import Model
from markov_exact.models.from_data import model_from_data

MOST_TITLE_ROWS = 10
_TOTALS = ("total", "totals", "sum", "row total", "row sum", "grand total")


class Reading(NamedTuple):
    description: str
    data: Callable[[], dict[str, Any]]
    far_fetched: bool = False  # it counts only if its rows add up to 1 as they stand


def model_in_table(table: Table, settings: Mapping[str, object]) -> Model:
    """The one reading of the table that gives a valid model. Failing that, the first's error."""
    found: dict[str, Model] = {}
    errors = []
    for reading in _readings(table):
        strictly = {"normalize": None} if reading.far_fetched else {}
        try:
            model = model_from_data({**reading.data(), **settings, **strictly})
        except MarkovError as error:
            errors.append(error)
        else:
            if model not in found.values():
                found[reading.description] = model
    if len(found) > 1:
        raise FileError(
            f"The table can be read as {' or as '.join(found)}. To settle it, name the states "
            "both above and beside the matrix, or write the model in YAML."
        )
    if not found:
        raise errors[0]
    return next(iter(found.values()))


def _readings(table: Table) -> list[Reading]:
    table = [row for row in table if not _is_clutter(row)]
    if all(len(row) == 1 for row in table):
        table = [_split_at_spaces(row[0]) for row in table]
    for i, header in enumerate(table[: MOST_TITLE_ROWS + 1]):
        rows = _body(table[i + 1 :], header)
        if is_edge_header(header):
            return [Reading("an edge list", partial(edge_data, rows, edge_columns(header, rows)))]
        if rows and (labelled := list(_labelled_on_both_sides(header, rows))):
            return labelled
        if rows and not any(map(is_number, header)):  # perhaps with labels on the right
            header, *rows = _last_column_first([header, *rows])
            if labelled := list(_labelled_on_both_sides(header, rows)):
                return labelled
    rows = [row for row in table if not _is_note(row)]
    if not rows:
        raise FileError("There is no matrix in the file; write one row to a line.")
    if readings := list(_by_shape(rows)):
        return readings
    width = Counter(map(len, rows)).most_common(1)[0][0]
    _require_width(rows, width, width)
    raise FileError(
        f"The table has {len(rows)} rows and {width} columns. A transition matrix is square, with "
        "the same names above as beside it; an edge list has the header from, to, probability."
    )


def _is_clutter(row: list[Cell]) -> bool:
    """A comment, or MATLAB's `P =`."""
    texts = [cell.text for cell in _filled(row)]
    return texts[0].startswith(("# ", "% ")) or (len(texts) == 1 and texts[0].endswith("="))


def _split_at_spaces(line: Cell) -> list[Cell]:
    words = line.text.split()
    if '"' in line.text:
        with suppress(ValueError):
            words = shlex.split(line.text)
    return [Cell(word, line.row, j) for j, word in enumerate(words, 1)]


def _filled(row: list[Cell]) -> list[Cell]:
    return [cell for cell in row if cell.text]


def _is_note(row: list[Cell]) -> bool:
    """A title or a footnote: words in a single cell."""
    return len(filled := _filled(row)) <= 1 and not any(is_number(c) or c.is_date for c in filled)


def _body(rows: Table, header: list[Cell]) -> Table:
    """Without footnotes, and without a header in words that is repeated for a new page."""
    texts = [cell.text for cell in header]
    repeat = None if all(map(is_number, _filled(header))) else texts
    return [
        row
        for row in rows
        if [cell.text for cell in row] != repeat
        and (not _is_note(row) or any(cell.text in texts for cell in _filled(row)))
    ]


def _last_column_first(rows: Table) -> Table:
    width = _extent(rows)
    return [
        [
            cell._replace(column=j)
            for j, cell in enumerate(row[width - 1 :][:1] + row[: width - 1], 1)
        ]
        for row in rows
    ]


def _margin(rows: Table) -> int:
    """The number of empty columns on the left."""
    return min((cell.column for row in rows for cell in _filled(row)), default=1) - 1


def _extent(rows: Table) -> int:
    return max((cell.column for row in rows for cell in _filled(row)), default=0)


def _labelled_on_both_sides(header: list[Cell], rows: Table) -> Iterator[Reading]:
    left = _margin(rows)
    if header[0].text and len(header) == len(rows) == len(rows[0]) - 1:
        top = header  # R leaves out the corner cell
    elif len(header) > left and not is_number(header[left]):
        top = header[left + 1 : _extent([header])]
    else:
        return
    side = [row[left] for row in rows]
    shared = set(map(name_key, top)) & set(map(name_key, side))
    unnamed = [[f"{letter}{k + 1}" for k in range(len(side))] for letter in "VX"]  # as R has it
    if not shared and [cell.text for cell in top] in unnamed:
        top, shared = side, set(map(name_key, side))
    in_words = top and not header[left].text and not any(map(is_number, top + side))
    if not (in_words or 2 * len(shared) >= len(top) > 0) or not all(map(is_name, top + side)):
        return

    def data(height: int, width: int) -> dict[str, Any]:
        _require_width(rows[:height], left + 1 + width, left + 1 + len(top))
        body = [row[left + 1 : left + 1 + width] for row in rows[:height]]
        return _matrix_data(body, side[:height], top[:width])

    sizes = [len(labels) - (name_key(labels[-1]) in _TOTALS) for labels in (side, top)]
    yield Reading("a labelled matrix", partial(data, *sizes))
    if sizes == [len(side) - 1, len(top) - 1]:
        yield Reading("one with a state named Total", partial(data, len(side), len(top)), True)
    if all(map(is_number, top + side)):  # or a symmetric matrix whose first entry is blank
        yield Reading("one without labels", partial(_block, [header, *rows], left, []), True)


def _by_shape(rows: Table) -> Iterator[Reading]:
    """Empty columns at either end may be margins, or columns of zeros."""
    n, extent, widest = len(rows), _extent(rows), max(map(len, rows))
    for left in range(_margin(rows), -1, -1):
        above, beside = rows[0][left : left + n - 1], [row[left] for row in rows]
        for description, body, start, names in (
            ("a matrix without labels", rows, left, []),
            ("a matrix with labels above", rows[1:], left, above),
            ("a matrix with labels beside", rows, left + 1, beside),
        ):
            fits = extent <= start + len(body) <= widest and (len(body) > 1 or not names)
            if body and fits and all(map(is_name, names)):
                yield Reading(description, partial(_block, body, start, names))
        sources = {cell.text for cell in beside if is_name(cell)}
        if extent == left + 3 <= min(map(len, rows)) and all(
            {row[left].text, row[left + 1].text} <= sources for row in rows
        ):
            columns = {"state": left, "next_state": left + 1, "probability": left + 2}
            yield Reading("an edge list", partial(edge_data, rows, columns))


def _block(rows: Table, left: int, names: list[Cell]) -> dict[str, Any]:
    right = left + len(rows)
    _require_width(rows, right, right)
    body = [row[left:right] for row in rows]
    if names:
        return _matrix_data(body, names, names)
    entries = _entries(body)
    return {_kind([row[i] for i, row in enumerate(entries)]): entries}


def _require_width(rows: Table, least: int, most: int) -> None:
    for row in rows:
        if len(row) < least or _extent([row]) > most:
            found = len(row) if len(row) < least else _extent([row])
            raise FileError(
                f"line {row[0].row}: This row has {found} cells, where {least} are due; "
                "give one entry for each state.",
                found=found,
            )


def _entries(body: Table) -> list[list[str | float]]:
    commas = has_decimal_commas(cell for row in body for cell in row)
    return [[entry(cell, commas) for cell in row] for row in body]


def _kind(diagonal: list[str | float]) -> str:
    """A negative diagonal marks a generator."""
    falling = [str(x).startswith(("-", "−")) for x in diagonal if str(x).strip("0.,")]
    return "rates" if falling and all(falling) else "transitions"


def _matrix_data(body: Table, side: list[Cell], top: list[Cell]) -> dict[str, Any]:
    """Columns are matched to rows by name, in any letter case unless both a and A are states."""
    by_case = len(set(map(name_key, side))) < len(side)
    key = (lambda cell: cell.text) if by_case else name_key
    states = {key(cell): cell.text for cell in side}
    for labels in (side, top):
        counts = Counter(map(key, labels))
        for cell in labels:
            with located(f"cell {cell.name}"):
                if counts[key(cell)] > 1:
                    raise FileError(f"The state '{cell.text}' is listed twice; rename one.")
                if key(cell) not in states:
                    raise unknown_name("row for the state", cell.text, states.values())
    columns = [states[key(cell)] for cell in top]
    rows = {
        cell.text: dict(zip(columns, row, strict=True))
        for cell, row in zip(side, _entries(body), strict=True)
    }
    return {"states": list(states.values()), _kind([rows[s].get(s, "0") for s in rows]): rows}
