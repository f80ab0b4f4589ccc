"""Learning from a given list of transitions, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.scalars import ZERO, Scalar, symbols_of
from markov_exact.errors import ModelError, QuestionError, listed, located
from markov_exact.experiments.arguments import rate_by_count
from markov_exact.experiments.methods import EVERY_VISIT, Q_LEARNING, Method
from markov_exact.models.base import Action, Assumptions, State, require_room
from markov_exact.models.experience import Transition, state_names
from markov_exact.models.loose import is_list, is_nested
from markov_exact.models.names import Names
from markov_exact.models.reader import Reader
from markov_exact.models.validation import require_in_unit_interval
from markov_exact.numeric import updates
from markov_exact.numeric.updates import Estimates, Learner, Update
from markov_exact.theory.deciding import maximum


def terminal_states(
    given: object, states: Names, episodes: Sequence[Sequence[Transition]]
) -> list[State]:
    """Those that the user names, which no transition may leave.

    A name that the data lack is taken for a misspelling only if it leaves a last state unnamed.
    """
    left = {step.state for episode in episodes for step in episode}
    names = given if is_list(given) and given not in states else [given]
    with located("terminal"):
        named = [states[s] for s in names if s in states]
        if any(s not in left and s not in named for s in states.labels):
            named = [states[s] for s in names]
        if passing := [s for s in named if s in left]:
            raise ModelError(f"A transition leaves '{passing[0]}', so it is not terminal.")
    return named


@dataclass(frozen=True)
class Replay:
    method: Method
    gamma: Scalar
    alpha: Scalar
    initial: Estimates
    terminal: list[State]
    updates: list[list[Update]]  # by episode
    estimates: Estimates
    domain: Domain
    assumptions: Assumptions


def replay(
    reader: Reader,
    method: Method,
    episodes: list[list[Transition]],
    *,
    discount: object,
    alpha: object,
    initial: object,
    actions: object,
    terminal: object,
) -> Replay:
    if alpha is None and not method.averages_returns:
        raise QuestionError(f"{method.title} needs a step size `alpha`, such as 1/2.")
    with located("discount"):
        require_in_unit_interval(gamma := reader.scalar(discount), "discount")
    with located("alpha"):
        size = reader.scalar("1/n" if alpha is None else alpha)
    steps = [step for episode in episodes for step in episode]
    if not method.learns_actions:
        episodes = [
            [Transition(s, None, r, t) for s, _, r, t, _ in episode] for episode in episodes
        ]
        actions = [None]
    elif steps[0].action is None:
        raise ModelError(f"{method.title} needs actions: (state, action, reward, next state).")
    ends = (s for step in steps for s in (step.state, step.next_state) if s is not None)
    states = state_names(None, [*(initial if isinstance(initial, Mapping) else ()), *ends])
    table = _first_estimates(reader, states, _choices(states, steps, actions, initial), initial)
    if method.averages_returns:
        _require_whole(episodes)
    elif terminal is None and not isinstance(initial, Mapping):
        _require_no_doubt(episodes, table)
    stops = [] if terminal is None else terminal_states(terminal, states, episodes)
    table = {s: row for s, row in table.items() if s not in stops and row}
    bounded = [x for x in (gamma, size) if symbols_of(x) - {"n"}]
    assumptions = reader.assumptions()
    within = [Condition(y, ">=") for x in bounded if "n" not in symbols_of(x) for y in (x, 1 - x)]
    require_room(domain := Domain([*assumptions.conditions, *within]))
    estimates = {s: dict(row) for s, row in table.items()}
    learner = Learner(
        estimates, gamma, rate_by_count(size, "step size"), partial(maximum, domain=domain)
    )
    done = [_learnt(method, learner, episode) for episode in episodes]
    return Replay(method, gamma, size, table, stops, done, estimates, domain, assumptions)


def _learnt(method: Method, learner: Learner, episode: list[Transition]) -> list[Update]:
    if method.averages_returns:
        return list(updates.monte_carlo(learner, episode, method == EVERY_VISIT))
    if method == Q_LEARNING:
        return list(updates.q_learning(learner, episode))
    followed = zip(episode, [*episode[1:], None], strict=False)
    steps = (_with_next_action(learner.estimates, step, after) for step, after in followed)
    return list(updates.temporal_difference(learner, steps))


def _with_next_action(
    estimates: Estimates, step: Transition, after: Transition | None
) -> Transition:
    """It is given, or taken from the next transition, or makes no difference."""
    row = estimates.get(step.next_state)
    if step.next_action is not None or not row:
        return step
    if after is not None and after.state == step.next_state:
        return step._replace(next_action=after.action)
    if len(set(row.values())) > 1:
        raise QuestionError(
            f"SARSA needs the action that was taken in '{step.next_state}' after the step from "
            f"'{step.state}'; add it to that transition as a fifth item.",
            state=step.next_state,
        )
    return step._replace(next_action=next(iter(row)))


def _choices(
    states: Names, steps: Sequence[Transition], actions: object, initial: object
) -> dict[State, Sequence[Action]]:
    """The actions of each state: those given, or else all that occur anywhere."""
    if actions == [None]:
        return {s: [None] for s in states.labels}
    taken = [(x.state, x.action) for x in steps]
    taken += [(x.next_state, x.next_action) for x in steps if x.next_action is not None]
    if actions is None:
        rows = initial.values() if isinstance(initial, Mapping) else ()
        named = [a for row in rows if isinstance(row, Mapping) for a in row]
        actions = list(dict.fromkeys([*named, *(a for _, a in taken)]))
    with located("actions"):
        given = states.keyed(actions) if isinstance(actions, Mapping) else {}
        choices: dict[State, Sequence[Action]] = {}
        for s in states.labels:
            if not is_list(own := given.get(s, []) if given else actions):
                raise ModelError("Give a list of actions, or a list for each state.")
            choices[s] = own
        for s, a in taken:
            if a not in choices.get(s, ()):
                raise ModelError(f"'{a}' is taken in '{s}'; list it among the actions there.")
    return choices


def _first_estimates(
    reader: Reader, states: Names, choices: Mapping[State, Sequence[Action]], initial: object
) -> Estimates:
    """One number for all, a number for each state, or one for each state and action; else 0."""
    with located("initial"):
        if is_nested(initial) and not isinstance(initial, Mapping):
            raise ModelError("Give one number, or a mapping by state.")
        given = states.keyed(initial) if is_nested(initial) else dict.fromkeys(choices, initial)
        table: Estimates = {}
        for s, own in choices.items():
            x = given.get(s, ZERO)
            row = reader.entries(x, Names("action", own)) if is_nested(x) else {}
            table[s] = {a: row.get(a, ZERO) if is_nested(x) else reader.scalar(x) for a in own}
    return table


def _require_whole(episodes: Sequence[Sequence[Transition]]) -> None:
    for episode in episodes:
        for step, after in pairwise(episode):
            if step.next_state != after.state:
                raise ModelError(
                    f"One transition ends in '{step.next_state}' and the next begins in "
                    f"'{after.state}'. Monte Carlo needs whole episodes: give a list for each."
                )


def _require_no_doubt(episodes: Sequence[Sequence[Transition]], table: Estimates) -> None:
    """A state that is never left keeps its first estimate; if it is terminal, that must be 0."""
    left = {step.state for episode in episodes for step in episode}
    reached = dict.fromkeys(step.next_state for episode in episodes for step in episode)
    if doubtful := [s for s in reached if s not in left and any(table.get(s, {}).values())]:
        raise QuestionError(
            f"No transition leaves {listed(doubtful)}, and a terminal state is worth 0 whatever "
            "`initial` says. List the `terminal` states, or give [] if there are none.",
            state=doubtful[0],
        )
