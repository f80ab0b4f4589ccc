"""An event in continuous time: split it by the Markov property, and put in entries of P(t)."""

from __future__ import annotations

from markov_exact.notation.printing import show
from markov_exact.notation.tree import Exact, Product
from markov_exact.solutions.blocks import Maths, Steps, equation, say
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import the
from markov_exact.topics.events.explain import asking_for_the_event, in_words
from markov_exact.topics.events.theory import ContinuousSieve, TimedProbability, TransitionRow
from markov_exact.topics.evolution.explain_closed_forms import fitting


def _entry(p: TransitionRow, t: object) -> Name:
    return Name(f"P_{{{show(p.time)}}}", p.row.forms[t], (p.state, t))


def probability(lesson: Lesson[TimedProbability]) -> Steps:
    work, event, given = lesson.record, lesson.args["event"], lesson.args["given"]
    yield asking_for_the_event(lesson)
    if work.origin or work.start != lesson.args["start"]:
        yield say(
            "The state at time {} is known, and by the Markov property nothing before it matters. "
            "So we may start the chain there.",
            work.origin,
        )
    passages = [*work.joint.passages, *work.condition.passages]
    yield from _transitions(lesson, passages)
    yield say("Let $A$ be the event that {}.", in_words(event))
    if work.condition.probability == 1:
        yield from _sifting(work, work.joint, "A")
    else:
        yield say("Let $B$ be the event that {}. Then", in_words(given))
        yield Maths("Pr(A | B) = Pr(A ∩ B)/Pr(B)")
        yield from _sifting(work, work.joint, "A ∩ B")
        yield from _sifting(work, work.condition, "B")
    yield from lesson.answer()


def _transitions(lesson: Lesson[TimedProbability], passages: list[TransitionRow]) -> Steps:
    needed = {(p.time, p.state, t): (p, t) for p in passages for t in p.ends if p.row.forms[t]}
    if not needed:
        return
    yield say(
        "From one time to the next the chain moves by the matrix $P_t = exp(t G)$, where $t$ is "
        "the time between them. Its entries are found from the eigenvalues of $G$."
    )
    p, t = next(iter(needed.values()))
    what = say(
        "the probability of being in {} at that time, after a start in {}", the(t), the(p.state)
    )
    yield from fitting(lesson, p.row, "G", t, what)
    yield say("In this way, with the times put in,")
    entries = (_entry(p, t) for p, t in needed.values())
    yield from stated((equation(x, x.known) for x in entries), len(needed))


def _sifting(work: TimedProbability, sieve: ContinuousSieve, letter: str) -> Steps:
    name = Name(f"Pr({letter})", sieve.probability)
    is_one_path = all(len(p.ends) == 1 for p in sieve.passages) and len(sieve.passages) == sum(
        time != work.origin for time in sieve.event
    )
    if not sieve.probability:
        yield say(f"No path fits ${letter}$, so {{}}.", equation(name, 0))
    elif is_one_path and sieve.passages:
        first = work.start[sieve.passages[0].state]
        factors = [*[Exact(first)] * (first != 1), *(_entry(p, *p.ends) for p in sieve.passages)]
        if factors[1:]:
            yield say(
                f"For ${letter}$, multiply the probabilities from each time to the next, {{}}:",
                Product(tuple(factors)),
            )
        else:
            yield say(f"The probability of ${letter}$ is the entry {{}}:", *factors)
        yield equation(name, sieve.probability)
    else:
        yield say(
            f"For ${letter}$, multiply the probabilities from each time to the next, and add up "
            "over the states that it allows:"
        )
        yield equation(name, sieve.probability)
