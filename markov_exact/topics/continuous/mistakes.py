"""Continuous time, where the commonest slip is to answer for the jump chain."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.matrices import Vector
from markov_exact.marking.steps import Equality, Slip, Step, answer, instead
from markov_exact.models.chains import ContinuousChain
from markov_exact.questions.question import Result, ask
from markov_exact.solutions.blocks import say
from markov_exact.theory.derived_chains import jump_chain
from markov_exact.topics.continuous.theory import DiscountedValue


def of_jumps(result: Result) -> Slip:
    question = result.question
    jumps = jump_chain(question.subject.as_a(ContinuousChain))
    words = say("you answer for the jump chain, and so ignore how long each stay lasts")
    name, args = question.quantity.name, question.args
    return Slip("jump-chain", words, lambda *_: ask(jumps, name, args).solve().value)


def discounted_value(result: Result[DiscountedValue]) -> Iterator[Step]:
    work, G = result.record, result.question.subject.as_a(ContinuousChain).G

    def sides(V: Vector) -> tuple[Vector, Vector]:
        return V * work.rate, work.function + G @ V

    staying = say("you value each state as if the chain stayed there for ever")
    slip = instead("other-quantity", staying, work.function * (1 / work.rate))
    yield answer(result, slip, name="V", satisfies=[Equality("αV = f + GV", sides)])
