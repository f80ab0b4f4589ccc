"""Solve x = b + M x by putting one equation into the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ZERO, Scalar, symbols_of
from markov_exact.solutions.blocks import Block, equation, equations, say
from markov_exact.solutions.by_hand.remarks import is_short, nonzero
from markov_exact.solutions.expressions import Expr, Name, Operand, combination

MOST_UNKNOWNS = 12
MOST_SUBSTITUTIONS = 20


class Linear(NamedTuple):
    """constant + Σ weight · x(label), the right side of one equation."""

    constant: Scalar
    weights: Mapping[Label, Scalar]

    def written(self, x: Name, known: Mapping[Label, Linear]) -> Expr:
        """With the `known` right sides standing in for their unknowns."""

        def term(t: Label) -> Operand:
            return known[t].written(x, {}) if t in known else x.at(t)

        return combination(self.weights, term, self.constant)

    def with_known(self, known: Mapping[Label, Linear]) -> Linear:
        constant, weights = self.constant, {t: w for t, w in self.weights.items() if t not in known}
        for t, w in self.weights.items():
            if t in known:
                constant += w * known[t].constant
                for u, inner in known[t].weights.items():
                    weights[u] = weights.get(u, ZERO) + w * inner
        return Linear(constant, {t: w for t, w in weights.items() if w})

    def without(self, s: Label, divisor: Scalar | int = 1) -> Linear:
        others = {t: w / divisor for t, w in self.weights.items() if t != s}
        return Linear(self.constant / divisor, others)


class Round(NamedTuple):
    """One unknown is isolated, and put into the equations that still hold it."""

    label: Label
    before: Linear
    divisor: Scalar
    isolated: Linear
    changed: dict[Label, tuple[Linear, Linear]]


def plan(M: Matrix, b: Vector) -> list[Round] | None:
    """The rounds, or None where they are too much for paper. Extra columns of M are parameters."""
    if len(M.labels) > MOST_UNKNOWNS:
        return None
    left = {s: Linear(b[s], {t: row[t] for t in M.columns if t in row}) for s, row in M.rows()}
    rounds = []
    while left:
        s = min(left, key=lambda s: _effort(s, left))
        before = left.pop(s)
        divisor = 1 - before.weights.get(s, ZERO)
        if not divisor:
            return None
        isolated = before.without(s, divisor)
        changed = {
            t: (side, side.with_known({s: isolated}))
            for t, side in left.items()
            if s in side.weights
        }
        left.update({t: after for t, (_, after) in changed.items()})
        if not is_short([isolated.constant, *isolated.weights.values()], 90):
            return None
        rounds.append(Round(s, before, divisor, isolated, changed))
    return rounds if sum(len(r.changed) for r in rounds) <= MOST_SUBSTITUTIONS else None


def _effort(s: Label, left: Mapping[Label, Linear]) -> tuple[int, int, bool]:
    """How many terms isolating s would spread; then how many it has, and whether it divides."""
    others = sum(t != s and t in left for t in left[s].weights)
    users = sum(t != s and s in side.weights for t, side in left.items())
    return others * max(users, 1), others, s in left[s].weights


def substitution(x: Name, rounds: list[Round], domain: Domain) -> Iterator[Block]:
    """The working, once the equations have been stated."""
    for step in rounds:
        yield from _isolating(x, step, domain)
        if step.changed:
            words = "equations" if len(step.changed) > 1 else "equation"
            names = [x.at(t) for t in step.changed]
            yield say(f"Substitute for {{}} in the {words} for {{}}:", x.at(step.label), names)
            yield equations(
                equation(x.at(t), old.written(x, {step.label: step.isolated}), new.written(x, {}))
                for t, (old, new) in step.changed.items()
            )
    solved: dict[Label, Linear] = {}
    lines = []
    for step in reversed(rounds):
        side = step.isolated
        done = side.with_known(solved)
        if side.weights.keys() & solved.keys():
            brief = is_short([solved[t].constant for t in side.weights if t in solved], 40)
            middle = [side.written(x, solved if brief else {})]
            lines.append(equation(x.at(step.label), *middle, done.written(x, {})))
        solved[step.label] = done
    if lines:
        yield say("Substitute back:")
        yield equations(lines)


def _isolating(x: Name, step: Round, domain: Domain) -> Iterator[Block]:
    if step.divisor == 1:
        return
    unknown = x.at(step.label)
    if symbols_of(step.divisor):
        why = nonzero(step.divisor, domain)
        yield say("Collect the terms in {} and divide by {}{}:", unknown, step.divisor, why)
    else:
        yield say("Collect the terms in {} and divide:", unknown)
    collected = equation(step.divisor * unknown, step.before.without(step.label).written(x, {}))
    yield equations([collected, equation(unknown, step.isolated.written(x, {}))])
