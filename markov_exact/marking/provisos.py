"""What follows a whole answer: conditions such as `for n ≥ 1`, and `where r = q/p`."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import cast

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.piecewise import Conditional
from markov_exact.algebra.scalars import Rational, RationalFunction
from markov_exact.algebra.values import Value, leaves
from markov_exact.errors import NotationError, UnknownNameError
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Attempt, Typed, mapped
from markov_exact.marking.case_reading import CASE_WORD, conditions_of, has_cases
from markov_exact.marking.cases import Split
from markov_exact.marking.entries import EntryReader
from markov_exact.notation.markup import masked, split
from markov_exact.notation.names import symbol_name
from markov_exact.questions.question import Question

_PRINTED = re.compile(r"\s*(?:This holds for |\nfor |\\qquad (?:\\text\{for \})?)")
_WHERE = re.compile(r"[,;]?\s+(?:where|with|assuming|provided)\b")
_FOR = re.compile(
    r"[,;]?\s+(?:for(?: all| every| any)?|if|when)\b"
    r"|,(?=[^,]*(?:[<>≤≥≠]|\\[lgn]e)| *\w *= *\d, *\d)"
)
_IN_BRACKETS = re.compile(
    r" \((?:(?:if|for|when) +)?(([^(){\[=<>≤≥≠!]+)(?:[=<>≤≥≠!]|\\[lgn]eq?)[^()]+)\)"
)
_AFTER_A_COMMA = re.compile(r", *([^\W\d]) *=")  # as in 1 - ρ, ρ = λ/μ
_DEFINITION = re.compile(r"(\\?[^\W\d]\w*) *:?= *([^=<>]+)")


def without_provisos(
    text: str, due: Value, entries: EntryReader
) -> tuple[str, tuple[Condition, ...]]:
    """The answer alone, and those of its conditions that say more than the question's own do.

    Letters that it defines are added to those that `entries` knows.
    """
    text = _without_ours(text, entries.judge.question)
    if len(text) > layouts.LONGEST_SENTENCE:
        return text, ()
    found: list[Condition] = []
    # Actions and truth values by cases are compared as such.
    has_regions = any(
        isinstance(x, Conditional) or not isinstance(x, ENTRY_TYPES) for _, x in leaves(due)
    )

    def worded(match: re.Match[str]) -> str:
        left = re.findall(r"[^\W\d]\w*", match[2])
        is_ours = all(symbol_name(name) in entries.scope for name in left if name.isidentifier())
        return f" if {match[1]}" if entries.scope and is_ours else match[0]

    text = text if "Piecewise" in text else _IN_BRACKETS.sub(worded, text)
    if (new := _AFTER_A_COMMA.search(masked(text))) and isinstance(due, ENTRY_TYPES):
        body, tail = text[: new.start()], text[new.start(1) :]
        is_used = re.search(rf"(?<![^\W\d]){new[1]}\b[^=]*\Z", body)
        if is_used and entries.scope and new[1] not in entries.taken and not has_cases(text):
            text = f"{body} where {tail}"
    for pattern in (_WHERE, _FOR):
        plain = re.sub(
            r"\\q?quad|\\text\{\s*(where|with|for)\s*\}", lambda m: f" {m[1] or ''} ", text
        )
        start = pattern.search(masked(plain))
        if not start or (not entries.scope and pattern is _FOR):
            continue
        body, tail = plain[: start.start()], layouts.tidied(plain[start.end() :]).strip()
        if pattern is _FOR and (
            has_cases(body) or re.search(CASE_WORD, tail) or layouts.RELATION.search(body)
        ):
            continue
        with suppress(NotationError, UnknownNameError):
            own = _narrowing(
                layouts.opened(tail) or re.sub(r"(?<!\.)\.\Z", "", tail), entries, pattern is _WHERE
            )
            if not (own and has_regions):
                text, found = body, found + own
    return text, tuple(found)


def _without_ours(text: str, question: Question) -> str:
    """Without the conditions as we print them, which may be slow to read."""
    starts = list(_PRINTED.finditer(text)) if question.conditions else []
    if not starts:
        return text
    rest, printer = layouts.squeezed(text[starts[-1].end() :]), question.printer()
    chains = [
        c for form in ("text", "latex") for c in printer.condition_chains(question.conditions, form)
    ]
    for chain in sorted(map(layouts.squeezed, chains), key=len, reverse=True):
        rest = rest.replace(chain, "")
    return text if rest.strip(",.") else text[: starts[-1].start()]


def _narrowing(tail: str, entries: EntryReader, may_define: bool) -> list[Condition]:
    stated = []
    for clause in split(tail, r",|;|\band\b") if may_define else [tail]:
        definition = _DEFINITION.fullmatch(clause) if may_define else None
        if definition and (name := symbol_name(definition[1])) not in entries.taken:
            value = entries.read(definition[2]).value
            if not isinstance(value, Rational | RationalFunction):
                raise NotationError(f"Write {name} out in the answer.")
            entries.define(name, value)
        else:
            stated.append(clause)
    conditions = conditions_of(", ".join(stated), entries.judge, entries.defined) if stated else ()
    scope = entries.judge.scope
    # With `for n ≥ 0`, a formula claims to hold from the start.
    return [
        c
        for c in conditions
        if c.symbols & scope.counts or not scope.domain.signs(c.expression) <= c.allowed
    ]


def only_where(attempt: Attempt, conditions: tuple[Condition, ...], text: str) -> Attempt:
    """Each formula of the attempt, as a single case."""

    def as_case(x: Typed) -> Typed:
        is_plain = x.places is not None or isinstance(x.value, Split)
        return x if is_plain else replace(x, value=Split(text, ((x.value, conditions),)))

    return cast(Attempt, mapped(attempt, as_case)) if conditions else attempt
