"""Tables with a row for each student: the columns that say who it is, and the rows of nobody."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TypeAlias

from markov_exact.errors import LimitError, listed
from markov_exact.formats.files import FileName, read_tables
from markov_exact.formats.tables import Cell, Table, with_corner
from markov_exact.formats.totals import is_total_of, names_a_total
from markov_exact.limits import MAX_CLASS_COLUMNS, MAX_STUDENTS
from markov_exact.notation.labels import label_text
from markov_exact.notation.matching import bare_words
from markov_exact.sheets.students import Student

Columns: TypeAlias = Mapping[str, Sequence[int]]  # for each of the `IDENTITIES` that is there

IDENTITIES = {
    "first": "first ?names?|given names?|forenames?|vorname|prenom|nombre",
    "last": "last ?name|family name|surname|nachname|nom de famille|apellidos?",
    "name": "(?:full )?names?(?: and surname)?|students?|pupils?|nom(?: complet)?|nombre completo",
    "id": "(?:s|sis ?|sis user |org ?defined ?)?id(?: number| nummer)?|matrikelnummer"
    "|(?:matriculation|candidate|roll|student) (?:number|no)|numero (?:d identification|de id)",
    "login": "user ?name|(?:sis )?login(?: id)?|(?:user|net|integration) ?id"
    "|(?:anmelde|benutzer|nutzer)name|nom d utilisateur|nombre de usuario",
    "email": "e ?mail(?: address| adresse)?|adresse (?:e ?mail|de messagerie|de courriel)"
    "|(?:direccion de )?correo(?: electronico)?",
    "variant": "(?:variante?|sheet)(?: code)?|code",
}
_POLITE = (
    r"(?:(?:\d+|please|enter|type|write|what|which|is|s|the|your|students?"
    r"|deine?|ihre?|votre|ton|tu|su) )*"
)
LIKE_AN_ID = re.compile(r"[A-Za-z]{0,3}\d{3,}|\d(?:\.\d+)?e\+\d\d")
_SUMMARY = re.compile(
    r"(?:(?:class|overall|grand|group) )?(?:totals?|sums?|averages?|avg|mean|median|maximum"
    r"|minimum|count|std dev|standard deviation|summe|gesamt|mittelwert|durchschnitt|moyenne"
    r"|promedio)(?: (?:marks?|scores?|points|students))?(?: \d+)?|points possible|max points|out of"
)
_COUNT = re.compile("total|count|gesamt")
MAX_ROWS_ABOVE = 30  # a header


def identity_columns(header: Iterable[Cell]) -> dict[str, list[int]]:
    """The columns that say who a row is. The school's own ID comes before a system's."""
    columns: dict[str, list[int]] = {}
    for cell in sorted(header, key=lambda cell: not cell.text.lower().startswith("sis")):
        title = bare_words(re.split(r"[(?:\n]", cell.text)[0])
        for kind, pattern in IDENTITIES.items():
            # A form puts a digit after a title that it has already.
            if re.fullmatch(rf"{_POLITE}(?:{pattern})\d?(?: on your sheet)?", title):
                columns.setdefault(kind, []).append(cell.column)
                break
    return columns


def aligned(header: list[Cell], rows: Table) -> list[Cell]:
    """The header past R's row numbers, unless those may be the IDs of rows that are too long."""
    first = identity_columns(header[:1])
    ids_follow = all(
        LIKE_AN_ID.fullmatch(cell.text) or cell.is_missing for r in rows for cell in r[1:2]
    )
    return with_corner(header, rows) if first and ("id" not in first or ids_follow) else header


def texts_in(row: Sequence[Cell], columns: Columns, kind: str) -> list[str]:
    cells = (cell_at(row, j).require_saved() for j in columns.get(kind, ()))
    given = (c for c in cells if not c.is_missing or (kind, c.text) == ("last", "NA"))
    return [" ".join(label_text(cell.text).split()) for cell in given]


def student_in(row: Sequence[Cell], columns: Columns) -> Student:
    first, name, last = (
        next(iter(texts_in(row, columns, kind)), "") for kind in ("first", "name", "last")
    )
    if first:
        name = f"{first} {last or name}".strip()
    elif not set(bare_words(last).split()) <= set(bare_words(name).split()):  # Name, Surname
        name = f"{name} {last}".strip()
    # Brightspace puts # before each.
    numbers, logins = (
        [own for text in texts_in(row, columns, kind) if (own := as_digits(text.lstrip("#")))]
        for kind in ("id", "login")
    )
    ids = numbers + [login for login in logins if "@" not in login]
    emails = texts_in(row, columns, "email") + [login for login in logins if "@" in login]
    return Student(name, "".join(ids[:1]), "".join(emails[:1]), (*ids[1:], *emails[1:]))


