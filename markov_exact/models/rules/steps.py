"""The states that rules allow, and the outcomes of one step from each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import itemgetter
from typing import TypeAlias

from markov_exact.algebra.scalars import ONE, Rational, RationalFunction, Scalar, total
from markov_exact.errors import LimitError, MarkovError, ModelError
from markov_exact.limits import MAX_BITS_OF_A_STATE, MAX_NAMES, MAX_OUTCOMES_OF_A_STEP
from markov_exact.models.base import State
from markov_exact.models.rules.draws import distribution_function, formulas_of, weight
from markov_exact.models.rules.formulas import Function, Point
from markov_exact.models.rules.ranges import Values, item_function
from markov_exact.models.rules.rulebook import Rulebook
from markov_exact.models.rules.values import Value, number, settled, shown, truth
from markov_exact.notation.tree import Call

Outcomes: TypeAlias = list[tuple[Point, Scalar]]
MAX_REMEMBERED = 1000  # joint distributions


class Share(Fraction):
    """A fraction that names a state, and reads 1/4 inside a tuple too."""

    __slots__ = ()
    __repr__ = Fraction.__str__


def label_of(point: Point) -> State:
    """With one variable a state is its value; with several, the tuple of them. So is an action."""
    if Rational in map(type, point):
        point = tuple(Share(int(x.p), int(x.q)) if type(x) is Rational else x for x in point)
    return point if point[1:] else point[0]


def point_of(state: State) -> Point:
    values = state if isinstance(state, tuple) else (state,)
    return tuple(Rational(x.numerator, x.denominator) if type(x) is Share else x for x in values)


class RuleSteps:
    """A point grows in turn: the state, then the choices or the event, then the draws."""

    def __init__(self, book: Rulebook) -> None:
        self.book, self.scope = book, (scope := book.scope)
        names, n = list(scope.kinds), len(book.variables)
        self._ranges = [Values(scope, x, k) for k, x in enumerate(book.variables.values())]
        self._choices = [Values(scope, x, n + k) for k, x in enumerate(book.choices.values())]
        self._events = [
            (k, item_function(scope, value, n), scope.function(rate, n, weight))
            for k, event in enumerate(book.events.values())
            for value, rate in event.weights
            if rate
        ]
        first = len(names) - len(book.draws)
        self._draws = [
            distribution_function(scope, x, first + k) for k, x in enumerate(book.draws.values())
        ]
        used = [
            {n for x, _ in formulas_of(d) for n in scope.uses(x.tree)} for d in book.draws.values()
        ]
        self._follows_draws = [bool(own & book.draws.keys()) for own in used]
        self._bearing = [k for k in range(first) if any(names[k] in own for own in used)]
        self._joint: dict[Point, Outcomes] = {}
        self._is_allowed, self._is_possible, self._is_kept = self._given()
        self.stops = scope.function(book.stop, n, truth) if book.stop else lambda _: False
        self._next = [
            scope.function(book.next[name], len(names)) if name in book.next else itemgetter(k)
            for k, name in enumerate(book.variables)
        ]
        self.payment = scope.function(book.payment, len(names), number) if book.payment else None
        self.formulas_drawn: set[RationalFunction] = set()  # the probabilities that hold symbols

    def _given(self) -> list[Function | None]:
        """The parts of `given` that need no draw, only draws, and both: each is tested early."""
        book, scope = self.book, self.scope
        if not (given := book.given):
            return [None] * 3
        groups: list[list[Value]] = [[], [], []]
        is_and = isinstance(given.tree, Call) and given.tree.function == "And"
        for part in given.tree.parts if is_and else [given.tree]:
            used = scope.uses(part)
            is_early = not used & book.draws.keys() and bool(book.choices or book.events)
            groups[0 if is_early else 1 if used <= book.draws.keys() else 2].append(part)
        return [
            scope.function(replace(given, tree=Call("And", tuple(parts))), len(scope.kinds))
            if parts
            else None
            for parts in groups
        ]

    def states(self) -> list[Point]:
        """Every state of the ranges. The first variable changes most slowly."""
        return self._extended([()], self._ranges, "states")

    def _extended(self, points: list[Point], ranges: Sequence[Values], what: str) -> list[Point]:
        for values in ranges:
            options, count = [], 0
            for point in points:
                options.append(own := values(point))
                if (count := count + len(own)) > MAX_NAMES:
                    raise LimitError(
                        f"These rules have over {MAX_NAMES:,} {what}. Make the ranges smaller, or "
                        "keep only the states that one can reach, with `reachable_from`."
                    )
            if points:
                values.require_distinct(points[0], options[0])
            points = [
                (*p, x) for p, own in zip(points, options, strict=True) for x in dict.fromkeys(own)
            ]
        return points

    def starts(self) -> Iterator[Point]:
        for start in self.book.starts:
            state = tuple(item_function(self.scope, x, 0)(()) for x in start)
            self.rank(state, (), "reachable_from")
            yield state

    def rank(self, state: Point, cause: Point, key: str = "next") -> Point:
        """What puts states in order. One outside the ranges is an error, which names its cause."""
        ranks = []
        for k, (name, values) in enumerate(zip(self.book.variables, self._ranges, strict=True)):
            x = settled(state[k])
            ranks.append(values.rank(state[:k], x))
            if ranks[-1] is None:
                fix = "Widen the range, or keep it inside with min, max, `given` or `stop`."
                error: MarkovError = ModelError(
                    f"{name} would be {shown(x)}, which is not in {values.source.text}. "
                    + (fix if cause else "Start inside the ranges."),
                    found=x,
                )
                raise self.scope.placed(error, f"{key}: {name}", cause)
            if not isinstance(x, str) and number(x).height_bits() > MAX_BITS_OF_A_STATE:  # type: ignore[union-attr]
                raise LimitError(
                    f"{key}: {name} grows without end; give its range an end, or add `stop`."
                )
        return tuple(ranks)

    def actions(self, state: Point) -> list[Point]:
        """The state with each choice that `given` allows; in a chain, the state alone."""
        if not self._choices:
            return [state]
        chosen = self._extended([state], self._choices, "actions in one state")
        return list(filter(self._is_allowed, chosen)) if self._is_allowed else chosen

    def action_rank(self, chosen: Point) -> Point:
        n = len(self._ranges)
        return tuple(x.rank(chosen[: n + k], chosen[n + k]) for k, x in enumerate(self._choices))

    def outcomes(self, chosen: Point) -> Outcomes:
        """Each whole point that can follow a state and a choice, with its probability or rate."""
        if self._events:
            return self._happening(chosen)
        found = self._drawn(chosen)
        if self._is_kept or self._is_possible:
            if not found:
                assert self.book.given
                error = ModelError(
                    f"No draw meets `{self.book.given.text}`. Loosen it, or let `stop` hold here."
                )
                raise self.scope.placed(error, "given", chosen)
            if (kept := total([p for _, p in found])) != 1:
                return [(point, p / kept) for point, p in found]
        return found

    def _happening(self, state: Point) -> Outcomes:
        """One event happens at a time, and the others are then 0."""
        found, count = [], len(self.book.events)
        for k, value, rate in self._events:
            point = (*state, *[0] * k, value(state), *[0] * (count - k - 1))
            if (not self._is_allowed or self._is_allowed(point)) and (r := rate(state)):
                self._note([r])
                found += [(whole, r * p) for whole, p in self._drawn(point)]
        return found

    def _drawn(self, chosen: Point) -> Outcomes:
        key = tuple([chosen[k] for k in self._bearing])
        if (joint := self._joint.get(key)) is None:
            joint = self._joint_distribution(chosen)
            if len(self._joint) < MAX_REMEMBERED:
                self._joint[key] = joint
        if is_kept := self._is_kept:
            return [(point, p) for drawn, p in joint if is_kept(point := chosen + drawn)]
        return [(chosen + drawn, p) for drawn, p in joint]

    def _joint_distribution(self, chosen: Point) -> Outcomes:
        joint: Outcomes = [((), ONE)]
        for draw, follows in zip(self._draws, self._follows_draws, strict=True):
            shared = [] if follows else draw(chosen)
            if len(joint) * len(shared) > MAX_OUTCOMES_OF_A_STEP:
                raise _too_many_outcomes()
            longer: Outcomes = []
            for drawn, p in joint:
                own = shared or draw(chosen + drawn)
                self._note([q for _, q in own] if follows or not longer else ())
                longer += [((*drawn, value), p * q) for value, q in own]
                if len(longer) > MAX_OUTCOMES_OF_A_STEP:
                    raise _too_many_outcomes()
            joint = longer
        if is_possible := self._is_possible:
            return [(drawn, p) for drawn, p in joint if is_possible(chosen + drawn)]
        return joint

    def _note(self, weights: Sequence[Scalar]) -> None:
        if RationalFunction in map(type, weights):
            self.formulas_drawn.update(x for x in weights if isinstance(x, RationalFunction))

    def next_state(self) -> Callable[[Point], Point]:
        match self._next:
            case [f]:
                return lambda point: (f(point),)
            case [f, g]:
                return lambda point: (f(point), g(point))
        return lambda point: tuple([f(point) for f in self._next])


def _too_many_outcomes() -> LimitError:
    return LimitError(
        f"draw: One step has over {MAX_OUTCOMES_OF_A_STEP:,} outcomes. Use fewer draws, such as "
        "one binomial for many coins."
    )
