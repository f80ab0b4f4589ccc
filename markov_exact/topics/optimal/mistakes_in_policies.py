"""Answers that name actions. Any policy that earns the optimum is right, however it breaks ties."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.scalars import ZERO
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError, NotationError
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Attempt, Table, untyped
from markov_exact.marking.cases import compared, inside, pieces, value_in
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.naming import index_of
from markov_exact.marking.reader import PartReader
from markov_exact.marking.slips import MAX_ITERATES_SHOWN, indexed
from markov_exact.marking.steps import Nearest, Options, Slip, Step, answer, given, instead
from markov_exact.models.base import Action, State
from markov_exact.models.loose import is_list
from markov_exact.models.processes import DecisionProcess, deterministic
from markov_exact.notation.markup import split
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.cases import Cases
from markov_exact.theory.loops import stranded
from markov_exact.theory.policies import ActionTable
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.average.theory import process_average
from markov_exact.topics.evaluation.mistakes import action_values
from markov_exact.topics.evaluation.theory import lookahead
from markov_exact.topics.optimal.mistakes import Q, V, policy_values
from markov_exact.topics.optimal.mistakes import optimum as optimum_step
from markov_exact.topics.optimal.theory import Optimum, PolicyIteration

Chosen = Mapping[State, Action]
Objective = Callable[[DecisionProcess, Chosen], Vector[Entry]]  # a policy's values, or its gains
_EVERYWHERE = re.compile(
    r"(?i)\b(?:always|everywhere|(?:in|for|at) (?:all|every|each|both)(?: states?)?)\b"
)
_MYOPIC = say("you take the best immediate reward, and do not look ahead")


def best_by(mdp: DecisionProcess, q: ActionTable) -> dict[State, list[Action]]:
    return {s: SignOracle(mdp.domain).best(row, mdp.minimize) for s, row in q.items()}


def first_best(mdp: DecisionProcess, q: ActionTable) -> dict[State, Action]:
    return {s: own[0] for s, own in best_by(mdp, q).items()}


def myopic(mdp: DecisionProcess, choose: Callable[[DecisionProcess, ActionTable], Value]) -> Slip:
    zero = Vector.constant(mdp.states, ZERO)
    return Slip("myopic", _MYOPIC, lambda *_: choose(mdp, lookahead(mdp, zero)))


def without_forced(mdp: DecisionProcess, due: Value | Chosen, attempt: Table) -> dict[State, Value]:
    """A state with one action may be left out."""
    assert isinstance(due, Mapping)
    return {s: x for s, x in due.items() if s in attempt or len(mdp.choices[s]) > 1}


def _for_each_choice(mdp: DecisionProcess, data: object, reader: PartReader) -> dict[State, object]:
    """One action for all the states that have a choice, or one for each of them in turn."""
    states = [s for s, own in mdp.choices.items() if len(own) > 1]
    items = data
    if isinstance(data, str):
        data = _EVERYWHERE.sub("", reader.headless(layouts.tidied(data))).strip(" .")
        items = split(layouts.opened(data) or data, r"[\s,]+")
    if is_list(items) and len(items) == len(states) > 1:
        return dict(zip(states, items, strict=True))
    named = data if isinstance(data, Mapping) else [data]  # as in {left: 1}
    if len(states) > 1 and not (named and all(map(index_of(mdp.actions).find, named))):
        raise NotationError("This is not one action.")
    return dict.fromkeys(states, data)


def as_policy(mdp: DecisionProcess, nearest: Nearest) -> Options:
    return {"aliases": ("policy",), "nearest": nearest, "shorthand": partial(_for_each_choice, mdp)}


def _gain(mdp: DecisionProcess, chosen: Chosen) -> Vector:
    return process_average(mdp, deterministic(mdp, chosen)).g


def _earning(optimum: Optimum, objective: Objective) -> Callable[[Chosen], bool]:
    @cache
    def earns(actions: tuple[Action, ...]) -> bool:
        chosen = dict(zip(optimum.mdp.choices, actions, strict=True))
        if any(a not in optimum.mdp.choices[s] for s, a in chosen.items()):
            return False
        try:
            return bool(objective(optimum.mdp, chosen) == optimum.v)
        except MarkovError:  # its total reward has no limit
            return False

    return lambda chosen: earns(tuple(chosen[s] for s in optimum.mdp.choices))


def any_optimal(ours: Value, optimum: Optimum, objective: Objective = policy_values) -> Nearest:
    """The student's policy if it is optimal, and else ours with their actions that can stay."""
    assert isinstance(ours, dict)
    earns = _earning(optimum, objective)

    def nearest(attempt: Table, comparer: Comparer) -> Value:
        kept = {s: a for s, a in attempt.items() if a in optimum.allowed[s]}
        others = (own for own in (ours | attempt, ours | kept) if own != ours)
        due = next(filter(earns, others), ours)
        return without_forced(optimum.mdp, due, attempt)

    return nearest


def is_among(action: object, best: object) -> bool:
    return isinstance(best, list) and action in best


