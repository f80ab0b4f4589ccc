"""Who is who: knowing a student again, and naming their files."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markov_exact.errors import FileError

_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # no files on Windows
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
            "name": " ".join(sorted(bare_words(self.name).split())) or self.name,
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


def bare_words(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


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
