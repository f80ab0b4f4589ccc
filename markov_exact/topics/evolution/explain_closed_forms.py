"""Pⁿ and P(t) in closed form: find the eigenvalues, write down the form, and fit its constants."""

from __future__ import annotations

import cmath
from collections.abc import Mapping, Sequence
from typing import cast

from markov_exact.algebra.closed_forms.balls import complex_roots
from markov_exact.algebra.closed_forms.expressions import Expression, PiecewiseExpression, nodes
from markov_exact.algebra.closed_forms.expressions import Node as Formula
from markov_exact.algebra.closed_forms.expressions import times as product
from markov_exact.algebra.closed_forms.modes import Clock, Component, Mode
from markov_exact.algebra.closed_forms.sequences import Expansion, Recurrence
from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.polynomials import Polynomial, X
from markov_exact.algebra.scalars import ONE, Rational, symbol, symbols_of
from markov_exact.notation.labels import name_text
from markov_exact.notation.printing import show
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import (
    Maths,
    Paragraph,
    Steps,
    equation,
    equations,
    joined,
    say,
    table,
)
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.closed_results import closed_result, root_letter
from markov_exact.solutions.expressions import Name, added, times
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import starting, the
from markov_exact.topics.spectrum.explain import finding_eigenvalues

MAX_CONSTANTS_FITTED = 6
MAX_ROOTS_IN_DECIMALS = 10


def time_letter(lesson: Lesson, found: Expansion) -> str:
    """The symbol of the closed form. A time that is a number is put in at the end."""
    time = found.clock.time
    own = [name for name in lesson.result.question.symbols if time == symbol(name)]
    return name_text(own[0]) if own else lesson.letter("t", "τ")


def fitting(lesson: Lesson, found: Expansion, matrix: str, key: Label, what: Paragraph) -> Steps:
    """The working for the sequence `key`, which `what` describes."""
    n, u = time_letter(lesson, found), lesson.letter("u", "y")
    block = matrix
    if found.m.degree < len(lesson.model.states):
        block = lesson.letter("K", "L")
        yield say(
            "Only {} of the states matter here, since no path connects the others. "
            f"Let ${block}$ be the block of ${matrix}$ for just those.",
            ONE * found.m.degree,
        )
    yield from finding_eigenvalues(lesson, block, found.m, found.factors)
    yield _principle(lesson, found, block, n)
    modes = _modes(lesson, found, key)
    is_worked = lesson.full and modes and len(modes) <= MAX_CONSTANTS_FITTED
    yield say(f"Let ${u}({n})$ be {{}}." + " It has the form" * bool(is_worked), what)
    if modes and is_worked:
        yield from _constants(found, modes, key, matrix, u, n)
    elif lesson.full and modes is None:
        yield from _residues(lesson, found, key, u, n)
    else:
        yield say(
            "Its first {} values give as many linear equations for the constants.",
            ONE * found.m.degree,
        )
    if any(
        isinstance(node, PiecewiseExpression) for x in found.forms.values() for node in nodes(x)
    ):
        yield say(
            "These constants divide by differences of eigenvalues. Where one of those is 0, the "
            "eigenvalue is repeated, and the same method gives a formula of its own."
        )


def _principle(lesson: Lesson, found: Expansion, matrix: str, n: str) -> Paragraph:
    x, is_continuous = root_letter(lesson), found.clock.continuous
    term = f"exp({x} {n})" if is_continuous else f"{x}^{{{n}}}"
    whole = f"P_{{{n}}}" if matrix == "G" else f"exp({n} {matrix})"
    power = whole if is_continuous else f"{matrix}^{{{n}}}"
    words = f"Each entry of ${power}$ is a combination of the terms ${term}$, one for each "
    words += f"eigenvalue ${x}$."
    is_pulse = [f == X and not is_continuous for f, _ in found.factors]
    if any(k > 1 and not pulse for (_, k), pulse in zip(found.factors, is_pulse, strict=True)):
        words += f" A repeated one brings ${n} {term}$ too, and so on with higher powers of ${n}$."
    if any(is_pulse):
        words += (
            f" The eigenvalue 0 affects only the first steps; its terms are $δ({n}, j)$, which is "
            f"1 at ${n} = j$ and else 0."
        )
    if any(
        f.degree == 2 and lesson.domain.signs(f[1] ** 2 - 4 * f[0]) == {-1}
        for f, _ in found.factors
    ):
        words += " A complex pair gives a cosine and a sine, which keeps everything real."
    return say(words)


def _modes(lesson: Lesson, found: Expansion, key: Label) -> list[Mode] | None:
    """The real terms of the sequence, in the letter for time; None if some root has no formula."""
    clock = found.clock
    if clock.continuous:
        clock = Clock(symbol(time_letter(lesson, found)), True)
    weights = {(part.f, part.k): part.g[key] for part in found.components}
    modes: list[Mode] = []
    for f, count in found.factors:
        for k in range(count):
            part = Component(f, k, {key: weights.get((f, k), Polynomial())})
            if (real := part.modes(clock, lesson.domain, found.m.degree + 1)) is None:
                return None
            modes += real
    return modes


