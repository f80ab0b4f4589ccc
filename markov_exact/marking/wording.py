"""A verdict in words, as a document, and as data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import cast

from markov_exact.algebra.entries import (
    ENTRY_TYPES,
    ClosedForm,
    Entry,
    Infinity,
    symbols_in,
    to_float,
)
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Place, Value
from markov_exact.marking.attempts import Attempt, Typed, is_modest
from markov_exact.marking.breaches import Breach
from markov_exact.marking.codes import KINDS
from markov_exact.marking.comparing import RIGHT, Finding
from markov_exact.marking.diagnosis import Mistake
from markov_exact.marking.judgement import Judgement
from markov_exact.marking.lines.line import Line
from markov_exact.marking.naming import place_text
from markov_exact.marking.witnesses import Witness
from markov_exact.notation.printing import Printer, flat_value, plain
from markov_exact.notation.values import is_flat, value_data
from markov_exact.solutions.blocks import Block, Conditions, Maths, Paragraph, joined, say, table
from markov_exact.solutions.document import Document
from markov_exact.solutions.phrases import counted

MAX_ROWS, MAX_MISTAKES, MAX_PLACES_NAMED, MAX_REMARKS = 12, 3, 6, 4
PLACES = 4
_MARKS = {
    "exact": "right",
    "rounded": "right, rounded",
    "wrong": "wrong",
    "unreadable": "not judged",
}


def document(verdict: Judgement) -> Document:
    blocks = _working if verdict.steps else _page if verdict.is_working else _blocks
    return Document("", tuple(blocks(verdict)), verdict.question.printer(PLACES))


def summary(verdict: Judgement) -> str:
    """The sentences of the document on one line."""
    whole = document(verdict)
    sentences = tuple(block for block in whole.blocks if isinstance(block, Paragraph))
    return " ".join(str(Document("", sentences, whole.printer)).split())


def _working(verdict: Judgement) -> Iterator[Block]:
    steps = verdict.steps
    earned = sum(step.score for step in steps.values())
    score = say("Score: {} of {}.", earned, len(steps))
    if wrong := verdict.first_wrong:
        yield say("**Wrong.** The first wrong step is {}.", _title(wrong, steps[wrong])) + score
    elif verdict:
        yield say("**Right.** Every step holds.") + score
    else:
        yield say("**Not judged.** Some of the working needs a person to look at it.") + score
    yield table(
        ["step", "verdict"], ([_title(name, step), _mark(step)] for name, step in steps.items())
    )
    for name, step in steps.items():
        if not step:
            first, *rest = _blocks(step)
            yield say("**Step** {}:", _title(name, step)) + cast(Paragraph, first)
            yield from rest


def _page(verdict: Judgement) -> Iterator[Block]:
    """The student's lines with a mark in the margin, each slip, and then the result."""
    lines, is_right = verdict.lines, verdict.status in RIGHT
    false = [line for line in lines if line.status == "false"]
    unread = [line for line in lines if line.status == "skipped" and line.reason]
    if false and is_right:
        yield say("**Not right yet.** The result is right, but line {} is false.", false[0].number)
    elif false:
        yield say("**Wrong.** The first false line is line {}.", false[0].number)
    elif is_right:
        yield _right(verdict) + say("Every line{} holds.", " that was judged" * bool(unread))
    else:
        headline = say("**Wrong.**" if verdict.status == "wrong" else "**Not judged.**")
        yield headline + say("No line that was judged is false.")
    rows = ((x.number, _margin(x), x.text) for x in lines if x.text.strip())
    yield table(["line", "mark", "working"], rows)
    for line in false[:MAX_MISTAKES]:
        yield _slip(line, verdict.is_hint)
    if following := [line for line in lines if line.status == "follows"]:
        cause = "the slip" if len(false) == 1 else "the slips" if false else "what you took before"
        yield say("{} from {}.", _lines(following, "follows", "follow"), cause)
    for reason in list(dict.fromkeys(line.reason for line in unread))[:MAX_REMARKS]:
        own = [line for line in unread if line.reason == reason]
        yield say("{} {}.", _lines(own, "was skipped:", "were skipped, each because"), reason)
    if verdict.status == "wrong":
        yield from _wrong(verdict, say("The result is wrong."), explains=not false)
    elif not is_right:
        yield say("The result was not judged.") + _doubt(verdict)
    yield from _remarks(verdict)


