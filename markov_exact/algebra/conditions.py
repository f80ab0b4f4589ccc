"""One assumption about the symbols, such as 1 - p > 0."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.factors import modest_factors
from markov_exact.algebra.functions import derivative, solved_for, substitute
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    RationalFunction,
    Scalar,
    denominator,
    in_lowest_terms,
    symbol,
    symbols_of,
)
from markov_exact.algebra.signs import Signs

Relation: TypeAlias = Literal[">", ">=", "==", "!="]

_ALLOWED: dict[Relation, Signs] = {
    ">": frozenset({1}),
    ">=": frozenset({0, 1}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
}
MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "==": "==", "!=": "!="}


@dataclass(frozen=True)
class Condition:
    """`expression relation 0`. It fails where the expression has no value."""

    expression: Scalar
    relation: Relation

    @staticmethod
    def of(difference: Scalar, operator: str) -> Condition:
        """`difference operator 0`, for any of < <= > >= == !=."""
        if operator[0] == "<":
            difference, operator = -difference, MIRRORED[operator]
        return Condition(difference, cast(Relation, operator))

    @staticmethod
    def with_signs(x: Scalar, signs: Signs) -> Condition:
        """The condition that x has one of these signs."""
        for relation, allowed in _ALLOWED.items():
            if signs == allowed:
                return Condition(x, relation)
        if len(signs) in (0, 3):
            return ALWAYS if signs else NEVER
        return Condition(-x, ">=" if 0 in signs else ">")

    @property
    def allowed(self) -> Signs:
        """The signs that the expression may have."""
        return _ALLOWED[self.relation]

    @property
    def symbols(self) -> frozenset[str]:
        return symbols_of(self.expression)

    def at(self, values: Mapping[str, Scalar]) -> Condition:
        try:
            return Condition(substitute(self.expression, values), self.relation)
        except ZeroDivisionError:
            return NEVER

    def negated(self) -> Condition:
        return Condition.with_signs(self.expression, frozenset({-1, 0, 1}) - self.allowed)

    def closure(self) -> Condition:
        """The condition with its edge included."""
        if self.relation == "!=":
            return ALWAYS
        return Condition(self.expression, ">=") if self.relation == ">" else self

    def holds(self) -> bool:
        """Whether a condition without symbols is true."""
        return constant_sign(self.expression) in self.allowed

    def sides(self) -> tuple[Scalar, str, Scalar]:
        """The two sides as a person writes them, and one of < <= > >= == != between them.

        >>> Condition(1 - 2 * symbol("p"), ">").sides()
        (RationalFunction(1*p^1), '<', 1/2)
        """
        x, relation, mirrored = self.expression, self.relation, MIRRORED[self.relation]
        if not isinstance(x, RationalFunction) or not self.symbols or symbols_of(denominator(x)):
            return x, relation, ZERO
        name = min(self.symbols)
        if len(self.symbols) == 1 and (bound := solved_for(x, name)) is not None:
            rises = constant_sign(derivative(x, name)) > 0
            return symbol(name), relation if rises else mirrored, bound
        if not x.den.is_one() or (
            self.symbols - {name} and len(modest_factors(x)[1]) > 1 < len(x.num)
        ):
            return x, relation, ZERO
        fixed = {i for i, g in enumerate(x.ring.generators) if not g.symbols}
        gained, lost = (
            in_lowest_terms(x.ring, x.ring.context.from_dict(part), x.ring.one)
            for part in (
                {
                    powers: sign * c
                    for powers, c in x.num.terms()
                    if sign * c > 0 and any(k and i not in fixed for i, k in enumerate(powers))
                }
                for sign in (1, -1)
            )
        )
        constant = x - gained + lost
        if not lost:
            return gained, relation, -constant
        if not constant and relation == mirrored:
            return gained, relation, lost
        if gained and constant_sign(constant) < 0:
            return lost - constant, mirrored, gained
        return lost, mirrored, gained + constant


ALWAYS = Condition(ONE, ">")
NEVER = Condition(-ONE, ">")
