"""Pictures of powers of P and distributions."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate, repeat
from operator import matmul

import numpy as np

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.models.chains import Chain
from markov_exact.plots.canvas import Plot
from markov_exact.plots.heat import MAX_COLUMNS_WRITTEN, exact_texts, shaded
from markov_exact.plots.histories import shows_steps
from markov_exact.plots.lines import Series, by_step
from markov_exact.plots.palette import COLOURS
from markov_exact.plots.request import Request
from markov_exact.plots.shapes import by_shape
from markov_exact.questions.question import ask
from markov_exact.topics.evolution.flows import flowing


def distribution(request: Request) -> Plot | None:
    args = request.question.args
    if "time" in args:
        return up_to_the_time(request)
    if not shows_steps(request, args["steps"]):
        return None
    P, start, count = request.question.subject.as_a(Chain).P, args["start"], args["steps"]
    states = request.chosen(P.labels)
    series = _float_distributions(P, start, count)
    if len(states) <= len(COLOURS):
        figure = by_step({s: series[s] for s in states}, "step", "probability")
    else:
        texts = []
        if count < MAX_COLUMNS_WRITTEN:
            by_time = list(accumulate(repeat(P, count), matmul, initial=start))
            texts = exact_texts([[mu[s] for mu in by_time] for s in states], request.printer)
        courses, names = np.array([series[s] for s in states]), (states, range(count + 1))
        figure = shaded(courses, texts, names, ("state", "step"), "probability", power=0.5)
    figure.heading = "Distribution by step"
    return figure


def _float_distributions(P: Matrix, start: Vector, count: int) -> Series:
    """The course of each state. Exact fractions grow with each step; floats do not cancel here."""
    number = {s: i for i, s in enumerate(P.labels)}
    moves = ((number[s], number[t], to_float(x)) for s, row in P.rows() for t, x in row.items())
    sources, targets, chances = map(np.array, zip(*moves, strict=True))
    mu = [np.array([to_float(start[s]) for s in number])]
    for _ in range(count):
        mu.append(np.bincount(targets, mu[-1][sources] * chances, len(number)))
    return dict(zip(number, np.transpose(mu), strict=True))


def up_to_the_time(request: Request) -> Plot:
    """The closed form in t, from 0 to the time that was asked for."""
    question, request = request.question, replace(request, quicker=flowing)
    if not request.history or question.symbols or not (time := question.args["time"]):
        return by_shape(request)
    general = ask(question.model, question.quantity.name, {**question.args, "time": "t"})
    between = (ZERO, time) if request.between is None else request.between
    figure = by_shape(replace(request, result=general.solve(), against="t", between=between))
    figure.heading = question.quantity.title.replace("at a time", "over time")
    return figure
