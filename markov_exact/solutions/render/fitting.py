"""Rewrite blocks so that they fit the page: name the parts of long fractions, split wide tables.

Fitting leaves no `Shown` and no lone `Equation`, so a renderer need not know them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from markov_exact.algebra.entries import ENTRY_TYPES, symbols_in
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import Formula, Rational, Scalar, denominator
from markov_exact.algebra.values import Value
from markov_exact.notation.values import flat_value, grid_of, is_flat, shared_denominator
from markov_exact.solutions.blocks import (
    Block,
    Bullets,
    Equation,
    Equations,
    Inline,
    Paragraph,
    Shown,
    Strong,
    Table,
    Text,
    equation,
    inline,
    say,
)
from markov_exact.solutions.expressions import Array, Decimal, Expr, Name, Num, matrix, rewritten
from markov_exact.solutions.render.writers import Nicknamed, Writer

WIDEST_PIECE = 0.72  # of the page, which leaves room for the left side of an equation
WIDEST_CELL = 0.6
MOST_ARRAY_ROWS = 30  # an array cannot break across pages, as a table can


class Fitter:
    """One for each document, so that a part keeps its name throughout."""

    def __init__(self, writer: Writer, shrink: float = 1) -> None:
        """A renderer that can scale a labelled matrix down to `shrink` splits it later."""
        self.writer, self.shrink = writer, shrink
        self.names: dict[object, Name] = {}
        self.counts: dict[str, int] = {}
        self.pending: list[Block] = []

    def fit(self, block: Block) -> Iterator[Block]:
        """The block, then what defines the names that it brings in."""
        for plain in self._lowered(block) if isinstance(block, Shown) else [block]:
            yield from self._fitted(plain)
        defined, self.pending = self.pending, []
        if defined:
            yield say("where")
            lines = tuple(b for b in defined if isinstance(b, Equation))
            for later in [Equations(lines)] * bool(lines) + [b for b in defined if b not in lines]:
                yield from self.fit(later)

    def _fitted(self, block: Block) -> Iterator[Block]:
        match block:
            case Equation():
                yield from self._fitted(Equations((block,)))
            case Equations((Equation((Name() as name, Array(labelled=True) as array)),)) if (
                self._is_oversized(array, 0.9 / self.shrink)
            ):
                yield say("The entries of {} are:", name)
                yield from self._fitted(replace(self._as_table(array), boxed=block.boxed))
            case Equations((Equation((Name(), Array(labelled=True))),)):
                yield block
            case Equations(lines):
                if lines:
                    yield replace(block, lines=tuple(map(self._equation, lines)))
            case Paragraph(text):
                yield replace(block, text=self._text(text))
            case Bullets(items):
                yield Bullets(tuple(map(self._text, items)))
            case Table():
                yield from self._split(block)
            case _:
                yield block

    def _lowered(self, shown: Shown) -> Iterator[Block]:
        value, name, boxed = shown.value, shown.name, shown.boxed
        if isinstance(value, ENTRY_TYPES):
            yield Equations((equation(*filter(None, [name]), value, decimal=True),), boxed)
        elif is_flat(value) or not grid_of(cast(Any, value)).labels:
            yield Paragraph(self._cell(value), boxed)
        elif isinstance(value, Matrix) and name:
            yield from self._named_matrix(value, name, boxed)
        elif isinstance(value, Mapping) and name and (places := _entry_places(value)):
            names = [name.at(*place) for place in places]
            sides = self._over_one_denominator([n.known for n in names])
            lines = (equation(n, side, decimal=True) for n, side in zip(names, sides, strict=True))
            yield Equations(tuple(lines), boxed)
        else:
            yield from self._tabulated(value, boxed)

    def _named_matrix(self, M: Matrix[Any], name: Name, boxed: bool) -> Iterator[Block]:
        shared = shared_denominator(M.nonzero(), self.writer.printer)
        scaled = Num(1 / shared) * matrix(M * shared, labelled=True) if shared != 1 else None
        array = matrix(M, labelled=True)
        fits = scaled is not None and not self._is_oversized(scaled, WIDEST_PIECE)
        yield Equations((equation(name, cast(Expr, scaled) if fits else array),), boxed)
        printer = self.writer.printer
        if any(map(printer.beside, M.nonzero())) and not any(map(symbols_in, M.nonzero())):
            cells = tuple(tuple(Decimal(M[s, t]) for t in M.columns) for s in M.labels)
            yield say("In decimals:")
            yield self._as_table(replace(array, cells=cells))

    def _tabulated(self, value: Any, boxed: bool) -> Iterator[Block]:
        grid = grid_of(value)
        flat = [x for line in grid.cells for x in line]
        if not all(map(is_flat, flat)):
            for key, part in zip(grid.labels, flat, strict=True):
                yield Paragraph((Strong(*cast(tuple[str], inline(key))),))
                yield from self._lowered(Shown(part, boxed=boxed))
            return
        cells = iter(self._over_one_denominator(flat))
        rows = tuple(
            (inline(key), *(self._cell(next(cells)) for _ in line))
            for key, line in zip(grid.labels, grid.cells, strict=True)
        )
        yield Table(() if grid.columns is None else ((), *map(inline, grid.columns)), rows, boxed)

    def _cell(self, value: Value) -> Text:
        if isinstance(value, (Expr, *ENTRY_TYPES)):
            return (equation(cast(Any, value), decimal=True),)
        return (flat_value(value if is_flat(value) else [], self.writer.printer, "text"),)

    def _over_one_denominator(self, entries: list[Any]) -> list[Any]:
        """A long denominator that the entries share gets a name."""
        shared = shared_denominator(entries, self.writer.printer)
        if shared == 1 or self._width(Num(shared)) < 0.25 * self.writer.page:
            return entries
        D = self._named("D", shared)
        return [Num(x * shared) / D if isinstance(x, Formula) else x for x in entries]

    def _equation(self, line: Equation) -> Equation:
        sides = tuple(rewritten(side, self._narrowed) for side in line.sides)
        last = line.sides[-1]
        if line.decimal and isinstance(last, Num) and sides[-1] != last and not symbols_in(last.x):
            sides = (*sides[:-1], Nicknamed(last.x, sides[-1]))
        return replace(line, sides=sides)

    def _text(self, text: Text, share: float = 0.5) -> Text:
        def fitted(part: Inline) -> Inline:
            if isinstance(part, Equation):
                fits = all(self._width(side) <= share * self.writer.page for side in part.sides)
                return part if fits else self._equation_within(part, share)
            return self._within(part, share) if isinstance(part, Expr) else part

        return tuple(map(fitted, text))

    def _equation_within(self, line: Equation, share: float) -> Equation:
        return replace(line, sides=tuple(self._within(side, share) for side in line.sides))

    def _within(self, e: Expr, share: float) -> Expr:
        """e on one line of this share of the page, or else a name for it."""
        if self._width(e) <= share * self.writer.page:
            return e
        name = self._named("c", e)
        return Nicknamed(e.x, name) if isinstance(e, Num) else name

    def _narrowed(self, e: Expr) -> Expr:
        if isinstance(e, Array) and self._is_oversized(e, WIDEST_PIECE):
            return self._narrowed_array(e)
        if not (isinstance(e, Num) and isinstance(e.x, Rational | Formula)):
            return e
        limit = WIDEST_PIECE * self.writer.page
        if max(map(self.writer.width, self.writer.pieces(self.writer.write(e)))) <= limit:
            return e
        below = denominator(e.x) if isinstance(e.x, Formula) else Rational(e.x.q)
        if isinstance(e.x, Formula):
            below /= self.writer.printer.shape(below).lead.coefficient
            below *= Rational(self.writer.printer.shape(e.x * below).lead.coefficient.q)
        if below == 1:
            return e
        top, bottom = (
            Num(x) if self._width(Num(x)) <= limit / 2 else self._named(letter, x)
            for letter, x in (("U", e.x * below), ("D", below))
        )
        return top / bottom

    def _narrowed_array(self, e: Array) -> Expr:
        share = WIDEST_PIECE / len(self.writer.oriented(e).cells[0]) - 0.04
        if share > 0.08 and len(self.writer.oriented(e).cells) <= MOST_ARRAY_ROWS:
            cells = tuple(tuple(self._within(cell, share) for cell in line) for line in e.cells)
            return replace(e, cells=cells)
        return self._named("M", replace(e, labelled=True))

    def _named(self, letter: str, x: Scalar | Expr) -> Name:
        e = x if isinstance(x, Expr) else Num(x)
        key = self.writer.write(e)
        if key not in self.names:
            self.counts[letter] = count = self.counts.get(letter, 0) + 1
            self.names[key] = name = Name(f"{letter}_{{{count}}}", e.value())
            line = equation(name, e)
            self.pending.append(Equations((line,)) if isinstance(e, Array) else line)
        return self.names[key]

    def _is_oversized(self, e: Expr, share: float) -> bool:
        tall = isinstance(e, Array) and len(self.writer.oriented(e).cells) > MOST_ARRAY_ROWS
        return tall or self._width(e) > share * self.writer.page

    def _as_table(self, array: Array) -> Table:
        array = self.writer.oriented(array)
        if array.labels is None:
            array = array.transposed
        rows = tuple(
            (inline(s), *((cell,) for cell in line))
            for s, line in zip(array.labels or (), array.cells, strict=True)
        )
        return Table(() if array.columns is None else ((), *map(inline, array.columns)), rows)

    def _split(self, table: Table) -> Iterator[Table]:
        """As many columns at a time as fit."""
        rows = [tuple(self._text(cell, WIDEST_CELL) for cell in row) for row in table.rows]
        widths = self.column_widths([*filter(None, [table.header]), *rows])
        groups: list[list[int]] = [[0]]
        for i in range(1, len(widths)):
            if groups[-1][1:] and sum(widths[k] for k in [*groups[-1], i]) > self.writer.page:
                groups.append([0])
            groups[-1].append(i)
        for group in groups if rows else ():
            header, *body = (tuple(r[i] for i in group if r) for r in (table.header, *rows))
            yield Table(header, tuple(body), table.boxed)

    def column_widths(self, rows: Iterable[Sequence[Text]]) -> list[float]:
        gap = 0.03 * self.writer.page
        return [gap + max(map(self.writer.text_width, cells)) for cells in zip(*rows, strict=True)]

    def _width(self, e: Expr) -> float:
        return self.writer.width(self.writer.write(e))


def _entry_places(value: Mapping[Any, Any]) -> list[tuple[Any, ...]]:
    """The keys of every entry of a vector or a mapping of vectors; none for other values."""
    if isinstance(value, Vector) or all(isinstance(x, ENTRY_TYPES) for x in value.values()):
        return [(key,) for key in value]
    if all(isinstance(part, Mapping) and _entry_places(part) for part in value.values()):
        return [(key, *place) for key, part in value.items() for place in _entry_places(part)]
    return []
