"""Case splits, intervals as labels, and the corners of closed forms."""

import pytest

import markov_exact as mx
from markov_exact.algebra.domains import Interval
from markov_exact.algebra.elementary import exp, sqrt
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.reals.roots import real_roots
from markov_exact.algebra.scalars import ONE, ZERO, Rational, symbol
from markov_exact.errors import AmbiguousError
from markov_exact.notation.cases import Span, spans
from markov_exact.notation.labels import label_latex, label_text
from markov_exact.notation.printing import Printer, plain, show
from markov_exact.notation.reading import read_scalar
from markov_exact.notation.values import value_text

p, q = symbol("p"), symbol("q")
LOWER, UPPER = Interval(ZERO, ONE / 2), Interval(ONE / 2, ONE, True)


def test_wide_cases_get_a_line_each():
    a, b = "a" * 60, "b" * 60
    wide = Piecewise("p", ((LOWER, a), (UPPER, b)))
    assert value_text({"s": wide, "t": ONE}, Printer()).split("\n") == [
        f"s  {a} if 0 < p < 1/2",
        f"   {b} if 1/2 ≤ p < 1",
        "t  1",
    ]


def test_an_interval_as_a_label_is_typeset_with_decimals():
    span = Span("gamma", Interval(sqrt(ONE / 3), sqrt(ONE / 2)))
    assert label_text(span) == "0.5774 ≈ √3/3 < γ < √2/2 ≈ 0.7071"
    assert label_latex(span).endswith(r"\gamma < \frac{\sqrt{2}}{2} \approx 0.7071")
    assert str(span) == "sqrt(3)/3 < γ < sqrt(2)/2"


def test_eulers_number_is_never_taken_for_a_symbol():
    assert Printer().latex(symbol("e") * exp(-p)) == r"e \cdot \mathrm{e}^{-p}"
    assert plain(Piecewise("p", ((LOWER, exp(ONE)), (UPPER, p)))).startswith("Piecewise((exp(1), ")


def test_a_formula_with_an_exponential_is_factored():
    assert show((p - p * exp(-2 * ONE)) / (p + q)) == "p(1 - exp(-2))/(p + q)"


def test_a_general_formula_prints_a_number_of_any_length():
    digits = "1" + "0" * 4400 + "7"
    chance = mx.families.gamblers_ruin("N", f"1/{digits}").win_probability()
    for text in (chance.text(), chance.latex(), chance.to_data()):
        assert digits[:-1] + "6" in text  # q/p


def test_a_repeating_decimal_is_not_taken_for_a_product():
    with pytest.raises(AmbiguousError) as caught:
        read_scalar("0.1(6)")
    assert list(map(read_scalar, caught.value.readings)) == [ONE / 6, ONE * 3 / 5]


def test_the_two_ends_of_a_narrow_interval_are_told_apart():
    x = symbol("x")
    (low,), (high,) = (real_roots(x**3 - k, "x") for k in (Rational(2), 2 + Rational(1, 10**7)))
    (span,) = spans("x", [Interval(low, high)])
    assert str(span) == "1.259921049894… < x < 1.259921070893…"  # ∛2, and ∛2 (1 + 10⁻⁷/6)
