"""Proofs of the sign of a polynomial on a product of polyhedra.

Write the point as a sum of corners and directions with weights of at least 0. If the polynomial
in the weights has coefficients of one sign, that is its sign (on a box these are its Bernstein
coefficients). Otherwise split the set in two and try each half, until the budget is spent.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice, product
from math import comb, prod
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.domains.polyhedra import Ray
from markov_exact.algebra.scalars import ZERO
from markov_exact.algebra.signs import ANY_SIGN, Signs

MAX_TERMS = 20_000
MAX_SPLITS = 60
MAX_CORNERS = 8
MAX_STEPS_TO_EXCLUDE_ZERO = 500
HIGHEST_DEGREE = 400
HALF_LINE = ((1, 0), (0, 1))  # the corner 0, and the way up


class Variables(NamedTuple):
    """Some variables, by position, that range over a polyhedron whatever the others do."""

    places: Sequence[int]
    rays: Sequence[Ray]
    needed: Collection[int]


def certified_signs(polynomial: fmpq_mpoly, groups: list[Variables]) -> Signs:
    """A superset of the signs. Each variable that occurs must be in one of the groups."""
    groups = _cones_merged(groups)
    monomials = polynomial.monoms()
    degrees = [[int(sum(m[i] for i in group.places)) for m in monomials] for group in groups]
    highest = [max(each) for each in degrees]
    size = prod(comb(d + len(b.rays) - 1, d) for d, b in zip(highest, groups, strict=True))
    if size > MAX_TERMS or max(highest) > HIGHEST_DEGREE:
        return ANY_SIGN

    # Make it homogeneous in each group, with one more variable t for each.
    count = polynomial.context().nvars()
    homogeneous = fmpq_mpoly_ctx.get(("x", count + len(groups)), "lex").from_dict(
        {
            (*m, *(d - each[k] for d, each in zip(highest, degrees, strict=True))): c
            for k, (m, c) in enumerate(zip(monomials, polynomial.coeffs(), strict=True))
        }
    )
    if {-1, 1} <= set(_signs_at_corners(homogeneous, groups)):  # no split could help
        return ANY_SIGN
    context = fmpq_mpoly_ctx.get(("w", sum(len(group.rays) for group in groups)), "lex")
    zero, weights = context.constant(0), context.gens()
    images = [zero] * (count + len(groups))
    needed: list[int] = []
    pairs: list[tuple[int, int]] = []
    first = 0
    for b, group in enumerate(groups):
        for k, place in enumerate((count + b, *group.places)):
            parts = (weights[first + i] * ray[k] for i, ray in enumerate(group.rays) if ray[k])
            images[place] = sum(parts, zero)
        needed += [rays << first for rays in group.needed]
        pairs += combinations(range(first, first + len(group.rays)), 2)
        first += len(group.rays)
    return _signs_in_weights(homogeneous.compose(*images, ctx=context), needed, pairs)


def _signs_at_corners(homogeneous: fmpq_mpoly, groups: list[Variables]) -> Iterator[int]:
    """At some corners, or far along directions. A sign that is not 0 is also taken nearby."""
    count = homogeneous.context().nvars() - len(groups)
    for rays in islice(product(*(group.rays for group in groups)), MAX_CORNERS):
        point = [0] * count + [ray[0] for ray in rays]
        for group, ray in zip(groups, rays, strict=True):
            for place, x in zip(group.places, ray[1:], strict=True):
                point[place] = x
        yield constant_sign(homogeneous(*point))


def _cones_merged(groups: list[Variables]) -> list[Variables]:
    """Join the groups that have one corner, so that a split can compare two unbounded symbols."""
    cones = [b for b in groups if b.rays[0][0] and not any(ray[0] for ray in b.rays[1:])]
    if len(cones) < 2:
        return groups
    places = [place for cone in cones for place in cone.places]
    scale = prod(cone.rays[0][0] for cone in cones)
    rays = [(scale, *(x * scale // cone.rays[0][0] for cone in cones for x in cone.rays[0][1:]))]
    needed = {1}
    for cone in cones:
        needed |= {s >> 1 << len(rays) for s in cone.needed if not s & 1}
        for ray in cone.rays[1:]:
            own = dict(zip(cone.places, ray[1:], strict=True))
            rays.append((0, *(own.get(place, 0) for place in places)))
    return [Variables(places, rays, needed), *(group for group in groups if group not in cones)]


def _signs_in_weights(form: fmpq_mpoly, needed: list[int], pairs: list[tuple[int, int]]) -> Signs:
    weights = form.context().gens()
    signs: set[int] = set()
    pending = [(form, needed)]
    spent = 0
    for splits, (polynomial, needed) in enumerate(pending):
        coefficients = polynomial.coeffs()
        if not coefficients:
            signs.add(0)
            continue
        centre = constant_sign(sum(coefficients, ZERO))
        signs.add(centre)
        spent += len(coefficients)
        if {-1, 1} <= signs:
            return ANY_SIGN
        worst = min(coefficients) if centre > 0 or 1 in signs else max(coefficients)
        if centre and constant_sign(worst) == centre:
            if 0 not in signs and _may_vanish(polynomial, needed):
                signs.add(0)
            continue
        powers = polynomial.monomial(coefficients.index(worst))
        mixed = [(i, j) for i, j in pairs if powers[i] and powers[j]]
        if not mixed or len(pending) > 2 * MAX_SPLITS or spent > MAX_TERMS // 4:
            return ANY_SIGN
        pair = mixed[splits % len(mixed)]
        for i, j in (pair, pair[::-1]):  # the half where weight i is the greater
            images = [w + weights[j] if k == i else w for k, w in enumerate(weights)]
            widened = [rays | 1 << j if rays >> i & 1 else rays for rays in needed]
            pending.append((polynomial.compose(*images), widened))
    return frozenset(signs)


def _may_vanish(polynomial: fmpq_mpoly, needed: list[int]) -> bool:
    """Whether weight can go to a ray of each needed set while every term stays 0."""
    chosen = sum({rays for rays in needed if rays.bit_count() == 1})
    if chosen.bit_count() == polynomial.context().nvars():
        return False
    supports = {sum(1 << i for i, k in enumerate(m) if k) for m in polynomial.monoms()}
    pending = [chosen]
    for _ in range(MAX_STEPS_TO_EXCLUDE_ZERO):
        if not pending:
            return False
        chosen = pending.pop()
        if any(support & chosen == support for support in supports):
            continue
        missed = min((rays for rays in needed if not rays & chosen), key=int.bit_count, default=0)
        if not missed:
            return True
        pending += [chosen | 1 << i for i in range(missed.bit_length()) if missed >> i & 1]
    return True
