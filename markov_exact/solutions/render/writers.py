"""Expressions as strings: what text and LaTeX share, which is where the parentheses go."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, partial
from itertools import groupby

from markov_exact.algebra.entries import ClosedForm, Infinity
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Rational
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import Form, Printer
from markov_exact.solutions.blocks import Augmented, Conditions, Equation, Maths, Strong, Text
from markov_exact.solutions.expressions import (
    Array,
    Call,
    Decimal,
    Expr,
    MatrixProduct,
    Name,
    Negative,
    Num,
    Power,
    Product,
    Quotient,
    Sum,
    Verbatim,
)
from markov_exact.solutions.settings import DIGITS, Notation


class Binding(IntEnum):
    """How tightly the outermost operation of an expression holds."""

    SUM = 0
    SIGN = 1
    FRACTION = 2
    PRODUCT = 3
    ATOM = 4


@dataclass(frozen=True)
class Nicknamed(Num):
    """A long number that is written as `short`, and still has a decimal."""

    short: Expr


def _is_a_cell(args: Sequence[Label]) -> bool:
    """Whether the one argument brings its own parentheses, as in V(1, 4)."""
    return len(args) == 1 and bool(re.fullmatch(r"\([^()]*,[^()]*\)", label_text(args[0])))


class Writer(ABC):
    form: Form
    bare_factor: Binding  # the loosest factor of a product that needs no parentheses
    page: float  # the width of a line, in the unit of `width`

    def __init__(self, printer: Printer, notation: Notation) -> None:
        self.printer, self.notation = printer, notation
        self._number = cache(partial(printer.write, form=self.form))  # fitting writes each often

    def write(self, e: Expr) -> str:
        match e:
            case Nicknamed(_, short):
                return self.write(short)
            case Decimal(x) if not (isinstance(x, Rational) and x.q == 1):
                return self.printer.decimal(x, self.printer.digits or DIGITS, self.form)
            case Verbatim(x):
                return Printer(self.printer.domain).write(x, self.form)
            case Num(x):
                return self._number(x)
            case Name(letter, _, args):
                inside = ", ".join(map(self.label, args))
                is_bare = not (args and letter) or _is_a_cell(args)
                return self.maths(Maths(letter)) + (inside if is_bare else f"({inside})")
            case Negative(part):
                return self.join("-", self.held(part, Binding.FRACTION))
            case Sum(parts):
                return self.join(self.write(parts[0]), *self._later_terms(parts[1:]))
            case Product(parts):
                return self._product(parts)
            case MatrixProduct(parts):
                return self._product(parts[::-1] if self.notation.by_columns else parts)
            case Quotient(parts):
                return self.fraction(*parts)
            case Power(part, exponent):
                raised = isinstance(part, Name) and "^" in part.letter and not part.args
                base = self.parenthesised(self.write(part)) if raised else self.held(part)
                return self.power(base, exponent)
            case Call(parts, name):
                listed = [piece for part in parts for piece in (", ", self.write(part))][1:]
                return self.join(self.maths(Maths(name)), self.parenthesised(self.join(*listed)))
            case Array():
                return self._array(self.oriented(e))
        raise TypeError(f"no way to write {e!r}")

    def oriented(self, e: Array) -> Array:
        return e.transposed if self.notation.by_columns and not e.fixed else e

    def held(self, e: Expr, least: Binding = Binding.ATOM) -> str:
        """e, in parentheses unless it holds at least so tightly."""
        text = self.write(e)
        return text if self.binding(e) >= least else self.parenthesised(text)

    def binding(self, e: Expr) -> Binding:
        match e:
            case Nicknamed(_, short):
                return self.binding(short)
            case Decimal():
                return Binding.SIGN if self.write(e)[0] == "-" else Binding.ATOM
            case Num(Infinity(sign)):
                return Binding.ATOM if sign > 0 else Binding.SIGN
            case Num(Rational() as x):
                return Binding.SIGN if x < 0 else Binding.ATOM if x.q == 1 else Binding.FRACTION
            case Num(x):
                if isinstance(x, ClosedForm | Infinity) or (shape := self.printer.shape(x)).is_sum:
                    return Binding.SUM
                above, below = self.printer.spelling("plain", x).sides(shape)
                if shape.lead.coefficient < 0 or below:
                    return Binding.SIGN if shape.lead.coefficient < 0 else Binding.FRACTION
                return (
                    Binding.ATOM if above[0].isidentifier() and not above[1:] else Binding.PRODUCT
                )
            case Sum():
                return Binding.SUM
            case Negative():
                return Binding.SIGN
            case Product() if self._without_sign(e) is not None:
                return Binding.SIGN
            case Quotient():
                return Binding.FRACTION
            case Product() | MatrixProduct() | Power():
                return Binding.PRODUCT
        return Binding.ATOM

    def _later_terms(self, terms: Sequence[Expr]) -> Iterator[str]:
        for term in terms:
            if (positive := self._without_sign(term)) is not None:
                yield from (" - ", self.held(positive, Binding.FRACTION))
            else:
                yield from (" + ", self.held(term, Binding.FRACTION))

    def _without_sign(self, e: Expr) -> Expr | None:
        match e:
            case Nicknamed():
                return None
            case Negative(part):
                return part
            case Num(x) if self.binding(e) == Binding.SIGN and not isinstance(x, ClosedForm):
                return replace(e, x=-x)
            case Product((first, *rest)) if (positive := self._without_sign(first)) is not None:
                if all(self.binding(part) != Binding.SIGN for part in rest):  # not (-1)(-2)
                    return Product((positive, *rest))
        return None

    def _product(self, factors: Sequence[Expr]) -> str:
        if (positive := self._without_sign(Product(tuple(factors)))) is not None:
            return self.join("-", self.write(positive))
        pieces = [self.held(factors[0], self.bare_factor)]
        for factor in factors[1:]:
            lead = factor.parts[0] if isinstance(factor, Product) else factor
            lead = lead.part if isinstance(lead, Power) else lead
            lead = lead.short if isinstance(lead, Nicknamed) else lead
            numbers = isinstance(lead, Num | Quotient) and self.binding(factor) > Binding.SIGN
            text = self.held(factor, self.bare_factor)
            pieces += [self.joint(pieces[-1], text, numbers), text]
        return self.join(*pieces)

    def _array(self, e: Array) -> str:
        cells = [[self.write(cell) for cell in line] for line in e.cells]
        if not e.labelled:
            return self.bracketed(cells)
        if e.labels is not None:
            cells = [[self.label(s), *line] for s, line in zip(e.labels, cells, strict=True)]
        if e.columns is not None:
            cells.insert(0, [""] * (e.labels is not None) + [self.label(t) for t in e.columns])
        return self.labelled(cells, e.labels is not None, e.columns is not None)

    def augmented(self, step: Augmented) -> str:
        cells = [
            [self.write(Num(M[s, t])) for M in (step.A, step.B) for t in M.columns]
            for s in step.A.labels
        ]
        return self.bracketed(cells, bar=len(step.A.columns))

    def sides(self, equation: Equation) -> list[str]:
        """The first side, then each later one with its relation."""
        first, *rest = (text for text, _ in groupby(map(self.write, equation.sides)))
        relation = self.maths(Maths(equation.relation))
        sides = [first, *(self.join(relation, " ", side) for side in rest)]
        if equation.decimal and isinstance(last := equation.sides[-1], Num):
            sides += filter(None, [self.printer.beside(last.x, self.form)])
        return sides

    def inline(self, part: Maths | Expr | Equation | Conditions) -> list[str]:
        """The formulas of one part of a sentence, which commas separate."""
        if isinstance(part, Conditions):
            return self.printer.condition_chains(part.conditions, self.form)
        if isinstance(part, Equation):
            return [" ".join(self.sides(part))]
        return [self.maths(part) if isinstance(part, Maths) else self.write(part)]

    def join(self, *pieces: str) -> str:
        return "".join(pieces)

    def note(self, text: Text) -> str:
        """Words and formulas as one formula."""
        return "".join(
            self.label(part if isinstance(part, str) else part.words)
            if isinstance(part, str | Strong)
            else ", ".join(self.inline(part))
            for part in text
        )

    def text_width(self, text: Text) -> float:
        return self.width(self.note(text))

    @abstractmethod
    def label(self, label: Label) -> str: ...
    @abstractmethod
    def maths(self, formula: Maths) -> str: ...
    @abstractmethod
    def parenthesised(self, text: str) -> str: ...
    @abstractmethod
    def power(self, base: str, exponent: int) -> str: ...
    @abstractmethod
    def fraction(self, above: Expr, below: Expr) -> str: ...

    @abstractmethod
    def joint(self, left: str, right: str, numbers: bool) -> str:
        """What stands between two factors; `numbers` would run together without a dot."""

    @abstractmethod
    def bracketed(self, cells: list[list[str]], bar: int | None = None) -> str: ...
    @abstractmethod
    def labelled(self, rows: list[list[str]], has_labels: bool, has_header: bool) -> str:
        """An array whose first column may hold labels, and whose first row may."""

    @abstractmethod
    def width(self, text: str) -> float: ...
    @abstractmethod
    def pieces(self, text: str) -> list[str]:
        """The text cut wherever a line may break."""
