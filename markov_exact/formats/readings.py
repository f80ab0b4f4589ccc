"""One way to read a table as a model, and the measures of a table that readings go by."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from markov_exact.formats.tables import Table


class Reading(NamedTuple):
    description: str
    data: Callable[[], dict[str, Any]]
    far_fetched: bool = False  # it counts only if its rows add up to 1 as they stand
    rival: str = ""  # a slip that would give the same table, so that it is in doubt even if valid


def margin(rows: Table) -> int:
    """The number of empty columns on the left."""
    starts = (next((j for j, cell in enumerate(row) if cell.text), len(row)) for row in rows)
    return min(starts, default=0)


def extent(rows: Table) -> int:
    """The number of columns up to the last that holds anything."""
    return max((len(row) - margin([row[::-1]]) for row in rows), default=0)
