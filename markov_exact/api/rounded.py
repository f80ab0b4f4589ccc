"""An answer shown in decimals alone."""

from __future__ import annotations

from markov_exact.algebra.entries import ENTRY_TYPES, Entry
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import leaves
from markov_exact.api.conversions import require_numbers
from markov_exact.notation.printing import Form, Printer
from markov_exact.notation.values import value_latex, value_text
from markov_exact.questions.plain import with_named_rows
from markov_exact.questions.question import Result


class _InDecimals(Printer):
    def write(self, x: Entry, form: Form) -> str:
        if isinstance(x, Rational) and x.q == 1:
            return str(x)
        return self.decimal(x, self.digits or 0, form)

    def beside(self, x: Entry, form: Form = "text") -> str:
        return ""


class Rounded:
    """It prints as a labelled table, and is typeset in a notebook. Whole numbers stay whole."""

    def __init__(self, result: Result, digits: int) -> None:
        require_numbers([x for _, x in leaves(result.value) if isinstance(x, ENTRY_TYPES)])
        self._value, self._printer = with_named_rows(result), _InDecimals(digits=digits)

    def latex(self) -> str:
        """LaTeX for math mode."""
        return value_latex(self._value, self._printer)

    def __repr__(self) -> str:
        return value_text(self._value, self._printer)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"
