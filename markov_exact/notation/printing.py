"""Entries and conditions as a teacher would write them, in Unicode text or LaTeX.

>>> from markov_exact.algebra.scalars import symbol
>>> gamma = symbol("gamma")
>>> show(-1 / (gamma - 1)), plain(-1 / (gamma - 1))
('1/(1 - γ)', '1/(1 - gamma)')
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import cast

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, Infinity, symbols_in
from markov_exact.algebra.factors import content
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.piecewise import Inequality, Piecewise, Regional
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.reals.points import AlgebraicNumber
from markov_exact.algebra.scalars import Rational, RationalFunction, Scalar, term_count
from markov_exact.algebra.values import Value
from markov_exact.errors import NotationError
from markov_exact.notation.cases import condition_chains, spans, write_root
from markov_exact.notation.decimals import decimal, places_of, rounded, without_end_zeros
from markov_exact.notation.labels import Typeset, label_latex, label_text
from markov_exact.notation.layout import Layout, is_small
from markov_exact.notation.printers import SUM, Printed, printer_for
from markov_exact.notation.printers import Form as Form

MAX_PLACES = 1000
MAX_TERMS_IN_A_TIDY_QUOTIENT = 16  # in data, which programs read


@dataclass(frozen=True)
class Printer:
    """Factors are positive on `domain`; `let` holds abbreviations, such as q for 1 - p.

    A name that stands for a number is not used.
    `digits` asks for decimals with so many places beside the fractions in a whole answer.
    """

    domain: Domain = field(default_factory=Domain)
    let: Mapping[str, Scalar] = field(default_factory=dict)
    digits: int | None = None
    case_a_line: bool = False  # in text
    decimals: bool = False  # in place of fractions, where a few places are exact

    def __post_init__(self) -> None:
        if self.digits is not None and self.digits not in range(MAX_PLACES + 1):
            raise NotationError(
                f"`digits` is {self.digits!r}; give a whole number from 0 to {MAX_PLACES}.",
                found=self.digits,
            )

    def text(self, x: Entry) -> str:
        return self.write(x, "text")

    def latex(self, x: Entry) -> str:
        return self.write(x, "latex")

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.domain, self.let, self.decimals)

    def print(self, x: Entry, form: Form) -> Printed:
        """x as a part of a larger formula."""
        if isinstance(x, ClosedForm):
            return Printed(self.write(x, form), SUM)
        return self.layout.printer(form, x).print(self.layout.tree(x))

    def write(self, x: Entry, form: Form) -> str:
        if isinstance(x, Rational) and (x.q == 1 or not (form == "latex" or self.decimals)):
            return str(x)
        if not isinstance(x, ClosedForm):
            return self.layout.write(x, form)
        # Few answers hold a closed form, and these modules are slow to load.
        from markov_exact.algebra.closed_forms.expressions import Expression
        from markov_exact.notation.closed_forms import write_expression

        between = "\n" if self.case_a_line else "; "
        match x:
            case Expression():
                return write_expression(x, self.layout, form, between)
            case Piecewise():
                return self._piecewise(x, form)
            case Regional():
                return self._regional(x, form)
            case Typeset():
                return x.typeset("latex" if form == "latex" else "text")
            case AlgebraicNumber() if form == "plain":
                minimal = cast(RationalFunction, x.minimal_polynomial("x"))
                return f"CRootOf({_expanded(minimal)}, {x.index})"
            case AlgebraicNumber():
                return write_root(x, form)
            case Inequality() if form != "plain":
                return self.condition_chains([x.condition], form)[0]

        from markov_exact.notation.sympy_layout import write_through_sympy

        return write_through_sympy(x, self.layout, form, between)

    def _piecewise(self, x: Piecewise, form: Form) -> str:
        if form == "plain":
            rows = [(_in_sympy(part, self.domain), _bounds(x.name, at)) for at, part in x.cases]
        else:
            places = (span.write(form) for span in spans(x.name, [at for at, _ in x.cases]))
            exact = replace(self, digits=None)
            rows = [
                (flat_value(part, exact, form), f"{{{where}}}" if form == "latex" else where)
                for where, (_, part) in zip(places, x.cases, strict=True)
            ]
        # The gap is wider than the commas of a list of names.
        return printer_for(form).cases(rows, "\n" if self.case_a_line else ";  ")

    def _regional(self, x: Regional, form: Form) -> str:
        if form == "plain":
            rows = [(_in_sympy(part, self.domain), _all_of(where)) for part, where in x.cases]
        else:
            exact = replace(self, digits=None)
            rows = [
                (flat_value(part, exact, form), _region(where, self.domain, form))
                for part, where in x.cases
            ]
        return printer_for(form).cases(rows, "\n" if self.case_a_line else ";  ")

    def decimal(self, x: Entry, places: int, form: Form = "text") -> str:
        """An entry without symbols, rounded."""
        if isinstance(x, Infinity):
            return self.write(x, form)
        near = x.approximate(4 * places + 128) if isinstance(x, ClosedForm) else x
        return decimal(near, places, form)

    def beside(self, x: Entry, form: Form = "text") -> str:
        """What follows x to give its decimal, such as `≈ 0.3333`; empty where that says nothing."""
        is_plain = isinstance(x, Rational) and (x.q == 1 or (self.decimals and places_of(x)))
        if self.digits is None or is_plain or isinstance(x, Infinity) or symbols_in(x):
            return ""
        digits = self.decimal(x, self.digits, form)
        if isinstance(x, Rational) and rounded(x, self.digits)[2]:
            return "= " + without_end_zeros(digits)
        return (r"\approx " if form == "latex" else "≈ ") + digits

    def conditions_text(self, conditions: Iterable[Condition]) -> str:
        """Bounds on one expression are merged: `0 < p < 1, 0 ≤ γ < 1`."""
        return ", ".join(self.condition_chains(conditions, "text"))

    def conditions_latex(self, conditions: Iterable[Condition]) -> str:
        return r",\quad ".join(self.condition_chains(conditions, "latex"))

    def condition_chains(self, conditions: Iterable[Condition], form: Form) -> list[str]:
        """Each merged condition on its own, for a caller that breaks lines between them."""
        return condition_chains(conditions, self.domain, form)


@lru_cache(maxsize=256)  # the entries of an answer mostly share their regions
def _region(where: tuple[Condition, ...], domain: Domain, form: Form) -> str:
    return (r",\ " if form == "latex" else " and ").join(condition_chains(where, domain, form))


def flat_value(value: Value, printer: Printer, form: Form) -> str:
    """An entry, a truth value, a name, or lists of those, which are written as sets."""
    label = label_latex if form == "latex" else label_text
    if isinstance(value, bool):
        return label("yes" if value else "no")
    if isinstance(value, ENTRY_TYPES):
        return f"{printer.write(value, form)} {printer.beside(value, form)}".rstrip()
    if not isinstance(value, list):
        return label("–" if value is None else cast(Label, value))
    if not value:
        return label("none")
    parts = (flat_value(part, printer, form) for part in value)
    left, right = (r"\{", r"\}") if form == "latex" else "{}"
    wrapped = (
        f"{left}{text}{right}" if isinstance(part, list) and part else text
        for part, text in zip(value, parts, strict=True)
    )
    return (r",\ " if form == "latex" else ", ").join(wrapped)


def show(x: Entry) -> str:
    """x as text, for a message."""
    return Printer().text(x)


def plain(x: Entry, domain: Domain | None = None) -> str:
    """x in SymPy's syntax. A long formula is not factored."""
    if isinstance(x, Rational):
        return str(x)
    if isinstance(x, RationalFunction) and not x.ring.has_constants:
        is_long = term_count(x) > MAX_TERMS_IN_A_TIDY_QUOTIENT and not x.den.is_one()
        if is_long or not is_small(x):
            return _expanded(x)
    return Printer(domain or Domain()).write(x, "plain")


