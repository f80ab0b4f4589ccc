"""The set of values that the symbols may take."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from markov_exact.algebra.conditions import NEVER, Condition
from markov_exact.algebra.domains.constraints import Constraints
from markov_exact.algebra.domains.restating import analysed, restated
from markov_exact.algebra.domains.sampling import sample_points
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.algebra.signs import Signs
from markov_exact.errors import MarkovError

SMALL_VALUE = Rational(1, 16)


class Domain:
    """The values of the symbols that satisfy some conditions. Nothing is analysed until asked.

    >>> from markov_exact.algebra.scalars import symbol
    >>> p = symbol("p")
    >>> domain = Domain(Condition(x, ">") for x in (p**2, 2 * p * (1 - p), (1 - p) ** 2))
    >>> domain.conditions == (Condition(p, ">"), Condition(1 - p, ">"))
    True
    >>> domain.sign(p - 2), domain.sign(1 - 2 * p)
    (-1, None)
    """

    def __init__(self, conditions: Iterable[Condition] = ()) -> None:
        self.given = tuple(conditions)

    @cached_property
    def _distinct(self) -> dict[Condition, None]:
        return dict.fromkeys(self.given)

    @cached_property
    def _region(self) -> Constraints:
        return analysed(self._distinct)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(name for condition in self.given for name in condition.symbols)

    def assuming(self, conditions: Iterable[Condition]) -> Domain:
        more = tuple(conditions)
        return Domain(self.given + more) if more else self

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """The same set in few and simple conditions; a false one if it is known to be empty."""
        return (NEVER,) if self._region.is_empty else restated(self._region)

    def signs(self, x: Scalar) -> Signs:
        """Every sign that x takes on the domain, and perhaps more. A pole has no sign."""
        return self._region.signs(x)

    def sign(self, x: Scalar) -> int | None:
        """The sign of x, if it is proved to have the same one throughout."""
        signs = self.signs(x)
        return min(signs) if len(signs) == 1 else None

    def is_empty(self) -> bool:
        """True only if the conditions are proved to contradict each other."""
        return not self._has_plain_point and self._region.is_empty

    @cached_property
    def _has_plain_point(self) -> bool:
        """Most models hold where every symbol is small, which is far quicker to try."""
        point = dict.fromkeys(self.symbols, SMALL_VALUE)
        try:
            return all(condition.at(point).holds() for condition in self.given)
        except MarkovError:  # such as an exponent with too many digits
            return False

    def intervals(self, name: str) -> list[Interval]:
        """The range of one symbol.

        It may be too wide if a condition is neither linear nor a rational function of one symbol.
        """
        return [] if self._region.is_empty else list(self._region.intervals(name))

    def samples(
        self, count: int, symbols: Iterable[str] = (), seed: int = 0
    ) -> list[dict[str, Rational]]:
        """Up to `count` different points inside, with values for `symbols` too."""
        return sample_points(self._region, sorted(self.symbols.union(symbols)), count, seed)

    def __eq__(self, other: object) -> bool:
        return self._distinct == other._distinct if isinstance(other, Domain) else NotImplemented

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self._distinct))

    def __reduce__(self) -> tuple[object, ...]:
        return Domain, (self.given,)  # without what is cached

    def __repr__(self) -> str:
        return f"Domain({list(self.given)})"
