"""What is shared by models that are built from a few parameters, rather than typed in full."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import count

from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.scalars import Rational, Scalar, symbols_of
from markov_exact.errors import LimitError, ModelError, located
from markov_exact.limits import MAX_TRANSITIONS
from markov_exact.models.loose import one_or_many
from markov_exact.models.reader import Reader
from markov_exact.models.validation import is_negative, require_in_unit_interval
from markov_exact.notation.numerals import read_infinity
from markov_exact.notation.printing import show

Size = Scalar | Infinity


class Ingredients(Reader):
    """Reads named parameters, and remembers the user's own SymPy symbols among them."""

    def __init__(self, taken: str = "") -> None:
        """`taken` is text that holds every name which the user has given a meaning."""
        super().__init__()
        self._taken = set(re.findall(r"[^\W\d]+\d*", taken))

    def new_name(self, name: str) -> str:
        """This name for a variable or a draw, with a number after it if it is the user's own."""
        return next(new for k in count() if (new := f"{name}{k or ''}") not in self._taken)

    def number(self, name: str, value: object) -> Scalar:
        with located(name):
            x = self.scalar(value)
        self._taken |= symbols_of(x)
        return x

    def probability(self, name: str, value: object) -> Scalar:
        require_in_unit_interval(x := self.number(name, value), f"probability `{name}`")
        return x

    def rate(self, name: str, value: object) -> Scalar:
        if is_negative(x := self.number(name, value)):
            raise ModelError(f"`{name}` is {show(x)}; it must be 0 or more.", found=x)
        return x

    def size(self, name: str, value: object, least: int = 1) -> Size:
        """A count, a formula in symbols, or infinity."""
        if read_infinity(value) == INFINITY:
            return INFINITY
        if not symbols_of(x := self.number(name, value)):
            if not isinstance(x, Rational) or x.q != 1 or x < least:
                raise ModelError(
                    f"`{name}` is {show(x)}; give a whole number, {least} or more.", found=x
                )
            require_few(int(x.p))
        return x

    def completed(self, data: Mapping[str, object]) -> dict[str, object]:
        """The data, with a mention of each of the user's Symbols, so that answers use them."""
        if not (own := self.assumptions().sympy_symbols):
            return dict(data)
        import sympy

        assumed = [] if data.get("assume") is None else one_or_many(data["assume"])
        mentions = [sympy.Gt(x, -sympy.oo, evaluate=False) for x in own.values()]
        return {**data, "assume": [*assumed, *mentions]}


def require_few(transitions: int) -> None:
    if transitions > MAX_TRANSITIONS:
        raise LimitError(
            f"This model would have over {MAX_TRANSITIONS:,} transitions; make it smaller."
        )
