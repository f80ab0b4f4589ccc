"""What each mistake makes of each step. None is worked out before it is needed, nor twice."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf, nan

from markov_exact.algebra.entries import Entry, to_float
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ZERO, Rational
from markov_exact.algebra.values import Place, Value, leaves, parts_of
from markov_exact.marking.attempts import mapped, part_at, shape_of
from markov_exact.marking.rewording import rewordings
from markov_exact.marking.rounding import rounded_to
from markov_exact.marking.steps import Slip, has_formulas
from markov_exact.marking.working import NO_RESULT, Working
from markov_exact.questions.question import Question, Result
from markov_exact.solutions.blocks import Maths, Paragraph, say
from markov_exact.solutions.phrases import counted

# Nobody works larger models by hand, and each mistake costs as much as the answer did.
MAX_STATES, MAX_STATES_WITH_SYMBOLS = 64, 10
MAX_STATES_WITHOUT_FLOATS = 10  # up to here, solving is quicker than loading NumPy
MAX_PLACES = 4
CANCELLING = 5  # errors of rounding may cancel, so that more places can be this much further off
MAX_STEPS_TO_ROUND_SINGLY, MAX_ENTRIES_TO_ROUND = 8, 400
Estimate = tuple[Value, float]  # a value in floats, and its error
Rounding = Callable[[Value], Value]


@dataclass(frozen=True)
class Mistaken:
    """One step under one mistake.

    A `local` mistake can be made in some entries only. `sequel` gives the next of a series, whose
    values never move away from `limit`, where that is known, by more than the factor `growth`.
    """

    code: str
    words: Paragraph
    make: Callable[[], Value]
    local: bool = False
    sequel: Callable[[], Mistaken | None] | None = None
    limit: Value = None
    growth: int = 1
    in_floats: Callable[[], Estimate | None] | None = None

    @cached_property
    def value(self) -> Value:
        """None where the mistake leads to no result. A matrix is a dict of rows, to be quick."""
        with suppress(*NO_RESULT):
            return parts_of(value := self.make()) or value
        return None

    @cached_property
    def estimate(self) -> Estimate | None:
        return self.in_floats() if self.in_floats else None

    def misses(self, place: Place, x: float, slack: float) -> bool:
        """Whether floats show that the number at this place is not near x.

        That is far quicker than an exact comparison, and with an estimate it needs no value.
        """
        if place not in self._near:
            value, error = self.estimate or (self.value, 0.0)
            part = part_at(value, place)
            near = to_float(part) if isinstance(part, Rational) else part
            self._near[place] = near if isinstance(near, float) else nan, error
        near, error = self._near[place]
        return abs(x - near) > slack + error

    @cached_property
    def _near(self) -> dict[Place, tuple[float, float]]:
        return {}

    @cached_property
    def next(self) -> Mistaken | None:
        with suppress(*NO_RESULT):
            later = self.sequel() if self.sequel else None
            return later if later and later.value is not None else None
        return None

    @cached_property
    def reach(self) -> float:
        """The sum of the errors. It bounds those of later iterates, be they Px + r or xP."""
        if self.limit is None:
            return inf
        total, due = ZERO, dict(leaves(self.limit))
        for place, x in leaves(self.value):
            if not (isinstance(x, Rational) and isinstance(y := due.get(place), Rational)):
                return inf
            total += abs(x - y)
        return self.growth * to_float(total)


class _Once:
    """`functools.cache` for a call without arguments, which is far quicker to set up."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self.make = make
        self.made: list[Value] = []

    def __call__(self) -> Value:
        self.made = self.made or [self.make()]
        return self.made[0]


