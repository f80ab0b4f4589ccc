"""Limits, time averages and long-run means: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.values import Value
from markov_exact.marking.bounds import DISTRIBUTION
from markov_exact.marking.slips import adds_up, for_each, unconverged
from markov_exact.marking.steps import Options, Slip, Step, given, instead
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.continuous.mistakes import of_jumps
from markov_exact.topics.long_run.theory import LongRun, LongRunMean
from markov_exact.topics.stationary.mistakes import to_stationary


def _in_each_row(pi: Vector) -> Matrix:
    return Matrix(dict.fromkeys(pi, pi))


def limit(result: Result[LongRun]) -> Iterator[Step]:
    subject, work = result.question.subject, result.record
    value, start = work.value, work.start
    slips: Iterable[Slip] = ()
    if isinstance(subject, Chain):
        first: Matrix | Vector = Matrix.identity(subject.states) if start is None else start
        method = say("the powers of $P$" if start is None else "$μ ← μP$")
        slips = unconverged(result, method, first, lambda x: x @ subject.P, len(subject.states))
    more: Options = {
        "satisfies": [adds_up('"total" = 1')],
        "is_scaled": True,
        "bounds": DISTRIBUTION,
    }
    if start is None and len(work.distributions.distributions) == 1:  # then one row says it all
        more["shorthand"] = for_each(subject.states)
    if steps := to_stationary(result):
        yield from steps
        rows: Callable[[Vector], Value] = _in_each_row if start is None else (lambda pi: pi)
        yield Step("answer", rows, ("π",), slips, **more)
    else:
        yield Step("answer", lambda: value, (), slips, **more)


def long_run_mean(result: Result[LongRunMean]) -> Iterator[Step]:
    work = result.record
    f = work.function
    yield from to_stationary(result) or [given("π", work.shares)]
    words = say("you give every state the same weight, in place of its share of time")
    slips = [instead("other-quantity", words, f.total() / len(f))]
    if isinstance(result.question.subject, ContinuousChain):
        slips.append(of_jumps(result))
    yield Step("answer", f.dot, ("π",), slips)
