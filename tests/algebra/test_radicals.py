import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.algebra.elementary import power, sqrt
from markov_exact.algebra.radicals import shortest_fraction
from markov_exact.algebra.scalars import ONE, denominator, symbol

p, q = symbol("p"), symbol("q")
ROOT_2, ROOT_3, CUBE_ROOT = sqrt(2 * ONE), sqrt(3 * ONE), power(2 * ONE, ONE / 3)


def test_a_stationary_law_has_no_false_pole():
    law = mx.MarkovChain([["1-p", "p"], ["sqrt(2)/2", "1-sqrt(2)/2"]]).stationary()
    assert str(law).startswith("1/(1 + p√2) ×")
    assert law.to_data()["1"] == "p*sqrt(2)/(1 + p*sqrt(2))"
    at_a_symmetric_chain = law.value.subs(sympy.Symbol("p"), sympy.sqrt(2) / 2)
    assert list(at_a_symmetric_chain) == [sympy.S.Half] * 2


def test_a_value_has_no_false_pole():
    process = mx.MarkovRewardProcess([["1-sqrt(2)/2", "sqrt(2)/2"], [0, 1]], [1, 0], "g")
    found = process.values()[0].subs(sympy.Symbol("g"), 2 - sympy.sqrt(2))
    assert sympy.simplify(found - (1 + sympy.sqrt(2)) / 2) == 0


@pytest.mark.parametrize("roots", [[ROOT_2], [ROOT_2, ROOT_3], [CUBE_ROOT]])
@given(st.data())
def test_the_denominator_divides_the_one_that_was_typed(roots, data):
    def polynomial():
        weights = st.sampled_from([0, 1, -2, 3, *roots, 1 - roots[-1]])
        return sum((data.draw(weights) * term for term in (ONE, p, q, p * q, p**2)), 0 * ONE)

    top, bottom = polynomial(), polynomial()
    assume(bottom)
    above, below = shortest_fraction(top / bottom)
    assert above * bottom == below * top
    assert denominator(above) == denominator(below) == denominator(bottom / below) == 1


def test_a_denominator_that_vanishes_on_the_trial_line_is_kept():
    below = q - 6 * p - 17
    assert shortest_fraction(ROOT_2 / below)[1] == below / -6
