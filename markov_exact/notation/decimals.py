"""Decimals, correctly rounded from exact values."""

from __future__ import annotations

import re
from math import floor, log10

from markov_exact.algebra.balls import approximate
from markov_exact.algebra.scalars import Rational, Scalar

TEN = Rational(10)
MAX_INTEGER_DIGITS = 15
MAX_EXACT_PLACES = 6


def decimal(x: Scalar, places: int, form: str = "text") -> str:
    """x rounded, with a power of ten where it is tiny or huge.

    >>> decimal(Rational(2, 3), 4), decimal(Rational(1, 10**7), 4)
    ('0.6667', '1.000e-7')
    """
    digits, exponent, _ = rounded(x, places)
    if not exponent:
        return digits
    return rf"{digits} \times 10^{{{exponent}}}" if form == "latex" else f"{digits}e{exponent}"


def without_end_zeros(text: str) -> str:
    """
    >>> [without_end_zeros(text) for text in ("0.250", "10.00", "1.50e-10", "100")]
    ['0.25', '10', '1.5e-10', '100']
    """
    return re.sub(r"\.\d+", lambda decimals: decimals[0].rstrip("0").rstrip("."), text)


def places_of(x: Rational) -> int | None:
    """How many places write x exactly, if a few do.

    >>> places_of(Rational(47, 625)), places_of(Rational(1, 3))
    (4, None)
    """
    return next((k for k in range(MAX_EXACT_PLACES + 1) if 10**k % x.q == 0), None)


def exact_decimal(x: Rational, places: int) -> str:
    digits = str(abs(x) * 10**places).rjust(places + 1, "0")
    return "-" * (x < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def rounded(x: Scalar, places: int) -> tuple[str, int, bool]:
    """The digits, a power of ten to multiply them by, and whether that is x exactly.

    Halves round away from 0. The power is 0 unless x is huge, or would show fewer than two digits.

    >>> rounded(Rational(1, 8), 2), rounded(Rational(1, 3 * 10**9), 4)
    (('0.13', 0, False), ('3.333', -10, False))
    """
    near = approximate(x, 256 + 4 * places)
    size, exponent = abs(near), 0
    smallest = TEN**-places * (10 if places >= 3 else Rational(1, 2))
    if size and not smallest <= size < TEN**MAX_INTEGER_DIGITS:
        exponent = floor((size.p.bit_length() - size.q.bit_length() + 1) * log10(2))
        exponent -= size < TEN**exponent
        places = max(places - 1, 1)
    scaled = size * TEN ** (places - exponent)
    units = (scaled + Rational(1, 2)).floor()
    exact = isinstance(x, Rational) and scaled == units
    if exponent and units == 10 ** (places + 1):
        units, exponent = units // 10, exponent + 1
    return "-" * (near < 0) + exact_decimal(Rational(units, 10**places), places), exponent, exact
