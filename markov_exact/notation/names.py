"""The names of symbols: however one is spelt, it has one canonical name."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING

from markov_exact.errors import NotationError

if TYPE_CHECKING:
    import sympy

_ALPHABET = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
_SMALL = dict(zip(_ALPHABET.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
# Only the letters that LaTeX has: the others look like Latin ones.
GREEK = {name: letter for name, letter in _SMALL.items() if name != "omicron"} | {
    name.capitalize(): letter.upper() for name, letter in _SMALL.items() if letter in "γδθλξπσυφψω"
}
_SPELT_OUT = str.maketrans({letter: name for name, letter in GREEK.items()})
GREEK_LETTERS = "".join(GREEK.values())
FONTS = r"\\(?:text(?:it|rm|bf)?|math(?:it|rm|bf|sf)|operatorname|boldsymbol|bm)(?![A-Za-z])"
_SUBSCRIPT = re.compile("[₀-₉ₐₑₒₓₕ-ₜᵢ-ᵥⱼ]+")


def symbol_name(value: str | sympy.Symbol) -> str:
    r"""The canonical name: Greek letters spelt out, and no underscore before a number.

    >>> [symbol_name(text) for text in ("γ", r"\gamma", "p_{1}", "p₁", "p1", r"r_{\text{win}}")]
    ['gamma', 'gamma', 'p1', 'p1', 'p1', 'r_win']
    """
    text = getattr(value, "name", value)
    name = _canonical(text) if isinstance(text, str) else ""
    if not name.isidentifier():
        raise NotationError(
            f"'{value}' is not the name of a symbol; write one such as p, p_1 or gamma.",
            found=value,
        )
    return name


def plain_letters(text: str) -> str:
    """Text without the typographer's variants: 𝑝 is p, ϵ is ε, and p₁ is p_{1}."""
    return unicodedata.normalize("NFKC", _SUBSCRIPT.sub(r"_{\g<0>}", text))


@lru_cache(maxsize=4096)
def _canonical(text: str) -> str:
    name = re.sub(FONTS, "", plain_letters(text).strip("$ "))
    name = re.sub(r"\\var(?=epsilon|theta|rho|phi|sigma|kappa)", "", name)
    name = re.sub(r"(?<=\{)[^{}]*", lambda part: re.sub(r"[, ]+", "_", part[0].strip()), name)
    name = re.sub(r"[\\{}]", "", name).translate(_SPELT_OUT)
    return re.sub(r"(?<=[^\W\d_])_(?=\d)", "", name)


def split_name(name: str, known: Collection[str]) -> list[tuple[str, ...]]:
    """The ways to spell a canonical name as a run of known ones; at most two are listed.

    >>> split_name("gammap", {"gamma", "p", "q"}), split_name("rate", {"r", "a"})
    ([('gamma', 'p')], [])
    """
    ways: dict[int, list[tuple[str, ...]]] = {0: [()]}
    parts = sorted(known)
    for start in range(len(name)):
        for part in parts if start in ways else ():
            if name.startswith(part, start):
                found = ways.setdefault(start + len(part), [])
                found += [(*way, part) for way in ways[start]][: 2 - len(found)]
    return ways.get(len(name), [])
