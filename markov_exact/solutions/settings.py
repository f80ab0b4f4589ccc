"""The notation of a course."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.errors import unknown_name
from markov_exact.notation.labels import name_text
from markov_exact.notation.names import symbol_name

DIGITS = 4  # of the decimals in a solution


@dataclass(frozen=True)
class Notation:
    """Letters may be spelt in any way that a symbol may: `beta`, `β`.

    With `orientation="columns"` the matrices are column-stochastic, so that every matrix
    equation is written transposed.
    """

    discount: str = "γ"
    stationary: str = "π"
    value: str = "V"
    orientation: str = "rows"
    brackets: str = "round"

    def __post_init__(self) -> None:
        for letter in ("discount", "stationary", "value"):
            object.__setattr__(self, letter, name_text(symbol_name(getattr(self, letter))))
        for setting, choices in (
            ("orientation", ("rows", "columns")),
            ("brackets", ("round", "square")),
        ):
            if getattr(self, setting) not in choices:
                raise unknown_name(f"choice of {setting}", getattr(self, setting), choices)

    @property
    def by_columns(self) -> bool:
        return self.orientation == "columns"

    @property
    def row(self) -> str:
        """The word for the entries that belong to one starting state."""
        return "column" if self.by_columns else "row"

    @property
    def column(self) -> str:
        return "row" if self.by_columns else "column"

    def product(self, *factors: str) -> str:
        """A matrix product for `Maths`, given in the order of the row convention."""
        joint = " " if any(len(factor) > 1 for factor in factors) else ""
        return joint.join(reversed(factors) if self.by_columns else factors)
