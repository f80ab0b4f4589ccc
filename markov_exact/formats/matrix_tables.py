"""The readings of a table as a matrix, labelled on two sides, one or none."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from markov_exact.algebra.scalars import total
from markov_exact.errors import FileError, MarkovError, located, unknown_name
from markov_exact.formats.cells import (
    are_remarks,
    entries_in,
    is_name,
    is_number,
    is_prose,
    is_total,
    name_key,
)
from markov_exact.formats.readings import Reading
from markov_exact.formats.tables import Cell, Table, extent, filled, margin
from markov_exact.notation.reading import read_scalar

_PAYMENTS = re.compile(r"reward|cost|payoff")


def labelled_readings(
    header: list[Cell], rows: Table, as_written: bool, counts: bool
) -> Iterator[Reading]:
    """Readings with names above and beside. Unless the table is `as_written`, they must agree."""
    left = margin(rows)
    if not header or min(map(len, rows)) <= left:
        return
    if header[0].text and len(header) == len(rows[0]) - 1 and _names_a_row(header[0], rows):
        header = [Cell("", header[0].row, 1), *header]  # R leaves out the corner cell
    if len(header) <= left or is_number(header[left]):
        return
    side, keys = [row[left] for row in rows], {name_key(row[left]) for row in rows}
    if not all(map(is_name, side)):
        return
    heads = {
        j: header[j] if j < len(header) else Cell("", header[0].row, j + 1)
        for j in range(left + 1, extent([header, *rows]))
    }
    is_blank_corner = as_written and not header[left].text
    if is_blank_corner and not keys & set(map(name_key, heads.values())):
        # Where one side merely numbers the states, the other names them.
        top = filled(heads.values())
        if len(top) == len(side) and not all(map(is_number, top + side)):
            if _counts_up(top, "[VX]?"):
                heads |= dict(zip(heads, side, strict=False))
            elif _counts_up(side, ""):
                side = top
        keys = set(map(name_key, side))
    heads = {
        j: c
        for j, c in heads.items()
        if name_key(c) in keys or not are_remarks(c, _column(rows, j))
    }
    top = filled(heads.values())
    in_words = (
        len(top) == len(heads) > 0 and is_blank_corner and not any(map(is_number, top + side))
    )
    shared = keys & set(map(name_key, top))
    if (in_words or 2 * len(shared) >= len(top) > 0) and all(map(is_name, top)):
        yield from _without_totals(rows, side, heads, counts)


def _names_a_row(first: Cell, rows: Table) -> bool:
    """Whether the first heading is a state, or either side is numbered: then it is no corner."""
    is_numbered = _counts_up([first], "[VX]?") or _counts_up(rows[0][:1], "")
    return is_numbered or any(name_key(first) == name_key(row[0]) for row in rows)


def _counts_up(labels: Sequence[Cell], prefix: str) -> bool:
    numbers = [re.sub(f"^{prefix}", "", cell.text) for cell in labels]
    return any(all(x == str(k) for k, x in enumerate(numbers, start)) for start in (0, 1))


def _column(rows: Table, j: int) -> list[Cell]:
    return [row[j] for row in rows if j < len(row)]


def _without_totals(
    rows: Table, side: list[Cell], heads: dict[int, Cell], counts: bool
) -> Iterator[Reading]:
    """A last column is totals if it is called so, or if it holds the sum of each row.

    `heads` has the heading of each column of numbers, by its position.
    """

    def reading(
        description: str, height: int, columns: Sequence[int], far_fetched: bool = False
    ) -> Reading:
        top = {j: heads[j] for j in columns}
        return Reading(
            description, partial(_headed, rows[:height], side[:height], top), far_fetched
        )

    *others, last = heads
    n = len(side) - is_total(side[-1])
    is_state = name_key(heads[last]) in set(map(name_key, side))
    if is_total(heads[last]):
        yield reading("a labelled matrix", n, others)
        if is_state:
            yield reading("one with a state named Total", len(side), [*heads], True)
    elif is_state and name_key(heads[last]) != "all":  # as pandas calls both margins
        yield reading("a labelled matrix", n, [*heads])
    elif _PAYMENTS.search(name_key(heads[last])):
        raise FileError(
            f"cell {heads[last].name}: A matrix has no column for '{heads[last].text}'. Take it "
            "out, and give the amounts with --set, or write the model in YAML."
        )
    elif _are_sums(rows[:n], others, last):
        yield reading("a matrix with totals", n - is_state, others)
        if is_state:
            yield reading("one with a state named All", n, [*heads], True)
    elif not (is_state or counts) and _are_sums(rows[:n], [], last):
        yield reading("a matrix with totals", n, others)
    else:
        yield reading("a labelled matrix", n, [*heads])


def _are_sums(rows: Table, columns: Sequence[int], last: int) -> bool:
    """Whether the last column is the sum of these. With none, it is 1."""
    if min(map(len, rows), default=0) <= last:
        return False
    if all(row[last].is_unsaved and row[last].text.upper().startswith("=SUM(") for row in rows):
        return True
    try:
        entries = entries_in(row[j] for row in rows for j in [*columns, last])
        value = {text: read_scalar(entry) for text, entry in entries.items()}
    except MarkovError:
        return False
    return all(
        value[row[last].text] == (total(value[row[j].text] for j in columns) if columns else 1)
        for row in rows
    )


def _headed(rows: Table, side: list[Cell], heads: dict[int, Cell]) -> dict[str, Any]:
    for row in rows:
        if len(row) <= max(heads, default=0):
            headed = max((j + 1 for j, cell in heads.items() if cell.text), default=0)
            require_width([row], headed, len(row))
    for j, heading in heads.items():
        if not heading.text:
            cells = filled(_column(rows, j)) or [heading]
            stray = next((cell for cell in cells if not is_prose(cell)), cells[0])
            raise FileError(
                f"cell {stray.name}: Found '{stray.text}' in a column without a heading; "
                "name its state, or take it out.",
                found=stray.text,
            )
    return _matrix_data([[row[j] for j in heads] for row in rows], side, [*heads.values()])


def shape_readings(rows: Table, counts: bool) -> Iterator[Reading]:
    """Readings with names on one side or none. Empty columns at either end may be zeros.

    With `counts`, any numbers may be a row.
    """
    last = filled(_column(rows, (right := extent(rows)) - 1))
    if is_total(last[0]) or all(map(is_prose, last)):
        yield from _by_shape([row[: right - 1] for row in rows], counts, labelled=True)
    yield from _by_shape(rows, counts, labelled=False)


def _by_shape(rows: Table, counts: bool, labelled: bool) -> Iterator[Reading]:
    """Words after the numbers are remarks only where the matrix is `labelled` without them."""
    n, right, widest = len(rows), extent(rows), max(map(len, rows))
    for left in range(margin(rows), -1, -1) if min(map(len, rows)) > margin(rows) else ():
        above, beside = rows[0][left : left + n - 1], [row[left] for row in rows]
        for description, body, start, names in (
            ("a matrix without labels", rows, left, []),
            ("a matrix with labels above", rows[1:], left, above),
            ("a matrix with labels beside", rows, left + 1, beside),
        ):
            fits = right <= start + len(body) <= widest and (len(body) > 1 or not names)
            is_named = len(names) == len(body) and all(map(is_name, names))
            if body and fits and (is_named if names else not labelled):
                rival = _rival(names, names is above, counts)
                yield Reading(description, partial(_block, body, start, names), rival=rival)


def _rival(names: list[Cell], are_above: bool, counts: bool) -> str:
    """Labels such as 1, 0 may be entries of a matrix that lacks a row or a column."""
    numbers = [int(cell.text) for cell in names if re.fullmatch(r"\d{1,9}", cell.text)]
    if len(numbers) < len(names) or _counts_up(names, ""):  # 0, 1 is the header that pandas writes
        return ""
    if not (counts or (are_above and sum(numbers) == 1)):
        return ""
    place = f"cells {names[0].name} to {names[-1].name}"
    return f"a matrix that lacks a {'column' if are_above else 'row'}, with entries in the {place}"


def _block(rows: Table, left: int, names: list[Cell]) -> dict[str, Any]:
    right = left + len(rows)
    require_width(rows, right, right)
    body = [row[left:right] for row in rows]
    if names:
        return _matrix_data(body, names, names)
    entries = _entries(body)
    return {_kind([row[i] for i, row in enumerate(entries)]): entries}


def require_width(rows: Table, least: int, most: int) -> None:
    for row in rows:
        if len(row) < least or extent([row]) > most:
            found = len(row) if len(row) < least else extent([row])
            raise FileError(
                f"line {row[0].row}: This row has {found} cells, where {least} are due; "
                "give one entry for each state.",
                found=found,
            )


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
        cell.text: {t: x for t, x in zip(columns, row, strict=True) if x != "0"}
        for cell, row in zip(side, _entries(body), strict=True)
    }
    return {"states": list(states.values()), _kind([rows[s].get(s, "0") for s in rows]): rows}


def _entries(body: Table) -> list[list[str | float]]:
    entries = entries_in(cell for row in body for cell in row)
    return [[entries[cell.text] for cell in row] for row in body]


def _kind(diagonal: list[str | float]) -> str:
    """A negative diagonal marks a generator."""
    falling = [str(x).startswith(("-", "−")) for x in diagonal if str(x).strip("0.,")]
    return "rates" if falling and all(falling) else "transitions"
