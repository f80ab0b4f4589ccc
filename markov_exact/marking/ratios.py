"""A distribution that is given by its proportions, as in `4:1` or `π ∝ (4, 1)`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.scalars import Scalar, total
from markov_exact.errors import NotationError
from markov_exact.marking.attempts import Typed
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.fitted import other_scale
from markov_exact.marking.rounding import as_table
from markov_exact.notation.markup import split

_PROPORTIONAL = re.compile(r"∝|\\propto|(?:is )?proportional to|(?:are )?in the ratio(?: of)?")
_NAMED = re.compile(r"[^:]*[^: ]: [^:]*\Z")  # as in `1: 0.25`, which gives the entry of state 1


def as_list(text: str, count: int) -> str | None:
    """`a : b = 4 : 1` as `(a, b) = (4, 1)`; None if the text gives no ratio of so many terms."""
    plain, said = _PROPORTIONAL.subn("=", text.strip().removesuffix("."))
    sides = [split(side, ":") for side in split(plain, "=") if side]
    if not sides:
        return None
    has_terms = len(sides[-1]) == count > 1 and not _NAMED.match(plain)
    if not (said or has_terms) or any(split(x, "[,;\n]")[1:] for x in sides[-1] * has_terms):
        return None
    return " = ".join(f"({', '.join(terms)})" if terms[1:] else terms[0] for terms in sides)


def normalized(
    weights: Mapping[Label, Typed], due: Vector[Entry], comparer: Comparer | None
) -> dict[Label, Typed]:
    """Rounded weights, as in 2.33 : 1 and 57 : 43, are held against the answer before scaling."""
    if any(x and s not in weights for s, x in due.items()):
        raise NotationError("Give a proportion for each state.")
    numbers = {s: x.value for s, x in weights.items() if isinstance(x.value, Scalar)}
    if len(numbers) < len(weights) or not (whole := total(numbers.values())):
        raise NotationError("These proportions cannot be scaled to add up to 1.")
    scaled, table = {s: Typed(x / whole) for s, x in numbers.items()}, as_table(dict(weights))
    if comparer is None or comparer.matches(scaled, due):
        return scaled
    shares = due, Vector({s: 100 * x if isinstance(x, Scalar) else x for s, x in due.items()})
    if any(comparer.matches(table, x) for x in shares) or other_scale(dict(weights), due, comparer):
        return {s: Typed(x, was_rounded=True) for s, x in due.items()}
    return scaled
