"""The table's rows for the best policy as a function of the symbols."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any

from markov_exact.algebra.matrices import Vector
from markov_exact.models.processes import DecisionProcess
from markov_exact.questions.decision_parameters import (
    INTERVAL,
    MODEL_SYMBOL,
    SLOPED_POLICY,
    SYMBOL,
)
from markov_exact.questions.parameters import POLICY, START
from markov_exact.questions.quantity import Quantity

if TYPE_CHECKING:
    from markov_exact.theory import policy_regions


def _regions(work: policy_regions.Regions) -> Any:
    return {
        region.span: {
            s: {"actions": own, "value": region.v[s]} for s, own in region.actions.items()
        }
        for region in work.regions
    }


ROWS = (
    Quantity(
        "thresholds",
        DecisionProcess,
        "Thresholds",
        "The points inside the symbol's range at which the optimal actions change.",
        "policy_regions.policy_regions",
        lambda work: [threshold.point for threshold in work.thresholds],
        "policy_regions.thresholds",
        (MODEL_SYMBOL, INTERVAL),
        confirms=True,
    ),
    Quantity(
        "policy_regions",
        DecisionProcess,
        "Policy regions",
        "The optimal actions and values on each piece of the symbol's range, ties included.",
        "policy_regions.policy_regions",
        _regions,
        "policy_regions.policy_regions",
        (MODEL_SYMBOL, INTERVAL),
        confirms=True,
    ),
    Quantity(
        "blackwell_policy",
        DecisionProcess,
        "Blackwell-optimal policy",
        "The first policy that is optimal for all discounts near 1, whatever the model's own is.",
        "policy_regions.blackwell",
        attrgetter("optimum.policy"),
        "policy_regions.blackwell_policy",
        confirms=True,
        ignores_discount=True,
    ),
    Quantity(
        "optimality_conditions",
        DecisionProcess,
        "Conditions for optimality",
        "When each other action is no better; the policy is optimal exactly where all hold.",
        "policy_regions.optimality_conditions",
        attrgetter("conditions"),
        "policy_regions.optimality_conditions",
        (POLICY,),
    ),
    Quantity(
        "policy_gradient",
        DecisionProcess,
        "Policy gradient",
        "The derivative of the value from the start in each symbol of the policy.",
        "tuning.policy_gradient",
        attrgetter("gradient"),
        "tuning.policy_gradient",
        (START, SLOPED_POLICY),
    ),
    Quantity(
        "best_parameter",
        DecisionProcess,
        "Best value of a parameter",
        "Where the value from the start is best, the ends of the symbol's range included.",
        "tuning.best_parameter",
        lambda work: Vector({work.name: work.best, "return": work.value}),
        "tuning.best_parameter",
        (SYMBOL, START, POLICY),
        confirms=True,
    ),
)