def _margin(line: Line) -> str:
    """Prose gets no mark."""
    is_prose = line.status == "skipped" and not line.reason
    return "" if is_prose else "FALSE" if line.status == "false" else line.status


def _lines(lines: Sequence[Line], singular: str, plural: str) -> Paragraph:
    noun, verb = ("Lines", plural) if lines[1:] else ("Line", singular)
    return say("{} {} {}", noun, [str(line.number) for line in lines], verb)


def _remarks(verdict: Judgement) -> list[Block]:
    return [say("{}", " ".join(verdict.remarks[:MAX_REMARKS]))] if verdict.remarks else []


def _slip(line: Line, is_hint: bool) -> Paragraph:
    words = say(
        "Line {} {}.", line.number, f"has a slip in {line.kind}" if line.kind else "is false"
    )
    if line.mistake and is_hint:
        words += say("Hint: {}", KINDS[line.mistake.code])
    elif line.mistake:
        words += say("It is what you get if {} ({}).", line.mistake.words, line.mistake.code)
    if line.reason:
        words += say("{}", line.reason)
    return words + say("The nearest true line is {}.", line.nearest) if line.nearest else words


def _title(name: str, step: Judgement) -> Maths | str:
    return Maths(step.name) if step.name not in ("", "answer") else name


def _mark(step: Judgement) -> Paragraph | str:
    if step.follows_from:
        return say("wrong, but follows from your {}", [*map(Maths, step.follows_from)])
    return _MARKS[step.status]


def _blocks(verdict: Judgement) -> Iterator[Block]:
    open_ = [f for f in verdict.findings if f.status == "unreadable"]
    if verdict.status in RIGHT:
        yield _right(verdict)
        if assumed := next((f.assumed for f in verdict.findings if f.assumed), None):
            is_off_target = assumed[0].relation == "!="
            why = "it fails in the target" if is_off_target else "before that the answer is 0"
            yield say(f"Your formula was taken to be for {{}}; {why}.", Conditions(assumed))
    elif verdict.is_incomplete:
        yield say("**Incomplete.** {}", verdict.reason)
    elif verdict.status == "unreadable" and open_ and all(f.missing for f in open_):
        where = say(" at {}", _places(open_)) if open_[0].place and verdict.findings[1:] else ""
        yield say(
            "**Incomplete.** Your answer{} is right as far as it goes, but does not "
            "cover {}; add that case.",
            where,
            Conditions(open_[0].missing),
        )
    elif verdict.status == "unreadable":
        yield say("**Not judged.**") + _doubt(verdict)
    else:
        yield from _wrong(verdict, say("**Wrong.**"))
    yield from _remarks(verdict)


def _wrong(verdict: Judgement, headline: Paragraph, explains: bool = True) -> Iterator[Block]:
    wrong = [f for f in verdict.findings if f.status == "wrong"]
    where = _where(verdict, wrong)
    # A long formula gets a line of its own above its sentence, which must not come first.
    if len(verdict.findings) != 1:
        yield headline + where
    else:
        yield from [headline] if verdict.is_hint and wrong else [headline, where]
    if wrong and not verdict.is_hint and len(verdict.findings) > 1:
        yield from _entries(wrong)
    yield from [_witness(f.place, f.witness) for f in wrong if f.witness][:1]
    yield from _why(verdict) if explains else ()


def _right(verdict: Judgement) -> Paragraph:
    if verdict.status == "rounded":
        return say("**Right**, and correctly rounded.")
    return say("**Right**, and exact.")


