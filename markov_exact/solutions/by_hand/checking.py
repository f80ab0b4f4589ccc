"""The check: put the solution back into its equations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Rational, Scalar, symbols_of
from markov_exact.notation.labels import name_text
from markov_exact.solutions.blocks import Block, equation, equations, say
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Decimal, Expr, Name, Num, rewritten

_FRIENDLY = [Rational(*pair) for pair in ((1, 2), (1, 3), (1, 4), (2, 3), (1, 1), (2, 1), (3, 1))]
MOST_POINTS_TRIED = 100


def checking(x: Name, sides: Mapping[Label, Expr], domain: Domain) -> Iterator[Block]:
    """Each right side should give its x(label). All of up to three short ones are shown, else one.

    Long formulas are checked at one point, and long fractions in decimals.
    """
    numbers: list[Scalar] = [x.known[s] for s in sides]

    def collect(leaf: Expr) -> Expr:
        numbers.append(leaf.value())
        return leaf

    for side in sides.values():
        rewritten(side, collect)
    symbols = sorted({name for y in numbers for name in symbols_of(y)})
    point = friendly_point(domain, symbols) if symbols and not is_short(numbers, 28) else {}
    numbers = [substitute(y, point) for y in numbers]
    is_rounded = not is_short(numbers, 14) and not any(map(symbols_of, numbers))
    chosen = list(sides)[: 3 if len(sides) <= 3 and is_short(numbers, 12) else 1]

    def number(leaf: Expr) -> Expr:
        kind = Decimal if is_rounded and isinstance(leaf, Name) else Num
        return kind(substitute(leaf.value(), point))

    values = [equation(Name(name_text(name), y), y) for name, y in point.items()]
    yield say(
        f"Put the result into the equation{'s' * (len(chosen) > 1)} for {{}}{{}}:",
        [x.at(s) for s in chosen],
        say(", at {}", values) if point else (),
    )
    yield equations(
        equation(
            rewritten(sides[s], number),
            number(x.at(s)),
            Name(x.letter, substitute(x.known[s], point), (*x.args, s)),
            relation="≈" if is_rounded else "=",
        )
        for s in chosen
    )


def friendly_point(domain: Domain, symbols: Sequence[str]) -> dict[str, Rational]:
    """Values for the symbols that meet the conditions; simple ones if a short search finds any."""
    names = sorted(domain.symbols.union(symbols))
    rotations = (_FRIENDLY[i % 3 :] + _FRIENDLY[: i % 3] for i in range(len(names)))
    candidates = (dict(zip(names, values, strict=True)) for values in product(*rotations))
    for point in islice(candidates, MOST_POINTS_TRIED):
        if all(condition.at(point).holds() for condition in domain.conditions):
            return {name: point[name] for name in symbols}
    return {name: point[name] for point in domain.samples(1, symbols) for name in symbols}
