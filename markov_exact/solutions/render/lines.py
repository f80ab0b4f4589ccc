"""Break a system of equations into lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from markov_exact.solutions.blocks import Equations, Text
from markov_exact.solutions.render.writers import Writer

SHORT_SIDE = 0.08  # of the page: such a name is never left on a line of its own
INDENT = 0.05  # of the page, for a line that continues a side
COLUMN_GAP = 2.5  # ems
MAX_COLUMNS = 5


class AlignedLine(NamedTuple):
    """`left` is set flush right against `right`. A `continued` line goes on with the same side."""

    left: str
    right: str
    note: Text = ()
    continued: bool = False


def broken(system: Equations, writer: Writer) -> list[AlignedLine]:
    """Aligned at the first relation, unless the left sides are too long for that."""
    written = [writer.sides(line) for line in system.lines]
    notes = max([writer.text_width(line.note) for line in system.lines])
    page = writer.page * (0.96 if system.boxed else 1) - (notes + 0.06 * writer.page) * bool(notes)
    left = max([writer.width(sides[0]) for sides in written])
    pieces = (piece for sides in written for side in sides[1:] for piece in writer.pieces(side))
    whole = max(sum(map(writer.width, sides[1:])) for sides in written)
    is_aligned = (
        left + whole <= page
        or left <= SHORT_SIDE * page
        or (left <= 0.35 * page and left + max(map(writer.width, pieces), default=page) <= page)
    )
    lines = []
    for line, sides in zip(system.lines, written, strict=True):
        name, *rest = sides if is_aligned and sides[1:] else ["", *sides]
        filled = _filled(rest, page - left * is_aligned, writer)
        for k, (text, continued) in enumerate(filled, 1):  # a note follows the whole equation
            lines.append(
                AlignedLine(name * (k == 1), text, line.note * (k == len(filled)), continued)
            )
    return lines


def system_width(lines: Sequence[AlignedLine], writer: Writer) -> float:
    return max([writer.width(x.left) for x in lines]) + max([writer.width(x.right) for x in lines])


def columns_for(system: Equations, lines: Sequence[AlignedLine], writer: Writer) -> int:
    """How many of these equations to set on a line, so that the lines are few and even."""
    if len(lines) > len(system.lines) or any(line.note or not line.left for line in lines):
        return 1
    most = int((0.96 * writer.page + COLUMN_GAP) / (system_width(lines, writer) + COLUMN_GAP))
    if len(lines) == 3 > most:  # two and one would look like a slip
        return 1
    return ceil(len(lines) / ceil(len(lines) / max(1, min(most, MAX_COLUMNS))))


def _chunks(pieces: list[str], room: float, writer: Writer, depth: int = 0) -> Iterator[str]:
    """The pieces, joined again within each pair of parentheses that fits on a line."""
    group: list[str] = []
    level = 0
    for i, piece in enumerate(pieces, 1):
        group.append(piece)
        level += piece.count("(") - piece.count(")")
        if level <= depth or i == len(pieces):
            if len(group) == 1 or sum(map(writer.width, group)) <= room:
                yield "".join(group)
            else:
                yield from _chunks(group, room, writer, depth + 1) if depth < 3 else group
            group = []


def _filled(sides: list[str], room: float, writer: Writer) -> list[tuple[str, bool]]:
    lines: list[tuple[str, bool]] = []  # each with whether it is continued
    used = room
    for side in sides:
        width = writer.width(side) + 0.01 * writer.page
        if lines and used + width <= room:
            lines[-1] = writer.join(lines[-1][0], " ", side), lines[-1][1]
            used += width
            continue
        lines.append(("", False))
        used, indent = 0, INDENT * writer.page
        for piece in (
            [side] if width <= room else _chunks(writer.pieces(side), room - indent, writer)
        ):
            width = writer.width(piece)
            if used and used + width > room:
                lines.append((piece.lstrip(), True))
                used = width + indent
            else:
                lines[-1] = lines[-1][0] + piece, lines[-1][1]
                used += width
    return lines
