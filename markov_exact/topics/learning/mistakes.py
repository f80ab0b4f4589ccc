"""The estimates of a replay as an answer to be checked, with a step for each update."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import cast

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar, symbols_of
from markov_exact.algebra.values import Place, Value
from markov_exact.experiments.methods import Q_LEARNING
from markov_exact.experiments.replaying import Replay
from markov_exact.marking.slips import indexed
from markov_exact.marking.steps import Step, given
from markov_exact.models.base import Action, Model, State, symbols_within
from markov_exact.numeric.updates import Estimates, Update
from markov_exact.questions.equations import Affine, Definition, best_of
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.question import Question, Result
from markov_exact.theory.deciding import maximum


@dataclass(frozen=True, eq=False)
class Experience(Model):
    """What a replay knows of the process behind its transitions."""

    noun = "list of transitions"
    work: Replay

    @property
    def states(self) -> tuple[State, ...]:
        reached = (x.step.next_state for episode in self.work.updates for x in episode)
        named = (*self.work.initial, *self.work.terminal, *reached)
        return tuple(dict.fromkeys(s for s in named if s is not None))

    @property
    def actions(self) -> tuple[Action, ...]:
        rows = self.work.initial.values()
        return tuple(dict.fromkeys(a for row in rows for a in row if a is not None))

    @property
    def gamma(self) -> Scalar:
        return self.work.gamma

    @cached_property
    def domain(self) -> Domain:
        return self.work.domain

    @cached_property
    def symbols(self) -> frozenset[str]:
        work = self.work
        rewards = [x.step.reward for episode in work.updates for x in episode]
        return symbols_within([work.gamma, work.initial, rewards]) | symbols_of(work.alpha) - {"n"}

    def implied_conditions(self) -> Iterator[Condition]:
        return iter(self.work.domain.given)


def as_result(work: Replay) -> Result[Replay]:
    model = Experience(work, assumptions=work.assumptions)
    return Result(Question(model, ESTIMATES, {}, work.assumptions), work, _final(work))


def _table(work: Replay, estimates: Estimates) -> Value:
    """V or Q, with the 0 of each terminal state, which an update may name."""
    if work.method.learns_actions:
        return {s: dict(row) for s, row in estimates.items()}
    return Vector(
        {s: row[None] for s, row in estimates.items()} | dict.fromkeys(work.terminal, ZERO)
    )


def _final(work: Replay) -> Value:
    return _table(work, work.estimates)


def _place(s: State, a: Action) -> Place:
    return (s,) if a is None else (s, a)


def _equation(work: Replay, update: Update, of: Place, old: Scalar, alpha: Scalar) -> Definition:
    """That the entry at `of` is `old` times the old estimate, plus `alpha` times the target."""
    s, a, reward, t, b = update.step
    if work.method.averages_returns:
        return best_of(of, [Affine({_place(s, a): old}, alpha * update.target)], False)
    ahead = (
        list(work.initial.get(t, ())) if work.method == Q_LEARNING else [b] * (t in work.initial)
    )
    options = []
    for place in [_place(t, own) for own in ahead] or [()]:
        weights = {_place(s, a): old} if old or of else {}
        if place:
            weights[place] = weights.get(place, ZERO) + alpha * work.gamma
        options.append(Affine(weights, alpha * reward))
    return best_of(of, options, False)


def _updated(work: Replay, equation: Definition, before: Mapping[State, object]) -> Value:
    def entry(place: Place) -> Scalar:
        row = before[place[0]]
        return cast(Scalar, cast(Mapping[Action, Scalar], row)[place[1]] if place[1:] else row)

    options = (
        sum((x * entry(place) for place, x in side.weights.items()), cast(Scalar, side.constant))
        for side in equation.right
    )
    (place,), new = equation.left.weights, maximum(options, work.domain)
    if not place:
        return new
    if not place[1:]:
        return Vector({**cast(Vector, before), place[0]: new})
    rows = cast(Mapping[State, Mapping[Action, Value]], before)
    return {s: dict(row) | ({place[1]: new} if s == place[0] else {}) for s, row in rows.items()}


def steps(result: Result[Replay]) -> Iterator[Step]:
    """V₀ or Q₀ holds the first estimates, and each later one those after one more update."""
    work = result.record
    letter = "Q" if work.method.learns_actions else "V"
    is_constant = "n" not in symbols_of(work.alpha)
    updates = [update for episode in work.updates for update in episode]

    def step(name: str, k: int, equation: Definition, *aliases: str) -> Step:
        before = indexed(letter, k - 1)
        return Step(
            indexed(name, k),
            partial(_updated, work, equation),
            (before,),
            aliases=aliases,
            equations=[equation].copy,
            source=before,
        )

    def others() -> Iterator[Step]:
        """The step size, and the TD error δ and the target U of each update."""
        yield from [given("α", work.alpha)] * is_constant
        for k, update in enumerate(() if work.method.averages_returns else updates, 1):
            yield step("δ", k, _equation(work, update, (), -ONE, ONE), "error")
            yield step("U", k, _equation(work, update, (), ZERO, ONE), "target")

    yield given(indexed(letter, 0), _table(work, work.initial), others=others)
    for k, update in enumerate(updates, 1):
        place, alpha = _place(update.step[0], update.step[1]), update.alpha
        equation = _equation(work, update, place, ONE - alpha, alpha)
        yield step(letter, k, equation, *[letter] * (k == len(updates)))


ESTIMATES: Quantity[Replay] = Quantity(
    name="estimates",
    kind=Experience,
    title="Estimates after the last update",
    convention="Each transition updates one estimate, in the order given.",
    exact=lambda model: model.work,
    value=_final,
    floats=lambda model: None,
    explain=lambda lesson: iter(()),
    steps=steps,
    measure="value",
)
