"""The variants of a sheet, and the record that says who was handed which.

Marking reads the drawn values from the record and never draws again. So it does not depend on
the seed, on the order of a roster, or on how this release draws.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, zip_longest
from pathlib import Path
from typing import Any, TypeGuard

from markov_exact.errors import FileError, LimitError, located
from markov_exact.formats.files import read_document, write_file
from markov_exact.limits import MAX_VARIANTS
from markov_exact.models.loose import require_known_version
from markov_exact.progress import tracked
from markov_exact.sheets.dice import Dice
from markov_exact.sheets.posing import Draw, Posed
from markov_exact.sheets.sampling import Pool, next_problems
from markov_exact.sheets.source import Source, read_source
from markov_exact.sheets.students import Register, Student
from markov_exact.solutions.phrases import counted

RECORD_VERSION = 1
RECORD_ENDING = ".variants.json"
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # they spell no word, number or date
CODE_LENGTH = 5


@dataclass(frozen=True)
class Variant:
    code: str  # empty where nothing varies
    student: Student | None
    problems: tuple[Posed, ...]


@dataclass(frozen=True)
class Record:
    source: Source
    seed: int
    variants: tuple[Variant, ...] = ()
    redrawn: bool = False  # so sheets of an earlier draw may be about

    @property
    def register(self) -> Register:
        return Register([variant.student for variant in self.variants])

    def to_data(self) -> dict[str, object]:
        variants = [
            {
                "code": variant.code,
                "student": variant.student and variant.student.to_data(),
                "draws": [
                    {"values": p.draw.values, "model": p.draw.model} for p in variant.problems
                ],
            }
            for variant in self.variants
        ]
        return {
            "version": RECORD_VERSION,
            "seed": self.seed,
            "redrawn": self.redrawn,
            "sheet": self.source.data,
            "handed_out": variants,
        }


def extended(record: Record, students: Sequence[Student | None]) -> tuple[Record, list[str]]:
    """The record with a new variant for each of these, and what the teacher should know."""
    source, variants = record.source, list(record.variants)
    if len(variants) + len(students) > MAX_VARIANTS:
        raise LimitError(f"A sheet may have {MAX_VARIANTS:,} variants; split the class.")
    varying = [i for i, problem in enumerate(source.problems) if problem.varies]
    pools = [
        Pool(source.problems[i], record.seed, source.orientation, [v.problems[i] for v in variants])
        for i in varying
    ]
    taken = {tuple(v.problems[i].draw.key for i in varying) for v in variants}
    codes = {variant.code for variant in variants}
    fixed = {
        p.number: Posed(p, Draw(), source.orientation) for p in source.problems if not p.varies
    }
    asked = str([(p.data.get("model"), p.mathematics["parts"]) for p in source.problems])
    for k in tracked(len(students), "Drawing variants"):
        drawn = next_problems(pools, taken) if pools else ()
        problems = fixed | {posed.problem.number: posed for posed in drawn}
        code = _code(asked, drawn, codes) if pools else ""
        variants.append(Variant(code, students[k], tuple(problems[n] for n in sorted(problems))))
    notes = [
        f"In {blemish.label}, {blemish.words}; no draw that was tried does better."
        for pool in pools
        for blemish in sorted(pool.unavoidable)
    ]
    notes += [
        f"Problem {pool.problem.number} has only {counted(pool.kept, 'good draw')}, "
        "so some variants share one."
        for pool in pools
        if students and len(pool.kept) < len(variants)
    ]
    return replace(record, variants=tuple(variants)), notes


def _code(asked: str, drawn: Sequence[Posed], used: set[str]) -> str:
    """It depends on the questions, so that a code from another sheet or draw fits no variant."""
    dice = Dice(asked, [posed.draw.key for posed in drawn])
    while (code := "".join(dice.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))) in used:
        pass
    used.add(code)
    return code


def difference(old: Source, new: Source) -> str | None:
    """The first change that bears on the answers."""
    for before, after in zip_longest(old.problems, new.problems):
        if not (before and after):
            return "the number of problems has changed"
        for what, value in before.mathematics.items():
            if after.mathematics[what] != value:
                verb = "has" if what == "model" else "have"
                return f"the {what} of problem {after.number} {verb} changed"
    return None


def is_record(data: object) -> TypeGuard[Mapping[str, object]]:
    return isinstance(data, Mapping) and "handed_out" in data


def read_record(path: Path) -> Record:
    with located(str(path)):
        return record_from_data(read_document(path))


def record_from_data(data: Any) -> Record:
    try:
        require_known_version(data, RECORD_VERSION)
        source = read_source(data["sheet"], None)
        variants = [
            (
                own["code"],
                own["student"] and Student.from_data(own["student"]),
                [Draw(**d) for d in own["draws"]],
            )
            for own in data["handed_out"]
        ]
        return Record(source, int(data["seed"]), _posed(source, variants), data["redrawn"])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise FileError("This record of the variants is damaged; restore it from a copy.") from None


def reworded(record: Record, source: Source) -> Record:
    """The same draws, with the words and points of a sheet that has no `difference`."""
    variants = [(v.code, v.student, [p.draw for p in v.problems]) for v in record.variants]
    return replace(record, source=source, variants=_posed(source, variants))


def _posed(
    source: Source, variants: Sequence[tuple[str, Student | None, Sequence[Draw]]]
) -> tuple[Variant, ...]:
    shared: dict[tuple[int, str], Posed] = {}  # so that each is solved once
    return tuple(
        Variant(
            code,
            student,
            tuple(
                shared.setdefault((p.number, draw.key), Posed(p, draw, source.orientation))
                for p, draw in zip(source.problems, draws, strict=True)
            ),
        )
        for code, student, draws in variants
    )


def keep_old_record(path: Path) -> Path:
    """Copy the record to a name that is free."""
    names = (path.with_suffix(f".old{i}.json") for i in count(1))
    write_file(kept := next(name for name in names if not name.exists()), path.read_bytes())
    return kept
