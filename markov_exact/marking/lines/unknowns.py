"""All that a student's working may name: its true values, and the equations that define it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from markov_exact.algebra.entries import ENTRY_TYPES, Infinity
from markov_exact.algebra.linear import matrix_power
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.piecewise import Conditional
from markov_exact.algebra.scalars import ONE, Rational, Scalar
from markov_exact.algebra.values import Place, Value, parts_of
from markov_exact.marking.attempts import entries_in, part_at
from markov_exact.marking.lines.amounts import NoValue
from markov_exact.marking.rounding import near
from markov_exact.marking.scope import Point
from markov_exact.marking.steps import RIVAL, Step, given
from markov_exact.marking.working import Working
from markov_exact.models.base import Unlisted, symbols_within
from markov_exact.questions.equations import Affine
from markov_exact.questions.question import Question, Result
from markov_exact.questions.selection import selected

MAX_TIME = 60
_NAME = re.compile(r"(\w)(?:\^\{([^0-9n{}]+)\}|[_^]\{(\w+)\})?")


class Unknown(NamedTuple):
    """An entry of a step, or all under a shorter `place`.

    With a `time`, it is a closed form at that time, or else that power of a matrix.
    """

    step: str
    place: Place = ()
    time: int | None = None


class LinearForm(NamedTuple):
    weights: Mapping[Unknown, Scalar]
    constant: Scalar


class Rule(NamedTuple):
    """A defining equation: `left` is the one of `right`, or their largest or least."""

    left: Mapping[Unknown, Scalar]
    right: tuple[LinearForm, ...]
    best: Literal["max", "min", "mean", "sum"] | None = None

    @property
    def subject(self) -> Unknown | None:
        return next(iter(self.left)) if list(self.left.values()) == [ONE] else None


def letter_of(name: str) -> tuple[str, str, int | None]:
    """The letter, mark and number in the name of a step. One such as I - Q has no letter."""
    found = _NAME.fullmatch(name.partition(RIVAL)[0])
    if not found:
        return "", "", None
    return found[1], found[2] or "", int(found[3]) if (found[3] or "").isdigit() else None


def _of_the_model(question: Question) -> Iterator[Step]:
    model = question.subject
    chain = getattr(model, "chain", model)
    if isinstance(P := getattr(chain, "P", None), Matrix):
        yield given("P", P, aliases=("T", "A", "a"))
    if (G := getattr(model, "G", None)) is not None:
        yield given("G", G, aliases=("Q", "q"))
    if (damping := getattr(model, "damping", None)) is not None:
        yield given("d", damping, aliases=("α", "β"))
    if (gamma := getattr(model, "gamma", None)) is not None and not question.varied:
        yield given("γ", gamma, aliases=("β",))
    if isinstance(r := getattr(model, "r", None), Mapping):
        by_state = {
            s: {a: r[a][s] for a in own} for s, own in getattr(model, "choices", {}).items()
        }
        yield given("r", by_state or r, aliases=("R", "c"))
    if isinstance(policy := question.args.get("policy"), Matrix):
        yield given("π(s, a)", policy, aliases=("π",))


class Unknowns:
    """`main` is the step that is the whole answer. A `series` is such as V₀, V₁, ..."""

    def __init__(self, result: Result) -> None:
        self.question = question = result.question
        self.working = Working(result)
        self.working.add([other for step in self.working.steps.values() for other in step.others()])
        self.working.add(_of_the_model(question))
        self.steps = self.working.steps
        last = self.steps[self.working.last]
        self.main = last.needs[0] if question.selection else last.name
        times = symbols_within([question.args.get(name) for name in ("steps", "time")])
        self.time = min(times) if len(times) == 1 else None
        self.series: dict[str, dict[int, str]] = {}
        for name in self.steps:
            letter, _, k = letter_of(name)
            if k is not None and RIVAL not in name:
                self.series.setdefault(letter, {})[k] = name
        self.roots = next((step for step in self.steps.values() if step.has_roots), None)
        self._rules: dict[str, list[Rule]] = {}
        self._values: dict[tuple[Unknown, str], Rational] = {}

    def true(self, name: str) -> Value:
        return self.working.true(name)

    def entry(self, unknown: Unknown) -> Value:
        value = self.true(unknown.step)
        if self.is_omitted(unknown):
            return selected(value, unknown.place, self.question.quantity.entries)
        if (
            isinstance(value, Matrix)
            and unknown.time is not None
            and not self.is_timed(unknown.step)
        ):
            value = matrix_power(value, unknown.time)
        return part_at(value, unknown.place)

    def is_omitted(self, unknown: Unknown) -> bool:
        """Whether the answer has no row for its state, since all has ended there."""
        entries = self.question.quantity.entries
        if not (unknown.step == self.main and unknown.place and entries and entries.omitted):
            return False
        return unknown.place[0] not in (parts_of(self.true(self.main)) or ())

    def is_timed(self, name: str) -> bool:
        return name == self.main and self.time is not None

    def number(self, unknown: Unknown, point: Point) -> Rational:
        """The true value of one entry, where the symbols have these values."""
        if (key := (unknown, repr(point))) not in self._values:
            if self.time and unknown.time is not None and self.is_timed(unknown.step):
                point = point | {self.time: Rational(unknown.time)}
            self._values[key] = number_at(self.entry(unknown), point)
        return self._values[key]

    def is_variable(self, name: str) -> bool:
        """Whether it is solved for, so that a line is taken as an equation in it."""
        return name == self.main or self.steps[name].equations is not None

    def rules(self, name: str) -> list[Rule]:
        if name not in self._rules:
            self._rules[name] = list(self._stated(self.steps[name]))
        return self._rules[name]

    def _stated(self, step: Step) -> Iterator[Rule]:
        is_listed = not isinstance(self.question.model, Unlisted)
        system = self.question.whole.system() if step.name == self.main and is_listed else None
        equations = step.equations() if step.equations else system.equations if system else ()
        done: set[Place] = set()

        def weights(side: Affine, name: str) -> dict[Unknown, Scalar]:
            return {
                Unknown(step.name if step.in_place and place in done else name, place): x
                for place, x in side.weights.items()
            }

        for equation in equations:
            right = tuple(
                LinearForm(weights(side, step.source or step.name), side.constant)
                for side in equation.right
                if not isinstance(side.constant, Infinity)
            )
            if right:
                yield Rule(weights(equation.left, step.name), right, equation.best)
            done.update(equation.left.weights)

    def rule(self, unknown: Unknown) -> Rule | None:
        return next((x for x in self.rules(unknown.step) if x.subject == unknown), None)

    def is_settled(self, unknown: Unknown) -> bool:
        """Whether it is given outright, as h = 1 is on the target."""
        if self.is_omitted(unknown) or isinstance(self.entry(unknown), Infinity):
            return True
        rule = self.rule(unknown)
        is_given = rule and not any(side.weights for side in rule.right)
        is_boundary = not self.steps[unknown.step].source and self.entry(unknown) in (0, 1)
        return bool(is_given and is_boundary)

    @cached_property
    def free(self) -> list[Label]:
        """The rows of the answer that are to be worked out."""
        rows = parts_of(self.true(self.main)) or {}
        return [
            s
            for s, x in rows.items()
            if parts_of(x) or not self.is_settled(Unknown(self.main, (s,)))
        ]

    @cached_property
    def data(self) -> frozenset[Rational]:
        """Those of the model, the steps and the answer. A decimal that is one of them is exact."""
        model = self.question.subject
        kernels = P.values() if isinstance(P := getattr(model, "P", None), Mapping) else ()
        values = [
            self.true(name)
            for name in ("P", "G", "γ", "r", "α", "b", *self.working.before(self.main), self.main)
            if name in self.steps
        ]
        found = (x for value in (*kernels, *values) for x in entries_in(value))
        numbers = {abs(x) for x in found if isinstance(x, Rational)}
        return frozenset(numbers | {abs(1 - x) for x in numbers})


def number_at(x: Value, point: Point) -> Rational:
    if isinstance(x, Conditional):
        x = x.at(point)
    found = x if isinstance(x, Rational) else near(x, point) if isinstance(x, ENTRY_TYPES) else None
    if found is None:
        raise NoValue(
            "it holds ∞" if isinstance(x, Infinity) else "a name in it has no number here"
        )
    return found
