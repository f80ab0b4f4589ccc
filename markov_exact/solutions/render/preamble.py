"""A whole LaTeX document, and how it sets the letters that its own fonts lack."""

from __future__ import annotations

import re
import unicodedata
import warnings
from functools import cache
from importlib.util import find_spec
from itertools import groupby

from markov_exact.errors import listed
from markov_exact.notation.labels import MATH_COMMANDS

# A lost character is an error. LuaTeX and XeTeX would lose Ł, ň and dashes under T1.
_PREAMBLE = r"""\documentclass[a4paper]{article}
\tracinglostchars=3
\ifdefined\Umathchar\else\usepackage[T1]{fontenc}\fi
\usepackage{lmodern}
\usepackage[hmargin=2.5cm,vmargin=2cm]{geometry}
\usepackage{%s}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.4\baselineskip}
\AtBeginDocument{\abovedisplayskip=5pt plus 2pt \belowdisplayskip=5pt plus 2pt
  \abovedisplayshortskip=2pt plus 2pt \belowdisplayshortskip=4pt plus 2pt}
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
NEEDS_LUATEX = "% !TeX program = lualatex\n"
_OTHER_SCRIPTS = r"""\newcommand{\infont}[3]{{\font\script={name:#1:mode=harf;multiscript=auto}
  at \csname f@size\endcsname pt \leavevmode\textdir #2 \script #3}}
"""
# All but Latin-1, Latin Extended-A without ĦħĸĿŀŉŦŧſ, and the punctuation that Latin Modern has.
_LACKING = re.compile("[^\x00-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”„•€]")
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
    """`body` with a preamble. Scripts that TeX's own fonts lack need LuaLaTeX and a system font."""
    packages = ["amsmath", "amssymb", "graphicx", "longtable"]
    packages += ["tikz"] * (r"\begin{tikzpicture}" in body)
    lacking = sorted(set(_LACKING.findall(body)))
    stand_ins = {c: latex for c in lacking if (latex := _stand_in(c))}
    others = "".join(c for c in lacking if c not in stand_ins)
    is_needed = any(map(str.isalpha, others))
    # A student's stray emoji must not stop the feedback of a whole class.
    if lost := [c for c in others if not (c.isalpha() or (is_needed and _font_for(frozenset(c))))]:
        warnings.warn(f"The PDF shows the signs {listed(lost)} as code points.", stacklevel=2)
        stand_ins |= {c: f"[U+{ord(c):04X}]" for c in lost}
    preamble = _PREAMBLE % ",".join(packages) + _STAND_INS * bool(stand_ins)
    for c, latex in stand_ins.items():
        preamble += rf"\standin{{{ord(c):04X}}}{{\mbox{{{latex}}}}}" + "\n"
    if others := "".join(c for c in others if c not in lost):
        preamble = NEEDS_LUATEX + preamble + _OTHER_SCRIPTS
        body = re.sub(rf"[{others}]+(?:\s+[{others}]+)*", lambda run: _in_fonts(run[0]), body)
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _in_fonts(words: str) -> str:
    """In one font if any has them all, and else each letter in a font that has it."""
    is_reversed = any(unicodedata.bidirectional(c) in ("R", "AL") for c in words)
    shared = _font_for(frozenset("".join(words.split())))
    return "".join(
        rf"\infont{{{font}}}{{{'TRT' if is_reversed else 'TLT'}}}{{{''.join(letters)}}}"
        for font, letters in groupby(words, lambda c: shared or _font_for(frozenset(c)) or _noto(c))
    )


def _noto(letter: str) -> str:
    """The font to install. Most of the Noto family are named after their script."""
    script = unicodedata.name(letter, "SYMBOLS").split()[0].title()
    return "Noto Sans " + ("CJK SC" if unicodedata.east_asian_width(letter) == "W" else script)


@cache
def _font_for(letters: frozenset[str]) -> str | None:
    """The family of an installed font that has these letters; an upright serif where possible."""
    if not find_spec("matplotlib"):
        return None
    from matplotlib.font_manager import findSystemFonts
    from matplotlib.ft2font import FT2Font

    def preference(path: str) -> tuple[bool, bool, bool, str]:
        return "Regular" not in path, "Mono" in path, not re.search("Serif|Naskh", path), path

    for path in sorted(findSystemFonts(), key=preference):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # a broken file, or a font of bitmaps
            continue
        if re.fullmatch(r"[\w ]+", font.family_name, re.ASCII) and all(
            font.get_char_index(ord(c)) for c in letters
        ):
            return font.family_name
    return None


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
