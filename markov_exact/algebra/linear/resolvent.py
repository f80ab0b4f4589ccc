"""The solution of (S - tW) x = b for all t at once, where S is diagonal and all are integers.

The denominator det(S - tW) is a reversed characteristic polynomial, found modulo primes. The
numerators then follow from the equation itself, one power of t after another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import lcm, prod
from typing import NamedTuple

from flint import fmpz, fmpz_mat, fmpz_poly, nmod_mat

from markov_exact.algebra.integers import filled, word_primes
from markov_exact.algebra.linear.pencils import Row

_LONG_BITS = 8000


def resolvent(
    S: Sequence[int], W: Sequence[Row], B: Sequence[Sequence[int]]
) -> tuple[list[fmpz], Iterator[tuple[fmpz, ...]]]:
    """The coefficients of d = det(S - tW), and of each entry of d x for one b after another.

    >>> d, (first, second) = resolvent([2, 1], [{0: 1, 1: 1}, {0: 1}], [[1, 0]])
    >>> d, first, second
    ([2, -1, -1], (1, 0), (0, 1))
    """
    dense = filled(W, len(S))
    sizes = (abs(s) + sum(map(abs, row.values())) for s, row in zip(S, W, strict=True))
    c = _denominator(S, dense, prod(sizes, start=fmpz(2)).bit_length())
    return c, zip(*(_numerators(S, dense, c, B) if B else ()), strict=True)


def _denominator(S: Sequence[int], W: fmpz_mat, bits: int) -> list[fmpz]:
    n, common = len(S), lcm(*S)
    count = bits // (next(word_primes()).bit_length() - 1) + 1
    den = fmpz(common)
    primes = _Primes.of(list(islice((p for p in word_primes() if den % p), count)))
    scaled = filled([{i: common // s} for i, s in enumerate(S)], n) * W
    combined = _combined(scaled, den, fmpz(prod(S)), fmpz(1), primes)
    half = primes.product >> 1
    return [(combined[n - k] + half) % primes.product - half for k in range(n + 1)]


class _Primes(NamedTuple):
    """One prime, or two halves of several."""

    product: fmpz
    halves: tuple[_Primes, ...] = ()

    @staticmethod
    def of(primes: list[int]) -> _Primes:
        if not (middle := len(primes) // 2):
            return _Primes(fmpz(primes[0]))
        left, right = _Primes.of(primes[:middle]), _Primes.of(primes[middle:])
        return _Primes(left.product * right.product, (left, right))


def _combined(A: fmpz_mat, den: fmpz, num: fmpz, others: fmpz, primes: _Primes) -> fmpz_poly:
    """`num`/`others` times the characteristic polynomial of A/`den`, modulo these primes.

    By Chinese remainders. Long numbers are shortened on the way down, not anew for each prime.
    """
    M = primes.product
    den, num, others = den % M, num % M, others % M
    if not primes.halves:
        p = int(M)
        polynomial = (nmod_mat(A, p) * pow(int(den), -1, p)).charpoly()
        polynomial *= int(num) * pow(int(others), -1, p)
        return fmpz_poly(list(map(int, polynomial.coeffs())))
    if M.bit_length() > _LONG_BITS:
        A = fmpz_mat(A.nrows(), A.ncols(), [x % M if abs(x) > M else x for x in A.entries()])
    f, g = (
        _combined(A, den, num, others * rest.product, own) * rest.product
        for own, rest in (primes.halves, primes.halves[::-1])
    )
    return f + g


def _numerators(
    S: Sequence[int], W: fmpz_mat, c: Sequence[fmpz], B: Sequence[Sequence[int]]
) -> Iterator[list[fmpz]]:
    """The coefficients N[0], ..., N[n-1] of det(S - tW) x, with the columns of B end to end.

    Comparing powers of t gives S N[k] = W N[k-1] + c[k] b, where c is the denominator.
    """
    n, width = len(S), len(B)
    step, sides = W.transpose(), fmpz_mat([list(b) for b in B])
    divisors = [fmpz(s) for s in S] * width
    N = fmpz_mat(width, n)
    for k in range(n):
        entries = list(map(fmpz.__truediv__, (N * step + sides * c[k]).entries(), divisors))
        N = fmpz_mat(width, n, entries)
        yield entries
    assert (N * step + sides * c[n]).is_zero(), "the residual of the solution is not 0"
