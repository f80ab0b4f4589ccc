"""A Galton–Watson process: each individual has children independently, by one distribution."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Rational, Scalar, total
from markov_exact.errors import ModelError, as_text, located, unknown_name
from markov_exact.limits import MAX_CHILDREN, MAX_FOUNDERS
from markov_exact.models.base import Model, State, require_room
from markov_exact.models.from_data import FORMAT_VERSION
from markov_exact.models.loose import as_plain, is_list, read_fields, require_known_version
from markov_exact.models.numerals import with_numerals
from markov_exact.models.reader import Reader
from markov_exact.models.validation import (
    is_negative,
    positive,
    require_distribution,
    require_in_unit_interval,
)
from markov_exact.notation.markup import split
from markov_exact.notation.printing import show

NAMED = {"binomial": ("n", "p"), "bernoulli": ("p",), "geometric": ("p",), "poisson": ("mean",)}
_KEYS = ("family", "offspring", "founders", "version", "assume", "let")


@dataclass(frozen=True)
class Branching(Model):
    """`name` is one of NAMED, and `offspring` holds its parameters; or else those are a table.

    A geometric count starts at 0: k children have the probability p (1 - p)ᵏ.
    """

    noun = "branching process"
    name: str
    offspring: Vector
    founders: int = 1

    def __post_init__(self) -> None:
        x = self.offspring
        if not self.name:
            require_distribution(x, "of the numbers of children")
        elif self.name == "poisson" and is_negative(x["mean"]):
            raise ModelError(f"The mean is {show(x['mean'])}; it must be 0 or more.")
        elif self.name != "poisson":
            require_in_unit_interval(x["p"], "probability `p`")
        if self.name == "geometric" and not x["p"]:
            raise ModelError("A geometric count with p = 0 never ends; make `p` positive.")

    @property
    def states(self) -> tuple[State, ...]:
        return ()  # every size of the population

    def implied_conditions(self) -> Iterator[Condition]:
        x = self.offspring
        return positive([*x.values(), *([1 - x["p"]] if "p" in x else [])])


def _count(x: Scalar, least: int = 0, most: int = MAX_CHILDREN) -> int:
    if not (isinstance(x, Rational) and x.q == 1 and least <= x <= most):
        raise ModelError(f"Found {show(x)}; give a whole number from {least} to {most}.")
    return int(x.p)


def _offspring(reader: Reader, data: object) -> tuple[str, Vector]:
    if isinstance(data, str) and (call := re.fullmatch(r" *(\w+) *\((.*)\) *", data)):
        if (name := call[1].lower()) not in NAMED:
            raise unknown_name("distribution", call[1], NAMED)
        if len(given := split(call[2], ",")) != len(NAMED[name]):
            raise ModelError(f"Write it as {name}({', '.join(NAMED[name])}).", found=data)
        values = Vector(zip(NAMED[name], map(reader.scalar, given), strict=True))
        if name == "binomial":
            _count(values["n"])
        return name, values
    data = as_plain(split(data.strip("[] "), ",") if isinstance(data, str) else data)
    if not (isinstance(data, Mapping) or is_list(data)):
        raise ModelError(
            f"Found '{as_text(data)}'; give the probabilities of 0, 1, 2, ... children as a list "
            "or a mapping, or name a distribution, such as binomial(2, p)."
        )
    table: dict[int, Scalar | None] = {}
    for key, x in data.items() if isinstance(data, Mapping) else enumerate(data):
        if (k := _count(reader.scalar(key))) in table:
            raise ModelError(f"{k} children are listed twice; keep one.", found=key)
        is_rest = isinstance(x, str) and x == "else" and None not in table.values()
        with located(f"{k} children"):
            table[k] = None if is_rest else reader.scalar(x)
    rest = 1 - total(x for x in table.values() if x is not None)
    return "", Vector((k, rest if x is None else x) for k, x in sorted(table.items()))


def branching_from_data(data: Mapping[object, object], settings: Mapping[str, object]) -> Model:
    fields = read_fields(data, _KEYS) | read_fields(settings, _KEYS)
    if "offspring" not in fields:
        raise ModelError("A branching process needs `offspring`; add that key.")
    require_known_version(fields, FORMAT_VERSION)
    reader = Reader.under(fields)
    with located("founders"):
        founders = _count(reader.scalar(fields.get("founders", 1)), 1, MAX_FOUNDERS)
    with located("offspring"):
        name, offspring = _offspring(reader, fields["offspring"])
        model = Branching(name, offspring, founders, assumptions=reader.assumptions())
        require_room(model.domain)
    return with_numerals(model, fields)
