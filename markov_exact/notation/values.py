"""Whole answers as aligned text, as LaTeX for math mode, and as data ready for JSON."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from textwrap import indent
from typing import NamedTuple, TypeAlias, cast

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.algebra.values import Value
from markov_exact.notation.denominators import shared_denominator
from markov_exact.notation.labels import label_latex, label_text
from markov_exact.notation.printing import Printer, flat_value, plain
from markov_exact.notation.terminal import text_width

WIDEST_TABLE = 120  # characters; past this, closed forms get a line each, and so do their cases
WIDEST_COLUMN = 500  # a longer cell fills lines of its own, so others are not padded to match

Tabular: TypeAlias = "Matrix[Entry] | Mapping[Label, Value] | list[Value]"


class LabelledCells(NamedTuple):
    """A value laid out in labelled rows. A missing cell is None; one column needs no label."""

    labels: Sequence[Label]
    columns: Sequence[Label] | None
    cells: list[list[Value]]


def grid_of(value: Tabular) -> LabelledCells:
    """Rows by key, with columns where each row maps names to entries. Lists count from 1."""
    if isinstance(value, Matrix):
        cells: list[list[Value]] = [[value[s, t] for t in value.columns] for s in value.labels]
        return LabelledCells(value.labels, value.columns, cells)
    rows = dict(enumerate(value, 1)) if isinstance(value, list) else value
    inner = [row for row in rows.values() if isinstance(row, Mapping)]
    if inner and len(inner) == len(rows) and all(is_flat(x) for row in inner for x in row.values()):
        # The fullest row knows the user's order best.
        columns = list(dict.fromkeys(chain(*sorted(inner, key=len, reverse=True))))
        return LabelledCells(list(rows), columns, [[row.get(t) for t in columns] for row in inner])
    return LabelledCells(list(rows), None, [[part] for part in rows.values()])


def is_flat(value: Value) -> bool:
    """Whether the value is written on one line: an entry, a name, or lists of those."""
    if isinstance(value, list):
        return all(map(is_flat, value))
    return not isinstance(value, Mapping | Matrix)


def _factored_out(value: Tabular, printer: Printer) -> tuple[Scalar, LabelledCells, Printer]:
    """A factor, the cells that it multiplies, and their printer, which gives those no decimals."""
    grid = grid_of(value)
    entries = [x for row in grid.cells for x in row]
    has_decimals = any(isinstance(x, ENTRY_TYPES) and printer.beside(x) for x in entries)
    if has_decimals or (shared := shared_denominator(entries, printer)) == 1:
        return ONE, grid, printer
    cells = [[cast(Scalar, x) * shared if x else x for x in row] for row in grid.cells]
    return 1 / shared, grid._replace(cells=cells), replace(printer, digits=None)


def value_text(value: Value, printer: Printer) -> str:
    """An aligned table with labels.

    >>> from markov_exact.algebra.scalars import Rational
    >>> print(value_text({"sun": Rational(2, 3), "rain": Rational(1, 3)}, Printer(digits=2)))
    sun   2/3 ≈ 0.67
    rain  1/3 ≈ 0.33
    """
    by_lines = replace(printer, case_a_line=True)
    if is_flat(value):
        text = flat_value(value, printer, "text")
        is_wide = isinstance(value, ClosedForm) and len(text) > WIDEST_TABLE
        return flat_value(value, by_lines, "text") if is_wide else text
    factor, grid, printer = _factored_out(cast(Tabular, value), printer)
    if not grid.labels or (grid.columns is not None and not grid.columns):
        return "none"
    if not all(is_flat(x) for row in grid.cells for x in row):
        return "\n".join(
            f"{label_text(key)}:\n{indent(value_text(part, printer), '  ')}"
            for key, (part,) in zip(grid.labels, grid.cells, strict=True)
        )
    labels, columns = [*map(label_text, grid.labels)], [*map(label_text, grid.columns or ())]
    cells = _text_cells(grid, printer)
    rows = [[s, *row] for s, row in zip(labels, cells, strict=True)]
    table = aligned([["", *columns], *rows] if columns else rows)
    has_closed_forms = any(isinstance(x, ClosedForm) for row in grid.cells for x in row)
    if has_closed_forms and max(map(len, table.split("\n"))) > WIDEST_TABLE:
        if any(" if " in x for row in cells for x in row):
            cells = _text_cells(grid, by_lines)
        names = [f"{s}, {t}" for s in labels for t in columns] or labels
        table = aligned(
            [
                ["" if k else name, line]
                for name, text in zip(names, chain.from_iterable(cells), strict=True)
                for k, line in enumerate(text.split("\n"))
            ]
        )
        table = "from, to\n" * isinstance(value, Matrix) + table
    return table if factor == 1 else f"{printer.text(factor)} ×\n{indent(table, '  ')}"


def _text_cells(grid: LabelledCells, printer: Printer) -> list[list[str]]:
    """The cells, with the decimals of a column under one another."""
    columns = []
    for column in zip(*grid.cells, strict=True):
        pairs = [
            (printer.text(x), printer.beside(x))
            if isinstance(x, ENTRY_TYPES)
            else (flat_value(x, printer, "text"), "")
            for x in column
        ]
        width = max((len(exact) for exact, decimal in pairs if decimal), default=0)
        columns.append([f"{a.ljust(width)} {b}" if b else a for a, b in pairs])
    return [list(row) for row in zip(*columns, strict=True)]


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Columns of text, flush left and two spaces apart."""
    padded = []
    for column in zip(*rows, strict=True):
        widths = [text_width(cell) if len(cell) <= WIDEST_COLUMN else 0 for cell in column]
        widest = max(widths)
        padded.append(
            [
                cell + " " * (widest - width) * (len(cell) <= WIDEST_COLUMN)
                for cell, width in zip(column, widths, strict=True)
            ]
        )
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def value_latex(value: Value, printer: Printer) -> str:
    """Math-mode LaTeX. Tables are arrays, which unlike amsmath's matrices take any width."""
    if is_flat(value):
        return flat_value(value, printer, "latex")
    factor, grid, printer = _factored_out(cast(Tabular, value), printer)
    if not grid.labels or (grid.columns is not None and not grid.columns):
        return label_latex("none")
    rows = [
        [label_latex(key), *(value_latex(x, printer) for x in cells)]
        for key, cells in zip(grid.labels, grid.cells, strict=True)
    ]
    if grid.columns is None:
        table = latex_array("l|l", rows)
    else:
        header = ["", *map(label_latex, grid.columns)]
        table = latex_array("l|" + "c" * len(grid.columns), rows, header)
    return table if factor == 1 else rf"{printer.latex(factor)} \times {table}"


