"""The arguments of the quantities about decisions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.domains import Condition, Interval
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.functions import derivative
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.reals.points import Point, compare
from markov_exact.algebra.scalars import Scalar, symbol, symbols_of
from markov_exact.errors import QuestionError, as_text, listed, located
from markov_exact.models.arguments import Episode, SlopedPolicy, Varied
from markov_exact.models.base import Action, Model, symbols_within
from markov_exact.models.loose import as_flat, is_list, is_nested, read_choice
from markov_exact.models.names import Names
from markov_exact.models.policies import read_policy
from markov_exact.models.processes import DecisionProcess, Policy, RewardProcess
from markov_exact.models.reader import Reader
from markov_exact.models.validation import below_one, positive
from markov_exact.notation.labels import name_text
from markov_exact.notation.names import symbol_name
from markov_exact.notation.numerals import read_infinity
from markov_exact.notation.printing import show
from markov_exact.questions.parameters import POLICY, flag, read_repeats
from markov_exact.questions.quantity import Parameter
from markov_exact.questions.selection import written_as_tuple

PROCESS_CLAIMS = ("bellman", "occupancy")
POLICY_CLAIMS = (*PROCESS_CLAIMS, "stochastic", "average")


def _by_state(reader: Reader, model: Model, value: object) -> Vector | None:
    """A list, a mapping in which omitted states are 0, or a formula in the model's variables."""
    if model.rules and (isinstance(value, str | Mapping) or hasattr(value, "free_symbols")):
        from markov_exact.models.rules.of_state import function_of_state  # few models need it

        if amounts := function_of_state(reader, model, value, any_symbols=True):
            return amounts
    return reader.vector(value, Names("state", model.states)) if is_nested(value) else None


def read_amounts(reader: Reader, model: Model, value: object) -> Vector:
    """Amounts by state, or one number for all states."""
    return _by_state(reader, model, value) or Vector.constant(model.states, reader.scalar(value))


def read_estimate(reader: Reader, model: Model, value: object) -> Vector:
    """Like `read_amounts`, but one number leaves terminal states at their known value, 0."""
    active = model.choices if isinstance(model, DecisionProcess) else model.states
    amounts = _by_state(reader, model, value) or Vector.constant(active, reader.scalar(value))
    return amounts.on(model.states)


def read_error(reader: Reader, model: Model, value: object) -> Scalar:
    if symbols_of(error := reader.scalar(value)) or constant_sign(error) <= 0:
        raise QuestionError(f"Found {show(error)}; give a positive number.", found=error)
    return error


def read_schedule(reader: Reader, mdp: DecisionProcess, value: object) -> list[Policy]:
    if not is_list(value):
        raise QuestionError("Give a list with a policy for each step, the first step first.")
    schedule = []
    for time, policy in enumerate(value):
        with located(f"time {time}"):
            schedule.append(read_policy(reader, mdp, policy))
    return schedule


def read_actions(reader: Reader, mdp: DecisionProcess, value: object) -> list[Action]:
    """A list, or text with spaces or commas between the actions."""
    names, data = Names("action", mdp.actions), as_flat(value)
    if value in names:
        return [names[value]]
    data = data.replace(",", " ").split() if isinstance(data, str) else data
    if not is_list(data) or not data:
        raise QuestionError(f"Found '{as_text(value)}'; give a list of at least one action.")
    read_repeats(reader, mdp, len(data))
    return [names[written_as_tuple(a)] for a in data]


def read_episode(reader: Reader, model: RewardProcess | DecisionProcess, value: object) -> Episode:
    acts = isinstance(model, DecisionProcess)
    if not isinstance(value, Episode):
        items = as_flat(value) if is_nested(value) else [value]
        if isinstance(items, Mapping) or not items or (acts and len(items) % 2 == 0):
            order = "state, action, state, ..., ending in a state" if acts else "the states in turn"
            raise QuestionError(f"Give the episode as a list: {order}.")
        states, actions = (
            Names("state", model.states),
            Names("action", getattr(model, "actions", ())),
        )
        taken = tuple(actions[a] for a in items[1::2]) if acts else ()
        value = Episode(tuple(states[s] for s in items[:: 1 + acts]), taken)
    for time, (s, t) in enumerate(pairwise(value.states)):
        if isinstance(model, RewardProcess):
            is_possible, how = bool(model.chain.P[s, t]), ""
        else:
            a = value.actions[time]
            is_possible = a in model.choices.get(s, ()) and bool(model.P[a][s, t])
            how = f" by '{a}'"
        if not is_possible:
            raise QuestionError(
                f"The model has no step from '{s}' to '{t}'{how}; correct step {time + 1}.", state=s
            )
    return value


def read_symbol(reader: Reader, model: Model, value: object) -> Varied:
    return value if isinstance(value, Varied) else Varied(symbol_name(value))


