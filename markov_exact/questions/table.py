"""The table of quantities: every row of every module in `rows`."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from markov_exact.errors import QuestionError, unknown_name
from markov_exact.models.base import Model
from markov_exact.questions import rows as topics
from markov_exact.questions.quantity import Quantity

QUANTITIES: tuple[Quantity, ...] = tuple(
    row
    for module in iter_modules(topics.__path__)
    for row in import_module(f"{topics.__name__}.{module.name}").ROWS
)

_BY_NAME: dict[str, list[Quantity]] = {}
for _row in QUANTITIES:
    _BY_NAME.setdefault(_row.name, []).append(_row)


@cache
def rows_named(name: str) -> list[Quantity]:
    """The rows of a quantity; `hitting-time` and `hitting_time` are one name."""
    if rows := _BY_NAME.get(name.strip().lower().replace("-", "_").replace(" ", "_")):
        return rows
    raise unknown_name("quantity", name, _BY_NAME)


def quantity_for(model: Model, name: str) -> Quantity:
    """The row for this kind of model, or else for the chain inside it."""
    rows = rows_named(name)
    own = [row for row in rows if isinstance(model, row.kind)]
    for row in own or rows:
        if row.subject(model) is not None:
            return row
    kinds = " or a ".join(row.kind.noun for row in rows)
    raise QuestionError(
        f"`{rows[0].name}` is asked of a {kinds}, and this model is a {model.noun}."
    )
