"""Rows and cells in LaTeX, Markdown and code, as model files and attempts both hold them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from markov_exact.notation.splitting import outside, split_outside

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


def masked(text: str) -> str:
    """The text with what is inside brackets, quotes and environments blanked out."""
    text = _QUOTED.sub(lambda m: "#" * len(m[0]), text)
    if "\\" in text:
        text = _ENVIRONMENT.sub(
            lambda m: "(".ljust(len(m[0]), "#") if m[1] == "begin" else ")".rjust(len(m[0]), "#"),
            text,
        )
    return outside(text)


def split(text: str, separator: str) -> list[str]:
    """The stripped parts between the separators that are not `masked`."""
    return split_outside(text, separator, masked)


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
