"""The optimal policy as a function of the symbols."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from markov_exact.algebra.domains import Condition, Domain, Interval
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.factors import factor
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.piecewise import Inequality
from markov_exact.algebra.reals.points import Real, compare
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.algebra.work import metered, paced
from markov_exact.errors import QuestionError, UndecidedError, listed
from markov_exact.models.arguments import Varied
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess, Policy
from markov_exact.notation.cases import Span, spans
from markov_exact.theory.cases import Cases, walk
from markov_exact.theory.loops import Choices, end_components
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.evaluation.theory import Advantages, advantages
from markov_exact.topics.optimal.theory import Optimizer, Optimum


@dataclass(frozen=True)
class Threshold:
    point: Real
    below: Optimum
    at: Optimum
    above: Optimum


@dataclass(frozen=True)
class Region:
    span: Span
    actions: Choices
    v: Vector[Scalar | Infinity]


@dataclass(frozen=True)
class Regions:
    name: str
    cases: Cases[Optimum]

    @cached_property
    def thresholds(self) -> list[Threshold]:
        """The points inside the range at which the optimal actions change."""
        pieces = self.cases.pieces
        return [
            Threshold(cast(Real, here.low), below, at, above)
            for (left, below), (here, at), (right, above) in zip(
                pieces, pieces[1:], pieces[2:], strict=False
            )
            if not compare(left.high, right.low)
            and here.is_point
            and not below.actions == at.actions == above.actions
        ]

    @cached_property
    def regions(self) -> list[Region]:
        """The longest intervals with the same optimal actions and the same formulas for values."""
        cases = self.cases
        runs = cases.runs([dict[str, Any](actions=x.actions, v=x.v) for _, x in cases.pieces])
        return [
            Region(span, x["actions"], Vector({s: cases.on(i, y) for s, y in x["v"].items()}))
            for span, (i, x) in zip(spans(self.name, [i for i, _ in runs]), runs, strict=True)
        ]


def policy_regions(mdp: DecisionProcess, symbol: Varied, interval: Interval | None) -> Regions:
    mdp = symbol.within(mdp)
    return Regions(symbol.name, walk(mdp.domain, Optimizer(mdp), symbol.name, interval))


@dataclass(frozen=True)
class Blackwell:
    name: str  # of the discount
    optimum: Optimum
    since: Real  # no comparison of the last round changes between this discount and 1


def blackwell(mdp: DecisionProcess) -> Blackwell:
    """The policy that is optimal for all discounts near 1: policy iteration just left of 1."""
    discount = Varied.discount_of(mdp)
    mdp = discount.within(mdp)
    order = SignOracle(mdp.domain, name=discount.name, point=ONE, towards=ZERO)
    return Blackwell(discount.name, Optimizer(mdp)(order), cast(Real, order.turning_point()))


@dataclass(frozen=True)
class OptimalityConditions:
    advantages: Advantages
    conditions: dict[State, dict[Action, Inequality | bool]]  # that the action is no better


@metered("The conditions on the symbols", "use fewer states, or give values")
def optimality_conditions(mdp: DecisionProcess, policy: Policy) -> OptimalityConditions:
    """A policy is optimal exactly where no action has an advantage over it."""
    found = advantages(mdp, policy)
    domain = found.action_values.values.induced.process.domain
    if mdp.gamma == 1:
        _require_no_better_loop(mdp, found, domain)
    conditions = {
        s: {
            a: _at_least_zero(x if mdp.minimize else -x, domain)
            for a, x in row.items()
            if policy[s, a] != 1
        }
        for s, row in paced(found.advantages.items())
        if len(row) > 1
    }
    return OptimalityConditions(found, conditions)


def _at_least_zero(x: Scalar | Infinity, domain: Domain) -> Inequality | bool:
    """x ≥ 0, without the factors whose sign is known."""
    if isinstance(x, Infinity):
        return x.sign > 0
    if -1 not in (signs := domain.signs(x)) or signs == {-1}:
        return -1 not in signs
    constant, parts = factor(x)
    rest: Scalar = ONE if constant > 0 else -ONE
    for part, count in parts:
        rest *= (domain.sign(part) or part) ** (2 - count % 2)
    return Inequality(Condition(rest, ">="))


def _require_no_better_loop(mdp: DecisionProcess, found: Advantages, domain: Domain) -> None:
    """Without a discount, circling for ever can beat a policy that no single step improves."""
    values, bad = found.action_values.values, -mdp.sense
    if endless := [s for s, x in values.evaluation.v.items() if isinstance(x, Infinity)]:
        raise QuestionError(
            f"The policy's value in '{endless[0]}' is infinite; compare it with `optimal_values`."
        )
    v, policy = cast(Vector, values.evaluation.v), values.induced.policy
    tied = {
        s: [a for a, x in row.items() if 0 in domain.signs(cast(Scalar, x))]
        for s, row in found.advantages.items()
    }
    for loop in end_components(mdp, tied):
        pairs = [(s, a) for s, own in loop.items() for a in own]
        if not (
            all(policy[s, a] == 1 for s, a in pairs)
            or all(domain.sign(mdp.r[a][s]) == bad for s, a in pairs)
            or all(bad not in domain.signs(v[s]) for s in loop)
        ):
            raise UndecidedError(
                f"At discount 1, staying for ever in {listed(loop)} may beat the policy though no "
                "single step does. Assume that those steps lose, or ask for `optimal_values`."
            )
