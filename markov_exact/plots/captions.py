"""What a plot says of itself: the question's arguments, and what its axes measure."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Formula, symbol, symbols_of
from markov_exact.models.base import Model
from markov_exact.models.chains import WebGraph
from markov_exact.notation.labels import label_text, name_text
from markov_exact.notation.printing import Printer
from markov_exact.notation.values import Grid, flat_value
from markov_exact.plots.request import Request

_LONGEST_ARGUMENT = 70
_MEASURED = {
    "probability": "power distribution stationary stationary_distributions absorption limit "
    "hitting_probability canonical_form link_matrix google_matrix policy_transitions transition_at "
    "jump_chain uniformization quasi_stationary probability likelihood filtering smoothing trellis "
    "return_probability hitting_time_distribution ruin_probability win_probability",
    "mean time": "absorption_time hitting_time conditional_hitting_time mean_first_passage "
    "commute_times mean_return_time kemeny duration",
    "share of time": "time_average",
    "mean": "mean",
    "variance": "absorption_time_variance hitting_time_variance variance",
    "mean visits": "fundamental expected_visits",
    "distance": "total_variation contraction",
    "rank": "pagerank",
    "value": "values q_values optimal_values optimal_q_values value_iteration iterative_evaluation "
    "policy_iteration modified_policy_iteration finite_horizon_values thresholds policy_regions "
    "all_policies",
    "advantage": "advantages",
    "gain": "gain optimal_gain",
    "bias": "bias",
    "occupancy": "occupancy state_action_occupancy",
}
# Rows that are not states, though they may be numbered like them.
_ROWS = {
    "total_variation": "step",
    "filtering": "observation",
    "smoothing": "observation",
    "trellis": "observation",
    "all_policies": "policy",
    "policy_gradient": "parameter",
    "contraction": "",
}
_MEASURES = {name: measure for measure, names in _MEASURED.items() for name in names.split()}


def measure_of(request: Request) -> str:
    measure = _MEASURES.get(request.question.quantity.name, "")
    costs = getattr(request.question.model, "minimize", False)
    return "expected cost" if costs and measure == "value" else measure


def nouns_of(grid: Grid, request: Request) -> list[str]:
    """What the rows are, and the columns if there are any."""
    value, model = request.result.value, request.question.model
    state = "page" if isinstance(model, WebGraph) else "state"
    rows = "number" if isinstance(value, list) else _ROWS.get(request.question.quantity.name, state)
    if grid.columns is None:
        return [rows]
    if rows == state:
        return ["from", "to"] if isinstance(value, Matrix) else [state, "action"]
    return [rows, state if set(grid.columns) <= set(model.states) else ""]


def details_of(request: Request) -> str:
    """The arguments that can be said briefly, and the values put in."""
    question, printer = request.question, request.printer
    parts = []
    for parameter in question.quantity.parameters:
        x = question.args[parameter.name]
        is_default = x is None or x == [] or str(x) == str(parameter.default)
        if not is_default and not _says_nothing(parameter.name, x):
            text = _described(parameter.name, x, question.model, printer)
            if text and len(text) <= _LONGEST_ARGUMENT:
                parts.append(f"{parameter.name.replace('_', ' ')}: {text}")
    parts += [f"{name_text(name)} = {printer.text(x)}" for name, x in request.given.items()]
    return "; ".join(parts)


def _says_nothing(name: str, x: Any) -> bool:
    """Zeros, or what the horizontal axis says already."""
    if isinstance(x, Vector):
        return not any(x.values())
    is_letter = isinstance(x, Formula) and any(x == symbol(s) for s in symbols_of(x))
    return is_letter or name == "observations"


def _described(name: str, x: Any, model: Model, printer: Printer) -> str:
    if isinstance(x, Matrix):
        return _policy(x, model, printer)
    if isinstance(x, Vector):
        return _mixture(x, printer)
    if isinstance(x, list) and any(isinstance(part, Matrix) for part in x):
        return ""
    is_plain = isinstance(x, (*ENTRY_TYPES, int, str, list)) or name == "state"
    return flat_value(x, printer, "text") if is_plain else ""


def _mixture(weights: Mapping[Label, Any], printer: Printer) -> str:
    present = {label: x for label, x in weights.items() if x}
    if list(present.values()) == [ONE]:
        return label_text(next(iter(present)))
    if all(x == ONE / len(weights) for x in weights.values()):
        return "uniform"
    shares = (f"{label_text(label)}: {printer.text(x)}" for label, x in present.items())
    return f"({', '.join(shares)})"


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
