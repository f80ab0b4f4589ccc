"""A sheet file, and the variants of it that go out to a class."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from markov_exact.errors import FileError, QuestionError, listed, located
from markov_exact.formats.endings import FORMATS, format_of
from markov_exact.formats.files import (
    FileName,
    document_contents,
    read_document,
    require_new,
    require_no_input,
    write_all,
)
from markov_exact.formats.spreadsheets import table_contents
from markov_exact.limits import MAX_VARIANTS
from markov_exact.models.loose import read_choice
from markov_exact.sheets import pages, publishing
from markov_exact.sheets.copies import DOCUMENTS, Copy
from markov_exact.sheets.dealing import dealt
from markov_exact.sheets.fields import read_integer
from markov_exact.sheets.marks import Marks, mark_class
from markov_exact.sheets.reports import identity_table
from markov_exact.sheets.rosters import read_roster
from markov_exact.sheets.source import read_source
from markov_exact.sheets.students import Student, file_names, require_distinct
from markov_exact.sheets.variants import (
    RECORD_ENDING,
    Record,
    Variant,
    difference,
    extended,
    is_record,
    keep_old_record,
    read_record,
    reworded,
)
from markov_exact.solutions.blocks import PageBreak
from markov_exact.solutions.document import Document
from markov_exact.solutions.render.pdf import bound


class Sheet:
    """A sheet file. The record of its variants is kept beside it, and may be read in its place."""

    def __init__(self, path: FileName) -> None:
        self.path = Path(path)
        with located(str(path)):
            data = read_document(path)
            self.source = read_source(
                data.get("sheet") if is_record(data) else data, self.path.parent
            )
        beside = self.path.with_name(self.path.stem + RECORD_ENDING)
        self.record_path = self.path if is_record(data) else beside

    def __repr__(self) -> str:
        return f"<Sheet '{self.source.title}' with {listed(p.label for p in self.source.parts)}>"

    @property
    def files(self) -> list[Path]:
        return [self.path, self.record_path, *(p.file for p in self.source.problems if p.file)]

    def hand_out(
        self,
        roster: FileName | Iterable[str] | None = None,
        *,
        variants: int | None = None,
        seed: int | None = None,
        redraw: bool = False,
    ) -> Handout:
        """A copy for each student of a roster (a file or a list of names), or so many variants.

        Whoever is on record keeps their variant, unless you `redraw`. With neither a roster nor a
        number, these are the copies on record, or else one sample. Nothing is written yet.
        """
        if roster is not None and variants is not None:
            raise QuestionError("Give a roster or a number of variants, not both.")
        inputs, wanted = self.files, list[Student | None]()
        passed: list[str] = []
        if isinstance(roster, str | PathLike):
            inputs, wanted = [*inputs, Path(roster)], [*read_roster(roster, passed)]
        elif roster is not None:
            wanted = [*require_distinct([Student(str(name).strip()) for name in roster])]
        elif variants is not None:
            with located("variants"):
                wanted = [None] * read_integer(variants, 1, MAX_VARIANTS)
            if not self.source.varies:
                raise QuestionError(
                    f"{self.path}: Nothing varies; give a problem `vary` or `generate`."
                )
        old = read_record(self.record_path) if self.record_path.exists() else None
        if old and not wanted:
            wanted = [variant.student for variant in old.variants]
        record = self._continued(old, seed, redraw)
        with located(str(self.path)):
            record, chosen, notes = dealt(record, wanted or [None])
        if not wanted and self.source.varies:
            chosen = [replace(chosen[0], code="SAMPLE")]
            notes = ["This is a sample. To hand sheets out, give a roster or a number of variants."]
        copies = tuple(Copy(self.source, variant, str(self.path)) for variant in chosen)
        return Handout(self, record if wanted else None, copies, passed + notes, inputs, redraw)

    def _continued(self, old: Record | None, seed: int | None, redraw: bool) -> Record:
        if old is None or redraw:
            kept = old.seed if old else 0
            return Record(self.source, kept if seed is None else seed, redrawn=old is not None)
        change = difference(old.source, self.source)
        if not change and seed not in (None, old.seed):
            change = f"the seed has changed from {old.seed} to {seed}"
        if change:
            raise FileError(
                f"{self.path}: Since the variants in {self.record_path.name} were drawn, {change}. "
                "If no student has them yet, add --redraw; otherwise undo the change."
            )
        return reworded(old, self.source)

    def grade(
        self,
        answers: FileName,
        *,
        marks: FileName | None = None,
        read: Mapping[str, str] | None = None,
    ) -> Marks:
        """Mark a table of answers, or a folder or zip of hand-in files, each by its own variant.

        `marks` is an earlier table of marks that you have edited. `read` names columns of the
        answers by title or letter, as in `{"1a": "F", "name": "Who are you?"}`.
        """
        if not self.record_path.exists():
            if self.source.varies:
                raise FileError(
                    f"{self.path}: There is no record of who got which variant. Put "
                    f"{self.record_path.name}, which was written with the sheets, beside this file."
                )
            record, _ = extended(Record(self.source, 0), [None])
        elif change := difference((old := read_record(self.record_path)).source, self.source):
            raise FileError(
                f"{self.path}: Since the sheets were handed out, {change}. Undo that, or give "
                f"{self.record_path} in place of the sheet, to mark what was handed out."
            )
        else:
            record = reworded(old, self.source)
        named = {key.strip().lower(): title for key, title in (read or {}).items()}
        return mark_class(record, Path(answers), Path(marks) if marks else None, named, self.files)


@dataclass(repr=False)
class Handout:
    """The copies for a class. Saving them also saves the record that marking needs."""

    sheet: Sheet
    record: Record | None  # None for a sample, and for a fixed sheet without a roster
    copies: tuple[Copy, ...]
    notes: list[str]
    inputs: list[Path]
    replaces_record: bool

    def __len__(self) -> int:
        return len(self.copies)

    def __iter__(self) -> Iterator[Copy]:
        return iter(self.copies)

    def __getitem__(self, position: int) -> Copy:
        return self.copies[position]

    def __repr__(self) -> str:
        return f"<Handout for {listed(copy.student or copy.code or 'all' for copy in self)}>"

    def document(self, which: str = "sheet") -> Document:
        """The sheets, the solutions or the keys of all, as one document."""
        if len(self) == 1:
            return self[0].document(which)
        if which != "key":
            blocks = [block for copy in self for block in (PageBreak(), copy.document(which))]
            return Document("", tuple(blocks[1:]))
        with located(str(self.sheet.path)):
            variants = [copy.variant for copy in self]
            return pages.class_key(self.sheet.source, variants, [*map(str, self._holders())])

    def _holders(self) -> list[Student]:
        """A variant that is nobody's has a number."""
        width = len(str(len(self)))
        return [
            c.variant.student or Student(f"Variant {i:0{width}}") for i, c in enumerate(self, 1)
        ]

    def save(self, path: FileName, only: str | None = None) -> list[Path]:
        """Write the sheets as `path`, and beside it the solutions and the key, or `only` one.

        A class also gets a folder with each student's sheet, and one with each one's solutions.
        A .xml file is for Moodle, and a .json file for the web page. The paths are returned.
        """
        path = Path(path)
        format = format_of(path, FORMATS | {".xml": "moodle", ".json": "page"})
        if format == "moodle":
            files = {path: self._moodle()}
        elif format == "page":
            files = dict(self._for_the_page(path))
        else:
            kinds = [read_choice(only, list(DOCUMENTS), "document")] if only else DOCUMENTS
            files = {p: content for k in kinds for p, content in self._files(k, path, format)}
        require_no_input(files, self.inputs)
        return [*self.save_record(), *write_all(files)]

    def _files(self, which: str, path: Path, format: str) -> Iterator[tuple[Path, bytes]]:
        path = path if which == "sheet" else path.with_stem(f"{path.stem}-{which}")
        if which == "key" or len(self) == 1:
            yield path, self.document(which).contents(format)
            return
        documents = [partial(c.document, which) for c in self]
        contents = publishing.rendered(documents, format, which.removesuffix("s") + "s")
        for name, content in zip(file_names(self._holders()), contents, strict=True):
            yield path.with_suffix("") / (name + path.suffix), content
        if which == "sheet":
            yield path, bound(contents) if format == "pdf" else self.document().contents(format)

    def _for_the_page(self, path: Path) -> Iterator[tuple[Path, bytes]]:
        """One file with all variants and no names, and one for each student with theirs alone."""

        def contents(variants: Iterable[Variant]) -> bytes:
            return document_contents(Record(self.sheet.source, 0, (*variants,)).to_data(), path)

        if self.sheet.record_path.resolve() == path.resolve():
            raise FileError(f"{path} is the name of the record; choose another.")
        yield path, contents({c.code: replace(c.variant, student=None) for c in self}.values())
        for name, copy in zip(file_names(self._holders()), self, strict=True):
            if copy.student:
                yield path.with_suffix("") / (name + path.suffix), contents([copy.variant])

    def _moodle(self) -> bytes:
        from markov_exact.sheets.moodle import moodle_xml  # which loads latex2mathml

        with located(str(self.sheet.path)):
            content, unmarked = moodle_xml(self.sheet.source, [copy.variant for copy in self])
        if unmarked:
            self.notes.append(f"Moodle will show {listed(unmarked)}, but cannot mark that.")
        return content

    def save_template(self, path: FileName) -> list[Path]:
        """Write a blank .csv or .xlsx table for the answers. An existing file is left alone."""
        require_new(path := Path(path))
        variants = [copy.variant for copy in self] if self.record else []
        header, *rows = identity_table(
            [v.student or Student() for v in variants], [v.code for v in variants]
        )
        labels = [part.label for part in self.sheet.source.parts]
        table = [header + labels, *(row + [""] * len(labels) for row in rows)]
        content = table_contents(table, path)
        return [*self.save_record(), *write_all({path: content})]

    def save_record(self) -> list[Path]:
        """Write only the record, if it has changed, for documents that you hand out yourself."""
        if self.record is None:
            return []
        path = self.sheet.record_path
        contents = document_contents(self.record.to_data(), path)
        if path.is_file() and path.read_bytes() == contents:
            return []
        if self.replaces_record and path.exists():
            kept = keep_old_record(path)
            self.notes.append(
                f"The earlier variants are kept in {kept}; sheets with them are void."
            )
        self.replaces_record = False
        return write_all({path: contents})
