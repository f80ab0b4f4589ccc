"""Passage times, returns and visits."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar, total
from markov_exact.marking.attempts import mapped
from markov_exact.marking.bounds import AT_LEAST_ONE, NONNEGATIVE
from markov_exact.marking.slips import (
    adds_up,
    complement,
    fixed_point,
    identity_minus,
    inverse_step,
    reciprocal,
)
from markov_exact.marking.steps import Slip, Step, answer, given, instead
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.continuous.mistakes import of_jumps
from markov_exact.topics.passage.theory import Passage, ReturnTimes, Visits, return_times
from markov_exact.topics.stationary.mistakes import to_stationary


def ergodic_fundamental(result: Result) -> Iterator[Step]:
    def shifted(P: Matrix, pi: Vector) -> Matrix:
        return identity_minus(P) + Matrix(dict.fromkeys(P.labels, pi))

    yield from to_stationary(result)
    yield Step("I - P + 𝟏π", shifted, ("P", "π"), aliases=("I - P + W", "I - P + Π"))
    yield inverse_step("Z", "I - P + 𝟏π", satisfies=[adds_up("∑_t Z(s, t) = 1")])


def kemeny(result: Result) -> Iterator[Step]:
    def trace(Z: Matrix) -> Scalar:
        return total(Z[s, s] for s in Z.labels)

    yield from ergodic_fundamental(result)
    words = say("you count a return where the state drawn is the start, which takes 0 steps here")
    slips = [Slip("off-by-one-step", words, trace)]
    yield Step("K", lambda Z: trace(Z) - 1, ("Z",), slips, bounds=NONNEGATIVE)


def mean_first_passage(result: Result[Passage]) -> Iterator[Step]:
    if result.record.potential is None:
        return
    P = result.record.chain.P

    def passage(Z: Matrix, pi: Vector) -> Matrix:
        return Matrix({s: {t: (Z[t, t] - Z[s, t]) / pi[t] for t in pi} for s in pi})

    def first_step(M: Matrix) -> Matrix:
        ahead = P @ M
        return Matrix({s: {t: 1 + ahead[s, t] for t in P.labels if t != s} for s in P.labels})

    yield from ergodic_fundamental(result)
    returns = Slip(
        "off-by-one-step",
        say("you put the return times on the diagonal, where time 0 counts and gives 0"),
        lambda Z, pi: passage(Z, pi) + Matrix({s: {s: 1 / pi[s]} for s in pi}),
    )
    equality = fixed_point('M(s, t) = 1 + ∑_u P(s, u) M(u, t) " for " s ≠ t', first_step)
    yield Step("M", passage, ("Z", "π"), [returns], [equality], bounds=NONNEGATIVE)


def mean_return_time(result: Result) -> Iterator[Step]:
    if steps := to_stationary(result):
        yield from steps
        slip = Slip("missing-inverse", say("you give $π(s)$ in place of $1/π(s)$"), lambda pi: pi)
        inverted = partial(mapped, leaf=reciprocal)
        yield Step("m", inverted, ("π",), [slip], aliases=("1/π",), bounds=AT_LEAST_ONE)


def continuous_mean_return_time(result: Result[ReturnTimes]) -> Iterator[Step]:
    stay, found = result.record.stay, result.record.distributions
    as_discrete = say("you give $1/π(s)$, as in discrete time")

    def away(pi: Vector) -> Vector[Entry]:
        return return_times(pi, {s: x * (1 - pi[s]) for s, x in stay.items()})

    slips = [
        Slip("other-quantity", as_discrete, partial(return_times, stay=dict.fromkeys(stay, ONE))),
        Slip("off-by-one-step", say("you leave out the stay in the state itself"), away),
        of_jumps(result),
    ]
    yield given("π", found.within_classes.on(result.record.times))
    yield Step("m", partial(return_times, stay=stay), ("π",), slips, bounds=NONNEGATIVE)


def return_probability(result: Result) -> Iterator[Step]:
    yield answer(result, complement(say("you give the chance of never returning"), result.value))


def expected_visits(result: Result[Visits]) -> Iterator[Step]:
    later = {
        s: {t: x - ONE if s == t and isinstance(x, Scalar) else x for t, x in row.items()}
        for s, row in result.record.visits.rows()
    }
    yield answer(result, instead("off-by-one-step", say("you do not count time 0"), Matrix(later)))
