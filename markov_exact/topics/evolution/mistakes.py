"""Powers of P and the distribution after some steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import matmul

from markov_exact.algebra.elementary import exp
from markov_exact.algebra.linear import matrix_power, row_times_power
from markov_exact.marking.attempts import mapped
from markov_exact.marking.bounds import DISTRIBUTION
from markov_exact.marking.slips import (
    MAX_ITERATES_SHOWN,
    adds_up,
    column_of,
    iterate_steps,
    matrix_step,
    one_step_on,
    with_roots,
)
from markov_exact.marking.steps import Slip, Step, answer
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say

_ADDS_UP = adds_up("∑_s μ(s) = 1")
_power = partial(Step, satisfies=[adds_up("∑_t P(s, t) = 1")], bounds=DISTRIBUTION)


def power(result: Result) -> Iterator[Step]:
    P, n = result.question.subject.as_a(Chain).P, result.question.args["steps"]
    if not isinstance(n, int) or n < 2:
        yield with_roots(result, answer(result, name="answer" if isinstance(n, int) else "P^{n}"))
        return
    yield matrix_step("P", P)
    words = say("you raise each entry of $P$ to the power {}", n)
    slips = [Slip("elementwise-power", words, lambda *_: P.map(lambda x: x**n))]
    if n > MAX_ITERATES_SHOWN:
        yield _power(f"P^{{{n}}}", lambda P: matrix_power(P, n), ("P",), slips)
        return
    for k in range(2, n + 1):
        before = f"P^{{{k - 1}}}" if k > 2 else "P"
        yield _power(f"P^{{{k}}}", matmul, (before, "P"), slips * (k == n), aliases=("P" * k,))


def distribution(result: Result) -> Iterator[Step]:
    question = result.question
    P, start, n = question.subject.as_a(Chain).P, question.args["start"], question.args["steps"]
    if not isinstance(n, int):
        yield with_roots(result, answer(result, column_of(result, "power"), name="μ_{n}"))
        return
    yield matrix_step("P", P)
    if n > MAX_ITERATES_SHOWN:
        name = f"μ_{{{n}}}"
        yield _power(name, lambda P: row_times_power(start, P, n), ("P",), satisfies=[_ADDS_UP])
        return
    steps = iterate_steps(
        "μ", start, matmul, n, ("P",), bounds=DISTRIBUTION, equations=one_step_on(P)
    )
    for k, step in enumerate(steps):
        yield replace(step, satisfies=[_ADDS_UP], aliases=(f"x{k}", f"pi{k}", f"p{k}"))


def transition_at(result: Result) -> Iterator[Step]:
    G, t = result.question.subject.as_a(ContinuousChain).G, result.question.args["time"]
    words = say("you take the exponential of each entry of $Gt$, which is not $exp(Gt)$")
    slip = Slip("elementwise-power", words, lambda: mapped(G, lambda x: exp(x * t)))
    yield with_roots(
        result, answer(result, slip, name="P_{t}", satisfies=[adds_up("∑_u P(s, u) = 1")])
    )


def continuous_distribution(result: Result) -> Iterator[Step]:
    slip = column_of(result, "transition_at")
    yield with_roots(result, answer(result, slip, satisfies=[_ADDS_UP]))
