"""A finite horizon: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.values import Value
from markov_exact.marking.attempts import Table
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.steps import Step, answer, instead
from markov_exact.models.processes import DecisionProcess
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.optimal.mistakes_in_policies import without_forced


def finite_horizon_policy(result: Result) -> Iterator[Step]:
    mdp = result.question.model.as_a(DecisionProcess)
    best = result.value
    assert isinstance(best, dict)

    def nearest(attempt: Table, comparer: Comparer) -> Value:
        return {t: without_forced(mdp, own, attempt.get(t, {})) for t, own in best.items()}

    backwards = dict(zip(best, reversed(best.values()), strict=True))
    slip = instead("reordered", say("you count the steps to go, in place of the time"), backwards)
    yield answer(result, slip, order="any", nearest=nearest)
