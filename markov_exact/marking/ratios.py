"""A distribution that is given by its proportions, as in `4:1` or `π ∝ (4, 1)`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Scalar, total
from markov_exact.errors import NotationError
from markov_exact.marking.attempts import Typed
from markov_exact.notation.markup import split

_PROPORTIONAL = re.compile(r"∝|\\propto|(?:is )?proportional to|(?:are )?in the ratio(?: of)?")
_NAMED = re.compile(r"[^:]*[^: ]: [^:]*\Z")  # as in `1: 0.25`, which gives the entry of state 1


def as_list(text: str, count: int) -> str | None:
    """`a : b = 4 : 1` as `(a, b) = (4, 1)`; None if the text gives no ratio of so many terms."""
    plain, said = _PROPORTIONAL.subn("=", text.strip().removesuffix("."))
    sides = [split(side, ":") for side in split(plain, "=") if side]
    has_terms = bool(sides) and len(sides[-1]) == count > 1 and not _NAMED.match(plain)
    if not (said or has_terms) or any(split(x, "[,;\n]")[1:] for x in sides[-1] * has_terms):
        return None
    return " = ".join(f"({', '.join(terms)})" if terms[1:] else terms[0] for terms in sides)


def normalized(weights: Mapping[Label, Typed]) -> dict[Label, Typed]:
    numbers = {s: x.value for s, x in weights.items() if isinstance(x.value, Scalar)}
    if len(numbers) < len(weights) or not (whole := total(numbers.values())):
        raise NotationError("These proportions cannot be scaled to add up to 1.")
    return {s: Typed(x / whole) for s, x in numbers.items()}
