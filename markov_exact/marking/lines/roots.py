"""Lines about eigenvalues: an identity in λ, or an equation whose solutions are eigenvalues."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from markov_exact.algebra.functions import derivative, substitute
from markov_exact.algebra.scalars import (
    ONE,
    ZERO,
    Rational,
    RationalFunction,
    Scalar,
    denominator,
    numerator,
    symbol,
    symbols_of,
)
from markov_exact.marking.lines.amounts import (
    Amount,
    Identity,
    NoValue,
    aligned,
    determinant,
    flat,
    plus,
)
from markov_exact.marking.lines.beliefs import Beliefs
from markov_exact.marking.lines.line import LineStatus
from markov_exact.marking.lines.statements import Side
from markov_exact.marking.lines.unknowns import Unknown
from markov_exact.marking.lines.worlds import ROOT, World, gaps, holds

ROUGHEST = 0.03  # the most that rounded coefficients may move a polynomial


def status(world: World, left: Side, right: Side, beliefs: Beliefs, is_right: bool) -> LineStatus:
    """λ may be of a block whose equation is given, or of any matrix if the result `is_right`."""
    believed = beliefs.polynomials
    roots, references = world.unknowns.roots, left.scanner.references
    letters = roots.aliases if roots else ()
    named = [references[name] for name in (*left.names, *right.names)]
    a, b = world.of(left), world.of(right)
    if not (isinstance(a, Amount) and isinstance(b, Amount)):
        if all(map(holds, flat(gaps(a, b)))):
            return "true"
        raise NoValue("it is about eigenvectors, or a matrix in λ that is not known")
    if len({x.keys for x in named if x.letter in letters}) > 1:
        raise NoValue("it relates several eigenvalues")
    is_named = left.has_determinant or bool(left.lone and named[0].letter not in letters)
    degrees = [x.value.degree if isinstance(x.value, RationalFunction) else 0 for x in (a, b)]
    is_identity = min(degrees) > 0 and (is_named or min(degrees) == max(degrees) > 1)
    if is_identity and is_named and degrees[1] < degrees[0]:
        raise NoValue("its degree is that of a block of the matrix")
    if is_identity and is_named and _vanishes(a + b):  # det(P - λI) is ± det(λI - P)
        return "true"
    found = [own[0][0] for own in world.gaps(left, right)]
    if any(_vanishes(x) or (not is_identity and _has_roots(x, world.polynomial())) for x in found):
        return "true"
    if not is_identity and any(_has_roots(x, own.value) for x in found for own in believed):
        return "follows"
    if is_named and any(_vanishes(b - own) for own in believed):
        return "follows"
    if not is_identity:
        beliefs.blocks.update(
            own for x in found for own in _blocks(world, x.value) if _has_roots(x, own)
        )
    of_blocks = (_has_roots(x, own) for own in beliefs.blocks for x in found)
    if not is_identity and (is_right or any(of_blocks)):
        raise NoValue("it may be about another matrix, such as a block")
    return "false"


def _blocks(world: World, like: Scalar) -> Iterator[Scalar]:
    """The characteristic polynomials of the model's principal blocks that have this degree.

    An entry of the diagonal is no block: to take it for an eigenvalue is a common slip.
    """
    if not isinstance(like, RationalFunction) or like.degree < 2:
        return
    M = world.whole(Unknown("G" if "G" in world.unknowns.steps else "P"))
    rows = aligned(plus(M, Identity(Amount(-symbol(ROOT)))), M)[0].rows
    for kept in combinations(range(len(rows)), like.degree):
        yield determinant([[rows[i][j] for j in kept] for i in kept]).value


def _vanishes(gap: Amount) -> bool:
    if not gap.value or not 0 < gap.error < ROUGHEST:
        return not gap.value
    return all(
        holds(replace(gap, value=substitute(gap.value, {ROOT: ONE * k / 2}))) for k in (-1, 0, 1, 2)
    )


def _has_roots(gap: Amount, polynomial: Scalar) -> bool:
    """Whether each root of the gap is one of the polynomial, or near one if it is rounded."""
    own = numerator(gap.value)
    if isinstance(own, Rational) or isinstance(polynomial, Rational):
        return False
    if ROOT not in symbols_of(denominator(polynomial**own.degree / own)):
        return True
    slope = derivative(gap.value, ROOT)
    if not (gap.error and isinstance(slope, Rational)):
        return own.degree == polynomial.degree and any(
            _vanishes(replace(gap, value=gap.value - k * polynomial)) for k in (1, -1)
        )
    root = -substitute(gap.value, {ROOT: ZERO}) / slope
    slack = Rational(*(gap.error * 1.01).as_integer_ratio()) / abs(slope)
    low, high = (substitute(polynomial, {ROOT: root + k * slack}) for k in (-1, 1))
    return isinstance(product := low * high, Rational) and product <= 0
