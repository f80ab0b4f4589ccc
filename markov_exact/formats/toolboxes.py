"""The arrays of pymdptoolbox and QuantEcon, dense or sparse. States and actions count from 0."""

from __future__ import annotations

from math import inf
from typing import Any

from markov_exact.errors import ModelError
from markov_exact.models.loose import as_plain, is_list, parts_of
from markov_exact.models.names import Names


def mdptoolbox_data(P: object, R: object, states: object, actions: object) -> dict[str, object]:
    """P[a, s, t], with R[s], R[s, a] or R[a, s, t]."""
    A, S, _ = _require_shape("P", P, (None, None, None), "(actions, states, states)")
    _require_shape("P", P, (A, S, S), "(actions, states, states)")
    states, actions = _names("state", states, S), _names("action", actions, A)
    wanted = {1: (S,), 2: (S, A)}.get(len(_shape(R)), (A, S, S))
    _require_shape("R", R, wanted, "(states), (states, actions) or (actions, states, states)")
    if len(wanted) == 1:
        rewards = [as_plain(R)] * A
    elif len(wanted) == 2:
        rewards = [list(column) for column in zip(*map(as_plain, as_plain(R)), strict=True)]
    else:
        rewards = [_sparse_rows(table, states) for table in parts_of(R)]
    return {
        "states": states,
        "actions": actions,
        "transitions": {
            a: _sparse_rows(x, states) for a, x in zip(actions, parts_of(P), strict=True)
        },
        "rewards": dict(zip(actions, rewards, strict=True)),
    }


def quantecon_data(
    R: object, Q: object, s_indices: object, a_indices: object, states: object, actions: object
) -> dict[str, object]:
    """R[s, a] and Q[s, a, t]; or R[k] and Q[k, t] for the k-th pair of a state and an action.

    An action whose reward is -inf is not feasible.
    """
    if s_indices is None and a_indices is None:
        S, A = _require_shape("R", R, (None, None), "(states, actions)")
        _require_shape("Q", Q, (S, A, S), "(states, actions, states)")
        states = _names("state", states, S)
        pairs = [(s, a) for s in range(S) for a in range(A)]
        paid = [r for row in as_plain(R) for r in as_plain(row)]
        rows = [row for table in parts_of(Q) for row in _sparse_rows(table, states)]
    else:
        L, S = _require_shape("Q", Q, (None, None), "(pairs, states)")
        for name, part in (("R", R), ("s_indices", s_indices), ("a_indices", a_indices)):
            _require_shape(name, part, (L,), "(pairs)")
        pairs = [
            (int(s), int(a)) for s, a in zip(*map(as_plain, (s_indices, a_indices)), strict=True)
        ]
        if len(set(pairs)) < L or not all(0 <= s < S and a >= 0 for s, a in pairs):
            raise ModelError(f"List each pair once, with states from 0 to {S - 1}.")
        A, states = max(a for _, a in pairs) + 1, _names("state", states, S)
        paid, rows = as_plain(R), _sparse_rows(Q, states)
    actions = _names("action", actions, A)
    transitions: dict[object, dict[object, object]] = {a: {} for a in actions}
    rewards: dict[object, dict[object, object]] = {a: {} for a in actions}
    for (s, a), r, row in zip(pairs, paid, rows, strict=True):
        if r != -inf:
            transitions[actions[a]][states[s]], rewards[actions[a]][states[s]] = row, r
    for state in states:
        if not any(state in table for table in transitions.values()):
            raise ModelError(
                f"The state '{state}' has no feasible action; give it one.", state=state
            )
    return {"states": states, "actions": actions, "transitions": transitions, "rewards": rewards}


def _names(kind: str, given: object, count: int) -> list[object]:
    names = Names(kind, range(count)).keyed(range(count) if given is None else given, "names")
    return [x.item() if hasattr(x, "dtype") else x for x in names.values()]


def _shape(data: object) -> tuple[int, ...]:
    if len(shape := tuple(getattr(data, "shape", ()))) > 1:
        return shape
    parts = parts_of(data) if is_list(as_plain(data)) else []
    return (len(parts), *_shape(parts[0])) if parts else ()


def _require_shape(
    name: str, data: object, wanted: tuple[int | None, ...], axes: str
) -> tuple[int, ...]:
    found = _shape(data)
    if len(found) != len(wanted) or any(n not in (None, m) for n, m in zip(wanted, found)):  # noqa: B905
        sizes = "" if None in wanted else f", here {wanted}"
        raise ModelError(f"{name} has the shape {found}; it must be {axes}{sizes}.", found=found)
    return found


def _sparse_rows(matrix: Any, states: list[object]) -> list[object]:
    """Each row by the names of its columns. The zeros of an array are never read."""
    if not hasattr(matrix, "nonzero") or matrix.dtype == object:
        return list(as_plain(matrix))
    from scipy.sparse import coo_array

    entries = coo_array(matrix, copy=True)
    entries.sum_duplicates()
    rows: list[dict[object, object]] = [{} for _ in range(entries.shape[0])]
    for i, j, x in zip(entries.row.tolist(), entries.col.tolist(), entries.data, strict=True):
        rows[i][states[j]] = x
    return [*rows]
