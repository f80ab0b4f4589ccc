"""The table's rows for lists of policies, episodes, proofs and the audit."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any

from markov_exact.algebra.scalars import Rational
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.decision_parameters import (
    CLAIM,
    EPISODE,
    OTHER_POLICY,
)
from markov_exact.questions.parameters import POLICY, START
from markov_exact.questions.quantity import Quantity

if TYPE_CHECKING:
    from markov_exact.theory import audit, claims, comparison

_RETURN = "The discounted sum of one reward for each step; the first is undiscounted."
_PROOF = "The two sides of a textbook identity, each worked out on this model."


def _listing(work: comparison.Enumeration) -> Any:
    if work.ranking is not None:
        return dict(work.ranking)
    return {plan: found.evaluation.v for plan, found in work.evaluations.items()}


def _sides(work: claims.Claim) -> Any:
    return {label: {"left": left, "right": right} for label, (left, right) in work.sides.items()}


def _findings(work: audit.Audit) -> Any:
    return {
        "unreachable": work.unreachable,
        "infeasible": work.infeasible,
        "dominated": {s: list(own) for s, own in work.dominated.items()},
        "cannot end": work.cannot_end,
        "paying loops": work.paying_loops,
    }


ROWS = (
    Quantity(
        "policy_count",
        DecisionProcess,
        "Number of policies",
        "The number of deterministic stationary policies.",
        "comparison.policy_count",
        Rational,
        "comparison.policy_count",
        ignores_discount=True,
    ),
    Quantity(
        "all_policies",
        DecisionProcess,
        "All deterministic policies",
        "The values of each policy; given a start, the value from there, with the best first.",
        "comparison.all_policies",
        _listing,
        "comparison.all_policies",
        (START.optional(),),
        confirms=True,
    ),
    Quantity(
        "compare_policies",
        DecisionProcess,
        "Comparison of two policies",
        "The values of the policy less those of the other policy.",
        "comparison.compare_policies",
        attrgetter("difference"),
        "comparison.compare_policies",
        (POLICY, OTHER_POLICY),
    ),
    Quantity(
        "episode_return",
        RewardProcess,
        "Return of an episode",
        _RETURN,
        "comparison.episode_return",
        attrgetter("total"),
        "comparison.episode_return",
        (EPISODE,),
    ),
    Quantity(
        "episode_return",
        DecisionProcess,
        "Return of an episode",
        _RETURN,
        "comparison.episode_return",
        attrgetter("total"),
        "comparison.episode_return",
        (EPISODE,),
    ),
    Quantity(
        "proof",
        RewardProcess,
        "Proof",
        _PROOF,
        "claims.proof",
        _sides,
        "claims.proof",
        (CLAIM, START.optional("uniform")),
    ),
    Quantity(
        "proof",
        DecisionProcess,
        "Proof",
        _PROOF,
        "claims.proof",
        _sides,
        "claims.proof",
        (CLAIM, POLICY, START.optional("uniform")),
    ),
    Quantity(
        "audit",
        DecisionProcess,
        "Audit",
        "Unreachable states, infeasible and dominated actions, and what never comes to an end.",
        "audit.audit",
        _findings,
        "audit.audit",
        (START.optional(),),
    ),
)
