"""Linear bounds on a few integers, decided by eliminating one after another (Fourier–Motzkin)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple

from markov_exact.algebra.scalars import ZERO, Rational, Scalar, symbol, symbols_of, terms, total


class Bound(NamedTuple):
    """constant + Σ slope · name ≥ 0, with coprime slopes."""

    slopes: tuple[tuple[str, int], ...]
    constant: int

    @staticmethod
    def of(form: Scalar) -> Bound:
        """The bound that holds at the same integers as form ≥ 0."""
        parts = {"".join(g.name for g in powers): c for c, powers in terms(form)}
        scale = lcm(*(int(c.q) for c in parts.values()))
        return _reduced({name: int(c * scale) for name, c in parts.items()})

    @property
    def opposite(self) -> Bound:
        return Bound(tuple((name, -c) for name, c in self.slopes), -self.constant - 1)

    def raised(self, k: int) -> Bound:
        """The bound that its form is k or more."""
        return Bound(self.slopes, self.constant - k)

    @property
    def form(self) -> Scalar:
        return total([ZERO + self.constant, *(c * symbol(name) for name, c in self.slopes)])


def _reduced(parts: Mapping[str, int]) -> Bound:
    slopes = sorted((name, c) for name, c in parts.items() if name and c)
    divisor = gcd(*(c for _, c in slopes)) or 1
    return Bound(tuple((name, c // divisor) for name, c in slopes), parts.get("", 0) // divisor)


@lru_cache(maxsize=2**14)
def contradict(bounds: frozenset[Bound]) -> bool:
    """True only if no integers meet them all."""
    if any(not bound.slopes and bound.constant < 0 for bound in bounds):
        return True
    if not (name := min((name for bound in bounds for name, _ in bound.slopes), default="")):
        return False
    rows = [(dict(bound.slopes) | {"": bound.constant}, bound) for bound in bounds]
    joined = (
        _reduced({n: a.get(n, 0) * -b[name] + b.get(n, 0) * a[name] for n in a | b})
        for a, _ in rows
        if a.get(name, 0) > 0
        for b, _ in rows
        if b.get(name, 0) < 0
    )
    return contradict(frozenset([*joined, *(bound for row, bound in rows if name not in row)]))


def is_linear(x: Scalar, names: Iterable[str]) -> bool:
    """Whether x is a sum of rational multiples of 1 and of these symbols."""
    return isinstance(x, Rational) or (x.is_linear and symbols_of(x) <= set(names))


def is_integer(x: Scalar, names: Iterable[str]) -> bool:
    """Whether x is an integer wherever these symbols are."""
    return is_linear(x, names) and all(c.q == 1 for c, _ in terms(x))


def offset(x: Scalar) -> int | None:
    """x as an int, if it is one."""
    return int(x.p) if isinstance(x, Rational) and x.q == 1 else None
