"""A marked class as feedback for each student, and as a summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import shorten

from markov_exact.algebra.scalars import ZERO
from markov_exact.marking.codes import KINDS
from markov_exact.sheets import pages
from markov_exact.sheets.grading import Mark, Outcome, Script, entries_right
from markov_exact.sheets.pages import counted_points, points_text
from markov_exact.sheets.source import Part, Source
from markov_exact.sheets.students import Student, naming
from markov_exact.sheets.variants import Variant
from markov_exact.solutions.blocks import Block, Figure, Heading, Strong, bullets, say, table
from markov_exact.solutions.document import Document
from markov_exact.solutions.phrases import counted

OPEN = "?"
MAX_MISTAKES = 10
LONGEST_QUOTE = 400
_OUTCOMES: dict[Outcome, str] = {
    "right": "Right",
    "follows": "Follows",
    "partly": "Partly",
    "wrong": "Wrong",
    "blank": "Blank",
    "by hand": "By hand",
    "open": "To check",
}
_RARE = ("partly", "by hand")


def identity_table(students: Sequence[Student], codes: Sequence[str]) -> list[list[str]]:
    """The columns Name, and ID, Email and Variant where anybody has one."""
    rows = [
        ["Name", "ID", "Email", "Variant"],
        *([s.name, s.id, s.email, c] for s, c in zip(students, codes, strict=True)),
    ]
    kept = [j for j in range(4) if j == 0 or any(row[j] for row in rows[1:])]
    return [[row[j] for j in kept] for row in rows]


def total_text(script: Script) -> str:
    if not script.marks:
        return "" if script.is_absent else OPEN
    return points_text(script.total) + ("" if script.is_settled else f" + {OPEN}")


def to_check(script: Script) -> Iterator[str]:
    is_done = script.is_settled and script.edits.marks
    yield from (r for r in script.remarks if not (is_done and r.startswith("Not marked.")))
    for label, mark in script.marks.items():
        if mark.outcome == "open" and mark.reason and script.submission:
            cell = script.submission.answers[label]
            place = f" (cell {cell.name})" if cell.row else ""
            yield f"{label}{place} reads '{_quoted(mark.answer, 80)}'. {mark.reason}"


def _quoted(answer: str, most: int = LONGEST_QUOTE) -> str:
    line = " ".join(answer.replace("\n", " ; ").split())
    return line if len(line) <= most else line[:most] + "…"


def feedback_of(source: Source, script: Script) -> Document:
    def marked(part: Part) -> tuple[list[Block], str]:
        mark = script.marks[part.label]
        earned = OPEN if mark.points is None else points_text(mark.points)
        steps = [*_judgement(mark), *_comments(script, part.label)]
        return steps, f"Part {part.label}: {earned} of {counted_points(part.points)}"

    variant = replace(script.variant or Variant("", None, ()), student=script.student)
    blocks = [*pages.addressed(variant, f"{total_text(script)} of {counted_points(source.points)}")]
    if "Total" in script.edits.marks:
        blocks.append(say("Your teacher gave this total."))
    blocks += _comments(script)
    for posed in variant.problems:
        with posed.problem.located():
            own = [b for b in pages.setting(source, posed) if not isinstance(b, Figure)]
            for part in posed.problem.parts:
                steps, title = marked(part)
                asked = pages.question(source, posed, part)
                own.append(pages.section(source, posed, [*asked, *steps], title))
            blocks.append(pages.section(source, posed, own, pages.heading(posed)))
    if not variant.problems:  # so the questions are not known, and all marks are the teacher's
        blocks += [Document(title, tuple(steps)) for steps, title in map(marked, source.parts)]
    return Document(pages.titled(source, "Feedback"), tuple(blocks))


def _comments(script: Script, label: str = "") -> list[Block]:
    return [say("**Comment:** {}", " ".join(text.split())) for text in script.edits.comments(label)]


def _judgement(mark: Mark) -> Iterator[Block]:
    if mark.answer:
        yield say("**Your answer:** {}", _quoted(mark.answer))
    if mark.outcome == "by hand":
        yield say("Your teacher gave this mark.")
    elif mark.verdict is not None and mark.outcome != "open":
        yield mark.verdict.document()
        if mark.outcome == "partly":
            yield say("You have {} of {} entries right.", *entries_right(mark))
    elif mark.outcome == "blank":
        yield say("No answer was given.")
    else:
        yield say("Your teacher will mark this part.")


def summary_of(source: Source, scripts: Sequence[Script], notes: Sequence[str]) -> Document:
    marked = [script for script in scripts if script.marks]
    blocks = [*_overview(source, scripts), *(say("{}", note) for note in notes)]
    if marked:
        met = {mark.outcome for script in marked for mark in script.marks.values()}
        shown = [outcome for outcome in _OUTCOMES if outcome in met or outcome not in _RARE]
        rows = (_part_row([s.marks[part.label] for s in marked], shown) for part in source.parts)
        blocks.append(table(["Part", "Points", "Mean", *(_OUTCOMES[o] for o in shown)], rows))
    made = Counter(
        (m.part.label, code) for s in marked for m in s.marks.values() for code in m.mistakes
    )
    if made:
        commonest = sorted(made.items(), key=lambda item: -item[1])[:MAX_MISTAKES]
        items = (
            say("{}, {}: {} ({})", Strong(label), counted(n, "student"), KINDS.get(code, ""), code)
            for (label, code), n in commonest
        )
        blocks += [Heading("Commonest mistakes"), bullets(items)]
    doubts = [
        say(
            "{} ({}): {}",
            Strong(shorten(script.name, 60) or script.name[:60]),
            script.submission.place if script.submission else "added",
            doubt,
        )
        for script in scripts
        for doubt in to_check(script)
    ]
    if doubts:
        blocks += [Heading("For you to check"), bullets(doubts)]
    return Document(pages.titled(source, "Summary"), tuple(blocks))


def _overview(source: Source, scripts: Sequence[Script]) -> Iterator[Block]:
    totals = sorted(script.total for script in scripts if script.is_settled)
    waiting = sum(not (script.is_settled or script.is_absent) for script in scripts)
    words = say("{} marked in full", counted(totals, "row"))
    words = say("{}, and {} for you to finish.", words, waiting) if waiting else say("{}.", words)
    if totals:
        figures = (sum(totals, ZERO) / len(totals), source.points, totals[0], totals[-1])
        words += say("Their mean is {} of {}, from {} to {}.", *map(points_text, figures))
    yield words
    present = {script.student for script in scripts if not script.is_absent}
    if absent := [s.student for s in scripts if any(s.student) and s.student not in present]:
        called = naming(script.student for script in scripts)
        yield say("No answers from {}.", "; ".join(map(called, absent)))


def _part_row(marks: list[Mark], shown: Sequence[Outcome]) -> list[str]:
    part, counts = marks[0].part, Counter(mark.outcome for mark in marks)
    given = [mark.points for mark in marks if mark.points is not None]
    mean = points_text(sum(given, ZERO) / len(given)) if given else OPEN
    return [part.label, points_text(part.points), mean, *(str(counts[o]) for o in shown)]
