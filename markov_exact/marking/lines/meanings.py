"""What a name in the working may stand for, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.values import Place, Value, leaves, parts_of
from markov_exact.marking.attempts import columns_of, part_at
from markov_exact.marking.heads import Heads, Spot, axes_of, place_of
from markov_exact.marking.lines.references import Reference
from markov_exact.marking.lines.unknowns import MAX_TIME, Unknown, Unknowns, letter_of
from markov_exact.marking.naming import Index, index_of
from markov_exact.marking.steps import RIVAL

MAX_STATES_TO_GUESS, MAX_ENTRIES_TO_GUESS, MAX_RIVALS = 30, 12, 16
_TIME = re.compile(r"([a-z]) ?(?:([-+]) ?([0-9]))?")


@dataclass(frozen=True)
class Meaning:
    """A step, or the series of a letter, as one way of naming finds its entries.

    The name may leave out a first part of the place, its `entry`, or the `column`. It may count
    the states from an `origin`, and the series with a `shift` or `backwards`. In a series that
    `is_running`, the name has no number, and means the latest member.
    """

    step: str
    entry: Place = ()
    column: Place = ()
    origin: int | None = None
    is_series: bool = False
    is_running: bool = False
    shift: int = 0
    backwards: bool = False


@dataclass(frozen=True)
class Located:
    """An unknown. If its time `is_relative`, that is added to the symbol for the time."""

    unknown: Unknown
    is_relative: bool = False
    is_running: bool = False  # so that its step is only the first of a series


class Meanings:
    """`asked` is the place of the one entry or row that is due, if it is not all."""

    def __init__(self, unknowns: Unknowns, asked: Place) -> None:
        self.unknowns, self.asked = unknowns, asked
        self.heads = Heads(unknowns.question)
        self._axes: dict[str, tuple[Index, Index | None]] = {}
        self._located: dict[tuple[Meaning, Reference], Located | None] = {}

    @cached_property
    def letters(self) -> dict[str, list[str]]:
        """The steps that go by each letter, the answer first."""
        unknowns, found = self.unknowns, dict[str, list[str]]()
        names = [unknowns.main, *(name for name in unknowns.steps if RIVAL not in name)]
        for name in dict.fromkeys(names):
            found.setdefault(letter_of(name)[0], []).append(name)
        for name in dict.fromkeys(names):
            for alias in unknowns.steps[name].aliases:
                found.setdefault(alias, []).append(name)
        return {letter: own for letter, own in found.items() if len(letter) == 1}

    def is_own(self, reference: Reference, meaning: Meaning) -> bool:
        """Whether the letter is that of the step, so that nothing need be guessed."""
        names = self.unknowns.series[meaning.step].values() if meaning.is_series else [meaning.step]
        letters = {reference.letter, *[reference.letter.upper()] * (reference.letter in "vqp")}
        # Under a policy, r is not the model's own.
        own = (
            x
            for x in names
            if reference.mark[:1] != "π" or "π" in x or self.unknowns.is_variable(x)
        )
        return not reference.is_head and any(letter_of(name)[0] in letters for name in own)

    def candidates(self, references: Sequence[Reference]) -> list[Meaning]:
        """For references that share a pattern: those that find the most of them."""
        first, unknowns = references[0], self.unknowns
        own = self.letters.get(first.letter, [])
        own = sorted(
            own, key=lambda name: letter_of(name)[1] != first.mark[:1] and bool(first.mark)
        )
        own = sorted(own, key=lambda name: name != first.letter or bool(first.mark or first.time))
        is_small = len(unknowns.question.model.states) <= MAX_STATES_TO_GUESS
        others = [name for name in unknowns.steps if is_small and RIVAL not in name]
        alike = self.letters.get(first.letter.swapcase(), [])
        names = [*own, *alike[: 9 * (first.letter in "vq")], unknowns.main, *alike, *others]
        if first.is_head:
            names = [unknowns.main, unknowns.working.last]
        ranks = {}
        for meaning in dict.fromkeys(m for name in names for m in self._ways(name, first)):
            if found := [x for own in references if (x := self.locate(meaning, own))]:
                is_entry = isinstance(unknowns.entry(found[0].unknown), ENTRY_TYPES)
                ranks[meaning] = -len(found), bool(first.keys) and not is_entry
        times = {own.time or own.keys[0] for own in references if own.time or own.keys}
        for meaning in list(ranks):
            plain = ranks.get(replace(meaning, origin=None), (0,))
            is_needless = meaning.origin is not None and plain[0] <= ranks[meaning][0]
            if is_needless or ((meaning.shift or meaning.backwards) and len(times) < 2):
                del ranks[meaning]
        most = min((rank[0] for rank in ranks.values()), default=0)
        best = sorted((m for m in ranks if ranks[m][0] == most), key=ranks.__getitem__)
        return [m for i, m in enumerate(best) if i < MAX_RIVALS or m.step == best[0].step]

    def _ways(self, name: str, reference: Reference) -> Iterator[Meaning]:
        unknowns = self.unknowns
        letter, _, k = letter_of(name)
        if unknowns.steps[name].has_roots:
            return
        is_main = name == unknowns.main
        ways = [Meaning(name)] if k is None or is_main else []
        if k is not None:
            series = Meaning(letter, is_series=True)
            is_iterated = letter_of(unknowns.main)[2] is not None and name[1] == "_"
            if is_iterated and unknowns.steps[name].source:
                ways.insert(0, replace(series, is_running=True))
            shifts = (0, -1) if 0 in unknowns.series.get(letter, ()) else (0, -1, 1)
            ways += [*(replace(series, shift=x) for x in shifts), replace(series, backwards=True)]
        for way in ways:
            entries = (
                self._entries()
                if is_main and len(reference.keys) <= (unknowns.time is not None)
                else []
            )
            chosen = [self.asked] if self.asked else entries if len(entries) == 1 else []
            yield from (replace(way, entry=place) for place in chosen if entries)
            yield way
            if is_main and len(reference.keys) == 1 and unknowns.rules(name):
                columns = columns_of(unknowns.true(name)) or ()
                first = [t for t in columns if (t,) == self.asked[1:]]
                yield from (
                    replace(way, column=(t,))
                    for t in dict.fromkeys([*first, *columns[:MAX_ENTRIES_TO_GUESS]])
                )
            yield from (replace(way, entry=place) for place in entries)
            if any(map(str.isdigit, reference.keys)):
                yield from (replace(way, origin=origin) for origin in (1, 0))

    def _entries(self) -> list[Place]:
        value, free = self.unknowns.true(self.unknowns.main), self.unknowns.free
        found = leaves(value) if len(free) <= MAX_ENTRIES_TO_GUESS else ()
        places = [at for at, x in found if at and at[0] in free and isinstance(x, ENTRY_TYPES)]
        return places[:MAX_ENTRIES_TO_GUESS] or [self.asked] * bool(self.asked)

    def locate(self, meaning: Meaning, reference: Reference) -> Located | None:
        if (key := (meaning, reference)) not in self._located:
            found = [x for x in self._locations(meaning, reference) if x]
            self._located[key] = max(found, key=lambda x: len(x.unknown.place), default=None)
        return self._located[key]

    def _locations(self, meaning: Meaning, reference: Reference) -> Iterator[Located | None]:
        keys = reference.keys
        if reference.is_head:
            yield self._headed(meaning, reference)
            return
        if reference.time and "time" in self.unknowns.question.args:  # a derivative
            return
        yield self._at(meaning, reference.time, keys)
        if reference.time is None and keys:
            yield self._at(meaning, keys[0], keys[1:])
            yield self._at(meaning, keys[-1], keys[:-1])

    def _headed(self, meaning: Meaning, reference: Reference) -> Located | None:
        if meaning.is_series or meaning.origin is not None:
            return None
        value = self.unknowns.true(meaning.step)
        rows, columns = axes_of(value)
        place = meaning.entry or place_of(reference.text, rows, columns)
        is_entry = isinstance(part_at(value, place), ENTRY_TYPES)
        fits = is_entry and self.heads.allows(reference.text, Spot(place, rows, columns))
        is_asked = not meaning.entry or meaning.entry == self.asked
        return Located(Unknown(meaning.step, place)) if fits and is_asked else None

    def _at(self, meaning: Meaning, time: str | None, keys: Sequence[str]) -> Located | None:
        unknowns, name = self.unknowns, meaning.step
        k, is_relative = None, False
        if time is not None:
            relative = _TIME.fullmatch(time)
            if is_relative := bool(relative and relative[1] == unknowns.time):
                k = int(f"{relative[2] or ''}{relative[3] or 0}") if relative else 0
            elif time.isascii() and time.isdigit() and len(time) < 4 and int(time) <= MAX_TIME:
                k = int(time)
            else:
                return None
        if meaning.is_series:
            series = unknowns.series[name]
            if is_relative or (k is None) != meaning.is_running:
                return None
            if k is None:
                k = min(series)
            else:
                k = max(series) - k if meaning.backwards else k + meaning.shift
            if k not in series:
                return None
            name, k = series[k], None
        elif unknowns.is_timed(name):
            k, is_relative = k or 0, is_relative or k is None
        elif k is not None and name != "P":
            return None
        place = self._place(name, meaning, keys)
        if place is None:
            return None
        return Located(Unknown(name, place, k), is_relative, meaning.is_running)

    def _place(self, name: str, meaning: Meaning, keys: Sequence[str]) -> Place | None:
        if (value := self.unknowns.true(name)) is None or not _has_numbers(value):
            return None
        keys = [key for key in keys if key != "Σ"]
        if meaning.entry or not keys:
            return None if keys else meaning.entry
        if name not in self._axes:
            self._axes[name] = axes_of(value)
        rows, columns = self._axes[name]
        ways = [list(keys)]
        if len(keys) == 1 and len(keys[0]) == 2:  # as in p_01
            ways.append(list(keys[0]))
        if len(keys) > 1:  # as in V(1, 3), where that is one cell of a grid
            ways.append([f"({keys[0]}, {keys[1]})", *keys[2:]])
        axes = [rows, columns] if columns else [rows]
        is_square = isinstance(value, Matrix) and not _counts_rows(value)
        origins = [meaning.origin, meaning.origin if is_square else None]
        for way in ways:
            is_from_start = {*self.heads.states.find(way[0])} == self.heads.starts != set()
            if is_from_start and not columns and len(way) == 2:
                way = way[1:]  # p_01(n) is an entry of the distribution from 0
            found = [*map(_label, way, axes, origins)]
            if found and meaning.origin is None and not rows.find(way[0]):
                ended = self.heads.states.find(way[0])
                if ended and self.unknowns.is_omitted(Unknown(name, ended)):
                    found[0] = ended
            if len(way) == len(found) and all(found):
                place = (*(label for (label,) in found), *meaning.column)
                if len(place) > len(axes):
                    return None
                if len(place) == 1 or self.unknowns.entry(Unknown(name, place)) is not None:
                    return place
        return None

    @cached_property
    def names(self) -> Index:
        """Whatever may be an index: states, actions and observations."""
        model = self.unknowns.question.model
        seen = getattr(getattr(model, "emissions", None), "columns", ())
        columns = columns_of(self.unknowns.true(self.unknowns.main)) or ()
        return index_of(dict.fromkeys([*self.heads.names.labels, *seen, *columns]))

    def is_key(self, text: str) -> bool:
        is_time = (found := _TIME.fullmatch(text)) and found[1] == self.unknowns.time
        roots = self.unknowns.roots
        axes = self.heads.states, self.heads.actions
        return bool(
            re.fullmatch("-?[0-9]+", text)
            or is_time
            or (roots and text in roots.aliases)
            or self.names.find(text)
            or (
                text not in self.unknowns.question.symbols
                and any(x.abbreviated(text) for x in axes)
            )
        )


def _has_numbers(value: Value) -> bool:
    if isinstance(value, Mapping):
        return bool(value) and all(map(_has_numbers, value.values()))
    return isinstance(value, (Matrix, *ENTRY_TYPES)) and parts_of(value) != {}


def _counts_rows(value: Matrix) -> bool:
    """Whether its rows are times, and its columns states."""
    return value.labels == tuple(range(1, len(value.labels) + 1)) != value.columns


def _label(key: str, axis: Index, origin: int | None) -> tuple[Label, ...]:
    if origin is None or not (key.isascii() and key.isdigit()):
        return axis.find(key) or axis.abbreviated(key)
    is_own = axis.labels[:1] == (origin,)
    is_other = (
        not is_own
        and any(re.search(r"\d", str(x)) for x in axis.labels)
        and axis.labels[0] != 1 - origin
    )
    return () if is_other or int(key[:9]) < origin else axis.labels[int(key[:9]) - origin :][:1]
