"""The small file that a student saves from the web page, and a folder or zip of those."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from markov_exact.errors import FileError, LimitError, MarkovError, listed, located
from markov_exact.formats.documents import parse_json
from markov_exact.formats.tables import Cell
from markov_exact.formats.typed import as_typed
from markov_exact.limits import MAX_HAND_IN_BYTES, MAX_STUDENTS
from markov_exact.models.loose import require_known_version
from markov_exact.notation.matching import bare_words
from markov_exact.sheets.source import Source
from markov_exact.sheets.students import Student
from markov_exact.sheets.submissions import Submission, Submissions, as_code

HAND_IN_VERSION = 1


def hand_in_text(title: str, student: Student, code: str, answers: Mapping[str, str]) -> str:
    data = {
        "version": HAND_IN_VERSION,
        "sheet": title,
        "student": student.to_data(),
        "variant": code,
        "answers": dict(answers),
    }
    text = json.dumps(data, indent=1) + "\n"
    if len(text) > MAX_HAND_IN_BYTES:
        raise LimitError(
            f"The answers may fill {MAX_HAND_IN_BYTES // 1000} kB; shorten the longest."
        )
    return text


def read_hand_ins(path: Path, source: Source) -> Submissions:
    """Course systems rename files and put them in folders, so only the content counts."""
    rows, others = list[Submission](), list[str]()
    with located(str(path)):
        for name, content in _files(path):
            if len(rows) + len(others) >= MAX_STUDENTS:
                raise LimitError(f"A class may have {MAX_STUDENTS:,} files; split it up.")
            if row := _submission(name, content, source):
                rows.append(row)
            else:
                others.append(name)
        if not rows:
            raise FileError("No file here is one that the page saved; check what was downloaded.")
    unread = f"Not read, since the page did not save them so: {listed(others, len(others))}."
    return Submissions(rows, [unread] * bool(others))


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    """The start of each, which is all of a hand-in file."""
    try:
        if path.suffix.lower() == ".zip" and not path.is_dir():
            with ZipFile(path) as archive:
                for part in sorted(archive.infolist(), key=lambda part: part.filename):
                    if not (part.is_dir() or _is_hidden(part.filename)):
                        yield part.filename, archive.open(part).read(MAX_HAND_IN_BYTES)
            return
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            name = file.relative_to(path).as_posix() if path.is_dir() else file.name
            if not _is_hidden(name):
                with file.open("rb") as opened:
                    yield name, opened.read(MAX_HAND_IN_BYTES)
    except Exception as error:  # a damaged archive fails in zipfile, zlib or the system
        raise FileError(f"This cannot be read ({error}); download it again.") from None


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in name.split("/"))


def _submission(name: str, content: bytes, source: Source) -> Submission | None:
    with suppress(MarkovError, ValueError, TypeError, LookupError, AttributeError):
        if not isinstance(data := parse_json(content.decode("utf-8-sig")), dict):
            return None
        require_known_version(data, HAND_IN_VERSION)
        student, code = Student.from_data(data["student"]), as_code(data["variant"])
        given = {label: as_typed(text).strip() for label, text in data["answers"].items()}
        answers = {part.label: Cell(given.get(part.label, ""), 0, 0) for part in source.parts}
        # A code belongs to one sheet, whatever that is called now.
        is_foreign = not code and bare_words(data["sheet"]) != bare_words(source.title)
        if is_foreign or given.keys() - answers.keys():
            fault = f"It answers another sheet, called '{data['sheet'][:80]}'"
            return Submission(name, student, code, answers, fault)
        return Submission(name, student, code, answers)
    return None
