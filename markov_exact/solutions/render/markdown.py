"""Blocks as Markdown with `$` maths, as Jupyter, GitHub and Pandoc read it."""

from __future__ import annotations

import re

from markov_exact.notation.labels import label_text
from markov_exact.solutions.blocks import Augmented, Equations, Paragraph, Table
from markov_exact.solutions.render.latex import as_one_formula, with_operations
from markov_exact.solutions.render.latex_maths import LatexWriter
from markov_exact.solutions.render.renderer import Renderer

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {c: "\\" + c for c in "\\`*_[]#$|~"}
)


class MarkdownRenderer(Renderer):
    writer_class = LatexWriter
    shrink = 0.5  # a wide matrix scrolls

    def words(self, words: str) -> str:
        return label_text(words).translate(_ESCAPES)

    def strong(self, escaped: str) -> str:
        return f"**{escaped}**"

    def formula(self, written: str) -> str:
        written = written.replace(r"\operatorname", r"\mathrm")  # a teacher's, which GitHub refuses
        return f"${' '.join(written.split())}$"

    def display(self, written: str) -> str:
        return f"$$\n{written}\n$$"

    def heading(self, words: str, level: int) -> str:
        return f"{'#' * level} {self.words(words)}"

    def paragraph(self, paragraph: Paragraph) -> str:
        text = _not_a_list(self.text(paragraph.text))
        return f"> {text}" if paragraph.boxed else text

    def bullets(self, items: list[str]) -> str:
        return "\n".join(f"- {_not_a_list(item)}" for item in items)

    def equations(self, system: Equations) -> str:
        return self.display(as_one_formula(self.fitter.lines(system), self.writer, system.boxed))

    def augmented(self, step: Augmented) -> str:
        return self.display(with_operations(step, self.writer))

    def table(self, table: Table) -> str:
        count = len(table.rows[0])
        header, *rows = (list(map(self.text, row)) for row in (table.header, *table.rows))
        lines = [header or [""] * count, [":--"] * count, *rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _not_a_list(text: str) -> str:
    """A paragraph may start with a state called `1.` or `-`."""
    return re.sub(r"^(\d+(?=[.)])|(?=[-+]))", r"\1\\", text.lstrip())
