"""Passage times, the long run, events and moments."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import total
from markov_exact.marking.attempts import mapped
from markov_exact.marking.steps import Slip, Step, answer, given, instead, worked
from markov_exact.marking.topics.common import (
    adds_up,
    by_columns,
    complement,
    fixed_point,
    identity_minus,
    inverse_step,
    reciprocal,
    unconverged,
)
from markov_exact.marking.topics.evolution import stationary_step
from markov_exact.models.chains import Chain
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.structure import classify

_NOT_THE_SQUARE = say("you give the mean of the square, and do not subtract the square of the mean")


def _to_stationary(result: Result) -> list[Step]:
    """P and π; nothing unless the law is unique."""
    subject = result.question.subject
    if not isinstance(subject, Chain) or len(closed := classify(subject).closed) > 1:
        return []
    return [given("P", subject.P), stationary_step(result, "P", subject.P, closed[0])]


def _to_potential(result: Result) -> Iterator[Step]:
    def shifted(P: Matrix, pi: Vector) -> Matrix:
        return identity_minus(P) + Matrix(dict.fromkeys(P.labels, pi))

    yield from _to_stationary(result)
    yield Step("I - P + 𝟏π", shifted, ("P", "π"), aliases=("I - P + W", "I - P + Π"))
    yield inverse_step("Z", "I - P + 𝟏π", laws=[adds_up("∑_t Z(s, t) = 1")])


@worked("ergodic_fundamental")
def ergodic_fundamental(result: Result) -> Iterator[Step]:
    return _to_potential(result)


@worked("kemeny")
def kemeny(result: Result) -> Iterator[Step]:
    def trace(Z: Matrix) -> Any:
        return total(Z[s, s] for s in Z.labels)

    yield from _to_potential(result)
    words = say("you count a return where the state drawn is the start, which takes 0 steps here")
    yield Step("K", lambda Z: trace(Z) - 1, ("Z",), [Slip("off-by-one-step", words, trace)])


@worked("mean_first_passage")
def mean_first_passage(result: Result) -> Iterator[Step]:
    if result.record.potential is None:
        return
    P = result.record.chain.P

    def passage(Z: Matrix, pi: Vector) -> Matrix:
        return Matrix({s: {t: (Z[t, t] - Z[s, t]) / pi[t] for t in pi} for s in pi})

    def first_step(M: Matrix) -> Matrix:
        ahead = P @ M
        return Matrix({s: {t: 1 + ahead[s, t] for t in P.labels if t != s} for s in P.labels})

    yield from _to_potential(result)
    returns = Slip(
        "off-by-one-step",
        say("you put the return times on the diagonal, where time 0 counts and gives 0"),
        lambda Z, pi: passage(Z, pi) + Matrix({s: {s: 1 / pi[s]} for s in pi}),
    )
    law = fixed_point('M(s, t) = 1 + ∑_u P(s, u) M(u, t) " for " s ≠ t', first_step)
    yield Step("M", passage, ("Z", "π"), [returns], [law])


@worked("mean_return_time")
def mean_return_time(result: Result) -> Iterator[Step]:
    if steps := _to_stationary(result):
        yield from steps
        slip = Slip("missing-inverse", say("you give $π(s)$ in place of $1/π(s)$"), lambda pi: pi)
        yield Step("m", partial(mapped, leaf=reciprocal), ("π",), [slip])


@worked("return_probability")
def return_probability(result: Result) -> Iterator[Step]:
    yield answer(result, complement(say("you give the chance of never returning"), result.value))


@worked("expected_visits")
def expected_visits(result: Result) -> Iterator[Step]:
    N: Any = result.value
    later = {
        s: {t: x if isinstance(x, Infinity) else x - (s == t) for t, x in row.items()}
        for s, row in N.rows()
    }
    yield answer(result, instead("off-by-one-step", say("you do not count time 0"), Matrix(later)))


@worked("hitting_time_variance")
def hitting_time_variance(result: Result) -> Iterator[Step]:
    work = result.record
    yield answer(
        result, instead("second-moment", _NOT_THE_SQUARE, Vector({**work.variance, **work.second}))
    )


@worked("conditional_hitting_time")
def conditional_hitting_time(result: Result) -> Iterator[Step]:
    work = result.record
    words = say("you do not divide by the probability of a hit")
    yield answer(result, instead("not-normalized", words, work.y.on(work.time.labels)))


@worked("hitting_time_generating_function")
def hitting_time_generating_function(result: Result) -> Iterator[Step]:
    work = result.record
    yield answer(
        result,
        by_columns(result),
        instead("off-by-one-step", say("you count the start as a step"), work.G * work.z),
        name="G",
    )


@worked("hitting_time_distribution", "mean", "covariance")
def sums_along_paths(result: Result) -> Iterator[Step]:
    yield answer(result, by_columns(result))


@worked("variance")
def variance(result: Result) -> Iterator[Step]:
    second = instead("second-moment", _NOT_THE_SQUARE, result.record.means.get("fg"))
    yield answer(result, by_columns(result), second)


@worked("probability")
def probability(result: Result) -> Iterator[Step]:
    joint = result.record.joint.probability
    yield answer(
        result,
        by_columns(result),
        complement(say("you give the probability that the event fails"), result.value),
        instead(
            "not-normalized", say("you do not divide by the probability of what is given"), joint
        ),
    )


def _in_each_row(pi: Vector) -> Matrix:
    return Matrix(dict.fromkeys(pi, pi))


@worked("limit", "time_average")
def limit(result: Result) -> Iterator[Step]:
    subject, work = result.question.subject, result.record
    value, start = work.value, work.start
    slips: Any = ()
    if isinstance(subject, Chain):
        first = Matrix.identity(subject.states) if start is None else start
        method = say("the powers of $P$" if start is None else "$μ ← μP$")
        slips = unconverged(result, method, first, lambda x: x @ subject.P, len(subject.states))
    more: dict[str, Any] = {"laws": [adds_up('"total" = 1')], "is_scaled": True}
    if start is None and len(work.laws.laws) == 1:  # then one row says it all
        more["shorthand"] = partial(dict.fromkeys, subject.states)
    if steps := _to_stationary(result):
        yield from steps
        rows: Any = _in_each_row if start is None else (lambda pi: pi)
        yield Step("answer", rows, ("π",), slips, **more)
    else:
        yield Step("answer", lambda: value, (), slips, **more)


@worked("spectral_gap")
def spectral_gap(result: Result) -> Iterator[Step]:
    yield answer(
        result, complement(say("you give the eigenvalue, in place of 1 less it"), result.value)
    )


@worked("quasi_stationary")
def quasi_stationary(result: Result) -> Iterator[Step]:
    yield answer(result, is_scaled=True)
