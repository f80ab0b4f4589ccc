"""A run of a learning method on a model, with the exact answer that it should approach."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from typing import Any

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, Scalar, symbols_of
from markov_exact.errors import QuestionError, listed, located
from markov_exact.experiments.arguments import (
    policy_of,
    rate_by_count,
    read_integer,
    read_seed,
    start_of,
)
from markov_exact.experiments.methods import EVERY_VISIT, SARSA, TD, Method
from markov_exact.limits import LONGEST_EPISODE, MAX_EPISODES
from markov_exact.models.base import Model
from markov_exact.models.outcomes import resting_states
from markov_exact.models.processes import DecisionProcess, Process, RewardProcess
from markov_exact.models.reader import Reader
from markov_exact.numeric.learning import Agent, train
from markov_exact.numeric.simulation import Environment
from markov_exact.numeric.updates import Estimates, Learner
from markov_exact.questions.question import Result, ask
from markov_exact.theory.exploration import exploring, with_exploration


@dataclass(frozen=True)
class Training:
    method: Method
    episodes: int
    seed: int
    learner: Learner
    exact: Result
    truth: Estimates  # the exact answer as floats, for the entries that an episode can reach
    errors: dict[int, float]


def training(
    model: Model,
    method: Method,
    episodes: object,
    alpha: object,
    start: object,
    steps: object,
    initial: object,
    seed: object,
    policy: object = None,
    epsilon: object = None,
) -> Training:
    control = method.learns_actions
    kind = DecisionProcess if control else RewardProcess
    if not isinstance(model, Process) or (control and isinstance(model, RewardProcess)):
        raise QuestionError(f"{method.title} needs a {kind.noun}, and this is a {model.noun}.")
    episodes, seed = read_integer("episodes", episodes, most=MAX_EPISODES), read_seed(seed)
    rule = None if control else policy_of(model, policy)
    world = Environment(model, _anywhere(model) if start is None else start_of(model, start), rule)
    if control:
        assert isinstance(model, DecisionProcess)
        rate = _formula("epsilon", epsilon, {"n"})
        last = rate_by_count(rate, "exploration rate")(episodes)
        exact = _aim_of_control(model, last if method == SARSA else None)
    else:
        exact = ask(model, "values", {"policy": rule}).solve()
    truth = _as_floats(exact.value, world, control)
    first = to_float(_formula("initial", initial, set()))
    learner = Learner(
        {s: dict.fromkeys(row, first) for s, row in truth.items()},
        to_float(model.gamma),
        _in_floats(_formula("alpha", alpha, {"n"}), "step size"),
        min if model.minimize else max,
    )
    agent = Agent(
        world,
        learner,
        random.Random(seed).random,
        read_integer("steps", steps, most=LONGEST_EPISODE),
    )
    if control:
        episode = agent.control(_in_floats(rate, "exploration rate"), method == SARSA)
    else:
        episode = agent.td() if method == TD else agent.monte_carlo(method == EVERY_VISIT)
    errors = train(learner, episode, episodes, truth, method.title)
    return Training(method, episodes, seed, learner, exact, truth, errors)


def _anywhere(model: Model) -> Vector:
    resting = resting_states(model)
    return Vector.constant([s for s in model.states if s not in resting] or model.states, ONE)


def _aim_of_control(mdp: DecisionProcess, epsilon: Scalar | None) -> Result:
    if not epsilon:
        return ask(mdp, "optimal_q_values").solve()
    chosen: Any = ask(with_exploration(mdp.in_use, epsilon), "optimal_policy").solve().value
    return ask(mdp, "q_values", {"policy": exploring(mdp, chosen, epsilon)}).solve()


def _as_floats(value: Any, world: Environment, control: bool) -> Estimates:
    truth = {
        s: {a: to_float(x) for a, x in (value[s].items() if control else [(None, value[s])])}
        for s in world.reachable()
        if s not in world.resting
    }
    if not truth:
        raise QuestionError("Every episode is over before its first step; give another `start`.")
    for s, row in truth.items():
        if not all(map(isfinite, row.values())):
            raise QuestionError(
                f"A value at '{s}' is infinite, so it cannot be learnt; use a discount below 1.",
                state=s,
            )
    return truth


def _formula(name: str, value: object, allowed: set[str]) -> Scalar:
    with located(name):
        if others := symbols_of(x := Reader().scalar(value)) - allowed:
            raise QuestionError(
                f"A simulation needs a number in place of {listed(sorted(others))}."
            )
    return x


def _in_floats(x: Scalar, name: str) -> Callable[[int], float]:
    exact = rate_by_count(x, name)
    if not symbols_of(x):
        constant = to_float(x)
        return lambda _: constant
    return lru_cache(maxsize=2**18)(lambda n: to_float(exact(n)))
