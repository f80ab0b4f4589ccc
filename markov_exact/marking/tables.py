"""Vectors, matrices and other mappings: by name, as a labelled table, or in the answer's order."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import cast

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Infinity
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.piecewise import Conditional
from markov_exact.algebra.values import Value, leaves, parts_of
from markov_exact.errors import (
    LimitError,
    MarkovError,
    NotationError,
    ShapeError,
    UnknownNameError,
    listed,
    located,
)
from markov_exact.marking import layouts
from markov_exact.marking.attempts import (
    Attempt,
    Incomplete,
    Table,
    Typed,
    columns_of,
    flipped,
    mapped,
    untyped,
)
from markov_exact.marking.case_reading import has_cases
from markov_exact.marking.heads import Mislabelled, Spot, place_of
from markov_exact.marking.naming import index_of
from markov_exact.marking.reader import PartReader
from markov_exact.models.loose import as_plain, is_list
from markov_exact.notation.arrays import cells_of
from markov_exact.notation.complaints import quoted, unreadable
from markov_exact.notation.labels import label_text
from markov_exact.notation.markup import masked, split, without_calls
from markov_exact.notation.matching import folded
from markov_exact.notation.values import is_flat

_BLANKS = ("", "-", "--", "–", "—", "nan", "none", "null", "n/a", "-inf", "x")
_STRAY_NAME = re.compile(r"[,;\n]\s*((?:[^\W\d]|[\\#])[^,;:=<>\n]{0,40}|[0-9]+(?=\s*:))\s*[:=]")


class TableReader:
    """`order` may hold more keys than are due; their cells are then blank."""

    def __init__(self, reader: PartReader, due: Value, order: Sequence[Label] | None = None):
        self.reader, self.is_matrix = reader, isinstance(due, Matrix)
        self.due = dict(parts_of(due) or {})
        self.order = list(order or self.due)
        columns = columns_of(due)
        self.rows, self.columns = index_of(self.due), index_of(columns) if columns else None

    def either_way(self, data: object) -> Table:
        """A table may be given by columns. A matrix may too, where its labels show that."""
        try:
            return self.read(data)
        except MarkovError as error:
            if isinstance(error, LimitError | Incomplete) or not self.columns:
                raise
            other = TableReader(self.reader, cast(Value, flipped(self.due)))
            if found := self.reader.tried([], other.read, data, self.is_matrix):
                return flipped(found)
            raise

    def read(self, data: object, needs_names: bool = False) -> Table:
        if isinstance(data, str):
            return self._text(layouts.tidied(data), needs_names)
        if isinstance(data, Mapping):
            return self._by_name(data.items())
        if needs_names:
            raise ShapeError("The entries have no names.")
        return self._by_position(list(data) if is_list(data) else [data])

    def _by_name(self, pairs: Iterable[tuple[object, object]]) -> Table:
        found: Table = {}
        for key, data in pairs:
            place = place_of(key, self.rows, self.columns)
            if not place or (place[1:] and place[1] not in self.due[place[0]]):
                if _is_blank(data):  # as for a terminal state, or an action that is not feasible
                    continue
                raise self.rows.missing(key, "entry")
            own, due, order = found, self.due, self.columns.labels if self.columns else None
            if place[1:]:
                own, due, order = found.setdefault(place[0], {}), self.due[place[0]], None
            if place[-1] in own:
                raise NotationError(f"{quoted(str(key))} is given twice; keep one.")
            spot = Spot(place, self.rows, self.columns)
            if isinstance(key, str) and not self.rows.find(key):
                self.reader.require_key(key, spot)
            with located(f"Entry {', '.join(map(label_text, place))}"):
                own[place[-1]] = self.reader.read_at(spot, data, due[place[-1]], order)
        return found

    def _by_position(self, cells: Sequence[object]) -> Table:
        if named := self._opened_by_names(cells):
            return self._by_name(named)
        keys = [key for key in self.order if key in self.due]
        for names in (keys, self.order):
            if len(cells) == len(names):
                heads = [layouts.opening(x) for x in cells if isinstance(x, str)]
                known = {bool(place_of(own[0], self.rows, None)) for own in heads if own}
                if len(known) > 1 and not self.columns:
                    raise unreadable(", ".join(map(str, cells)), "name each entry by its state")
                for name, cell in () if self.columns else zip(names, cells, strict=True):
                    own = self._opening(cell)
                    if own and place_of(own[0], self.rows, None) != (name,):
                        raise unreadable(str(cell), "name all the entries, or none")
                return self._by_name(zip(names, cells, strict=True))
        if len(cells) == 1 and is_list(inner := as_plain(cells[0])) and len(inner) > 1:
            return self._by_position(list(inner))
        if self.columns and len(keys) == 1:
            return self._by_name([(keys[0], cells)])
        raise ShapeError(
            f"Expected {len(keys)} {'rows' if self.columns else 'entries'} "
            f"(for {listed(map(label_text, keys))}), but found {len(cells)}."
        )

    def _opening(self, cell: object) -> tuple[str, str] | None:
        own = layouts.opening(cell) if isinstance(cell, str) else None
        return own if own and place_of(own[0], self.rows, None) else None

    def _opened_by_names(self, cells: Sequence[object]) -> list[tuple[str, str]]:
        """The name and the rest of each, if all are like `b = 1/2` or `b: a = 1/2, b = 1/2`."""
        named = [own for cell in cells if (own := self._opening(cell))]
        if self.columns:  # where `a = 1/2, b = 1/2` names the columns of a row, and not the row
            named = [
                (key, rest)
                for key, rest in named
                if not (inner := layouts.opening(rest)) or place_of(inner[0], self.columns, None)
            ]
        is_all = len({key for key, _ in named}) == len(cells) > 1
        return named if is_all else []

    def _holds_names(self) -> bool:
        found = (x for _, x in leaves(self.due))
        return all(isinstance(x, Conditional) or not isinstance(x, ENTRY_TYPES) for x in found)

    def _text(self, text: str, needs_names: bool) -> Table:
        tried, errors = self.reader.tried, list[MarkovError]()
        if not self.due and layouts.is_empty(text):
            return {}
        if parts := layouts.factored(text):
            return self._scaled(self._text(parts[1], needs_names), parts[0])
        if (blocks := layouts.blocks(text)) and all(self.rows.find(key) for key, _ in blocks):
            return self._by_name(blocks)
        named = self._opened_by_names(split(text, r"[;\n]")) if self.columns else []
        if named and (found := tried(errors, self._by_name, named)):
            return found
        cells, is_clear = layouts.grid(text)
        table = tried(errors if is_clear else [], self._labelled, cells) or {}
        is_whole = len(table) == len(self.due) > 0
        if is_whole and is_clear:
            return table
        if found := tried(errors, self._named, text):
            return found
        refused: list[MarkovError] = []
        if (rest := tried(refused, self.reader.headless, text) or text) != text:
            if found := tried(errors, self._named, rest):
                return found
            if not table and (found := tried([], self._labelled, layouts.grid(rest)[0])):
                table, is_whole = found, len(found) == len(self.due)
        plain = None if needs_names else tried(errors, self._unlabelled, rest, rest != text)
        if not plain and not needs_names and rest != text:  # the head may give the order
            plain = tried([], self._unlabelled, text)
        elif plain and rest != text and self._named_in((layouts.head_of(text) or ("",))[0], True):
            plain = tried(errors, self._unlabelled, text)
        if plain and is_whole and plain != table:
            options = [("lines that start with names", table), ("a column of numbers", plain)]
            return self.reader.reading.choose(text, options)
        if plain or is_whole or (table and not any(str(key)[:1].isdigit() for key in table)):
            return plain or table
        raise [*errors, *refused, unreadable(text, "name each entry, as in a = 1/2")][0]

    def _scaled(self, table: Table, text: str) -> Table:
        factor, arithmetic = self.reader.entries.read(text).value, self.reader.entries.arithmetic

        def times(typed: Typed) -> Typed:
            x = typed.value
            if isinstance(x, Infinity | ClosedForm) or isinstance(factor, Infinity | ClosedForm):
                raise unreadable(text, "multiply this factor into the entries")
            return Typed(arithmetic.multiply(arithmetic.sized(factor), arithmetic.sized(x)).value)

        return cast(Table, mapped(table, times))

    def _labelled(self, cells: list[list[str]]) -> Table:
        """Rows that start with their names, under a line that may name the columns."""
        rows, columns = self.rows, self.columns
        if not cells:
            return {}
        header, body = [cell for cell in cells[0] if cell], cells[1:]
        is_across = not columns and len(body) == 1 and len(header) == len(body[0]) == len(self.due)
        if is_across and all(map(rows.find, header)) and not rows.find(body[0][0]):
            return self._by_name(zip(header, body[0], strict=True))
        has_corner = body and len(header) == len(body[0]) and not rows.find(header[0])
        corner = header.pop(0) if has_corner else ""
        if columns and body and len(header) < len(body[0]) and all(map(columns.find, header)):
            if not all(len(row) == len(header) + 1 and rows.find(row[0]) for row in body):
                return {}
            self._require_heading(corner)
            if len(set(map(columns.find, header))) < len(header):
                raise NotationError("A column is given twice; keep one.")
            return self._by_name((row[0], dict(zip(header, row[1:], strict=True))) for row in body)
        has_headings = len(cells[0]) == 2 and not rows.find(cells[0][0])
        if has_headings and not columns and len(body) == len(self.due):
            self._require_heading(cells[0][1])
            cells = body  # under headings such as "state" and "value"
        if not all(len(row) > 1 and place_of(row[0], rows, columns) for row in cells):
            return {}
        is_row = bool(columns) and all(len(row) > 2 for row in cells)
        return self._by_name((row[0], row[1:] if is_row else " ".join(row[1:])) for row in cells)

    def _require_heading(self, word: str) -> None:
        if word and not re.fullmatch(r"(?i)[^\W\d]+ ?[\\/] ?[^\W\d]+", word):  # not `from \\ to`
            self.reader.require_head(word)

    def _named(self, text: str) -> Table:
        """By the names of the rows. Failing that, all by their first letters, or by number."""
        try:
            if found := self._pairs(text):
                return self._unless_values(text, found)
            error = None
        except Mislabelled:
            raise
        except (NotationError, UnknownNameError) as raised:
            error = raised
        keys = list(self.due)
        taken = {*self.reader.entries.scope, *map(folded, map(str, self.reader.names.labels))}
        has_names = not self.columns and re.search("[:=≈→]", text)
        for others in _other_names(keys, taken) if has_names else ():
            table = TableReader(self.reader, dict(zip(others, self.due.values(), strict=True)))
            if len(found := self.reader.tried([], table._pairs, text) or {}) == len(keys):
                self.reader.reading.read_as(listed(others), listed(keys))
                return {key: found[other] for key, other in zip(keys, others, strict=True)}
        if error:
            raise error
        return {}

    def _pairs(self, text: str) -> Table:
        """`a = 1/2, b = 1/2`, or `{a: {b: 1}}`."""

        # Such as a terminal state, which a policy may list with a dash.
        states = self.reader.judge.question.model.states
        left_out = index_of([s for s in states if isinstance(s, str)] * self._holds_names())

        def is_key(key: str) -> bool:
            return bool(place_of(key, self.rows, self.columns) or left_out.find(key))

        if found := layouts.pairs(layouts.opened(text) or text, is_key):
            for _, value in found if all(map(is_flat, self.due.values())) else ():
                # A name that does not exist has ended up in the value before it.
                if " if " not in value and (stray := _STRAY_NAME.search(masked(value))):
                    raise self.rows.missing(value[stray.start(1) : stray.end(1)].strip(), "entry")
            return self._by_name(found)
        return {}

    def _unlabelled(self, text: str, is_named: bool = False) -> Table:
        """Entries in the order of the answer, or of the names in `(x_b, x_a) = (1, 2)`.

        In `v = exact ≈ rounded`, both sides must agree. Once the whole `is_named`, a side that
        cannot be read, such as `NR`, is working and is passed over.
        """
        *earlier, last = split(text, "(?<![<>!])[=≈]")
        if not earlier or has_cases(text):
            return self._array(text)
        for i, side in enumerate(earlier):
            if order := self._named_in(side, is_first=not i):
                for head in earlier[:i]:
                    self.reader.require_head(head)
                found = self._reordered(order)._unlabelled(" = ".join([*earlier[i + 1 :], last]))
                return self._unless_values(text, found)
        if any(len(split(x, "[,;\n]")) > 1 for x in earlier[1:]):  # each entry has its own ≈
            return self._by_position(self._cells(text))
        found = self._array(last)
        for side in filter(None, reversed(earlier)):
            if not layouts.is_head(side) and (before := self.reader.tried([], self._array, side)):
                found = cast(Table, self._concluded(text, before, found))
            elif (
                not is_named
                or split(side, ",")[1:]
                or layouts.is_head(side)
                or self.reader.heads.allows(side, self.reader.spot)
            ):
                self.reader.require_head(side)
            else:
                self.reader.reading.passed_over(side)
        return found

    def _unless_values(self, text: str, found: Table) -> Table:
        """The entries by name, unless those may be values, as in `(1, 0) = (1.0, 0.0)`."""
        if (
            len(found) == len(self.due)
            and list(found) != list(self.due)
            and all(str(key) == str(untyped(own)) for key, own in found.items())
            and not re.search(r"[^\W\d]|[:→]", text)
        ):
            named = ", ".join(f"{key}: {key}" for key in found)
            in_order = dict(zip(self.due, found.values(), strict=True))
            options = [(named, found), (", ".join(map(str, found)), in_order)]
            return self.reader.reading.choose(text, options)
        return found

    def _named_in(self, side: str, is_first: bool) -> list[Label]:
        """The rows that one side of an equation lists. After the first, numbers are values."""
        words = layouts.listed_words(side)
        places = [place_of(word, self.rows, None) for word in words]
        names = [place[0] for place in places if place]
        if len(names) < 2 or (not is_first and not any(map(str.isalpha, "".join(words)))):
            return []
        is_all = len(names) == len(set(names)) == len(self.due)
        is_square = self.columns and set(self.columns.labels) == self.due.keys()
        if self.columns:  # where `N(a, b)` is one entry, and `(1 2; 3 4)` is no list of names
            return names if is_all and is_square and "order" in words else []
        if not is_all and len(set(names)) != len(words):
            return []
        for word, place in zip(words, places, strict=True):
            if not self.rows.find(word):
                self.reader.require_key(word, Spot(place, self.rows, None))
        return names

    def _reordered(self, order: list[Label]) -> TableReader:
        if self.columns:
            rows = {s: self.due[s] for s in order}
            return TableReader(self.reader, Matrix(rows, order))
        return TableReader(self.reader, {key: self.due[key] for key in order})

    def _concluded(self, text: str, before: Attempt, after: Attempt) -> Attempt:
        if isinstance(before, dict) and isinstance(after, dict) and after.keys() == before.keys():
            return {key: self._concluded(text, before[key], part) for key, part in after.items()}
        if isinstance(after, Typed) and isinstance(before, Typed):
            return self.reader.entries.concluded(text, [before, after])
        return after

    def _array(self, text: str) -> Table:
        """The grammar of arrays reads plain numbers and formulas; anything else is cut here."""
        tried, scope, errors = self.reader.tried, self.reader.entries.scope, list[MarkovError]()
        found = [x for _, x in leaves(self.due)]
        height, width = len(self.due), len(self.columns.labels) if self.columns else 1
        is_full = len(found) == height * width and all(isinstance(x, ENTRY_TYPES) for x in found)
        if is_full and not self._holds_names() and not re.search("[=≈:]", text):
            bare = self.reader.entries.without_dots(text)
            shape = (height, width) if self.columns else (height,)
            if options := tried(errors, cells_of, bare, shape, scope):
                rows = self.reader.reading.choose(text, options)
                return self._by_position(rows if self.columns else rows[0])
            if self.columns and (options := tried([], cells_of, bare, (height * width,), scope)):
                (cells,) = self.reader.reading.choose(text, options)
                self.reader.reading.remarks.append("The entries were read row by row.")
                return self._by_position(
                    [cells[i : i + width] for i in range(0, len(cells), width)]
                )
        if table := tried([], self._sum, text):
            return table
        may_be_cut = len(self.order) > height or any(isinstance(x, ClosedForm) for x in found)
        if (may_be_cut or not errors) and (
            table := tried(errors, self._by_position, self._cells(text))
        ):
            return table
        raise errors[0] if errors else unreadable(text, "there are no entries")

    def _sum(self, text: str) -> Table:
        """Arrays that are added, as in (0.4, 0.6) + 0.5^n (0.1, -0.1)."""
        first, *rest = split(text, r"(?<=[)\]}T0-9]) *([-+]) ?")
        shape = (len(self.due), len(self.columns.labels)) if self.columns else (len(self.due),)
        sums: list[list[str]] = []
        if not rest:
            return self._diagonalized(text, shape)
        for sign, term in zip(["+", *rest[::2]], [first, *rest[1::2]], strict=True):
            rows = self._texts(term, shape)
            sums = [
                [f"{x} {sign} ({y})" for x, y in zip(own, row, strict=True)]
                for own, row in zip(sums or [["0"] * shape[-1]] * len(rows), rows, strict=True)
            ]
        return self._by_position(sums if self.columns else sums[0])

    def _texts(self, text: str, shape: tuple[int, ...]) -> list[list[str]]:
        return self.reader.reading.choose(text, cells_of(text, shape, self.reader.entries.scope))

    def _diagonalized(self, text: str, shape: tuple[int, ...]) -> Table:
        """A closed form as a product of three matrices, of which the middle one is diagonal."""
        factors = split(text, r"(?<=\]) *[*·×]? *(?=\[)")
        is_closed = any(isinstance(x, ClosedForm) for _, x in leaves(self.due))
        if not (is_closed and len(factors) == 3 and shape[1:] == shape[:1]):
            return {}
        U, D, W = (self._texts(x, shape) for x in factors)
        span = range(shape[0])
        if any(D[i][j] != "0" for i in span for j in span if i != j):
            return {}
        return self._by_position(
            [
                [" + ".join(f"({row[k]})*({D[k][k]})*({W[k][j]})" for k in span) for j in span]
                for row in U
            ]
        )

    def _cells(self, text: str) -> list[str]:
        """The rows of a table, or the entries of a vector."""
        text = without_calls(layouts.without_environment(text)).strip()
        for _ in range(2):
            if (inside := layouts.opened(text)) and not self.reader.names.find(text):
                text = inside
        if len(self.due) == 1 and not self.columns and len(self.order) == 1:
            return [text]
        lines = [
            line.rstrip(",") for line in split(text, r"\n" if has_cases(text) else r"[;\n]") if line
        ]
        cells = lines if len(lines) > 1 else layouts.items(text)
        return split(cells[0], r"\s+") if len(cells) == 1 and not self.columns else cells


def _other_names(keys: list[Label], taken: Collection[str]) -> Iterator[list[Label]]:
    """Numbers from 1 or from 0, where they cannot be the states' own; first letters; x, y, z."""
    for start in (1, 0):
        numbers: list[Label] = list(range(start, start + len(keys)))
        is_next = keys == [k - 1 for k in range(start, start + len(keys))]
        if keys[1:] and (is_next or not any(re.search(r"\d", str(key)) for key in keys)):
            yield numbers
    letters: list[Label] = [key[0] for key in keys if isinstance(key, str) and key[:1].isalpha()]
    if letters != keys and len(set(letters)) == len(keys):
        yield letters
    if len(keys) in (2, 3) and not any(x in taken for x in "xyz"):
        yield list("xyz"[: len(keys)])


def _is_blank(data: object) -> bool:
    if isinstance(data, Mapping):
        return not data
    return isinstance(data, str | float | None) and folded(str(data)[:50]).lower() in _BLANKS
