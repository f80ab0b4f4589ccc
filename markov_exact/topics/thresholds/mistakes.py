"""Policy regions, where finding the ends of the pieces is part of the work."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.piecewise import Inequality
from markov_exact.algebra.reals.intervals import Interval, intersection
from markov_exact.algebra.reals.points import Point, compare
from markov_exact.algebra.values import leaves
from markov_exact.errors import NotationError, listed
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Incomplete, Refuted
from markov_exact.marking.case_reading import CASE_WORD, read_inequality, split_of, written_cases
from markov_exact.marking.cases import Split, compared, inside, pieces, value_in
from markov_exact.marking.judging import Judge
from markov_exact.marking.naming import index_of, text_of
from markov_exact.marking.reader import PartReader
from markov_exact.marking.steps import Step, answer
from markov_exact.models.processes import DecisionProcess
from markov_exact.notation.cases import Span
from markov_exact.notation.markup import split
from markov_exact.notation.matching import folded
from markov_exact.questions.question import Result, ask
from markov_exact.topics.optimal.mistakes_in_policies import (
    any_optimal,
    as_policy,
    first_best,
    myopic,
)
from markov_exact.topics.thresholds.theory import Blackwell

_BESIDE = re.compile(r"^\s*-?[0-9.]+\s*≈|≈\s*-?[0-9.]+\s*$")  # the decimal beside an exact end


def policy_regions(result: Result) -> Iterator[Step]:
    assert isinstance(result.value, dict)
    spans: list[Span] = list(result.value)

    def by_our_spans(data: object, reader: PartReader) -> dict[Span, object]:
        """The student's pieces, however their intervals are written."""
        given = written_pieces(data)
        found = [_interval(text_of(where), spans, reader.judge) for _, where in given]
        _require_our_ends(found, spans)
        keys = [span for own in found for span in spans if _is_same(span.interval, own)]
        if not 0 < len(set(keys)) == len(given):
            raise NotationError("These pieces may be right, with a tie put on one side.")
        return {span: part for span, (part, _) in zip(keys, given, strict=True)}

    yield answer(result, order="any", finds_keys=True, shorthand=by_our_spans)


def written_pieces(data: object) -> list[tuple[object, object]]:
    """What is said of each piece, and where it lies."""
    if isinstance(data, Mapping):
        return [(part, where) for where, part in data.items()]
    text = layouts.tidied(data) if isinstance(data, str) else ""
    if re.search(CASE_WORD, text):
        return list(written_cases(text))
    inside = layouts.opened(text)
    lines = split(inside, "[,;]") if inside else split(text, r"[;\n]")
    rows: Sequence[Sequence[str]] = layouts.blocks(text) or (
        layouts.grid(text)[0] if "\\begin" in text else [split(x, ":") for x in lines]
    )
    return [(": ".join(rest), where.strip("'\"")) for where, *rest in rows if rest]


def _ends(intervals: Iterable[Interval]) -> list[Point]:
    return [end for own in intervals for end in (own.low, own.high)]


def _interval(where: str, spans: list[Span], judge: Judge) -> Interval:
    """The part of the symbol's range in which a condition holds."""
    if own := index_of(spans).find(where):
        return cast(Span, own[0]).interval
    name, first, last = spans[0].name, spans[0].interval, spans[-1].interval
    ends = _ends(span.interval for span in spans)
    split = split_of(where, [("yes", _BESIDE.sub("", where))], bool, ends, judge)
    whole = Interval(first.low, last.high, first.low_closed, last.high_closed)
    parts = intersection(pieces(split, name)[0][1], [whole]) if split.splitting <= {name} else []
    if len(parts) != 1:
        raise NotationError(f"Each piece is one interval of {name}.")
    return parts[0]


def _require_our_ends(found: list[Interval], spans: list[Span]) -> None:
    """A piece is wrong if it ends where none of ours does, or runs past an end that is left out."""
    ours, theirs = _ends(span.interval for span in spans), _ends(found)
    missed = [x for x in ours if not _is_among(x, theirs)]
    for own in found:
        runs_past = any(compare(own.low, x) < 0 < compare(own.high, x) for x in missed)
        if runs_past or not (_is_among(own.low, ours) and _is_among(own.high, ours)):
            piece = Span(spans[0].name, own)
            raise Refuted(f"There is no piece {piece}; the pieces are {listed(spans)}.")


