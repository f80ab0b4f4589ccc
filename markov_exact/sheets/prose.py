"""A teacher's words as blocks: `$maths$`, `**strong**`, lists, and `<<drawn values>>`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from markov_exact.errors import NotationError
from markov_exact.notation.complaints import quoted
from markov_exact.sheets.maths import safe_maths
from markov_exact.solutions.blocks import Block, Bullets, Inline, Maths, Paragraph, Strong, Text

Quote: TypeAlias = Callable[[str], str | Maths]  # what stands between << and >>, to its value

QUOTED = re.compile(r"<<([^<>]*)>>")
# As in Pandoc, the dollars in "$5 and $10" open no formula.
_PIECE = re.compile(
    r"\$(?!\d)(?P<maths>(?:\\.|[^$\\])*)\$"
    r"|\$(?P<numeral>\d(?:\\.|[^$\\])*)(?<![\s(/-])\$(?!\d)"
    r"|\\?(?P<dollar>(?<=\\)\$|\$(?=\d|<<))"
    r"|\*\*(?P<strong>[^\s*$<][^*$<]*)\*\*"
    r"|<<(?P<drawn>[^<>]*)>>"
    r"|(?P<stray>\$)"
)


def prose(words: str, quote: Quote) -> Iterator[Block]:
    """Paragraphs end at an empty line, and a line that starts with `- ` is an item of a list.

    >>> print(*prose("For $5, **stop** at $n$.", str))
    Paragraph(text=('For ', '$', '5, ', Strong(words='stop'), ' at ', Maths(source='n', ...
    """
    for i, piece in enumerate(re.split(r"(?s)(?<!\\)\$\$(.+?)\$\$", words)):
        if i % 2:
            yield _formula(piece, quote)
            continue
        for paragraph in re.split(r"\n\s*\n", piece):
            first, *items = re.split(r"(?m)^[ \t]*- +", paragraph.lstrip("\n"))
            if first.strip():
                yield Paragraph(_sentences(first, quote))
            if items:
                yield Bullets(tuple(_sentences(item, quote) for item in items))


def _sentences(words: str, quote: Quote) -> Text:
    words, done = " ".join(words.split()), 0
    parts: list[Inline] = []
    for found in _PIECE.finditer(words):
        parts.append(words[done : found.start()])
        kind, done = found.lastgroup or "", found.end()
        if kind == "stray":
            raise NotationError(
                f"The $ in {quoted(words[max(done - 20, 0) : done + 15])} has no partner; "
                r"close the formula, or write \$ for a dollar."
            )
        inside = found[kind]
        if kind in ("maths", "numeral"):
            parts.append(_formula(inside, quote))
        elif kind == "drawn":
            parts.append(quote(inside))
        else:
            parts.append(Strong(inside) if kind == "strong" else inside)
    return tuple(part for part in (*parts, words[done:]) if part)


def _formula(source: str, quote: Quote) -> Maths:
    def latex(found: re.Match[str]) -> str:
        value = quote(found[1])
        if isinstance(value, Maths):
            written = value.latex or value.source
        else:
            written = value if re.fullmatch(r"[\d.%]+", value) else rf"\text{{{value}}}"
        # 2<<p>> and <<p>>^2 must not read as a mixed number, or a power of the denominator.
        before, after = source[: found.start()].rstrip(), source[found.end() :].lstrip()
        is_crowded = re.search(r"[\d>]$", before) or (after[:1] == "^" and not written.isdigit())
        if is_crowded or (written[0] == "-" and re.search(r"[-+\w)}]$", before)):
            return rf"\left({written}\right)"
        return f"{{{written}}}"

    return safe_maths(QUOTED.sub(latex, source))
