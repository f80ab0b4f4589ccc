"""Random models of a stated kind, with small denominators."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import nan
from string import ascii_uppercase
from typing import Any

from markov_exact.algebra.graphs import components
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import MarkovError, ModelError, unknown_name
from markov_exact.models.base import Model
from markov_exact.models.loose import is_nested, read_fields
from markov_exact.models.names import Names
from markov_exact.models.processes import DecisionProcess
from markov_exact.questions.question import ask
from markov_exact.sheets.dice import Dice
from markov_exact.sheets.fields import Fields, as_list, read_integer, read_number
from markov_exact.sheets.ranges import read_range

MAX_STATES = 12
MAX_TRANSITIONS = 3  # out of one state
MAX_SWEEPS = 6
MYOPIC = "the best policy just takes the largest reward"
_DEFAULTS: dict[str, dict[str, object]] = {
    "ergodic": {"states": 3},
    "absorbing": {"states": 4, "absorbing": 2},
    "periodic": {"states": 4, "period": 2},
    "rewards": {"states": 3, "rewards": "0 to 6", "discount": "1/2"},
    "mdp": {"states": 2, "actions": 2, "rewards": "0 to 9", "discount": "1/2"},
}


@dataclass(frozen=True)
class Recipe:
    kind: str
    states: tuple[str, ...]
    denominators: tuple[int, ...]
    absorbing: int  # the last so many states
    period: int
    actions: tuple[str, ...]
    rewards: tuple[str, ...]
    discount: str

    def model_data(self, dice: Dice) -> dict[str, Any]:
        """A model file's data. Whether it is of the kind is for `fault` to say."""
        data: dict[str, Any] = {"states": list(self.states)}
        if self.kind == "mdp":
            data["actions"] = list(self.actions)
            data["transitions"] = {a: self._transitions(dice) for a in self.actions}
            own = {s: self._close_rewards(dice) for s in self.states}
            data["rewards"] = {a: {s: own[s][a] for s in self.states} for a in self.actions}
        else:
            data["transitions"] = self._transitions(dice)
            if self.kind == "rewards":
                data["rewards"] = {s: dice.choice(self.rewards) for s in self.states}
        return data | ({"discount": self.discount} if self.rewards else {})

    def _close_rewards(self, dice: Dice) -> dict[str, str]:
        """Neighbours in the range, so that where an action leads can outweigh what it pays."""
        first = dice.randrange(max(len(self.rewards) - len(self.actions), 0) + 1)
        order = enumerate(dice.sample(self.actions), first)
        return {a: self.rewards[i % len(self.rewards)] for i, a in order}

    def _transitions(self, dice: Dice) -> dict[str, dict[str, str]]:
        """A step goes from each of `period` groups of states to the next."""
        order, period = dice.sample(self.states), self.period
        moving = len(self.states) - self.absorbing
        return {
            s: self._row(dice, order[(order.index(s) + 1) % period :: period])
            if i < moving
            else {s: "1"}
            for i, s in enumerate(self.states)
        }

    def _row(self, dice: Dice, targets: Sequence[str]) -> dict[str, str]:
        """A denominator is cut into a few positive integers."""
        denominator = dice.choice(self.denominators)
        most = min(len(targets), denominator, max(MAX_TRANSITIONS, len(targets) // 2))
        count = most if most < 3 else 2 + dice.randrange(most - 1)
        shares = _shares(denominator, *dice.sample(range(1, denominator), count - 1))
        return dict(zip(dice.sample(targets, count), shares, strict=True))

    def plain_fault(self, data: Mapping[str, Any]) -> str | None:
        """A fault that shows before the model is built, as that of most draws does."""
        if self.kind != "absorbing":
            return MYOPIC if self.is_plainly_myopic(data) else None
        rows, ends = data["transitions"], set(self.states[-self.absorbing :])
        reached = {t for s, row in rows.items() if s not in ends for t in row if t in ends}
        if not reached or len(list(components(rows, rows.get, ends))) != 1:
            return "the transient states do not form one class"
        return None if reached == ends else "an absorbing state cannot be reached"

    def is_plainly_myopic(self, data: Mapping[str, Any]) -> bool:
        """Whether a few sweeps in floats prove that the largest reward is the best policy.

        Most decision processes that are drawn are such, and this spares solving them exactly.
        """
        if self.kind != "mdp" or not 0 <= (gamma := _near(self.discount)) <= 0.9:
            return False
        r = {s: {a: _near(data["rewards"][a][s]) for a in self.actions} for s in self.states}
        myopic = {s: max(own, key=own.__getitem__) for s, own in r.items()}
        P = {
            (s, a): [(t, _near(p)) for t, p in row.items()]
            for a, rows in data["transitions"].items()
            for s, row in rows.items()
        }

        def q(s: str, a: str) -> float:
            return r[s][a] + gamma * sum([p * v[t] for t, p in P[s, a]])

        v = {s: r[s][a] for s, a in myopic.items()}
        for _ in range(MAX_SWEEPS):
            swept = {s: q(s, a) for s, a in myopic.items()}
            changes = [swept[s] - v[s] for s in v]
            # The true values differ from v by a constant, give or take this much.
            doubt = (max(changes) - min(changes)) / (1 - gamma) + 1e-9 * max(map(abs, v.values()))
            advantages = (q(s, a) - swept[s] for s, a in P if a != myopic[s])
            if all(advantage + gamma * doubt < 0 for advantage in advantages):
                return True
            v = swept
        return False

    def fault(self, model: Model) -> str | None:
        """Why a model with no `plain_fault` is not of the kind, or too easy an example of it."""

        def answer(name: str, **args: object) -> Any:
            return ask(model, name, args).solve().value

        if isinstance(model, DecisionProcess):
            return _decision_fault(model, answer("optimal_actions"))
        if self.kind == "absorbing":
            return None
        kind = "ergodic" if self.period == 1 else f"irreducible with period {self.period}"
        if not answer("is_irreducible") or answer("period") != self.period:
            return f"the chain is not {kind}"
        return None


@lru_cache(maxsize=4096)
def _shares(denominator: int, *cuts: int) -> list[str]:
    ends = pairwise([0, *sorted(cuts), denominator])
    return [str(Rational(high - low, denominator)) for low, high in ends]


@lru_cache(maxsize=4096)
def _near(text: str) -> float:
    """NaN for what is no number, so that every comparison with it fails."""
    with suppress(MarkovError, OverflowError):
        return float(read_number(text))
    return nan


def _decision_fault(mdp: DecisionProcess, best: dict[str, list[str]]) -> str | None:
    if not all(isinstance(actions, list) and len(actions) == 1 for actions in best.values()):
        return "the best policy is not unique"
    gains = (mdp.r[b][s] - mdp.r[a][s] for s, (a,) in best.items() for b in mdp.actions)
    if all(isinstance(gain, Rational) and gain <= 0 for gain in gains):
        return MYOPIC
    return None


def read_recipe(data: object) -> Recipe:
    """`ergodic`, or a mapping with `kind` and the settings of that kind."""
    data = data if is_nested(data) else {"kind": data}
    common = ("kind", "denominators")
    keys = list(dict.fromkeys([*common, *(key for own in _DEFAULTS.values() for key in own)]))
    given = read_fields(data, keys)
    if (kind := str(given.get("kind", "")).lower()) not in _DEFAULTS:
        raise unknown_name("kind", given.get("kind", ""), _DEFAULTS)
    if extra := [key for key in given if key not in (*common, *_DEFAULTS[kind])]:
        raise ModelError(f"The kind {kind} has no `{extra[0]}`; take it out.")
    read = Fields({"denominators": "2 to 5"} | _DEFAULTS[kind] | given).read
    states = read("states", lambda x: _names("state", x, ascii_uppercase), ())
    return Recipe(
        kind,
        states,
        read("denominators", lambda x: tuple(read_integer(d, 2, 100) for d in _one_or_more(x)), ()),
        read("absorbing", lambda x: read_integer(x, 1, len(states) - 1), 0),
        read("period", lambda x: read_integer(x, 2, len(states)), 1),
        read("actions", lambda x: _names("action", x, "xyzuvwrstopq"), ()),
        read("rewards", _one_or_more, ()),
        read("discount", str, ""),
    )


def _one_or_more(data: object) -> tuple[str, ...]:
    return tuple(read_range([data] if str(data).isdigit() else data))


def _names(kind: str, data: object, letters: str) -> tuple[str, ...]:
    names = as_list(data)
    count = read_integer(data if names is None else len(names), 2, MAX_STATES)
    return tuple(map(str, Names(kind, names or letters[:count]).labels))
