"""Classes with words beside them, as in "{0, 1} closed, {2} transient". The words must be true."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.values import Group
from markov_exact.errors import NotationError
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Refuted
from markov_exact.marking.reader import PartReader
from markov_exact.marking.vocabulary import CHANGING, EQUALS, IDLE, NUMBERS
from markov_exact.theory.classes import Classification

_CLOSED = r"closed|(?:positive )?recurrent|persistent|essential|absorbing"
_TRAIT = rf"(?P<denied>not |non-?)?(?P<trait>{_CLOSED}|open|transient|inessential)"
_TOKEN = re.compile(
    rf"(?i)(?P<group>\{{[^{{}}]*\}}|\[[^\[\]]*\])|\b{_TRAIT}\b"
    r"|(?P<count>\w+) +(?:communicating +)?class(?:es)?\b"
    r"|\b[A-Z]_?\d? *=|(?P<rest>\b(?:rest|others?|remaining)\b)"
    r"|(?P<word>\((?![^()]*[a-z]{4})[^()]*\)|[^\s,;:.()=∪&-]+)"
)
_ALL = re.compile(
    r"(?i)(?:(?:the chain |it )?is )?irreducible"
    r"|(?:there is )?(?:just |only )?(?:one|a single|1) class"
    r"|all(?: the)?(?: states)?|the whole (?:state )?space"
)
_NONE = re.compile(r"(?i)(?:there are )?no(?: transient)? states|all states are recurrent")


def described(
    found: Classification, data: object, reader: PartReader
) -> list[tuple[list[Label], bool | None]]:
    """Each set of states, and whether it is said to be closed."""
    if not isinstance(data, str):
        raise NotationError("Give the classes as a list.")
    text = re.sub(
        r"\\text\{([^{}]*)\}|\\(?=[{}])", lambda m: m[1] or "", layouts.tidied(data)
    ).strip(" .")
    if _ALL.fullmatch(text):
        return [(list(found.chain.states), None)]
    if _NONE.fullmatch(text):
        return [(list(found.chain.states), True)]
    if not (items := list(_items(text, reader))):
        raise NotationError("Write each class in braces, as in {a, b}.")
    traits = [(i, x) for i, x in enumerate(items) if isinstance(x, str)]
    sets = []
    for i, members in enumerate(items):
        if isinstance(members, list):
            before, after = [x for j, x in traits if j < i], [x for j, x in traits if j > i]
            near = before[-1:] if isinstance(items[0], str) else after[:1]
            for trait in near:
                _require_true(trait, members, found)
            sets.append((members, near[0] != "transient" if near else None))
    for i, trait in traits[:-1] if not isinstance(items[0], str) else ():
        own = next((x for x in items[i::-1] if isinstance(x, list)), [])
        _require_true(items[i + 1] if isinstance(items[i + 1], str) else trait, own, found)
    if not sets or not (traits or re.search("[{(]", text)):
        raise NotationError("Write each class in braces, as in {a, b}.")
    return sets


def _items(text: str, reader: PartReader) -> Iterator[str | list[Label]]:
    """Sets of states, and the traits "closed", "absorbing" and "transient"."""
    states, counts, sets, named = reader.heads.states, [], 0, list[Label]()
    known = IDLE | EQUALS | {"and", "which", "communicating"}
    for token in _TOKEN.finditer(text):
        word = token["word"] or token["count"] or ""
        is_set = word[:1] == "(" and not states.find(word)
        if token["rest"]:
            yield [s for s in states.labels if s not in named]
        elif token["group"] or is_set:
            sets += 1
            members = cast(list[Label], reader.read(token["group"] or word, [*states.labels[:1]]))
            named += members
            yield members
        elif trait := (token["trait"] or "").lower():
            is_closed = bool(re.fullmatch(_CLOSED, trait)) != bool(token["denied"])
            if token["denied"] and trait == "absorbing":
                raise NotationError("Say whether each class is closed.")
            yield "absorbing" if trait == "absorbing" else "closed" if is_closed else "transient"
        elif token["count"] and (word.isdigit() or word.lower() in NUMBERS):
            counts.append(NUMBERS.get(word.lower()) or int(word.strip("zero") or 0))
        elif state := states.find(word):
            sets += 1
            named += state
            yield list(state)
        elif word.isalpha() and word[2:] and word.lower() not in known | CHANGING:
            reader.reading.passed_over(word)
        elif word and word.lower() not in known:
            raise NotationError(f"'{word[:40]}' is no state, and says nothing known of a class.")
    if any(count != sets for count in counts):
        raise NotationError("The number of classes is not that of those listed.")


def _require_true(trait: object, members: list[Label], found: Classification) -> None:
    transient = [s in found.transient for s in members]
    is_true = all(transient) if trait == "transient" else not any(transient)
    if not is_true:
        if members[1:]:
            raise Refuted(f"{Group(members)} is not {trait}.")
        raise Refuted(
            f"State {members[0]} is {'recurrent' if trait == 'transient' else 'transient'}."
        )
