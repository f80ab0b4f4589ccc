"""An attempt once it is read: dicts and lists like the answer's, with `Typed` for each number."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias, TypeGuard, TypeVar

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, Infinity
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ZERO, Rational, RationalFunction
from markov_exact.algebra.values import Place, Value, leaves, parts_of
from markov_exact.errors import NotationError
from markov_exact.notation.tree import Node, Number
from markov_exact.notation.values import grid_of

# As with `Value`, the lists and dicts hold attempts in turn. None stands for what is left out.
Table: TypeAlias = dict[Label, Any]
Attempt: TypeAlias = "Typed | bool | Label | list[Any] | Table"
T = TypeVar("T")
MAX_BITS, MAX_TERMS, HIGHEST_DEGREE = 1000, 100, 40


@dataclass(frozen=True)
class Rough:
    """A formula with a symbol for each of its `constants`, the decimals that may be rounded."""

    constants: dict[str, Number]
    read: Callable[[], Entry | None]

    @cached_property
    def formula(self) -> Entry | None:
        return self.read()


@dataclass(frozen=True, slots=True)
class Typed:
    """One entry. Only a lone decimal has `places`."""

    value: Entry
    places: int | None = None
    has_decimals: bool = False
    float_bits: int = 0  # 16, 32 or 64 for a float, which has noise and keeps no zeros at its end
    trails_off: bool = False  # as 0.666… does
    in_table: bool = False  # whose decimals all have these places, which shows them to be rounded
    was_rounded: bool = False  # it stands for a rounded weight in a ratio
    rough: Rough | None = field(default=None, compare=False)
    tree: Node | None = field(default=None, compare=False)  # of a formula, as it was written


class Refuted(Exception):
    """An attempt that is wrong before any of its entries is looked at. The message says why."""


class Incomplete(NotationError):
    """An attempt that is right as far as it goes. The message says what it lacks."""


def untyped(attempt: Attempt) -> Value:
    """The value of one entry; a name or a list stays as it is."""
    return attempt.value if isinstance(attempt, Typed) else attempt


def is_modest(x: Entry) -> bool:
    """Whether a student's entry is small enough to print, and to calculate on with."""
    if isinstance(x, RationalFunction):
        return x.is_no_larger(MAX_TERMS, HIGHEST_DEGREE, MAX_BITS)
    return not isinstance(x, Rational) or x.height_bits() <= MAX_BITS


def entries_in(value: Value) -> Iterable[Value]:
    """Without the zeros of a matrix, which may be most of it."""
    return value.nonzero() if isinstance(value, Matrix) else (x for _, x in leaves(value))


def has_arithmetic(value: Value) -> bool:
    """Whether one can calculate on with a value. ∞ and closed forms have no arithmetic."""
    kinds = set(map(type, entries_in(value)))
    return value is not None and not any(issubclass(x, Infinity | ClosedForm) for x in kinds)


def is_finite_vector(value: Value) -> TypeGuard[Vector]:
    return isinstance(value, Vector) and has_arithmetic(value)


def columns_of(value: Value) -> list[Label] | None:
    """The columns of a matrix or a table; None for any other shape."""
    if not isinstance(value, Matrix | Mapping):
        return None
    columns = value.columns if isinstance(value, Matrix) else grid_of(value).columns
    return None if columns is None else list(columns)


def shape_of(value: Value) -> list[int] | None:
    if isinstance(value, Matrix):
        return [len(value.columns)] * len(value.labels)
    parts = parts_of(value)
    return None if parts is None else [len(parts_of(part) or ()) for part in parts.values()]


def part_at(value: Value, place: Place) -> Value:
    """The part of a value or an attempt at a finding's place; None if it has none."""
    for key in place:
        if isinstance(value, list):
            value = value[key - 1] if isinstance(key, int) and key <= len(value) else None
        elif isinstance(value, Matrix):
            value = value.full_row(key) if key in value.labels else None
        else:
            value = value.get(key) if isinstance(value, Mapping) else None
    return value


def flipped(table: Mapping[Label, Mapping[Label, T]]) -> dict[Label, dict[Label, T]]:
    """A table by column and then by row. Rows may lack some columns."""
    columns: dict[Label, dict[Label, T]] = {}
    for row in sorted(table.values(), key=len, reverse=True):  # the fullest knows the order best
        columns |= {t: {} for t in row}
    for s, row in table.items():
        for t, x in row.items():
            columns[t][s] = x
    return columns


def mapped(value: Any, leaf: Callable[[Any], Any]) -> Any:
    """A value or an attempt with `leaf` applied to each number, zeros included."""
    if isinstance(value, Matrix):
        return Matrix({s: mapped(value.full_row(s), leaf) for s in value.labels}, value.columns)
    if isinstance(value, Mapping):
        parts = {key: mapped(part, leaf) for key, part in value.items()}
        return Vector(parts) if isinstance(value, Vector) else parts
    if isinstance(value, list):
        return [mapped(part, leaf) for part in value]
    return leaf(value) if isinstance(value, (Typed, *ENTRY_TYPES)) else value


def value_of(attempt: Attempt, like: Value) -> Value:
    """The student's numbers as a value of the same kind as `like`; 0 for what is left out.

    Raises ArithmeticError where there is no calculating with them.
    """
    if isinstance(attempt, Typed):
        if isinstance(attempt.value, ClosedForm) or not is_modest(attempt.value):
            raise ArithmeticError("this entry has no arithmetic")
        return attempt.value
    if isinstance(attempt, list) and isinstance(like, list):
        return [value_of(part, like[0] if like else None) for part in attempt]
    if (parts := parts_of(like)) is None:
        return ZERO if attempt is None else attempt
    given = attempt if isinstance(attempt, Mapping) else {}
    own: Table = {key: value_of(given.get(key), part) for key, part in parts.items()}
    if isinstance(like, Matrix):
        return Matrix(own, like.columns)
    return Vector(own) if isinstance(like, Vector) else own
