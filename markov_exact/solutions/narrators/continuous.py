"""Continuous time: the jump chain, balance of flows, mean times and uniformisation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from markov_exact.algebra.entries import INFINITY
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.models.chains import ContinuousChain
from markov_exact.questions.question import ask
from markov_exact.solutions.blocks import Block, Heading, Maths, equation, say, table
from markov_exact.solutions.by_hand.systems import MOST_EQUATIONS, right_sides, stated
from markov_exact.solutions.expressions import Name, Num, added, identity, matrix
from markov_exact.solutions.lesson import Lesson, narrator, narrator_for
from markov_exact.solutions.narrators.hitting import checking_first_steps, first_steps
from markov_exact.solutions.narrators.structure import transient_and_closed
from markov_exact.solutions.phrases import MOST_STATES_SHOWN, adding_up, as_set, named, written
from markov_exact.theory.continuous import Uniformization, jump_chain
from markov_exact.theory.hitting import HittingTime
from markov_exact.theory.stationary import StationaryLaws

MOST_CLASSES_WORKED = 3


def _model(lesson: Lesson) -> ContinuousChain:
    assert isinstance(lesson.model, ContinuousChain)
    return lesson.model


def _leaving(lesson: Lesson) -> str:
    return lesson.letter("q", "ν", "a")


def _competing(lesson: Lesson) -> Iterator[Block]:
    q = _leaving(lesson)
    yield say(
        f"The chain stays in $s$ for an exponential time with the rate ${q}(s) = -G(s, s)$, and "
        f"then jumps to $t$ with probability $P(s, t) = G(s, t)/{q}(s)$."
    )


def jumping(lesson: Lesson) -> Iterator[Block]:
    """The matrix P of the jump chain."""
    yield from _competing(lesson)
    if len(lesson.model.states) <= MOST_STATES_SHOWN:
        yield say("These are the steps of the jump chain:")
        yield written("P", jump_chain(_model(lesson)).P)


@narrator(
    *("classes", "recurrent_classes", "transient_states", "is_irreducible", "is_absorbing"),
    *("is_reversible", "absorption", "hitting_probability"),
    on=ContinuousChain,
)
def through_the_jumps(lesson: Lesson) -> Iterator[Block]:
    question = ask(jump_chain(_model(lesson)), lesson.quantity, lesson.args)
    discrete = replace(lesson.result, question=question)
    first, *rest = narrator_for(discrete).narrate(replace(lesson, result=discrete))
    yield first
    yield from jumping(lesson)
    yield say("How long the stays last makes no difference here, so we may ask the jump chain.")
    yield from rest


@narrator("jump_chain")
def jumps(lesson: Lesson) -> Iterator[Block]:
    G = _model(lesson).G
    yield say("Find the jump chain, which lists the states in the order visited.")
    yield from _competing(lesson)
    if len(G.labels) <= MOST_STATES_SHOWN:
        yield table(
            ["State", *G.labels], [[Maths(_leaving(lesson)), *(-G[s, s] for s in G.labels)]]
        )
    if stuck := [s for s in G.labels if not G[s, s]]:
        yield say(
            "Nothing leads out of {}, where the jump chain is taken to stay.", named(stuck, "or")
        )
    yield from lesson.answer("P")


def balancing(lesson: Lesson, pi: Name, G: Matrix) -> Iterator[Block]:
    """The working for the stationary law of one closed class."""
    anchor, *others = G.labels
    into = Matrix({t: {s: x for s, x in row.items() if s != t} for t, row in G.transposed.rows()})
    flows = right_sides(pi, into, dict.fromkeys(G.labels[:MOST_EQUATIONS], ZERO))
    yield say("The flow out of each state equals the flow into it:")
    lines = [equation(Num(-G[t, t]) * pi.at(t), side) for t, side in flows.items()]
    yield from stated(lines, len(G.labels))
    w = Name(lesson.letter("w", "y"), pi.known / pi.known[anchor])
    yield say(
        f"Any one of these follows from the rest, and they fix ${pi.letter}$ only up to a factor. "
        f"So drop the first, and find the weights ${w.letter}$ for which {{}}:",
        equation(w.at(anchor), 1),
    )
    shares = Matrix({t: {s: x / -G[t, t] for s, x in row.items()} for t, row in into.rows()})
    yield from first_steps(lesson, w, shares, Vector.constant(others, ZERO))
    whole = w.known.total()
    yield say("Divide each weight by their sum,")
    terms = [added(w.known.values())] * (len(others) < 8)
    yield equation(Name(f"∑_s {w.letter}(s)", whole), *terms, whole)


@narrator("stationary", "stationary_distributions", on=ContinuousChain)
def stationary(lesson: Lesson) -> Iterator[Block]:
    work: StationaryLaws = lesson.record
    found, pi, G = work.classification, lesson.notation.stationary, _model(lesson).G
    is_one = lesson.quantity == "stationary"
    yield say(f"Find the stationary distribution{'' if is_one else 's'} of the chain.")
    yield say(
        f"A stationary distribution has ${lesson.notation.product(pi, 'G')} = 0$, and entries that "
        "add up to 1. Each closed class carries exactly one, which is 0 outside it."
    )
    if found.transient:
        yield transient_and_closed(found)
    for members, law in list(zip(found.closed, work.laws, strict=True))[:MOST_CLASSES_WORKED]:
        if not members[1:]:
            yield say("All the probability can lie on {}, which is never left.", members[0])
            continue
        if not found.is_irreducible:
            yield say("Take the class {}.", as_set(members))
        yield from balancing(lesson, Name(pi, law.on(members)), G.block(members))
    yield from lesson.answer(pi if is_one else None)
    if is_one:
        yield Heading("Check")
        yield from adding_up(list(work.laws[0].values()), 1, say("The entries add up to 1"))
        yield say(
            "They are the shares of time that the chain spends in its states in the long run."
        )


@narrator("hitting_time", "absorption_time", on=ContinuousChain)
def hitting_time(lesson: Lesson) -> Iterator[Block]:
    work: HittingTime = lesson.record
    goal, k, q = (
        named(work.target, "or"),
        Name(lesson.letter("k", "m", "τ"), work.k),
        _leaving(lesson),
    )
    origin = "state" if lesson.quantity == "hitting_time" else "transient state"
    yield say(f"From each {origin}, find the mean time until the chain reaches {{}}.", goal)
    yield from jumping(lesson)
    opening = say(
        f"Let ${k.letter}(s)$ be the mean time from $s$, so ${k.letter} = 0$ at {{}}.",
        named(work.target),
    )
    if lost := [s for s, x in work.k.items() if x == INFINITY]:
        opening += say(
            f"From {{}} the target may be missed for ever, so there ${k.letter} = ∞$.", named(lost)
        )
    yield opening
    if work.cost:
        yield say("From any other state, count the mean stay and condition on the first jump:")
        yield Maths(f"{k.letter}(s) = 1/{q}(s) + ∑_t P(s, t) {k.letter}(t)")
        yield say("State by state,")
        yield from first_steps(lesson, k, work.chain.P, work.cost)
    yield from lesson.answer(k.letter)
    yield from checking_first_steps(lesson, k, work.chain.P, work.cost)


@narrator("uniformization")
def uniformization(lesson: Lesson) -> Iterator[Block]:
    work: Uniformization = lesson.record
    G, rate = work.source.G, Name(lesson.letter("Λ", "ν"), work.rate)
    yield say("Uniformise the chain at the rate {}.", work.rate)
    yield say(
        "No state is left faster than {}. Let a Poisson process of that rate offer the jumps, and "
        f"let the chain take an offer from $s$ to $t$ with probability $G(s, t)/{rate.letter}$, "
        "and else stay. One offer then has the transition matrix",
        equation(rate, work.rate),
    )
    written_out = [matrix(work.chain.P)] * (len(G.labels) <= 6)
    yield equation(
        Name("P", work.chain.P), identity(G.labels) + 1 / rate * Name("G", G), *written_out
    )
    yield from lesson.answer("P")
    L = rate.letter
    yield say("The number of offers by the time $t$ is Poisson, so the original chain has")
    yield Maths(f"P(t) = ∑_n exp(-{L} t) ({L} t)^n P^n/n!")
