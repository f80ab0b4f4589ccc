"""Comparing formulas.

An algorithm that compares through a `SignOracle` runs unchanged on numbers, on a whole domain,
at one value of a symbol, or just beside that value.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.factors import factor
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.numerators import Integer
from markov_exact.algebra.reals.points import Point, compare
from markov_exact.algebra.reals.roots import sign_at, sign_beside
from markov_exact.algebra.reals.stretches import Stretch, first_root, stretch
from markov_exact.algebra.scalars import (
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    are_rational,
    symbols_of,
)
from markov_exact.algebra.univariate import IntegerPolynomial, as_scalar
from markov_exact.errors import UndecidedError, listed
from markov_exact.notation.labels import name_text
from markov_exact.notation.printing import Printer

LONGEST_FORMULA_IN_A_MESSAGE = 120


@dataclass
class SignOracle:
    """Signs throughout `domain`, except that the symbol `name` is at `point`.

    With `towards`, it is just beside that point, on the side of this other one.

    Without `ties`, a formula that is 0 only on an edge of the domain has the sign that it has
    inside. That is enough for a maximum, but not for the list of those that attain it.
    """

    domain: Domain
    ties: bool = True
    name: str | None = None
    point: Point = ZERO
    towards: Point | None = None
    relied_on: list[RationalFunction] = field(
        default_factory=list, compare=False
    )  # formulas in `name`
    compared: list[Any] = field(default_factory=list, compare=False)  # balls around polynomials

    @cached_property
    def side(self) -> int:
        return 0 if self.towards is None else compare(self.towards, self.point)

    @cached_property
    def _stretch(self) -> Stretch:
        ends = self.point, self.point if self.towards is None else self.towards
        return stretch(*ends[:: self.side or 1])

    def at(self, point: Point, towards: Point | None = None) -> SignOracle:
        return SignOracle(self.domain, self.ties, self.name, point, towards)

    def __reduce__(self) -> tuple[object, ...]:
        return SignOracle, (self.domain, self.ties, self.name, self.point, self.towards)

    def sign(self, x: Scalar | Integer | IntegerPolynomial) -> int:
        if self.name and isinstance(x, (Integer, IntegerPolynomial)):
            self.compared.append(ball := self._values(x))
            return (ball > 0) - (ball < 0) or self.sign(as_scalar(IntegerPolynomial(x), self.name))
        if not isinstance(x, RationalFunction):
            return (x > 0) - (x < 0)  # type: ignore[operator]
        if not (names := symbols_of(x)):
            return constant_sign(x)
        if names == {self.name}:
            return self._local_sign(x, *names)
        if self.name not in names and (settled := self.settled(x)):
            return settled
        constant, parts = factor(x)
        sign, unsettled = constant_sign(constant), []
        for part, count in parts:
            is_local = symbols_of(part) <= {self.name}
            found = self.sign(part) if is_local else self.settled(part ** (2 - count % 2))
            if found is None:
                unsettled.append(part)
            else:
                sign *= found ** abs(count)
        if sign and unsettled:
            raise self._undecided(unsettled)
        return sign

    def _values(self, x: Integer | IntegerPolynomial) -> Any:
        return self._stretch.values(IntegerPolynomial(x) if isinstance(x, Integer) else x)

    def withstands(self, errors: Iterable[Integer | IntegerPolynomial], times: int) -> bool:
        """Whether each polynomial that was compared exceeds so many times each error, in size."""
        if any(0 in ball for ball in self.compared):
            return False
        least = min(ball.abs_lower() for ball in self.compared)
        return all(times * abs(self._values(x)) < least for x in errors)

    def _local_sign(self, x: RationalFunction, name: str) -> int:
        if not self.side and not isinstance(self.point, Infinity):
            return sign_at(x, name, self.point)
        self.relied_on.append(x)
        return sign_beside(x, name, self.point, self.side)

    def settled(self, x: Scalar) -> int | None:
        signs = {sign for sign in self.domain.signs(x) if sign or self.ties}
        return signs.pop() if len(signs) == 1 else None

    def _undecided(self, parts: list[RationalFunction]) -> UndecidedError:
        names = sorted(frozenset().union(*map(symbols_of, parts)))
        texts = " and of ".join(map(Printer(self.domain).text, parts))
        shown = listed(map(name_text, names))
        if len(texts) > LONGEST_FORMULA_IN_A_MESSAGE:
            texts = f"a long formula in {shown}"
        return UndecidedError(
            f"Which is best depends on the sign of {texts}. Add that sign to `assume`, or give "
            f"{'a value to' if len(names) == 1 else 'values to some of'} {shown}.",
            found=names,
        )

    def compare(self, a: Scalar | Infinity, b: Scalar | Infinity) -> int:
        """The sign of a - b. Equal infinities tie."""
        if (
            not self.name
            and isinstance(a, (Rational, Integer))
            and isinstance(b, (Rational, Integer))
        ):
            return (a > b) - (a < b)
        if isinstance(a, Infinity) or isinstance(b, Infinity):
            return compare(*(x if isinstance(x, Infinity) else ZERO for x in (a, b)))
        return self.sign(a - b)

    def best(
        self, amounts: Mapping[Label, Scalar | Infinity], minimize: bool = False
    ) -> list[Label]:
        """Every label with the best amount. How the others rank among themselves may stay open."""
        sense, (first, *rest) = -1 if minimize else 1, amounts
        leaders, doubts = [first], []

        def challenge(label: Label) -> None:
            sign = sense * self.compare(amounts[label], amounts[leaders[0]])
            if sign > 0:
                leaders.clear()
            if sign >= 0:
                leaders.append(label)

        for label in rest:
            try:
                challenge(label)
            except UndecidedError:
                doubts.append(label)
        for label in doubts:
            challenge(label)
        return [label for label in amounts if label in leaders] if doubts else leaders

    def extreme(self, amounts: Sequence[Scalar], minimize: bool = False) -> Scalar:
        if len(amounts) == 1:
            return amounts[0]
        if are_rational(amounts):
            return (min if minimize else max)(cast(Sequence[Rational], amounts))
        by_place: dict[Label, Scalar] = dict(enumerate(amounts))
        return by_place[self.best(by_place, minimize)[0]]

    def forget(self) -> None:
        """The comparisons so far only led the way; the result rests on those that follow."""
        self.relied_on.clear()

    def turning_point(self) -> Point:
        """The first point on the way at which a sign that was relied on may change."""
        return first_root(self.relied_on, str(self.name), self.point, cast(Point, self.towards))
