"""Formulas whose constants are rounded, as in 0.714 + 0.286·0.3ⁿ.

Such a formula is right if constants that round to those typed make it exact. They are found by
Newton's method, from the values of both formulas at sample points.
"""

from __future__ import annotations

from collections.abc import Sequence

from markov_exact.algebra.entries import Entry, symbols_in
from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ZERO, Rational
from markov_exact.marking.attempts import Rough
from markov_exact.marking.rounding import HALF, near, rounded_number
from markov_exact.marking.scope import Point
from markov_exact.notation.decimals import TEN

ROUNDS = 5
_STEP, _RIDGE, _CLOSE = TEN**-20, TEN**-24, TEN**-11
_CURVATURE = Rational(11, 10)  # allows for what a first-order bound leaves out


def with_rounded_constants(
    typed: Entry, rough: Rough, due: Entry, samples: Sequence[Point]
) -> bool | None:
    """None where the formula is as near as its rounding allows, but no rounding of the answer."""
    points = [(at, y) for at in samples if (y := near(due, at)) is not None]
    units = {name: TEN ** -(x.places or 0) for name, x in rough.constants.items()}
    constants = {name: x.value for name, x in rough.constants.items()}
    if not points or rough.formula is None:
        return False
    for at, y in points:
        found = _linearized(rough.formula, at, constants, units)
        if found is None:
            return False
        if abs(y - found[0]) > _CURVATURE * HALF * sum(map(abs, found[1].values()), ZERO):
            return False
    if not symbols_in(typed) and not symbols_in(due):
        # One number fixes no constants. It must come out right to the places that went in.
        places = min(x.places or 0 for x in rough.constants.values())
        own, right = near(typed, {}) or ZERO, points[0][1]
        return rounded_number(own, places) == rounded_number(right, places) or None
    fitted = _fitted(rough.formula, points, constants, units)
    if fitted is None:
        return None
    return (
        all(abs(fitted[c] - x) <= units[c] * (HALF + _CLOSE) for c, x in constants.items()) or None
    )


def _linearized(
    formula: Entry, at: Point, constants: Point, units: Point
) -> tuple[Rational, Point] | None:
    """The formula's value, and how it moves with the last digit of each constant."""
    value, slopes = near(formula, at | constants), {}
    for name, x in constants.items():
        moved = near(formula, at | constants | {name: x + _STEP * units[name]})
        if value is None or moved is None:
            return None
        slopes[name] = rounded_number((moved - value) / _STEP, 30)
    return None if value is None else (value, slopes)


def _fitted(
    formula: Entry, points: Sequence[tuple[Point, Rational]], constants: Point, units: Point
) -> Point | None:
    """The nearest constants with which the formula has the values due."""
    for _ in range(ROUNDS):
        rows = [_linearized(formula, at, constants, units) for at, _ in points]
        if not all(rows):
            return None
        gaps = Vector(
            (i, y - row[0]) for i, ((_, y), row) in enumerate(zip(points, rows, strict=True)) if row
        )
        if all(abs(near(gap, {}) or ZERO) < _CLOSE for gap in gaps.values()):
            return constants
        J = Matrix(
            {i: Vector(row[1].items()) for i, row in enumerate(rows) if row}, list(constants)
        )
        steps = solve(J.transposed @ J + Matrix.identity(constants) * _RIDGE, J.transposed @ gaps)
        constants = {
            name: rounded_number(x + (near(steps[name], {}) or ZERO) * units[name], 30)
            for name, x in constants.items()
        }
    return None
