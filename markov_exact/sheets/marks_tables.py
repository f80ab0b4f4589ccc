"""The table of marks: written for the teacher to edit, and read back with those edits.

Its last column notes what the program put into the row. So a mark that the teacher typed can be
told from a computed one that is merely out of date.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from markov_exact.algebra.scalars import Rational
from markov_exact.errors import FileError, MarkovError, listed, located
from markov_exact.formats.tables import Cell, filled, only_sheet
from markov_exact.notation.matching import bare_words
from markov_exact.sheets.class_tables import (
    MAX_ROWS_ABOVE,
    cell_at,
    class_tables,
    identity_columns,
    is_summary,
    student_in,
)
from markov_exact.sheets.grading import Edits, Mark, Outcome, Script
from markov_exact.sheets.pages import counted_points, points_text
from markov_exact.sheets.reports import OPEN, identity_table, to_check, total_text
from markov_exact.sheets.source import Source
from markov_exact.sheets.students import Register, Student
from markov_exact.sheets.submissions import Submission, as_code

_IDENTITY = {"name": "Name", "id": "ID", "email": "Email", "variant": "Variant"}
_REPORTED = ("Total", "Out of", "Mistakes", "To check", "Row")
COMMENT, COMPUTED = "Comment", "Computed"
_PART = re.compile(r"(?:q|question|problem|part)? ?(\d+) ?([a-z])(?: points| marks?| score)?")
_POINTS = re.compile(r"(\d{0,6})(?:[.,](\d{1,20}))?|(\d{1,6})/([1-9]\d?)")


def marks_table(source: Source, scripts: Sequence[Script]) -> list[list[str | float]]:
    """A mark that a person must give is `?`, and keeps the total from being a number."""
    labels = [part.label for part in source.parts]
    header, *who = identity_table([s.student for s in scripts], [s.code for s in scripts])
    added = list(dict.fromkeys([COMMENT, *(title for s in scripts for title in s.edits.columns)]))
    rows: list[list[str | float]] = [[*header, *labels, *_REPORTED, *added, COMPUTED]]
    for identity, script in zip(who, scripts, strict=True):
        figures = {label: _shown(script, label) for label in labels} | {"Total": total_text(script)}
        mistakes = (f"{m.part.label} {code}" for m in script.marks.values() for code in m.mistakes)
        row: list[str | float] = [
            *identity,
            *(text if OPEN in text or not text else float(text) for text in figures.values()),
            float(source.points),
            ", ".join(mistakes),
            "No answers." if script.is_absent else " ".join(to_check(script)),
            script.submission.row if script.submission else "",
            *(script.edits.columns.get(title, "") for title in added),
        ]
        noted = {key: _plain(x) for key, x in figures.items() if key not in script.edits.marks}
        if submission := script.submission:
            noted["from"] = _origin(submission)
        if not (submission and submission.as_given):
            noted["who"] = _whose(script.student, script.code)
        noted["all"] = _seal([x if isinstance(x, str) else f"{x:.10g}" for x in row])
        rows.append([*row, " ".join(f"{key}={x}" for key, x in noted.items())])
    return rows


def _shown(script: Script, label: str) -> str:
    if (mark := script.marks.get(label)) is None:
        return "" if script.is_absent else OPEN
    return OPEN if mark.points is None else points_text(mark.points)


def _plain(text: str) -> str:
    """A figure as any spreadsheet saves it, without spaces."""
    points = _points(text)
    return text.replace(" ", "") if points is None else points_text(points)


def _points(text: str) -> Rational | None:
    if not (text and (found := _POINTS.fullmatch(text))):
        return None
    units, decimals, numerator, denominator = found.groups("")
    if denominator:
        return Rational(int(numerator), int(denominator))
    return Rational(int(units + decimals), 10 ** len(decimals))


def _digest(*facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()[:6]


def _seal(texts: Sequence[str]) -> str:
    return _digest([own for text in texts if (own := re.sub(r"[\s']", "", text))])


def _whose(student: Student, code: str) -> str:
    return _digest(student._replace(aliases=()).keys, code)


def _origin(submission: Submission) -> str:
    """It finds the answers again, wherever a new download puts their row."""
    given = submission.as_given or submission
    answers = sorted((label, cell.text) for label, cell in given.answers.items() if cell.text)
    is_named = any(given.student) or given.code
    return f"{_whose(given.student, given.code) if is_named else ''}.{_digest(answers)}"


@dataclass(frozen=True)
class MarksRow:
    """One row of a table of marks, by the titles of its columns."""

    cells: Mapping[str, Cell]
    number: int
    student: Student

    def text(self, title: str) -> str:
        return self.cells[title].text if title in self.cells else ""

    @cached_property
    def noted(self) -> dict[str, str]:
        return dict(re.findall(r"(\w+)=(\S*)", self.text(COMPUTED)))

    @property
    def is_renamed(self) -> bool:
        whose = _whose(self.student, as_code(self.text("Variant")))
        return "from" in self.noted and self.noted.get("who") != whose

    @property
    def is_untouched(self) -> bool:
        texts = [cell.text for title, cell in self.cells.items() if title != COMPUTED]
        return self.noted.get("all") == _seal(texts)

    def edits(self, source: Source, script: Script | None) -> Edits:
        """A full table without notes is compared with the `script`; a list is all the teacher's."""
        most = {part.label: part.points for part in source.parts}
        marks: dict[str, Rational | None] = {}
        for key in (*most, "Total"):
            if self.noted or not (script and "Out of" in self.cells):
                computed = self.noted.get(key, "" if self.noted else OPEN)
            else:
                computed = _plain(_shown(script, key) if key in most else total_text(script))
            text = self.text(key) if key in most else self._total()
            if text and _plain(text) != computed:
                cell = self.cells[key].require_saved()
                with located(f"cell {cell.name}"):
                    marks[key] = _mark(text, most.get(key))
        shown = [_points(self.text(label)) for label in most]
        if "Total" in marks and None not in shown:
            # A sum that was brought up to date is no decision, and must follow its parts.
            added = sum(filter(None, shown), Rational(0))
            if self.noted.get("Total") is not None or not self.noted:
                marks = {k: x for k, x in marks.items() if (k, x) != ("Total", added)}
        known = {*_IDENTITY.values(), *most, *_REPORTED, COMPUTED}
        columns = {t: cell.text for t, cell in self.cells.items() if cell.text and t not in known}
        return Edits(marks, columns)

    def _total(self) -> str:
        """Nothing where it is unfinished, or is a formula for the sum."""
        text = self.text("Total")
        return "" if OPEN in text or text.startswith("=") else text


