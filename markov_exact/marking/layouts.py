"""How a whole answer is laid out as text: tables, `name: value` pairs and lists.

Only text is cut here. What the pieces mean is for `reading` to say.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable

from markov_exact.limits import MAX_CHARACTERS, require_at_most
from markov_exact.notation.markup import ROW_END, groups, latex_rows, markdown_rows, masked, split

LONGEST_SENTENCE = 4000
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\r\n?", "\n"),
        (r"\Afrom, to\n", ""),
        (r"(?m)^ *[┌└]─+[┐┘]$|│", ""),
        (ROW_END, "\0"),
        (r"(?<!\\)\$|\\[\[\]()]|\\(?:left|right|displaystyle|hline|boxed)(?![A-Za-z])", ""),
        (r"\\rule\{[^{}]*\}\{[^{}]*\}", ""),
        (r"\\[,;:! ]|\\q?quad", " "),
        (r"\\approx|\\simeq|~=|=~|[≃≅]", "≈"),
        (r"(?<=[0-9])\.\.\.", "…"),
        (r"(?<=[0-9%…])\.\s*\Z", ""),
        (r"<-+>|\\leftrightarrow", "↔"),
        (r"\\(?:to|mapsto|rightarrow)(?![A-Za-z])|(?<!-)-++>|=>|↦", "→"),
        (r"(?<!\\)&\s*(?=[=≈])", ""),
        (r"\\(?:begin|end)\{(?:aligned|align\*?|gathered)\}", ""),
    )
]
_FULL_WIDTH = {c + 0xFEE0: c for c in range(0x21, 0x7F)} | str.maketrans("、。\u3000\xa0", ",.  ")
_CODE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:np|numpy|sp|sympy|math|torch|fractions)\.(?=[A-Za-z])", ""),
        (r"\b(?:float|int|Integer|Float)\d*\(([^()]*)\)", r"\1"),
        (r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)"),
        (r",\s*dtype=\w+(?=\))|\n(?:Name: .*, )?dtype: \w+\s*\Z", ""),
        (r"(?s)\b(?:array|tensor|matrix)\((\[.*?\])\)", r"\1"),
        (r"\A\s*(?:\[,\d+\] *)+\n|(?<=\n) *\[\d+,\]|\A *\[1,\]", ""),
    )
]
_ARRAY = re.compile(r"\\begin\{(?:array|tabular)\}\s*\{[^{}]*\}(.*)\\end\{\w+\}", re.DOTALL)
_ROW = re.compile(r"(?i)[,;]?\s*\brow ?([0-9]{1,2}) *[:=]")
_FACTOR = re.compile(r"([^\n]+?) (?:×\n|\\times (?=\\begin\{array\}))(.*)", re.DOTALL)
_TRANSPOSED = re.compile(r"(?:\^\{?(?:T|\\top)\}?|['ᵀ])\Z")
DOTS = r" ?(?:…|\.\.\.|\\[lc]?dots)"  # after a decimal that trails off
RELATION = re.compile(r"(?<!-)[<>≤≥≠]|!=|\\[lgn]eq?\b")
_EMPTY = ("", "none", "empty", "∅", "emptyset", "varnothing", "set()", "ø", "nothing")
_JOINT = re.compile(r"(?<![<>!])==?|[:≈→]")
_FORMULA = re.compile(r"\\[dt]?frac|\\?(?:sqrt|exp|ln|log)\b|e\^")
_HEAD = re.compile(
    r"(?:\\?[^\W\d]+|\{#*\})+[0-9*']*(?:[_^](?:\{#*\}|\(#*\)|\\?-?\w+|\*))*\*? ?(?:\(#*\)|\[#*\])?"
)


def tidied(text: str) -> str:
    """The text without what only serves the eye."""
    require_at_most(len(text), MAX_CHARACTERS, "characters")
    text = text.replace("\0", " ")
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    text = text.replace("\0", "\\\\" if "\\begin" in text else "\n")
    return textwrap.dedent(text).strip("\n").rstrip()


def in_ascii(text: str) -> str:
    """With plain marks for those of a Chinese or Japanese keyboard, and for a hard space."""
    return text.translate(_FULL_WIDTH)


def without_code(text: str) -> str:
    """Without what NumPy, SymPy, pandas or R print around numbers."""
    has_code = re.search(r"[a-z]\.[a-z]|[a-z0-9]\(|dtype|\[,1\]", text)
    for pattern, replacement in _CODE if has_code else ():
        text = pattern.sub(replacement, text)
    return text


def without_rules(text: str, has_columns: bool) -> str:
    """An array without the bars around it, or the headings that R prints.

    In one with columns, ` / ` parts the rows, and `a → b` names an entry.
    """
    text = re.sub(r"(?m)^ *\|(.*)\| *$", r"\1", text).replace(
        " | ", "; " if has_columns and "\n" not in text else ", "
    )
    if has_columns:
        text = text.replace(" / ", "; ")
        numbers = [int(k) for k in _ROW.findall(text)]
        if numbers and numbers in (list(range(k, k + len(numbers))) for k in (0, 1)):
            text = _ROW.sub("; ", text).replace("\n", "").strip("; ")
        text = re.sub(r"\b(\w+) ?(?:→|->| to ) ?(\w+)[ :=]+(?=[-0-9.])", r"x(\1, \2) = ", text)
    return text


def squeezed(text: str) -> str:
    return "".join(tidied(text).split())


def opened(text: str) -> str | None:
    """What is inside the one bracket that encloses the text, if there is one."""
    text = text.strip().removesuffix(".")
    if text.startswith("\\{") and text.endswith("\\}"):
        text = text[1:-2] + "}"
    whole = text[:1] + text[-1:] in ("()", "[]", "{}") and groups(masked(text)) == [(0, len(text))]
    return text[1:-1].strip() if whole else None


def factored(text: str) -> tuple[str, str] | None:
    """The factor that is written once in front of a labelled table, and that table."""
    match = _FACTOR.fullmatch(text) if "×\n" in text or "\\times \\begin" in text else None
    is_once = match and not _FACTOR.match(match[2])
    return (match[1], textwrap.dedent(match[2])) if match and is_once else None


def is_head(text: str) -> bool:
    """Whether this names a quantity, as `V`, `h_1` and `P^π(s, t)` do."""
    shape = re.sub(r"[^\W\d]+", "x", masked(text)) if len(text) < 100 else ""
    return not _FORMULA.match(text) and bool(_HEAD.fullmatch(shape))


def head_of(text: str) -> tuple[str, str] | None:
    """An opening such as `V =` or `recurrent classes:`, and what follows it."""
    head = re.match(r"\s*(?:[^\W\d]|\\)[^=:≈,;\n]*(:?=|[:≈])", masked(text))
    if not head or _FORMULA.match(text):
        return None
    return text[: head.start(1)].strip(), textwrap.dedent(text[head.end() :]).strip("\n").rstrip()


def opening(text: str) -> tuple[str, str] | None:
    """What stands before the first `:` or `=`, and what follows it. A number needs the colon."""
    joint = re.search("[:=]", text) and re.match(r"[^:=]+:|(?!\s*[-.0-9])[^:=]+=", masked(text))
    return joint and (text[: joint.end() - 1].strip(), text[joint.end() :].strip())


def has_joint(text: str) -> bool:
    """Whether the text, tidied or not, may hold a name and a value, or two sides."""
    return any(mark in text for mark in (":", "=", "≈", "\\approx"))


def grid(text: str) -> tuple[list[list[str]], bool]:
    """The cells of a table, and whether more than single spaces or commas part them."""
    if array := _ARRAY.fullmatch(text.strip()):
        return latex_rows(array[1]), True
    lines = [line for line in text.split("\n") if line.strip(" \t|:-+")]
    if all(line.lstrip().startswith("|") for line in lines):
        return list(markdown_rows(lines)), True
    rows = [
        re.split(r"\s{2,}|\t", re.sub(r"(?<! ) ++(?=[≈=] )|(?<=;) +", " ", line.strip()))
        for line in _with_cases_joined(lines)
    ]
    if rows and all(len(row) > 1 for row in rows[len(rows) > 1 :]):
        return rows, True
    if re.search("[=:]", masked(text)):  # those are pairs
        return [], False
    return [split(line.strip(), r"[\s,]+") for line in lines], False


def _with_cases_joined(lines: list[str]) -> list[str]:
    """A wide table is printed with a line for each case of an entry, under the first."""
    rows: list[list[str]] = []
    for line in lines:
        if rows and line.startswith("   ") and " if " in line and " if " in rows[-1][-1]:
            rows[-1].append(line.strip())
        else:
            rows.append([line])
    return ["; ".join(row) for row in rows]


def pairs(text: str, is_key: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Each key with the text after its `:`, `=` or arrow; empty unless a key opens the text.

    >>> pairs("a: 1, 2; h(b) = h(c) = 1/2 ≈ 0.5", {"a", "h(b)", "h(c)"}.__contains__)
    [('a', '1, 2'), ('h(b)', '1/2 ≈ 0.5'), ('h(c)', '1/2 ≈ 0.5')]
    """
    shape = masked(text)
    found: list[tuple[int, int, int]] = []  # where a key starts and ends, and its value starts
    previous = 0
    for joint in _JOINT.finditer(shape):
        end = joint.start()
        before = shape[previous:end]
        start = previous + max(map(before.rfind, ",;\n")) + 1
        chained = bool(previous) and start == previous
        word = start + shape[start:end].rstrip().rfind(" ") + 1
        for at in (start, word) if previous else (0,):
            key = text[at:end].strip()
            if at == start and chained:
                fits = is_head(key) and (joint[0] == "=" or bool(re.search(r"[(\[_]", key)))
            else:
                fits = at == start or not previous or joint[0] != "=" or not key[:1].isdigit()
            if fits and is_key(key):
                found.append((at, end, joint.end()))
                break
        if not found:
            return []
        previous = joint.end()
    result, value, stop = [], "", len(text)
    for start, end, after in reversed(found):
        own = re.sub(r"(?:[,;.]|\band)\Z", "", text[after:stop].rstrip()).rstrip(" ,")
        shared = not own.strip() and not shape[after:stop].strip(" ")
        value = value if shared else textwrap.dedent(own).strip("\n")
        result.append((text[start:end].strip(), value))
        stop = start
    return result[::-1]


