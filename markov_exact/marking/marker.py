"""One question, prepared once to mark any number of attempts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from markov_exact.algebra.entries import ENTRY_TYPES, symbols_in
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.values import Place, Value, parts_of
from markov_exact.errors import LimitError, MarkovError, NotationError, ShapeError
from markov_exact.marking.attempts import (
    Attempt,
    Refuted,
    Typed,
    flipped,
    mapped,
    part_at,
    value_of,
)
from markov_exact.marking.breaches import breach
from markov_exact.marking.catalogue import Catalogue
from markov_exact.marking.comparing import RIGHT, Comparer, Finding, worst
from markov_exact.marking.diagnosis import Mistake, diagnose
from markov_exact.marking.judging import Judge
from markov_exact.marking.naming import Spot, asked_place, axes_of
from markov_exact.marking.reading import AttemptReader
from markov_exact.marking.rounding import rounded_to
from markov_exact.marking.sizes import require_short
from markov_exact.marking.steps import Step
from markov_exact.marking.verdict import Carried, Verdict
from markov_exact.marking.working import NO_RESULT, Working, plain_name
from markov_exact.models.loose import read_choice
from markov_exact.questions.question import Result


class Marker:
    """`digits` is how many a decimal must show. With `entry`, only that part is asked for.

    With `places`, it must show that many after the point. With `orientation="columns"`, students
    write each matrix transposed.
    """

    def __init__(
        self,
        result: Result,
        *,
        digits: int | None = None,
        places: int | None = None,
        entry: object = None,
        orientation: str = "rows",
    ) -> None:
        self.question = result.question
        self.judge = Judge(result, places or digits, counts_places=bool(places))
        self.working = Working(result)
        self.catalogue = Catalogue(self.working)
        self.place = () if entry is None else asked_place(result.value, entry)
        self.by_columns = read_choice(orientation, ("rows", "columns"), "orientation") != "rows"

    @property
    def steps(self) -> dict[str, Value]:
        """The steps of the working that may be checked, with their true values."""
        true = {plain_name(name): self.working.true(name) for name in self.working.steps}
        return {name: value for name, value in true.items() if value is not None}

    def check(
        self,
        attempt: object = None,
        *,
        working: Mapping[str, object] | None = None,
        earlier: Iterable[Verdict] = (),
        hint: bool = False,
    ) -> Verdict:
        """The verdict on an answer, on named steps of its working, or on both.

        `earlier` holds the same student's verdicts on other parts of the problem. Their numbers
        are followed through wherever this question has the same step with the same true value.
        """
        before = [own for verdict in earlier for own in verdict.steps.values() or [verdict]]
        if working:
            verdict = self._with_working(attempt, working, before)
        else:
            verdict = self._step(self.working.steps[self.working.last], attempt, before)
        return verdict.as_hint() if hint else verdict

    def traps(self) -> dict[str, bool]:
        """For each mistake that can be made here, whether it would be marked wrong.

        The student is taken to make it in its commonest form, and may round to `digits` places.
        """
        step = self.working.steps[self.working.last]
        found: dict[str, bool] = {}
        for candidate in self.catalogue.mistaken(step.name):
            if candidate.code not in found and candidate.value is not None:
                value = part_at(candidate.value, self.place)
                found[candidate.code] = not any(
                    self._is_right(step, self._placed(mapped(value, typed)))
                    for typed in (Typed, self._as_decimal)
                )
        return found

    def _as_decimal(self, x: Any) -> Typed:
        places = self.judge.digits
        return Typed(rounded_to(x, places), places)

    def _is_right(self, step: Step, attempt: Attempt) -> bool:
        return worst(f.status for f in self._findings(step, _as_dicts(attempt))) in RIGHT

    def _with_working(
        self, attempt: object, working: Mapping[str, object], before: list[Verdict]
    ) -> Verdict:
        given: dict[str, object] = {} if attempt is None else {self.working.last: attempt}
        unknown: dict[str, Verdict] = {}
        for name, data in working.items():
            try:
                own = self.working.named(name).name
                if own in given:
                    raise NotationError(f"{plain_name(own)} is given twice; keep one.")
                given[own] = data
            except MarkovError as error:
                key = str(name)[:40]
                unknown[f"{key}?"] = Verdict(self.question, "", "unreadable", reason=str(error))
        steps: dict[str, Verdict] = {}
        for name, step in self.working.steps.items():
            if name in given:
                steps[plain_name(name)] = self._step(step, given[name], [*before, *steps.values()])
        steps |= unknown
        status = worst(step.status for step in steps.values())
        return Verdict(self.question, self.working.last, status, steps=steps)

    def _step(self, step: Step, data: object, before: Sequence[Verdict]) -> Verdict:
        verdict = Verdict(self.question, step.name, "unreadable", finds_keys=step.finds_keys)
        if (true := self.working.true(step.name)) is None:
            return replace(verdict, reason="This step has no value on this model; leave it out.")
        try:
            attempt = self._read(step, data, true)
        except Refuted as refuted:
            return replace(verdict, status="wrong", reason=str(refuted))
        except MarkovError as error:
            if isinstance(error, ShapeError) and (found := self._lookalike(step, data)):
                return replace(verdict, status="wrong", diagnoses=(found,), reason=str(error))
            return replace(verdict, reason=str(error))
        findings = tuple(map(self._witnessed, self._findings(step, attempt)))
        verdict = replace(verdict, status=worst(f.status for f in findings), findings=findings)
        is_whole = all(f.found is not None or f.status == "exact" for f in findings)
        if is_whole and not self._place_in(step):
            with suppress(*NO_RESULT):
                verdict = replace(
                    verdict, carried=Carried(step.name, true, value_of(attempt, true))
                )
        if verdict.status != "wrong":
            return verdict
        comparer = Comparer(self.judge, step.order)
        wrong = [f for f in findings if f.status == "wrong"]
        mistakes = tuple(diagnose(self.catalogue, step, attempt, wrong, comparer))
        sources = self._sources(step, attempt, mistakes, before) if is_whole else ()
        unexplained = verdict.carried and not (mistakes or sources)
        broken = breach(step, attempt, true) if unexplained else None
        return replace(verdict, diagnoses=mistakes, follows_from=sources, breach=broken)

    def _place_in(self, step: Step) -> Place:
        return self.place if step.name == self.working.last else ()

    def _placed(self, part: Attempt) -> Attempt:
        for key in reversed(self.place):
            part = {key: part}
        return part

    def _read(self, step: Step, data: object, true: Value) -> Attempt:
        if data is None or (isinstance(data, str) and not data.strip()):
            raise NotationError("Nothing is written here.")
        require_short(data, part_at(true, self._place_in(step)), self.judge.spellings)
        try:
            return self._read_as(step, data, true)
        except LimitError:
            raise
        except MarkovError:
            if step.shorthand and not self._place_in(step):
                with suppress(MarkovError):
                    return self._read_as(step, step.shorthand(data), true)
            raise

    def _read_as(self, step: Step, data: object, true: Value) -> Attempt:
        place = self._place_in(step)
        due = part_at(true, place)
        reader = AttemptReader(self.judge, due, partial(self.working.is_called, step))
        if place:
            return self._placed(reader.read_at(Spot(place, *axes_of(true)), data, due))
        if self.by_columns and isinstance(true, Matrix):
            return flipped(reader.read(data, true.transposed))
        return reader.read(data, true)

    def _findings(self, step: Step, attempt: Attempt) -> Iterator[Finding]:
        comparer, place = Comparer(self.judge, step.order), self._place_in(step)
        due = self.working.true(step.name)
        if step.nearest:
            with suppress(*NO_RESULT):
                due = step.nearest(attempt, comparer)
        return comparer.findings(part_at(attempt, place), part_at(due, place), place)

    def _witnessed(self, f: Finding) -> Finding:
        """A formula is called wrong along with a point that shows it."""
        if f.status == "wrong" and isinstance(f.found, Typed) and isinstance(f.due, ENTRY_TYPES):
            x, due = f.found.value, f.due
            if symbols_in(x) or symbols_in(due):
                return replace(f, witness=self.judge.witness(x, due))
        return f

    def _lookalike(self, step: Step, data: object) -> Mistake | None:
        """The mistake that gives an attempt of the wrong shape."""
        for candidate in () if self._place_in(step) else self.catalogue.lookalikes(step.name):
            with suppress(MarkovError):
                attempt = self._read(step, data, candidate.value)
                if Comparer(self.judge).status(attempt, candidate.value) in RIGHT:
                    return Mistake(candidate.code, candidate.words)
        return None

    def _sources(
        self, step: Step, attempt: Attempt, mistakes: Sequence[Mistake], before: Sequence[Verdict]
    ) -> tuple[str, ...]:
        """The student's earlier steps from which this wrong one follows."""
        if not before:
            return ()
        working, comparer = self.working, Comparer(self.judge, step.order)
        needed = working.before(step.name)
        own = {
            c.name: verdict
            for verdict in before
            if (c := verdict.carried) and c.name in needed and c.true == working.true(c.name)
        }
        wrong = {name: verdict for name, verdict in own.items() if not verdict}
        inexact = [name for name, verdict in own.items() if verdict.status != "exact"]
        # The student may have gone on with more digits than were written down.
        for used in (inexact, list(wrong)):
            values = {
                name: c.own if name in used else c.true
                for name, v in own.items()
                if (c := v.carried)
            }
            follows = working.following(step.name, values) if used else None
            if follows is not None and comparer.matches(attempt, follows):
                return tuple(wrong or inexact)
        made = [mistake.words for mistake in mistakes if not mistake.places]
        return tuple(
            name
            for name, v in wrong.items()
            if any(m.words in made and not m.places for m in v.diagnoses)
        )


def _as_dicts(attempt: Attempt) -> Attempt:
    parts = parts_of(attempt)
    return attempt if parts is None else {key: _as_dicts(part) for key, part in parts.items()}
