"""Answers by cases, such as `1/(1 - γ) if γ < 1/2; 2 otherwise`: read, and compared piece by piece."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from markov_exact.algebra.domains import Condition, Interval
from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, Infinity, symbols_in
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.intervals import solutions
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.real_roots import (
    AlgebraicNumber,
    Point,
    ascending,
    compare,
    rational_between,
    sign_at,
)
from markov_exact.algebra.scalars import Formula, Rational
from markov_exact.errors import MarkovError, NotationError
from markov_exact.marking import layouts
from markov_exact.marking.judging import Judge, Witness, is_rounding
from markov_exact.notation.labels import label_latex, label_text
from markov_exact.notation.numerals import numeral
from markov_exact.notation.printing import Form, Printer, write_closed_form
from markov_exact.notation.relations import conditions_in

if TYPE_CHECKING:
    import sympy

MOST_CASES = 40
_WORD = r"\b(?:if|for|when|otherwise|else)\b"
_LATEX = re.compile(r"\\begin\{cases\}(.*)\\end\{cases\}", re.DOTALL)
_DECIMAL = re.compile(r"([0-9]*\.[0-9]{2,50})\s*(…|\.\.\.|\\[lc]?dots)?")

Same = Callable[[Any, Any], bool | None]


@dataclass(frozen=True, eq=False)
class Split(ClosedForm):
    """A student's cases. The first whose conditions hold counts; `otherwise` has none.

    `rounded` gives the breakpoint that each rounded decimal in the conditions stands for.
    """

    text: str
    cases: tuple[tuple[Any, tuple[Condition, ...]], ...]
    rounded: dict[Rational, Point] = field(default_factory=dict)

    @property
    def symbols(self) -> frozenset[str]:
        own = (symbols_in(x) for x, _ in self.cases if isinstance(x, ENTRY_TYPES))
        return self.splitting.union(*own)

    @property
    def splitting(self) -> frozenset[str]:
        return frozenset(name for _, where in self.cases for c in where for name in c.symbols)

    def to_sympy(self) -> sympy.Expr:
        raise NotationError("A student's cases are compared one by one, not as a whole.")


@write_closed_form.register
def _as_typed(x: Split, printer: Printer, form: Form) -> str:
    return (label_latex if form == "latex" else label_text)(x.text)


def has_cases(text: str) -> bool:
    return bool(re.search(rf"{_WORD}|Piecewise\(|\\begin\{{cases", text))


def read_cases(text: str, due: Entry, read: Callable[[str], Any], judge: Judge) -> Split:
    """`read` gives the value of one case."""
    found = list(_pieces(layouts.tidied(text)))
    if not 0 < len(found) <= MOST_CASES:
        raise NotationError("Write each case as `value if condition`, with `;` between them.")
    rounded: dict[Rational, Point] = {}
    let = judge.question.assumptions.let

    def conditions(where: str) -> tuple[Condition, ...]:
        if where.strip() in ("", "True"):
            return ()
        where = _DECIMAL.sub(lambda match: _noted(match, due, rounded), where)
        where = re.sub(r"\b(Eq|Ne)\(([^,]+),", lambda m: f"({m[2]} {'=!'[m[1] == 'Ne']}=", where)
        clauses = (layouts.opened(part) or part for part in layouts.split(where, "&"))
        return tuple(c.at(let) for clause in clauses for c in conditions_in(clause))

    return Split(text, tuple((read(value), conditions(where)) for value, where in found), rounded)


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """The value and the condition of each case, as text."""
    if text.startswith("Piecewise("):
        for pair in layouts.split(layouts.opened(text.removeprefix("Piecewise")) or "", ","):
            value, *where = layouts.split(layouts.opened(pair) or pair, ",")
            yield value, ",".join(where)
        return
    if latex := _LATEX.search(text):
        lines = layouts.split(re.sub(rf"\\text\{{\s*({_WORD})\s*\}}", r" \1 ", latex[1]), r"\\\\")
        text = ";".join(line.replace("&", " " if has_cases(line) else " if ") for line in lines)
    between = r"[;\n]" if re.search(r"[;\n]", layouts.masked(text)) else ","
    for line in filter(None, layouts.split(text, between)):
        value, *where = layouts.split(line, _WORD)
        if not where:
            raise NotationError(f"Say when the case '{value[:40]}' holds, as in `... if p < 1/2`.")
        yield (value.rstrip(" ,"), where[0]) if value else (where[0], "")


def _noted(match: re.Match[str], due: Entry, rounded: dict[Rational, Point]) -> str:
    """The decimal without its dots. It stands for a breakpoint that it rounds, or starts."""
    typed = numeral(match[1])
    places = typed.places or 0
    middle = typed.value + Rational(1, 2 * 10**places)
    for end in _breakpoints(due):
        for sign in (1, -1):
            fits = is_rounding(sign * typed.value, places, end) or (
                match[2] and is_rounding(sign * middle, places, end)
            )
            if fits and compare(sign * typed.value, end):
                rounded[sign * typed.value] = end
    return match[1]


def _breakpoints(due: Entry) -> list[Point]:
    ends = [e for i, _ in due.cases for e in (i.low, i.high)] if isinstance(due, Piecewise) else []
    return [end for end in ends if not isinstance(end, Infinity)]


def compared(
    x: Entry, due: Entry, judge: Judge, same: Same | None = None
) -> tuple[bool | None, Witness | None]:
    """Whether the cases agree wherever the conditions allow, and a point where they do not.

    `same` compares the values of two cases, where that is more than equality.
    """
    mine = x if isinstance(x, Split) else Split("", ((x, ()),))
    names = mine.splitting | ({due.name} if isinstance(due, Piecewise) else set())
    if len(names) != 1:
        return None, None
    (name,) = names
    verdict: bool | None = True
    try:
        for point, is_piece, own in _samples(mine, due, name, judge):
            theirs = due
            if isinstance(due, Piecewise):
                theirs = next((part for i, part in due.cases if point in i), None)  # type: ignore[assignment]
            if theirs is None:
                continue
            found = None if own is None else _agree(own, theirs, name, point, is_piece, judge, same)
            if found is False:
                return False, _witness(own, theirs, name, point, judge)
            verdict = verdict and found
    except MarkovError:  # a condition whose roots cannot be found exactly
        return None, None
    return verdict, None


def _samples(mine: Split, due: Entry, name: str, judge: Judge) -> Iterator[tuple[Any, bool, Any]]:
    """A point between each two breakpoints, then each breakpoint, with the student's value."""
    allowed = judge.question.domain.intervals(name)
    ranges = []
    for _, where in mine.cases:
        within = [Interval()]
        for condition in where:
            within = solutions(condition, name, within)
        ranges.append([_snapped(i, mine.rounded) for i in within])
    ends = [end for i in (*allowed, *(i for own in ranges for i in own)) for end in (i.low, i.high)]
    cuts = ascending([e for e in (*ends, *_breakpoints(due)) if not isinstance(e, Infinity)])
    inner = [rational_between(a, b) for a, b in pairwise([Infinity(-1), *cuts, Infinity(1)])]
    for point, is_piece in [(p, True) for p in inner] + [(p, False) for p in cuts]:
        if any(point in i for i in allowed):
            holding = zip(mine.cases, ranges, strict=True)
            yield (
                point,
                is_piece,
                next((x for (x, _), own in holding if any(point in i for i in own)), None),
            )


