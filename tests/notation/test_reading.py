"""A model's entries, conditions and matrices."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.elementary import PI, exp, log, sqrt
from markov_exact.algebra.scalars import Rational as R
from markov_exact.algebra.scalars import symbol
from markov_exact.errors import AmbiguousError, NotationError, ShapeError
from markov_exact.notation.names import symbol_name
from markov_exact.notation.reading import read_conditions, read_matrix, read_scalar

p, q, r, e, t, gamma, lam = map(symbol, ["p", "q", "r", "e", "t", "gamma", "lambda"])


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("gamma", ["gamma", "γ", r"\gamma", r"$\gamma$", "𝛾", sympy.Symbol("γ", positive=True)]),
        ("p1", ["p1", "p_1", "p_{1}", "p₁"]),
        ("p1_2", ["p_{1,2}", "p_1_2", "p1_2"]),
        ("mu2", ["µ2", "μ₂", r"\mu_2"]),
        ("epsilon", ["ε", "ϵ", r"\varepsilon"]),
        ("r_win", ["r_win", "r_{win}", r"r_{\text{win}}", r"r_\mathrm{win}"]),
        ("p_alpha", ["p_α", r"p_\alpha", r"p_{\alpha}"]),
    ],
)
def test_a_symbol_has_one_name(name, spellings):
    assert {symbol_name(spelling) for spelling in spellings} == {name}
    assert all(read_scalar(spelling) == symbol(name) for spelling in spellings)


@pytest.mark.parametrize("value", ["", "1p", "p + q", 3, None])
def test_what_is_no_name(value):
    with pytest.raises(NotationError, match="not the name of a symbol"):
        symbol_name(value)


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (R(33, 100), ["0.33", ".33", "33%", "33 %", r"33\%", "3.3e-1", "0,33", "0{,}33", "+0.33"]),
        (R(-1, 1000), ["-1e-3", "−1E-03", r"-1 \times 10^{-3}", "-10⁻³", " - 1 / 1000 "]),
        (R(1, 2), ["½", "¹⁄₂", r"\tfrac12", r"\dfrac{1}{2}", r"\frac1{2}", "$1/2$", "1÷2", "2^-1"]),
        (R(3, 2), ["1 1/2", "1½", "1 ½", r"1\frac{1}{2}", "3/2", "(1 1/2)"]),
        (R(-3, 2), ["-1 1/2", "-1½", "3/-2", "1/2 - 2"]),
        (R(1, 3), ["33 1/3%", "33⅓ %", "2/3/2", "1/9*3"]),
        (R(1234567), ["1,234,567", "1234567.", "001234567"]),
        (R(512), ["2^3^2", "2**9", "∛8^9"]),
        (R(-4), ["-2^2", "-(2)²"]),
        (2 * p * (1 - p), ["2p(1-p)", "2 p (1 − p)", r"2\,p\left[1-p\right]", "2×p·(1-p)"]),
        (p**2 * (1 - p), ["p^2(1-p)", "p**2*(1-p)", "p²(1-p)", r"p^{2} \cdot (1-p)"]),
        (p**2 * q / 2, ["p^2q/2", "1/2*p^2 q", r"\frac{1}{2}p^2q", "½p²q", "0,5p²q"]),
        (1 / (1 - gamma), ["1/(1−γ)", r"\frac{1}{1-\gamma}", r"\((1-\gamma)^{-1}\)"]),
        (gamma * p, ["γp", r"\gamma p", "gamma p", "pγ", "gamma(p)"]),
        (symbol("p1") * symbol("p2"), ["p_1p_2", "p₁p₂", "p1 p2"]),
        (sqrt(R(2)) / 2, ["√2/2", "1/sqrt(2)", r"\frac{\sqrt{2}}{2}", "0.5^0.5", "sqrt2/2"]),
        (exp(R(-2)), ["exp(-2)", "EXP(-2)", r"\exp\left(-2\right)", r"\mathrm{e}^{-2}"]),
        (exp(-lam * t), ["e^(-lambda*t)", r"e^{-\lambda t}", "exp(-λt)"]),
        (log(R(2)), ["ln 2", "log(2)", r"\ln(4)/2"]),
        (e**2 * (1 - e), ["e^2(1-e)"]),
        (PI / 4, ["pi/4", r"\frac{\pi}{4}"]),
    ],
)
def test_text_as_people_type_it(value, spellings):
    assert {text: read_scalar(text) for text in spellings} == dict.fromkeys(spellings, value)


@pytest.mark.parametrize("name", ["lambda", "beta", "N", "S", "E", "I", "Q", "e", "pq", "größe"])
def test_a_run_of_letters_is_an_ordinary_name(name):
    assert read_scalar(f"1 - {name}") == 1 - symbol(name)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("1/2p", p / 2, 1 / (2 * p)),
        ("1/(1-p)(1-q)", (1 - q) / (1 - p), 1 / ((1 - p) * (1 - q))),
        ("r/2 γ p", r * gamma * p / 2, r / (2 * gamma * p)),
        (r"1/2\frac{p}{q}", p / (2 * q), q / (2 * p)),
        ("1,000", R(1), R(1000)),
        ("1/2%", R(1, 200), R(50)),
        ("e^-2", exp(R(-2)), 1 / e**2),
        ("exp 2t", exp(R(2)) * t, exp(2 * t)),
    ],
)
def test_both_readings_are_offered_and_can_be_typed(text, first, second):
    with pytest.raises(AmbiguousError) as caught:
        read_scalar(text)
    assert [read_scalar(reading) for reading in caught.value.readings] == [first, second]
    assert all(reading in str(caught.value) for reading in caught.value.readings)


@pytest.mark.parametrize("text", ["√2p", "√2p^2", "e^-2t", "e^2t", "2^2n", "p^-1q", "1 1/2p"])
def test_an_open_exponent_or_root_has_two_readings(text):
    with pytest.raises(AmbiguousError):
        read_scalar(text)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("", "Nothing is written"),
        ("(1 - p", "brackets"),
        ("(1 - p]", "brackets"),
        ("1 -", "stops too soon"),
        ("2 3", "operator"),
        ("1/2 1/2", "operator"),
        ("1 3/2", "operator"),
        ("1/2,1/2", "out of place"),
        ("1.2.3", "operator"),
        ("sqr(2)", "no function 'sqr'"),
        ("log10(2)", "no function"),
        ("log(8, 2)", "takes 1 argument"),
        (r"\sum p", "LaTeX command"),
        ("__import__('os')", "out of place"),
        ("1/(p - p)", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("sqrt(-1)", "not a real number"),
        ("2^n", "symbol of its own"),
        ("cos(1)", "symbol of its own"),
        ("inf", "finite"),
        (float("nan"), "finite"),
        (np.float32("inf"), "finite"),
        *[(x, "not a real number") for x in ("NaN", "N/A", None, True, np.True_, 1j, [1])],
        (Decimal("NaN"), "not a real number"),
        (sympy.I, "cannot be used"),
    ],
)
def test_bad_entries_are_refused_in_words(value, words):
    with pytest.raises(NotationError, match=words):
        read_scalar(value)


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (0.1, R(1, 10)),
        (0.333333333333, R(333333333333, 10**12)),
        (1 - 1e-12, 1 - R(1, 10**12)),
        (1 - 2**-53, R(9999999999999999, 10**16)),
        (0.1 + 0.2 - 0.3, R(5551115123125783, 10**32)),
        (0.1 + 0.2, R(3, 10)),
        (-22 / 7, R(-22, 7)),
        (2**0.5, R(14142135623730951, 10**16)),
        (1e22, R(10**22)),
        (-0.0, R(0)),
        (np.float64(2 / 3), R(2, 3)),
        (np.float32(0.1), R(1, 10)),
        (np.uint8(7), R(7)),
        (Fraction(2, 6), R(1, 3)),
        (Decimal("1.50E-3"), R(3, 2000)),
        (sympy.Rational(1, 3) * sympy.Symbol("γ") + 0.1, gamma / 3 + R(1, 10)),
        (p, p),
    ],
)
def test_numbers_mean_what_was_typed(value, exact):
    assert read_scalar(value) == exact


@given(st.fractions(-1000, 1000, max_denominator=1000))
def test_a_simple_fraction_survives_as_a_float_and_as_text(x):
    assert read_scalar(float(x)) == read_scalar(str(x)) == R(x.numerator, x.denominator)


def test_plain_numbers_load_no_library():
    program = (
        "import sys; from markov_exact.notation.reading import read_scalar\n"
        "for x in (3, 0.1, '-0.25', '1/3', '33%', '1e-3', ' -.5 '): read_scalar(x)\n"
        "assert not {'lark', 'sympy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def above(*expressions):
    return {Condition(x, ">") for x in expressions}


@pytest.mark.parametrize(
    ("conditions", "spellings"),
    [
        (above(p, 1 - p), ["0 < p < 1", "1 > p > 0", "p in (0, 1)", "p ∈ (0,1)", "p>0 and p<1"]),
        (above(p, 1 - p), ["0 < p, p < 1", "p > 0; p < 1"]),
        (above(p, 1 - p, q, 1 - q), ["0 < p, q < 1", "0<p<1, 0<q<1", r"p, q \in (0, 1)"]),
        (above(p, q), ["p, q > 0", "0 < p, q", "p > 0, q > 0", "0 < p, 0 < q"]),
        (above(p, 1 - q), ["p > 0, q < 1"]),
        (above(q - p, 1 - r), ["p < q, r < 1"]),
        (above(lam), ["λ > 0", "0 < lambda < oo", r"$\lambda \in (0, \infty)$"]),
        (above(lam), [sympy.Symbol("lambda") > 0]),
        ({Condition(1 - p - q, ">=")}, ["p + q <= 1", "p + q ≤ 1", r"1 \geq p + q"]),
        ({Condition(p, ">="), Condition(1 - p, ">")}, ["p in [0, 1)", r"0 \le p \lt 1"]),
        ({Condition(p - R(1, 2), "!=")}, ["p != 1/2", "p ≠ ½", r"p \neq \frac12"]),
        ({Condition(p + q - 1, "==")}, ["p = 1 - q", "p + q == 1"]),
    ],
)
def test_conditions(conditions, spellings):
    for spelling in spellings:
        assert set(read_conditions(spelling)) == conditions, spelling


@pytest.mark.parametrize(
    "value", ["", "p", "p <", "p => 0", "p > oo", "p in (0, 1, 2)", "p < 0,5", "p<0 or p>1", True]
)
def test_what_is_no_condition(value):
    with pytest.raises(NotationError):
        read_conditions(value)


@pytest.mark.parametrize(
    "text",
    [
        "[1/4 3/4; 1 0]",
        "[[0.25, 0.75], [1, 0]]",
        "1/4\t3/4\r\n1\t0\r\n\r\n",
        "0.25,0.75\n1,0",
        "0,25 0,75\n1 0",
        "0,25;0,75\n1;0",
        r"P = \frac14 \begin{bmatrix} 1 & 3 \\ 4 & 0 \\ \end{bmatrix}",
        "[1 4; 3 0]'/4",
    ],
)
def test_a_matrix_as_one_text(text):
    assert read_matrix(text) == [[R(1, 4), R(3, 4)], [1, 0]]


def test_spaces_in_a_matrix_of_unknown_shape():
    assert read_matrix("1 - p  p  0\n1 1/2 -1/2") == [[1 - p, p, 0], [1, R(1, 2), R(-1, 2)]]
    assert read_matrix("1,0\n0,1") == [[1, 0], [0, 1]]


@pytest.mark.parametrize("text", ["[1 -1 0; 1 0]", "1,0\n1"])
def test_a_ragged_matrix_is_never_made_to_fit(text):
    with pytest.raises(ShapeError, match="equal length"):
        read_matrix(text)
