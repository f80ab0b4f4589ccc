"""One question, prepared once to mark any number of attempts."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from math import floor, log10
from typing import cast

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, symbols_in, to_float
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Rational
from markov_exact.algebra.values import Place, Value, leaves, parts_of
from markov_exact.errors import (
    LimitError,
    MarkovError,
    ModelError,
    NotationError,
    QuestionError,
    ShapeError,
)
from markov_exact.marking.attempts import (
    Attempt,
    Incomplete,
    Refuted,
    Typed,
    flipped,
    mapped,
    part_at,
    untyped,
    value_of,
)
from markov_exact.marking.breaches import breach
from markov_exact.marking.cases import has_pieces
from markov_exact.marking.catalogue import Catalogue
from markov_exact.marking.comparing import RIGHT, Comparer, Finding, worst
from markov_exact.marking.diagnosis import Mistake, diagnose
from markov_exact.marking.heads import Heads, Mislabelled, Spot, asked_place, axes_of
from markov_exact.marking.judgement import Carried
from markov_exact.marking.judging import Counting, Judge
from markov_exact.marking.lines.line import Line
from markov_exact.marking.lines.marking import PageMarker
from markov_exact.marking.naming import text_of
from markov_exact.marking.pages import AS_LINE, PageJudge
from markov_exact.marking.reading import AttemptReader
from markov_exact.marking.readings import Reading, each_reading
from markov_exact.marking.rounding import number, rounded_to
from markov_exact.marking.sizes import require_short
from markov_exact.marking.steps import Step
from markov_exact.marking.verdict import Verdict
from markov_exact.marking.witnesses import witness
from markov_exact.marking.working import NO_RESULT, Working, plain_name
from markov_exact.models.loose import read_choice
from markov_exact.questions.question import Result
from markov_exact.questions.selection import place_in

MAX_DIAGNOSED = 4  # of the readings of a wrong attempt


class Marker:
    """`digits` is how many a decimal must show. With `entry`, only that part is asked for.

    With `places`, it must show that many after the point, and with `figures` that many
    significant ones. With `orientation="columns"`, students write each matrix transposed.
    """

    def __init__(
        self,
        result: Result,
        *,
        digits: int | None = None,
        places: int | None = None,
        figures: int | None = None,
        entry: object = None,
        orientation: str = "rows",
    ) -> None:
        self.place = () if entry is None else asked_place(result.value, entry)
        for key in self.place:
            result = result.entry(key)
        self.question = result.question
        counting: Counting = "figures" if figures else "places" if places else "digits"
        self.judge = Judge(result, figures or places or digits, counting)
        self.working = Working(result)
        self.catalogue = Catalogue(self.working)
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
        working: Mapping[str, object] | str | None = None,
        earlier: Iterable[Verdict] = (),
        hint: bool = False,
    ) -> Verdict:
        """The verdict on an answer, on its working, or on both.

        The working is a page of text, or its steps by name. An `attempt` may be such a page too.
        `earlier` holds the same student's verdicts on other parts of the problem. Their numbers
        are followed through wherever this question has the same step with the same true value.
        """
        before = [own for verdict in earlier for own in verdict.steps.values() or [verdict]]
        if isinstance(working, str):
            verdict = self._with_page(attempt, working, before)
        elif working:
            verdict = self._with_working(attempt, working, before)
        elif isinstance(attempt, str):
            verdict = self._with_page(None, attempt, before)
        else:
            verdict = self._result(attempt, before)
        verdict = _within(self.place, verdict) if self.place and not verdict.steps else verdict
        return verdict.as_hint() if hint else verdict

    def read(self, text: str, reading: Reading, *, shorthand: bool = True) -> Attempt:
        """One reading of an answer, which is not judged."""
        step = self.working.steps[self.working.last]
        step = step if shorthand else replace(step, shorthand=None)
        return self._read(step, text, self.working.true(step.name), reading)

    def traps(self, ignored: Collection[str] = ()) -> dict[str, bool]:
        """For each mistake that can be made here, unless `ignored`, whether it is marked wrong.

        The student is taken to make it in its commonest form, and may round to `digits` places.
        """
        found: dict[str, bool] = {}
        for candidate in self.catalogue.made(self.working.last, "rounded-early" not in ignored):
            code = candidate.code
            if code not in found and code not in ignored and candidate.value is not None:
                found[code] = self._is_caught(candidate.value)
        return found

    def misses(self, code: str) -> bool:
        """Whether this one of the `traps` can be made here, and is marked right."""
        made = self.catalogue.made(self.working.last, code == "rounded-early")
        values = (mistaken.value for mistaken in made if mistaken.code == code)
        value = next((x for x in values if x is not None), None)
        return value is not None and not self._is_caught(value)

    def _is_caught(self, value: Value) -> bool:
        step = self.working.steps[self.working.last]
        for place, due, slack in () if step.nearest else self._roundings:
            if isinstance(x := part_at(value, place), Rational) and abs(x - due) > slack:
                return True
        attempts = (mapped(value, typed) for typed in (Typed, self._as_decimal))
        return not any(self._is_right(step, attempt) for attempt in attempts)

    @cached_property
    def _roundings(self) -> list[tuple[Place, Rational, Rational]]:
        """Each fraction of the answer, and a distance from it that no rounding bridges."""
        value, unit = self.working.result.value, Rational(1, 10) ** min(self.judge.digits, 6)
        in_figures = self.judge.counting == "figures"
        return [
            (place, x, unit * (1 + abs(x)) * 100 if in_figures else unit * 2 + abs(x) / 10**6)
            for place, x in (leaves(value) if isinstance(value, Vector | Matrix | Rational) else ())
            if isinstance(x, Rational)
        ]

    def _as_decimal(self, x: Entry) -> Typed:
        places = self.judge.digits
        if self.judge.counting == "figures" and (size := abs(to_float(number(x, 0) or ZERO))):
            places -= floor(log10(size)) + 1
        return Typed(rounded_to(x, places), places)

    def _is_right(self, step: Step, attempt: Attempt) -> bool:
        return worst(f.status for f in self._findings(step, _as_dicts(attempt))) in RIGHT

    def _result(self, data: object, before: Sequence[Verdict]) -> Verdict:
        return self._step(self.working.steps[self.working.last], data, before)

    def _with_page(self, attempt: object, text: str, before: Sequence[Verdict]) -> Verdict:
        carried = [own.carried for own in before if own.carried]
        height = len(parts_of(self.working.true(self.working.last)) or "") + 2
        judge = PageJudge(
            partial(self._result, before=before),
            lambda page, is_right: self.pages.marked(page, is_right, carried),
            self._asked,
            height,
        )
        return judge.verdict(text, attempt)

    @cached_property
    def _asked(self) -> Place:
        """The place of what is due, in the whole answer."""
        return place_in(self.working.result.whole.value, self.question.selection) or ()

    @cached_property
    def pages(self) -> PageMarker:
        def diagnose(name: str, text: str) -> Sequence[Mistake]:
            step = self.working.steps.get(name)
            return self._step(step, text, ()).diagnoses if step else ()

        return PageMarker(self.working.result, self.judge.scope, self._asked, diagnose)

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
        lines = (
            Line(
                i,
                f"{name} = {' '.join(text_of(given.get(own.name, '')).split())[:200]}",
                "follows" if own.follows_through else AS_LINE[own.status],
            )
            for i, (name, own) in enumerate(steps.items(), 1)
        )
        return Verdict(self.question, self.working.last, status, steps=steps, lines=tuple(lines))

    def _step(self, step: Step, data: object, before: Sequence[Verdict]) -> Verdict:
        """The verdict under the best reading. One that makes no sense counts only if none does."""
        verdict = Verdict(self.question, step.name, "unreadable", finds_keys=step.finds_keys)
        if (true := self.working.true(step.name)) is None:
            return replace(verdict, reason="This step has no value on this model; leave it out.")
        read: list[tuple[Verdict, Attempt]] = []
        errors: list[MarkovError] = []
        for reading in each_reading():
            attempt = None
            try:
                attempt = self._read(step, data, true, reading)
                own = self._judged(verdict, step, attempt, true)
            except Refuted as refuted:
                own = replace(verdict, status="wrong", reason=str(refuted))
            except Incomplete as incomplete:
                own = replace(verdict, reason=str(incomplete), is_incomplete=True)
            except MarkovError as error:
                errors.append(error)
                continue
            read.append(
                (own := replace(own, remarks=tuple(dict.fromkeys(reading.remarks))), attempt)
            )
            if own:
                return own
        if not read:
            if isinstance(errors[0], ShapeError) and (found := self._lookalike(step, data)):
                return replace(verdict, status="wrong", diagnoses=(found,), reason=str(errors[0]))
            return replace(
                verdict, reason=str(errors[0]), is_mislabelled=isinstance(errors[0], Mislabelled)
            )
        if doubtful := [own for own, _ in read if own.status == "unreadable"]:
            return doubtful[0]
        read.sort(key=lambda pair: len(pair[0].places))
        wrong = [
            self._explained(own, step, attempt, before) for own, attempt in read[:MAX_DIAGNOSED]
        ]
        return max(wrong, key=lambda own: (own.follows_through, bool(own.diagnoses)))

    def _judged(self, verdict: Verdict, step: Step, attempt: Attempt, true: Value) -> Verdict:
        findings = tuple(map(self._annotated, self._findings(step, attempt)))
        verdict = replace(verdict, status=worst(f.status for f in findings), findings=findings)
        if _is_whole(findings):
            whole = {**self._boundary(true), **attempt} if isinstance(attempt, dict) else attempt
            with suppress(*NO_RESULT):
                if verdict or step.bounds.allows(whole, self.judge.scope):
                    own = Carried(step.name, true, value_of(whole, true))
                    return replace(verdict, carried=own if verdict else self._in_the_whole(own))
        return verdict

    def _in_the_whole(self, own: Carried) -> Carried:
        """A wrong entry is carried as the whole answer with that entry, so that others follow."""
        whole, selection = self.working.result.whole.value, self.question.selection
        if own.name != self.working.last or not (place := place_in(whole, selection)):
            return own
        return Carried(self.working.steps[own.name].needs[0], whole, _with(whole, place, own.own))

    def _explained(
        self, verdict: Verdict, step: Step, attempt: Attempt, before: Sequence[Verdict]
    ) -> Verdict:
        """A wrong verdict, with the mistakes or the earlier steps that give the attempt."""
        if attempt is None:
            return verdict
        comparer, true = Comparer(self.judge, step.order), self.working.true(step.name)
        wrong = [f for f in verdict.findings if f.status == "wrong"]
        mistakes = tuple(diagnose(self.catalogue, step, attempt, wrong, comparer))
        is_whole = _is_whole(verdict.findings)
        bounds = replace(step.bounds, total=None)  # a slip in N leaves B's rows off 1
        may_follow = is_whole and before and bounds.allows(attempt, self.judge.scope)
        sources = self._sources(step, attempt, mistakes, before) if may_follow else ()
        broken = None if mistakes or sources or not is_whole else breach(step, attempt, true)
        return replace(verdict, diagnoses=mistakes, follows_from=sources, breach=broken)

    def _boundary(self, true: Value) -> dict[Label, Typed]:
        """The entries that the question itself gives, and that may be left out: 1 on a target."""
        if not (isinstance(true, Vector) and "target" in self.question.args):
            return {}
        given = Heads(self.question).mentioned
        return {s: Typed(ONE) for s in given if part_at(true, (s,)) == 1}

    def _read(self, step: Step, data: object, true: Value, reading: Reading) -> Attempt:
        if data is None or (isinstance(data, str) and not data.strip()):
            raise NotationError("Nothing is written here.")
        is_flipped = self.by_columns and isinstance(true, Matrix)
        true = true.transposed if is_flipped and isinstance(true, Matrix) else true
        require_short(data, true, self.judge.spellings)
        spot, named = Spot((), *axes_of(true)), step
        if (selection := self.question.selection) and step.name == self.working.last:
            # A part is named by its place in the whole.
            named, whole = self.working.steps[step.needs[0]], self.working.result.whole.value
            if within := place_in(whole, selection):
                spot = Spot(within, *axes_of(whole))
        heads = Heads(self.question, partial(self.working.is_called, named))
        reader = AttemptReader(self.judge, step, heads, spot, true, reading)
        attempt = reader.attempt(data)
        return flipped(attempt) if is_flipped and isinstance(attempt, dict) else attempt

    def _findings(self, step: Step, attempt: Attempt) -> Iterator[Finding]:
        comparer = Comparer(self.judge, step.order)
        due = self.working.true(step.name)
        if step.nearest:
            with suppress(ArithmeticError, QuestionError, ModelError, LimitError):
                due = step.nearest(attempt, comparer)
        given = self._boundary(due)
        for f in comparer.findings(attempt, due):
            yield replace(f, status="exact") if f.found is None and f.place[0] in given else f

    def _annotated(self, f: Finding) -> Finding:
        """A formula is called wrong along with a point that shows it."""
        x, due = untyped(f.found), f.due
        entries = [y for y in (x, due) if isinstance(y, ENTRY_TYPES)]
        if x is None or due is None or not any(map(symbols_in, entries)):
            return f
        if not (entries[1:] or has_pieces(x) or has_pieces(due)):
            return f
        found = self.judge.compare(x, due)
        if f.status != "wrong":
            return replace(f, missing=found.missing, assumed=found.assumed)
        if any(isinstance(y, ClosedForm) for y in entries):
            return replace(f, witness=found.witness)
        return replace(f, witness=witness(x, due, self.judge.scope.points(*entries, simple=True)))

    def _lookalike(self, step: Step, data: object) -> Mistake | None:
        """The mistake that gives an attempt of the wrong shape."""
        for candidate in self.catalogue.lookalikes(step.name):
            with suppress(MarkovError):
                attempt = self._read(step, data, candidate.value, Reading())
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


def _within(place: Place, verdict: Verdict) -> Verdict:
    """The verdict on a part, with its places counted from the whole."""
    return replace(
        verdict,
        findings=tuple(replace(f, place=place + f.place) for f in verdict.findings),
        diagnoses=tuple(
            replace(m, places=tuple(place + own for own in m.places)) for m in verdict.diagnoses
        ),
    )


def _with(value: Value, place: Place, part: Value) -> Value:
    if not place:
        return part
    key, rest = place[0], place[1:]
    if isinstance(value, Matrix):
        row = cast(Vector[Entry], _with(value.full_row(key), rest, part))
        return Matrix({**dict(value.rows()), key: row}, value.columns)
    parts = dict(parts_of(value) or {})
    parts[key] = _with(parts[key], rest, part)
    return Vector(parts) if isinstance(value, Vector) else parts


def _is_whole(findings: Iterable[Finding]) -> bool:
    return all(f.found is not None or f.status == "exact" for f in findings)


def _as_dicts(attempt: Attempt) -> Attempt:
    parts = parts_of(attempt)
    return attempt if parts is None else {key: _as_dicts(part) for key, part in parts.items()}
