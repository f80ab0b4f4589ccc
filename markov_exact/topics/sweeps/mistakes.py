"""Sweeps of backups: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ZERO
from markov_exact.marking.slips import MAX_ITERATES_SHOWN, iterate_steps
from markov_exact.marking.steps import RIVAL, Slip, Step, given
from markov_exact.models.processes import DecisionProcess, as_process
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.policies import induce
from markov_exact.topics.evaluation.mistakes import sweeps_ahead
from markov_exact.topics.evaluation.theory import evaluate, lookahead
from markov_exact.topics.optimal.mistakes import backup, bellman
from markov_exact.topics.optimal.mistakes_in_policies import (
    all_tied,
    best_by,
    myopic,
    one_of_each,
    to_choose_from,
)
from markov_exact.topics.sweeps.theory import ModifiedIteration, modified_policy_iteration


def sweeps(result: Result) -> Iterator[Step]:
    model = as_process(result.question.model)
    args = result.question.args
    count = args["sweeps"] if "sweeps" in args else args["horizon"]
    if count > MAX_ITERATES_SHOWN or args.get("schedule"):
        return
    if args.get("policy") is not None:
        model = induce(model.as_a(DecisionProcess), args["policy"]).process
    first = args.get("initial") or args.get("terminal") or Vector.constant(model.states, ZERO)
    in_place = args.get("in_place", False)
    update, equations = backup(model, result, in_place), partial(bellman, model)
    *earlier, last = iterate_steps(
        "V", first, update, count, equations=equations, in_place=in_place
    )
    yield from earlier
    if isinstance(model, DecisionProcess):
        words = say("you give the table $Q$ in place of $V$")
        other = Slip("q-for-v", words, partial(lookahead, model))
        if not in_place:
            last = replace(last, others=partial(sweeps_ahead, model, count))
    else:
        words = say("you give the limit in place of this iterate")
        other = Slip("other-quantity", words, lambda _: evaluate(model).v)
    yield replace(last, slips=[other] * bool(count), aliases=("V",))


def modified_rounds(result: Result[ModifiedIteration]) -> Iterator[Step]:
    work = result.record
    if len(work.rounds) <= MAX_ITERATES_SHOWN:
        count = result.question.args["sweeps"]
        *earlier, last = iterate_steps(
            "V",
            work.initial,
            lambda v: modified_policy_iteration(work.mdp, 1, count, v).v,
            len(work.rounds),
        )
        yield from (*earlier, replace(last, others=partial(_within_rounds, work)))


def _within_rounds(work: ModifiedIteration) -> Iterator[Step]:
    """The values after each sweep, which a page may call V too."""
    found = (x.v for own in work.rounds for x in (own.greedy, *own.further))
    for k, v in enumerate(islice(found, 3 * MAX_ITERATES_SHOWN)):
        yield given(f"V{RIVAL}{k}", v)


def greedy_actions(result: Result) -> Iterator[Step]:
    mdp = result.question.model.as_a(DecisionProcess)
    yield given("V", result.question.args["values"])
    yield to_choose_from(mdp, "Q", "V")
    slips = [myopic(mdp, best_by), *one_of_each(result)]
    yield Step("actions", partial(best_by, mdp), ("Q",), slips, **all_tied(result, mdp))