def _constants(
    found: Expansion, modes: list[Mode], key: Label, matrix: str, u: str, n: str
) -> Steps:
    names = [Name(f"c_{i}", mode.weights[key]) for i, mode in enumerate(modes, 1)]
    terms = (product(symbol(f"c{i}"), mode.shape) for i, mode in enumerate(modes, 1))
    form = Expression("sum", tuple(terms))
    yield equation(Name(f"{u}({n})", form), form)
    d = len(modes)
    first = Recurrence(found.m, tuple(found.terms[key])).terms(d)
    continuous = found.clock.continuous
    values = [Name(_value_name(u, j, continuous), x) for j, x in enumerate(first)]
    source = f"$I$, ${matrix}$, ${matrix}^2$, …" if d > 2 else f"$I$ and ${matrix}$"
    which = "Its value and derivatives at time 0" if continuous else "Its first values"
    yield say(f"{which} follow from {source if d > 1 else '$I$'}, and they fix the constants:")
    numbers = [x for mode in modes for x in (mode.weights[key], *mode.start)]
    if any(isinstance(x, Expression) for x in numbers):
        yield equations(equation(value, value.known) for value in values[:d])
        yield equations(equation(c, c.known) for c in names)
        return

    yield equations(equation(values[j], _combined(modes, j, names), first[j]) for j in range(d))
    if d > 1:
        yield say("The solution is {}.", [equation(c, c.known) for c in names])


def _combined(modes: list[Mode], j: int, constants: Sequence[Node]) -> Node:
    """The form at time j, or its derivative of order j at time 0."""
    return added(times(mode.start[j], c) for mode, c in zip(modes, constants, strict=True))  # type: ignore[arg-type]


