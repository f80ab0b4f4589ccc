"""The model in a table: every way to read it is tried, and just one may be valid."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping

from markov_exact.errors import FileError, MarkovError, RowSumError, located, unknown_name
from markov_exact.formats.cells import DASHES, date_error, is_number, is_prose, name_key
from markov_exact.formats.edge_lists import (
    edge_readings,
    has_target,
    headed_edge_reading,
    is_edge_header,
)
from markov_exact.formats.matrix_tables import labelled_readings, require_width, shape_readings
from markov_exact.formats.readings import Data, ModelReading
from markov_exact.formats.tables import (
    MAX_TITLE_ROWS,
    Cell,
    Table,
    are_row_numbers,
    extent,
    filled,
    margin,
)
from markov_exact.formats.totals import names_a_total, total_among
from markov_exact.models.base import Model
from markov_exact.models.from_data import model_from_data
from markov_exact.models.loose import keys_of, parts_of, read_flag
from markov_exact.models.names import Names
from markov_exact.models.validation import if_absorbing


def model_in_table(table: Table, settings: Mapping[str, object]) -> Model:
    """The one reading of the table that gives a valid model. Failing that, the first's error."""
    with located("rates"):
        rates = read_flag(settings.get("rates", False))
    settings = {key: value for key, value in settings.items() if key != "rates"}
    found: dict[str, Model] = {}
    errors, passed_over = [], ""
    normalize = read_flag(settings.get("normalize", False))
    for reading in _readings(table, normalize, rates):
        strictly = {"normalize": None} if reading.far_fetched else {}
        try:
            data = reading.data()
            _require_every_row(data, table, settings)
            totals = reading.passed_over or (_take_out_totals(data) if normalize else "")
            if rates and "transitions" in data and not reading.far_fetched:
                data["rates"] = data.pop("transitions")
            model = model_from_data({**data, **settings, **strictly})
        except MarkovError as error:
            errors.append(error)
        else:
            if model not in found.values():
                found[reading.description], passed_over = model, totals
                if reading.rival:
                    found[reading.rival] = model
    if len(found) > 1:
        raise FileError(
            f"The table can be read as {' or as '.join(found)}. To settle it, name the states "
            "in words both above and beside the matrix, or write the model in YAML."
        )
    if passed_over:
        warnings.warn(f"Passed over {passed_over}.", stacklevel=2)
    if found:
        return next(iter(found.values()))
    if isinstance(errors[0], RowSumError) and (day := _lone_day_number(table)):
        raise date_error(day)
    raise errors[0]


def _take_out_totals(data: Data) -> str:
    """Totals that come first, or are labelled on one side only, look like a state at first."""
    counts = data.get("transitions")
    if "actions" in data or not isinstance(counts, dict) or not (name := total_among(counts)):
        return ""
    data["states"] = [s for s in parts_of(data["states"]) if s != name]
    for row in (counts, *counts.values()):
        row.pop(name, None)
    return f"the totals in the row and the column '{name}'"


def _require_every_row(data: Data, table: Table, settings: Mapping[str, object]) -> None:
    """A state that is only ever entered is a slip, unless it is said to be absorbing."""
    rows = keys_of(data.get("transitions", data.get("rates")))
    if not rows or "actions" in data or "diagonal" in settings:
        return
    given = settings.get("absorbing", [])
    known = Names("state", dict.fromkeys([*rows, *map(str, parts_of(given) or [given])]))
    if missing := [str(s) for s in parts_of(data["states"]) if s not in known]:
        name = missing[0]
        cell = next(cell for row in table for cell in row if name in cell.text)
        cell = next((own for row in table for own in row if own.text == name), cell)
        nearest = unknown_name("state", name, rows).suggestion
        slip = f"; did you mean '{nearest}'?" if nearest else "; check its spelling."
        raise FileError(
            f"cell {cell.name}: There is no row for the state '{name}'{slip} "
            + if_absorbing(missing),
            found=name,
        )


def _lone_day_number(table: Table) -> Cell | None:
    """A date that shows as its number. Among counts, it would be just one more."""
    cells = {cell.text: cell for row in reversed(table) for cell in reversed(row)}
    large = [cell for text, cell in cells.items() if text.isdigit() and len(text) > 2]
    return large[-1] if large and all(cell.may_be_date for cell in large) else None


