"""Answers that are the last of several steps, drawn with the steps before them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, repeat
from operator import matmul

from markov_exact.algebra.entries import Entry, to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.models.base import symbols_within
from markov_exact.plots.canvas import Plot
from markov_exact.plots.lines import Series, by_step
from markov_exact.plots.request import Request
from markov_exact.plots.sweeps import MOST_STEPS


def courses(vectors: Sequence[Vector[Entry]], request: Request) -> Series:
    """For each state to show, its entry in one vector after another."""
    request.require_numbers(symbols_within(list(vectors)))
    return {s: [to_float(v[s]) for v in vectors] for s in request.chosen(vectors[0].labels)}


def distribution(request: Request) -> Plot | None:
    question = request.question
    steps, start, P = question.args["steps"], question.args["start"], question.subject.P
    if question.symbols or not 0 < steps <= MOST_STEPS:
        return None
    laws = list(accumulate(repeat(P, steps), matmul, initial=start))
    figure = by_step(courses(laws, request), "step", "probability")
    figure.heading = "Distribution by step"
    return figure


# Each gives None where there are no steps to show, and the answer is then drawn by its shape.
HISTORIES: dict[str, Callable[[Request], Plot | None]] = {"distribution": distribution}
