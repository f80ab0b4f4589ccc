"""Intervals of a symbol, case splits and inequalities, in text and LaTeX."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.piecewise import Inequality, Piecewise
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.reals.roots import (
    AlgebraicNumber,
    Point,
    enclosure,
    rational_between,
)
from markov_exact.algebra.scalars import Rational, symbol
from markov_exact.notation.printing import Form, Printer, write_closed_form
from markov_exact.notation.values import flat_value

PLACES = 6  # of a breakpoint that has no short exact form


def write_interval(name: str, interval: Interval, form: Form = "text", places: int = PLACES) -> str:
    """Such as `0 ≤ γ < 1/2`. A root of a higher polynomial is a decimal that trails off.

    >>> write_interval("gamma", Interval(Rational(0), Rational(1, 2), True))
    '0 ≤ γ < 1/2'
    """
    printer, is_latex = Printer(), form == "latex"

    def number(x: Point) -> str:
        if isinstance(x, AlgebraicNumber):
            return _trailing_off(x, places, form)
        return printer.write(x, "text" if form == "plain" and isinstance(x, Infinity) else form)

    x, low, high = (
        printer.write(symbol(name), "latex" if is_latex else "text"),
        interval.low,
        interval.high,
    )
    at_most, at_least = (r"\le", r"\ge") if is_latex else "≤≥"
    if interval.is_point:
        return f"{x} = {number(low)}"
    if isinstance(high, Infinity) and not isinstance(low, Infinity):
        return f"{x} {at_least if interval.low_closed else '>'} {number(low)}"
    upper = f"{x} {at_most if interval.high_closed else '<'} {number(high)}"
    if isinstance(low, Infinity) and not isinstance(high, Infinity):
        return upper
    return f"{number(low)} {at_most if interval.low_closed else '<'} {upper}"


@dataclass(frozen=True)
class Span:
    """An interval of a symbol, as a label in an answer."""

    name: str
    interval: Interval
    places: int = PLACES

    @property
    def sample(self) -> dict[str, Rational]:
        """A value inside; for an irrational point, one that floats cannot tell from it."""
        low, high = self.interval.low, self.interval.high
        if self.interval.is_point and not isinstance(low, Infinity):
            return {self.name: enclosure(low, 80)[0]}
        return {self.name: rational_between(low, high)}

    def write(self, form: Form) -> str:
        return write_interval(self.name, self.interval, form, self.places)

    def __str__(self) -> str:
        """Roots are spelt out, so that the label can be typed, and typeset like any name."""
        return self.write("plain")

    __repr__ = __str__


def spans(name: str, intervals: Sequence[Interval]) -> list[Span]:
    """Labels with enough decimals to differ."""
    found = [Span(name, interval) for interval in intervals]
    while len(set(map(str, found))) < len(found):
        found = [replace(span, places=2 * span.places) for span in found]
    return found


def written_cases(x: Piecewise, printer: Printer, form: Form) -> list[tuple[str, str]]:
    """Each case, and where it holds."""
    labels = spans(x.name, [interval for interval, _ in x.cases])
    return [
        (flat_value(part, replace(printer, digits=None), form), span.write(form))
        for span, (_, part) in zip(labels, x.cases, strict=True)
    ]


@write_closed_form.register
def _piecewise(x: Piecewise, printer: Printer, form: Form) -> str:
    if form == "plain":
        from sympy.core.symbol import Str

        whole = x.to_sympy()  # names go in quotes, so that they stay text for whoever reads this
        return str(whole.xreplace({name: Str(f"Str({name.name!r})") for name in whole.atoms(Str)}))
    pairs = written_cases(x, printer, form)
    if form == "text":
        return ";  ".join(f"{part} if {span}" for part, span in pairs)
    lines = r" \\[3pt] ".join(rf"{part} & \text{{if }} {{{span}}}" for part, span in pairs)
    return rf"\begin{{cases}} {lines} \end{{cases}}"


@write_closed_form.register
def _inequality(x: Inequality, printer: Printer, form: Form) -> str:
    if form == "plain":
        return str(x.to_sympy())
    return printer.condition_chains([x.condition], form)[0]


@write_closed_form.register
def _root(x: AlgebraicNumber, printer: Printer, form: Form) -> str:
    if form == "plain":
        return str(x.to_sympy())
    polynomial = Printer().write(x.minimal_polynomial("x"), form)
    if form == "latex":
        return rf"{_trailing_off(x, PLACES, form)}\ (\text{{a root of }} {polynomial})"
    return f"{_trailing_off(x, PLACES, form)} (a root of {polynomial})"


def _trailing_off(x: AlgebraicNumber, places: int, form: Form) -> str:
    """The first decimals, cut off and not rounded."""
    near = x.approximate(64 + 4 * places)
    while abs(near) * 10**places < 100:
        places += 1
    whole, rest = divmod(int((abs(near) * 10**places).floor()), 10**places)
    return f"{'-' * (near < 0)}{whole}.{rest:0{places}}" + (r"\ldots" if form == "latex" else "…")
