from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.elementary import PI, exp, log, sqrt
from markov_exact.algebra.entries import INFINITY
from markov_exact.algebra.orienting import oriented_factors
from markov_exact.algebra.scalars import ONE, Rational, symbol
from markov_exact.algebra.sympy_bridge import (
    condition_to_sympy,
    conditions_from_sympy,
    conditions_of_symbol,
    from_sympy,
    to_sympy,
)
from markov_exact.errors import LimitError, NotationError

p, q, gamma = map(symbol, ["p", "q", "gamma"])
P, Q = sympy.symbols("p q")


def decimal(x):
    return Rational(*Fraction(repr(x)).as_integer_ratio())


def read(expr):
    return from_sympy(expr, str, decimal)


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (1 / (1 - gamma), "1/(1 - gamma)"),
        (q / (p + q), "q/(p + q)"),
        (gamma / (1 - gamma**2), "gamma/(1 - gamma**2)"),
        (p * (1 - p) / (2 - p) ** 2, "p*(1 - p)/(2 - p)**2"),
        (1 - exp(-p), "1 - exp(-p)"),
        (exp(p) / (1 + exp(p)), "exp(p)/(exp(p) + 1)"),
        (1 - exp(ONE / 6) ** -12, "1 - exp(-2)"),
        (-INFINITY, "-oo"),
    ],
)
def test_expressions_read_as_a_person_writes_them(x, text):
    assert str(to_sympy(x)) == text


def test_the_domain_decides_which_way_round_a_factor_goes():
    assert str(to_sympy(1 / (q - p), domain=Domain([Condition(q - p, ">")]))) == "1/(-p + q)"
    assert str(to_sympy(1 / (p - 1), domain=Domain([Condition(p - 1, ">")]))) == "1/(p - 1)"


atoms = st.sampled_from(
    [p, q, gamma, ONE, Rational(-2, 3), sqrt(2 * ONE), exp(-p / 2), exp(ONE), log(3 * ONE), PI]
)
scalars = st.recursive(
    atoms,
    lambda inner: st.tuples(inner, inner).flatmap(
        lambda ab: st.sampled_from([ab[0] - ab[1], ab[0] * ab[1], ab[0] / (ab[1] or ONE)])
    ),
    max_leaves=7,
)


def rebuilt(expr):
    return expr.func(*map(rebuilt, expr.args)) if expr.args else expr


@settings(deadline=None)
@given(scalars)
def test_round_trip(x):
    assert read(to_sympy(x)) == x


def test_a_long_polynomial_is_left_whole_and_is_an_ordinary_expression():
    x = (1 - p - 2 * q + gamma) ** 12 * p * -3
    assert oriented_factors(x) == (-3, [(p, 1), (x / p / -3, 1)])
    expr = to_sympy(x / p / -3)
    assert expr == rebuilt(expr)
    assert read(expr) == x / p / -3


def test_very_long_integers():
    assert to_sympy(p * 10**5000 + 1) == P * 10**5000 + 1


def test_the_users_own_symbols_come_back():
    own = sympy.Symbol("P", positive=True)
    assert to_sympy(exp(p) + p, {"p": own}) == sympy.exp(own) + own
    assert from_sympy(own / 2, str.lower, decimal) == p / 2
    assert conditions_of_symbol(own, "p") == [Condition(p, ">")]
    assert conditions_of_symbol(sympy.Symbol("p", nonpositive=True), "p") == [Condition(-p, ">=")]
    assert conditions_of_symbol(P, "p") == []
    assert condition_to_sympy(Condition(p, ">"), {"p": own}).args == (own, 0)


def test_floats_keep_their_digits():
    assert read(0.1 * P) == p / 10
    assert read(sympy.Float("0.12345678901234567890123")) == Rational(
        12345678901234567890123, 10**23
    )


@pytest.mark.parametrize(
    "expr", [sympy.sin(P), sympy.I, sympy.oo, sympy.sqrt(P), 1 / (P * (P + 1) - P**2 - P), P > 0]
)
def test_other_expressions_are_refused(expr):
    with pytest.raises(NotationError):
        read(expr)


def test_a_huge_power_is_refused():
    with pytest.raises(LimitError):
        read((P + Q) ** 10**9)


@pytest.mark.parametrize("relation", [P < 1, P + Q < 1, P >= 0, P <= Q, sympy.Ne(P, Q), P * Q > 2])
def test_relations_come_back_as_written(relation):
    (condition,) = conditions_from_sympy(relation, str, decimal)
    assert condition_to_sympy(condition) == relation


def test_several_relations():
    found = conditions_from_sympy((P > 0) & (P < 1) & (sympy.oo > Q), str, decimal)
    assert set(found) == {Condition(p, ">"), Condition(1 - p, ">")}
    with pytest.raises(NotationError):
        conditions_from_sympy((P < 0) | (P > 1), str, decimal)


@given(
    st.lists(
        st.tuples(st.fractions(-3, 3, max_denominator=3), *[st.integers(0, 3)] * 2), max_size=8
    )
)
def test_a_sum_is_in_the_order_that_sympy_gives_it(rows):
    x = sum((Rational(*c.as_integer_ratio()) * p**i * q**j for c, i, j in rows), 1 + p**5)
    for built in to_sympy(x).atoms(sympy.Add):
        assert built == sympy.Add(*(sympy.Mul(*term.as_ordered_factors()) for term in built.args))
