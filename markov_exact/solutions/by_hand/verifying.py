"""A check in numbers: an equation or a bound, brought to a size that a person would verify.

Long formulas are checked at one point, and long fractions in decimals.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice, product

from markov_exact.algebra.closed_forms.expressions import Expression
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import ClosedForm, Entry, Infinity, symbols_in
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import LimitError
from markov_exact.notation.labels import name_text
from markov_exact.notation.tree import Exact, Node, Operand, as_node
from markov_exact.solutions.blocks import (
    Equation,
    Heading,
    Paragraph,
    Relation,
    Steps,
    equation,
    say,
)
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.expressions import Decimal, Name, leaves_of, rewritten, value_of

MAX_POINTS_TRIED = 100
_FRIENDLY = [Rational(*pair) for pair in ((1, 2), (1, 3), (1, 4), (2, 3), (1, 1), (2, 1), (3, 1))]
Point = Mapping[str, Rational]


def point_for(domain: Domain, entries: Iterable[Entry], at: Point) -> Point:
    """`at`, with values for the other symbols of these entries: simple ones, if any are found."""
    others = sorted({name for x in entries for name in symbols_in(x)} - at.keys())
    if not others:
        return at
    domain = Domain(c.at(at) for c in domain.given) if at else domain
    names = sorted(domain.symbols.union(others))
    rotations = (_FRIENDLY[i % 3 :] + _FRIENDLY[: i % 3] for i in range(len(names)))
    candidates = (dict(zip(names, values, strict=True)) for values in product(*rotations))
    for point in islice(candidates, MAX_POINTS_TRIED):
        if all(condition.at(point).holds() for condition in domain.conditions):
            return {**at, **{name: point[name] for name in others}}
    return {**at, **{name: point[name] for point in domain.samples(1, others) for name in others}}


def _stated(point: Point) -> list[Equation]:
    return [equation(Name(name_text(name), y), y) for name, y in point.items()]


def _needs_rounding(numbers: list[Entry]) -> bool:
    """Integers are written in full, however long."""
    fractions = [x for x in numbers if not (isinstance(x, Rational) and x.q == 1)]
    return not is_short(fractions, 14) and not any(map(symbols_in, numbers))


def putting_back(x: Name, s: Label, side: Node, domain: Domain) -> Steps:
    """The check that the right side of one equation gives its x(s)."""
    numbers = [x.known[s], *leaves_of(side)]
    point = {} if is_short(numbers, 28) else point_for(domain, numbers, {})
    is_rounded = _needs_rounding([substitute(y, point) for y in numbers])

    def number(leaf: Node) -> Node:
        kind = Decimal if is_rounded and isinstance(leaf, Name) else Exact
        return kind(substitute(value_of(leaf), point))

    yield Heading("Check")
    yield say("In the equation for {}{}:", x.at(s), say(", at {}", _stated(point)) if point else ())
    yield equation(
        shortened(rewritten(side, number)), number(x.at(s)), relation="≈" if is_rounded else "="
    )


def verifying(
    domain: Domain,
    words: Paragraph,
    *sides: Operand,
    relation: Relation = "=",
    at: Point | None = None,
) -> Steps:
    """The check that `words` announce. The leaves of its sides are finite entries.

    Formulas in a bound are checked at a point too, which extends `at`.
    """
    trees = list(map(as_node, sides))
    numbers = list(leaves_of(*trees))
    is_near = any(isinstance(x, ClosedForm) for x in numbers)
    is_kept = relation == "=" and not (at or is_near) and is_short(numbers, 28)
    point = {} if is_kept else point_for(domain, numbers, at or {})
    try:
        values = [_value(x, point) for x in numbers]
    except LimitError:  # a closed form with no case for this point
        return
    is_rounded, in_turn = _needs_rounding(values), iter(values)

    def number(leaf: Node) -> Node:
        x = next(in_turn)
        if isinstance(leaf, Name):
            return replace(leaf, known=x)
        return Decimal(x) if is_rounded and not is_short([x], 5) else Exact(x)

    shown = [shortened(rewritten(tree, number)) for tree in trees]
    if is_rounded and relation == "=":
        relation = "≈"

    yield Heading("Check")
    yield say("{}{}:", words, say(". At {}", _stated(point)) if point else ())
    yield replace(equation(*shown, relation=relation), is_near=is_near)


def _value(x: Entry, point: Point) -> Entry:
    if isinstance(x, Expression):
        return x.approximate(values=point)
    if isinstance(x, ClosedForm):
        return x.approximate()
    return x if isinstance(x, Infinity) else substitute(x, point)
