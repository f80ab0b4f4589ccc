"""Who is who: the columns that name a student, and the roster of a class."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from markov_exact.errors import FileError, LimitError, listed, located
from markov_exact.formats.files import FileName, read_tables
from markov_exact.formats.tables import Cell, Table, are_row_numbers, filled, with_corner
from markov_exact.notation.labels import label_text

_HEADERS = {
    "first": "first names?|given names?|forenames?|vorname|prenom|nombre",
    "last": "last name|family name|surname|nachname|nom de famille|apellidos?",
    "name": "(?:full )?names?(?: and surname)?|students?|pupils?|nom",
    "id": "s?id(?: number)?|(?:matriculation|candidate|roll|student) (?:number|no)|matrikelnummer",
    "email": "e ?mail(?: address| adresse)?|username",
    "variant": "(?:variant|sheet)(?: code)?|code",
}
_POLITE = r"(?:(?:\d+|please|enter|type|write|what|which|is|s|the|your|students?) )*"
_ID = re.compile(r"[A-Za-z]{0,3}\d{3,}|\d(?:\.\d+)?e\+\d\d")
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # no files on Windows
MOST_STUDENTS = 10_000
MOST_COLUMNS = 3_000
MOST_ROWS_ABOVE = 30  # a header
LONGEST_FILE_NAME = 40  # characters, of up to 4 bytes each


class Student(NamedTuple):
    name: str = ""
    id: str = ""
    email: str = ""

    def __str__(self) -> str:
        return self.name or self.id or self.email

    @property
    def keys(self) -> list[tuple[str, str]]:
        """The ways to know the student again, whatever the case, accents and order of names."""
        keys = {
            "id": self.id.casefold().lstrip("0"),  # a spreadsheet drops leading zeros
            "email": self.email.casefold(),
            "name": " ".join(sorted(folded(self.name).split())) or self.name,
        }
        return [(kind, key) for kind, key in keys.items() if key]

    def may_be(self, other: Student | None) -> bool:
        """False for namesakes, whose IDs, or else whose addresses, differ."""
        mine, theirs = dict(self.keys), dict(other.keys if other else ())
        shared = [kind for kind in ("id", "email") if kind in mine and kind in theirs]
        return not shared or mine[shared[0]] == theirs[shared[0]]

    def completed(self, earlier: Student | None) -> Student:
        """With what an earlier roster knew, and this one does not."""
        return Student(*(new or old for new, old in zip(self, earlier or self, strict=True)))


class Register:
    """Finds students in a list by what a form or another list says of them."""

    def __init__(self, students: Sequence[Student | None]) -> None:
        self.students = students
        self._places: dict[tuple[str, str], list[int]] = {}
        for i, student in enumerate(students):
            for key in student.keys if student else ():
                self._places.setdefault(key, []).append(i)

    def find(self, student: Student) -> list[int]:
        """The places of those whom it may mean: several if it is vague or contradicts itself."""
        # A column called Student may hold any of the three.
        keys = {*student.keys, *Student("", student.name, student.name).keys}
        found = [set(self._places[key]) for key in keys if key in self._places]
        agreed = set.intersection(*found) if found else set()
        if len(agreed) > 1:
            agreed = {i for i in agreed if str(self.students[i]) == student.name} or agreed
        return sorted(agreed or set().union(*found))


def folded(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def identity_columns(header: Iterable[Cell]) -> dict[str, int]:
    """The column of each of `first`, `last`, `name`, `id`, `email` and `variant` that is there."""
    titles = {cell.column: folded(re.split(r"[(?:\n]", cell.text)[0]) for cell in header}
    columns: dict[str, int] = {}
    for column, title in titles.items():
        if title == "id" and "completion time" in titles.values():
            continue  # Microsoft Forms numbers its responses
        for kind, pattern in _HEADERS.items():
            if re.fullmatch(f"{_POLITE}(?:{pattern})(?: on your sheet)?", title):
                columns.setdefault(kind, column)
                break
    return columns


def aligned(header: list[Cell], rows: Table) -> list[Cell]:
    """The header past R's row numbers, unless those may be the IDs of rows that are too long."""
    first = identity_columns(header[:1])
    ids_follow = all(_ID.fullmatch(cell.text) or cell.is_missing for r in rows for cell in r[1:2])
    return with_corner(header, rows) if first and ("id" not in first or ids_follow) else header


def student_in(row: Sequence[Cell], columns: Mapping[str, int]) -> Student:
    def text(kind: str) -> str:
        cell = cell_at(row, columns.get(kind, 0)).require_saved()
        is_surname = kind == "last" and cell.text == "NA"
        return "" if cell.is_missing and not is_surname else " ".join(label_text(cell.text).split())

    first, last = text("first"), text("last") or text("name")
    name = text("name") if text("name") and not first else f"{first} {last}".strip()
    return Student(name, _as_digits(text("id")), text("email"))


def _as_digits(number: str) -> str:
    """An ID that R or pandas took for a float.

    >>> [_as_digits(number) for number in ("1e+05", "1003.0", "1003,0", "1E5")]
    ['100000', '1003', '1003', '1E5']
    """
    if re.fullmatch(r"\d(?:\.\d+)?e\+\d\d", number):
        return f"{Decimal(number):f}"
    return re.sub(r"(?<=\d)[.,]0$", "", number)


