"""The tree of a rule as a function of a point: the values of the variables, choices and draws."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeAlias

from markov_exact.algebra.scalars import Scalar, symbols_of
from markov_exact.errors import LimitError, MarkovError, ModelError, listed, located
from markov_exact.limits import DEEPEST_RULE, MAX_NODES_IN_A_RULE
from markov_exact.models.rules.values import (
    ONLY_DRAWN,
    OPERATIONS,
    ORDERINGS,
    Value,
    Word,
    divided,
    power,
    settled,
    shown,
    truth,
)
from markov_exact.notation.evaluation import scalar
from markov_exact.notation.rules import MOD, parse_rule
from markov_exact.notation.tree import Call, Negative, Node, Number, Power, Product, Sum, Symbol

Point: TypeAlias = tuple[Value, ...]
Function: TypeAlias = Callable[[Point], Value]
Table: TypeAlias = "Mapping[Value, Table | Node]"

_RANDOM = re.compile(r"(?i)\b(bernoulli|poisson|geometric|hypergeometric|uniform|rand\w*)\(")
CONDITIONS = (*ORDERINGS, "Eq", "Ne", "Chain", "In", "Between", "And", "Or", "Not")


@dataclass(frozen=True)
class Formula:
    """One rule, with the place in the file that its errors name."""

    place: str
    text: str
    tree: Node


@dataclass
class RuleScope:
    """What each name in the rules stands for."""

    kinds: dict[str, str]  # "state", "choice", "event" or "draw", in the order of a point
    constant: Callable[[str], Scalar]  # for any other name: a symbol, or what was put in for it
    words: dict[str, Word] = field(default_factory=dict)
    abbreviations: dict[str, Node] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    operations: Mapping[str, Callable[..., Value]] = field(default_factory=lambda: OPERATIONS)

    def read(self, place: str, text: object) -> Formula:
        with located(place):
            if not isinstance(text, str):
                raise ModelError("Found a list or a mapping where one formula is due.")
            if (call := _RANDOM.search(text)) and call[1] not in self.tables:
                raise ModelError(f"A formula cannot hold {call[1]}(...). {ONLY_DRAWN}")
            return Formula(place, text, parse_rule(text, self.kinds, self.tables))

    def leaves(self, tree: Node, exact: bool = False) -> Iterator[tuple[str, bool]]:
        """Each name behind the abbreviations, and whether the rule needs a number for it.

        It does inside a comparison, for one; `exact` says that it does throughout.
        """
        waiting = [(tree, exact, 0)]
        for count, (node, needed, depth) in enumerate(waiting):
            if depth > DEEPEST_RULE:
                raise ModelError("A name under `let` is defined by itself, or nested too deeply.")
            if count > MAX_NODES_IN_A_RULE:
                raise LimitError("With its abbreviations written out, this rule is too long.")
            if not isinstance(node, Symbol):
                parts = _parts(node, needed)
            elif node.name in self.abbreviations:
                parts = [(self.abbreviations[node.name], needed)]
            elif node.name in self.tables:
                parts = [(entry, needed) for entry in _entries(self.tables[node.name])]
            else:
                parts = []
                yield node.name, needed
            waiting += [(part, flag, depth + 1) for part, flag in parts]

    def uses(self, tree: Node) -> set[str]:
        """The variables, choices and draws that a tree depends on."""
        return {name for name, _ in self.leaves(tree) if name in self.kinds}

    def symbols(self, tree: Node, exact: bool = False) -> Iterator[tuple[str, bool]]:
        """Each symbol of a tree, and whether the rule needs a number for it."""
        for name, needed in self.leaves(tree, exact):
            if name not in self.kinds and name not in self.words:
                yield from ((own, needed) for own in symbols_of(self.constant(name)))

    def function(
        self, formula: Formula, known: int, then: Function | None = None, pairs: bool = False
    ) -> Function:
        """The rule as a function of the first `known` values of a point, passed through `then`.

        With `pairs` it may be a tuple, as the key of a table may.
        """
        with located(formula.place):
            if early := sorted(self.uses(formula.tree) - set(list(self.kinds)[:known])):
                usable = listed(list(self.kinds)[:known]) or "only numbers and symbols"
                raise ModelError(
                    f"`{formula.text}` uses {early[0]}, which has no value yet; here it may use "
                    f"{usable}.",
                    found=early[0],
                )
            inner = (self._comparable if pairs else self._compiled)(formula.tree)

        def guarded(point: Point) -> Value:
            try:
                return then(inner(point)) if then else inner(point)
            except ZeroDivisionError:
                error: MarkovError = ModelError("This divides by 0.")
            except MarkovError as raised:
                error = raised
            error.places.insert(0, f"`{formula.text}`")
            raise self.placed(error, formula.place, point) from None

        return guarded

    def placed(self, error: MarkovError, place: str, point: Point) -> MarkovError:
        """The error, which now names the rule, the state and the draw."""
        groups: dict[str, list[str]] = {}
        for (name, kind), x in zip(self.kinds.items(), point, strict=False):
            said = name if shown(x) == name else f"{name} = {shown(x)}"  # a general state is x
            groups.setdefault(kind, []).append(said)
        state, *others = [f"the {kind} {', '.join(own)}" for kind, own in groups.items()] or [""]
        where = f", in {state}" * bool(state) + f", with {' and '.join(others)}" * bool(others)
        error.places.insert(0, (place + where).removeprefix(", "))
        own = point[: len(groups.get("state", ()))]
        error.state = own[0] if len(own) == 1 else own or None
        return error

    def _compiled(self, node: Node) -> Function:
        compiled = self._compiled
        match node:
            case Number(x):
                return _constant(x)
            case Symbol(name) if name in self.kinds:
                return operator.itemgetter(list(self.kinds).index(name))
            case Symbol(name) if name in self.abbreviations:
                return compiled(self.abbreviations[name])
            case Symbol(name) if name in self.tables:
                raise ModelError(f"{name} is a table; look an entry up, as in {name}(1).")
            case Symbol(name):
                return _constant(self.words[name] if name in self.words else self.constant(name))
            case Negative(part):
                return _applied(operator.neg, compiled(part))
            case Sum((first, *rest)):
                terms = [
                    (operator.sub, t.parts[0]) if isinstance(t, Negative) else (operator.add, t)
                    for t in rest
                ]
                return _folded(compiled(first), [(op, compiled(term)) for op, term in terms])
            case Product((first, *rest), divisors):
                steps = [(operator.mul, compiled(part)) for part in rest]
                steps += [(divided, compiled(part)) for part in divisors]
                return _folded(compiled(first), steps)
            case Power(Symbol("e"), exponent) if self._may_be_euler():
                raise ModelError("Here e could be a symbol or Euler's number; write exp(...).")
            case Power(base, exponent):
                return _applied(power, compiled(base), compiled(exponent))
            case Call(_, ()):
                return _constant(scalar(node))
            case Call(function, arguments):
                return self._call(function, arguments)
        raise AssertionError(node)

    def _may_be_euler(self) -> bool:
        is_defined = "e" in self.kinds or "e" in self.abbreviations
        return not is_defined and "e" in symbols_of(self.constant("e"))

    def _call(self, function: str, arguments: Sequence[Node]) -> Function:
        match function, arguments:
            case "Lookup", (Symbol(name), *keys) if name in self.tables:
                return self._looking_up(name, keys)
            case "Lookup", (_, *keys):
                if len(keys) != 2:
                    raise ModelError("mod takes 2 arguments, as in mod(x + 1, 5).")
                return _applied(self.operations["Mod"], *map(self._compiled, keys))
            case "In", (item, Symbol(name)) if name in self.tables:
                return _applied(
                    self.operations["Key"], self._comparable(item), _Constant(self.tables[name])
                )
            case "Eq" | "Ne" | "In", _:
                if len({len(x.parts) if _is_tuple(x) else 0 for x in arguments}) > 1:
                    raise ModelError("Compare a value with values, and a pair with pairs.")
                return _applied(self.operations[function], *map(self._comparable, arguments))
            case "Tuple", _:
                raise ModelError("A list can only be compared, as in `(x, y) = (1, 2)`.")
            case "If", (then, condition, otherwise):
                a, test, b = self._compiled(then), self._test(condition), self._compiled(otherwise)
                return lambda point: a(point) if test(point) else b(point)
            case "Not", (part,):
                return _applied(operator.not_, self._test(part))
            case "And" | "Chain", _:
                return reduce(lambda f, g: lambda p: f(p) and g(p), map(self._test, arguments))
            case "Or", _:
                return reduce(lambda f, g: lambda p: f(p) or g(p), map(self._test, arguments))
        if function not in self.operations:
            raise ModelError(f"A rule cannot use the function {function}.", found=function)
        return _applied(self.operations[function], *map(self._compiled, arguments))

    def _test(self, node: Node) -> Function:
        function = self._compiled(node)
        return function if self.is_condition(node) else _applied(truth, function)

    def is_condition(self, node: Node) -> bool:
        if isinstance(node, Symbol) and node.name in self.abbreviations:
            return self.is_condition(self.abbreviations[node.name])
        return isinstance(node, Call) and node.function in CONDITIONS

    def _comparable(self, node: Node) -> Function:
        if not _is_tuple(node):
            return self._compiled(node)
        return _applied(lambda *items: items, *map(self._compiled, node.parts))

    def _looking_up(self, name: str, keys: Sequence[Node]) -> Function:
        """The function that finds an entry of a table, and then evaluates it."""
        entries: dict[Point, Table | Node] = {(): self.tables[name]}
        for _ in keys:
            deeper: dict[Point, Table | Node] = {}
            for path, table in entries.items():
                if not isinstance(table, Mapping):
                    raise ModelError(f"The table {name} takes fewer than {len(keys)} keys.")
                deeper |= {(*path, key): entry for key, entry in table.items()}
            entries = deeper
        functions = {k: self._compiled(x) for k, x in entries.items() if not isinstance(x, Mapping)}
        if len(functions) < len(entries):
            raise ModelError("This table holds tables; give a key for each level, as in t(x, y).")
        finders, matching = list(map(self._comparable, keys)), self.operations["Entry"]

        def entry(point: Point) -> Value:
            path = matching(tuple([find(point) for find in finders]), functions)
            if path not in functions:
                raise ModelError(
                    f"The table has no entry {name}{shown(path)}; add it, or test with "
                    f"`... in {name}`."
                )
            return functions[path](point)

        return entry


def _parts(node: Node, needed: bool) -> list[tuple[Node, bool]]:
    """The children of a node. A symbol may stay one only where the result is a Scalar."""
    match node:
        case Power(base, exponent):
            return [(base, needed), (exponent, True)]
        case Call("If", (then, condition, otherwise)):
            return [(then, needed), (condition, True), (otherwise, needed)]
        case Call("In", (item, Symbol() as table)):  # the entries of a table play no part here
            return [(item, True), (table, False)]
        case Call("Lookup", (Symbol(name), *keys)) if name == MOD:
            return [(key, True) for key in keys]
        case Call("Lookup", (table, *keys)):
            return [(table, needed), *((key, True) for key in keys)]
        case Call(function, arguments) if function != "exp":
            return [(argument, True) for argument in arguments]
    return [(part, needed) for part in node.parts]


def _entries(table: Table) -> Iterator[Node]:
    """Those that may hold names. A long list of numbers does not make a rule long."""
    found = (x for e in table.values() for x in (_entries(e) if isinstance(e, Mapping) else [e]))
    return iter({x: None for x in found if not _is_plain_number(x)})


def _is_plain_number(node: Node) -> bool:
    return isinstance(node, Number | Product) and all(isinstance(x, Number) for x in node.parts)


def _is_tuple(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "Tuple"


class _Constant:
    def __init__(self, value: Value) -> None:
        self.value = value

    def __call__(self, point: Point) -> Value:
        return self.value


def _constant(x: Value) -> Function:
    return _Constant(settled(x))


def _applied(operation: Callable[..., Value], *parts: Function) -> Function:
    """The function operation(f(point), g(point), ...), with constants worked out once."""
    match parts:
        case _ if all(isinstance(part, _Constant) for part in parts):
            try:
                return _constant(operation(*(part(()) for part in parts)))
            except (MarkovError, ZeroDivisionError):  # no fault, unless a point gets here
                return lambda point: operation(*(part(point) for part in parts))
        case (f,):
            return lambda point: operation(f(point))
        case (f, _Constant(value=c)):
            return lambda point: operation(f(point), c)
        case (_Constant(value=c), g):
            return lambda point: operation(c, g(point))
        case (f, g):
            return lambda point: operation(f(point), g(point))
    return lambda point: operation(*[part(point) for part in parts])


def _folded(
    first: Function, steps: Sequence[tuple[Callable[[Value, Value], Value], Function]]
) -> Function:
    if len(steps) < 4:
        return reduce(lambda f, step: _applied(step[0], f, step[1]), steps, first)

    def result(*values: Value) -> Value:  # without a level of calls for each term
        x = values[0]
        for (operation, _), y in zip(steps, values[1:], strict=True):
            x = operation(x, y)
        return x

    return _applied(result, first, *(part for _, part in steps))