def _mark(text: str, most: Rational | None) -> Rational | None:
    if text == OPEN:
        return None
    if (points := _points(text)) is None:
        raise FileError(
            f"Found '{text[:40]}'; give a mark such as 1.5, and put words under {COMMENT}."
        )
    if most is not None and points > most:
        raise FileError(
            f"Found {text}, and the part has {counted_points(most)}; put a bonus into Total."
        )
    return points


class EditedMarks:
    """A table of marks as the teacher saved it."""

    def __init__(self, path: Path, source: Source) -> None:
        self.path, self.source = path, source
        self.notes: list[str] = []
        with located(str(path)):
            self.rows = _rows(path, [part.label for part in source.parts])

    def corrected(self, submissions: Sequence[Submission]) -> list[Submission]:
        """With the names and codes that the teacher has put right."""
        found = list(submissions)
        for k, i in self._by_origin(submissions).items():
            if (row := self.rows[k]).is_renamed:
                code = as_code(row.text("Variant"))
                found[i] = replace(found[i], student=row.student, code=code, as_given=found[i])
        return found

    def applied(self, scripts: Sequence[Script]) -> list[Script]:
        """With the teacher's marks and comments, and a script for each student who was added."""
        found = list(scripts)
        places = self._by_origin([s.submission for s in scripts if s.submission])
        register = Register([script.student for script in scripts])
        with located(str(self.path)):
            for k, row in enumerate(self.rows):
                i = places[k] if k in places else self._by_student(row, register, scripts, places)
                if i is None and not row.noted and is_summary(row.student.name):
                    self.notes.append(f"Skipped in your marks: row {row.number} ({row.student}).")
                    continue
                edits = row.edits(self.source, None if i is None else scripts[i])
                if i is not None:
                    places[k], found[i] = i, self._edited(scripts[i], edits, row)
                elif any(edits):
                    near = register.near(row.student)
                    if "from" in row.noted or register.find(row.student) or not any(row.student):
                        raise FileError(
                            f"row {row.number}: Cannot tell which answers your marks here are "
                            "for; move them to the student's row in a new table of marks."
                        )
                    hint = f", but {near[0].in_full} has" if near else ""
                    remark = f"This student is new in your marks, and has no other row{hint}."
                    found.append(
                        self._edited(Script(None, row.student, None, {}, (remark,)), edits, row)
                    )
        added = dict.fromkeys(title for script in found for title in script.edits.columns)
        if others := [title for title in added if "comment" not in title.casefold()]:
            self.notes.append(f"Carried along from your marks, and not counted: {listed(others)}.")
        return found

    def _by_origin(self, submissions: Sequence[Submission]) -> dict[int, int]:
        """The place of each row's answers: the same ones, or else the only ones of that name."""
        places: dict[int, int] = {}
        keys: tuple[Callable[[str], str], ...] = (str, lambda origin: origin.partition(".")[0])
        origins = [_origin(submission) for submission in submissions]
        for key in keys:
            free: dict[str, list[int]] = {}
            for i in sorted(set(range(len(origins))) - {*places.values()}):
                free.setdefault(key(origins[i]), []).append(i)
            waiting: dict[str, list[int]] = {}
            for k, row in enumerate(self.rows):
                if k not in places and (own := key(row.noted.get("from", ""))):
                    waiting.setdefault(own, []).append(k)
            for own, rows in waiting.items():
                if key is str or len(rows) == len(free.get(own, ())) == 1:
                    places.update(zip(rows, free.get(own, ()), strict=False))
        return places

    @staticmethod
    def _by_student(
        row: MarksRow, register: Register, scripts: Sequence[Script], places: Mapping[int, int]
    ) -> int | None:
        own = register.matches(row.student) if any(row.student) else range(len(scripts))
        free = sorted(set(own) - set(places.values()))
        if free[1:] or not any(row.student):
            # Only a table without notes is trusted to have the rows of these very answers.
            number = "" if row.noted else row.text("Row")
            free = [i for i in free if (s := scripts[i].submission) and str(s.row) == number]
        return free[0] if len(free) == 1 else None

    def _edited(self, script: Script, edits: Edits, row: MarksRow) -> Script:
        marks, remarks = dict(script.marks), script.remarks
        for part in self.source.parts if edits.marks else ():
            mark = marks.setdefault(part.label, Mark(part, "", "open", None))
            if part.label in edits.marks:
                points = edits.marks[part.label]
                outcome: Outcome = "open" if points is None else "by hand"
                marks[part.label] = replace(mark, outcome=outcome, points=points, reason="")
        if edits.marks and row.noted and script.submission:
            answers = _origin(script.submission).partition(".")[2]
            if row.noted.get("from", "").partition(".")[2] != answers:
                remarks += ("The answers have changed since you gave marks by hand; yours stand.",)
        return replace(script, marks=marks, remarks=remarks, edits=edits)


