"""Formulas and answers that are too long to read still come out right, or are refused."""

import subprocess
import sys
from math import comb, isqrt

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.algebra.closed_forms.expressions import call, times
from markov_exact.algebra.elementary import sqrt
from markov_exact.algebra.factors import content
from markov_exact.algebra.orienting import oriented_factors
from markov_exact.algebra.piecewise import Piecewise
from markov_exact.algebra.reals.intervals import Interval
from markov_exact.algebra.reals.roots import real_roots
from markov_exact.algebra.scalars import ONE, ZERO, Rational, symbol, total
from markov_exact.algebra.sympy_bridge import to_sympy
from markov_exact.errors import LimitError
from markov_exact.notation.evaluation import evaluate
from markov_exact.notation.grammar import parse_words
from markov_exact.notation.lengths import require_writable
from markov_exact.notation.normalizing import with_canonical_words
from markov_exact.notation.parsing import parse
from markov_exact.notation.printing import Printer, plain, show
from markov_exact.notation.values import aligned

p, q, gamma = map(symbol, ("p", "q", "gamma"))
SCOPE = {name: symbol(name) for name in ("p", "q", "gamma", "rate", "x1")}
BASES = [*SCOPE.values(), sqrt(2 * ONE)]
monomials = st.lists(st.sampled_from(BASES), max_size=5).map(lambda xs: sympy.prod(xs, ONE))
long_sums = st.lists(st.tuples(st.integers(-3, 30), monomials), min_size=20, max_size=30).map(
    lambda terms: total(c * x for c, x in terms)
)


@settings(max_examples=5)
@given(long_sums, long_sums.filter(lambda x: x != 0), st.sampled_from([1, -1, ONE / 6, 1 - p]))
def test_a_long_formula_reads_back_in_every_form(above, below, factor):
    for x in (above * factor, above * factor / below):
        for text in (show(x), Printer().latex(x), plain(x)):
            assert evaluate(parse(text, SCOPE), SCOPE) == x


def test_a_long_sum_ascends_with_greek_letters_first():
    assert show((1 + gamma - p) ** 4 + 1) == (
        "2 + 4γ - 4p + 6γ² - 12γp + 6p² + 4γ³ - 12γ²p + 12γp² - 4p³ + γ⁴ - 4γ³p + 6γ²p² - 4γp³ + p⁴"
    )


def test_many_short_factors_are_found_in_a_long_polynomial():
    rising = sympy.prod((p + k for k in range(1, 21)), ONE)
    assert show(rising) == "".join(f"({k} + p)" for k in range(1, 21))


def test_a_binomial_term_stays_short_however_high_its_degree():
    assert show(comb(900, 2) * p**2 * (1 - p) ** 898) == "404550p²(1 - p)⁸⁹⁸"


def test_one_less_the_discount_is_split_from_a_long_denominator():
    long = total((k * k + 1) * gamma**k for k in range(20))
    assert oriented_factors(1 / (long * (gamma - 1))) == (-1, [(1 - gamma, -1), (long, -1)])


def test_content_needs_more_than_the_outer_coefficients():
    assert content((6 * p**2 + p * 4 / 5 + 18).num) == Rational(2, 5)


def test_a_case_split_is_data_that_sympy_reads():
    (root,) = real_roots(p**3 + p - 1, "p")  # 0.6823
    cases = (Interval(ZERO, root, True), 1 / (1 - p)), (Interval(root, ONE, True), 7 * p)
    read = sympy.sympify(plain(Piecewise("p", cases)))
    assert [read.subs("p", sympy.Rational(k, 100)) for k in (0, 68, 69)] == [
        1,
        sympy.Rational(100, 32),
        sympy.Rational(483, 100),
    ]


def test_the_root_of_a_long_number_reaches_sympy_unfactored():
    n = 10**6000 + 7
    root = to_sympy(times(3 * p, call("sqrt", Rational(n, 4))))
    assert sympy.expand(4 * root**2) == 9 * n * sympy.Symbol("p") ** 2
    assert abs(root.subs("p", 2).evalf(20) / (3 * isqrt(n)) - 1) < 1e-15


def test_an_answer_too_long_to_write_is_refused_but_can_be_rounded():
    x = Rational(2**30_000_000 + 1, 2**30_000_001)
    for purpose in ("reading", "data", "SymPy"):
        with pytest.raises(LimitError, match="million characters"):
            require_writable({s: {"go": x} for s in range(40)}, purpose)
    assert Printer().decimal(x, 3) == "0.500"


def test_every_way_of_writing_an_answer_is_guarded(monkeypatch):
    from markov_exact.notation.lengths import _PRICES

    for purpose, prices in _PRICES.items():
        monkeypatch.setitem(_PRICES, purpose, prices._replace(most=0))
    answer = mx.MarkovChain("[1/3 2/3; 1/7 6/7]").power(100)
    for write in (answer.text, answer.latex, answer.to_data, lambda: answer.value):
        with pytest.raises(LimitError):
            write()
    assert "0.1765" in str(answer.rounded())  # 3/17


def test_cells_are_not_padded_to_a_very_long_one():
    table = aligned([["9" * 999, "a"], ["1", "b"], ["22", "c"]])
    assert table.split("\n")[1:] == [
        "1   b",
        "22  c",
    ]


def test_a_shared_denominator_decays_as_its_entries_do():
    pi = mx.MarkovChain([["1 - exp(-a)", "exp(-a)"], ["1/2", "1/2"]]).stationary()
    assert pi.text() == "1/(1 + 2exp(-a)) ×\n  0  1\n  1  2exp(-a)"


atoms = st.sampled_from(["p", "gamma", "r_1", "e", "2", "0.50", "10", "expense", "Max1"])
steps = st.lists(st.tuples(st.sampled_from(["+", " - ", "*", " / ", "- "]), atoms), max_size=6)


@given(st.sampled_from(["", "-"]), atoms, steps)
def test_the_shortcut_for_flat_text_gives_the_grammars_tree(sign, first, rest):
    text = sign + first + "".join(map("".join, rest))
    assert parse(text) == parse_words(with_canonical_words(text, None), text)


def test_a_textbook_model_with_symbols_does_not_load_lark():
    program = (
        "import sys, markov_exact as mx\n"
        "str(mx.MarkovChain([['1 - p', 'p'], ['q/2', '1 - q/2']]).stationary())\n"
        "assert 'lark' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_closed_form_in_many_symbols_is_refused_before_its_terms_are_found():
    stages = {i: {i: f"1 - a{i}", i + 1: f"a{i}"} for i in range(14)} | {14: {14: 1}}
    with pytest.raises(LimitError, match="symbols"):
        mx.MarkovChain(stages).distribution(0, "n")


def test_a_power_of_fractions_that_would_take_minutes_is_refused():
    with pytest.raises(LimitError, match="fewer steps"):
        mx.MarkovChain("[1/3 2/3; 1/7 6/7]").power(6 * 10**6)
