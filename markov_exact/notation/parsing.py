"""Text to the syntax tree of one number or formula."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import accumulate

from markov_exact.errors import AmbiguousError, NotationError
from markov_exact.limits import DEEPEST_NESTING, MAX_TOKENS, require_at_most
from markov_exact.notation.complaints import ambiguous
from markov_exact.notation.normalizing import ARITY, normalized, with_canonical_words
from markov_exact.notation.numerals import NUMERAL, without_commas
from markov_exact.notation.tokens import FRACTION, TIMES, retyped
from markov_exact.notation.tree import Negative, Node, Product, Sum, Symbol, levels, numeral

_SIMPLE = re.compile(rf"(-?)({NUMERAL})(?:/([0-9]+))?")
_MIXED_PERCENTAGE = re.compile(rf"(-?[0-9]+(?: +[0-9]+/[0-9]+| *{FRACTION}[{{}}0-9]+)) *%")
_FRACTION_PERCENTAGE = re.compile(r"(-?[0-9]+)/([0-9]+) *%")
_ATOM = rf"(?:[0-9]+(?:\.[0-9]+)?|{TIMES}(?!(?:{'|'.join(ARITY)})\b)[A-Za-z][A-Za-z0-9_]*)"
_FLAT = re.compile(rf"-?{_ATOM}(?: ?[-+*/] ?{_ATOM})*")
_TOKEN = re.compile(r"[0-9.]+|[A-Za-z]{1,5}|\*\*|\S")
_NAMES = re.compile(r"(?: ?[A-Za-z]\w*\b(?![(^]))+")
MAX_READINGS = 64
_NESTING = "levels of nesting"


def parse(text: str, known: Collection[str] | None = None) -> Node:
    """The tree of one entry. A run of letters is one name, unless the `known` names spell it.

    >>> parse("pq"), parse("pq", known={"p", "q"}).parts
    (Symbol(name='pq'), (Symbol(name='p'), Symbol(name='q')))
    """
    return parse_normalized(normalized(text), known)


def parse_readings(text: str, known: Collection[str]) -> list[tuple[str, Node]]:
    """Each way to read a formula, with a spelling that leaves no doubt.

    >>> [spelling for spelling, _ in parse_readings("1/2p", {"p"})]
    ['(1/2)*p', '1/(2p)']
    """
    waiting, found = [text], list[tuple[str, Node]]()
    for own in waiting:
        try:
            found.append((own, parse(own, known)))
        except AmbiguousError as error:
            unclear, source = str(error.found), retyped(normalized(own))
            if unclear not in source:
                source = retyped(with_canonical_words(normalized(own), known))
            before, is_there, after = source.partition(unclear)
            if not is_there or len(waiting) > MAX_READINGS:
                raise
            waiting += [before + reading + after for reading in error.readings]
            # An exponent that runs on may take all the names that follow, as in e^-2λt.
            if (names := _NAMES.match(after)) and (running := error.readings[-1])[-1] == ")":
                waiting.append(f"{before}{running[:-1]}{names[0]}){after[names.end() :]}")
    return found


def parse_normalized(text: str, known: Collection[str] | None) -> Node:
    """`parse`, for text that is normalized already."""
    if not text:
        raise NotationError("Nothing is written here; write a number or a formula.", found=text)
    if (simple := _SIMPLE.fullmatch(text)) and not (known and "e" in text.lower()):
        sign, numerator, denominator = simple.groups()
        number = (
            Product((numeral(numerator),), (numeral(denominator),))
            if denominator
            else numeral(numerator)
        )
        return Negative(number) if sign else number

    if percent := _MIXED_PERCENTAGE.fullmatch(text):
        text = f"({percent[1]})/100"
    elif percent := _FRACTION_PERCENTAGE.fullmatch(text):
        raise ambiguous(text, f"({percent[1]}/{percent[2]})/100", f"{percent[1]}/({percent[2]}%)")

    if len(text) > DEEPEST_NESTING:
        checked_size(text)
    words = with_canonical_words(text, known)
    require_at_most(words.count(TIMES), MAX_TOKENS // 2, "names")
    if _FLAT.fullmatch(words):
        return _flat(words)

    from markov_exact.notation.grammar import GrammarError, parse_words

    try:
        tree = parse_words(words, text)
    except GrammarError:
        if "," not in text or (pointed := without_commas(words)) == words:
            raise
        tree = parse_words(pointed, text)
    if len(text) > DEEPEST_NESTING:
        # A bracket holds up to four levels: a sum, a sign, a product and a power.
        require_at_most(sum(1 for _ in levels(tree)) // 4, DEEPEST_NESTING, _NESTING)
    return tree


def _flat(words: str) -> Node:
    """The grammar's tree for text such as 1 - p - 2*q. Most models then need not load Lark."""
    terms: list[Node] = []
    for sign, term in re.findall("([-+]?)([^-+]+)", words.replace(" ", "")):
        numerator: list[Node] = []
        denominator: list[Node] = []
        for operator, atom in re.findall("([*/]?)([^*/]+)", term):
            leaf = Symbol(atom[1:]) if atom[0] == TIMES else numeral(atom)
            (denominator if operator == "/" else numerator).append(leaf)
        node = (
            Product(tuple(numerator), tuple(denominator))
            if numerator[1:] or denominator
            else numerator[0]
        )
        terms.append(Negative(node) if sign == "-" else node)
    return Sum(tuple(terms)) if terms[1:] else terms[0]


def checked_size(text: str) -> int:
    """The number of tokens. Too many, or brackets too deep, are refused before any work is done."""
    tokens = _TOKEN.findall(text)
    require_at_most(len(tokens), MAX_TOKENS, "numbers, names and signs")
    depths = accumulate((token in "([{") - (token in ")]}") for token in tokens)
    require_at_most(max(depths, default=0), DEEPEST_NESTING, _NESTING)
    return len(tokens)
