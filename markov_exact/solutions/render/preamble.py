"""A whole LaTeX document, and how it sets the letters that its own fonts lack."""

from __future__ import annotations

import re
import unicodedata
import warnings

from markov_exact.errors import listed
from markov_exact.notation.labels import MATH_COMMANDS

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=1in]{geometry}
\usepackage{%s}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{6em}
"""
# The second branch is for LuaTeX and XeTeX. The font comes with amssymb.
_STAND_INS = r"""\newcommand{\standin}[2]{\ifdefined\DeclareUnicodeCharacter
  \DeclareUnicodeCharacter{#1}{#2}\else\catcode"#1=\active
  \begingroup\lccode`\~="#1 \lowercase{\endgroup\protected\def~}{#2}\fi}
\DeclareFontFamily{U}{wncy}{}
\DeclareFontShape{U}{wncy}{m}{n}{<->wncyr10}{}
\DeclareFontShape{U}{wncy}{bx}{n}{<->wncyb10}{}
\newcommand{\cyrillic}[1]{{\fontencoding{U}\fontfamily{wncy}\selectfont #1}}
"""
# All but Latin-1, Latin Extended-A and the punctuation that Latin Modern has.
_LACKING = re.compile("[^\x00-\u017f–—‘’“”„•€]|[ĦħĸĿŀŉŦŧſ]")
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u0323\u0326"
_LATIN_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"vdc", strict=True))
_GREEK = {**MATH_COMMANDS, "ς": r"\varsigma"}
_GREEK_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot", "\u0300": r"\grave"}
# The places of the letters and accents in the font wncyr10.
_CYRILLIC = {
    letter: place
    for first, letters in (
        (0, "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя\u0308"),
        (38, "\u0301"),
        (64, "\u0306АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ"),
        (94, "ЬЪ"),
        (97, "абцдефгхијклмнопчрстувщшыз"),
        (125, "№ьъ"),
    )
    for place, letter in enumerate(letters, first)
}
_DOTLESS_I = 61


def whole_document(body: str) -> str:
    """`body` with a preamble. What no font has is set as its code point, with a warning."""
    packages = ["amsmath", "amssymb", "graphicx", "longtable"]
    packages += ["tikz"] * (r"\begin{tikzpicture}" in body)
    stand_ins = {c: _stand_in(c) for c in sorted(set(_LACKING.findall(body)))}
    if lost := [c for c, latex in stand_ins.items() if latex is None]:
        warnings.warn(
            f"TeX's standard fonts lack {listed(lost)}, so the PDF shows code points such as "
            f"{_code_point(lost[0])} in their place. Save as .html and print that from a browser.",
            stacklevel=2,
        )
    preamble = _PREAMBLE % ",".join(packages) + _STAND_INS * bool(stand_ins)
    for c, latex in stand_ins.items():
        preamble += rf"\standin{{{ord(c):04X}}}{{\mbox{{{latex or _code_point(c)}}}}}" + "\n"
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def _stand_in(character: str) -> str | None:
    """A Latin, Greek or Cyrillic letter, with those of its accents that TeX has."""
    if character in _CYRILLIC:
        return rf"\cyrillic{{\char{_CYRILLIC[character]}}}"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter in _CYRILLIC and len(marks) == 1 and marks[0] in _CYRILLIC:
        place = _DOTLESS_I if letter == "і" else _CYRILLIC[letter]
        return rf"\cyrillic{{\accent{_CYRILLIC[marks[0]]}\char{place}}}"
    if letter in _GREEK and letter.isalpha():
        latex = _GREEK[letter]
        for accent in filter(None, map(_GREEK_ACCENTS.get, marks)):
            latex = f"{accent}{{{latex}}}"
        return f"${latex}$"
    if not (letter.isascii() and letter.isalpha()):
        return None
    for mark in marks:
        composed = unicodedata.normalize("NFC", letter + mark)
        if len(composed) == 1 and not _LACKING.match(composed):
            letter = composed
        elif mark in _LATIN_ACCENTS:
            letter = f"\\{_LATIN_ACCENTS[mark]}{{{letter}}}"
    return letter
