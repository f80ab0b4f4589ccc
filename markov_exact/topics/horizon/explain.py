"""Worked solutions for a finite horizon."""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from markov_exact.algebra.scalars import symbol
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess
from markov_exact.questions.plain import with_named_rows
from markov_exact.solutions.blocks import Steps, Table, say, table
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import counted, noun
from markov_exact.theory.cases import Cases
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.evaluation.explain_policies import inducing
from markov_exact.topics.horizon.theory import Horizon
from markov_exact.topics.optimal.phrases import (
    MAX_CASES_WORKED,
    MAX_COLUMNS,
    answer_by_cases,
    case_by_case,
)
from markov_exact.topics.sweeps.working import (
    Iterate,
    iterate_name,
    iterates_table,
    rule,
    starting,
    worked_sweeps,
)


def _stages(lesson: Lesson, work: Horizon, order: SignOracle | None) -> Steps:
    N, stages = len(work.steps), work.stages
    if order and lesson.full:
        titles = [say(f"**{counted(k, 'step')} to go** (time {N - k}).") for k in range(1, N + 1)]
        yield from worked_sweeps(lesson, work.steps[::-1], stages, titles, order)
    if stages:
        chooses = isinstance(work.steps[0], DecisionProcess)
        yield say(f"By the number of steps to go, the values{' and best actions' * chooses} are")
        iterates = [Iterate(work.terminal), *(Iterate(done.v, done.best) for done in stages)]
        yield from iterates_table(lesson, work.steps[0], iterates)


def _policy_table(lesson: Lesson) -> Table:
    times = cast(Mapping[str, Mapping[State, Action]], with_named_rows(lesson.result))
    states = list(dict.fromkeys(s for chosen in times.values() for s in chosen))
    rows = ([f"at {time}", *(chosen.get(s, "–") for s in states)] for time, chosen in times.items())
    return table(["Best action", *(say("in state {}", s) for s in states)], rows)


def finite_horizon(lesson: Lesson[Cases[Horizon]], wants_policy: bool = False) -> Steps:
    cases = lesson.record
    work, V = cases.pieces[0].record, lesson.notation.value
    model, N = work.induced[0].process if work.induced else work.model, len(work.steps)
    wanted = "best actions" if wants_policy else "value of each state"
    how = "under the given policy" if work.induced else "acting optimally"
    how = f", {how}" * (isinstance(work.model, DecisionProcess) and not wants_policy)
    yield say(f"Find the {wanted} over a horizon of {{}}{how}.", counted(N, "step"))
    schedule = lesson.args.get("schedule")
    for time, step in enumerate(work.induced[: MAX_CASES_WORKED if schedule else 1]):
        yield from [say(f"**Time {time}.**")] * bool(schedule)
        yield from inducing(lesson, step)
    yield say(
        f"Work backwards. Let ${V}_k$ be the value with $k$ steps to go. With none left there is "
        f"only the terminal {noun(model)}, {{}}. Each earlier step adds one {noun(model)}:",
        starting(f"{V}_0", work.terminal),
    )
    yield rule(lesson, model, "^π" * bool(work.induced))
    if cases.name is None:
        yield from _stages(lesson, work, SignOracle(lesson.domain, ties=False))
    else:
        runs = cases.runs([piece.record for piece in cases.pieces])
        yield say(
            "The best actions depend on {}, so the working splits into cases.", symbol(cases.name)
        )
        for opening, case in case_by_case(cases.name, runs):
            yield from (opening, *_stages(lesson, case, None))
    if wants_policy and cases.name is None and N and max(N, len(model.states)) <= MAX_COLUMNS:
        yield from lesson.concluding(_policy_table(lesson))
    elif wants_policy:
        yield from answer_by_cases(lesson, None, "Time", "State", "Actions")
    else:
        yield from answer_by_cases(lesson, iterate_name(lesson, N), "State", "Value")
