"""Cases and conditions as a student writes them: in words, in LaTeX, or as SymPy prints them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from markov_exact.algebra.domains import Condition, Interval
from markov_exact.algebra.entries import Entry
from markov_exact.algebra.piecewise import Inequality, Piecewise
from markov_exact.algebra.reals.points import Point, compare
from markov_exact.algebra.scalars import Rational, Scalar, denominator, symbol
from markov_exact.algebra.values import Value
from markov_exact.errors import NotationError, unknown_name
from markov_exact.limits import MAX_CASES_TYPED, too_large_to_read
from markov_exact.marking import layouts
from markov_exact.marking.attempts import is_modest
from markov_exact.marking.cases import ODD, Split, pieces
from markov_exact.marking.judging import Judge
from markov_exact.marking.rounding import is_shown_by
from markov_exact.notation.markup import masked, split
from markov_exact.notation.relations import conditions_in
from markov_exact.notation.tree import numeral

CASE_WORD = r"\b(?:if|for|when|otherwise|else|elsewhere)\b"
Defined = Mapping[str, Scalar]  # the student's own abbreviations

_CONDITION_FIRST = r"[<>≤≥][^:;,\n]*:"
_PARITY = re.compile(r"(?:\w+ +(?:is +)?)?(even|odd)(?: +[a-z](?= *(?:,|\Z)))?\b")
_COUNTING = re.compile(
    rf"(\w+) *(?:=|∈|\\in) *\\?\{{? *(\d+), *(\d+)(?:, *\d+)*,?{layouts.DOTS} *\\?\}}?"
)
_LATEX = re.compile(r"\\begin\{cases\}(.*)\\end\{cases\}", re.DOTALL)
_DECIMAL = re.compile(rf"([0-9]*\.[0-9]{{2,50}})({layouts.DOTS})?")


def has_cases(text: str) -> bool:
    return bool(re.search(rf"{CASE_WORD}|Piecewise\(|\\begin\{{cases|{_CONDITION_FIRST}", text))


def read_cases(
    text: str, due: Entry, read: Callable[[str], Value], judge: Judge, defined: Defined
) -> Split:
    """`read` gives the value of one case."""
    found = list(written_cases(layouts.tidied(text)))
    return split_of(text, found, read, _breakpoints(due), judge, defined)


def split_of(
    text: str,
    found: Sequence[tuple[str, str]],
    read: Callable[[str], Value],
    ends: list[Point],
    judge: Judge,
    defined: Defined | None = None,
) -> Split:
    """From the value and the condition of each case. A decimal may stand for one of the `ends`."""
    if not 0 < len(found) <= MAX_CASES_TYPED:
        raise NotationError("Write each case as `value if condition`, with `;` between them.")
    rounded: dict[Rational, Point] = {}

    def conditions(where: str) -> tuple[Condition, ...]:
        if where.strip() in ("", "True"):
            return ()
        exact = _DECIMAL.sub(lambda match: _noted(match, ends, rounded), where)
        return conditions_of(exact, judge, defined or {})

    return Split(text, tuple((read(value), conditions(where)) for value, where in found), rounded)


def written_cases(text: str) -> Iterator[tuple[str, str]]:
    """The value and the condition of each case, as text."""
    if text.startswith("Piecewise("):
        for pair in split(layouts.opened(text.removeprefix("Piecewise")) or "", ","):
            value, *where = split(layouts.opened(pair) or pair, ",")
            yield value, ",".join(where)
        return
    if latex := _LATEX.search(text):
        lines = split(re.sub(rf"\\text\{{\s*({CASE_WORD})\s*\}}", r" \1 ", latex[1]), r"\\\\")
        text = ";".join(line.replace("&", " " if has_cases(line) else " if ") for line in lines)
    text = re.sub(r"\A\{|\}\Z", "", text) if text[:1] == "{" else text
    text = _COUNTING.sub(_from_first, text)
    text = re.sub(r"(?<=[^\s,;])(?<!\bor) +else\b *(?=\S)([^;\n]*)", r"; \1 otherwise", text)
    text = re.sub(r"(\bif\b[^;]*) otherwise(?=;|\Z)", r"\1", text) if "; " in text else text
    lines = []
    for line in filter(None, split(text, r"[;\n]")):
        own: list[str] = []
        # A comma or an `and` may part two cases, or a case from its condition, or two conditions.
        for part in filter(None, split(line, r",|\band\b")):
            is_value = not re.search(f"{CASE_WORD}|[=:]|{layouts.RELATION.pattern}", masked(part))
            opens = has_cases(part) or ":" in masked(part) or is_value
            if own and not (opens and _is_whole(own[-1])):
                own[-1] += f"{', ' if has_cases(own[-1]) or has_cases(part) else ' if '}{part}"
            else:
                own.append(part)
        lines += own
    for line in lines:
        value, *where = split(line, CASE_WORD)
        if not value or not where:  # the condition comes first
            *where, value = split(where[0] if where else line, r":|,|\bthen\b")
            if not where and not re.match(CASE_WORD, line):
                raise NotationError(
                    f"Say when the case '{value[:40]}' holds, as in `... if p < 1/2`."
                )
            where = [", ".join(filter(None, where))]
        if where[1:]:
            raise NotationError("Write each case as `value if condition`, with `;` between them.")
        yield value.rstrip(" ,"), where[0].strip(" ,.")


def _is_whole(case: str) -> bool:
    """Whether it has both its value and its condition."""
    parts = split(case, rf"{CASE_WORD}|:")
    return len(parts) > 1 and (
        bool(parts[0])
        or len(split(case, r"[:,]|\bthen\b")) > 1
        or case.startswith(("otherwise ", "else "))
    )


def _from_first(match: re.Match[str]) -> str:
    """`n = 1, 2, …` as `n >= 1`, and `n = 2, 4, …` with its parity."""
    name, first, second = match[1], int(match[2]), int(match[3])
    parity = {1: "", 2: " & odd" if first % 2 else " & even"}.get(second - first)
    return match[0] if parity is None else f"{name} >= {first}{parity}"


def _noted(match: re.Match[str], ends: list[Point], rounded: dict[Rational, Point]) -> str:
    """The decimal without its dots. It stands for a breakpoint that it rounds, or starts."""
    typed = numeral(match[1])
    for end in ends:
        for sign in (1, -1):
            fits = is_shown_by(sign * typed.value, typed.places or 0, end, bool(match[2]))
            if fits and compare(sign * typed.value, end):
                rounded[sign * typed.value] = end
    return match[1]


def _breakpoints(due: Value) -> list[Point]:
    intervals: list[Interval] = []
    if isinstance(due, Piecewise):
        intervals = [interval for interval, _ in due.cases]
    elif isinstance(due, Inequality | Split) and len(due.symbols) == 1:
        intervals = pieces(due, min(due.symbols))[0][1]
    return [end for interval in intervals for end in (interval.low, interval.high)]


def read_inequality(text: str, due: Value, judge: Judge) -> Split:
    """Yes where the conditions hold, and no elsewhere."""
    where = re.sub(r"(?i)\A(?:yes,? )?(?:only )?(?:if and only if|iff?|when|for)\b", "", text)
    return split_of(text, [("yes", where), ("", "")], bool, _breakpoints(due), judge)


def conditions_of(text: str, judge: Judge, defined: Defined) -> tuple[Condition, ...]:
    text = re.sub(r"\b(Eq|Ne)\(([^,]+),", lambda m: f"({m[2]} {'=!'[m[1] == 'Ne']}=", text)
    text = _COUNTING.sub(_from_first, re.sub(r"\\text\{([^{}]*)\}", r" \1 ", text))
    parities = _PARITY.findall(text) if judge.scope.counts else []
    text = _PARITY.sub("", text) if parities else text
    clauses = (layouts.opened(part) or part for part in split(text.strip(" ,"), "&") if part)
    let = {**judge.question.assumptions.let, **defined}
    known = {*judge.scope.symbols, *let}
    found = tuple(c.at(let) for clause in clauses for c in conditions_in(clause, known))
    if unknown := sorted({name for c in found for name in c.symbols} - judge.scope.symbols):
        raise unknown_name("symbol", unknown[0], sorted(judge.scope.symbols))
    if not all(is_modest(c.expression) for c in found):
        raise too_large_to_read("a condition is too long; write it more simply")
    found = tuple(_cleared(c, judge) for c in found)
    return (*found, *(Condition(symbol(ODD) - (word == "odd"), "==") for word in parities))


def _cleared(c: Condition, judge: Judge) -> Condition:
    """c < 1/γ² as cγ² < 1, so that γ = 0 goes with the values beside it."""
    divisor = denominator(c.expression)
    signs = judge.domain.signs(divisor)
    if 0 not in signs or len(signs) != 2:
        return c
    return Condition(c.expression * divisor * sum(signs), c.relation)
