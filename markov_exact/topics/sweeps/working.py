"""Backups in numbers, and the iterates that they give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markov_exact.algebra.entries import symbols_in, to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.models.base import State
from markov_exact.models.processes import DecisionProcess, Process, RewardProcess
from markov_exact.notation.tree import Node
from markov_exact.solutions.blocks import (
    Equation,
    Maths,
    Paragraph,
    Steps,
    equation,
    equations,
    joined,
    say,
)
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Name, combination
from markov_exact.solutions.gridworlds import cells_of, on_grid
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import counted, named
from markov_exact.theory.loops import Choices
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.optimal.phrases import (
    LONGEST_VALUE,
    MAX_COLUMNS,
    action_rule,
    backup,
    extreme,
    number_table,
    policy_rule,
    worked_best,
)
from markov_exact.topics.sweeps.backups import Sweep

MAX_STATES_WORKED = 4  # all of them, in the first sweeps; a larger model gets an example
MAX_NEW_VALUES = 3  # if a sweep changes no more, all of them are worked
MAX_STATES_IN_STEPS = 12
SWEEPS_IN_FULL = 2
SWEEPS_WORKED = 5
MAX_LATER_CHANGES = 2
MAX_TERMS = 12
MAX_ITERATES = 12
MAX_GRIDS = 6


class Iterate(NamedTuple):
    v: Vector
    best: Choices | None = None  # the actions that gave it


def rule(lesson: Lesson, model: Process, mark: str = "", k: str = "k") -> Maths:
    """The backup from V_k to V_{k+1}."""
    now, then = (iterate_name(lesson, j) for j in (k, f"{k}+1"))
    if isinstance(model, DecisionProcess):
        return Maths(f"{then}(s) = {extreme(model)}_a [{action_rule(lesson, now)}]")
    return Maths(f"{then}(s) = {policy_rule(lesson, now, mark)}")


def iterate_name(lesson: Lesson, k: int | str) -> str:
    return f"{lesson.notation.value}_{{{k}}}"


def starting(letter: str, v: Vector) -> Paragraph:
    """`V = 0 in every state`; or the entries, without those that are 0 if those are many."""
    if len(set(v.values())) == 1:
        return say(f"${letter} =$ {{}} in every state", next(iter(v.values())))
    shown = [s for s, x in v.items() if x or len(v) <= MAX_STATES_WORKED]
    entries = [equation(Name(letter, v).at(s), v[s]) for s in shown]
    return named([*entries, *["0 elsewhere"] * (len(shown) < len(v))])


def backups(
    model: Process,
    done: Sweep,
    letter: str,
    states: Sequence[State],
    order: SignOracle,
    in_place: bool = False,
) -> list[Equation]:
    """These states' backups in numbers, with each action named, as far as they fit on paper."""
    seen, lines = dict(done.before), []

    def side(r: Scalar, row: Mapping[State, Scalar]) -> Node:
        ahead = combination({t: p for t, p in row.items() if seen[t]}, seen.__getitem__)
        return backup(r, model.gamma, ahead)

    def fits(*rows: Mapping[State, Scalar]) -> bool:
        values = [seen[t] for row in rows for t in row if symbols_in(seen[t])]
        return max(map(len, rows)) <= MAX_TERMS and is_short(values, LONGEST_VALUE)

    for s, x in done.v.items():
        sides: list[Node] = []
        if s not in states:
            pass
        elif isinstance(model, RewardProcess):
            row = model.chain.P.row(s)
            sides = [side(model.r[s], row)] * fits(row)
        elif (
            s in done.best
            and len(q := done.q[s]) <= MAX_TERMS
            and fits(*(model.P[a].row(s) for a in q))
        ):
            terms = {a: side(model.r[a][s], model.P[a].row(s)) for a in q}
            sides = worked_best(terms, q, order, model.minimize)
        if sides:
            lines.append(equation(Name(letter, done.v).at(s), *sides, x))
        if in_place:
            seen[s] = x
    return lines


def moving_states(model: Process) -> list[State]:
    """Those that are not at rest with nothing paid."""
    if isinstance(model, DecisionProcess):
        return list(model.choices)
    return [s for s in model.states if model.r[s] or model.chain.P[s, s] != 1]


def _switches(before: Sweep | None, done: Sweep) -> list[State]:
    """The states in which no action that was best in the sweep before still is."""
    return [
        s for s, own in done.best.items() if before and not set(own) & set(before.best.get(s, own))
    ]


