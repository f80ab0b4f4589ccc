"""The notation of a course."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from markov_exact.algebra.scalars import symbol
from markov_exact.errors import unknown_name
from markov_exact.models.base import Model
from markov_exact.models.chains import Chain, ContinuousChain, WebGraph
from markov_exact.models.loose import read_fields
from markov_exact.notation.labels import label_text, name_text
from markov_exact.notation.names import symbol_name

DIGITS = 4  # of the decimals in a solution


class Book(NamedTuple):
    """Its settings, and the patterns in our own formulas that it writes in another way."""

    settings: Mapping[str, str] = {}
    respellings: Mapping[str, str] = {}


BOOKS = {
    "": Book(),
    "norris": Book({"generator": "Q", "discount": "α"}),
    "grinstead-snell": Book({"stationary": "w"}),
    "ross": Book({"transition": "P", "brackets": "square", "generator": "Q", "discount": "α"}),
    "sutton-barto": Book(
        {"value": "v", "stationary": "μ", "brackets": "square"},
        {
            r"(?<![A-Za-z])Q(?=\^\{?[π*]|\(s, a\))": "q",
            r"(?<=[vq])\^(?=\{?[π*])": "_",
            r"P(?=\([^()]* \| )": "p",
        },
    ),
}
_LETTERS = ("discount", "stationary", "value", "reward", "action", "generator", "transition")
_CHOICES = {
    "orientation": ("rows", "columns"),
    "brackets": ("round", "square"),
    "entries": ("arguments", "subscripts"),
    "numbers": ("fractions", "decimals"),
}


@dataclass(frozen=True)
class Notation:
    """Letters may be spelt in any way that a symbol may: `beta`, `β`.

    With `orientation="columns"` the matrices are column-stochastic, so that every matrix
    equation is written transposed.
    """

    book: str = ""
    discount: str = "γ"
    stationary: str = "π"
    value: str = "V"
    reward: str = "r"
    action: str = "a"
    generator: str = "G"
    transition: str = "p"  # of an entry of P with subscripts
    orientation: str = "rows"
    brackets: str = "round"
    entries: str = "arguments"
    numbers: str = "fractions"

    def __post_init__(self) -> None:
        for letter in _LETTERS:
            object.__setattr__(self, letter, name_text(symbol_name(getattr(self, letter))))
        object.__setattr__(self, "book", _book_named(self.book))
        for setting, choices in _CHOICES.items():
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

    def respelt(self, markup: str) -> str:
        """One of our own formulas, which call a reward r and a generator G, in this notation."""
        if self.generator != "G":  # an exchange, in case that letter is in use as well
            markup = markup.translate(str.maketrans({"G": self.generator, self.generator[0]: "G"}))
        markup = re.sub(r"(?<![A-Za-z])r(?![A-Za-z])", self.reward, markup)
        for pattern, replacement in BOOKS[self.book].respellings.items():
            markup = re.sub(pattern, replacement, markup)
        return markup


@lru_cache(maxsize=64)
def _book_named(name: str) -> str:
    """Any of its authors will do: `Sutton and Barto`, `sutton`."""
    words = set(re.findall(r"[a-z]+", str(name).lower())) - {"and"}
    for book in BOOKS:
        if words <= set(book.split("-")):
            return book
    raise unknown_name("book", name, [book for book in BOOKS if book])


def read_settings(data: object) -> dict[str, str]:
    """The name of a book, or settings by their names."""
    given = {"book": data} if isinstance(data, str) else data
    settings = {k: str(x) for k, x in read_fields(given, Notation.__dataclass_fields__).items()}
    Notation(**settings)
    return settings


def notation_for(model: Model, **settings: str) -> Notation:
    """The settings, then those of their book, then what suits the model."""
    settings = {name: str(x) for name, x in settings.items()}  # a list would have no hash
    if "notation" in settings:
        settings["book"] = settings.pop("notation")
    if unknown := settings.keys() - Notation.__dataclass_fields__.keys():
        raise unknown_name("setting", min(unknown), Notation.__dataclass_fields__)
    taken = model.symbols | model.assumptions.let.keys()
    own = {
        key: choice
        for key, choice in BOOKS[_book_named(settings.get("book", ""))].settings.items()
        if key in _CHOICES or key == "transition" or symbol_name(choice) not in taken
    }
    gamma = getattr(model, "gamma", None)
    if letter := next((name for name in model.symbols if gamma == symbol(name)), None):
        own["discount"] = letter
    if getattr(model, "minimize", False) and "r" not in taken:
        own["reward"] = next(c for c in ("c", "C", "r") if c not in taken)
    chosen = model.rules.data.get("choose") if model.rules else None
    if (
        "a" not in taken
        and isinstance(chosen, Mapping)
        and re.fullmatch(r"[bdmquwyz]", " ".join(chosen))
    ):
        own["action"] = next(iter(chosen))  # unless our formulas use that letter for another thing
    if model.assumptions.in_decimals:
        own["numbers"] = "decimals"
    is_chain = isinstance(model, Chain | ContinuousChain | WebGraph)
    # Beside a symbol p₁, the entry p₁₂ would be taken for one of its kin.
    if is_chain and all(map(is_short_label, model.states)) and all(map(str.isalpha, taken)):
        own["entries"] = "subscripts"
    settings = own | settings
    if not isinstance(model, ContinuousChain):
        settings["generator"] = "G"
    return _notation(**settings)


_notation = lru_cache(maxsize=64)(Notation)


def is_short_label(label: object) -> bool:
    """Whether it makes a subscript: a small number, or a letter."""
    return bool(re.fullmatch(r"-?\d{1,3}|[^\W_]", label_text(label)))
