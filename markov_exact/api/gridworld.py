"""Gridworlds drawn as text, and answers shown on their grid."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from markov_exact.api.answer import Answer
from markov_exact.api.decision import MarkovDecisionProcess
from markov_exact.api.model import from_data
from markov_exact.errors import QuestionError
from markov_exact.formats.boards import board_of
from markov_exact.formats.endings import IMAGE_FORMATS, format_of
from markov_exact.formats.files import FileName, write_file

if TYPE_CHECKING:
    from markov_exact.notation.boards import Board
    from markov_exact.plots.canvas import Plot


def gridworld(
    drawing: object,
    discount: object = None,
    *,
    slip: object = 0,
    living_reward: object = 0,
    exits: Mapping[str, object] | None = None,
    **options: object,
) -> MarkovDecisionProcess:
    """The decision process of a drawing: . or S is open, # is a wall, and a number is an exit.

    `exits` gives rewards to other marks. The state (x, y) counts from 1 at the bottom left.
    A move goes astray with probability `slip`, to either side equally; a wall stops it.
    Leaving an open cell pays `living_reward`. An exit has one action, which pays and ends.
    With `reward_on="entering"`, each cell pays on arrival and exits are terminal.

    >>> gridworld("-1 . . 1", discount="1/2").optimal_values()[2, 1]
    1/4
    """
    data = {"gridworld": drawing, "slip": slip, "living_reward": living_reward, "exits": exits}
    world: MarkovDecisionProcess = from_data({**data, "discount": discount, **options})
    return world


def on_grid(
    *answers: Answer | Mapping[Any, object], columns: int | None = None, digits: int | None = None
) -> Grid:
    """Answers by state as a grid. `values` or `optimal_values` alone come with their arrows.

    States that are not named (x, y) fill rows of `columns`. Long fractions are rounded.

    >>> on_grid(gridworld(". . 1", discount="1/2").optimal_values())
    ┌─────┬─────┬──────┐
    │ 1/4 │ 1/2 │  1   │
    │  →  │  →  │ exit │
    └─────┴─────┴──────┘
    """
    if not answers:
        raise QuestionError("Give an answer to show, such as `world.optimal_values()`.")
    return Grid(
        board_of([x.result if isinstance(x, Answer) else x for x in answers], columns, digits)
    )


class Grid:
    """It prints as text, and is typeset in a notebook."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def latex(self) -> str:
        """LaTeX for math mode."""
        return self._board.latex()

    def plot(self) -> Plot:
        """A Matplotlib figure, shaded by value."""
        from markov_exact.plots.grids import grid_figure

        return grid_figure(self._board)

    def save(self, path: FileName) -> None:
        """Write a .txt or .tex file, or the figure as .png, .svg or .pdf."""

        from markov_exact.solutions.render.preamble import whole_document

        format = format_of(path, {".txt": "text", ".tex": "latex", **IMAGE_FORMATS})
        if format == "text":
            write_file(path, f"{self}\n")
        elif format == "latex":
            write_file(path, whole_document(f"\\[\n{self.latex()}\n\\]"))
        else:
            self.plot().save(path)

    def __repr__(self) -> str:
        return self._board.text()

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"
