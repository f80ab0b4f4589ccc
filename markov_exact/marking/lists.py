"""Lists of names, of numbers, of lists and of vectors. Their length is part of the answer."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence, Set
from itertools import product

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ZERO
from markov_exact.algebra.values import Value
from markov_exact.errors import NotationError
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Attempt
from markov_exact.marking.grids import actions_in
from markov_exact.marking.naming import text_of
from markov_exact.marking.reader import PartReader
from markov_exact.marking.tables import TableReader
from markov_exact.models.loose import is_list
from markov_exact.notation.boards import arrow_of
from markov_exact.notation.markup import masked, split

_NUMBERED = re.compile(
    r"(?m)^ *(?:(?:\\text\{)?distribution )?([0-9]{1,4})\}? *(?:[:&]|  |, [^\W\d])"
)
_NUMBERS = re.compile(r"-?[0-9.…]+(?:/[0-9]+)?(?: +-?[0-9.…]+(?:/[0-9]+)?)+")
_MIXED_NUMBER = r"-?[1-9][0-9]* +[0-9]+/[0-9]+|\S+"
_A_NAME = "name"


class ListReader:
    def __init__(self, reader: PartReader, due: list[Value]) -> None:
        self.reader, self.due = reader, due

    def read(self, data: object) -> list[Attempt]:
        was_in_list, self.reader.in_list = self.reader.in_list, True
        try:
            return self._read(data)
        finally:
            self.reader.in_list = was_in_list

    def _read(self, data: object) -> list[Attempt]:
        reader = self.reader
        like = self._like(data)
        if isinstance(data, str):
            text = layouts.tidied(data)
            if isinstance(like, Mapping) and (numbered := self._numbered(text, like)):
                return numbered
            items: Sequence[object] = self._items(text, like)
        elif isinstance(data, Set):
            items = sorted(data, key=text_of)
        elif not is_list(data) or (_is_name(like) and reader.names.find(data)):
            items = [data]
        else:
            items = list(data)
        if not isinstance(data, str) and isinstance(like, list) and len(items) > 1:
            items = self._grouped(items) if all(map(reader.names.find, items)) else items
        try:
            return [self._item(item, like) for item in items]
        except NotationError:
            # One vector may stand without a list around it.
            if isinstance(like, Mapping) and (one := reader.tried([], reader.read, data, like)):
                return [one]
            raise

    def _like(self, data: object) -> Value:
        """An item of the kind that is due. Where none is due, the attempt shows the kind."""
        if self.due:
            return next((x for x in self.due if isinstance(x, ClosedForm)), self.due[0])
        if isinstance(data, str):
            data = layouts.items(layouts.opened(data) or data)
        first = data[0] if is_list(data) and data else data
        if self.reader.names.find(first):
            return _A_NAME
        return [_A_NAME] if is_list(first) or text_of(first)[:1] in "{[" else ZERO

    def _item(self, data: object, like: Value) -> Attempt:
        if isinstance(like, list) and isinstance(data, str) and not self.reader.names.find(data):
            data = layouts.opened(data) or data
        return self.reader.read(data, like)

    def _numbered(self, text: str, like: Value) -> list[Attempt] | None:
        """A list of vectors is printed as a table whose rows count from 1."""
        count = len({int(k) for k in _NUMBERED.findall(text)} & set(range(1, len(self.due) + 9)))
        for rows in range(count, max(count - 2, 0), -1):  # a header may start with a number too
            table = TableReader(self.reader, dict.fromkeys(range(1, rows + 1), like))
            if found := self.reader.tried([], table.read, text, True):
                return list(found.values())
        return None

    def _items(self, text: str, like: Value) -> Sequence[object]:
        names = self.reader.names
        if _is_name(like) and names.find(text):
            return [text]
        has_arrows = isinstance(like, str) and arrow_of(like) and re.search("[←↑↓→<>^]", text)
        bare = re.sub(r"\b(?:or|and)\b|[;&()\[\]]", " ", text)
        if has_arrows and (actions := actions_in(bare, names)):  # which need no separators
            return actions
        has_head = len(split(text, "[=:]")) <= 2 or re.match(r"[^=:]*:[^:]*=", masked(text))
        if has_head and not isinstance(like, Mapping):
            text = self.reader.headless(text)
        if layouts.is_empty(text):
            return []
        inside = None if _is_name(like) and names.find(text) else layouts.opened(text)
        parts = layouts.items(inside or text)
        if _is_name(like):
            return [word for part in parts for word in self._words(part)]
        if isinstance(like, ENTRY_TYPES):
            if len(parts) != 1 or not _NUMBERS.fullmatch(parts[0]):
                return [x for part in parts for x in layouts.unchained(part)]
            ways = dict.fromkeys(tuple(re.findall(x, parts[0])) for x in (r"\S+", _MIXED_NUMBER))
            return self.reader.reading.choose(text, [(", ".join(way), way) for way in ways])
        unnamed = [self.reader.headless(part) for part in parts]  # as in C1 = {a, b}
        if any(map(self._is_group, unnamed)):
            return unnamed
        if "↔" in text:
            return parts
        lines = [line for line in split(inside or text, r"[;|\n]") if line]
        is_bare = isinstance(like, list) and len(lines) == 1 and inside is None and parts[1:]
        return self._grouped(parts) if is_bare else lines

    def _grouped(self, names: Sequence[object]) -> Sequence[object]:
        """Bare names could be a class each, or one class."""
        text, each = ", ".join(map(str, names)), ", ".join(f"{{{name}}}" for name in names)
        return self.reader.reading.choose(text, [(each, names), (f"{{{text}}}", [list(names)])])

    def _is_group(self, text: str) -> bool:
        """Brackets make a list, unless they belong to a name such as (0, 1)."""
        return layouts.opened(text) is not None and not (
            text[0] == "(" and self.reader.names.find(text)
        )

    def _words(self, text: str) -> list[str]:
        """Names that only spaces or dashes part, or first letters that are run together."""
        names = self.reader.names
        ways = [text], split(text, r"[\s↔]+"), text.split("-"), list(text) * text.isalpha()
        for find, words in product((names.find, names.abbreviated), ways):
            if words and all(map(find, words)):
                return words
        return [text]


def _is_name(like: Value) -> bool:
    return not isinstance(like, (list, Mapping, Matrix, *ENTRY_TYPES))
