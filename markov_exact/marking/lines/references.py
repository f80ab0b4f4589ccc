"""The names in a line of working: `k_1`, `k1`, `V*(high)`, `V_2(a)`, `p_{01}^{(n)}`, `E_1[T]`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_lowercase

from markov_exact.marking.lines.excerpts import ANY_LETTER
from markov_exact.marking.vocabulary import CONNECTIVES, EQUALS, IDLE
from markov_exact.notation.markup import groups, split
from markov_exact.notation.names import GREEK_LETTERS, symbol_name
from markov_exact.notation.tokens import retyped

PLACEHOLDER = re.compile(r"Zq[a-z]{3}")
FUNCTIONS = frozenset(["max", "min", "sqrt", "exp", "ln", "log", "sin", "cos", "abs", "det", "inv"])
_RUN = re.compile(rf"[{GREEK_LETTERS}{ANY_LETTER}]|[^\W\d_{GREEK_LETTERS}]+(?:'[a-z]{{1,2}}\b)?")
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_MARK = re.compile(
    r"(?:[\^_]\{?\*\}?|\*(?=[_(\[][^()]*[^\W\d]|_|\(-?\d+(?:, ?\d+)*\)| *(?:[=≈,]|\Z)))()"
    r"|[\^_](?:\{(π[^{}]*(?:\{[^{}]*\})?)\}|(π(?:_?\d|_\{\d\}|\*|')?)|\{?(new|old|opt|#\d+)\}?)"
)
_SUBSCRIPT = re.compile(rf"_({_BRACED}|\([^()]*\)|-?[0-9]+(?![^\W\d])|[^\W_]+|-?[0-9]+)")
_EVENT = re.compile(r"Pr?[(\[]X_?\{?([\w+-]+)\}? *=([^|,]+)(?:\| *X_?\{?(\w+)\}? *=([^|,]+))?[)\]]")
_OPTION = re.compile(r"(?<=[({,]) *([^(){},:=]+):")
_TIME = re.compile(r"\^(?:\{?\(([^()]+)\)\}?|\{?(\w+)\}?(?=_|\([^()]*\)))")


@dataclass(frozen=True)
class Reference:
    """A letter with its `mark`, such as * or π, and the names below it and in brackets after it.

    A `head` says more than that, as E[T | X_0 = 1] does. A `symbol` is one of the model's.
    """

    text: str
    letter: str
    mark: str = ""
    below: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    time: str | None = None
    is_head: bool = False
    symbol: str | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        return self.below + self.arguments

    @property
    def pattern(self) -> tuple[object, ...]:
        """What all the references share that are taken to mean the same thing."""
        return (
            self.letter,
            self.mark,
            len(self.below),
            len(self.arguments),
            self.time is None,
            self.is_head and not self.below and self.text,
        )


@dataclass
class Scanner:
    """Puts a word that the grammar takes for a symbol in the place of each reference.

    `letters` are those that may be run together as a product, and `constants` those that take no
    index. `is_key` says whether text may be an index. What is `renamed` stands for a letter, and
    `times` finds each x that is a sign of multiplication.
    """

    symbols: Collection[str]
    letters: Collection[str]
    constants: Collection[str]
    is_key: Callable[[str], bool]
    renamed: Mapping[str, str]
    times: re.Pattern[str]
    references: dict[str, Reference] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._names = (
            f"Zq{''.join(x)}" for _ in count() for x in product(ascii_lowercase, repeat=3)
        )

    def fresh(self) -> str:
        return next(self._names)

    def placeholder(self, reference: Reference) -> str:
        self.references[name := self.fresh()] = reference
        return f" {name} "

    def restored(self, text: str) -> str:
        """Scanned text as it was typed, near enough."""
        named = re.sub(
            r" ?(Zq[a-z]{3}) ?",
            lambda m: self.references[m[1]].text if m[1] in self.references else "[…]",
            text,
        )
        named = re.sub(r"(?<![0-9] )(?<![0-9])⨍\{(\d+)\}\{(\d+)\}", r"(\1/\2)", named)
        named = re.sub(r"(\A *|[-+=,;] *)\((\d+/\d+)\)(?= *(?:[-+=,;]|\Z))", r"\1\2", named)
        return " ".join(re.sub(r"_\{(\w)\}(?!\w)", r"_\1", retyped(named)).split())

    def scanned(self, text: str) -> str:
        text = self.times.sub(" * ", text)
        if re.search("max|min", text):  # as in max(go: 4, wait: 3)
            text = _OPTION.sub(lambda m: "" if self.is_key(m[1]) else m[0], text)
        parts, done = [], 0
        while run := _RUN.search(text, done):
            parts.append(text[done : run.start()])
            own, done = self._word(text, *run.span())
            parts.append(own)
        return "".join(parts) + text[done:]

    def _word(self, text: str, start: int, end: int) -> tuple[str, int]:
        """What stands for a run of letters and all that belongs to it, and where that ends."""
        word = text[start:end]
        if re.match(r"[0-9]e-?[0-9]", text[max(start - 1, 0) : start + 3]) and start:
            return word, end
        whole = re.match(rf"[0-9]*(?:_(?:{_BRACED}|[^\W_]+))?", text[end:])
        for stop in (end + len(whole[0] if whole else ""), end):
            name = _name(text[start:stop])
            left_over = whole[0] if whole and stop == end else ""
            if name in self.symbols and (not left_over or (word[1:] and left_over[0] != "_")):
                return self.placeholder(Reference(text[start:stop], word, symbol=name)), stop
        if word.lower() in FUNCTIONS:
            over = re.match(r"_\{?\w'?\}?", text[end:]) if word.lower() in ("max", "min") else None
            return f" {word.lower()}", end + len(over[0] if over else "")
        if word == "e" and text[end : end + 1] == "^":
            return " e", end
        if word == "π" and re.search(r"(?:cos|sin) ?[({][^()]*\Z", text[:start]):
            return " pi ", end
        if word in ("inf", "infinity", "oo"):
            return "∞", end
        glued = re.match(r"[^\W\d_]+\b", text[end:]) if word in {*GREEK_LETTERS} else None
        key = glued[0] if glued and word not in self.constants else ""
        if key and key not in self.letters and self.is_key(key):
            return self.placeholder(Reference(word + key, word, below=(key,))), end + len(key)
        is_beside = re.match(r" ?[-+*/=≈)]", text[end:]) or re.search(
            r"[-+*/=0-9] ?\Z", text[:start]
        )
        if len(word) == 1 or (is_beside and word.lower() in self.renamed):
            return self._reference(text, start, end)
        if (
            word.lower() in IDLE | CONNECTIVES | EQUALS
            and not word[1:].isupper()
            and text[end : end + 1] not in "_("
        ) or word in CONNECTIVES | {"or"}:
            return word, end
        is_indexed = re.match(r"[_0-9]|\*?\(", text[end:])
        if len(word) <= 4 and all(
            c in self.letters or _name(c) in self.symbols
            for c in word[: -1 if is_indexed else None]
        ):
            return self._word(text[: start + 1], start, start + 1)
        if word.startswith("pi") and self.is_key(word[2:]):
            return self.placeholder(Reference(word, "π", below=(word[2:],))), end
        if is_beside and not is_indexed:
            if self.is_key(word):
                return self.placeholder(Reference(word, word)), end
            if self.is_key(word[1:]) and (len(word) == 2 or word[1].isupper() or word[0].isupper()):
                return self.placeholder(Reference(word, word[0], below=(word[1:],))), end
        if len(word) <= 5 and text[end : end + 1] in ("_", "(", "["):
            return self._reference(text, start, end)
        return word, end

    def _reference(self, text: str, start: int, end: int) -> tuple[str, int]:
        letter, mark, below, time = text[start:end], "", tuple[str, ...](), None
        letter, is_head = self.renamed.get(letter.lower() if letter[1:] else letter, letter), False
        if letter not in self.constants and (
            digits := re.match(r"[0-9]+(?![0-9.]*\.[0-9])", text[end:])
        ):
            below, end = (digits[0],), end + len(digits[0])
        while True:
            if not mark and (found := _MARK.match(text, end)):
                mark = re.sub(r"[{}_ ]", "", found[2] or found[3] or found[4] or "*")
            elif not below and (found := _SUBSCRIPT.match(text, end)):
                below = self._keys(found[1][1:-1] if found[1][0] == "{" else found[1])
            elif (
                time is None
                and (found := _TIME.match(text, end))
                and self.is_key(found[1] or found[2])
            ):
                time = found[1] or found[2]
            else:
                break
            end = found.end()
        if text[end : end + 1] == "'" and re.match(r"'*(?:[(_]| ?=(?! ?[(\[]))", text[end + 1 :]):
            return self._primed(text, start, end)
        arguments = tuple[str, ...]()
        has_bracket = text[end : end + 1] in ("(", "[") and letter not in self.constants
        if has_bracket and (spans := groups(text[end:])) and not spans[0][0]:
            inside = text[end + 1 : end + spans[0][1] - 1]
            keys = self._keys(inside)
            if all(map(self.is_key, keys)):
                arguments, end = keys, end + spans[0][1]
            elif not re.search(
                r"[-+*/]|\d\.\d", re.sub(r"\w-\w{2}|[nk] ?[-+] ?1", "", inside)
            ) and re.search(r"[^\W\d]", inside):
                is_head, end = True, end + spans[0][1]
        reference = Reference(text[start:end], letter, mark, below, arguments, time, is_head)
        if event := _EVENT.fullmatch(reference.text):  # as P(X_2 = b | X_0 = a) is P²(a, b)
            later, state, earlier, origin = (x and x.strip() for x in event.groups())
            keys = (origin, state) if origin else (state,)
            if all(map(self.is_key, (later, *keys))) and (earlier or "0") == "0":
                reference = Reference(reference.text, "P", arguments=keys, time=later)
        return self.placeholder(reference), end

    def _primed(self, text: str, start: int, end: int) -> tuple[str, int]:
        """A derivative, or a next state: a name of its own, which has no known meaning."""
        rest = re.match(rf"'+(?:_(?:{_BRACED}|\w+))?(?:\([^()]*\))?", text[end:])
        end += len(rest[0]) if rest else 1
        return self.placeholder(Reference(text[start:end], text[start:end], is_head=True)), end

    def _keys(self, inside: str) -> tuple[str, ...]:
        """The names in `a, b`, and in `b | a`, where the one that is given comes first."""
        inside = re.sub(r"\{(\w+)\}", r"\1", inside).strip()
        *given, main = split(inside, r"\|")[::-1]
        return tuple(key for part in (*given, main) for key in split(part, r",|→"))


def times_sign(page: str, is_symbol: bool) -> re.Pattern[str]:
    """0.5x2 is a product of numbers, unless x `is_symbol` or the page has names such as x2."""
    if is_symbol:
        return re.compile(r"(?<=[0-9)]) x (?=[0-9])")
    spaced = r"(?<=[0-9)]) x (?=[\w(])"
    is_indexed = re.search(r"(?m)(?:^|[-+*=(,;:$⇒]|[a-z]{2} ) *x[0-9(]", page)
    return re.compile(spaced if is_indexed else rf"(?<=[0-9)]) ?x ?(?=[0-9(])|{spaced}")


def _name(text: str) -> str:
    is_name = re.fullmatch(r"[^\W\d]\w*(?:\{\w+\})?", text)
    return symbol_name(text) if is_name and re.sub("[{}]", "", text).isidentifier() else ""
