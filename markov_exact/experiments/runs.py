"""Random runs of a model, and the exact answers that they should approach."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any

from markov_exact.algebra.entries import Entry, to_float
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, Scalar, symbols_of
from markov_exact.errors import QuestionError, located
from markov_exact.experiments.arguments import policy_of, read_integer, read_seed, start_of
from markov_exact.models.base import Action, Model, State
from markov_exact.models.chains import ContinuousChain
from markov_exact.models.experience import Transition
from markov_exact.models.names import Names
from markov_exact.models.outcomes import outcomes_of
from markov_exact.models.processes import DecisionProcess, Policy, Process
from markov_exact.models.reader import Reader
from markov_exact.models.validation import is_negative
from markov_exact.notation.printing import show
from markov_exact.numeric.simulation import Environment, Path, paths, shares, time_shares
from markov_exact.questions.question import ask, under


@dataclass(frozen=True)
class Experiment:
    world: Environment
    start: Vector
    policy: Policy | None
    length: Scalar | None  # in steps or in time
    seed: int
    paths: list[Path]

    @property
    def is_continuous(self) -> bool:
        return isinstance(self.world.model, ContinuousChain)

    @cached_property
    def visited(self) -> Names:
        seen = {s for path in self.paths for s in path.states}
        return Names("state", (s for s in self.world.model.states if s in seen))

    @property
    def choices(self) -> dict[State, list[Action]]:
        """The feasible actions of each state that was visited."""
        everywhere = getattr(self.world.model, "choices", {})
        return {s: everywhere.get(s, []) for s in self.visited.labels}

    def episodes(self) -> tuple[list[list[Transition]], list[State]]:
        """The runs as steps with their exact rewards, and the states in which runs ended."""
        self._require_rewards()
        paid = {x[:3]: x.reward for x in outcomes_of(self.world.model)}
        episodes = [
            [
                Transition(s, a, paid[s, a, t], t)
                for (s, t), a in zip(
                    pairwise(path.states), path.actions or repeat(None), strict=False
                )
            ]
            for path in self.paths
        ]
        if not any(episodes):
            raise QuestionError("The runs took no step; give another `start`, or more `steps`.")
        return episodes, [s for s in self.visited.labels if s in self.world.resting]

    def _require_rewards(self) -> Scalar:
        """The discount."""
        if not isinstance(model := self.world.model, Process):
            raise QuestionError(f"A {model.noun} pays nothing; give the model `rewards`.")
        return model.gamma

    def exactly(self, quantity: str, **args: object) -> Any:
        model = self.world.model
        process = under(model, self.policy) if isinstance(model, DecisionProcess) else model
        return ask(process, quantity, args).solve().value

    @cached_property
    def long_run(self) -> Vector | None:
        """For one run that has entered a closed class and moves on there: its distribution."""
        last = self.paths[0].states[-1]
        if len(self.paths) > 1 or last in self.world.resting or not self.length:
            return None
        return next((pi for pi in self.exactly("stationary_distributions") if pi[last]), None)

    @cached_property
    def frequencies(self) -> dict[State, float]:
        """The share of one long run's time in each state; otherwise, of the runs that end there."""
        if self.long_run is None:
            found = shares([path.states[-1] for path in self.paths])
        else:
            found = time_shares(self.paths[0], to_float(self.length or ONE))
        return {s: found.get(s, 0.0) for s in self.world.model.states}

    @cached_property
    def distribution(self) -> Vector[Entry]:
        """What `frequencies` tend to."""
        if self.long_run is not None:
            return self.long_run
        if self.length is None:
            distribution: Vector = self.exactly("limit", start=self.start)
        else:
            when = {"time" if self.is_continuous else "steps": self.length}
            distribution = self.exactly("distribution", start=self.start, **when)
        return distribution

    @cached_property
    def compared(self) -> list[State]:
        """The states whose frequencies are worth showing: those that are possible."""
        if len(self.paths) == 1 and self.long_run is None:
            return []
        possible = [s for s, x in self.frequencies.items() if x or self.distribution[s]]
        return possible if possible[1:] else []

    @property
    def headings(self) -> tuple[str, str]:
        """What `frequencies` and `distribution` are, in a few words."""
        if self.long_run is not None:
            return "Share of the time", "Stationary distribution"
        if self.length is None:
            return "Share that ends there", "Exact probability"
        return f"Share at time {show(self.length)}", "Exact probability"

    @property
    def payment(self) -> str | None:
        """What the sum of a run's rewards is called, if there are any."""
        model = self.world.model
        if isinstance(model, Process):
            return "cost" if model.minimize else "return"
        return None

    @cached_property
    def returns(self) -> list[float]:
        """The discounted sum of each run's rewards."""
        gamma, found = to_float(self._require_rewards()), []
        for path in self.paths:
            G = 0.0
            for reward in reversed(path.rewards):
                G = reward + gamma * G
            found.append(G)
        return found

    @cached_property
    def expected_return(self) -> Scalar:
        values: Mapping[State, Scalar] = (
            self.exactly("values")
            if self.length is None
            else self.exactly("finite_horizon_values", horizon=self.length)
        )
        return Vector(values).dot({s: p for s, p in self.start.items() if p})


def run(
    model: Model,
    start: object,
    steps: object,
    time: object,
    policy: object,
    runs: object,
    seed: object,
) -> Experiment:
    if isinstance(model, ContinuousChain):
        if steps is not None:
            raise QuestionError("A continuous-time chain runs for a `time`, not for `steps`.")
        length = None if time is None else _duration(time)
    elif time is not None:
        raise QuestionError(f"A {model.noun} runs for a number of `steps`, not for a `time`.")
    else:
        length = None if steps is None else ONE * read_integer("steps", steps, 0)
    first, rule, seed = start_of(model, start), policy_of(model, policy), read_seed(seed)
    world, bound = Environment(model, first, rule), None if length is None else to_float(length)
    drawn = paths(world, bound, read_integer("runs", runs), random.Random(seed).random)
    return Experiment(world, first, rule, length, seed, drawn)


def _duration(time: object) -> Scalar:
    with located("time"):
        if symbols_of(x := Reader().scalar(time)) or is_negative(x):
            raise QuestionError(f"Found {show(x)}; give a number, 0 or more.", found=x)
    return x
