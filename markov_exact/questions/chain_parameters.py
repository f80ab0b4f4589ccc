"""The arguments of the quantities of a course on chains, beyond those that all models share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.domains import Condition
from markov_exact.algebra.elementary import exp
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, symbol, symbols_of
from markov_exact.errors import MarkovError, QuestionError, as_text, located
from markov_exact.models.arguments import TimedEvent
from markov_exact.models.base import Model, State, symbols_within
from markov_exact.models.chains import HiddenChain
from markov_exact.models.loose import as_flat, is_list, read_choice
from markov_exact.models.names import Names
from markov_exact.models.reader import Reader
from markov_exact.notation.printing import show
from markov_exact.questions.parameters import (
    STEPS,
    flag,
    read_count,
    read_repeats,
    read_states,
    read_target,
    require_new_symbol,
)
from markov_exact.questions.quantity import Parameter

Time = TypeVar("Time")
_OWN_NAME = "state"  # the function that gives each state's name as a number
_STATE_AT = re.compile(r"\AX(?:_?([0-9.]+)|_\{(.+)\}|\((.+)\))\Z")  # X2, X_{2} or X(2)


def read_event(reader: Reader, model: Model, value: object) -> dict[int, list[State]]:
    """A state or states for each of some times; a list is a path from time 0."""
    data = as_flat(value)
    if not (isinstance(data, Mapping) or is_list(data)) or not data:
        raise QuestionError(
            f"Found '{as_text(value)}'; give a state for each time, as in "
            f"{{2: '{model.states[0]}'}}, or a list of the states from time 0 on.",
            found=value,
        )
    pairs = data.items() if isinstance(data, Mapping) else enumerate(data)
    return dict(sorted(_by_time(reader, model, pairs, read_count).items()))


def read_timed_event(reader: Reader, model: Model, value: object) -> TimedEvent:
    if isinstance(value, TimedEvent):  # with values put in, so two times may have become one
        event: dict[Scalar, list[State]] = {}
        for time, states in value.items():
            event[time] = [s for s in states if s in event.get(read_time(reader, model, time), [s])]
    elif isinstance(data := as_flat(value), Mapping) and data:
        event = _by_time(reader, model, data.items(), read_time)
    else:
        raise QuestionError(
            f"Found '{as_text(value)}'; give a state for each time, as in "
            f"{{0.5: '{model.states[0]}'}}.",
            found=value,
        )
    return TimedEvent(list(event), list(event.values()))


def _after_zero(event: TimedEvent) -> list[Condition]:
    """The letters in the times are positive, which puts s before s + t."""
    letters = map(symbol, sorted(symbols_within(event)))
    return [Condition(x, ">") for x in (*letters, *event.times) if symbols_of(x)]


def _by_time(
    reader: Reader,
    model: Model,
    pairs: Iterable[tuple[object, object]],
    read_time: Callable[[Reader, Model, object], Time],
) -> dict[Time, list[State]]:
    event: dict[Time, list[State]] = {}
    for time, states in pairs:
        with located(f"time {time}"):
            bare = _STATE_AT.sub(r"\1\2\3", time) if isinstance(time, str) else time
            if (n := read_time(reader, model, bare)) in event:
                raise QuestionError("This time is given twice; list its states together.")
            event[n] = read_states(reader, model, states)
    return event


def read_function(reader: Reader, model: Model, value: object) -> Vector:
    is_own_name = isinstance(value, str) and value == _OWN_NAME
    if model.rules and not is_own_name:
        from markov_exact.models.rules.of_state import function_of_state  # few models need it

        if (function := function_of_state(reader, model, value)) is not None:
            return function
    if not is_own_name:
        return reader.vector(value, Names("state", model.states))

    def number(s: State) -> Scalar:
        with suppress(MarkovError):
            if isinstance(x := reader.scalar(s), Rational):
                return x
        raise QuestionError(f"The state '{s}' is no number; give a value for each state.", state=s)

    return Vector({s: number(s) for s in model.states})


def read_partition(reader: Reader, model: Model, value: object) -> dict[Label, list[State]]:
    """Blocks in a list, or by name. A state that is in none is a block of its own."""
    from markov_exact.theory.classes import class_label

    if not (isinstance(value, Mapping) or is_list(value)):
        raise QuestionError(
            f"Found '{as_text(value)}'; give a list of blocks, each a list of states."
        )
    given: Iterable[object] = value.values() if isinstance(value, Mapping) else value
    blocks = [read_target(reader, model, block) for block in given]
    names = list(value) if isinstance(value, Mapping) else list(map(class_label, blocks))
    placed = Counter(s for block in blocks for s in block)
    if twice := [s for s, count in placed.items() if count > 1]:
        raise QuestionError(f"'{twice[0]}' is in two blocks; keep it in one.", state=twice[0])
    named = [*zip(names, blocks, strict=True), *((s, [s]) for s in model.states if s not in placed)]
    if not isinstance(value, Mapping):
        named.sort(key=lambda pair: model.states.index(pair[1][0]))
    Names("block", [name for name, _ in named])
    return dict(named)


def read_observations(reader: Reader, model: HiddenChain, value: object) -> list[Label]:
    """A list; or text, with spaces between the observations or with one letter for each."""
    names, data = Names("observation", model.emissions.columns), as_flat(value)
    if data in names:
        return [names[data]]
    if isinstance(data, str):
        words = data.replace(",", " ").split()
        are_letters = all(len(str(name)) == 1 for name in names.labels)
        data = list(data) if words == [data] and are_letters else words
    if not is_list(data) or not data:
        raise QuestionError(f"Found '{as_text(value)}'; give a list of at least one observation.")
    return [names[seen] for seen in data]


def _within(least: Scalar, most: Scalar | None = None) -> dict[str, Any]:
    """The reading and the conditions of a number or a formula within bounds."""

    def conditions(x: Scalar) -> Iterator[Condition]:
        yield Condition(x - least, ">=")
        yield from [] if most is None else [Condition(most - x, ">=")]

    def read(reader: Reader, model: Model, value: object) -> Scalar:
        x = reader.scalar(value)
        if not symbols_of(x) and not all(c.holds() for c in conditions(x)):
            wanted = f"{least} or more" if most is None else f"a number from {least} to {most}"
            raise QuestionError(f"Found {show(x)}; give {wanted}.", found=x)
        return x

    return {"read": read, "conditions": lambda x: [c for c in conditions(x) if c.symbols]}


def read_base(reader: Reader, model: Model, value: object) -> Scalar:
    base = reader.scalar(value)
    if base in (symbol("e"), exp(ONE)):
        return exp(ONE)
    if not isinstance(base, Rational) or constant_sign(base - 1) <= 0:
        raise QuestionError(f"Found {show(base)}; give e, or a number above 1.", found=base)
    return base


def _variable(parameter: Parameter) -> Parameter:
    def read(reader: Reader, model: Model, value: object) -> Scalar:
        x: Scalar = parameter.read(reader, model, value)
        for name in sorted(symbols_of(x)):
            require_new_symbol(model, name)
        return x

    return replace(parameter, read=read)


_TIME = Parameter("time", "A time, or a symbol such as t for a closed form.", **_within(ZERO))


def read_time(reader: Reader, model: Model, value: object) -> Scalar:
    """A time may be 1/λ, but t cannot be both the time and a rate."""
    time: Scalar = _TIME.read(reader, model, value)
    for name in symbols_of(time):
        if not symbols_of(time / symbol(name)):
            require_new_symbol(model, name)
    return time


def read_discount_rate(reader: Reader, model: Model, value: object) -> Scalar:
    rate = reader.scalar(value)
    if not symbols_of(rate) and constant_sign(rate) <= 0:
        raise QuestionError(
            f"Found {show(rate)}; give a positive rate, or ask for `long_run_mean`.", found=rate
        )
    return rate


_VARIABLE = "The variable of a polynomial or a generating function: a symbol, or a number."
EVENT = Parameter("event", "A state or states for each time, or a path from time 0.", read_event)
GIVEN = Parameter("given", "What is known, written like an event.", read_event).optional()
TIMED_EVENT = replace(EVENT, read=read_timed_event, conditions=_after_zero)
TIMED_GIVEN = replace(GIVEN, read=read_timed_event, conditions=_after_zero)
FUNCTION = Parameter(
    "function",
    "A number for each state, or a formula in the variables; by default the state itself.",
    read_function,
).optional(_OWN_NAME)
LAG = replace(STEPS, name="lag", help="The steps between two times: a number, or a symbol.")
LAST_STEP = replace(STEPS, read=read_repeats)
TIME = replace(_TIME, read=read_time)
RATE = Parameter(
    "rate",
    "The rate of discount, or that of uniformised steps (by default the least).",
    **_within(ZERO),
)
DISCOUNT_RATE = Parameter(
    "rate",
    "With the rate α, what is paid at time t is multiplied by exp(-αt).",
    read_discount_rate,
    lambda rate: [Condition(rate, ">")] if symbols_of(rate) else [],
)
HOLDING = Parameter("holding", "The probability of staying put.", **_within(ZERO, ONE))
EPSILON = Parameter("epsilon", "The distance to get within.", **_within(ZERO, ONE))
Z = _variable(Parameter("variable", _VARIABLE, **_within(ZERO, ONE))).optional("z")
X = _variable(Parameter("variable", _VARIABLE, lambda r, _, x: r.scalar(x))).optional("x")
BASE = Parameter("base", "The base of logarithms: 2 for bits, e for nats.", read_base).optional(2)
ABSOLUTE = flag("absolute", "to compare eigenvalues by modulus, rather than by real part", True)
PARTITION = Parameter("partition", "Blocks of states, in a list or by name.", read_partition)
OBSERVATIONS = Parameter("observations", "What was seen, in order.", read_observations)
ALGORITHM = Parameter(
    "algorithm",
    "Whose table to give: forward, backward or viterbi.",
    lambda _, __, value: read_choice(value, ("forward", "backward", "viterbi"), "algorithm"),
).optional("forward")