def _rows(path: Path, labels: Sequence[str]) -> list[MarksRow]:
    found = {  # under the first such header
        title: table[i:]
        for title, table in class_tables(path).items()
        for i, header in reversed([*enumerate(table[:MAX_ROWS_ABOVE])])
        if identity_columns(header).keys() - {"variant"}
        and {_label(cell) for cell in header} & {*labels, "total", "comment", "comments"}
    }
    if not (only := only_sheet(found, "marks")):
        raise FileError(
            "This is no table of marks of this sheet. Edit the one that -o wrote, or head your own "
            f"with Name, ID or Email, and any of {listed([*labels, 'Total', COMMENT])}."
        )
    header, *rows = only
    titles = list(_titles(header, max(map(len, only)), labels))
    if strange := [t for t in titles if re.fullmatch(r"\d+[a-z]", t) and t not in labels]:
        raise FileError(f"The sheet has no part {listed(strange)}; give the marks of this sheet.")
    for row in rows:
        # The notes are the last thing in a row, so they show where a comma has split a cell.
        moved = [c for c in filled(row) if " all=" in c.text and titles[c.column - 1] != COMPUTED]
        if moved and COMPUTED in titles:
            raise FileError(
                f"row {row[0].row}: The cells are not under their headers; write 1.5 for 1,5, and "
                "put quotes round words with a comma."
            )
    # In our own table, a column that the teacher added says nothing of who a row is.
    is_ours = COMPUTED in titles or "Out of" in titles
    who = identity_columns(
        cell for cell in header if not is_ours or titles[cell.column - 1] in _IDENTITY.values()
    )
    taken = set() if is_ours else {j for columns in who.values() for j in columns}

    def read(row: list[Cell]) -> MarksRow:
        cells = {title: cell_at(row, j) for j, title in enumerate(titles, 1) if j not in taken}
        student = student_in(row, who)
        is_shortened = re.search(r"\dE\+\d", student.id)  # as Excel does to a long ID
        return MarksRow(cells, row[0].row, student._replace(id="") if is_shortened else student)

    return [read(row) for row in rows if [c.text for c in row] != [c.text for c in header]]


