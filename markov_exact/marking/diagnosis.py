"""Why an attempt is wrong: the mistakes that give it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, starmap

from markov_exact.algebra.entries import ENTRY_TYPES, to_float
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ZERO, Rational
from markov_exact.algebra.values import Place, Value, parts_of
from markov_exact.marking import fitted
from markov_exact.marking.attempts import Attempt, Typed, flipped, part_at
from markov_exact.marking.catalogue import Catalogue, Mistaken
from markov_exact.marking.comparing import Comparer, Finding
from markov_exact.marking.rounding import is_too_short, is_truncated
from markov_exact.marking.steps import Step
from markov_exact.notation.decimals import TEN
from markov_exact.solutions.blocks import Paragraph, say

_OF_DIGITS = ("truncated", "too-few-digits")
_COUNTED = {"digits": "digits", "places": "decimal places", "figures": "significant figures"}
MAX_TO_SCREEN = 4
SLACK = 1e-3  # a relative gap beyond the noise of any float


@dataclass(frozen=True)
class Mistake:
    """`words` finish "This is what you get if ...". Without `places` it gives the whole attempt."""

    code: str
    words: Paragraph
    places: tuple[Place, ...] = ()


def diagnose(
    catalogue: Catalogue, step: Step, attempt: Attempt, wrong: Sequence[Finding], comparer: Comparer
) -> list[Mistake]:
    """Each mistake that gives the attempt; else local ones that between them give it."""
    candidates, found = catalogue.mistaken(step.name), dict[str, Mistake]()
    true = catalogue.working.true(step.name)
    least = to_float(_least_error(wrong, true))
    numbers = list(islice(filter(None, map(_as_float, wrong)), MAX_TO_SCREEN))
    for v in candidates:
        for own in _series(v, least) if v.code not in found else ():
            if any(starmap(own.misses, numbers)) or not _gives(own, wrong[0], comparer):
                continue
            if comparer.matches(attempt, own.value):
                found[own.code] = Mistake(own.code, own.words)
                break
    partly = [mistake for mistake in _local(candidates, wrong, comparer) if mistake.places]
    whole = (mistake for mistake in partly if len(mistake.places) == len(wrong))
    for mistake in (*_fitted(step, attempt, true, comparer), *whole):
        found.setdefault(mistake.code, mistake)
    is_rounded = any(
        isinstance(f.found, Typed) and not (isinstance(x := f.found.value, Rational) and x.q == 1)
        for f in wrong
    )
    if len(found) > 1 and not is_rounded:  # an integer may come of rounding by chance
        found.pop("rounded-early", None)
    # Where the digits alone explain it, that is likelier than an iterate that came so close.
    ranked = sorted(found.values(), key=lambda mistake: mistake.code not in _OF_DIGITS)
    return ranked or _covering(partly, wrong)


def _as_float(f: Finding) -> tuple[Place, float, float] | None:
    """Where a number was typed, that number, and how far it may be from the one it stands for."""
    if not (isinstance(own := f.found, Typed) and isinstance(own.value, Rational)):
        return None
    x = to_float(own.value)
    return f.place, x, to_float(_last_digit(own)) + SLACK * (1 + abs(x))


def _last_digit(typed: Typed) -> Rational:
    return ZERO if typed.places is None else TEN**-typed.places


def _series(candidate: Mistaken | None, least: float) -> Iterator[Mistaken]:
    """A candidate and its sequels, for as long as one could be wrong by so much."""
    while candidate and candidate.reach >= least:
        yield candidate
        candidate = candidate.next


def _least_error(wrong: Sequence[Finding], true: Value) -> Rational:
    """How wrong the worst entry was at least, before it was rounded."""
    errors = (
        abs(own.value - due) - _last_digit(own)
        for f in wrong
        if isinstance(own := f.found, Typed)
        and isinstance(own.value, Rational)
        and isinstance(due := part_at(true, f.place), Rational)
    )
    return max(errors, default=ZERO)


def _gives(candidate: Mistaken, finding: Finding, comparer: Comparer) -> bool:
    part = part_at(candidate.value, finding.place)
    return part is not None and comparer.matches(finding.found, part)


def _local(
    candidates: list[Mistaken], wrong: Sequence[Finding], comparer: Comparer
) -> Iterator[Mistake]:
    for v in candidates:
        if v.local:
            yield Mistake(v.code, v.words, tuple(f.place for f in wrong if _gives(v, f, comparer)))
    typed = [
        (f.place, f.found, f.due)
        for f in wrong
        if isinstance(f.found, Typed) and isinstance(f.due, ENTRY_TYPES)
    ]
    if places := tuple(place for place, x, due in typed if is_truncated(x, due)):
        yield Mistake("truncated", say("you cut off the digits in place of rounding"), places)
    if places := tuple(place for place, x, due in typed if is_too_short(x, due)):
        judge, is_decimal = comparer.judge, all(x.places for at, x, _ in typed if at in places)
        more = ", and a 0 at its end counts" if is_decimal else ", and an integer counts as exact"
        words = say(
            "you round too far: a decimal needs {} {}{}",
            judge.digits,
            _COUNTED[judge.counting],
            more,
        )
        yield Mistake("too-few-digits", words, places)


def _fitted(step: Step, attempt: Attempt, true: Value, comparer: Comparer) -> Iterator[Mistake]:
    if not (isinstance(attempt, dict) and (rows := parts_of(true))):
        return
    if step.is_scaled and (factor := fitted.other_scale(attempt, true, comparer)):
        words = say("you do not scale the entries to add up to 1; yours add up to {}", factor)
        yield Mistake("not-normalized", words)
    attempt = {s: attempt[s] for s in rows if s in attempt}
    if order := fitted.other_order(attempt, true, comparer):
        yield Mistake("reordered", say("you list the states in the order {}", order))
    elif isinstance(true, Matrix) and true.labels != true.columns:
        order = fitted.other_order(flipped(attempt), true.transposed, comparer)
        if order:
            yield Mistake("reordered", say("you list the columns in the order {}", order))


def _covering(partly: list[Mistake], wrong: Sequence[Finding]) -> list[Mistake]:
    left, chosen = {f.place for f in wrong}, []
    for mistake in sorted(partly, key=lambda m: -len(m.places)):
        if places := tuple(place for place in mistake.places if place in left):
            chosen.append(Mistake(mistake.code, mistake.words, places))
            left.difference_update(places)
    return [] if left else chosen
