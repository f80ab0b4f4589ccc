"""The routes to the stationary distribution of one closed class, in the order a book tries them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_uppercase

from markov_exact.algebra.graphs import distances
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar, denominator, total
from markov_exact.algebra.values import Place
from markov_exact.models.base import State
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import Equation, Steps, equation, equations, joined, say, table
from markov_exact.solutions.by_hand.elimination import MAX_ROWS
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.by_hand.routes import (
    MAX_GROUPS,
    Route,
    RouteWorking,
    by_first_route,
    by_symmetry,
)
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import Name, added, combination, matrix, times
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_NAMES, MAX_STATES_SHOWN, general, named, the
from markov_exact.theory.classes import class_label, membership
from markov_exact.theory.shapes import alike, in_line, quotient
from markov_exact.topics.stationary.explain_equations import (
    Balance,
    balance_equations,
    by_equations,
    checking,
    normalising,
    solving,
    stating,
)

MAX_EQUATIONS_BEFORE_SYMMETRY = 4
MAX_STATES_IN_A_ROW = 10


def working_for(lesson: Lesson, pi: Name, P: Matrix, wanted: Place = ()) -> RouteWorking:
    if len(P.labels) == 1:
        (s,) = P.labels
        return RouteWorking(
            [say("All the probability lies on {}: {}.", s, equation(pi.at(s), 1))], []
        )
    problem = Balance(lesson, pi, P, tuple(s for s in wanted if s in P.labels))
    return by_first_route(ROUTES, problem, lesson.method)


def _by_double_stochasticity(problem: Balance) -> Steps:
    lesson, P, pi, n = problem.lesson, problem.P, problem.pi, len(problem.states)
    if P.transposed.row_sums() != P.row_sums():
        return
    s, notation = P.labels[0], lesson.notation
    column = list(P.transposed.row(s).values())
    example = say(
        f"the {notation.column} of {{}} has {{}}",
        the(s),
        equation(shortened(added(column)), total(column)),
    )
    words = "The matrix" if n == len(lesson.model.states) else "On this class, the matrix"
    words += f" is doubly stochastic: each {notation.column} adds up to 1"
    solved = f"{notation.product(pi.letter, 'P')} = {pi.letter}"
    if lesson.is_continuous:
        words = f"Each {notation.column} of $G$ adds up to 0"
        solved = f"{notation.product(pi.letter, 'G')} = 0"
    yield say(
        f"{words} too{{}}. So a constant vector satisfies ${solved}$, and the stationary "
        f"distribution is uniform on the {n} states: {{}}.",
        say(" (for example, {})", example) if column[1:] else (),
        equation(Name(general(lesson, pi.letter), pi.known[s]), ONE / n),
    )


def _looks_like_a_graph(problem: Balance) -> bool:
    """Any reversible chain is a walk on a graph, but few are met as one."""
    has_loops = problem.moves.count < problem.P.count
    if has_loops or len(problem.states) < 3 or not problem.is_reversible:
        return False
    if all(len(set(row.values())) == 1 for _, row in problem.moves.rows()):
        return True
    return not in_line(problem.P) and is_short(problem.weights.nonzero(), 2)


def _by_degrees(problem: Balance) -> Steps:
    if problem.lesson.is_continuous or not problem.is_reversible:
        return
    lesson, pi, W = problem.lesson, problem.pi, problem.weights
    d, w = Name(lesson.letter("d", "δ"), W.row_sums()), Name(lesson.letter("w", "c", "ω"), W)
    is_simple = set(W.nonzero()) == {1}
    if is_simple:
        yield say(
            f"This is a random walk on a graph: from $i$ it goes to each of its ${d.letter}(i)$ "
            f"neighbours with probability $1/{d.letter}(i)$. So ${d.letter}(i) P(i, j) = 1 = "
            f"{d.letter}(j) P(j, i)$ on every edge. That is detailed balance, and ${pi.letter}(i)$ "
            f"is proportional to the degree ${d.letter}(i)$."
        )
    else:
        place = {s: k for k, s in enumerate(W.labels)}
        edges = [(s, t) for s, row in W.rows() for t in row if place[s] <= place[t]]
        yield say(
            "This is a random walk on a graph with the edge weights {}.",
            named(
                [equation(w.at(s, t), W[s, t]) for s, t in edges[:MAX_NAMES]]
                + ["so on"] * (len(edges) > MAX_NAMES)
            ),
        ) + say(
            f"That is, $P(i, j) = {w.letter}(i, j)/{d.letter}(i)$, where the degree "
            f"${d.letter}(i)$ is the total weight at $i$. So ${d.letter}(i) P(i, j) = "
            f"{d.letter}(j) P(j, i)$. That is detailed balance, and ${pi.letter}(i)$ is "
            f"proportional to ${d.letter}(i)$."
        )
    degrees: Vector = d.known
    terms: list[Node] = list(map(Exact, degrees.values()))
    if len(degrees) <= MAX_STATES_IN_A_ROW:
        yield table(["State", *degrees], [["Degree", *degrees.values()]])
    else:
        counts = Counter(sorted(degrees.values()) if W.is_rational else degrees.values())  # type: ignore[type-var]
        terms = [Exact(ONE * count) * degree for degree, count in counts.items()]
        if len(counts) <= MAX_STATES_SHOWN:
            yield table(["Degree", *counts], [["Number of states", *counts.values()]])
    whole = degrees.total()
    yield say("The degrees add up to {}, so", equation(shortened(added(terms)), whole))
    s = (problem.wanted or W.labels)[0]
    formula = equation(
        Name(general(lesson, pi.letter), pi.known[s]),
        Name(general(lesson, d.letter), degrees[s]) / whole,
    )
    own = []
    for s in problem.wanted:
        cancels = denominator(pi.known[s]) != whole
        own.append(equation(pi.at(s), *[Exact(degrees[s]) / whole] * cancels, pi.known[s]))
    yield equations([formula, *own])


def _invites_detailed_balance(problem: Balance) -> bool:
    """Two or three balance equations are solved as they stand, unless they are only a side step."""
    size, lesson = len(problem.states), problem.lesson
    is_queue, is_part = lesson.is_continuous, size < len(lesson.model.states)
    return size > 3 or (problem.is_tree and (size == 3 or is_queue or is_part))


def _by_detailed_balance(problem: Balance) -> Steps:
    if not problem.is_reversible:
        return
    pi, P, name = problem.pi, problem.moves, problem.letter
    rule = f"${pi.letter}(i) {name}(i, j) = {pi.letter}(j) {name}(j, i)$"
    line, order = in_line(P), []
    if not problem.is_tree:
        words = f"Try detailed balance, {rule}: a distribution that satisfies it is stationary."
    elif len(P.labels) == 2:
        words = f"The flow from one state to the other equals the flow back, {rule}:"
    else:
        shape = "This is a birth-and-death chain" if line else "The transitions form a tree"
        if line and line != list(P.labels) and len(line) <= MAX_STATES_IN_A_ROW:
            shape, order = shape + " on {}", [joined(line)]
        words = (
            f"{shape}, so in the long run it goes from $i$ to a neighbour $j$ as often as it "
            f"comes back. That is detailed balance, {rule}:"
        )
    yield say(words, *order)
    anchor = P.labels[0]
    tree = list(spanning_links(P, anchor))
    flows = (equation(times(P[s, t], pi.at(s)), times(P[t, s], pi.at(t))) for s, t in tree)
    yield from stated(flows, len(tree))
    yield from _multiples(problem, anchor, [t for _, t in tree])
    if others := other_links(P, tree):
        yield say("It holds for the remaining transitions too:")
        sides = (
            equation(
                pi.at(s) * Exact(P[s, t]),
                times(pi.known[s] * P[s, t] / pi.known[anchor], pi.at(anchor)),
                pi.at(t) * Exact(P[t, s]),
            )
            for s, t in others
        )
        yield from stated(sides, len(others))
    yield from normalising(problem, anchor)


def _multiples(problem: Balance, anchor: State, states: Sequence[State]) -> Steps:
    lines = (equation(problem.pi.at(t), problem.multiple(t, anchor)) for t in states)
    if states[1:]:
        yield say("So, in terms of {},", problem.pi.at(anchor))
        yield from stated(lines, len(states))
    else:
        yield say("So {}.", *lines)


def spanning_links(P: Matrix, root: State) -> Iterator[tuple[State, State]]:
    levels = distances([root], P.row)
    for t in list(levels)[1:]:
        yield next(s for s in P.row(t) if levels[s] < levels[t]), t


def other_links(P: Matrix, tree: Sequence[tuple[State, State]]) -> list[tuple[State, State]]:
    links = {frozenset((s, t)): (s, t) for s, row in P.rows() for t in row if s != t}
    used = set(map(frozenset, tree))
    return [link for pair, link in links.items() if pair not in used]


def _has_long_equations(problem: Balance) -> bool:
    """Where most states are entered from one other alone, their equations are the cuts."""
    entered = problem.moves.transposed
    return len(problem.states) > 3 and sum(len(row) > 1 for _, row in entered.rows()) > 2


def _by_cuts(problem: Balance) -> Steps:
    pi, P = problem.pi, problem.moves
    for states, way in ((P.labels, "down"), (P.labels[::-1], "up")):
        place = {s: k for k, s in enumerate(states)}
        if all(place[t] >= place[s] - 1 for s, row in P.rows() for t in row):
            yield say(
                f"In the order of its states, the chain goes {way} only one state at a time. Cut "
                "the states in two between neighbours: in the long run the flow across the cut is "
                "the same in both directions. Each cut gives one more probability:"
            )
            break
    else:
        return

    def cut(s: State, t: State) -> Equation:
        across = {
            u: total(x for v, x in P.row(u).items() if place[v] > place[s])
            for u in states[: place[t]]
        }
        flow = pi.known[t] * P[t, s] / pi.known[states[0]]
        return equation(
            times(P[t, s], pi.at(t)),
            shortened(combination(across, pi.at)),
            times(flow, pi.at(states[0])),
        )

    yield from stated((cut(s, t) for s, t in pairwise(states)), len(states) - 1)
    yield from _multiples(problem, states[0], states[1:])
    yield from normalising(problem, states[0])
    yield from checking(problem)


def _by_symmetry(problem: Balance) -> Steps:
    marks = {s: (problem.pi.known[s], problem.out[s]) for s in problem.states}
    groups = alike(problem.into, marks, MAX_GROUPS)
    if groups and 1 < len(groups) < len(problem.states):
        if len(problem.states) <= MAX_EQUATIONS_BEFORE_SYMMETRY:
            yield from stating(problem, problem.into)
            yield by_symmetry(problem.pi, groups) + say("That leaves")
            yield equations(balance_equations(problem, into := quotient(problem.into, groups)))
        else:
            yield by_symmetry(problem.pi, groups)
            yield from stating(problem, into := quotient(problem.into, groups))
        yield from solving(problem, into, {members[0]: len(members) for members in groups})


def _by_equal_rows(problem: Balance) -> Steps:
    lesson, pi, P = problem.lesson, problem.pi, problem.P
    by_row: dict[frozenset[tuple[State, Scalar]], list[State]] = {}
    for s, row in P.rows():
        by_row.setdefault(frozenset(row.items()), []).append(s)
    # Unless it is asked for, the merger is worth its lines if it saves two unknowns.
    most = min(len(P.labels) - (1 if lesson.method else 2), MAX_ROWS)
    if lesson.is_continuous or len(by_row) > most:
        return
    letters = (c for c in ascii_uppercase if c not in P.labels)
    groups = {
        next(letters, class_label(own)) if own[1:] else own[0]: own for own in by_row.values()
    }
    rows = Matrix({name: P.row(members[0]) for name, members in groups.items()}, P.columns)
    merged = rows @ membership(groups)
    w = Name(
        lesson.letter(*(c for c in "wσ" if c != pi.letter)),
        Vector({name: pi.known.on(members).total() for name, members in groups.items()}),
    )
    yield say(
        f"States with the same {lesson.notation.row} can be merged: here {{}}. Let ${w.letter}$ be "
        "the stationary distribution of the merged chain, whose transition matrix is",
        joined(
            [say("{} into {}", named(own), name) for name, own in groups.items() if own[1:]],
            ", and ",
        ),
    )
    yield equation(matrix(merged, labelled=True))
    yield from working_for(replace(lesson, method=None), w, merged).steps
    yield say(
        "So {}. One more step from there gives each state its share:",
        [equation(w.at(name), w.known[name]) for name in groups],
    )
    asked = problem.wanted or P.labels
    lines = (equation(pi.at(t), combination(rows.column(t), w.at), pi.known[t]) for t in asked)
    yield from stated(lines, len(asked))


ROUTES: list[Route[Balance]] = [
    Route("doubly-stochastic", _by_double_stochasticity, "The matrix is not doubly stochastic"),
    Route("degrees", _by_degrees, "This is not a random walk on a graph", _looks_like_a_graph),
    Route(
        "detailed-balance",
        _by_detailed_balance,
        "Detailed balance fails",
        _invites_detailed_balance,
    ),
    Route("symmetry", _by_symmetry, "The states do not fall into groups that behave alike"),
    Route("equal-rows", _by_equal_rows, "The states do not have a few rows between them"),
    Route("cuts", _by_cuts, "The chain skips states in both directions", _has_long_equations),
    Route("substitution", by_equations),
    Route("elimination", by_equations),
]
