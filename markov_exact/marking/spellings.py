"""The ways in which we write the entries of an answer, so that a pasted one needs no reading."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from markov_exact.algebra.entries import ClosedForm, Entry
from markov_exact.algebra.values import Value, leaves
from markov_exact.notation.printing import plain
from markov_exact.notation.values import value_text
from markov_exact.questions.question import Question

_ONLY_IN_DATA = re.compile(r"Piecewise\(|Root[OS]|\*\*")
_NEVER_IN_DATA = re.compile(r"\b(?:if|where|root)\b")


class Spellings:
    """Each is written when it is first needed, since a large answer takes seconds to write."""

    def __init__(self, question: Question, value: Value) -> None:
        self._question, self._value = question, value
        self._written: dict[tuple[str, Entry], str] = {}

    @cached_property
    def closed_forms(self) -> list[ClosedForm]:
        return list(dict.fromkeys(x for _, x in leaves(self._value) if isinstance(x, ClosedForm)))

    def styles(self, text: str) -> Iterator[str]:
        """Those in which some of this text may be written, the quickest first."""
        is_data, is_prose = _ONLY_IN_DATA.search(text), _NEVER_IN_DATA.search(text)
        if "\\" in text and not is_data:
            yield "latex"
        if is_data or not is_prose:
            yield from ("data", "plain")
        if is_prose or not is_data:
            yield from ("text", "lines")
        if is_data or not is_prose:
            yield "sympy"

    def of(self, x: Entry, style: str) -> str:
        if (found := self._written.get((style, x))) is None:
            found = self._written[style, x] = self._writers[style](x)
        return found

    @cached_property
    def _writers(self) -> dict[str, Callable[..., str]]:
        printer, assumptions = self._question.printer(), self._question.assumptions
        respelt = assumptions.respelt if assumptions.spellings else str
        return {
            "data": lambda x: respelt(self.of(x, "plain")),
            "plain": lambda x: plain(x, printer.domain),
            "latex": printer.latex,
            "text": printer.text,
            "lines": lambda x: value_text(x, printer),
            "sympy": lambda x: str(x.to_sympy()),
        }
