"""The answer that a page of working comes to, as text for the reader of attempts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Place
from markov_exact.errors import MarkovError
from markov_exact.marking.lines.amounts import MatrixAmount, NoValue, flat
from markov_exact.marking.lines.outcome import Judged
from markov_exact.marking.lines.references import PLACEHOLDER
from markov_exact.marking.lines.statements import Side, as_reference
from markov_exact.marking.lines.unknowns import Unknown, letter_of
from markov_exact.marking.lines.worlds import Letter, letter

LONGEST = 600


def entries(outcomes: Sequence[Judged]) -> dict[Place, str]:
    """The last value of each entry. Failing one, `π_1 = 1 - π_0` gives it by those known."""
    known: dict[Unknown | Letter, str] = {}
    found: dict[Place, str] = {}
    for outcome in outcomes:
        sides = outcome.statement.sides
        own = as_reference(sides[0]) if sides and not outcome.subject else None
        if own and not own.symbol and (text := _spelt_out(sides[-1], outcome, known)):
            known[letter(own)] = text
        for unknown, text in _given(outcome, known) if outcome.status != "skipped" else ():
            known[unknown] = text
            if is_final(unknown, outcome):
                found[unknown.place] = text
    return found


def _given(outcome: Judged, known: Mapping[Unknown | Letter, str]) -> Iterator[tuple[Unknown, str]]:
    subject, sides, world = list(outcome.subject), outcome.statement.sides, outcome.world
    if not subject:
        return
    last = outcome.result[-1] if outcome.result else sides[-1]
    if len(subject) == 1 and not last.arrays:
        if not outcome.result and subject[0] in known and world.unknowns.time not in world.point:
            return
        exact = outcome.result[0] if outcome.result else last
        is_rounded = (
            "." in last.text
            and re.fullmatch(r"[-0-9/ ]+", exact.text)
            and outcome.pairs[-1].status == "true"
        )
        equals = (world.meaning(side.lone) for side in sides[1:] if side.lone and outcome.result)
        if text := _spelt_out(exact if is_rounded else last, outcome, known):
            yield from (
                (x, text) for x in (*subject, *(world.absolute(own) for own in equals if own))
            )
        return
    texts = [_spelt_out(x, outcome, known) for x in flat(last.cells or ())]
    if not texts and outcome.result and not world.point:  # a matrix with a factor in front
        with suppress(NoValue, MarkovError):
            if isinstance(value := world.of(last), MatrixAmount):
                texts = [str(x.value) for x in flat(value.rows)]
    if all(texts):
        yield from outcome.assigned(texts)


def _spelt_out(side: Side, outcome: Judged, known: Mapping[Unknown | Letter, str]) -> str:
    """The side with what is known for each name; empty if some name is left."""
    text = side.text
    for name in side.names:
        reference, located = side.scanner.references[name], outcome.world.meaning(name)
        if not Side(name, side.scanner).is_closed:
            own = known.get(outcome.world.absolute(located) if located else letter(reference))
            if own is None:
                return ""
            text = text.replace(
                name, f"({own})" if not PLACEHOLDER.fullmatch(text.strip()) else own
            )
    text = side.scanner.restored(
        re.sub(r"(?<=[\d)]) +(?=\()", "*", text) if text != side.text else text
    )
    return text if len(text) <= LONGEST else ""


def is_final(unknown: Unknown, outcome: Judged) -> bool:
    """Whether it is an entry of the answer, or one of a series that no later member changes."""
    unknowns = outcome.world.unknowns
    if unknown.time is not None:
        now = outcome.world.point.get(unknowns.time or "")
        return unknown.step == unknowns.main and unknown.time == now
    own, _, k = letter_of(unknown.step)
    if k is None or own != letter_of(unknowns.main)[0] or not unknowns.steps[unknowns.main].source:
        return unknown.step in (unknowns.main, unknowns.working.last)
    later = (name for j, name in unknowns.series[own].items() if j > k)
    return not any(unknowns.rule(unknown._replace(step=name)) for name in later)


def ending(outcomes: Sequence[Judged]) -> str:
    """The last side of a closing calculation that does not name the answer: `1/π_0 = 5/4`."""
    if not outcomes or (last := outcomes[-1]).subject or not last.pairs or last.statement.augmented:
        return ""
    sides, world = last.statement.sides, last.world
    named = (world.meaning(name) for side in sides for name in side.names)
    is_free = not any(x and is_final(world.absolute(x), last) for x in named)
    is_read = sides[0] is last.pairs[0].left and last.statement.is_equation
    is_read = is_read and isinstance(last.pairs[0].gaps[0][0].value, Rational)  # and not in λ
    return str(sides[-1]) if is_free and is_read and sides[-1].is_closed else ""
