"""What the cells of a model's table hold: entries or names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from markov_exact.errors import FileError
from markov_exact.formats.tables import Cell

_NUMBER = re.compile(r"[-+−]?[\d.,/ ]*\d(?:[eE][-+]?\d+)?\s?%?|[½-¾⅐-⅞]")
_LONG_DECIMAL = re.compile(r"-?\d*\.\d{13,40}(?:[eE][-+]?\d{1,3})?")
_DASHES = ("", "-", "–", "—", "·")


def is_number(cell: Cell) -> bool:
    return bool(_NUMBER.fullmatch(cell.text))


def is_name(cell: Cell) -> bool:
    """States may be called 3, but not 0.3, 1/2 or 1 - p."""
    is_entry = re.search(r"[.,/%]" if is_number(cell) else r"^1\s*[-−]\s*[^\W\d]\w*$", cell.text)
    return bool(cell.text) and not is_entry


def name_key(cell: Cell) -> str:
    """Equal for labels that differ only in letter case or spacing."""
    return " ".join(cell.text.casefold().split())


def has_decimal_commas(cells: Iterable[Cell]) -> bool:
    return any(re.match(r"-?0,\d", cell.text) for cell in cells)


def entry(cell: Cell, decimal_commas: bool) -> str | float:
    if cell.is_date:
        raise FileError(
            f"cell {cell.name}: Found the date {cell.text}, as a spreadsheet makes of "
            "a fraction. Format the cells as text and type it again, or type =1/2.",
            found=cell.text,
        )
    if cell.text in _DASHES:
        return "0"
    return float_or_text(cell.text.replace(",", ".") if decimal_commas else cell.text)


def float_or_text(text: str) -> str | float:
    """A float that a program printed in full is that float, and stands for 1/3 as in Python.

    >>> [float_or_text(x) for x in ("0.333333333333333", "0.333", "0.299999999999999998")]
    [0.333333333333333, '0.333', '0.299999999999999998']
    """
    if _LONG_DECIMAL.fullmatch(text):
        digits = len(Decimal(text).as_tuple().digits)
        if 14 < digits < 22 and Decimal(f"{float(text):.{digits - 1}e}") == Decimal(text):
            return float(text)
    return text
