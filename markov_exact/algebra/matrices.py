"""Immutable vectors and sparse matrices, indexed by labels in the order given."""

from __future__ import annotations

from collections.abc import Callable, Hashable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import mul
from typing import Generic, TypeAlias, cast, overload

from flint import fmpq_mat, fmpz
from typing_extensions import TypeVar

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.integers import IntegerRows, integer_column, short_multiple
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    are_rational,
    size,
    sum_of_products,
    total,
)
from markov_exact.algebra.work import paced
from markov_exact.limits import FEWER_OF_EITHER, MAX_BITS, solution_too_large

Label: TypeAlias = Hashable
T = TypeVar("T", bound=Entry, default=Scalar, covariant=True)
U = TypeVar("U", bound=Entry)


class Vector(Mapping[Label, T]):
    """An entry for every label, zeros included. `v @ M` treats it as a row, `M @ v` as a column."""

    def __init__(self, entries: Mapping[Label, T] | Iterable[tuple[Label, T]]) -> None:
        self._entries: dict[Label, T] = dict(
            entries._entries if type(entries) is Vector else entries
        )

    @staticmethod
    def constant(labels: Iterable[Label], value: Scalar) -> Vector:
        return Vector(dict.fromkeys(labels, value))

    @property
    def labels(self) -> tuple[Label, ...]:
        return tuple(self._entries)

    @property
    def entries(self) -> Mapping[Label, T]:
        """The same, as a mapping that is quicker to look into and to copy."""
        return self._entries

    def __getitem__(self, label: Label) -> T:
        return self._entries[label]

    def __iter__(self) -> Iterator[Label]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def items(self) -> ItemsView[Label, T]:
        return self._entries.items()

    def values(self) -> ValuesView[T]:
        return self._entries.values()

    def __hash__(self) -> int:
        return hash(frozenset(self._entries))

    def __repr__(self) -> str:
        return repr(self._entries)

    def on(self, labels: Iterable[Label]) -> Vector[T]:
        """The entries at these labels, in this order; 0 for a label that is new."""
        zero = cast(T, ZERO)
        return Vector({label: self._entries.get(label, zero) for label in labels})

    def listed(self, labels: Iterable[Label]) -> list[T]:
        return list(map(self._entries.__getitem__, labels))

    def map(self, function: Callable[[T], U]) -> Vector[U]:
        return Vector({label: function(x) for label, x in self.items()})

    def total(self: Vector) -> Scalar:
        return total(self.values())

    def __add__(self: Vector, other: Vector) -> Vector:
        return Vector({label: x + other[label] for label, x in self.items()})

    def __sub__(self: Vector, other: Vector) -> Vector:
        return Vector({label: x - other[label] for label, x in self.items()})

    def __neg__(self: Vector) -> Vector:
        return self.map(lambda x: -x)

    def __mul__(self: Vector, factor: Scalar | int) -> Vector:
        return self.map(lambda x: x * factor)

    __rmul__ = __mul__

    def __truediv__(self: Vector, divisor: Scalar | int) -> Vector:
        if isinstance(divisor, RationalFunction) and len(self) * size(divisor) > MAX_BITS:
            raise solution_too_large(FEWER_OF_EITHER)
        return self * (ONE / divisor)

    def dot(self: Vector, weights: Mapping[Label, Scalar]) -> Scalar:
        """The sum of weight times entry; `weights` may leave labels out."""
        if len(weights) > 2 and are_rational(weights.values()) and self._over_one_denominator:
            numerators, den = self._over_one_denominator
            integers, scale = integer_column(list(weights.values()))
            products = map(mul, integers.entries(), map(numerators.__getitem__, weights))
            return Rational(sum(products), den * scale)
        entries = self._entries
        return sum_of_products([(weight, entries[label]) for label, weight in weights.items()])

    @cached_property
    def _over_one_denominator(self) -> tuple[dict[Label, fmpz], fmpz] | None:
        """Numerators over one denominator, where the entries are fractions that nearly share it."""
        fractions = {s: x for s, x in self.items() if isinstance(x, Rational)}
        if len(fractions) < len(self):
            return None
        longest = max(x.height_bits() for x in fractions.values())
        if not (den := short_multiple((x.q for x in fractions.values()), longest + 100)):
            return None
        return {s: x.p * (den // x.q) for s, x in fractions.items()}, den

    def __reduce__(self) -> tuple[object, ...]:
        return Vector, (self._entries,)  # without what is cached

    def __matmul__(self: Vector, matrix: Matrix) -> Vector:
        return matrix.transposed @ self


class Matrix(Generic[T]):
    """`M[s, t]` is an entry, and `M.row(s)` the entries of a row that are not 0."""

    def __init__(
        self, rows: Mapping[Label, Mapping[Label, T]], columns: Iterable[Label] | None = None
    ) -> None:
        """Without `columns` the matrix is square. Zeros may be left out of a row."""
        self._hold({s: {t: x for t, x in row.items() if x} for s, row in rows.items()}, columns)

    @staticmethod
    def sharing(
        rows: Mapping[Label, Mapping[Label, U]], columns: Iterable[Label] | None = None
    ) -> Matrix[U]:
        """A matrix of these very rows, which hold no zero and which nobody changes."""
        matrix: Matrix[U] = Matrix.__new__(Matrix)
        matrix._hold(rows, columns)
        return matrix

    def _hold(
        self, rows: Mapping[Label, Mapping[Label, T]], columns: Iterable[Label] | None
    ) -> None:
        self._rows = rows
        self.row: Callable[[Label], Mapping[Label, T]] = rows.__getitem__  # quicker than a method
        self.labels = tuple(rows)
        self.columns = self.labels if columns is None else tuple(columns)
        self.count = sum(map(len, self._rows.values()))  # of entries that are not 0

    @staticmethod
    def identity(labels: Iterable[Label]) -> Matrix:
        return Matrix({label: {label: ONE} for label in labels})

    def __getitem__(self, place: tuple[Label, Label]) -> T:
        return self._rows[place[0]].get(place[1], cast(T, ZERO))

    def rows(self) -> ItemsView[Label, Mapping[Label, T]]:
        """Each label with its sparse row."""
        return self._rows.items()

    def full_row(self, label: Label) -> Vector[T]:
        return Vector(self._rows[label]).on(self.columns)

    def column(self, label: Label) -> Vector[T]:
        return Vector({s: self[s, label] for s in self.labels})

    def nonzero(self) -> Iterator[T]:
        return chain.from_iterable([row.values() for row in self._rows.values()])

    def block(self, labels: Iterable[Label], columns: Iterable[Label] | None = None) -> Matrix[T]:
        """The submatrix on these rows and columns, in this order; square without `columns`."""
        labels = tuple(labels)
        kept = dict.fromkeys(labels if columns is None else columns)
        return Matrix.sharing(
            {s: {t: x for t, x in self._rows[s].items() if t in kept} for s in labels}, kept
        )

    @cached_property
    def transposed(self) -> Matrix[T]:
        columns: dict[Label, dict[Label, T]] = {t: {} for t in self.columns}
        for s, row in self._rows.items():
            for t, x in row.items():
                columns[t][s] = x
        return Matrix.sharing(columns, self.labels)

    def map(self, function: Callable[[T], U]) -> Matrix[U]:
        """Apply a function to the entries that are not 0."""
        rows = {s: {t: function(x) for t, x in row.items()} for s, row in self.rows()}
        return Matrix(rows, self.columns)

    @cached_property
    def integer_rows(self) -> IntegerRows | None:
        """The rows as integers, for summing, multiplying and solving; None with a formula."""
        return IntegerRows(self._rows.values(), self.columns) if self.is_rational else None

    def row_sums(self: Matrix) -> Vector:
        if integers := self.integer_rows:
            return Vector(
                zip(self.labels, map(Rational, integers.sums, integers.scales), strict=True)
            )
        return Vector({s: total(row.values()) for s, row in self.rows()})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self._rows == other._rows and set(self.columns) == set(other.columns)

    def __hash__(self) -> int:
        return hash((frozenset(self.labels), frozenset(self.columns)))

    def __reduce__(self) -> tuple[object, ...]:
        return Matrix, (self._rows, self.columns)  # without what is cached

    def __repr__(self) -> str:
        return repr({s: self.full_row(s) for s in self.labels})

    def __add__(self: Matrix, other: Matrix) -> Matrix:
        rows = {s: dict(row) for s, row in self.rows()}
        for s, row in other.rows():
            for t, x in row.items():
                rows[s][t] = rows[s].get(t, ZERO) + x
        return Matrix(rows, self.columns)

    def __neg__(self: Matrix) -> Matrix:
        return self.map(lambda x: -x)

    def __sub__(self: Matrix, other: Matrix) -> Matrix:
        return self + -other

    def __mul__(self: Matrix, factor: Scalar | int) -> Matrix:
        return self.map(lambda x: x * factor)

    __rmul__ = __mul__

    @overload
    def __matmul__(self: Matrix, other: Vector) -> Vector: ...
    @overload
    def __matmul__(self: Matrix, other: Matrix) -> Matrix: ...
    def __matmul__(self: Matrix, other: Vector | Matrix) -> Vector | Matrix:
        if isinstance(other, Vector):
            return self._times_column(other)
        # FLINT visits the zeros too, but each in a small fraction of the time.
        is_full = self._filling() * other._filling() > 0.01 and self.count > len(self.labels)
        if is_full and self.is_rational and other.is_rational:
            table = (self._dense(self.labels) * other._dense(self.columns)).tolist()
            rows = (dict(zip(other.columns, row, strict=True)) for row in table)
            return Matrix(dict(zip(self.labels, rows, strict=True)), other.columns)
        products = {
            s: combination((x, other.row(t)) for t, x in row.items())
            for s, row in paced(self.rows())
        }
        return Matrix(products, other.columns)

    def _times_column(self: Matrix, v: Vector) -> Vector:
        is_dense = len(self.labels) > 4 and self._filling() > 0.5
        if is_dense and are_rational(v.values()) and (integers := self.integer_rows):
            numerators, den = integer_column(v.listed(self.columns))
            sums = (integers.dense * numerators).entries()
            fractions = map(Rational, sums, [den * scale for scale in integers.scales])
            return Vector(zip(self.labels, fractions, strict=True))
        return Vector({s: v.dot(row) for s, row in self.rows()})

    def _filling(self) -> float:
        return self.count / (len(self.labels) * len(self.columns) or 1)

    @cached_property
    def is_rational(self) -> bool:
        return are_rational(self.nonzero())

    @cached_property
    def formulas(self) -> list[RationalFunction]:
        """The entries that are formulas. Many entries may be one object, which is listed once."""
        entries: Iterable[Entry] = () if self.is_rational else self.nonzero()
        return list({id(x): x for x in entries if isinstance(x, RationalFunction)}.values())

    def if_small(self) -> fmpq_mat | None:
        """FLINT's matrix, where the entries are too few to be worth a search for structure."""
        return self._dense(self.labels) if len(self.labels) <= 4 and self.is_rational else None

    def _dense(self, labels: tuple[Label, ...]) -> fmpq_mat:
        entries = [self._rows[s].get(t, ZERO) for s in labels for t in self.columns]
        return fmpq_mat(len(labels), len(self.columns), cast(list[Rational], entries))


def combination(rows: Iterable[tuple[Scalar, Mapping[Label, Scalar]]]) -> dict[Label, Scalar]:
    """The sum of weight times row, for sparse rows."""
    pairs: dict[Label, list[tuple[Scalar, Scalar]]] = {}
    for weight, row in rows:
        for t, x in row.items():
            pairs.setdefault(t, []).append((weight, x))
    return {t: x for t, terms in pairs.items() if (x := sum_of_products(terms))}


@dataclass(frozen=True)
class IdentityMinus:
    """I - γP, kept in parts because `solve` has faster methods for this shape."""

    P: Matrix
    gamma: Scalar = ONE

    @cached_property
    def matrix(self) -> Matrix:
        return Matrix.identity(self.P.labels) - self.P * self.gamma