def latex_array(
    columns: str, rows: Sequence[Sequence[str]], header: Sequence[str] | None = None
) -> str:
    """An array with one row to a line of source, and room for fractions where there are any."""
    lines = [" & ".join(row) for row in rows]
    gap = "[3pt]" if any("frac{" in line for line in lines) else ""
    top = " & ".join(header) + " \\\\ \\hline\n  " if header else ""
    if header and gap:
        lines[0] = r"\rule{0pt}{2.6ex}" + lines[0]
    body = f" \\\\{gap}\n  ".join(lines)
    return f"\\begin{{array}}{{{columns}}}\n  {top}{body}\n\\end{{array}}"


def value_data(
    value: Value, domain: Domain | None = None, respelt: Callable[[str], str] = str
) -> object:
    """Objects keyed by name, lists, booleans, and numbers as strings in SymPy's syntax.

    `respelt` is applied to each such string, and never to a name.

    >>> from markov_exact.algebra.scalars import Rational
    >>> value_data({0: {"stay": Rational(1, 2)}, 1: [["a", 2]]})
    {'0': {'stay': '1/2'}, '1': [['a', '2']]}
    """
    if isinstance(value, ENTRY_TYPES):
        return respelt(plain(value, domain))
    if isinstance(value, Matrix):
        return {str(s): value_data(value.full_row(s), domain, respelt) for s in value.labels}
    if isinstance(value, Mapping):
        return {str(key): value_data(part, domain, respelt) for key, part in value.items()}
    if isinstance(value, list):
        return [value_data(part, domain, respelt) for part in value]
    return value if value is None or isinstance(value, bool) else str(value)
