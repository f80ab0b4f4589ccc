"""Derivatives of closed forms."""

from __future__ import annotations

from collections.abc import Iterator

from markov_exact.algebra.closed_forms.expressions import (
    Expression,
    Node,
    over,
    plus,
    raised,
    spread,
    times,
)
from markov_exact.algebra.closed_forms.sequences import ExponentialSum, Recurrence, closed_form_of
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.functions import derivative
from markov_exact.algebra.scalars import ONE, ZERO, Rational
from markov_exact.errors import QuestionError


def differentiated(x: Node, name: str, domain: Domain) -> Node:
    if not isinstance(x, Expression):
        return derivative(x, name)
    if name not in x.symbols:
        return ZERO
    if isinstance(x, ExponentialSum):
        return closed_form_of(tuple(_product_rule(x, name)), x.clock, domain)
    slopes = [differentiated(part, name, domain) for part in x.parts]
    match x.head, x.parts:
        case "sum", _:
            return plus(*slopes)
        case "product", parts:
            return plus(*(times(*parts[:i], d, *parts[i + 1 :]) for i, d in enumerate(slopes)))
        case "quotient", (a, b):
            return plus(over(slopes[0], b), spread(-ONE, over(times(a, slopes[1]), raised(b, 2))))
        case "power", (a, Rational() as k):
            return times(k, raised(a, k - 1), slopes[0])
        case "sqrt", _:
            return over(times(ONE / 2, slopes[0]), x)
        case "log", (a,):
            return over(slopes[0], a)
    raise QuestionError(f"This closed form cannot be differentiated in {name}.")


def _product_rule(x: ExponentialSum, name: str) -> Iterator[tuple[Recurrence, ...]]:
    """Through the recurrences, since the formula of a special case says nothing of its sides."""
    speed = derivative(x.clock.time, name)
    if speed and not x.clock.continuous:
        raise QuestionError(f"{name} counts whole steps, so there is no derivative in it.")
    for product in x.products:
        for i, r in enumerate(product):
            if speed:
                yield (Recurrence(r.m, tuple(r.terms(r.m.degree + 1)[1:])).scaled(speed),)
            # Differentiating m(shift) u = 0 shows that the derivative of u obeys m².
            m = r.m**2 if name in r.m.symbols else r.m
            slope = Recurrence(m, tuple(derivative(u, name) for u in r.terms(m.degree)))
            yield (*product[:i], slope, *product[i + 1 :])
