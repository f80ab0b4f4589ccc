"""The tree of a formula, which the parser builds and the printers write. It computes nothing.

Operators build a tree as it is typed, from nodes, exact values and integers:

>>> 1 - Symbol("p")
Sum(terms=(Exact(value=1), Negative(of=Symbol(name='p'))))
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from operator import is_
from typing import ClassVar, TypeAlias

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.scalars import Rational
from markov_exact.limits import HIGHEST_POWER_OF_TEN, MAX_DIGITS, require_at_most

Operand: TypeAlias = "Node | Entry | int"


class Node:
    """`@` is the matrix product."""

    __slots__ = ()
    branches: ClassVar[tuple[str, ...]] = ()  # the fields that hold a node or a tuple of nodes

    @property
    def parts(self) -> tuple[Node, ...]:
        found: tuple[Node, ...] = ()
        for name in self.branches:
            found += (x,) if isinstance(x := getattr(self, name), Node) else x
        return found

    def map(self, change: Callable[[Node], Node]) -> Node:
        """The same operation on changed parts."""
        old = self.parts
        new = [*map(change, old)]
        if all(map(is_, old, new)):
            return self
        rest = iter(new)
        held = {name: getattr(self, name) for name in self.branches}
        fields = {
            name: next(rest) if isinstance(x, Node) else (*islice(rest, len(x)),)
            for name, x in held.items()
        }
        return replace(self, **fields)  # type: ignore[type-var]

    def __add__(self, other: Operand) -> Node:
        return Sum((*(self.terms if isinstance(self, Sum) else [self]), as_node(other)))

    def __radd__(self, other: Operand) -> Node:
        return as_node(other) + self

    def __sub__(self, other: Operand) -> Node:
        return self + Negative(as_node(other))

    def __rsub__(self, other: Operand) -> Node:
        return as_node(other) - self

    def __neg__(self) -> Node:
        return Negative(self)

    def __mul__(self, other: Operand) -> Node:
        is_open = type(self) is Product and not self.denominator
        return Product((*(self.parts if is_open else [self]), as_node(other)))

    def __rmul__(self, other: Operand) -> Node:
        return as_node(other) * self

    def __matmul__(self, other: Node) -> Node:
        return MatrixProduct((*(self.parts if isinstance(self, MatrixProduct) else [self]), other))

    def __truediv__(self, other: Operand) -> Node:
        return Product((self,), (as_node(other),))

    def __rtruediv__(self, other: Operand) -> Node:
        return as_node(other) / self

    def __pow__(self, exponent: Operand) -> Node:
        return Power(self, as_node(exponent))


@dataclass(frozen=True, slots=True)
class Number(Node):
    """A numeral. `places` is None for an integer, 2 for 0.29 or 29%, and -2 for 1.5e3."""

    value: Rational
    places: int | None = None

    @property
    def digits(self) -> int:
        """How many significant digits were typed: 2 for 0.050, and none for 0.00."""
        return len(str(abs(self.value) * Rational(10) ** (self.places or 0)).lstrip("0"))


@dataclass(frozen=True, slots=True)
class Symbol(Node):
    """A symbol by its canonical name, or an abbreviation."""

    name: str


@dataclass(frozen=True, slots=True)
class Exact(Node):
    """A computed value, which is laid out only when it is printed."""

    value: Entry


@dataclass(frozen=True, slots=True)
class Negative(Node):
    of: Node
    branches = ("of",)


@dataclass(frozen=True, slots=True)
class Sum(Node):
    terms: tuple[Node, ...]
    branches = ("terms",)

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.terms


@dataclass(frozen=True, slots=True)
class Product(Node):
    """The factors of the numerator, divided by those of the denominator."""

    numerator: tuple[Node, ...]
    denominator: tuple[Node, ...] = ()
    branches = ("numerator", "denominator")

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.numerator + self.denominator


@dataclass(frozen=True, slots=True)
class MatrixProduct(Node):
    factors: tuple[Node, ...]
    branches = ("factors",)


@dataclass(frozen=True, slots=True)
class Power(Node):
    base: Node
    exponent: Node
    branches = ("base", "exponent")


@dataclass(frozen=True, slots=True)
class Call(Node):
    """A function by its name in SymPy; without arguments, the constant pi, E or oo."""

    function: str
    arguments: tuple[Node, ...] = ()
    branches = ("arguments",)


def as_node(x: Operand) -> Node:
    return x if isinstance(x, Node) else Exact(Rational(x) if isinstance(x, int) else x)


def numeral(text: str) -> Number:
    """The number that a numeral stands for, with the decimal places typed."""
    mantissa, _, exponent = text.rstrip(" %").lower().partition("e")
    integer, _, decimals = mantissa.partition(".")
    require_at_most(len(text), MAX_DIGITS, "digits in a number")
    value = Rational(integer + decimals)  # Python's int() stops at 4,300 digits
    if not (decimals or exponent or text.endswith("%")):
        return Number(value)
    shift = int(Rational(exponent.lstrip("+") or "0"))
    require_at_most(abs(shift), HIGHEST_POWER_OF_TEN, "for the power of ten in a number")
    places = len(decimals) + 2 * text.endswith("%") - shift
    return Number(value / Rational(10) ** places, places)


def levels(tree: Node) -> Iterator[list[Node]]:
    """The nodes at each depth, from the root down."""
    level = [tree]
    while level:
        yield level
        level = [child for node in level for child in node.parts]


def nodes(tree: Node) -> Iterator[Node]:
    return (node for level in levels(tree) for node in level)


def typed_decimal(tree: Node) -> Number | None:
    """The entry with its sign, if it is one decimal or percentage, which may have been rounded.

    Integers, fractions and formulas claim to be exact, and give None.

    >>> from markov_exact.notation.parsing import parse
    >>> typed_decimal(parse("-29%")), typed_decimal(parse("1.20 × 10^-3"))
    (Number(value=-29/100, places=2), Number(value=3/2500, places=5))
    """
    match tree:
        case Number(places=int()):
            return tree
        case Negative(part) if number := typed_decimal(part):
            return Number(-number.value, number.places)
        case Product((Number(value, int(places)), Power(Number(ten), exponent)), ()) if ten == 10:
            sign, size = (-1, exponent.of) if isinstance(exponent, Negative) else (1, exponent)
            if isinstance(size, Number) and size.places is None and size.value < 1000:
                shift = sign * int(size.value)
                return Number(value * ten**shift, places - shift)
    return None
