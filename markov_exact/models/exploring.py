"""A model from a Python function that gives one step."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from inspect import Parameter, signature
from numbers import Real
from typing import Any

from markov_exact.algebra.scalars import ONE
from markov_exact.errors import LimitError, ModelError, as_text, located
from markov_exact.models.base import Action, State
from markov_exact.models.reader import Reader

Rows = dict[Action, dict[State, Mapping[State, object]]]  # a chain has the one action None


def explored(
    step: Callable[[Any], object],
    start: State,
    continuous: bool,
    limit: int,
    keys: Mapping[str, object],
) -> dict[str, object]:
    """The keys of a model file, for the states that can be reached from `start`."""
    if not isinstance(start, Hashable):
        raise ModelError(f"{start} cannot name a state; give a number, text or a tuple.")
    reader, states, seen = Reader(), [start], {start}
    rows: Rows = {}
    for s in states:
        with located(f"step({s!r})"):
            for a, row in _by_action(step(s)).items():
                kept = {t: p for t, p in row.items() if reader.scalar(p)}
                rows.setdefault(a, {})[s] = kept
                states += (new := [t for t in kept if t not in seen])
                seen.update(new)
            if None in rows and len(rows) > 1:
                raise ModelError("Give actions in every state that has a step, or in none.")
        if len(states) > limit:
            raise LimitError(
                f"The steps have reached over {limit:,} states, such as {states[-1]!r}. Let `step` "
                "give nothing where the chain ends, or raise `limit`."
            )
    if _are_numbers(states):
        states.sort()  # type: ignore[call-arg]
    fields = {"states": states, **keys}
    if None in rows or not rows:
        moves = rows.get(None, {})
        if continuous:
            rates = {s: {t: x for t, x in row.items() if t != s} for s, row in moves.items()}
            return {"rates": rates, **fields}
        fields.setdefault("absorbing", [s for s in states if s not in moves])
        rows = {None: {s: moves.get(s, {s: ONE}) for s in states}}
    elif continuous:
        raise ModelError("A continuous-time chain has no actions; give {next state: rate}.")
    for key in ("rewards", "costs"):
        if callable(amount := keys.get(key)) and not hasattr(amount, "free_symbols"):
            with located(key):
                fields[key] = _paid(amount, rows)
    if None in rows:
        return {"transitions": rows[None], **fields}
    return {"transitions": rows, "actions": list(rows), **fields}


def _by_action(result: object) -> Mapping[Action, Mapping[State, object]]:
    if result is None or result == {}:
        return {}
    if not isinstance(result, Mapping):
        raise ModelError(
            f"It gave {as_text(result)}; give {{next state: probability}}, such a mapping for each "
            "action, or nothing where the chain stays."
        )
    nested = [isinstance(row, Mapping) for row in result.values()]
    if any(nested) != all(nested):
        raise ModelError("Give each action a mapping, {next state: probability}.")
    return result if nested[0] else {None: result}


def _are_numbers(states: list[State]) -> bool:
    if all(isinstance(s, tuple) for s in states):
        return all(isinstance(x, Real) for s in states for x in s)  # type: ignore[attr-defined]
    return all(isinstance(s, Real) for s in states)


def _paid(amount: Callable[..., object], rows: Rows) -> object:
    """The function takes the state, then the action if there are any, then the next state."""
    takes = ["state", *["action"] * (None not in rows), "next_state"]
    parameters = signature(amount).parameters.values()
    count = sum(
        x.default is Parameter.empty and x.kind <= x.POSITIONAL_OR_KEYWORD for x in parameters
    )
    if not 1 <= count <= len(takes):
        raise ModelError(f"Give a function of ({', '.join(takes)}), or of the first of these.")
    paid: dict[Action, dict[State, object]] = {a: {} for a in rows}
    for a, kernel in rows.items():
        for s, row in kernel.items():
            known = (s,) if a is None else (s, a)
            by_move = count == len(takes)
            paid[a][s] = {t: amount(*known, t) for t in row} if by_move else amount(*known[:count])
    return paid.get(None, paid)
