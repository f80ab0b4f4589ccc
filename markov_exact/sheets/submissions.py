"""A table of answers, a row for each student. A column is taken only where that is certain."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from markov_exact.errors import FileError, listed, located, unknown_name
from markov_exact.formats.tables import Cell, Table, filled, only_sheet
from markov_exact.notation.matching import bare_words
from markov_exact.sheets.class_tables import (
    IDENTITIES,
    MAX_ROWS_ABOVE,
    aligned,
    cell_at,
    class_tables,
    identity_columns,
    is_summary,
    mostly,
    student_in,
    students_rows,
    texts_in,
)
from markov_exact.sheets.layouts import TableLayout, layout_of
from markov_exact.sheets.students import Register, Student

_WORD = r"(?:(?:answer(?: to| for)?|question|problem|exercise|aufgabe|part|ex|no|q|p|x) ?)*"
_OPENING = re.compile(rf"({_WORD})0*(\d{{1,3}})(?: ?(?:part )?([a-z]))?(?: (.*))?")
_WITHIN = re.compile(r"[(\[](\d{1,3}) ?\(?([a-z])\)?[)\]]", re.IGNORECASE)
_OF_MARKS = r"(?:points?|pts|scores?|marks?|grades?|graded|weight|max|feedback|comments?|punkte)"
# Columns of marks, and not of answers: 1a points, Score (1a), Moodle's and Gradescope's.
_MARKS = re.compile(
    rf"(?is)\W*{_WORD}\W*\d+\W*[a-z]?(?:\W+{_OF_MARKS})+\W*|{_OF_MARKS}\W.*|.*\[{_OF_MARKS}\]"
    r"|\w+\. ?\d+ ?/[\d.,]+|[\d.]+: .*\(\d+\.\d+ pts\)"
)


@dataclass(frozen=True)
class Submission:
    row: int | str  # or the name of a file that was handed in
    student: Student
    code: str
    answers: Mapping[str, Cell]  # by the label of each part that has a column
    fault: str = ""  # why it cannot be marked
    as_given: Submission | None = None  # where the teacher has corrected whose it is

    @property
    def place(self) -> str:
        return f"row {self.row}" if isinstance(self.row, int) else self.row


@dataclass(frozen=True)
class Submissions:
    rows: list[Submission]
    notes: list[str]  # what was read, and what was not


@dataclass(frozen=True)
class Wanted:
    """What to look for in a table."""

    wordings: Mapping[str, str]  # each part's question, by its label
    codes: Container[str]
    roster: Register
    named: Mapping[str, str]  # the teacher's word on the column of a part or an identity

    def label(self, title: str) -> str | None:
        """The part that a title or a question names."""
        cell = Cell(title := normalize("NFKC", title[:1000]), 1, 1)
        if _MARKS.fullmatch(title) or cell.is_date or identity_columns([cell]):
            return None
        words = bare_words(title)
        if found := _OPENING.fullmatch(words):
            word, number, letter, rest = found.groups("")
            own = [label for label in self.wordings if label[:-1] == number]
            is_article = re.search(r"\d[.):]\s+(?:A|I) [a-z]", title[:30])  # "2. A chain has ..."
            if letter and not is_article and number + letter in own:
                return number + letter
            # Neither "2 balls are drawn" nor "1.0" names a problem.
            is_number = word or not (letter or rest) or re.match(r"\W*\d+ ?[-–.):]", title)
            is_integer = not re.match(r"\D*\d+[.,]\d", title)
            if len(own) == 1 and is_number and is_integer and (is_article or not letter):
                return own[0]
        if (within := _WITHIN.search(title)) and within[1] + within[2].lower() in self.wordings:
            return within[1] + within[2].lower()
        worded = [key for key, text in self.wordings.items() if words and bare_words(text) == words]
        return worded[0] if len(worded) == 1 else None


def read_submissions(path: Path, wanted: Wanted) -> Submissions:
    for key in wanted.named.keys() - {*wanted.wordings, *IDENTITIES}:
        raise unknown_name("part or identity", key, [*wanted.wordings, *IDENTITIES])
    with located(str(path)):
        found = {
            title: layout
            for title, table in class_tables(path).items()
            if (layout := _layout(table, wanted))
        }
        if not (only := only_sheet(found, "answers")):
            raise _no_columns(wanted)
        return _submissions(only, wanted)


def _no_columns(wanted: Wanted, found: str = "No header names a part") -> FileError:
    return FileError(
        f"{found}; start the title of each column with its label ({listed(wanted.wordings)}), or "
        f"name the columns, as in --read {next(iter(wanted.wordings))}=D."
    )


def _layout(table: Table, wanted: Wanted) -> TableLayout | None:
    """Under the first of the rows near the top that name the most parts. A title may name one."""
    named, nothing = {bare_words(title) for title in wanted.named.values()}, (False, -1, 0)

    def score(row: list[Cell]) -> tuple[bool, int, int]:
        labels = {wanted.label(cell.text) for cell in filled(row)} - {None}
        layout = layout_of(row, [])
        count = len(labels) + len(layout.questions) * layout.is_quiz
        count += sum(bare_words(cell.text) in named for cell in filled(row))
        is_header = count or named or any(c.text.lower().startswith("question id") for c in row)
        return (bool(identity_columns(row)), count, len(filled(row)) > 1) if is_header else nothing

    scores = [score(row) for row in table[:MAX_ROWS_ABOVE]]
    if max(scores, default=nothing) == nothing:
        return None
    header, *rows = table[scores.index(max(scores)) :]
    if {"Out of", "Mistakes", "To check"} <= {cell.text for cell in header}:
        raise FileError("This is a table of marks; give the answers here, and this after --marks.")
    rows = [row for row in rows if _texts(row) != _texts(header)]  # two files, pasted together
    return layout_of(aligned(header, rows), rows)


def _submissions(layout: TableLayout, wanted: Wanted) -> Submissions:
    header = layout.header
    named = {key: _column_called(title, layout) for key, title in wanted.named.items()}
    # A quiz may ask for the name or the code too.
    titles = [
        cell._replace(text=layout.questions.get(cell.column, cell.text))
        for cell in header
        if cell.column not in layout.own and cell.column not in named.values()
    ]
    who = identity_columns(titles)
    if coded := sorted(mostly(lambda text: as_code(text) in wanted.codes, titles, layout.rows)):
        who.setdefault("variant", coded)
    if named.keys() & {"name", "first", "last"}:
        who = {kind: own for kind, own in who.items() if kind not in ("name", "first", "last")}
    who |= {kind: [j] for kind, j in named.items() if kind in IDENTITIES}
    of_identity = {j for own in who.values() for j in own}
    columns = _answer_columns(
        layout, {j: q for j, q in layout.questions.items() if j not in of_identity}, named, wanted
    )

    def is_nobody(row: list[Cell]) -> bool:
        """Only a label, which no student on the roster has, and no answers to lose."""
        read = filled(_given(row, j) for own in (of_identity, *columns.values()) for j in own)
        is_label = all(is_summary(cell.text) and cell.column in of_identity for cell in read)
        return is_label and not wanted.roster.find(student_in(row, who))

    rows, passed = students_rows(header, layout.rows, who, is_nobody)
    usual = max(len(header), min(map(len, rows), default=0))  # some programs end rows in a comma
    found = []
    for row in rows:
        given = {label: [_given(row, j) for j in own] for label, own in columns.items()}
        twice = [label for label, cells in given.items() if len(filled(cells)) > 1]
        found.append(
            Submission(
                row[0].row,
                student_in(row, who),
                as_code(next(iter(texts_in(row, who, "variant")), "")),
                {label: (filled(cells) or cells)[0] for label, cells in given.items()},
                f"It has two answers to {twice[0]}" if twice else _fault(row, header, usual),
            )
        )
    found = [s for s in found if any(s.student) or s.code or s.fault or filled(s.answers.values())]
    if not found:
        raise FileError("There are no answers under the header; add a row for each student.")
    return Submissions(found, [*_taken(layout, of_identity, columns), *passed])


def _answer_columns(
    layout: TableLayout, questions: Mapping[int, str], named: Mapping[str, int], wanted: Wanted
) -> dict[str, list[int]]:
    """For each part its column, or those of a group from which each student drew one question."""
    labels = {
        j: label
        for j, text in questions.items()
        if (label := wanted.label(text)) and label not in named
    }
    labels |= {j: label for label, j in named.items() if label in wanted.wordings}
    if layout.is_ordered and len(questions) == len(wanted.wordings):
        in_order = dict(zip(questions, wanted.wordings, strict=True))
        labels = in_order if labels.items() <= in_order.items() else labels
    if not labels and layout.is_quiz:
        raise _no_columns(
            wanted,
            f"Cannot tell which part each of {layout.system}'s {len(questions)} questions is",
        )
    if not labels:
        raise _no_columns(wanted)
    columns: dict[str, list[int]] = {}
    for j, label in labels.items():
        columns.setdefault(label, []).append(j)
        if columns[label][1:] and not layout.is_quiz:
            one, other = (cell_at(layout.header, k).name for k in columns[label])
            raise FileError(
                f"The cells {one} and {other} both head answers to {label}; rename one."
            )
    return {label: columns[label] for label in wanted.wordings if label in columns}


def _column_called(title: str, layout: TableLayout) -> int:
    """By its header, or else by its letter."""
    header = layout.header
    same = [cell for cell in header if bare_words(cell.text) == bare_words(title)]
    same = same or [cell for cell in header if cell.name == f"{title.upper()}{cell.row}"]
    if not same:
        raise unknown_name("column", title, _texts(header))
    if same[1:]:
        raise FileError(f"Several columns are called '{title}'; give the letter of one.")
    return same[0].column


def _taken(
    layout: TableLayout, who: set[int], columns: Mapping[str, Sequence[int]]
) -> Iterator[str]:
    def title(j: int) -> str:
        text = " ".join(cell_at(layout.header, j).text.split())
        return text if len(text) <= 40 else text[:39] + "…"

    taken = [title(j) for j in sorted(who) if any(cell_at(row, j).text for row in layout.rows)]
    taken += [
        label if title(j) == label else f"'{title(j)}' as {label}"
        for label, own in columns.items()
        for j in own
    ]
    whose = f" from {layout.system}" if layout.system else ""
    yield f"Columns read{whose}: {listed(taken, len(taken))}."
    known = {*who, *layout.own, *(j for own in columns.values() for j in own)}
    if unused := [title(c.column) for c in filled(layout.header) if c.column not in known]:
        yield f"Columns that were not read: {listed(unused)}."


def as_code(text: str) -> str:
    return re.sub(r"(?i)^variant|\W", "", text).upper()


def _given(row: list[Cell], column: int) -> Cell:
    cell = cell_at(row, column)
    return cell._replace(text="") if cell.is_missing else cell


def _texts(row: Sequence[Cell]) -> list[str]:
    return [cell.text for cell in row if cell.text]


def _fault(row: list[Cell], header: list[Cell], usual: int) -> str:
    width = max(cell.column for cell in header if cell.text)
    if _texts(row[width:]) or len(row) > usual:
        return "It has more cells than the header, as when a comma splits an answer"
    if len(row) < width and "\n" in row[-1].text:
        return "Its last cell runs on over several lines, as when a quote is not closed"
    return ""
