"""Putting values into closed forms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from markov_exact.algebra.closed_forms.expressions import (
    Expression,
    Node,
    over,
    plus,
    square_root,
    times,
)
from markov_exact.algebra.closed_forms.modes import Clock
from markov_exact.algebra.closed_forms.sequences import ExponentialSum, closed_form_of
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import Scalar, symbols_of


def put_in(x: Node, values: Mapping[str, Scalar], domain: Domain) -> Node:
    """x with values for symbols; `domain` is that of the symbols which are left."""
    put = partial(substitute, values=values)
    if not isinstance(x, Expression):
        return put(x)
    if isinstance(x, ExponentialSum):
        clock = Clock(put(x.clock.time), x.clock.continuous)
        products = tuple(tuple(r.map(put) for r in product) for product in x.products)
        if not clock.continuous and not symbols_of(clock.time):
            return replace(x, products=products).terms(int(clock.time) + 1)[-1]  # type: ignore[arg-type]
        return closed_form_of(products, clock, domain)
    parts = [put_in(part, values, domain) for part in x.parts]
    match x.head, parts:
        case "sum" | "product", _:
            return plus(*parts) if x.head == "sum" else times(*parts)
        case "quotient", (a, b):
            return over(a, b)
        case "sqrt", (a,) if not isinstance(a, Expression):
            return square_root(a, domain)
    return replace(x, parts=tuple(parts))