def blocks(text: str) -> list[tuple[str, str]]:
    """Each line that ends in a colon, with the indented lines under it; else empty."""
    found = re.findall(r"(?m)^(\S.*):\n((?:[ \t].*(?:\n|\Z))+)", text) if ":\n" in text else []
    is_all = sum(len(key) + len(body) + 2 for key, body in found) == len(text)
    return [(key, textwrap.dedent(body)) for key, body in found] if is_all else []


def items(text: str) -> list[str]:
    """The items of a list without its brackets."""
    between = r"[,;|\n→∪&]|\s(?:and|or)\s|(?<=\})\s+(?=\\?\{)|(?<=\\\})(?=\\\{)"
    if re.fullmatch(r"(?:\{#*\}){2,}", masked(text)):  # elsewhere }{ is inside a \frac
        between = r"(?<=\})(?=\{)"
    elif re.fullmatch(r"(?:(?:\(#*\)|\[#*\]) *){2,}", masked(text)) and "," in text:
        between = r"(?<=[)\]]) *(?=[(\[])"
    return [part for part in split(text, between) if part]


def unchained(item: str) -> list[str]:
    """An item for each of the numbered names in `λ2 = λ3 = 1/4`."""
    *names, value = split(item, "=")
    is_chain = len(set(names)) > 1 and all(is_head(x) and re.search(r"\d", x) for x in names)
    return [f"{name} = {value}" for name in names] if is_chain else [item]


def listed_words(text: str) -> list[str]:
    """The words of a row or a column, which may follow the name of a quantity.

    >>> listed_words("[π_b π_a]^T"), listed_words("π (order b, a)")
    (['π_b', 'π_a'], ['order', 'b', 'a'])
    """
    text = without_environment(_TRANSPOSED.sub("", text))
    if (bracket := re.search(r"[(\[]#*[)\]]\Z", masked(text))) and (
        not bracket.start() or is_head(text[: bracket.start()].strip())
    ):
        text = text[bracket.start() + 1 : -1]
    return [word for word in split(text, r"[\s,;&]+|(?<=order):") if word]


def is_empty(text: str) -> bool:
    inside = opened(text)
    return re.sub(r"\\text|[\\{}. ]", "", text if inside is None else inside).lower() in _EMPTY


def without_environment(text: str) -> str:
    """A LaTeX matrix as rows that `;` parts."""
    matrix = re.fullmatch(r"\\begin\{\w*matrix\}(.*)\\end\{\w*matrix\}", text.strip(), re.DOTALL)
    return "; ".join(" ".join(row.split()) for row in split(matrix[1], r"\\\\")) if matrix else text
