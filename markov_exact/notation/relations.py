"""Text such as 0 < p < 1 to conditions."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import product

from markov_exact.algebra.conditions import Condition
from markov_exact.errors import NotationError
from markov_exact.limits import MAX_CONDITIONS, require_at_most
from markov_exact.notation.arithmetic import BudgetedArithmetic
from markov_exact.notation.complaints import unreadable
from markov_exact.notation.evaluation import infinity, scalar
from markov_exact.notation.markup import split
from markov_exact.notation.normalizing import normalized
from markov_exact.notation.parsing import checked_size, parse_normalized
from markov_exact.notation.tree import Negative, Node, Sum, Symbol, nodes

_RELATION = r"(<=|>=|!=|==|<|>|=)"
_INTERVAL = re.compile(r"(.*\S)\s+in\s*([(\[])(.*)([)\]])", re.DOTALL)
_EXAMPLES = "write a condition such as 0 < p < 1, p + q <= 1 or p in (0, 1)"


def conditions_in(text: str, known: Collection[str] | None = None) -> list[Condition]:
    """The conditions that the text states; `and`, a comma or a semicolon may part them.

    A run of letters that spells `known` names is their product.
    """
    text = normalized(text)
    require_at_most(checked_size(text), 10 * MAX_CONDITIONS, "numbers, names and signs")
    if word := re.search(r"\b(or|not|if|for|when|where|is)\b", text):
        raise unreadable(text, f"'{word[0]}' has no meaning here; {_EXAMPLES}")
    comparisons = [
        (_listed(left, known), relation, _listed(right, known))
        for clause in split(text, r"\band\b|[;&\n]+")
        for chain in _chains(clause)
        for left, relation, right in zip(chain[::2], chain[1::2], chain[2::2], strict=False)
    ]
    count = sum(len(lefts) * len(rights) for lefts, _, rights in comparisons)
    require_at_most(count, MAX_CONDITIONS, "conditions")
    arithmetic = BudgetedArithmetic()
    found = [
        _condition(left, relation, right, arithmetic)
        for lefts, relation, rights in comparisons
        for left, right in product(lefts, rights)
    ]
    return [condition for condition in found if condition is not None]


def _chains(clause: str) -> list[list[str]]:
    """Each chain of the clause as [side, relation, side, ...], where a side may be a list."""
    chains: list[list[str]] = []
    waiting: list[str] = []  # the p of "p, q > 0"
    for piece in split(clause, ","):
        chain = split(_without_interval(piece, waiting), _RELATION)
        if not all(chain):
            raise unreadable(clause, _EXAMPLES)
        if len(chain) == 1:
            if not _is_name(piece):
                raise unreadable(clause, _EXAMPLES)
            waiting.append(piece)
        elif chains and _shares_bounds(chains[-1], chain):
            chains[-1][2:] = [",".join([chains[-1][2], *waiting, chain[0]]), *chain[1:]]
            waiting.clear()
        elif waiting and not _is_name(chain[0]):
            raise unreadable(clause, _EXAMPLES)
        else:
            chains.append([",".join([*waiting, chain[0]]), *chain[1:]])
            waiting.clear()
    if waiting:  # 0 < p, q
        if not (chains and _is_name(chains[-1][-1])):
            raise unreadable(clause, _EXAMPLES)
        chains[-1][-1] = ",".join([chains[-1][-1], *waiting])
    return chains


def _without_interval(piece: str, waiting: list[str]) -> str:
    """Write "q in (0, 1]" as a chain, which takes up the names that wait before it."""
    match = _INTERVAL.fullmatch(piece)
    if match is None:
        return piece
    ends = split(match[3], "[,;]")
    if len(ends) != 2:
        raise unreadable(piece, "an interval has two ends, as in (0, 1)")
    members = ",".join([*waiting, match[1]])
    waiting.clear()
    return f"{ends[0]} <{'=' * (match[2] == '[')} {members} <{'=' * (match[4] == ']')} {ends[1]}"


def _shares_bounds(first: list[str], second: list[str]) -> bool:
    """Whether these are the halves of "0 < p, q < 1", which bounds both p and q on both sides."""
    return (
        len(first) == len(second) == 3
        and first[1][0] == second[1][0] in "<>"
        and _is_name(first[2])
        and _is_name(second[0])
        and first[2] != second[0]
        and not any(isinstance(n, Symbol) for side in _listed(first[0]) for n in nodes(side))
    )


def _is_name(text: str) -> bool:
    return "," not in text and isinstance(parse_normalized(text, None), Symbol)


def _listed(side: str, known: Collection[str] | None = None) -> list[Node]:
    return [parse_normalized(part, known) for part in split(side, ",")]


def _condition(
    left: Node, relation: str, right: Node, arithmetic: BudgetedArithmetic
) -> Condition | None:
    """`left relation right`, or None for a bound at infinity, which says nothing."""
    if relation[0] == "<":
        left, relation, right = right, relation.replace("<", ">"), left
    upper, lower = infinity(left), infinity(right)
    if upper or lower:
        if relation[0] != ">" or (upper and upper.sign < 0) or (lower and lower.sign > 0):
            raise NotationError("This condition cannot hold: symbols stand for finite numbers.")
        return None
    difference = scalar(Sum((left, Negative(right))), arithmetic)
    return Condition.of(difference, "==" if relation == "=" else relation)
