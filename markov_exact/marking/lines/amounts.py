"""The value of a formula, a bound on its rounding error, and its linear form in the unknowns."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias, TypeVar

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar
from markov_exact.notation.tree import Call, Negative, Node, Number, Power, Product, Sum, Symbol

T = TypeVar("T")
# The weight of each unknown, and under the key None the constant.
Form: TypeAlias = Mapping[Hashable, Rational]

NOISE = 1e-11  # relative, of a function that is computed in floats
HIGHEST_POWER, MAX_BITS, LARGEST_MATRIX = 200, 20_000, 8
_FUNCTIONS = {"exp": math.exp, "log": math.log, "sin": math.sin, "cos": math.cos}


class NoValue(Exception):
    """A formula that cannot be worked out. The message finishes "It was skipped, since ..."."""


@dataclass(frozen=True, slots=True)
class Amount:
    """`form` is None unless it is linear. The value has a symbol only in an equation for roots."""

    value: Scalar
    error: float = 0.0
    form: Form | None = None
    typed: Number | None = None  # if it is a lone decimal

    @staticmethod
    def constant(value: Scalar, error: float = 0.0) -> Amount:
        return Amount(value, error, {None: value} if isinstance(value, Rational) else None)

    @property
    def size(self) -> float:
        return abs(to_float(self.value)) if isinstance(self.value, Rational) else 1.0

    @property
    def is_constant(self) -> bool:
        return self.form is not None and self.form.keys() <= {None}

    @property
    def number(self) -> Rational:
        if not isinstance(self.value, Rational):
            raise NoValue("it is not a polynomial")
        return self.value

    def __add__(self, other: Amount) -> Amount:
        is_linear = self.form is not None and other.form is not None
        form = combined(self.form or {}, other.form or {}, ONE) if is_linear else None
        return Amount(self.value + other.value, self.error + other.error, form)

    def __neg__(self) -> Amount:
        return Amount(-self.value, self.error, self.form and combined({}, self.form, -ONE))

    def __sub__(self, other: Amount) -> Amount:
        return self + -other

    def __mul__(self, other: Amount) -> Amount:
        factor, rest = (self, other) if self.is_constant else (other, self)
        form = None
        if factor.is_constant and rest.form is not None:
            form = combined({}, rest.form, factor.number)
        error = 0.0
        if self.error or other.error:
            error = self.error * (other.size + other.error) + other.error * self.size
        value = self.value * other.value
        if isinstance(value, Rational) and value.height_bits() > MAX_BITS:
            raise NoValue("its numbers are too long")
        return Amount(value, error, form)

    def inverse(self) -> Amount:
        if not self.value or (self.error and self.error >= self.size):
            raise NoValue("it divides by zero")
        error = self.error and self.error / (self.size * (self.size - self.error))
        return (Amount.constant if self.is_constant else Amount)(ONE / self.value, error)


def combined(form: Form, other: Form, factor: Rational) -> dict[Hashable, Rational]:
    """form + factor · other."""
    found = dict(form)
    for key, x in other.items():
        if own := found.get(key, ZERO) + factor * x:
            found[key] = own
        else:
            found.pop(key, None)
    return found


@dataclass(frozen=True)
class MatrixAmount:
    """A matrix. A vector is taken as a row or a column, whichever fits."""

    rows: Sequence[Sequence[Amount]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def transposed(self) -> MatrixAmount:
        return MatrixAmount(list(zip(*self.rows, strict=True)))

    def map(self, change: Callable[[Amount], Amount]) -> MatrixAmount:
        return MatrixAmount([[change(x) for x in row] for row in self.rows])

    def turns(self) -> list[MatrixAmount]:
        return [self, self.transposed] if 1 in self.shape else [self]


@dataclass(frozen=True)
class Identity:
    """A multiple of the identity matrix of whatever size fits."""

    factor: Amount


Operand: TypeAlias = Amount | MatrixAmount | Identity
UNIT, NOTHING = Amount.constant(ONE), Amount.constant(ZERO)
_MISFIT = "its matrices do not fit together"


def flat(rows: Iterable[Iterable[T]]) -> list[T]:
    return [x for row in rows for x in row]


def entries_of(a: Operand) -> list[Amount]:
    """In reading order. An identity has none, since its size is open."""
    return flat(a.rows) if isinstance(a, MatrixAmount) else [a] if isinstance(a, Amount) else []


def aligned(a: Operand, b: Operand) -> tuple[MatrixAmount, MatrixAmount]:
    """Both in one shape. A number stands for each entry of a vector, as in k = 1 + Qk."""
    if not isinstance(a, MatrixAmount):
        if isinstance(b, MatrixAmount):
            return aligned(b, a)[::-1]
        if isinstance(a, Amount) and isinstance(b, Amount):
            return MatrixAmount([[a]]), MatrixAmount([[b]])
        raise NoValue(_MISFIT)
    height, width = a.shape
    if isinstance(b, Identity) and height == width:
        return a, MatrixAmount(
            [[b.factor if i == j else NOTHING for j in range(width)] for i in range(height)]
        )
    if isinstance(b, Amount) and (1 in a.shape or not b.value):
        return a, a.map(lambda _: b)
    for turned in b.turns() if isinstance(b, MatrixAmount) else ():
        if turned.shape == a.shape:
            return a, turned
    raise NoValue(_MISFIT)


def plus(a: Operand, b: Operand) -> Operand:
    if isinstance(a, Amount) and isinstance(b, Amount):
        return a + b
    rows = zip(*(x.rows for x in aligned(a, b)), strict=True)
    return MatrixAmount([[x + y for x, y in zip(*pair, strict=True)] for pair in rows])


def times(a: Operand, b: Operand) -> Operand:
    if isinstance(a, MatrixAmount) and isinstance(b, MatrixAmount):
        ways = [(x, y) for x in a.turns() for y in b.turns() if x.shape[1] == y.shape[0]]
        if not ways:
            raise NoValue(_MISFIT)
        left, right = max(ways, key=lambda way: way[0].shape[1])
        columns = right.transposed.rows
        rows = [
            [reduce(Amount.__add__, map(Amount.__mul__, row, c)) for c in columns]
            for row in left.rows
        ]
        return rows[0][0] if len(rows) == len(columns) == 1 else MatrixAmount(rows)
    if isinstance(a, MatrixAmount):
        return times(b, a)
    factor = a.factor if isinstance(a, Identity) else a
    if isinstance(b, MatrixAmount):
        return b.map(factor.__mul__)
    own = factor * (b.factor if isinstance(b, Identity) else b)
    return Identity(own) if Identity in (type(a), type(b)) else own


def determinant(rows: Sequence[Sequence[Amount]]) -> Amount:
    if len(rows) != len(rows[0]) or len(rows) > 6:
        raise NoValue(_MISFIT)
    if len(rows) == 1:
        return rows[0][0]
    terms = (
        (-x if j % 2 else x) * determinant([[*row[:j], *row[j + 1 :]] for row in rows[1:]])
        for j, x in enumerate(rows[0])
        if x.value or x.error
    )
    return sum(terms, NOTHING)


def inverse(a: Operand) -> Operand:
    """Of a matrix by Gauss–Jordan elimination."""
    if not isinstance(a, MatrixAmount):
        return a.inverse() if isinstance(a, Amount) else Identity(a.factor.inverse())
    n = len(a.rows)
    if n > LARGEST_MATRIX:
        raise NoValue("its matrices are too large")
    rows = [
        [*left, *right]
        for left, right in zip(*(x.rows for x in aligned(a, Identity(UNIT))), strict=True)
    ]
    for k in range(n):
        rows[k:] = sorted(rows[k:], key=lambda row: -row[k].size)
        scale = rows[k][k].inverse()
        pivot = [x * scale for x in rows[k]]
        rows = [
            pivot if i == k else [x - row[k] * y for x, y in zip(row, pivot, strict=True)]
            for i, row in enumerate(rows)
        ]
    return MatrixAmount([row[n:] for row in rows])


def in_floats(function: Callable[..., float], *arguments: Amount) -> Amount:
    def at(*xs: float) -> float:
        try:
            return float(function(*xs))
        except (ValueError, OverflowError, ZeroDivisionError):
            raise NoValue("it has no real value") from None

    xs = [to_float(x.number) for x in arguments]
    if not math.isfinite(y := at(*xs)):
        raise NoValue("its numbers are too long")
    moved = (at(*xs[:i], xs[i] + x.error, *xs[i + 1 :]) for i, x in enumerate(arguments) if x.error)
    error = NOISE * (1 + abs(y)) + 1.5 * sum(abs(z - y) for z in moved)
    make = Amount.constant if all(x.is_constant for x in arguments) else Amount
    return make(Rational(*Fraction(y).as_integer_ratio()), error)


def power(base: Operand, exponent: Operand) -> Operand:
    if not isinstance(exponent, Amount):
        raise NoValue(_MISFIT)
    if (k := exponent.number).q == 1 and abs(k) <= HIGHEST_POWER:
        factor = base if k > 0 else inverse(base) if k else base
        unit: Operand = UNIT if isinstance(base, Amount) else Identity(UNIT)
        return reduce(times, [factor] * abs(int(k)), unit)
    if not isinstance(base, Amount):
        raise NoValue(_MISFIT)
    return in_floats(math.pow, base, exponent)


def extreme(options: Sequence[Amount], sign: int) -> Amount:
    best = max(options, key=lambda x: sign * x.number)
    return Amount(best.value, max(x.error for x in options), best.form)


def evaluated(
    node: Node, name: Callable[[str], Operand], number: Callable[[Number], Amount]
) -> Operand:
    """`name` and `number` give the value of each leaf."""

    def value(node: Node) -> Operand:
        match node:
            case Number():
                return number(node)
            case Symbol():
                return name(node.name)
            case Negative():
                return times(-UNIT, value(node.of))
            case Sum():
                return reduce(plus, map(value, node.terms))
            case Product():
                factors = [
                    *map(value, node.numerator),
                    *(inverse(value(x)) for x in node.denominator),
                ]
                ends_in_one = node.numerator[1:] and node.numerator[-1] == Number(ONE)
                if ends_in_one and isinstance(factors[0], MatrixAmount):
                    factors.append(MatrixAmount([[UNIT]] * factors[0].shape[1]))  # as in t = N1
                return reduce(times, factors)
            case Power(base, Symbol("Zqtrn")):
                return own.transposed if isinstance(own := value(base), MatrixAmount) else own
            case Power(Call("E"), exponent):
                return call("exp", [value(exponent)])
            case Power():
                return power(value(node.base), value(node.exponent))
            case Call():
                return call(node.function, [*map(value, node.arguments)])
        raise NoValue("it is no formula")

    def call(function: str, arguments: list[Operand]) -> Operand:
        if function == "Abs" and isinstance(own := arguments[0], MatrixAmount):
            return determinant(own.rows)
        amounts = [x for x in arguments if isinstance(x, Amount)]
        if len(amounts) < len(arguments):
            raise NoValue(_MISFIT)
        if function in ("Max", "Min", "Abs"):
            return extreme(
                amounts + [-amounts[0]] * (function == "Abs"), -1 if function == "Min" else 1
            )
        if function in ("pi", "E"):
            return in_floats(lambda: math.pi if function == "pi" else math.e)
        if function not in _FUNCTIONS:
            raise NoValue("it holds ∞" if function == "oo" else f"it uses {function}")
        return in_floats(_FUNCTIONS[function], *amounts)

    return value(node)
