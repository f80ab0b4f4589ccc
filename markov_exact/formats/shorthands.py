"""Model files that name a family or draw a gridworld, in place of listing transitions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

from markov_exact.errors import ModelError, unknown_name
from markov_exact.models.from_data import model_fields
from markov_exact.models.loose import read_fields

_PASSED_ON = ("version", "assume", "let", "discount")


def expand(data: object, settings: Mapping[str, object] | None = None) -> dict[str, Any]:
    """The fields of a model, written out. `settings` add to the keys of `data`, or replace them.

    >>> expand({"family": "ehrenfest", "size": 2})
    {'transitions': [{0: 0, 1: 1}, {0: 1/2, 1: 0, 2: 1/2}, {1: 1, 2: 0}]}
    """
    keys = {str(key).strip().lower(): key for key in data} if isinstance(data, Mapping) else {}
    if not (isinstance(data, Mapping) and keys.keys() & {"gridworld", "family"}):
        return model_fields(data) | model_fields(settings or {})
    from markov_exact.formats.families import FAMILIES
    from markov_exact.formats.gridworld import gridworld
    from markov_exact.formats.recipes import Ingredients

    build: Callable[..., dict[str, Any]]
    others: tuple[str, ...]
    if "gridworld" in keys:
        name, build, others = "gridworld", gridworld, ("policies",)
    else:
        family = data[keys["family"]]
        name = str(family).lower().replace("'", "").replace("-", "_").replace(" ", "_")
        if name not in FAMILIES:
            raise unknown_name("family", family, FAMILIES)
        build, others = FAMILIES[name], ("family", "rewards", "costs", "reward_on")
    _, *parameters = signature(build).parameters.values()
    known = [*(parameter.name for parameter in parameters), *_PASSED_ON, *others]
    fields = read_fields(data, known) | read_fields(settings or {}, known)
    fields.pop("family", None)
    for parameter in parameters:
        if parameter.default is parameter.empty and parameter.name not in fields:
            raise ModelError(f"{name} needs `{parameter.name}`; add that key.")
    given = Ingredients()
    built = build(given, **{p.name: fields.pop(p.name) for p in parameters if p.name in fields})
    return given.completed(built | fields)
