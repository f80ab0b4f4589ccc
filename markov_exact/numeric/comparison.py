"""Lists of policies, episodes, identities and the audit, in floats."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from markov_exact.algebra.matrices import Vector
from markov_exact.models.arguments import Episode, Plan
from markov_exact.models.processes import DecisionProcess, Policy, RewardProcess
from markov_exact.numeric.control import TIE, Control
from markov_exact.numeric.floats import Inconclusive, array, labelled, picked
from markov_exact.numeric.rewards import (
    Process,
    discount,
    payments,
    process_arrays,
    total_reward,
)
from markov_exact.numeric.structure import reachability


def policy_count(mdp: DecisionProcess) -> float:
    counts = Control(mdp).feasible.sum(axis=0)
    if np.log10(counts).sum() > 300:
        raise Inconclusive("the count is too large for floats")
    return float(counts.astype(float).prod())


def all_policies(mdp: DecisionProcess, start: Vector | None, claimed: Any) -> Any:
    control, found = Control(mdp), {}
    options = [np.flatnonzero(column) for column in control.feasible.T]
    for places in np.ndindex(*(len(own) for own in options if len(own) > 1)):
        place = iter(places)
        choice = np.array([own[next(place) if len(own) > 1 else 0] for own in options])
        plan = Plan((s, a) for s, a in control.named(choice).items() if mdp.choices[s][1:])
        found[plan] = control.values(choice)
    if start is None:
        return {plan: labelled(v, mdp.states) for plan, v in found.items()}
    weights = array(start)
    worth = {plan: float(weights @ np.where(weights != 0, v, 0)) for plan, v in found.items()}
    ranked = sorted(worth, key=lambda plan: -control.sense * worth[plan])
    if claimed.keys() == worth.keys() and control.is_close(
        *(np.array([worth[plan] for plan in plans]) for plans in (ranked, claimed))
    ):
        ranked = list(claimed)  # floats cannot order ties
    return {plan: worth[plan] for plan in ranked}


def compare_policies(mdp: DecisionProcess, policy: Policy, other_policy: Policy) -> Any:
    u, v = (total_reward(*process_arrays(mdp, x), discount(mdp)) for x in (policy, other_policy))
    return labelled(u - v, mdp.states)


def episode_return(model: Process, episode: Episode) -> float:
    result, steps = 0.0, list(pairwise(map(model.states.index, episode.states)))
    for time, step in reversed(list(enumerate(steps))):
        is_chain = isinstance(model, RewardProcess)
        rewards: Any = model.rewards if is_chain else model.rewards[episode.actions[time]]  # type: ignore[index]
        result = float(payments(rewards)[step]) + discount(model) * result
    return result


def proof(model: Process, claim: str, start: Vector, policy: Policy | None = None) -> Any:
    """Both sides of a claim are one number, so floats need only find that."""
    P, r = process_arrays(model, policy)
    x = P.sum(axis=1) if claim == "stochastic" else total_reward(P, r, discount(model))
    found = (
        {"return": float(array(start) @ x)} if claim == "occupancy" else labelled(x, model.states)
    )
    labels = policy.labels if claim == "average" and policy is not None else found
    return {label: {"left": found[label], "right": found[label]} for label in labels}


def audit(mdp: DecisionProcess, start: Vector | None) -> Any:
    control = Control(mdp)
    P, r, feasible, n = control.P, control.sense * control.r, control.feasible, len(mdp.states)
    arrows = (P != 0).any(axis=0)
    entered, reach = arrows & ~np.eye(n, dtype=bool), reachability(arrows)
    reached = (entered if start is None else reach[array(start) != 0]).any(axis=0)
    ends = ~(entered.any(axis=1) | r.any(axis=0))
    alike = np.array([[(a == b).all(axis=1) for b in P] for a in P])
    dominated = feasible & (alike & (r[None] > r[:, None] + TIE * np.abs(r).max())).any(axis=1)
    looping = feasible
    while True:
        back = reachability((P * looping[:, :, None]).sum(axis=0)).T
        if ((kept := looping & ~((P != 0) & ~back).any(axis=2)) == looping).all():
            break
        looping = kept
    paid = control.sense * np.array([payments(mdp.rewards[a]) for a in mdp.actions])
    paying = looping & (P * paid > 0).any(axis=2) & (ends.any() or discount(mdp) == 1)
    missing = {
        s: [a for a in mdp.actions if a not in own] for s, own in control.listed(feasible).items()
    }

    def nonempty(table: Any) -> Any:
        return {s: own for s, own in table.items() if own}

    return {
        "unreachable": picked(mdp.states, ~reached),
        "infeasible": nonempty(missing),
        "dominated": nonempty(control.listed(dominated)),
        "cannot end": picked(mdp.states, ends.any() & ~reach[:, ends].any(axis=1)),
        "paying loops": nonempty(control.listed(paying)),
    }
