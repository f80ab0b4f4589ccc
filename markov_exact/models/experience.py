"""Observed data: sequences of states, and episodes of steps with rewards."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational, symbols_of
from markov_exact.errors import ModelError, as_text, located
from markov_exact.models.base import Action, State
from markov_exact.models.chains import require_nonnegative
from markov_exact.models.loose import as_plain, is_list, parts_of, read_choice, read_fields
from markov_exact.models.names import Names, distinct
from markov_exact.models.reader import Reader
from markov_exact.notation.numerals import plain_number
from markov_exact.notation.reading import read_matrix

Item = TypeVar("Item")

_FIELDS = ("state", "action", "reward", "next_state", "next_action")
_BY_LENGTH = {3: ("state", "reward", "next_state"), 4: _FIELDS[:4], 5: _FIELDS}
_FORMS = "(state, reward, next state) or (state, action, reward, next state)"


class Transition(NamedTuple):
    state: State
    action: Action  # None where there is no choice
    reward: Any  # exact, or a float
    next_state: State  # None may stand for the end
    next_action: Action = None


def _as_list(data: Any) -> Any:
    """Arrays and pandas objects as lists; a frame has a mapping for each row."""
    if hasattr(data, "columns"):
        return data.to_dict("records")
    return data.tolist() if hasattr(data, "tolist") else data


def read_sequences(
    data: object, ids: object = None, missing: object = "error"
) -> list[list[State]]:
    """A list of states, or a list of such lists. Text is its words, or else its characters.

    `ids` says whose each observation is. Where `missing` is "split", a gap ends a sequence.

    >>> read_sequences(["a", "b", "c", None, "d"], ids=[1, 2, 1, 1, 1], missing="split")
    [['a', 'c'], ['d'], ['b']]
    >>> read_sequences("HHT"), read_sequences([[1, 2], [2]])
    ([['H', 'H', 'T']], [[1, 2], [2]])
    """
    if isinstance(data, str):
        words = data.replace(",", " ").split()
        data = list(words[0]) if len(words) == 1 else words
    if (
        hasattr(data, "columns")
        or isinstance(data, Mapping | set)
        or not isinstance(data, Iterable)
    ):
        raise ModelError(
            "Give a list of states, a list of such lists, or one column of a table. "
            "Transitions that are counted already go under `counts`."
        )
    items = [_as_list(item) for item in _as_list(data)]
    sequences = items if items and all(isinstance(item, list) for item in items) else [items]
    if ids is not None:
        if len(sequences) > 1:
            raise ModelError("With `ids`, give all the observations in one list.")
        sequences = by_subject(sequences[0], ids)
    with located("missing"):
        splits = read_choice(missing, ("error", "split")) == "split"
    if splits:
        return [list(run) for own in sequences for gap, run in groupby(own, _is_gap) if not gap]
    for i, sequence in enumerate(sequences, 1):
        for j, s in enumerate(sequence, 1):
            if _is_gap(s):
                raise ModelError(
                    f"Item {j} of sequence {i} is '{s}', which names no state. If an observation "
                    "is missing, split the sequence there: set `missing: split`.",
                    found=s,
                )
    return sequences


def by_subject(observations: Sequence[Item], ids: object) -> list[list[Item]]:
    """Each subject's observations, in the order given. Those of several may be interleaved."""
    if len(subjects := parts_of(_as_list(ids))) != len(observations):
        raise ModelError(
            f"There are {len(observations)} observations and {len(subjects)} `ids`; give one each."
        )
    found: dict[object, list[Item]] = {}
    for i, (subject, observation) in enumerate(zip(subjects, observations, strict=True), 1):
        if _is_gap(subject):
            raise ModelError(f"Observation {i} has no id; fill it in, or take it out.")
        found.setdefault(subject, []).append(observation)
    return list(found.values())


def _is_gap(s: object) -> bool:
    if isinstance(s, str):
        return not s.strip()
    return not isinstance(s, int) and (
        not isinstance(s, Hashable) or str(s) in ("None", "nan", "<NA>", "NaT")
    )


def state_names(given: object, seen: Iterable[State]) -> Names:
    """The states given; else those seen: numbers in ascending order, other names as they came."""
    if given is not None:
        if not is_list(given := _as_list(given)):
            raise ModelError(
                f"Found '{as_text(given)}'; write the states as a list: [a, b].", found=given
            )
        return Names("state", given)
    sizes: dict[State, object] = {
        s: s if isinstance(s, Real) else plain_number(str(s)) for s in seen
    }
    if any(size is None for size in sizes.values()):
        return Names("state", sizes)
    exact = {s: x if isinstance(x, Real) else Fraction(str(x)) for s, x in sizes.items()}
    return Names("state", sorted(exact, key=exact.__getitem__))


def read_counts(data: object, states: object) -> Matrix:
    """A matrix of counts, written in any way that a transition matrix may be."""
    table = read_matrix(data) if isinstance(data, str) else as_plain(data)
    if isinstance(table, Mapping):
        rows = [row for row in map(as_plain, table.values()) if isinstance(row, Mapping)]
        seen = distinct("state", (*table, *(t for row in rows for t in row)))
        names = state_names(seen if states is None else states, ())
    else:
        names = state_names(states, range(len(table)) if is_list(table) else ())
    found = Reader().rows(table, names, names)
    require_nonnegative(counts := Matrix({s: found.get(s, {}) for s in names.labels}), "count")
    return counts


def read_episodes(reader: Reader, data: object) -> list[list[Transition]]:
    """A list of transitions, or a list of such lists. A transition is a tuple or a mapping."""
    data = _as_list(data)
    if (
        not isinstance(data, Iterable)
        or isinstance(data, str | Mapping)
        or not (data := list(data))
    ):
        raise ModelError(f"Give a list of transitions, each {_FORMS}.")
    several = all(
        isinstance(episode, list) and all(is_list(x) or isinstance(x, Mapping) for x in episode)
        for episode in data
    )
    episodes = []
    for i, episode in enumerate(data if several else [data], 1):
        steps = []
        for j, item in enumerate(episode, 1):
            with located(f"episode {i}, " * several + f"transition {j}"):
                steps.append(read_step(reader, item))
        episodes.append(steps)
    _require_one_form([step for steps in episodes for step in steps])
    return episodes


def read_step(reader: Reader, item: object) -> Transition:
    if isinstance(item, Mapping):
        fields = read_fields({key: (x,) for key, x in item.items()}, _FIELDS)
        fields = {key: x for key, (x,) in fields.items()}
    else:
        fields = dict(zip(_BY_LENGTH.get(len(parts := parts_of(item)), ()), parts, strict=False))
    if not fields.keys() >= set(_BY_LENGTH[3]) or not all(
        isinstance(x, Hashable) for x in fields.values()
    ):
        raise ModelError(f"Found {item}; write {_FORMS}.", found=item)
    with located("reward"):
        return Transition(**{"action": None, **fields, "reward": reader.scalar(fields["reward"])})


def _require_one_form(steps: Sequence[Transition]) -> None:
    if len({step.action is None for step in steps}) != 1:
        raise ModelError(f"Write every transition in the same way: {_FORMS}.")
    names = {str(step.state) for step in steps}
    for step in steps:
        # Some courses list the reward last, and a state's name would pass for a symbol.
        numbered = isinstance(step.next_state, Real | Rational) and isinstance(step.state, str)
        if (symbols := symbols_of(step.reward)) and (numbered or symbols <= names):
            raise ModelError(
                f"The reward from '{step.state}' looks like the name of a state. The reward comes "
                f"before the next state: {_FORMS}.",
                state=step.state,
            )