def students_rows(
    header: Sequence[Cell],
    rows: Table,
    columns: Columns,
    is_nobody: Callable[[list[Cell]], bool] = lambda _: False,
) -> tuple[Table, list[str]]:
    """The rows of students, and a note on the others. A label such as Total may tell nobody's."""
    titles = {bare_words(cell.text) for cell in header}
    is_canvas = bool(titles & {"sis login id", "section id"})
    kept: Table = []
    passed = []
    for row in rows:
        label = next((cell.text for cell in row if is_summary(cell.text)), "")
        if label and (_is_total(row, columns, kept) or is_nobody(row)):
            passed.append(f"row {row[0].row} ({label})")
        elif is_canvas and _is_test_student(student_in(row, columns)):
            passed.append(f"row {row[0].row} (Canvas's test student)")
        else:
            kept.append(row)
    return kept, [f"Skipped, as not students: {listed(passed)}."] * bool(passed)


def _is_test_student(student: Student) -> bool:
    """Its name is translated, but its login is always a long random number."""
    has_random_login = any(re.fullmatch("[0-9a-f]{40}", alias) for alias in student.aliases)
    is_called_so = student.name in ("Student, Test", "Test Student")
    return has_random_login or (is_called_so and not student.email and len(student.aliases) < 2)


def is_summary(text: str) -> bool:
    return bool(_SUMMARY.fullmatch(bare_words(text)))


def _is_total(row: Sequence[Cell], columns: Columns, above: Table) -> bool:
    """People are called Sum and Mean too, so such a word alone makes no total."""
    own = {j for kind in columns.values() for j in kind}
    cells = [cell for cell in row if not cell.is_missing and bare_words(cell.text)]
    labels = (c for i, c in enumerate(cells) if (not i or c.column in own) and is_summary(c.text))
    if not (label := next(labels, None)):
        return False
    rest = [cell for cell in cells if cell is not label]
    for cell in (cell for cell in rest if cell.column in own and not cell.is_unsaved):
        # It is an ID, unless it counts the students or, being long, adds up theirs.
        is_telling = _COUNT.match(bare_words(label.text)) and cell.text == str(len(above))
        is_long = LIKE_AN_ID.fullmatch(cell.text) and above[1:]
        if not (is_telling or (is_long and _sums_up(cell, above, label))):
            return False
    if not label.text.isalpha() or label.column not in own:  # it is nobody's name
        return True
    figures = [cell for cell in rest if not cell.is_unsaved]
    if not all(_sums_up(cell, above, label) for cell in figures):
        return False
    # What another student has typed too is likelier an answer.
    return any(all(cell_at(r, cell.column).text != cell.text for r in above) for cell in rest)


def _sums_up(cell: Cell, above: Table, label: Cell) -> bool:
    """Whether the cell holds what its label says of the column above."""
    cells = [own for row in above if not (own := cell_at(row, cell.column)).is_missing]
    if _COUNT.match(bare_words(label.text)) and cell.text in (str(len(above)), str(len(cells))):
        return True
    return is_total_of(cell, cells, label) if names_a_total(label) and cells else False


def as_digits(number: str) -> str:
    """An ID that R or pandas took for a float.

    >>> [as_digits(number) for number in ("1e+05", "1003.0", "1003,0", "1E5")]
    ['100000', '1003', '1003', '1E5']
    """
    if re.fullmatch(r"\d(?:\.\d+)?e\+\d\d", number):
        return f"{Decimal(number):f}"
    return re.sub(r"(?<=\d)[.,]0$", "", number)


def cell_at(row: Sequence[Cell], column: int) -> Cell:
    """A cell, without the apostrophe that keeps a spreadsheet from computing it."""
    cell = row[column - 1] if 0 < column <= len(row) else Cell("", row[0].row, column)
    is_guarded = re.match(r"'(?:\s*[-=+@]|[^']*$)", cell.text)
    return cell._replace(text=cell.text[1:]) if is_guarded else cell


def mostly(is_so: Callable[[str], object], header: Iterable[Cell], rows: Table) -> set[int]:
    """The columns under these titles in which most of the texts are so."""
    texts = {
        c.column: [text for row in rows if (text := cell_at(row, c.column).text)] for c in header
    }
    return {j for j, own in texts.items() if 2 * sum(map(bool, map(is_so, own))) > len(own)}


def class_tables(path: FileName) -> dict[str, Table]:
    """The tables of a roster, a gradebook, answers or marks."""
    tables = read_tables(path)
    rows = [row for table in tables.values() for row in table]
    if len(rows) > MAX_STUDENTS or any(len(row) > MAX_CLASS_COLUMNS for row in rows):
        raise LimitError(
            f"A class may have {MAX_STUDENTS:,} rows and {MAX_CLASS_COLUMNS:,} columns; "
            "split it up."
        )
    return tables
