"""Names of symbols, and labels of states and actions, which are arbitrary text and stay text."""

from __future__ import annotations

import re
import unicodedata
from abc import ABC, abstractmethod
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal

from markov_exact.algebra.matrices import Label
from markov_exact.notation.names import GREEK

_RAISED = dict(zip("0123456789+-()nkt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏᵗ", strict=True))
_LOWERED = dict(zip("0123456789+-nktsij", "₀₁₂₃₄₅₆₇₈₉₊₋ₙₖₜₛᵢⱼ", strict=True))

# Capitals that look like Latin ones, and omicron, have no command.
_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_SIGNS = (
    "≤le ≥ge ≠ne ≈approx ∞infty →to ←leftarrow ↑uparrow ↓downarrow ↔leftrightarrow ⇒Rightarrow "
    "×times ·cdot ±pm ∈in ∉notin ∅emptyset ∪cup ∩cap ⊆subseteq …dots ∂partial ∑sum ∏prod ∫int "
    "‖Vert ♠spadesuit ♥heartsuit ♦diamondsuit ♣clubsuit ★star"
)
MATH_COMMANDS = {
    **{letter: "\\" + name for name, letter in GREEK.items()},
    **{pair[0]: "\\" + pair[1:] for pair in _SIGNS.split()},
    **_LOOKALIKES,
    "−": "-",
}
# Outside \text, these mean the same to LaTeX, MathJax and KaTeX, and are no Markdown or HTML.
_ESCAPED = {
    **{c: "\\" + c for c in "%&#$_{}"},
    "\\": r"\backslash",
    "^": r"\hat{\ }",
    "~": r"\sim",
    "|": r"\vert",
    "`": r"\backprime",
    **{c: c for c in "<>[]*"},
    **MATH_COMMANDS,
}


class Typeset(ABC):
    """A label that is mathematics, such as an interval, and so writes itself."""

    @abstractmethod
    def typeset(self, form: Literal["text", "latex"]) -> str: ...


def label_text(label: Label) -> str:
    """The label on one line, without characters that steer a terminal.

    >>> label_text((0, "left"))
    '(0, left)'
    """
    if type(label) is str and label.isascii() and label.isprintable():
        return label
    if isinstance(label, Typeset):
        return label.typeset("text")
    if type(label) is tuple:
        return f"({', '.join(map(label_text, label))})"
    text = unicodedata.normalize("NFC", str(label))
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def label_latex(label: Label) -> str:
    r"""The label for math mode.

    >>> print(label_latex("R&D"), label_latex(12))
    \text{R}{\&}\text{D} 12
    """
    if type(label) is str:
        return _text_latex(label)
    return label.typeset("latex") if isinstance(label, Typeset) else _text_latex(label_text(label))


@lru_cache(maxsize=4096)
def _text_latex(text: str) -> str:
    if (text := label_text(text)).isascii() and text.isdigit():
        return text
    pieces = (
        "".join(f"{{{_ESCAPED[c]}}}" for c in run)
        if special
        else r"\text{" + re.sub(r"([-',])(?=\1)", r"\1}\\text{", "".join(run)) + "}"  # no ligatures
        for special, run in groupby(text, _ESCAPED.__contains__)
    )
    return "".join(pieces) or r"\text{}"


def prose_latex(text: str) -> str:
    r"""Arbitrary text for LaTeX's text mode.

    >>> print(prose_latex("50% of γ"))
    50\% of $\gamma$
    """
    return re.sub(r"-(?=-)", "-{}", text.translate(_PROSE))


_PROSE = str.maketrans(
    {
        **{c: f"${command}$" for c, command in MATH_COMMANDS.items()},
        **{c: "\\" + c for c in "%&#$_{}"},
        **{c: f"{{{c}}}" for c in "[]*"},  # after \\ or \item they would be arguments
        "\\": r"\textbackslash{}",
        "^": r"\^{}",
        "~": r"\~{}",
        "`": r"\`{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


@cache
def name_text(name: str) -> str:
    """A symbol's name as it is read: gamma is γ, and mu1 is μ₁."""
    stem, rest = _split(name)
    return GREEK.get(stem, stem) + (subscript(rest) if rest.isdigit() else rest)


def in_letters(typed: str) -> str:
    """A formula as it was typed, but with Greek letters for their names.

    >>> in_letters("1 - alpha_1/size")
    '1 - α₁/size'
    """
    return re.sub(rf"\b({'|'.join(GREEK)})_?(\d*)\b", lambda m: name_text(m[1] + m[2]), typed)


@cache
def name_latex(name: str) -> str:
    r"""A symbol's name for math mode.

    >>> print(name_latex("mu1"), name_latex("rate"), name_latex("p_win"))
    \mu_{1} \mathrm{rate} p_{\mathrm{win}}
    """
    stem, rest = _split(name)
    if stem in GREEK:
        head = MATH_COMMANDS[GREEK[stem]]
    elif not stem.isascii():
        head = MATH_COMMANDS.get(stem) or label_latex(stem)
    else:
        head = stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    index = rest.removeprefix("_").replace("_", r"\_")
    if not index.isascii():
        index = label_latex(rest.removeprefix("_"))
    elif len(index) > 1 and not index.isdigit():
        index = rf"\mathrm{{{index}}}"
    return f"{head}_{{{index}}}" if index else head


def _split(name: str) -> tuple[str, str]:
    stem = re.split(r"(?<=.)(?:_|\d+$)", name, maxsplit=1)[0]
    return stem, name[len(stem) :]


def superscript(text: str) -> str:
    """Raised characters where Unicode has them all, else ^ before the text."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, table: dict[str, str], mark: str) -> str:
    if all(c in table for c in text):
        return "".join(table[c] for c in text)
    return mark + (text if len(text) == 1 else f"({text})")
