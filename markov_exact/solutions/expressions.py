"""The sides of an equation: small trees that can be both written and evaluated.

A `Name` carries the true value of what it names, so every equation in a solution can be checked.

>>> from markov_exact.algebra.scalars import Rational
>>> h = Name("h", Vector({"a": Rational(2), "b": Rational(2)}))
>>> (1 + Num(Rational(1, 2)) * h.at("b")).value() == h.at("a").value()
True
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, TypeAlias

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.linear import inverse, matrix_power
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar

Operand: TypeAlias = "Expr | Entry | int"


class Expr(ABC):
    """Operators build the tree as typed, and simplify nothing. `@` is the matrix product."""

    @abstractmethod
    def value(self) -> Any:
        """An entry, a Vector or a Matrix."""

    def __add__(self, other: Operand) -> Expr:
        return Sum((*_opened(self, Sum), expr(other)))

    def __radd__(self, other: Operand) -> Expr:
        return expr(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return self + Negative(expr(other))

    def __rsub__(self, other: Operand) -> Expr:
        return expr(other) - self

    def __neg__(self) -> Expr:
        return Negative(self)

    def __mul__(self, other: Operand) -> Expr:
        return Product((*_opened(self, Product), expr(other)))

    def __rmul__(self, other: Operand) -> Expr:
        return expr(other) * self

    def __matmul__(self, other: Expr) -> Expr:
        return MatrixProduct((*_opened(self, MatrixProduct), other))

    def __truediv__(self, other: Operand) -> Expr:
        return Quotient((self, expr(other)))

    def __rtruediv__(self, other: Operand) -> Expr:
        return expr(other) / self

    def __pow__(self, exponent: int) -> Expr:
        return Power(self, exponent)


@dataclass(frozen=True)
class Num(Expr):
    x: Entry

    def value(self) -> Entry:
        return self.x


class Verbatim(Num):
    """A number that is written without the model's abbreviations, as where it defines one."""


class Decimal(Num):
    """A number without symbols that is written rounded. Join it to others with ≈."""


@dataclass(frozen=True)
class Name(Expr):
    """`letter`, in the markup of `Maths`, stands for `known`; `args` are states or actions."""

    letter: str
    known: Any
    args: tuple[Label, ...] = ()

    def value(self) -> Any:
        return self.known

    def at(self, *labels: Label) -> Name:
        """One entry of a vector, a matrix or a mapping of mappings: V(s), P(s, t), Q(s, a)."""
        if isinstance(self.known, Matrix):
            entry = self.known[labels[0], labels[1]]
        else:
            entry = reduce(operator.getitem, labels, self.known)
        return Name(self.letter, entry, self.args + labels)


@dataclass(frozen=True)
class Operation(Expr):
    parts: tuple[Expr, ...]


class Sum(Operation):
    def value(self) -> Any:
        return reduce(_added, (part.value() for part in self.parts))


class Product(Operation):
    def value(self) -> Any:
        return reduce(operator.mul, (part.value() for part in self.parts))


class MatrixProduct(Operation):
    def value(self) -> Any:
        return reduce(_multiplied, (part.value() for part in self.parts))


class Quotient(Operation):
    def value(self) -> Any:
        return self.parts[0].value() / self.parts[1].value()


@dataclass(frozen=True)
class Call(Operation):
    """A function that is written by name, such as max(a, b) or gcd(2, 3)."""

    name: str
    function: Callable[..., Any]

    def value(self) -> Any:
        return self.function(*(part.value() for part in self.parts))


@dataclass(frozen=True)
class Negative(Expr):
    part: Expr

    def value(self) -> Any:
        return -self.part.value()


@dataclass(frozen=True)
class Power(Expr):
    """A whole power of a scalar or a matrix; -1 is the inverse."""

    part: Expr
    exponent: int

    def value(self) -> Any:
        base = self.part.value()
        if not isinstance(base, Matrix):
            return base**self.exponent
        if self.exponent < 0:
            base = inverse(base)
        return matrix_power(base, abs(self.exponent))


