"""Discounted occupancy of states, and of states with actions."""

from __future__ import annotations

from itertools import chain

from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.solutions.blocks import Block, Maths, Steps, equation, say
from markov_exact.solutions.by_hand.first_steps import checking_first_steps, first_steps
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.expressions import Name, added, times
from markov_exact.solutions.lesson import Lesson, showing
from markov_exact.solutions.phrases import named, starting
from markov_exact.topics.evaluation.explain_policies import inducing
from markov_exact.topics.occupancy.theory import Occupancy


def _asking(work: Occupancy, what: str) -> Block:
    scale = "normalised " * work.normalized + "discounted " * (work.process.gamma != 1)
    return say(
        f"The process starts {{}}. Find the {scale}occupancy of {what}.", starting(work.start)
    )


def _counting_visits(lesson: Lesson, work: Occupancy, d: Name, mark: str) -> Steps:
    gamma, g = work.process.gamma, lesson.notation.discount
    mu = lesson.letter("μ", "ν")
    factor = f"(1 - {g}) " * work.normalized
    yield say(
        f"The occupancy ${d.letter}(s) = {factor}∑_n {g}^n Pr(X_n = s)$ counts the visits "
        f"to $s$ from time 0 on, the one at time $n$ with weight ${g}^n$. "
        + f"The factor $1 - {g}$ makes it add up to 1. " * work.normalized
        + f"A visit is either the start, drawn from ${mu}$, or one step after another visit:"
    )
    yield Maths(f"{d.letter}(s′) = {factor}{mu}(s′) + {g} ∑_s {d.letter}(s) P{mark}(s, s′)")
    endless = [s for s, x in work.d.items() if x == INFINITY]
    if unseen := [s for s, x in work.d.items() if s not in work.visits and x != INFINITY]:
        yield say(
            f"No path leads from the start to {{}}, so there ${d.letter} = 0$.", named(unseen, "or")
        )
    if endless:
        yield say(
            f"With no discount, a recurrent state that can be reached is visited without end, so "
            f"${d.letter} = ∞$ at {{}}.",
            named(endless),
        )
    if work.visits:
        yield say("For the other states," if unseen or endless else "State by state,")
        yield from first_steps(lesson, d, work.A.P * gamma, _source(work))


def _checking_total(lesson: Lesson, entries: list[Scalar], total: Scalar) -> Steps:
    """Nothing in the working made them add up so."""
    if len(terms := [x for x in entries if x]) > 1:
        words = say("The weights of all times add up to {}, and so must the entries", total)
        yield from verifying(lesson.domain, words, added(terms), total)


def _source(work: Occupancy) -> Vector:
    return work.start.on(work.visits) * (1 - work.process.gamma if work.normalized else ONE)


def occupancy(lesson: Lesson[Occupancy]) -> Steps:
    work = lesson.record
    mark, gamma = "^π" * bool(work.induced), work.process.gamma
    d = Name(lesson.letter("d", "ρ") + mark, work.d)
    yield _asking(work, "each state" + " under the policy $π$" * bool(mark))
    if work.induced:
        yield from inducing(lesson, work.induced, rewards=False)
    yield from _counting_visits(lesson, work, d, mark)
    yield from lesson.answer(d.letter)
    if gamma == 1:
        yield from checking_first_steps(lesson, d, work.A.P, _source(work))
    else:
        total = ONE if work.normalized else 1 / (1 - gamma)
        entries = [x for x in work.d.values() if not isinstance(x, Infinity)]
        yield from _checking_total(lesson, entries, total)


def state_action_occupancy(lesson: Lesson[Occupancy]) -> Steps:
    work = lesson.record
    assert work.induced
    letter = lesson.letter("d", "ρ") + "^π"
    d, pairs = Name(letter, work.d), Name(letter, work.table)
    yield _asking(work, "each pair of a state and an action under the policy $π$")
    steps = chain(
        inducing(lesson, work.induced, rewards=False),
        _counting_visits(lesson, work, d, "^π"),
        [say("So the occupancy of the states is"), *showing(work.d, letter)],
    )
    yield from lesson.recalling(letter, work.d, steps)
    yield say(
        f"The policy shares each state's occupancy among its actions, "
        f"${letter}(s, a) = π(a | s) {letter}(s)$."
    )
    lines = [
        equation(pairs.at(s, a), times(weight, d.at(s)))
        for s, own in work.induced.policy.rows()
        for a, weight in own.items()
        if not isinstance(work.d[s], Infinity)
    ]
    if lesson.full:
        yield from stated(lines)
    yield from lesson.answer(letter)
