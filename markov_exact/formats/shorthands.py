"""Model files that give rules, name a family or draw a gridworld, in place of transitions."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from inspect import signature
from typing import Any

from markov_exact.errors import ModelError, unknown_name
from markov_exact.models.base import Model
from markov_exact.models.branching import branching_from_data
from markov_exact.models.from_data import model_fields, model_from_data
from markov_exact.models.loose import one_or_many, read_fields
from markov_exact.models.numerals import with_numerals
from markov_exact.models.to_data import model_to_data

_PASSED_ON = ("version", "assume", "let", "discount")
_OF_RULES = {"variables", "next", "draw", "choose", "events"}


def read_model(
    data: object, settings: Mapping[str, object] | None = None, later: Collection[str] = ()
) -> Model:
    """The model in the data of a file. `settings` add to its keys, or replace them.

    `later` names the symbols that are sure to get values, as those that a sheet draws.

    >>> read_model({"family": "ehrenfest", "size": 5}, {"size": 2}).states
    (0, 1, 2)
    """
    settings = settings or {}
    if not isinstance(data, Mapping):
        return model_from_data(data)  # which says what is wrong
    keys, typed = {str(key).strip().lower(): x for key, x in data.items()}, {**data, **settings}
    family, story = "", None
    if str(keys.get("family")).lower() == "branching":
        return branching_from_data(data, settings)
    if keys.keys() & {"gridworld", "family"}:
        family = "gridworld" if "gridworld" in keys else _family_name(keys["family"])
        data = keys = _expanded(family, data, settings)
        story, settings = keys.pop("story", None), {}
    if keys.keys() & _OF_RULES:
        from markov_exact.models.rules.building import model_from_rules  # few files need it

        model = model_from_rules(data, settings, family, later)
    else:
        model = model_from_data(model_fields(data) | model_fields(settings))
        if not family:
            return model
    return with_numerals(model, typed).noting(story=story)


def saved_data(model: Model) -> dict[str, object]:
    """The data that `read_model` reads back: the model's rules if it has any, or its matrices."""
    if not (rules := model.rules) or not rules.give_steps:
        return model_to_data(model)
    from markov_exact.models.rules.building import rules_to_data

    return rules_to_data(rules)


def _family_name(typed: object) -> str:
    from markov_exact.formats.families import FAMILIES

    name = str(typed).lower().replace("'", "").replace("-", "_").replace(" ", "_")
    if name not in FAMILIES:
        raise unknown_name("family", typed, [*FAMILIES, "branching"])
    return name


def _expanded(name: str, data: object, settings: Mapping[str, object]) -> dict[str, Any]:
    """The rules or transitions of a family or a gridworld."""
    from markov_exact.formats.families import FAMILIES
    from markov_exact.formats.gridworld import gridworld
    from markov_exact.formats.recipes import Ingredients

    build = FAMILIES.get(name, gridworld)
    others = ["family", "rewards", "costs", "reward_on"] if name in FAMILIES else ["policies"]
    _, *parameters = signature(build).parameters.values()
    known = [*(parameter.name for parameter in parameters), *_PASSED_ON, *others]
    fields = read_fields(data, known) | read_fields(settings, known)
    fields.pop("family", None)
    for parameter in parameters:
        if parameter.default is parameter.empty and parameter.name not in fields:
            raise ModelError(f"{name} needs `{parameter.name}`; add that key.")
    given = Ingredients(taken=str(fields))
    built = build(given, **{p.name: fields.pop(p.name) for p in parameters if p.name in fields})
    for key in built.keys() & fields.keys() & {"let", "assume"}:
        ours, own = built[key], fields[key]
        if isinstance(ours, Mapping) and isinstance(own, Mapping):
            fields[key] = {**ours, **own}
        else:
            fields[key] = [*one_or_many(ours), *one_or_many(own)]
    return given.completed(built | fields)
