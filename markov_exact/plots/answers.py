"""Which picture an answer gets: one particular to its quantity, or else that of its shape."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from matplotlib import rc_context

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.matrices import Matrix
from markov_exact.errors import QuestionError
from markov_exact.notation.values import Grid, flat_value, grid_of, is_flat
from markov_exact.plots.bars import MOST_LABELLED, bars
from markov_exact.plots.canvas import STYLE, Plot, entitle
from markov_exact.plots.captions import details_of, measure_of, nouns_of
from markov_exact.plots.curves import curves
from markov_exact.plots.diagrams.graphs import graphs_of
from markov_exact.plots.diagrams.scene import arrange
from markov_exact.plots.diagrams.words import name
from markov_exact.plots.diagrams.writers import as_figure
from markov_exact.plots.heat import heat_map
from markov_exact.plots.histories import HISTORIES
from markov_exact.plots.palette import COLOURS
from markov_exact.plots.request import Request

STRUCTURAL = frozenset(
    [
        "classes",
        "recurrent_classes",
        "transient_states",
        "cyclic_classes",
        "period",
        "is_irreducible",
        "is_aperiodic",
        "is_ergodic",
        "is_absorbing",
        "is_reversible",
    ]
)
_LONGEST_HEADING = 60


def draw(request: Request) -> Plot:
    quantity = request.question.quantity
    with rc_context(STYLE):
        if quantity.name in STRUCTURAL:
            return _structure(request)
        figure = None
        if request.history and quantity.name in HISTORIES and not request.symbols:
            figure = HISTORIES[quantity.name](request)
        figure = figure or _by_shape(request)
        if request.title is None:
            entitle(figure, figure.heading or quantity.title, details_of(request))
        else:
            entitle(figure, request.title, "")
        return figure


def _structure(request: Request) -> Plot:
    """The state diagram, under the answer."""
    title = request.question.quantity.title
    answer = flat_value(request.result.value, request.printer, "text")
    if len(title + answer) <= _LONGEST_HEADING:
        title += f" {answer.capitalize()}." if title.endswith("?") else f": {answer}"
    title = title if request.title is None else request.title
    (graph,) = graphs_of(request.question.subject)
    return as_figure(arrange([replace(graph, title=name(title) if title else None)]))


def _by_shape(request: Request) -> Plot:
    value, grid = request.result.value, _grid(request)
    nouns, measure = nouns_of(grid, value, request.question.model), measure_of(request)
    if request.symbols:
        return curves(grid, request, nouns, measure)
    if request.between is not None:
        raise QuestionError("This answer has no symbol to draw against; leave out `between`.")
    if grid.columns is None:
        return bars(grid, request.printer, nouns, measure)
    if isinstance(value, list) and len(grid.labels) <= len(COLOURS):
        cells = [list(column) for column in zip(*grid.cells, strict=True)]
        by_state = Grid(grid.columns, grid.labels if value[1:] else None, cells)
        return bars(by_state, request.printer, nouns[::-1], measure)
    few = (
        len(grid.columns) <= len(COLOURS) and len(grid.labels) * len(grid.columns) <= MOST_LABELLED
    )
    if few and not isinstance(value, Matrix):
        return bars(grid, request.printer, nouns, measure)
    return heat_map(grid, request.printer, nouns, measure)


def _grid(request: Request) -> Grid:
    """The rows to show. It is an error if they hold anything but numbers and formulas."""
    value, quantity = request.result.value, request.question.quantity.name
    if isinstance(value, ENTRY_TYPES) and request.symbols:
        return Grid([""], None, [[value]])
    if isinstance(value, Matrix | Mapping | list):
        grid = grid_of(value)
        cells = [x for row in grid.cells for x in row if x is not None]
        if cells and all(isinstance(x, ENTRY_TYPES) for x in cells):
            rows = dict(zip(grid.labels, grid.cells, strict=True))
            labels = request.chosen(grid.labels)
            return Grid(labels, grid.columns, [rows[label] for label in labels])
        what = "no table of numbers" if cells else "empty"
    else:
        what = flat_value(value, request.printer, "text") if is_flat(value) else "no table"
    raise QuestionError(
        f"`{quantity}` has no picture here: the answer is {what}. "
        "Print it instead, or draw the model's diagram."
    )
