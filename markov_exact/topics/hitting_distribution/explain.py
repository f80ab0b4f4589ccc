"""A hitting time's variance, distribution and generating function, and its mean given a hit."""

from __future__ import annotations

from markov_exact.algebra.entries import INFINITY
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, ZERO
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Maths, Steps, equation, say
from markov_exact.solutions.by_hand.first_steps import analysis
from markov_exact.solutions.by_hand.paths import arriving
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import (
    MAX_STATES_SHOWN,
    at_value,
    named,
    presenting,
    stepping,
    the,
)
from markov_exact.topics.evolution.explain_closed_forms import (
    checking_fit,
    closed_answer,
    example,
    fitting,
    time_letter,
)
from markov_exact.topics.hitting.explain import finding_chances, finding_times
from markov_exact.topics.hitting_distribution.theory import (
    ConditionalTime,
    GeneratingFunction,
    HittingDistribution,
    HittingVariance,
)


def variance(lesson: Lesson[HittingVariance]) -> Steps:
    work = lesson.record
    time, Q = work.time, work.time.Q
    k, v = Name(lesson.letter("k", "m", "τ"), work.mean), Name(lesson.letter("v", "y"), work.second)
    yield say(
        "From each state, find the variance of the number of steps $T$ until the chain reaches {}.",
        named(time.target, "or"),
    )
    opening = say(
        "The time $T$ to the target is 0 if the chain starts there, and so is its variance."
    )
    if lost := [s for s, x in time.k.items() if x == INFINITY]:
        opening += say(
            "From {} the target may be missed, and the variance counts as $∞$.", named(lost)
        )
    yield opening
    cost, spread = work.mean.on(Q.labels).map(lambda x: 2 * x - 1), Name("Var", work.variance)
    if Q.labels:
        yield say(f"First find the mean ${k.letter}(i)$ of $T$, which is 0 at the target.")
        mean = Name(k.letter, time.k)
        yield from lesson.recalling(
            k.letter, time.k, finding_times(lesson, mean, time.chain.P, time.cost).steps
        )
        rule = say(
            f"Let ${v.letter}(i)$ be the mean of $T^2$. After one step $T = 1 + T′$, so that "
            f"$T^2 = 2T - 1 + T′^2$ and ${v.letter}(i) = 2{k.letter}(i) - 1 + ∑_j P(i, j) "
            f"{v.letter}(j)$."
        )
        yield from analysis(lesson, rule, v, Q, cost, lesson.focus).steps
        if asked := [s for s in lesson.focus or Q.labels if s in cost]:
            yield say("The variance is the mean of $T^2$ minus the square of the mean:")
            yield from stated(
                equation(
                    spread.at(s),
                    v.at(s) - k.at(s) ** 2,
                    Exact(v.known[s]) - Exact(k.known[s]) ** 2,
                    work.variance[s],
                )
                for s in asked
            )
    yield from lesson.answer("Var")


def distribution(lesson: Lesson[HittingDistribution]) -> Steps:
    work = lesson.record
    found, S, f = work.expansion, work.S, lesson.letter("f", "g")
    n = time_letter(lesson, found) if found else str(work.steps)
    yield say(
        f"From each state, find the probability that the chain first reaches {{}} at time ${n}$.",
        named(work.target, "or"),
    )
    chances = Name(f"{f}_{{{n}}}", work.chances)
    if lesson.focus and isinstance(work.steps, int) and work.steps and not work.target[1:]:
        (s,), (t,) = lesson.focus, work.target
        yield say("Count only the paths that do not visit {} before time {}.", the(t), work.steps)
        yield from arriving(lesson, chances.at(s), S, Vector({s: ONE}).on(S.labels), work.steps, t)
        yield from lesson.answer(chances.letter)
        return
    yield say(
        f"Let ${f}_k(i)$ be the probability that the chain from $i$ first reaches the target at "
        f"time $k$, so that ${f}_0$ is 1 on the target and 0 elsewhere. Let $S$ be $P$ without the "
        "transitions out of the target. Conditioning on the first step,"
    )
    yield Maths(f"{f}_{{k + 1}}(i) = ∑_j S(i, j) {f}_k(j)")
    if found:
        yield from presenting("", "S", S)
        key = example(found, *lesson.focus or [()])
        yield from fitting(lesson, found, "S", key, say("the probability from {}", the(key)))
        yield from closed_answer(lesson, chances.letter, found)
        yield from checking_fit(lesson, found, "S", key)
    else:
        assert isinstance(work.steps, int)
        if lesson.full and len(S.labels) <= MAX_STATES_SHOWN:
            yield from stepping(work.arrived, lambda chances: S @ chances, work.steps, "k")
        yield from lesson.answer(chances.letter)


