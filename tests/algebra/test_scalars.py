import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_exact.algebra.elementary import PI, exp, log, power, sqrt
from markov_exact.algebra.entries import to_float
from markov_exact.algebra.functions import derivative, substitute
from markov_exact.algebra.scalars import Rational, symbol, total
from markov_exact.errors import NotationError

POINT = {"p": Rational(2, 7), "q": Rational(5, 3)}
p, q = symbol("p"), symbol("q")
ATOMS = [
    (Rational(3, 4), 0.75),
    (Rational(-2), -2.0),
    (p, 2 / 7),
    (q, 5 / 3),
    (sqrt(Rational(2)), 2**0.5),
    (sqrt(Rational(6)), 6**0.5),
    (power(Rational(2), Rational(1, 3)), 2 ** (1 / 3)),
    (exp(Rational(-2)), math.exp(-2)),
    (exp(Rational(1, 2)), math.exp(0.5)),
    (exp(-p), math.exp(-2 / 7)),
    (log(Rational(6)), math.log(6)),
    (PI, math.pi),
]


def combined(pair_and_operation):
    (x, u), (y, v), operation = pair_and_operation
    if operation == "/" and y:
        return x / y, u / v
    return {"+": (x + y, u + v), "-": (x - y, u - v)}.get(operation, (x * y, u * v))


with_floats = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.tuples(inner, inner, st.sampled_from("+-*/")).map(combined),
    max_leaves=5,
)
scalars = with_floats.map(lambda pair: pair[0])


@given(with_floats)
def test_arithmetic_agrees_with_floats(pair):
    assert to_float(substitute(pair[0], POINT)) == pytest.approx(pair[1], abs=1e-9)


@given(scalars, scalars, scalars)
def test_field_laws_hold_exactly(x, y, z):
    assert x * (y + z) == x * y + x * z
    assert total([x, y, -x, z, -z]) == y
    if y:
        assert (x / y) * y == x
        assert hash((x / y) * y) == hash(x)
        assert isinstance((3 * y) / y, Rational)


def test_formulas_with_roots_spread_over_a_table():
    assert len({hash(k * sqrt(Rational(2)) + 1 / (k + p)) for k in range(50)}) == 50


@given(scalars)
def test_scalars_pickle(x):
    assert pickle.loads(pickle.dumps(x)) == x


def test_roots_leave_the_denominator():
    root = sqrt(Rational(2))
    assert (1 / (1 + root)).den.is_one()
    assert 1 / (1 + root) == root - 1


def test_derivative_goes_through_exponentials():
    logistic = 1 / (1 + exp(-p))
    assert derivative(logistic, "p") == logistic * (1 - logistic)


def test_a_pole_is_not_given_a_value():
    with pytest.raises(ZeroDivisionError):
        substitute(q / (p + q), {"p": Rational(0), "q": Rational(0)})


@pytest.mark.parametrize("make", [lambda: sqrt(p), lambda: power(q, p), lambda: log(1 + p)])
def test_terms_without_a_normal_form_are_refused(make):
    with pytest.raises(NotationError, match="symbol of its own"):
        make()