def _is_among(x: Point, points: list[Point]) -> bool:
    return not all(compare(x, other) for other in points)


def _is_same(a: Interval, b: Interval) -> bool:
    has_same_ends = not (compare(a.low, b.low) or compare(a.high, b.high))
    return has_same_ends and (a.low_closed, a.high_closed) == (b.low_closed, b.high_closed)


def thresholds(result: Result) -> Iterator[Step]:
    def bounds(data: object, reader: PartReader) -> object:
        """A threshold may be given as the bound in `γ > 0.316`."""
        if re.search(CASE_WORD, text := layouts.tidied(text_of(data))):
            return _by_actions(result, text, reader)
        sides = split(text, r"[<>]=?|[≤≥]|\\[lg]eq?\b")
        numbers = [side for side in sides if not _is_symbol(side, result)]
        if not sides[1:] or len(numbers) != len(sides) - 1:
            raise NotationError("Give the thresholds as a list.")
        reader.reading.read_as(text_of(data), ", ".join(numbers))
        return numbers

    yield answer(result, order="any", shorthand=bounds)


def _by_actions(result: Result, text: str, reader: PartReader) -> object:
    """The thresholds in "wait if γ > 3/8, otherwise exit", which must be best in some state."""
    question = result.question
    regions: Any = ask(question.model, "policy_regions", question.args).solve().value
    actions, name = index_of(question.subject.as_a(DecisionProcess).actions), min(question.varied)

    def action(words: str) -> Label:
        found = [a for word in (words, *words.split()) for a in actions.find(word)]
        if len(set(found)) != 1:
            raise NotationError("Give the thresholds as a list.")
        return found[0]

    ends = _ends(span.interval for span in regions)
    own = pieces(split_of(text, list(written_cases(text)), action, ends, reader.judge), name)
    stated = [x for x in _ends(i for _, where in own for i in where) if not isinstance(x, Infinity)]
    inner = [x for i, x in enumerate(stated) if not _is_among(x, [*stated[:i], ends[0], ends[-1]])]
    taken = {
        span: value_in(own, inside(span.interval)) for span in regions if not span.interval.is_point
    }
    if all(_is_among(x, ends) for x in inner) and not any(
        all(a is None or a in regions[span][s]["actions"] for span, a in taken.items())
        and len({str(regions[span][s]["actions"]) for span in taken}) > 1
        for s in question.subject.as_a(DecisionProcess).choices
    ):
        raise Refuted("Those actions are not the best ones; look at which is best on which side.")
    return inner


def _is_symbol(text: str, result: Result) -> bool:
    return folded(text) in map(folded, result.question.varied)


def optimality_conditions(result: Result) -> Iterator[Step]:
    """One range, such as `γ > 0.316`, may stand for all the conditions together."""
    entries = [x for _, x in leaves(result.value)]
    where = tuple(x.condition for x in entries if isinstance(x, Inequality))
    together = Split("", ((False not in entries, where), (False, ())))

    def as_one(data: object, reader: PartReader) -> object:
        text = layouts.tidied(text_of(data))
        if not layouts.RELATION.search(text):
            raise NotationError("Give the condition under which the policy is optimal.")
        own, scope = read_inequality(text, together, reader.judge), reader.judge.scope
        found = compared(own, together, scope)
        if found.missing:
            raise Incomplete(
                "At the end of that range the actions tie, so it is optimal there too."
            )
        if found.same is None:
            raise NotationError("Give the condition for each state and action.")
        if not found.same:
            at = f" at {found.witness.text}" if found.witness else ""
            raise Refuted(f"That is not where the policy is optimal: it fails{at}.")
        return result.value

    yield answer(result, shorthand=as_one)


def blackwell_policy(result: Result[Blackwell]) -> Iterator[Step]:
    optimum = result.record.optimum
    slip = myopic(optimum.mdp, first_best)
    yield answer(result, slip, **as_policy(optimum.mdp, any_optimal(result.value, optimum)))
