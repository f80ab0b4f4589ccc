"""Text to the tree of a rule: a formula that may compare, choose and look up in tables."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from markov_exact.limits import DEEPEST_NESTING, require_at_most
from markov_exact.notation.complaints import ambiguous, unreadable
from markov_exact.notation.normalizing import normalized, with_canonical_words
from markov_exact.notation.parsing import checked_size, parse_normalized
from markov_exact.notation.tokens import TIMES
from markov_exact.notation.tree import Node, Symbol, levels

MOD = "mod"  # a function in rules only, so that elsewhere it is free to name a symbol
# With no operand before it, a word such as `in` can only name a symbol, as it may in any model.
_AS_A_NAME = re.compile(rf"(?:^|[-+*/^(,]) *{TIMES}(?:and|or|in|to)\b")
_NO_KEYWORD = "__"
_LOGIC = re.compile(rf"[<>=,]|{TIMES}(?:{TIMES}|(?:if|else|and|or|not|in|to)\b)")


def parse_rule(text: str, names: Collection[str] = (), tables: Collection[str] = ()) -> Node:
    """The tree of a rule in these `names`. One of the `tables` takes its keys in brackets.

    >>> parse_rule("x not in jump")
    Call(function='Not', arguments=(Call(function='In', arguments=(Symbol(name='x'), ...
    """
    return _parsed(text, "e" in names, frozenset(tables))


@lru_cache(maxsize=1024)
def _parsed(typed: str, has_e: bool, tables: frozenset[str]) -> Node:
    text = re.sub(r"""(['"])(\w+)\1""", r"\2", normalized(typed).replace("\n", " "))
    if has_e and (number := re.search(r"(?<![\w.])([0-9.]+)e([-+][0-9]+)", text)):
        raise ambiguous(number[0], f"{number[1]}*10^({number[2]})", f"{number[1]}*e {number[2]}")
    if re.search(
        rf"[^0-9 ] *%|% *[\w(]|[\w)] +{MOD}\b(?! *\()", re.sub(r"%(?= *(if|else)\b)", "", text)
    ):
        raise unreadable(text, "write a remainder as mod(x + 1, 5)")
    if re.search(r"//|&&?|\|\||\?", text):
        raise unreadable(text, "write floor(x/2), `and`, `or`, and `a if condition else b`")
    checked_size(text)
    words = re.sub(
        rf"{TIMES}(\w+)(?= *[(\[])",
        lambda word: TIMES * (word[1] == MOD or word[1] in tables) + word[0],
        with_canonical_words(text, None),
    )
    words = _AS_A_NAME.sub(rf"\g<0>{_NO_KEYWORD}", words)
    if not _LOGIC.search(words) or re.fullmatch(r"[-0-9,.%]+", text):
        return parse_normalized(text, None)

    from markov_exact.notation.grammar import RULE, parse_words

    if len(re.findall(rf"{TIMES}if\b", words)) > len(re.findall(rf"{TIMES}else\b", words)):
        raise unreadable(text, "each `if` needs its `else`, as in `x + 1 if x < 3 else x`")
    tree = parse_words(words, text, RULE)
    require_at_most(sum(1 for _ in levels(tree)) // 4, DEEPEST_NESTING, "levels of nesting")
    return _with_own_names(tree) if _NO_KEYWORD in words else tree


def _with_own_names(tree: Node) -> Node:
    if isinstance(tree, Symbol):
        return Symbol(tree.name.removesuffix(_NO_KEYWORD))
    return tree.map(_with_own_names)
