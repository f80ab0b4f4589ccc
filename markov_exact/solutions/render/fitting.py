"""Rewrite blocks so that they fit the page: lay out values, name long parts, split wide tables.

Fitting leaves no `Shown` and no lone `Equation`, so a renderer need not know them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from markov_exact.algebra.entries import ENTRY_TYPES, Entry, symbols_in
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ONE, RationalFunction
from markov_exact.algebra.values import Value, leaves
from markov_exact.notation.denominators import shared_denominator
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import flat_value
from markov_exact.notation.tree import Exact, Node
from markov_exact.notation.values import Tabular, grid_of, is_flat
from markov_exact.solutions.abridging import require_room_on_pages
from markov_exact.solutions.blocks import (
    Augmented,
    Block,
    Bullets,
    Equation,
    Equations,
    Figure,
    Maths,
    Paragraph,
    Picture,
    Shown,
    ShownGrid,
    Steps,
    Strong,
    Table,
    Text,
    equation,
    inline,
    say,
)
from markov_exact.solutions.expressions import Array, Decimal, Name, matrix
from markov_exact.solutions.render.lines import AlignedLine, broken, system_width
from markov_exact.solutions.render.narrowing import MAX_ARRAY_ROWS, Narrower
from markov_exact.solutions.render.writers import Writer
from markov_exact.solutions.shortening import written_as

# As shares of the page.
WIDEST_IN_A_SENTENCE = 0.7
WIDEST_CELL = 0.6
WIDEST_MATRIX_CELL = 0.35
WIDEST_REPEATED_DENOMINATOR = 0.25
TALLEST_FIGURE = 130  # points
FIGURE_SCALES = 0.6, 0.8
POINTS_IN_AN_EM = 10
Part = TypeVar("Part", bound=Value)


class Fitter:
    def __init__(self, writer: Writer, shrink: float = 1) -> None:
        """A renderer that can scale a labelled matrix down to `shrink` splits it later."""
        self.writer, self.shrink, self.narrower = writer, shrink, Narrower(writer)
        self._broken: dict[int, tuple[Equations, list[AlignedLine]]] = {}

    def lines(self, system: Equations) -> list[AlignedLine]:
        """Broken once, to be measured and to be set."""
        if id(system) not in self._broken:
            self._broken[id(system)] = system, broken(system, self.writer)
        return self._broken[id(system)][1]

    def fit(self, block: Block) -> Sequence[Block]:
        """The block, with what defines the names that it brings in."""
        if isinstance(block, Shown):
            plain = list(self._laid_out(block))
            if block.numbers is not Exact:
                plain = [written_as(x, block.numbers, self.writer.printer) for x in plain]
            fitted = [each for part in plain for each in self._fitted(part)]
        else:
            fitted = list(self._fitted(block))
        if not (defined := self.narrower.definitions()):
            return fitted
        arrays = [line for line in defined if isinstance(line.sides[1], Array)]
        scalars = Equations(tuple(line for line in defined if line not in arrays))
        definitions = [each for part in (scalars, *arrays) for each in self.fit(part)]
        if isinstance(block, Paragraph | Bullets):  # which may lead on to the next block
            return [say("For short, write"), *definitions, *fitted]
        return [*fitted, say("where"), *definitions]

    def _fitted(self, block: Block) -> Sequence[Block]:
        narrower = self.narrower
        match block:
            case Paragraph():
                return [type(block)(narrower.text(block.text, WIDEST_IN_A_SENTENCE), block.boxed)]
            case Equation():
                return self._equations((block,), boxed=False)
            case Equations():
                return self._equations(block.lines, block.boxed)
            case Bullets():
                return [Bullets(tuple(narrower.text(x, WIDEST_IN_A_SENTENCE) for x in block.items))]
            case Table():
                return self._split(block)
            case ShownGrid():
                return [replace(block, board=replace(block.board, printer=self.writer.printer))]
        return [block]

    def _equations(self, lines: Sequence[Equation], boxed: bool) -> Sequence[Block]:
        narrower = self.narrower
        match [line.sides for line in lines]:
            case []:
                return []
            case [(Name() as name, Array() as array)] if array.labelled:
                if narrower.share(array) > 1 and array.labels == array.columns:
                    numbered = _numbered(replace(self.writer.oriented(array), fixed=True))
                    array = min(array, numbered, key=narrower.share)
                if narrower.is_oversized(array, 0.9 / self.shrink):
                    return self._split(replace(self._as_table(array, name), boxed=boxed))
                return [Equations((equation(name, array),), boxed)]
        return [Equations(tuple(line.map(narrower.breakable) for line in lines), boxed)]

    def _laid_out(self, shown: Shown) -> Steps:
        value = shown.value
        require_room_on_pages(value)
        if isinstance(value, ENTRY_TYPES):
            name = [Name(shown.letter, value)] if shown.letter else []
            yield Equations((equation(*name, value, decimal=True),), shown.boxed)
        elif not isinstance(value, Mapping | Matrix | list) or is_flat(value):
            yield Paragraph(self._cell(value), shown.boxed)
        elif not grid_of(value).labels:
            yield Paragraph(self._cell([]), shown.boxed)
        elif not isinstance(value, Mapping | Matrix) or not _holds_only_entries(value):
            yield from self._tabulated(value, shown.boxed)
        elif isinstance(value, Matrix) and shown.letter:
            yield from self._matrix(value, shown)
        elif (shown.letter and not grid_of(value).columns) or self._has_long_entries(value):
            if isinstance(value, Matrix):
                yield say("From, to:")
            yield self._entry_by_entry(shown)
        else:
            yield from self._tabulated(value, shown.boxed, shown.letter)

    def _has_long_entries(self, value: Tabular) -> bool:
        widest = WIDEST_MATRIX_CELL if grid_of(value).columns else WIDEST_CELL
        entries = [x for _, x in leaves(value) if isinstance(x, ENTRY_TYPES)]
        return any(self.narrower.share(Exact(x)) > widest for x in entries if x)

    def _entry_by_entry(self, shown: Shown) -> Equations:
        places, entries = zip(*leaves(shown.value), strict=True)
        lines = (
            equation(Name(shown.letter or "", x, place), side, decimal=True)
            for place, x, side in zip(
                places, entries, self._over_one_denominator(entries), strict=True
            )
        )
        if not shown.letter:
            lines = (replace(line, relation=":") for line in lines)
        return Equations(tuple(lines), shown.boxed)

    def _matrix(self, M: Matrix[Entry], shown: Shown) -> Steps:
        printer, array = self.writer.printer, matrix(M, labelled=True)
        name = Name(shown.letter or "", M)
        may_fit = len(M.labels) <= MAX_ARRAY_ROWS and shown.numbers is not Decimal
        shared = shared_denominator(M.nonzero(), printer) if may_fit else ONE
        scaled = (
            Exact(1 / shared) * matrix(cast(Matrix, M) * shared, labelled=True)
            if shared != 1
            else None
        )
        if scaled and not self.narrower.is_oversized(scaled):
            yield Equations((equation(name, scaled),), shown.boxed)
        elif self.narrower.is_oversized(array) and self._has_long_entries(M):
            yield self._entry_by_entry(shown)
            return
        else:
            yield Equations((equation(name, array),), shown.boxed)
        if shown.numbers is Decimal:
            return
        if any(len(printer.text(x)) > 5 and printer.beside(x) for x in M.nonzero()) and not any(
            map(symbols_in, M.nonzero())
        ):
            cells = tuple(tuple(Decimal(M[s, t]) for t in M.columns) for s in M.labels)
            yield say("In decimals:")
            yield self._as_table(replace(array, cells=cells), name)

    def _tabulated(self, value: Tabular, boxed: bool, letter: str | None = None) -> Steps:
        grid = grid_of(value)
        flat = [x for line in grid.cells for x in line]
        if not all(map(is_flat, flat)):
            for key, part in zip(grid.labels, flat, strict=True):
                yield Paragraph((Strong(label_text(key)),))
                yield from self._laid_out(Shown(part, boxed=boxed))
            return
        cells = iter(self._over_one_denominator(flat))
        rows = tuple(
            (inline(key), *(self._cell(next(cells)) for _ in line))
            for key, line in zip(grid.labels, grid.cells, strict=True)
        )
        corner = (Maths(letter),) if letter else ()
        yield Table(
            () if grid.columns is None else (corner, *map(inline, grid.columns)), rows, boxed
        )

    def _cell(self, value: Value | Node) -> Text:
        if isinstance(value, (Node, *ENTRY_TYPES)):
            return (equation(value, decimal=True),)
        return (flat_value(value, self.writer.printer, "text"),)

    def _over_one_denominator(self, entries: Sequence[Part]) -> Sequence[Part | Node]:
        """A long denominator that the entries share gets a name."""
        shared = shared_denominator(entries, self.writer.printer)
        if shared == 1 or self.narrower.share(Exact(shared)) < WIDEST_REPEATED_DENOMINATOR:
            return entries
        D = self.narrower.named("D", Exact(shared))
        return [
            Exact(x * shared) / D if isinstance(x, RationalFunction) and not x.den.is_one() else x
            for x in entries
        ]

    def _as_table(self, array: Array, name: Name) -> Table:
        array = self.writer.oriented(array)
        if array.labels is None:
            array = array.transposed
        rows = tuple(
            (inline(s), *((cell,) for cell in line))
            for s, line in zip(array.labels or (), array.cells, strict=True)
        )
        columns = [()] if array.columns is None else map(inline, array.columns)
        return Table(((name,), *columns), rows)

    def _split(self, table: Table) -> list[Table]:
        """As many columns at a time as fit."""
        rows = [tuple(self.narrower.text(cell, WIDEST_CELL) for cell in row) for row in table.rows]
        widths = self.column_widths([*filter(None, [table.header]), *rows])
        groups: list[list[int]] = [[0]]
        for i in range(1, len(widths)):
            if groups[-1][1:] and sum(widths[k] for k in [*groups[-1], i]) > self.writer.page:
                groups.append([0])
            groups[-1].append(i)
        tables = []
        for group in groups if rows else ():
            header, *body = (tuple(r[i] for i in group if r) for r in (table.header, *rows))
            tables.append(Table(header, tuple(body), table.boxed))
        return tables

    def share(self, block: Block) -> float:
        """How much of a line a fitted block takes."""
        writer, width = self.writer, self.writer.page
        match block:
            case Paragraph(text):
                width = writer.text_width(text)
            case Equations():
                lines = self.lines(block)
                width = system_width(lines, writer) + max(writer.text_width(x.note) for x in lines)
            case Augmented(operations=operations):
                width = writer.width(writer.augmented(block))
                width += max((1.5 + 0.8 * writer.text_width(x) for x in operations), default=0)
            case Table(header, rows):
                width = sum(self.column_widths([*filter(None, [header]), *rows]))
            case ShownGrid():
                width = writer.width(grid_latex(block, writer))
            case Figure(draw):
                width = figure_width(picture) / POINTS_IN_AN_EM if (picture := draw()) else 0
        return width / writer.page

    def column_widths(self, rows: Iterable[Sequence[Text]]) -> list[float]:
        gap = 0.03 * self.writer.page
        return [gap + max(map(self.writer.text_width, cells)) for cells in zip(*rows, strict=True)]


def figure_width(picture: Picture) -> float:
    """In points. A tall picture is scaled down further, as far as it stays legible."""
    least, most = FIGURE_SCALES
    return picture.size.real * min(most, max(least, TALLEST_FIGURE / picture.size.imag))


def grid_latex(grid: ShownGrid, writer: Writer) -> str:
    """The cells under their title."""
    board = grid.board
    lines = (board.line(x, "latex") for row in board.rows for cell in row for x in cell or ())
    width = 0.9 * max(map(writer.width, lines), default=0)
    cells = board.latex(lambda line: writer.in_a_cell(line, width))
    if grid.title:
        cells = rf"\begin{{array}}{{c}} {writer.note(grid.title)} \\[2pt] {cells} \end{{array}}"
    return cells


def _numbered(square: Array) -> Array:
    """The rows keep their long labels, and the columns refer to them by number."""
    labels = tuple(f"({i}) {label_text(s)}" for i, s in enumerate(square.labels or (), 1))
    return replace(square, labels=labels, columns=tuple(label.split()[0] for label in labels))


def _holds_only_entries(value: Value) -> bool:
    found = [x for _, x in leaves(value)]
    return bool(found) and all(isinstance(x, ENTRY_TYPES) for x in found)