def generating_function(lesson: Lesson[GeneratingFunction]) -> Steps:
    work = lesson.record
    G, P = Name(lesson.letter("G", "φ"), work.G), work.chain.P * work.z
    yield say(
        "Let $T$ be the number of steps until the chain reaches {}. From each state, find the "
        "generating function $∑_n Pr(T = n) z^n${}.",
        *(named(work.target, "or"), at_value("z", work.z)),
    )
    opening = say(
        f"Let ${G.letter}(i)$ be the mean of $z^T$ from $i$, where $T$ is the time to the target "
        f"and a miss counts as 0. In the target $T = 0$, so there ${G.letter} = 1$."
    )
    if never := [s for s in P.labels if s not in work.hopeful and s not in work.target]:
        opening += say(
            f"No path leads to the target from {{}}, so there ${G.letter} = 0$.", named(never, "or")
        )
    yield opening
    nothing = Vector.constant(work.hopeful, ZERO)
    rule = say(
        "From any other state, the first step adds 1 to $T$, and so a factor $z$: "
        f"${G.letter}(i) = z ∑_j P(i, j) {G.letter}(j)$."
    )
    steps, check = analysis(lesson, rule, G, P, nothing, lesson.focus)
    yield from (*steps, *lesson.answer(G.letter), *check)


def conditional_time(lesson: Lesson[ConditionalTime]) -> Steps:
    work = lesson.record
    chance, Q = work.chance, work.Q
    h, y = Name(lesson.letter("h", "u", "φ"), chance.h), Name(lesson.letter("y", "w"), work.y)
    k = Name(lesson.letter("k", "m", "τ"), work.time)
    proviso = say("before {}", named(chance.avoid, "or")) if chance.avoid else say("at all")
    yield say(
        "Find the mean number of steps $T$ until the chain reaches {}, given that it does so {}.",
        *(named(chance.target, "or"), proviso),
    )
    opening = say(
        f"First find the probability ${h.letter}(i)$ of reaching {{}} {{}} "
        f"from $i$. It is 1 at {{}}.",
        *(named(chance.target, "or"), proviso),
        named([*chance.target, *chance.reachability.surely]),
    )
    if never := chance.reachability.never:
        opening += say("It is 0 at {}, from where the question has no meaning.", named(never))
    yield opening
    maybe = chance.reachability.maybe
    yield from finding_chances(lesson, h, chance.chain.P, maybe).steps
    rule = say(
        f"Let ${y.letter}(i)$ be the mean number of steps, where a failure counts as 0. The first "
        f"step then counts only with probability ${h.letter}(i)$, so ${y.letter}(i) = "
        f"{h.letter}(i) + ∑_j P(i, j) {y.letter}(j)$."
    )
    if asked := [s for s in lesson.focus or Q.labels if s in Q.labels]:
        yield from analysis(lesson, rule, y, Q, chance.h.on(Q.labels), lesson.focus).steps
        yield say("Divide by the probability of success:")
        yield from stated(
            equation(k.at(s), y.at(s) / h.at(s), Exact(y.known[s]) / h.known[s], k.known[s])
            for s in asked
        )
    yield from lesson.answer(k.letter)
