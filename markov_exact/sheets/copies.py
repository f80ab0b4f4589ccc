"""One student's copy of a sheet: to print, to practise on, and to hand in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from markov_exact.api.answer import Answer
from markov_exact.errors import QuestionError, located, unknown_name
from markov_exact.formats.documents import parse_json, parse_yaml
from markov_exact.formats.tables import Cell
from markov_exact.formats.typed import as_typed
from markov_exact.limits import MAX_VARIANTS
from markov_exact.marking import Marker, Verdict
from markov_exact.marking.transcript import transcript
from markov_exact.models.loose import read_choice
from markov_exact.sheets import pages
from markov_exact.sheets.grading import marks_of
from markov_exact.sheets.hand_ins import hand_in_text
from markov_exact.sheets.posing import Posed
from markov_exact.sheets.source import Part, Source, read_source
from markov_exact.sheets.students import Student, file_names
from markov_exact.sheets.submissions import as_code
from markov_exact.sheets.variants import Record, Variant, extended, is_record, record_from_data
from markov_exact.solutions.document import Document

DOCUMENTS = {"sheet": pages.sheet_of, "solutions": pages.solutions_of, "key": pages.key_of}


@dataclass(frozen=True, repr=False)
class PartOfCopy:
    source: Source
    posed: Posed
    part: Part

    @property
    def label(self) -> str:
        return self.part.label

    @property
    def points(self) -> float:
        return float(self.part.points)

    @property
    def is_by_hand(self) -> bool:
        return self.part.is_by_hand

    @property
    def question(self) -> Document:
        with self.posed.problem.located():
            blocks = pages.question_with_precision(self.source, self.posed, self.part)
            return pages.document(self.source, self.posed, blocks)

    def solution(self) -> Document:
        with self.posed.problem.located():
            steps = next(s for p, s in pages.solutions(self.source, self.posed) if p is self.part)
            return pages.document(self.source, self.posed, steps)

    def __repr__(self) -> str:
        return f"<Part {self.label}>"


class ProblemOfCopy(NamedTuple):
    title: str
    setting: Document  # the teacher's text, the model and its diagram
    parts: list[PartOfCopy]


@dataclass(frozen=True, repr=False)
class Copy:
    """What one student is given."""

    source: Source
    variant: Variant
    origin: str  # of the sheet, for errors

    @property
    def title(self) -> str:
        return self.source.title

    @property
    def student(self) -> str:
        return str(self.variant.student or "")

    @property
    def code(self) -> str:
        return self.variant.code

    @property
    def answers(self) -> dict[str, Answer]:
        """By the label of each part, such as "2b"."""
        return {k: Answer(r) for posed in self.variant.problems for k, r in posed.results.items()}

    @property
    def problems(self) -> list[ProblemOfCopy]:
        found = []
        for posed in self.variant.problems:
            with posed.problem.located():
                setting = pages.document(self.source, posed, pages.setting(self.source, posed))
            parts = [PartOfCopy(self.source, posed, part) for part in posed.problem.parts]
            found.append(ProblemOfCopy(pages.heading(posed), setting, parts))
        return found

    def introduction(self) -> Document:
        return Document("", tuple(pages.introduction(self.source)))

    def document(self, which: str = "sheet") -> Document:
        """The "sheet", the "solutions" or the "key"."""
        write = DOCUMENTS[read_choice(which, list(DOCUMENTS), "document")]
        with located(self.origin):
            return write(self.source, self.variant)

    def check(self, label: str, answers: Mapping[str, str], *, hint: bool = False) -> Verdict:
        """The verdict on one of the `answers`, as in grading: the earlier ones are followed."""
        given = self._given({label: "", **answers})
        posed, markers = self._markers(label)
        cells = {key: Cell(text, 0, 0) for key, text in given.items()}
        marks = marks_of(posed, markers, cells, self.source)
        verdict = next(mark.verdict for key, mark in marks if key == label)
        verdict = markers[label].check(given[label]) if verdict is None else verdict
        return verdict.as_hint() if hint else verdict

    def reading(self, label: str, text: str) -> Document:
        """How an answer to one part is read, with nothing about whether it is right."""
        return transcript(self._markers(label)[1][label], self._given({label: text})[label])

    def _markers(self, label: str) -> tuple[Posed, dict[str, Marker]]:
        self._given({label: ""})
        posed = self.variant.problems[int(label[:-1]) - 1]
        if label not in (markers := posed.markers()):
            raise QuestionError(f"Part {label} is marked by hand, so it cannot be checked.")
        return posed, markers

    def hand_in(self, answers: Mapping[str, str], student: str = "") -> tuple[str, str]:
        """The name and the text of a file for `grade`. Give a `student` if the copy has none."""
        who = self.variant.student or Student(as_typed(student).strip())
        if not any(who):
            raise QuestionError("Give your name, to say whose answers these are.")
        (name,) = file_names([Student(f"{self.title[:15]} {who}")])
        return f"{name}.json", hand_in_text(self.title, who, self.code, self._given(answers))

    def _given(self, answers: Mapping[str, str]) -> dict[str, str]:
        labels = [part.label for part in self.source.parts]
        for label in answers.keys() - labels:
            raise unknown_name("part", label, labels)
        return {label: as_typed(answers.get(label, "")).strip() for label in labels}

    def __repr__(self) -> str:
        return f"<Copy {' '.join(filter(None, [self.code, self.student]))}>"


def copy_in(text: str, variant: int | str | None) -> Copy:
    """A sheet without a record is drawn as `sheet --variants N` draws it."""
    is_json = text.lstrip().startswith(('{"', "{\n"))
    data = (parse_json if is_json else parse_yaml)(as_typed(text))
    wanted = "" if variant is None else str(variant).strip()
    number = int(wanted) if wanted.isdecimal() and len(wanted) < 9 else 0
    if is_record(data):
        record = record_from_data(data)
    elif (source := read_source(data, None)).varies and not 1 <= number <= MAX_VARIANTS:
        raise QuestionError(f"This sheet has variants; give a number from 1 to {MAX_VARIANTS:,}.")
    else:
        record, _ = extended(Record(source, 0), [None] * (number if source.varies else 1))
        return Copy(source, record.variants[-1], "the sheet")
    variants = record.variants
    found = [v for v in variants if v.code and v.code == as_code(wanted)]
    if not isinstance(variant, int):
        found = found or [variants[i] for i in record.register.find(Student(wanted))]
    if not found and 1 <= number <= len(variants):
        found = [variants[number - 1]]
    if not found and len(variants) == 1 and not (wanted and variants[0].code):
        found = [variants[0]]
    if len(found) != 1:
        unknown = f"No single variant is that of '{wanted[:60]}'" if wanted else "The sheet varies"
        raise QuestionError(f"{unknown}; give the code or the number of yours.")
    return Copy(record.source, found[0], "the sheet")
