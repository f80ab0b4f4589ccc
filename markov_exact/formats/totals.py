"""Rows and columns of totals. A name such as Total or Mean does not make one: its numbers do."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from markov_exact.algebra.scalars import Rational, Scalar, total
from markov_exact.errors import FileError, MarkovError
from markov_exact.formats.cells import entries_in, is_number, name_key
from markov_exact.formats.tables import Cell, Table
from markov_exact.notation.matching import bare_words
from markov_exact.notation.reading import read_scalar

_SUM = "totals?|sums?|all|summe|gesamt"
_MEAN = "averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
_NAME = re.compile(rf"(?:(?:row|column|grand|overall) )?(?:{_SUM}|({_MEAN}))")


def names_a_total(cell: Cell) -> bool:
    return cell.text in ("∑", "Σ") or bool(_NAME.fullmatch(bare_words(cell.text)))


def is_total_of(cell: Cell, parts: Sequence[Cell], heading: Cell | None = None) -> bool:
    """Whether the cell holds the sum of the parts, up to the rounding of what is shown.

    Under a `heading` such as Mean, it holds their mean instead.

    >>> shown, *parts = (Cell(text, 1, 1) for text in ("1.00", "0.33", "0.33", "0.33"))
    >>> is_total_of(shown, parts), is_total_of(shown, parts[1:])
    (True, False)
    """
    if cell.is_unsaved:
        return bool(re.match(r"(?i)=(?:SUM|AVERAGE)\(", cell.text))
    named = heading and _NAME.fullmatch(bare_words(heading.text))
    n = len(parts) if named and named[1] else 1
    with suppress(MarkovError):  # some cell holds no number
        entries = entries_in([cell, *parts])
        shown, *values = (read_scalar(entries[c.text]) for c in (cell, *parts))
        gap = n * shown - total(values)
        allowed = n * _rounding(cell) + sum(map(_rounding, parts), Rational(0))
        return not gap or (isinstance(gap, Rational) and abs(gap) <= allowed)
    return False


def _rounding(cell: Cell) -> Rational:
    """Half a unit in the last decimal place. Integers and fractions are exact."""
    decimals = is_number(cell) and re.search(r"[.,](\d+)\s?(%?)\Z", cell.text)
    if not decimals:
        return Rational(0)
    return Rational(1, 2 * 10 ** (len(decimals[1]) + 2 * len(decimals[2])))


def margins_of(
    rows: Table, side: list[Cell], heads: dict[int, Cell], counts: bool
) -> tuple[bool, bool]:
    """Whether the last row holds totals, and whether the last column does.

    `heads` has the heading of each column of numbers, by its position.
    """
    *others, last = heads
    corner, heading = side[-1], heads[last]
    is_state = name_key(heading) in set(map(name_key, side))
    if not others or min(map(len, rows)) <= others[-1]:
        return False, False
    is_pair = names_a_total(corner) and name_key(corner) == name_key(heading)
    is_stochastic = not counts and all(_adds_up_to_one(row[others[0] : last + 1]) for row in rows)
    if is_stochastic and (is_pair or not is_state):
        return False, False
    has_column = name_key(corner) in set(map(name_key, heads.values()))
    may_be_row = len(rows) > 1 and (is_pair or (names_a_total(corner) and not has_column))
    body = rows[:-1] if may_be_row else rows
    # Each cell that may be a total, and whether it is one.
    below = {
        rows[-1][j]: is_total_of(rows[-1][j], [row[j] for row in body if j < len(row)], corner)
        for j in heads
        if may_be_row and j < len(rows[-1]) and (j != last or (is_state and not is_pair))
    }
    beside: dict[Cell, bool] = {}
    if (is_pair or not is_state) and min(map(len, body)) > last:
        parts = {row[last]: [row[j] for j in others] for row in body}
        beside = {cell: is_total_of(cell, own, heading) for cell, own in parts.items()}
        # Beside probabilities: a 1 whatever the slip in its row, or the size of the sample.
        if not counts and any(map(_adds_up_to_one, parts.values())):
            beside |= {c: True for c in parts if _adds_up_to_one([c]) or _is_sample(c, heading)}
    is_row, is_column = (bool(found) and all(found.values()) for found in (below, beside))
    if is_pair:
        is_row = is_column = is_column and (is_row or not counts)
        below |= beside
    is_in_doubt = 2 * sum(below.values()) > len(below) and counts if is_pair else may_be_row
    if is_in_doubt and not is_row:
        stray = next(cell for cell, agrees in below.items() if not agrees)
        raise FileError(
            f"cell {stray.name}: '{corner.text}' seems to hold totals, but '{stray.text}' is not "
            "one. Correct it, or take the totals out; if it is a state, rename it.",
            found=stray.text,
        )
    return is_row, is_column


def _is_sample(cell: Cell, heading: Cell) -> bool:
    return names_a_total(heading) and cell.text.isdigit() and cell.text not in ("0", "1")


def _adds_up_to_one(cells: list[Cell]) -> bool:
    return is_total_of(cells[0]._replace(text="1", is_unsaved=False), cells)


def total_among(counts: Mapping[str, Mapping[str, object]]) -> str | None:
    """A state that only holds the sums of the others, wherever in the table it stands."""

    def count(s: str, t: str) -> Scalar:
        return read_scalar(counts[s].get(t, 0))

    for name in counts:
        others = [s for s in counts if s != name] if names_a_total(Cell(name, 1, 1)) else []
        if others and all(
            count(s, name) == total(count(s, t) for t in others)
            and count(name, s) == total(count(t, s) for t in others)
            for s in others
        ):
            return name
    return None
