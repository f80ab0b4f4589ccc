"""First-step equations: state them, put in what is known, solve them and check them."""

from __future__ import annotations

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.solutions.blocks import Heading, Maths, Steps, equation, say
from markov_exact.solutions.by_hand.systems import right_side, solving, stated
from markov_exact.solutions.by_hand.verifying import putting_back
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.lesson import Lesson


def first_steps(lesson: Lesson, x: Name, P: Matrix, cost: Vector, *, solve: bool = True) -> Steps:
    """State and solve x(s) = cost(s) + Σ P(s, t) x(t) for each s of `cost`.

    At all other states x is known already, and its values are put in.
    """
    Q = P.block(cost.labels)
    outside = P.block(cost.labels, (t for t in P.columns if t not in cost))
    known = Vector(x.known)
    b = Vector({s: y + known.dot(outside.row(s)) for s, y in cost.items()})
    lines = (equation(x.at(s), right_side(x, P, s, cost[s]), right_side(x, Q, s, b[s])) for s in b)
    yield from stated(lines, len(b))
    if solve and any(Q.nonzero()):
        yield from solving(x, Q, b, lesson.domain, full=lesson.full)


def state_by_state(lesson: Lesson, rule: str, x: Name, P: Matrix, cost: Vector) -> Steps:
    """The general rule x(s) = `rule` Σ P(s, t) x(t), and then its first-step equations."""
    yield Maths(f"{x.letter}(s) = {rule} ∑_t P(s, t) {x.letter}(t)")
    yield say("State by state,")
    yield from first_steps(lesson, x, P, cost)


def checking_first_steps(lesson: Lesson, x: Name, P: Matrix, cost: Vector) -> Steps:
    if any(P.row(s) for s in cost):  # or there is nothing to put in
        yield Heading("Check")
        sides = {s: right_side(x, P, s, cost[s]) for s in cost.labels[:4]}
        yield from putting_back(x, sides, lesson.domain)
