"""What all models share: symbols, what is assumed of them, and putting values in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from textwrap import shorten
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, TypeVar, cast

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Rational, RationalFunction, Scalar, symbols_of
from markov_exact.errors import ModelError, located
from markov_exact.notation.printing import Printer, show

if TYPE_CHECKING:
    import sympy

State: TypeAlias = Label
Action: TypeAlias = Label
Part = TypeVar("Part")
Numerals: TypeAlias = frozenset[str]  # which of "decimals" and "fractions" were typed


Kind = TypeVar("Kind", bound="Model")


class TypedValues(dict[str, Scalar]):
    """Values for symbols, as a user gave them."""

    numerals: Numerals = frozenset()


@dataclass(frozen=True)
class Assumptions:
    """What the user said about the symbols."""

    conditions: tuple[Condition, ...] = ()
    let: Mapping[str, Scalar] = field(default_factory=dict)
    sympy_symbols: Mapping[str, sympy.Symbol] = field(default_factory=dict, compare=False)
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)  # p1 was typed p_1
    numerals: Numerals = field(default=frozenset(), compare=False)

    @property
    def in_decimals(self) -> bool:
        """Whether decimals were typed, and no fractions."""
        return self.numerals == {"decimals"}

    def own_symbols(self) -> dict[str, sympy.Symbol]:
        """The SymPy Symbols in which to give answers back, where those are not the plain ones."""
        from sympy import Symbol

        return {name: Symbol(typed) for name, typed in self.spellings.items()} | {
            **self.sympy_symbols
        }

    def respelt(self, formula: str) -> str:
        """A formula in SymPy's syntax, with the symbols as they were typed."""
        return re.sub(r"\w+", lambda word: self.spellings.get(word[0], word[0]), formula)

    def including(self, conditions: Iterable[Condition]) -> Assumptions:
        return replace(self, conditions=tuple(dict.fromkeys([*self.conditions, *conditions])))

    def at(self, values: Mapping[str, Scalar]) -> Assumptions:
        """What is left of them once values are put in. A value on their edge is allowed."""
        left = []
        for condition in self.conditions:
            after = condition.at(values)
            if symbols_of(after.expression):
                left.append(after)
            elif not after.closure().holds():
                wanted = Printer().conditions_text([condition])
                raise ModelError(
                    f"This breaks the condition {wanted}; choose a value that meets it.",
                    found=dict(values),
                )
        typed = values.numerals if isinstance(values, TypedValues) else frozenset()
        let = substituted(self.let, values)
        return replace(self, conditions=tuple(left), let=let, numerals=self.numerals | typed)


@dataclass(frozen=True)
class Rules:
    """The rules that a model came from, as plain text, and the values put in since."""

    data: Mapping[str, Any]
    values: Mapping[str, Scalar] = field(default_factory=dict)
    family: str = ""  # that wrote them
    give_steps: bool = True  # else only the states keep their meaning, as under a policy

    def at(self, values: Mapping[str, Scalar]) -> Rules:
        return replace(self, values={**values, **substituted(dict(self.values), values)})


@dataclass(frozen=True)
class Story:
    """How a book tells a standard model: `words` of this package, with a `{}` for each fact."""

    words: str
    facts: list[object]


