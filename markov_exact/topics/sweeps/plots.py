"""Pictures of sweeps of backups."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.errors import QuestionError
from markov_exact.models.base import Model
from markov_exact.models.processes import DecisionProcess
from markov_exact.notation.labels import label_text
from markov_exact.numeric.floats import Array
from markov_exact.plots.canvas import Plot, legend
from markov_exact.plots.captions import measure_of
from markov_exact.plots.histories import history, shows_steps
from markov_exact.plots.lines import Series, draw_lines
from markov_exact.plots.palette import GREY
from markov_exact.plots.request import Request
from markov_exact.questions.question import ask
from markov_exact.topics.sweeps.theory import Iteration, ModifiedIteration

MAX_SWEEPS_DRAWN = 6
MAX_TICKS = 12


def by_round(request: Request[ModifiedIteration]) -> Plot | None:
    work = request.result.record
    if not shows_steps(request, len(work.rounds)):
        return None
    return history(request, [work.initial, *(done.v for done in work.rounds)], "round")


def sweeps(request: Request[Iteration]) -> Plot | None:
    """Value against state for each sweep, above the largest error if there is one to show."""
    work = request.result.record
    if not shows_steps(request, work.count):
        return None
    iterates = [work.initial, *(sweep.v for sweep in work.sweeps())]
    errors = _errors(iterates, work.model)
    figure = Plot(figsize=(6.4, 5.4 if errors.any() else 3.8), layout="constrained")
    if not errors.any():
        _against_state(figure.subplots(), iterates, request)
        return figure
    top, bottom = figure.subplots(2, height_ratios=(5, 3))
    counts, gamma = range(len(iterates)), to_float(work.model.gamma)
    _against_state(top, iterates, request)
    bottom.set_yscale("log", nonpositive="mask")
    key = draw_lines([bottom], [counts], [{"error": errors.tolist()}], discrete=True)
    if 0 < gamma < 1:
        (bound,) = bottom.plot(errors[0] * gamma ** np.array(counts), color=GREY, ls="--", lw=1)
        legend(bottom, [*key, (bound, "bound")])
    if errors.max() < 20 * errors[errors > 0].min():
        bottom.yaxis.set_major_formatter("{x:g}")
        bottom.yaxis.set_minor_formatter(lambda y, _: f"{y:g}" * (f"{y:e}"[0] in "235"))
    bottom.set(xlabel="sweep", ylabel="largest distance from\nthe exact values")
    return figure


def _against_state(axes: Axes, iterates: Sequence[Vector], request: Request[Iteration]) -> None:
    """A line for each sweep; of many, for the first three, the last and a few between."""
    last, states = len(iterates) - 1, request.chosen(list(iterates[0]))
    sweeps = list(range(1, last + 1))
    if last > MAX_SWEEPS_DRAWN:
        sweeps = sorted({1, 2, 3, *np.geomspace(3, last, MAX_SWEEPS_DRAWN - 2).round().astype(int)})
    places = range(len(states))
    series: Series = {k: [to_float(iterates[k][s]) for s in states] for k in sweeps}
    legend(axes, draw_lines([axes], [places], [series], discrete=True), "sweep")
    ticks = places[:: ceil(len(states) / MAX_TICKS)]
    axes.set_xticks(ticks, [label_text(states[i]) for i in ticks], parse_math=False)
    axes.set(xlabel="state", ylabel=measure_of(request))


def _errors(iterates: Sequence[Vector], model: Model) -> Array:
    """The largest gap to the exact values after each sweep; none if those are not all finite."""
    with suppress(QuestionError):
        name = "optimal_values" if isinstance(model, DecisionProcess) else "values"
        exact: Any = ask(model, name).solve().value
        if np.isfinite([to_float(x) for x in exact.values()]).all():
            return np.array([max(abs(to_float(x)) for x in (v - exact).values()) for v in iterates])
    return np.zeros(0)
