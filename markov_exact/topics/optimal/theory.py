"""The best that a stationary policy can do: in discounted, total or average reward."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.errors import QuestionError
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess, Policy, deterministic, first_actions
from markov_exact.theory.cases import Cases, by_cases
from markov_exact.theory.loops import Choices, end_components, first_policy, stranded
from markov_exact.theory.policies import ActionTable
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.evaluation.theory import (
    infinity_minus_infinity,
    lookahead,
    rewards_by_phase,
)
from markov_exact.topics.optimal.guessing import guess
from markov_exact.topics.optimal.improvement import (
    AVERAGE,
    DISCOUNTED,
    Candidate,
    Round,
    Test,
    policy_rounds,
    tests_for,
)

MAX_TIED_POLICIES = 256


@dataclass(frozen=True)
class Optimum:
    """`v` holds the optimal values, or gains, and `actions` all that attain the maximum.

    Without a discount that is not enough: a policy earns `v` if it takes `allowed` actions, and
    takes only `resting` ones for ever.
    """

    last: Round
    v: Vector[Scalar | Infinity]
    actions: Choices
    allowed: Choices
    resting: Choices | None = None

    @property
    def mdp(self) -> DecisionProcess:
        return self.last.candidate.mdp

    @cached_property
    def q(self) -> ActionTable:
        return lookahead(self.mdp, self.v)

    @cached_property
    def policy(self) -> dict[State, Action]:
        """The first action of each state, in the user's order, such that the policy earns v."""
        if self.resting is None:
            return {s: own[0] for s, own in self.allowed.items()}
        return dict(first_policy(self.mdp, self.allowed, self.resting))


def optimal(mdp: DecisionProcess, *, ties: bool = True) -> Cases[Optimum]:
    """Solve v(s) = maxₐ r(s, a) + γ Σₜ Pₐ[s, t] v(t), by cases where one symbol decides.

    The maximum alone needs no `ties`: no case of its own for a tie on the edge of the domain.
    """
    return by_cases(mdp.domain, Optimizer(mdp), ties=ties or mdp.gamma == 1)


def optimal_gain(mdp: DecisionProcess, *, ties: bool = True) -> Cases[Optimum]:
    return by_cases(mdp.domain, Optimizer(mdp, AVERAGE), ties=ties)


class Optimizer:
    """Policy iteration under any order, from the optimum of a piece before or from a guess."""

    def __init__(self, mdp: DecisionProcess, tests: tuple[Test, ...] | None = None) -> None:
        self.mdp, self.tests = mdp, tests or tests_for(mdp)

    def __call__(self, order: SignOracle, before: Optimum | None = None) -> Optimum:
        last = self._last_round(before.last.candidate if before else self._first, order)
        if self.tests == AVERAGE:
            kept, g = last.best["gain"], last.candidate.average.g
            return Optimum(last, g, last.best["bias"], kept, last.best["bias"])
        return optimum_after(last, order)

    def rounds(self, candidate: Candidate, order: SignOracle) -> Iterator[Round]:
        return policy_rounds(candidate, order, self.tests)

    def _last_round(self, candidate: Candidate, order: SignOracle) -> Round:
        return deque(self.rounds(candidate, order), maxlen=1)[0]

    @cached_property
    def _first(self) -> Candidate:
        mdp = self.mdp
        if not mdp.symbols:
            chosen: Mapping[State, Action] = guess(
                mdp, mdp.gamma if self.tests == DISCOUNTED else ONE
            )
        elif points := mdp.domain.samples(1, mdp.symbols):
            # Starting from the best at one point spares comparisons that no assumption settles.
            there = Optimizer(mdp.at(points[0]), self.tests)
            chosen = there._last_round(there._first, SignOracle(there.mdp.domain)).improved
        else:
            chosen = first_actions(mdp)
        return Candidate(mdp, deterministic(mdp, chosen))


def optimum_after(last: Round, order: SignOracle) -> Optimum:
    """What follows from a round that improves nothing."""
    if "value" in last.best:
        return Optimum(last, last.candidate.v, last.best["value"], last.best["value"])
    return _total_reward(last, order)


