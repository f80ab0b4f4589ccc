"""Gain and bias, and the optimal gain."""

from __future__ import annotations

from markov_exact.models.processes import as_process
from markov_exact.solutions.blocks import Maths, Steps, equation, say
from markov_exact.solutions.by_hand.first_steps import checking_first_steps, first_steps
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Name, combination
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_CLASSES_WORKED, as_set, named, noun
from markov_exact.topics.average.theory import Average
from markov_exact.topics.evaluation.explain_policies import inducing
from markov_exact.topics.stationary.explain_routes import working_for


def _letters(lesson: Lesson, work: Average) -> tuple[str, str]:
    """That of the stationary distribution, which is not π beside a policy; and the mark of P."""
    return (lesson.letter("d", "m"), "^π") if work.induced else (lesson.notation.stationary, "")


def finding_gain(lesson: Lesson, work: Average) -> Steps:
    pi, mark = _letters(lesson, work)
    P, g = work.classification.chain.P, Name("g", work.g)
    yield say(
        "In a closed class the share of time in each state tends to the stationary "
        f"distribution ${pi}$, so the gain there is $g = ∑_s "
        f"{pi}(s) r{mark}(s)$."
    )
    for distribution in work.distributions[:MAX_CLASSES_WORKED]:
        first, *others = members = list(distribution)
        if not others:
            yield say(
                "The state {} is never left, so {}.", first, equation(g.at(first), work.g[first])
            )
            continue
        yield say("Take the closed class {}.", as_set(members))
        yield from working_for(lesson, Name(pi, distribution), P.block(members)).steps
        is_brief = len(distribution) <= 6 and is_short(distribution.values(), 24)
        yield say("So on this class")
        terms = [combination(distribution, work.r.__getitem__)] * is_brief
        yield equation(Name("g", work.g[first]), *terms, work.g[first])
    if work.distributions[MAX_CLASSES_WORKED:]:
        yield say("The other closed classes are settled in the same way.")
    transient = work.classification.transient
    if transient and len(set(work.g.values())) == 1:
        yield say(
            "From {} the chain ends in a class with this gain, so it is theirs too.",
            named(transient),
        )
    elif transient:
        yield say(
            f"A transient state has the mean gain of the next, $g(s) = ∑_s′ P{mark}(s, s′) g(s′)$:"
        )
        yield from first_steps(lesson, g, P, work.r.on(transient) * 0)


def finding_bias(lesson: Lesson, work: Average) -> Steps:
    pi, mark = _letters(lesson, work)
    P, h, excess = work.classification.chain.P, Name("h", work.h), work.r - work.g
    yield say("The bias adds up what each step pays beyond the gain. By the first step,")
    yield Maths(f"h(s) = r{mark}(s) - g(s) + ∑_s′ P{mark}(s, s′) h(s′)")
    yield say(
        "On a closed class this fixes $h$ only up to a constant, which is chosen so that "
        f"$∑_s {pi}(s) h(s) = 0$."
    )
    for distribution in work.distributions[:MAX_CLASSES_WORKED]:
        *others, last = members = list(distribution)
        if not others:
            yield say("So {}.", equation(h.at(last), 0))
            continue
        relative = {s: work.h[s] - work.h[last] for s in members}
        u = Name(lesson.letter("u", "y"), relative)
        yield say(
            "On {} first find the solution with {}:", as_set(members), equation(u.at(last), 0)
        )
        yield from first_steps(lesson, u, P.block(members), excess.on(others))
        terms = [combination(distribution, relative.__getitem__)] * (
            len(distribution) <= 6 and is_short(relative.values(), 24)
        )
        yield say("Its stationary mean is {}; subtract that.", equation(*terms, -work.h[last]))
    if transient := work.classification.transient:
        yield say("On the transient states the equations have one solution:")
        yield from first_steps(lesson, h, P, excess.on(transient))


def _up_to_gain(lesson: Lesson[Average], wanted: str) -> Steps:
    work, paid = lesson.record, noun(as_process(lesson.subject))
    yield say(f"Find the {wanted} from each state{' under the policy $π$' * bool(work.induced)}.")
    if work.induced:
        yield from inducing(lesson, work.induced)
    else:
        yield say(
            f"The discount plays no part. Write $r(s)$ for the mean {paid} of a step from $s$."
        )
    yield from finding_gain(lesson, work)


def gain(lesson: Lesson[Average]) -> Steps:
    paid = noun(as_process(lesson.subject))
    yield from _up_to_gain(lesson, f"gain $g(s)$, the long-run mean {paid} of a step,")
    yield from lesson.answer("g")


def bias(lesson: Lesson[Average]) -> Steps:
    work = lesson.record
    yield from _up_to_gain(lesson, "bias $h(s)$")
    yield from finding_bias(lesson, work)
    yield from lesson.answer("h")
    P = work.classification.chain.P
    yield from checking_first_steps(lesson, Name("h", work.h), P, work.r - work.g)
