"""A sheet as Moodle XML: a category for each problem, with a Cloze question for each draw.

The format is the one that Moodle's importer reads, in question/format/xml/format.php and
question/type/multianswer/questiontype.php.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from markov_exact.notation.labels import label_text
from markov_exact.progress import tracked
from markov_exact.sheets import pages
from markov_exact.sheets.cloze import Form, forms_for, weights, without_emoticons
from markov_exact.sheets.posing import Posed
from markov_exact.sheets.source import Source
from markov_exact.sheets.variants import Variant
from markov_exact.solutions.blocks import Block, Equations, Heading, Table
from markov_exact.solutions.render.html import HtmlRenderer
from markov_exact.solutions.render.latex import as_one_formula
from markov_exact.solutions.render.renderer import Renderer

_CELL = 'style="padding: 0.2em 0.7em; text-align: left"'


class MoodleRenderer(HtmlRenderer):
    """HTML with TeX for Moodle's MathJax filter, and no style sheet.

    Braces in words and colons in formulas are entities, so that no text can open a Cloze field.
    """

    def __init__(self, *args: object) -> None:
        Renderer.__init__(self, *args)  # type: ignore[arg-type]

    def words(self, words: str) -> str:
        plain = super().words(without_emoticons(words))
        return plain.replace("{", "&#123;").replace("\\", "<span>\\</span>")

    def formula(self, written: str, style: str = "") -> str:
        return rf"\({_tex(written)}\)"

    def display(self, written: str) -> str:
        return rf"<p>\[{_tex(written)}\]</p>"

    def equations(self, system: Equations) -> str:
        return self.display(as_one_formula(self.fitter.lines(system), self.writer, system.boxed))

    def table(self, table: Table) -> str:
        return re.sub(r"<(t[dh])>", rf"<\1 {_CELL}>", super().table(table))


def _tex(written: str) -> str:
    spaced = without_emoticons(" ".join(written.split()), " ")
    return escape(spaced, quote=False).replace(":", "&#58;")


def moodle_xml(source: Source, variants: Sequence[Variant]) -> tuple[bytes, list[str]]:
    """The file, and the labels of the parts that Moodle cannot mark."""
    quiz, unmarked = Element("quiz"), set()
    for i in tracked(len(source.problems), "Writing questions"):
        draws = list({v.problems[i].draw.key: v.problems[i] for v in variants}.values())
        name = pages.heading(draws[0])
        # A single slash parts two categories, and a double one is a slash in a name.
        path = (label_text(title).replace("/", "//") for title in (source.title, name) if title)
        category = SubElement(SubElement(quiz, "question", type="category"), "category")
        SubElement(category, "text").text = "/".join(["$course$", *path])
        for number, posed in enumerate(draws, 1):
            with posed.problem.located():
                forms = forms_for(source, posed)
                title = f"{name} ({number})" if draws[1:] else name
                quiz.append(_question(source, posed, forms, title))
            unmarked |= {form.part.label for form in forms if not form.fields}
    indent(quiz)
    content = b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(quiz, "utf-8") + b"\n"
    return content, [part.label for part in source.parts if part.label in unmarked]


def _question(source: Source, posed: Posed, forms: list[Form], name: str) -> Element:
    def html(blocks: Sequence[Block]) -> str:
        return MoodleRenderer.render(pages.section(source, posed, blocks), 4)

    is_cloze = any(form.fields for form in forms)
    question = Element("question", type="cloze" if is_cloze else "essay")
    SubElement(SubElement(question, "name"), "text").text = label_text(name)
    text, feedback = [html([*pages.setting(source, posed)])], list[Block]()
    for form, weight in zip(forms, weights(forms), strict=True):
        asked = pages.question(source, posed, form.part)
        text += [
            html([*pages.lettered(form.part, asked), *form.instructions]),
            *_boxes(form, weight),
        ]
    for part, steps in pages.solutions(source, posed):
        feedback += [Heading(f"Part ({part.letter})"), *steps]
    _add_html(question, "questiontext", "\n".join(text))
    _add_html(question, "generalfeedback", html(feedback))
    if not is_cloze:
        SubElement(question, "defaultgrade").text = pages.points_text(posed.problem.points)
    return question


def _boxes(form: Form, weight: int) -> Iterator[str]:
    """A table of the fields, with a row for each first key and a column for each second."""

    def cell(content: str) -> str:
        return f"<td {_CELL}>{content}</td>"

    def name(key: object) -> str:
        return cell(escape(without_emoticons(label_text(key))).replace("{", "&#123;"))

    rows: dict[object, dict[object, str]] = {}
    for place, field in form.fields.items():
        row, *column = place or ("",)
        rows.setdefault(row, {})[", ".join(map(str, column))] = f"{{{weight}:{field}}}"
    columns = list(dict.fromkeys(t for row in sorted(rows.values(), key=len)[::-1] for t in row))
    lines = [name("") + "".join(map(name, columns))] if any(columns) else []
    lines += [name(s) + "".join(cell(row.get(t, "")) for t in columns) for s, row in rows.items()]
    if lines:
        yield "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _add_html(question: Element, tag: str, html: str) -> None:
    """A diagram goes in as a file, since Moodle's editors drop inline SVG."""
    element = SubElement(question, tag, format="html")
    text = SubElement(element, "text")

    def attached(svg: re.Match[str]) -> str:
        name = f"diagram{len(element)}.svg"
        file = SubElement(element, "file", name=name, path="/", encoding="base64")
        file.text = b64encode(svg[0].encode()).decode()
        return f'<img src="@@PLUGINFILE@@/{name}" alt="State diagram" />'

    text.text = re.sub(r"(?s)<svg.*?</svg>", attached, html)
