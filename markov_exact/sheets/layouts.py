"""Where each course system puts the answers in the table that it saves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from html import unescape
from typing import NamedTuple

from markov_exact.formats.tables import Cell, Table
from markov_exact.sheets.class_tables import cell_at, identity_columns, mostly, student_in

_POINTS = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]\d+)?")
_TIME = re.compile(r"\d+[-./] ?\d+[-./] ?\d+(?:[ ,T].*)?")


class TableLayout(NamedTuple):
    """A table with a row for each attempt, and what each of its columns may be."""

    system: str
    header: list[Cell]
    rows: Table
    questions: dict[int, str]  # the columns that may hold answers, each with its question
    own: frozenset[int] = frozenset()  # the system's, which say nothing of the student
    is_quiz: bool = False  # every one of `questions` holds answers
    is_ordered: bool = False  # they are in the order that the teacher gave them


def _canvas(header: list[Cell], rows: Table) -> TableLayout | None:
    """A quiz's student analysis: after `ID: question` comes a column that its points head."""
    asked = {c.column: re.fullmatch(r"(?s)\d+:(.*)", c.text) for c in header}
    questions = {column: found[1].strip() for column, found in asked.items() if found}
    # A spreadsheet or pandas may have changed or cleared the points, but not Canvas's own titles.
    is_canvas = {"section_id", "n correct"} & {c.text.casefold() for c in header}
    points = {c.column for c in header if is_canvas or _POINTS.fullmatch(c.text)} - questions.keys()
    if 2 * sum(j + 1 in points for j in questions) <= len(questions):
        return None
    layout = _quiz("Canvas", header, rows, questions)
    return layout and layout._replace(is_ordered=bool(identity_columns(header[:1])))  # as saved


def _moodle(header: list[Cell], rows: Table) -> TableLayout | None:
    """A quiz's report of responses: `Response 1`, perhaps after `Question 1`. A dash is a blank."""
    asked = _numbered(header, r"(?:Question|Frage|Pregunta|Domanda|Questão|Vraag) (\S+)")
    answered = _numbered(
        header, r"(?:Response|Antwort|Réponse|Respuesta|Risposta|Resposta|Antwoord) (\d\S*)"
    )
    rows = _cleaned(rows, answered.values(), lambda text: "" if text == "-" else text)
    questions = {}
    for number, column in answered.items():
        # Each student may have drawn another question.
        texts = {cell_at(row, asked.get(number, 0)).text for row in rows} - {"", "-"}
        questions[column] = texts.pop() if len(texts) == 1 else "" if number.isdigit() else number
    return _quiz("Moodle", header, rows, questions)


def _gradescope(header: list[Cell], rows: Table) -> TableLayout | None:
    """An online assignment's submission_metadata.csv: `Question 1.2 Response`."""
    answered = _numbered(header, r"Question ([\d.]+) Response")
    return _quiz("Gradescope", header, rows, dict.fromkeys(answered.values(), ""))


def _blackboard(header: list[Cell], rows: Table) -> TableLayout | None:
    """A test's results: `Question ID`, `Question` and `Answer`, side by side or a row for each.

    Each student may have had the questions in another order, so they are sorted by their text.
    """
    asked, answered = (_numbered(header, rf"{word} ?(\d*)") for word in ("Question", "Answer"))
    if not (_numbered(header, r"Question ID ?(\d*)") and asked and asked.keys() == answered.keys()):
        return None
    who = identity_columns(header)
    attempts: list[tuple[list[Cell], dict[tuple[str, int], Cell]]] = []
    latest: dict[object, dict[tuple[str, int], Cell]] = {}  # each student's last attempt
    for row in _cleaned(rows, [*asked.values(), *answered.values()], _without_html):
        texts = [cell_at(row, column).text for column in asked.values()]
        given = {
            (text, texts[:i].count(text)): cell_at(row, answered[number])
            for i, (number, text) in enumerate(zip(asked, texts, strict=True))
            if text
        }
        if (student := tuple(student_in(row, who).keys)) not in latest or latest[
            student
        ].keys() & given:
            latest[student] = {}
            attempts.append((row, latest[student]))
        latest[student].update(given)
    keys = list(dict.fromkeys(key for _, given in attempts for key in given))
    own = sorted(j for columns in who.values() for j in columns)
    texts = [*(cell_at(header, j).text for j in own), *(text for text, _ in keys)]
    titles = [Cell(text, header[0].row, j) for j, text in enumerate(texts, 1)]
    rows = [
        [*(cell_at(row, j) for j in own), *(given.get(key, cell_at(row, 0)) for key in keys)]
        for row, given in attempts
    ]
    layout = _quiz("Blackboard", titles, rows, {c.column: c.text for c in titles[len(own) :]})
    is_ordered = all(list(given) == keys for _, given in attempts if given)
    return layout and layout._replace(is_ordered=is_ordered)


