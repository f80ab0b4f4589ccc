"""The return as a function of a policy's parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.matrices import Vector
from markov_exact.errors import QuestionError
from markov_exact.models.base import Model, symbols_within
from markov_exact.models.processes import DecisionProcess
from markov_exact.questions.decision_parameters import SLOPED_POLICY, SYMBOL
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import POLICY, START
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.question import Question, with_arguments
from markov_exact.questions.selection import Unread

if TYPE_CHECKING:
    from markov_exact.topics.tuning import explain, floats, plots, theory
    from markov_exact.topics.tuning.theory import BestParameter, Gradient
else:
    explain, floats, plots, theory = on_demand(__name__, "explain floats plots theory")


def _ask_gradient(model: Model, quantity: Quantity[Any], args: dict[str, object]) -> Question:
    """The theorem holds the start fixed. That is checked before any value can hide its symbols."""
    entry = args.pop("entry", None)
    question = with_arguments(model, quantity, args, model.assumptions)
    if shared := symbols_within(question.args["start"]) & question.args["policy"].slopes.keys():
        raise QuestionError(f"{min(shared)} is a symbol of the start too; choose another letter.")
    return question if entry is None else question.selecting((Unread(entry),))


POLICY_GRADIENT: Quantity[Gradient] = Quantity(
    name="policy_gradient",
    kind=DecisionProcess,
    title="Policy gradient",
    convention="The derivative of the value from the start in each symbol of the policy.",
    parameters=(START, SLOPED_POLICY),
    asks=_ask_gradient,
    exact=theory.policy_gradient,
    value=lambda work: work.gradient,
    floats=floats.policy_gradient,
    explain=explain.policy_gradient,
    rows="parameter",
)

BEST_PARAMETER: Quantity[BestParameter] = Quantity(
    name="best_parameter",
    kind=DecisionProcess,
    title="Best value of a parameter",
    convention="Where the value from the start is best, the ends of the symbol's range included.",
    parameters=(SYMBOL, START, POLICY),
    exact=theory.best_parameter,
    value=lambda work: Vector[Entry]([(work.name, work.best), ("return", work.value)]),
    floats=floats.best_parameter,
    explain=explain.best_parameter,
    plot=plots.best_parameter,
    confirms=True,
)
