"""Each statement of a page in turn, at one point for the symbols."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, permutations, product

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.linear import inverse
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import MarkovError
from markov_exact.marking.lines import amounts, roots
from markov_exact.marking.lines.amounts import (
    Amount,
    MatrixAmount,
    NoValue,
    Operand,
    entries_of,
    flat,
)
from markov_exact.marking.lines.beliefs import Beliefs
from markov_exact.marking.lines.binding import Binding
from markov_exact.marking.lines.fitting import fitted
from markov_exact.marking.lines.line import LineStatus, worst
from markov_exact.marking.lines.outcome import Judged, Pair
from markov_exact.marking.lines.progress import Progress
from markov_exact.marking.lines.statements import Side, Statement, as_reference
from markov_exact.marking.lines.unknowns import Unknown, letter_of
from markov_exact.marking.lines.worlds import Letter, World, gaps, holds, letter
from markov_exact.marking.scope import Point
from markov_exact.marking.steps import RIVAL

MAX_STATES_TO_REORDER = 5


class Checker:
    def __init__(self, binding: Binding, point: Point) -> None:
        self.binding, self.unknowns, self.point = binding, binding.unknowns, point
        self.beliefs = Beliefs()
        self.letters: dict[Letter, Side | Operand] = {}
        self.order: list[Label] = []
        self.progress = Progress(binding)
        self.solution: Unknown | None = None  # of the augmented matrix that is being reduced
        self.inverted: Side | None = None  # the last matrix, if the answer needs its inverse

    def world(self) -> World:
        return World(
            self.unknowns,
            self.point,
            self.binding.located,
            dict(self.letters),
            tuple(self.order),
            exact=frozenset(self.beliefs.exact),
        )

    def judged(self, statement: Statement) -> Judged:
        """Call `accept` on it before the next statement."""
        outcome = self._in_the_best_world(statement)
        names = flat(x.left.names + x.right.names for x in outcome.pairs if x.status == "false")
        if guess := next(filter(self.binding.is_a_guess, names), None):
            first, *between, last = statement.sides
            is_between = not any(map(self.binding.is_a_guess, (*first.names, *last.names)))
            if between and is_between and statement.is_equation and not statement.continues:
                ends = replace(statement, sides=(first, last), relations=statement.relations[-1:])
                return self.judged(ends)
            text = self.binding.references[guess].text
            return Judged(
                statement, outcome.world, reason=f"it is not clear what {text} stands for"
            )
        return outcome

    def _in_the_best_world(self, statement: Statement) -> Judged:
        if statement.augmented:
            return self._augmented(statement, *statement.augmented)
        if self.inverted and statement.sides[0].text.strip() == "det":
            named = Side(f"det({self.inverted.text})", self.inverted.scanner)
            statement = replace(statement, sides=(named, *statement.sides[1:]))
        with suppress(NoValue, MarkovError):
            if not self.binding.guesses_the_entry(statement.sides[0].lone or ""):
                self.letters |= fitted(self.world(), statement)
        if defined := self._definition(statement):
            return defined
        likely, possible = self.progress.worlds(self.world(), statement)
        outcomes = []
        for world in likely:
            outcomes.append(self._judged(statement, world))
            if outcomes[-1].status == "true":
                return outcomes[-1]
        best = max(outcomes, key=lambda x: x.status == "follows")
        for world in possible if best.status in ("false", "follows") else ():
            if (other := self._judged(statement, world, may_follow=False)).status == "true":
                return other
        return self._reordered(best) if best.status == "false" else best

    def _definition(self, statement: Statement) -> Judged | None:
        """A letter of the student's own is set. One that held only a number may be set again."""
        world = self.progress.worlds(self.world(), statement)[0][0]
        first = statement.sides[0]
        reference, is_named = as_reference(first), world.meaning(first.lone or "")
        if not reference or reference.symbol or is_named or not statement.is_equation:
            return None
        old = self.letters.get(letter(reference))
        is_unknown = isinstance(old, Side) or (isinstance(old, Amount) and not old.is_constant)
        is_general = not all(map(self.binding.meanings.is_key, reference.keys))
        if is_unknown or is_general or reference.text == "I" or self._has_roots(first):
            return None
        # Its old number may be that of another part of the page.
        self.letters.pop(letter(reference), None)
        world, values = replace(world, letters=dict(self.letters)), []
        for side in statement.sides[1:]:
            with suppress(NoValue, MarkovError):
                values.append((side, world.of(side)))
        if not values:
            return None
        rest = self._judged(
            replace(statement, sides=statement.sides[1:], relations=statement.relations[1:]), world
        )
        side, value = values[0]
        is_open = (
            isinstance(value, Amount)
            and not value.is_constant
            and world.meaning is self.binding.located
        )
        self.letters[letter(reference)] = side if is_open else _as_constant(values[-1][1])
        says_something = is_open or statement.is_supposed
        reason = "" if rest.pairs or says_something else f"{reference.text} is not known"
        return replace(
            rest, statement=statement, defines=says_something, reason=reason, subject=(), result=()
        )

    # Whether it is true, or follows

    def _judged(self, statement: Statement, world: World, may_follow: bool = True) -> Judged:
        """A side that cannot be worked out is left out, and its neighbours are compared."""
        sides, relations, reason = list[Side](), list[str](), ""
        for side, relation in zip(statement.sides, ("=", *statement.relations), strict=True):
            side = self._as_step(side, statement)
            if problem := self._problem(side, world):
                reason = reason or problem
                if statement.is_equation:
                    continue
                return Judged(statement, world, reason=reason)
            sides.append(side)
            relations.append(relation)
        pairs = []
        subject = self._subject(sides, world) if statement.is_equation else []
        for i, (left, right) in enumerate(pairwise(sides)):
            if statement.continues and not i and (left, right) == statement.sides[:2]:
                continue
            try:
                relation = relations[i + 1]
                pairs.append(
                    self._pair(left, right, relation, world, subject, may_follow, len(sides))
                )
            except (NoValue, MarkovError) as error:
                reason = reason or _why(error)
        closed = [side for side in sides if subject and side.is_closed]
        outcome = Judged(statement, world, pairs, reason, subject, closed[-2:])
        # Integers for a distribution are weights, which are to be scaled.
        is_scaled = subject and self.unknowns.steps[subject[0].step].is_scaled
        is_weight = is_scaled and re.fullmatch(r"[(\[ ]*[1-9][0-9, ]*[)\] ]*", sides[-1].text)
        is_supposed = (
            (statement.is_supposed or is_weight) and len(sides) == 2 and subject and closed
        )
        if outcome.status == "false" and (statement.is_doubted or is_supposed):
            taken = [pair._replace(statuses=["skipped"]) for pair in pairs]
            return replace(outcome, pairs=taken, reason="it was taken as a supposition")
        return outcome

    def _as_step(self, side: Side, statement: Statement) -> Side:
        """A side such as I - Q as the step of that name, where the page sets it to a matrix."""
        is_name = side.lone and not any(
            str(side) in x.aliases[:1] for x in self.unknowns.steps.values()
        )
        if is_name or not side.names or side.arrays or not any(x.arrays for x in statement.sides):
            return side
        with suppress(MarkovError):
            return self.binding.as_step(side, self.unknowns.working.named(str(side)).name)
        return side

    def _problem(self, side: Side, world: World) -> str:
        if self._infinity(side, world):
            return ""
        errors = []
        for own in (world, replace(world, trimmed=True)):
            for tree in side.trees[:8]:
                try:
                    own.of(side, tree)
                    return ""
                except (NoValue, MarkovError) as error:
                    errors.append(_why(error))
        return errors[0] if errors else "part of it could not be read"

    def _infinity(self, side: Side, world: World) -> int:
        if (text := side.text.strip()) in ("∞", "+∞", "-∞"):
            return -1 if text[0] == "-" else 1
        found = world.meaning(side.lone or "")
        value = self.unknowns.entry(found.unknown._replace(time=None)) if found else None
        return value.sign if isinstance(value, Infinity) else 0

    def _subject(self, sides: Sequence[Side], world: World) -> list[Unknown]:
        """The unknowns that a side names and nothing more, as in `k_1 =` and `(x, y) =`."""
        for side in (*sides[:1], *sides[-1:]):
            found = [world.meaning(x.lone or "") for x in flat(side.cells or [[side]])]
            reference = as_reference(side)
            if all(found) and not (reference and reference.below == ("Σ",)):
                with suppress(NoValue):
                    return flat(flat(world.entries(world.absolute(x)) for x in found if x))
        return []

    def _pair(
        self,
        left: Side,
        right: Side,
        relation: str,
        world: World,
        subject: Sequence[Unknown],
        may_follow: bool,
        count: int,
    ) -> Pair:
        if relation in ("!=", "∝"):
            raise NoValue("it is no equation")
        if any(signs := [self._infinity(side, world) for side in (left, right)]):
            is_true = signs[0] == signs[1] or relation[0] in "<>"
            if len(subject) > 1:
                raise NoValue("it sets a number equal to a vector")
            if not is_true and not all(
                sign or x.is_closed or x.lone for sign, x in zip(signs, (left, right), strict=True)
            ):
                raise NoValue("it holds ∞")
            return Pair(
                left, right, relation, [[amounts.NOTHING]], ["true" if is_true else "false"]
            )
        readings = list(world.gaps(left, right, relation))
        if self._has_roots(left, right):
            status = roots.status(world, left, right, self.beliefs, self.binding.is_right)
            return Pair(left, right, relation, readings[0], [status])
        judged = []
        for found in readings:
            judged.append(Pair(left, right, relation, found, _statuses(found, relation)))
            if judged[-1].status == "true":
                return judged[-1]
        references = [self.binding.references.get(n) for n in (*left.names, *right.names)]
        is_symbolic = any(x and x.symbol for x in references)
        if is_symbolic and (
            relation[0] in "<>" or (count == 2 and all(not x or x.symbol for x in references))
        ):
            raise NoValue("it was taken as a condition on the symbols")
        if len(readings[0]) * len(readings[0][0]) > 1 and not (left.arrays or right.arrays):
            raise NoValue("it is a general formula")
        for pair in judged if may_follow else ():
            if (own := self._following(pair, world, subject)).status != "false":
                return own
        return judged[0]

    def _has_roots(self, *sides: Side) -> bool:
        letters = set(self.unknowns.roots.aliases if self.unknowns.roots else ())
        named = (self.binding.references[name] for side in sides for name in side.names)
        return any(letters & {x.letter, *x.arguments[-1:]} for x in named)

    def _following(self, pair: Pair, world: World, subject: Sequence[Unknown]) -> Pair:
        """A line that only rounding in earlier ones has moved is true."""
        beliefs = self.beliefs
        found: list[list[LineStatus]] = [
            ["true" if holds(x, pair.relation) else "false" for x in row] for row in pair.gaps
        ]

        def note(gaps: Sequence[Sequence[Amount]], status: LineStatus) -> None:
            for statuses, row in zip(found, gaps, strict=False):
                for j, gap in enumerate(row[: len(statuses)]):
                    if statuses[j] == "false" and holds(gap, pair.relation):
                        statuses[j] = status

        for anew in (
            dict.fromkeys([frozenset[Unknown](), frozenset(subject)]) if beliefs.stated else ()
        ):
            with suppress(NoValue, MarkovError):
                for own in beliefs.own(world, anew).gaps(pair.left, pair.right, pair.relation):
                    note(own, "follows" if beliefs.used_a_slip else "true")
        for statuses, row in zip(found, pair.gaps, strict=True) if pair.relation in "=≈" else ():
            for j, gap in enumerate(row):
                if statuses[j] == "false":
                    statuses[j] = beliefs.consequence(world, gap)
        with suppress(NoValue, MarkovError):
            mended = replace(world, mended=beliefs.miscalculated)
            for own in mended.gaps(pair.left, pair.right) if beliefs.miscalculated else ():
                note(own, "follows")
            for wrong, right in beliefs.miscalculated.items():  # as where it is a determinant
                for ratio in (wrong / right, right / wrong) if wrong and right and subject else ():
                    scaled = amounts.times(Amount.constant(ratio), world.of(pair.right))
                    note(gaps(world.of(pair.left), scaled), "follows")
        return pair._replace(statuses=[*map(worst, found)])

    def _reordered(self, outcome: Judged) -> Judged:
        """A matrix that is read off the model may list the states in the student's own order."""
        names = {x.step for x in outcome.subject}
        is_array = len(names) == 1 and outcome.result and outcome.result[-1].arrays
        step = self.unknowns.steps[names.pop()] if is_array else None
        value = self.unknowns.true(step.name) if step and not step.needs else None
        if isinstance(value, Matrix):
            labels = value.columns
            for order in permutations(labels) if len(labels) <= MAX_STATES_TO_REORDER else ():
                rest = [s for s in self.order if s not in labels]
                world = replace(outcome.world, order=(*rest, *order))
                other = self._judged(outcome.statement, world, may_follow=False)
                if other.status == "true":
                    self.order = list(world.order)
                    return other
        return outcome

    def _augmented(self, statement: Statement, left: Side, right: Side) -> Judged:
        """Each row of (A | B) is an equation for the solution X of AX = B."""
        unknowns, base = self.unknowns, self.world()
        names = [self.solution.step] if self.solution else []
        names += [
            unknowns.main,
            *(x for x in unknowns.steps if RIVAL not in x and letter_of(x)[2] is None),
        ]
        is_small = len(unknowns.question.model.states) <= 2 * amounts.LARGEST_MATRIX
        found: list[tuple[Pair, Unknown, World]] = []
        for name, world in (
            product(dict.fromkeys(names), (base, replace(base, trimmed=True))) if is_small else ()
        ):
            with suppress(NoValue, MarkovError):
                A, X = world.of(left), world.whole(Unknown(name))
                if not (isinstance(A, MatrixAmount) and isinstance(X, MatrixAmount)):
                    continue
                if 1 not in X.shape or A.shape[1] == max(X.shape):
                    own = gaps(
                        world.of(right), amounts.times(A, X if X.shape[0] > 1 else X.transposed)
                    )
                    found.append(
                        (Pair(right, left, "=", own, _statuses(own)), Unknown(name), world)
                    )
        if not found:
            return Judged(statement, base, reason="its unknowns are not known")
        pair, solution, world = max(
            found, key=lambda own: own[0].statuses.count("true") + 2 * (own[1] == self.solution)
        )
        if (
            solution != self.solution
            and 2 * pair.statuses.count("true") <= len(pair.statuses)
            and not (solution.step == unknowns.main and unknowns.rules(unknowns.main))
        ):
            return Judged(statement, base, reason="its unknowns are not known")
        self.solution = solution
        statuses = [
            worst("true" if holds(x) else self.beliefs.consequence(world, x) for x in row)
            for row in pair.gaps
        ]
        return Judged(statement, world, [pair._replace(statuses=statuses)])

    # What the student then holds

    def accept(self, outcome: Judged) -> None:
        beliefs, world = self.beliefs, outcome.world
        for pair in outcome.pairs:
            for row, status in zip(pair.gaps, pair.statuses * len(pair.gaps), strict=False):
                for gap in row if pair.relation in "=≈" else ():
                    beliefs.note(gap, status != "true" and not holds(gap))
            if not outcome.statement.augmented:
                with suppress(NoValue, MarkovError):
                    self._note_pair(pair, world)
        with suppress(NoValue, MarkovError):
            self._note_ends(outcome)
        if any(side.arrays for side in outcome.statement.sides):
            self.inverted = self._to_invert(outcome)
        if outcome.subject and outcome.result:
            with suppress(NoValue, MarkovError):
                self._note_result(outcome)
        self.progress.note(outcome)

    def _to_invert(self, outcome: Judged) -> Side | None:
        inverted = {x.needs[0] for x in self.unknowns.steps.values() if x.formula is inverse}
        is_that = outcome.subject and outcome.subject[0].step in inverted
        return last if is_that and (last := outcome.statement.sides[-1]).cells else None

    def _note_ends(self, outcome: Judged) -> None:
        """What a chain is remembered for is that its first side equals its last."""
        sides = outcome.statement.sides
        if sides[2:] and outcome.pairs and outcome.statement.is_equation:
            for gap in flat(next(outcome.world.gaps(sides[0], sides[-1]))):
                self.beliefs.note(gap, not holds(gap) and outcome.status != "true")

    def _note_pair(self, pair: Pair, world: World) -> None:
        a, b = world.of(pair.left), world.of(pair.right)
        if not (isinstance(a, Amount) and isinstance(b, Amount) and pair.relation in "=≈"):
            return
        if b.typed and a.value == b.value and not a.error:
            self.beliefs.exact.add(abs(b.number))
        if pair.status != "true":
            if a.is_constant and b.is_constant and not world.meaning(pair.left.lone or ""):
                self.beliefs.miscalculated[b.number] = a.number
            self.beliefs.polynomials += [x for x in (b, a - b) if not isinstance(x.value, Rational)]

    def _note_result(self, outcome: Judged) -> None:
        world = outcome.world
        for unknown, x in outcome.assigned(entries_of(world.of(outcome.result[-1]))):
            ((gap,),) = gaps(world.entry(unknown), x)
            is_slipped = not holds(gap) and outcome.status != "true"
            error = 0.0 if x.value in self.beliefs.exact else min(x.error, gap.size)
            self.beliefs.state(unknown, replace(x, error=error), is_slipped)
            self.beliefs.note(gap, is_slipped)
            if is_slipped and not unknown.place:  # a TD error, which the next line may put in
                self.beliefs.miscalculated[x.number] = world.entry(unknown).number


def _statuses(found: Sequence[Sequence[Amount]], relation: str = "=") -> list[LineStatus]:
    return ["true" if all(holds(x, relation) for x in row) else "false" for row in found]


def _why(error: NoValue | MarkovError) -> str:
    return str(error) if isinstance(error, NoValue) else "it could not be worked out"


def _as_constant(value: Operand) -> Operand:
    if isinstance(value, MatrixAmount):
        return value.map(lambda x: Amount.constant(x.value, x.error))
    return Amount.constant(value.value, value.error) if isinstance(value, Amount) else value
