"""Answers by state, laid out on the grid of a gridworld."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm
from markov_exact.algebra.values import leaves
from markov_exact.errors import QuestionError, listed
from markov_exact.models.base import State
from markov_exact.models.outcomes import END, resting_states
from markov_exact.notation.boards import Board, CellLine
from markov_exact.notation.printing import Printer
from markov_exact.notation.reading import read_scalar
from markov_exact.questions.question import Result


def board_of(
    sources: Sequence[Result | Mapping[State, object]], columns: int | None, digits: int | None
) -> Board:
    """Each source gives each cell a line. Values on their own bring their policy's arrows."""
    results = [source for source in sources if isinstance(source, Result)]
    tables = [_table(x.value if isinstance(x, Result) else x) for x in sources]
    if results and not sources[1:]:
        tables += _policy_behind(results[0])
    model = results[0].question.model if results else None
    states = model.states if model else list(dict.fromkeys(s for table in tables for s in table))
    resting = resting_states(model) if model and hasattr(model, "actions") else set()

    def cell(s: State) -> list[CellLine]:
        lines = [line for table in tables if s in table for line in cell_lines(table[s])]
        return [line for line in lines if not (line.actions and s in resting)]

    for table in tables:
        if not any(s in table for s in states):
            raise QuestionError(
                "A grid shows a number or actions for each state, and this answer is not by "
                "state. For policy regions, give the symbol a value and show `optimal_policy`."
            )
    rows = [[None if s is None else cell(s) for s in row] for row in layout(states, columns)]
    if not results:
        return Board(rows, Printer(), digits).fitted()
    question = results[0].question
    return Board(rows, question.printer(), digits, question.quantity.title).fitted()


def _table(value: object) -> Mapping[State, object]:
    if not isinstance(value, Mapping):
        raise QuestionError("A grid shows a number or actions for each state; this has neither.")
    for _, x in leaves(value):
        if isinstance(x, ClosedForm) and x.symbols:
            raise QuestionError(
                f"This answer is too long for a grid; give a value to {listed(sorted(x.symbols))}."
            )
    return value


def _policy_behind(result: Result) -> list[Mapping[State, object]]:
    behind = result.question.quantity.actions_behind
    return [_table(actions)] if behind and (actions := behind(result.question)) else []


def cell_lines(x: object) -> list[CellLine]:
    """A float is a number, and a whole number the name of an action."""
    if isinstance(x, Mapping):
        return [
            CellLine((a,), q if isinstance(q, ENTRY_TYPES) else read_scalar(q))
            for a, q in x.items()
        ]
    if isinstance(x, ENTRY_TYPES):
        return [CellLine((), x)]
    if isinstance(x, float) or hasattr(x, "free_symbols"):
        return [CellLine((), read_scalar(x))]
    return [CellLine(tuple(x) if isinstance(x, list) else (x,))]


def place_of(state: State) -> tuple[int, int] | None:
    found = re.fullmatch(r"\((\d{1,3}), ?(\d{1,3})\)", str(state))
    return (int(found[1]), int(found[2])) if found else None


def layout(states: Sequence[State], columns: int | None = None) -> list[list[State | None]]:
    """The states in rows from the top, with None for a wall.

    States named (x, y) give their own places. Others fill rows of `columns` in their order.
    """
    cells = [s for s in states if s != END]
    if columns is not None:
        if not isinstance(columns, int) or columns < 1 or len(cells) % columns:
            raise QuestionError(f"{len(cells)} states do not fill rows of {columns} columns.")
        return [list(cells[i : i + columns]) for i in range(0, len(cells), columns)]
    places = {place: s for s in cells if (place := place_of(s))}
    if not places or len(places) < len(cells):
        raise QuestionError(
            "The states are not named (x, y), as a gridworld's are; give `columns` to lay them "
            "out row by row."
        )
    xs, ys = zip(*places, strict=True)
    return [
        [places.get((x, y)) for x in range(min(1, *xs), max(xs) + 1)]
        for y in range(max(ys), min(1, *ys) - 1, -1)
    ]
