"""The steps of one result: their true values, and what follows from other values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError, unknown_name
from markov_exact.marking.attempts import columns_of, has_arithmetic, shape_of
from markov_exact.marking.steps import Step, steps_of
from markov_exact.notation.matching import folded
from markov_exact.questions.question import Result

NO_RESULT = (MarkovError, ArithmeticError)  # as a mistaken calculation may have


class Working:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.steps = {step.name: step for step in steps_of(result)}
        self.last = next(reversed(self.steps))
        self._true: dict[str, Value] = {self.last: result.value}

    def add(self, more: Iterable[Step]) -> None:
        """Steps that the answer does not need."""
        for step in more:
            self.steps.setdefault(step.name, step)

    def named(self, name: object) -> Step:
        """The step that a student calls so: `I-Q`, `P^pi`, `P_π` and `v2` are all understood."""
        for fold in (str, str.lower):
            for step in self.steps.values():
                spellings = (step.name, *step.aliases, *["answer"] * (step.name == self.last))
                if fold(_letters(name)) in (fold(_letters(own)) for own in spellings):
                    return step
        raise unknown_name("step", str(name)[:40], map(plain_name, self.steps))

    def is_called(self, step: Step, name: str) -> bool | None:
        """False for the name of another step that has the same shape, and another value."""
        with suppress(MarkovError):
            if (other := self.named(name)) is step:
                return True
            is_exact = _letters(name) in map(_letters, (other.name, *other.aliases))
            if is_exact or re.search(r"\d", name):
                own, theirs = self.true(step.name), self.true(other.name)
                if shape_of(own) == shape_of(theirs):
                    return bool(own == theirs)
                if isinstance(theirs, Vector) and isinstance(own, dict) and columns_of(own):
                    return False  # V for Q
        return None

    def before(self, name: str) -> list[str]:
        """The steps that this one rests on, in order."""
        needed = set(self.steps[name].needs)
        for step in reversed(self.steps.values()):
            if step.name in needed:
                needed.update(step.needs)
        return [own for own in self.steps if own in needed]

    def true(self, name: str) -> Value:
        """The right value of a step; None if it has none here, as when a matrix is singular."""
        if name not in self._true:
            for own in (*self.before(name), name):
                if own not in self._true:
                    self._true[own] = self.made(self.steps[own].formula, own, self._true)
        return self._true[name]

    def made(self, formula: Callable[..., Value], name: str, values: Mapping[str, Value]) -> Value:
        """A formula for this step, from `values` and else from the true ones; None if it fails."""
        needed = [values[n] if n in values else self.true(n) for n in self.steps[name].needs]
        try:
            return formula(*needed) if all(map(has_arithmetic, needed)) else None
        except NO_RESULT:
            return None

    def following(
        self, name: str, given: Mapping[str, Value], then: Callable[[Value], Value] = lambda x: x
    ) -> Value:
        """The step, worked from these values of earlier ones. `then` acts on each step between."""
        values = dict(given)
        for own in self.before(name):
            if own not in values and not values.keys().isdisjoint(self.steps[own].needs):
                values[own] = then(self.made(self.steps[own].formula, own, values))
        return self.made(self.steps[name].formula, name, values)


def plain_name(name: str) -> str:
    """A step's name without markup, as one would type it."""
    return re.sub(r'[{}"]|_(?=\{?\d)', "", name)


def _letters(name: object) -> str:
    text = re.sub(r"\^\{?\((\w+)\)\}?", r"\1", str(name)[:100])  # as in P^(2)
    return re.sub(r"[_^*·]|\\?cdot|star", "", folded(text))
