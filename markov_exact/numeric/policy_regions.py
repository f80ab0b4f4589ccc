"""Answers that keep a symbol, confirmed in floats at values of that symbol."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from math import nan
from typing import Any

import numpy as np

from markov_exact.algebra.domains import Interval
from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.reals.intervals import intersection
from markov_exact.algebra.reals.roots import Point, Real, enclosure, rational_between
from markov_exact.algebra.scalars import Rational
from markov_exact.models.base import substituted
from markov_exact.models.processes import DecisionProcess, Policy
from markov_exact.models.varying import SlopedPolicy, Varied
from markov_exact.notation.cases import Span
from markov_exact.numeric.control import (
    TIE,
    Chosen,
    Control,
    best_actions,
    optimal_values,
    with_ties,
)
from markov_exact.numeric.floats import array, identity_minus, solve
from markov_exact.numeric.rewards import (
    advantages,
    discount,
    process_arrays,
    total_reward,
)
from markov_exact.numeric.structure import transient_mask

MOST_TERMS = 12


def _inside(low: Point, high: Point, depth: int) -> list[Rational]:
    """2^depth - 1 simple fractions between the ends, in order."""
    if not depth:
        return []
    middle = rational_between(low, high)
    return [*_inside(low, middle, depth - 1), middle, *_inside(middle, high, depth - 1)]


def _near(x: Real) -> Rational:
    return enclosure(x, 80)[0]


def thresholds(
    mdp: DecisionProcess, symbol: Varied, interval: Interval | None, claimed: list[Real]
) -> list[float]:
    """Each claimed point at which the best actions do change; NaN for a false or a missing one."""
    mdp, found = symbol.within(mdp), []

    def actions(x: Rational) -> Any:
        return best_actions(mdp.at({symbol.name: x}))

    for part in intersection(mdp.domain.intervals(symbol.name), [interval or Interval()]):
        if part.is_point:
            continue
        points = [x for x in claimed if isinstance(x, Real) and x in Interval(part.low, part.high)]
        ends: list[Point] = [part.low, *points, part.high]
        between = [[actions(x) for x in _inside(*pair, depth=3)] for pair in pairwise(ends)]
        for x, (left, right) in zip(points, pairwise(between), strict=True):
            there = actions(_near(x))
            found.append(to_float(x) if any(there != y for y in left + right) else nan)
        for samples in between:
            if not all(
                set(own).intersection(*(y[s] for y in samples)) for s, own in samples[0].items()
            ):
                found.append(nan)
    return found


def policy_regions(
    mdp: DecisionProcess, symbol: Varied, interval: Interval | None, claimed: Mapping[Span, Any]
) -> Any:
    found = {}
    for span, region in claimed.items():
        there = symbol.within(mdp).at(span.sample)
        theirs = {s: row["actions"] for s, row in region.items()}
        v, actions = optimal_values(there), with_ties(best_actions(there), theirs)
        found[span] = {s: {"actions": own, "value": v[s]} for s, own in actions.items()}
    return found


def blackwell_policy(mdp: DecisionProcess, claimed: Chosen) -> Any:
    """The first n + 2 terms about discount 1 decide; floats look at the first few."""
    control = Control(mdp)
    best, ties = control.improved(terms=min(len(mdp.states) + 2, MOST_TERMS))
    theirs = control.choice(claimed)
    return control.named(theirs if ties[theirs, control.all].all() else best)


def optimality_conditions(mdp: DecisionProcess, policy: Policy) -> Any:
    control, table = Control(mdp), advantages(mdp, policy)
    sizes = [np.abs(control.r).max(), *(abs(x) for row in table.values() for x in row.values())]
    slack = TIE * max(sizes)
    return {
        s: {a: bool(control.sense * x <= slack) for a, x in row.items() if policy[s, a] != 1}
        for s, row in table.items()
        if len(row) > 1
    }


def policy_gradient(mdp: DecisionProcess, start: Vector, policy: SlopedPolicy) -> Any:
    """Differentiating v = r + γ P v gives v′ = r′ + γ P′ v + γ P v′."""
    (P, r), gamma = process_arrays(mdp, policy.policy), discount(mdp)
    v, gradient = total_reward(P, r, gamma), {}
    passing = transient_mask(P) if gamma == 1 else np.ones(len(P))
    for name, slope in policy.slopes.items():
        dP, dr = process_arrays(mdp, policy.policy + slope)
        push = dr - r + gamma * (dP - P) @ v
        dv = solve(identity_minus(gamma * P * passing[:, None]), passing * push)
        gradient[name] = float(array(start) @ dv)
    return gradient


def best_parameter(
    mdp: DecisionProcess, symbol: Varied, start: Vector, policy: Policy, claimed: Any
) -> Any:
    """The claimed point if none on a grid, or just beside it, does better."""
    name, sense = symbol.name, mdp.sense

    def score(x: Rational) -> float:
        there, weights = mdp.at({name: x}), array(substituted(start, {name: x}))
        v = total_reward(*process_arrays(there, substituted(policy, {name: x})), discount(there))
        return sense * float(weights @ np.where(weights != 0, v, 0))

    parts = mdp.domain_under(policy).intervals(name)
    theirs, step = _near(claimed[name]), Rational(1, 1000)
    beside = [x for x in (theirs - step, theirs + step) if any(x in part for part in parts)]
    best = max([*beside, *(x for i in parts for x in _inside(i.low, i.high, 5))], key=score)
    if any(theirs in Interval(i.low, i.high, True, True) for i in parts):
        best = theirs if score(theirs) >= score(best) - TIE * abs(score(best)) else best
    return {name: to_float(best), "return": sense * score(best)}
