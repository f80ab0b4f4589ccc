"""Blocks as HTML with MathML, which browsers typeset without scripts, fonts or a network."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from latex2mathml.converter import convert

from markov_exact.algebra.matrices import Label
from markov_exact.notation.boards import CellLine
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import Printer
from markov_exact.solutions.blocks import Augmented, Equations, Figure, Paragraph, ShownGrid, Table
from markov_exact.solutions.render.fitting import POINTS_IN_AN_EM, figure_width
from markov_exact.solutions.render.flowing import SideBySide
from markov_exact.solutions.render.latex_maths import LatexWriter
from markov_exact.solutions.render.lines import columns_for
from markov_exact.solutions.render.renderer import Renderer
from markov_exact.solutions.settings import Notation

# What is `!important` overrides the tables of a notebook.
_STYLE = """<style>
.markov-exact { max-width: 50em; line-height: 1.5 }
.markov-exact math { font-size: 1.08em; font-family: "Latin Modern Math", "STIX Two Math", math }
.markov-exact .display { overflow-x: auto; margin: 0.7em 0; padding: 2px 0 }
.markov-exact table { border-collapse: collapse; margin: 0 auto; font-size: inherit }
.markov-exact tr { background: none !important }
.markov-exact td, .markov-exact th { padding: 0.25em 0.7em; font-weight: normal }
.markov-exact td, .markov-exact th { text-align: left !important }
.markov-exact thead { border-bottom: 1px solid }
.markov-exact .grid tr > :first-child { border-right: 1px solid }
.markov-exact .system td { padding: 0.3em 0.15em; vertical-align: baseline }
.markov-exact .system td:nth-child(3n+1) { text-align: right !important; padding-left: 0.6em }
.markov-exact .system td:nth-child(3n) { padding: 0 0.6em 0 1em; white-space: nowrap }
.markov-exact .system math { margin: 0.15em 0 }
.markov-exact .operation { padding: 0.2em 0; white-space: nowrap }
.markov-exact .boxed { border: 1px solid }
.markov-exact p.boxed { width: fit-content; margin: 0.7em auto; padding: 0.4em 0.8em }
.markov-exact msup > mi:first-child { padding-right: 0.12em }
.markov-exact mtable { border-collapse: separate; border-spacing: 0 }
.markov-exact mtd { padding: 0.25em 0.5em }
.markov-exact .choices mtd { text-align: left; padding: 0.1em 0.2em }
.markov-exact mtd.bar { border-left: 1px solid }
.markov-exact mtr.head mtd { border-bottom: 1px solid }
.markov-exact mtd.fence { padding: 0 0.2em; border: 0 solid }
.markov-exact mtd.fence.left { border-left-width: 1px }
.markov-exact mtd.fence.right { border-right-width: 1px }
.markov-exact mtr:nth-child(2) > .fence { border-top-width: 1px }
.markov-exact mtr:last-child > .fence { border-bottom-width: 1px }
.markov-exact .round mtr:nth-child(2) > .left { border-top-left-radius: 0.4em 1.2em }
.markov-exact .round mtr:nth-child(2) > .right { border-top-right-radius: 0.4em 1.2em }
.markov-exact .round mtr:last-child > .left { border-bottom-left-radius: 0.4em 1.2em }
.markov-exact .round mtr:last-child > .right { border-bottom-right-radius: 0.4em 1.2em }
.markov-exact .row { display: flex; flex-wrap: wrap; justify-content: space-evenly; gap: 0 1em }
.markov-exact .row { align-items: center }
.markov-exact .steps { align-items: start }
.markov-exact .steps > div { flex: 1 1 20em }
.markov-exact .cells td { border: 1px solid; min-width: 2em; text-align: center !important }
.markov-exact .cells td { height: 1.5em }
.markov-exact .cells .wall { background: #999 }
.markov-exact figure { max-width: 100%; margin: 1em auto }
.markov-exact svg { max-width: 100%; height: auto }
</style>"""
_FENCE = '<mtd class="fence {}"></mtd>'
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body {{ max-width: 50em; margin: 2em auto; padding: 0 1em; font-family: serif }}</style>
</head>
<body>
{body}
</body>
</html>
"""


def styled(body: str) -> str:
    return f'{_STYLE}\n<div class="markov-exact">\n{body}\n</div>'


def whole_page(title: str, body: str) -> str:
    return _PAGE.format(title=escape(title), body=styled(body))


class MathmlWriter(LatexWriter):
    """LaTeX for latex2mathml. Labels and matrices are kept out of it, as ready MathML."""

    colon = r"\text{:}\ "

    def __init__(self, printer: Printer, notation: Notation) -> None:
        super().__init__(printer, notation)
        self.shared = {}  # its own, since a name refers to what this writer keeps
        self.kept: dict[str, int] = {}
        self.by_number: list[str] = []

    def _keep(self, mathml: str) -> str:
        if mathml not in self.kept:
            self.kept[mathml] = len(self.by_number)
            self.by_number.append(mathml)
        return rf"\text{{KEPT{self.kept[mathml]}}}"

    def mathml(self, latex: str) -> str:
        return re.sub(
            r"<mtext>KEPT(\d+)</mtext>", lambda m: self.by_number[int(m[1])], _converted(latex)
        )

    def label(self, label: Label) -> str:
        return self._keep(f"<mtext>{escape(label_text(label)).replace(' ', '&#160;')}</mtext>")

    def parenthesised(self, text: str) -> str:
        return rf"\left({text}\right)" if "KEPT" in text or r"\frac" in text else f"({text})"

    def bracketed(self, cells: list[list[str]], bar: int | None = None) -> str:
        left, right = "()" if self.notation.brackets == "round" else "[]"
        return self._keep(f"<mrow><mo>{left}</mo>{self._table(cells, bar)}<mo>{right}</mo></mrow>")

    def width(self, text: str) -> float:  # type: ignore[override]  # of a cached function
        return super().width(re.sub(r"KEPT\d+", "name", text))

    def stacked(self, rows: list[list[str]]) -> str:
        table = self._table(rows, None).replace("<mtable>", '<mtable class="choices">')
        return self._keep(f"<mrow><mo>{{</mo>{table}<mo>}}</mo></mrow>")

    def labelled(self, rows: list[list[str]], has_labels: bool, has_header: bool) -> str:
        if has_labels and has_header:
            header, *body = ([f"<mtd>{self.mathml(x)}</mtd>" for x in row] for row in rows)
            lines = [[header[0], "<mtd></mtd>", *header[1:]]]
            lines += [
                [name, _FENCE.format("left"), *row, _FENCE.format("right")] for name, *row in body
            ]
            inside = "".join(f"<mtr>{''.join(line)}</mtr>" for line in lines)
            return self._keep(f'<mtable class="{self.notation.brackets}">{inside}</mtable>')
        table = self._table(rows, 1 if has_labels else None)
        return self._keep(table.replace("<mtr>", '<mtr class="head">', has_header))

    def _table(self, cells: list[list[str]], bar: int | None) -> str:
        rows = (
            "".join(
                ('<mtd class="bar">' if i == bar else "<mtd>") + self.mathml(cell) + "</mtd>"
                for i, cell in enumerate(line)
            )
            for line in cells
        )
        return "<mtable>" + "".join(f"<mtr>{row}</mtr>" for row in rows) + "</mtable>"


@lru_cache(maxsize=4096)
def _converted(latex: str) -> str:
    latex = re.sub(r"(?<=\\\\)\[\w+\]", "", latex)  # latex2mathml prints the gap after a row
    inside = convert(latex).partition(">")[2].removesuffix("</math>") if latex else ""
    return inside.replace("<mi>&#x1D7CF;</mi>", "<mn>&#x1D7CF;</mn>")


class HtmlRenderer(Renderer):
    writer_class = LatexWriter  # for measuring
    shrink = 0.8
    flows = True
    page_break = '<div style="break-after: page"></div>'

    def __init__(self, printer: Printer, notation: Notation, level: int = 1) -> None:
        super().__init__(printer, notation, level)
        self.writer: MathmlWriter = MathmlWriter(printer, notation)

    def words(self, words: str) -> str:
        # A notebook would take text between two dollar signs for maths.
        return escape(label_text(words), quote=False).replace("$", "<span>$</span>")

    def strong(self, escaped: str) -> str:
        return f"<strong>{escaped}</strong>"

    def formula(self, written: str, style: str = "") -> str:
        """A long formula comes in pieces, between which the browser may wrap."""
        pieces = self.writer.pieces(written) if len(written) > 80 else [written]
        return "<wbr>".join(
            f"<math{style}>{self.writer.mathml('{}' * bool(i) + piece)}</math>"
            for i, piece in enumerate(pieces)
        )

    def _large(self, written: str) -> str:
        return self.formula(written, ' displaystyle="true"') if written else ""

    def display(self, written: str) -> str:
        return _display(f"<tr><td>{self._large(written)}</td></tr>", "formula")

    def heading(self, words: str, level: int) -> str:
        return f"<h{min(level, 6)}>{self.words(words)}</h{min(level, 6)}>"

    def paragraph(self, paragraph: Paragraph) -> str:
        opening = '<p class="boxed">' if paragraph.boxed else "<p>"
        return f"{opening}{self.text(paragraph.text)}</p>"

    def bullets(self, items: list[str]) -> str:
        return "<ul>\n" + "".join(f"<li>{item}</li>\n" for item in items) + "</ul>"

    def equations(self, system: Equations) -> str:
        measure, rows = self.fitter.writer, []
        columns = 1 if self.in_a_row else columns_for(system, self.fitter.lines(system), measure)
        for equation in system.lines:
            first, *rest = self.writer.sides(equation)
            sides = [self._large(first), *(self._large("{}" + side) for side in rest)]
            # Beside a first side that wraps, the next would seem to follow its first line.
            left, *right = map(measure.width, measure.sides(equation))
            is_aligned = rest and min(2 * left, left + sum(right)) <= measure.page
            cells = (sides.pop(0) if is_aligned else "", " ".join(sides), self.text(equation.note))
            rows.append("".join(f"<td>{cell}</td>" for cell in cells))
        lines = ("".join(rows[k : k + columns]) for k in range(0, len(rows), columns))
        return _display(
            "\n".join(f"<tr>{line}</tr>" for line in lines), "system" + " boxed" * system.boxed
        )

    def augmented(self, step: Augmented) -> str:
        array = self._large(self.writer.augmented(step))
        operations = "".join(
            f'<div class="operation">{self.text(x)}</div>' for x in step.operations
        )
        return _display(
            f"<tr><td>{operations}</td><td>{'⟶' * bool(operations)}</td><td>{array}</td></tr>",
            "formula",
        )

    def table(self, table: Table) -> str:
        header = "".join(f"<th>{self.text(cell)}</th>" for cell in table.header)
        rows = ("".join(f"<td>{self.text(cell)}</td>" for cell in row) for row in table.rows)
        head = f"<thead><tr>{header}</tr></thead>\n" if header else ""
        body = "\n".join(f"<tr>{row}</tr>" for row in rows)
        return _display(head + body, "grid" + " boxed" * table.boxed)

    def grid(self, grid: ShownGrid) -> str:
        def cell(lines: Sequence[CellLine] | None) -> str:
            if lines is None:
                return '<td class="wall"></td>'
            texts = (self.words(grid.board.line(line).replace("-", "−")) for line in lines)
            return f"<td>{'<br>'.join(texts)}</td>"

        rows = "\n".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in grid.board.rows)
        return _display(f"<caption>{self.text(grid.title)}</caption>\n{rows}", "cells")

    def row(self, row: SideBySide) -> str:
        columns = [f"<div>{text}</div>" for _, text in self.columns(row)]
        kind = " steps" * isinstance(row.columns[0][1][0], Paragraph)
        return f'<div class="row{kind}">\n{self.joined(columns)}\n</div>'

    def figure(self, figure: Figure) -> str:
        if not (picture := figure.draw()):
            return ""
        ems = 1.15 * figure_width(picture) / POINTS_IN_AN_EM
        return f'<figure style="width: {ems:.1f}em">\n{picture.svg()}\n</figure>'


def _display(rows: str, classes: str) -> str:
    return f'<div class="display"><table class="{classes}">\n{rows}\n</table></div>'
