"""Distances from stationarity, the mixing time, Dobrushin's coefficient and entropy."""

from __future__ import annotations

from markov_exact.algebra.linear import matrix_power
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, Rational, Scalar
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Block, Maths, Paragraph, Steps, equation, say, table
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Name, added
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, about, counted, starting
from markov_exact.theory.deciding import absolute
from markov_exact.topics.mixing.theory import (
    Distances,
    Entropy,
    Mixing,
    RowDistances,
    distance,
    entropy,
    first_distributions,
    furthest,
)
from markov_exact.topics.stationary.explain import finding_pi

MAX_STEPS_RETRACED = 200
MAX_PAIRS_LISTED = 15


def _origin(start: Vector | None) -> Paragraph:
    return say("from the worst start") if start is None else say("for a start {}", starting(start))


def _defining_distance(lesson: Lesson, work: Distances | Mixing) -> Steps:
    pi = lesson.notation.stationary
    yield from finding_pi(lesson, work.chain, work.pi)
    gaps = "max_i (1/2) ∑_j |P^n(i, j)" if work.start is None else "(1/2) ∑_j |Pr(X_n = j)"
    yield say(f"The total-variation distance at time $n$ is $d(n) = {gaps} - {pi}(j)|$.")


def _halving(lesson: Lesson, name: str, mu: Vector, nu: Vector) -> Block:
    gaps = [absolute(x, lesson.domain) for x in (mu - nu).values() if x]
    d = distance(mu, nu, lesson.domain)
    terms = [Exact(ONE / 2) * added(gaps)] * (0 < len(gaps) <= 8 and is_short(gaps, 24))
    return equation(Name(name, d), *terms, d, decimal=True)


def _at_step(lesson: Lesson, n: int, distributions: Matrix, pi: Vector) -> Steps:
    """The distribution that is furthest from π at time n, and its distance."""
    s, worst = furthest(distributions, pi, lesson.domain)
    distribution = distributions.full_row(s)
    origin = say(" the worst start is {}, and", s) if distributions.labels[1:] else say("")
    if len(pi) <= MAX_STATES_SHOWN and is_short(distribution.values(), 24):
        yield say(f"At time {n}{{}} the two distributions are", origin)
        rows = ((f"Time {n}", distribution), (Maths(lesson.notation.stationary), pi))
        yield table(["State", *pi], ([name, *v.values()] for name, v in rows))
        yield _halving(lesson, f"d({n})", distribution, pi)
    else:
        yield say(f"At time {n}{{}} the distance is {{}}.", origin, about(worst))


def total_variation(lesson: Lesson[Distances]) -> Steps:
    work = lesson.record
    n = len(work.d) - 1
    yield say(
        "Find the total-variation distance from the stationary distribution for up to {}, {}.",
        *(counted(n, "step"), _origin(work.start)),
    )
    yield from _defining_distance(lesson, work)
    yield from _at_step(lesson, n, work.last, work.pi)
    if n:
        yield say("The earlier times go in the same way. The distance never rises.")
    yield from lesson.answer("d")


def mixing_time(lesson: Lesson[Mixing]) -> Steps:
    work = lesson.record
    yield say(
        "Find the first time at which the chain is within the total-variation distance {} of its "
        "stationary distribution, {}.",
        *(work.epsilon, _origin(work.start)),
    )
    yield from _defining_distance(lesson, work)
    yield say("It never rises, so we need the step at which it falls to {} or below.", work.epsilon)
    is_retraced = work.time <= MAX_STEPS_RETRACED and len(work.pi) <= MAX_STATES_SHOWN
    if not is_retraced:
        yield say("Double $n$ until the distance is small enough, and then halve the interval.")
    else:
        first = first_distributions(work.chain, work.start)
        for n in range(max(work.time - 1, 0), work.time + 1):
            yield from _at_step(lesson, n, first @ matrix_power(work.chain.P, n), work.pi)
        yield say(f"So the distance is first at most {{}} at time {work.time}.", work.epsilon)
    yield from lesson.answer(lesson.letter("τ", "n"))


def dobrushin(lesson: Lesson[RowDistances]) -> Steps:
    work = lesson.record
    P, delta = work.chain.P, lesson.letter("δ", "τ")
    yield say("Find Dobrushin's coefficient of the chain.")
    yield say(
        f"The coefficient is the largest total-variation distance between two "
        f"{lesson.notation.row}s of $P$:"
    )
    yield Maths(f"{delta} = max_{{i, j}} (1/2) ∑_l |P(i, l) - P(j, l)|")
    if 1 < len(work.distances) <= MAX_PAIRS_LISTED:
        yield table(["States", "Distance"], ([[*pair], d] for pair, d in work.distances.items()))
    widest = [pair for pair, d in work.distances.items() if d == work.coefficient][:1]
    for s, t in widest:
        yield say("The largest is that between {} and {}:", s, t)
        yield _halving(lesson, delta, P.full_row(s), P.full_row(t))
    yield from lesson.answer(delta)
    if work.coefficient == 1:
        yield say(
            "Two states have no next state in common, so one step need not bring distributions "
            "closer."
        )
    else:
        yield say(
            "So each step multiplies the distance between any two distributions by at most this."
        )


def _unit(base: Scalar) -> Paragraph:
    if not isinstance(base, Rational):
        return say("in nats")
    return say("in bits") if base == 2 else say("with logarithms to the base {}", base)


def entropy_rate(lesson: Lesson[Entropy]) -> Steps:
    work = lesson.record
    P, pi, H = work.chain.P, lesson.notation.stationary, lesson.letter("H", "η")
    yield say("Find the entropy rate of the chain, {}.", _unit(work.base))
    yield from finding_pi(lesson, work.chain, work.pi)
    yield say("Each state has the entropy of its next step, and the rate is the mean of these:")
    yield Maths(f'{H}(i) = -∑_j P(i, j) log P(i, j) " and " {H} = ∑_i {pi}(i) {H}(i)')
    if len(P.labels) <= MAX_STATES_SHOWN:
        yield table(
            ["State", say(f"${pi}(i)$"), say(f"${H}(i)$")],
            (
                [s, x, equation(entropy(P, Vector({s: ONE}), work.base), decimal=True)]
                for s, x in work.pi.items()
                if x
            ),
        )
    yield from lesson.answer(H)
