"""Gain and bias: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from markov_exact.algebra.matrices import Vector
from markov_exact.marking.slips import fixed_point, for_each
from markov_exact.marking.steps import Step, answer, given, instead
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.cases import Cases
from markov_exact.topics.average.theory import Average
from markov_exact.topics.optimal.theory import Optimum
from markov_exact.topics.stationary.mistakes import stationary_step


def _shares(result: Result, work: Average) -> list[Step]:
    """The stationary distribution, if there is just one, and the chain and rewards behind it."""
    P, closed = work.classification.chain.P, work.classification.closed
    own = [given("P^{π}", P), given("r^{π}", work.r)]
    if not closed[1:]:
        own.append(replace(stationary_step(result, "P^{π}", P, closed[0]), aliases=("d", "μ")))
    return own


def gain(result: Result[Average | Cases[Optimum]]) -> Iterator[Step]:
    g = result.value
    assert isinstance(g, Mapping)
    slips, others = [], list[Step]()
    if isinstance(work := result.record, Average):
        others = _shares(result, work)
        mean = Vector.constant(g, work.r.total() / len(g))
        words = say("you weight the states equally, in place of by their long-run shares")
        slips = [instead("other-quantity", words, mean)]
    shorthand = for_each(g) if len(set(g.values())) == 1 else None
    yield answer(result, *slips, name="g", shorthand=shorthand, others=others.copy)


def bias(result: Result[Average]) -> Iterator[Step]:
    work = result.record
    h, P = work.h, work.classification.chain.P
    slips = (
        instead(
            "other-quantity",
            say("you give relative values with 0 at {}, where the bias has long-run mean 0", s),
            h - Vector.constant(h, h[s]),
        )
        for s in h
    )
    equality = fixed_point("h = r - g + Ph", lambda x: work.r - work.g + P @ x)
    yield given("g", work.g, others=_shares(result, work).copy)
    yield Step("h", lambda: h, (), slips, [equality])