def _label(heading: Cell) -> str:
    """In lower case, and `1b` for `Q1(b)` or `1b points`."""
    found = _PART.fullmatch(bare_words(heading.text))
    return "".join(found.groups()) if found else heading.text.casefold()


def _titles(header: Sequence[Cell], width: int, labels: Sequence[str]) -> Iterator[str]:
    """One for each column. Ours are known in any letter case, and none comes twice."""
    ours = [*_IDENTITY.values(), *labels, *_REPORTED, COMMENT, COMPUTED]
    spelt, seen = {title.casefold(): title for title in ours}, set[str]()
    for cell in (cell_at(header, j) for j in range(1, width + 1)):
        is_second = _label(cell) in seen and _label(cell) != cell.text.casefold()
        title = cell.text if is_second else spelt.get(_label(cell), cell.text)
        if title in seen and title in ours:
            raise FileError(f"cell {cell.name}: Another column is called {title} too; rename one.")
        if not title or title in seen:
            title = f"{title or 'Column'} {cell.name.rstrip('0123456789')}"
        seen.add(title)
        yield title


def require_nothing_typed(path: Path, source: Source, scripts: Sequence[Script]) -> None:
    """A table of marks is replaced only while it is as it was written.

    One that holds earlier edits is replaced only by `scripts` that have edits in the same cells.
    """
    if not (path.is_file() and path.stat().st_size):
        return

    def cells(student: Student, edits: Edits, is_renamed: object) -> set[tuple[str, str]]:
        titles = [*edits.marks, *edits.columns, *["Name"] * bool(is_renamed)]
        return {(bare_words(student.name), title) for title in titles}

    new = [cells(s.student, s.edits, s.submission and s.submission.as_given) for s in scripts]
    kept = set().union(*new)
    with suppress(MarkovError):
        if all(
            row.is_untouched and cells(row.student, row.edits(source, None), row.is_renamed) <= kept
            for row in EditedMarks(path, source).rows
        ):
            return
    raise FileError(
        f"{path} may hold marks that you typed. To keep them, add --marks {path} and write to "
        "another name; otherwise delete it."
    )
