"""Policies side by side, and the return of an episode."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Value
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.decision_parameters import EPISODE, OTHER_POLICY
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import POLICY, START
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.comparison import explain, floats, mistakes, theory
    from markov_exact.topics.comparison.theory import Enumeration, PolicyComparison, Return
else:
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")


def _listing(work: Enumeration) -> Value:
    if work.ranking is not None:
        return dict(work.ranking)
    return {plan: found.evaluation.v for plan, found in work.evaluations.items()}


POLICY_COUNT: Quantity[int] = Quantity(
    name="policy_count",
    kind=DecisionProcess,
    title="Number of policies",
    convention="The number of deterministic stationary policies.",
    exact=theory.policy_count,
    value=Rational,
    floats=floats.policy_count,
    explain=explain.policy_count,
    ignores_discount=True,
)

ALL_POLICIES: Quantity[Enumeration] = Quantity(
    name="all_policies",
    kind=DecisionProcess,
    title="All deterministic policies",
    convention="The values of each policy; given a start, the value from there, with the best "
    "first.",
    parameters=(START.optional(),),
    exact=theory.all_policies,
    value=_listing,
    floats=floats.all_policies,
    explain=explain.all_policies,
    measure="value",
    rows="policy",
    confirms=True,
)

COMPARE_POLICIES: Quantity[PolicyComparison] = Quantity(
    name="compare_policies",
    kind=DecisionProcess,
    title="Comparison of two policies",
    convention="The values of the policy less those of the other policy.",
    parameters=(POLICY, OTHER_POLICY),
    entries=Entries(("start",), "the difference in the value of {start}"),
    exact=theory.compare_policies,
    value=lambda work: work.difference,
    floats=floats.compare_policies,
    explain=explain.compare_policies,
)

EPISODE_RETURN: Quantity[Return] = Quantity(
    name="episode_return",
    kind=RewardProcess,
    title="Return of an episode",
    convention="The discounted sum of one reward for each step; the first is undiscounted.",
    parameters=(EPISODE,),
    exact=theory.episode_return,
    value=lambda work: work.total,
    floats=floats.episode_return,
    explain=explain.episode_return,
    steps=mistakes.episode_return,
)

DECISION_EPISODE_RETURN = replace(EPISODE_RETURN, kind=DecisionProcess)
