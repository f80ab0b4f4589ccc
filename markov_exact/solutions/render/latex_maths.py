"""Expressions as LaTeX that pdflatex, MathJax and KaTeX all read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from markov_exact.algebra.matrices import Label
from markov_exact.notation.labels import MATH_COMMANDS, label_latex
from markov_exact.notation.printers import FRACTION, PRODUCT, SUM, LatexPrinter, Printed
from markov_exact.notation.tree import Exact, Node, Product
from markov_exact.notation.values import latex_array
from markov_exact.solutions.render.widths import latex_pieces, latex_width
from markov_exact.solutions.render.writers import Writer

MAX_MATRIX_COLUMNS = 10  # amsmath's limit
_NAMED_OPERATORS = ("Var", "Cov", "diag", "tr")  # that LaTeX has no command for
_OPERATORS = "argmax|argmin|max|min|lim|sup|det|gcd|Pr|log|ln|exp|" + "|".join(_NAMED_OPERATORS)
_MARKUP = re.compile(
    rf' ?"[^"]*" ?|(?<![A-Za-z])(?:{_OPERATORS})(?![a-z])| \| |[₀-₉]+|[^\x00-\x7f]'
)
_ALIASES = {"𝟏": r"\mathbf{1}", "′": "'", "⋯": r"\cdots", "𝔼": r"\mathbb{E}", " | ": r" \mid "}


class LatexWriter(Writer, LatexPrinter):
    colon = r"\mathpunct{:}"
    page = 44  # ems: A4 or letter paper at 10 points, with margins of an inch
    label = staticmethod(label_latex)
    width = staticmethod(latex_width)
    pieces = staticmethod(latex_pieces)

    def markup(self, source: str) -> str:
        return _from_markup(source)

    def subscripted(self, letter: str, labels: Sequence[Label], joint: str) -> str:
        return f"{letter}_{{{joint.join(map(self.label, labels))}}}"

    def parenthesised(self, text: str) -> str:
        is_nested = (
            ("(" in text or r"\tfrac" in text) and r"\frac" not in text and r"\begin" not in text
        )
        return rf"\bigl({text}\bigr)" if is_nested else super().parenthesised(text)

    def joint(self, left: str, right: str, numbers: bool) -> str:
        if numbers:
            return r" \cdot "
        return r"\," if left[-1] != ")" and "(" in right[1:] and not left.isdigit() else " "

    def bracketed(self, cells: list[list[str]], bar: int | None = None) -> str:
        count = len(cells[0])
        columns = "c" * count if bar is None else "c" * bar + "|" + "c" * (count - bar)
        array = latex_array(columns, cells)
        is_round = self.notation.brackets == "round"
        if bar is not None or count > MAX_MATRIX_COLUMNS:
            return rf"\left({array}\right)" if is_round else rf"\left[{array}\right]"
        environment = "{pmatrix}" if is_round else "{bmatrix}"
        return array.replace(f"{{array}}{{{columns}}}", environment).replace("{array}", environment)

    def labelled(self, rows: list[list[str]], has_labels: bool, has_header: bool) -> str:
        columns = "l|" * has_labels + "c" * (len(rows[0]) - has_labels)
        return latex_array(columns, rows[has_header:], rows[0] if has_header else None)

    def stacked(self, rows: list[list[str]]) -> str:
        return rf"\left\{{{latex_array('rl', rows)}\right\}}"


class TexWriter(LatexWriter):
    """For TeX itself, which unlike MathJax can put labels on the border of a matrix."""

    def _print(self, x: Node) -> Printed:
        """A simple fraction is set small, as in books; one is divided by another with ÷."""
        printed = super()._print(x)
        if isinstance(x, Product) and x.denominator and _are_small_numbers(printed.text):
            sides = (self.product(x, side) for side in (x.numerator, x.denominator))
            dividend, divisor = (
                self.parenthesised(y.text) if y.precedence == PRODUCT else self.held(y, FRACTION)
                for y in sides
            )
            return Printed(rf"{dividend} \div {divisor}", SUM)
        if not isinstance(x, Exact) or r"\frac" not in printed.text:
            return printed
        unsigned = printed.unsigned and replace(
            printed.unsigned, text=_small(printed.unsigned.text)
        )
        return Printed(_small(printed.text), printed.precedence, unsigned)

    def in_a_cell(self, text: str, width: float) -> str:
        return rf"\makebox[{width:.1f}em]{{${text}$}}"

    def labelled(self, rows: list[list[str]], has_labels: bool, has_header: bool) -> str:
        if not (has_labels and has_header):
            return super().labelled(rows, has_labels, has_header)
        gap = r" \noalign{\vskip3pt}" * any("frac{" in cell for row in rows for cell in row)
        is_short = not any(r"\text" in row[0] for row in rows)  # in full size, 1 over 2 is a half
        small = r"\scriptstyle " * is_short
        rows = [[small + x for x in rows[0]], *([small + s, *rest] for s, *rest in rows[1:])]
        header, *body = (" & ".join(row) + r" \cr" for row in rows)
        space, lines = r"\quad" if is_short else r"\;", f"{gap}\n  ".join(body)
        matrix = f"{space}\\bordermatrix{{\n  {header}\n  {lines}\n}}"
        if self.notation.brackets == "round":
            return matrix
        return rf"{{\delcode`(=\delcode`[ \delcode`)=\delcode`] {matrix}}}"


def _are_small_numbers(latex: str) -> bool:
    return r"\tfrac" in latex and not re.search(r"[A-Za-z]", re.sub(r"\\(t?frac|cdot)", "", latex))


def _small(latex: str) -> str:
    return re.sub(r"\\(?=frac\{\d{1,5}\}\{\d{1,5}\})", r"\\t", latex)


@cache
def _from_markup(source: str) -> str:
    def translated(found: re.Match[str]) -> str:
        token = found[0]
        if '"' in token:
            return r"\text{" + token.replace('"', "") + "}"
        if token in _ALIASES:
            return _ALIASES[token]
        if token[0].isdigit():
            return "_{" + "".join(str(ord(c) - ord("₀")) for c in token) + "}"
        if token in _NAMED_OPERATORS:
            return rf"\mathrm{{{token}}}" + r"\," * source.startswith(" ", found.end())
        if token.isascii():
            command = "\\" + token.replace("arg", "arg\\")
        else:
            command = MATH_COMMANDS.get(token) or label_latex(token)
        return command + " " * source[found.end() : found.end() + 1].isalpha()

    return _MARKUP.sub(translated, source)
