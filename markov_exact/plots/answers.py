"""Which picture an answer gets: one particular to its quantity, or else that of its shape."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from matplotlib import rc_context

from markov_exact.notation.labels import name_text
from markov_exact.notation.values import flat_value
from markov_exact.plots import histories, regions, spectra
from markov_exact.plots.canvas import STYLE, Plot, entitle
from markov_exact.plots.diagrams.graphs import advising, graphs_of
from markov_exact.plots.diagrams.scene import arrange
from markov_exact.plots.diagrams.words import name
from markov_exact.plots.diagrams.writers import as_figure
from markov_exact.plots.request import Request
from markov_exact.plots.shapes import by_shape
from markov_exact.questions.titles import titled

STRUCTURAL = (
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
)
# A picture that gives None leaves the answer to be drawn by its shape.
PARTICULAR: dict[str, Callable[[Request], Plot | None]] = {
    "distribution": histories.distribution,
    "transition_at": histories.up_to_the_time,
    "mean": histories.solved_at_each_step,
    "variance": histories.solved_at_each_step,
    "hitting_time_distribution": histories.solved_at_each_step,
    "total_variation": histories.total_variation,
    "mixing_time": histories.mixing_time,
    "eigenvalues": spectra.eigenvalues,
    "spectral_gap": spectra.spectral_gap,
    "filtering": histories.beliefs,
    "smoothing": histories.beliefs,
    "viterbi": histories.best_path,
    "value_iteration": histories.sweeps,
    "iterative_evaluation": histories.sweeps,
    "modified_policy_iteration": histories.by_round,
    "policy_iteration": lambda r: histories.policy_iteration(r) or regions.best_actions(r),
    "finite_horizon_values": histories.by_horizon,
    "finite_horizon_policy": regions.actions_by_time,
    "optimal_policy": regions.best_actions,
    "optimal_actions": regions.best_actions,
    "optimal_gain_policy": regions.best_actions,
    "blackwell_policy": regions.best_actions,
    "greedy_actions": regions.best_actions,
    "thresholds": regions.policy_regions,
    "policy_regions": regions.policy_regions,
    "best_parameter": regions.best_parameter,
}
_LONGEST_HEADING = 60


def draw(request: Request) -> Plot:
    quantity = request.question.quantity
    with rc_context(STYLE):
        if quantity.name in STRUCTURAL:
            return _structure(request)
        figure = PARTICULAR.get(quantity.name, by_shape)(request) or by_shape(request)
        if request.title is None:
            title, details = titled(request.question)
            text = request.printer.text
            details += [f"{name_text(s)} = {text(x)}" for s, x in request.given.items()]
            entitle(figure, figure.heading or title, "; ".join(details))
        else:
            entitle(figure, request.title, "")
        return figure


def _structure(request: Request) -> Plot:
    """The state diagram, under the answer."""
    title = request.question.quantity.title
    if (state := request.question.args.get("state")) is not None:
        title += f" of {name(state).text}"
    answer = flat_value(request.result.value, request.printer, "text")
    if len(title + answer) <= _LONGEST_HEADING:
        title += f" {answer.capitalize()}." if title.endswith("?") else f": {answer}"
    title = title if request.title is None else request.title
    with advising(request.question.model):
        (graph,) = graphs_of(request.question.subject)
        return as_figure(arrange([replace(graph, title=name(title) if title else None)]))
