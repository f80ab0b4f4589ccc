import pickle
from fractions import Fraction
from itertools import pairwise
from math import prod

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from markov_exact.algebra.elementary import exp, sqrt
from markov_exact.algebra.entries import INFINITY, to_float
from markov_exact.algebra.reals.points import AlgebraicNumber, ascending, compare, rational_between
from markov_exact.algebra.reals.roots import real_roots, sign_at, sign_beside
from markov_exact.algebra.reals.stretches import first_root
from markov_exact.algebra.scalars import ONE, ZERO, Rational, symbol, total
from markov_exact.algebra.sympy_bridge import to_sympy
from markov_exact.errors import UndecidedError

x = symbol("x")
ROOT_2 = sqrt(Rational(2))
coefficients = st.lists(st.integers(-9, 9) | st.integers(-999, 999), min_size=2, max_size=7)
factors = coefficients.filter(lambda c: c[-1]).map(
    lambda c: total(a * x**k for k, a in enumerate(c))
)
polynomials = st.lists(factors, min_size=1, max_size=2).map(prod)


@settings(max_examples=40, deadline=None)
@given(polynomials)
def test_roots_agree_with_sympy(f):
    theirs = sympy.Poly(to_sympy(f)).intervals(eps=sympy.Rational(1, 10**14))
    roots = real_roots(f, "x")
    assert list(map(to_float, roots)) == pytest.approx([float(low) for (low, _), _ in theirs])
    for root, (_, multiplicity) in zip(roots, theirs, strict=True):
        assert sign_at(f, "x", root) == 0
        left, right = (sign_beside(f, "x", root, side) for side in (-1, 1))
        assert left * right == (-1) ** multiplicity


@settings(max_examples=40, deadline=None)
@given(polynomials, factors)
def test_signs_between_and_at_roots(f, g):
    ends = [-INFINITY, *real_roots(f * g, "x"), INFINITY]
    for low, high in pairwise(ends):
        inside = sign_at(g, "x", rational_between(low, high))
        assert sign_beside(g, "x", low, 1) == inside == sign_beside(g, "x", high, -1)


def test_each_root_takes_its_simplest_form():
    roots = real_roots((3 * x - 1) ** 2 * (x**2 - x - 1) * (x**3 - 2) / (x - 7), "x")
    golden = (1 + sqrt(Rational(5))) / 2
    assert roots[:2] + roots[3:] == [1 - golden, Rational(1, 3), golden]
    assert roots[2].to_sympy() == sympy.CRootOf(sympy.Symbol("x") ** 3 - 2, 0)
    assert pickle.loads(pickle.dumps(roots[2])) == roots[2]
    assert abs(roots[2].approximate(4000) ** 3 - 2) < Rational(1, 2**3990)


def test_roots_that_nearly_meet_are_told_apart():
    roots = real_roots(x**21 - 2 * (1000 * x - 1) ** 2, "x")  # Mignotte's polynomial
    assert [compare(root, Rational(1, 1000)) for root in roots] == [-1, 1, 1]
    assert rational_between(roots[0], roots[1]) == Rational(1, 1000)


def test_coefficients_may_hold_roots():
    assert real_roots(x - ROOT_2, "x") == [ROOT_2]
    assert real_roots(x**2 - 2 * ROOT_2 * x + 2, "x") == [ROOT_2]
    assert real_roots(x**2 + ROOT_2, "x") == []
    assert real_roots(1 / (x - ROOT_2), "x") == []
    (root,) = real_roots(x**3 - ROOT_2, "x")
    assert float(root) == pytest.approx(2 ** (1 / 6))
    assert sign_at(1 / (x - ROOT_2), "x", -ROOT_2) == -1


def test_one_number_in_two_forms_is_equal_to_itself():
    low, high = real_roots(x**4 - 2, "x")
    assert isinstance(high, AlgebraicNumber)
    assert compare(high, sqrt(ROOT_2)) == 0 == compare(-sqrt(ROOT_2), low)
    assert compare(low, sqrt(ROOT_2)) == -1
    assert sign_at(x - sqrt(ROOT_2), "x", high) == 0
    assert sign_at(x**2 - exp(ONE), "x", high) == -1


@pytest.mark.parametrize("f", [x**2 - exp(ONE), exp(x) - 2, x - symbol("y")])
def test_what_has_no_exact_roots_is_an_error(f):
    with pytest.raises(UndecidedError):
        real_roots(f, "x")


def test_a_pole_has_signs_only_beside_it():
    with pytest.raises(ZeroDivisionError):
        sign_at(1 / x, "x", ZERO)
    assert [sign_beside(1 / x, "x", ZERO, side) for side in (-1, 1)] == [-1, 1]


@given(st.lists(st.fractions(-3, 3, max_denominator=12), min_size=2, max_size=2, unique=True))
def test_no_simpler_fraction_lies_between(ends):
    low, high = sorted(ends)
    found = rational_between(*(Rational(*end.as_integer_ratio()) for end in (low, high)))
    inside = (
        Fraction(n, d)
        for d in range(1, 25)
        for n in sorted(range(-3 * d, 3 * d), key=abs)
        if low < Fraction(n, d) < high
    )
    assert (found.p, found.q) == next(inside).as_integer_ratio()


ends = st.sampled_from([-INFINITY, ZERO, ONE, Rational(-2, 3), ROOT_2, Rational(9, 4), INFINITY])


@settings(max_examples=60, deadline=None)
@given(st.lists(polynomials, min_size=1, max_size=3), ends, ends)
def test_the_first_root_on_the_way_is_the_first_of_all_roots(fs, start, stop):
    side = compare(stop, start)
    roots = [root for f in fs for root in real_roots(f, "x")]
    between = [r for r in roots if side and compare(r, start) == side == compare(stop, r)]
    expected = ascending(between)[::side][0] if between else stop
    assert compare(first_root(fs, "x", start, stop), expected) == 0


@pytest.mark.parametrize("gap", [Rational(1, 10**k) for k in (3, 30, 300)])
def test_a_root_that_only_touches_or_lies_very_near_is_not_missed(gap):
    third = Rational(1, 3)
    assert first_root([(x - third) ** 2 * (x - ROOT_2)], "x", ZERO, ONE) == third
    assert first_root([(x - third) ** 2 + gap], "x", ZERO, ONE) == ONE
    assert first_root([(x - third) ** 2 - gap**2], "x", ZERO, ONE) == third - gap
    assert first_root([(x - third) * (x - third - gap)], "x", third, ONE) == third + gap
    assert first_root([x - 1 + gap], "x", ZERO, ONE) == 1 - gap


def test_a_root_of_a_conjugate_is_not_a_root():
    (root,) = real_roots(x**3 - ROOT_2, "x")
    tiny = Rational(1, 10**200)
    assert sign_at((x**3 - ROOT_2) ** 2 * (x + ROOT_2), "x", root) == 0
    assert sign_at((x**3 + ROOT_2) * (x**3 - ROOT_2 + tiny), "x", root) == 1
