"""Events and moments: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.closed_forms.expressions import plus, times
from markov_exact.algebra.scalars import ONE
from markov_exact.marking.bounds import PROBABILITY
from markov_exact.marking.slips import by_columns
from markov_exact.marking.steps import Step, answer, instead
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.events.theory import EventProbability, Moments, TimedProbability

NOT_THE_SQUARE = say("you give the mean of the square, and do not subtract the square of the mean")


def variance(result: Result[Moments]) -> Iterator[Step]:
    second = instead("second-moment", NOT_THE_SQUARE, result.record.means.get("fg"))
    yield answer(result, by_columns(result), second)


def probability(result: Result[EventProbability | TimedProbability]) -> Iterator[Step]:
    work = result.record
    fails = say("you give the probability that the event fails")
    undivided = say("you do not divide by the probability of what is given")
    yield answer(
        result,
        *([by_columns(result)] if isinstance(work, EventProbability) else []),
        instead("complement", fails, plus(ONE, times(-ONE, work.probability))),
        instead("not-normalized", undivided, work.undivided),
        bounds=PROBABILITY,
    )
