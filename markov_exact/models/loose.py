"""Data as users give it: lists, arrays, data frames, keys in any case, and words like null."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeGuard

from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.errors import ModelError, UnknownNameError, as_text, listed, unknown_name

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_NOTHING = ("", "~", "null", "none")
# What other books and programs call our keys. These are never accepted, only corrected.
_KNOWN_AS = {
    "discount": "gamma γ beta β discount_factor discount_rate",
    "transitions": "p t matrix transition_matrix transition_probabilities probabilities tpm",
    "rates": "q g generator generator_matrix rate_matrix intensities",
    "rewards": "r payoffs reward_function",
    "states": "s names labels state_names state_space",
    "actions": "a action_names action_space",
    "absorbing": "terminal terminals terminal_states",
    "initial": "start start_probabilities startprob prior",
    "damping": "alpha d",
    "slip": "noise slippery",
    "living_reward": "step_reward step_cost living_cost",
}


def is_list(data: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(data, Sequence) and not isinstance(data, str | bytes)


def is_nested(data: object) -> bool:
    return not isinstance(data, str) and (
        isinstance(data := as_plain(data), Mapping) or is_list(data)
    )


def is_nothing(data: object) -> bool:
    """YAML is read as text, so its null arrives as a word."""
    return data is None or (isinstance(data, str) and data.strip().lower() in _NOTHING)


def is_uniform(data: object) -> bool:
    return isinstance(data, str) and data.lower() == "uniform"


def as_plain(data: Any) -> Any:
    """Arrays, matrices and data frames as lists and mappings; anything else as it is."""
    if isinstance(data, str | dict | list):
        return data
    data = unwrapped(data)
    if isinstance(data, Matrix):
        return dict(data.rows())
    if hasattr(data, "to_dict"):  # pandas
        if len(repeated := data.index[data.index.duplicated()]):
            raise ModelError(f"The label '{repeated[0]}' is given twice; keep one.")
        return dict(data.iterrows() if hasattr(data, "iterrows") else data.items())
    if hasattr(data, "toarray"):  # SciPy's sparse matrices
        data = data.toarray()
    if hasattr(data, "__array_interface__") and data.ndim:
        array = data.__array__()
        # tolist() is quicker, but would turn a float32 0.1 into 0.10000000149.
        return array.tolist() if array.ndim == 1 and array.dtype == float else list(array)
    return data.tolist() if getattr(data, "is_Matrix", False) else data


def unwrapped(data: object) -> object:
    """An Answer stands for its value, so that one answer can be an argument of the next."""
    return getattr(getattr(data, "result", None), "value", data)


def as_flat(data: Any) -> Any:
    """Like `as_plain`, but a matrix with one row or one column is a list of its entries."""
    shape = getattr(data, "shape", ())
    if len(shape) == 2 and 1 in shape and is_list(rows := as_plain(data)):
        return [x for row in rows for x in row]
    return as_plain(data)


def parts_of(data: object) -> list[object]:
    """The items of a list or the values of a mapping. Anything else has none."""
    plain = as_plain(data)
    return list(plain.values() if isinstance(plain, Mapping) else plain if is_list(plain) else ())


def one_or_many(data: object) -> list[Any]:
    return list(data) if is_list(data) else [data]


def keys_of(data: object) -> list[Label]:
    return list(plain) if isinstance(plain := as_plain(data), Mapping) else []


def is_flag(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, str) and value.strip().lower() in _FLAGS)


def read_flag(value: object) -> bool:
    if (flag := _FLAGS.get(str(value).strip().lower())) is None:
        raise ModelError(f"Found '{as_text(value)}' where true or false is due.", found=value)
    return flag


def read_choice(value: object, choices: Sequence[str], kind: str = "choice") -> str:
    if (choice := str(value).strip().lower()) not in choices:
        raise unknown_name(kind, value, choices)
    return choice


def read_fields(data: object, keys: Collection[str]) -> dict[str, Any]:
    """The fields that are not None. Letter case is free, but a misspelt key is an error."""
    if not isinstance(data, Mapping):
        found = "nothing" if data is None else "a list" if is_list(data) else "text"
        raise ModelError(
            f"Found {found} where `key: value` lines are due; the keys are {listed(keys, 20)}."
        )
    fields = {}
    for given, value in data.items():
        key = str(given).strip().lower().replace("-", "_").replace(" ", "_")
        if key not in keys:
            raise _unknown_key(given, key, keys)
        if key in fields:
            raise ModelError(f"The key '{key}' is given twice; keep one.", found=key)
        if not (value is None or (isinstance(value, str) and not value)):
            fields[key] = as_plain(value)
    return fields


def _unknown_key(given: object, key: str, keys: Collection[str]) -> UnknownNameError:
    for meant in keys:
        if key in _KNOWN_AS.get(meant, "").split():
            message = f"There is no key '{given}'; did you mean '{meant}'?"
            return UnknownNameError(message, found=given, suggestion=meant)
    return unknown_name("key", given, keys)


def require_known_version(fields: Mapping[str, object], latest: int) -> None:
    if str(fields.get("version", 1)).removesuffix(".0") not in map(str, range(1, latest + 1)):
        raise ModelError(
            f"The format version is {fields['version']}, and this release reads up to {latest}; "
            "upgrade markov-exact."
        )
