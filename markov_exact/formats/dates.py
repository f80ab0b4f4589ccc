"""Spreadsheets turn 1/2 into a date, and which fraction it was is then lost."""

import re

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = """january februar february march april may june july august september october november
december märz mrz mai juni juli oktober dezember janvier février mars avril juin juillet août
octobre décembre enero febrero marzo abril mayo agosto diciembre gennaio maggio giugno luglio
settembre ottobre dicembre fevereiro outubro mrt mei"""
_SHORT = {month[:k] for month in _MONTHS.split() for k in range(3, len(month) + 1)}
_WORDED = re.compile(
    r"\d\d?(?:[-/]|\.? |\.)([^\W\d]+)\.?(?:[-./ ]\d+)?|([^\W\d]+)\.?[-./ ]\d+(?:, \d{4})?"
)
_IN_DIGITS = re.compile(
    r"(?:\d\d?([-./])\d\d?\1(?:19|20)\d\d|\d{4}-\d\d-\d\d)(?:[ T][\d:]+)?|\d\d?\.\d\d?\.(?:\d\d)?"
    r"|0\d[-.] ?[^\W\d]{2,}\.?|(?:\d+[年년] ?)?\d+[月월] ?\d+[日일]"  # whatever the month is called
)
_ALSO_A_NUMBER = re.compile(r"\d\d?([-/])\d\d?\1\d\d|\d{4}/\d\d?/\d\d?|4[3-9]\d{3}")


def is_date(text: str) -> bool:
    """
    >>> [is_date(text) for text in ("2-Jan", "12-févr", "1月2日", "1 - decay", "1-p")]
    [True, True, True, False, False]
    """
    worded = _WORDED.fullmatch(text)
    return bool(
        (worded and (worded[1] or worded[2]).lower() in _SHORT) or _IN_DIGITS.fullmatch(text)
    )


def may_be_date(text: str) -> bool:
    """Some dates also read as numbers: 01/02/27, 1-2-27, and the count of days since 1900."""
    return bool(_ALSO_A_NUMBER.fullmatch(text))
