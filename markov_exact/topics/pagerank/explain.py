"""The link matrix, the Google matrix and PageRank."""

from __future__ import annotations

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.models.chains import WebGraph
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Block, Steps, equation, say
from markov_exact.solutions.by_hand.first_steps import analysis
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import largest, named, presenting
from markov_exact.topics.pagerank.theory import PageRank
from markov_exact.topics.stationary.explain_routes import working_for


def _about_links(web: WebGraph) -> Block:
    is_weighted = any(weight != 1 for weight in web.links.nonzero())
    sentence = say(
        "The link matrix $H$ shares the probability 1 of each page "
        f"{'by their weights' if is_weighted else 'equally'} among its links."
    )
    if dangling := [s for s, row in web.links.rows() if not row]:
        sentence += say(
            "No link leaves {}, so from there every page is equally likely.", named(dangling, "or")
        )
    return sentence


def _surfing(web: WebGraph) -> Steps:
    yield _about_links(web)
    yield from presenting("", "H", web.link_matrix)
    yield say(
        "With probability {} the surfer follows a link, and otherwise jumps to any of the $n =$ {} "
        "pages. So the Google matrix has the entries $G(i, j) = d H(i, j) + (1 - d)/n$.",
        equation(Name("d", web.damping), web.damping),
        len(web.states),
    )


def link_matrix(lesson: Lesson[WebGraph]) -> Steps:
    yield say("Find the link matrix of the web.")
    yield _about_links(lesson.record)
    yield from lesson.answer("H")


def google_matrix(lesson: Lesson[WebGraph]) -> Steps:
    web = lesson.record
    H, G, s = web.link_matrix, web.chain.P, web.states[0]
    t = next(iter(H.row(s)))
    yield say("Find the Google matrix of the web.")
    yield from _surfing(web)
    yield say("For example,")
    jump = Exact(1 - web.damping) / len(web.states)
    yield equation(Name("G", G).at(s, t), Exact(web.damping) * H[s, t] + jump, G[s, t])
    yield from lesson.answer("G")


def pagerank(lesson: Lesson[PageRank]) -> Steps:
    work = lesson.record
    web, letter = work.web, lesson.notation.stationary
    pi, d = Name(letter, work.ranks), web.damping
    yield say("Find the PageRank of each page.")
    yield from _surfing(web)
    opening = say(f"PageRank is the stationary distribution ${letter}$ of $G$.")
    if d == 1:
        ranked = [s for s in web.states if work.ranks[s]]
        yield opening + say("With $d = 1$ the surfer never jumps, and $G = H$.")
        if left := [s for s in web.states if not work.ranks[s]]:
            yield say("The surfer leaves {} for good, so the rank there is 0.", named(left))
        steps, check = working_for(lesson, pi, web.link_matrix.block(ranked), lesson.focus)
    else:
        rule = opening + say(
            "Since its entries add up to 1, the balance equations become "
            f"${letter}(j) = (1 - d)/n + d ∑_i {letter}(i) H(i, j)$."
        )
        b = Vector.constant(web.states, (ONE - d) / len(web.states))
        steps, check = analysis(lesson, rule, pi, web.link_matrix.transposed * d, b, lesson.focus)
    yield from (*steps, *lesson.answer(letter), *check)
    if top := largest(work.ranks):
        yield say(f"So the top rank goes to page{'s' * bool(top[1:])} {{}}.", named(top))
