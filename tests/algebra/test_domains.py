import pickle
from itertools import product
from math import prod

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.domains import Condition, Domain, Interval
from markov_exact.algebra.elementary import exp, sqrt
from markov_exact.algebra.entries import INFINITY
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import ONE, ZERO, Rational, symbol, total
from markov_exact.algebra.sympy_bridge import condition_to_sympy, from_sympy

p, q, r, gamma, lam, mu, t = map(symbol, ["p", "q", "r", "gamma", "lam", "mu", "t"])
HALF = Rational(1, 2)


def positive(*expressions):
    return [Condition(x, ">") for x in expressions]


def stated(conditions):
    return [str(condition_to_sympy(c)) for c in Domain(conditions).conditions]


def contains(conditions, point):
    return all(c.at(point).holds() for c in conditions)


COURSE = Domain([*positive(p, 1 - p, q, 1 - q, 1 - gamma, lam, mu), Condition(gamma, ">=")])


@pytest.mark.parametrize(
    ("x", "signs"),
    [
        (1 - gamma * p, {1}),
        (p + q, {1}),
        (1 - gamma * (1 - p - q), {1}),
        (1 - 2 * p + 2 * p**2, {1}),
        (lam**2 + lam * mu + mu**2, {1}),
        (lam**2 - lam * mu + mu**2, {1}),
        (p**2 - p * q + q**2, {1}),
        (1 - exp(-lam), {1}),
        (1 - exp(-lam) - lam * exp(-lam) - lam**2 / 2 * exp(-lam), {1}),
        (1 - exp(-lam * mu), {1}),
        (1 - exp(-gamma), {0, 1}),
        (1 - exp(-t), {-1, 0, 1}),
        (exp(t) / (1 + exp(t)), {1}),
        (2 - sqrt(2 * ONE), {1}),
        (sqrt(2 * ONE) - p * q, {1}),
        (1 - exp(-ONE) * p, {1}),
        (gamma, {0, 1}),
        (gamma * p + gamma**2, {0, 1}),
        (gamma + p, {1}),
        (1 / gamma, {1}),
        (1 / (gamma - 1), {-1}),
        ((p - q) ** 2, {0, 1}),
        ((2 * p - 1) ** 2, {0, 1}),
        (t**2 + p, {1}),
        (t**2 - t + 1 + p, {1}),
        (p - q, {-1, 0, 1}),
        (1 / (1 - 2 * p), {-1, 1}),
        (p**3 - p + Rational(385, 1000), {1}),  # the least value of p³ - p is -0.3849
        (p**3 - p + Rational(384, 1000), {-1, 0, 1}),
        (ZERO, {0}),
    ],
)
def test_signs_that_courses_bring(x, signs):
    assert COURSE.signs(x) == signs
    assert COURSE.signs(-x) == {-s for s in signs}


def test_signs_follow_from_conditions_on_several_symbols():
    assert Domain(positive(p, q, 1 - p - q)).sign(1 - p - q**2) == 1
    assert Domain(positive(lam, mu - lam)).sign(mu**3 - lam**3 + lam) == 1
    assert Domain(positive(q - p)).sign(p - q - 1) == -1
    assert Domain(positive(lam, mu, p, mu - lam * p)).sign(2 * lam * p - 3 * mu) == -1
    assert Domain(positive(lam / (lam + mu), p)).sign(p * lam / (lam + mu) ** 3) == 1
    assert Domain([Condition(p + q - 1, "==")]).sign(p**2 - (1 - q) ** 2) == 0
    assert Domain([Condition(p - q, "!=")]).sign((p - q) ** 2) == 1


