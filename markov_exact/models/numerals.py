"""Whether a model was typed in decimals or in fractions, so that its solutions can follow suit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from numbers import Rational as Ratio
from typing import TypeVar, cast

from markov_exact.models.base import Model, Numerals

MAX_ENTRIES_SEEN = 2000  # a larger model is not worked by hand
_NAMES = ("states", "actions", "assume", "version")
AnyModel = TypeVar("AnyModel", bound=Model)


def numerals_in(data: object) -> Numerals:
    """The kinds of number in loose data. A float such as 1 / 3 is a fraction.

    >>> sorted(numerals_in({"transitions": [[0.5, "50%"], ["1 - p", "p"]], "discount": 1}))
    ['decimals']
    """
    text = " ".join(dict.fromkeys(islice(_entries(data), MAX_ENTRIES_SEEN)))
    patterns = {
        "decimals": r"\.0*[1-9]|\d *%|\de-\d",
        "fractions": r"\d */ *\d|frac|[¼-¾⅐-⅞]|\.\d{13}[1-9]",
    }
    return frozenset(kind for kind, pattern in patterns.items() if re.search(pattern, text))


def _entries(data: object) -> Iterator[str]:
    if isinstance(data, Mapping):
        data = [x for key, x in islice(data.items(), MAX_ENTRIES_SEEN) if key not in _NAMES]
    elif hasattr(data, "to_numpy"):
        data = data.to_numpy()
    if isinstance(data, Sized) and len(getattr(data, "shape", ())) > 1 and hasattr(data, "tolist"):
        data = data.tolist() if len(data) <= MAX_ENTRIES_SEEN // 10 else []  # of NumPy or SymPy
    elif getattr(data, "ndim", 0) == 1:
        data = [*islice(cast(Iterable[object], data), MAX_ENTRIES_SEEN)]
    if isinstance(data, list | tuple):
        for part in data:
            if type(part) is str:  # most are, and the tests above take long
                yield part[: 20 * MAX_ENTRIES_SEEN]
            else:
                yield from _entries(part)
    elif isinstance(data, str | float | Decimal) or getattr(data, "is_Float", False):
        yield str(data)[: 20 * MAX_ENTRIES_SEEN]
    elif isinstance(data, Ratio) and data.denominator != 1:
        yield "1/2"
    else:
        yield ""  # so that it counts


def with_numerals(model: AnyModel, data: object) -> AnyModel:
    return model.noting(assumptions=replace(model.assumptions, numerals=numerals_in(data)))
