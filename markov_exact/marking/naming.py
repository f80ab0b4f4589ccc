"""States and actions as a student writes them: `sun`, `"Sun"`, `\\text{sun}`, `V(sun)`, `π_sun`."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.values import Place
from markov_exact.errors import UnknownNameError, unknown_name
from markov_exact.notation.labels import label_latex, label_text
from markov_exact.notation.matching import Matcher, as_set, caseless, folded
from markov_exact.questions.table import all_quantities

_LONGEST = 500


def text_of(data: object) -> str:
    try:
        return str(data)
    except ValueError:  # Python writes no integer of more than 4,300 digits
        return "a huge number"


class Index:
    """Labels by their spellings. A loose spelling that two labels share finds neither."""

    def __init__(self, labels: tuple[Label, ...]) -> None:
        self.labels = labels
        self._exact: dict[object, Label] = {str(x): x for x in labels} | {x: x for x in labels}
        named = [(text, label) for label in labels for text in _spellings(label)]
        self._matcher = Matcher(named, [str, folded, caseless, as_set, _unlowered])
        numbered = (
            (f"{noun}{x}", x) for x in labels if isinstance(x, int) for noun in _row_nouns()
        )
        self._numbered = Matcher(numbered, [caseless])  # as in `time 3`

    def find(self, name: object) -> Place:
        """The label in a tuple, which is empty if there is none."""
        if isinstance(name, Hashable) and name in self._exact:
            return (self._exact[name],)
        if len(text := text_of(name).strip()) >= _LONGEST:
            return ()
        found = self._matcher.find(text) or self._numbered.find(text)
        return tuple(found) if len(found) == 1 else ()

    def abbreviated(self, name: str) -> Place:
        """The one label that starts with these letters."""
        start = caseless(name)
        words = (x for x in self.labels if isinstance(x, str))
        if start.isdigit():  # or that ends with this number, as s1 does
            found = [x for x in words if re.fullmatch(rf"[^\W\d]+_?{start}", x)]
        else:
            found = [x for x in words if start.isalpha() and caseless(x).startswith(start)]
        return tuple(found) if len(found) == 1 else ()

    def missing(self, name: object, kind: str) -> UnknownNameError:
        return unknown_name(kind, label_text(text_of(name)[:40]), self.labels)


def _unlowered(text: str) -> str:
    """s_1 is s1."""
    return re.sub(r"(?<=[^\W\d])_(?=\d)", "", caseless(text))


def _spellings(label: Label) -> tuple[str, ...]:
    return str(label), label_text(label), label_latex(label), json.dumps(str(label))


def index_of(labels: Iterable[Label]) -> Index:
    labels = tuple(labels)
    return _index_of(labels, tuple(map(repr, labels)))


@lru_cache(maxsize=256)
def _index_of(labels: tuple[Label, ...], _as_written: tuple[str, ...]) -> Index:
    return Index(labels)  # 1 and True are equal, but are written differently


@cache
def _row_nouns() -> set[str | None]:
    return {quantity.rows for quantity in all_quantities() if quantity.numbers_rows}


def place_text(place: Place) -> str:
    text = ", ".join(map(label_text, place))
    return f"({text})" if len(place) > 1 else text
