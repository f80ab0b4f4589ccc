"""Whether one typed entry is the entry that is due: exactly, rounded, or not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, Infinity, symbols_in
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import ONE, Rational
from markov_exact.algebra.values import leaves
from markov_exact.errors import MarkovError, QuestionError
from markov_exact.marking.attempts import Typed
from markov_exact.marking.rounding import is_shown_by, is_within_noise
from markov_exact.marking.spellings import Spellings
from markov_exact.models.base import symbols_within
from markov_exact.notation.tree import Number
from markov_exact.questions.question import Result

Status: TypeAlias = Literal["exact", "rounded", "wrong", "unreadable"]
Point: TypeAlias = dict[str, Rational]

USUAL_DIGITS = 2
LARGEST_SIZE = Rational(1000)  # so that no entry, however large, lets 1.0 pass for 0
POINTS = 12
_SIMPLE = [
    Rational(*pair) for pair in ((1, 2), (1, 4), (1, 3), (1, 5), (3, 4), (1, 1), (2, 1), (3, 1))
]


class Witness(NamedTuple):
    """A point where two formulas differ, with their values there."""

    point: Point
    found: Any
    due: Any
    is_exact: bool = True


class Judge:
    """Compares under the conditions of one question.

    A decimal must show `digits`: as significant ones or as places, or else as places alone.
    """

    def __init__(
        self, result: Result, digits: int | None = None, counts_places: bool = False
    ) -> None:
        if digits is not None and not (isinstance(digits, int) and 0 <= digits <= 1000):
            raise QuestionError(f"Found digits={digits!r}; give a whole number from 0 to 1000.")
        self.question, self.digits = result.question, digits or USUAL_DIGITS
        self.counts_places = counts_places
        self.domain, self._value = self.question.domain, result.value
        self.spellings = Spellings(self.question, self._value)
        self._decided: dict[tuple[Entry, Entry], bool | None] = {}
        self.evaluated: dict[object, Typed] = {}  # a class repeats its formulas

    def within(self, conditions: Iterable[Condition]) -> Judge:
        """A judge for a part of the domain."""
        narrower = Judge(Result(self.question, None, self._value), self.digits, self.counts_places)
        narrower.domain = self.domain.assuming(conditions)
        return narrower

    def status(self, typed: Typed, due: Entry) -> Status:
        """`unreadable` stands for what is neither proved equal nor shown to differ."""
        if (same := self.equal(typed.value, due)) is not False:
            return "exact" if same else "unreadable"
        return "rounded" if self.rounds(typed, due) else "wrong"

    def equal(self, x: Entry, y: Entry) -> bool | None:
        if not isinstance(x, ClosedForm) and not isinstance(y, ClosedForm):
            return x == y
        if x == y:
            return True
        if (x, y) not in self._decided:
            from markov_exact.marking import cases, closed_forms

            by_cases = cases.has_pieces(x) or cases.has_pieces(y)
            self._decided[x, y] = (
                cases.compared(x, y, self)[0] if by_cases else closed_forms.decided(x, y, self)
            )
        return self._decided[x, y]

    def rounds(self, typed: Typed, due: Entry) -> bool:
        """Whether this is the due number, correctly rounded and to enough digits."""
        x, places = typed.value, typed.places
        if places is None or not isinstance(x, Rational):
            return False
        if is_within_noise(typed, due, self.digits, self._size):
            return True
        shown = places if self.counts_places else max(Number(x, places).digits, places)
        lacking = max(self.digits - shown, 0)
        if not (x or self.counts_places) or (lacking and not typed.float_bits):
            return False
        return is_shown_by(x, places + lacking, due, typed.trails_off)

    @cached_property
    def _size(self) -> Rational:
        """Of the numbers that may have cancelled to a 0 of the answer."""
        sizes = [abs(x) for _, x in leaves(self._value) if isinstance(x, Rational)]
        return min(max([ONE, *sizes]), LARGEST_SIZE)

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Those that an attempt may use. The answer may add one, as for a discount set free."""
        own = (symbols_in(x) for _, x in leaves(self._value) if isinstance(x, ENTRY_TYPES))
        return self.question.symbols.union(self.question.model.symbols, *own)

    @cached_property
    def whole(self) -> frozenset[str]:
        """The symbols that stand for 0, 1, 2, ..."""
        question = self.question
        return symbols_within(
            [question.args[p.name] for p in question.quantity.parameters if p.whole]
        )

    def points(self, *entries: Entry, simple: bool = False) -> Iterator[Point]:
        """Values for the symbols of these entries that meet the conditions.

        `simple` puts first some that are easy to try by hand, but that may be special.
        """
        names = sorted({name for x in entries for name in symbols_in(x)})
        for point in (*(self._simple_points if simple else ()), *self._points) if names else [{}]:
            if all(name in point for name in names):
                yield {name: point[name] for name in names}

    @cached_property
    def _simple_points(self) -> list[Point]:
        names, found = sorted(self.symbols | self.domain.symbols), []
        # A special domain may keep some symbols whole, which only its own samples do.
        for shift in range(len(_SIMPLE)) if type(self.domain) is Domain else ():
            point = {
                name: Rational(shift + 1)
                if name in self.whole
                else _SIMPLE[(i + shift) % len(_SIMPLE)]
                for i, name in enumerate(names)
            }
            if all(condition.at(point).holds() for condition in self.domain.given):
                found.append(point)
        return found

    @cached_property
    def _points(self) -> list[Point]:
        found = self.domain.samples(POINTS, self.symbols)
        counts = [*range(1, POINTS), 0] if self.whole else range(len(found))
        return [
            found[i % len(found)] | dict.fromkeys(self.whole, Rational(count))
            for i, count in enumerate(counts if found else ())
        ]

    def witness(self, x: Entry, y: Entry) -> Witness | None:
        if isinstance(x, ClosedForm) or isinstance(y, ClosedForm):
            from markov_exact.marking import cases, closed_forms

            if cases.has_pieces(x) or cases.has_pieces(y):
                return cases.compared(x, y, self)[1]
            return closed_forms.differing_point(x, y, self.points(x, y, simple=True))
        for point in self.points(x, y, simple=True):
            try:
                a, b = (z if isinstance(z, Infinity) else substitute(z, point) for z in (x, y))
            except (ZeroDivisionError, MarkovError):
                continue
            if a != b:
                return Witness(point, a, b)
        return None
