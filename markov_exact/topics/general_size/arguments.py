"""The arguments of a question about a general model: states and sets of them, as formulas."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import Rational, RationalFunction, Scalar, symbols_of
from markov_exact.algebra.summation.bounds import is_integer, is_linear, offset
from markov_exact.algebra.summation.branches import IntegerDomain
from markov_exact.errors import LimitError, QuestionError, as_text
from markov_exact.limits import LARGEST_GENERAL_SIZE
from markov_exact.models.base import symbols_within
from markov_exact.models.loose import is_list, is_nested
from markov_exact.models.reader import Reader
from markov_exact.models.rules.building import GeneralModel
from markov_exact.models.rules.of_state import InVariables, as_condition
from markov_exact.models.rules.rulebook import as_rule
from markov_exact.models.rules.symbolic import ends_of
from markov_exact.notation.printing import show
from markov_exact.questions.chain_parameters import read_discount_rate
from markov_exact.topics.general_size import RATE, START, Default


def _scalar(reader: Reader, model: GeneralModel, value: object) -> Scalar:
    """With the model's values put in, unless it is read already."""
    x = reader.scalar(value)
    return x if isinstance(value, RationalFunction) else substitute(x, model.book.rules.values)


def read_state(reader: Reader, model: GeneralModel, value: object) -> Scalar:
    if isinstance(value, Default) and value in model.symbols:
        raise QuestionError(f"{value} is a symbol of the model; give another letter, or a state.")
    if is_nested(value):
        raise QuestionError(f"Found '{as_text(value)}'; give one state, such as 0, i or N - 1.")
    if isinstance(value, str) and set(value) & set("<≤>≥="):
        raise QuestionError(
            f"'{value}' is a condition; give one state. For the stationary probability of several, "
            "give the condition to `long_run_mean` as its `function`."
        )
    _require_state(model, state := _scalar(reader, model, value))
    return state


def _require_state(model: GeneralModel, state: Scalar) -> None:
    names = symbols_of(state)
    if not (is_linear if names else is_integer)(state, names) or names & (
        model.symbols - model.sizes
    ):
        raise QuestionError(
            f"Found {show(state)}; give a whole number, or a formula such as i or N - 1.",
            found=state,
        )
    if abs(offset(state) or 0) > LARGEST_GENERAL_SIZE:
        raise LimitError(f"A state may be at most {LARGEST_GENERAL_SIZE:,}; leave it as a symbol.")
    if not all(c.symbols or c.holds() for c in _within(model, state)):
        _, low, high = ends_of(model.book)
        ends = ("-∞" if low is None else show(low), "∞" if high is None else show(high))
        raise QuestionError(
            "There is no state {}; they run from {} to {}.".format(show(state), *ends)
        )


def _within(model: GeneralModel, state: Scalar) -> Iterator[Condition]:
    _, low, high = ends_of(model.book)
    yield from [] if low is None else [Condition(state - low, ">=")]
    yield from [] if high is None else [Condition(high - state, ">=")]


def read_states(reader: Reader, model: GeneralModel, value: object) -> InVariables:
    """A state, a condition, or a list of either."""
    if not isinstance(value, InVariables):
        value = as_condition(model, value)
        scope, x = model.book.scope, ends_of(model.book)[0]
        if not (texts := list(map(as_rule, value if is_list(value) else [value]))):
            raise QuestionError("The list is empty; name at least one state.")
        parts = (t if scope.is_condition(scope.read("", t).tree) else f"{x} = {t}" for t in texts)
        value = InVariables.read(reader, model, " or ".join(parts))
    for state in value.states(model.book):
        _require_state(model, state)
    return value


def read_function(reader: Reader, model: GeneralModel, value: object) -> InVariables:
    if isinstance(value, InVariables):
        return value
    if is_nested(value := as_condition(model, value)):
        raise QuestionError("For a general size, give a formula in the variable, such as x^2.")
    return InVariables.read(
        reader, model, ends_of(model.book)[0] if value == "state" else as_rule(value)
    )


def read_rate(reader: Reader, model: GeneralModel, value: object) -> Scalar:
    rate = _scalar(reader, model, value)
    if taken := symbols_of(rate) & {ends_of(model.book)[0], START.default}:
        raise QuestionError(f"{min(taken)} stands for a state; give another letter, or a number.")
    return read_discount_rate(reader, model, rate)


def domain_of(model: GeneralModel, args: Mapping[str, object]) -> IntegerDomain:
    """The model's domain, in which each state that the question names is one."""
    states = [
        x for k, x in args.items() if k != "rate" and isinstance(x, Rational | RationalFunction)
    ]
    integers = model.sizes | symbols_within(states)
    for name, x in args.items():
        if isinstance(x, InVariables):
            states += x.states(model.book) if name != "function" else []
            integers |= x.integers(model.book, name != "function")
    inside = [c for state in states for c in _within(model, state) if c.symbols]
    positive = RATE.conditions(args["rate"]) if "rate" in args else ()
    return IntegerDomain([*model.domain.given, *positive, *inside], integers, states)
