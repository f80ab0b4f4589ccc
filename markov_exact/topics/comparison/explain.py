"""Policies side by side, and the return of an episode."""

from __future__ import annotations

from functools import reduce
from operator import mul

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.scalars import Rational
from markov_exact.models.processes import DecisionProcess, as_process
from markov_exact.notation.tree import Exact, as_node
from markov_exact.solutions.blocks import Maths, Steps, bullets, equation, say
from markov_exact.solutions.expressions import Name, added
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import as_path, counted, named, noun, starting
from markov_exact.topics.comparison.theory import Enumeration, PolicyComparison, Return
from markov_exact.topics.evaluation.explain import evaluating
from markov_exact.topics.evaluation.explain_policies import inducing
from markov_exact.topics.optimal.phrases import discounting, number_table

MAX_TERMS_SHOWN = 12


def policy_count(lesson: Lesson[int]) -> Steps:
    mdp = lesson.subject.as_a(DecisionProcess)
    yield say("Count the deterministic stationary policies.")
    yield say("Such a policy picks one feasible action in each state, whatever it picks elsewhere.")
    states: dict[int, list[object]] = {}
    for s, own in mdp.choices.items():
        states.setdefault(len(own), []).append(s)
    if states:
        yield bullets(
            say("{} in {}", counted(k, "action"), named(own)) for k, own in states.items()
        )
        factors = [as_node(k) ** len(own) if own[1:] else as_node(k) for k, own in states.items()]
        yield say("The numbers multiply:")
        yield equation(reduce(mul, factors), Rational(lesson.record))
    yield from lesson.answer()


def all_policies(lesson: Lesson[Enumeration]) -> Steps:
    work = lesson.record
    V, start = lesson.notation.value, lesson.args["start"]
    if start is None:
        yield say("List the deterministic policies, with the value of each state under each.")
    else:
        yield say("Rank the deterministic policies by their value for a start {}.", starting(start))
    yield say(
        "Picking one action in each state gives {}. Each has its own Bellman equations",
        counted(work.evaluations, "policy", "policies"),
    )
    yield Maths(f"{V}^π(s) = r(s, π(s)) + {discounting(lesson)}∑_s′ P(s′ | s, π(s)) {V}^π(s′)")
    first = next(iter(work.evaluations.values()))
    mdp = first.induced.mdp
    if lesson.full:
        yield say("Here is the working for the first.")
        yield from inducing(lesson, first.induced)
        yield from evaluating(lesson, first.evaluation, "^π")
    if work.ranking is not None:
        yield say("In the same way, the values of all policies are")
        rows = [[plan, *found.evaluation.v.values()] for plan, found in work.evaluations.items()]
        yield from number_table(["Policy", *mdp.states], rows)
        yield say("Weight each row by the initial distribution, and put the best first.")
    yield from lesson.answer()


def compare_policies(lesson: Lesson[PolicyComparison]) -> Steps:
    work = lesson.record
    V, mdp = lesson.notation.value, work.first.induced.mdp
    yield say(f"Compare two policies: find ${V}^π$ of the first less ${V}^π$ of the second.")
    for words, found in (("first", work.first), ("second", work.second)):
        yield say(f"**The {words} policy.**")
        yield from inducing(lesson, found.induced)
        yield from evaluating(lesson, found.evaluation, "^π")
    yield say("Side by side, the values are")
    rows = [[s, work.first.evaluation.v[s], work.second.evaluation.v[s]] for s in mdp.states]
    yield from number_table(["State", "First", "Second"], rows)
    yield from lesson.answer("Δ")
    signs = {
        s: {
            mdp.sense * k for k in ({x.sign} if isinstance(x, Infinity) else lesson.domain.signs(x))
        }
        for s, x in work.difference.items()
    }
    seen = set().union(*signs.values())
    wins, losses = ([s for s, own in signs.items() if own == {k}] for k in (1, -1))
    if seen == {0}:
        yield say("The two policies are equally good from every state.")
    elif not seen >= {1, -1}:
        yield say(f"The {'first' if 1 in seen else 'second'} is at least as good from every state.")
    elif wins and losses:
        yield say(
            "Neither is the better policy: the first wins from {}, and the second from {}.",
            named(wins),
            named(losses),
        )
    else:
        yield say("Which is better turns on the signs of these, and so on the symbols.")


def episode_return(lesson: Lesson[Return]) -> Steps:
    work = lesson.record
    model, g, episode = as_process(lesson.subject), lesson.notation.discount, work.episode
    yield say("Find the return $G$ of the episode {}.", as_path(episode.states))
    yield say(f"Each step has one {noun(model)}, and each is discounted once more than the last:")
    yield Maths(f"G = R_1 + {g} R_2 + {g}^2 R_3 + ⋯")
    if work.rewards:
        acted = ["Action"] * bool(episode.actions)
        header = ["Step", "From", *acted, "To", noun(model).capitalize()]
        rows = [
            [k + 1, episode.states[k], *episode.actions[k : k + 1], episode.states[k + 1], r]
            for k, r in enumerate(work.rewards)
        ]
        yield from number_table(header, rows)
    if 1 < len(work.rewards) <= MAX_TERMS_SHOWN:
        gamma = Exact(model.gamma)
        terms = (
            Exact(r) if not k or model.gamma == 1 else (gamma**k if k > 1 else gamma) * r
            for k, r in enumerate(work.rewards)
        )
        yield equation(Name("G", work.total), added(terms), work.total)
    yield from lesson.answer("G")
