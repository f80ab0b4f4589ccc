"""Powers of P and the distribution, after a whole number of steps."""

from __future__ import annotations

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.models.chains import Chain
from markov_exact.solutions.blocks import Steps, equation, say
from markov_exact.solutions.by_hand.paths import arriving, carrying_forward
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Name, matrix, products
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import counted, starting
from markov_exact.topics.evolution.explain_closed_forms import closed_distribution, closed_power
from markov_exact.topics.evolution.theory import Evolution

MAX_STATES_TO_MULTIPLY = 6
MAX_STEPS_TO_SQUARE = 64


def power(lesson: Lesson[Evolution]) -> Steps:
    if lesson.record.expansion:
        yield from closed_power(lesson, lesson.record.expansion)
        return
    n, P, notation = lesson.args["steps"], lesson.subject.as_a(Chain).P, lesson.notation
    yield say("Find the probabilities of going from each state to each in {}.", counted(n, "step"))
    name = Name(f"P^{{{n}}}", lesson.record.value)
    if n < 2:
        yield say(
            "With no step the chain stays where it is." if n == 0 else "One step is $P$ itself."
        )
    elif lesson.focus:
        start = Vector({lesson.focus[0]: ONE}).on(P.labels)
        if lesson.focus[1:]:
            yield from arriving(lesson, name.at(*lesson.focus), P, start, n, lesson.focus[1])
        else:
            yield from carrying_forward(lesson, P, start, n)
    else:
        yield say(
            f"By the Chapman–Kolmogorov equations, the probability of going from $i$ to $j$ in {n} "
            f"steps is the entry of $P^{{{n}}}$ in {notation.row} $i$ and {notation.column} $j$."
        )
        if lesson.full and len(P.labels) <= MAX_STATES_TO_MULTIPLY and n <= MAX_STEPS_TO_SQUARE:
            yield from _squaring(P, n)
        else:
            yield say(f"Squaring again and again gives $P^{{{n}}}$ in few products.")
    yield from lesson.answer(name.letter)


def _squaring(P: Matrix, n: int) -> Steps:
    """Read the bits of n from the left: square for each, and multiply by P for each 1."""
    powers, k = {1: Name("P", P)}, 1
    s, square = P.labels[0], Name("P^2", P @ P)
    t = next(iter(square.known.row(s)))
    yield say("Each entry of a product is a row times a column. For example,")
    yield equation(square.at(s, t), products(P.full_row(s), P.column(t)), square.known[s, t])
    yield say("Altogether," if n == 2 else f"Build $P^{{{n}}}$ by squaring:")
    for bit in bin(n)[3:]:
        for other in [k] + [1] * int(bit):
            A, B = powers[k], powers[other]
            k += other
            powers[k] = Name(f"P^{{{k}}}", A.known @ B.known)
            if not is_short(powers[k].known.nonzero(), 40):
                yield say("The remaining products are formed in the same way.")
                return
            factors = [matrix(P) @ matrix(P)] if k == 2 else []
            yield equation(powers[k], A @ B, *factors, matrix(powers[k].known))


def distribution(lesson: Lesson[Evolution]) -> Steps:
    if lesson.record.expansion:
        yield from closed_distribution(lesson, lesson.record.expansion)
        return
    start, n, P = lesson.args["start"], lesson.args["steps"], lesson.subject.as_a(Chain).P
    mu = Name(f"{lesson.letter('μ', 'ν')}_{{{n}}}", lesson.record.value)
    steps = counted(n, "step")
    yield say("The chain starts {}. Find its distribution after {}.", starting(start), steps)
    if not n:
        yield say("With no step the chain stays where it is.")
    elif lesson.focus:
        yield from arriving(lesson, mu.at(*lesson.focus), P, start, n, lesson.focus[0])
    else:
        yield from carrying_forward(lesson, P, start, n)
    yield from lesson.answer(mu.letter)