def cell_at(row: Sequence[Cell], column: int) -> Cell:
    """A cell, without the apostrophe that keeps a spreadsheet from computing it."""
    cell = row[column - 1] if 0 < column <= len(row) else Cell("", row[0].row, column)
    is_guarded = cell.text.startswith("'") and cell.text.count("'") == 1
    return cell._replace(text=cell.text[1:]) if is_guarded else cell


def class_tables(path: FileName) -> dict[str, Table]:
    """The tables of a roster, or of answers."""
    tables = read_tables(path)
    rows = [row for table in tables.values() for row in table]
    if len(rows) > MOST_STUDENTS or any(len(row) > MOST_COLUMNS for row in rows):
        raise LimitError(
            f"A class may have {MOST_STUDENTS:,} rows and {MOST_COLUMNS:,} columns; split it up."
        )
    return tables


def read_roster(path: FileName) -> list[Student]:
    """A table with a header, or a plain list with one student to a line."""
    with located(str(path)):
        tables = {title: _with_words(table) for title, table in class_tables(path).items()}
        headed = {title: found for title, table in tables.items() if (found := _headed(table))}
        if len(found_in := headed or tables) > 1:
            raise FileError(f"The sheets {listed(found_in)} each hold names; keep one to a file.")
        if headed:
            return require_distinct(*headed.values())
        return require_distinct([s for table in tables.values() for s in _listed(table)])


def _with_words(table: Table) -> Table:
    """Without rules, and other lines of mere punctuation."""
    return [row for row in table if any(folded(cell.text) for cell in row)]


def _headed(table: Table) -> list[Student]:
    for i, header in enumerate(table[:MOST_ROWS_ABOVE]):
        if (columns := identity_columns(header)).keys() - {"variant"}:
            rows = [  # a header may come again on each page
                row
                for row in table[i + 1 :]
                if identity_columns(cell_at(row, j) for j in columns.values()) != columns
            ]
            columns = identity_columns(header := aligned(header, rows))
            if len(header) == 1:  # so a comma is part of the name
                rows = [[row[0]._replace(text=", ".join(c.text for c in row))] for row in rows]
            for row in rows:
                if filled(row[len(header) :]):
                    _require_in_place(student_in(row, columns), row[0].row)
            if not (students := [s for row in rows if any(s := student_in(row, columns))]):
                raise FileError("There is no student under the header; list one to a row.")
            return students
    return []


def _require_in_place(student: Student, row: int) -> None:
    """A row that is too long may end in a remark, or have a name that its comma split."""
    if student.id.isalpha() or (student.email and "@" not in student.email):
        raise FileError(
            f"row {row}: This has more cells than the header; put quotes round a name with a comma."
        )


def _listed(table: Table) -> list[Student]:
    """The students of a table without a header that we know."""
    if not table:
        return []
    header, *rows = table
    if not header[0].text and are_row_numbers([row[0] for row in rows]):  # from R or pandas
        return [_unheaded(row[1:] or row) for row in rows]
    words = [Cell(word, 1, j) for j, word in enumerate(header[0].text.split(), 1)]
    if len(identity_columns(words)) > 1:
        raise FileError(
            f"row {header[0].row}: Only spaces part the columns, and names hold spaces too; "
            "save the roster as .csv, with commas."
        )
    return [_unheaded(row) for row in table]


def _unheaded(row: Sequence[Cell]) -> Student:
    texts = [label_text(cell.require_saved().text) for cell in filled(row)]
    email = next((text for text in texts if re.fullmatch(r"\S+@\S+", text)), "")
    number = next((text for text in texts if _ID.fullmatch(text)), "")
    if len(names := [text for text in texts if text not in (email, number)]) > 2:
        raise FileError(
            f"row {row[0].row}: Cannot tell which cell is the name; "
            "add a header with Name, or with First name and Last name."
        )
    return Student(" ".join(names), _as_digits(number), email)


def require_distinct(students: list[Student]) -> list[Student]:
    if not students:
        raise FileError("The roster is empty; list one student to a line.")
    register = Register(students)
    for i, student in enumerate(students):
        if register.find(student) != [i]:
            raise FileError(
                f"'{student}' is listed twice; keep one, or tell them apart in a column called ID.",
                found=str(student),
            )
    return students


def file_names(students: Sequence[Student]) -> list[str]:
    """Names that are safe on every system, and distinct even where letter case is not.

    >>> file_names([Student("Zoë O'Neil"), Student("../x"), Student("CON"), Student("?")])
    ['Zoë-O-Neil', 'x', 'CON-', 'student']
    >>> file_names([Student("Li", "7"), Student("li", "8"), Student("Al"), Student("al")])
    ['Li-7', 'li-8', 'Al', 'al_2']
    """
    names = Counter(str(student).casefold() for student in students)
    stems, seen = [], Counter[str]()
    for student in students:
        name = str(student)[:LONGEST_FILE_NAME]
        if names[str(student).casefold()] > 1:
            name += f" {student.id or student.email}"[: LONGEST_FILE_NAME // 2]
        kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in name)
        stem = "-".join("".join(kept).split()) or "student"
        stem += "-" * bool(_DEVICES.fullmatch(stem))
        seen[key := unicodedata.normalize("NFKC", stem).casefold()] += 1
        stems.append(stem if seen[key] == 1 else f"{stem}_{seen[key]}")
    return stems