def _total_reward(last: Round, order: SignOracle) -> Optimum:
    """At discount 1 the value is infinite where the best gain is not 0, and else the best bias."""
    mdp, run, tied = last.candidate.mdp, last.candidate.average, last.best["bias"]
    drift = {s: order.sign(g) for s, g in run.g.items()}
    v = Vector[Scalar | Infinity]({s: Infinity(k) if k else run.h[s] for s, k in drift.items()})
    actions, allowed, resting = dict(tied), dict(tied), _harmless_loops(last, order, drift)
    for s, own in mdp.choices.items():
        ahead = {a: {drift[t] for t in mdp.P[a].row(s)} for a in own}
        for a in own:
            if ahead[a] >= {1, -1}:
                raise infinity_minus_infinity(f"The value of '{a}' in '{s}'", s)
        if drift[s] == mdp.sense:
            actions[s] = [a for a in own if mdp.sense in ahead[a]]
            allowed[s], resting[s] = last.best["gain"][s], tied[s]
        elif drift[s]:
            actions[s] = allowed[s] = resting[s] = own
    restless = stranded(mdp, allowed, resting)
    for other in _tied_policies(last, restless):
        for part in _settling_classes(other, order, drift):
            resting |= part if part.keys() <= set(restless) else {}
        if not (restless := stranded(mdp, allowed, resting)):
            break
    if restless:
        raise QuestionError(
            f"At discount 1 the total reward of the best policy from '{restless[0]}' oscillates "
            "and has no limit. Use a discount below 1, or ask for `optimal_gain`.",
            state=restless[0],
        )
    return Optimum(last, v, actions, allowed, resting)


def _harmless_loops(last: Round, order: SignOracle, drift: Mapping[State, int]) -> Choices:
    """The actions that may be taken for ever, so that the total still tends to the bias."""
    mdp, tied = last.candidate.mdp, last.tied
    resting = {
        s: [a for a in own if not order.sign(mdp.r[a][s])]
        for loop in end_components(mdp, {s: own for s, own in tied.items() if not drift[s]})
        for s, own in loop.items()
    }
    for part in _settling_classes(last.candidate, order, drift):
        resting |= part
    return resting


def _settling_classes(
    candidate: Candidate, order: SignOracle, drift: Mapping[State, int]
) -> Iterator[Choices]:
    """A class whose rewards cancel is harmless unless they do so in phases."""
    run = candidate.average
    for distribution in run.distributions:
        members = list(distribution)
        if drift[members[0]] or not any(order.sign(run.r[s]) for s in members):
            continue
        if not any(
            map(order.sign, rewards_by_phase(run.classification.chain, run.r, distribution))
        ):
            yield {s: [candidate.chosen[s]] for s in members}


def _tied_policies(last: Round, states: list[State]) -> Iterator[Candidate]:
    """Policies as good as the last that may differ in these states; one may not oscillate."""
    mdp, chosen = last.candidate.mdp, last.candidate.chosen
    options = [[(s, a) for a in last.tied[s]] for s in states if last.tied[s][1:]]
    for changes in islice(product(*options), MAX_TIED_POLICIES if options else 0):
        yield Candidate(mdp, deterministic(mdp, chosen | dict(changes)))


@dataclass(frozen=True)
class ActionGap:
    optimum: Optimum
    runner_up: dict[State, Action]
    gap: Vector[Scalar | Infinity]


def action_gap(mdp: DecisionProcess) -> Cases[ActionGap]:
    """How much worse the second-best action is than the best; 0 on a tie."""
    optimizer = Optimizer(mdp)

    def solve(order: SignOracle, before: ActionGap | None) -> ActionGap:
        optimum = optimizer(order, before.optimum if before else None)
        second: dict[State, Action] = {}
        gap: dict[State, Scalar | Infinity] = {}
        for s, row in optimum.q.items():
            if others := {a: q for a, q in row.items() if a != optimum.actions[s][0]}:
                second[s] = order.best(others, mdp.minimize)[0]
                best, q = optimum.v[s], row[second[s]]
                if isinstance(best, Infinity) or isinstance(q, Infinity):
                    gap[s] = ZERO if best == q else INFINITY
                else:
                    gap[s] = mdp.sense * (best - q)
        return ActionGap(optimum, second, Vector(gap))

    return by_cases(mdp.domain, solve, ties=mdp.gamma == 1)


@dataclass(frozen=True)
class PolicyIteration:
    rounds: list[Round]
    optimum: Optimum


def policy_iteration(mdp: DecisionProcess, policy: Policy | None = None) -> PolicyIteration:
    """Every round from a given policy, or from the first action of each state."""
    first = deterministic(mdp, first_actions(mdp)) if policy is None else policy
    order = SignOracle(mdp.domain_under(first), ties=mdp.gamma == 1)
    rounds = list(Optimizer(mdp).rounds(Candidate(mdp, first), order))
    return PolicyIteration(rounds, optimum_after(rounds[-1], order))
