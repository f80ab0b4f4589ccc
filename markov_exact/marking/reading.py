"""A whole attempt, read by the shape of the value that is due. It knows no quantity."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, Infinity
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ZERO
from markov_exact.algebra.values import Value, leaves
from markov_exact.errors import LimitError, MarkovError, NotationError, listed, located
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Attempt, Typed, columns_of, flipped, mapped, parts_of
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.marking.cases import Split, has_cases, read_cases
from markov_exact.marking.entries import EntryReader, sympy_text
from markov_exact.marking.judging import Judge
from markov_exact.marking.naming import Index, folded, index_of, place_of
from markov_exact.models.reader import as_plain, is_list
from markov_exact.notation.arrays import parse_matrix, parse_vector
from markov_exact.notation.complaints import ShapeError, ambiguous, quoted, unreadable
from markov_exact.notation.labels import label_text
from markov_exact.notation.limits import MOST_CHARACTERS, require_at_most
from markov_exact.notation.values import is_flat

Parts = Mapping[Label, Any]

_TRUTHS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
_BLANKS = ("", "-", "--", "–", "—", "nan", "none", "null", "n/a")
_EMPTY = ("", "none", "empty", "∅", "emptyset", "varnothing", "set()")
_WRAPPER = re.compile(r"\b(?:Immutable)?(?:Dense)?Matrix(?=\()|\b(?:np\.)?array(?=\()")
MOST_READINGS = 2000  # beyond those that the entries of the answer need


class AttemptReader:
    """Reads one attempt. Entries that it gives by name may be fewer than those due."""

    def __init__(self, judge: Judge, due: Value) -> None:
        self.entries = EntryReader(judge)
        model = judge.question.model
        found = [x for _, x in leaves(due)]
        own = [x for x in found if not isinstance(x, (bool, *ENTRY_TYPES))]
        self.names = index_of(dict.fromkeys([*own, *model.states, *getattr(model, "actions", ())]))
        self._readings, self._most = 0, MOST_READINGS + 10 * len(found)

    def read(self, data: Any, due: Value, columns: Sequence[Label] | None = None) -> Attempt:
        """`columns` is the order of a row's cells, with a blank for each that is not due."""
        self._readings += 1
        require_at_most(self._readings, self._most, "entries")
        data = as_plain(data)
        if (parts := parts_of(due)) is not None:
            return self._either_way(data, due, parts, columns or list(parts))
        if isinstance(due, list):
            return self._list(data, due)
        while is_list(data) and len(data) == 1 and not self.names.find(data):
            data = as_plain(data[0])
        if isinstance(due, ENTRY_TYPES):
            if (is_list(data) or isinstance(data, Mapping)) and not isinstance(due, Piecewise):
                raise ShapeError(f"Expected one number or formula, but found {len(data)} entries.")
            return self._entry(data.item() if _is_0d(data) else data, due)
        return self._truth(data) if isinstance(due, bool) else self._name(data)

    def _entry(self, data: Any, due: Entry) -> Typed:
        if getattr(data, "is_Piecewise", False):
            data = sympy_text(data)
        by_cases = isinstance(due, Piecewise) or (isinstance(data, str) and has_cases(data))
        if not by_cases or data is due or isinstance(data, ClosedForm):
            return self.entries.read(data, due)
        if isinstance(due, ClosedForm) and self.entries.is_spelling(
            str(data)[:MOST_CHARACTERS], due
        ):
            return Typed(due)
        like = due.cases[0][1] if isinstance(due, Piecewise) else ZERO

        def case(part: Any) -> Any:
            found = self.read(part, like)
            return found.value if isinstance(found, Typed) else found

        if isinstance(data, str) and has_cases(data):
            return Typed(read_cases(data, due, case, self.entries.judge))
        if isinstance(like, ENTRY_TYPES):
            return self.entries.read(data)
        return Typed(Split(str(data), ((case(data), ()),)))

    def _truth(self, data: Any) -> bool:
        text = layouts.tidied(str(data))
        if (
            truth := _TRUTHS.get(folded(layouts.headless(text) or text).lower().strip(".!"))
        ) is None:
            raise unreadable(text, "write yes or no")
        return truth

    def _name(self, data: Any) -> Label:
        found = self.names.find(data)
        if not found and isinstance(data, str):
            text = layouts.tidied(data)
            found = self.names.find(layouts.opened(text) or layouts.headless(text) or text)
        if not found:
            raise self.names.missing(data, "state or action")
        return found[0]

    def _either_way(self, data: Any, due: Value, parts: Parts, order: Sequence[Label]) -> Attempt:
        """A table may be given by columns. A matrix may too, where its labels show that."""
        try:
            return self._mapping(data, parts, order)
        except MarkovError as error:
            if isinstance(error, LimitError) or not columns_of(due):
                raise
            try:
                other = flipped(parts)
                return flipped(self._mapping(data, other, list(other), isinstance(due, Matrix)))
            except MarkovError:
                raise error from None

    def _mapping(
        self, data: Any, due: Parts, order: Sequence[Label], named: bool = False
    ) -> dict[Label, Attempt]:
        if isinstance(data, str):
            return self._text(layouts.tidied(data), due, order, named)
        if isinstance(data, Mapping):
            return self._by_name(data.items(), due)
        if named:
            raise ShapeError("The entries have no names.")
        return self._by_position(list(data) if is_list(data) else [data], due, order)

    def _by_name(self, pairs: Iterable[tuple[Any, Any]], due: Parts) -> dict[Label, Attempt]:
        rows, columns = _indices(due)
        found: dict[Label, Attempt] = {}
        for key, data in pairs:
            place = place_of(key, rows, columns)
            if not place or (place[1:] and place[1] not in due[place[0]]):
                if _is_blank(data):  # as for a terminal state, or an action that is not feasible
                    continue
                raise rows.missing(key, "entry")
            own, wanted = (
                (found.setdefault(place[0], {}), due[place[0]]) if place[1:] else (found, due)
            )
            if place[-1] in own:
                raise NotationError(f"{quoted(str(key))} is given twice; keep one.")
            with located(f"Entry {quoted(', '.join(map(label_text, place)))}"):
                order = columns.labels if columns and not place[1:] else None
                own[place[-1]] = self.read(data, wanted[place[-1]], order)
        return found

    def _by_position(
        self, cells: list[Any], due: Parts, order: Sequence[Label]
    ) -> dict[Label, Attempt]:
        if len(cells) == len(order) > len(due):
            return self._by_name(zip(order, cells, strict=True), due)
        keys = [key for key in order if key in due]
        if len(cells) == len(keys):
            return self._by_name(zip(keys, cells, strict=True), due)
        if len(cells) == 1 and is_list(inner := as_plain(cells[0])) and len(inner) > 1:
            return self._by_position(list(inner), due, order)
        if len(cells) == 1 and _holds_names(due) and self.names.find(cells[0]):
            return self._by_name(((key, cells[0]) for key in due), due)  # one action for all
        if (columns := columns_of(dict(due))) and len(keys) == 1:
            return self._by_name([(keys[0], cells)], due)
        what = "rows" if columns else "entries"
        raise ShapeError(
            f"Expected {len(keys)} {what} (for {listed(map(label_text, keys))}), "
            f"but found {len(cells)}."
        )

    def _text(self, text: str, due: Parts, order: Sequence[Label], named: bool) -> Attempt:
        if not due and _is_empty(text):
            return {}
        if parts := layouts.factored(text):
            return self._scaled(self._text(parts[1], due, order, named), parts[0])
        errors: list[MarkovError] = []
        rest = layouts.headless(text)
        for body in (text, rest) if rest else (text,):
            if found := _tried(errors, self._pairs, body, due):
                return found
        rows, is_clear = layouts.grid(rest or text)
        table = _tried(errors if is_clear else [], self._table, rows, due)
        is_whole = table and len(table) == len(due)
        if table and is_whole and is_clear:
            return table
        plain = None if named else _tried(errors, self._unlabelled, text, due, order)
        if plain and is_whole and plain != table:
            raise ambiguous(text, "a table whose lines start with names", "a column of numbers")
        if plain or is_whole or (table and not any(str(key)[:1].isdigit() for key in table)):
            return plain or table
        raise errors[0] if errors else unreadable(text, "name each entry, as in a = 1/2")

    def _scaled(self, table: Attempt, text: str) -> Attempt:
        factor, arithmetic = self.entries.read(text).value, self.entries.arithmetic

        def times(x: Typed) -> Typed:
            if isinstance(x.value, Infinity | ClosedForm) or isinstance(
                factor, Infinity | ClosedForm
            ):
                raise unreadable(text, "multiply this factor into the entries")
            return Typed(arithmetic.product([*map(arithmetic.sized, (factor, x.value))]).value)

        return mapped(table, times)

    def _pairs(self, text: str, due: Parts) -> Attempt:
        """`a = 1/2, b = 1/2`, `{a: {b: 1}}`, or `(x_b, x_a) = (1, 2)`."""
        rows, columns = _indices(due)

        def is_key(key: str) -> bool:
            return bool(place_of(key, rows, columns))

        if found := layouts.pairs(inside := layouts.opened(text) or text, is_key):
            for _, value in found:  # an unknown name would end up in the value before it
                if stray := re.search(r"[,;\n]\s*([^,;:=\n]{1,40})[:=]", layouts.masked(value)):
                    if "\n" not in value.strip()[: stray.start()] and is_flat_due(due):
                        raise rows.missing(value[stray.start(1) : stray.end(1)].strip(), "entry")
            return self._by_name(found, due)
        head, *sides = layouts.split(inside, "[=≈]")
        names = layouts.items(layouts.opened(head) or head) if sides and not columns else []
        if len(names) > 1 and all(map(is_key, names)):
            order = [place_of(name, rows, None)[0] for name in names]
            return self._unlabelled("=".join(sides), {key: due[key] for key in order}, order)
        return None

    def _table(self, cells: list[list[str]], due: Parts) -> Attempt:
        """Rows that start with their names, under a line that may name the columns."""
        rows, columns = _indices(due)
        if not cells:
            return None
        header, body = [cell for cell in cells[0] if cell], cells[1:]
        if not columns and len(body) == 1 and len(header) == len(body[0]) == len(due) > 2:
            return (
                self._by_name(zip(header, body[0], strict=True), due)
                if all(map(rows.find, header))
                else None
            )
        if body and len(header) == len(body[0]) and not rows.find(header[0]):
            header = header[1:]  # a word in the corner
        if columns and body and len(header) < len(body[0]) and all(map(columns.find, header)):
            if not all(len(row) == len(header) + 1 and rows.find(row[0]) for row in body):
                return None
            order = [columns.find(name)[0] for name in header]
            if len(set(order)) < len(order):
                raise NotationError("A column is given twice; keep one.")
            return self._by_name(
                ((row[0], dict(zip(order, row[1:], strict=True))) for row in body), due
            )
        if not all(len(row) > 1 and rows.find(row[0]) for row in cells):
            return None
        return self._by_name(((row[0], " ".join(row[1:])) for row in cells), due)

    def _unlabelled(self, text: str, due: Parts, order: Sequence[Label]) -> Attempt:
        """Entries in the order of the answer. In `v = exact ≈ rounded`, both sides must agree."""
        *earlier, last = (
            layouts.split(text, "[=≈]") if len(order) > 1 or columns_of(dict(due)) else [text]
        )
        if not earlier:
            return self._array(text, due, order)
        if any(
            len(layouts.split(side, "[,;\n]")) > 1
            for side in earlier[1:] + [last][: len(earlier) > 1 or not layouts.headless(text)]
        ):
            return self._by_position(layouts.items(text), due, order)
        found = self._array(last, due, order)
        if len(earlier) > 1 or not layouts.is_head(earlier[0]):
            if before := _tried([], self._array, earlier[-1], due, order):
                return self._concluded(text, before, found)
        return found

    def _concluded(self, text: str, before: Attempt, after: Attempt) -> Attempt:
        if isinstance(after, dict):
            return {key: self._concluded(text, before[key], part) for key, part in after.items()}
        return self.entries.concluded(text, [before, after]) if isinstance(after, Typed) else after

    def _array(self, text: str, due: Parts, order: Sequence[Label]) -> Attempt:
        columns, scope, errors = columns_of(dict(due)), self.entries.scope, list[MarkovError]()
        found = [x for _, x in leaves(dict(due))]
        cells: Any = None
        if all(isinstance(x, ENTRY_TYPES) for x in found) and "=" not in text and "≈" not in text:
            if columns and len(found) == len(due) * len(columns):
                cells = _tried(errors, parse_matrix, text, len(due), len(columns), scope)
            elif all(isinstance(x, ENTRY_TYPES) for x in due.values()):
                cells = _tried(errors, parse_vector, text, len(due), scope)
        if cells:
            return self._by_position(cells, due, order)
        if errors and len(order) == len(due) and not any(isinstance(x, ClosedForm) for x in found):
            raise errors[0]
        text = _WRAPPER.sub("", text).strip()
        while (inside := layouts.opened(text)) and not self.names.find(text):
            text = inside
        lines = [line for line in layouts.split(text, r"[;\n]") if line]
        cells = [line.rstrip(",") for line in lines] if len(lines) > 1 else layouts.items(text)
        if len(cells) == 1 < len(due):
            cells = layouts.split(cells[0], r"\s+")
        if result := _tried(errors, self._by_position, cells, due, order):
            return result
        raise errors[0]

    def _list(self, data: Any, due: list[Value]) -> list[Attempt]:
        """The length is part of the answer, so any length is read."""
        like = due or [ZERO if self._is_numbers(data) else ""]
        if isinstance(data, str):
            text = layouts.tidied(data)
            if not is_flat(like[0]) and (numbered := self._numbered(text, like)):
                return numbered
            data = self._items(text, like[0])
        elif isinstance(data, Set):
            data = sorted(data, key=str)
        elif not is_list(data) or (not isinstance(like[0], list) and self.names.find(data)):
            data = [data]
        elif data and not is_flat(like[0]) and (one := _tried([], self.read, data, like[0])):
            return [one]
        if is_flat(like[0]) and isinstance(like[0], ENTRY_TYPES) and isinstance(data, list):
            return [self._own_entry(item, like) for item in data]
        return [self.read(item, like[min(i, len(like) - 1)]) for i, item in enumerate(data)]

    def _own_entry(self, data: Any, due: list[Any]) -> Attempt:
        """An item may repeat our spelling of any item that is due."""
        errors: list[MarkovError] = []
        for like in [x for x in due if isinstance(x, ClosedForm)] or due[:1]:
            if found := _tried(errors, self.read, data, like):
                return found
        raise errors[0]

    def _is_numbers(self, data: Any) -> bool:
        first = layouts.items(layouts.opened(data) or data) if isinstance(data, str) else data
        return is_list(first) and bool(first) and not self.names.find(first[0])

    def _numbered(self, text: str, due: list[Value]) -> list[Attempt] | None:
        """A list of vectors or records is printed as a table whose rows count from 1."""
        if not re.search(r"(?m)^\s*(?:\\rule)?1\s*(?::|&|\s\s)", text):
            return None
        count = len(re.findall(r"(?m)^\s*[0-9]+\s*(?::|&|\s\s)", text))
        rows = {i + 1: due[min(i, len(due) - 1)] for i in range(min(count, len(due) + 10))}
        found = _tried([], self._text, text, rows, list(rows), True)
        return list(found.values()) if found else None

    def _items(self, text: str, like: Value) -> list[str]:
        is_name = not isinstance(like, (list, Mapping, Matrix, *ENTRY_TYPES))
        if is_name and "," not in text and self.names.find(text):
            return [text]
        if is_flat(like) and not isinstance(like, ENTRY_TYPES):
            text = layouts.headless(text) or text
        if _is_empty(text):
            return []
        inside = None if is_name and self.names.find(text) else layouts.opened(text)
        parts = layouts.items(inside or text)
        if isinstance(like, ENTRY_TYPES):
            return (
                layouts.split(parts[0], r"\s+")
                if len(parts) == 1
                and re.fullmatch(r"[0-9./]+(?: +[0-9.]+/?[0-9.]*)+", parts[0])
                and not re.search(r"(?:^| )[0-9]+ +[0-9]+/", parts[0])
                else parts
            )
        if is_name:
            return [word for part in parts for word in self._words(part)]
        if any(
            layouts.opened(part) is not None and not self.names.find(part if part[0] == "(" else "")
            for part in parts
        ):
            return parts
        lines = [line for line in layouts.split(inside or text, r"[;|\n]") if line]
        if isinstance(like, list) and len(lines) == 1 < len(parts) and inside is None:
            raise ambiguous(text, "{" + text + "}", ", ".join(f"{{{part}}}" for part in parts))
        return lines

    def _words(self, text: str) -> list[str]:
        """Names that only spaces part, or one-letter names that are run together."""
        for words in ([text], layouts.split(text, r"\s+"), list(text)):
            if all(map(self.names.find, words)):
                return words
        return [text]


def is_flat_due(due: Parts) -> bool:
    return all(map(is_flat, due.values()))


def _indices(due: Parts) -> tuple[Index, Index | None]:
    columns = columns_of(dict(due))
    return index_of(due), index_of(columns) if columns else None


def _tried(errors: list[MarkovError], read: Callable[..., Any], *args: Any) -> Any:
    """The reading, or None with its error noted. Only a limit ends the search."""
    try:
        return read(*args)
    except LimitError:
        raise
    except MarkovError as error:
        errors.append(error)
        return None


def _holds_names(due: Parts) -> bool:
    return not any(isinstance(x, (bool, *ENTRY_TYPES)) for _, x in leaves(dict(due)))


def _is_blank(data: Any) -> bool:
    return folded(str(data)[:50]).lower() in _BLANKS


def _is_empty(text: str) -> bool:
    inside = layouts.opened(text)
    return folded(text if inside is None else inside).lower().rstrip(".") in _EMPTY


def _is_0d(data: Any) -> bool:
    return type(data).__name__ == "ndarray"
