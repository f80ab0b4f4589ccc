"""Blocks for a terminal."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from markov_exact.algebra.scalars import ZERO
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import flat_value
from markov_exact.notation.terminal import text_width, tied, underlined, untied, wrapped
from markov_exact.notation.values import aligned, is_flat, value_text
from markov_exact.solutions.blocks import (
    Augmented,
    Block,
    Equations,
    Paragraph,
    Shown,
    ShownGrid,
    Table,
    Text,
)
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.render.renderer import Renderer
from markov_exact.solutions.render.text_maths import TextWriter


class TextRenderer(Renderer):
    writer_class = TextWriter

    def joined(self, parts: Iterable[str]) -> str:
        """No gap follows the rule under a heading."""
        return re.sub(r"(?m)^([=-]{3,}\n)\n", r"\1", super().joined(parts))

    def blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, Shown) and (cases := self._case_by_case(block)):
                yield self._set_off(cases, boxed=True)
            elif isinstance(block, Shown) and not block.letter:  # whole, so that it can be copied
                text = value_text(block.value, self.writer.printer)
                yield self._set_off(text, boxed=True) if block.boxed else text
            else:
                yield from super().blocks([block])

    def _case_by_case(self, shown: Shown) -> str:
        """A result that falls into cases, with a line for each; else nothing."""
        if not (shown.boxed and is_flat(shown.value)):
            return ""
        text = flat_value(shown.value, replace(self.writer.printer, case_a_line=True), "text")
        name = f"{self.writer.write(Name(shown.letter, ZERO))} = " if shown.letter else ""
        lines = name + text.replace("\n", "\n" + " " * text_width(name))
        return lines if "\n" in text and self.writer.width(lines) <= self.writer.page else ""

    def words(self, words: str) -> str:
        return label_text(words)

    def strong(self, escaped: str) -> str:
        return escaped

    def formula(self, written: str) -> str:
        return tied(written)

    def display(self, written: str) -> str:
        return self._set_off(written)

    def heading(self, words: str, level: int) -> str:
        return underlined(words, "=" if level == 1 else "-")

    def paragraph(self, paragraph: Paragraph) -> str:
        text = wrapped(self.text(paragraph.text))
        return self._set_off(text, boxed=True) if paragraph.boxed else text

    def bullets(self, items: list[str]) -> str:
        return "\n".join(wrapped(f"- {item}", "  ") for item in items)

    def equations(self, system: Equations) -> str:
        lines = self.fitter.lines(system)
        width, join = self.writer.width, self.writer.join
        left = max(width(line.left) for line in lines)
        rows = [
            join(
                " " * int(left - width(line.left)),
                line.left,
                " " * (bool(left) + 4 * line.continued),
                line.right,
            )
            for line in lines
        ]
        right = max(map(width, rows))
        noted = (
            join(row, " " * int(right - width(row) + 4), self._untied(line.note))
            for row, line in zip(rows, lines, strict=True)
        )
        gap = "\n\n" if any("\n" in row for row in rows) else "\n"
        return self._set_off(gap.join(noted), system.boxed)

    def augmented(self, step: Augmented) -> str:
        operations = "\n".join(map(self._untied, step.operations))
        return self._set_off(self.writer.join(self.writer.augmented(step), "    ", operations))

    def table(self, table: Table) -> str:
        rows = [list(map(self._untied, row)) for row in (table.header, *table.rows) if row]
        return self._set_off(aligned(rows), table.boxed)

    def grid(self, grid: ShownGrid) -> str:
        cells = grid.board.text().removesuffix(grid.board.remark).rstrip()
        return self._set_off("\n".join(filter(None, [self._untied(grid.title), cells])))

    def _untied(self, text: Text) -> str:
        return untied(self.text(text))

    def _set_off(self, text: str, boxed: bool = False) -> str:
        lines = [line.rstrip() for line in text.split("\n")]
        width = max(map(text_width, lines))
        if boxed and width <= self.writer.page:
            rule = "─" * (width + 2)
            inside = (f"│ {line}{' ' * (width - text_width(line))} │" for line in lines)
            lines = [f"┌{rule}┐", *inside, f"└{rule}┘"]
        return textwrap.indent("\n".join(lines), "    ")