def _expanded(x: RationalFunction) -> str:
    """A formula in symbols alone, multiplied out, in SymPy's syntax and FLINT's order of terms."""
    scale = content(x.den)
    scale /= (content(x.num) / scale).q  # integer coefficients in the numerator too
    text = f"({x.num / scale})/({x.den / scale})" if x.den != scale else str(x.num / scale)
    text = text.replace("x", "\0").replace("^", "**")  # FLINT writes x0^2*x1
    for i, generator in reversed(list(enumerate(x.ring.generators))):
        text = text.replace(f"\0{i}", generator.name)
    return text


def _in_sympy(part: Value, domain: Domain) -> str:
    """A case in SymPy's syntax, where a name stays text for whoever reads it."""
    if isinstance(part, list):
        items = ", ".join(_in_sympy(item, domain) for item in part)
        return f"({items}{',' * (len(part) == 1)})"
    return plain(part, domain) if isinstance(part, ENTRY_TYPES) else f"Str({str(part)!r})"


@lru_cache(maxsize=256)  # the entries of an answer share their intervals
def _bounds(name: str, interval: Interval) -> str:
    if interval.is_point:
        return f"Eq({name}, {plain(interval.low)})"
    bounds = [f"{name} {relation} {plain(end)}" for relation, end in interval.bounds()]
    return "({}) & ({})".format(*bounds) if bounds[1:] else "".join(bounds) or "True"


@lru_cache(maxsize=256)
def _all_of(conditions: tuple[Condition, ...]) -> str:
    forms = {"==": "Eq({}, 0)", "!=": "Ne({}, 0)", ">": "({} > 0)", ">=": "({} >= 0)"}
    return " & ".join(forms[c.relation].format(plain(c.expression)) for c in conditions) or "True"
