"""The best chance of reaching a target, and the least mean time. Rewards play no part."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.algebra.values import Value
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess
from markov_exact.theory.cases import Cases, Piece, by_cases
from markov_exact.theory.loops import Choices, approaching
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.hitting.theory import require_apart
from markov_exact.topics.reachability.solving import optimum, sure_chances

Chosen: TypeAlias = Mapping[State, Action]
Values: TypeAlias = Vector[Scalar | Infinity]


@dataclass(frozen=True)
class BellmanProblem:
    """x(s) is the best of cost + Σ P(t | s, a) x(t) over its `choices`, or else `settled`."""

    mdp: DecisionProcess
    target: Sequence[State]
    choices: Choices
    settled: Mapping[State, Scalar | Infinity]
    cost: Scalar  # of a step: 1 for a time, which is minimised, and 0 for a probability
    first: Chosen  # a policy that surely leaves the states with choices

    @property
    def minimize(self) -> bool:
        return bool(self.cost)

    def lookahead(self, x: Values) -> dict[State, dict[Action, Scalar]]:
        """The value of taking each action once, if the values x follow."""
        P, finite = self.mdp.P, _finite(x)
        return {
            s: {a: self.cost + finite.dot(P[a].row(s)) for a in own}
            for s, own in self.choices.items()
        }

    def plan(self, x: Values) -> ValuedPolicy:
        """A policy that earns these optimal values.

        An action that only circles may tie with the best, so each must also approach the target.
        """
        q = self.lookahead(x)
        tied = {s: [a for a, value in row.items() if value == x[s]] for s, row in q.items()}
        chosen = approaching(self.mdp, tied, self.target)
        P = Matrix({s: self.mdp.P[a].row(s) for s, a in chosen.items()}, self.mdp.states)
        return ValuedPolicy(chosen, P, x, q)


def _finite(x: Mapping[State, Scalar | Infinity]) -> Vector:
    return Vector({s: y for s, y in x.items() if not isinstance(y, Infinity)})


@dataclass(frozen=True)
class ValuedPolicy:
    """A policy with its values, and those of taking each action once before following it."""

    chosen: Chosen
    P: Matrix
    x: Values
    q: Mapping[State, Mapping[Action, Scalar]]


@dataclass(frozen=True)
class Steering:
    """The values; all that only a solution needs is worked out when it is first asked for."""

    pose: Callable[[], BellmanProblem]
    found: Cases[Values]

    @cached_property
    def values(self) -> Value:
        return self.found.value(lambda x: x)

    @cached_property
    def problem(self) -> BellmanProblem:
        return self.pose()

    @cached_property
    def cases(self) -> Cases[ValuedPolicy]:
        pieces = [Piece(interval, self.problem.plan(x)) for interval, x in self.found.pieces]
        return Cases(self.found.name, pieces)


def _outside(mdp: DecisionProcess, states: Collection[State]) -> Choices:
    return {s: own for s, own in mdp.choices.items() if s not in states}


def probability_problem(
    mdp: DecisionProcess, target: Sequence[State], avoid: Sequence[State] | None
) -> BellmanProblem:
    """h = 1 on the target, and 0 where no actions lead to it before `avoid`."""
    first = approaching(mdp, _outside(mdp, {*target, *(avoid or ())}), target)
    settled = {s: ZERO for s in mdp.states if s not in first} | dict.fromkeys(target, ONE)
    return BellmanProblem(mdp, target, _outside(mdp, settled), settled, ZERO, first)


def time_problem(mdp: DecisionProcess, target: Sequence[State]) -> BellmanProblem:
    """k = 0 on the target, and ∞ where it may be missed. No action may risk such a state."""
    choices = _outside(mdp, goal := set(target))
    while True:
        first = approaching(mdp, choices, target)
        sure = goal.union(first)
        safe = {s: [a for a in choices[s] if sure.issuperset(mdp.P[a].row(s))] for s in first}
        if safe == choices:
            break
        choices = safe
    settled = {s: ZERO if s in goal else INFINITY for s in mdp.states if s not in first}
    return BellmanProblem(mdp, target, choices, settled, ONE, first)


def optimal_hitting_probability(
    mdp: DecisionProcess, target: Sequence[State], avoid: Sequence[State] | None = None
) -> Steering:
    """The least h ≥ 0 with h(s) = maxₐ Σₜ P(t | s, a) h(t) off the target."""
    require_apart(target, avoid or ())
    options, settled = sure_chances(mdp, target, avoid or ())

    def best(order: SignOracle, _: Values | None) -> Values:
        return Vector(optimum(options, settled, ZERO, order)).on(mdp.states)

    found = by_cases(mdp.domain, best, ties=False)
    return Steering(partial(probability_problem, mdp, target, avoid), found)


def optimal_hitting_time(mdp: DecisionProcess, target: Sequence[State]) -> Steering:
    """k(s) = minₐ 1 + Σₜ P(t | s, a) k(t) off the target."""
    problem = time_problem(mdp, target)
    options = {
        s: [mdp.P[a].row(s) for a in dict.fromkeys([problem.first[s], *own])]
        for s, own in problem.choices.items()
    }

    def best(order: SignOracle, _: Values | None) -> Values:
        k = optimum(options, _finite(problem.settled), ONE, order)
        return Vector({**k, **problem.settled}).on(mdp.states)

    return Steering(partial(time_problem, mdp, target), by_cases(mdp.domain, best, ties=False))
