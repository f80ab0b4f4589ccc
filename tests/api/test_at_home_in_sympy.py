"""Models and answers as SymPy objects, and wrong guesses at their names."""

from fractions import Fraction

import pytest
import sympy

import markov_exact as mx
from markov_exact.cli import run

p = sympy.Symbol("p", positive=True)
P = sympy.Matrix([[1 - p, p], [1, 0]])
CHAIN = mx.MarkovChain(P)
SHARE = CHAIN.stationary(state=0)
TWO_THIRDS = SHARE.at(p="1/2")
MDP = mx.MarkovDecisionProcess(
    {"go": [[0, 1], [1, 0]], "stay": [[1, 0], [0, 1]]}, {"go": [1, 0]}, "g"
)


def test_a_model_gives_its_data_in_the_symbols_that_it_was_given():
    assert CHAIN.P == P
    v = MDP.values("go").value
    assert (MDP.r["go"] + MDP.discount * MDP.P["go"] * v - v).applyfunc(sympy.cancel).is_zero_matrix
    assert (
        sympy.Matrix([[1, 3], [3, 1]]) == mx.WebGraph({"a": ["b"], "b": ["a"]}, damping="1/2").P * 4
    )


def test_arithmetic_and_comparisons_are_those_of_the_value():
    assert (1 / SHARE - 1, SHARE * (1 + p), (1 + p) * SHARE, SHARE - SHARE) == (p, 1, 1, 0)
    assert (Fraction(1, 3) + TWO_THIRDS, -TWO_THIRDS * 3, 8**TWO_THIRDS) == (1, -2, 4)
    assert 0.5 < TWO_THIRDS <= TWO_THIRDS < 1
    assert sum([TWO_THIRDS] * 3) == 2
    assert (P.T * CHAIN.stationary() - CHAIN.stationary()).applyfunc(sympy.cancel).is_zero_matrix
    assert SHARE.subs(p, 3) == sympy.Rational(1, 4)
    assert (str(round(TWO_THIRDS, 2)), round(TWO_THIRDS)) == ("0.67", 1)


@pytest.mark.parametrize("spec", [".3f", "f", ".1%", "8.2f", ".2e", "g", "+.3", ",.0f"])
def test_a_number_takes_the_formats_of_a_float(spec):
    assert format(TWO_THIRDS, spec) == format(2 / 3, spec)


def test_formats_keep_exact_digits_and_exact_text():
    assert f"{TWO_THIRDS:.30f}" == "0." + "6" * 29 + "7"
    assert f"{TWO_THIRDS} {TWO_THIRDS:>5}" == "2/3   2/3"
    decay = mx.ContinuousTimeChain([[-1, 1], [0, 0]])
    assert (
        f"{decay.distribution(0, 1, state=0):.4f} {decay.hitting_time(0, start=1):.1f}"
        == "0.3679 inf"
    )
    with pytest.raises(mx.MarkovError, match="depends on p"):
        format(SHARE, ".2f")


def test_latex_is_mathematics():
    assert sympy.latex(SHARE) == r"\frac{1}{p + 1}"
    for answer in (CHAIN.stationary(), CHAIN.classes(), MDP.q_values("go"), CHAIN.is_ergodic()):
        assert "mathtt" not in sympy.latex(answer)


@pytest.mark.parametrize(
    ("guess", "kind", "right"),
    [
        (lambda: CHAIN.stationary_distribution(), AttributeError, "'stationary'"),
        (lambda: CHAIN.get_steady_state(), AttributeError, "'stationary'"),
        (lambda: CHAIN.expected_hitting_time(0), AttributeError, "'hitting_time'"),
        (lambda: CHAIN.values(), AttributeError, "asked of a reward process"),
        (lambda: MDP.policy_evaluation("go"), AttributeError, "'values'"),
        (lambda: MDP.gamma, AttributeError, "'discount'"),
        (lambda: MDP.hitting_time(0), AttributeError, "optimal_hitting_time"),
        (lambda: SHARE.simplify(), AttributeError, "value.simplify"),
        (lambda: SHARE.solution(), AttributeError, "'explain'"),
        (lambda: MDP.optimal_values(gamma=0.9), TypeError, "`discount`"),
        (lambda: MDP.values("go", state=0), TypeError, "`start`"),
        (lambda: CHAIN.power(n=2), TypeError, "`steps`"),
        (lambda: CHAIN.ask("stationary-distribution"), LookupError, "'stationary'"),
        (lambda: CHAIN.recurrence(), AttributeError, "'recurrent_classes'"),
        (lambda: CHAIN.ask("recurrence"), mx.MarkovError, "`recurrent_classes`"),
        (lambda: CHAIN.ask("values"), mx.MarkovError, "a decision process, and this"),
        (lambda: CHAIN.ask("duration"), LookupError, "'hitting_time'"),
        (lambda: MDP.ask("value_iteration", iterations=2), mx.MarkovError, "`sweeps`"),
        (lambda: mx.gridworld(". 1", 0.9, noise=0.2), LookupError, "slip"),
        (lambda: mx.MarkovRewardProcess([[1]], [1], gamma=0.9), LookupError, "discount"),
    ],
)
def test_a_wrong_guess_is_told_the_right_name(guess, kind, right):
    with pytest.raises(kind, match=right) as raised:
        guess()
    assert isinstance(raised.value, mx.MarkovError)


@pytest.mark.parametrize(
    ("words", "right"),
    [
        ("policy-evaluation --policy go", "'values'"),
        ("optimal-values --gamma 0.9", "--set discount="),
        ("optimal-values --noise 0.2", "--set slip="),
        ("optimal-values --from 0", "--start"),
    ],
)
def test_the_command_names_the_right_one_too(words, right, tmp_path, capsys):
    MDP.save(file := tmp_path / "m.yaml")
    with pytest.raises(SystemExit, match="2"):
        run(["solve", str(file), *words.split()])
    assert right in capsys.readouterr().err


def test_a_wrong_guess_at_a_class_is_told_the_right_name():
    with pytest.raises(AttributeError, match="MarkovDecisionProcess"):
        _ = mx.MDP


def test_a_matrix_too_large_for_sympy_is_refused_but_gives_its_entries():
    ring = mx.from_function(lambda k: {(k + 1) % 4000: 1}, 0)
    with pytest.raises(mx.MarkovError, match="one row or entry"):
        _ = ring.P
    assert ring.transition_matrix(state=0).entry(3999) == 1
