"""A record for each transition: the rows of a data frame, or the edges of a graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING

from markov_exact.errors import ModelError, listed, located, unknown_name
from markov_exact.formats.recipes import Ingredients
from markov_exact.models.base import Model
from markov_exact.models.chains import ContinuousChain
from markov_exact.models.outcomes import Outcome, merged, outcomes_of
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.models.to_data import model_to_data

if TYPE_CHECKING:
    import networkx
    import pandas
    import sympy

_FIELDS = ("action", "probability", "rate", "reward", "cost")
_SETTINGS = ("states", "actions", "discount", "assume", "let")


def records_of(model: Model) -> list[dict[str, object]]:
    """Records with state, [action], next_state, probability or rate, and [reward or cost]."""
    from markov_exact.algebra.sympy_bridge import to_sympy

    own = model.assumptions.sympy_symbols
    weight = "rate" if isinstance(model, ContinuousChain) else "probability"
    records = []
    for s, a, t, p, r in outcomes_of(model):
        record: dict[str, object] = {"state": s}
        if isinstance(model, DecisionProcess):
            record["action"] = a
        record |= {"next_state": t, weight: to_sympy(p, own, model.domain)}
        if isinstance(model, DecisionProcess | RewardProcess):
            record["cost" if model.minimize else "reward"] = to_sympy(r, own, model.domain)
        records.append(record)
    return records


def settings_of(model: Model) -> dict[str, object]:
    """What the records leave out."""
    data = model_to_data(model) | {"states": list(model.states)}
    if isinstance(model, DecisionProcess):
        data["actions"] = list(model.actions)
    return {key: data[key] for key in _SETTINGS if key in data}


def records_data(
    records: Iterable[Mapping[str, object]],
    settings: Mapping[str, object],
    options: Mapping[str, object],
) -> dict[str, object]:
    """Model data for such records. Of `settings`, only what `settings_of` writes is heeded."""
    records = list(records)
    keys = {key for record in records for key in record}
    for key in keys.difference(_FIELDS):
        word = str(key).strip().lower()
        missing = [x for x in _FIELDS if x not in keys and x[0] == word[:1]]  # not for `reaction`
        if get_close_matches(word, missing, cutoff=0.85):
            raise unknown_name("column", key, _FIELDS)
    for one, other in (("probability", "rate"), ("reward", "cost")):
        if {one, other} <= keys:
            raise ModelError(f"The transitions have both a {one} and a {other}; keep one.")
    weight = next((key for key in ("probability", "rate", "weight") if key in keys), "probability")
    amount = next((key for key in ("reward", "cost") if key in keys), None)
    given = Ingredients()
    outcomes = []
    for record in records:
        s, t = record["state"], record["next_state"]
        with located(f"from '{s}' to '{t}'"):
            if missing := [key for key in (weight, *keys & {"action"}) if key not in record]:
                raise ModelError(
                    f"There is no {listed(missing)}; give one to every transition. For a walk "
                    "along the edges of a graph, use `families.random_walk`."
                )
            p, r = given.scalar(record[weight]), given.scalar(record.get(amount or "reward", 0))
        outcomes.append(Outcome(s, record.get("action"), t, p, r))
    transitions, rewards = merged(outcomes)
    named = [*(x.state for x in outcomes), *(x.next_state for x in outcomes)]
    data: dict[str, object] = {"states": list(dict.fromkeys(named))}
    if "action" in keys:
        data["actions"] = list(transitions)
    tables = {"rates" if weight == "rate" else "transitions": transitions}
    tables |= {f"{amount}s": rewards} if amount else {}
    data |= {key: x if "action" in keys else x.get(None, {}) for key, x in tables.items()}
    kept = {key: settings[key] for key in _SETTINGS if key in settings}
    return given.completed(data | kept | dict(options))


def graph_of(model: Model) -> networkx.DiGraph:
    import networkx

    decides = isinstance(model, DecisionProcess)
    graph = (networkx.MultiDiGraph if decides else networkx.DiGraph)(**settings_of(model))
    graph.add_nodes_from(graph.graph.pop("states"))
    for record in records_of(model):
        ends = [record.pop("state"), record.pop("next_state")]
        exact: sympy.Expr = record["rate" if "rate" in record else "probability"]
        if not exact.free_symbols:
            record["weight"] = float(exact)
        graph.add_edge(*ends, *([record["action"]] if decides else []), **record)
    return graph


def graph_data(graph: networkx.DiGraph, options: Mapping[str, object]) -> dict[str, object]:
    if not hasattr(graph, "is_directed") or not graph.is_directed():
        raise ModelError(
            "Give a directed NetworkX graph whose edges carry probabilities or rates. For a walk "
            "along the edges of a graph, use `families.random_walk`."
        )
    records = ({**given, "state": s, "next_state": t} for s, t, given in graph.edges(data=True))
    return records_data(records, {**graph.graph, "states": list(graph)}, options)


def frame_of(model: Model) -> pandas.DataFrame:
    import pandas

    frame = pandas.DataFrame(records_of(model))
    frame.attrs = settings_of(model)
    return frame


def frame_data(frame: pandas.DataFrame, options: Mapping[str, object]) -> dict[str, object]:
    if not hasattr(frame, "columns"):
        raise ModelError(f"Found a {type(frame).__name__}; give a pandas DataFrame.")
    if {"state", "next_state"} <= set(frame.columns):
        return records_data(frame.to_dict("records"), frame.attrs, options)
    if set(map(str, frame.index)) != set(map(str, frame.columns)):
        raise ModelError(
            f"The frame has the columns {listed(frame.columns)}. Give a matrix whose index and "
            "columns both name the states, or the columns state, next_state and probability."
        )
    return {"states": list(frame.index), "transitions": frame, **options}