@dataclass(frozen=True)
class Model:
    """A model is valid from birth: each kind checks itself in `__post_init__`."""

    noun: ClassVar[str]
    assumptions: Assumptions = field(default_factory=Assumptions, kw_only=True)
    rules: Rules | None = field(default=None, kw_only=True, compare=False)
    story: Story | None = field(default=None, kw_only=True, compare=False)

    @property
    def state_rules(self) -> Rules | None:
        """The rules for another model on the same states, whose steps they do not give."""
        return self.rules and replace(self.rules, give_steps=False)

    @property
    def states(self) -> tuple[State, ...]:
        raise NotImplementedError

    @property
    def sizes(self) -> frozenset[str]:
        """The symbols that need values before the states and steps can be listed."""
        return frozenset()

    def as_a(self, kind: type[Kind]) -> Kind:
        """This model, for a caller that knows its kind, as the parts of a `Quantity` do."""
        assert isinstance(self, kind), f"a {self.noun} is no {kind.noun}"
        return self

    def noting(self, **notes: object) -> Self:
        """A copy with other rules, spelling or story. They bear on no check, so none is rerun."""
        model = copy(self)
        vars(model).update(notes)
        return model

    def require_finite(self, otherwise: str = "") -> None:
        """Refuse a model whose states cannot be listed; `otherwise` offers another way on."""

    def implied_conditions(self) -> Iterator[Condition]:
        """What the model needs of its symbols, such as that each probability is positive."""
        raise NotImplementedError

    @cached_property
    def domain(self) -> Domain:
        return Domain([*self.assumptions.conditions, *self.implied_conditions()])

    @cached_property
    def symbols(self) -> frozenset[str]:
        """The symbols that the entries hold, without those that are only assumed."""
        return symbols_within([getattr(self, f.name) for f in fields(self)])

    @property
    def in_use(self) -> Self:
        """The model without what plays no part in any answer."""
        return self

    def at(self, values: Mapping[str, Scalar]) -> Self:
        """The model with values put in for symbols, validated again."""
        with putting_in(values):
            model = substituted(self, values)
            require_room(model.domain)
        return model


class Unlisted(Model):
    """The kind of `GeneralModel`, for those who must know it without loading the rules."""

    noun = "model of general size"


def require_room(domain: Domain) -> None:
    """Refuse conditions that no values of the symbols meet."""
    if not domain.is_empty():
        return
    clashing = list(dict.fromkeys(domain.given))
    for condition in reversed(clashing[:50]):
        others = [other for other in clashing if other != condition]
        if Domain(others).is_empty():
            clashing = others
    raise ModelError(
        f"No values of the symbols give {Printer().conditions_text(clashing)}. A probability that "
        "is not written as 0 counts as positive: check the entries and `assume`."
    )


def putting_in(values: Mapping[str, Scalar]) -> AbstractContextManager[None]:
    """A context in which errors say which values were being put in."""
    put = (shorten(f"{name} = {show(x)}", 200, placeholder=" ...") for name, x in values.items())
    return located("At " + ", ".join(put))


def substituted(part: Part, values: Mapping[str, Scalar]) -> Part:
    """A copy of a model, or of any part or argument of one, with values put in."""

    def inside(x: Any) -> Any:
        if isinstance(x, RationalFunction):
            try:
                return substitute(x, values)
            except ZeroDivisionError:
                raise ModelError(f"{show(x)} divides by 0; choose another value.") from None
        if isinstance(x, Assumptions | Rules):
            return x.at(values)
        if isinstance(x, Vector | Matrix):
            return x.map(inside)
        if isinstance(x, dict):
            return {key: inside(item) for key, item in x.items()}
        if isinstance(x, list):
            return [inside(item) for item in x]
        if _is_part(x):
            # Assumptions come first among the fields, and a broken one is the clearest message.
            return replace(x, **{f.name: inside(getattr(x, f.name)) for f in fields(x)})
        return x

    return cast(Part, inside(part))


_PLAIN = frozenset({Rational, int, str, bool, type(None)})


def formulas_within(part: object) -> Iterator[RationalFunction]:
    """Every formula in a model, or in any part or argument of one."""
    if isinstance(part, RationalFunction):
        yield part
    elif isinstance(part, Matrix):
        yield from part.formulas
    elif isinstance(part, Mapping | list):
        for item in part.values() if isinstance(part, Mapping) else part:
            if type(item) not in _PLAIN:  # spares a call for each of many
                yield from formulas_within(item)
    elif _is_part(part) and not isinstance(part, Assumptions | Rules | Story):
        yield from formulas_within([getattr(part, f.name) for f in fields(cast(Any, part))])


def symbols_within(part: object) -> frozenset[str]:
    return frozenset(name for x in formulas_within(part) for name in symbols_of(x))


def _is_part(x: object) -> bool:
    """Our own dataclasses, as opposed to a user's that serves as the name of a state."""
    return is_dataclass(x) and type(x).__module__.startswith("markov_exact.")