def _snapped(interval: Interval, rounded: dict[Rational, Point]) -> Interval:
    low, high = (
        rounded.get(e, e) if isinstance(e, Rational) else e for e in (interval.low, interval.high)
    )
    return Interval(low, high, interval.low_closed, interval.high_closed)


def _agree(
    own: Any, theirs: Any, name: str, point: Any, is_piece: bool, judge: Judge, same: Same | None
) -> bool | None:
    """Throughout a piece formulas must be the same; at a breakpoint, only their values."""
    if same:
        return same(own, theirs)
    if not isinstance(own, ENTRY_TYPES) or not isinstance(theirs, ENTRY_TYPES):
        return set(own) == set(theirs) if isinstance(own, list) else bool(own == theirs)
    is_scalar = all(isinstance(x, Rational | Formula) for x in (own, theirs))
    if is_piece or not is_scalar:
        found = judge.equal(own, theirs)  # it looks beyond the piece, which a scalar allows
        return found if found or is_scalar or Infinity in (type(own), type(theirs)) else None
    gap: Any = own - theirs  # type: ignore[operator]
    if isinstance(point, AlgebraicNumber):
        return not gap or not sign_at(gap, name, point)
    try:
        return not substitute(gap, {name: point})
    except ZeroDivisionError:
        return False


def _witness(own: Any, theirs: Any, name: str, point: Any, judge: Judge) -> Witness | None:
    if not isinstance(point, Rational):
        return None
    try:
        a, b = (
            substitute(x, {name: point}) if isinstance(x, Formula) else x for x in (own, theirs)
        )
    except ZeroDivisionError:
        return None
    return Witness({name: point}, a, b) if a != b else None
