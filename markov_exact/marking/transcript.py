"""How an attempt is read, shown before it is judged. Nothing here may tell whether it is right."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

from markov_exact.algebra.scalars import ONE, Rational
from markov_exact.errors import MarkovError
from markov_exact.limits import LONGEST_PAGE, MAX_PAGE_LINES
from markov_exact.marking.attempts import Attempt, Incomplete, Refuted, Typed
from markov_exact.marking.lines.excerpts import ANY_LETTER
from markov_exact.marking.lines.statements import Side
from markov_exact.marking.marker import Marker
from markov_exact.marking.readings import each_reading
from markov_exact.marking.wording import as_given, with_places
from markov_exact.notation.labels import label_text
from markov_exact.notation.tree import Call, Exact, Node, Number, Power, Product, Symbol
from markov_exact.solutions.blocks import Block, Paragraph, joined, say, table
from markov_exact.solutions.document import Document
from markov_exact.solutions.expressions import Array, Name

MAX_READINGS_SHOWN = 3
_RELATIONS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def transcript(marker: Marker, text: str) -> Document:
    """Each way to read the text, with its formulas as they were written."""
    return Document("", tuple(_blocks(marker, text)), marker.question.printer())


def _blocks(marker: Marker, text: str) -> Iterator[Block]:
    found: list[list[Block]] = []
    errors, unjudged = [], list[str]()
    for reading in each_reading(is_blind=True):
        try:
            attempt = marker.read(text, reading, shorthand=False)
        except MarkovError as error:
            errors.append(error)
            continue
        unjudged += [] if found else [x for x in reading.remarks if " not judged" in x]
        blocks = list(_shown(attempt))
        if blocks not in found:
            found.append(blocks)
        if len(found) == MAX_READINGS_SHOWN:
            break
    if not found and _is_shorthand(marker, text):
        yield say("Read as a short form of the answer: {}", text)
        return
    lines = list(_lines(marker, text)) if unjudged or not found else []
    if lines:
        yield say("Read as working, with these equations:")
        yield table([], lines)
    else:
        for i, (first, *rest) in enumerate(found):
            yield say("Or as" if i else "Read as") + cast(Paragraph, first)
            yield from rest
        yield from (say("{}", remark) for remark in unjudged)
        if len(found) > 1:
            yield say("The best reading counts; brackets or names leave no doubt.")
    if not (found or lines[1:]):
        keeps_back = marker.working.steps[marker.working.last].finds_keys  # which errors name
        reason = "Give each piece with its range and its actions." if keeps_back else str(errors[0])
        yield say("**Not read as the answer.** {}", reason)


def _lines(marker: Marker, text: str) -> Iterator[list[object]]:
    """Each equation of a page of working, beside the number of its line."""
    if len(text) > LONGEST_PAGE or text.count("\n") >= MAX_PAGE_LINES:
        return
    for statement in marker.pages.statements(text):
        sides = [_side(side) for side in statement.augmented or statement.sides]
        if any(sides):
            relations = [_RELATIONS.get(x, x) for x in statement.relations or "|"]
            parts = [sides[0] or "(not read)"]
            for relation, side in zip(relations, sides[1:], strict=True):
                parts += [relation, side or "(not read)"]
            yield [str(statement.lines[0] + 1), joined(parts[3 * statement.continues :], " ")]


def _side(side: Side) -> Node | None:
    """The first reading, with the student's own names."""

    def named(node: Node) -> Node:
        if not isinstance(node, Symbol):
            return node.map(named)
        if rows := side.arrays.get(node.name):
            unread = Name("?", None)
            cells = tuple(tuple(_side(cell) or unread for cell in row) for row in rows)
            return Array(cells, tuple(range(len(rows))), tuple(range(len(rows[0]))), fixed=True)
        if (own := side.scanner.references.get(node.name)) is None:
            return Name("T", None) if node.name == "Zqtrn" else node
        if own.symbol:
            return Symbol(own.symbol)
        above = own.mark + f"({own.time})" * bool(own.time)
        below = "".join(own.below) if own.arguments else ""
        if own.is_head or not re.fullmatch(r"(?:[^\W_]|[*()+-])+", own.letter + above + below):
            return Name("", None, (own.text,))  # a label is escaped, and a letter is not
        letter = "" if own.letter == ANY_LETTER else own.letter
        letter += f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)
        return Name(letter, None, own.arguments or own.below)

    return named(_as_written(side.trees[0])) if side.trees else None


def _is_shorthand(marker: Marker, text: str) -> bool:
    """A topic judges its own short forms as it reads them, so only this much may be told."""
    for reading in each_reading(is_blind=True):
        with suppress(MarkovError):
            with suppress(Refuted, Incomplete):
                marker.read(text, reading)
            return True
    return False


def _shown(attempt: Attempt) -> Iterator[Block]:
    """One entry or a list in a sentence, and a vector or a matrix as a table."""
    if not isinstance(attempt, Mapping):
        yield say("{}", _inline(attempt))
        return
    yield say("")
    if all(isinstance(row, Mapping) for row in attempt.values()):
        columns = list(dict.fromkeys(key for row in attempt.values() for key in row))
        rows = (
            [label_text(s), *(_inline(row[t]) if t in row else "" for t in columns)]
            for s, row in attempt.items()
        )
        yield table(["", *map(label_text, columns)], rows)
    else:
        yield table([], ([label_text(s), _inline(x)] for s, x in attempt.items()))


def _inline(x: Attempt, is_nested: bool = False) -> object:
    if isinstance(x, Typed):
        return _as_written(x.tree) if x.tree else as_given(x)
    if isinstance(x, Mapping):
        return joined(
            [say("{}: {}", label_text(key), _inline(own, True)) for key, own in x.items()]
        )
    if isinstance(x, list):
        items = joined([_inline(item, True) for item in x])
        return say("{}{}{}", "{", items, "}") if is_nested or not x else items
    return as_given(x)


def _as_written(tree: Node) -> Node:
    """The parser has made fractions of decimals, and powers of roots."""
    match tree:
        case Number(value, places):
            return (
                Name(with_places(value, places), value) if places and places > 0 else Exact(value)
            )
        case Power(Call("E", ()), exponent):
            return Call("exp", (_as_written(exponent),))
        case Call("E", ()):
            return Call("exp", (Exact(ONE),))
        case Product((Number(value, None), second, *rest), denominator) if value == 1:
            return _as_written(Product((second, *rest), denominator))  # as before a matrix
        case Product(numerator, denominator):
            top, bottom = (Product(tuple(_factors(own))) for own in (numerator, denominator))
            return top / bottom if denominator else top  # a page narrows one part over one
        case Power(base, Number(value, None)) if value == Rational(1, 2):
            return Call("sqrt", (_as_written(base),))
    return tree.map(_as_written)


def _factors(factors: tuple[Node, ...]) -> Iterator[Node]:
    """A decimal is written as a name, which would run into the digits before it."""
    for i, factor in enumerate(factors):
        lead = factor
        while isinstance(lead, Power) or (isinstance(lead, Product) and not lead.denominator):
            lead = lead.parts[0]
        if i and isinstance(lead, Number) and (lead.places or 0) > 0:
            yield Name("·", None)
        yield _as_written(factor)
