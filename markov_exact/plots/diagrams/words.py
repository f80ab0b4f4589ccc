"""The labels of a diagram, as text and as LaTeX, and the room that they need."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.notation.labels import label_text, prose_latex
from markov_exact.notation.printing import Printer
from markov_exact.notation.terminal import text_width

FONT_SIZE = 11
LINE_HEIGHT = 12
# Upper bounds in ems for Latin Modern and Times, so that a layout needs no font.
_EMS = {
    **dict.fromkeys(" .,:;'ijl", 0.3),
    **dict.fromkeys("()frt⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", 0.42),
    **dict.fromkeys("−+=<>%&_mw", 0.82),
    **dict.fromkeys("MW@", 1.03),
}


@dataclass(frozen=True)
class Words:
    """One line. `latex` is for text mode."""

    text: str
    latex: str

    def __add__(self, other: Words) -> Words:
        return Words(self.text + other.text, self.latex + other.latex)

    @property
    def size(self) -> complex:
        """Width + height·i, in points."""
        ems = sum(_EMS.get(c, 0.78 if c.isupper() else 0.54 * text_width(c)) for c in self.text)
        return complex(ems * FONT_SIZE, 16 if r"\frac" in self.latex else LINE_HEIGHT - 1)


def name(label: Label) -> Words:
    text = label_text(label)
    return Words(text, prose_latex(text))


def maths(x: Scalar, printer: Printer, called: str = "") -> Words:
    """x, or `called = x`. A fraction of numbers is written on one line, where it is larger."""
    lead = f"{called} = " if called else ""
    latex = printer.text(x) if isinstance(x, Rational) else printer.latex(x)
    return Words(lead + printer.text(x).replace("-", "−"), f"${lead}{latex}$")
