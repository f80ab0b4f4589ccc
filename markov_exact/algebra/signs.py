"""Arithmetic on the sets of signs that values may have."""

from __future__ import annotations

from typing import TypeAlias

from markov_exact.algebra.scalars import Rational

Signs: TypeAlias = frozenset[int]
ANY_SIGN: Signs = frozenset({-1, 0, 1})


def scaled_signs(factor: Rational, signs: Signs) -> Signs:
    """The signs after multiplying by a number other than 0."""
    return signs if factor > 0 else frozenset(-s for s in signs)


def product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def power_signs(signs: Signs, exponent: int) -> Signs:
    """A negative power of 0 has no value, and so no sign."""
    return frozenset(s if exponent % 2 else s * s for s in signs if s or exponent > 0)


def sum_signs(first: Signs, second: Signs) -> Signs:
    if any(a * b < 0 for a in first for b in second):
        return ANY_SIGN
    return frozenset(a or b for a in first for b in second)
