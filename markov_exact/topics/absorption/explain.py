"""The fundamental matrix, and where and when the chain is absorbed."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Place
from markov_exact.models.base import State
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import Block, Equation, Steps, equation, say
from markov_exact.solutions.by_hand.elimination import MAX_ROWS
from markov_exact.solutions.by_hand.first_steps import analysis
from markov_exact.solutions.by_hand.inverse import inversion
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.by_hand.routes import RouteWorking
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.expressions import (
    Name,
    added,
    column,
    combination,
    identity,
    matrix,
    value_of,
)
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import (
    MAX_STATES_SHOWN,
    answer_by_value,
    equal_at,
    fullest,
    named,
    presenting,
    the,
    written,
)
from markov_exact.theory.classes import Classification
from markov_exact.theory.shapes import counting
from markov_exact.topics.absorption.theory import (
    Absorption,
    AbsorptionTime,
    AbsorptionVariance,
    Fundamental,
)
from markov_exact.topics.hitting.explain import finding_chances, finding_times, hitting_time
from markov_exact.topics.hitting.theory import HittingTime
from markov_exact.topics.structure.explain import transient_and_closed
from markov_exact.topics.structure.theory import CanonicalForm

_LETTERS = ("huφ", "gvψ", "fwχ")  # a choice for each end that is worked out


def _uses_matrix(lesson: Lesson, form: CanonicalForm, systems: int = 1) -> bool:
    """By default N is for where it is at hand, or saves solving several small systems."""
    if lesson.method:
        return lesson.method == "fundamental"
    size = len(form.Q.labels)
    if lesson.earlier and size <= MAX_STATES_SHOWN and lesson.found_in(form.N, "N"):
        return True
    return systems > 1 and 1 < size <= (4 if form.Q.is_rational else 2)


def _until(form: CanonicalForm) -> str:
    return "is absorbed" if form.classification.is_absorbing else "enters a closed class"


def _inverting(lesson: Lesson, Q: Matrix, N: Matrix) -> Steps:
    A = identity(N.labels) - Name("Q", Q)
    yield say(
        "Let $Q$ hold the transition probabilities between transient states. The fundamental "
        "matrix $N = (I - Q)^{-1}$ has as its entry $N(i, j)$ the mean number of visits to $j$ "
        "from $i$."
    )
    yield from presenting("", "Q", Q)
    if lesson.full and len(N.labels) <= MAX_ROWS:
        yield equation(A, matrix(value_of(A)))
        yield from inversion(A, N, lesson.domain, lesson.notation, by_rows=lesson.every_step)


def finding_fundamental(lesson: Lesson, Q: Matrix, N: Matrix) -> Steps:
    return lesson.recalling("N", N, chain(_inverting(lesson, Q, N), presenting("So", "N", N)))


def counting_visits(lesson: Lesson, Q: Matrix, N: Matrix, letter: str) -> Steps:
    """The entry of N that is asked for, from its column alone."""
    s, t = lesson.focus
    v = Name(lesson.letter("v", "u"), N.column(t))
    rule = say(
        f"Let ${v.letter}(i)$ be the mean number of visits to {{}} from a transient state $i$. "
        "Count 1 for a start there, and condition on the first step.",
        the(t),
    )
    steps = analysis(lesson, rule, v, Q, Vector({t: ONE}).on(Q.labels), (s,)).steps
    entry = equation(Name(letter, N).at(s, t), v.at(s), N[s, t])
    return lesson.recalling("N", N, [*steps, say("So {}.", entry)])


def _checking_visits(lesson: Lesson, Q: Matrix, N: Matrix) -> Steps:
    if N.labels:
        s = fullest(N)
        words = say("A visit to {} is the start, or comes after a first step", the(s))
        later = combination(Q.row(s), N.column(s).__getitem__, 1)
        yield from verifying(lesson.domain, words, later, Name("N", N).at(s, s), N[s, s])


def _product(left: Matrix, right: Node) -> list[Node]:
    """The product written out, where it is small."""
    small = len(left.labels) <= MAX_ROWS and is_short(left.nonzero(), 14)
    return [matrix(left) @ right] if small else []


def fundamental_matrix(lesson: Lesson[Fundamental]) -> Steps:
    Q, N = lesson.record.form.Q, lesson.record.N
    yield say("Find the fundamental matrix of the chain.")
    yield transient_and_closed(lesson.record.form.classification)
    if lesson.focus[1:] and lesson.focus[1] in Q.labels:
        yield from (*counting_visits(lesson, Q, N, "N"), *lesson.answer("N"))
    else:
        yield from (*_inverting(lesson, Q, N), *lesson.answer("N"), *_checking_visits(lesson, Q, N))


def absorption(lesson: Lesson[Absorption]) -> Steps:
    work = lesson.record
    form, B, n = work.form, work.B, lesson.notation
    end = "absorbing state" if form.classification.is_absorbing else "closed class"
    yield say(f"From each transient state, find the probability of ending in each {end}.")
    yield transient_and_closed(form.classification)
    check: list[Block] = []
    if len(B.columns) == 1 and not lesson.method:
        yield say(f"A finite chain cannot stay transient for ever, and there is only one {end}.")
    elif _uses_matrix(lesson, form, 1 if lesson.focus[1:] else len(B.columns) - 1):
        N = Name("N", form.N)
        yield from finding_fundamental(lesson, form.Q, N.known)
        yield say(
            f"With $R$ for the probabilities of a step from a transient state into each {end}, the "
            f"absorption probabilities are $B = {n.product('N', 'R')}$."
        )
        if len(B.labels) <= MAX_STATES_SHOWN:
            yield written("R", work.R)
            sides = _product(N.known, matrix(work.R))
            yield equation(Name("B", B), N @ Name("R", work.R), *sides, matrix(B))
    else:
        steps, check = finding_ends(
            lesson, form.classification, B, lesson.focus[:1], lesson.focus[1:]
        )
        yield from steps
        yield say("Write $B(i, j)$ for the probability of ending in $j$ from $i$.")
    yield from (*lesson.answer("B"), *check)


def finding_ends(
    lesson: Lesson, found: Classification, B: Matrix, start: Place = (), ends: Place = ()
) -> RouteWorking:
    """The columns of B for the `ends`, or else for all closed classes, by first steps."""
    kind = "absorbing state" if found.is_absorbing else "closed class"
    classes = dict(zip(B.columns, found.closed, strict=True))
    # Of two ends, books follow the gambler who wins, and else the one that is named first.
    order = B.columns[:: -1 if found.is_absorbing and counting(found.chain.states) else 1]
    worked = ends or (order[:-1] or order)[: len(_LETTERS) if len(B.labels) <= 4 else 1]
    letters = [lesson.letter(*choice) for choice in _LETTERS[: len(worked)]]
    steps: list[Block] = []
    for c, letter in zip(worked, letters, strict=True):
        known = Vector({**B.column(c), **dict.fromkeys(classes[c], ONE)}).on(found.chain.states)
        h = Name(letter, known)
        opening = say(
            f"Let ${h.letter}(i)$ be the probability of ending in {{}} from $i$. It is 1 there, "
            f"and 0 in {'every' if order[2:] else 'the'} other {kind}.",
            the(c),
        )
        if hopeless := [s for s in B.labels if not B[s, c]]:
            opening += say("It is 0 at {} too, from where no path leads there.", named(hopeless))
        hopeful = [s for s in B.labels if B[s, c]]
        working, check = finding_chances(lesson, h, found.chain.P, hopeful, start)
        steps += [opening, *working]
    if not ends and len(order) == len(worked) + 1:
        rest = " - ".join(["1", *(f"{letter}(i)" for letter in letters)])
        words = f"Otherwise the chain ends in {{}}, with probability ${rest}$."
        steps.append(say(words, the(order[-1])))
    elif not ends and len(order) > len(worked):
        steps.append(say("The other ends have the same equations, with other boundary values."))
    return RouteWorking(steps, check)


def _finding_times(
    lesson: Lesson, work: AbsorptionTime, t: Name, wanted: Place = ()
) -> RouteWorking:
    Q, found = work.form.Q, work.form.classification
    opening = transient_and_closed(found)
    if not _uses_matrix(lesson, work.form):
        everywhere = Name(t.letter, work.t.on(found.chain.states))
        opening += say(
            f"Let ${t.letter}(i)$ be the mean number of steps from $i$ until the chain "
            f"{_until(work.form)}, so that {{}}.",
            equal_at(everywhere, found.recurrent, 0),
        )
        one = Vector.constant(Q.labels, ONE)
        steps, check = finding_times(lesson, everywhere, found.chain.P, one, wanted)
        return RouteWorking([opening, *steps], check)
    N = Name("N", work.form.N)
    summing = say(
        "Each step before the end is a visit to some transient state, so the mean time "
        f"${t.letter}(i)$ is the sum of the {lesson.notation.row} of $N$ for $i$:"
    )
    sums = (
        equation(t.at(s), shortened(added(N.known.full_row(s).values())), work.t[s])
        for s in wanted or Q.labels
    )
    finding = finding_fundamental(lesson, Q, N.known)
    return RouteWorking([opening, *finding, summing, *stated(sums, len(wanted or Q.labels))], [])


def absorption_time(lesson: Lesson[AbsorptionTime]) -> Steps:
    work = lesson.record
    t, until = Name(lesson.letter("t", "τ"), work.t), _until(work.form)
    yield say(f"From each transient state, find the mean number of steps until the chain {until}.")
    steps, check = _finding_times(lesson, work, t, lesson.focus)
    yield from (*steps, *answer_by_value(lesson, t.letter), *check)


def absorption_time_variance(lesson: Lesson[AbsorptionVariance]) -> Steps:
    work = lesson.record
    form, Q = work.form, work.form.Q
    t = Name(lesson.letter("t", "τ"), work.t)
    y, variance = Name(lesson.letter("y", "z"), work.Nt), Name("σ^2", work.variance)
    yield say(
        f"From each transient state, find the variance of the number of steps $T$ until the "
        f"chain {_until(form)}."
    )
    yield from lesson.recalling(t.letter, t.known, _finding_times(lesson, work, t).steps)
    rule = say(
        f"Conditioning $T^2$ on the first step shows that its mean is $2{y.letter}(i) - "
        f"{t.letter}(i)$, where ${y.letter}(i) = {t.letter}(i) + ∑_j P(i, j) {y.letter}(j)$, "
        "summed over transient states."
    )
    if _uses_matrix(lesson, form) and len(Q.labels) <= MAX_STATES_SHOWN:
        N = form.N
        yield rule
        yield equation(y, Name("N", N) @ t, *_product(N, column(t.known)), column(work.Nt))
    else:
        yield from analysis(replace(lesson, method=None), rule, y, Q, t.known, lesson.focus).steps
    yield say("The variance is the mean of $T^2$ minus the square of the mean:")

    def line(s: State) -> Equation:
        mean, twice = Exact(t.known[s]), Exact(ONE * 2) * y.known[s]
        numbers = [twice - mean - mean**2] if is_short([mean.value, y.known[s]], 24) else []
        return equation(variance.at(s), 2 * y.at(s) - t.at(s) - t.at(s) ** 2, *numbers)

    yield from stated(map(line, lesson.focus or Q.labels), len(lesson.focus or Q.labels))
    yield from lesson.answer("σ^2")


def continuous_absorption_time(lesson: Lesson[HittingTime]) -> Steps:
    return hitting_time(lesson, "transient state")
