"""The balance equations of one closed class, solved by hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO
from markov_exact.algebra.values import Place
from markov_exact.models.base import State
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import Equation, Steps, equation, equations, say
from markov_exact.solutions.by_hand.elimination import MAX_ROWS, clearing
from markov_exact.solutions.by_hand.remarks import shortened
from markov_exact.solutions.by_hand.substitution import (
    Linear,
    SubstitutionRound,
    length,
    plan,
    substitution,
)
from markov_exact.solutions.by_hand.systems import (
    by_rows,
    prefers_rows,
    right_side,
    stated,
    without_working,
)
from markov_exact.solutions.by_hand.verifying import putting_back
from markov_exact.solutions.expressions import Name, added, combination, times
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN
from markov_exact.theory.shapes import neighbours

MAX_ANCHORS_TRIED = 6


@dataclass(frozen=True)
class Balance:
    """out(t) π(t) = Σ into(t, s) π(s), for the transition matrix or the generator P of a class."""

    lesson: Lesson
    pi: Name
    P: Matrix
    wanted: Place = ()

    @property
    def states(self) -> tuple[State, ...]:
        return self.P.labels

    @property
    def letter(self) -> str:
        return "G" if self.lesson.is_continuous else "P"

    @cached_property
    def moves(self) -> Matrix:
        """P without its diagonal."""
        return Matrix({s: {t: x for t, x in row.items() if t != s} for s, row in self.P.rows()})

    @cached_property
    def into(self) -> Matrix:
        return (self.moves if self.lesson.is_continuous else self.P).transposed

    @cached_property
    def out(self) -> Vector:
        return Vector({t: -self.P[t, t] if self.lesson.is_continuous else ONE for t in self.states})

    @cached_property
    def is_tree(self) -> bool:
        return sum(map(len, neighbours(self.moves).values())) == 2 * len(self.states) - 2

    @cached_property
    def is_reversible(self) -> bool:
        pi, P = self.pi.known, self.moves
        return all(pi[s] * x == pi[t] * P[t, s] for s, row in P.rows() for t, x in row.items())

    @cached_property
    def weights(self) -> Matrix:
        """Of a reversible chain as a walk on a graph: the flows, in lowest terms."""
        flows: Matrix = Matrix({s: Vector(row) * self.pi.known[s] for s, row in self.P.rows()})
        flows *= 1 / next(flows.nonzero())
        if not flows.is_rational:
            flows *= Linear(ZERO, dict(enumerate(flows.nonzero()))).denominator(self.lesson.domain)
        return flows * clearing(list(flows.nonzero()))

    def multiple(self, s: State, anchor: State) -> Node:
        return times(self.pi.known[s] / self.pi.known[anchor], self.pi.at(anchor))


def by_equations(problem: Balance) -> Steps:
    yield from stating(problem, problem.into)
    yield from solving(problem, problem.into, dict.fromkeys(problem.states, 1))


def balance_equations(problem: Balance, into: Matrix) -> Iterator[Equation]:
    pi = problem.pi
    return (equation(times(problem.out[t], pi.at(t)), right_side(pi, into, t)) for t in into.labels)


def stating(problem: Balance, into: Matrix) -> Steps:
    letter = problem.pi.letter
    product = problem.lesson.notation.product(letter, problem.letter)
    if problem.lesson.is_continuous:
        yield say(f"The balance equations ${product} = 0$, flow out equals flow in, are")
    else:
        yield say(f"The balance equations ${product} = {letter}$ are")
    yield from stated(balance_equations(problem, into), len(into.labels))


def solving(problem: Balance, into: Matrix, sizes: dict[State, int]) -> Steps:
    """Each unknown stands for `sizes` states."""
    lesson, pi, out, states = problem.lesson, problem.pi, problem.out, into.labels
    anchor, M, rounds = _anchored(problem, into)
    spare = say(
        "Any one equation follows from the rest, so leave out the one for {}", pi.at(anchor)
    )
    steps = None
    if lesson.full and len(states) <= MAX_ROWS and prefers_rows(M, rounds, lesson.method):
        A = Matrix({t: {t: out[t]} for t in M.labels}, states) - into.block(M.labels, states)
        A = Matrix({**dict(A.rows()), anchor: {s: ONE * n for s, n in sizes.items()}}, states)
        steps = by_rows(pi, A, Vector({anchor: ONE}).on(A.labels), lesson.domain)
    if rounds and lesson.full and not steps:
        if states[2:]:
            yield say("{}, and write the other unknowns in terms of {}.", spare, pi.at(anchor))
        else:
            yield say("Each of the two follows from the other.")
        if divided := [t for t in M.labels if out[t] != 1]:
            yield equations(equation(pi.at(t), right_side(pi, M, t)) for t in divided)
        yield from substitution(pi, rounds, lesson.domain)
        yield from normalising(problem, anchor)
    else:
        whole = shortened(combination({s: ONE * n for s, n in sizes.items()}, pi.at))
        yield say("{}, and use {} in its place.", spare, equation(whole, 1))
        yield from steps or [without_working(len(states))]
    yield from checking(problem, anchor)


def _shares(problem: Balance, into: Matrix, states: Sequence[State]) -> Matrix:
    """The balance equations of these states, solved for their own unknowns."""
    return Matrix({t: Vector(into.row(t)) / problem.out[t] for t in states}, into.columns)


def _anchored(
    problem: Balance, into: Matrix
) -> tuple[State, Matrix, list[SubstitutionRound] | None]:
    """The equation to leave out is the one that leaves the least work."""
    fullest = sorted(into.labels, key=lambda t: len(into.row(t)))[::-1]
    tried = []
    for anchor in fullest[: MAX_ANCHORS_TRIED if len(fullest) <= MAX_STATES_SHOWN else 1]:
        M = _shares(problem, into, [t for t in into.labels if t != anchor])
        tried.append((anchor, M, plan(M, Vector.constant(M.labels, ZERO))))
    return min(tried, key=lambda found: length(found[2]) if found[2] else inf)


def normalising(problem: Balance, anchor: State) -> Steps:
    pi, base = problem.pi, problem.pi.at(anchor)
    multiples = shortened(added(pi.known[s] / base.known for s in problem.states))
    yield say("The probabilities add up to 1:")
    lines = [
        equation(1, multiples * base, Exact(1 / base.known) * base),
        equation(base, base.known),
    ]
    lines += [
        equation(pi.at(s), problem.multiple(s, anchor), pi.known[s])
        for s in problem.wanted
        if s != anchor
    ]
    yield equations(lines)


def checking(problem: Balance, *chosen: State) -> Steps:
    """One balance equation, by default the fullest."""
    into = problem.into
    t = max(chosen or into.labels, key=lambda t: len(into.row(t)))
    side = right_side(problem.pi, _shares(problem, into, [t]), t)
    yield from putting_back(problem.pi, t, side, problem.lesson.domain)
