"""The values that a variable, a choice or a draw may take: a range, or a list."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from markov_exact.algebra.scalars import Rational
from markov_exact.errors import LimitError, ModelError, listed, located
from markov_exact.limits import MAX_NAMES
from markov_exact.models.loose import is_list
from markov_exact.models.rules.formulas import Formula, Function, Point, RuleScope
from markov_exact.models.rules.values import Value, Word, rational, settled, shown
from markov_exact.notation.markup import split
from markov_exact.notation.numerals import read_infinity

_HIDDEN_RANGE = re.compile(r"\d+ ?[-–:] ?\d+|.*(\.\.|…| to ).*")


@dataclass(frozen=True)
class Range:
    """From `low` to `high`; None is no bound."""

    place: str
    text: str
    low: Formula | None
    high: Formula | None
    step: Formula | None

    @property
    def formulas(self) -> list[Formula]:
        return [part for part in (self.low, self.high, self.step) if part]

    @property
    def is_open(self) -> bool:
        return not (self.low and self.high)


@dataclass(frozen=True)
class Listed:
    place: str
    items: tuple[Formula | Word, ...]
    is_open = False

    @property
    def formulas(self) -> list[Formula]:
        return [item for item in self.items if isinstance(item, Formula)]

    @property
    def text(self) -> str:
        return f"[{listed(x.text if isinstance(x, Formula) else x for x in self.items)}]"


def range_parts(text: str) -> list[str]:
    """The ends of a range, and its step if it has one; any other text alone."""
    return split(text, r"\s+to\s+|\s*\.{2,3}\s*|,?\s+(?:by|step)\s+")


def read_range(scope: RuleScope, place: str, data: object) -> Range | Listed:
    if is_list(data) and data:
        if hidden := next((x for x in map(str, data) if _HIDDEN_RANGE.fullmatch(x)), None):
            with located(place):
                raise ModelError(
                    f"Found '{hidden}' in a list; write a range, such as 1 to 6, in its place."
                )
        return Listed(place, tuple(read_item(scope, place, item) for item in data))
    if not isinstance(data, str) or len(parts := range_parts(data)) not in (2, 3):
        with located(place):
            raise ModelError(
                f"Found '{data}'; give a range such as 0 to 5, or a list such as [sun, rain].",
                found=data,
            )
    low, high = (
        None if (end := read_infinity(text)) and end.sign == sign else scope.read(place, text)
        for text, sign in zip(parts, (-1, 1), strict=False)
    )
    return Range(place, data, low, high, scope.read(place, parts[2]) if parts[2:] else None)


def read_item(scope: RuleScope, place: str, text: object) -> Formula | Word:
    return Word(text) if text in scope.words.values() else scope.read(place, text)


def item_function(scope: RuleScope, item: Formula | Word, known: int) -> Function:
    return (lambda _: item) if isinstance(item, Word) else scope.function(item, known, settled)


class Values:
    """A range or a list, as a function of the first `known` values of a point."""

    def __init__(self, scope: RuleScope, source: Range | Listed, known: int) -> None:
        self.scope, self.source = scope, source
        self.is_fixed = not any(scope.uses(formula.tree) for formula in source.formulas)
        if isinstance(source, Listed):
            self._items = [item_function(scope, item, known) for item in source.items]
        else:
            self._ends: list[Function] = [
                scope.function(end, known, lambda x: settled(rational(x)))
                if end
                else lambda _: None
                for end in (source.low, source.high, source.step)
            ]

    def __call__(self, point: Point) -> Sequence[Value]:
        return self._fixed if self.is_fixed else self._at(point)

    @cached_property
    def _fixed(self) -> Sequence[Value]:
        return self._at(())

    def _at(self, point: Point) -> Sequence[Value]:
        if isinstance(self.source, Listed):
            return [item(point) for item in self._items]
        low, high, step = self._bounds(point)
        if self.source.is_open:
            raise self._fault(point, "has no end; give it one")
        if (count := int((Rational(1) * (high - low) / step).floor()) + 1) > MAX_NAMES:
            error = LimitError(f"A range may hold {MAX_NAMES:,} values; make it shorter.")
            raise self.scope.placed(error, self.source.place, point)
        if count < 1 and self.is_fixed:
            raise self._fault(point, "holds no value; go from low to high")
        if type(low) is int and type(step) is int:
            return range(low, low + count * step, step)
        return [settled(low + k * step) for k in range(count)]

    def _bounds(self, point: Point) -> tuple[Value, Value, Value]:
        low, high, step = (end(point) for end in self._ends)
        if step is None and Rational in (type(low), self.is_fixed and type(high)):
            raise self._fault(point, "needs whole ends or a step, as in 0 to 1 by 1/4")
        if step is not None and step <= 0:
            raise self._fault(point, "needs a positive step")
        return low, high, step or 1

    def _fault(self, point: Point, words: str) -> Exception:
        error = ModelError(f"The range {self.source.text} {words}.")
        return self.scope.placed(error, self.source.place, point)

    def rank(self, point: Point, x: Value) -> Value:
        """What puts x in order among the values; None if it is not one of them."""
        if isinstance(self.source, Listed):
            return values.index(x) if x in (values := self(point)) else None
        low, high, step = self._bounds(point)
        if not isinstance(x, int | Rational) or (low is not None and x < low):
            return None
        is_on_grid = (Rational(1) * (x - (low or 0)) / step).q == 1
        return x if is_on_grid and (high is None or x <= high) else None

    def require_distinct(self, point: Point, values: Sequence[Value]) -> None:
        if isinstance(self.source, Listed) and self.is_fixed and len(set(values)) < len(values):
            twice = next(x for x in values if values.count(x) > 1)
            error = ModelError(f"{shown(twice)} is listed twice; keep one.")
            raise self.scope.placed(error, self.source.place, point)
