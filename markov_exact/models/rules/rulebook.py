"""The keys of a model from rules, read and checked, but not yet applied to any state."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import Scalar
from markov_exact.errors import MarkovError, ModelError, listed, located, unknown_name
from markov_exact.models.base import Assumptions, Rules
from markov_exact.models.loose import as_plain, is_list, is_nested, one_or_many
from markov_exact.models.reader import Reader, is_symbol_name
from markov_exact.models.rules.draws import (
    REST,
    Draw,
    Weighted,
    formulas_of,
    read_draw,
    read_weighted,
)
from markov_exact.models.rules.formulas import Formula, RuleScope, Table
from markov_exact.models.rules.ranges import range_parts, read_item, read_range
from markov_exact.models.rules.values import Value, Word, settled
from markov_exact.models.to_data import plain_condition
from markov_exact.notation.labels import label_text
from markov_exact.notation.markup import split, unwrapped
from markov_exact.notation.names import symbol_name
from markov_exact.notation.numerals import read_infinity
from markov_exact.notation.printing import plain
from markov_exact.notation.reading import read_scalar
from markov_exact.notation.rules import MOD, parse_rule
from markov_exact.notation.tree import Node, Symbol, nodes

DECLARING = {"variables": "state", "choose": "choice", "events": "event", "draw": "draw"}
PAYMENTS = {"reward": "rewards", "cost": "costs"}
PASSED_ON = ("version", "discount", "rewards", "costs", "reward_on", "policies")
KEYS = (
    *DECLARING,
    *("given", "next", "stop", "reachable_from", *PAYMENTS, "meaning", "let", "assume", "at"),
    *PASSED_ON,
)
_RESERVED = ("if", REST, "and", "or", "not", "in", "to", "by", MOD)


def rules_in(fields: dict[str, Any], family: str) -> tuple[Rules, Assumptions]:
    """The rules as plain text, and what the user's own SymPy Symbols among them say."""
    reader = Reader()
    for key, plural in PAYMENTS.items():
        if plural in fields and key not in fields and not is_nested(fields[plural]):
            fields[key] = fields.pop(plural)
    typed = {}
    for key, value in fields.items():
        with located(key):
            if key != "assume":
                typed[key] = _as_text(reader, value, key == "policies")
                continue
            typed[key] = [x for x in one_or_many(value) if isinstance(x, str)]
            reader.assume([x for x in one_or_many(value) if not isinstance(x, str)])
    own = reader.assumptions()
    if own.conditions:
        typed["assume"] = [*typed.get("assume", ()), *map(plain_condition, own.conditions)]
    if own.let:
        typed["let"] = {**typed.get("let", {}), **{name: plain(x) for name, x in own.let.items()}}
    spelling = Assumptions(sympy_symbols=own.sympy_symbols, spellings=own.spellings)
    return Rules({key: x for key, x in typed.items() if x != []}, family=family), spelling


def _as_text(reader: Reader, data: Any, tuples_are_names: bool = False) -> Any:
    if isinstance(data, range) and data and data.step > 0:
        return f"{data[0]} to {data[-1]}" + f" by {data.step}" * (data.step > 1)
    if isinstance(data := _mended(as_plain(data)), Mapping):
        return {
            _as_text(reader, k, True): _as_text(reader, x, tuples_are_names)
            for k, x in data.items()
        }
    if isinstance(data, tuple) and tuples_are_names:
        return label_text(data)
    if is_list(data):
        return [_as_text(reader, item, tuples_are_names) for item in data]
    if isinstance(data, str | bool | None):
        return str(int(data)) if isinstance(data, bool) else str(data or "").strip()
    if callable(data) and not hasattr(data, "free_symbols"):
        raise ModelError("A rule is a formula in text; for a Python function, use `from_function`.")
    if read_infinity(data) or hasattr(data, "free_symbols"):
        for own in sorted(getattr(data, "free_symbols", ()), key=str):
            reader.scalar(own)
        return as_rule(data)
    return plain(reader.scalar(data))


