"""Conditions, intervals of a symbol and their irrational ends, in text and LaTeX."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from markov_exact.algebra.conditions import MIRRORED
from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.reals.points import AlgebraicNumber, Point, enclosure, rational_between
from markov_exact.algebra.scalars import Rational, RationalFunction, Scalar, symbol
from markov_exact.notation.decimals import decimal
from markov_exact.notation.labels import Typeset
from markov_exact.notation.layout import Layout
from markov_exact.notation.printers import Form

PLACES = 6  # of a breakpoint that has no short exact form
_RELATIONS = {"<=": ("≤", r"\le"), ">=": ("≥", r"\ge"), "!=": ("≠", r"\ne"), "==": ("=", "=")}


def condition_chains(conditions: Iterable[Condition], domain: Domain, form: Form) -> list[str]:
    """Each condition on its own, but bounds on one expression are merged: `0 < p < 1`."""
    bounds: dict[Scalar, list[tuple[str, Scalar]]] = {}
    for condition in conditions:
        left, relation, right = condition.sides()
        if isinstance(left, Rational):
            left, relation, right = right, MIRRORED[relation], left
        bounds.setdefault(left, []).append((relation, right))
    chains: list[list[Scalar | str]] = []
    for middle, found in bounds.items():
        lower = [pair for pair in found if pair[0] in (">", ">=")]
        upper = [pair for pair in found if pair[0] in ("<", "<=")]
        if lower and upper:
            chains.append([lower[0][1], MIRRORED[lower[0][0]], middle, *upper[0]])
            found = [pair for pair in found if pair not in (lower[0], upper[0])]
        chains += [[middle, *pair] for pair in found]
    return [
        " ".join(
            _RELATIONS.get(part, (part, part))[form == "latex"]
            if isinstance(part, str)
            else Layout(domain).write(part, form)
            for part in chain
        )
        for chain in chains
    ]


@dataclass(frozen=True)
class Span(Typeset):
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

    def write(self, form: Form = "text") -> str:
        """A root of a higher polynomial is a decimal that trails off.

        >>> Span("gamma", Interval(Rational(0), Rational(1, 2), True)).write()
        '0 ≤ γ < 1/2'
        """
        layout, interval, is_latex = Layout(), self.interval, form == "latex"

        def number(x: Point) -> str:
            if isinstance(x, AlgebraicNumber):
                return _trailing_off(x, self.places, form)
            return layout.write(x, "text" if form == "plain" and isinstance(x, Infinity) else form)

        x = layout.write(symbol(self.name), "latex" if is_latex else "text")
        low, high = interval.low, interval.high
        at_most, at_least = (r"\le", r"\ge") if is_latex else "≤≥"
        if interval.is_point:
            return f"{x} = {number(low)}"
        if isinstance(high, Infinity) and not isinstance(low, Infinity):
            return f"{x} {at_least if interval.low_closed else '>'} {number(low)}"
        upper = f"{x} {at_most if interval.high_closed else '<'} {number(high)}"
        if isinstance(low, Infinity) and not isinstance(high, Infinity):
            return upper
        return f"{number(low)} {at_most if interval.low_closed else '<'} {upper}"

    def typeset(self, form: Form) -> str:
        """With a decimal beside an irrational end."""
        text, about = self.write(form), r"\approx" if form == "latex" else "≈"
        low, high = (
            decimal(end, 4, form) if isinstance(end, RationalFunction) else ""
            for end in (self.interval.low, self.interval.high)
        )
        if self.interval.is_point or isinstance(self.interval.high, Infinity):
            low, high = "", low
        return f"{low} {about} " * bool(low) + text + f" {about} {high}" * bool(high)

    def __str__(self) -> str:
        """Roots are spelt out, so that the label can be typed."""
        return self.write("plain")

    __repr__ = __str__


@dataclass(frozen=True)
class Zone(Typeset):
    """The values of several symbols that meet some conditions, as a label in an answer."""

    conditions: tuple[Condition, ...]
    sample: dict[str, Rational] = field(compare=False)  # inside, if a point there is known

    def typeset(self, form: Form) -> str:
        chains = condition_chains(self.conditions, Domain(), form)
        if form == "latex":
            return r",\ ".join(chains) or r"\text{always}"
        return ", ".join(chains) or "always"

    def __str__(self) -> str:
        return self.typeset("plain")

    __repr__ = __str__


def spans(name: str, intervals: Sequence[Interval]) -> list[Span]:
    """Labels with enough decimals to tell all their ends apart."""
    ends = {
        x for each in intervals for x in (each.low, each.high) if isinstance(x, AlgebraicNumber)
    }
    places = PLACES
    while len({_trailing_off(x, places, "text") for x in ends}) < len(ends):
        places *= 2
    return [Span(name, interval, places) for interval in intervals]


def write_root(x: AlgebraicNumber, form: Form) -> str:
    polynomial = Layout().write(x.minimal_polynomial("x"), form)
    if form == "latex":
        return rf"{_trailing_off(x, PLACES, form)}\ (\text{{a root of }} {polynomial})"
    return f"{_trailing_off(x, PLACES, form)} (a root of {polynomial})"


def _trailing_off(x: AlgebraicNumber, places: int, form: Form) -> str:
    """The first decimals, cut off and not rounded."""
    near = x.approximate(64 + 4 * places)
    while abs(near) * 10**places < 100:
        places += 1
    integer, rest = divmod(int((abs(near) * 10**places).floor()), 10**places)
    return f"{'-' * (near < 0)}{integer}.{rest:0{places}}" + (r"\ldots" if form == "latex" else "…")
