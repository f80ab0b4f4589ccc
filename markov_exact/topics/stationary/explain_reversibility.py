"""Whether a chain is reversible: weight the states along a tree, and test the other pairs."""

from __future__ import annotations

from itertools import pairwise

from markov_exact.algebra.graphs import distances
from markov_exact.algebra.matrices import Matrix
from markov_exact.models.base import State
from markov_exact.notation.tree import Exact, Node, Product
from markov_exact.solutions.blocks import Equation, Steps, equation, equations, say
from markov_exact.solutions.by_hand.remarks import shortened
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import Name, value_of
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import as_path
from markov_exact.topics.stationary.explain_routes import other_links, spanning_links
from markov_exact.topics.stationary.theory import DetailedBalance


def is_reversible(lesson: Lesson[DetailedBalance]) -> Steps:
    work = lesson.record
    P, letter = Name("P", work.classification.chain.P), lesson.notation.stationary
    yield say("Is the chain reversible?")
    yield say(
        f"A chain is reversible if some positive distribution ${letter}$ satisfies detailed "
        f"balance, ${letter}(i) P(i, j) = {letter}(j) P(j, i)$ for all $i$ and $j$."
    )
    if work.one_way:
        s, t = work.one_way
        there, back = equation(P.at(s, t), P.known[s, t]), equation(P.at(t, s), 0)
        yield say("Here {} but {}, so one side is positive and the other is 0.", there, back)
        verdict = say("No: the transition {} cannot be reversed.", as_path([s, t]))
    elif work.unbalanced:
        loop = _loop_through(P.known, *work.unbalanced)
        yield say(
            "Then every loop is as likely as the same loop backwards (Kolmogorov's criterion). "
            "But for {} the two differ:",
            as_path(loop),
        )
        yield equations(_along(P, way) for way in (loop, loop[::-1]))
        verdict = say("No: the chain is not reversible.")
    else:
        yield from _weighing(work, Name(lesson.letter("w", "ω"), work.weights), P)
        verdict = say("Yes: the weights, scaled to add up to 1, are in detailed balance.")
    yield from lesson.concluding(verdict)


def _loop_through(P: Matrix, s: State, t: State) -> list[State]:
    """From s to t, and back along the tree on which the weights were fixed."""
    root = min(distances([s], P.row), key=P.labels.index)
    parent = {v: u for u, v in spanning_links(P, root)}
    up, down = [t], [s]
    for path in (up, down):
        while path[-1] != root:
            path.append(parent[path[-1]])
    meeting = next(u for u in up if u in down)
    return [s, *up[: up.index(meeting)], *down[down.index(meeting) :: -1]]


def _along(P: Name, path: list[State]) -> Equation:
    names = tuple(P.at(s, t) for s, t in pairwise(path))
    numbers = Product(tuple(Exact(x.known) for x in names))
    return equation(shortened(Product(names)), shortened(numbers), value_of(numbers))


def _ratio(P: Matrix, s: State, t: State) -> Node:
    return Exact(P[s, t]) if P[t, s] == 1 else Exact(P[s, t]) / P[t, s]


def _weighing(work: DetailedBalance, w: Name, P: Name) -> Steps:
    classes = work.classification.classes
    tree = [link for members in classes for link in spanning_links(P.known, members[0])]
    yield say(
        f"Such a distribution is proportional to weights ${w.letter}$, which are fixed once one "
        f"state{' of each class' * bool(classes[1:])} has the weight 1:"
    )
    lines = [equation(w.at(members[0]), 1) for members in classes]
    lines += [equation(w.at(t), _ratio(P.known, s, t) * w.at(s), w.known[t]) for s, t in tree]
    yield from stated(lines)
    rest = other_links(P.known, tree)
    if not rest:
        yield say("No other pair of states is joined by a transition, so nothing is left to test.")
    else:
        yield say("The remaining pairs balance too:")
        yield from stated(
            equation(w.at(s) * P.at(s, t), w.known[s] * P.known[s, t], w.at(t) * P.at(t, s))
            for s, t in rest
        )
