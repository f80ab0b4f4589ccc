"""A finite horizon, by backward induction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import cast

from markov_exact.algebra.domains import Interval
from markov_exact.algebra.linear.stepping import NumeratorTable
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.numerators import Numerators
from markov_exact.algebra.reals.intervals import touch
from markov_exact.algebra.scalars import ZERO
from markov_exact.algebra.work import metered, paced
from markov_exact.errors import QuestionError, UndecidedError
from markov_exact.models.processes import DecisionProcess, Policy, Process
from markov_exact.notation.labels import name_text
from markov_exact.theory.cases import Cases, Piece, deciding_symbol, range_of, split
from markov_exact.theory.loops import Choices
from markov_exact.theory.policies import Induced, induce
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.sweeps.backups import Backup, Sweep


@dataclass(frozen=True, eq=False)
class Settled:
    """The values after `count` more steps in which the best actions stay as they are."""

    backup: Backup
    start: Numerators
    actions: Choices
    count: int

    @cached_property
    def vector(self) -> Vector:
        return self.backup.following(self.start, self.actions, self.count).vector


@dataclass(frozen=True)
class Horizon:
    """`induced[t]` is the policy at time t, and `best[k]` the actions with k + 1 steps to go.

    Two cases are equal if they act alike.
    """

    model: Process
    terminal: Vector
    induced: list[Induced]
    steps: list[Process]  # the model that is in force at each time
    order: SignOracle = field(compare=False)
    best: list[Choices]
    last: Numerators | Settled = field(compare=False)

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

    def sweeps(self) -> Iterator[Sweep]:
        v, backup = Numerators.of(self.terminal, self.order.name), None
        for step in paced(self.steps[::-1]):
            backup = backup if backup and backup.model is step else Backup(step, self.order.name)
            yield (done := backup(v, self.order))
            v = done.end


def backward_induction(
    model: Process,
    horizon: int,
    terminal: Vector | None = None,
    policy: Policy | None = None,
    schedule: list[Policy] | None = None,
    *,
    ties: bool = False,
) -> Cases[Horizon]:
    """V₀ is the terminal reward, and Vₖ = r + γ P Vₖ₋₁ under the policy or the best action.

    Unlike the values, the actions need `ties`: a case of its own for each point at which they tie.
    """
    last = Vector.constant(model.states, ZERO) if terminal is None else terminal
    induced = (
        _induced(model, horizon, policy, schedule) if isinstance(model, DecisionProcess) else []
    )
    steps: list[Process] = [induced[t].process if induced else model for t in range(horizon)]
    work = Horizon(
        model, last, induced, steps, SignOracle(model.domain, ties), [], Numerators(last)
    )
    try:
        with metered(f"The fractions of {horizon} steps", "ask for fewer"):
            return Cases(None, [Piece(Interval(), _in_one_case(work))])
    except UndecidedError as doubt:
        name = deciding_symbol(doubt)
    with metered(
        f"The cases in {name_text(name)} of {horizon} steps", "ask for fewer, or give it a value"
    ):
        return Cases(name, _in_cases(work, name))


def _in_one_case(work: Horizon) -> Horizon:
    best, v = [], work.last
    for done in work.sweeps():
        best.append(done.best)
        v = done.end
    return replace(work, best=best, last=v)


def _in_cases(work: Horizon, name: str) -> list[Piece[Horizon]]:
    """Each stage splits the pieces of the stage before, where its own best actions change."""
    work = replace(
        work, order=replace(work.order, name=name), last=Numerators.of(work.terminal, name)
    )
    pieces = [Piece(interval, work) for interval in range_of(work.order.domain, name)]
    backup = Backup(work.model, name)  # under a policy there are no cases
    for _ in paced(work.steps):
        pieces = list(_next_stage(pieces, backup))
    if work.order.ties:  # only the actions are wanted
        return pieces
    return [Piece(part, replace(case, last=Numerators(case.v))) for part, case in pieces]


def _next_stage(earlier: list[Piece[Horizon]], backup: Backup) -> Iterator[Piece[Horizon]]:
    """The values are continuous, so a point shares those on its left, and with them a backup."""
    v = left = None
    for interval, case in earlier:
        if isinstance(case.last, Settled):
            yield Piece(interval, case)
            continue
        if case.last is not v:
            ahead, is_clear = backup.Q.at(v := case.last), False
        if left and is_clear and interval.is_point and touch(left.interval, interval):
            best = case.best + left.record.best[len(case.best) :]
            yield (left := Piece(interval, replace(case, best=best, last=left.record.last)))
            continue
        parts = list(split(case.order, interval, partial(_choose, backup, v, ahead, case)))
        grown = parts[-1].record
        is_clear = not grown.order.relied_on  # every sign holds at the right end too
        if len(parts) == 1 and not interval.is_point:
            parts = [Piece(interval, _settled(grown, backup, v))]
        # Two actions may change places without either being the best.
        for part, grown in Cases(backup.name, parts).runs([x for _, x in parts]):
            if left and part.is_point and touch(left.interval, part):
                grown = replace(grown, last=left.record.last)
            yield (left := Piece(part, grown))


def _choose(
    backup: Backup, v: Numerators, ahead: NumeratorTable, case: Horizon, order: SignOracle
) -> Horizon:
    done = backup.choose(v, ahead, order)
    return replace(case, order=order, best=[*case.best, done.best], last=done.end)


def _settled(case: Horizon, backup: Backup, before: Numerators) -> Horizon:
    """The case with all its later stages, if no action can catch up with the best ones.

    Let Δ = Vₖ - Vₖ₋₁. The next stage moves a difference of two Q-values by at most the span
    max Δ - min Δ, and that span never grows. It is at most twice the largest |Δ(s) - Δ(first)|.
    """
    after, count = cast(Numerators, case.last), len(case.steps) - len(case.best)
    if not (count and after.denominator and before.denominator):
        return case
    scale = after.denominator // before.denominator
    changes = (x - scale * before.entries[s] for s, x in after.entries.items())
    first = next(changes)
    if not case.order.withstands((x - first for x in changes), 2 * count):
        return case
    last = Settled(backup, after, case.best[-1], count)
    return replace(case, best=case.best + case.best[-1:] * count, last=last)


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