class Catalogue:
    """The mistakes that can be made on the way to one result."""

    def __init__(self, working: Working) -> None:
        self.working = working
        self._mistaken: dict[str, list[Mistaken]] = {}
        self._slips: dict[str, list[tuple[Slip, Callable[[], Value]]]] = {}

    def mistaken(self, name: str) -> list[Mistaken]:
        """Those made in the step itself come first, and those of early rounding last."""
        if name not in self._mistaken:
            self._mistaken[name] = list(self.made(name))
        return self._mistaken[name]

    @cached_property
    def _is_small(self) -> bool:
        result = self.working.result
        states = len(result.question.model.states)
        if states > MAX_STATES_WITH_SYMBOLS and has_formulas(result.question):
            return False
        return states <= MAX_STATES and sum(1 for _ in leaves(result.value)) <= MAX_STATES**2

    def lookalikes(self, name: str) -> Iterator[Mistaken]:
        """The candidates that have another shape than the step, such as Q-values for V."""
        shape = shape_of(self.working.true(name))
        for v in self.mistaken(name):
            value = v.estimate[0] if v.estimate else v.value
            if value is not None and shape_of(value) != shape and v.value is not None:
                yield v

    def made(self, name: str, by_rounding: bool = True) -> Iterator[Mistaken]:
        """`mistaken`, for one pass, in which early rounding may be of no interest."""
        if not self._is_small:
            return
        working = self.working
        earlier = working.before(name)
        for slip, value in self._slips_in(name):
            yield self._carried(slip, value, name, name)
        for code, words, other in self._reworded:
            in_floats = other.in_floats if name == working.last else None
            step = partial(other.true, None if name == working.last else name)
            yield Mistaken(code, words, step, in_floats=in_floats)
        for own in reversed(earlier):
            for slip, value in self._slips_in(own):
                yield self._carried(slip, value, own, name)
        if isinstance(true := working.true(name), Matrix):
            words = say("you swap the rows and the columns")
            yield Mistaken("transposed", words, partial(_transposed, true))
        if by_rounding and not working.result.question.symbols:
            yield from self._rounded_early(name, earlier)

    def _carried(self, slip: Slip, value: Callable[[], Value], own: str, name: str) -> Mistaken:
        """The step `name`, where a slip has given this value to the step `own`."""
        working = self.working

        def sequel() -> Mistaken | None:
            later = slip.then() if slip.then else None
            return self._carried(later, self._value(later, own), own, name) if later else None

        def followed() -> Value:
            fits = value() is not None and shape_of(value()) == shape_of(working.true(own))
            return working.following(name, {own: value()}) if fits else None

        if own != name:
            return Mistaken(slip.code, slip.words, followed, sequel=slip.then and sequel)
        limit = working.true(name) if slip.then else None
        return Mistaken(slip.code, slip.words, value, slip.local, slip.then and sequel, limit)

    def _value(self, slip: Slip, name: str) -> Callable[[], Value]:
        return _Once(partial(self.working.made, slip.make, name, {}))

    def _slips_in(self, name: str) -> list[tuple[Slip, Callable[[], Value]]]:
        if name not in self._slips:
            found = self._slips[name] = []
            with suppress(*NO_RESULT):
                for slip in self.working.steps[name].slips:
                    found.append((slip, self._value(slip, name)))
        return self._slips[name]

    @cached_property
    def _reworded(self) -> list[tuple[str, Paragraph, _Other]]:
        return [(code, words, _Other(ask)) for code, words, ask in rewordings(self.working.result)]

    def _rounded_early(self, name: str, earlier: list[str]) -> Iterator[Mistaken]:
        working = self.working
        if any(sum(shape_of(working.true(own)) or ()) > MAX_ENTRIES_TO_ROUND for own in earlier):
            return
        first = [own for own in earlier if not working.steps[own].needs]

        def singly(own: str, rounded: Rounding) -> Value:
            value = rounded(true := working.true(own))
            return working.following(name, {own: value}) if value != true else None

        def throughout(from_the_start: bool, rounded: Rounding) -> Value:
            given = {own: working.true(own) for own in first}
            given = {own: rounded(x) for own, x in given.items()} if from_the_start else given
            return working.following(name, given, rounded)

        def series(what: object, make: Callable[[Rounding], Value], places: int = 1) -> Mistaken:
            to = counted(places, "decimal place")
            return Mistaken(
                "rounded-early",
                say("you round {} to {} before you go on", what, to),
                partial(make, partial(mapped, leaf=partial(rounded_to, places=places))),
                sequel=partial(series, what, make, places + 1) if places < MAX_PLACES else None,
                limit=working.true(name),
                growth=CANCELLING,
            )

        for own in earlier[::-1] if len(earlier) <= MAX_STEPS_TO_ROUND_SINGLY else ():
            yield series(Maths(own), partial(singly, own))
        for from_the_start in (False, True) if len(earlier) > 1 else ():
            yield series("each step", partial(throughout, from_the_start))


@dataclass(frozen=True)
class _Other:
    """A question that the student may have answered in place of the one asked."""

    ask: Callable[[], Question | Result]

    @cached_property
    def asked(self) -> Question | Result | None:
        with suppress(*NO_RESULT):
            return self.ask()
        return None

    @cached_property
    def _result(self) -> Result | None:
        with suppress(*NO_RESULT):
            return self.asked.solve() if isinstance(self.asked, Question) else self.asked
        return None

    @cached_property
    def _working(self) -> Working | None:
        with suppress(*NO_RESULT):
            return Working(self._result) if self._result else None
        return None

    def true(self, name: str | None) -> Value:
        """The step of this name, or else the answer."""
        if name is None:
            return self._result.value if self._result else None
        return self._working.true(name) if self._working and name in self._working.steps else None

    def in_floats(self) -> Estimate | None:
        question = self.asked
        if (
            not isinstance(question, Question)
            or len(question.model.states) <= MAX_STATES_WITHOUT_FLOATS
            or question.symbols
            or question.varied
            or question.quantity.confirms
        ):
            return None
        from markov_exact.numeric.floats import Inconclusive
        from markov_exact.questions.cross_check import in_floats

        with suppress(Inconclusive, *NO_RESULT):
            routes, error, _ = in_floats(question)
            return next(iter(routes.values())), error
        return None


def _transposed(M: Matrix[Entry]) -> Matrix[Entry]:
    """The transpose, under the labels of M if it fits them."""
    if len(M.labels) != len(M.columns):
        return M.transposed
    columns = (dict(zip(M.columns, M.column(t).values(), strict=True)) for t in M.columns)
    return Matrix(dict(zip(M.labels, columns, strict=True)), M.columns)
