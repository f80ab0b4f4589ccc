"""Loose input to exact numbers, vectors and matrices, under a model's assumptions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Self

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    symbol,
    symbols_of,
    total,
)
from markov_exact.errors import MarkovError, ModelError, RowSumError, listed, located, unknown_name
from markov_exact.models.base import Assumptions, substituted
from markov_exact.models.loose import (
    as_flat,
    as_plain,
    is_list,
    is_nested,
    is_nothing,
    is_uniform,
    one_or_many,
    parts_of,
    unwrapped,
)
from markov_exact.models.names import Names
from markov_exact.models.validation import require_distribution
from markov_exact.notation.names import symbol_name
from markov_exact.notation.numerals import read_float
from markov_exact.notation.printing import Printer, show
from markov_exact.notation.reading import read_conditions, read_matrix, read_scalar

_NUMBERED = re.compile(r"[A-Za-z]+_[0-9]\w*", re.ASCII)


def is_symbol_name(name: str) -> bool:
    """A SymPy Symbol may be called pi or inf, but in a saved file that would mean another thing."""
    with suppress(MarkovError):
        return read_scalar(name) == symbol(name)
    return False


class Reader:
    """Reads numbers and formulas under a model's `let`, and notes the symbols that it meets."""

    def __init__(self, assumptions: Assumptions | None = None) -> None:
        assumptions = assumptions or Assumptions()
        self._conditions = list(assumptions.conditions)
        self._let = dict(assumptions.let)
        self._sympy_symbols = dict(assumptions.sympy_symbols)
        self._spellings = dict(assumptions.spellings)
        self._numerals = assumptions.numerals
        self._typed: dict[str, Scalar] = {}
        self._float = cache(read_float)

    @classmethod
    def under(cls, fields: Mapping[str, object]) -> Self:
        """A reader under the `let` and `assume` among the keys of a model."""
        reader = cls()
        with located("let"):
            if not isinstance(let := fields.get("let", {}), Mapping):
                raise ModelError("Write this as a mapping, such as {q: 1 - p}.")
            for name, value in let.items():
                reader.define(name, value)
        with located("assume"):
            reader.assume(fields.get("assume", []))
        return reader

    def assumptions(self, others: Iterable[str] = ()) -> Assumptions:
        """All that was said of the symbols so far. `others` are symbols known from elsewhere."""
        typed = {name for x in self._typed.values() for name in symbols_of(x)}
        letters = {name for name in (*typed, *self._let, *others) if len(name) == 1}
        for name in sorted(typed - self._sympy_symbols.keys() - set(others)):
            if len(name) > 1 and set(name) <= letters:
                raise ModelError(
                    f"'{name}' would be a new symbol; write {'*'.join(name)} for the product, "
                    "or choose another name.",
                    found=name,
                )
        conditions = tuple(dict.fromkeys(self._conditions))
        return Assumptions(
            conditions, self._let, self._sympy_symbols, self._spellings, self._numerals
        )

    def define(self, name: object, value: object) -> None:
        """Let `name` stand for `value` from here on."""
        defined = symbol_name(name)
        x = self.scalar(value)
        if defined in symbols_of(x) or defined in self._let:
            raise ModelError(
                f"{defined} is defined twice, or by itself; define it once, by others."
            )
        self._let = substituted(self._let, {defined: x}) | {defined: x}
        self._conditions = list(Assumptions(tuple(self._conditions)).at({defined: x}).conditions)

    def assume(self, data: object) -> None:
        """One relation, or a list of them."""
        for value in one_or_many(data):
            self._assume(value)

    def _assume(self, value: object) -> None:
        self._note_symbols(value)
        for condition in read_conditions(value):
            x = substitute(condition.expression, self._let)
            if not symbols_of(x):
                if not Condition(x, condition.relation).holds():
                    raise ModelError(f"'{value}' is false; correct it or take it out.", found=value)
            elif condition.relation == "==":
                self._solve_for_a_symbol(x)
            else:
                self._conditions.append(Condition(x, condition.relation))

    def _solve_for_a_symbol(self, x: Scalar) -> None:
        """An equation such as p + q = 1 acts as `let: {q: 1 - p}`."""
        for name in sorted(symbols_of(x), reverse=True) if denominator(x) == 1 else ():
            rest = substitute(x, {name: ZERO})
            if not symbols_of(slope := (x - rest) / symbol(name)):
                return self.define(name, -rest / slope)
        equation = Printer().conditions_text([Condition(x, "==")])
        raise ModelError(f"Solve {equation} for one symbol, and give the result under `let`.")

    def scalar(self, value: object) -> Scalar:
        if not isinstance(value, str):
            self._note_symbols(value)
            x = read_scalar(unwrapped(value))
        elif (known := self._typed.get(value)) is not None:
            x = known
        else:
            x = self._typed[value] = read_scalar(value)
            self._note_spellings(value)
        return substituted(x, self._let) if self._let and isinstance(x, RationalFunction) else x

    def matrix(self, data: object) -> object:
        """Text as rows of numbers; anything else as lists and mappings."""
        if not isinstance(data, str):
            return as_plain(data)
        self._note_spellings(data)
        return read_matrix(data)

    def _note_spellings(self, text: str) -> None:
        for typed in _NUMBERED.findall(text) if "_" in text else ():
            self._spellings.setdefault(symbol_name(typed), typed)

    def _note_symbols(self, value: object) -> None:
        for own in sorted(getattr(value, "free_symbols", ()), key=str):
            if (name := symbol_name(own)) not in self._sympy_symbols:
                if not is_symbol_name(name):
                    raise ModelError(
                        f"A symbol cannot be called '{name}'; choose another name.", found=name
                    )
                from markov_exact.algebra.sympy_bridge import conditions_of_symbol

                self._sympy_symbols[name] = own
                self._note_spellings(own.name)
                if name not in self._let:
                    self._conditions += conditions_of_symbol(own, name)

    def entries(self, data: object, names: Names) -> dict[Label, Scalar]:
        """The numbers of a list, or of a mapping that may leave names out."""
        return self._scalars(names.keyed(as_flat(data)))

    def _scalars(self, given: Mapping[Label, object]) -> dict[Label, Scalar]:
        if set(map(type, given.values())) == {float}:  # an array, whose entries often repeat
            with suppress(MarkovError):
                return dict(zip(given, map(self._float, given.values()), strict=True))
        found = {}
        for label, value in given.items():
            try:
                found[label] = self.scalar(value)
            except MarkovError as error:
                error.places.insert(0, f"entry '{label}'")
                raise
        return found

    def vector(self, data: object, names: Names) -> Vector:
        return Vector(self.entries(data, names)).on(names.labels)

    def rows(self, data: object, labels: Names, columns: Names) -> dict[Label, dict[Label, Scalar]]:
        """The rows that a matrix gives; one that is null or left out is not among them."""
        given = labels.keyed(self.matrix(data), "rows")
        rows = {}
        for label in labels.labels:
            if not is_nothing(given.get(label)):
                with located(f"row '{label}'"):
                    row = columns.keyed(as_flat(given[label]))
                    if columns is labels and label in row and _is_blank(row[label]):
                        del row[label]
                    rows[label] = self._scalars(row)
        return rows

    def distribution(self, data: object, states: Names, place: str) -> Vector:
        """A state, `uniform`, or a probability for each state."""
        if data in states:
            return Vector({states[data]: ONE}).on(states.labels)
        if is_uniform(data):
            return Vector.constant(states.labels, ONE / len(states))
        if is_list(data) and len(items := parts_of(data)) == 1 < len(states):
            data = items[0] if _is_vector(items[0], states) else data  # YAML's [0.25 0.75]
        if _is_vector(data, states):
            self._note_spellings(str(data))
            rows = read_matrix(str(data))
            data = [x for row in rows for x in row] if 1 in (len(rows), len(rows[0])) else rows
        if not is_nested(data):
            raise unknown_name(states.kind, data, states.labels)
        distribution = self.vector(data, states)
        counts = list(distribution.values())
        are_counts = all(isinstance(x, Rational) and x.q == 1 and x >= 0 for x in counts)
        if are_counts and (size := total(counts)) not in (0, 1):
            shares = f"({listed(map(show, counts))})/{show(size)}"
            raise RowSumError(
                f"The probabilities {place} add up to {show(size)}, not 1. If they are head counts "
                f"or percentages, divide by their total: '{shares}'.",
                found=size,
            )
        require_distribution(distribution, place)
        return distribution


def _is_blank(entry: object) -> bool:
    """Books leave the diagonal of a generator empty, or put a mark there."""
    return is_nothing(entry) or (isinstance(entry, str) and entry in ("-", "*", "–", "·"))


def _is_vector(data: object, states: Names) -> bool:
    """Whether this is text with several entries, and no slip for a state such as (1, 2)."""

    def shape(text: str) -> str:
        return re.sub(r"-?\d+", "0", text).replace(" ", "")

    if not (isinstance(data, str) and re.search(r"[\s,;&]", data) and re.search(r"[\d(\[]", data)):
        return False
    return shape(data) not in {shape(str(s)) for s in states.labels}
