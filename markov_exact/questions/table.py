"""The table of quantities: those of every topic, found by name."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

from markov_exact.errors import QuestionError, UnknownNameError, listed, unknown_name
from markov_exact.models.base import Model, Unlisted
from markov_exact.questions.guesses import meant
from markov_exact.questions.quantity import Quantity


@cache
def headings() -> dict[Quantity[Any], str]:
    """Each quantity, with the heading of its topic.

    The topics lie above the engines, so they are looked up here and nowhere imported.
    """
    topics = import_module("markov_exact.topics")
    found: dict[Quantity[Any], str] = {}
    for name, heading in topics.TOPICS.items():
        for x in vars(import_module(f"{topics.__name__}.{name}")).values():
            if isinstance(x, Quantity):
                found.setdefault(x, heading)
    return found


def all_quantities() -> tuple[Quantity[Any], ...]:
    return tuple(headings())


@cache
def rows_named(name: str) -> list[Quantity[Any]]:
    """The rows of a quantity; `hitting-time` and `hitting_time` are one name."""
    own = name.strip().lower().replace("-", "_").replace(" ", "_")
    if rows := [row for row in all_quantities() if row.name == own]:
        return rows
    known = dict.fromkeys(row.name for row in all_quantities())
    if right := meant(name, known, all_quantities()):
        message = f"There is no quantity '{name}'; did you mean '{right}'?"
        raise UnknownNameError(message, found=name, suggestion=right)
    raise unknown_name("quantity", name, known)


def kinds_for(name: str) -> str:
    """The models that answer a quantity. A general size is named only if no other does."""
    kinds = [row.kind for row in rows_named(name)]
    return " or a ".join(kind.noun for kind in kinds if kind is not Unlisted) or Unlisted.noun


def quantity_for(model: Model, name: str) -> Quantity[Any]:
    """The row for this kind of model, or else for the chain inside it."""
    rows = rows_named(name)
    own = [row for row in rows if isinstance(model, row.kind)]
    for row in own or rows:
        if row.subject(model) is not None:
            return row
    names = [row.name for row in all_quantities() if row.subject(model) is not None]
    right = meant(rows[0].name, names, all_quantities(), nearly=False)
    model.require_finite(
        f"Or did you mean `{right}`?" if right else f"For a general size there are {listed(names)}."
    )
    raise QuestionError(
        f"`{rows[0].name}` is asked of a {kinds_for(name)}, and this model is a {model.noun}"
        + (f"; did you mean `{right}`?" if right else ".")
    )
