"""Checking the optimum in several symbols, where an edge may be given to either side."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.piecewise import Regional, Where
from markov_exact.algebra.values import Value
from markov_exact.errors import NotationError
from markov_exact.marking.attempts import Attempt, Refuted, Table, untyped
from markov_exact.marking.case_reading import conditions_of
from markov_exact.marking.cases import Split, compared
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.naming import text_of
from markov_exact.marking.reader import PartReader
from markov_exact.marking.scope import Scope
from markov_exact.marking.steps import Step, answer
from markov_exact.marking.witnesses import Sameness
from markov_exact.models.base import State
from markov_exact.notation.cases import Zone
from markov_exact.notation.labels import label_text
from markov_exact.questions.question import Result
from markov_exact.theory.areas import Areas
from markov_exact.theory.loops import end_components
from markov_exact.topics.optimal.mistakes_in_policies import as_policy, is_among, without_forced
from markov_exact.topics.optimal.theory import Optimum
from markov_exact.topics.thresholds.areas import optimal_actions
from markov_exact.topics.thresholds.mistakes import written_pieces


def optimum(result: Result[Areas[Optimum]]) -> Iterator[Step]:
    yield answer(result)


def optimal_policy(result: Result[Areas[Optimum]]) -> Iterator[Step]:
    ours = result.value
    assert isinstance(ours, dict)
    mdp = result.record.areas[0].record.mdp
    may_circle = mdp.gamma == 1 and end_components(mdp, mdp.choices)  # so best is not enough

    def nearest(attempt: Table, comparer: Comparer) -> Value:
        best = optimal_actions(result.record)
        assert isinstance(best, dict)

        def is_best(s: State, own: Attempt) -> bool:
            if not isinstance(best[s], Regional):
                return own in best[s]
            scope = comparer.judge.scope
            return bool(compared(own, best[s], scope, is_among).same)

        given = {s: untyped(own) for s, own in attempt.items()}
        kept = {} if may_circle else {s: own for s, own in given.items() if is_best(s, own)}
        return without_forced(mdp, ours | kept, attempt)

    yield answer(result, **as_policy(mdp, nearest))


def policy_regions(result: Result[Areas[Optimum]]) -> Iterator[Step]:
    assert isinstance(result.value, dict)
    zones: list[Zone] = list(result.value)

    def ours(text: str, reader: PartReader) -> Zone:
        where, scope = conditions_of(text, reader.judge, {}), reader.judge.scope
        for zone in zones:
            if _compared(where, zone.conditions, scope).same:
                return zone
        closed = [tuple(c.closure() for c in x) for x in (where, *(z.conditions for z in zones))]
        if any(_compared(closed[0], other, scope).same is not False for other in closed[1:]):
            raise NotationError("These regions may be right, with a tie put on one side.")
        raise Refuted(
            f"The optimal actions have no region {text}.{_difference(where, zones, scope)}"
        )

    def by_our_zones(data: object, reader: PartReader) -> dict[Zone, object]:
        """The student's regions, however their conditions are written."""
        return {ours(text_of(where), reader): part for part, where in written_pieces(data)}

    yield answer(result, order="any", finds_keys=True, shorthand=by_our_zones)


def _compared(a: Where, b: Where, scope: Scope) -> Sameness:
    mine, theirs = (((True, where), (False, ())) for where in (a, b))
    return compared(Split("", mine), Regional(theirs), scope)


def _difference(where: Where, zones: list[Zone], scope: Scope) -> str:
    """A point that tells the student's region from the first of ours that it meets."""
    for zone in zones:
        meets = not scope.within([*where, *zone.conditions]).domain.is_empty()
        if meets and (found := _compared(where, zone.conditions, scope).witness):
            which = "yours" if found.found else "that one"
            return (
                f" Compare it with {label_text(zone)}: only {which} holds the point {found.text}."
            )
    return ""
