"""Pictures of a finite horizon."""

from __future__ import annotations

from typing import Any

from matplotlib.ticker import MaxNLocator

from markov_exact.models.base import State
from markov_exact.plots.canvas import Plot, single
from markov_exact.plots.histories import history, shows_steps
from markov_exact.plots.regions import (
    STRIP,
    WIDTH,
    Strip,
    draw_strips,
    with_a_choice,
    worth_showing,
)
from markov_exact.plots.request import Request
from markov_exact.theory.cases import Cases
from markov_exact.topics.horizon.theory import Horizon


def by_horizon(request: Request[Cases[Horizon]]) -> Plot | None:
    if not shows_steps(request, request.question.args["horizon"]):
        return None
    work = request.result.record.pieces[0].record
    return history(request, [work.terminal, *(stage.v for stage in work.stages)], "steps to go")


def actions_by_time(request: Request) -> Plot:
    stages: Any = request.result.value
    request.require_numbers(x for best in stages.values() for x in best.values())
    strips: dict[State, Strip] = {}
    for s in with_a_choice(request) if stages else ():
        strip = strips[s] = []
        for time, best in stages.items():
            since = strip.pop()[0] if strip and strip[-1][2] == tuple(best[s]) else time - 0.5
            strip.append((since, time + 0.5, tuple(best[s])))
    strips = worth_showing(strips)
    figure, axes = single(WIDTH + 1.2, STRIP * len(strips) + 1.5)
    axes.set_xlim(-0.5, len(stages) - 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    draw_strips(axes, strips, "time", request)
    return figure
