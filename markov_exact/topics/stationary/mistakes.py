"""Stationary distributions: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from markov_exact.algebra.linear import determinant
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, total
from markov_exact.algebra.values import Value
from markov_exact.marking.attempts import Incomplete, Table, Typed, value_of
from markov_exact.marking.bounds import DISTRIBUTION
from markov_exact.marking.comparing import RIGHT, Comparer
from markov_exact.marking.rounding import stands_for
from markov_exact.marking.slips import adds_up, fixed_point, unconverged
from markov_exact.marking.steps import Equality, Slip, Step, answer, given, instead
from markov_exact.models.base import State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import Maths, say
from markov_exact.theory.classes import classify
from markov_exact.topics.continuous.mistakes import of_jumps
from markov_exact.topics.stationary import equations
from markov_exact.topics.stationary.mixtures import SOME_ONLY, as_extremes, mixture
from markov_exact.topics.stationary.theory import class_distribution

MAX_STARTS = 6


def continuous_stationary(result: Result) -> Iterator[Step]:
    G = result.question.subject.as_a(ContinuousChain).G
    uniform, zero = (Vector.constant(G.labels, x) for x in (ONE / len(G.labels), ZERO))
    backwards = instead("transposed", say("you solve $Gπ = 0$ in place of $πG = 0$"), uniform)
    rules = [Equality("πG = 0", lambda pi: (pi @ G, zero)), adds_up("∑_s π(s) = 1")]
    yield answer(
        result,
        backwards,
        of_jumps(result),
        name="π",
        satisfies=rules,
        is_scaled=True,
        bounds=DISTRIBUTION,
    )


def _power_method(result: Result, P: Matrix) -> Iterator[Slip]:
    states = P.labels
    starts = {"the uniform distribution": Vector.constant(states, ONE / len(states))}
    starts |= {f"state {s}": Vector({s: ONE}).on(states) for s in states[:MAX_STARTS]}
    for words, first in starts.items():
        method = say("$μ ← μP$ from {}", words)
        yield from unconverged(result, method, first, lambda x: x @ P, len(starts))


def stationary_step(result: Result, name: str, P: Matrix, members: list[State]) -> Step:
    """π from the matrix called `name`, whose closed class is `members`."""
    words = say(
        "you solve {} for a column, in place of {}", Maths(f"{name}π = π"), Maths(f"π{name} = π")
    )
    backwards = instead("transposed", words, Vector.constant(P.labels, ONE / len(P.labels)))
    return Step(
        "π",
        lambda P: class_distribution(P, members).on(P.labels),
        (name,),
        chain([backwards], _power_method(result, P)),
        [fixed_point(f"π = π{name}", lambda x: x @ P), adds_up("∑_s π(s) = 1")],
        ("w",),
        equations=lambda: equations.stationary(Chain(P, is_valid=True)).equations,
        is_scaled=True,
        bounds=DISTRIBUTION,
    )


def to_stationary(result: Result) -> list[Step]:
    """P and π; nothing unless π is unique."""
    subject = result.question.subject
    if not isinstance(subject, Chain) or len(closed := classify(subject).closed) > 1:
        return []
    return [
        given("P", subject.P, bounds=DISTRIBUTION),
        stationary_step(result, "P", subject.P, closed[0]),
    ]


def stationary_distributions(result: Result) -> Iterator[Step]:
    """Any full set of independent ones is right, and so is their mixture with free weights."""
    extremes = result.value
    assert isinstance(extremes, list)
    domain = result.question.domain

    def as_mixture(attempt: Table) -> tuple[Vector, Vector]:
        weights = _weights(attempt, extremes)
        if total(weights) != 1 or any(-1 in domain.signs(w) for w in weights):
            raise ArithmeticError("these are no weights of a mixture")
        return Vector(enumerate(weights)), mixture(weights, extremes)

    def nearest(attempt: list[Table], comparer: Comparer) -> Value:
        if not 0 < len(attempt) <= len(extremes) or comparer.status(attempt, extremes) in RIGHT:
            return extremes
        try:
            weights, mixed = zip(*map(as_mixture, attempt), strict=True)
        except ArithmeticError:
            return extremes[: len(attempt)]
        spans = len(attempt) == len(extremes) and determinant(Matrix(dict(enumerate(weights))))
        if not spans and comparer.status(attempt, list(mixed)) in RIGHT:
            raise Incomplete(SOME_ONLY)
        return list(mixed)

    def for_each(rule: Equality) -> Equality:
        def sides(own: list[Vector]) -> tuple[Value, Value]:
            pairs = dict(enumerate(map(rule.sides, own), 1))
            return {k: x for k, (x, _) in pairs.items()}, {k: y for k, (_, y) in pairs.items()}

        return Equality(rule.equation, sides)

    rules = [for_each(adds_up("∑_s π(s) = 1"))]
    if isinstance(subject := result.question.subject, Chain):
        rules.append(for_each(fixed_point("π = πP", lambda pi: pi @ subject.P)))
    yield answer(
        result,
        order="any",
        nearest=nearest,
        satisfies=rules,
        shorthand=partial(as_extremes, extremes),
        bounds=DISTRIBUTION,
    )


def _weights(attempt: Table, extremes: list[Vector]) -> list[Scalar]:
    """The mass of each closed class, within what the rounding of the entries allows."""
    own: Any = value_of(attempt, extremes[0])
    masses = [total(own[s] for s, x in pi.items() if x) for pi in extremes]
    numbers = [*own.values(), *(x for pi in extremes for x in pi.values())]
    if not all(isinstance(x, Rational) for x in numbers):
        return masses

    def bounds(pi: Any) -> tuple[Rational, Rational]:
        ranges = {s: stands_for(attempt.get(s, Typed(ZERO))) for s, x in pi.items() if x}
        low = max(least / pi[s] for s, (least, _) in ranges.items())
        return low, min(most / pi[s] for s, (_, most) in ranges.items())

    lows, highs = zip(*map(bounds, extremes), strict=True)
    room: Any = total(highs) - total(lows)
    exact = total(masses) == 1 and all(
        own[s] == m * x for m, pi in zip(masses, extremes, strict=True) for s, x in pi.items() if x
    )
    if exact or room <= 0:
        return masses
    share = (1 - total(lows)) / room
    return [low + share * (high - low) for low, high in zip(lows, highs, strict=True)]
