"""Chains whose size is a symbol or infinite. Each quantity is about one state."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from markov_exact.models.base import Unlisted
from markov_exact.questions import chain_parameters, parameters
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.quantity import Parameter, Quantity
from markov_exact.topics import continuous, hitting

if TYPE_CHECKING:
    from markov_exact.topics.general_size import answers, arguments, explain, floats, question
else:
    answers, arguments, explain, floats, question = on_demand(
        __name__, "answers arguments explain floats question"
    )


class Default(str):
    """A letter for a general state, which must be none of the model's own."""

    __slots__ = ()


_STATE = "A state: a number, or a formula such as i or N - 1."
START = Parameter("start", _STATE, arguments.read_state).optional(Default("i"))
STATE = Parameter("state", _STATE, arguments.read_state).optional(Default("n"))
TARGET = replace(parameters.TARGET, read=arguments.read_states)
AVOID = replace(parameters.AVOID, read=arguments.read_states)
FUNCTION = replace(
    chain_parameters.FUNCTION, help="A formula in the variable.", read=arguments.read_function
)
RATE = replace(chain_parameters.DISCOUNT_RATE, read=arguments.read_rate)


def _general(name: str, **more: Any) -> Quantity[answers.General]:
    """Its method of `ChainInCase`, its floats and its narrator all bear its name."""
    return Quantity(
        name=name,
        kind=Unlisted,
        asks=question.ask_in_general,
        exact=partial(answers.solve, name),
        value=lambda work: work.value,
        floats=getattr(floats, name),
        explain=getattr(explain, name),
        **more,
    )


HITTING_PROBABILITY = _general(
    "hitting_probability",
    known_as="absorption win_probability ruin_probability",
    title="Hitting probability",
    convention=hitting.HITTING_PROBABILITY.convention,
    parameters=(TARGET, AVOID, START),
    measure="probability",
)

ESCAPE_PROBABILITY = _general(
    "escape_probability",
    title="Probability of escape",
    convention="The probability of never reaching the target.",
    parameters=(TARGET, START),
    measure="probability",
)

HITTING_TIME = _general(
    "hitting_time",
    known_as="absorption_time",
    title="Mean hitting time",
    convention=hitting.CONTINUOUS_HITTING_TIME.convention,
    parameters=(TARGET, START),
    measure="mean time",
    may_be_infinite=True,
)

STATIONARY = _general(
    "stationary",
    title="Stationary probability",
    convention="That of one state.",
    parameters=(STATE,),
    measure="probability",
)

MEAN_RETURN_TIME = _general(
    "mean_return_time",
    title="Mean return time",
    convention="The mean time until the chain is back; in continuous time, after leaving.",
    parameters=(START,),
    measure="mean time",
    may_be_infinite=True,
)

LONG_RUN_MEAN = _general(
    "long_run_mean",
    title="Long-run mean",
    convention="The mean of a function under the stationary distribution.",
    parameters=(FUNCTION,),
    measure="mean",
)

VALUES = _general(
    "values",
    title="Value",
    convention="The mean discounted total reward.",
    parameters=(START,),
    measure="value",
)

DISCOUNTED_VALUE = _general(
    "discounted_value",
    title="Discounted value",
    convention=continuous.DISCOUNTED_VALUE.convention,
    parameters=(RATE, FUNCTION, START),
    measure="value",
)

RECURRENCE = _general(
    "recurrence",
    title="Recurrence",
    convention="Whether the chain is transient, null recurrent or positive recurrent.",
    words=("positive recurrent", "null recurrent", "transient"),
)