@dataclass(frozen=True)
class Array(Expr):
    """A matrix written out. A row vector has no `labels`, and a column vector no `columns`.

    In the column convention it is written transposed, unless it is `fixed`.
    """

    cells: tuple[tuple[Expr, ...], ...]
    labels: tuple[Label, ...] | None
    columns: tuple[Label, ...] | None
    labelled: bool = False
    fixed: bool = False

    def value(self) -> Vector[Any] | Matrix[Any]:
        if self.labels is None or self.columns is None:
            entries = (cell.value() for line in self.cells for cell in line)
            return Vector(zip(self.labels or self.columns or (), entries, strict=True))
        rows = (
            {t: cell.value() for t, cell in zip(self.columns, line, strict=True)}
            for line in self.cells
        )
        return Matrix(dict(zip(self.labels, rows, strict=True)), self.columns)

    @property
    def transposed(self) -> Array:
        cells = tuple(zip(*self.cells, strict=True))
        return replace(self, cells=cells, labels=self.columns, columns=self.labels)


def expr(x: Operand) -> Expr:
    return x if isinstance(x, Expr) else Num(Rational(x) if isinstance(x, int) else x)


def matrix(M: Matrix[Entry], *, labelled: bool = False) -> Array:
    cells = tuple(tuple(Num(M[s, t]) for t in M.columns) for s in M.labels)
    return Array(cells, M.labels, M.columns, labelled)


def column(v: Mapping[Label, Operand], *, labelled: bool = False) -> Array:
    return Array(tuple((expr(x),) for x in v.values()), tuple(v), None, labelled)


def row(v: Mapping[Label, Operand], *, labelled: bool = False) -> Array:
    return column(v, labelled=labelled).transposed


def identity(labels: Iterable[Label]) -> Name:
    return Name("I", Matrix.identity(labels))


def ones(labels: Iterable[Label]) -> Name:
    return Name("𝟏", Vector.constant(labels, ONE))


def added(terms: Iterable[Operand]) -> Expr:
    """The sum without its terms that are the number 0."""
    kept = tuple(e for e in map(expr, terms) if e != Num(ZERO))
    return Sum(kept) if len(kept) > 1 else kept[0] if kept else Num(ZERO)


def times(weight: Scalar, x: Operand) -> Expr:
    """weight · x, where a weight of 0, 1 or -1 is not written."""
    if weight == 1 or weight == -1:
        return expr(x) if weight == 1 else -expr(x)
    return Product((Num(weight), expr(x))) if weight else Num(ZERO)


def combination(
    weights: Mapping[Label, Scalar], of: Callable[[Label], Operand], constant: Operand = 0
) -> Expr:
    """constant + Σ weight · of(label). `of` is `V.at` for names, or `v.__getitem__` for numbers."""
    return added([constant, *(times(w, of(label)) for label, w in weights.items() if w)])


def products(weights: Mapping[Label, Scalar], values: Mapping[Label, Scalar]) -> Expr:
    """Σ weight · value, in which a factor 1 is written too."""
    return added(Num(x) * values[s] for s, x in weights.items() if x and values[s])


def leaves_of(*trees: Expr) -> Iterator[Any]:
    """The value of each number, name and array, in the order in which `rewritten` meets them."""
    for e in trees:
        if isinstance(e, Operation):
            yield from leaves_of(*e.parts)
        else:
            yield from leaves_of(e.part) if isinstance(e, Negative | Power) else [e.value()]


def rewritten(e: Expr, leaf: Callable[[Expr], Expr]) -> Expr:
    """The tree with `leaf` applied to each number, name and array."""
    if isinstance(e, Operation):
        return replace(e, parts=tuple(rewritten(part, leaf) for part in e.parts))
    if isinstance(e, Negative | Power):
        return replace(e, part=rewritten(e.part, leaf))
    return leaf(e)


def same(a: Any, b: Any) -> bool:
    """Equality as a reader sees it, who matches entries by position and not by label."""
    return bool(a == b) and _order(a) == _order(b)


def _order(x: Any) -> list[tuple[Label, ...]]:
    if isinstance(x, Matrix):
        return [x.labels, x.columns]
    return [x.labels] if isinstance(x, Vector) else []


def _added(a: Any, b: Any) -> Any:
    if _order(a) != _order(b):
        raise ValueError("the terms of a sum have different labels")
    return a + b


def _multiplied(a: Any, b: Any) -> Any:
    if _order(a)[-1] != _order(b)[0]:
        raise ValueError("the factors of a matrix product have different labels")
    return a.dot(b) if isinstance(a, Vector) and isinstance(b, Vector) else a @ b


def _opened(e: Expr, kind: type[Operation]) -> tuple[Expr, ...]:
    return e.parts if isinstance(e, kind) else (e,)
