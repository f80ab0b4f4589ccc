"""PageRank: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator
from operator import matmul

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.marking.bounds import DISTRIBUTION
from markov_exact.marking.slips import adds_up, iterate_steps, matrix_step, one_step_on
from markov_exact.marking.steps import Slip, Step
from markov_exact.models.chains import WebGraph
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.topics.pagerank.theory import PageRank
from markov_exact.topics.stationary.mistakes import stationary_step

MAX_PAGES = 64


def link_matrix(result: Result) -> Iterator[Step]:
    web = result.question.subject.as_a(WebGraph)
    words = say("you leave the row of a page without links at 0")
    slip, rule = Slip("dangling-page", words, lambda: web.followed), adds_up("∑_t H(s, t) = 1")
    yield matrix_step("H", web.link_matrix, slip, satisfies=[rule], aliases=("S",))


def google_matrix(result: Result) -> Iterator[Step]:
    web, rule = result.question.subject.as_a(WebGraph), adds_up("∑_t G(s, t) = 1")
    yield from link_matrix(result)
    yield Step("G", web.damped, ("H",), satisfies=[rule], aliases=("P",), bounds=DISTRIBUTION)


def pagerank(result: Result[PageRank]) -> Iterator[Step]:
    web, ranks = result.record.web, result.record.ranks
    if len(web.states) > MAX_PAGES:  # G is full, where the links are sparse
        return
    yield from google_matrix(result)
    G, uniform = web.chain.P, Vector.constant(web.states, ONE / len(web.states))
    yield from iterate_steps(
        "x", uniform, matmul, needs=("G",), bounds=DISTRIBUTION, equations=one_step_on(G)
    )
    yield stationary_step(result, "G", G, [s for s in web.states if ranks[s]])