def _doubt(verdict: Judgement) -> Paragraph:
    if verdict.reason:
        return say("{}", verdict.reason)
    open_ = [f for f in verdict.findings if f.status == "unreadable"]
    if missing := next((f.missing for f in open_ if f.missing), None):
        return say("It does not cover {}; add that case.", Conditions(missing))
    if absent := [f for f in open_ if f.found is None]:
        return say(
            "Nothing is given for {}; add {}.", _places(absent), "them" if absent[1:] else "it"
        )
    where = say(" at {}", _places(open_)) if open_[0].place else ""
    if isinstance(open_[0].found, list):
        return say("The list{} may be right, written in another way; ask a person.", where)
    if isinstance(open_[0].found, Typed) and open_[0].found.rough:
        return say(
            "The formula{} is near the answer, but its decimals are not the right constants "
            "rounded; write fractions, or ask a person.",
            where,
        )
    return say(
        "The formula{} was neither proved equal to the answer nor shown to differ; "
        "write it more simply, or ask a person.",
        where,
    )


def _where(verdict: Judgement, wrong: list[Finding]) -> Paragraph:
    if not wrong:
        return say("{}", verdict.reason)
    if len(verdict.findings) == 1:
        f = wrong[0]
        return say("You gave {}, and the answer is {}.", as_given(f.found), _due(f.due))
    given = sum(f.found is not None for f in verdict.findings)
    if len(wrong) == given > 1:
        return say(
            "{} is right.", "Neither entry" if given == 2 else f"None of the {given} entries"
        )
    rest = "; the rest is right" * (
        len(wrong) < given
        and not verdict.reason
        and all(f.status != "unreadable" for f in verdict.findings)
    )
    return say("Look again at {}{}.", _places(wrong), rest)


def _entries(wrong: list[Finding]) -> Iterator[Block]:
    rows = ([place_text(f.place), as_given(f.found), _due(f.due)] for f in wrong[:MAX_ROWS])
    yield table(["entry", "yours", "right"], rows)
    if len(wrong) > MAX_ROWS:
        yield say("{} more are wrong.", len(wrong) - MAX_ROWS)


def _why(verdict: Judgement) -> Iterator[Block]:
    if verdict.follows_from:
        names = [*map(Maths, verdict.follows_from)]
        yield say("It does follow from your own {}, so this step earns its credit.", names)
    for i, mistake in enumerate(verdict.diagnoses[:MAX_MISTAKES]):
        yield _mistake(mistake, verdict.is_hint, is_other=i > 0 and not mistake.places)
    is_yes_or_no = any(isinstance(f.found, bool) for f in verdict.findings[:1])
    if verdict.diagnoses or verdict.follows_from or is_yes_or_no:
        return
    words = say("No known mistake gives this.")
    if verdict.breach:
        words += _breach(verdict.breach, verdict.is_hint)
    yield words


def _mistake(mistake: Mistake, is_hint: bool, is_other: bool) -> Paragraph:
    places = [place for place in mistake.places if place]
    if is_hint:
        where = say(" at {}", _listed(places)) if places else ""
        return say("{}{}: {}", "Or" if is_other else "Hint", where, KINDS[mistake.code])
    start = (
        say("At {}, this is", _listed(places))
        if places
        else say("It is also" if is_other else "This is")
    )
    return start + say("what you get if {} ({}).", mistake.words, mistake.code)


def _breach(breach: Breach, is_hint: bool) -> Paragraph:
    where = say(" at {}", _listed([breach.place])) if breach.place else ""
    if is_hint:
        return say("Put your numbers into {}: it fails{}.", Maths(breach.equation), where)
    left, right, gap = map(_amount, (breach.left, breach.right, breach.left - breach.right))
    return say(
        "Your numbers break {}{}: the left side is {} and the right side {}, a gap of {}.",
        Maths(breach.equation), where, left, right, gap,
    )  # fmt: skip


def _witness(place: Place, witness: Witness) -> Paragraph:

    def shown(x: Value) -> object:
        if not isinstance(x, ENTRY_TYPES):
            return _due(x)
        return _amount(x) if witness.is_exact or isinstance(x, Infinity) else _decimal(x)

    found, due = shown(witness.found), shown(witness.due)
    what = say("entry {}", place_text(place)) if place else "answer"
    return say("At {}, your {} gives {} in place of {}.", witness.where, what, found, due)


def _listed(places: Sequence[Place]) -> Paragraph:
    more = len(places) - MAX_PLACES_NAMED
    names = [*map(place_text, places[:MAX_PLACES_NAMED]), *[f"{more} more"] * (more > 0)]
    return say("{} {}", "entries" if places[1:] else "entry", names)


