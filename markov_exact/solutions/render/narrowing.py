"""Make an expression narrow enough for the page, by giving names to its long parts."""

from __future__ import annotations

from dataclasses import replace

from markov_exact.algebra.radicals import shortest_fraction
from markov_exact.algebra.scalars import Rational, RationalFunction, term_count
from markov_exact.notation.denominators import tidy_denominator
from markov_exact.notation.tree import Exact, Node, Product
from markov_exact.solutions.blocks import Equation, Inline, Text, equation
from markov_exact.solutions.expressions import Array, Name
from markov_exact.solutions.render.writers import Nicknamed, Writer

WIDEST_PIECE = 0.75  # of the page, which leaves room for the left side of an equation
WIDEST_ARRAY = 0.88
MAX_TERMS_MEASURED = 300  # a longer fraction cannot fit, so it is written only in its two parts
MAX_ARRAY_ROWS = 30  # an array cannot break across pages, as a table can


class Narrower:
    """One for each section, so that a part keeps its name throughout."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.names: dict[str, Name] = {}
        self.counts: dict[str, int] = {}
        self.undefined: list[Equation] = []

    def definitions(self) -> list[Equation]:
        """What the names given since the last call stand for."""
        found, self.undefined = self.undefined, []
        return found

    def share(self, e: Node) -> float:
        """How much of a line e takes."""
        return self.writer.width(self.writer.write(e)) / self.writer.page

    def is_oversized(self, e: Node, share: float = WIDEST_ARRAY) -> bool:
        """Whether e takes more than this share of a line, or holds an array too tall for a page."""
        parts = e.parts if isinstance(e, Product) else (e,)
        for array in (self.writer.oriented(part) for part in parts if isinstance(part, Array)):
            first_row = sum(map(self.share, array.cells[0]))
            if len(array.cells) > MAX_ARRAY_ROWS or first_row > share:
                return True
        return self.share(e) > share

    def named(self, letter: str, e: Node) -> Name:
        key = self.writer.write(e)
        if key not in self.names:
            self.counts[letter] = count = self.counts.get(letter, 0) + 1
            self.names[key] = Name(f"{letter}_{{{count}}}", None)
            self.undefined.append(equation(self.names[key], e))
        return self.names[key]

    def breakable(self, e: Node) -> Node:
        """e in a form that can be broken into pieces that each fit on a line."""
        if e.branches:
            e = e.map(self.breakable)
            return self._quotient(*e.parts) if isinstance(e, Product) and e.denominator else e
        if not isinstance(e, Exact):
            return self._array(e) if isinstance(e, Array) and self.is_oversized(e) else e
        if isinstance(e.value, Rational) and e.value.height_bits() < 64:
            return e
        if not isinstance(e.value, Rational | RationalFunction):
            return e
        if term_count(e.value) <= MAX_TERMS_MEASURED and self._widest_piece(e) <= WIDEST_PIECE:
            return e
        denominator = tidy_denominator(
            shortest_fraction(e.value)[1], [e.value], self.writer.printer.domain
        )
        if denominator == 1:
            return e
        return Nicknamed(e.value, self._quotient(Exact(e.value * denominator), Exact(denominator)))

    def _quotient(self, numerator: Node, denominator: Node) -> Node:
        if self.share(numerator / denominator) <= WIDEST_PIECE:
            return numerator / denominator
        if self.share(denominator) > WIDEST_PIECE / 2:
            denominator = self.named("D", denominator)
        if self.share(numerator) > WIDEST_PIECE:
            return Product((1 / denominator, numerator))
        return numerator / denominator

    def _array(self, e: Array) -> Node:
        cells = self.writer.oriented(e).cells
        share = WIDEST_ARRAY / len(cells[0]) - 0.04
        if len(cells[0]) > 5 or len(cells) > MAX_ARRAY_ROWS:
            return self.named("M", replace(e, labelled=True))
        return replace(
            e, cells=tuple(tuple(self.within(x, share) for x in line) for line in e.cells)
        )

    def within(self, e: Node, share: float) -> Node:
        """e if it takes at most this share of a line, and else a name for it."""
        if self.share(e) <= share:
            return e
        name = self.named("c", e)
        return Nicknamed(e.value, name) if isinstance(e, Exact) else name

    def text(self, text: Text, share: float) -> Text:
        def fitted(part: Inline) -> Inline:
            if isinstance(part, Equation):
                return part.map(lambda side: self.within(side, share))
            return self.within(part, share) if isinstance(part, Node) else part

        return tuple([part if type(part) is str else fitted(part) for part in text])

    def _widest_piece(self, e: Node) -> float:
        text = self.writer.write(e)
        if self.writer.width(text) <= WIDEST_PIECE * self.writer.page:
            return 0
        return max(map(self.writer.width, self.writer.pieces(text))) / self.writer.page
