"""From Unicode and LaTeX to the one spelling that the grammar knows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

from markov_exact.limits import LONGEST_NAME, MAX_CHARACTERS, MAX_FUNCTIONS, require_at_most
from markov_exact.notation.complaints import ambiguous, unreadable
from markov_exact.notation.markup import ROW_END, groups, masked
from markov_exact.notation.names import (
    FONTS,
    GREEK,
    GREEK_LETTERS,
    plain_letters,
    split_name,
    symbol_name,
)
from markov_exact.notation.numerals import INFINITY_WORDS, NUMERAL, without_repeating_decimals
from markov_exact.notation.tokens import EULER, FRACTION, ROOT, TIMES

_ONE_ARGUMENT = "exp log sqrt sin cos tan asin acos atan sinh cosh tanh Abs floor ceiling factorial"
_SUM = "sumoverindex"
# Each function by its name in SymPy, with the number of its arguments (None for any).
ARITY: dict[str, int | None] = {
    **dict.fromkeys(_ONE_ARGUMENT.split(), 1),
    "atan2": 2,
    "KroneckerDelta": 2,
    "binomial": 2,
    "RisingFactorial": 2,
    "harmonic": None,  # with the order of its terms, unless that is 1
    "Sum": 4,  # the summand, the index and its ends, which only `_with_counting` writes so
    "Max": None,
    "Min": None,
}
_FUNCTIONS = {name.lower(): name for name in ARITY if name != "Sum"} | {
    _SUM.lower(): "Sum",
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "ceil": "ceiling",
}

_NO_ARGUMENT = re.compile(r" *(?:[-+*/^),\]}]|\Z)")

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×·⋅∙∗•", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("⎡⎢⎣⎛⎜⎝", "["),
        **dict.fromkeys("⎤⎥⎦⎞⎟⎠", "]"),
        **dict.fromkeys("$`\u200b\ufeff" + TIMES, ""),
        "≤": "<=",
        "⩽": "<=",
        "≥": ">=",
        "⩾": ">=",
        "≠": "!=",
        "∈": " in ",
        "∧": " and ",
        "∛": ROOT + "{3}",
        "∜": ROOT + "{4}",
        "′": "'",
        "⊤": "T",
        "\r": "\n",
        "\t": " ",
    }
)
_COMMANDS = {
    **dict.fromkeys(["left", "right", "displaystyle", "textstyle", "hline", *"()[]!"], ""),
    **{size + side: "" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")},
    **dict.fromkeys(["quad", "qquad", "allowbreak", *",;: "], " "),
    **dict.fromkeys(["frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"], FRACTION),
    **dict.fromkeys(["le", "leq", "leqslant"], "<="),
    **dict.fromkeys(["ge", "geq", "geqslant"], ">="),
    **dict.fromkeys(["vert", "lvert", "rvert"], "|"),
    **dict.fromkeys(["top", "intercal"], "T"),
    "cdot": "*",
    "times": "*",
    "ast": "*",
    "div": "/",
    "infty": "∞",
    "approx": "≈",
    "lt": "<",
    "gt": ">",
    "ne": "!=",
    "neq": "!=",
    "in": " in ",
    "land": " and ",
    "wedge": " and ",
    "%": "%",
    "{": "{",
    "}": "}",
    "_": "_",
    "prime": "'",
}
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺ]+")
_VULGAR = re.compile("[¼-¾⅐-⅞]|(?<![⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+")
_ENVIRONMENT = re.compile(
    r"\\begin\{(?:(?:[pbB]|small)?matrix\}|array\}\s*\{[^{}]*\})(.*?)"
    r"(?:\\end\{(?:\w*matrix|array)\}|(\Z))",
    re.DOTALL,
)
_LETTER = rf"[^\W\d_{GREEK_LETTERS}]"
_GREEK_COMMAND = rf"\\(?:var)?(?:{'|'.join(GREEK)})"
_SUBSCRIPTS = rf"(?:_(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|[0-9]+|{_GREEK_COMMAND}|[^\W_]+))*"
_WORD = re.compile(
    rf"({NUMERAL})|(?:\\[A-Za-z]+|[{GREEK_LETTERS}][0-9]*|{_LETTER}(?:{_LETTER}|[0-9])*)"
    + _SUBSCRIPTS
)
_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ONE_OVER = rf"(?:1 */ *|{FRACTION}\{{1\}})"
_HARMONIC = re.compile(  # 1 + 1/2 + ... + 1/N, where nothing binds to its ends
    rf"(?:^|(?<=[(\[{{+])) *1 *\+ *{_ONE_OVER}\{{?2\}}? *\+(?: *{_ONE_OVER}\{{?3\}}? *\+)?"
    rf" *(?:\.\.\.|⋯|\\[lc]?dots) *\+ *{_ONE_OVER}"
    rf"(?:([A-Za-z])|(\([^()]+\)|{_BRACED}))(?= *(?:$|[-+)\]}}]))"
)
_SIGMA = re.compile(
    r"(?:[Σ∑]|\\?sum) *(?:\[([A-Za-z]) *= *([^\]]+?)\.\.([^\]]+)\]"
    rf"|_[{{(]([A-Za-z]) *= *([^{{}}()]+)[}})] *\^ *({_BRACED}|\([^()]+\)|[0-9]+|[A-Za-z]))"
)
_SUM_CALL = re.compile(r"(?<![A-Za-z])(?:[Ss]um|[Σ∑]) *(?=\()")
_INDEX_LAST = re.compile(  # k = 1..N, k = 1 to N, or SymPy's (k, 1, N)
    r"\((?P<term>.+), *(?P<bracket>\()?(?P<index>[A-Za-z]) *[=,](?P<first>[^,]+?)"
    r"(?:\.\.\.?| to |,)(?P<last>[^,]+)(?(bracket)\) *)\)"
)
_DELTA = re.compile(r"delta(?:([0-9]+)_?([a-z])|_([a-z])([0-9]+))")  # δ_{0,n} or δ_{n,0}
_POWERED = re.compile(
    r"\\?(?P<name>(?:sin|cos|tan)h?|ln|log)\^(?P<number>[0-9]|\{[0-9]+\}|\([0-9]+\)) ?"
)
_WITH_BASE = re.compile(r"\\?log(?:_|(?=(?:2|10) ?[(0-9]))(?P<number>10|[0-9]|\{[0-9]+\}) ?")
_BARE_ARGUMENT = re.compile(rf"{FRACTION}(?:\{{[^{{}}]*\}}){{2}}|[0-9.]*\\?[^\W\d]\w*|[0-9.]+")
_INDICATOR = re.compile(
    r"(?<![\w.])(?:[1I] ?_?[({\[]\{?|\[) ?([a-z]) ?==? ?([0-9]+) ?(?:\}\}|[)}\]])"
)
_REPEATING = re.compile(r"(?<![\w.])([0-9]*\.[0-9]*)\(([0-9]+)\)")  # 0.1(6) is 1/6 in many schools
_NORMAL = re.compile(r"[-+*/^().,;\[\] 0-9A-Za-z_]*")


def normalized(text: str) -> str:
    r"""The same text with ASCII operators, no layout commands, and a matrix as [a & b; c & d].

    >>> normalized(r"$2 \cdot \left(1 − p²\right)$")
    '2 * (1 - p^{2})'
    """
    require_at_most(len(text), MAX_CHARACTERS, "characters")
    if _NORMAL.fullmatch(text) and "  " not in text:
        return text.strip()
    text = without_repeating_decimals(text)
    text = _SUPERSCRIPT.sub(r"^{\g<0>}", _VULGAR.sub(_stacked, text))
    text = plain_letters(text).translate(_CHARACTERS)
    require_at_most(len(text), MAX_CHARACTERS, "characters")  # one character may become many
    if "\\" in text:
        text = _without_latex(text)
    lines = text.replace("{,}", ",").replace("~", " ").split("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def _stacked(match: re.Match[str]) -> str:
    numerator, denominator = re.split("[⁄/]", unicodedata.normalize("NFKC", match[0]))
    return rf"\frac{{{numerator}}}{{{denominator}}}"


def _without_latex(text: str) -> str:
    text = _ENVIRONMENT.sub(lambda m: f"[{' '.join(m[1].split())}{']' * (m[2] is None)}", text)
    text = re.sub(ROW_END, ";", text)
    text = re.sub(r"\\sqrt *\[([0-9]+)\]", ROOT + r"{\1}", text)
    text = re.sub(r"\\mathrm *\{e\}(?!_)", EULER, text)
    text = re.sub(rf"(?<!_){FONTS} *\{{(\w+)\}}(?=_)", r" \1", text)
    text = re.sub(r"\\operatorname *\{(\w+)\}", r" \1", text)
    text = re.sub(FONTS + " *", "", text)
    text = re.sub(r"\\([A-Za-z]+|.)", lambda m: _COMMANDS.get(m[1], m[0]), text)
    # Without braces, \frac takes single characters: \frac12 is a half.
    return re.sub(rf"{FRACTION} *([0-9A-Za-z]) *([0-9A-Za-z])", FRACTION + r"{\1}{\2}", text)


def with_canonical_words(text: str, known: Collection[str] | None) -> str:
    """Normalized text with each word as a canonical name, a function or a constant, after TIMES.

    A run of letters is one name, unless the `known` names spell it in one way.
    """
    words: dict[str, str] = {}

    def word(match: re.Match[str]) -> str:
        typed = match[0]
        if match[1] is None:
            # Without an argument, abs is no function, and may be the product of a, b and s.
            is_bare = known and typed in _FUNCTIONS and _NO_ARGUMENT.match(text, match.end())
            if is_bare and len(ways := split_name(typed, known or ())) == 1:
                return TIMES + TIMES.join(ways[0])
            if typed not in words:
                words[typed] = TIMES + TIMES.join(_words(typed, known))
            return words[typed] + " " * text[match.end() : match.end() + 1].isdigit()  # \ln2
        if (
            known
            and (parts := re.fullmatch(r"([0-9.]+)([eE])([-+].+)", typed))
            and parts[2] in known
        ):
            digits, letter, rest = parts.groups()
            raise ambiguous(typed, f"{digits}*10^({rest})", f"{digits}*{letter} {rest}")
        return typed

    if repeating := _REPEATING.search(text):
        head, digits = repeating.groups()
        denominator = "9" * len(digits) + "0" * len(head.partition(".")[2])
        fraction = f"({head.rstrip('.') or 0} + {digits}/{denominator})"
        raise ambiguous(repeating[0], fraction, f"{head}*{digits}")
    if known is not None:
        text, known = _with_counting(text, known)
        text = _with_plain_calls(text, known)
    if "|" in text:
        text = re.sub(r"\|([^|]+)\|", r" Abs(\1)", text)
    return _WORD.sub(word, text)


def _with_counting(text: str, known: Collection[str]) -> tuple[str, Collection[str]]:
    """The text with C(n, k), H_n and Σ as calls, and the known names with the index of each sum."""
    require_at_most(len(calls := list(_SUM_CALL.finditer(text))), MAX_FUNCTIONS, "sums")
    for call in reversed(calls):
        rest = text[call.end() :]
        if groups(rest) and (found := _INDEX_LAST.fullmatch(rest, 0, groups(rest)[0][1])):
            sigma = "Σ[{index} = {first}..{last}]({term})".format_map(found.groupdict())
            text = text[: call.start()] + sigma + rest[found.end() :]
    require_at_most(len(sums := list(_SIGMA.finditer(text))), MAX_FUNCTIONS, "sums")
    for found in reversed(sums):  # the innermost first
        rest = text[found.end() :]
        outside = re.sub(r"[(\[{]#*[)\]}]", lambda group: "#" * len(group[0]), masked(rest))
        end = re.search(r"(?<=[^-+*/^ ]) *[-+)\]}]", outside)
        cut = groups(rest)[0][1] if found[1] and groups(rest) else end.start() if end else len(rest)
        index, first, last = (x for x in found.groups() if x)
        text = f"{text[: found.start()]} {_SUM}({rest[:cut]}, {index}, {first}, {last}){rest[cut:]}"
        known = {*known, index}
    text = re.sub(rf"\\[dt]?binom *({_BRACED}) *({_BRACED})", r" binomial(\1, \2)", text)
    text = re.sub(r"[({]([^(){}]+?) *\\?choose *([^(){}]+)[)}]", r" binomial(\1, \2)", text)
    text = _HARMONIC.sub(lambda found: f" harmonic({found[1] or found[2]})", text)
    if "C" not in known:
        text = re.sub(r"(?<![A-Za-z])C(?=\([^(),]+,[^(),]+\))", " binomial", text)

    def harmonic(found: re.Match[str]) -> str:
        names = set(re.findall("[A-Za-z]+", found[1]))
        return f" harmonic({found[1]})" if names and names <= set(known) else found[0]

    if not any(name.startswith("H") for name in known):
        text = re.sub(rf"(?<![A-Za-z])H(?:_|(?=\())({_BRACED}|\([^()]+\)|[A-Za-z])", harmonic, text)
    return text, known


def _with_plain_calls(text: str, known: Collection[str]) -> str:
    """The text with sin²x, log₂ x, δ(n, 0) and 1{n = 0} in terms of the grammar's functions."""
    while call := _POWERED.search(text) or _WITH_BASE.search(text):
        rest = text[call.end() :]
        brackets = groups(rest)[:1] if rest[:1] in "([{" else []
        argument = _BARE_ARGUMENT.match(rest)
        if not (end := brackets[0][1] if brackets else argument.end() if argument else 0):
            raise unreadable(text, f"'{call[0].strip()}' has no argument")
        inside, number = rest[:end], call["number"].strip("{}()")
        own = (
            f"{call['name']}({inside}))^{number} "
            if call.re is _POWERED
            else f"log({inside})/log({number})) "
        )
        text = f"{text[: call.start()]} ({own}{rest[end:]}"
    if "delta" not in known:
        text = re.sub(r"(?:δ|\\?delta) ?(?=\([^(),]+,[^(),]+\))", " KroneckerDelta", text)
    return _INDICATOR.sub(r" KroneckerDelta(\1, \2)", text)


