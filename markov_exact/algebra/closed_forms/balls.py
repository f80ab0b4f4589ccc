"""The numerical value of an expression, in complex balls that are sure to hold the truth."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cmp_to_key, lru_cache
from math import prod
from typing import Any

from flint import acb, acb_poly, arb, ctx

from markov_exact.algebra.closed_forms.expressions import Cases, Expression, Node, Roots
from markov_exact.algebra.functions import midpoint, real_ball, substitute
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.scalars import ZERO, Rational
from markov_exact.errors import LimitError

BITS_OF_ZERO = 1100  # nothing this close to 0 is a float
MOST_BITS = 2**17


def approximated(x: Node, values: Mapping[str, Rational], bits: int) -> Rational:
    """A fraction near a real x. What no float could tell from 0 is 0."""
    precision = bits + 64
    while precision < MOST_BITS + bits:
        with ctx.workprec(precision):
            real = _ball(x, values, None).real
            if real.is_finite() and real.abs_upper() < arb(2) ** -(BITS_OF_ZERO + bits):
                return ZERO
            if real.is_finite() and real.rel_accuracy_bits() > bits:
                return midpoint(real)
        precision = max(2 * precision, BITS_OF_ZERO + 3 * bits)
    raise LimitError("This value is too delicate to give as a decimal.")


def _ball(x: Node, values: Mapping[str, Rational], root: acb | None) -> Any:
    if not isinstance(x, Expression):
        return acb(real_ball(substitute(x, values)))
    if isinstance(x, Cases):
        for part, conditions in zip(x.parts, x.conditions, strict=True):
            if all(condition.at(values).holds() for condition in conditions):
                return _ball(part, values, root)
        raise LimitError("Eigenvalues meet at these values; put them in with `.at` first.")
    if isinstance(x, Roots):
        roots = roots_of(x.polynomial.map(lambda c: substitute(c, values)), ctx.prec)
        chosen = roots if x.index is None else [roots[x.index]]
        return sum(_ball(x.parts[0], values, each) for each in chosen)
    parts = [_ball(part, values, root) for part in x.parts]
    match x.head:
        case "root":
            return root
        case "sum":
            return sum(parts)
        case "product":
            return prod(parts)
        case "quotient":
            return parts[0] / parts[1]
        case "power":
            return parts[0] ** parts[1]
        case "KroneckerDelta":
            return acb(int(parts[0] == parts[1]))
        case "Abs" | "re" | "im":
            return acb({"Abs": abs(parts[0]), "re": parts[0].real, "im": parts[0].imag}[x.head])
    return getattr(parts[0], x.head)()


@lru_cache(maxsize=256)
def roots_of(f: Polynomial, precision: int) -> list[acb]:
    """The distinct roots: the real ones ascending, then the others by real and imaginary part."""
    with ctx.workprec(precision):
        if f.is_rational:
            roots = [root for root, _ in f.in_flint().complex_roots()]
        else:
            with ctx.workprec(4 * precision):
                balls = acb_poly([acb(real_ball(c)) for c in f.coefficients])
                roots = balls.roots(tol=arb(2) ** -precision, maxprec=8 * precision)
    return sorted(roots, key=cmp_to_key(_order))


def is_real(root: acb) -> bool:
    return bool(root.imag.contains(0))


def _order(a: acb, b: acb) -> int:
    if is_real(a) != is_real(b):
        return -1 if is_real(a) else 1
    x, y = (a.imag, b.imag) if a.real.overlaps(b.real) else (a.real, b.real)
    return -1 if x < y else 1


def complex_roots(f: Polynomial) -> list[complex]:
    """The roots of a polynomial without symbols, in the order of `roots_of`."""
    return [complex(z.real if is_real(z) else z) for z in roots_of(f, 128)]
