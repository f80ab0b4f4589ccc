"""Conditions and formulas in a model's variables, as the arguments of a question."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.errors import MarkovError, QuestionError, listed, unknown_name
from markov_exact.models.base import Model, State
from markov_exact.models.loose import is_nested
from markov_exact.models.names import Names
from markov_exact.models.reader import Reader
from markov_exact.models.rules.formulas import Formula, Function, RuleScope
from markov_exact.models.rules.rulebook import Rulebook, as_rule
from markov_exact.models.rules.steps import label_of, point_of
from markov_exact.models.rules.values import number, settled
from markov_exact.notation.labels import Typeset
from markov_exact.notation.rule_printing import rule_text, with_values
from markov_exact.notation.tree import Call, Node, Symbol

_NEAREST = {"Eq": 0, "Le": 0, "Ge": 0, "Lt": -1, "Gt": 1}  # state, from the one compared with


def states_meeting(reader: Reader, model: Model, value: object) -> list[State] | None:
    """The states where a condition holds, or the one that a formula such as N - 1 comes to.

    None if the value is neither, such as a list or a misspelt name.
    """
    value = as_condition(model, value)
    if not (isinstance(value, str) or hasattr(value, "free_symbols")) or is_nested(value):
        return None
    try:
        scope, formula = _read(reader, model, value)
        if not scope.is_condition(formula.tree):
            state = label_of((_function(scope, formula, True, settled)(()),))
            return [state] if state in model.states and not scope.uses(formula.tree) else None
    except MarkovError:
        if re.search(r"[<>=≤≥≠]|\bin\b", str(value)):
            raise
        return None
    holds = _function(scope, formula, True, bool)
    return [s for s in model.states if holds(point_of(s))]


def as_condition(model: Model, value: object) -> object:
    """A mapping that names no state as text: {x: 1, y: 2}, or what the command made of x = 1."""
    states = Names("state", model.states)
    if isinstance(value, Mapping) and value and not any(key in states for key in value):
        return " and ".join(f"{key}={x}" for key, x in value.items())
    return value


def function_of_state(
    reader: Reader, model: Model, value: object, *, any_symbols: bool = False
) -> Vector | None:
    """The value of a formula in each state, where a condition is 1 or 0; None for other data.

    With `any_symbols`, a formula without a variable is other data too, and not a misspelling.
    """
    if is_nested(value := as_condition(model, value)):
        return None
    scope, formula = _read(reader, model, value)
    # The user did not choose the names of a family's draws, so those stay free for symbols.
    names = set(_variables(scope) if model.rules and model.rules.family else scope.kinds)
    used = scope.uses(formula.tree) & names
    strange = sorted({name for name, _ in scope.symbols(formula.tree)} - model.symbols)
    if strange and not used and not any_symbols:
        raise unknown_name("variable", strange[0], _variables(scope))
    reader.assumptions(names | model.symbols)  # refuses xy for x*y
    if any_symbols and not used:
        return None
    function = _function(scope, formula, False, number)
    return Vector({s: function(point_of(s)) for s in model.states})


def _read(reader: Reader, model: Model, value: object) -> tuple[RuleScope, Formula]:
    assert model.rules
    values, book = model.rules.values, Rulebook(model.rules)
    let = book.assumptions().let

    def constant(name: str) -> Scalar:
        if name in let:
            return substitute(let[name], values)
        return values[name] if name in values and name not in model.symbols else reader.scalar(name)

    scope = replace(book.scope, constant=constant)
    return scope, scope.read("", as_rule(value))


def _variables(scope: RuleScope) -> list[str]:
    return [name for name, kind in scope.kinds.items() if kind == "state"]


def _function(scope: RuleScope, formula: Formula, exact: bool, then: Function) -> Function:
    for name, needed in scope.symbols(formula.tree, exact):
        if needed:
            raise QuestionError(
                f"`{formula.text}` needs a number for {name}; the variables are "
                f"{listed(_variables(scope))}.",
                found=name,
            )
    known = len(_variables(scope)) if scope.uses(formula.tree) and then is not settled else 0
    return scope.function(formula, known, then)


def _alternatives(tree: Node) -> Sequence[Node]:
    return tree.parts if isinstance(tree, Call) and tree.function == "Or" else [tree]


@dataclass(frozen=True)
class InVariables(Typeset):
    """A condition or a formula, for a model whose states cannot be listed.

    `names` holds the value of each name that the rules do not know: at first, that very symbol.
    """

    text: str
    tree: Node
    names: dict[str, Scalar]

    @staticmethod
    def read(reader: Reader, model: Model, text: str) -> InVariables:
        assert model.rules
        book = Rulebook(replace(model.rules, values={}))
        tree, scope = book.scope.read("", text).tree, book.scope
        own = {*book.symbols, *book.assumptions().let, *scope.kinds, *scope.words}
        scope.function(Formula("", text, tree), len(book.variables))  # refuses a draw in it
        for part in _alternatives(tree):
            strange = [name for name, _ in scope.leaves(part) if name not in own]
            if strange and not scope.uses(part):
                raise unknown_name("variable", strange[0], _variables(scope))
        names = [name for name, _ in scope.leaves(tree) if name not in own]
        return InVariables(text, tree, {name: reader.scalar(name) for name in names})

    def _scope(self, book: Rulebook, values: Mapping[str, Scalar]) -> RuleScope:
        def constant(name: str) -> Scalar:
            own = self.names.get(name)
            return book.scope.constant(name) if own is None else substitute(own, values)

        return replace(book.scope, constant=constant)

    def function(self, book: Rulebook, values: Mapping[str, Scalar]) -> Function:
        return self._scope(book, values).function(Formula("", self.text, self.tree), 1)

    def integers(self, book: Rulebook, is_condition: bool) -> set[str]:
        """The symbols with which the state is compared."""
        found = self._scope(book, {}).symbols(self.tree, is_condition)
        return {name for name, needed in found if needed}

    def states(self, book: Rulebook) -> list[Scalar]:
        """Those that it names, as x = 0 or x >= N does."""
        scope, found = self._scope(book, {}), []
        for part in _alternatives(self.tree):
            match part:
                case Call(relation, (Symbol(name), end)) if name in book.variables:
                    if relation in _NEAREST and not scope.uses(end):
                        state = scope.function(Formula("", self.text, end), 0, number)(())
                        found.append(state + _NEAREST[relation])
        return found

    def typeset(self, form: Literal["text", "latex"]) -> str:
        return rule_text(with_values(self.tree, self.names), form)
