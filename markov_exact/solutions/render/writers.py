"""What solutions add to the printers of text and LaTeX alike: names, matrices and equations."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise

from markov_exact.algebra.entries import Entry, Infinity
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Rational
from markov_exact.notation.boards import arrow_of
from markov_exact.notation.decimals import rounded, without_end_zeros
from markov_exact.notation.labels import label_text
from markov_exact.notation.printers import ATOM, POWER, SIGN, Printed, TreePrinter
from markov_exact.notation.printing import Printer
from markov_exact.notation.tree import Exact, MatrixProduct, Node, Power, Product, Sum
from markov_exact.solutions.blocks import (
    Augmented,
    Conditions,
    Equation,
    Formula,
    Inline,
    Maths,
    Strong,
    Text,
)
from markov_exact.solutions.expressions import Applied, Array, Decimal, Name, Verbatim, numbers_in
from markov_exact.solutions.settings import DIGITS, Notation, is_short_label

# As shares of the page.
WIDEST_CHOICE = 0.6
WIDEST_STACKED = 0.75
MAX_SHARED = 10_000
_ACTION = re.compile(r'("[^"]*")|(?<![A-Za-z])a(?![A-Za-z])')  # outside quoted words
_ENTRY = re.compile(
    r"(?<![A-Za-z_^{])([^\W\d_](?:\^\{?\w+\}?)?′?)\(([ijlstu]|[ijklstu], [ijklstu])\)"
)


@dataclass(frozen=True)
class Nicknamed(Exact):
    """A long number that is written as `short`, and still has a decimal."""

    short: Node


def _opens_with_a_number(e: Node) -> bool:
    if isinstance(e, Nicknamed):
        return _opens_with_a_number(e.short)
    if isinstance(e, Product):
        return bool(e.denominator) or _opens_with_a_number(e.numerator[0])
    return _opens_with_a_number(e.base) if isinstance(e, Power) else isinstance(e, Exact)


@lru_cache(maxsize=16)
def _pieces_of(kind: type[Writer], notation: Notation, decimals: bool) -> dict[object, Printed]:
    """Fractions, names and general formulas look the same in any model, so writers share them."""
    return {}


class Writer(TreePrinter, ABC):
    colon: str
    page: float  # the width of a line, in the unit of `width`

    def __init__(self, printer: Printer, notation: Notation) -> None:
        super().__init__()
        if notation.numbers == "decimals":
            printer = replace(printer, decimals=True)
        self.printer, self.notation = printer, notation
        self.shared = _pieces_of(type(self), notation, printer.decimals)
        if len(self.shared) > MAX_SHARED:
            self.shared.clear()
        self._has_rounded = False  # any number so far
        self._formulas: dict[Entry, Printed] = {}
        self._printed: dict[int, tuple[Node, Printed]] = {}  # the node keeps its id its own

    def print(self, x: Node) -> Printed:
        """Fitting writes each node often, and hashing one takes as long as writing it."""
        if known := self._printed.get(id(x)):
            return known[1]
        key: object = None
        if type(x) is Name:
            key = x.letter, x.args, repr(x.args), *map(type, x.args)  # (0, 1) equals (False, True)
        elif type(x) is Exact and type(x.value) is Rational and x.value.height_bits() < 64:
            key = str(x.value)
        if key is None:
            printed = self._print(x)
        else:
            printed = self.shared.get(key) or self.shared.setdefault(key, self._print(x))
        self._printed[id(x)] = x, printed
        return printed

    def _print(self, x: Node) -> Printed:
        match x:
            case Product() | Sum():
                pass
            case Nicknamed():
                return self.print(x.short)
            case Decimal(value) if not (isinstance(value, Rational) and value.q == 1):
                return self._decimal(x)
            case Verbatim(value):
                return Printer(self.printer.domain).print(value, self.form)
            case Exact(value):
                if value not in self._formulas:
                    self._formulas[value] = self.printer.print(value, self.form)
                return self._formulas[value]
            case Name():
                return self._name(x.letter, x.args)
            case Applied() if x.labels:
                return Printed(self._labelled_arguments(x), POWER)
            case MatrixProduct():
                return self.product(x, x.factors[::-1] if self.notation.by_columns else x.factors)
            case Array():
                return Printed(self._array(self.oriented(x)))
        return super().print(x)

    def _name(self, letter: str, args: Sequence[Label]) -> Printed:
        if (
            args
            and all(map(is_short_label, args))
            and (stem := self._before_subscripts(letter, len(args)))
        ):
            joint = "," * any(len(label_text(s)) > 1 for s in args)
            return Printed(
                self.subscripted(self.markup(stem), args, joint), POWER if "^" in stem else ATOM
            )
        inside = ", ".join(map(self.label, args))
        # One argument may bring its own parentheses, as in V(1, 4).
        is_cell = len(args) == 1 and re.fullmatch(r"\([^()]*,[^()]*\)", label_text(args[0]))
        is_bare = not (args and letter) or is_cell
        text = self.markup(
            self.notation.respelt(letter + "(s, a)" * (len(args) == 2)).removesuffix("(s, a)")
        )
        text += inside if is_bare else f"({inside})"
        return Printed(text, POWER if "^" in letter and not args else ATOM)

    def _labelled_arguments(self, x: Applied) -> str:
        """max(slow: 1 + 2, fast: 3); under one another, where they are long."""
        names = [self._action(a) + self.colon for a in x.labels]
        rows = [[name, self.write(part)] for name, part in zip(names, x.arguments, strict=True)]
        widths = [sum(map(self.width, row)) / self.page for row in rows]
        if sum(widths) > WIDEST_CHOICE and max(widths) < WIDEST_STACKED:
            return self.join(self.functions.get(x.function, x.function), self.stacked(rows))
        return self.call(x.function, [Printed(self.join(name, " ", text)) for name, text in rows])

    def _action(self, a: Label) -> str:
        """A number alone could be taken for a value."""
        is_number = label_text(a).lstrip("-").isdigit()
        return f"{self.notation.action} = " * is_number + self.label(arrow_of(a) or a)

    def _before_subscripts(self, letter: str, count: int) -> str | None:
        """p for an entry of P, and p⁽²⁾ for one of P²; None for a letter that takes none."""
        n = self.notation
        found = re.fullmatch(r"([^\W\d_])(?:\^\{?(\w+)\}?)?(′?)", letter)
        if n.entries != "subscripts" or not found:
            return None
        if found[1] == "P" and found[2] != "π":
            power = f"({found[2]})" if n.transition != "P" else found[2]
            return n.transition + f"^{{{power}}}" * bool(found[2]) + found[3]
        return n.generator.lower() if (letter, count) == ("G", 2) else n.respelt(letter)

    def maths(self, formula: Maths) -> str:
        """A general formula, in the notation of the course unless it brings its own LaTeX."""
        if formula.latex is not None:
            return formula.latex if self.form == "latex" else self.markup(formula.source)
        if (key := (formula.source,)) not in self.shared:
            self.shared[key] = Printed(self._in_the_notation(formula.source))
        return self.shared[key].text

    def _in_the_notation(self, source: str) -> str:
        def entry(found: re.Match[str]) -> str:
            stem = self._before_subscripts(found[1], 1 + found[2].count(","))
            is_time = found[2] == "t" and not re.search(r"\bs\b|π", source)
            return (
                f"\0{stem}_{{{found[2].replace(', ', '')}}}\0" if stem and not is_time else found[0]
            )

        renamed = _ACTION.sub(lambda found: found[1] or self.notation.action, source)
        pieces = _ENTRY.sub(entry, renamed.replace("_s′", "_{s′}")).split("\0")
        return self.markup(
            "".join(p if k % 2 else self.notation.respelt(p) for k, p in enumerate(pieces))
        )

    def _places(self, x: Decimal) -> int:
        return (self.printer.digits or DIGITS) + x.guard_digits

    def _is_rounded(self, side: Node) -> bool:
        return any(
            isinstance(x, Decimal)
            and not isinstance(x.value, Infinity)
            and not (isinstance(x.value, Rational) and rounded(x.value, self._places(x))[2])
            for x in numbers_in(side)
        )

    def _decimal(self, x: Decimal) -> Printed:
        text = self.printer.decimal(x.value, self._places(x), self.form)
        if self._is_rounded(x):
            self._has_rounded = True
        else:
            text = without_end_zeros(text)
        return self.negative(Printed(text[1:])) if text[0] == "-" else Printed(text)

    def joints(self, whole: Node, factors: Sequence[Node], texts: list[str]) -> Iterable[str]:
        """A number that has been put in follows a dot, unless brackets set it off."""
        for factor, left, right in zip(factors[1:], texts[:-1], texts[1:], strict=True):
            is_number = _opens_with_a_number(factor) and self.print(factor).precedence > SIGN
            yield self.joint(left, right, is_number)

    def oriented(self, e: Array) -> Array:
        return e.transposed if self.notation.by_columns and not e.fixed else e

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
            [self.write(Exact(M[s, t])) for M in (step.A, step.B) for t in M.columns]
            for s in step.A.labels
        ]
        return self.bracketed(cells, bar=len(step.A.columns))

    def sides(self, equation: Equation) -> list[str]:
        """The first side, then each later one with its relation."""
        kept = [(text, next(run)) for text, run in groupby(equation.sides, self.write)]
        sides, may_be_near = [kept[0][0]], self._has_rounded and equation.relation == "="
        for (_, before), (text, side) in pairwise(kept):
            is_near = may_be_near and (self._is_rounded(before) or self._is_rounded(side))
            sides.append(self.join(self.markup("≈" if is_near else equation.relation), " ", text))
        if equation.decimal and isinstance(last := equation.sides[-1], Exact):
            printer = (
                replace(self.printer, decimals=False) if type(last) is Verbatim else self.printer
            )
            sides += filter(None, [printer.beside(last.value, self.form)])
        return sides

    def inline(self, part: Formula) -> list[str]:
        """The formulas of one part of a sentence, which commas separate."""
        if isinstance(part, Conditions):
            return self.printer.condition_chains(part.conditions, self.form)
        if isinstance(part, Equation):
            return [" ".join(self.sides(part))]
        return [self.maths(part) if isinstance(part, Maths) else self.write(part)]

    def note(self, text: Text) -> str:
        """Words and formulas as one formula."""
        return "".join([self._in_a_note(part) for part in text])

    def _in_a_note(self, part: Inline) -> str:
        if isinstance(part, str):
            return self.label(part)
        return self.label(part.words) if isinstance(part, Strong) else ", ".join(self.inline(part))

    def in_a_cell(self, text: str, width: float) -> str:
        """A line of a grid, with that width where the format can give it one."""
        return f"{{{text}}}"

    def text_width(self, text: Text) -> float:
        return self.width(self.note(text)) if text else 0

    @abstractmethod
    def label(self, label: Label, /) -> str: ...
    @abstractmethod
    def markup(self, source: str) -> str: ...
    @abstractmethod
    def subscripted(self, letter: str, labels: Sequence[Label], joint: str) -> str: ...

    @abstractmethod
    def joint(self, left: str, right: str, numbers: bool) -> str:
        """What stands between two factors; `numbers` would run together without a dot."""

    @abstractmethod
    def bracketed(self, cells: list[list[str]], bar: int | None = None) -> str: ...
    @abstractmethod
    def stacked(self, rows: list[list[str]]) -> str: ...
    @abstractmethod
    def labelled(self, rows: list[list[str]], has_labels: bool, has_header: bool) -> str:
        """An array whose first column may hold labels, and whose first row may."""

    @abstractmethod
    def width(self, text: str, /) -> float: ...
    @abstractmethod
    def pieces(self, text: str, /) -> list[str]:
        """The text cut wherever a line may break."""
