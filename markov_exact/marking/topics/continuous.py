"""Continuous time, where the commonest slip is to answer for the jump chain."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from markov_exact.algebra.elementary import exp
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, ZERO
from markov_exact.marking.attempts import mapped
from markov_exact.marking.steps import Law, Slip, Step, answer, instead, worked
from markov_exact.marking.topics.common import adds_up, column_of
from markov_exact.models.chains import ContinuousChain
from markov_exact.questions.question import Result, ask
from markov_exact.solutions.blocks import say
from markov_exact.theory.continuous import jump_chain


def _of_jumps(result: Result) -> Slip:
    question = result.question
    jumps = jump_chain(question.subject)
    words = say("you answer for the jump chain, and so ignore how long each stay lasts")
    return Slip(
        "jump-chain", words, lambda: ask(jumps, question.quantity.name, question.args).solve().value
    )


@worked("stationary", on=ContinuousChain)
def stationary(result: Result) -> Iterator[Step]:
    G = result.question.subject.G
    uniform, zero = (Vector.constant(G.labels, x) for x in (ONE / len(G.labels), ZERO))
    backwards = instead("transposed", say("you solve $Gπ = 0$ in place of $πG = 0$"), uniform)
    laws = [Law("πG = 0", lambda pi: (pi @ G, zero)), adds_up("∑_s π(s) = 1")]
    yield answer(result, backwards, _of_jumps(result), name="π", laws=laws, is_scaled=True)


@worked("hitting_time", "absorption_time", on=ContinuousChain)
def times(result: Result) -> Iterator[Step]:
    G, free = result.question.subject.G, result.record.Q.labels

    def sides(k: Any) -> tuple[Vector, Vector]:
        return G.block(free) @ k.on(free), Vector.constant(free, -ONE)

    yield answer(result, _of_jumps(result), name="k", laws=[Law("Gk = -1", sides)])


@worked("transition_at")
def transition_at(result: Result) -> Iterator[Step]:
    G, t = result.question.subject.G, result.question.args["time"]
    words = say("you take the exponential of each entry of $Gt$, which is not $exp(Gt)$")
    slip = Slip("elementwise-power", words, lambda: mapped(G, lambda x: exp(x * t)))
    yield answer(result, slip, laws=[adds_up("∑_u P(s, u) = 1")])


@worked("distribution", on=ContinuousChain)
def distribution(result: Result) -> Iterator[Step]:
    yield answer(result, column_of(result, "transition_at"), laws=[adds_up("∑_s μ(s) = 1")])