def _any_optimal_by_cases(ours: Value, cases: Cases[Optimum], objective: Objective) -> Nearest:
    if cases.name is None:
        return any_optimal(ours, cases.pieces[0].record, objective)
    name, mdp = cases.name, cases.pieces[0].record.mdp
    allowed = cases.value(attrgetter("allowed"))
    assert isinstance(ours, dict) and isinstance(allowed, dict)

    def is_allowed(s: State, own: Attempt, comparer: Comparer) -> bool:
        due = allowed[s]
        if not isinstance(due, Piecewise):
            due = Piecewise(name, tuple((piece.interval, due) for piece in cases.pieces))
        return bool(compared(untyped(own), due, comparer.judge.scope, is_among).same)

    def never_loops(policy: Mapping[State, Value]) -> bool:
        """Without a discount, allowed actions may still circle for ever."""
        for interval, optimum in cases.pieces:
            point = inside(interval)
            taken = {s: value_in(pieces(x, name), point) for s, x in policy.items()}
            there = {s: [a for a in mdp.choices[s] if a == taken[s]] for s in taken}
            if optimum.resting is not None and stranded(mdp, there, optimum.resting):
                return False
        return True

    def nearest(attempt: Table, comparer: Comparer) -> Value:
        kept = {s: untyped(own) for s, own in attempt.items() if is_allowed(s, own, comparer)}
        return without_forced(mdp, ours | kept if never_loops(ours | kept) else ours, attempt)

    return nearest


def to_choose_from(mdp: DecisionProcess, name: str, of: str) -> Step:
    """With V for Q all actions would tie, which explains no choice."""
    step = action_values(mdp, name, of)
    return replace(step, slips=[slip for slip in step.slips if slip.code != "v-for-q"])


def _to_action_values(result: Result[Cases[Optimum]]) -> Iterator[Step]:
    mdp = result.question.model.as_a(DecisionProcess)
    yield optimum_step(result, result.record.value(attrgetter("v")))
    yield to_choose_from(mdp, Q, V)


def optimal_policy(result: Result[Cases[Optimum]]) -> Iterator[Step]:
    mdp = result.question.model.as_a(DecisionProcess)
    nearest = _any_optimal_by_cases(result.value, result.record, policy_values)
    yield from _to_action_values(result)
    slips = [myopic(mdp, first_best)]
    if mdp.gamma == 1:  # then being greedy is not enough
        yield answer(result, *slips, name="π^{*}", **as_policy(mdp, nearest))
    else:
        yield Step("π^{*}", partial(first_best, mdp), (Q,), slips, **as_policy(mdp, nearest))


def optimal_gain_policy(result: Result[Cases[Optimum]]) -> Iterator[Step]:
    mdp = result.question.model.as_a(DecisionProcess)
    nearest = _any_optimal_by_cases(result.value, result.record, _gain)
    yield answer(result, myopic(mdp, first_best), **as_policy(mdp, nearest))


def policy_iteration(result: Result[PolicyIteration]) -> Iterator[Step]:
    """π₀, its values V₀, the improved π₁, and so on."""
    mdp = result.question.model.as_a(DecisionProcess)
    rounds = result.record.rounds

    def improved(v: Vector, before: Chosen) -> Chosen:
        best = best_by(mdp, lookahead(mdp, v))
        return {s: before[s] if before[s] in own else own[0] for s, own in best.items()}

    def loosely(true: Chosen) -> Nearest:
        return lambda attempt, _: without_forced(mdp, true, attempt)

    first = rounds[0].candidate.chosen
    if mdp.gamma != 1 and len(rounds) <= MAX_ITERATES_SHOWN and len(first) == len(mdp.choices):
        for k, done in enumerate(rounds):
            name, nearest = indexed("π", k), loosely(done.candidate.chosen)
            if k:
                needs = (indexed("V", k - 1), indexed("π", k - 1))
                yield Step(name, improved, needs, [myopic(mdp, first_best)], nearest=nearest)
            else:
                yield given(name, dict(first), nearest=nearest)
            yield Step(indexed("V", k), partial(policy_values, mdp), (name,), aliases=(f"V^pi{k}",))
    slips = (
        instead(
            "unconverged",
            say("you stop after {} of the {} rounds", k, len(rounds)),
            dict(done.improved),
        )
        for k, done in enumerate(rounds[:-1], 1)
    )
    nearest = any_optimal(result.value, result.record.optimum)
    best = optimum_step(result, result.record.optimum.v)
    step = answer(result, myopic(mdp, first_best), *slips, name="π^{*}", **as_policy(mdp, nearest))
    yield replace(step, others=lambda: [best, *(x for x in best.others() if "_" not in x.name)])


def all_tied(result: Result, mdp: DecisionProcess) -> Options:
    """What holds for a list of every best action in each state."""
    return {
        "order": "any",
        "shorthand": partial(_for_each_choice, mdp),
        "nearest": lambda attempt, _: without_forced(mdp, result.value, attempt),
    }


def one_of_each(result: Result) -> Iterator[Slip]:
    best = result.value
    assert isinstance(best, dict)
    words = say("you give one best action, where all that tie are asked for")
    for k in range(len(result.question.subject.as_a(DecisionProcess).actions)):
        one = {s: own[k : k + 1] or own for s, own in best.items() if isinstance(own, list)}
        yield instead("missing-ties", words, one, local=True)


def optimal_actions(result: Result[Cases[Optimum]]) -> Iterator[Step]:
    mdp = result.question.model.as_a(DecisionProcess)
    yield from _to_action_values(result)
    slips = [myopic(mdp, best_by), *one_of_each(result)]
    yield Step("actions", partial(best_by, mdp), (Q,), slips, **all_tied(result, mdp))
