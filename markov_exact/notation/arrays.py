"""Vectors and matrices as people type them. The shape that is due settles what a space means."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TypeAlias

from markov_exact.errors import AmbiguousError, NotationError
from markov_exact.notation.complaints import ShapeError, ambiguous, quoted, unreadable
from markov_exact.notation.normalizing import normalized
from markov_exact.notation.numerals import protect_decimal_commas
from markov_exact.notation.parsing import parse_normalized, require_readable_size
from markov_exact.notation.splitting import groups, outside, split_outside, unwrapped
from markov_exact.notation.tree import Node, Product

Known: TypeAlias = Collection[str] | None
Grid: TypeAlias = tuple[tuple[str, ...], ...]

_COMMA = "\ue000"  # stands for a decimal comma while the others cut the text
_LABEL = re.compile(r"(?:[^\W\d]|[\\({])[^=≈,;\n]*?:?[=≈]|[=≈]")
_WRAPPER = re.compile(r"\b(?:\w+\.)?(?:(?:Immutable)?(?:Dense)?Matrix|array|matrix)(?=\()")
_QUOTED = re.compile(r"""(?<![\w)\]}])(["'])([^"']*)\1""")
_AFTER_BRACKET = re.compile(r"\s*(\^\s*(?:[Tt']|\{\s*\{?[Tt']\}?\s*\})|\.?'|\.T)?\s*([*/].*)?")
# A space parts entries unless an operator or a function needs what lies beyond it.
_TAKES_MORE = re.compile(r"(?:[-+*/^√⨍]|(?<![A-Za-z])(?:sqrt|exp|log|ln|sin|cos|tan))\Z")
_NEEDS_MORE = re.compile(r"[*/^%]|[-+]\Z")
_MOST_JOININGS = 200


def parse_entry(text: str, known: Known = None) -> Node:
    """The tree of a single answer, which may follow a label such as `v =`."""
    body = _body(text)
    try:
        return parse_normalized(body, known)
    except AmbiguousError:
        raise
    except NotationError:
        if max(map(_size, _layouts(body, known))) > 1:
            raise _shape_error(body, (1,), known) from None
        raise


def parse_vector(text: str, length: int, known: Known = None) -> list[Node]:
    """The trees of a row or a column with `length` entries.

    >>> [len(parse_vector("1 1/2 -2", n)) for n in (1, 3)]
    [1, 3]
    """
    return [entry for row in _fitted(_body(text), (length,), known) for entry in row]


def parse_matrix(text: str, rows: int, columns: int, known: Known = None) -> list[list[Node]]:
    """The trees of a matrix, row by row. A single row or column may be typed as either."""
    if 1 in (rows, columns):
        entries = parse_vector(text, rows * columns, known)
        return [entries] if rows == 1 else [[entry] for entry in entries]
    return _fitted(_body(text), (rows, columns), known)


def parse_any_matrix(text: str) -> list[list[Node]]:
    """The trees of a matrix of unknown shape. Then every space that could part entries does."""
    body = _body(text)
    layouts = [layout for layout in _layouts(body, None) if layout.shape]
    # 1,0 over 0,1 is a matrix, not a column of decimals.
    wide = [layout for layout in layouts if len(layout.rows[0].cells) > 1] or layouts
    if not wide:
        raise _shape_error(body, None, None)
    readings = [(layout, tuple(row.cells for row in layout.rows)) for layout in wide]
    return _only_reading(body, readings, None)


@dataclass(frozen=True)
class _Row:
    cells: tuple[str, ...]
    spaced: bool = False  # parted by spaces alone, so that neighbours may be one entry


@dataclass(frozen=True)
class _Layout:
    """One way to cut the text: rows, a factor such as "1/17 * 1", and a transpose mark."""

    rows: tuple[_Row, ...]
    factor: str = ""
    transposed: bool = False

    @property
    def shape(self) -> tuple[int, int] | None:
        widths = {len(row.cells) for row in self.rows}
        if len(widths) != 1:
            return None
        height, width = len(self.rows), widths.pop()
        return (width, height) if self.transposed else (height, width)

    def trees(self, grid: Grid, known: Known) -> list[list[Node]]:
        rows = [[_parsed(cell, known) for cell in row] for row in grid]
        if self.factor:
            factor = _parsed(self.factor, known)
            rows = [[Product((factor, entry)) for entry in row] for row in rows]
        return [list(column) for column in zip(*rows, strict=True)] if self.transposed else rows

    def written(self, grid: Grid) -> str:
        rows = "; ".join(", ".join(row) for row in grid).replace(_COMMA, ".")
        factor = f"({self.factor.replace(' * 1', '', 1)}) * " if self.factor else ""
        return f"{factor}[{rows}]{'^T' * self.transposed}"


def _body(text: str) -> str:
    """The normalized text, without a label, a wrapper such as Matrix( or quotes."""
    body = normalized(text)
    require_readable_size(body)
    if (label := _LABEL.match(masked := outside(body))) and not re.search(
        "[=≈]", masked[label.end() :]
    ):
        body = body[label.end() :]
    body = _QUOTED.sub(r"\2", _WRAPPER.sub("", body)).strip()
    return re.sub(r"(?<=[)\]])\.\Z", "", body)


def _layouts(body: str, known: Known) -> Iterator[_Layout]:
    """Every way to cut the text into rows and cells, the likeliest first."""
    for text in dict.fromkeys([body, protect_decimal_commas(body, _COMMA)]):
        for inside, factor, transposed in _frames(text, known):
            for lines in _lines(unwrapped(inside)):
                yield _Layout(tuple(map(_row, lines)), factor, transposed)


def _frames(text: str, known: Known) -> Iterator[tuple[str, str, bool]]:
    """The array within the text, the factor around it, and whether it is transposed."""
    brackets = groups(text)
    for start, end in brackets if len(brackets) <= 8 else ():
        before, after = text[:start].strip(" *\n"), _AFTER_BRACKET.fullmatch(text, end)
        if after and (before or after[0]) and re.search(r"[\s,;&]", text[start:end]):
            before += "1" if before in ("", "-", "+") else ""
            factor = "" if before == "1" and not after[2] else f"{before} * 1{after[2] or ''}"
            if not factor or (_is_formula(factor, known) and not _is_sum(factor)):
                yield text[start:end], factor, bool(after[1])
    yield text, "", False


def _lines(text: str) -> Iterator[list[str]]:
    """The ways to cut the inside of an array into rows."""
    if re.fullmatch(r"(?:(?:\[#*\][\s,;]*)|(?:[({]#*[)}](?:[\s,;]+|\Z))){2,}", outside(text)):
        yield [text[start:end] for start, end in groups(text)]
    lines = [line.strip(" ,;") for line in split_outside(text, "\n") if line.strip(" ,;")]
    if len(lines) > 1 and all(";" in outside(line) for line in lines):  # as a spreadsheet saves it
        yield ["&".join(split_outside(line, ";")) for line in lines]
    else:
        yield [row for line in lines for row in split_outside(line, ";") if row] or [""]


def _row(line: str) -> _Row:
    line = unwrapped(line).removesuffix(",")
    for separator in "&,":
        if len(cells := split_outside(line, separator)) > 1:
            return _Row(tuple(cells))
    runs: list[list[str]] = []
    for word in split_outside(line, r"\s+"):
        if runs and (_TAKES_MORE.search(runs[-1][-1][-5:]) or _NEEDS_MORE.match(word)):
            runs[-1].append(word)
        else:
            runs.append([word])
    return _Row(tuple(" ".join(run) for run in runs), spaced=True)


def _fitted(body: str, due: tuple[int, ...], known: Known) -> list[list[Node]]:
    shapes = [due] if len(due) == 2 else [(1, *due), (*due, 1)]
    readings = []
    for layout in _layouts(body, known):
        for shape in shapes:
            height, width = shape[::-1] if layout.transposed else shape
            if len(layout.rows) != height:
                continue
            ways = [list(islice(_joinings(row, width, known), 2)) for row in layout.rows]
            if all(ways):  # the first and the last way of each row show any ambiguity
                readings += [(layout, tuple(way[i] for way in ways)) for i in (0, -1)]
    if not readings:
        raise _shape_error(body, due, known)
    try:
        return _only_reading(body, readings, known)
    except AmbiguousError:
        raise
    except NotationError:
        # A vector of three is no unreadable vector of one.
        if (likeliest := _likeliest(body, known)).shape not in shapes and _reads(likeliest, known):
            raise _shape_error(body, due, known) from None
        raise


def _joinings(row: _Row, width: int, known: Known) -> Iterator[tuple[str, ...]]:
    """The ways to make `width` entries of the row, by joining neighbours that a space parts."""
    cells, spare = row.cells, len(row.cells) - width
    if spare == 0:
        yield cells
    if spare <= 0 or not row.spaced:
        return
    if spare > _MOST_JOININGS:
        return
    gaps = [i for i in range(1, len(cells)) if _is_formula(f"{cells[i - 1]} {cells[i]}", known)]
    for tried, closed in enumerate(combinations(gaps, spare)):
        if tried * sum(map(len, cells)) > 50 * _MOST_JOININGS:
            raise unreadable(" ".join(cells), "its spaces are unclear; put commas between entries")
        starts = [i for i in range(len(cells)) if i not in closed]
        ends = [*starts[1:], len(cells)]
        joined = tuple(" ".join(cells[i:j]) for i, j in zip(starts, ends, strict=True))
        if all(_is_formula(entry, known) for entry in joined):
            yield joined


def _only_reading(
    body: str, readings: list[tuple[_Layout, Grid]], known: Known
) -> list[list[Node]]:
    """The trees of the one reading whose entries are all formulas."""
    found: dict[tuple[Node, ...], tuple[str, list[list[Node]]]] = {}
    errors = []
    for layout, grid in dict.fromkeys(readings):
        try:
            rows = layout.trees(grid, known)
        except NotationError as error:
            if isinstance(error, AmbiguousError) and all(
                _is_formula(cell, known) for row in grid for cell in row
            ):
                raise
            errors.append(error)
        else:
            found.setdefault(tuple(x for row in rows for x in row), (layout.written(grid), rows))
    if not found:
        raise errors[0]
    (_, rows), *others = found.values()
    if others:
        raise ambiguous(body, *(written for written, _ in islice(found.values(), 2)))
    return rows


def _shape_error(body: str, due: tuple[int, ...] | None, known: Known) -> ShapeError:
    layout = _likeliest(body, known)
    found: tuple[int, ...] | None = layout.shape
    if found and 1 in found:
        found = (max(found) if body else 0,)
    widths = ", ".join(str(len(row.cells)) for row in layout.rows[:12])
    typed = _described(found) if found else f"rows of {widths} entries"
    wanted = f"Expected {_described(due) if due else 'rows of equal length'}"
    return ShapeError(f"{wanted}, but {quoted(body)} has {typed}.", due=due, found=found)


def _described(shape: tuple[int, ...]) -> str:
    entries = f"{shape[-1]} {'entry' if shape[-1] == 1 else 'entries'}"
    return entries if len(shape) == 1 else f"{shape[0]} rows of {entries}"


def _likeliest(body: str, known: Known) -> _Layout:
    layouts = list(_layouts(body, known))
    return next((layout for layout in layouts if _reads(layout, known)), layouts[0])


def _reads(layout: _Layout, known: Known) -> bool:
    return all(_is_formula(cell, known) for row in layout.rows for cell in row.cells)


def _size(layout: _Layout) -> int:
    return sum(len(row.cells) for row in layout.rows)


def _parsed(cell: str, known: Known) -> Node:
    return parse_normalized(cell.replace(_COMMA, ","), known)


def _is_formula(text: str, known: Known) -> bool:
    """Whether the text has a reading as one entry, or several."""
    try:
        _parsed(text, known)
    except NotationError as error:
        return isinstance(error, AmbiguousError)
    return True


def _is_sum(text: str) -> bool:
    return len(split_outside(text, r"(?<=[\w)\]}%])(?<![0-9][eE])\s*[-+]")) > 1
