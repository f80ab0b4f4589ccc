"""The data of a model file to a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Rational, Scalar, total
from markov_exact.errors import ModelError, UnknownNameError, as_text, located
from markov_exact.models.base import Action, Model, require_room
from markov_exact.models.chains import Chain, ContinuousChain, HiddenChain, WebGraph
from markov_exact.models.decision_data import (
    actions_under_states,
    are_rows,
    from_rows,
    terminal_states,
)
from markov_exact.models.loose import (
    as_flat,
    as_plain,
    is_flag,
    is_nested,
    is_nothing,
    keys_of,
    parts_of,
    read_choice,
    read_fields,
    read_flag,
    require_known_version,
)
from markov_exact.models.names import Names, distinct
from markov_exact.models.numerals import with_numerals
from markov_exact.models.policies import read_policy
from markov_exact.models.processes import (
    NO_DISCOUNT,
    DecisionProcess,
    RewardProcess,
    feasible_actions,
)
from markov_exact.models.reader import Reader
from markov_exact.models.rewards import by_action_first, read_action_rewards, read_rewards
from markov_exact.models.validation import has_negative, if_absorbing

FORMAT_VERSION = 1
DEFAULT_DAMPING = Rational(17, 20)
_COMMON_KEYS = ("version", "states", "assume", "let", "orientation")
_CHAIN_KEYS = ("transitions", "normalize", "absorbing", "diagonal")
_REWARD_KEYS = (*_CHAIN_KEYS, "rewards", "costs", "reward_on", "discount")
_KEYS: dict[type[Model], tuple[str, ...]] = {
    Chain: _CHAIN_KEYS,
    RewardProcess: _REWARD_KEYS,
    DecisionProcess: (*_REWARD_KEYS, "actions", "policies"),
    WebGraph: ("links", "damping"),
    ContinuousChain: ("rates", "absorbing"),
    HiddenChain: (*_CHAIN_KEYS, "emissions", "initial", "observations"),
}
_ALL_KEYS = tuple(dict.fromkeys(key for keys in (_COMMON_KEYS, *_KEYS.values()) for key in keys))


def model_from_data(data: object, kind: type[Model] | None = None) -> Model:
    """The model that the data describes. Its keys settle the kind, unless one is demanded."""
    fields = model_fields(data)
    require_known_version(fields, FORMAT_VERSION)
    if "transitions" in fields and is_flag(fields.get("rates")) and read_flag(fields.pop("rates")):
        fields["rates"] = fields.pop("transitions")
    kind = kind or _kind_of(fields)
    for key in fields:
        if key not in _COMMON_KEYS + _KEYS[kind]:
            fix = "make a ContinuousTimeChain" if key == "rates" else "take it out"
            raise ModelError(f"A {kind.noun} has no `{key}`; {fix}.", found=key)
    builder = _Builder(fields)
    model = {
        Chain: builder.chain,
        RewardProcess: builder.reward_process,
        DecisionProcess: builder.decision_process,
        WebGraph: builder.web_graph,
        ContinuousChain: builder.continuous_chain,
        HiddenChain: builder.hidden_chain,
    }[kind]()
    require_room(model.domain)
    return with_numerals(model, fields)


def model_fields(data: object) -> dict[str, Any]:
    return read_fields(data, _ALL_KEYS)


def _kind_of(fields: Mapping[str, object]) -> type[Model]:
    if "links" in fields:
        return WebGraph
    if "rates" in fields:
        return ContinuousChain
    if "emissions" in fields:
        return HiddenChain
    transitions = fields.get("transitions")
    if "actions" in fields or are_rows(transitions, may_be_matrix=True):
        return DecisionProcess
    if any(is_nested(x) for row in parts_of(transitions) for x in parts_of(row)[:1]):
        if isinstance(transitions, Mapping):
            return DecisionProcess
        raise ModelError(
            "The transitions are nested one level deeper than a matrix. For a decision process, "
            "list the `actions`; otherwise take out the extra level."
        )
    return RewardProcess if fields.keys() & {"rewards", "costs", "discount"} else Chain


class _Builder:
    def __init__(self, fields: dict[str, object]) -> None:
        self.fields = fields
        self.reader = Reader.under(fields)
        with self.field("orientation", "rows") as orientation:
            self.by_columns = read_choice(orientation, ("rows", "columns")) == "columns"
        with self.field("normalize", False) as normalize:
            self.normalize = read_flag(normalize)
        with self.field("reward_on", "leaving") as moment:
            self.entering = read_choice(moment, ("leaving", "entering")) == "entering"
        with self.field("diagonal", "given") as diagonal:
            self.keeps_rest = read_choice(diagonal, ("given", "rest")) == "rest"
        given = fields.get("absorbing", [])
        self.absorbing = list(given) if isinstance(given, list | set) else [given]

    @contextmanager
    def field(self, key: str, default: object = None) -> Iterator[object]:
        """A field's value, in a context where errors name the key. No default: it is needed."""
        if default is None and key not in self.fields:
            raise ModelError(f"The model has no `{key}`; add that key.", found=key)
        with located(key):
            try:
                yield self.fields.get(key, default)
            except UnknownNameError as error:
                if "states" not in self.fields and "no state" in error.args[0]:
                    fix = "If it is one, list all under `states`."
                    if key in ("transitions", "rates"):
                        fix += f" {if_absorbing([as_text(error.found)])}"
                    error.args = (f"{error.args[0]} {fix}",)
                raise

    def names(self, kind: str, *tables: object) -> Names:
        """Those listed; else the keys of the tables; else 0, 1, 2, ..."""
        with self.field(f"{kind}s", ()) as given:
            if f"{kind}s" in self.fields:
                if not isinstance(given, Iterable) or isinstance(given, str | set | frozenset):
                    raise ModelError(
                        f"Found '{as_text(given)}'; write the {kind}s as a list: [a, b]."
                    )
                labels = [x.item() if hasattr(x, "dtype") else x for x in as_flat(given)]
            elif lists := [table for table in tables if not isinstance(table, Mapping)]:
                labels = list(range(len(parts_of(lists[0]))))
                if len(lists) < len(tables):
                    raise ModelError(f"List the {kind}s, so that rows and names can be matched.")
            else:
                keys = [key for table in tables for key in keys_of(table)]
                labels = distinct(kind, keys + self.absorbing * (kind == "state"))
            if not labels:
                raise ModelError(f"There are no {kind}s; a model needs at least one.")
            return Names(kind, labels)

    def table(self, key: str) -> tuple[object, Names]:
        with self.field(key) as data:
            data = self.reader.matrix(data)
        return data, self.names("state", data)

    def matrix(self, data: object, states: Names, *, every_row: bool = True) -> Matrix:
        rows = self.reader.rows(data, states, states)
        if self.by_columns:
            turned = Matrix({s: rows.get(s, {}) for s in states.labels}).transposed
            rows = {s: dict(row) for s, row in turned.rows() if row}
        for s in self.absorbing_among(states):
            if leads := [t for t, x in rows.pop(s, {}).items() if x and t != s]:
                raise ModelError(
                    f"The state '{s}' is listed as absorbing, but leads to '{leads[0]}'; "
                    "take out one or the other.",
                    state=s,
                )
        if every_row:
            return Matrix({s: rows.get(s, {}) for s in states.labels})
        return Matrix(rows, states.labels)

    def absorbing_among(self, states: Names) -> list[Label]:
        with located("absorbing"):
            return [states[s] for s in self.absorbing]

    def completed(self, P: Matrix, absorbing: Sequence[Label] = ()) -> Matrix:
        """With the diagonal entries that were left to us, and rescaled if that was asked for."""
        lacking = [s for s in P.labels if not P[s, s]] if self.keeps_rest else absorbing
        if lacking:
            rest = {s: {s: 1 - total(P.row(s).values())} for s in lacking}
            P = Matrix({s: {**row, **rest.get(s, {})} for s, row in P.rows()}, P.columns)
        return self.rescaled(P)

    def rescaled(self, matrix: Matrix) -> Matrix:
        if not self.normalize:
            return matrix
        rows = {}
        for (label, row), weight in zip(matrix.rows(), matrix.row_sums().values(), strict=True):
            # Validation names such a row, which dividing would hide.
            is_kept = weight in (0, 1) or has_negative(row.values())
            rows[label] = row if is_kept else {t: x / weight for t, x in row.items()}
        return Matrix.sharing(rows, matrix.columns)

    def transitions(self) -> tuple[Matrix, Names]:
        data, states = self.table("transitions")
        with self.field("transitions"):
            return self.completed(self.matrix(data, states), self.absorbing_among(states)), states

    def chain(self) -> Chain:
        return Chain(self.transitions()[0], assumptions=self.reader.assumptions())

    def payments(self) -> tuple[str, Scalar]:
        """The key that holds the rewards or costs, and the discount."""
        if "rewards" in self.fields and "costs" in self.fields:
            raise ModelError("Give `rewards` or `costs`, not both; a cost is a negative reward.")
        with self.field("discount", NO_DISCOUNT) as discount:
            return "costs" if "costs" in self.fields else "rewards", self.reader.scalar(discount)

    def by_state(self, rewards: object, active: Iterable[Label]) -> object:
        """One amount is paid for every step, until a terminal state."""
        if is_nested(rewards):
            return rewards
        self.entering = False
        return dict.fromkeys(active, self.reader.scalar(rewards))

    def reward_process(self) -> RewardProcess:
        P, states = self.transitions()
        key, gamma = self.payments()
        with self.field(key, {}) as data:
            data = self.by_state(data, set(states.labels) - set(self.absorbing_among(states)))
            rewards = read_rewards(self.reader, data, states, self.entering, self.by_columns)
        assumptions = self.reader.assumptions()
        chain = Chain(P, assumptions=assumptions)
        return RewardProcess(chain, rewards, gamma, key == "costs", assumptions=assumptions)

    def kernels(self) -> tuple[dict[Action, Matrix], Names, Names]:
        order: list[object] = []  # a mapping whose keys are the states, where the data imply one
        with self.field("transitions") as data:
            if not is_nested(data):
                raise ModelError("Give a matrix for each action: {action: matrix}.")
            if are_rows(data):
                found = from_rows(self.reader, data)
                if "rewards" in found and self.fields.keys() & {"rewards", "costs"}:
                    raise ModelError("The rows hold the rewards; give them in one place only.")
                self.fields |= found
                order = [{parts_of(row)[0]: {} for row in parts_of(data)}]
                data = found["transitions"]
            elif "actions" not in self.fields and (
                inner := actions_under_states(data, self.fields.get("states"))
            ):
                self.fields["actions"] = inner
        actions = self.names("action", data)
        with located("transitions"):
            tables = {}
            turned = by_action_first(data, actions)
            for action, table in actions.keyed(turned, "matrices").items():
                with located(f"action '{action}'"):
                    tables[action] = self.reader.matrix(table)
        order = order or ([] if turned is data else [data])
        states = self.names("state", *order, *tables.values())
        if "states" not in self.fields and all(isinstance(x, Mapping) for x in tables.values()):
            with self.field("transitions"):
                ends = terminal_states(tables.values(), states.labels, actions.labels)
            states = Names("state", [*states.labels, *ends]) if ends else states
        P = {}
        for action in actions.labels:
            with self.field("transitions"), located(f"action '{action}'"):
                kernel = self.matrix(tables.get(action, {}), states, every_row=False)
                if empty := [s for s, row in kernel.rows() if not row]:
                    raise ModelError(
                        f"The row of state '{empty[0]}' is all 0. If the action is not feasible "
                        "there, leave the row out, or write null for it.",
                        state=empty[0],
                    )
                P[action] = self.completed(kernel)
        return P, states, actions

    def decision_process(self) -> DecisionProcess:
        P, states, actions = self.kernels()
        key, gamma = self.payments()
        choices = feasible_actions(P)
        with self.field(key, {}) as data:
            data = self.by_state(data, choices)
            rewards = read_action_rewards(
                self.reader, data, states, actions, choices, self.entering, self.by_columns
            )
        mdp = DecisionProcess(
            P, rewards, gamma, key == "costs", assumptions=self.reader.assumptions()
        )
        with self.field("policies", {}) as named:
            if not isinstance(named, Mapping):
                raise ModelError("Name each policy, as in {careful: Consolidate}.")
            policies = {}
            for name, policy in named.items():
                with located(f"'{name}'"):
                    policies[str(name)] = read_policy(self.reader, mdp, policy)
        return (
            replace(mdp, policies=policies, assumptions=self.reader.assumptions()) if named else mdp
        )

    def web_graph(self) -> WebGraph:
        data, pages = self.table("links")
        with self.field("links"):
            if isinstance(data, Mapping):
                data = {page: _link_counts(out, pages) for page, out in data.items()}
            elif any(len(parts_of(row)) != len(pages) for row in parts_of(data)):
                raise ModelError(
                    "A list of lists is an adjacency matrix, and this one is not square. "
                    "To list each page's links, write a mapping: {a: [b, c], b: [a], c: []}."
                )
            links = self.matrix(data, pages)
        with self.field("damping", DEFAULT_DAMPING) as given:
            damping = self.reader.scalar(given)
        return WebGraph(links, damping, assumptions=self.reader.assumptions())

    def continuous_chain(self) -> ContinuousChain:
        data, states = self.table("rates")
        with self.field("rates"):
            G = self.matrix(data, states)
        if not any(G[s, s] for s in G.labels):  # the rates alone, with the diagonal left to us
            G -= Matrix({s: {s: out} for s, out in G.row_sums().items()})
        return ContinuousChain(G, assumptions=self.reader.assumptions())

    def hidden_chain(self) -> HiddenChain:
        P, states = self.transitions()
        with self.field("emissions") as data:
            data = self.reader.matrix(data)
        seen = self.names("observation", *map(as_plain, parts_of(data)))
        with self.field("emissions"):
            rows = self.reader.rows(data, states, seen)
            emissions = self.rescaled(Matrix({s: rows.get(s, {}) for s in P.labels}, seen.labels))
        with self.field("initial") as data:
            initial: Vector = self.reader.distribution(data, states, "of the first state")
        assumptions = self.reader.assumptions()
        chain = Chain(P, assumptions=assumptions)
        return HiddenChain(chain, emissions, initial, assumptions=assumptions)


def _link_counts(links: object, pages: Names) -> object:
    if isinstance(links := as_plain(links), Mapping) or (is_nothing(links) and links not in pages):
        return links
    many = isinstance(links, Iterable) and not isinstance(links, str) and links not in pages
    targets: list[Label] = [pages[page] for page in (links if many else [links])]
    if len(set(targets)) < len(targets):
        twice = Counter(targets).most_common(1)[0][0]
        raise ModelError(
            f"A page links to '{twice}' twice. List it once, or give weights: {{{twice}: 2}}."
        )
    return dict.fromkeys(targets, ONE)
