"""What goes wrong in a hand calculation on a branching process."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.marking.bounds import ANY, PROBABILITY, Bounds
from markov_exact.marking.steps import Slip, Step, answer, given, instead
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.branching import theory
from markov_exact.topics.branching.theory import Found


def steps(
    result: Result[Found], *slips: Slip, name: str = "answer", bounds: Bounds = ANY
) -> Iterator[Step]:
    """The mean number of children, and then the answer."""
    question, x = result.question, result.record.offspring
    if x.process.founders > 1:
        alone = question.quantity.exact(replace(x.process, founders=1), **question.args)
        words = say("you follow the line of only one founder")
        slips = (instead("other-quantity", words, alone.value), *slips)
    yield given("m", x.mean, aliases=("μ", "mean"))
    yield answer(result, *slips, name=name, bounds=bounds)


def extinction_probability(result: Result[Found]) -> Iterator[Step]:
    slips = []
    if result.question.args["steps"] is None:
        first = theory.generating_function(result.record.offspring.process, 1, ZERO).value
        slips = [
            instead("other-quantity", say("you take the root 1, and not the least one"), ONE),
            instead("other-quantity", say("you count only extinction in one step"), first),
        ]
    return steps(result, *slips, name="q", bounds=PROBABILITY)


def total_progeny(result: Result[Found]) -> Iterator[Step]:
    if not isinstance(x := result.value, Scalar):
        return steps(result)
    others = x - result.record.offspring.process.founders
    words = say("you leave the founders out of the count")
    return steps(result, instead("other-quantity", words, others))