def _words(typed: str, known: Collection[str] | None) -> tuple[str, ...]:
    require_at_most(len(typed), LONGEST_NAME, "letters in a name")
    name = symbol_name(typed)
    if known is not None and name in known:
        return (name,)
    if function := _FUNCTIONS.get(name.lower()):
        return (function,)
    if name.lower() in INFINITY_WORDS:
        return ("∞",)
    if bare := re.fullmatch(
        "(sqrt|ln)([0-9]+)" if known is None else "(sqrt|ln|log)([0-9]+)", name
    ):
        return (f"{_FUNCTIONS[bare[1]]} {bare[2]}",)
    if typed.startswith("\\") and not re.match(_GREEK_COMMAND, typed):
        raise unreadable(typed, "this LaTeX command has no meaning in a formula")
    if known is None:
        return ("π",) if name == "pi" else (name,)
    constants = {"pi": "π", "e": EULER, "E": EULER}
    if name in constants:
        return (constants[name],)
    if delta := _DELTA.fullmatch(name):
        return (f"KroneckerDelta({delta[1] or delta[4]},", f"{delta[2] or delta[3]})")
    # The last letters may be a function or the base of a power, as in psqrt(2) and te^-t.
    ways = split_name(name, known) or [
        (*way, word)
        for ending, word in (_FUNCTIONS | constants).items()
        if name.endswith(ending) and (word != EULER or ending not in known)
        for way in split_name(name.removesuffix(ending), known)
    ]
    if len(ways) > 1:
        raise ambiguous(typed, *("*".join(way) for way in ways[:2]))
    return ways[0] if ways else (name,)
