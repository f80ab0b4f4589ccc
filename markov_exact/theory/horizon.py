"""A finite horizon, by backward induction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from markov_exact.algebra.domains import Interval
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.numerators import Numerators
from markov_exact.algebra.reals.intervals import touch
from markov_exact.algebra.scalars import ZERO
from markov_exact.errors import QuestionError, UndecidedError
from markov_exact.models.processes import DecisionProcess, Policy
from markov_exact.notation.labels import name_text
from markov_exact.theory.backups import Backup, Lookahead, Process, Sweep
from markov_exact.theory.cases import Cases, Piece, deciding_symbol, range_of, split
from markov_exact.theory.growth import (
    WORK_ON_ANY_PIECE,
    Allowance,
    Budget,
    work_to_compare,
    work_to_find,
)
from markov_exact.theory.loops import Choices
from markov_exact.theory.orders import Order
from markov_exact.theory.policies import Induced, induce


@dataclass(frozen=True)
class Horizon:
    """`induced[t]` is the policy at time t, and `best[k]` the actions with k + 1 steps to go.

    Two cases are equal if they act alike.
    """

    model: Process
    terminal: Vector
    induced: list[Induced]
    steps: list[Process]  # the model that is in force at each time
    order: Order = field(compare=False)
    best: list[Choices]
    last: Numerators = field(compare=False)

    @property
    def v(self) -> Vector:
        return self.last.vector

    @property
    def actions(self) -> dict[int, object]:
        """The best actions by time, from 0, and state."""
        return dict(enumerate(reversed(self.best)))

    @cached_property
    def stages(self) -> list[Sweep]:
        """The backups, made again: those of every case would not fit in memory."""
        return list(self.sweeps())

    def then(self, best: Choices, last: Numerators, order: Order) -> Horizon:
        """With one more step to go."""
        return replace(self, order=order, best=[*self.best, best], last=last)

    def sweeps(self) -> Iterator[Sweep]:
        v = Numerators.of(self.terminal, self.order.name)
        for backup in _backups(self.steps, self.order.name):
            yield (done := backup(v, self.order))
            v = done.end


def _backups(steps: list[Process], name: str | None) -> Iterator[Backup]:
    """From the last step to the first."""
    backup = None
    for step in reversed(steps):
        yield (backup := backup if backup and backup.model is step else Backup(step, name))


def backward_induction(
    model: Process,
    horizon: int,
    terminal: Vector | None = None,
    policy: Policy | None = None,
    schedule: list[Policy] | None = None,
    *,
    ties: bool = False,
) -> Cases[Horizon]:
    """V₀ is the terminal reward, and Vₖ = r + γ P Vₖ₋₁ under the policy or the best action."""
    last = Vector.constant(model.states, ZERO) if terminal is None else terminal
    induced = (
        _induced(model, horizon, policy, schedule) if isinstance(model, DecisionProcess) else []
    )
    steps: list[Process] = [induced[t].process if induced else model for t in range(horizon)]
    work = Horizon(model, last, induced, steps, Order(model.domain, ties), [], Numerators(last))
    try:
        return Cases(None, [Piece(Interval(), _in_one_case(work))])
    except UndecidedError as doubt:
        name = deciding_symbol(doubt)
    return Cases(name, _in_cases(work, name))


def _in_one_case(work: Horizon) -> Horizon:
    best, v, budget = [], work.last, Budget(len(work.steps), "steps")
    for done in work.sweeps():
        budget.spend(done.numbers)
        best.append(done.best)
        v = done.end
    return replace(work, best=best, last=v)


def _in_cases(work: Horizon, name: str) -> list[Piece[Horizon]]:
    """Each stage splits the pieces of the stage before, where its own best actions change."""
    count = len(work.steps)
    allowance = Allowance(
        f"The cases in {name_text(name)} of {count} steps", "ask for fewer, or give it a value"
    )
    work = replace(
        work, order=replace(work.order, name=name), last=Numerators.of(work.terminal, name)
    )
    pieces = [Piece(interval, work) for interval in range_of(work.order.domain, name)]
    for k, backup in enumerate(_backups(work.steps, name), 1):
        before = allowance.spent
        pieces = list(_next_stage(pieces, backup, allowance))
        allowance.expect((allowance.spent - before) * (count - k))  # stages only get harder
    return pieces


def _next_stage(
    earlier: list[Piece[Horizon]], backup: Backup, allowance: Allowance
) -> Iterator[Piece[Horizon]]:
    """The values are continuous, so a point shares those on its left, and with them a backup."""
    v = left = None
    for interval, case in earlier:
        if case.last is not v:
            ahead, is_clear = backup.ahead(v := case.last), False
            amounts = [x for row in ahead.rows.values() for x in row.values()]
            effort = WORK_ON_ANY_PIECE + sum(map(work_to_compare, amounts))
        if left and is_clear and interval.is_point and touch(left.interval, interval):
            parts = [Piece(interval, case.then(left.record.best[-1], left.record.last, case.order))]
        else:
            parts = []
            for part, grown in split(case.order, interval, partial(_choose, backup, ahead, case)):
                allowance.spend(
                    effort if part.high is interval.high else effort + work_to_find(part.high)
                )
                parts.append(Piece(part, grown))
            is_clear = not grown.order.relied_on  # every sign holds at the right end too
        # Two actions may change places without either being the best.
        for part, grown in Cases(backup.name, parts).runs([x for _, x in parts]):
            if left and part.is_point and touch(left.interval, part):
                grown = replace(grown, last=left.record.last)
            yield (left := Piece(part, grown))


def _choose(backup: Backup, ahead: Lookahead, case: Horizon, order: Order) -> Horizon:
    done = backup.choose(case.last, ahead, order)
    return case.then(done.best, done.end, order)


def _induced(
    mdp: DecisionProcess, horizon: int, policy: Policy | None, schedule: list[Policy] | None
) -> list[Induced]:
    if schedule is None:
        return [] if policy is None else [induce(mdp, policy)] * horizon
    if policy is not None:
        raise QuestionError("Both `policy` and `schedule` are given; keep one.")
    if len(schedule) != horizon:
        raise QuestionError(
            f"The schedule has length {len(schedule)} and the horizon is {horizon}; "
            "give one policy for each step.",
            found=len(schedule),
        )
    return [induce(mdp, step) for step in schedule]


def best_actions(mdp: DecisionProcess, horizon: int, terminal: Vector | None) -> Cases[Horizon]:
    """Unlike the values, the actions need a case of its own for each point at which they tie."""
    return backward_induction(mdp, horizon, terminal, ties=True)
