"""New chains from a model and from arguments as a user gives them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

from markov_exact.algebra.matrices import Label, Vector
from markov_exact.errors import ModelError, QuestionError, located
from markov_exact.models.base import Model, require_room
from markov_exact.models.chains import Chain
from markov_exact.models.names import Names
from markov_exact.models.numerals import with_numerals
from markov_exact.models.reader import Reader
from markov_exact.models.validation import require_distribution
from markov_exact.notation.labels import label_text
from markov_exact.questions.chain_parameters import HOLDING, PARTITION
from markov_exact.questions.parameters import TARGET, read_count
from markov_exact.questions.quantity import Parameter
from markov_exact.topics.new_chains.theory import (
    History,
    censored,
    lagged,
    lazy,
    lumped,
    of_histories,
    time_reversal,
    with_absorbing,
)


def read_order(reader: Reader, model: Model, value: object) -> int:
    if not (order := read_count(reader, model, value)):
        raise QuestionError("A history has at least one state; give 1 or more.")
    return order


_STATES = replace(TARGET, name="states")
_TRANSFORMS: dict[str, tuple[Callable[..., Chain], Parameter | None]] = {
    "time_reversal": (time_reversal, None),
    "lazy": (lazy, HOLDING),
    "lumped": (lumped, PARTITION),
    "censored": (censored, _STATES),
    "with_absorbing": (with_absorbing, _STATES),
    "lagged": (lagged, Parameter("order", "The number of states in a history.", read_order)),
}


def transformed(model: Model, transform: str, value: object = None) -> Chain:
    """The transform with this name, applied to the chain inside a model."""
    chain = cast(Chain, getattr(model, "chain", model))
    (make, parameter), arguments = _TRANSFORMS[transform], []
    if parameter:
        reader = Reader(chain.assumptions)
        with located(parameter.name):
            arguments.append(read := parameter.read(reader, chain, value))
        assumptions = reader.assumptions(chain.symbols).including(parameter.conditions(read))
        chain = replace(chain, assumptions=assumptions)
    result = make(chain, *arguments)
    require_room(result.domain)
    return result


def from_histories(conditional: Mapping[Any, object], assume: object = None) -> Chain:
    """The chain of a process whose next state depends on several before it."""
    if not isinstance(conditional, Mapping) or not conditional:
        raise ModelError("Give a mapping from each history to the distribution of the next state.")
    reader = Reader()
    with located("assume"):
        reader.assume([] if assume is None else assume)
    histories = [_history(key) for key in conditional]
    if odd := [h for h in histories if len(h) != len(histories[0])]:
        raise ModelError(
            f"The histories {label_text(histories[0])} and {label_text(odd[0])} differ in length; "
            "give each the same number of states.",
            found=odd[0],
        )
    later = (s for row in conditional.values() if isinstance(row, Mapping) for s in row)
    by_text = {str(s): s for s in [*(s for h in histories for s in h), *later][::-1]}
    states = Names("state", by_text.values())
    keys = Names("history", [tuple(states[s] for s in h) for h in histories])
    distributions: dict[History, Vector] = {}
    for h, distribution in zip(keys.labels, conditional.values(), strict=True):
        assert isinstance(h, tuple)
        with located(f"history {label_text(h)}"):
            if not isinstance(distribution, Mapping):
                raise ModelError("Give the probability of each next state, by its name.")
            distributions[h] = Vector(reader.entries(distribution, states))
            require_distribution(distributions[h], "of the next state")
    chain = of_histories(distributions, reader.assumptions())
    require_room(chain.domain)
    return with_numerals(chain, list(conditional.values()))


def _history(key: Label) -> History:
    if isinstance(key, str):
        return tuple(key.replace(",", " ").split())
    return key if isinstance(key, tuple) else (key,)