def test_the_determinant_of_a_discounted_chain_is_positive():
    a, b, c, g = sympy.symbols("p q r gamma")
    P = sympy.Matrix([[1 - a - b, a, b], [c, 0, 1 - c], [b, 1 - b, 0]])
    determinant = from_sympy((sympy.eye(3) - g * P).det(), str, Rational)
    assert COURSE.assuming(positive(r, 1 - r, 1 - p - q)).sign(determinant) == 1


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (positive(p * (1 - p), p**2, 1 - p, p), ["p > 0", "p < 1"]),
        (positive(exp(-t), 1 + t**2, ONE), []),
        (positive(1 - exp(-lam), exp(-lam)), ["lam > 0"]),
        (positive(1 - exp(-lam), lam), ["lam > 0"]),
        (positive(p, q, 1 - p, 1 - q, 1 - p - q), ["p > 0", "q > 0", "p + q < 1"]),
        (positive(p, q, 1 - p, 1 - q, q - p), ["p > 0", "q < 1", "p < q"]),
        (
            positive(p * q, p * (1 - q), (1 - p) * q, (1 - p) * (1 - q)),
            ["p > 0", "p < 1", "q > 0", "q < 1"],
        ),
        (positive(lam / (lam + mu), mu / (lam + mu), lam), ["lam > 0", "mu > 0"]),
        (
            positive(p * (1 - q), q * (1 - p), p * q + (1 - p) * (1 - q)),
            ["p > 0", "p < 1", "q > 0", "q < 1"],
        ),
        (positive(p / (1 + p), 1 / (1 + p)), ["p > 0"]),
        (positive(p, 1 - 2 * p**2), ["p > 0", "p < sqrt(2)/2"]),
        (positive(p, 1 - p - p**3, 1 - p), ["p > 0", "p**3 + p < 1"]),
        (positive(p, 1 - p, (1 - 2 * p) ** 2), ["p > 0", "p < 1", "Ne(p, 1/2)"]),
        (positive(p, q, 1 - p * q, 2 - p * q), ["p > 0", "q > 0", "p*q < 1"]),
        ([Condition(p, ">="), Condition(p, "!=")], ["p > 0"]),
        ([Condition(p, ">="), Condition(-p, ">=")], ["Eq(p, 0)"]),
        (
            [Condition(p, ">="), Condition(q, ">="), *positive(p + q, p + 2 * q)],
            ["p >= 0", "q >= 0", "p + q > 0"],
        ),
        (positive(*(Rational(k, 500) - p / 7 for k in range(1, 500))), ["p < 7/500"]),
    ],
)
def test_conditions_are_stated_as_a_teacher_would(conditions, expected):
    assert stated(conditions) == expected
    assert stated(conditions[::-1]) == expected


@pytest.mark.parametrize(
    "conditions",
    [
        positive(p, -p),
        positive(-(p**2)),
        positive(p - q, q - r, r - p),
        positive(p - HALF, q - HALF, 1 - p - q),
        positive(p, q, -p * q),
        [Condition(p - q, "=="), Condition(q - p, "!=")],
        positive(1 - sqrt(2 * ONE)),
    ],
)
def test_contradictions_are_found(conditions):
    domain = Domain(conditions)
    assert domain.is_empty()
    assert domain.samples(3) == []
    assert not domain.conditions[0].holds()


def test_intervals():
    assert COURSE.intervals("gamma") == [Interval(ZERO, ONE, True, False)]
    assert COURSE.intervals("t") == [Interval(-INFINITY, INFINITY, False, False)]
    assert Domain(positive(p, q - HALF, 1 - p - q)).intervals("p") == [Interval(ZERO, HALF)]
    root = sqrt(2 * ONE)
    assert Domain(positive(p**2 - 2)).intervals("p") == [Interval(high=-root), Interval(root)]


SIMPLEX = [symbol(f"p{i}") for i in range(10)]


@pytest.mark.parametrize(
    "conditions",
    [
        COURSE.given,
        positive(*SIMPLEX, 1 - total(SIMPLEX)),
        positive(*SIMPLEX, *(1 - x for x in SIMPLEX), 5 - total(SIMPLEX)),
        positive(lam, mu - 1000 * lam),
        positive(p - HALF, HALF + Rational(1, 10**30) - p),
        positive(p, p**2 - 2, 2 + Rational(1, 10**9) - p**2),
        positive(p, q, Rational(1, 1000) - p * q),
        positive(-p, exp(-t) - 3),
        [*positive(p, q), Condition(p + q - 1, "==")],
    ],
)
def test_samples_are_distinct_points_inside(conditions):
    domain = Domain(conditions)
    points = domain.samples(8, ["extra"])
    assert len({tuple(point.values()) for point in points}) == 8
    assert all(set(point) == domain.symbols | {"extra"} for point in points)
    assert all(contains(conditions, point) for point in points)
    assert points == Domain(conditions).samples(8, ["extra"]) != domain.samples(8, ["extra"], 1)


def test_a_domain_is_a_value():
    COURSE.sign(p)
    copy = pickle.loads(pickle.dumps(COURSE))
    assert copy == COURSE != COURSE.assuming(positive(t))
    assert hash(copy) == hash(COURSE)