def read_model_symbol(reader: Reader, mdp: DecisionProcess, value: object) -> Varied:
    """A symbol of the model, or the word `discount`, which sets a numerical one aside."""
    varied, mdp = read_symbol(reader, mdp, value), mdp.in_use
    if varied.replaces_discount or varied.name in mdp.symbols:
        return varied
    if varied.name == "discount":
        free = Varied.discount_of(mdp)
        return Varied(free.name) if mdp.gamma == symbol(free.name) else free
    choices = listed([*map(name_text, sorted(mdp.symbols)), "'discount'"])
    raise QuestionError(
        f"The model has no symbol {name_text(varied.name)}; give {'one of ' * bool(mdp.symbols)}"
        f"{choices}.",
        found=value,
    )


def read_model_symbols(reader: Reader, mdp: DecisionProcess, value: object) -> Varied:
    """One such symbol, a list of them, or text with commas between them."""
    if isinstance(value, Varied):
        return value
    given = value.strip("[]() ").split(",") if isinstance(value, str) else value
    names = [x.strip() if isinstance(x, str) else x for x in (given if is_list(given) else [given])]
    read = [read_model_symbol(reader, mdp, name) for name in names]
    if not read or len({x.name for x in read}) < len(read):
        raise QuestionError(f"Found '{as_text(value)}'; name each symbol that varies, once.")
    return replace(read[0], others=tuple(read[1:]))


def _discount_range(varied: Varied) -> Iterator[Condition]:
    for own in (varied, *varied.others):
        if own.replaces_discount:
            yield from below_one(symbol(own.name))


def read_interval(reader: Reader, model: Model, value: object) -> Interval:
    def end(x: object) -> Point:
        if infinity := read_infinity(x):
            return infinity
        if symbols_of(number := reader.scalar(x)):
            raise QuestionError(f"Found {show(number)}; the ends must be numbers.", found=number)
        return number

    if isinstance(value, Interval):
        return value
    if not is_list(ends := as_flat(value)) or len(ends) != 2:
        raise QuestionError(
            f"Found '{as_text(value)}'; give the two ends, such as 0,1.", found=value
        )
    low, high = map(end, ends)
    if compare(low, high) >= 0:
        raise QuestionError(f"{show(low)} is not below {show(high)}; give the lower end first.")
    return Interval(low, high, not isinstance(low, Infinity), not isinstance(high, Infinity))


def read_sloped_policy(reader: Reader, mdp: DecisionProcess, value: object) -> SlopedPolicy:
    if isinstance(value, SlopedPolicy):
        return replace(value, policy=read_policy(reader, mdp, value.policy))
    policy = read_policy(reader, mdp, value)
    if not (names := sorted(symbols_within(policy))):
        raise QuestionError("It has no parameter; give an action a probability such as p.")
    if shared := sorted(mdp.in_use.symbols.intersection(names)):
        raise QuestionError(f"{shared[0]} is a symbol of the model too; choose another letter.")
    return SlopedPolicy(policy, {n: policy.map(partial(derivative, name=n)) for n in names})


def read_claim(reader: Reader, model: Model, value: object) -> str:
    claims = POLICY_CLAIMS if isinstance(model, DecisionProcess) else PROCESS_CLAIMS
    return read_choice(value, claims, "claim")


_AMOUNTS = "one number, a list, a number for each state, or a formula in the variables."
ACTIONS = Parameter("actions", "The actions to take, in order.", read_actions)
SWEEPS = Parameter("sweeps", "A number of sweeps through all states.", read_repeats)
ROUNDS = Parameter("rounds", "A number of improvements of the policy.", read_repeats)
HORIZON = Parameter("horizon", "The number of steps that pay.", read_repeats)
INITIAL = Parameter("initial", f"The values to start from: {_AMOUNTS}", read_estimate).optional(0)
VALUES = Parameter("values", f"State values: {_AMOUNTS}", read_estimate)
OTHER_VALUES = Parameter("other_values", f"A second set of values: {_AMOUNTS}", read_estimate)
TERMINAL = Parameter("terminal", f"What the last state pays: {_AMOUNTS}", read_amounts).optional()
ERROR = Parameter("error", "The largest error allowed in any state.", read_error)
IN_PLACE = flag("in_place", "a sweep uses each new value at once", False)
OTHER_POLICY = replace(POLICY, name="other_policy", help="A second policy.")
SLOPED_POLICY = replace(
    POLICY, read=read_sloped_policy, conditions=lambda x: positive(x.policy.nonzero())
)
SCHEDULE = Parameter(
    "schedule",
    "A list with a policy for each step, the first step first.",
    read_schedule,
    conditions=lambda policies: positive(x for policy in policies for x in policy.nonzero()),
).optional()
EPISODE = Parameter("episode", "The states in turn, with any actions between them.", read_episode)
SYMBOL = Parameter("symbol", "The symbol that varies.", read_symbol, _discount_range, varied=True)
MODEL_SYMBOL = replace(SYMBOL, read=read_model_symbol)
MODEL_SYMBOLS = replace(SYMBOL, help="The symbol that varies, or several.", read=read_model_symbols)
INTERVAL = Parameter("interval", "The two ends of the symbol's range.", read_interval).optional()
CLAIM = Parameter("claim", f"One of {listed(POLICY_CLAIMS)}.", read_claim)
