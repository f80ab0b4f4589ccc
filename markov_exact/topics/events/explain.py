"""Probabilities of events about several times, and means, variances and covariances."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import cast

from markov_exact.algebra.linear import row_times_power
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.scalars import ONE, Scalar, symbols_of
from markov_exact.models.arguments import Event, TimedEvent
from markov_exact.notation.printing import show
from markov_exact.notation.tree import Exact, Node, Product
from markov_exact.solutions.blocks import Maths, Paragraph, Steps, equation, joined, say, table
from markov_exact.solutions.by_hand.paths import arriving, carrying_forward
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.closed_results import closed_result
from markov_exact.solutions.expressions import Name, added, products, rewritten, value_of
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, as_set, starting
from markov_exact.topics.events import theory
from markov_exact.topics.events.theory import EventProbability, Moments, Sieve
from markov_exact.topics.evolution.explain_closed_forms import fitting, time_letter

MAX_TIMES_SHOWN = 12
MAX_CASES = 3


def in_words(event: Event | TimedEvent, last: str = " and ") -> Paragraph:
    def at(time: int | Scalar, states: list[Label]) -> Paragraph:
        X = f"X_{{{time}}}" if isinstance(time, int) else f"X({show(time)})"
        if len(states) == 1:
            return say(f"${X} =$ {{}}", states[0])
        return say(f"${X} ∈$ {{}}", as_set(states))

    return joined([at(time, states) for time, states in event.items()], last=last)


def asking_for_the_event(lesson: Lesson) -> Paragraph:
    event, given, start = (lesson.args[name] for name in ("event", "given", "start"))
    known = say(", given that {}", in_words(given)) if given else ()
    question = say("Find the probability that {}{}.", in_words(event), known)
    return say("The chain starts {}.", starting(start)) + question if start else question


def probability(lesson: Lesson[EventProbability]) -> Steps:
    work = lesson.record
    yield asking_for_the_event(lesson)
    has_start = lesson.args["start"] is not None
    now = max(work.given, default=0)
    has_past = has_start or len(work.given) > 1
    if work.given and has_past and len(work.given[now]) == 1 and min(work.event) >= now:
        yield say(
            "By the Markov property, only the latest state that is given matters: {}.",
            in_words({now: work.given[now]}),
        )
        work = theory.probability(work.chain, work.event, {now: work.given[now]})
    elif not has_start and len(work.given) > 1:
        yield say(f"The state at time {work.origin} is given, so start the chain there.")
    is_plain = not work.given or (work.condition.probability == 1 and len(work.given) == 1)
    shown: set[Name] = set()
    if is_plain:
        yield from _sifting(lesson, work, work.joint, None, shown)
    else:
        yield say(
            "Let $A$ be the event that {}, and $B$ the event that {}. Then $Pr(A | B) = Pr(A ∩ "
            "B)/Pr(B)$.",
            *map(in_words, (work.event, work.given)),
        )
        yield from _sifting(lesson, work, work.joint, "A ∩ B", shown)
        yield from _sifting(lesson, work, work.condition, "B", shown)
        ratio = Exact(work.joint.probability) / work.condition.probability
        yield say("Divide the one by the other:")
        yield equation(Name("Pr(A | B)", work.probability), ratio, work.probability)
    work = lesson.record
    event = in_words(work.event, ", ")
    if work.given:
        event = say("{} $|$ {}", event, in_words(work.given, ", "))
    chance = equation(work.probability, decimal=True)
    yield from lesson.concluding(say("$Pr(${}$) =$ {}", event, chance))


def _sifting(
    lesson: Lesson, work: EventProbability, sieve: Sieve, letter: str | None, shown: set[Name]
) -> Steps:
    """`shown` holds the factors that have been worked out."""
    P, event = work.chain.P, sieve.event
    name = [Name(f"Pr({letter})", sieve.probability)] if letter else []
    subject = f"${letter}$" if letter else "the event"
    if not all(event.values()):
        yield say(f"No state fits {subject} at one of its times, so it has probability 0.")
    elif prod(map(len, event.values())) <= MAX_CASES and len(event) <= MAX_TIMES_SHOWN:
        cases = [
            list(_legs(lesson, work, zip(event, states, strict=True)))
            for states in product(*event.values())
        ]
        for factor, start, n, end in (leg for case in cases for leg in case):
            if n > (factor.letter == "P") and factor not in shown:
                shown.add(factor)
                if factor.letter[0] != "P":
                    there = in_words({work.origin + n: [end]})
                    yield say("Write {} for the probability that {}.", factor, there)
                yield from arriving(lesson, factor, P, start, n, end)
        total = added(
            Product(tuple(leg[0] for leg in case)) if case[1:] else case[0][0] for case in cases
        )
        if total.parts:
            words = "By the Markov property, the" if cases[0][1:] else "The"
            yield say(f"{words} probability of {subject} is a {'sum' if cases[1:] else 'product'}:")
            numbers = rewritten(total, lambda leaf: Exact(value_of(leaf)))
            yield equation(*name, total, numbers, sieve.probability)
        elif name or total not in shown:
            yield say(f"The probability of {subject} is {{}}.", equation(total, sieve.probability))
    else:
        yield say(
            f"For {subject}, carry the distribution forward with $P$, and at each of its times "
            "keep only the states that it allows."
        )
        if len(P.labels) <= MAX_STATES_SHOWN and len(sieve.kept) <= MAX_TIMES_SHOWN:
            rows = ([n, *(kept.get(s, "–") for s in P.labels)] for n, kept in sieve.kept.items())
            yield table(["Time", *P.labels], rows)
        left = shortened(added(sieve.kept[max(sieve.kept)].values()))
        yield say(
            "What is left at the end adds up to {}.", equation(*name, left, sieve.probability)
        )


def _legs(
    lesson: Lesson, work: EventProbability, visits: Iterable[tuple[int, Label]]
) -> Iterator[tuple[Name, Vector, int, Label]]:
    """For each time and state its factor, with the start, the steps and the end of that."""
    P, start, now, visits = work.chain.P, work.distribution, work.origin, list(visits)
    for n, t in visits:
        chance = row_times_power(start, P, n - now)[t]
        s, *others = (s for s in start if start[s])
        if others or (n == now and (chance != 1 or len(visits) == 1)):
            yield Name(f"{lesson.letter('μ', 'ν')}_{{{n}}}", chance, (t,)), start, n - now, t
        elif n > now:
            power = "P" if n - now == 1 else f"P^{{{n - now}}}"
            yield Name(power, chance, (s, t)), start, n - now, t
        start, now = Vector({t: ONE}).on(P.labels), n


def _weighted(mu: Vector | None, values: Vector) -> list[Node]:
    terms = [(x, values[s]) for s, x in (mu or {}).items() if x and values[s]]
    brief = len(terms) <= 8 and is_short([x for pair in terms for x in pair], 24)
    return [products(mu, values)] if mu and brief else []


def _times(lesson: Lesson[Moments]) -> tuple[str, str, str]:
    """The time, the lag and the later time, as they are written."""
    work = lesson.record
    letter = time_letter(lesson, work.expansion) if work.expansion else ""
    n, k = (str(x) if isinstance(x, int) else letter for x in (work.steps, work.lag))
    return n, k, str(int(n) + int(k)) if (n + k).isdigit() else f"{n} + {k}"


def _asking(work: Moments, goal: str) -> Paragraph:
    values = work.columns["f"]
    function = [equation(Name("f", values).at(s), x) for s, x in values.items()][:MAX_STATES_SHOWN]
    more = ", …" * (len(function) < len(work.chain.states))
    words = f"The chain starts {{}}. Find ${goal}$, where {{}}{more}."
    return say(words, starting(work.start), joined(function))


def _concluding(lesson: Lesson[Moments], goal: str) -> Steps:
    work = lesson.record
    yield from closed_result(lesson, [(Name(goal, work.value), work.value)])
    if work.expansion:
        at = dict.fromkeys(symbols_of(ONE * work.steps + work.lag), ONE)
        direct = cast(Scalar, lesson.result.question.at(at).solve().value)
        words = say("The formula gives what one step with $P$ does")
        yield from verifying(lesson.domain, words, work.value, direct, at=at)


def mean(lesson: Lesson[Moments]) -> Steps:
    work, (n, _, _) = lesson.record, _times(lesson)
    now = f"f(X_{{{n}}})"
    yield _asking(work, goal := f"𝔼 {now}")
    yield from _means(lesson, work, {"f": goal}, n)
    yield from _concluding(lesson, goal)


def variance(lesson: Lesson[Moments]) -> Steps:
    work, (n, _, _) = lesson.record, _times(lesson)
    now = f"f(X_{{{n}}})"
    yield _asking(work, goal := f"Var {now}")
    names = {"f": f"𝔼 {now}", "fg": f"𝔼({now}^2)"}
    yield say("The variance is the mean of the square minus the square of the mean:")
    yield Maths(f"{goal} = {names['fg']} - ({names['f']})^2")
    yield from _means(lesson, work, names, n)
    if work.distribution is not None:
        found = Exact(work.means["fg"]) - Exact(work.means["f"]) ** 2
        yield equation(Name(goal, work.value), found, work.value)
    yield from _concluding(lesson, goal)


def covariance(lesson: Lesson[Moments]) -> Steps:
    work, (n, k, later) = lesson.record, _times(lesson)
    now, then = f"f(X_{{{n}}})", f"f(X_{{{later}}})"
    yield _asking(work, goal := f"Cov({now}, {then})")
    if isinstance(work.lag, int):
        names = {"f": f"𝔼 {now}", "g": f"𝔼 g(X_{{{n}}})", "fg": f"𝔼({now} g(X_{{{n}}}))"}
        yield say(
            f"Given the state $i$ at time ${n}$, the later value has the mean "
            f"$g(i) = ∑_j P^{{{k}}}(i, j) f(j)$. By the Markov property,"
        )
        yield Maths(f"{goal} = {names['fg']} - {names['f']} {names['g']}")
        yield from _means(lesson, work, names, n)
        if work.distribution is not None:
            f, g = (Exact(work.means[key]) for key in "fg")
            yield equation(Name(goal, work.value), Exact(work.means["fg"]) - f * g, work.value)
    else:
        yield from _at_any_lag(lesson, work, now, k)
    yield from _concluding(lesson, goal)


def _means(lesson: Lesson, work: Moments, names: dict[str, str], n: str) -> Steps:
    means = {key: Name(letter, work.means[key]) for key, letter in names.items()}
    states, mu = work.chain.states, work.distribution
    if isinstance(work.steps, int) and work.steps:
        yield from carrying_forward(lesson, work.chain.P, work.start, work.steps)
    yield say(f"A mean weights each state by its probability $μ_{{{n}}}(i)$ at time ${n}$.")
    if len(states) <= MAX_STATES_SHOWN and "g" in names:
        yield table(["State", *states], ([Maths(x), *work.columns[x].values()] for x in "fg"))
    if work.expansion:
        yield from fitting(lesson, work.expansion, "P", "f", say(f"${names['f']}$"))
        if len(means) > 1:
            yield say("With constants fitted in the same way for each mean,")
    for key, mean in means.items() if mu is not None or len(means) > 1 else ():
        yield equation(mean, *_weighted(mu, work.columns[key]), mean.known)


def _at_any_lag(lesson: Lesson, work: Moments, now: str, k: str) -> Steps:
    assert work.expansion is not None
    yield say(
        f"Let $μ$ be the distribution at time {work.steps}, under which $f$ has the mean {{}}. "
        "Conditioning on the state at that time shows that the covariance is",
        equation(Name("m", work.means["f"]), work.means["f"]),
    )
    yield Maths(f"∑_i ∑_j μ(i) (f(i) - m) P^{{{k}}}(i, j) f(j)")
    if not work.expansion.m.degree:
        yield say(f"Here ${now}$ can take only one value, so every term is 0.")
        return
    yield from fitting(lesson, work.expansion, "P", "f", say("the covariance"))
