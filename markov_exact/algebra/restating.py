"""Bring conditions into the simplest form that describes the same set."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from math import prod

from markov_exact.algebra.conditions import ANY_SIGN, NEVER, Condition
from markov_exact.algebra.factors import content, modest_factors, simplicity
from markov_exact.algebra.functions import constant_sign
from markov_exact.algebra.intervals import Interval
from markov_exact.algebra.polyhedra import is_linear
from markov_exact.algebra.real_roots import compare
from markov_exact.algebra.regions import Region, product_signs
from markov_exact.algebra.scalars import ONE, Formula, Rational, Scalar, symbol

MOST_ROUNDS = 6
MOST_CASES = 32
MOST_FACTORS_TO_SPLIT_ON = 24
MOST_CONDITIONS_TO_COMPARE = 30


def analysed(conditions: Iterable[Condition]) -> Region:
    """The region of the conditions, with as many of them as possible made linear or dropped."""
    region = Region(sorted(dict.fromkeys(map(_primitive, conditions)), key=_degree))
    for _ in range(MOST_ROUNDS):
        if region.is_empty:
            break
        plain, hard = _plain_and_hard(region)
        if not hard:
            break
        base = Region(plain)
        simpler = list(dict.fromkeys(c for condition in hard for c in _reduced(condition, base)))
        if simpler == hard:
            plain += (forced := _forced_signs(plain, hard, base))
            if not forced:
                break
        region = Region(plain + simpler)
    return region


def _degree(condition: Condition) -> int:
    x = condition.expression
    return int(x.num.total_degree() + x.den.total_degree()) if isinstance(x, Formula) else 0


def _primitive(condition: Condition) -> Condition:
    x = condition.expression
    if not isinstance(x, Formula):
        return condition
    either_way = condition.relation in ("==", "!=") and x.num.leading_coefficient() < 0
    return Condition(x / (-content(x.num) if either_way else content(x.num)), condition.relation)


def _plain_and_hard(region: Region) -> tuple[list[Condition], list[Condition]]:
    """The region as bounds and linear conditions, and the rest."""
    plain, hard = list(region.linear), list(region.others)
    for name, intervals in region.ranges.items():
        bounds = _bounds(name, intervals[0], intervals[-1])
        holes = [
            Condition(symbol(name) - a.high, "!=")
            for a, b in pairwise(intervals)
            if isinstance(a.high, Rational | Formula) and not compare(a.high, b.low)
        ]
        plain += bounds
        if Region(bounds + holes).intervals(name) == intervals:
            hard += map(_primitive, holes)
        else:
            hard += [c for c in region.narrowing[name] if _degree(c) > 1 or c not in bounds]
    return plain, hard


def _bounds(name: str, first: Interval, last: Interval) -> list[Condition]:
    x = symbol(name)
    if isinstance(first.low, Rational | Formula) and not compare(first.low, last.high):
        return [_primitive(Condition(x - first.low, "=="))]
    return [
        _primitive(Condition(side * (x - end), ">=" if closed else ">"))
        for end, closed, side in (
            (first.low, first.low_closed, 1),
            (last.high, last.high_closed, -1),
        )
        if isinstance(end, Rational | Formula)
    ]


def _reduced(condition: Condition, base: Region) -> list[Condition]:
    """The same within the base, in polynomials that have no factor of known sign."""
    coefficient, factors = modest_factors(condition.expression)
    allowed = product_signs(condition.allowed, frozenset({constant_sign(coefficient)}))
    result = []
    rest: list[Scalar] = []
    for part, count in factors:
        signs = base.signs(part)
        if count % 2 == 0 or allowed in ({0}, {-1, 1}):
            oriented = frozenset(s * s for s in signs)
        else:
            oriented = signs
        if count < 0 or 0 not in allowed:  # the factor may not be 0
            oriented -= {0}
            if 0 in signs and (len(oriented) < 2 or 0 in allowed):
                result.append(
                    Condition(part, "!=") if -1 in signs and 1 in signs else _nonzero(part, signs)
                )
        if len(oriented) == 1 and 0 not in oriented:
            allowed = product_signs(allowed, oriented)
        elif oriented:
            rest.append(part if count % 2 or allowed == {0} else part**2)
    product = prod(rest, start=ONE)
    possible = base.signs(product)
    if not possible <= allowed:
        result.append(Condition.with_signs(product, allowed) if possible & allowed else NEVER)
    return [_primitive(c) for c in result]


def _nonzero(x: Formula, signs: frozenset[int]) -> Condition:
    return Condition.with_signs(x, signs - {0})


def _forced_signs(plain: list[Condition], hard: list[Condition], base: Region) -> list[Condition]:
    """Signs of linear factors that hold in every case: pq > 0 and p(1 - q) > 0 force p > 0."""
    strict = [c for c in hard if c.relation == ">"]
    factored = [modest_factors(c.expression)[1] for c in strict]
    parts = dict.fromkeys(f for each in factored for f, _ in each if is_linear(f))
    open_parts = [part for part in parts if base.signs(part) == ANY_SIGN]
    if len(open_parts) > MOST_FACTORS_TO_SPLIT_ON:
        return []
    cases: list[list[Condition]] = [[]]
    for part in open_parts:
        touched = [c for c, each in zip(strict, factored, strict=True) if part in dict(each)]
        cases = [
            case
            for case in ([*case, Condition(side, ">")] for case in cases for side in (part, -part))
            if _may_hold(touched, Region(plain + case))
        ]
        if len(cases) > MOST_CASES:
            break
    return [c for c in cases[0] if all(c in case for case in cases)] if cases else [NEVER]


def _may_hold(conditions: list[Condition], region: Region) -> bool:
    return all(region.signs(c.expression) & c.allowed for c in conditions)


def restated(region: Region) -> tuple[Condition, ...]:
    """The conditions of a region that is not empty, less those that the others imply."""
    plain, hard = (sorted(part, key=_reading_order) for part in _plain_and_hard(region))
    if len(hard) <= MOST_CONDITIONS_TO_COMPARE:
        for condition in sorted(hard, key=_degree)[::-1]:
            rest = [c for c in hard if c != condition]
            if _implies(Region(plain + rest), condition):
                hard = rest
    base = Region(plain)
    needless: set[Condition] = set()
    for around in dict.fromkeys(base.polyhedron(min(c.symbols)) for c in base.linear):
        # The polyhedron holds each bound with coefficient 1, where ours are whole numbers.
        own = [bound for name in around.names for bound in base.bounds(name)]
        needless.update(map(_primitive, around.redundant([*base.linear[::-1], *own])))
    kept = [c for c in plain if c not in needless] + hard
    return tuple(sorted(dict.fromkeys(kept), key=_reading_order))


def _implies(region: Region, condition: Condition) -> bool:
    x = condition.expression
    is_polynomial = not isinstance(x, Formula) or x.den.is_one()
    return is_polynomial and region.signs(x) <= condition.allowed


def _reading_order(condition: Condition) -> tuple[object, ...]:
    """Each symbol's lower bound and then its upper one; conditions on several symbols last."""
    x, names = condition.expression, sorted(condition.symbols)
    assert isinstance(x, Formula)
    upper = x.num.leading_coefficient() < 0
    rank = (condition.relation == "!=", _degree(condition), upper)
    return len(names), names, rank, simplicity(x), condition.relation
