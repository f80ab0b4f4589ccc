"""The ways to write a policy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.errors import ModelError, as_text, listed, located, unknown_name
from markov_exact.models.base import Action, State
from markov_exact.models.loose import as_plain, is_list, is_nested, is_nothing, is_uniform
from markov_exact.models.names import Names
from markov_exact.models.processes import DecisionProcess, Policy, require_policy
from markov_exact.models.reader import Reader


def read_policy(reader: Reader, mdp: DecisionProcess, data: object) -> Policy:
    """One action for all states, `uniform`, a named policy, or a choice or mixture by state.

    A state with one feasible action may be left out.
    """
    states, actions = Names("state", mdp.states), Names("action", mdp.actions)
    data = as_plain(data)
    if not is_nested(data) and as_text(data) in mdp.policies:
        return mdp.policies[str(data)]
    if data in actions:
        given: Mapping[State, object] = {s: data for s, own in mdp.choices.items() if len(own) > 1}
    elif is_uniform(data):
        given = dict.fromkeys(mdp.choices, "uniform")
    elif not is_nested(data):
        raise unknown_name("policy or action", data, [*mdp.policies, *mdp.actions, "uniform"])
    elif _is_one_mixture(data, states, actions):
        given = {s: data for s, own in mdp.choices.items() if len(own) > 1}
    else:
        given = states.keyed(data, "choices")
    rows = {}
    for s in mdp.states:
        with located(f"state '{s}'"):
            row = _read_mixture(reader, actions, mdp.choices.get(s, []), given.get(s))
        if s in mdp.choices:
            rows[s] = row
    policy = Matrix(rows, mdp.actions)
    require_policy(policy)
    return policy


def _is_one_mixture(data: object, states: Names, actions: Names) -> bool:
    """Whether this is `{action: probability}`, meant for every state."""
    return (
        isinstance(data, Mapping)
        and len(data) > 0
        and all(key in actions and key not in states for key in data)
    )


def _read_mixture(
    reader: Reader, actions: Names, feasible: Sequence[Action], data: object
) -> dict[Action, Scalar]:
    if data in actions:
        row: dict[Action, Scalar] = {actions[data]: ONE}
    elif is_nothing(data):
        if len(feasible) > 1:
            raise ModelError(f"The policy does not say what to do; choose from {listed(feasible)}.")
        row = dict.fromkeys(feasible, ONE)
    elif is_uniform(data):
        row = {a: ONE / len(feasible) for a in feasible}
    elif isinstance(data, Mapping) or is_list(as_plain(data)):
        row = reader.entries(data, actions)
    else:
        raise unknown_name("action", data, actions.labels)
    for action, probability in row.items():
        if probability and action not in feasible:
            fix = (
                f"choose from {listed(feasible)}" if feasible else "it is terminal, so leave it out"
            )
            raise ModelError(f"The action '{action}' is not feasible there; {fix}.", found=action)
    return row