def _mended(data: object) -> object:
    """What YAML makes of {0:0.3, 1:0.7} and of {1, 2, 3}, as they were meant."""
    if not isinstance(data, Mapping) or not data:
        return data
    bare = [str(key) for key, x in data.items() if x is None or (isinstance(x, str) and not x)]
    if len(bare) == len(data) and not any(":" in key for key in bare):
        return list(data)
    pairs = [
        key.split(":", 1) if key in bare and ":" in key else (key, x) for key, x in data.items()
    ]
    return dict(pairs) if len(dict(pairs)) == len(pairs) else data


def as_rule(value: object) -> str:
    """Text as it is, and a SymPy formula or condition as a rule is typed."""
    parts = [f"({as_rule(x)})" for x in getattr(value, "args", ())]
    match type(value).__name__:
        case "And" | "Or" as joint:
            return f" {joint.lower()} ".join(parts)
        case "Not":
            return f"not {parts[0]}"
        case "Equality" | "Unequality" as kind:
            return (" = " if kind == "Equality" else " != ").join(parts)
    return str(value).replace("Mod(", f"{MOD}(")


class Rulebook:
    """Every rule as a tree, and the scope that gives its names their meaning."""

    def __init__(self, rules: Rules, spelling: Assumptions | None = None) -> None:
        self.rules, self.data = rules, rules.data
        self.reader = Reader(spelling)
        declared = {key: self._named(key) for key in DECLARING}
        self._let = self._named("let")
        self._require_one_kind(declared)
        kinds = {name: kind for key, kind in DECLARING.items() for name in declared[key]}
        self.scope = scope = RuleScope(kinds, self._constant)
        scope.words = self._words(declared)
        tables = self._read_let()
        with located("assume"):
            self.reader.assume(self.data.get("assume", []))
        self.variables, self.choices = (
            {name: read_range(scope, f"{key}: {name}", x) for name, x in declared[key].items()}
            for key in ("variables", "choose")
        )
        self.events = {name: self._event(name, x) for name, x in declared["events"].items()}
        self.draws: dict[str, Draw] = {
            name: read_draw(scope, f"draw: {name}", x, tables)
            for name, x in declared["draw"].items()
        }
        self.given, self.stop = self._condition("given", "and"), self._condition("stop", "or")
        self.next = {n: scope.read(f"next: {n}", x) for n, x in self._by_variable("next").items()}
        self.meaning = {name: str(x) for name, x in self._by_variable("meaning").items()}
        self.starts = self._starts()
        paid = next((key for key in PAYMENTS if key in self.data), None)
        self.payment = scope.read(paid, self.data[paid]) if paid else None
        for typed in re.findall(r"\b[A-Za-z]+_[0-9]\w*", str(self.data)):
            self.reader.scalar(typed)  # answers keep its spelling

    def _constant(self, name: str) -> Scalar:
        return substitute(self.reader.scalar(name), self.rules.values)

    def _named(self, key: str) -> dict[str, Any]:
        with located(key):
            if not isinstance(data := self.data.get(key, {}), Mapping):
                example = {"let": "q: 1 - p", "events": "arrival: 2"}.get(key, "x: 0 to 5")
                raise ModelError(f"Give each a name, as in {{{example}}}.")
            named = {symbol_name(name): x for name, x in data.items()}
            for name in named:
                if name in _RESERVED or not is_symbol_name(name):
                    raise ModelError(f"'{name}' has a meaning in formulas; choose another name.")
            if len(named) < len(data):
                raise ModelError(f"Two of {listed(data)} are one name; change one.")
        return named

    def _require_one_kind(self, declared: Mapping[str, Mapping[str, object]]) -> None:
        if not declared["variables"]:
            raise ModelError("Rules need `variables`, as in {x: 0 to 5}; add that key.")
        if "next" not in self.data:
            raise ModelError("Rules need `next`, the state after a step, as in {x: x + d}.")
        paid = [key for pair in PAYMENTS.items() for key in pair if key in self.data]
        if paid[1:]:
            raise ModelError(f"Give `{paid[0]}` or `{paid[1]}`, not both.")
        clashing = [key for key in ("choose", *paid, "discount") if key in self.data]
        if declared["events"] and clashing:
            raise ModelError(
                f"`events` make a continuous-time chain, which has no `{clashing[0]}`; take it "
                "out. For a cost per unit of time, ask for `long_run_mean` or `discounted_value`."
            )
        places: dict[str, str] = {}
        for key, names in {**declared, "let": self._let}.items():
            for name in names:
                if places.setdefault(name, key) != key:
                    raise ModelError(
                        f"{name} is under both `{places[name]}` and `{key}`; rename one."
                    )

    def _words(self, declared: Mapping[str, Mapping[str, object]]) -> dict[str, Word]:
        """A listed name is a word, unless it is defined, or a range or a list computes with it."""
        sources = [x for named in declared.values() for x in named.values()]
        items = [x for source in sources if is_nested(source) for x in source]  # type: ignore[attr-defined]
        items = [x for x in items if isinstance(x, str)]
        bare = [x for x in items if re.fullmatch(r"[\w ]*[^\W\d][\w ]*", x)]
        ends = [
            x for s in sources if isinstance(s, str) and range_parts(s)[1:] for x in range_parts(s)
        ]
        known = {*self.scope.kinds, *self._let}
        known |= {n for text in {*ends, *items} - set(bare) for n in _names_in(text) or ()}
        words = {}
        for text in bare:
            names = _names_in(text)
            is_formula = names is not None and names <= known
            if not is_formula and not re.search(r"\sif\s.*\selse\s", text):
                words[symbol_name(text) if text.isidentifier() else text] = Word(text)
        return words

    def _read_let(self) -> dict[str, object]:
        """Sort `let` into tables, parts of rules, and the formulas in symbols of any model."""
        scope = self.scope
        tables = {name: x for name, x in self._let.items() if is_nested(x)}
        scope.tables = {name: {} for name in tables}
        trees = {
            n: scope.read(f"let: {n}", x).tree for n, x in self._let.items() if n not in tables
        }
        scope.abbreviations = dict(trees)
        local = {*scope.kinds, *scope.words, *tables}
        local |= {name for name in trees if not _is_scalar(self._let[name])}
        for _ in trees:
            local |= {name for name, tree in trees.items() if _names(tree) & local}
        for name in [name for name in trees if name not in local]:
            with located(f"let: {name}"):
                self.reader.define(name, self._let[name])
            del scope.abbreviations[name]
        scope.tables = {name: self._table(f"let: {name}", x) for name, x in tables.items()}
        for name in scope.abbreviations:
            with located(f"let: {name}"):
                scope.uses(trees[name])
        return tables

    def _table(self, place: str, data: Any) -> Table:
        """A list counts from 0. Text that is no formula is kept for a draw, which reads it anew."""

        def entry(x: Any) -> Table | Node:
            if is_nested(x):
                return self._table(place, x)
            is_draw = (
                x == REST or range_parts(x)[1:] or re.match(r"(?i)(bern|poiss|geom|hyper)\w+\(", x)
            )
            return {} if is_draw else self.scope.read(place, x).tree

        keys = (
            (self._key(place, k) for k in data) if isinstance(data, Mapping) else range(len(data))
        )
        entries = data.values() if isinstance(data, Mapping) else data
        if len(table := dict(zip(keys, map(entry, entries), strict=True))) < len(data):
            with located(place):
                raise ModelError("Two keys of this table have one value; keep one.")
        return table

    def _key(self, place: str, text: str) -> Value:
        if isinstance(item := read_item(self.scope, place, text), Word):
            return item
        if strange := [name for name, _ in self.scope.symbols(item.tree)]:
            with located(place):
                raise unknown_name("value", strange[0], self.scope.words.values())
        return self.scope.function(item, 0, settled, pairs=True)(())

    def _event(self, name: str, data: object) -> Weighted:
        """A rate alone is that of the value 1."""
        rates = data if isinstance(data, Mapping) else {"1": data}
        if is_list(data) or any(x == REST or range_parts(str(x))[1:] for x in rates.values()):
            with located(f"events: {name}"):
                raise ModelError("Give its rate, or a rate for each value, as in {1: a, -1: b}.")
        return read_weighted(self.scope, f"events: {name}", rates)

    def _condition(self, key: str, joint: str) -> Formula | None:
        if key not in self.data:
            return None
        if is_list(data := self.data[key]) and not any(map(is_nested, data)):
            data = f" {joint} ".join(f"({x})" for x in data)
        formula = self.scope.read(key, data)
        with located(key):
            if not self.scope.uses(formula.tree):
                x = next(iter(self.scope.kinds))
                raise ModelError(f"`{data}` names no variable; write a condition, such as {x} = 0.")
        return formula

    def _by_variable(self, key: str) -> dict[str, Any]:
        data = self.data.get(key, {})
        with located(key):
            if not isinstance(data, Mapping):
                if self.variables.keys() - {first := next(iter(self.variables))}:
                    raise ModelError(f"Write this by variable, as in {{{first}: ...}}.")
                return {first: data}
            named = {}
            for typed, x in data.items():
                if typed.count("(") < typed.count(")"):
                    raise ModelError("YAML splits a formula at its commas; put quotes round it.")
                if (name := symbol_name(typed.rstrip("'′"))) not in self.variables:
                    raise unknown_name("variable", typed, self.variables)
                named[name] = x
        return named

    def _starts(self) -> list[list[Formula | Word]]:
        """One state or a list of them; each by variable, or its values in their order."""
        data, count = self.data.get("reachable_from", []), len(self.variables)
        is_one = not is_list(data) or (count > 1 and data and not re.match(r"[(\[{]", str(data[0])))
        starts = []
        for start in [data] if is_one else data:
            with located("reachable_from"):
                values = state_parts(start, list(self.variables))
            starts.append([read_item(self.scope, "reachable_from", x) for x in values])
        return starts

    def formulas(self) -> Iterator[tuple[Formula, bool]]:
        """Each formula, and whether it must come to a number rather than hold symbols."""
        for named in (self.variables, self.choices, self.events, self.draws):
            yield from (pair for source in named.values() for pair in formulas_of(source))
        starts = [x for start in self.starts for x in start]
        exact = [self.given, self.stop, *self.next.values(), *starts]
        yield from ((x, True) for x in exact if isinstance(x, Formula))
        if self.payment:
            yield self.payment, False

    @cached_property
    def symbols(self) -> dict[str, Formula | None]:
        """Each symbol, with the first rule that needs a number for it, if any does."""
        found: dict[str, Formula | None] = {}
        for formula, exact in self.formulas():
            with located(formula.place):
                for name, needed in self.scope.symbols(formula.tree, exact):
                    found[name] = found.get(name) or (formula if needed else None)
        return found

    @cached_property
    def discount(self) -> Scalar | None:
        with located("discount"):
            typed = self.data.get("discount")
            return typed and substitute(self.reader.scalar(typed), self.rules.values)

    @property
    def unknowns(self) -> dict[str, Formula]:
        """The symbols without whose values the states and steps cannot be listed."""
        return {name: formula for name, formula in self.symbols.items() if formula}

    @property
    def is_general(self) -> bool:
        is_endless = not self.starts and any(x.is_open for x in self.variables.values())
        return is_endless or bool(self.unknowns)

    def assumptions(self) -> Assumptions:
        """Before any values are put in."""
        self.symbols  # noqa: B018 (the reader must have met them all)
        return self.reader.assumptions(self.scope.kinds)


def state_parts(state: object, variables: list[str]) -> list[str]:
    """The text for each variable, from `(1, 2)`, `[1, 2]` or `{x: 1, y: 2}`."""
    if isinstance(state, Mapping):
        named = {symbol_name(name): x for name, x in state.items()}
        parts = [named[name] for name in variables if named.keys() == set(variables)]
    else:
        parts = state if isinstance(state, list) else split(unwrapped(str(state)), ",")
    if len(parts) != len(variables):
        raise ModelError(f"A state has one value for each of {listed(variables)}.", found=state)
    return parts


def _is_scalar(text: str) -> bool:
    with suppress(MarkovError):
        read_scalar(text)
        return not re.search(rf"\b({'|'.join(_RESERVED)})\b", text)
    return False


def _names(tree: Node) -> set[str]:
    return {node.name for node in nodes(tree) if isinstance(node, Symbol)}


def _names_in(text: str) -> set[str] | None:
    with suppress(MarkovError):
        return _names(parse_rule(text))
    return None
