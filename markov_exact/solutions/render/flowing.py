"""Set short things side by side, in the formats that have the means."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from markov_exact.notation.tree import nodes
from markov_exact.solutions.blocks import (
    Augmented,
    Block,
    Equation,
    Equations,
    Figure,
    Heading,
    Paragraph,
    ShownGrid,
    Steps,
    Strong,
    Table,
)
from markov_exact.solutions.expressions import Array, Name, same, value_of

# As shares of the page.
GAP = 0.04
FULL_ROW = 1.1  # since widths are estimated on the wide side
HALF = 0.47
LONGEST_SHORT_SENTENCE = 1.3
SMALLEST_FIGURE = 0.85  # of its own size, to stand beside something
MAX_ROWS_BESIDE = 15
MAX_SIDES_BOXED = 4


@dataclass(frozen=True)
class SideBySide(Block):
    """Columns of blocks, each with its share of the page."""

    columns: tuple[tuple[float, tuple[Block, ...]], ...]


def _with_headings_run_in(blocks: Iterable[Block]) -> Steps:
    """A heading opens its paragraph. A result needs none, since it has a box."""
    heading: Heading | None = None
    for block in blocks:
        if heading and isinstance(block, Paragraph) and not block.boxed:
            ending = "" if heading.words[-1] in ".?!:" else "."
            block = Paragraph((Strong(heading.words + ending), " ", *block.text))
        elif heading and isinstance(block, ShownGrid) and block.boxed:  # which is a box already
            block = replace(
                block, title=(Strong(heading.words + ": " * bool(block.title)), *block.title)
            )
        elif heading and heading.words != "Result":
            yield heading
        if not (heading := block if isinstance(block, Heading) else None):
            yield block
    yield from filter(None, [heading])


def _last_line_boxed(blocks: Iterable[Block]) -> list[Block]:
    """A result that the line before it has just found takes that line into its box."""
    kept: list[Block] = []
    for block in blocks:
        if not (isinstance(block, Equations) and block.boxed):
            kept.append(block)
            continue
        match kept[-1:], block:
            case [Equations((*earlier, last), False)], Equations((result,), True) if _finds(
                last, result
            ):
                line = replace(result, sides=(*last.sides[:-1], result.sides[-1]))
                kept[-1:] = [Equations(tuple(earlier))] * bool(earlier)
                kept.append(Equations((line,), boxed=True))
            case [Paragraph((*words, str() as lead, Equation() as last, "."), False)], Equations(
                (result,), True
            ) if _finds(last, result) and lead.endswith("So "):
                line = replace(result, sides=(*last.sides[:-1], result.sides[-1]))
                kept[-1:] = Paragraph((*words, lead.rstrip())), Equations((line,), boxed=True)
            case _:
                kept.append(block)
    return kept


def _finds(line: Equation, result: Equation) -> bool:
    match line.sides, result.sides:
        case (Name() as x, *_, found), (Name() as y, value) if line.relation == result.relation:
            is_plain = not line.note and len(line.sides) <= MAX_SIDES_BOXED
            is_same = (x.letter, x.args) == (y.letter, y.args)
            return is_plain and is_same and same(value_of(found), value_of(value))
    return False


def flowed(blocks: Iterable[Block], share: Callable[[Block], float], is_running: bool) -> Steps:
    """`share` says how much of a line a block takes."""
    blocks = _last_line_boxed(_with_headings_run_in(blocks))
    blocks = _steps_paired(list(_objects_in_rows(_tables_folded(blocks, share), share)), share)
    return _paragraphs_joined(blocks, share) if is_running else blocks


def _paragraphs_joined(blocks: Iterable[Block], share: Callable[[Block], float]) -> Steps:
    """A paragraph of a line or two takes in the next, unless that has a heading of its own."""
    for are_words, run in groupby(blocks, lambda b: isinstance(b, Paragraph) and not b.boxed):
        last, *rest = run
        for block in rest:
            if are_words and isinstance(last, Paragraph) and isinstance(block, Paragraph):
                is_new = not block.text or isinstance(block.text[0], Strong)
                if not is_new and any(share(x) < LONGEST_SHORT_SENTENCE for x in (block, last)):
                    last += block
                    continue
            yield last
            last = block
        yield last


def _tables_folded(blocks: Iterable[Block], share: Callable[[Block], float]) -> Steps:
    """A tall and narrow table goes in two halves."""
    for block in blocks:
        if (
            isinstance(block, Table)
            and MAX_ROWS_BESIDE < len(block.rows) <= 2 * MAX_ROWS_BESIDE
            and not block.boxed
            and share(block) + GAP <= FULL_ROW / 2
        ):
            half = (len(block.rows) + 1) // 2
            yield from (
                replace(block, rows=rows) for rows in (block.rows[:half], block.rows[half:])
            )
        else:
            yield block


def _is_an_object(block: Block) -> bool:
    """A matrix, a table or a picture."""
    match block:
        case Equations() if len(block.lines) == 1 and not block.boxed:
            sides = block.lines[0].sides
            return any(isinstance(node, Array) for side in sides for node in nodes(side))
        case Table():
            return len(block.rows) <= MAX_ROWS_BESIDE and not block.boxed
    return isinstance(block, (Augmented, Figure, ShownGrid))


def _objects_in_rows(blocks: Iterable[Block], share: Callable[[Block], float]) -> Steps:
    for are_objects, group in groupby(blocks, _is_an_object):
        if len(run := list(group)) < 2 or not are_objects:
            yield from run
            continue
        row: list[tuple[float, Block]] = []
        for block in run:
            width, room = share(block) + GAP, FULL_ROW - sum(used for used, _ in row)
            if isinstance(block, Figure) and SMALLEST_FIGURE * width <= room < width:
                width = room
            if row and width > room:
                if isinstance(block, Figure) and block.only_beside:
                    continue
                yield _row(row)
                row = []
            row.append((width, block))
        yield _row(row)


def _row(row: list[tuple[float, Block]]) -> Block:
    whole = max(1, sum(width for width, _ in row))
    return (
        SideBySide(tuple((width / whole, (block,)) for width, block in row))
        if row[1:]
        else row[0][1]
    )


def _is_a_step(words: Block, shown: Block) -> bool:
    """A sentence that leads up to a few equations."""
    if not (isinstance(shown, Equations) and isinstance(words, Paragraph) and words.text):
        return False
    leads_up = isinstance(end := words.text[-1], str) and end.endswith(":")
    return leads_up and len(shown.lines) <= 3 and not (words.boxed or shown.boxed)


def _steps_paired(blocks: list[Block], share: Callable[[Block], float]) -> Steps:
    """Two short steps in a row stand side by side."""

    def is_short(k: int) -> bool:
        words, shown = blocks[k : k + 2]
        return share(words) <= LONGEST_SHORT_SENTENCE and share(shown) <= HALF

    starts = {k for k, pair in enumerate(pairwise(blocks)) if _is_a_step(*pair)}
    k = 0
    while k < len(blocks):
        if k in starts and k + 2 in starts and is_short(k) and is_short(k + 2):
            yield SideBySide(
                ((HALF, tuple(blocks[k : k + 2])), (HALF, tuple(blocks[k + 2 : k + 4])))
            )
            k += 4
        else:
            yield blocks[k]
            k += 1
