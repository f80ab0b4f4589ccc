"""Answers by cases in several symbols, compared wherever a case of each holds."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from markov_exact.algebra.entries import ClosedForm
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.piecewise import Where, holds
from markov_exact.algebra.reals.plane import Clause, Place
from markov_exact.algebra.scalars import (
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    numerator,
    symbol,
)
from markov_exact.algebra.values import Value
from markov_exact.algebra.work import metered
from markov_exact.marking.scope import Point, Scope
from markov_exact.marking.witnesses import Same, Sameness, witness
from markov_exact.theory.areas import plane_of

Branches = Sequence[tuple[Value, Where]]
POINTS = 40


def compared_in_areas(mine: Branches, theirs: Branches, scope: Scope, same: Same) -> Sameness:
    """An edge may be left out if the case beside it serves there. Two symbols are decided."""
    simple = scope.points(*map(symbol, scope.symbols), simple=True)
    for point in chain(simple, scope.domain.samples(POINTS, scope.symbols)):
        if found := witness(_at(mine, point), _at(theirs, point), [point], same):
            return Sameness(False, found)
    mine = [(y, (*where, *there)) for x, where in mine for y, there in _options(x)]
    if any(isinstance(x, ClosedForm) for x, _ in (*mine, *theirs)):
        return Sameness(None)
    conditions = [c for _, where in (*mine, *theirs) for c in where]
    names = sorted({name for c in conditions for name in c.symbols})
    if len(names) != 2:
        is_ours = all(any(_is_case(a, b, scope, same) for b in theirs) for a in mine)
        is_whole = all(any(_is_case(a, b, scope, same) for a in mine) for b in theirs)
        return Sameness((is_ours and is_whole) or None)

    def degree_without(name: str) -> int:
        rests = (substitute(numerator(c.expression), {name: Rational(1, 97)}) for c in conditions)
        return max((x.degree for x in rests if isinstance(x, RationalFunction)), default=0)

    # Roots are taken in the second symbol, so that is to have the lower degree.
    plane = plane_of(scope.domain, sorted(names, key=degree_without))

    def survey(place: Place) -> tuple[list[Clause], Sameness]:
        clauses = [
            plane.sign(c.expression, place)[0][0]
            for c in scope.domain.conditions
            if c.symbols & {*names}
        ]

        def sign(x: Scalar) -> int:
            relied_on, found = plane.sign(x, place)
            clauses.extend(relied_on)
            return found

        def holding(side: Branches) -> Branches:
            return [x for x in side if all(sign(c.expression) in c.allowed for c in x[1])]

        def agrees(x: Value) -> bool:
            if isinstance(x, Scalar) and isinstance(right, Scalar) and x != right:
                return bool(sign(denominator(x))) and not sign(numerator(x - right))
            return bool(same(x, right))

        right, where = holding(theirs)[0]
        if own := holding(mine):
            if agrees(own[0][0]):
                return clauses, Sameness(True)
            sample = place.sample(curve for clause in clauses for curve in clause.curves)
            point = dict(sorted(zip(plane.names, sample, strict=True)))
            return clauses, Sameness(False, witness(own[0][0], right, [point], same))
        beside = holding([(x, tuple(c.closure() for c in own)) for x, own in mine])
        is_served = any(agrees(x) for x, _ in beside)
        return clauses, Sameness(True) if is_served else Sameness(None, missing=where)

    with metered("Comparing these cases", "write fewer"):
        each = [patch.content for patch in plane.cover(survey)]
    return min(each, key=lambda x: (False, None, True).index(x.same))


def _options(x: Value) -> Branches:
    if not isinstance(x, ClosedForm):
        return [(x, ())]
    from markov_exact.marking.closed_forms import options_of

    return options_of(x)


def _at(side: Branches, point: Point) -> Value:
    return next((x for x, where in side if holds(where, point)), None)


def _is_case(a: tuple[Value, Where], b: tuple[Value, Where], scope: Scope, same: Same) -> bool:
    """The same value, under conditions that are seen to imply each other."""
    return bool(same(a[0], b[0])) and all(
        scope.domain.assuming(given).signs(c.expression) <= c.allowed
        for given, wanted in ((a[1], b[1]), (b[1], a[1]))
        for c in wanted
    )
