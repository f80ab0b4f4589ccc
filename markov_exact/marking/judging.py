"""Whether one typed entry is the entry that is due: exactly, rounded, or not."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, TypeAlias

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, symbols_in
from markov_exact.algebra.scalars import ONE, ZERO, Rational, RationalFunction
from markov_exact.algebra.values import Value, leaves
from markov_exact.errors import QuestionError
from markov_exact.marking import cases
from markov_exact.marking.attempts import Typed
from markov_exact.marking.constants import with_rounded_constants
from markov_exact.marking.rounding import is_shown_by, is_within_noise, number
from markov_exact.marking.scope import Scope
from markov_exact.marking.spellings import Spellings
from markov_exact.marking.witnesses import Sameness
from markov_exact.models.rules.of_state import InVariables
from markov_exact.models.rules.rulebook import Rulebook
from markov_exact.notation.tree import Number
from markov_exact.questions.question import Result

Status: TypeAlias = Literal["exact", "rounded", "wrong", "unreadable"]
Counting: TypeAlias = Literal["digits", "places", "figures"]

USUAL_DIGITS = 2
LARGEST_SIZE = Rational(1000)  # so that no entry, however large, lets 1.0 pass for 0


class Judge:
    """Compares under the conditions of one question.

    A decimal must show `digits`: as places, as significant figures, or by default as either.
    """

    def __init__(
        self, result: Result, digits: int | None = None, counting: Counting = "digits"
    ) -> None:
        if digits is not None and not (isinstance(digits, int) and 0 <= digits <= 1000):
            raise QuestionError(f"Found digits={digits!r}; give an integer from 0 to 1000.")
        self.question, self.digits = result.question, digits or USUAL_DIGITS
        self.counting, self.demands_digits = counting, bool(digits)
        self.domain, self._value = self.question.domain, result.value
        self.spellings = Spellings(self.question, self._value)
        self._compared: dict[tuple[Value, ...], Sameness] = {}
        self.evaluated: dict[object, Typed] = {}  # a class repeats its formulas

    def status(self, typed: Typed, due: Entry) -> Status:
        """`unreadable` stands for what is neither proved equal nor shown to differ."""
        if (found := self.compare(typed.value, due)).same is not False:
            return "unreadable" if not found.same else "rounded" if typed.was_rounded else "exact"
        if typed.rough:
            points = [*self.scope.points(typed.value, due)]
            fits = with_rounded_constants(typed.value, typed.rough, due, points)
            if fits and cases.has_pieces(due):  # the samples may miss a case
                points += self.scope.points(typed.value, due, simple=True)
                if found.witness:
                    at = found.witness.point
                    points.append({name: number(x, 0) or ZERO for name, x in at.items()})
                # At the edge of a case, a right rounding may fail too.
                fits = with_rounded_constants(typed.value, typed.rough, due, points) or None
            return "rounded" if fits else "unreadable" if fits is None else "wrong"
        return "rounded" if self.rounds(typed, due) else "wrong"

    def compare(self, x: Value, y: Value) -> Sameness:
        """Two entries, or names or truth values that may hold by cases."""
        if x == y or not (isinstance(x, ClosedForm) or isinstance(y, ClosedForm)):
            return Sameness(x == y)
        key = tuple(tuple(z) if isinstance(z, list) else z for z in (x, y))
        if key not in self._compared:
            self._compared[key] = cases.compared(x, y, self.scope)
        return self._compared[key]

    def rounds(self, typed: Typed, due: Entry) -> bool:
        """Whether this is the due number, correctly rounded and to enough digits."""
        x, places = typed.value, typed.places
        if not isinstance(x, Rational):
            return False
        if places is None:  # 1230 is 1234.5 to three figures
            figures = len(str(abs(x))) if self.counting == "figures" and x.q == 1 else 0
            zeros = range(figures - self.digits + 1)
            return any(x.p % 10**k == 0 and is_shown_by(x, -k, due, False) for k in zeros)
        if is_within_noise(typed, due, self.digits, self._size):
            return True
        if typed.in_table and not self.demands_digits:
            return is_shown_by(x, places, due, typed.trails_off)
        figures = Number(x, places).digits
        shown = {"places": places, "figures": figures}.get(self.counting, max(figures, places))
        lacking = max(self.digits - shown, 0)
        if not (x or self.counting == "places") or (lacking and not typed.float_bits):
            return False
        return is_shown_by(x, places + lacking, due, typed.trails_off)

    @cached_property
    def _size(self) -> Rational:
        """Of the numbers that may have cancelled to a 0 of the answer."""
        sizes = [abs(x) for _, x in leaves(self._value) if isinstance(x, Rational)]
        return min(max([ONE, *sizes]), LARGEST_SIZE)

    @cached_property
    def scope(self) -> Scope:
        """The answer may add a symbol to those of the question, as for a discount set free."""
        question = self.question
        own = (symbols_in(x) for _, x in leaves(self._value) if isinstance(x, ENTRY_TYPES))
        symbols = question.symbols.union(question.model.symbols, *own)
        return Scope(self.domain, symbols, question.counts, self._off_target())

    def _off_target(self) -> tuple[Condition, ...]:
        target, start = (self.question.args.get(name) for name in ("target", "start"))
        rules = self.question.model.rules
        if not (rules and isinstance(target, InVariables) and isinstance(start, RationalFunction)):
            return ()
        return tuple(Condition(start - state, "!=") for state in target.states(Rulebook(rules)))
