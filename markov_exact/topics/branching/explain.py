"""The worked solutions for a branching process."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import ClosedForm, to_float
from markov_exact.algebra.functions import derivative, substitute
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, symbol, symbols_of
from markov_exact.notation.labels import name_text
from markov_exact.notation.printing import show
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Maths, Paragraph, Steps, equation, equations, say
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.verifying import point_for, verifying
from markov_exact.solutions.closed_results import in_letter
from markov_exact.solutions.expressions import Name, added
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import about
from markov_exact.topics.branching import theory
from markov_exact.topics.branching.theory import Found, Offspring

MAX_ITERATES_SHOWN = 6
MAX_TERMS_SHOWN = 8


def _variable(lesson: Lesson[Found]) -> str:
    taken = lesson.model.symbols | set(lesson.model.assumptions.let)
    return next(x for x in ("s", "z", "u", "v", "w", "s1") if x not in taken)


def _generating(lesson: Lesson[Found]) -> Steps:
    s = _variable(lesson)
    G = lesson.record.offspring.G(symbol(s))
    yield say(f"The number $X$ of children has the generating function $G({s}) = E[{s}^X]$:")
    yield equation(Name(f"G({s})", G), G)


def _mean(lesson: Lesson[Found]) -> Steps:
    x = lesson.record.offspring
    table = {} if x.process.name else x.process.offspring
    terms = [Exact(ONE * cast(int, k)) * p for k, p in table.items() if k and p]
    working = [added(terms)] * (0 < len(terms) <= MAX_TERMS_SHOWN)
    yield say("The mean number of children is")
    yield equation(Name(_m(lesson), x.mean), *working, x.mean)


def _m(lesson: Lesson[Found]) -> str:
    return lesson.letter("m", "μ")


def _founders(lesson: Lesson[Found], how: str) -> Steps:
    if (k := lesson.record.offspring.process.founders) > 1:
        yield say(f"The {{}} founders start independent lines, so {how} {{}}.", k, k)


def _count(lesson: Lesson[Found]) -> str:
    n = lesson.args["steps"]
    return str(n) if isinstance(n, int) else show(n)


def extinction_probability(lesson: Lesson[Found]) -> Steps:
    x, s, m, q = lesson.record.offspring, _variable(lesson), _m(lesson), lesson.letter("q", "η")
    if lesson.args["steps"] is not None:
        yield say(f"Find the probability that generation ${_count(lesson)}$ is empty.")
        yield from _iterating(lesson, ZERO, f"P(Z_{{{_count(lesson)}}} = 0)")
        return
    yield say("Find the probability that the population dies out.")
    yield from _generating(lesson)
    yield say(
        f"A line dies out if those of all the children do, so its probability ${q}$ solves "
        f"${q} = G({q})$. The probabilities $G(0), G(G(0)), …$ of dying out by each generation "
        f"rise to ${q}$, so it is the least root from 0 to 1."
    )
    signs = lesson.domain.signs(x.mean - 1) if x.can_be_childless else frozenset()
    if not signs:
        yield say("Everybody has a child, so $G(0) = 0$, and that root is 0.")
    else:
        yield from _mean(lesson)
        yield say(
            f"$G$ is convex and passes through $(1, 1)$ with the slope ${m}$. So the least root is "
            f"1 if ${m} ≤ 1$, and lies below 1 if ${m} > 1$."
        )
    if 1 in signs and x.is_poisson:
        yield say(
            f"Then $w = -{m}{q}$ solves $w e^w = -{m} e^{{-{m}}}$. Its root above $-1$ is what "
            "Lambert's function $W$ gives; no elementary formula does in general."
        )
    elif 1 in signs and x.other_roots.degree <= MAX_TERMS_SHOWN:
        yield say(
            f"Divide $G({s}) - {s} = 0$ by ${s} - 1$, and take the positive root of {{}} $= 0$.",
            in_letter(x.other_roots.cleared(), Name(s, ZERO)),
        )
    yield from _founders(lesson, "take that to the power")
    yield from lesson.answer(q)
    yield from _checking_root(lesson, s)


def _one_line(lesson: Lesson[Found], domain: Domain) -> tuple[Offspring, Paragraph]:
    """One founder, with simple values for the symbols, and the words that say so."""
    process = lesson.record.offspring.process
    point = point_for(domain, process.offspring.values(), {})
    at = [equation(Name(name_text(name), y), y) for name, y in point.items()]
    words = say("At {}, for one line,", at) if at else say("For one line,")
    return Offspring(replace(process, founders=1).at(point)), words


def _checking_root(lesson: Lesson[Found], s: str) -> Steps:
    """At a point where the root is below 1, if there is one."""
    above = lesson.domain.assuming([Condition(lesson.record.offspring.mean - 1, ">")])
    x, words = _one_line(lesson, lesson.domain if above.is_empty() else above)
    root = theory.extinction_probability(x.process).value
    near = root.approximate() if isinstance(root, ClosedForm) else cast(Scalar, root)
    words += say(f"the root ${s}$ is {{}}, and $G$ gives it back", about(root))
    yield from verifying(lesson.domain, words, Name(f"G({s})", x.G(near)), root)


def _iterating(lesson: Lesson[Found], s: Scalar, letter: str) -> Steps:
    x, n, z, m = lesson.record.offspring, lesson.args["steps"], _variable(lesson), _m(lesson)
    yield from _generating(lesson)
    yield say(
        f"Each child starts a line like the whole, so the size $Z_k$ of generation $k$ of one line "
        f"has the generating function $G_k({z}) = G(G_{{k - 1}}({z}))$, from $G_0({z}) = {z}$."
        + " Its value at 0 is $P(Z_k = 0)$."
        * (not s)
    )
    if isinstance(n, int):
        first = theory.iterates(x, s, min(n, MAX_ITERATES_SHOWN))[1:]
        lines = [
            equation(Name(f"G_{{{k}}}({show(s)})", y), y)
            for k, y in enumerate(first, 1)
            if is_short([y], 80)
        ]
        yield from [equations(lines)] * bool(lines)
    else:
        yield from _mean(lesson)
        c = " + 1" * (x.fraction[1].degree > 0)
        yield say(f"Here $u_k = 1/(1 - G_k({z}))$ obeys a recurrence that a geometric sum solves:")
        yield Maths(f"u_k = u_{{k - 1}}/{m}{c}")
    yield from _founders(lesson, "take that to the power")
    yield from lesson.answer(letter)
    if isinstance(n, int):
        yield from _checking_iterate(lesson, n, s)
    else:
        x, words = _one_line(lesson, lesson.domain)
        formula = theory.generating_function(x.process, n, ZERO).value
        words += say("the formula at 0 gives what applying $G$ twice does")
        twice, at = Name("G(G(0))", x.G(x.G(ZERO))), dict.fromkeys(symbols_of(n), Rational(2))
        yield from verifying(lesson.domain, words, twice, formula, at=at)
    yield say(
        "An empty generation stays empty, so its probability never falls."
        if not s
        else f"The coefficient of ${z}^j$ is the probability of the size $j$."
    )


def _checking_iterate(lesson: Lesson[Found], n: int, s: Scalar) -> Steps:
    x, found = lesson.record.offspring, lesson.record.value
    z = next((name for name in symbols_of(s) - x.process.symbols if s == symbol(name)), None)
    if z and isinstance(found, Scalar):
        words = say(f"The slope at ${show(s)} = 1$ is the mean size of generation {n}")
        slope = substitute(derivative(found, z), {z: ONE})
        mean = Exact(Rational(x.process.founders)) * Exact(x.mean) ** n
        yield from verifying(lesson.domain, words, slope, mean)
        return
    x, words = _one_line(lesson, lesson.domain)
    starts = (y for y in (s, ZERO, ONE / 2) if isinstance(y, Rational) and 0 <= y < 1)
    start = next((y for y in starts if x.G(y) != y), ZERO)
    steps = [theory.generating_function(x.process, k, start).value for k in (max(n - 1, 0), n)]
    root = theory.extinction_probability(x.process).value
    words += say("the iterates from {} move towards the probability of extinction", start)
    rises = to_float(start) <= to_float(root)
    yield from verifying(lesson.domain, words, *steps, root, relation="≤" if rises else "≥")


def generating_function(lesson: Lesson[Found]) -> Steps:
    n, s = _count(lesson), lesson.args["variable"]
    yield say(f"Find the generating function of the size $Z_{{{n}}}$ of generation ${n}$.")
    yield from _iterating(lesson, s, f"E[{_base(s)}^{{Z_{{{n}}}}}]")


def _base(s: Scalar) -> str:
    return text if (text := show(s)).isalnum() else f"({text})"


def mean(lesson: Lesson[Found]) -> Steps:
    n, m, x = _count(lesson), _m(lesson), lesson.record.offspring
    yield say(f"Find the mean size of generation ${n}$.")
    yield from _mean(lesson)
    yield say(f"Each of the $Z_k$ individuals of generation $k$ has ${m}$ children on average, so")
    yield Maths(f"E[Z_{{k + 1}}] = {m} E[Z_k], E[Z_{{{n}}}] = Z_0 {m}^{{{n}}}")
    yield from lesson.answer(f"E[Z_{{{n}}}]")
    second = cast(Scalar, theory.mean(x.process, 2).value)
    words = say("Step by step, generation 2 has the mean")
    yield from verifying(lesson.domain, words, Exact(x.process.founders * x.mean) * x.mean, second)
    yield say(f"So the mean shrinks if ${m} < 1$, and grows if ${m} > 1$.")


def variance(lesson: Lesson[Found]) -> Steps:
    n, m, x = _count(lesson), _m(lesson), lesson.record.offspring
    yield say(f"Find the variance of the size of generation ${n}$.")
    yield from _mean(lesson)
    yield say(f"Their variance is $E[X^2] - {m}^2$:")
    yield equation(
        Name("σ^2", x.variance), Exact(x.variance + x.mean**2) - Exact(x.mean) ** 2, x.variance
    )
    yield say(f"Given $Z_k$, the next size has the mean ${m} Z_k$ and the variance $σ^2 Z_k$. So")
    yield Maths(f'"Var"(Z_{{k + 1}}) = σ^2 E[Z_k] + {m}^2 "Var"(Z_k)')
    yield say(f"With $E[Z_k] = Z_0 {m}^k$ and no variance at the start, that gives")
    yield Maths(f'"Var"(Z_k) = Z_0 σ^2 {m}^{{k - 1}} (1 + {m} + ⋯ + {m}^{{k - 1}})')
    yield from lesson.answer(f'"Var"(Z_{{{n}}})')
    first, second = (cast(Scalar, theory.variance(x.process, k).value) for k in (1, 2))
    step = Exact(x.variance) * (x.process.founders * x.mean) + Exact(x.mean) ** 2 * first
    yield from verifying(lesson.domain, say("For generation 2 the recurrence gives"), step, second)


def total_progeny(lesson: Lesson[Found]) -> Steps:
    x, m = lesson.record.offspring, _m(lesson)
    yield say("Find the mean number $E[T]$ of individuals that ever live, the founders included.")
    yield from _mean(lesson)
    yield say(f"Generation $k$ has the mean size $Z_0 {m}^k$. Add these up:")
    yield Maths(f"E[T] = Z_0 (1 + {m} + {m}^2 + ⋯)")
    yield say(f"The sum is $Z_0/(1 - {m})$ if ${m} < 1$, and else infinite.")
    yield from lesson.answer("E[T]")
    if -1 in lesson.domain.signs(x.mean - 1):
        below, one = lesson.domain.assuming([Condition(1 - x.mean, ">")]), 1 / (1 - x.mean)
        words = say("One line is its founder and the lines of the children")
        yield from verifying(below, words, 1 + Exact(x.mean) * one, one)
    else:
        words = say("No generation is smaller on average than the one before")
        yield from verifying(lesson.domain, words, Name(m, x.mean), 1, relation="≥")
    yield say(f"At ${m} = 1$ the mean is infinite even where extinction is certain.")


def progeny_probability(lesson: Lesson[Found]) -> Steps:
    x, n, s = lesson.record.offspring, lesson.args["size"], _variable(lesson)
    k = x.process.founders
    yield say("Find the probability that exactly {} ever live, the founders included.", n)
    yield from _generating(lesson)
    yield say(
        "Count the individuals one at a time. The number still to be counted is a walk with steps "
        "$X - 1$, and the total $T$ is the time at which it hits 0. By the hitting time theorem,"
    )
    yield Maths("P(T = j) = (Z_0/j) P(X_1 + ⋯ + X_j = j - Z_0)")
    if n >= k:
        c = theory.children_of(x, n, n - k)
        yield say(f"The last factor is the coefficient of ${s}^{{{n - k}}}$ in $G({s})^{{{n}}}$:")
        yield equation(Name(f"P(T = {n})", c * k / n), Exact(Rational(k, n)) * c)
    yield from lesson.answer(f"P(T = {n})")
    x, words = _one_line(lesson, lesson.domain)
    words += say("the theorem gives $P(T = 1)$, which is the probability of no children")
    first = Name("P(T = 1)", theory.progeny_probability(x.process, 1).value)
    yield from verifying(lesson.domain, words, first, x.G(ZERO))
    yield say("Over all sizes, these add up to the probability of extinction.")


def progeny_generating_function(lesson: Lesson[Found]) -> Steps:
    x, s, z = lesson.record.offspring, lesson.args["variable"], _variable(lesson)
    yield say("Find the generating function of the number $T$ of individuals that ever live.")
    yield from _generating(lesson)
    yield say(f"A line is its founder and the lines of the children, so $H({z}) = E[{z}^T]$ solves")
    yield Maths(f"H({z}) = {z} G(H({z}))")
    if s and x.can_be_childless:
        yield say("That is {} $= 0$.", in_letter(theory.progeny_equation(x, s), Name("H", ZERO)))
    yield say(
        "Take the least root that is not negative: only that one tends to 0 with the variable."
    )
    yield from _founders(lesson, "take that to the power")
    yield from lesson.answer(f"E[{_base(s)}^T]")
    x, words = _one_line(lesson, lesson.domain)
    half = ONE / 2 if s else ZERO  # at 0 there is an answer for every distribution
    H = theory.progeny_generating_function(x.process, half).value
    near = H.approximate() if isinstance(H, ClosedForm) else cast(Scalar, H)
    words += say(
        f"${z} =$ {{}} gives the value {{}} to $H$, which solves its equation", half, about(H)
    )
    back = half * cast(Scalar, x.G(near)) if s else ZERO
    yield from verifying(lesson.domain, words, Name(f"{z} G(H)", back), H)
    yield say("Its value at 1 is the probability of extinction.")
