"""First-step equations: look for an idea, and else state them, solve them and check them."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from markov_exact.algebra.graphs import components, distances
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Rational, total
from markov_exact.algebra.values import Place
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Equation, Paragraph, Steps, equation, equations, say
from markov_exact.solutions.by_hand.lines import (
    FirstSteps,
    adding_passage_times,
    by_differences,
    is_long_line,
)
from markov_exact.solutions.by_hand.routes import (
    MAX_GROUPS,
    Route,
    RouteWorking,
    by_first_route,
    by_symmetry,
)
from markov_exact.solutions.by_hand.systems import right_side, solving, stated
from markov_exact.solutions.by_hand.verifying import putting_back
from markov_exact.solutions.expressions import Name, added, times
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import general, the
from markov_exact.theory.shapes import alike, quotient

MAX_EQUATIONS_IN_TWO_FORMS = 6  # with the known states named, and with their values put in
MAX_TERMS_IN_TWO_FORMS = 4


def analysis(
    lesson: Lesson, rule: Paragraph, x: Name, P: Matrix, cost: Vector, wanted: Place = ()
) -> RouteWorking:
    """Find x(s) = cost(s) + Σ P(s, t) x(t), which `rule` explains, for each s of `cost`.

    At all other states x is known already. If one state is `wanted`, the working aims at it.
    """
    needed, opening = cost, []
    if wanted:
        starts = [s for s in wanted if s in cost]
        reached = distances(starts, lambda s: (t for t in P.row(s) if t in cost))
        needed = cost.on(s for s in cost if s in reached)
    if not needed:
        return RouteWorking([], [])
    if len(needed) < len(cost):
        opening = [say("Only the states on the way from {} matter.", the(wanted[0]))]
    problem = FirstSteps(lesson, rule, x, P, needed, wanted)
    steps, check = by_first_route(ROUTES, problem, lesson.method)
    return RouteWorking([*opening, *steps], check)


def _by_martingale(problem: FirstSteps) -> Steps:
    x, P, cost = problem.x, problem.P, problem.cost
    ends = {t for s in cost for t in P.row(s) if t not in cost}
    if any(cost.values()) or len(ends) != 2 or not all(isinstance(s, int) for s in (*cost, *ends)):
        return
    value = Vector({s: Rational(cast(int, s)) for s in (*cost, *ends)})
    a, b = sorted(ends, key=lambda t: bool(x.known[t]))
    if (x.known[a], x.known[b]) != (0, 1):
        return
    if any(value.dot(P.row(s)) != value[s] or total(P.row(s).values()) != 1 for s in cost):
        return
    lesson, s = problem.lesson, (problem.wanted or cost.labels)[0]
    i, here = Name("i", value[s]), Name(general(lesson, x.letter), x.known[s])
    yield say(
        "The game is fair: from every state $i$ on the way, the next state has mean "
        "$∑_j j P(i, j) = i$. So the chain is a bounded martingale, and by optional stopping its "
        f"mean is still $i$ when it first reaches {a} or {b}:"
    )
    yield equation(i, added([times(value[b], here), times(value[a], 1 - here)]))
    shares = [(here, i), *((x.at(t), Exact(value[t])) for t in problem.wanted)]
    yield say("Hence")
    yield equations(
        equation(name, added([start, -value[a]]) / (value[b] - value[a])) for name, start in shares
    )


def _are_linked(problem: FirstSteps) -> bool:
    return any(t != s and t in problem.cost for s in problem.cost for t in problem.P.row(s))


def _by_symmetry(problem: FirstSteps) -> Steps:
    x, cost = problem.x, problem.cost
    met = {*cost, *(t for s in cost for t in problem.P.row(s))}
    P = problem.P.block(cost, (t for t in problem.P.columns if t in met))
    groups = alike(P, {s: (x.known[s], cost.get(s)) for s in P.columns}, MAX_GROUPS) or []
    groups = [sorted(members, key=lambda s: s not in problem.wanted) for members in groups]
    unknown = [members for members in groups if members[0] in cost]
    # Unless it is asked for, a symmetry is worth its sentence if it saves a third of the unknowns.
    if not unknown or len(unknown) > (
        len(cost) - 1 if problem.lesson.method else 2 * len(cost) // 3
    ):
        return
    groups = [*unknown, *([t] for t in P.columns if t not in cost)]
    place = {s: k for k, s in enumerate(P.columns)}
    groups.sort(key=lambda members: place[members[0]])
    heads, equal = cost.on(members[0] for members in unknown), by_symmetry(x, unknown)
    smaller = replace(problem, rule=problem.rule + equal, P=quotient(P, groups), cost=heads)
    if len(heads) > 3 and (passages := list(adding_passage_times(smaller))):
        yield equal + say("So take each group as one state, named after its first member.")
        yield from passages
    else:
        yield from _by_equations(smaller)


def _by_equations(problem: FirstSteps) -> Steps:
    lesson, x, P, cost = problem.lesson, problem.x, problem.P, problem.cost
    yield problem.rule + say("Written out,")
    yield from first_steps(lesson, x, P, cost, wanted=problem.wanted)
    if not problem.wanted:
        yield from checking_first_steps(lesson, x, P, cost)


ROUTES: list[Route[FirstSteps]] = [
    Route(
        "difference-equation",
        by_differences,
        "The states do not form a line with a known value at each end",
        is_long_line,
    ),
    Route(
        "passage-times",
        adding_passage_times,
        "This is not a time along a line of states with the target at one end",
        is_long_line,
    ),
    Route(
        "martingale",
        _by_martingale,
        "This is not a fair game on numbered states that ends in one of two",
        lambda problem: len(problem.cost) > 2,
    ),
    Route("symmetry", _by_symmetry, "No two states behave alike", _are_linked),
    Route("first-step", _by_equations),
    Route("elimination", _by_equations),
]


def first_steps(lesson: Lesson, x: Name, P: Matrix, cost: Vector, wanted: Place = ()) -> Steps:
    """State and solve the equations of `analysis` as they stand, with known values put in."""
    Q = P.block(cost.labels)
    outside = P.block(cost.labels, (t for t in P.columns if t not in cost))
    known = Vector(x.known)
    b = Vector({s: y + known.dot(outside.row(s)) for s, y in cost.items()})

    def line(s: Label) -> Equation:
        is_brief = len(b) <= MAX_EQUATIONS_IN_TWO_FORMS and len(P.row(s)) <= MAX_TERMS_IN_TWO_FORMS
        return equation(
            x.at(s), *[right_side(x, P, s, cost[s])] * is_brief, right_side(x, Q, s, b[s])
        )

    yield from stated(map(line, b), len(b))
    if any(Q.nonzero()):
        yield from solving(
            x, Q, b, lesson.domain, full=lesson.full, wanted=wanted, method=lesson.method
        )


def checking_first_steps(lesson: Lesson, x: Name, P: Matrix, cost: Vector) -> Steps:
    """The fullest equation of those that were solved together; any other repeats the working."""
    together = max(components(cost, P.block(cost).row), key=len, default=[])
    if together[1:]:
        s = max(together, key=lambda s: len(P.row(s)))
        yield from putting_back(x, s, right_side(x, P, s, cost[s]), lesson.domain)
