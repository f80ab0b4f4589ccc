import json
import re

from markov_exact.algebra.elementary import exp, sqrt
from markov_exact.algebra.entries import INFINITY
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import Rational, symbol
from markov_exact.algebra.values import Group
from markov_exact.notation.labels import label_latex, label_text
from markov_exact.notation.printing import Printer
from markov_exact.notation.reading import read_scalar
from markov_exact.notation.values import value_data, value_latex, value_text

HALF = Rational(1, 2)
ACTIONS = {"low": {"rest": HALF}, "high": {"work": -INFINITY, "rest": Rational(2)}}


def test_a_shared_denominator_is_written_once():
    distribution = Vector({"sun": read_scalar("q/(p + q)"), "rain": read_scalar("p/(p + q)")})
    assert value_text(distribution, Printer()) == "1/(p + q) ×\n  sun   q\n  rain  p"
    assert value_latex(distribution, Printer()).count("p + q") == 1


def test_a_shared_denominator_is_positive():
    v = Vector(
        {s: read_scalar(f"{k}/(5 - 4gamma + gamma*p)") for s, k in zip("ab", "12", strict=True)}
    )
    assert value_text(v, Printer()) == "1/(5 - 4γ + γp) ×\n  a  1\n  b  2"
    v = Vector({s: read_scalar(f"{k}/(5 - 4gamma)") for s, k in zip("abc", "123", strict=True)})
    assert value_text(v, Printer()).startswith("1/(5 - 4γ) ×\n  a  1\n")


def test_a_matrix_is_labelled_and_aligned():
    M = Matrix({"a": {"x": HALF}, "日本": {Group("yz"): Rational(1, 3)}}, ["x", Group("yz")])
    assert value_text(M, Printer(digits=2)).splitlines() == [
        "      x          {y, z}",
        "a     1/2 = 0.5  0",
        "日本  0          1/3 ≈ 0.33",
    ]


def test_an_infeasible_action_has_no_entry():
    assert value_text(ACTIONS, Printer()).splitlines() == [
        "      work  rest",
        "low   –     1/2",
        "high  -∞    2",
    ]
    assert value_data(ACTIONS) == {"low": {"rest": "1/2"}, "high": {"work": "-oo", "rest": "2"}}


def test_structural_answers():
    texts = [value_text(v, Printer()) for v in (True, [], [[0, 1], ["x"]], {"s": ["a", "b"]})]
    assert texts == ["yes", "none", "{0, 1}, {x}", "s  a, b"]
    assert json.dumps(value_data([[0, 1], False])) == '[["0", "1"], false]'


def test_nested_values_are_indented():
    value = {"path": ["a", "b"], "distribution": Vector({"a": HALF})}
    assert value_text(value, Printer()) == "path:\n  a, b\ndistribution:\n  a  1/2"


def test_names_stay_text():
    assert label_latex(r"\input{x}") == r"{\backslash}\text{input}{\{}\text{x}{\}}"
    assert label_text("a\x1b[2J\nb") == "a [2J b"


def test_a_decimal_is_never_that_of_a_numerator():
    e = exp(Rational(-1))
    numbers = {s: k * e / (7 - 2 * e + 3 * e**2) for s, k in zip("abc", (1, 2, 3), strict=True)}
    for write in (value_text, value_latex):
        assert re.findall(r"\d\.\d+", write(numbers, Printer(digits=3))) == [
            "0.055",
            "0.110",
            "0.165",
        ]
        formulas = {s: sqrt(Rational(k)) / (1 + symbol("p")) ** 3 for s, k in enumerate((2, 3, 5))}
        assert "." not in write(formulas, Printer(digits=3))


def test_an_exact_decimal_keeps_the_zeros_of_its_power_of_ten():
    printer = Printer(digits=4)
    assert printer.beside(Rational(1234, 10**13)) == "= 1.234e-10"
    assert printer.beside(Rational(15, 10**21), "latex") == r"= 1.5 \times 10^{-20}"
