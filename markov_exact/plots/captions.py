"""What the axes of a plot measure."""

from __future__ import annotations

from markov_exact.algebra.matrices import Matrix
from markov_exact.models.chains import WebGraph
from markov_exact.notation.values import Grid
from markov_exact.plots.request import Request
from markov_exact.questions.plain import NUMBERED_ROWS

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
_ROWS = NUMBERED_ROWS | {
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
    rows = _ROWS.get(request.question.quantity.name, "number" if isinstance(value, list) else state)
    if grid.columns is None:
        return [rows]
    if rows == state:
        return ["from", "to"] if isinstance(value, Matrix) else [state, "action"]
    return [rows, state if set(grid.columns) <= set(model.states) else ""]
