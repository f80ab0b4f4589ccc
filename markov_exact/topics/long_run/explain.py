"""Limits and time averages."""

from __future__ import annotations

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Place
from markov_exact.models.base import State
from markov_exact.notation.tree import Exact, Product
from markov_exact.solutions.blocks import Equation, Paragraph, Steps, equation, say
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import Name, products
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import named, starting, the
from markov_exact.theory.classes import Classification
from markov_exact.topics.absorption.explain import finding_ends
from markov_exact.topics.continuous.explain import jumping
from markov_exact.topics.long_run.theory import LongRun, LongRunMean
from markov_exact.topics.stationary.explain import finding_each
from markov_exact.topics.structure.explain import transient_and_closed
from markov_exact.topics.structure.theory import recurrent_periods


def _why_it_settles(lesson: Lesson, found: Classification, is_average: bool) -> Paragraph:
    if lesson.is_continuous:
        return say("In continuous time there are no periods, so the limit exists.")
    if is_average:
        return say("Averaging over time evens out any period, so this limit always exists.")
    if recurrent_periods(found.chain).is_aperiodic:
        P, (members, *others) = found.chain.P, found.closed
        if not others and (staying := [s for s in members if P[s, s]]):
            stay = equation(Name("P", P).at(staying[0], staying[0]), 0, relation=">")
            return say("Since {}, the period is 1, and the limit exists.", stay)
        subject = "It is" if found.is_irreducible else "Every closed class is"
        return say(f"{subject} aperiodic, so the limit exists.")
    return say(
        "Some closed class is periodic. But from this start the probability that arrives there is "
        "spread evenly over its cyclic classes, or is 0, so the limit exists all the same."
    )


def limit(lesson: Lesson[LongRun], is_average: bool = False) -> Steps:
    work = lesson.record
    found, pi, start = work.classification, lesson.notation.stationary, work.start
    goal = "long-run proportion of time in" if is_average else "limiting probability of"
    origin = say("From each start, find")
    if start is not None:
        origin = say("The chain starts {}. Find", starting(start))
    yield origin + say(f"the {goal} each state.")
    classes = transient_and_closed(found) if found.transient else say("No state is transient.")
    opening = say("The chain is irreducible.") if found.is_irreducible else classes
    opening += _why_it_settles(lesson, found, is_average)
    L = "L(i, j)" if start is None else "L(j)"
    wanted = lesson.focus[start is None :]
    if found.closed[1:]:
        yield opening + say(
            f"The {goal} $j$, ${L}$, is the probability of ending in the class of $j$, times "
            f"${pi}(j)$ for the stationary distribution ${pi}$ of that class. For a transient $j$ "
            "it is 0."
        )
    else:
        yield opening + say(
            f"From every start, the {goal} $j$ is its stationary probability: ${L} = {pi}(j)$."
        )
    yield from finding_each(lesson, work.distributions, wanted)
    if found.closed[1:]:
        yield from _ending(lesson, work, "L", wanted)
    yield from lesson.answer("L")


def _ending(lesson: Lesson, work: LongRun, letter: str, wanted: Place = ()) -> Steps:
    found, start, ending = work.classification, work.start, work.ending
    classes = zip(ending.columns, found.closed, work.distributions.distributions, strict=True)
    home = {
        t: (c, pi[t]) for c, members, pi in classes for t in members if t in wanted or not wanted
    }
    starts = [s for s in found.transient if start is None or start[s]]
    if starts and home:
        if lesson.is_continuous:
            yield jumping(lesson)
        B = ending.block(found.transient, ending.columns)
        aim = () if starts[1:] else (starts[0],)
        yield from finding_ends(lesson, found, B, aim, tuple(home[t][0] for t in wanted)).steps
    if not home or (start is None and not starts):
        return
    place = (starts[0],) if start is None else ()
    weights = Vector({starts[0]: ONE}) if start is None else start

    def share(t: State) -> Equation:
        c, pi = home[t]
        chance = weights.dot({s: ending[s, c] for s in weights})
        is_mixed = sum(map(bool, weights.values())) > 1
        side = shortened(products(weights, ending.column(c))) if is_mixed else Exact(chance)
        return equation(
            Name(letter, work.value).at(*place, t), Product((side, Exact(pi))), chance * pi
        )

    yield (
        say("From {}, for example,", the(starts[0]))
        if place
        else say("Multiply the probability of each class by the stationary probabilities in it:")
    )
    yield from stated(map(share, home), len(home))


def long_run_mean(lesson: Lesson[LongRunMean]) -> Steps:
    work, pi = lesson.record, lesson.notation.stationary
    found, f, start = work.run.classification, work.function, lesson.args["start"]
    letter = lesson.letter("f", "g")
    if all(str(s) == str(x) for s, x in f.items()):
        wanted = say(f"the state, ${letter}(i) = i$")
    else:
        values = [equation(Name(letter, f).at(s), x) for s, x in f.items() if x or len(f) <= 4]
        rest = f", and ${letter} = 0$ elsewhere" * (len(values) < len(f))
        wanted = (
            say(f"${letter}$, where {{}}{rest}", named(values))
            if values
            else say(f"${letter} = 0$")
        )
    question = say("Find the long-run mean of {}.", wanted)
    yield say("The chain starts {}.", starting(start)) + question if start else question
    share = "L" if found.closed[1:] else pi
    theorem = say(
        f"By the ergodic theorem, the mean of ${letter}$ over a long run tends to "
        f"$∑_i {share}(i) {letter}(i)$, where ${share}(i)$ is the long-run proportion of time in "
        "$i$."
    )
    yield theorem + transient_and_closed(found) if found.transient else theorem
    yield from finding_each(lesson, work.run.distributions)
    if found.closed[1:]:
        yield from _ending(lesson, work.run, share)
    if is_short([*work.shares.values(), *f.values()], 30):
        yield say("Weight each value by its proportion of time:")
        yield equation(shortened(products(work.shares, f)), work.mean)
    yield from lesson.concluding(say("The long-run mean is {}.", equation(work.mean, decimal=True)))