def test_a_condition_fails_at_a_pole_and_its_closure_holds_on_the_edge():
    assert not Condition(1 / p, ">").at({"p": ZERO}).closure().holds()
    for relation in (">", "!="):
        edge = Condition(p, relation).at({"p": ZERO})
        assert not edge.holds()
        assert edge.closure().holds()


small = st.integers(-2, 2)
linear = st.builds(lambda a, b, c, d: a * p + b * q + c * r + Rational(d), *[small] * 4)
simple = st.sampled_from([p, q, r, 1 - p, 1 - q, 1 - r, 1 - p - q, q - p, 2 * p - 1, p + 1])
products = st.lists(simple | linear, min_size=1, max_size=3).map(prod)
polynomials = products | st.builds(lambda a, b: a + b, products, products)
formulas = (
    polynomials
    | st.builds(lambda a, b: a / b, polynomials, simple)
    | st.builds(
        lambda a, b, c: a + b * c, products, simple, st.sampled_from([exp(-p), exp(q), sqrt(HALF)])
    )
)
relations = st.sampled_from([">", ">", ">", ">=", ">=", ">=", "!=", "=="])
assumptions = st.lists(st.builds(Condition, simple | linear | formulas, relations), max_size=5)
STEPS = [Rational(k, 2) for k in (-4, -2, 0, 1, 2, 3)] + [Rational(1, 5)]
GRID = [dict(zip("pqr", point, strict=True)) for point in product(STEPS, STEPS, STEPS[1:5])]


@settings(max_examples=40, deadline=None)
@given(assumptions, st.lists(formulas, min_size=3, max_size=3))
def test_what_a_domain_says_is_true_at_each_point(conditions, expressions):
    domain = Domain(conditions)
    samples = domain.samples(2, "pqr")
    assert all(contains(conditions, point) for point in samples)
    for point in GRID + samples:
        inside = contains(conditions, point)
        assert contains(domain.conditions, point) == inside
        if inside:
            assert any(point["p"] in interval for interval in domain.intervals("p"))
            for x in expressions:
                if Condition(x**2, ">=").at(point).holds():  # no pole
                    assert constant_sign(substitute(x, point)) in domain.signs(x)


@settings(max_examples=50, deadline=None)
@given(formulas, relations)
def test_the_two_sides_say_the_same(x, relation):
    left, operator, right = Condition(x, relation).sides()
    moved = Condition(right - left if "<" in operator else left - right, operator.replace("<", ">"))
    for point in GRID[::7]:
        assert contains([moved], point) == contains([Condition(x, relation)], point)


def test_a_condition_with_an_exponential_does_not_send_the_proof_in_circles():
    domain = Domain(positive(1 + (q - p) * exp(-p), p * q - 1))
    assert domain.signs(exp(p) - q) == {-1, 0, 1}


one_symbol = st.sampled_from([p, 1 - p, 2 * p - 1, p + 1, p**2 - 2, p**2 - p + HALF])
curves = st.builds(
    lambda a, b: prod(a) / b, st.lists(one_symbol, min_size=1, max_size=3), one_symbol
)
LINE = [{"p": x} for x in (sqrt(2 * ONE), -sqrt(2 * ONE), *(Rational(k, 4) for k in range(-8, 9)))]


@settings(max_examples=60, deadline=None)
@given(st.lists(st.builds(Condition, curves, relations), max_size=3), curves)
def test_one_symbol_is_decided_exactly(conditions, x):
    # LINE holds each root of the factors, and a point in each gap between them.
    inside = [point for point in LINE if contains(conditions, point)]
    defined = [point for point in inside if Condition(x**2, ">=").at(point).holds()]
    domain = Domain(conditions)
    assert domain.is_empty() == (not inside)
    if defined and Condition(x, ">").symbols:
        assert domain.signs(x) == {constant_sign(substitute(x, point)) for point in defined}


def test_emptiness_does_not_rest_on_one_trial_point():
    rates = [Condition(k * p / (p + k + 1), ">") for k in range(1, 300)]
    assert not Domain(rates).is_empty()
    assert not Domain([*rates[:5], Condition(1 / (16 * p - 1), ">")]).is_empty()  # p = 1 will do
    assert Domain([*rates[:5], Condition(-p * (p + 2), ">")]).is_empty()


def test_of_many_conditions_on_one_symbol_the_strongest_remains():
    domain = Domain(Condition(p / (p + k), ">") for k in range(1, 100))
    assert domain.conditions == (Condition(p * (p + 99), ">"),)
