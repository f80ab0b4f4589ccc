"""Constants to be fitted in a closed form."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from markov_exact.algebra.scalars import ONE, ZERO, Rational
from markov_exact.marking.lines.amounts import (
    Amount,
    MatrixAmount,
    NoValue,
    entries_of,
    inverse,
    times,
)
from markov_exact.marking.lines.statements import Statement
from markov_exact.marking.lines.worlds import Letter, World, holds, letter
from markov_exact.marking.scope import Point

MAX_CONSTANTS = 6


def fitted(world: World, statement: Statement) -> dict[Letter, Amount]:
    """The constants in p(n) = A + B(1/2)^n are those that give the first true values."""
    time, left, right = world.unknowns.time, statement.sides[0], statement.sides[-1]
    named = [(name, right.scanner.references[name]) for name in right.names]
    if not (time and any(x.symbol == time for _, x in named) and world.meaning(left.lone or "")):
        return {}
    own = (x for name, x in named if not (x.symbol or world.meaning(name) or x.text in ("q", "I")))
    new = [x for x in dict.fromkeys(map(letter, own)) if x not in world.letters]

    def gap(constants: dict[Letter, Amount], point: Point) -> Amount:
        there = replace(world, letters={**world.letters, **constants}, point=point)
        return next(there.gaps(left, right))[0][0]

    found: dict[Letter, Amount] = {}
    blank = {x: Amount(ZERO, 0.0, {x: ONE}) for x in new}
    for start in (0, 1, 2) if 0 < len(new) <= MAX_CONSTANTS else ():  # it may hold only from there
        rows = [gap(blank, world.point | {time: Rational(start + k)}) for k in range(len(new))]
        A = [[Amount.constant(y.form.get(x, ZERO), y.error) for x in new] for y in rows if y.form]
        b = [[Amount.constant(-y.value, y.error)] for y in rows]
        if len(A) < len(b):
            break
        with suppress(NoValue):
            solved = entries_of(times(inverse(MatrixAmount(A)), MatrixAmount(b)))
            fit = {
                x: Amount(y.value, y.error and max(y.error, 1e-7), {x: ONE})
                for x, y in zip(new, solved, strict=True)
            }
            if holds(gap(fit, world.point)):
                return fit
            found = found if start else fit
    return found
