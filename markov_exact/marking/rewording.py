"""Mistakes that answer another question. Each applies to any quantity whose model allows it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from markov_exact.algebra.entries import ClosedForm, Entry
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, RationalFunction, Scalar, symbol, symbols_of
from markov_exact.marking.attempts import mapped
from markov_exact.models.base import Action, State
from markov_exact.models.chains import WebGraph
from markov_exact.models.processes import DecisionProcess, Policy, RewardProcess, Rewards
from markov_exact.questions.question import Question, Result
from markov_exact.solutions.blocks import Paragraph, say

MAX_MIXTURES = 8
_COUNTS = ("steps", "horizon", "sweeps")
# The code, the words, and what gives the other question, or its result if that needs no solving.
Rewording = tuple[str, Paragraph, Callable[[], Question | Result]]


def rewordings(result: Result) -> Iterator[Rewording]:
    question = result.question
    model = question.model

    def of_model(**changes: Any) -> Callable[[], Question]:
        return lambda: replace(question, model=replace(model, **changes))

    yield from _one_step_off(result)
    if isinstance(model, WebGraph):
        words = say("you follow each link backwards")
        yield "transposed", words, of_model(links=model.links.transposed)
        words = say("the surfer never jumps, as with damping 1")
        yield "forgot-damping", words, of_model(damping=ONE)
        words = say("you jump with the damping {}, and follow a link otherwise", model.damping)
        yield "complement", words, of_model(damping=1 - model.damping)
    if (in_place := question.args.get("in_place")) is not None:
        words = say(
            "a sweep uses only old values" if in_place else "a sweep uses each new value at once"
        )
        yield "in-place", words, _asked(question, in_place=not in_place)
    if avoid := question.args.get("avoid"):
        barred = avoid if isinstance(avoid, list) else "a state to avoid"  # for a general size
        words = say("the chain may pass through {} on its way", barred)
        yield "ignored-avoid", words, _asked(question, avoid=None)
    if not isinstance(model, RewardProcess | DecisionProcess) or question.subject is not model:
        return
    if model.gamma != 1 and "symbol" not in question.args:
        words = say("you leave out the discount {}, as if it were 1", model.gamma)
        yield "forgot-discount", words, of_model(gamma=ONE)
    if isinstance(model, RewardProcess):
        entering, moved = model.rewards.entering, of_model(rewards=_moved(model.rewards, model))
    else:
        entering = any(own.entering for own in model.rewards.values())
        moved = of_model(rewards={a: _moved(own, model) for a, own in model.rewards.items()})
    if entering:
        words = say("a state pays when it is left; here it pays on entering")
    else:
        words = say("a state pays when it is entered; here it pays on leaving")
    yield "reward-on-leaving" if entering else "reward-on-entering", words, moved
    if isinstance(model, DecisionProcess):
        words = say("you maximise the costs" if model.minimize else "you minimise the rewards")
        yield "wrong-direction", words, of_model(minimize=not model.minimize)
        if isinstance(policy := question.args.get("policy"), Matrix):
            for words, other in mixed_wrongly(model, policy):
                yield "policy-mixed-wrongly", words, _asked(question, policy=other)


def _asked(question: Question, **args: object) -> Callable[[], Question]:
    return lambda: replace(question, args={**question.args, **args})


def _moved(rewards: Rewards, model: RewardProcess | DecisionProcess) -> Rewards:
    return Rewards(rewards.by_state.on(model.states), rewards.by_move, not rewards.entering)


def _one_step_off(result: Result) -> Iterator[Rewording]:
    question = result.question
    for parameter in question.quantity.parameters:
        count = question.args[parameter.name]
        for by, word in ((-1, "few"), (1, "many")):
            other: Callable[[], Question | Result]
            if parameter.is_count and isinstance(count, RationalFunction):
                other = _shifted(result, min(symbols_of(count)), by)
            elif parameter.name in _COUNTS and isinstance(count, int) and count + by >= 0:
                other = _asked(question, **{parameter.name: count + by})
            else:
                continue
            words = say("you take one step too {}: {} in place of {}", word, count + by, count)
            yield "off-by-one-step", words, other


def _shifted(result: Result, name: str, by: int) -> Callable[[], Result]:
    from markov_exact.marking.closed_forms import Shifted

    def later(x: Entry) -> Entry:
        if isinstance(x, RationalFunction):
            return substitute(x, {name: symbol(name) + by})
        return Shifted(x, name, by) if isinstance(x, ClosedForm) else x

    return lambda: replace(result, value=mapped(result.value, later))


def is_mixed(policy: Policy) -> bool:
    return any(len(row) > 1 for _, row in policy.rows())


def mixed_wrongly(mdp: DecisionProcess, policy: Policy) -> Iterator[tuple[Paragraph, Policy]]:
    """The policies that come of mixing the actions with the wrong probabilities."""

    def with_rows(row: Callable[[State, list[Action]], Mapping[Action, Scalar]]) -> Policy:
        return Matrix({s: row(s, own) for s, own in mdp.choices.items()}, mdp.actions)

    def as_in(source: State) -> Policy:
        weights = policy.row(source)
        return with_rows(lambda s, own: weights if weights.keys() <= set(own) else policy.row(s))

    if not is_mixed(policy):
        return iter(())
    sources: dict[object, State] = {}
    for s in islice((s for s, own in mdp.choices.items() if len(own) > 1), 50):
        sources.setdefault(frozenset(policy.row(s).items()), s)
    even = with_rows(lambda s, own: Vector.constant(own, ONE / len(own)))
    swapped = with_rows(lambda s, own: {a: policy[s, own[~i]] for i, a in enumerate(own)})
    others = [
        (say("you mix the actions in every state with the probabilities of state {}", s), as_in(s))
        for s in islice(sources.values(), MAX_MIXTURES)
    ]
    others.append((say("you give each action the same weight"), even))
    others.append((say("you swap the probabilities of the actions"), swapped))
    return ((words, other) for words, other in others if other != policy)
