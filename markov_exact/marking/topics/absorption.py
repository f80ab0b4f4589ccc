"""The fundamental matrix and what follows from it, and first-step analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import matmul
from typing import Any

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.linear import inverse
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO
from markov_exact.marking.attempts import mapped
from markov_exact.marking.steps import Slip, Step, given, instead, worked
from markov_exact.marking.topics.common import (
    adds_up,
    complement,
    fixed_point,
    identity_minus,
    inverse_step,
    matrix_step,
    unconverged,
)
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.evaluation import expectation


def visits(Q: Matrix, more: Iterable[Slip] = ()) -> Iterator[Step]:
    """Q, I - Q and N."""
    I = Matrix.identity(Q.labels)
    yield matrix_step("Q", Q)
    bare = Slip("missing-identity", say("you invert $Q$ in place of $I - Q$"), lambda Q: Q)
    yield Step("I - Q", identity_minus, ("Q",), [bare])
    words = say("you do not count time 0, and so use $N - I$ for $N$")
    yield inverse_step(
        "N",
        "I - Q",
        chain([Slip("off-by-one-step", words, lambda A: inverse(A) - I)], more),
        laws=[fixed_point("N = I + QN", lambda N: I + Q @ N)],
        aliases=("(I - Q)^-1", "F"),
    )


@worked("fundamental")
def fundamental(result: Result) -> Iterator[Step]:
    Q = result.record.form.Q
    I, method = Matrix.identity(Q.labels), say("the sum $I + Q + Q^{2} + …$")
    return visits(Q, unconverged(result, method, I, lambda N: I + Q @ N, len(Q.labels)))


@worked("absorption")
def absorption(result: Result) -> Iterator[Step]:
    Q, R = result.record.form.Q, result.record.R
    first, *others = visits(Q)
    yield from (first, given("R", R), *others)

    def backwards(N: Matrix, R: Matrix) -> Matrix | None:
        if len(R.columns) != len(R.labels):
            return None
        as_states = dict(zip(R.columns, R.labels, strict=True))
        product = R @ Matrix({c: N.row(s) for c, s in as_states.items()}, N.columns)
        return Matrix(
            {s: {c: product[s, t] for c, t in as_states.items()} for s in R.labels}, R.columns
        )

    slips = chain(
        [
            Slip("wrong-product-order", say("you multiply $RN$ in place of $NR$"), backwards),
            complement(say("you give the chance of not ending there"), result.value),
        ],
        unconverged(result, say("$B ← R + QB$ from 0"), R * 0, lambda B: R + Q @ B, len(R.columns)),
    )
    laws = [fixed_point("B = R + QB", lambda B: R + Q @ B), adds_up("∑_j B(i, j) = 1")]
    yield Step("B", matmul, ("N", "R"), slips, laws, ("NR",))


def _time(Q: Matrix) -> Iterator[Step]:
    yield from visits(Q)
    ones = Vector.constant(Q.labels, ONE)
    slips = [
        Slip(
            "transposed",
            say("you add up the columns of $N$ in place of its rows"),
            lambda N: ones @ N,
        ),
        Slip("off-by-one-step", say("you count one step too many"), lambda N: N @ ones + ones),
    ]
    laws = [fixed_point("t = 1 + Qt", lambda t: ones + Q @ t)]
    yield Step("t", Matrix.row_sums, ("N",), slips, laws, ("N1", "tau", "τ"))


@worked("absorption_time")
def absorption_time(result: Result) -> Iterator[Step]:
    return _time(result.record.form.Q)


@worked("absorption_time_variance")
def absorption_time_variance(result: Result) -> Iterator[Step]:
    yield from _time(result.record.time.form.Q)
    words = say("you give the mean of the square, and do not subtract $t^{2}$")
    yield Step(
        "variance",
        lambda N, t: N @ t * 2 - t - t.map(lambda x: x**2),
        ("N", "t"),
        [Slip("second-moment", words, lambda N, t: N @ t * 2 - t)],
        aliases=("var",),
    )


@worked("hitting_probability")
def hitting_probability(result: Result) -> Iterator[Step]:
    work = result.record
    P, h, Q = work.chain.P, work.h, work.Q
    free = [s for s in P.labels if s not in work.target and s not in work.avoid]
    yield from visits(Q)
    yield given("b", work.b)

    def ahead(x: Vector) -> Vector:
        return Vector({**h, **(P @ x).on(free)})

    on_target = Vector.constant(work.target, ONE).on(P.labels)
    again = say(
        "you do not count time 0, and so ask for a return where the chain starts in the target"
    )
    slips = chain(
        [
            complement(say("you give the chance of missing the target"), h),
            Slip("off-by-one-step", again, lambda *_: P @ h),
        ],
        unconverged(result, say("$h ← Ph$"), on_target, ahead),
    )
    law = fixed_point('h = Ph " off the target, and 1 on it"', ahead)
    yield Step("h", lambda N, b: Vector({**h, **(N @ b)}), ("N", "b"), slips, [law])


@worked("hitting_time")
def hitting_time(result: Result) -> Iterator[Step]:
    work = result.record
    P, k, Q = work.chain.P, work.k, work.Q
    yield from visits(Q)

    def plus_one(x: Any) -> Any:
        return x if isinstance(x, Infinity) else x + 1

    def ahead(x: Vector) -> Vector:
        return Vector({**k, **(work.cost + Q @ x.on(Q.labels))})

    def returning(*_: object) -> Vector[Any]:
        return Vector({s: plus_one(expectation(P.row(s), k, "")) for s in P.labels})

    later = mapped(k, plus_one)
    slips = [
        instead("off-by-one-step", say("you count the start as a step"), later),
        instead(
            "off-by-one-step",
            say("you count one step too many"),
            Vector({**later, **dict.fromkeys(work.target, ZERO)}),
        ),
        Slip(
            "off-by-one-step",
            say("you give the time to return where the chain starts in the target"),
            returning,
        ),
    ]
    law = fixed_point('k = 1 + Pk " off the target, and 0 on it"', ahead)
    yield Step("k", lambda N: Vector({**k, **(N @ work.cost)}), ("N",), slips, [law], ("m", "t"))
