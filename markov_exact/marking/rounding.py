"""Decimals beside the number that is due: rounded, cut off, or rounded too far."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import cast

from markov_exact.algebra.balls import approximate
from markov_exact.algebra.entries import ClosedForm, Entry, Infinity, symbols_in, to_float
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.algebra.values import leaves
from markov_exact.errors import MarkovError
from markov_exact.marking.attempts import Attempt, Typed, mapped
from markov_exact.notation.decimals import TEN
from markov_exact.notation.tree import Number

HALF = Rational(1, 2)
# The digits that a float of so many bits keeps through a calculation.
SOUND_DIGITS = {16: 3, 32: 5, 64: 12}
# A decimal with so many digits was pasted from a float. What is left of a 0 shows that sooner.
PASTED_DIGITS, PASTED_DIGITS_OF_ZERO = range(16, 21), range(7, 21)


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


def near(x: Entry, point: Mapping[str, Rational]) -> Rational | None:
    """The same at a point; None where x has no real value."""
    if isinstance(x, ClosedForm):
        from markov_exact.marking.closed_forms import value_at

        return value_at(x, point)
    try:
        return None if isinstance(x, Infinity) else number(substitute(x, point), 0)
    except (ZeroDivisionError, MarkovError):
        return None


def is_rounding(x: Rational, places: int, due: Entry) -> bool:
    """Whether `due` rounds to x. A half may go away from 0, or to the even digit."""
    if (close := number(due, min(x.height_bits() // 3 + abs(places), 1000))) is None:
        return False
    scale = TEN**places
    gap = abs(x - close) * scale
    return gap < HALF or (gap == HALF and (abs(x) > abs(close) or (x * scale).p % 2 == 0))


def is_start(x: Rational, places: int, due: Entry) -> bool:
    """Whether the decimals of `due` start as those of x do. Those of 1 may be 0.999…"""
    if not x or (close := number(due, abs(places))) is None or close * x < 0:
        return False
    rest = (abs(close) - abs(x)) * TEN**places
    return 0 <= rest < 1 or (rest == 1 and (abs(x) * TEN**places).p % 100 == 99)


def is_shown_by(x: Rational, places: int, due: Entry, trails_off: bool) -> bool:
    """A decimal is rounded. If it trails off, it may be cut off too."""
    return is_rounding(x, places, due) or (trails_off and is_start(x, places, due))


def is_within_noise(typed: Typed, due: Entry, digits: int, size: Rational) -> bool:
    """Whether this is a computed float, and right in `digits` or all that such a float keeps.

    Where 0 is due, its error is measured against `size`.
    """
    x, places = typed.value, typed.places
    if places is None or not isinstance(x, Rational):
        return False
    pasted = PASTED_DIGITS if due else PASTED_DIGITS_OF_ZERO
    if not typed.float_bits and Number(x, places).digits not in pasted:
        return False
    noise = TEN ** -max(SOUND_DIGITS[typed.float_bits or 64], digits)
    close = number(due, 20)
    if close is None:
        return False
    # tolist() and pandas hand over a float32 as a float. An exact float may look the same.
    is_widened = typed.float_bits == 64 and digits <= SOUND_DIGITS[32] and _is_float32_of(x, close)
    return is_widened or abs(x - close) < noise * (abs(close) or size)


def _is_float32_of(x: Rational, due: Rational) -> bool:
    return bool(x) and to_float(x) == array("f", [to_float(due)])[0]


def stands_for(typed: Typed) -> tuple[Rational, Rational]:
    """The least and the most that a typed probability may have been."""
    x, places = cast(Rational, typed.value), typed.places
    if places is None or not x:
        return x, x
    noise = HALF * abs(x) / TEN ** SOUND_DIGITS[typed.float_bits or 64]
    slack = max(HALF / TEN**places, noise)
    return x - slack, x + slack * (1 + typed.trails_off)


def rounded_to(x: Entry, places: int) -> Entry:
    """x as a student would round it; a formula stays as it is."""
    return x if (close := number(x, places)) is None else rounded_number(close, places)


def rounded_number(x: Rational, places: int) -> Rational:
    return Rational((abs(x) * TEN**places + HALF).floor() * (-1 if x < 0 else 1)) / TEN**places


def as_table(attempt: Attempt) -> Attempt:
    """The attempt, marked as rounded throughout if all but its integers have the same places.

    Where all are integers, those of two digits or more may be rounded.
    """
    entries = [x for _, x in leaves(attempt) if isinstance(x, Typed)]
    places = {x.places for x in entries if not (isinstance(x.value, Rational) and x.value.q == 1)}
    if len(entries) < 2 or len(places) > 1 or None in places:
        return attempt

    def rounded(x: Typed) -> Typed:
        if not places and x.places is None and isinstance(x.value, Rational) and abs(x.value) >= 10:
            return replace(x, places=0, in_table=True)
        return replace(x, in_table=True) if x.places in places else x

    return cast(Attempt, mapped(attempt, rounded))


def is_truncated(typed: Typed, due: Entry) -> bool:
    """Whether the due number's digits were cut off where they should have been rounded up."""
    x, places = typed.value, typed.places
    if places is None or not isinstance(x, Rational) or typed.trails_off:
        return False
    return is_start(x, places, due) and not is_rounding(x, places, due)


def is_too_short(typed: Typed, due: Entry) -> bool:
    """Whether a wrong entry is a right rounding after all, to fewer digits than are asked for."""
    x, places = typed.value, typed.places
    if not isinstance(x, Rational) or (places is None and (x.q != 1 or abs(x) < 10)):
        return False
    return is_shown_by(x, places or 0, due, typed.trails_off)
