"""First-step equations: state them, put in what is known, solve them and check them."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.solutions.blocks import Block, Heading, equation
from markov_exact.solutions.by_hand.checking import checking
from markov_exact.solutions.by_hand.systems import (
    MOST_EQUATIONS,
    right_sides,
    solving,
    stated,
)
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.lesson import Lesson


def first_steps(
    lesson: Lesson, x: Name, P: Matrix, cost: Vector, *, solve: bool = True
) -> Iterator[Block]:
    """State and solve x(s) = cost(s) + Σ P(s, t) x(t) for each s of `cost`.

    At all other states x is known already, and its values are put in.
    """
    Q = P.block(cost.labels)
    outside = P.block(cost.labels, (t for t in P.columns if t not in cost))
    known = Vector(x.known)
    b = Vector({s: y + known.dot(outside.row(s)) for s, y in cost.items()})
    shown = cost.labels[:MOST_EQUATIONS]
    whole, reduced = right_sides(x, P, cost.on(shown)), right_sides(x, Q, b.on(shown))
    yield from stated([equation(x.at(s), whole[s], reduced[s]) for s in shown], len(cost))
    if solve and any(Q.nonzero()):
        yield from solving(x, Q, b, lesson.domain, full=lesson.full)


def checking_first_steps(lesson: Lesson, x: Name, P: Matrix, cost: Vector) -> Iterator[Block]:
    if any(P.row(s) for s in cost):  # or there is nothing to put in
        yield Heading("Check")
        yield from checking(x, right_sides(x, P, cost.on(cost.labels[:4])), lesson.domain)
