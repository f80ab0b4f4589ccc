"""Giving out variants, so that whoever has one on record keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from markov_exact.errors import QuestionError, listed
from markov_exact.sheets.students import Student
from markov_exact.sheets.variants import Record, Variant, extended


def dealt(
    record: Record, wanted: Sequence[Student | None]
) -> tuple[Record, list[Variant], list[str]]:
    """The record with all who are wanted, their variants in that order, and notes.

    None stands for a variant that is nobody's.
    """
    places, variants = _on_record(record, wanted), list(record.variants)
    for k, i in places.items():
        if student := wanted[k]:
            variants[i] = replace(variants[i], student=student.completed(variants[i].student))
    # In sorted order, so that the order of a roster decides nothing.
    new = sorted(set(range(len(wanted))) - places.keys(), key=lambda k: (wanted[k] or (), k))
    joined = [wanted[k] for k in new if wanted[k]]
    left = [v.student for i, v in enumerate(variants) if v.student and i not in places.values()]
    places |= {k: len(variants) + i for i, k in enumerate(new)}
    record, notes = extended(replace(record, variants=tuple(variants)), [wanted[k] for k in new])
    if variants and joined:
        notes.append(f"New on the roster: {listed(joined)}. All others keep their variants.")
    if joined and left:
        notes.append(
            f"No longer on the roster: {listed(left)}. Without an ID or an address, a name that is "
            "spelt anew gets a new variant; hand that out, or keep the old spelling."
        )
    return record, [record.variants[places[k]] for k in range(len(wanted))], notes


def _on_record(record: Record, wanted: Sequence[Student | None]) -> dict[int, int]:
    """The place in the record of each who has one, by their place in `wanted`."""
    register = record.register
    nameless = (i for i, student in enumerate(register.students) if student is None)
    places = dict(zip((k for k, s in enumerate(wanted) if s is None), nameless, strict=False))
    for k, student in enumerate(wanted):
        if student:
            found = [i for i in register.find(student) if student.may_be(register.students[i])]
            if len(found) > 1 or set(found) & set(places.values()):
                raise QuestionError(
                    f"Cannot tell which student on record '{student}' is; give the ID or the "
                    "address that the earlier roster had."
                )
            if found:
                places[k] = found[0]
    return places
