"""Cutting text at the separators that lie outside all brackets."""

from __future__ import annotations

import re
from collections.abc import Callable

_BRACKET = re.compile(r"[(\[{]|[)\]}]")


def groups(text: str) -> list[tuple[int, int]]:
    """The start and end of each outermost bracket. Any kind closes any other, as in [0, 1)."""
    found, depth, start = [], 0, 0
    for match in _BRACKET.finditer(text):
        if match[0] in "([{":
            start, depth = start if depth else match.start(), depth + 1
        elif depth:
            depth -= 1
            if not depth:
                found.append((start, match.end()))
    return found


def outside(text: str) -> str:
    """The text with the inside of each bracket blanked out by #, so that positions still match."""
    parts, done = [], 0
    for start, end in groups(text):
        parts += [text[done : start + 1], "#" * (end - start - 2)]
        done = end - 1
    return "".join(parts) + text[done:]


def split_outside(text: str, separator: str, mask: Callable[[str], str] = outside) -> list[str]:
    """Like `re.split`, but only outside brackets, and with each part stripped.

    >>> split_outside("Max(p, q), [0, 1); 2", "[,;]")
    ['Max(p, q)', '[0, 1)', '2']
    """
    parts, done = [], 0
    for match in re.finditer(separator, mask(text)):
        parts += [text[done : match.start()], *match.groups()]
        done = match.end()
    return [part.strip() for part in (*parts, text[done:])]


def unwrapped(text: str) -> str:
    """The text without the brackets that enclose all of it."""
    while text[:1] + text[-1:] in ("()", "[]", "{}") and groups(text) == [(0, len(text))]:
        text = text[1:-1].strip()
    return text
