"""The transition tables of Gymnasium's toy-text environments."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from markov_exact.errors import ModelError, located
from markov_exact.models.loose import is_list
from markov_exact.models.names import Names
from markov_exact.models.outcomes import END, Outcome, merged
from markov_exact.notation.reading import read_scalar


def gymnasium_data(source: object, actions: object) -> dict[str, object]:
    """Model data for an environment, or for its table {state: {action: [(p, t, r, terminated)]}}.

    `terminated` belongs to a step, not to the state that it enters, which may have moves of its
    own. Such a step therefore leads to END, unless that state already stays put and pays nothing.
    """
    table = _table(source)
    states = Names("state", table)
    own = Names("action", dict.fromkeys(a for row in table.values() for a in row))
    names = own.keyed(own.labels if actions is None else actions, "action names")
    steps = []
    for s, row in table.items():
        for a, listed in row.items():
            with located(f"state '{s}', action '{a}'"):
                for item in listed:
                    if not is_list(item) or len(item) != 4:
                        raise ModelError(
                            f"Found {item}; an outcome is (probability, next state, reward, "
                            "terminated)."
                        )
                    p, t, r, terminated = item
                    step = Outcome(s, names.get(a, a), states[t], read_scalar(p), read_scalar(r))
                    steps.append((step, terminated))
    moving = {step.state for step, _ in steps if step.next_state != step.state or step.reward}
    ending = [terminated and step.next_state in moving for step, terminated in steps]
    transitions, rewards = merged(
        step._replace(next_state=END) if ends else step
        for (step, _), ends in zip(steps, ending, strict=True)
    )
    return {
        "states": [*table, *[END] * any(ending)],
        "actions": list(transitions),
        "transitions": transitions,
        "rewards": rewards,
    }


def _table(source: object) -> Mapping[object, Mapping[object, Iterable[Sequence[object]]]]:
    environment = getattr(source, "unwrapped", source)
    if getattr(environment, "fickle_passenger", False):
        raise ModelError(
            "Taxi's table leaves out the fickle passenger; make it with fickle_passenger=False."
        )
    table = getattr(environment, "P", environment)
    if not isinstance(table, Mapping) or not all(isinstance(x, Mapping) for x in table.values()):
        raise ModelError(
            f"{type(environment).__name__} has no table `P` of transitions. Give an environment "
            "that has one, such as FrozenLake, CliffWalking or Taxi, or the table itself."
        )
    return table
