"""A finite horizon, by backward induction."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.errors import QuestionError
from markov_exact.models.processes import DecisionProcess, Policy
from markov_exact.theory.growth import Budget
from markov_exact.theory.orders import Cases, Order, by_cases
from markov_exact.theory.policies import Induced, induce
from markov_exact.theory.sweeps import Process, Sweep, sweep


@dataclass(frozen=True)
class Horizon:
    """`stages[k]` is the backup with k + 1 steps to go; `induced[t]` is the policy at time t."""

    model: Process
    terminal: Vector
    induced: list[Induced]
    steps: list[Process]  # the model that is in force at each time
    stages: list[Sweep]

    @property
    def v(self) -> Vector:
        return self.stages[-1].v if self.stages else self.terminal

    @property
    def actions(self) -> dict[int, object]:
        """The best actions by time, from 0, and state."""
        return {time: stage.best for time, stage in enumerate(reversed(self.stages))}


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

    def solve(order: Order, _: Horizon | None) -> Horizon:
        stages: list[Sweep] = []
        budget = Budget(horizon, "steps")
        for step in reversed(steps):
            stages.append(sweep(step, stages[-1].v if stages else last, order))
            budget.spend(stages[-1].numbers)
        return Horizon(model, last, induced, steps, stages)

    return by_cases(model.domain, solve, ties=ties)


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