def checking_fit(lesson: Lesson, found: Expansion, matrix: str, key: Label) -> Steps:
    """The first value that the fit did not use; if that is long, an early one in decimals."""
    n, u, d = time_letter(lesson, found), lesson.letter("u", "y"), found.m.degree
    continuous = found.clock.continuous
    first = Recurrence(found.m, tuple(found.terms[key])).terms(d + 2)
    modes = _modes(lesson, found, key) or []
    numbers = [x for mode in modes for x in (mode.weights[key], *mode.start)]
    is_plain = not any(isinstance(x, Expression) for x in numbers)
    is_fitted = lesson.full and 1 < len(modes) <= MAX_CONSTANTS_FITTED
    if is_fitted and is_plain and is_short(numbers, 60 // d):
        words = say(
            f"The constants were found without ${_value_name(u, d, continuous)}$. The formula "
            f"gives the same value for it as ${matrix}^{d}$"
        )
        constants = [Exact(mode.weights[key]) for mode in modes]
        yield from verifying(lesson.domain, words, _combined(modes, d, constants), first[d])
    elif not continuous:
        j = next((j for j, x in enumerate(first) if j and x), 1)
        words = say(f"The formula for ${u}({n})$ gives what ${matrix}^{{{n}}}$ does")
        at = dict.fromkeys(symbols_of(found.clock.time), Rational(j))
        yield from verifying(
            lesson.domain, words, found.forms[key], Name(f"{u}({j})", first[j]), first[j], at=at
        )


def _value_name(u: str, j: int, continuous: bool) -> str:
    return f"{u}({j})" if not continuous else f"{u}{'′' * j}(0)" if j < 3 else f"{u}^{{({j})}}(0)"


def _residues(lesson: Lesson, found: Expansion, key: Label, u: str, n: str) -> Steps:
    x, continuous = root_letter(lesson), found.clock.continuous
    first = found.terms[key][:MAX_CONSTANTS_FITTED]
    if is_short(first, 30):
        values = [equation(Name(_value_name(u, j, continuous), y), y) for j, y in enumerate(first)]
        yield say("It begins with {}.", joined(values))
    transform = (
        f"∫ {u}({n}) exp(-{x} {n}) d{n}" if continuous else f"∑_{{{n}}} {u}({n}) {x}^{{-{n} - 1}}"
    )
    yield say(
        f"The transform ${transform}$ is a polynomial $N({x})$, which the first values fix, over "
        f"the characteristic polynomial $χ({x})$. By partial fractions, a simple root has the "
        f"constant $N({x})/χ′({x})$. So the roots of one factor share one formula, and their terms "
        "are added up together."
    )
    simple = all(part.k == 0 and part.f.is_rational for part in found.components)
    if simple and found.m.degree <= MAX_ROOTS_IN_DECIMALS:
        rows = [
            [_decimal(z), _decimal(_at(part.g[key], z) / _at(part.f.taylor(1), z))]
            for part in found.components
            for z in reversed(complex_roots(part.f))
            if all(isinstance(c, Rational) for c in part.g[key].coefficients)
        ]
        yield say(f"In decimals, for ${u}$:")
        yield table(["Eigenvalue", "Constant"], rows)


def _at(f: Polynomial, z: complex) -> complex:
    return sum((to_float(c) * z**k for k, c in enumerate(f.coefficients)), 0j)


def _decimal(z: complex) -> Maths:
    is_real = cmath.isclose(z, z.real, abs_tol=1e-12)
    return Maths(f"{z.real:.4f}" + ("" if is_real else f" {'+-'[z.imag < 0]} {abs(z.imag):.4f} i"))


def _opening(lesson: Lesson, found: Expansion) -> Steps:
    n = time_letter(lesson, found)
    if found.clock.continuous:
        side = lesson.notation.product(f"P_{{{n}}}", "G")
        yield say(
            f"Let $P_{{{n}}}$ hold the transition probabilities over a time ${n}$. The forward "
            f"equation $P′_{{{n}}} = {side}$, with $P_0 = I$, has the solution"
        )
        yield Maths(f"P_{{{n}}} = exp({n} G) = I + {n} G + {n}^2 G^2/2 + ⋯")


def _closing(lesson: Lesson, found: Expansion, is_aimed: bool) -> Steps:
    n = time_letter(lesson, found)
    sentences = ["The other entries have the same form, each with its own constants."] * (
        not is_aimed
    )
    sentences += [f"Finally put in ${n} =$ {{}}."] * (show(found.clock.time) != n)
    if sentences:
        yield say(" ".join(sentences), found.clock.time)


def example(found: Expansion, asked: Label) -> Label:
    """The entry to work out: that asked for, unless it is 0; else one with most eigenvalues."""
    if found.forms.get(asked):
        return asked
    return max(found.terms, key=lambda key: sum(bool(part.g[key]) for part in found.components))


def closed_answer(lesson: Lesson, letter: str, found: Expansion) -> Steps:
    """The result, for an expansion that has a sequence for each state."""
    entries = [(Name(letter, x, (s,)), x) for s, x in found.forms.items()]
    return lesson.answer(letter) if lesson.focus else closed_result(lesson, entries)


def closed_power(lesson: Lesson, found: Expansion) -> Steps:
    n, size = time_letter(lesson, found), len(lesson.model.states)
    when = say("time {}", found.clock.time) if found.clock.continuous else say(f"${n}$ steps")
    yield say("Find the probabilities of going from each state to each in {}.", when)
    yield from _opening(lesson, found)
    key, matrix = example(found, lesson.focus), "G" if found.clock.continuous else "P"
    assert isinstance(key, tuple)
    letter = f"P^{{{n}}}" if not found.clock.continuous else f"P_{{{n}}}"
    what = say(
        f"{{}}, the probability of being in {{}} at time ${n}$ after a start in {{}}",
        Name(letter, found.forms[key], key),
        *map(the, key[::-1]),
    )
    yield from fitting(lesson, found, matrix, key, what)
    is_pair = size == 2 and not lesson.focus
    if is_pair:
        yield say(
            f"Each {lesson.notation.row} adds up to 1, and exchanging the roles of the two states "
            f"gives the other {lesson.notation.row}."
        )
    yield from _closing(lesson, found, is_pair or key == lesson.focus)
    if lesson.focus or is_short(found.forms.values(), 72 // size):
        yield from lesson.answer(letter)
    else:
        places = cast(Mapping[tuple[Label, Label], Formula], found.forms)
        yield from closed_result(
            lesson, [(Name(letter, x, place), x) for place, x in places.items()]
        )
    yield from checking_fit(lesson, found, matrix, key)


def closed_distribution(lesson: Lesson, found: Expansion) -> Steps:
    n, mu = time_letter(lesson, found), lesson.letter("μ", "ν")
    matrix = "G" if found.clock.continuous else "P"
    when = "at the time {}" if found.clock.continuous else "after {} steps"
    yield say(
        f"The chain starts {{}}. Find its distribution {when}.",
        starting(lesson.args["start"]),
        found.clock.time,
    )
    step = f"P_{{{n}}}" if found.clock.continuous else f"P^{{{n}}}"
    yield from _opening(lesson, found)
    yield say(f"The distribution is ${mu}_{{{n}}} = {lesson.notation.product(f'{mu}_0', step)}$.")
    key = example(found, *lesson.focus or [()])
    yield from fitting(
        lesson, found, matrix, key, say(f"the probability of being in {{}} at time ${n}$", the(key))
    )
    yield from _closing(lesson, found, (key,) == lesson.focus)
    yield from closed_answer(lesson, f"{mu}_{{{n}}}", found)
    yield from checking_fit(lesson, found, matrix, key)
