"""Polynomial rings whose generators are symbols or irrational constants.

The constants are chosen so that the only relations among them are (p^(1/k))^k = p for primes p.
A polynomial reduced by those is zero exactly when all its coefficients are.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from math import lcm
from typing import Literal, NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

Monomial = tuple[tuple[str, int], ...]


class Generator(NamedTuple):
    """A symbol `name`, or `prime`^(1/order), exp(`exponent`/order), log(`prime`) or π."""

    kind: Literal["symbol", "root", "exp", "log", "pi"]
    name: str = ""
    prime: int = 0
    exponent: Monomial = ()  # symbols with their powers; empty for e itself
    order: int = 1

    @property
    def symbols(self) -> tuple[str, ...]:
        return (self.name,) if self.kind == "symbol" else tuple(name for name, _ in self.exponent)

    @property
    def family(self) -> Generator:
        """The same for exp(1/2) and exp(1/3), which are both powers of exp(1/6)."""
        return self if self.order == 1 else self._replace(order=1)


class Ring:
    """Polynomials over the rationals in some generators. `ring_of` makes each ring once."""

    def __init__(self, generators: tuple[Generator, ...]) -> None:
        self.generators = generators
        # FLINT wants ASCII names, so variables go by position.
        self.context = fmpq_mpoly_ctx.get(("x", len(generators)), "lex")
        self.one = self.context.constant(1)
        self.places = {g.family: i for i, g in enumerate(generators)}
        self.has_constants = any(g.kind != "symbol" for g in generators)
        self.relations = {
            i: self.context.gen(i) ** g.order - g.prime
            for i, g in enumerate(generators)
            if g.kind == "root"
        }

    def reduce(self, polynomial: fmpq_mpoly, keep: int | None = None) -> fmpq_mpoly:
        """Replace sqrt(2)^2 by 2, and so on, in all variables but number `keep`."""
        degrees = polynomial.degrees() if self.relations else ()
        for i, relation in self.relations.items():
            if degrees[i] >= self.generators[i].order and i != keep:
                polynomial %= relation
        return polynomial

    def lift(self, polynomial: fmpq_mpoly, source: Ring) -> fmpq_mpoly:
        """The same polynomial, moved here from a smaller ring."""
        if source is self:
            return polynomial
        return polynomial.compose(*_images(source, self), ctx=self.context)

    def lower(self, polynomial: fmpq_mpoly, source: Ring) -> fmpq_mpoly:
        """The same polynomial, moved here from a ring with more symbols, which it does not hold."""
        images = (
            self.variable(g) if g.family in self.places else self.one for g in source.generators
        )
        return polynomial.compose(*images, ctx=self.context)

    def position(self, name: str) -> int:
        """Which variable a symbol is."""
        return self.places[Generator("symbol", name)]

    def variable(self, generator: Generator) -> fmpq_mpoly:
        """A generator of a smaller ring, as a member of this one."""
        i = self.places[generator.family]
        return self.context.gen(i) ** (self.generators[i].order // generator.order)

    def written_terms(self, polynomial: fmpq_mpoly, order: Sequence[int]) -> list[str]:
        """The terms as FLINT writes them, such as `-3*x0^2*x1`, with variable order[i] as x[i].

        They come by ascending degree, and then with the higher powers of later variables first.
        """
        graded = fmpq_mpoly_ctx.get(("x", len(order)), "degrevlex")
        if len(order) > 1:
            polynomial = polynomial.project_to_context(graded, {j: i for i, j in enumerate(order)})
        return str(polynomial).replace(" - ", " + -").split(" + ")[::-1]


@cache
def ring_of(generators: tuple[Generator, ...]) -> Ring:
    """The ring on these generators, which must be sorted and of different families."""
    return Ring(generators)


@cache
def joined(first: Ring, second: Ring) -> Ring:
    """The smallest ring that holds both."""
    return join_all((first, second))


def join_all(rings: Iterable[Ring]) -> Ring:
    distinct = set(rings)
    if len(distinct) == 1:
        return distinct.pop()
    finest: dict[Generator, Generator] = {}
    for g in {g for ring in distinct for g in ring.generators}:
        other = finest.setdefault(g.family, g)
        if other.order % g.order:
            finest[g.family] = g._replace(order=lcm(g.order, other.order))
    return ring_of(tuple(finest[family] for family in sorted(finest)))


@cache
def _images(source: Ring, target: Ring) -> tuple[fmpq_mpoly, ...]:
    return tuple(map(target.variable, source.generators))
