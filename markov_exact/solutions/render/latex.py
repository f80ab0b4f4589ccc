"""Blocks as a LaTeX fragment, on standard packages and with no macros of our own."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markov_exact.notation.labels import label_text, prose_latex
from markov_exact.solutions.blocks import Augmented, Equations, Figure, Paragraph, Table, Text
from markov_exact.solutions.render.fitting import figure_width
from markov_exact.solutions.render.flowing import SideBySide
from markov_exact.solutions.render.latex_maths import TexWriter
from markov_exact.solutions.render.lines import AlignedLine, columns_for, system_width
from markov_exact.solutions.render.renderer import Renderer
from markov_exact.solutions.render.writers import Writer

MAX_UNBROKEN_LINES = 20  # a box or a tabular cannot break across pages
_SECTIONS = ("section", "subsection", "subsubsection", "paragraph")


def as_one_formula(
    lines: Sequence[AlignedLine], writer: Writer, boxed: bool, columns: int = 1
) -> str:
    body = f"{lines[0].left} {lines[0].right}".strip()
    if lines[1:] or lines[0].note:
        name, count = ("alignedat", f"{{{columns}}}") if columns > 1 else ("aligned", "")
        body = environment(name, _alignment(lines, writer, columns), count)
    return rf"\boxed{{{body}}}" if boxed else body


def _alignment(lines: Sequence[AlignedLine], writer: Writer, columns: int) -> str:
    """The rows of an `align*` or `aligned` environment."""
    rows = [
        (f"{line.left} &" + r"\qquad " * line.continued + _continuation(line)).lstrip()
        + (f" && {writer.note(line.note)}" if line.note else "")
        for line in lines
    ]
    rows = [r" &\qquad ".join(rows[k : k + columns]) for k in range(0, len(rows), columns)]
    gap = "[4pt]" if any(r"\frac" in row or r"\begin" in row for row in rows) else ""
    return f" \\\\{gap}\n".join(rows)


def _continuation(line: AlignedLine) -> str:
    if line.continued and line.right.startswith((r"\begin", r"\left")):
        return r"\times " + line.right
    return line.right


def _indented(text: str) -> str:
    return "\n".join([line and "  " + line for line in text.split("\n")])


def environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{_indented(body)}\n\\end{{{name}}}"


class LatexRenderer(Renderer):
    writer_class = TexWriter
    flows = True
    shrink = 0.62
    page_break = r"\newpage"
    soft_break = r"\filbreak"

    def joined(self, parts: Iterable[str]) -> str:
        """A display belongs to the paragraph before it; a blank line would add space above it."""
        text = super().joined(parts)
        for display in (r"\[", r"\begin{align"):
            text = text.replace(f"\\par}}\n\n{display}", f"\\par}}\\noindent\n{display}")
            text = text.replace(f"\n\n{display}", f"\n{display}")
        return text.replace("\n\nwhere\n", "\nwhere\n")

    def words(self, words: str) -> str:
        return _escaped(words)

    def strong(self, escaped: str) -> str:
        return rf"\textbf{{{escaped}}}"

    def formula(self, written: str) -> str:
        return f"${written}$"

    def display(self, written: str) -> str:
        return self._displayed(written, self.writer.width(written) > self.writer.page)

    def heading(self, words: str, level: int) -> str:
        return f"\\{_SECTIONS[min(level, len(_SECTIONS)) - 1]}*{{{self.words(words)}}}"

    def paragraph(self, paragraph: Paragraph) -> str:
        text = self.text(paragraph.text)
        if not paragraph.boxed:
            widths = [self.writer.text_width((x,)) for x in paragraph.text if type(x) is not str]
            if max(widths, default=0) > 0.3 * self.writer.page:
                text = rf"{{\raggedright {text}\par}}"  # too few places to break a justified line
            return _wrapped(text)
        if self.writer.text_width(paragraph.text) > 20 * self.writer.page:
            return _between_rules(text)
        if self.writer.text_width(paragraph.text) > 0.9 * self.writer.page:
            text = rf"\parbox{{0.9\linewidth}}{{\raggedright {text}}}"
        return self._centred(rf"\fbox{{{text}}}")

    def bullets(self, items: list[str]) -> str:
        lines = [
            r"\setlength{\itemsep}{0pt}\setlength{\parskip}{1pt}",
            *(rf"\item {x}" for x in items),
        ]
        return environment("itemize", "\n".join(lines))

    def equations(self, system: Equations) -> str:
        lines = self.fitter.lines(system)
        columns = 1 if self.in_a_row or not lines[1:] else columns_for(system, lines, self.writer)
        too_wide = system_width(lines, self.writer) > self.writer.page
        is_tall = sum(1 + (r"\frac" in x.right) for x in lines) > MAX_UNBROKEN_LINES * columns
        is_plain = not (system.boxed or too_wide or self.in_a_row or columns > 1)
        if lines[1:] and (is_plain or is_tall):
            if too_wide:
                body = "\n".join(self.display(f"{line.left} {line.right}") for line in lines)
            else:
                body = environment("align*", _alignment(lines, self.writer, columns))
            return _between_rules(body) if system.boxed else body
        return self._displayed(as_one_formula(lines, self.writer, system.boxed, columns), too_wide)

    def augmented(self, step: Augmented) -> str:
        return self.display(with_operations(step, self.writer))

    def table(self, table: Table) -> str:
        rows = [row for row in (table.header, *table.rows) if row]
        widths = self.fitter.column_widths(rows)
        columns = ["l", *("c" if table.header else "l" for _ in widths[1:])]
        if sum(widths) > self.writer.page:  # long lists of names wrap
            share = min(widths[0] / self.writer.page, 0.25)
            rest = (0.98 - share) / max(len(widths) - 1, 1) - 0.03
            columns = [
                rf"p{{{w:.2f}\linewidth}}" for w in [share - 0.02] + [rest] * len(widths[1:])
            ]
        edge = "|" * table.boxed
        layout = f"{{{edge}{columns[0]}|{''.join(columns[1:])}{edge}}}"
        lines = [self._row(row) for row in rows]
        rule = ["\\hline"] * table.boxed
        is_long = len(rows) > MAX_UNBROKEN_LINES
        head = [lines.pop(0) + r" \hline" + r" \endhead" * is_long] if table.header else []
        body = "\n".join([*rule, *head, *lines, *rule])
        stretch = "\\renewcommand{\\arraystretch}{1.35}\n" * ("frac{" in body)
        name = "longtable" if is_long else "tabular"
        tabular = stretch + environment(name, body, layout)
        return environment("center", tabular) if is_long else self._centred(tabular)

    def _row(self, cells: Sequence[Text]) -> str:
        return " & ".join(map(self.text, cells)) + r" \\"

    def figure(self, figure: Figure) -> str:
        if not (picture := figure.draw()):
            return ""
        width = f"{figure_width(picture):.1f}pt"
        room = rf"\ifdim{width}>\linewidth\linewidth\else{width}\fi"
        return self._centred(
            environment("minipage", "\\centering\n" + picture.tikz(), f"{{{room}}}")
        )

    def row(self, row: SideBySide) -> str:
        """Sentences line up at the top, and pictures and matrices at the middle."""
        steps = [block for _, own in row.columns for block in own if isinstance(block, Augmented)]
        if len(steps) == len(row.columns):
            return self._displayed("\n".join(with_operations(x, self.writer) for x in steps), True)
        place = "t" if isinstance(row.columns[0][1][0], Paragraph) else "c"
        pages = [
            environment("minipage", text, rf"[{place}]{{{share - 0.005:.3f}\linewidth}}")
            for share, text in self.columns(row)
        ]
        if place == "t":
            return "\\noindent" + "\\hfill\n".join(pages) + r"\par\smallskip"
        return self._centred("\\hfil\n".join(pages))

    def _centred(self, box: str) -> str:
        if self.in_a_row:
            return f"\\par\\smallskip{{\\centering\n{box}\\par}}"
        return f"{{\\nopagebreak\\centering\n{box}\\par}}\\smallskip"

    def _displayed(self, formula: str, may_be_too_wide: bool) -> str:
        if may_be_too_wide or self.in_a_row:  # scaled down to the line, and never up
            width = r"\ifdim\width>\linewidth\linewidth\else\width\fi"
            formula = rf"\resizebox{{{width}}}{{!}}{{$\displaystyle {formula}$}}"
        if self.in_a_row:
            return self._centred(formula)
        return f"\\[\n{_indented(formula)}\n\\]"


def with_operations(step: Augmented, writer: Writer) -> str:
    array = writer.augmented(step)
    operations = " \\\\\n".join(map(writer.note, step.operations))
    if not operations:
        return array
    return rf"\xrightarrow{{\substack{{{operations}}}}} {array}"


@lru_cache(maxsize=4096)
def _escaped(words: str) -> str:
    escaped = prose_latex(label_text(words))
    return re.sub(r"(?<=\w{30})(?=\w{10})", r"\\-", escaped) if len(words) > 40 else escaped


@lru_cache(maxsize=1024)
def _wrapped(text: str) -> str:
    if len(text) <= 96 and text.isprintable():
        return text.rstrip(" ")
    return textwrap.fill(text, 96, break_long_words=False, break_on_hyphens=False)


def _between_rules(body: str) -> str:
    rule = r"\noindent\rule{\linewidth}{0.4pt}"
    return f"{rule}\\nopagebreak\n{body}\n{rule}"
