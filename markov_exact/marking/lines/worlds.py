"""The sides of a statement worked out: with the true values, or with others in their place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from markov_exact.algebra.entries import ENTRY_TYPES, to_float
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE, Rational, RationalFunction, symbol, symbols_of
from markov_exact.algebra.values import parts_of
from markov_exact.marking.attempts import columns_of
from markov_exact.marking.lines.amounts import (
    LARGEST_MATRIX,
    NOTHING,
    UNIT,
    Amount,
    Identity,
    MatrixAmount,
    NoValue,
    Operand,
    aligned,
    evaluated,
    extreme,
    flat,
)
from markov_exact.marking.lines.excerpts import ANY_LETTER
from markov_exact.marking.lines.meanings import Located
from markov_exact.marking.lines.references import Reference
from markov_exact.marking.lines.statements import Side
from markov_exact.marking.lines.unknowns import Rule, Unknown, Unknowns, number_at
from markov_exact.marking.rounding import is_start
from markov_exact.marking.scope import Point
from markov_exact.notation.tree import Node, Number, typed_decimal

ROOT = "#root"  # the symbol for λ in a characteristic polynomial
Letter = tuple[str, tuple[str, ...]]  # one of the student's own, with its indices


class Unbound(NoValue):
    def __init__(self, reference: Reference) -> None:
        name = "what the table shows" if reference.letter == ANY_LETTER else reference.text
        is_general = re.search(r"[_(\[]\{?[a-z]'?(?:[-+,)|}\] ]|\Z)", name)
        super().__init__("it is a general formula" if is_general else f"{name} is not known")


def letter(reference: Reference) -> Letter:
    return (
        (reference.text, ())
        if reference.is_head
        else (reference.letter + reference.mark, reference.keys)
    )


@dataclass(frozen=True)
class World:
    """`meaning` gives what the placeholder of a reference stands for, and `value` each unknown.

    `letters` are the student's own. `order` is that in which they list the states. A vector may be
    `trimmed` to the states that are to be worked out. Numbers that are `mended` count as others.
    Decimals that the page has come to with no rounding are `exact`.
    """

    unknowns: Unknowns
    point: Point
    meaning: Callable[[str], Located | None]
    letters: Mapping[Letter, Side | Operand] = field(default_factory=dict)
    order: Sequence[Label] = ()
    trimmed: bool = False
    value: Callable[[Unknown], Amount | None] = lambda _: None
    mended: Mapping[Rational, Rational] = field(default_factory=dict)
    exact: frozenset[Rational] = frozenset()

    def gaps(self, left: Side, right: Side, relation: str = "=") -> Iterator[list[list[Amount]]]:
        """left - right, entry by entry, under each reading. Raises NoValue if there is none."""
        errors: list[NoValue] = []
        is_found = False
        for world in (self, replace(self, trimmed=True)):
            for trees in product(left.trees[:8], right.trees[:8]):
                try:
                    a, b = (
                        world.of(*own, relation == "≈")
                        for own in zip((left, right), trees, strict=True)
                    )
                    found = gaps(a, b, not (right if isinstance(a, MatrixAmount) else left).names)
                except NoValue as error:
                    errors.append(error)
                    continue
                is_found = True
                yield found
            if is_found or not errors or isinstance(errors[0], Unbound):
                break
        if not is_found:
            raise errors[0] if errors else NoValue("it could not be read")

    def of(self, side: Side, tree: Node | None = None, is_near: bool = False) -> Operand:
        if tree is None and not side.trees:
            raise NoValue("it could not be read")
        tree = tree or side.trees[0]
        if typed := typed_decimal(tree) or (tree if is_near and isinstance(tree, Number) else None):
            return replace(
                Amount.constant(self.mended.get(typed.value, typed.value), _unit(typed) / 2),
                typed=typed,
            )

        def name(placeholder: str) -> Operand:
            if placeholder not in side.arrays:
                return self._named(placeholder, side)
            rows = [
                [self.of(cell, None, is_near) for cell in row] for row in side.arrays[placeholder]
            ]
            if not all(isinstance(x, Amount) for row in rows for x in row):
                raise NoValue("it has a matrix in blocks")
            return MatrixAmount([[x for x in row if isinstance(x, Amount)] for row in rows])

        return evaluated(tree, name, self._number)

    def _number(self, typed: Number) -> Amount:
        """Within a formula, a decimal is exact if it is one of the model's, or has one digit."""
        x = self.mended.get(typed.value, typed.value)
        is_known = x in self.unknowns.data or x in self.exact
        if typed.places is None or is_known or max(typed.digits, typed.places) < 2:
            return Amount.constant(x)
        return Amount.constant(x, _unit(typed) / (1 if typed.places > 1 else 2))

    def _named(self, placeholder: str, side: Side) -> Operand:
        if (reference := side.scanner.references.get(placeholder)) is None:
            raise NoValue("it could not be read")
        unknowns, roots = self.unknowns, self.unknowns.roots
        if roots and reference.letter in roots.aliases:
            return Amount(symbol(ROOT))
        if roots and {*reference.arguments[-1:]} & {*roots.aliases}:
            return Amount(self.polynomial())
        if reference.symbol:
            meaning = unknowns.question.assumptions.let.get(
                reference.symbol, symbol(reference.symbol)
            )
            return Amount.constant(number_at(meaning, self.point))
        if (own := self.letters.get(letter(reference))) is not None:
            return self.of(own) if isinstance(own, Side) else own
        if located := self.meaning(placeholder):
            whole = self.whole(self.absolute(located))
            if reference.below == ("Σ",) and isinstance(whole, MatrixAmount):
                return sum(flat(whole.rows), NOTHING)
            return whole
        if reference.text in ("I", "Id"):
            return Identity(UNIT)
        if reference.text == "q" and "p" in self.point:
            return Amount.constant(1 - self.point["p"])
        raise Unbound(reference)

    def polynomial(self) -> RationalFunction:
        """The characteristic polynomial, in the symbol ROOT."""
        roots = self.unknowns.roots
        whole = self.unknowns.true(roots.name) if roots else None
        if not isinstance(whole, RationalFunction):
            raise NoValue("the eigenvalues are not known")
        found = substitute(
            whole, {name: self.point.get(name, symbol(ROOT)) for name in symbols_of(whole)}
        )
        assert isinstance(found, RationalFunction)
        return found

    def absolute(self, located: Located) -> Unknown:
        unknown, time = located.unknown, self.unknowns.time
        if located.is_relative and time:
            return unknown._replace(time=int(self.point[time]) + (unknown.time or 0))
        return unknown

    def entries(self, unknown: Unknown) -> list[list[Unknown]]:
        """The unknown itself, or all that lie under it, in rows."""
        value = self.unknowns.entry(unknown)
        if isinstance(value, Matrix) and len(value.labels) > 2 * LARGEST_MATRIX:
            raise NoValue("its matrices are too large")
        if isinstance(value, ENTRY_TYPES) or not (parts := parts_of(value)):
            return [[unknown]]
        rows, columns = (self._listed(axis) for axis in (list(parts), columns_of(value)))
        places = [[(s, t) for t in columns] for s in rows] if columns else [[(s,) for s in rows]]
        return [[unknown._replace(place=unknown.place + place) for place in row] for row in places]

    def _listed(self, labels: Sequence[Label] | None) -> list[Label]:
        own = list(labels or ())
        if self.trimmed and set(self.unknowns.free) <= set(own):
            own = [s for s in own if s in self.unknowns.free] or own
        return sorted(own, key=self.order.index) if set(own) <= set(self.order) else own

    def whole(self, unknown: Unknown) -> Operand:
        entries = self.entries(unknown)
        if entries == [[unknown]]:
            return self.entry(unknown)
        return MatrixAmount([[self.entry(x) for x in row] for row in entries])

    def entry(self, unknown: Unknown) -> Amount:
        if (own := self.value(unknown)) is not None:
            return own
        unknowns = self.unknowns
        x = unknowns.number(unknown, self.point)
        error = 1e-30 * (1 + abs(to_float(x))) if x.height_bits() > 120 else 0.0
        if not unknowns.is_variable(unknown.step) or unknowns.is_settled(unknown):
            return Amount.constant(x, error)
        return Amount(x, error, {unknown: ONE})

    def options(self, rule: Rule) -> list[Amount]:
        return [
            self.total(side.weights) + Amount.constant(number_at(side.constant, self.point))
            for side in rule.right
        ]

    def total(self, weights: Mapping[Unknown, RationalFunction | Rational]) -> Amount:
        terms = (
            Amount.constant(number_at(x, self.point)) * self.entry(u) for u, x in weights.items()
        )
        return sum(terms, NOTHING)

    def right(self, rule: Rule) -> Amount:
        options = self.options(rule)
        if rule.best in ("mean", "sum"):
            return sum(options, NOTHING) * Amount.constant(
                ONE / (len(options) if rule.best == "mean" else 1)
            )
        return extreme(options, -1 if rule.best == "min" else 1)


