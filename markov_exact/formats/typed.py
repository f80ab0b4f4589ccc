"""Text as a person typed it, or as a program printed it."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

LONG_DECIMAL = re.compile(r"(?<![\w.])-?\d{0,20}\.\d{13,40}(?:[eE][-+]?\d{1,3})?(?!\d)")
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\0\x1a\u200b\ufeff")


def as_typed(text: str) -> str:
    """Text without the differences that nobody can see, so that names that look equal are."""
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE)


def float_or_text(text: str) -> str | float:
    """A float that a program printed in full is that float, and stands for 1/3 as in Python.

    >>> [float_or_text(x) for x in ("0.333333333333333", "0.333", "0.299999999999999998")]
    [0.333333333333333, '0.333', '0.299999999999999998']
    """
    if LONG_DECIMAL.fullmatch(text):
        digits = len(Decimal(text).as_tuple().digits)
        if 14 < digits < 22 and Decimal(f"{float(text):.{digits - 1}e}") == Decimal(text):
            return float(text)
    return text
