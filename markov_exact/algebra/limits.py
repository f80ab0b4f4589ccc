"""Size estimates that refuse a computation in time: FLINT aborts when memory runs out."""

from __future__ import annotations

from flint import fmpq_mpoly

from markov_exact.algebra.sizes import Element, product_bits
from markov_exact.errors import LimitError

MOST_BITS = 2**32  # in one result: half a gigabyte
MOST_SECONDS = 6  # by estimate, for one step on polynomials; the truth may be half as much again
MOST_POWER_BITS = 2**22  # in a power of one number: over a million digits
HIGHEST_DEGREE = 10**6
FEWER_STATES = "use fewer states or shorter fractions"
FEWER_SYMBOLS = "give some of the symbols values first"


def too_large(what: str, fix: str) -> LimitError:
    return LimitError(f"{what} would be too large to compute exactly; {fix}.")


def product(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    """a b, unless that is out of reach."""
    if len(a) * len(b) > 10_000 and product_bits(a, b) > MOST_BITS // 4:
        raise too_large("A formula", FEWER_SYMBOLS)
    return a * b


def common_factor(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    """The greatest common divisor, unless that is out of reach."""
    if len(a) > 1 and len(b) > 1:  # FLINT lays out even the terms that are 0
        require_modest_power(degree=max(a.total_degree(), b.total_degree()) // 4)
    return a.gcd(b)


def require_modest_power(bits: Element = 0, degree: Element = 0) -> None:
    """Refuse a power that would have so many bits in a number, or such a degree."""
    if bits > MOST_POWER_BITS or degree > HIGHEST_DEGREE:
        raise too_large("A power", "use smaller exponents, and numbers with fewer digits")
