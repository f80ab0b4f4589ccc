"""The lines of a page as excerpts of plain text: a matrix is joined up, and a table spelt out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from markov_exact.marking.heads import plain_head
from markov_exact.marking.layouts import in_ascii
from markov_exact.marking.naming import Index
from markov_exact.notation.markup import groups, masked, spaced_cells, split
from markov_exact.notation.names import GREEK

MAX_JOINED = 16
BREAK = "¦"  # between statements, as ⇒ is
ANY_LETTER = "Ϙ"  # names the entries of a table that has no name
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            r"\\(?:begin|end)\{(?:align|aligned|gather|gathered|equation|eqnarray|split|cases)\*?\}",
            " ",
        ),
        (r"\\(?:tag|label)\{[^{}]*\}|\\(?:nonumber|notag|boxed|checkmark|item)\b|[✓✔∎]", " "),
        (r"\\left\\?[.{](?=\s*\Z)|\\right\.", " "),
        (r"\\(?:Rightarrow|Longrightarrow|Leftrightarrow|implies|iff|therefore)\b", f" {BREAK} "),
        (r"<?=+>|[⇒⟹⇔⟺∴]|\\q?quad\b", f" {BREAK} "),
        (r"\\(?:leftarrow|gets)\b|←|<-(?= )|:=|==", "="),
        (r"\\rightarrow\b|-+>", "→"),
        (r"\\simeq\b|~=|=~|[≃≅]|(?<= )~(?= ?[0-9])", "≈"),
        (r"\\pm\b|\+/-", "±"),
        (r"\\sum\b|∑", "Σ"),
        (r"(?<![_^({])\\(?:text\w*|mbox) *\{([^{}]*)\}", r" \1 "),
        (r"(?<=[0-9])(?:\.\.\.|…|\\[lc]?dots)", ""),
        (r"\*\*(?=[^\W\d]{2})|(?<=[^\W\d]{2}|.:)\*\*(?![ ]?[-0-9(])", ""),
        (r"\A\s*[┌└]─*[┐┘]\s*\Z|\A\s*│(?=.*│\s*\Z)|(?<= )│\s*\Z", " "),
        (
            r"\A\s*(?:[-*•#>]+ (?<![ ]{2}- )(?=\s*[^\W\d]|\s*\\)"
            r"|\(?(?:[0-9]{1,2}|[ivx]+|[a-h])\) (?![-+*/=])|[0-9]{1,2}\. )",
            " ",
        ),
        (
            r"(?:\s{2,}|\s*\.{3,}\s*|(?<=[0-9]) )"
            r"[(\[](?:[0-9]{1,2}|\*+|[ivx]+)[)\]]\s*(?:\\\\)?\s*\Z",
            "",
        ),
    )
]
_SPELT = re.compile(rf"(?<![A-Za-z])({'|'.join(GREEK)})(?![a-z])")
_CELL = r"[-+]?(?:[0-9.]+(?:/[0-9]+)?%?|⨍\{\d+\}\{\d+\})"
_ROW = re.compile(rf"\s*{_CELL}(?:[ ,]+(?:\| *)?{_CELL})*\s*;?\s*")
_RULE = re.compile(r"[\s─┼|:+=-]*")
_COUNT = re.compile(r"(?i)(?:(?:[knt]|sweep|iter\w*|step|time|day|round) *=? *)?([0-9]{1,3})")
_COUNTING = re.compile(r"(?i)[knt]|sweep|iter\w*|step|time|day|round")
_LETTER = re.compile(r"[^\W\d_kntsi]")
_ITERATE = re.compile(r"[^\W\d_](?:[_^]?\{?\(?[0-9]{1,3}\)?\}?)")


class Excerpt(NamedTuple):
    """`lines` count from 0. If it holds a matrix with a line for each row, they end with those."""

    lines: tuple[int, ...]
    text: str


def excerpts(lines: Sequence[str], names: Index) -> Iterator[Excerpt]:
    """`names` are those that may head the rows and columns of a table."""
    tidy = [_tidied(line) for line in lines]
    i, head = 0, ""
    while i < len(tidy):
        if table := list(_table(tidy, i, head, names)):
            yield from table
            i, head = table[-1].lines[-1] + 1, ""
            continue
        count, text = _joined(tidy[i : i + MAX_JOINED], names)
        yield Excerpt(tuple(range(i, i + count)), _plain(_with_columns_parted(text)))
        found = re.search(r"(?:\A|[a-z]{2},? |[=:.] )([^\s=]+) *=\s*\Z", _plain(text))
        head = found[1] if found else ""
        i += count


def _tidied(line: str) -> str:
    line = in_ascii(line)
    for pattern, replacement in _TIDYING:
        line = pattern.sub(replacement, line)
    return line.translate(str.maketrans("⎡⎢⎣⎛⎜⎝⎤⎥⎦⎞⎟⎠│−", "[[[[[[]]]]]]|-"))


def _plain(text: str) -> str:
    text = re.sub(
        r"\\begin\{array\}\s*\{(\w+)\|(\w+)\}(.*?)(?=\\end)", _with_bar, text, flags=re.DOTALL
    )
    text = re.sub(
        r"\\begin\{vmatrix\}(.*?)\\end\{vmatrix\}",
        r"det\\begin{pmatrix}\1\\end{pmatrix}",
        text,
        flags=re.DOTALL,
    )
    text = plain_head(re.sub(r"(?<=[A-Za-z])(?=\\[A-Za-z])", " ", text))
    text = _SPELT.sub(lambda m: GREEK[m[1]], text)
    # Outside a matrix, & only aligns.
    return "".join(
        " " if shape == "&" else c for c, shape in zip(text, masked(text), strict=True)
    ).strip()


def _with_bar(array: re.Match[str]) -> str:
    """An augmented matrix in LaTeX has its bar in the layout of its columns."""
    width, rows = len(array[1]), [row.split("&") for row in array[3].split("\\\\") if row.strip()]
    body = "\\\\".join(f"{'&'.join(row[:width])} | {'&'.join(row[width:])}" for row in rows)
    return f"\\begin{{array}}{{c}}{body}"


def _with_columns_parted(text: str) -> str:
    """A wide gap between two formulas parts them, unless they are the entries of a vector."""
    if not re.search("[=≈]", text):
        return text
    gaps = re.finditer(r"(?<=[\w)\]%]) {2,}(?=[\w(]|-[\w(])", masked(text))
    last = max(map(text.rfind, "=≈"))
    for gap in reversed([gap for gap in gaps if gap.start() < last]):
        text = f"{text[: gap.start()]} {BREAK} {text[gap.end() :]}"
    return text


def _is_open(text: str) -> bool:
    count = sum(map(text.count, ("(", "[", "\\begin{"))) - sum(
        map(text.count, (")", "]", "\\end{"))
    )
    return count > 0


def _joined(lines: Sequence[str], names: Index) -> tuple[int, str]:
    """How many lines belong together, and their text."""
    text, count = lines[0], 1
    if _is_open(text):
        closing = (k for k in range(2, len(lines) + 1) if not _is_open("".join(lines[:k])))
        count = next(closing, 1)
        for line in lines[1:count]:
            is_row = (
                "\\" not in text + line
                and re.search(r"[0-9]\s*\Z", text)
                and re.match(r"\s*-?[0-9.]", line)
            )
            text += f"{'; ' if is_row else ' '}{line.strip()}"
    while count < len(lines) and _goes_on(text, lines[count]):
        text, count = re.sub(r"\\\\\s*\Z", " ", text) + lines[count], count + 1
    if count > 1:
        return count, text
    before, equals, first = text.rpartition("=")
    if equals and not first.strip() and not list(_table(lines, 1, "x", names)):
        rows = list(takewhile(_ROW.fullmatch, (x.strip().strip("[]()|") for x in lines[1:])))
        if rows:
            return len(rows) + 1, f"{text} {_bracketed(rows)}"
    if equals and _ROW.fullmatch(first) and not _rows_in(text):
        rows = [first, *takewhile(_ROW.fullmatch, lines[1:])]
        if len(spaced_cells(first.strip())) > 1 and "," not in first:
            return len(rows), f"{before}= {_bracketed(rows)}"
    if "|" in text and _ROW.fullmatch(text) and not _rows_in(text):
        rows = list(takewhile(lambda x: "|" in x and _ROW.fullmatch(x), lines))
        return len(rows), _bracketed(rows)
    return _stacked(lines)


def _bracketed(rows: Sequence[str]) -> str:
    return f"[{'; '.join(row.rstrip('; ') for row in rows)}]"


def _goes_on(text: str, line: str) -> bool:
    """Whether a formula is broken between these lines."""
    if not re.search(r"[0-9)=]", text) or not line.strip() or _RULE.fullmatch(line):
        return False
    is_broken = re.search(r"[-+*×·/]\s*(?:\\\\)?\s*\Z", text) and "=" in text
    is_left_side = not re.search("[=≈]|[a-z]{3} [a-z]{2}", text) and re.match(r"[\s&]*=", line)
    return bool(
        is_broken
        or is_left_side
        or re.match(r"[\s&]*[+/×·] ?(?=\S)(?![0-9.]+ +[-+0-9])|[\s&]{2,}- ", line)
    )


def _rows_in(line: str) -> list[tuple[int, int]]:
    """Where the line has a row of a matrix, in brackets or between bars."""
    bars = re.search(r"\|([^|]*[0-9] [^|]*(?:\|[^|]+)?)\|", line)
    if bars and not any(start < bars.start() < end for start, end in groups(line)):
        return [bars.span()]

    def is_row(start: int, end: int) -> bool:
        is_spaced = _ROW.fullmatch(line[start + 1 : end - 1]) and " " in line[start:end]
        return line[start] == "[" or bool(is_spaced and "[" not in line)

    return [
        (a, b) for a, b in groups(line) if not re.match(r"\w", line[a - 1 : a]) and is_row(a, b)
    ]


def _stacked(lines: Sequence[str]) -> tuple[int, str]:
    """Matrices that have brackets, or bars, around each row. They may stand side by side."""
    spans = _rows_in(lines[0])
    stacks = [[lines[0][start + 1 : end - 1]] for start, end in spans]
    carrier = lines[0], spans
    for line in lines[1:] if spans else ():
        own = _rows_in(line)
        outside = _without(line, own)
        is_bare = not outside.strip() or ("|" in line and not outside.lstrip().startswith("["))
        # The name may stand beside any of the rows.
        takes_over = not is_bare and not _without(*carrier).strip()
        if len(own) != len(spans) or not (is_bare or takes_over) or ";" in line:
            break
        carrier = (line, own) if takes_over else carrier
        for stack, (start, end) in zip(stacks, own, strict=True):
            stack.append(line[start + 1 : end - 1])
    if not spans or len(stacks[0]) == 1:
        return 1, lines[0]
    text = carrier[0]
    for stack, (start, end) in reversed(list(zip(stacks, carrier[1], strict=True))):
        text = f"{text[:start]} [{'; '.join(stack)}] {text[end:] if '|' not in stack[0] else ''}"
    return len(stacks[0]), text


def _without(line: str, spans: Sequence[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        line = line[:start] + line[end:]
    return line


def _cells(line: str) -> list[str]:
    line = _plain(re.sub(r"\\\\|\\hline", "", line).replace("&", "|").replace("\t", "|"))
    line = re.sub(r"(?i)\b(time|sweep|step|iteration|state|day|[knt] ?=) (?=[0-9])", r"\1", line)
    if line.count("|") > 1:
        return [cell for cell in split(line, r"\|") if cell]
    return [cell.rstrip(":") for cell in spaced_cells(line.replace("|", " ").strip()) if cell]


def _table(lines: Sequence[str], top: int, head: str, names: Index) -> Iterator[Excerpt]:
    """Each row of a table with headings, as statements such as `V_1(a) = 2`."""
    if top >= len(lines) or re.search("[=≈]", re.sub(r"\b[knt] ?= ?[0-9]", "", lines[top])):
        return
    header, unnamed = _cells(lines[top]), f"{ANY_LETTER}^{{#{top}}}"
    for i in range(top + 1, len(lines)):
        if lines[i].strip() and _RULE.fullmatch(lines[i].replace("\\hline", "")):
            continue
        label, *cells = _cells(lines[i]) or [""]
        if not cells or len(header) - len(cells) not in (0, 1):
            return
        corner, columns = "".join(header[: -len(cells)]), header[-len(cells) :]
        counts = [int(k[1]) for x in columns if (k := _COUNT.fullmatch(x)) and not names.find(x)]
        if counts and counts != list(range(counts[0], counts[0] + len(columns))):
            return
        is_letter = _LETTER.fullmatch(corner) and not names.find(corner)
        letter = head or (corner if is_letter else unnamed)
        own = [_cell_name(label, column, letter, corner, names) for column in columns]
        said = [
            f"{name} = {x}"
            for name, x in zip(own, cells, strict=True)
            if name and re.search("[0-9]", x)
        ]
        is_whole = len(said) == sum(bool(re.search("[0-9]", x)) for x in cells)
        if not said or not is_whole or (len(columns) == 1 and not _ITERATE.fullmatch(columns[0])):
            return
        yield Excerpt((i,), f" {BREAK} ".join(said))


def _cell_name(row: str, column: str, letter: str, corner: str, names: Index) -> str:
    counts_rows = _COUNTING.fullmatch(corner) or not names.find(row)
    for time, state in ((row, column), (column, row))[:: 1 if counts_rows else -1]:
        named = re.fullmatch(r"([^\W\d_])(?:_\{?[knt]\}?)?\((.+)\)", state)
        own, state = (named[1], named[2]) if named else (letter, re.sub("(?i)^state", "", state))
        if not (names.find(state) or names.abbreviated(state)):
            continue
        if _ITERATE.fullmatch(time) and not names.find(time) and not _COUNT.fullmatch(time):
            return f"{time}({state})"
        if (count := _COUNT.fullmatch(time)) and (counts_rows or not names.find(time)):
            return f"{own}_{{{count[1]}}}({state})"
    is_named = names.find(row) and names.find(column) and not _COUNTING.fullmatch(corner)
    return f"{letter}({row}, {column})" if is_named else ""
