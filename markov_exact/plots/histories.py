"""Answers that unfold in time. Each gives None where it has no steps to show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from markov_exact.algebra.entries import Entry, to_float
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.plots.canvas import Plot
from markov_exact.plots.captions import measure_of
from markov_exact.plots.lines import Series, by_step
from markov_exact.plots.request import Request
from markov_exact.plots.scans import MAX_STEPS

_MAX_SOLVED_AGAIN = 100


def courses(vectors: Sequence[Mapping[Label, Entry]], request: Request) -> Series:
    """For each state to show, its entry in one vector after another."""
    return {s: [to_float(v[s]) for v in vectors] for s in request.chosen(list(vectors[0]))}


def history(request: Request, vectors: Sequence[Mapping[Label, Entry]], unit: str) -> Plot:
    return by_step(courses(vectors, request), unit, measure_of(request))


def shows_steps(request: Request, count: int, most: int = MAX_STEPS) -> bool:
    wanted = request.history and request.between is None
    return wanted and not request.question.symbols and 0 < count <= most


def solved_at_each_step(request: Request) -> Plot | None:
    question = request.question
    if not shows_steps(request, count := question.args["steps"], _MAX_SOLVED_AGAIN):
        return None
    earlier = (replace(question, args={**question.args, "steps": n}) for n in range(count))
    found = [*(each.solve().value for each in earlier), request.result.value]
    vectors: list[Any] = [x if isinstance(x, Vector) else {"": x} for x in found]
    return history(request, vectors, "step")
