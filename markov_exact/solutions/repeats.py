"""Solutions that follow one another cite what has been found, and state no principle twice."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product, takewhile

from markov_exact.solutions.blocks import (
    Block,
    Equation,
    Equations,
    Heading,
    Maths,
    Paragraph,
    Principle,
    Shown,
    ShownGrid,
    Steps,
    Table,
    say,
)

SHORTEST_RUN = 4  # of blocks; a citation takes two
Boxable = Equations | Shown | Table | ShownGrid


def without_repeats(steps: Sequence[Block], earlier: Mapping[str, Sequence[Block]]) -> list[Block]:
    """Each run of working that an earlier solution has too, cut down to its name and outcome."""
    runs = [(*run, name) for name, other in earlier.items() for run in _shared(steps, other)]
    if not runs:
        return list(steps)
    run, outcome, name = max(runs, key=lambda found: len(found[0]))
    before, after = (
        without_repeats(part, earlier) for part in (steps[: run.start], steps[run.stop :])
    )
    return [*before, say("From {},", name), *outcome, *after]


def _shared(steps: Sequence[Block], other: Sequence[Block]) -> Iterator[tuple[range, list[Block]]]:
    """Runs that open with a sentence. One that ends the other's working has its result."""
    working = list(takewhile(lambda block: not isinstance(block, Heading), steps))
    openings = (
        [k for k, block in enumerate(blocks) if isinstance(block, Paragraph)]
        for blocks in (working, other)
    )
    for i, j in product(*openings):
        if working[i] != other[j]:
            continue
        pairs = zip(working[i:], other[j:], strict=False)
        same = [block for block, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        ends = [k for k, block in enumerate(same, 1) if isinstance(block, Equation | Boxable)]
        rest = other[j + len(same) :]
        if ends and Heading("Result") in rest[:1] and working[i + len(same) :]:
            found = [replace(b, boxed=False) for b in rest if isinstance(b, Boxable) and b.boxed]
            if found and found[0] not in working[i + len(same) :][:2]:  # or it is restated anyway
                yield range(i, i + len(same)), [*found]
        if ends and ends[-1] >= SHORTEST_RUN:
            yield range(i, i + ends[-1]), [same[ends[-1] - 1]]


def principles_in(steps: Sequence[Block]) -> Iterator[str]:
    """Each general formula and statement, in a form to know it by."""
    return (repr(step) for step in steps if isinstance(step, Maths | Principle))


def without_principles(steps: Sequence[Block], stated: Mapping[str, str]) -> Steps:
    """`stated` says where each was. A formula goes with the sentence that leads up to it."""
    for k, step in enumerate(steps):
        if place := _stated_at(steps, k + 1, stated):
            yield from (*_particular(step), say("Use the equation of {}.", place))
        elif not (
            _stated_at(steps, k, stated) or (isinstance(step, Principle) and repr(step) in stated)
        ):
            yield step


def _stated_at(steps: Sequence[Block], k: int, stated: Mapping[str, str]) -> str | None:
    """Where step k was stated, if it is a formula that ends the one sentence which leads to it."""
    match steps[k - 1 : k + 2] if k else ():
        case [Paragraph() as words, Maths() as formula, *after] if not any(
            map(_goes_on, [words, *after])
        ):
            return stated.get(repr(formula))
    return None


def _particular(words: Block) -> list[Block]:
    """The sentences before the one that leads up to a formula; they may define its letters."""
    text = words.text if isinstance(words, Paragraph) and not isinstance(words, Principle) else ()
    for k, part in reversed(list(enumerate(text))):
        if isinstance(part, str) and (
            end := re.match(r".*\.(?= .|$)" if text[k + 1 :] else r".*\.(?= .)", part)
        ):
            return [Paragraph((*text[:k], end[0]))]
    return []


def _goes_on(step: Block) -> bool:
    """Whether this continues a sentence."""
    opening = step.text[:1] if isinstance(step, Paragraph) else ()
    return any(isinstance(x, str) and x[:1].islower() for x in opening)
