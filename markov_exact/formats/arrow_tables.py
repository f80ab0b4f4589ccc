"""A table with a row for each arrow: from, to, probability."""

from __future__ import annotations

import re
from typing import Any

from markov_exact.errors import FileError, located, unknown_name
from markov_exact.formats.cells import entry, has_decimal_commas, is_number
from markov_exact.formats.tables import Cell, Table

_HEADINGS = {
    "from": ("from", "source", "state", "fromstate", "currentstate"),
    "to": ("to", "target", "next", "tostate", "nextstate", "destination"),
    "probability": ("probability", "prob", "p", "weight", "count"),
    "rate": ("rate",),
    "action": ("action",),
    "reward": ("reward",),
    "cost": ("cost",),
}
_MODEL_KEYS = {"probability": "transitions", "rate": "rates", "reward": "rewards", "cost": "costs"}
_ROLE = {heading: role for role, headings in _HEADINGS.items() for heading in headings}


def _role(cell: Cell) -> str | None:
    return _ROLE.get(re.sub(r"[\W_]", "", cell.text.casefold()))


def is_edge_header(row: list[Cell]) -> bool:
    return {"from", "to"} <= {_role(cell) for cell in row}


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
    keys = {role: key for role, key in _MODEL_KEYS.items() if role in columns}
    path: list[str] = [role for role in ("action", "from", "to") if role in columns]
    data: dict[str, Any] = {key: {} for key in keys.values() or ["links"]}
    names: dict[str, dict[str, None]] = {role: {} for role in path}
    for row in rows:
        if len(row) <= max(columns.values()) or not all(row[columns[role]].text for role in path):
            raise FileError(f"line {row[0].row}: A cell is missing; give {', '.join(columns)}.")
        *outer, last = (row[columns[role]].text for role in path)
        for role in path:
            names[role][row[columns[role]].text] = None
        for role, key in keys.items() or [("", "links")]:
            table = data[key]
            for name in outer:
                table = table.setdefault(name, {})
            if last in table:
                raise FileError(
                    f"line {row[0].row}: The arrow from '{outer[-1]}' to '{last}' is given twice; "
                    "keep one line for it."
                )
            table[last] = entry(row[columns[role]], commas) if role else "1"
    actions = {"actions": list(names["action"])} if "action" in names else {}
    # In a chain every state has arrows out, so a name that only has arrows in is a slip.
    states = names["from"] if "transitions" in data and not actions else names["from"] | names["to"]
    return {"states": list(states), **actions, **data}
