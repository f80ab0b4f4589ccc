"""Points at which two answers are seen to differ."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.entries import ClosedForm
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.reals.points import Real
from markov_exact.algebra.scalars import Rational, Scalar, symbol
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError
from markov_exact.marking.rounding import near
from markov_exact.notation.decimals import TEN
from markov_exact.notation.printing import Printer
from markov_exact.solutions.blocks import Paragraph, say
from markov_exact.solutions.document import Document

Same = Callable[[Value, Value], bool | None]
NOISE = TEN**-35  # relative, of a closed form that is worked out to 50 digits


class Witness(NamedTuple):
    """A point where two answers differ, with their values there."""

    point: Mapping[str, Real]
    found: Value
    due: Value
    is_exact: bool = True

    @property
    def where(self) -> Paragraph:
        """The point in words. A long fraction stands for a root on the edge of a region."""
        each = [
            say("{} ≈ {}", symbol(name), Printer().decimal(x, 6))
            if isinstance(x, Rational) and x.height_bits() > 24
            else say("{} = {}", symbol(name), x)
            for name, x in self.point.items()
        ]
        return say("{}", each)

    @property
    def text(self) -> str:
        return str(Document("", (self.where,), Printer())).strip()


class Sameness(NamedTuple):
    """`same` is None where neither equality nor a difference is shown.

    That is so too for an attempt that is right, but for a `missing` case. One that is the same
    may have been taken to hold only where a condition is `assumed`.
    """

    same: bool | None
    witness: Witness | None = None
    missing: tuple[Condition, ...] = ()
    assumed: tuple[Condition, ...] = ()


def alike(a: Value, b: Value) -> bool:
    """Tied actions may come in any order."""
    return bool(set(a) == set(b) if isinstance(a, list) and isinstance(b, list) else a == b)


def witness(
    x: Value, due: Value, points: Iterable[Mapping[str, Real]], same: Same = alike
) -> Witness | None:
    """The first of the points at which both have a value, and not the same."""
    for point in points:
        is_exact = not any(isinstance(y, ClosedForm) for y in (x, due, *point.values()))
        a, b = (_at(side, point, is_exact) for side in (x, due))
        if not is_exact and isinstance(a, Rational) and isinstance(b, Rational):
            a = b if abs(a - b) <= NOISE * (1 + abs(b)) else a
        if a is not None and b is not None and not same(a, b):
            return Witness(point, a, b, is_exact)
    return None


def _at(x: Value, point: Mapping[str, Real], is_exact: bool) -> Value:
    if not isinstance(x, Scalar | ClosedForm):
        return x
    if isinstance(x, ClosedForm) or not is_exact:
        return near(x, {name: z for name, y in point.items() if (z := near(y, {})) is not None})
    try:
        return substitute(x, {name: y for name, y in point.items() if isinstance(y, Scalar)})
    except (ZeroDivisionError, MarkovError):
        return None
