"""The worked solution of the optimal gain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from markov_exact.algebra.scalars import symbol
from markov_exact.models.base import symbols_within
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Maths, Steps, equation, joined, say
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import combination
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, noun
from markov_exact.theory.cases import Cases
from markov_exact.theory.policies import induce
from markov_exact.topics.average.explain import finding_bias, finding_gain
from markov_exact.topics.evaluation.explain_policies import inducing
from markov_exact.topics.optimal.improvement import AVERAGE, Test
from markov_exact.topics.optimal.phrases import (
    answer_by_cases,
    case_by_case,
    extreme,
    in_states,
    number_table,
    taking,
)
from markov_exact.topics.optimal.theory import Optimum

MAX_STATES_DERIVED = 4


def _verifying_gain(lesson: Lesson, work: Optimum, tests: Sequence[Test]) -> Steps:
    mdp, run = work.mdp, work.last.candidate.average
    is_numeric = not symbols_within([mdp.P, mdp.r])
    if lesson.full and is_numeric and len(mdp.states) <= MAX_STATES_DERIVED:
        induced = induce(mdp, work.last.candidate.policy)
        yield from inducing(lesson, induced)
        yield from finding_gain(lesson, replace(run, induced=induced))
        yield from finding_bias(lesson, replace(run, induced=induced))
    else:
        yield say("Take {}.", taking(mdp, work.last.improved))
    yield say("Its gain and bias, and the actions that attain the optimum, are")
    titles = ["First equation", "Second equation"] if tests[1:] else ["Best actions"]
    rows = [
        [s, run.g[s], run.h[s], *(joined(work.last.best[test][s]) for test in tests)]
        for s in mdp.choices
    ]
    yield from number_table(["State", Maths("g"), Maths("h"), *titles], rows)


def _trying_actions(work: Optimum) -> Steps:
    mdp, run = work.mdp, work.last.candidate.average
    pairs = [(s, a) for s, own in work.last.best["gain"].items() for a in own]
    if not 0 < len(pairs) <= MAX_STATES_SHOWN or not is_short(run.h.values(), 14):
        return
    yield say("Each action in numbers, with $g(s) + h(s)$ on the right:")
    yield from stated(
        equation(
            combination(mdp.P[a].row(s), run.h.__getitem__, mdp.r[a][s]),
            Exact(run.g[s] + run.h[s]),
            relation="=" if a in work.actions[s] else "≥" if mdp.minimize else "≤",
            note=in_states([a], [s]),
        )
        for s, a in pairs
    )


def optimal_gain(lesson: Lesson[Cases[Optimum]], wants_policy: bool = False) -> Steps:
    cases = lesson.record
    mdp = cases.pieces[0].record.mdp
    best = f"the best long-run mean {noun(mdp)} of a step from each state"
    yield say(f"Find {'a policy with ' * wants_policy}{best}.")
    if is_one_gain := all(len(set(work.v.values())) == 1 for _, work in cases.pieces):
        yield say("A policy with bias $h$, whose gain $g$ is the same from every state, is best if")
    else:
        yield say("A policy with gain $g$ and bias $h$ has the best gain if")
        yield Maths(f"g(s) = {extreme(mdp)}_a ∑_s′ P(s′ | s, a) g(s′)")
        yield say("and, among the actions that attain this,")
    tests = AVERAGE[is_one_gain:]
    yield Maths(f"g(s) + h(s) = {extreme(mdp)}_a [r(s, a) + ∑_s′ P(s′ | s, a) h(s′)]")
    yield say("Policy iteration finds one: it switches to any action that does better.")
    if cases.name is None:
        yield from _verifying_gain(lesson, cases.pieces[0].record, tests)
        yield from _trying_actions(cases.pieces[0].record)
    else:
        yield say("Which one depends on {}.", symbol(cases.name))
        for opening, work in case_by_case(cases.name, cases.pieces):
            yield from (opening, *_verifying_gain(lesson, work, tests))
    yield say("The policy's own actions attain the optimum, so no policy has a better gain.")
    if wants_policy:
        yield say("Where several policies have that gain, take the first.")
    yield from answer_by_cases(lesson, None if wants_policy else "g^*", "State", "Action")
