"""Cutting text into rows and cells: plain, LaTeX, Markdown or code, in models and attempts alike.

A separator counts only outside brackets, quotes and environments.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from markov_exact.notation.tokens import FRACTION

ROW_END = r"\\\\(?:\[[-0-9.]+[a-z]{2}\])?|\\cr\b"
ARGUMENT = r"\s*\{(?:[^{}]|\{[^{}]*\})*\}"
_RULES = re.compile(
    rf"\\(?:hline|(?:top|mid|bottom)rule|end(?:first)?head)|\\begin\{{block\}}{ARGUMENT}"
    rf"|\\end\{{block\}}|\\(?:cline|cmidrule(?:\(\w*\))?){ARGUMENT}"
)
_SPAN = re.compile(rf"\\multicolumn\s*\{{(\d\d?)\}}{ARGUMENT}")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{\w+\*?\}")
_QUOTED = re.compile(r"""(?<![\w)\]}.^'])(?:"[^"\n]*"|'[^'\n]*')""")
_CALL = re.compile(r"\b(?:\w+\.)?(?:(?:Immutable)?(?:Dense)?Matrix|array|matrix)(?=\()")
_BRACKET = re.compile(r"[(\[{]|[)\]}]")
_TAKES_MORE = re.compile(rf"(?:[-−+*/^√{FRACTION}]|(?<![A-Za-z])(?:sqrt|exp|log|ln|sin|cos|tan))\Z")
_NEEDS_MORE = re.compile(r"[*/^%]|[-−+]\Z")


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


def unwrapped(text: str) -> str:
    """The text without the brackets that enclose all of it."""
    while text[:1] + text[-1:] in ("()", "[]", "{}") and groups(text) == [(0, len(text))]:
        text = text[1:-1].strip()
    return text


def masked(text: str) -> str:
    """The text with what is inside brackets, quotes and environments blanked out by #."""
    text = _QUOTED.sub(lambda m: "#" * len(m[0]), text)
    if "\\" in text:
        text = _ENVIRONMENT.sub(
            lambda m: "(".ljust(len(m[0]), "#") if m[1] == "begin" else ")".rjust(len(m[0]), "#"),
            text,
        )
    parts, done = [], 0
    for start, end in groups(text):
        parts += [text[done : start + 1], "#" * (end - start - 2)]
        done = end - 1
    return "".join(parts) + text[done:]


def split(text: str, separator: str) -> list[str]:
    """Like `re.split`, but only where the text is not `masked`, and with each part stripped.

    >>> split("Max(p, q), [0, 1); 2", "[,;]")
    ['Max(p, q)', '[0, 1)', '2']
    """
    parts, done = [], 0
    for match in re.finditer(separator, masked(text)):
        parts += [text[done : match.start()], *match.groups()]
        done = match.end()
    return [part.strip() for part in (*parts, text[done:])]


def spaced_cells(line: str) -> list[str]:
    """A space parts cells, unless an operator or a function needs what lies beyond it.

    >>> spaced_cells("1 - p -q sqrt 2 50 %")
    ['1 - p', '-q', 'sqrt 2', '50 %']
    """
    runs: list[list[str]] = []
    for word in split(line, r"\s+"):
        if runs and (_TAKES_MORE.search(runs[-1][-1][-5:]) or _NEEDS_MORE.match(word)):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [" ".join(run) for run in runs]


def latex_rows(body: str) -> list[list[str]]:
    r"""The cells inside a matrix or a tabular. One that spans several columns is the last of them.

    >>> latex_rows(r"\multicolumn{2}{c}{To} \\[2pt] \hline R\&D & 1 \\")
    [['', '{To}'], ['R\\&D', '1']]
    """
    body = _SPAN.sub(lambda span: "&" * (int(span[1]) - 1), _RULES.sub("", body))
    lines = split(re.sub(ROW_END, r"\\cr ", body), ROW_END)  # first, or [2pt] would be masked
    return [split(line, r"(?<!\\)&") for line in lines if line]


def markdown_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """The cells of each line. A rule has none."""
    for line in lines:
        inside = line.strip().removeprefix("|").removesuffix("|")
        yield split(inside, r"(?<!\\)\|") if line.strip(" \t|:-+") else []


def without_calls(text: str) -> str:
    """The text without the names in `np.array(...)` and `Matrix(...)`."""
    return _CALL.sub("", text)
