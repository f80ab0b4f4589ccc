"""Phrases and tables that the solutions about decisions share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from markov_exact.algebra.domains import Interval
from markov_exact.algebra.entries import ENTRY_TYPES, Entry, Infinity, symbols_in
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.reals.points import Point as RealPoint
from markov_exact.algebra.scalars import ZERO, Scalar
from markov_exact.algebra.values import Place, Value, leaves
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess, Process
from markov_exact.notation.cases import Span, spans
from markov_exact.notation.tree import Exact, Node, Operand, Sum
from markov_exact.solutions.abridging import abridged
from markov_exact.solutions.blocks import Maths, Paragraph, Steps, equation, joined, say, table
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.verifying import Point, point_for, verifying
from markov_exact.solutions.expressions import Applied, added, combination, times
from markov_exact.solutions.gridworlds import cells_of, on_grid
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import named, the
from markov_exact.theory.cases import Cases, Piece
from markov_exact.theory.loops import Choices
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.optimal.theory import Optimum

MAX_ROWS = 30
ROWS_OF_MANY = 6
MAX_CELLS_WITH_Q = 12
MAX_COLUMNS = 8
MAX_CASES_WORKED = 4
MAX_TERMS_IN_A_CHECK = 6
LONGEST_FORMULA = 70
LONGEST_VALUE = 40  # characters, of a formula that is put in

Record = TypeVar("Record")


def extreme(model: Process) -> str:
    return "min" if model.minimize else "max"


def discounting(lesson: Lesson) -> str:
    """The factor γ for a general formula; nothing at discount 1."""
    return "" if getattr(lesson.model, "gamma", 1) == 1 else lesson.notation.discount + " "


def action_rule(lesson: Lesson, V: str) -> str:
    """The general formula for the value of an action, if the values V follow."""
    return f"r(s, a) + {discounting(lesson)}∑_s′ P(s′ | s, a) {V}(s′)"


def policy_rule(lesson: Lesson, V: str, mark: str) -> str:
    """The same for one step of a reward process. `mark` is `^π` under a policy."""
    return f"r{mark}(s) + {discounting(lesson)}∑_s′ P{mark}(s, s′) {V}(s′)"


def action_value(
    mdp: DecisionProcess, s: State, a: Action, value: Callable[[State], Operand]
) -> Node:
    """`action_rule` for one state and action."""
    return backup(mdp.r[a][s], mdp.gamma, combination(mdp.P[a].row(s), value))


def backup(reward: Scalar, gamma: Scalar, ahead: Node) -> Node:
    """r + γ(…), as one writes a Bellman equation."""
    if gamma == 1 and isinstance(ahead, Sum):
        return added([reward, *ahead.terms])
    return added([reward, times(gamma, ahead)] if ahead != Exact(ZERO) else [reward])


def best_of(
    terms: Sequence[Node] | Mapping[Action, Node], order: SignOracle, minimize: bool
) -> Node:
    """max(a, b, ...), with the action of each if those are given; or the only term."""

    def best(amounts: list[Scalar]) -> Scalar:
        return order.extreme(amounts, minimize)

    labels, parts = (
        (tuple(terms), tuple(terms.values())) if isinstance(terms, Mapping) else ((), tuple(terms))
    )
    return (
        Applied("min" if minimize else "max", parts, compute=best, labels=labels)
        if parts[1:]
        else parts[0]
    )


def worked_best(
    terms: Mapping[Action, Node], q: Mapping[Action, Entry], order: SignOracle, minimize: bool
) -> list[Node]:
    """`best_of` the actions, and then of what each comes to, if that is news and is short."""
    amounts = [Exact(x) for x in q.values()]
    sides = [best_of(terms, order, minimize)]
    if [*terms.values()] != amounts and is_short(filter(symbols_in, q.values()), LONGEST_VALUE):
        sides.append(best_of(amounts, order, minimize))
    return sides


def where(span: Span) -> Maths:
    return Maths(span.write("text"), span.write("latex"))


def at_point(name: str, point: RealPoint) -> Maths:
    return where(Span(name, Interval(point, point, True, True)))


def in_states(actions: Sequence[Action], states: Sequence[State]) -> Paragraph:
    """With their nouns, since names such as `run` and `worn` would be read as words."""
    words = f"action {{}} in {'states' if states[1:] else 'state'} {{}}"
    return say(words, named(actions, "or"), named(states))


def taking(mdp: DecisionProcess, chosen: Mapping[State, Action]) -> Paragraph:
    """Each action with its states, for the states that have a choice."""
    states: dict[Action, list[State]] = {}
    for s, a in chosen.items():
        if mdp.choices[s][1:]:
            states.setdefault(a, []).append(s)
    if not states:
        return say("the only action in each state")
    choosing = sum(len(own) > 1 for own in mdp.choices.values())
    if choosing > 1 and [len(own) for own in states.values()] == [choosing]:
        limit = " with a choice" * (choosing < len(mdp.choices))
        return say(f"the action {{}} in every state{limit}", *states)
    parts = [in_states([a], own) for a, own in states.items()]
    return named(parts) if all(len(own) == 1 for own in states.values()) else joined(parts, "; ")


def first_of(states: Iterable[State], count: int, focus: Place) -> list[State]:
    """So many of the states; the one that is asked about comes first."""
    return sorted(states, key=lambda s: s not in focus[:1])[:count]


def stating_actions(
    opening: Paragraph,
    mdp: DecisionProcess,
    chosen: Mapping[State, Action],
    letter: str,
    focus: Place = (),
) -> Steps:
    """`opening` leads up to the actions, which a gridworld has on its grid."""
    if grid := on_grid(mdp, Maths(letter), chosen):
        yield from (opening + say("these actions:"), grid)
    elif len(choosing := [s for s in chosen if mdp.choices[s][1:]]) <= MAX_ROWS:
        yield opening + say("{}.", taking(mdp, chosen))
    else:
        some = {s: chosen[s] for s in first_of(choosing, ROWS_OF_MANY, focus)}
        yield opening + say("{}, and so on for the other states.", taking(mdp, some))


def number_table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> Steps:
    """A table, or a note in its place if it is too large."""
    if len(rows) <= MAX_ROWS:
        found = table(header, rows)
        entries = (
            x.value for row in found.rows for cell in row for x in cell if isinstance(x, Exact)
        )
        if is_short(filter(symbols_in, entries), LONGEST_FORMULA):
            yield found
            return
    yield say("(The table is too large to print.)")


def action_table(
    mdp: DecisionProcess,
    q: Mapping[State, Mapping[Action, Entry]],
    best: Choices | None,
    *first: tuple[object, Mapping[State, object]],
    focus: Place = (),
) -> Steps:
    """A row for each state: any `first` columns, the value of each action, and the best ones."""
    grids = [*(on_grid(mdp, *column) for column in first), on_grid(mdp, Maths("Q"), q)]
    if best and len(q) > MAX_CELLS_WITH_Q:
        grids[-1] = on_grid(mdp, "Best", best)
    if all(grids):
        yield from filter(None, grids)
        return
    shown = q if len(q) <= MAX_ROWS else first_of(q, ROWS_OF_MANY, focus)
    actions = mdp.actions if len(mdp.actions) <= MAX_COLUMNS else ()
    header = ["State", *(title for title, _ in first), *actions, *["Best"] * (best is not None)]
    rows = []
    for s in filter(shown.__contains__, q):
        rows.append([s, *(column[s] for _, column in first), *(q[s].get(a, "–") for a in actions)])
        if best is not None:
            rows[-1].append(joined(best[s]) if len(best[s]) <= MAX_COLUMNS else named(best[s]))
    if rows:
        yield from number_table(header, rows)
    if len(shown) < len(q):
        yield say("The other {} states go in the same way.", len(q) - len(shown))


def case_by_case(name: str, pieces: Sequence[Piece[Record]]) -> Iterator[tuple[Paragraph, Record]]:
    """The first few cases that are more than a point, each with the words that open it."""
    wide = [piece for piece in pieces if not piece.interval.is_point]
    labels = spans(name, [piece.interval for piece in wide])
    for span, piece in zip(labels, wide[:MAX_CASES_WORKED], strict=False):
        yield say("**Case** {}.", where(span)), piece.record


def checking_cases(lesson: Lesson, cases: Cases[Optimum]) -> Steps:
    """Without cases there is nothing to check: the last comparison of actions was the check."""
    if cases.name is not None:
        yield from checking_optimum(lesson, *one_case(cases))


def one_case(cases: Cases[Record]) -> tuple[Record, Point]:
    """A case to check, and a value of the symbol at which it applies."""
    interval, record = min(
        cases.pieces, key=lambda piece: cases.name is not None and piece.interval.is_point
    )
    return record, {} if cases.name is None else Span(cases.name, interval).sample


def checking_optimum(lesson: Lesson, work: Optimum, at: Point) -> Steps:
    """The optimality equation in numbers, in the state with the most actions to compare."""
    mdp = work.mdp
    finite = {
        s: [a for a in own if not isinstance(work.q[s][a], Infinity)]
        for s, own in mdp.choices.items()
        if not isinstance(work.v[s], Infinity)
    }
    if not finite:
        return
    s = max(finite, key=lambda s: len(finite[s]))
    terms = {a: action_value(mdp, s, a, work.v.__getitem__) for a in finite[s]}
    if sum(len(mdp.P[a].row(s)) for a in finite[s]) > MAX_TERMS_IN_A_CHECK:
        terms = {a: Exact(work.q[s][a]) for a in finite[s]}
    words = say("Put the optimal values into the optimality equation for {}", the(s))
    best = best_of(terms, SignOracle(lesson.domain, ties=False), mdp.minimize)
    at = point_for(lesson.domain, [work.v[s], *(work.q[s][a] for a in finite[s])], at)
    yield from verifying(lesson.domain, words, best, work.v[s], at=at)


def answer_by_cases(lesson: Lesson, letter: str | None, *titles: str) -> Steps:
    """The result, with a row for each case where it is piecewise. `titles` head the columns."""
    value = lesson.result.value
    if not any(isinstance(x, Piecewise) for _, x in leaves(value)):
        is_brief = isinstance(value, Mapping) and 0 < len(value) <= MAX_COLUMNS and len(titles) == 2
        if isinstance(value, Mapping) and is_brief and not (letter or cells_of(lesson.model)):
            cells = (
                equation(x, decimal=True) if isinstance(x, ENTRY_TYPES) else _cell(x)
                for x in value.values()
            )
            yield from lesson.concluding(table([titles[0], *value], [[titles[1], *cells]]))
        else:
            yield from lesson.answer(letter)
        return
    value, note = abridged(value)
    header = [*titles[:-1], "Where", Maths(letter) if letter else titles[-1]]
    yield from lesson.concluding(table(header, rows_by_case(value, _intervals)), *note)


def _intervals(x: Value) -> list[tuple[object, Value]]:
    if not isinstance(x, Piecewise):
        return [("always", x)]
    labels = spans(x.name, [interval for interval, _ in x.cases])
    return [(where(span), part) for span, (_, part) in zip(labels, x.cases, strict=True)]


def rows_by_case(
    value: Value, cases: Callable[[Value], list[tuple[object, Value]]], *place: Label
) -> Iterator[list[object]]:
    """A row for each case of each entry: its place, where the case holds, and what it is there."""
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield from rows_by_case(part, cases, *place, key)
    else:
        for k, (label, x) in enumerate(cases(value)):
            yield [*(() if k else key for key in place), label, _cell(x)]


def _cell(x: Value) -> object:
    return joined(x) if isinstance(x, list) else x