def _telling_states(model: Process, before: Sweep | None, done: Sweep) -> list[State]:
    """Those whose value changes: first where the decision does, then by the size of the change."""

    def interest(s: State) -> tuple[bool, bool, bool, float]:
        own, change = done.best.get(s, ()), done.v[s] - done.before[s]
        is_decided = s in done.best and len(own) < len(done.ahead.rows[s])
        size = 0 if symbols_in(change) else abs(to_float(change))
        return s in changed, is_decided, len(done.ahead.rows[s]) > 1, size

    changed = set(_switches(before, done))
    new = [s for s in moving_states(model) if done.v[s] != done.before[s]]
    return sorted(new, key=interest, reverse=True)


def worked_sweeps(
    lesson: Lesson,
    models: Sequence[Process],
    sweeps: Sequence[Sweep],
    titles: Sequence[Paragraph],
    order: SignOracle,
    in_place: bool = False,
) -> Steps:
    """A backup of each of the first sweeps, and of later ones that change a decision."""
    changes_left = MAX_LATER_CHANGES
    for k, (model, done, title) in enumerate(zip(models, sweeps, titles, strict=True), 1):
        before = sweeps[k - 2] if k > 1 else None
        changed, states = _switches(before, done), moving_states(model)
        is_asked = k == len(sweeps) and not lesson.focus
        if k > (MAX_ITERATES if lesson.every_step else SWEEPS_WORKED) and k < len(sweeps):
            if not (changed and changes_left):
                continue
            changes_left -= 1
        is_whole = len(states) <= MAX_STATES_WORKED and (k <= SWEEPS_IN_FULL or is_asked)
        if not (is_whole or (lesson.every_step and len(states) <= MAX_STATES_IN_STEPS)):
            focus = [s for s in lesson.focus[:1] if s in states and k == len(sweeps)]
            new = _telling_states(model, before, done)
            if not focus and 0 < len(new) <= MAX_NEW_VALUES and (k <= SWEEPS_IN_FULL or is_asked):
                if len(new) < len(states):
                    title += say(f"Only {counted(new, 'value changes', 'values change')}.")
                states = new
            else:
                states = focus or new[: 1 + is_asked] or [s for s in states if done.v[s]][:1]
                if k == 1:  # where there is no choice, as at an exit, the values begin
                    states += [s for s in new if s in done.best and len(done.q[s]) == 1][:1]
                if not set(changed) & set(states) and len(states) < len(moving_states(model)):
                    title += say("For example,")
        for s in [s for s in changed if s in states and before][:1]:
            assert before
            title += say(
                "In state {} the best action changes from {} to {}:",
                s,
                named(before.best[s], "or"),
                named(done.best[s], "or"),
            )
        if lines := backups(model, done, iterate_name(lesson, k), states, order, in_place):
            yield from (title, equations(lines))


def decided(model: Process, x: Iterate) -> Choices:
    """The best actions, in the states where not all tie."""
    choices = model.choices if isinstance(model, DecisionProcess) else {}
    return {s: own for s, own in (x.best or {}).items() if len(own) < len(choices[s])}


def iterates_table(
    lesson: Lesson, model: Process, iterates: Sequence[Iterate], last: bool = True
) -> Steps:
    """V₀, V₁, ... with the actions that gave them; of many, the first and the last few.

    A gridworld gets a grid for each. Without `last`, the final one is left to the result.
    """
    count, states = len(iterates), iterates[0].v.labels

    places = range(len(set(iterates[0].v.values())) == 1, count - (not last))
    shown = places if len(places) <= MAX_GRIDS else [*places[: MAX_GRIDS - 2], *places[-2:]]
    grids = [
        on_grid(
            lesson.model, Maths(iterate_name(lesson, k)), iterates[k].v, decided(model, iterates[k])
        )
        for k in shown
    ]
    if all(grids) and cells_of(lesson.model):
        yield from filter(None, grids)
        shown_best = [(iterates[k].best or {}, decided(model, iterates[k])) for k in shown]
        if any(
            own[1:] and s not in arrows for best, arrows in shown_best for s, own in best.items()
        ):
            yield say("A cell has no arrow where all moves tie.")
        return
    most = MAX_ITERATES if len(states) <= MAX_COLUMNS else MAX_COLUMNS - 2
    lines: list[list[object]] = []
    for k in range(count) if count <= most else [*range(most - 3), None, count - 2, count - 1]:
        if k is None:
            lines.append(["…"] * (len(states) + 1))
            continue
        best = decided(model, iterates[k])
        cells = (
            say("{} ({})", x, joined(best[s])) if s in best else x for s, x in iterates[k].v.items()
        )
        lines.append([Maths(iterate_name(lesson, k)), *cells])
    if len(states) <= MAX_COLUMNS:
        yield from number_table([(), *states], lines)
    else:
        header, *rows = zip(["State", *states], *lines, strict=True)
        yield from number_table(header, rows)
