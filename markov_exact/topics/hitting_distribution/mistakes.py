"""The distribution of a hitting time: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.matrices import Vector
from markov_exact.marking.slips import by_columns
from markov_exact.marking.steps import Step, answer, instead
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.events.mistakes import NOT_THE_SQUARE
from markov_exact.topics.hitting_distribution.theory import (
    ConditionalTime,
    GeneratingFunction,
    HittingVariance,
)


def hitting_time_variance(result: Result[HittingVariance]) -> Iterator[Step]:
    work = result.record
    yield answer(
        result, instead("second-moment", NOT_THE_SQUARE, Vector({**work.variance, **work.second}))
    )


def conditional_hitting_time(result: Result[ConditionalTime]) -> Iterator[Step]:
    work = result.record
    words = say("you do not divide by the probability of a hit")
    yield answer(result, instead("not-normalized", words, work.y.on(work.time.labels)))


def hitting_time_generating_function(result: Result[GeneratingFunction]) -> Iterator[Step]:
    work = result.record
    yield answer(
        result,
        by_columns(result),
        instead("off-by-one-step", say("you count the start as a step"), work.G * work.z),
        name="G",
    )
