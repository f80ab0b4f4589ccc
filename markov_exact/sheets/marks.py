"""A marked class, and its files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from markov_exact.errors import FileError, listed, located
from markov_exact.formats.endings import format_of
from markov_exact.formats.files import FileName, require_no_input, write_all
from markov_exact.formats.spreadsheets import table_contents
from markov_exact.sheets import pages, publishing, reports
from markov_exact.sheets.gradebooks import Gradebook
from markov_exact.sheets.grading import Script, graded
from markov_exact.sheets.hand_ins import read_hand_ins
from markov_exact.sheets.marks_tables import EditedMarks, marks_table, require_nothing_typed
from markov_exact.sheets.source import Source
from markov_exact.sheets.students import file_names
from markov_exact.sheets.submissions import Submissions, Wanted, read_submissions
from markov_exact.sheets.variants import Record
from markov_exact.solutions.document import Document

MIN_TO_SUSPECT = 10  # answers


@dataclass(frozen=True, repr=False)
class Marks:
    """It prints as the summary of the class."""

    source: Source
    scripts: list[Script]
    notes: list[str]
    inputs: list[Path]

    def to_data(self) -> list[dict[str, str | float]]:
        """The rows of the table of marks, by its headers."""
        header, *rows = marks_table(self.source, self.scripts)
        return [dict(zip(map(str, header), row, strict=True)) for row in rows]

    def summary(self) -> Document:
        return reports.summary_of(self.source, self.scripts, self.notes)

    def feedback(self) -> dict[str, Document]:
        """For each marked row, by the name of its file."""
        return {name: write() for name, write in self._feedback().items()}

    def _feedback(self) -> dict[str, Callable[[], Document]]:
        marked = [script for script in self.scripts if script.marks]
        names = file_names(
            [(s.student if any(s.student) else s.student._replace(name=s.name)) for s in marked]
        )
        return {
            n: partial(reports.feedback_of, self.source, s)
            for n, s in zip(names, marked, strict=True)
        }

    def save(self, path: FileName) -> list[Path]:
        """Write the marks as .csv or .xlsx, but never over a table in which you have typed."""
        require_no_input([Path(path)], self.inputs)
        require_nothing_typed(Path(path), self.source, self.scripts)
        table = marks_table(self.source, self.scripts)
        return write_all({Path(path): table_contents(table, Path(path))})

    def save_gradebook(
        self, path: FileName, *, into: FileName, column: str, replace: bool = False
    ) -> list[str]:
        """Write the exported gradebook `into` as `path`, with the totals in one column.

        A mark that is there already stays, unless you `replace` it. The notes that are returned
        name all who got no total.
        """
        require_no_input([Path(path)], [*self.inputs, Path(into)])
        book = Gradebook.read(Path(into), column)
        cells, notes = book.filled_in(self.scripts, self.source.points, replace)
        content = book.contents(cells, Path(path))
        book.require_nothing_lost(Path(path), cells)
        write_all({Path(path): content})
        return notes

    def save_summary(self, path: FileName) -> list[Path]:
        return write_all({Path(path): self.summary().contents(format_of(path))}, self.inputs)

    def save_feedback(self, path: FileName) -> list[Path]:
        """Write a file for each student: `feedback.pdf` gives `feedback/Ada-Lovelace.pdf`."""
        documents, folder, ending = self._feedback(), Path(path).with_suffix(""), Path(path).suffix
        contents = publishing.rendered(list(documents.values()), format_of(path), "feedback")
        files = {folder / (n + ending): c for n, c in zip(documents, contents, strict=True)}
        return write_all(files, self.inputs)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().html(standalone=False)


def mark_class(
    record: Record, answers: Path, edited: Path | None, named: Mapping[str, str], inputs: list[Path]
) -> Marks:
    """The first of the `inputs` is the sheet."""
    source, sheet = record.source, inputs[0]
    if answers.is_dir() or answers.suffix.lower() in (".zip", ".json"):
        submissions = read_hand_ins(answers, source)
    else:
        with located(str(sheet)):
            wordings = dict(_wordings(record))
        codes = {variant.code for variant in record.variants if variant.code}
        submissions = read_submissions(answers, Wanted(wordings, codes, record.register, named))
    edits = EditedMarks(edited, source) if edited else None
    if (
        record.variants[1:]
        and source.varies
        and not any(row.code or any(row.student) for row in submissions.rows)
    ):
        raise FileError(
            f"{answers}: No column says whose the answers are; call one Name, ID, Email or Variant."
        )
    rows = edits.corrected(submissions.rows) if edits else submissions.rows
    with located(str(sheet)):
        scripts = graded(record, rows)
    scripts = edits.applied(scripts) if edits else scripts
    notes = [*_notes(record, submissions, scripts), *(edits.notes if edits else ())]
    return Marks(source, scripts, notes, [*inputs, answers, *filter(None, [edited])])


def _wordings(record: Record) -> Iterator[tuple[str, str]]:
    for posed in record.variants[0].problems:
        with posed.problem.located():
            for part in posed.problem.parts:
                blocks = pages.question(record.source, posed, part)
                yield part.label, str(pages.document(record.source, posed, blocks))


def _notes(record: Record, submissions: Submissions, scripts: list[Script]) -> Iterator[str]:
    yield from submissions.notes
    waiting = {k for s in scripts for k, mark in s.marks.items() if mark.outcome == "open"}
    parts = [part for part in record.source.parts if part.label in waiting]
    if by_hand := [part.label for part in parts if part.is_by_hand]:
        yield f"For you to mark by hand: {listed(by_hand)}."
    read = {*submissions.rows[0].answers, *by_hand}
    if lacking := [part.label for part in parts if part.label not in read]:
        yield f"Not marked, since no header starts with its label: {listed(lacking)}."
    uncoded = [
        s for s in scripts if s.variant and s.marks and s.submission and not s.submission.code
    ]
    if record.redrawn and record.source.varies and uncoded:
        yield (
            "The variants were drawn more than once. Rows without a code are marked against the "
            "last draw, so make sure that the students had those sheets."
        )
    drawn = [part.label for p in record.source.problems if p.varies for part in p.parts]
    outcomes = Counter(script.marks[label].outcome for script in uncoded for label in drawn)
    if outcomes["wrong"] >= max(MIN_TO_SUSPECT, 3 * outcomes["right"]):
        yield (
            "Few answers to the drawn problems are right. Compare the code on a student's sheet "
            "with the one in the marks, in case the record is of another draw."
        )