def _places(findings: Sequence[Finding]) -> Paragraph:
    return _listed([f.place for f in findings])


def as_given(x: Attempt) -> object:
    """An entry with the digits that were typed."""
    if not isinstance(x, Typed):
        if isinstance(x, list) and x and all(isinstance(part, Typed) for part in x):
            return joined([*map(as_given, x)])
        return _due(x)
    if not is_modest(x.value) or (x.places or 0) > 50:
        return "a long expression"
    if x.float_bits and x.places is None:  # it was taken for a fraction that nobody typed
        return Maths(repr(to_float(x.value)))
    if not x.places or x.places < 0 or not isinstance(x.value, Rational):
        return x.value
    return Maths(with_places(x.value, x.places) + "…" * x.trails_off)


def with_places(x: Rational, places: int) -> str:
    """A decimal with all of these places, however small it is."""
    units = str(abs(x * 10**places)).rjust(places + 1, "0")
    return f"{'-' * (x < 0)}{units[:-places]}.{units[-places:]}"


def _due(x: Value) -> object:
    if isinstance(x, list) and x and all(isinstance(part, ENTRY_TYPES) for part in x):
        return joined([*map(_due, x)])
    if not isinstance(x, ENTRY_TYPES):
        if isinstance(x, Sized) and not is_flat(x):
            return counted(x, "item")
        return flat_value(x, Printer(), "text")
    beside = Printer(digits=PLACES).beside(x)
    if not is_modest(x):
        return beside or "a long expression"
    return say("{} {}", x, beside) if beside else x


def _decimal(x: Entry) -> Maths | str:
    digits = Printer().decimal(x, PLACES + 2)
    return digits if "e" in digits else Maths(digits.rstrip("0").rstrip("."))


def _amount(x: Entry) -> object:
    """A number as itself if it is short, and else as a decimal."""
    if isinstance(x, Infinity | ClosedForm) or symbols_in(x):
        return x if is_modest(x) else "a long expression"
    if isinstance(x, Rational) and 10**6 % x.q == 0 and abs(x) < 10**9:
        return _decimal(x) if x.q not in (1, 2, 4) else x
    return x if isinstance(x, Rational) and x.height_bits() <= 14 else say("about {}", _decimal(x))


def data(verdict: Judgement) -> dict[str, object]:
    found: dict[str, object] = {
        "quantity": verdict.question.quantity.name,
        "status": verdict.status,
        "right": bool(verdict),
        "mistakes": verdict.mistakes,
        "message": summary(verdict),
        "score": str(verdict.score),
        "remarks": list(verdict.remarks),
    }
    if verdict.is_working:
        found |= {
            "first_false_line": verdict.first_false_line,
            "lines": [*map(_line_data, verdict.lines)],
        }
    if verdict.steps:
        steps = {name: data(step) for name, step in verdict.steps.items()}
        return found | {"first_wrong": verdict.first_wrong, "steps": steps}
    entries = [_entry_data(f, verdict.is_hint) for f in verdict.findings]
    return found | {"follows_through": verdict.follows_through, "entries": entries}


def _line_data(line: Line) -> dict[str, object]:
    more = {
        "kind": line.kind,
        "mistake": line.mistake and line.mistake.code,
        "nearest": line.nearest,
        "reason": line.reason,
    }
    return {"line": line.number, "text": line.text, "status": line.status} | {
        key: x for key, x in more.items() if x
    }


def _entry_data(f: Finding, is_hint: bool) -> dict[str, object]:
    found = {
        "place": [str(key) for key in f.place],
        "status": f.status,
        "found": _typed_data(f.found),
    }
    if not is_hint:
        found["due"] = value_data(f.due)
    if f.witness:
        found["differs_at"] = {name: str(x) for name, x in f.witness.point.items()}
    return found


def _typed_data(x: Attempt) -> object:
    if isinstance(x, Typed):
        shown = as_given(x)
        return plain(shown) if isinstance(shown, ENTRY_TYPES) else getattr(shown, "source", shown)
    if isinstance(x, Mapping):
        return {str(key): _typed_data(part) for key, part in x.items()}
    return [*map(_typed_data, x)] if isinstance(x, list) else value_data(x)
