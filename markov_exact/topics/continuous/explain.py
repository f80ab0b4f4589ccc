"""Worked solutions through the jump chain, uniformisation, and discounting."""

from __future__ import annotations

from dataclasses import replace

from markov_exact.algebra.scalars import symbol
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.question import ask
from markov_exact.solutions.blocks import Maths, Paragraph, Steps, equation, say, table
from markov_exact.solutions.by_hand.first_steps import checking_first_steps, first_steps
from markov_exact.solutions.expressions import Name, identity, matrix
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, answer_by_value, named, presenting
from markov_exact.theory.derived_chains import jump_chain
from markov_exact.topics.continuous.theory import DiscountedValue, Uniformization


def leaving(lesson: Lesson) -> str:
    return lesson.letter("q", "ν", "a")


def jumping(lesson: Lesson) -> Paragraph:
    """What the jump chain P is."""
    q, G = leaving(lesson), lesson.subject.as_a(ContinuousChain).G
    words = say(
        f"The chain stays in $i$ for an exponential time with rate ${q}(i) = -G(i, i)$, and then "
        f"jumps to $j$ with probability $P(i, j) = G(i, j)/{q}(i)$."
    )
    if stuck := [s for s in G.labels if not G[s, s]]:
        words += say("It never leaves {}, so there the jump chain stays too.", named(stuck, "or"))
    return words


def through_the_jumps(lesson: Lesson) -> Steps:
    jumps = jump_chain(lesson.subject.as_a(ContinuousChain))
    question = ask(jumps, lesson.result.question.quantity.name, lesson.args)
    first, *rest = lesson.of(replace(lesson.result, question=question)).steps()
    words = say("How long it stays makes no difference here, so work with this jump chain.")
    yield from (first, jumping(lesson), words, *presenting("", "P", jumps.P), *rest)


def jumps(lesson: Lesson[Chain]) -> Steps:
    G = lesson.subject.as_a(ContinuousChain).G
    yield say("Find the jump chain, which lists the states in the order visited.")
    yield jumping(lesson)
    if len(G.labels) <= MAX_STATES_SHOWN:
        yield table(["State", *G.labels], [[Maths(leaving(lesson)), *(-G[s, s] for s in G.labels)]])
    yield from lesson.answer("P")


def uniformization(lesson: Lesson[Uniformization]) -> Steps:
    work = lesson.record
    G, rate = work.source.G, Name(lesson.letter("Λ", "ν"), work.rate)
    yield say("Uniformise the chain at the rate {}.", work.rate)
    yield say(
        "No state is left faster than {}. Let a Poisson process of that rate offer the jumps, and "
        f"let the chain take an offer from $i$ to $j$ with probability $G(i, j)/{rate.letter}$, "
        "and else stay. One offer then has the transition matrix",
        equation(rate, work.rate),
    )
    written_out = [matrix(work.chain.P)] * (len(G.labels) <= 6)
    yield equation(
        Name("P", work.chain.P), identity(G.labels) + 1 / rate * Name("G", G), *written_out
    )
    yield from lesson.answer("P")
    L = rate.letter
    yield say(
        "The number of offers by the time $t$ is Poisson, so over that time the original chain "
        "has the transition matrix"
    )
    yield Maths(f"P_t = ∑_n exp(-{L} t) ({L} t)^n P^n/n!")


def discounted_value(lesson: Lesson[DiscountedValue]) -> Steps:
    work, q = lesson.record, leaving(lesson)
    V, f = lesson.letter("V", "v", "U"), lesson.letter("f", "g")
    a = "α" if work.rate == symbol("alpha") else lesson.letter("α", "β", "δ")
    yield say("From each state, find the mean total payment, discounted at the rate {}.", work.rate)
    if len(work.function) <= MAX_STATES_SHOWN:
        yield table(["State", *work.function], [[Maths(f), *work.function.values()]])
    yield say(
        f"The state $i$ pays ${f}(i)$ per unit of time, and is left at the rate ${q}(i) = "
        f"-G(i, i)$. Write ${V}(i)$ for its value at the discount rate ${a}$. Conditioning on the "
        f"first jump gives ${a} {V} = {f} + G {V}$, or ${V}(i) = ({f}(i) + ∑_j G(i, j) {V}(j))/"
        f"({a} + {q}(i))$, with the sum over the other states. Written out,"
    )
    yield from first_steps(lesson, Name(V, work.V), work.P, work.stay, wanted=lesson.focus)
    yield from answer_by_value(lesson, V)
    if not lesson.focus:
        yield from checking_first_steps(lesson, Name(V, work.V), work.P, work.stay)
