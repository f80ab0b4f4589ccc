"""How wide TeX will set a formula, and where it may be broken. Estimates err on the wide side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\\\(?:\[\w+\])?|\\[A-Za-z]+|\\.|\d+|\S")
_ALL_ZEROS = str.maketrans("123456789", "0" * 9)  # digits are equally wide, so variants are too
_UNSEEN = re.compile(
    r"\\rule\{\w+\}\{[\w.]+\}|\\noalign\{\\vskip\w+\}|\\delcode`.=?|\\scriptstyle "
)
_PADDED = re.compile(r"\\makebox\[([\d.]+)em\]\{\$.*?\$\}")
_SCRIPT = 0.76
_COLUMN_GAP = 0.95
DIGITS_ON_A_LINE = 60

# In ems of Computer Modern, with the space around an operator.
_WIDTHS = {
    **dict.fromkeys(["+", "-", r"\times", r"\div", r"\pm", r"\cup", r"\cap"], 1.24),
    **dict.fromkeys(["=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\in"], 1.35),
    **dict.fromkeys([r"\to", r"\leftarrow", r"\leftrightarrow", r"\sum", r"\prod", r"\dots"], 1.6),
    **dict.fromkeys(
        [r"\max", r"\min", r"\lim", r"\det", r"\gcd", r"\exp", r"\arg", r"\qquad"], 2.0
    ),
    **dict.fromkeys([r"\quad", r"\infty", r"\sqrt", r"\ln", r"\Pr", r"\sin", r"\cos"], 1.1),
    **dict.fromkeys(["(", ")", "[", "]", "|", ".", r"\ "], 0.39),
    **dict.fromkeys([r"\,", r"\Bigl", r"\Bigr", r"\bigl", r"\bigr"], 0.2),
    **dict.fromkeys([r"\left", r"\right", ","], 0.5),
    **dict.fromkeys([r"\mathrm", r"\mathit", r"\mathbf", r"\mathpunct", r"\operatorname"], 0),
    **dict.fromkeys([r"\hline", r"\displaystyle"], 0),
    r"\cdot": 0.73,
}
_LETTERS = {**dict.fromkeys("ijlft.,:;'!() ", 0.36), **dict.fromkeys("mMW@%", 1.0), "w": 0.75}


def _prose_width(text: str) -> float:
    """In ems."""
    return sum(_LETTERS.get(c) or _letter_width(c) for c in text)


def _letter_width(c: str) -> float:
    latin = 0.78 if c.isupper() else 0.53
    return latin if c <= "\u017f" else 1.25 * latin if c <= "\u04ff" else 1.05


@lru_cache(maxsize=4096)
def latex_width(latex: str) -> float:
    r"""The width in ems, in display style.

    >>> latex_width(r"\frac{100}{3}") < latex_width("100 + 3")
    True
    """
    latex = _PADDED.sub(lambda m: "0" * round(2 * float(m[1])), latex)
    return _width(latex.translate(_ALL_ZEROS))


@lru_cache(maxsize=4096)
def _width(latex: str) -> float:
    words = re.sub(
        r"\\text\{([^{}]*)\}", lambda m: "0" * round(2 * _prose_width(m[1]) + 0.5), latex
    )
    return _group(iter(_TOKEN.findall(_UNSEEN.sub("", words))))[0]


def _group(tokens: Iterator[str]) -> tuple[float, str]:
    """The width up to the end of a group or a cell, and the token that ends it."""
    width = 0.0
    for token in tokens:
        if token in ("}", "&", r"\cr") or token.startswith((r"\end{", "\\\\")):
            return width, token
        width += _atom(token, tokens)
    return width, ""


def _atom(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _group(tokens)[0]
    if token in ("^", "_"):
        return _SCRIPT * _atom(next(tokens), tokens) + 0.05
    if token in (r"\frac", r"\tfrac"):
        widest = max(_atom(next(tokens), tokens), _atom(next(tokens), tokens))
        return widest * (_SCRIPT if token == r"\tfrac" else 1) + 0.25
    if token.startswith((r"\begin", r"\bordermatrix")):
        return _array(token, tokens)
    if token.isdigit():
        return 0.5 * len(token)
    return _WIDTHS.get(
        token, _LETTERS.get(token, 0) if token in "mMW" else 0.82 if token.isupper() else 0.58
    )


def _array(begin: str, tokens: Iterator[str]) -> float:
    if "array" in begin:
        _atom(next(tokens), tokens)  # the alignment of the columns
    elif "border" in begin:
        next(tokens)
    columns: dict[int, float] = {}
    place, end = 0, "\\\\"
    while end in ("&", r"\cr") or end.startswith("\\\\"):
        place = place + 1 if end == "&" else 0
        width, end = _group(tokens)
        columns[place] = max(columns.get(place, 0), width)
    margins = -_COLUMN_GAP if "{matrix" in begin else "matrix" in begin
    return sum(columns.values()) + _COLUMN_GAP * len(columns) + margins


_MATRIX_ENDS = ("matrix} ", r"\right) ", r"\right] ")
_BREAK = re.compile(
    r"(?P<open>\\begin|\\left(?![a-z])|(?<!\\)\{)|(?P<close>\\end|\\right(?![a-z])|(?<!\\)\})"
    r"|(?P<cut> (?:[+-]|\\cdot) |(?<=,) )"
    rf"|(?P<digits>\d{{{DIGITS_ON_A_LINE}}}(?=\d))"
)


@lru_cache(maxsize=256)
def latex_pieces(latex: str) -> list[str]:
    r"""Cut before each operator outside braces, between two matrices, and within a huge number.

    >>> latex_pieces(r"\frac{1 + p}{2} - p(1 + p)")
    ['\\frac{1 + p}{2}', ' - p(1', ' + p)']
    """
    cuts, depth = [0], 0
    for found in _BREAK.finditer(latex):
        if found.lastgroup == "open":
            if not depth and latex.endswith(_MATRIX_ENDS, 0, found.start()):
                cuts.append(found.start())
            depth += 1
        elif found.lastgroup == "close":
            depth -= 1
        elif not depth and found.start() > 1:
            cuts.append(found.start() if found.lastgroup == "cut" else found.end())
    return [latex[start:end] for start, end in zip(cuts, [*cuts[1:], len(latex)], strict=True)]