def _unit(typed: Number) -> float:
    return 10.0 ** -max(min(typed.places or 0, 200), -200)


def gaps(a: Operand, b: Operand, has_number: bool = False) -> list[list[Amount]]:
    """A number other than a typed 0 is set equal to a whole vector only if that is true."""
    left, right = aligned(a, b)
    found = [
        [_gap(x, y) for x, y in zip(*pair, strict=True)]
        for pair in zip(left.rows, right.rows, strict=True)
    ]
    if {type(a), type(b)} == {Amount, MatrixAmount} and left.shape != (1, 1):
        is_zero = has_number and not any(x.value for x in (a, b) if isinstance(x, Amount))
        if not is_zero and not all(map(holds, flat(found))):
            raise NoValue("it sets a number equal to a vector")
    return found


def _gap(x: Amount, y: Amount) -> Amount:
    """A decimal may be cut off."""
    gap = x - y
    for short, full in ((x.typed, y), (y.typed, x)):
        is_decimal = short and short.digits > 1 and isinstance(full.value, Rational)
        if short and is_decimal and is_start(short.value, short.places or 0, full.value):
            return replace(gap, error=max(gap.error, gap.size * 1.001))
    return gap


def holds(gap: Amount, relation: str = "=") -> bool:
    if not isinstance(gap.value, Rational):
        return False
    if not gap.value or gap.size <= gap.error * (1 + 1e-9):
        return True
    return relation[0] in "<>" and (gap.value > 0) == (relation[0] == ">")
