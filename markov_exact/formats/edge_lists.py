"""A table with a row for each arrow: from, to, probability."""

from __future__ import annotations

import re
from typing import Any

from markov_exact.errors import FileError, located, unknown_name
from markov_exact.formats.cells import entry, has_decimal_commas, is_number
from markov_exact.formats.records import records_data
from markov_exact.formats.tables import Cell, Table

_HEADINGS = {
    "state": ("from", "source", "state", "fromstate", "currentstate"),
    "next_state": ("to", "target", "next", "tostate", "nextstate", "destination"),
    "probability": ("probability", "prob", "p", "weight", "count"),
    "rate": ("rate",),
    "action": ("action",),
    "reward": ("reward",),
    "cost": ("cost",),
}
_ROLE = {heading: role for role, headings in _HEADINGS.items() for heading in headings}


def _role(cell: Cell) -> str | None:
    return _ROLE.get(re.sub(r"[\W_]", "", cell.text.casefold()))


def is_edge_header(row: list[Cell]) -> bool:
    return {"state", "next_state"} <= {_role(cell) for cell in row}


def edge_columns(header: list[Cell], rows: Table) -> dict[str, int]:
    """The position of each column. Remarks, and row numbers without a heading, are passed over."""
    columns: dict[str, int] = {}
    for position, cell in enumerate(header):
        with located(f"cell {cell.name}"):
            if (role := _role(cell)) in columns:
                raise FileError(f"There are two columns for '{role}'; keep one.")
            if role:
                columns[role] = position
            elif cell.text and any(is_number(c) for row in rows for c in row[position:][:1]):
                raise unknown_name("column", cell.text, _HEADINGS)
    return columns


def edge_data(rows: Table, columns: dict[str, int]) -> dict[str, Any]:
    """The data of a model. Arrows without numbers are the links of a web graph."""
    commas = has_decimal_commas(cell for row in rows for cell in row)
    named = [role for role in ("state", "next_state", "action") if role in columns]
    records: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in rows:
        if len(row) <= max(columns.values()) or not all(row[columns[role]].text for role in named):
            raise FileError(f"line {row[0].row}: A cell is empty; fill in each column.")
        arrow = tuple(row[columns[role]].text for role in named)
        if arrow in records:
            raise FileError(
                f"line {row[0].row}: The arrow from '{arrow[0]}' to '{arrow[1]}' is given twice; "
                "keep one line for it."
            )
        numbers = {role: entry(row[j], commas) for role, j in columns.items() if role not in named}
        records[arrow] = {"probability": 1} if len(columns) == 2 else numbers
        records[arrow] |= zip(named, arrow, strict=True)
    data = records_data(records.values(), {}, {})
    if len(columns) == 2:
        data["links"] = data.pop("transitions")
    elif "transitions" in data and "actions" not in data:
        # In a chain every state has arrows out, so a name that only has arrows in is a slip.
        for name in data["states"]:
            if name not in data["transitions"]:
                slip = unknown_name("line from the state", name, data["transitions"])
                raise FileError(f"{slip} If it is absorbing, add the line {name}, {name}, 1.")
        data["states"] = list(data["transitions"])
    return data
