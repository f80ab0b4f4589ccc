"""The worked solution of the optimum in several symbols."""

from __future__ import annotations

from typing import Any

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.piecewise import Regional, Where
from markov_exact.algebra.scalars import has_symbols, symbol
from markov_exact.algebra.values import Value
from markov_exact.solutions.blocks import Conditions, Maths, Steps, equation, joined, say, table
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import Name, value_of
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import counted
from markov_exact.theory.areas import Area, Areas
from markov_exact.topics.optimal.phrases import (
    action_rule,
    checking_optimum,
    extreme,
    rows_by_case,
    taking,
)
from markov_exact.topics.optimal.theory import Optimum

MAX_POLICIES_WORKED = 6
MAX_FORMULAS_SHOWN = 8
LONGEST_FORMULA = 110


def optimal_values(lesson: Lesson[Areas[Optimum]]) -> Steps:
    yield from _by_policy(lesson, "the optimal value of each state")
    yield from _concluding(lesson, "State", "Region", "Value")


def optimal_q_values(lesson: Lesson[Areas[Optimum]]) -> Steps:
    yield from _by_policy(lesson, "the optimal value of each action")
    yield say("In each region, take each action once and act optimally afterwards:")
    yield Maths(f"Q^*(s, a) = {action_rule(lesson, lesson.notation.value + '^*')}")
    yield from _concluding(lesson, "State", "Action", "Region", "Value")


def optimal_actions(lesson: Lesson[Areas[Optimum]]) -> Steps:
    yield from _by_policy(lesson, "every optimal action in each state")
    yield from _concluding(lesson, "State", "Region", "Actions")


def optimal_policy(lesson: Lesson[Areas[Optimum]]) -> Steps:
    yield from _by_policy(lesson, "an optimal policy")
    yield from _concluding(lesson, "State", "Region", "Action")


def policy_regions(lesson: Lesson[Areas[Optimum]]) -> Steps:
    yield from _by_policy(lesson, "the optimal actions and values")
    yield from _concluding(lesson, "Region", "State", "Best", "Value")


def _by_policy(lesson: Lesson[Areas[Optimum]], wanted: str) -> Steps:
    work, V = lesson.record, lesson.notation.value
    mdp, symbols = work.areas[0].record.mdp, [*map(symbol, work.names)]
    yield say(f"Find {wanted}, for all values of {{}}.", symbols)
    yield say("The optimal values solve the Bellman optimality equation")
    yield Maths(f"{V}^*(s) = {extreme(mdp)}_a [{action_rule(lesson, V + '^*')}]")
    yield say(
        f"Which action attains this depends on {{}}. So take one policy at a time, and solve its "
        f"linear equations for its values ${V}$. It is optimal where no action has a "
        f"{'negative' if mdp.minimize else 'positive'} advantage $Q(s, a) - {V}(s)$"
        f"{', and no endless loop does better' * (mdp.gamma == 1)}. Leave out the factors "
        "whose sign is known, and each condition that the others imply.",
        symbols,
    )
    policies: dict[object, list[Area[Optimum]]] = {}
    for area in [area for area in work.areas if area.is_wide] or work.areas:
        policies.setdefault(tuple(area.record.policy.values()), []).append(area)
    for k, areas in enumerate(list(policies.values())[:MAX_POLICIES_WORKED], 1):
        yield from _policy(lesson, k, areas)
    if rest := list(policies)[MAX_POLICIES_WORKED:]:
        yield say("The same steps give {} more.", counted(rest, "region"))
    yield say(
        "These regions and their edges cover all values of {}, so no other policy is needed. On an "
        "edge the policies of both sides are optimal."
        if work.is_exact
        else "Every other policy is beaten for all values of {}. A region whose conditions cannot "
        "all hold is empty.",
        symbols,
    )


def _concluding(lesson: Lesson[Areas[Optimum]], *header: str) -> Steps:
    """The result as a table with these headings, and its check at one point."""
    work = lesson.record
    mdp, symbols = work.areas[0].record.mdp, [*map(symbol, work.names)]
    numbers: dict[Where, int] = {}

    def region(where: Where) -> object:
        return numbers.setdefault(where, len(numbers) + 1) if where else "all"

    def cases(x: Value) -> list[tuple[object, Value]]:
        return [(region(w), y) for y, w in x.cases] if isinstance(x, Regional) else [("all", x)]

    value: Any = lesson.result.value
    by_region = (
        [() if k else region(zone.conditions), s, joined(row["actions"]), row["value"]]
        for zone, rows in value.items()
        for k, (s, row) in enumerate(rows.items())
    )
    entries = table(header, by_region if header[0] == "Region" else rows_by_case(value, cases))
    key = table(["Region", "Where"], ([k, Conditions(where)] for where, k in numbers.items()))
    yield from lesson.concluding(*[key] * bool(numbers), entries)
    for area in work.areas:
        for point in [area.sample] if area.sample else mdp.domain.assuming(area.where).samples(1):
            yield from checking_optimum(lesson, area.record, {x: point[x] for x in work.names})
            yield say("To act optimally, find the region that holds {}, and follow it.", symbols)
            return


def _policy(lesson: Lesson, number: int, areas: list[Area[Optimum]]) -> Steps:
    work = areas[0].record
    V, Q = Name(lesson.notation.value, work.v), Name("Q", work.q)
    yield say(f"**Policy {number}** takes {{}}.", taking(work.mdp, work.policy))
    finite = [s for s in work.actions if not isinstance(work.v[s], Infinity)]
    others = [(s, a) for s in finite for a, q in work.q[s].items() if not isinstance(q, Infinity)]
    gaps = [x for s, a in others if has_symbols(value_of(x := Q.at(s, a) - V.at(s)))]
    for words, terms in (("Its values are", [*map(V.at, finite)]), ("The advantages are", gaps)):
        values = [value_of(x) for x in terms]
        if 0 < len(terms) <= MAX_FORMULAS_SHOWN and is_short(values, LONGEST_FORMULA):
            yield say(words)
            yield from stated(map(equation, terms, values))
    if not all(area.where for area in areas):
        yield say("It is always optimal.")
        return
    yield say(
        "So it is optimal where {}.",
        joined([Conditions(area.where) for area in areas], "; and where "),
    )
