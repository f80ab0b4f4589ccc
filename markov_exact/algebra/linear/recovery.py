"""From approximations to the exact solution of a whole-number system, verified exactly.

An approximation is a whole number a with a modulus M: either x is close to a/M, or x ≡ a mod M.
Both ways, d a lies unusually near a multiple of M when d is the denominator of x.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from flint import fmpz, fmpz_mat

from markov_exact.algebra.limits import MOST_BITS, too_large
from markov_exact.algebra.linear.clearing import Row

Solved: TypeAlias = tuple[list[fmpz], fmpz]  # numerators, and a denominator that they share
Expansion: TypeAlias = Callable[[int], tuple[list[fmpz], fmpz]]  # bits of precision -> a, M

_MARGIN = 64  # bits by which a fraction must be simpler than chance


def recover(
    A: Sequence[Row],
    B: Sequence[Sequence[fmpz]],
    expand: Callable[[Sequence[fmpz]], Expansion],
    enough: int,
    *,
    modular: bool,
) -> list[Solved] | None:
    """Solve A x = b for each column b of B, or give up after `enough` bits of precision.

    Much less is tried first, since symmetry can make the fractions far shorter than their bound.
    """
    solved: list[Solved] = []
    d = fmpz(1)
    for b in B:
        expansion = expand(b)
        size = max(x.bit_length() for x in b) if modular else 0
        # Columns tend to share their denominator, and knowing it halves the precision needed.
        known = [max(x.bit_length() for x in (d, *solved[-1][0]))] if solved else []
        stages = [enough // 4**k for k in (5, 4, 3, 2, 1) if enough // 4**k > 100] + [enough]
        for precision in known + [bits for bits in stages if [bits] > known]:
            if precision * len(A) * max(len(B), 2) > 4 * MOST_BITS:
                raise too_large("The solution", "use fewer states")
            found = _fractions(*expansion(precision + size + 3 * _MARGIN), d, modular)
            if found and _solves(A, b, *found):
                solved.append(found)
                d = found[1]
                break
        else:
            return None
    return solved


def _fractions(values: list[fmpz], M: fmpz, d: fmpz, modular: bool) -> Solved | None:
    """Numerators over a multiple of d that fit the approximations."""
    numerators: list[fmpz] = []
    room, half = M.bit_length() - _MARGIN, M >> 1
    for a in values:
        nearest, rest = _split(a * d + half, M, modular)
        if (rest - half).bit_length() > room:
            # The shortest vector of this lattice is (q a d mod M, q) for the missing factor q.
            small, q = fmpz_mat([[M, 0], [rest - half, 1]]).lll().tolist()[0]
            if small.bit_length() + q.bit_length() > room or not q:
                return None
            d, numerators = d * q, [y * q for y in numerators]
            nearest, rest = _split(a * d + half, M, modular)
        numerators.append(rest - half if modular else nearest)
    return numerators, d


def _split(x: fmpz, M: fmpz, modular: bool) -> tuple[fmpz, fmpz]:
    """divmod(x, M). The modulus of a real approximation is a power of 2."""
    if modular:
        return divmod(x, M)
    shift = M.bit_length() - 1
    return (top := x >> shift), x - (top << shift)


def _solves(A: Sequence[Row], b: Sequence[fmpz], y: list[fmpz], d: fmpz) -> bool:
    return all(
        sum([y[j] * x for j, x in row.items()]) == d * side for row, side in zip(A, b, strict=True)
    )