def _without_html(text: str) -> str:
    lines = re.sub(r"<(?:br ?/?|/p|/div)>", "\n", text)
    return unescape(re.sub(r"<Unanswered>|</?(?:p|div|span|b|i|em|strong)\b[^<>]*>", "", lines))


def _microsoft_forms(header: list[Cell], rows: Table) -> TableLayout | None:
    """In every language: the response's number, two times, an address or `anonymous`, a name."""
    columns = {cell.text.casefold(): cell.column for cell in reversed(header)}
    if not (first := columns.get("id")):
        return None
    times = mostly(_TIME.fullmatch, header, rows)
    is_timed = any({first + step, first + 2 * step} <= times for step in (1, -1))
    is_counted = not any(re.fullmatch(r"\d{5,}", cell_at(row, first).text) for row in rows)
    if "completion time" not in columns and not (is_timed and is_counted):
        return None
    addresses = identity_columns(header).get("email", [])
    anonymous = {j for j in addresses if not any("@" in cell_at(row, j).text for row in rows)}
    layout = plain(header, rows)
    return layout._replace(system="Microsoft Forms", own=layout.own | anonymous | {first})


def plain(header: list[Cell], rows: Table) -> TableLayout:
    """A spreadsheet or a form, where the title of a column is all that tells what it holds."""
    titles = {cell.text for cell in header}
    own = {cell.column for cell in header if _is_about_another(cell.text, titles)}
    questions = {cell.column: cell.text for cell in header if cell.column not in own}
    return TableLayout(
        "", header, rows, questions, frozenset(own | mostly(_TIME.fullmatch, header, rows))
    )


def _is_about_another(title: str, titles: set[str]) -> bool:
    """Forms add `TITLE [Score]` or `Points - TITLE` to a quiz, in the language of its author."""
    found = re.fullmatch(r"(?s)(.+) \[\w+\]", title) or re.fullmatch(r"(?s)\w+ [-–] (.+)", title)
    return bool(found and found[1] in titles)


def layout_of(header: list[Cell], rows: Table) -> TableLayout:
    known = (_canvas, _blackboard, _gradescope, _moodle, _microsoft_forms)
    return next(filter(None, (read(header, rows) for read in known)), None) or plain(header, rows)


def _quiz(
    system: str, header: list[Cell], rows: Table, questions: dict[int, str]
) -> TableLayout | None:
    if not questions:
        return None
    kept = {*questions, *(j for columns in identity_columns(header).values() for j in columns)}
    own = frozenset(cell.column for cell in header) - kept
    return TableLayout(system, header, rows, questions, own, is_quiz=True, is_ordered=True)


def _numbered(header: list[Cell], pattern: str) -> dict[str, int]:
    """The columns with such a title, by the number in it and in the order of those."""
    columns = {found[1]: c.column for c in header if (found := re.fullmatch(pattern, c.text, re.I))}
    order = sorted(columns, key=lambda number: [*map(int, re.findall(r"\d{1,9}", number))])
    return {number: columns[number] for number in order}


def _cleaned(rows: Table, columns: Iterable[int], clean: Callable[[str], str]) -> Table:
    own = set(columns)
    return [
        [c._replace(text=clean(c.text).strip()) if c.column in own else c for c in row]
        for row in rows
    ]
