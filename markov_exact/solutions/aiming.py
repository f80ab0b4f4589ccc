"""The solution for a part of an answer: the working of the whole, aimed at what is asked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from markov_exact.algebra.closed_forms.expressions import Expression
from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.questions.question import Question
from markov_exact.questions.selection import EACH, Among, place_in, selected
from markov_exact.questions.titles import stated_arguments
from markov_exact.solutions.blocks import (
    Block,
    Heading,
    Paragraph,
    Shown,
    ShownGrid,
    Steps,
    cut_at,
    equation,
    say,
    table,
)
from markov_exact.solutions.closed_results import closed_result
from markov_exact.solutions.expressions import Name, added, combination, products
from markov_exact.solutions.lesson import Lesson, showing
from markov_exact.solutions.phrases import MAX_NAMES, as_set, counted, named, starting, the

_BLANK = re.compile(r"\{(\w+)(?::(\w+))?\}")  # {target}, or {steps:step} for a count with its noun


def solution_steps(lesson: Lesson) -> Steps:
    """The blocks that answer just what the question asks."""
    result = lesson.result
    if not result.question.selection:
        yield from lesson.steps()
        return
    focus = place_in(result.whole.value, result.question.selection) or ()
    steps = replace(lesson.of(result.whole), focus=focus).steps()
    first, (wanted, is_complete) = next(steps), _wanted(result.question)
    if is_complete or not isinstance(first, Paragraph):
        yield say("Find {}.", wanted)
    else:
        yield first + say("Give only {}.", wanted)
    working, whole, check = _sections(list(steps))
    shown = (block.shown if isinstance(block, ShownGrid) else block for block in whole)
    letter = next((block.letter for block in shown if isinstance(block, Shown)), None)
    yield from working
    yield from _adding(lesson)
    yield from _averaging(lesson, letter)
    yield from _conclusion(lesson, letter)
    yield from check


def _sections(steps: list[Block]) -> tuple[list[Block], list[Block], list[Block]]:
    """The working, the result and the check, without the closing remark on the whole answer."""
    working, rest = cut_at("Result", steps)
    result, check = cut_at("Check", rest)
    remarks = [k for k, block in enumerate(check) if k and isinstance(block, Heading)]
    if later := [k for k in remarks if check[k] != Heading("Check")]:
        check = check[: later[0]]
    elif check[2:] and isinstance(check[-1], Paragraph):
        check = check[:-1]
    return working, result, check


def _wanted(question: Question) -> tuple[Paragraph, bool]:
    """What is asked for, and whether those words mention every argument."""
    chosen, entries = question.chosen, question.quantity.entries
    if entries is None or len(question.selection) > len(question.axes):
        keys = [key for key in question.selection if key is not EACH]
        return say("the entry for {}", keys), False
    facts = {**question.args, **chosen}

    def clause(match: re.Match[str]) -> str:
        return match[1] if all(facts.get(name) for name, _ in _BLANK.findall(match[1])) else ""

    words = re.sub(r"\[(.*?)\]", clause, entries.words)
    blanks = _BLANK.findall(words)
    words = words.replace("time {time}", "{time}") if facts.get("time") is EACH else words
    filled = say(
        _BLANK.sub("{}", words), *(_phrase(name, noun, facts[name]) for name, noun in blanks)
    )
    return filled, stated_arguments(question).keys() <= {name for name, _ in blanks}


def _phrase(name: str, noun: str, x: object) -> object:
    if x is EACH or x is None:
        return {"start": "each state", "end": "each absorbing state or closed class"}.get(
            name, f"each {name}"
        )
    if isinstance(x, Matrix):
        return say("$π$")
    if isinstance(x, Vector):
        support = [s for s, weight in x.items() if weight]
        return say("a start {}", starting(x)) if support[1:] else the(support[0])
    if isinstance(x, Among):
        return say("the set {}", as_set(x.states))
    if isinstance(x, list):
        return named(x, "or") if x[1:] else the(x[0])
    if noun:
        return counted(x, noun) if isinstance(x, int) else say(f"{{}} {noun}s", x)
    return the(x) if name in ("start", "state", "end") else x


def _adding(lesson: Lesson) -> Steps:
    """How the answer for a set of states comes of its entries."""
    result = lesson.result
    *before, last = result.question.selection
    if not isinstance(last, Among):
        return
    yield say("Add up the entries for {}.", named(last.states))
    is_one_sum = isinstance(result.value, Scalar) and not any(isinstance(k, Vector) for k in before)
    if is_one_sum and len(last.states) <= MAX_NAMES:
        entries = result.question.quantity.entries
        terms = [selected(result.whole.value, (*before, s), entries) for s in last.states]
        if all(isinstance(x, Scalar) for x in terms):
            yield equation(added(cast(list[Scalar], terms)), cast(Scalar, result.value))


def _averaging(lesson: Lesson, letter: str | None) -> Steps:
    """How the answer for a random start, or one outside the table, comes of the whole."""
    question, whole = lesson.result.question, lesson.result.whole.value
    start, *rest = question.selection
    is_state = not (start is EACH or isinstance(start, Among))
    starts = start.labels if isinstance(start, Vector) else (start,) * is_state
    if settled := [s for s in starts if place_in(whole, (s,)) is None]:
        yield say("A chain that starts in {} is absorbed at time 0.", named(settled, "or"))
    if not isinstance(start, Vector):
        return
    parts = {s: selected(whole, (s, *rest), question.quantity.entries) for s in start}
    yield say("Condition on the start: weight the answer for each state by its probability.")
    if len(parts) > MAX_NAMES:
        return
    if all(isinstance(x, Scalar) for x in parts.values()):
        numbers = cast(Mapping[Label, Scalar], parts)
        names = (
            [combination(start, lambda s: Name(letter, numbers[s], (s, *rest)))] if letter else []
        )
        yield equation(*names, products(start, numbers), cast(Scalar, lesson.result.value))
    elif all(isinstance(x, ENTRY_TYPES) for x in parts.values()):
        yield table(["Start", "Probability", "Answer"], ([s, start[s], parts[s]] for s in start))
    else:
        yield Shown(parts)


def _conclusion(lesson: Lesson, letter: str | None) -> Steps:
    """Each number under its name, where it has one."""
    keys, x = lesson.result.question.selection, lesson.result.value
    entries = {(*keys, t): y for t, y in x.items()} if isinstance(x, Vector) else {keys: x}
    is_named = EACH not in keys and not isinstance(keys[0], Vector)
    found = [
        (Name(letter or "", y, at), y)
        for at, y in entries.items()
        if isinstance(y, Scalar | Expression)
    ]
    if letter and is_named and len(found) == len(entries) <= MAX_NAMES:
        return closed_result(lesson, found)
    return lesson.concluding(*showing(x))