def _readings(table: Table, normalize: bool, rates: bool) -> list[ModelReading]:
    """The sums of the rows tell no readings apart where these hold counts or rates."""
    counts = normalize or rates
    table = [row for row in table if not _is_clutter(row)]
    block = [row for row in table if len(filled(row)) > 1 or not is_prose(filled(row)[0])]
    if not (is_hollow := _has_blank_diagonal(block)):
        block = _without_titles([row for row in table if not _is_note(row)])
    headers = [] if is_hollow and _lacks_labels(block) else table[: MAX_TITLE_ROWS + 1]
    for i, header in enumerate(headers):
        rows = _body(table[i + 1 :], header)
        if is_edge_header(header):
            return [headed_edge_reading(header, rows)]
        for arranged in _arrangements(header, rows) if rows else ():
            if labelled := list(labelled_readings(*arranged, counts)):
                # Numbers for labels may also be entries, after a blank zero.
                is_numeric = all(map(is_number, filled(header))) or (
                    is_hollow and all(map(is_number, header[1:]))
                )
                rivals = shape_readings(block, counts) if is_numeric else ()
                far_fetched = not (rates and is_hollow)
                return [*labelled, *(x._replace(far_fetched=far_fetched) for x in rivals)]
    if not block:
        raise FileError("There is no matrix in the file; write one row to a line.")
    _require_no_headed_square(block, counts)
    if readings := [*shape_readings(block, counts), *edge_readings(block)]:
        return readings
    width = Counter(map(len, block)).most_common(1)[0][0]
    require_width(block, width, width)
    raise FileError(
        f"The table has {len(block)} rows and {width} columns. A transition matrix is square, with "
        "the same names above as beside it, and a row for each absorbing state too; an edge list "
        "has the header from, to, probability."
    )


def _require_no_headed_square(rows: Table, counts: bool) -> None:
    """Labels above a matrix that lacks a row would pass for its first row, in symbols."""
    header, *body = rows
    if (
        len(header) == len(rows) > 2
        and all(is_prose(cell) or (counts and cell.text.isidentifier()) for cell in header)
        and not names_a_total(header[-1])
        and all(len(row) == len(header) and all(map(is_number, filled(row))) for row in body)
    ):
        raise FileError(
            f"There are {len(header)} states in line {header[0].row}, and {len(body)} rows below. "
            "An absorbing state needs its row too, with 1 on the diagonal."
        )


def _has_blank_diagonal(rows: Table) -> bool:
    """Then a row with a single symbol is no footnote."""
    if len(rows) < 2 or any(len(row) != len(rows) for row in rows):
        return False
    marks = {row[i].text for i, row in enumerate(rows)}
    return len(marks) == 1 and marks <= {*DASHES, "*"}


def _lacks_labels(rows: Table) -> bool:
    """Whether the first row and column of a square cannot both name its states."""
    top, side = rows[0][1:], [row[0] for row in rows[1:]]
    differ = set(map(name_key, top)) != set(map(name_key, side))
    return filled(top) != top or (differ and any(map(is_number, top)) and any(map(is_number, side)))


def _is_clutter(row: list[Cell]) -> bool:
    """A comment, or MATLAB's `P =`."""
    first = next(cell.text for cell in row if cell.text)
    return first.startswith(("# ", "% ")) or (first.endswith("=") and len(filled(row)) == 1)


def _is_note(row: list[Cell]) -> bool:
    """A title or a footnote: words in a single cell."""
    cells = filled(row)
    return len(cells) == 1 and not (is_number(cells[0]) or cells[0].is_date or cells[0].is_unsaved)


def _without_titles(rows: Table) -> Table:
    """Commas or spaces may have cut a title into cells, though not into one for each column."""
    left = margin(rows)
    for i, row in enumerate(rows[:MAX_TITLE_ROWS]):
        cells, widths = filled(row), (len(rows) - i - 1, len(rows[-1]) - left)
        if len(cells) in widths or 2 * sum(map(is_prose, cells)) <= len(cells):
            return rows[i:]
    return rows


def _body(rows: Table, header: list[Cell]) -> Table:
    """Without footnotes, and without a header in words that is repeated for a new page."""
    texts = [cell.text for cell in header]
    names, repeats = set(texts), not all(map(is_number, filled(header)))
    is_edges = is_edge_header(header)
    return [
        row
        for row in rows
        if not (repeats and row[0].text == texts[0] and [cell.text for cell in row] == texts)
        and (
            not _is_note(row)
            or filled(row)[0].text in names
            or (is_edges and has_target(row, header))
        )
    ]


def _arrangements(header: list[Cell], rows: Table) -> Iterator[tuple[list[Cell], Table, bool]]:
    """The table with each column first that may hold the labels, and whether that is the first.

    Labels may follow row numbers or a word such as From, or stand on the right.
    """
    first = [row[0] for row in rows]
    is_margin = are_row_numbers(first) or len(filled(first)) == 1 < len(rows)
    if not header[0].text and is_margin and len(rows[0]) > 2:
        yield header[1:], [row[1:] for row in rows], False
    yield header, rows, True
    if not any(map(is_number, header)) and (last := extent([header, *rows]) - 1) > 0:
        header, *rows = (row[last : last + 1] + row[:last] for row in [header, *rows])
        yield header, rows, False
