"""The methods that repeat a Bellman backup: iterative evaluation, value iteration and their kin."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context
from functools import cached_property
from math import ceil

from markov_exact.algebra.balls import approximate, constant_sign
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.numerators import Numerators
from markov_exact.algebra.scalars import Scalar, symbols_of
from markov_exact.algebra.work import metered, paced
from markov_exact.errors import QuestionError, UndecidedError, listed
from markov_exact.models.base import Action, State
from markov_exact.models.processes import (
    DecisionProcess,
    Policy,
    Process,
    RewardProcess,
    deterministic,
)
from markov_exact.theory.policies import Induced, induce, with_policy
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.sweeps.backups import Backup, Sweep


def sweep(model: Process, before: Vector, order: SignOracle, in_place: bool = False) -> Sweep:
    """v(s) = r(s) + γ Σₜ P[s, t] before(t), with the best action where there is a choice."""
    return Backup(model)(Numerators(before), order, in_place)


def largest_gap(u: Vector, v: Vector, order: SignOracle) -> Scalar:
    """‖u - v‖, the largest difference in any state."""
    return order.extreme([k * x for x in (u - v).values() for k in (1, -1)])


@dataclass(frozen=True)
class Iteration:
    """So many sweeps of `model`, which under a policy is the process that it has `induced`."""

    model: Process
    induced: Induced | None
    initial: Vector
    count: int
    in_place: bool
    order: SignOracle

    def sweeps(self) -> Iterator[Sweep]:
        """V₁, V₂, ...: value iteration, or evaluation where the model has no actions."""
        v = Numerators.of(self.initial)
        return Backup(self.model).repeated(v, self.order, self.count, self.in_place)

    @cached_property
    def last(self) -> Sweep | None:
        with metered(f"The fractions of {self.count} sweeps", "ask for fewer"):
            return deque(self.sweeps(), maxlen=1)[0] if self.count else None

    @property
    def v(self) -> Vector:
        return self.initial if self.last is None else self.last.v

    @property
    def change(self) -> Scalar | None:
        """‖Vₖ - Vₖ₋₁‖ in the last sweep, where the assumptions settle it."""
        try:
            return largest_gap(self.v, self.last.before, self.order) if self.last else None
        except UndecidedError:
            return None


def iterate(
    model: Process,
    sweeps: int,
    initial: Vector,
    in_place: bool = False,
    policy: Policy | None = None,
) -> Iteration:
    model, induced = (model, None) if policy is None else with_policy(model, policy)
    return Iteration(
        model, induced, initial, sweeps, in_place, SignOracle(model.domain, ties=False)
    )


def greedy(mdp: DecisionProcess, values: Vector) -> Sweep:
    return sweep(mdp, values, SignOracle(mdp.domain))


@dataclass(frozen=True)
class ModifiedRound:
    greedy: Sweep  # the first sweep, which also chooses the policy
    chosen: dict[State, Action]
    following: RewardProcess
    sweeps: int
    end: Numerators

    @property
    def further(self) -> list[Sweep]:
        """The other sweeps, made again."""
        order = SignOracle(self.following.domain)
        return list(Backup(self.following).repeated(self.greedy.end, order, self.sweeps - 1))

    @property
    def v(self) -> Vector:
        return self.end.vector


@dataclass(frozen=True)
class ModifiedIteration:
    mdp: DecisionProcess
    initial: Vector
    rounds: list[ModifiedRound]

    @property
    def v(self) -> Vector:
        return self.rounds[-1].v if self.rounds else self.initial


def modified_policy_iteration(
    mdp: DecisionProcess, rounds: int, sweeps: int, initial: Vector
) -> ModifiedIteration:
    """In each round take the first greedy actions, and make so many sweeps under that policy."""
    if not sweeps:
        raise QuestionError("Each round needs a sweep; give `sweeps` as 1 or more.", found=0)
    order, found = SignOracle(mdp.domain, ties=False), []
    with metered(f"The fractions of {rounds * sweeps} sweeps in all", "ask for fewer"):
        v, backup = Numerators.of(initial), Backup(mdp)
        for _ in paced(range(rounds)):
            first = backup(v, order)
            chosen = {s: own[0] for s, own in first.best.items()}
            process = induce(mdp, deterministic(mdp, chosen)).process
            v = first.end
            for done in Backup(process).repeated(v, order, sweeps - 1):
                v = done.end
            found.append(ModifiedRound(first, chosen, process, sweeps, v))
    return ModifiedIteration(mdp, initial, found)


@dataclass(frozen=True)
class SweepsNeeded:
    first: Iteration  # of one sweep
    change: Scalar
    error: Scalar
    count: int


def sweeps_needed(
    model: Process, error: Scalar, initial: Vector, policy: Policy | None = None
) -> SweepsNeeded:
    """The least k with γᵏ ‖V₁ - V₀‖ / (1 - γ) ≤ error, which bounds the error of Vₖ."""
    gamma, first = model.gamma, iterate(model, 1, initial, policy=policy)
    if gamma == 1:
        raise QuestionError("At discount 1 a sweep is no contraction; use a discount below 1.")
    change = largest_gap(first.v, initial, first.order)
    if names := sorted(symbols_of(gamma) | symbols_of(change)):
        raise UndecidedError(f"The number of sweeps depends on {listed(names)}; give values.")
    excess = change / (1 - gamma) / error
    count = 0 if constant_sign(excess - 1) <= 0 else _least_power(gamma, excess)
    return SweepsNeeded(first, change, error, count)


def _least_power(gamma: Scalar, excess: Scalar) -> int:
    """The least k with γᵏ · excess ≤ 1. The power itself is needed only at a near miss."""
    if not gamma:
        return 1
    digits = 60 + 2 * len(str(approximate(1 / (1 - gamma)).ceil()))
    context = Context(prec=digits)
    top, bottom = (
        context.ln(context.divide(int(x.p), int(x.q)))
        for x in (approximate(excess, 4 * digits), approximate(1 / gamma, 4 * digits))
    )
    k = context.divide(top, bottom)
    if abs(context.subtract(k, nearest := round(k))) > 1e-30:
        return ceil(k)
    return nearest + (constant_sign(gamma**nearest * excess - 1) > 0)


@dataclass(frozen=True)
class Contraction:
    u: Iteration  # each of one sweep
    v: Iteration
    before: Scalar
    after: Scalar

    @property
    def bound(self) -> Scalar:
        return self.u.model.gamma * self.before


def contraction(
    model: Process, values: Vector, other_values: Vector, policy: Policy | None = None
) -> Contraction:
    """‖T u - T v‖ ≤ γ ‖u - v‖, for the Bellman operator of the policy or the optimal one."""
    u, v = (iterate(model, 1, x, policy=policy) for x in (values, other_values))
    return Contraction(
        u, v, largest_gap(values, other_values, u.order), largest_gap(u.v, v.v, u.order)
    )
