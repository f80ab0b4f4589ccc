"""The probability of extinction as a fixed point."""

from __future__ import annotations

import numpy as np
from numpy.polynomial.polynomial import polyval

from markov_exact.plots.canvas import Plot, legend, single
from markov_exact.plots.palette import BLUE, GREY, ORANGE
from markov_exact.plots.request import Request
from markov_exact.topics.branching.floats import probabilities
from markov_exact.topics.branching.theory import Found

MAX_GENERATIONS = 200


def fixed_point(request: Request[Found]) -> Plot | None:
    """G and the diagonal, with the stairs that climb from 0 through each generation."""
    process, steps = request.result.record.offspring.process, request.question.args["steps"]
    if request.question.symbols:
        return None
    p, s, heights = probabilities(process), np.linspace(0, 1, 200), [0.0]
    for _ in range(MAX_GENERATIONS if steps is None else min(steps, MAX_GENERATIONS)):
        heights.append(float(polyval(heights[-1], p)))
    figure, axes = single(6.4, 4.4)
    figure.heading = "Extinction of one line, generation by generation"
    corners = np.repeat(heights, 2)
    key = [
        (axes.plot(s, polyval(s, p), color=BLUE)[0], "G(s)"),
        (axes.plot(s, s, color=GREY, ls="--")[0], "s"),
        (axes.plot(corners[:-1], corners[1:], color=ORANGE, lw=1)[0], "0, G(0), G(G(0)), …"),
    ]
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="s", ylabel="G(s)", aspect="equal")
    legend(axes, key)
    return figure
