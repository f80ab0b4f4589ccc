"""The sides of an equation: what a solution adds to the tree of a formula, and how to evaluate it.

A `Name` carries the true value of what it names, so every equation in a solution can be checked.

>>> from markov_exact.algebra.scalars import Rational
>>> h = Name("h", Vector({"a": Rational(2), "b": Rational(2)}))
>>> value_of(1 + Exact(Rational(1, 2)) * h.at("b")) == h.at("a").known
True
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from math import prod
from typing import Any

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.linear import inverse, matrix_power
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ZERO, Scalar
from markov_exact.notation.tree import (
    Call,
    Exact,
    MatrixProduct,
    Negative,
    Node,
    Operand,
    Power,
    Product,
    Sum,
    as_node,
)


class Verbatim(Exact):
    """A number that is written in fractions, and without the model's abbreviations."""


@dataclass(frozen=True)
class Decimal(Exact):
    """A number without symbols that is written rounded. Join it to others with ≈."""

    guard_digits: int = 0


@dataclass(frozen=True)
class Name(Node):
    """`letter`, in the markup of `Maths`, stands for `known`; `args` are states or actions."""

    letter: str
    known: Any
    args: tuple[Label, ...] = ()

    def at(self, *labels: Label) -> Name:
        """One entry of a vector, a matrix or a mapping of mappings: V(s), P(s, t), Q(s, a)."""
        if isinstance(self.known, Matrix):
            entry = self.known[labels[0], labels[1]]
        else:
            entry = reduce(operator.getitem, labels, self.known)
        return Name(self.letter, entry, self.args + labels)


@dataclass(frozen=True, kw_only=True)
class Applied(Call):
    """A function such as max or gcd, with the means to `compute` it."""

    compute: Callable[[list[Any]], Entry]
    labels: tuple[Label, ...] = ()  # of the arguments, such as the action behind each


@dataclass(frozen=True)
class Array(Node):
    """A matrix written out. A row vector has no `labels`, and a column vector no `columns`.

    In the column convention it is written transposed, unless it is `fixed`.
    """

    cells: tuple[tuple[Node, ...], ...]
    labels: tuple[Label, ...] | None
    columns: tuple[Label, ...] | None
    labelled: bool = False
    fixed: bool = False

    @property
    def transposed(self) -> Array:
        cells = tuple(zip(*self.cells, strict=True))
        return replace(self, cells=cells, labels=self.columns, columns=self.labels)


def value_of(e: Node) -> Any:
    """An entry, a Vector or a Matrix."""
    values = [value_of(part) for part in e.parts]
    match e:
        case Exact(x) | Name(_, x):
            return x
        case Negative():
            return -values[0]
        case Sum():
            return reduce(_added, values)
        case Product(numerator, denominator):
            top = reduce(operator.mul, values[: len(numerator)])
            return top / prod(values[len(numerator) :]) if denominator else top
        case MatrixProduct():
            return reduce(_multiplied, values)
        case Power():
            base, k = values[0], int(values[1])
            if isinstance(base, Matrix):
                return matrix_power(inverse(base) if k < 0 else base, abs(k))
            return base**k
        case Applied():
            return e.compute(values)
        case Array(cells, tuple() as labels, tuple() as columns):
            rows = (dict(zip(columns, map(value_of, line), strict=True)) for line in cells)
            return Matrix(dict(zip(labels, rows, strict=True)), columns)
        case Array(cells, labels, columns):
            entries = (value_of(cell) for line in cells for cell in line)
            return Vector(zip(labels or columns or (), entries, strict=True))
    raise TypeError(f"{e!r} has no value")


def matrix(M: Matrix[Entry], *, labelled: bool = False) -> Array:
    cells = tuple(tuple(Exact(M[s, t]) for t in M.columns) for s in M.labels)
    return Array(cells, M.labels, M.columns, labelled)


def column(v: Mapping[Label, Operand]) -> Array:
    return Array(tuple((as_node(x),) for x in v.values()), tuple(v), None)


def row(v: Mapping[Label, Operand]) -> Array:
    return column(v).transposed


def identity(labels: Iterable[Label]) -> Name:
    return Name("I", Matrix.identity(labels))


def added(terms: Iterable[Operand]) -> Node:
    """The sum without its terms that are the number 0."""
    kept = tuple(e for e in map(as_node, terms) if type(e) is not Exact or e.value != ZERO)
    return Sum(kept) if len(kept) > 1 else kept[0] if kept else Exact(ZERO)


def times(weight: Scalar, x: Operand) -> Node:
    """weight · x, where a weight of 0, 1 or -1 is not written."""
    if weight == 1 or weight == -1:
        return as_node(x) if weight == 1 else -as_node(x)
    return Product((Exact(weight), as_node(x))) if weight else Exact(ZERO)


def combination(
    weights: Mapping[Label, Scalar], of: Callable[[Label], Operand], constant: Operand = 0
) -> Node:
    """constant + Σ weight · of(label). `of` is `V.at` for names, or `v.__getitem__` for numbers."""
    return added([constant, *(times(w, of(label)) for label, w in weights.items() if w)])


def products(weights: Mapping[Label, Scalar], values: Mapping[Label, Scalar]) -> Node:
    """Σ weight · value, in which a factor 1 is written too."""
    return added(Exact(x) * values[s] for s, x in weights.items() if x and values[s])


def leaves_of(*trees: Node) -> Iterator[Any]:
    """The value of each number, name and array, in the order in which `rewritten` meets them."""
    for e in trees:
        parts = (e.base,) if isinstance(e, Power) else e.parts
        yield from leaves_of(*parts) if parts else [value_of(e)]


def numbers_in(*trees: Node) -> Iterator[Exact]:
    """The numbers and formulas that are written, those in arrays too."""
    waiting = [*trees[::-1]]
    while waiting:
        if isinstance(e := waiting.pop(), Exact):
            yield e
        elif e.branches:
            waiting += e.parts[::-1]
        elif isinstance(e, Array):
            waiting += [*chain(*e.cells)][::-1]


def rewritten(e: Node, leaf: Callable[[Node], Node]) -> Node:
    """The tree with `leaf` applied to each number, name and array, but not to exponents."""
    if isinstance(e, Power):
        return Power(rewritten(e.base, leaf), e.exponent)
    return e.map(lambda part: rewritten(part, leaf)) if e.parts else leaf(e)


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
