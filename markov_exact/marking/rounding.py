"""Decimals beside the number that is due: rounded, cut off, or rounded too far."""

from __future__ import annotations

from functools import lru_cache

from markov_exact.algebra.entries import ClosedForm, Entry, Infinity, symbols_in
from markov_exact.algebra.functions import approximate
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.marking.attempts import Typed

TEN, HALF = Rational(10), Rational(1, 2)


def significant_digits(x: Rational, places: int) -> int:
    return len(str(abs(x) * TEN**places).lstrip("0"))


def number(x: Entry, digits: int) -> Rational | None:
    """The entry itself if it is a fraction, else one very near it; None unless it is a number."""
    if isinstance(x, Rational):
        return x
    return None if isinstance(x, Infinity) or symbols_in(x) else _near(x, 50 * (1 + digits // 30))


@lru_cache(maxsize=4096)
def _near(x: Scalar | ClosedForm, digits: int) -> Rational | None:
    if not isinstance(x, ClosedForm):
        return approximate(x, 4 * digits)
    from markov_exact.marking.closed_forms import value_at

    return value_at(x, {}, digits)


def is_rounding(x: Rational, places: int, due: Entry) -> bool:
    """Whether `due` rounds to x. A half may go away from 0, or to the even digit."""
    if (near := number(due, min(x.height_bits() // 3 + abs(places), 1000))) is None:
        return False
    scale = TEN**places
    gap = abs(x - near) * scale
    return gap < HALF or (gap == HALF and (abs(x) > abs(near) or (x * scale).p % 2 == 0))


def rounded_to(x: Entry, places: int) -> Entry:
    """x as a student would round it; a formula stays as it is."""
    if (near := number(x, places)) is None:
        return x
    return (
        Rational((abs(near) * TEN**places + HALF).floor() * (-1 if near < 0 else 1)) / TEN**places
    )


def is_truncated(typed: Typed, due: Entry) -> bool:
    """Whether the due number's digits were cut off where they should have been rounded up."""
    x, places = typed.value, typed.places
    if places is None or not isinstance(x, Rational) or not x or is_rounding(x, places, due):
        return False
    near = number(due, abs(places))
    return near is not None and near * x > 0 and 0 < (abs(near) - abs(x)) * TEN**places < 1


def is_too_short(typed: Typed, due: Entry) -> bool:
    """Whether a wrong entry is a right rounding after all, to fewer digits than are asked for."""
    return (
        isinstance(typed.value, Rational)
        and is_rounding(typed.value, typed.places or 0, due)
        and (typed.places is not None or (typed.value.q == 1 and abs(typed.value) >= 10))
    )
