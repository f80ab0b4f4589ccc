"""What a plot says of itself: the question's arguments, and what its axes measure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Group, Value
from markov_exact.models.base import Model
from markov_exact.models.chains import WebGraph
from markov_exact.notation.labels import label_text, name_text
from markov_exact.notation.printing import Printer
from markov_exact.notation.values import Grid, flat_value
from markov_exact.plots.request import Request

_LONGEST_ARGUMENT = 70
_MEASURED = {
    "probability": "power distribution stationary stationary_distributions absorption limit "
    "hitting_probability canonical_form link_matrix google_matrix policy_transitions transition_at",
    "steps": "absorption_time",
    "time": "hitting_time",
    "variance": "absorption_time_variance",
    "visits": "fundamental",
    "rank": "pagerank",
    "value": "values q_values optimal_values optimal_q_values",
    "advantage": "advantages",
    "occupancy": "occupancy state_action_occupancy",
}
_MEASURES = {name: measure for measure, names in _MEASURED.items() for name in names.split()}


def measure_of(request: Request) -> str:
    measure = _MEASURES.get(request.question.quantity.name, "")
    costs = getattr(request.question.model, "minimize", False)
    return "expected cost" if costs and measure == "value" else measure


def nouns_of(grid: Grid, value: Value, model: Model) -> list[str]:
    """What the rows are, and the columns if there are any."""
    state = "page" if isinstance(model, WebGraph) else "state"

    def are_states(labels: Sequence[Label]) -> bool:
        return all(isinstance(s, Group) or s in model.states for s in labels)

    rows = "number" if isinstance(value, list) else state if are_states(grid.labels) else ""
    if grid.columns is None:
        return [rows]
    if isinstance(value, Matrix) and rows and are_states(grid.columns):
        return ["from", "to"]
    if rows and set(grid.columns) <= set(getattr(model, "actions", ())):
        return [rows, "action"]
    return [rows, state if are_states(grid.columns) else ""]


def details_of(request: Request) -> str:
    """The arguments that can be said briefly, and the values put in."""
    question, printer = request.question, request.printer
    parts = []
    for parameter in question.quantity.parameters:
        x = question.args[parameter.name]
        if x is not None and x != parameter.default and x != []:
            text = _described(x, question.model, printer)
            if text and len(text) <= _LONGEST_ARGUMENT:
                parts.append(f"{parameter.name.replace('_', ' ')}: {text}")
    parts += [f"{name_text(name)} = {printer.text(x)}" for name, x in request.given.items()]
    return "; ".join(parts)


def _described(x: Any, model: Model, printer: Printer) -> str:
    if isinstance(x, Matrix):
        return _policy(x, model, printer)
    if isinstance(x, Vector):
        return _mixture(x, printer)
    if isinstance(x, Mapping):
        return ""
    return flat_value(x, printer, "text")


def _mixture(weights: Mapping[Label, Any], printer: Printer) -> str:
    present = {label: x for label, x in weights.items() if x}
    if list(present.values()) == [ONE]:
        return label_text(next(iter(present)))
    if present and all(x == ONE / len(weights) for x in weights.values()):
        return "uniform"
    shares = (f"{label_text(label)}: {printer.text(x)}" for label, x in present.items())
    return f"({', '.join(shares)})" if present else "0"


def _policy(policy: Matrix, model: Model, printer: Printer) -> str:
    for name, known in getattr(model, "policies", {}).items():
        if known == policy:
            return label_text(name)
    choices = {
        s: _mixture({a: policy[s, a] for a in actions}, printer)
        for s, actions in getattr(model, "choices", {}).items()
        if len(actions) > 1
    }
    if len(set(choices.values())) == 1:
        return next(iter(choices.values()))
    return ", ".join(f"{label_text(s)} → {choice}" for s, choice in choices.items())
