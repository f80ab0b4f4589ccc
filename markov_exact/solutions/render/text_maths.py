"""Expressions for a terminal. A matrix takes several lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from textwrap import indent

from markov_exact.algebra.matrices import Label
from markov_exact.notation.labels import label_text, subscript, superscript
from markov_exact.notation.printers import TextPrinter
from markov_exact.notation.terminal import text_width
from markov_exact.notation.tree import Product
from markov_exact.notation.values import aligned
from markov_exact.solutions.blocks import Equation
from markov_exact.solutions.expressions import Array
from markov_exact.solutions.render.writers import Writer

_FENCES = {"round": ("()", "⎛⎞", "⎜⎟", "⎝⎠"), "square": ("[]", "⎡⎤", "⎢⎥", "⎣⎦")}


class TextWriter(Writer, TextPrinter):
    colon = ":"
    page = 92
    label = staticmethod(label_text)

    def join(self, *pieces: str) -> str:
        """Side by side, centred on one another."""
        if not any("\n" in piece for piece in pieces):
            return "".join(pieces)
        height = 1 + max(piece.count("\n") for piece in pieces)
        lines = [""] * height
        for piece in pieces:
            own, width = piece.split("\n"), int(self.width(piece))
            top = (height - len(own)) // 2
            for i, line in enumerate([""] * top + own + [""] * (height - top - len(own))):
                lines[i] += line + " " * (width - text_width(line))
        return "\n".join(lines)

    def markup(self, source: str) -> str:
        def script(found: re.Match[str]) -> str:
            text = (found[2] or found[3]).replace(" ", "")
            if text.startswith("π"):  # of a policy, which needs no brackets
                return found[1] + text
            return (subscript if found[1] == "_" else superscript)(text).replace("_(s′)", "ₛ′")

        text = re.sub(r"([_^])(?:\{([^{}]*)\}|(.))", script, source)
        text = re.sub(r' ?"([^"]*)" ?', r"\1", text)
        return text.replace("\\", "").replace("𝟏", "1").replace("^*", "*").replace("∑", "Σ")

    def subscripted(self, letter: str, labels: Sequence[Label], joint: str) -> str:
        text = joint.join(map(label_text, labels))
        return letter + (subscript(text) if joint or text.isdigit() else "_" + text)

    def parenthesised(self, text: str) -> str:
        return self._fenced(text.split("\n"), "round")

    def joint(self, left: str, right: str, numbers: bool) -> str:
        if numbers:
            return "·"
        is_open = (left[-1].islower() and left[-1].isascii()) or ("_" in left and left[-1] != ")")
        apart = is_open and right[0].isalnum() and len(right) > 1
        return " " if apart or "\n" in left + right else ""

    def bracketed(self, cells: list[list[str]], bar: int | None = None) -> str:
        if bar is not None:
            cells = [[*line[:bar], "│", *line[bar:]] for line in cells]
        return self._fenced(aligned(cells).split("\n"), self.notation.brackets)

    def stacked(self, rows: list[list[str]]) -> str:
        return self.parenthesised(aligned(rows))

    def _fenced(self, lines: list[str], brackets: str) -> str:
        alone, top, middle, bottom = _FENCES[brackets]
        fences = [top, *[middle] * (len(lines) - 2), bottom] if lines[1:] else [alone]
        width = max(map(text_width, lines))
        return "\n".join(
            left + line + " " * (width - text_width(line)) + right
            for (left, right), line in zip(map(tuple, fences), lines, strict=True)
        )

    def labelled(self, rows: list[list[str]], has_labels: bool, has_header: bool) -> str:
        table = aligned([[name, "│", *line] for name, *line in rows] if has_labels else rows)
        if not (has_labels and has_header):
            return table
        top, *rest = table.split("\n")
        rule = ("─" * text_width(top[: top.index("│")]) + "┼").ljust(_width(table), "─")
        return "\n".join([top, rule, *rest])

    def sides(self, equation: Equation) -> list[str]:
        """A labelled matrix goes under its name, where its labels cannot be taken for a side."""
        match equation.sides:
            case (name, Array(labelled=True) as array):
                return [f"{self.write(name)} =\n{indent(self.write(array), '    ')}"]
            case (name, Product((factor, Array(labelled=True) as array))):
                opening = f"{self.write(name)} = {self.write(factor)} ×"
                return [f"{opening}\n{indent(self.write(array), '    ')}"]
        return super().sides(equation)

    def width(self, text: str) -> float:
        return _width(text)

    def pieces(self, text: str) -> list[str]:
        return [text] if "\n" in text else re.split(r"(?= [+-] )|(?<=\))(?=/\()", text)


@lru_cache(maxsize=4096)
def _width(text: str) -> int:
    return max(map(text_width, text.split("\n")))
