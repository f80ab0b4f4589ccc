"""Choose the method for one block that holds symbols or irrational constants."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from math import inf, prod
from operator import add, mul
from typing import NamedTuple, TypeAlias

from flint import fmpq_mpoly

from markov_exact.algebra.linear.clearing import (
    Cleared,
    cleared_formulas,
    cleared_fractions,
    over_one_denominator,
    ring_holding,
)
from markov_exact.algebra.linear.elimination import eliminate
from markov_exact.algebra.linear.ordering import minimum_degree, thin_order
from markov_exact.algebra.linear.packing import Packing
from markov_exact.algebra.linear.pencils import Columns, Pencil, Row, singular
from markov_exact.algebra.linear.rational import solve_rational
from markov_exact.algebra.linear.resolvent import resolvent
from markov_exact.algebra.rings import Ring
from markov_exact.algebra.scalars import Rational, quotients
from markov_exact.algebra.sizes import Element
from markov_exact.algebra.work import product, spend
from markov_exact.limits import MAX_BITS, MAX_WORK, MAX_WORK_IN_THE_DISCOUNT

Polynomials: TypeAlias = list[list[fmpq_mpoly]]


def solve_symbolic(A: Pencil, B: Columns) -> Columns:
    """Solve for the columns B, where A or B holds a formula."""
    ring = ring_holding([A.gamma], A.P.formulas, *B)
    sides = [over_one_denominator(b, ring) for b in B]
    numerators = [b for b, _ in sides]
    if A.is_rational:
        split = _Split.of(numerators, ring)
        Y: list[list[Element]] = solve_rational(A, [list(map(Rational, c)) for c in split.columns])
        d, X = ring.one, split.combine([[ring.one * x for x in y] for y in Y], ring)
    else:
        system = PolynomialSystem(A, ring)
        d, X = system.solve(numerators)
        if not ring.reduce(d):
            raise singular()
        if system.P.by_columns:
            X = [list(map(mul, x, system.P.scales)) for x in X]
    return [quotients(ring, x, product(d, den)) for x, (_, den) in zip(X, sides, strict=True)]


class _Split(NamedTuple):
    """Columns of polynomials, as combinations of as few columns of integers as may be."""

    columns: list[list[int]]
    weights: list[dict[int, fmpq_mpoly]]

    @staticmethod
    def of(B: Polynomials, ring: Ring) -> _Split:
        n = len(B[0])
        used = [i for i in range(n) if any(b[i] for b in B)]
        columns: list[list[int]] = []
        weights = []
        for b in B:
            by_monomial: dict[tuple[int, ...], list[int]] = {}
            for i, x in enumerate(b):
                if len(x) + len(columns) > len(used) or len(by_monomial) > len(used):
                    units = [[int(i == k) for i in range(n)] for k in used]
                    return _Split(units, [dict(enumerate(b[k] for k in used)) for b in B])
                for powers, c in x.terms():
                    if powers not in by_monomial:
                        by_monomial[powers] = [0] * n
                    by_monomial[powers][i] = int(c.p)
            monomials = [ring.context.term(1, powers) for powers in by_monomial]
            weights.append(dict(enumerate(monomials, len(columns))))
            columns += by_monomial.values()
        return _Split(columns or [[0] * n], weights)

    def combine(self, Y: Polynomials, ring: Ring) -> Polynomials:
        """The solutions for the polynomials, from those for the integers."""
        X = []
        for weights in self.weights:
            parts = [
                Y[k] if weight.is_one() else [product(weight, y) for y in Y[k]]
                for k, weight in weights.items()
                if weight
            ]
            sums = [reduce(add, terms) for terms in zip(*parts, strict=True)]
            X.append(sums or [ring.one * 0] * len(Y[0]))
        return X


class PolynomialSystem:
    """A block with P = W/S and γ = u/v, as the polynomial system (vS - uW) y = v b.

    S scales b where P was cleared by rows, and y where by columns.
    """

    def __init__(self, A: Pencil, ring: Ring) -> None:
        self.A, self.ring = A, ring
        self.P: Cleared = (
            cleared_fractions(A.P) if A.P.integer_rows else cleared_formulas(A.P, ring)
        )
        (self.u,), self.v = over_one_denominator([A.gamma], ring)

    def rows(self) -> list[Row]:
        return self.P.shifted(self.v * self.A.identity, self.u)

    def solve(self, B: Polynomials) -> tuple[fmpq_mpoly, Polynomials]:
        """d = det(vS - uW), and d y for each column of B."""
        n = len(self.P.W)
        order = thin_order(self.P.W)
        if order is None:
            packed = _Packed(self, B)
            # Even without fill-in, elimination ties each unknown to so many others on average.
            if not packed.is_quicker_than([(self.A.P.count - n) / (2 * n)] * n):
                order = list(minimum_degree(self.P.W))
            if order is None or packed.is_quicker_than([k for _, k in order]):
                return packed.solve()
        factors = self.factors(self.v)
        sides = [list(map(product, b, factors)) for b in B]
        d, X = eliminate(self.rows(), sides, order)
        return self.ring.one * d, X

    def factors(self, v: Element) -> list[Element]:
        """What each entry of b is multiplied by."""
        return [v if self.P.by_columns else v * scale for scale in self.P.scales]

    def discount_position(self) -> int | None:
        """Where γ is in the ring, if it is a lone generator that P does not hold."""
        gens = self.ring.context.gens()
        if not (self.A.identity and self.v.is_one() and self.u in gens):
            return None
        t = gens.index(self.u)
        if self.A.P.integer_rows:
            return t
        entries = (x for row in self.P.W for x in row.values())
        return None if any(x.degrees()[t] > 0 for x in (*self.P.scales, *entries)) else t


class _Packed:
    """The system for `resolvent`, with huge integers in place of the symbols.

    That needs the form S - tW, where t is the discount if that is a symbol of its own. Any
    other A is I - t(I - A) at t = 1.
    """

    def __init__(self, system: PolynomialSystem, B: Polynomials) -> None:
        self.system, ring, one, n = system, system.ring, system.ring.one, len(system.P.W)
        t = system.discount_position()
        if t is None:
            identity = [one] * n
            self.S: Sequence[Element] = identity
            self.W: Sequence[Row] = Cleared(identity, system.rows(), False).shifted(one, one)
            self.factors = system.factors(system.v)
        else:
            self.S, self.W = system.P.scales, system.P.W
            self.factors = system.factors(self.S[0] ** 0)
        self.split = _Split.of(B, ring) if B else _Split([], [])
        weight = max((sum(map(abs, c)) for c in self.split.columns), default=0) + 1
        self.packing = Packing(ring, t, self.S, self.W, self.factors, weight)

    @cached_property
    def work(self) -> float:
        packing, n, columns = self.packing, len(self.S), len(self.split.columns)
        if packing.slots * packing.width * 8 * n * (1 + n * columns) > 2 * MAX_BITS:
            return inf
        words = packing.slots * packing.width / 8
        count = sum(map(len, self.W))
        # The characteristic polynomial for each prime, the numerators, and the unpacking.
        return float(
            words * (15_000 + 400 * n + n**3 + (count / n + 2) * min(words, 3000))
            + n * columns * (2 * n * n + count * words * (1 + words / n) ** 0.6)
            + (1 + n * columns) * packing.slots * (1 if packing.t is None else n) * 300
        )

    def is_quicker_than(self, degrees: Sequence[float]) -> bool:
        """Compare with an elimination of these degrees."""
        packing, n, cost = self.packing, len(self.S), self.work
        if cost >= (MAX_WORK_IN_THE_DISCOUNT if packing.is_plain else MAX_WORK):
            return False
        terms = packing.slots * (1 if packing.t is None else n)
        if not packing.is_plain:  # with many symbols, most slots may stay empty
            lines = ([s, *row.values()] for s, row in zip(self.S, self.W, strict=True))
            terms = min(terms, prod(sum(map(len, line)) for line in lines))
        # Elimination multiplies polynomials that average a quarter of the final length, or less
        # with many symbols, where most of the growth comes late.
        shorter = max(4, sum(k > 0 for k in packing.degrees))
        each = 2000 + (terms / shorter) ** 2 * (5 + (packing.width / 16) ** 1.6)
        # Substituting back works on entries of full length, so a right-hand side counts thrice.
        operations = sum(3 * k * (k + 3 * len(self.split.weights)) for k in degrees)
        return bool(cost < operations * each)

    def solve(self) -> tuple[fmpq_mpoly, Polynomials]:
        spend(self.work)
        packing = self.packing
        S, W = list(map(packing.pack, self.S)), packing.pack_rows(self.W)
        factors = list(map(packing.pack, self.factors))
        B = [list(map(mul, column, factors)) for column in self.split.columns]
        c, numerators = resolvent(S, W, B)
        entries, n = list(map(packing.unpack, numerators)), len(S)
        Y = [entries[start : start + n] for start in range(0, len(entries), n)]
        return packing.unpack(c), self.split.combine(Y, self.system.ring)
