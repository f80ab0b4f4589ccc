"""Widths, headings and sentences in a terminal."""

from __future__ import annotations

import textwrap
import unicodedata

from markov_exact.notation.labels import label_text

PROSE_WIDTH = 88
_TIE = "\0"  # a space at which a sentence should not wrap


def text_width(text: str) -> int:
    """The columns that the text takes in a terminal."""
    if text.isascii():
        return len(text)
    odd = (
        (-1 if unicodedata.combining(c) else unicodedata.east_asian_width(c) in "WF")
        * text.count(c)
        for c in set(text)
    )
    return len(text) + sum(odd)


def underlined(words: str, rule: str = "=") -> str:
    words = label_text(words)
    return f"{words}\n{rule * text_width(words)}"


def tied(formula: str) -> str:
    """A short formula, so that `wrapped` keeps it on one line."""
    return formula.replace(" ", _TIE) if len(formula) < 40 else formula


def untied(text: str) -> str:
    return text.replace(_TIE, " ")


def wrapped(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(
        text, PROSE_WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return untied("\n".join(lines))
