"""Bring conditions into the simplest form that describes the same set."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from math import prod

from markov_exact.algebra.conditions import NEVER, Condition
from markov_exact.algebra.domains.constraints import Constraints
from markov_exact.algebra.elementary import exponent_of, log
from markov_exact.algebra.factors import content, modest_factors, simplicity
from markov_exact.algebra.reals.intervals import Interval, hull
from markov_exact.algebra.reals.points import compare
from markov_exact.algebra.scalars import ONE, Rational, RationalFunction, Scalar, symbol, terms
from markov_exact.algebra.signs import ANY_SIGN, power_signs, product_signs, scaled_signs
from markov_exact.limits import MAX_BITS_IN_A_RADICAND

MAX_ROUNDS = 6
MAX_CASES = 32
MAX_FACTORS_TO_SPLIT_ON = 24
MAX_CONDITIONS_TO_COMPARE = 30


def analysed(conditions: Iterable[Condition]) -> Constraints:
    """The region of the conditions, with as many of them as possible made linear or dropped."""
    region = Constraints(sorted(dict.fromkeys(map(_primitive, conditions)), key=_degree))
    for _ in range(MAX_ROUNDS):
        if region.is_empty:
            break
        plain, hard = _plain_and_hard(region)
        if not hard:
            break
        base = Constraints(plain)
        simpler = list(dict.fromkeys(c for condition in hard for c in _reduced(condition, base)))
        if simpler == hard:
            plain += (forced := _forced_signs(plain, hard, base))
            if not forced:
                break
        region = Constraints(plain + simpler)
    return region


def _degree(condition: Condition) -> int:
    x = condition.expression
    return (
        int(x.num.total_degree() + x.den.total_degree()) if isinstance(x, RationalFunction) else 0
    )


def _primitive(condition: Condition) -> Condition:
    x = condition.expression
    if not isinstance(x, RationalFunction):
        return condition
    either_way = condition.relation in ("==", "!=") and x.num.leading_coefficient() < 0
    return Condition(x / (-content(x.num) if either_way else content(x.num)), condition.relation)


def _plain_and_hard(region: Constraints) -> tuple[list[Condition], list[Condition]]:
    """The region as bounds and linear conditions, and the rest."""
    plain, hard = list(region.linear), list(region.others)
    for name, intervals in region.ranges.items():
        bounds = _bounds(name, hull(intervals))
        holes = [
            Condition(symbol(name) - a.high, "!=")
            for a, b in pairwise(intervals)
            if isinstance(a.high, Rational | RationalFunction) and not compare(a.high, b.low)
        ]
        plain += bounds
        if Constraints(bounds + holes).intervals(name) == intervals:
            hard += map(_primitive, holes)
        else:
            hard += [c for c in region.narrowing[name] if _degree(c) > 1 or c not in bounds]
    return plain, hard


def _bounds(name: str, interval: Interval) -> list[Condition]:
    """The ends that a scalar can hold."""
    x = symbol(name)
    if isinstance(interval.low, Scalar) and interval.is_point:
        return [_primitive(Condition(x - interval.low, "=="))]
    return [
        _primitive(Condition.of(x - end, relation))
        for relation, end in interval.bounds()
        if isinstance(end, Scalar)
    ]


def _reduced(condition: Condition, base: Constraints) -> list[Condition]:
    """The same within the base, in polynomials that have no factor of known sign."""
    coefficient, factors = modest_factors(condition.expression)
    allowed = scaled_signs(coefficient, condition.allowed)
    only_zeros_matter = condition.relation in ("==", "!=")
    result = []
    rest: list[Scalar] = []
    for factor, count in factors:
        part = _without_exp(factor)
        signs = base.signs(part)
        effect = signs if count % 2 and not only_zeros_matter else power_signs(signs, 2)
        if count < 0 or 0 not in allowed:  # the factor may not be 0
            effect -= {0}
            implied_by_rest = len(effect) == 2 and 0 not in allowed
            if 0 in signs and not implied_by_rest:
                result.append(Condition.with_signs(part, signs - {0}))
        if effect in ({1}, {-1}):
            allowed = product_signs(allowed, effect)
        elif effect:
            rest.append(part if count % 2 or only_zeros_matter else part**2)
    product = prod(rest, start=ONE)
    possible = base.signs(product)
    if not possible <= allowed:
        result.append(Condition.with_signs(product, allowed) if possible & allowed else NEVER)
    return [_primitive(c) for c in result]


def _without_exp(x: RationalFunction) -> Scalar:
    """u - log(b/a), which has the same sign, for a e^u - b; anything else as it is."""
    g, *more = x.generators
    if more or g.kind != "exp" or len(x.num) != 2 or any(k < 0 for _, k in g.exponent):
        return x
    (a, powers), (b, rest) = terms(x)
    if rest or not g.symbols or b > 0 or (b / a).height_bits() > MAX_BITS_IN_A_RADICAND:
        return x
    return powers[g] * exponent_of(g) - log(-b / a)


def _forced_signs(
    plain: list[Condition], hard: list[Condition], base: Constraints
) -> list[Condition]:
    """Signs of linear factors that hold in every case: pq > 0 and p(1 - q) > 0 force p > 0."""
    strict = [c for c in hard if c.relation == ">"]
    factored = [modest_factors(c.expression)[1] for c in strict]
    parts = dict.fromkeys(f for each in factored for f, _ in each if f.is_linear)
    open_parts = [part for part in parts if base.signs(part) == ANY_SIGN]
    if len(open_parts) > MAX_FACTORS_TO_SPLIT_ON:
        return []
    deciding = hard[:MAX_CONDITIONS_TO_COMPARE]
    cases: list[list[Condition]] = [[]]
    for part in open_parts:
        touched = [c for c, each in zip(strict, factored, strict=True) if part in dict(each)]
        cases = [
            case
            for case in ([*case, Condition(side, ">")] for case in cases for side in (part, -part))
            if _may_hold(touched, Constraints(plain + case))
        ]
        if len(cases) > MAX_CASES:
            break
    if len(cases) > 1:
        cases = [case for case in cases if _may_hold(deciding, Constraints(plain + case))]
    return [c for c in cases[0] if all(c in case for case in cases)] if cases else [NEVER]


def _may_hold(conditions: list[Condition], region: Constraints) -> bool:
    return all(region.signs(c.expression) & c.allowed for c in conditions)


def restated(region: Constraints) -> tuple[Condition, ...]:
    """The conditions of a region that is not empty, less those that the others imply."""
    plain, hard = (sorted(part, key=_reading_order) for part in _plain_and_hard(region))
    if len(hard) <= MAX_CONDITIONS_TO_COMPARE:
        for condition in sorted(hard, key=_degree)[::-1]:
            rest = [c for c in hard if c != condition]
            if _implies(Constraints(plain + rest), condition):
                hard = rest
    base = Constraints(plain)
    needless: set[Condition] = set()
    for around in dict.fromkeys(base.polyhedron(min(c.symbols)) for c in base.linear):
        own = [bound for name in around.names for bound in base.bounds(name)]
        needless.update(map(_primitive, around.redundant([*base.linear[::-1], *own])))
    kept = [c for c in plain if c not in needless] + hard
    return tuple(sorted(dict.fromkeys(kept), key=_reading_order))


def _implies(region: Constraints, condition: Condition) -> bool:
    x = condition.expression
    is_polynomial = not isinstance(x, RationalFunction) or x.den.is_one()
    return is_polynomial and region.signs(x) <= condition.allowed


def _reading_order(condition: Condition) -> tuple[object, ...]:
    """Each symbol's lower bound and then its upper one; conditions on several symbols last."""
    x, names = condition.expression, sorted(condition.symbols)
    assert isinstance(x, RationalFunction)
    upper = x.num.leading_coefficient() < 0
    rank = (condition.relation == "!=", _degree(condition), upper)
    return len(names), names, rank, simplicity(x), condition.relation
