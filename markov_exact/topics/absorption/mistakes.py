"""The fundamental matrix and what follows from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import matmul

from markov_exact.algebra.linear import inverse
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.marking.bounds import AT_LEAST_ONE, DISTRIBUTION, NONNEGATIVE, PROBABILITY
from markov_exact.marking.slips import (
    adds_up,
    complement,
    fixed_point,
    identity_minus,
    inverse_step,
    matrix_step,
    unconverged,
)
from markov_exact.marking.steps import Slip, Step, given
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.absorption.theory import (
    Absorption,
    AbsorptionTime,
    AbsorptionVariance,
    Fundamental,
    variance_from,
)


def visits(Q: Matrix, more: Iterable[Slip] = ()) -> Iterator[Step]:
    """Q, I - Q and N."""
    I = Matrix.identity(Q.labels)
    yield matrix_step("Q", Q, bounds=PROBABILITY)
    bare = Slip("missing-identity", say("you invert $Q$ in place of $I - Q$"), lambda Q: Q)
    yield Step("I - Q", identity_minus, ("Q",), [bare])
    words = say("you do not count time 0, and so use $N - I$ for $N$")
    yield inverse_step(
        "N",
        "I - Q",
        chain([Slip("off-by-one-step", words, lambda A: inverse(A) - I)], more),
        satisfies=[fixed_point("N = I + QN", lambda N: I + Q @ N)],
        aliases=("(I - Q)^-1", "F"),
        bounds=NONNEGATIVE,
    )


def fundamental(result: Result[Fundamental]) -> Iterator[Step]:
    Q = result.record.form.Q
    I, method = Matrix.identity(Q.labels), say("the sum $I + Q + Q^{2} + …$")
    return visits(Q, unconverged(result, method, I, lambda N: I + Q @ N, len(Q.labels)))


def absorption(result: Result[Absorption]) -> Iterator[Step]:
    Q, R = result.record.form.Q, result.record.R
    first, *others = visits(Q)
    yield from (first, given("R", R, bounds=PROBABILITY), *others)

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
    equalities = [fixed_point("B = R + QB", lambda B: R + Q @ B), adds_up("∑_j B(i, j) = 1")]
    yield Step(
        "B", matmul, ("N", "R"), slips, equalities, ("NR", "(I - Q)^-1 R"), bounds=DISTRIBUTION
    )


def absorption_time(result: Result[AbsorptionTime]) -> Iterator[Step]:
    Q = result.record.form.Q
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
    equalities = [fixed_point("t = 1 + Qt", lambda t: ones + Q @ t)]
    yield Step(
        "t", Matrix.row_sums, ("N",), slips, equalities, ("N1", "tau", "τ"), bounds=AT_LEAST_ONE
    )


def absorption_time_variance(result: Result[AbsorptionVariance]) -> Iterator[Step]:
    yield from absorption_time(result)
    words = say("you give the mean of the square, and do not subtract $t^{2}$")
    yield Step(
        "variance",
        lambda N, t: variance_from(t, N @ t),
        ("N", "t"),
        [Slip("second-moment", words, lambda N, t: N @ t * 2 - t)],
        aliases=("var",),
        bounds=NONNEGATIVE,
    )
