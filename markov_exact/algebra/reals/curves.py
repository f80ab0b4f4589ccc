"""Curves f(x, y) = 0 with integer coefficients: where two meet, and where one meets a line x = α.

Balls decide what is different. What is equal is decided by subresultants, modulo the minimal
polynomial of α.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import TypeAlias, cast

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq_poly, fmpz_poly

from markov_exact.algebra.balls import midpoint
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.reals.isolation import isolated
from markov_exact.algebra.reals.points import AlgebraicNumber, ball_around
from markov_exact.algebra.scalars import ONE, Rational, RationalFunction, terms
from markov_exact.algebra.work import spend

Abscissa: TypeAlias = Rational | AlgebraicNumber
InY: TypeAlias = list[fmpz_poly]  # the coefficients of 1, y, y², ..., which are polynomials in x
BITS = 64


class Curve:
    """The zeros of an irreducible polynomial with integer coefficients."""

    def __init__(self, polynomial: RationalFunction, x: str, y: str) -> None:
        self.polynomial = polynomial
        self.f = [fmpz_poly() for _ in range(polynomial.degree + 1)]
        for c, powers in terms(polynomial):
            degrees = {g.name: k for g, k in powers.items()}
            self.f[degrees.get(y, 0)][degrees.get(x, 0)] = c.p
        _strip(self.f)

    @cached_property
    def turns(self) -> list[InY]:
        """The subresultants of f and ∂f/∂y; the last is 0 where f has a repeated root in y."""
        return subresultants(self.f, _slope(self.f)) if self.f[1:] else [self.f]

    def sign_within(self, x: arb, y: arb, bits: int) -> int:
        """The sign throughout two balls; 0 if that is not seen."""
        spend(5000 + 1500 * len(self.f))
        with ctx.workprec(bits):
            value = arb_poly([c(x) for c in self.f])(y)
        return (value > 0) - (value < 0)


def _strip(f: InY) -> InY:
    while f and not f[-1]:
        f.pop()
    return f


def _slope(f: InY) -> InY:
    return [k * c for k, c in enumerate(f)][1:]


def _pseudo_remainder(f: InY, g: InY) -> InY:
    """The remainder, after f is multiplied by a power of the leading coefficient of g."""
    rest = list(f)
    while len(rest) >= len(g):
        top = rest.pop()
        spend(len(rest) * (2000 + (len(top) * top.height_bits()) ** 1.2 / 6))
        rest = [c * g[-1] for c in rest]
        for k in range(1, len(g)):
            rest[-k] -= top * g[-1 - k]
    return _strip(rest)


def subresultants(f: InY, g: InY) -> list[InY]:
    """By falling degree in y. Where the leading coefficients of f and g are not 0, the last of
    these whose own is not 0 is their greatest common divisor."""
    f, g = sorted((f, g), key=len, reverse=True)
    chain, lead, h = [g], fmpz_poly(1), fmpz_poly(1)
    while g[1:]:
        gap = len(f) - len(g)
        divisor = lead * h**gap
        f, g = g, [c // divisor for c in _pseudo_remainder(f, g)]
        if g:
            lead, skipped = f[-1], len(f) - len(g) - 1
            h = lead**gap // h ** (gap - 1) if gap else h
            chain.append([c * g[-1] ** skipped // h**skipped for c in g] if skipped else g)
    return chain


def abscissas(f: fmpz_poly, within: Interval) -> Iterator[Abscissa]:
    """The real roots of f in an interval."""
    spend(30_000 + len(f) ** 2 * (f.height_bits() + 100))
    for part, _ in f.factor()[1]:
        c = tuple(map(int, part.coeffs()))
        roots: list[Abscissa] = (
            [AlgebraicNumber(c, *pair) for pair in enumerate(isolated(c))]
            if c[2:]
            else [Rational(-c[0], c[1])]
        )
        yield from (x for x in roots if x in within)


class Crossing:
    """The abscissa of a point on two curves, with a ball around its height if there is just one."""

    def __init__(self, x: Abscissa, chain: list[InY]) -> None:
        self.x = x
        self._signs: dict[Curve, int] = {}
        self._balls: tuple[arb, arb] | None = None
        for c, slope in (f for f in chain if len(f) == 2):
            spend(300_000 + 3000 * len(c))
            self._bits = bits = 2 * BITS + 2 * len(c)
            with ctx.workprec(bits + c.height_bits()):
                near = ball_around(x, bits)
                self._balls = near, -c(near) / slope(near)

    def sign(self, curve: Curve) -> int:
        """That of a polynomial there; 0 if it may be 0, or is not known."""
        if self._balls and curve not in self._signs:
            self._signs[curve] = curve.sign_within(*self._balls, self._bits)
        return self._signs.get(curve, 0)


class VerticalLine:
    """The vertical line at x."""

    def __init__(self, x: Abscissa) -> None:
        self.x = x
        self._minimal = x.polynomial if isinstance(x, AlgebraicNumber) else fmpq_poly([-x, 1])
        self._cuts: dict[Curve, CrossSection] = {}

    def cut(self, curve: Curve) -> CrossSection:
        if curve not in self._cuts:
            self._cuts[curve] = CrossSection(self, curve)
        return self._cuts[curve]

    def sign(self, curve: Curve, y: Height | None, just_above: bool) -> int:
        """Most signs need no roots."""
        if (
            y
            and curve not in self._cuts
            and (seen := curve.sign_within(self._ball, y.ball, 2 * BITS))
        ):
            return seen
        return self.cut(curve).sign(y, just_above)

    @cached_property
    def _ball(self) -> arb:
        with ctx.workprec(2 * BITS):
            return ball_around(self.x, 2 * BITS)

    def is_zero(self, c: fmpz_poly) -> bool:
        if len(c) < len(self._minimal):
            return not c
        with ctx.workprec(2 * BITS):
            if 0 not in c(self._ball):
                return False
        spend(10 * len(c) * c.height_bits())
        return not fmpq_poly(c) % self._minimal

    def restricted(self, f: InY) -> InY:
        """A positive multiple of f on this line, whose leading coefficient is not 0."""
        if isinstance(self.x, Rational):
            return [fmpz_poly(c) for c in fmpq_poly([c(self.x) for c in f]).numer().coeffs()]
        while f and self.is_zero(f[-1]):
            f = f[:-1]
        return f

    def gcd(self, chain: list[InY]) -> InY:
        """That of two polynomials on this line, from their subresultants."""
        return next(h for h in reversed(chain) if not self.is_zero(h[-1]))

    def common_roots(self, f: InY, g: InY) -> int:
        """How many distinct ones there are, the complex ones included."""
        h = self.gcd(subresultants(f, g))
        return len(h) - (len(self.gcd(subresultants(h, _slope(h)))) if h[2:] else 1)


def _discs(coefficients: list[arb], bits: int) -> list[acb]:
    """A small ball around each complex root, or none at all if the coefficients are too rough.

    Within n |f(z)/f'(z)| of any z lies a root, so n such discs that do not meet hold one each.
    """
    if 0 in coefficients[-1]:
        return []
    scale = arb(2) ** (3 * bits) / coefficients[-1]
    rounded = fmpz_poly([midpoint(c * scale).floor() for c in coefficients])
    with ctx.workprec(2 * bits):
        centres = [z.mid() for z, _ in cast(list[tuple[acb, int]], rounded.complex_roots())]
    f = acb_poly(coefficients)
    slope = f.derivative()
    radii = [(f.degree() * abs(f(z) / slope(z))).upper() for z in centres]
    if not all(r < arb(2) ** -bits for r in radii):
        return []
    discs = [z + acb(arb(0, r), arb(0, r)) for z, r in zip(centres, radii, strict=True)]
    return [] if any(a.overlaps(b) for a, b in combinations(discs, 2)) else discs


class CrossSection:
    """A polynomial along a line: its distinct real roots, and its signs before and after each."""

    def __init__(self, line: VerticalLine, curve: Curve) -> None:
        self.line, self.curve, self.f = line, curve, (f := line.restricted(curve.f))
        self._repeated = [fmpz_poly(1)]  # f over this has each root once
        if f[2:]:
            self._repeated = line.gcd(curve.turns if f is curve.f else subresultants(f, _slope(f)))
        self.bits = BITS // 4
        self.refine()
        self.roots = [Height(self, k) for k in range(len(self.real))]

    def refine(self) -> None:
        while True:
            self.bits *= 2
            spend(50_000 + len(self.f) ** 2 * self.bits * (self.bits + 60))
            with ctx.workprec(4 * self.bits):
                if self._isolate(ball_around(self.line.x, 4 * self.bits)):
                    return

    def _isolate(self, x: arb) -> bool:
        f, repeated = (arb_poly([c(x) for c in own]) for own in (self.f, self._repeated))
        if 0 in repeated[repeated.degree()]:
            return False
        count = len(self.f) - len(self._repeated)
        balls = _discs((f // repeated).coeffs(), self.bits) if count > 0 else []
        if len(balls) < count:
            return False
        real = sorted((z for z in balls if 0 in z.imag), key=lambda z: z.real.mid())
        if any(z.conjugate().overlaps(w) for z in real for w in balls if w is not z):
            return False  # its conjugate may be another root
        ys = [z.real for z in real]
        if any(a.overlaps(b) for a, b in pairwise(ys)):
            return False
        ends = [ys[0] - 2, *ys, ys[-1] + 2] if ys else [arb(-1), arb(1)]
        values = [f((a + b) / 2) for a, b in pairwise(ends)]
        self.balls, self.real, self.signs = balls, ys, [(v > 0) - (v < 0) for v in values]
        return not self.f or all(self.signs)

    def sign(self, y: Height | None, just_above: bool) -> int:
        """At a height, or just above it. None is -∞."""
        for k, root in enumerate(self.roots):
            order = root.compare(y) if y else 1
            if order >= 0:
                return self.signs[k] if order else self.signs[k + 1] * just_above
        return self.signs[-1]


@dataclass(frozen=True, eq=False)
class Height:
    """The real root of a cut with this index, from below."""

    cut: CrossSection
    index: int

    @property
    def ball(self) -> arb:
        return self.cut.real[self.index]

    def compare(self, other: Height) -> int:
        a, b, shared = self.cut, other.cut, None
        if a is b:
            return (self.index > other.index) - (self.index < other.index)
        while self.ball.overlaps(other.ball):
            shared = a.line.common_roots(a.f, b.f) if shared is None else shared
            pairs = [(z, w) for z in a.balls for w in b.balls if z.overlaps(w)]
            if len(pairs) == shared:  # then only the balls around a common root overlap
                return 0
            a.refine()
            b.refine()
        return 1 if self.ball > other.ball else -1

    def enclosure(self, bits: int) -> tuple[Rational, Rational]:
        """Fractions strictly below and above, within about 2^-bits."""
        while self.cut.bits < bits:
            self.cut.refine()
        middle, reach = midpoint(self.ball), midpoint(self.ball.rad()) + ONE / 2**bits
        return middle - reach, middle + reach
