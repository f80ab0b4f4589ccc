"""What V means at this point of a page: the values of some policy, or of the latest sweep."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.values import Place
from markov_exact.marking.attempts import columns_of
from markov_exact.marking.lines.binding import Binding
from markov_exact.marking.lines.meanings import Located
from markov_exact.marking.lines.outcome import Judged
from markov_exact.marking.lines.statements import Statement
from markov_exact.marking.lines.unknowns import Unknown, letter_of
from markov_exact.marking.lines.worlds import World
from markov_exact.marking.steps import RIVAL

MAX_COLUMNS = 8
_OF_POLICIES = ("polic", "evaluat", "guess", "try", "assum", "suppos")
_OF_SWEEPS = ("sweep", "iterat")


class Progress:
    def __init__(self, binding: Binding) -> None:
        self.binding, self.unknowns = binding, binding.unknowns
        self.rival = ""  # the policy whose values the page is working out, if not the answer's
        self.column: Place = ()  # of the answer, if the page has gone on to another
        self.clock = 0  # the latest member of a series that the page has reached
        self.updated: dict[Unknown, int] = {}  # the same for each entry

    def worlds(self, base: World, statement: Statement) -> tuple[list[World], Iterator[World]]:
        """Those in which it may be true or follow, and those that count only if it is true."""
        located = self.binding.located
        found = {name: x for side in statement.sides for name in side.names if (x := located(name))}
        subject = found.get(statement.sides[0].lone or "")
        if any(x.is_running for x in found.values()):
            times = list(self._times(statement, subject))
            worlds = [self._running(base, statement, subject, *own) for own in times]
            return worlds[:2], iter(worlds[2:])

        def others() -> Iterator[World]:
            marks = (self.binding.references[name].mark for name in found)
            words = " ".join(statement.words)
            if any(self._has_no_column(name) for name in found):
                columns = columns_of(self.unknowns.true(self.unknowns.main)) or ()
                yield from (self._in_column(base, (t,)) for t in columns[:MAX_COLUMNS])
            is_in_rounds = letter_of(self.unknowns.main)[2] is not None
            is_of_policy = any(mark.startswith("π") for mark in marks)
            if is_in_rounds or is_of_policy or any(cue in words for cue in _OF_POLICIES):
                rivals = dict.fromkeys(name.partition(RIVAL)[2] for name in self.unknowns.steps)
                yield from (self._under(base, rival) for rival in rivals if rival != self.rival)
            if subject and (statement.sweep is not None or any(cue in words for cue in _OF_SWEEPS)):
                for k in self.unknowns.series.get(letter_of(subject.unknown.step)[0], ()):
                    if k <= max(statement.sweep or 0, self.clock) + 1:
                        yield self._running(base, statement, subject, k, k > 0, everything=True)

        return [self._in_column(self._under(base, self.rival), self.column)], others()

    def _has_no_column(self, name: str) -> bool:
        meaning = self.binding.chosen.get(self.binding.references[name].pattern)
        return bool(meaning and meaning.column)

    def _in_column(self, world: World, column: Place) -> World:
        """One letter may serve for each column of a table in turn."""

        def moved(name: str, x: Unknown) -> Unknown:
            return x._replace(place=x.place[:1] + column) if self._has_no_column(name) else x

        return _with_meanings(world, moved) if column else world

    def _under(self, world: World, rival: str) -> World:
        def moved(name: str, x: Unknown) -> Unknown:
            other = f"{letter_of(x.step)[0]}{RIVAL}{rival}"
            is_optimal = self.binding.references[name].mark == "*"
            return x._replace(step=other) if other in self.unknowns.steps and not is_optimal else x

        return _with_meanings(world, moved) if rival else world

    def _times(self, statement: Statement, subject: Located | None) -> Iterator[tuple[int, bool]]:
        """For a running series: the member that may be meant, and whether this is its update."""
        if not subject or not subject.is_running:
            yield self.clock, False
            return
        unknown, unknowns = subject.unknown, self.unknowns
        series = unknowns.series[letter_of(unknown.step)[0]]
        # A number such as the TD error need not be written at every update.
        is_number = isinstance(unknowns.true(unknown.step), ENTRY_TYPES)
        done = self.clock if is_number else self.updated.get(unknown, 0)
        updates = [
            k
            for k, name in series.items()
            if k > done
            and any(
                x.subject and x.subject.place[: len(unknown.place)] == unknown.place
                for x in unknowns.rules(name)
            )
        ]
        if statement.continues:
            yield done, True
        elif statement.sweep in updates and len(updates) == max(series) - done:
            yield statement.sweep or 0, True
        elif updates:
            yield updates[0], True
        yield max(done, min(series)), False
        yield from ((k, True) for k in updates)
        yield from ((k, False) for k in series if k <= self.clock)

    def _running(
        self,
        world: World,
        statement: Statement,
        subject: Located | None,
        k: int,
        is_update: bool,
        everything: bool = False,
    ) -> World:
        """Member k on the left. In an update, the right side has the values from before it."""
        unknowns, first = self.unknowns, statement.sides[0].lone
        own = unknowns.series.get(letter_of(subject.unknown.step)[0], {}) if subject else {}
        rule = (
            unknowns.rule(subject.unknown._replace(step=own[k])) if subject and k in own else None
        )
        read = {x for side in rule.right for x in side.weights} if rule else set()

        def meaning(name: str) -> Located | None:
            found = world.meaning(name)
            series = unknowns.series.get(letter_of(found.unknown.step)[0]) if found else None
            if not (found and series and (found.is_running or everything)):
                return found
            now = found.unknown._replace(step=series.get(k, ""))
            is_fed = (
                series is not own and now.step and unknowns.steps[now.step].source == own.get(k - 1)
            )
            is_new = name == first or not is_update or now in read or is_fed
            step = series.get(k if is_new else k - 1)
            return Located(found.unknown._replace(step=step)) if step else None

        return replace(world, meaning=meaning)

    def note(self, outcome: Judged) -> None:
        first_name = outcome.statement.sides[0].lone if outcome.subject else None
        if first_name and outcome.status == "true" and self._has_no_column(first_name):
            self.column = outcome.subject[0].place[1:]
        for unknown in outcome.subject:
            if not (outcome.pairs or unknown.place):  # a general formula
                continue
            own, _, k = letter_of(unknown.step)
            self.rival = (
                unknown.step.partition(RIVAL)[2] if outcome.status == "true" else self.rival
            )
            if k is not None and own in self.unknowns.series:
                first = self.unknowns.series[own][min(self.unknowns.series[own])]
                self.clock = max(self.clock, k)
                for place in (unknown.place, *[()] * (len(outcome.subject) > 1)):
                    key = Unknown(first, place)
                    self.updated[key] = max(self.updated.get(key, 0), k)


def _with_meanings(world: World, moved: Callable[[str, Unknown], Unknown]) -> World:
    def meaning(name: str) -> Located | None:
        found = world.meaning(name)
        return found and replace(found, unknown=moved(name, found.unknown))

    return replace(world, meaning=meaning)
