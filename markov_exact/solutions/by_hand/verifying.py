"""A check in numbers: an equation or a bound, brought to a size that a person would verify."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from markov_exact.algebra.closed_forms.expressions import Expression
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import ClosedForm, symbols_in
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import LimitError
from markov_exact.notation.labels import name_text
from markov_exact.solutions.blocks import Block, Heading, Paragraph, Relation, equation, say
from markov_exact.solutions.by_hand.checking import friendly_point
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import (
    Decimal,
    Expr,
    Name,
    Num,
    Operand,
    Operation,
    Product,
    Sum,
    expr,
    rewritten,
)

MOST_TERMS = 10
Point = Mapping[str, Rational]


def point_for(domain: Domain, entries: Any, at: Point) -> dict[str, Rational]:
    """`at`, with simple values for the other symbols of these entries."""
    if others := sorted({name for x in entries for name in symbols_in(x)} - at.keys()):
        return {**at, **friendly_point(Domain(c.at(at) for c in domain.given), others)}
    return dict(at)


def verifying(
    domain: Domain,
    words: Paragraph,
    *sides: Operand,
    relation: Relation = "=",
    at: Point | None = None,
) -> Iterator[Block]:
    """The check that `words` announce. The leaves of its sides are finite entries.

    Long formulas, and those in a bound, are checked at one point, which extends `at`. Long
    fractions and closed forms are checked in decimals, and a long sum ends in dots.
    """
    numbers: list[Any] = []

    def collect(leaf: Expr) -> Expr:
        numbers.append(leaf.value())
        return leaf

    trees = [rewritten(expr(side), collect) for side in sides]
    is_near = any(isinstance(x, ClosedForm) for x in numbers)
    is_kept = relation == "=" and not (at or is_near) and is_short(numbers, 28)
    point = {} if is_kept else point_for(domain, numbers, at or {})
    try:
        values = {x: _value(x, point) for x in numbers}
    except LimitError:  # a closed form with no case for this point
        return
    is_rounded = not is_short(values.values(), 14) and not any(map(symbols_in, values.values()))

    def number(leaf: Expr) -> Expr:
        x = values[leaf.value()]
        if isinstance(leaf, Name):
            return replace(leaf, known=x)
        return Decimal(x) if is_rounded and not is_short([x], 5) else Num(x)

    shown = [_shortened(rewritten(tree, number)) for tree in trees]
    if is_rounded and relation == "=":
        relation = "≈"
    put_in = [equation(Name(name_text(name), y), y) for name, y in point.items()]
    yield Heading("Check")
    yield say("{}{}:", words, say(". At {}", put_in) if point else ())
    yield replace(equation(*shown, relation=relation), is_near=is_near)


def _value(x: Any, point: Point) -> Any:
    if isinstance(x, Expression):
        return x.approximate(values=point)
    return x.approximate() if isinstance(x, ClosedForm) else substitute(x, point)


def _shortened(e: Expr) -> Expr:
    if not isinstance(e, Operation):
        return e
    if isinstance(e, Sum | Product) and len(e.parts) > MOST_TERMS:
        rest = Name("⋯", replace(e, parts=e.parts[3:]).value())
        e = replace(e, parts=(*e.parts[:3], rest))
    return replace(e, parts=tuple(map(_shortened, e.parts)))
