"""The solution of (S - tW) x = b for all t at once, where S is diagonal and all else is whole.

The denominator det(S - tW) is a reversed characteristic polynomial, found modulo primes. The
numerators then follow from the equation itself, one power of t after another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from math import lcm, prod

from flint import fmpz, fmpz_mat, fmpz_poly, nmod_mat

from markov_exact.algebra.linear.clearing import Row
from markov_exact.algebra.whole_rows import filled


def denominator(S: Sequence[int], W: Sequence[Row]) -> list[fmpz]:
    """The n + 1 coefficients of det(S - tW), lowest power first.

    >>> denominator([2, 1], [{0: 1, 1: 1}, {0: 1}])
    [2, -1, -1]
    """
    n, common, leading = len(S), lcm(*S), fmpz(prod(S))
    rows = [{j: x * (common // s) for j, x in row.items()} for s, row in zip(S, W, strict=True)]
    scaled = filled(rows, n)
    bound = 2 * prod(abs(s) + sum(map(abs, row.values())) for s, row in zip(S, W, strict=True))
    primes: list[int] = []
    for p in _primes():
        if common % p:
            primes.append(p)
        if 61 * len(primes) > bound.bit_length():
            break
    modulus = fmpz(prod(primes))
    # Chinese remainders: the sum of each residue times the other primes, added up in pairs.
    parts = []
    for p in primes:
        polynomial = (nmod_mat(scaled, p) * pow(common, -1, p)).charpoly()
        polynomial *= int(leading % p) * pow(int(modulus % (p * p)) // p, -1, p)
        parts.append((fmpz_poly(list(map(int, polynomial.coeffs()))), fmpz(p)))
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        parts = [(f * q + g * p, p * q) for (f, p), (g, q) in pairs] + parts[len(parts) & ~1 :]
    half = modulus >> 1
    return [(parts[0][0][n - k] + half) % modulus - half for k in range(n + 1)]


def numerators(
    S: Sequence[int], W: Sequence[Row], c: Sequence[fmpz], B: Sequence[Sequence[int]]
) -> Iterator[list[fmpz]]:
    """The coefficients N[0], ..., N[n-1] of det(S - tW) x, with the columns of B end to end.

    Comparing powers of t gives S N[k] = W N[k-1] + c[k] b, where c is the denominator.
    """
    n, width = len(S), len(B)
    step, sides = filled(W, n).transpose(), fmpz_mat([list(b) for b in B])
    divisors = [fmpz(s) for s in S] * width
    N = fmpz_mat(width, n)
    for k in range(n):
        entries = list(map(fmpz.__truediv__, (N * step + sides * c[k]).entries(), divisors))
        N = fmpz_mat(width, n, entries)
        yield entries
    assert (N * step + sides * c[n]).is_zero(), "the residual of the solution is not 0"


def _primes() -> Iterator[int]:
    p = 2**62 + 1
    while True:
        yield (p := _prime_below(p))


@cache
def _prime_below(odd: int) -> int:
    return next(p for p in range(odd - 2, 0, -2) if fmpz(p).is_prime())
