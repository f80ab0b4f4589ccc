"""Pictures of models and of answers. This part loads NumPy, so import it only to draw."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from markov_exact.plots.diagrams import Diagram, diagram
from markov_exact.questions.question import Question, Result

if TYPE_CHECKING:
    from markov_exact.plots.canvas import Plot

__all__ = ["Diagram", "diagram", "plot"]


def plot(
    result: Result | Question,
    at: Mapping[Any, object] | None = None,
    against: object = None,
    between: object = None,
    only: object = None,
    history: bool = True,
    title: str | None = None,
) -> Plot:
    """The figure of `Answer.plot`. A question is solved only once `at` is put in."""
    from markov_exact.plots.answers import draw
    from markov_exact.plots.request import Request

    question = result.question if isinstance(result, Result) else result
    if given := question.read_values(at or {}):
        result = question.at(given)
    if isinstance(result, Question):
        result = result.solve()
    return draw(Request(result, given, against, between, only, history, title))
