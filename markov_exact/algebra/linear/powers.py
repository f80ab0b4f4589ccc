"""Integer powers of a matrix, refused early where the result would be too long to hold."""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm, log2

from markov_exact.algebra.linear.clearing import in_one_ring, ring_holding
from markov_exact.algebra.linear.stepping import RowMap
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.numerators import Numerators
from markov_exact.algebra.scalars import (
    ZERO,
    RationalFunction,
    Scalar,
    are_rational,
    size,
    term_count,
    total,
)
from markov_exact.algebra.sizes import number_work, product_work
from markov_exact.algebra.work import expect, metered, paced
from markov_exact.limits import MAX_BITS, MAX_ENTRY_BITS, MAX_WORK, too_large

_REFUSAL = (
    "That power of the matrix",
    "ask for fewer steps, for a closed form with a symbol for steps, or for the limit",
)


@metered(*_REFUSAL)
def matrix_power(P: Matrix, steps: int) -> Matrix:
    """P^steps.

    >>> from markov_exact.algebra.scalars import ONE
    >>> flip = Matrix({"a": {"b": ONE}, "b": {"a": ONE}})
    >>> matrix_power(flip, 10**12 + 1) == flip
    True
    """
    if steps == 0:
        return Matrix.identity(P.labels)
    P = in_one_ring(P)
    growth, power, done = _Growth(P, steps), P, 1
    for digit in bin(steps)[3:]:
        growth.check(done, power.nonzero(), total(power[s, s] for s in P.labels))
        if formulas := [x for x in power.nonzero() if isinstance(x, RationalFunction)]:
            count = sum(len(power.row(t)) for _, row in power.rows() for t in row)
            later = min((steps // done).bit_length() - 2, 3)  # squares, each dearer than the last
            expect(4**later * count * _typical_work(formulas))
        power = power @ power
        done = 2 * done + int(digit)
        if digit == "1":
            power = power @ P
    return power


@metered(*_REFUSAL)
def row_times_power(v: Vector, P: Matrix, steps: int) -> Vector:
    """v P^steps, without P^steps where taking the steps one by one is quicker."""
    v, n = v.on(P.labels), len(P.labels)
    if steps == 0:
        return v
    stays_sparse = sum(len(P.row(t)) for _, row in P.rows() for t in row) <= P.count + 20
    if steps > 4 * n and (stays_sparse or steps * P.count > 4 * n**3):
        return v @ matrix_power(P, steps)
    if P.integer_rows and are_rational(v.values()):
        stepped = _integer_steps(v, P, steps)
        return v @ matrix_power(P, steps) if stepped is None else stepped
    growth, P = _Growth(P, steps), in_one_ring(P)
    for done in paced(range(1, steps + 1)):
        v = v @ P
        if done.bit_count() == 1:
            growth.check(done, v.values())
    return v


def _integer_steps(v: Vector, P: Matrix, steps: int) -> Vector | None:
    """Step in integers and reduce once at the end; None if they would grow too long."""
    rows = P.integer_rows
    assert rows is not None
    growth = max(lcm(*rows.scales), *map(abs, rows.sums)).bit_length()
    if steps * rows.count * (100 + steps * growth // 128) > MAX_WORK:
        return None
    step, x = RowMap(P), Numerators.of(v)
    for _ in range(steps):
        x = step.unreduced(x)
    return x.vector.on(P.columns)


def _typical_work(formulas: list[RationalFunction]) -> float:
    """The work of squaring one of average length."""
    mean = sum(map(term_count, formulas)) / len(formulas)
    x = min(formulas, key=lambda x: abs(term_count(x) - mean))
    longer = max(x.num, x.den, key=len)
    return product_work(longer, longer)


class _Growth:
    """Watches the entries as the power doubles, and projects their length at the last step."""

    def __init__(self, P: Matrix, steps: int) -> None:
        self.n, self.steps = len(P.labels), steps
        self.generators = len(ring_holding(P.formulas).generators)
        self.longest = 0

    def check(self, done: int, entries: Iterable[Scalar], trace: Scalar = ZERO) -> None:
        """Look at the entries after `done` steps, and at the trace of P^done if that is known."""
        sizes = list(map(size, entries))
        before, self.longest = self.longest, max(sizes, default=0)
        ratio = min(self.longest / before, 2.0 ** min(1 + self.generators, 30)) if before else 1
        # A fraction in the trace comes from the eigenvalues, and grows with every step.
        rate = 0 if isinstance(trace, RationalFunction) else trace.q.bit_length() - 1
        # Other growth may stop within n steps, as on a path.
        lasts = rate or isinstance(trace, RationalFunction) or done > 2 * self.n + 1
        is_trend = lasts and self.longest > 256 and ratio > 1.5 and done >= 4
        doublings = log2(self.steps) - log2(done)
        factor = 2 ** min(log2(max(ratio, 1)) * (doublings if is_trend else min(doublings, 1)), 99)
        most = MAX_ENTRY_BITS * (8 if self.generators else 1)
        share = max(self.longest / most, sum(sizes) / MAX_BITS)
        if rate * self.steps > most * done or factor * share > 1:
            raise too_large(*_REFUSAL)
        if sizes and not self.generators:  # the last squaring makes each fraction, from n products
            expect(2 * (1 + len(sizes) / self.n / 40) * sum(number_work(factor * k) for k in sizes))
