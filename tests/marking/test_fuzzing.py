"""Whatever is handed in, the result is a verdict that can be shown."""

import json
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import markov_exact as mx
from tests.marking.examples import FOREST, LEAKY, LOOPS, OZ, SPLIT, STUDENT, TWO
from tests.marking.test_pages import PAGES, page_of

ANSWERS = [
    LEAKY.absorption(),
    LEAKY.hitting_time("c"),
    OZ.stationary(),
    OZ.kemeny(),
    OZ.eigenvalues(),
    OZ.distribution("R", "n"),
    TWO.stationary(),
    SPLIT.classes(),
    SPLIT.canonical_form(),
    SPLIT.is_irreducible(),
    SPLIT.stationary_distributions(),
    FOREST.optimal_values(),
    FOREST.linear_program(),
    STUDENT.optimal_q_values(),
    STUDENT.optimal_policy(),
    STUDENT.optimal_actions(),
    LOOPS.optimal_values(),
    LOOPS.optimal_policy(),
    LOOPS.thresholds("gamma"),
    LOOPS.policy_regions("gamma"),
    LOOPS.optimality_conditions("left"),
]
PRINTED = {id(a): [a.text(2), a.latex(), json.dumps(a.to_data())] for a in ANSWERS}
WORDS = r"""
    0 1 2 1/2 0.5 .25 99% 1e9 p q n γ a b R N top left study C1 V pi oo e i ½ ² √ ± … 9^9^9
    + - * / ^ = ≈ : , ; & | ( ) [ ] { } < <= → $ _ ' " . × if otherwise and none yes \\ \frac
    \begin{cases} \end{cases} \text{a} \begin{array}{l|l} \end{array} sqrt( max( cos( Piecewise(
"""
PIECES = [*WORDS.split(), " ", "  ", "\n", "\t"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=12)
odd = [object(), b"1", 1j, sp.I, sp.nan, sp.oo, sp.true, sp.Symbol("z"), np.zeros(0), np.array(2.5)]
objects = st.recursive(
    texts | st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(odd),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(PIECES), inner, max_size=3)
    ),
    max_leaves=8,
)


@st.composite
def damaged(draw, answer):
    """Our own answer with a few pieces cut out or put in."""
    text = draw(st.sampled_from(PRINTED[id(answer)]))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at] + draw(st.sampled_from(["", *PIECES])) + text[at + draw(st.integers(0, 3)) :]
        )
    return text


def assert_is_verdict(verdict):
    assert verdict.status in ("exact", "rounded", "wrong", "unreadable")
    assert json.loads(json.dumps(verdict.to_data()))["right"] is bool(verdict)
    assert verdict.latex() and verdict.as_hint().markdown()


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: a.result.question.quantity.name)
@given(data=st.data())
def test_any_attempt_gets_a_verdict(answer, data):
    attempts = texts | objects | damaged(answer)
    assert_is_verdict(answer.check(data.draw(attempts)))
    step = data.draw(st.sampled_from([*answer.marker().steps][-4:]) | texts)
    assert_is_verdict(answer.check(working={step: data.draw(attempts)}))


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: a.result.question.quantity.name)
def test_an_empty_attempt_gets_a_verdict(answer):
    for attempt in ([], {}, [[]], "", "none", "[]", "{}"):
        assert_is_verdict(answer.check(attempt))


@given(st.sampled_from(sorted(PAGES)), st.data())
def test_any_page_gets_a_verdict(name, data):
    text = page_of(name)[1]
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(st.sampled_from(["", *PIECES])) + text[at + 1 :]
    assert_is_verdict(verdict := PAGES[name][0].check(text))
    assert len(verdict.lines) == text.count("\n") + 1


def endless():
    loop = []
    loop.append(loop)
    return loop


HUGE = {
    "tower": "9^9^9^9",
    "digits": "1" * 400_000,
    "decimals": "0." + "3" * 90_000,
    "integer": 10**200_000,
    "fraction": [Fraction(3**20_000, 2**20_000)],
    "brackets": "[" * 100_000,
    "names": "R: " * 100_000,
    "lines": "R  1\n" * 90_000,
    "spaces": "1" + " " * 400_000 + "x",
    "signs": "=" * 400_000,
    "letters": "a" * 400_000,
    "powers": ", ".join(["(1 + p + q)^150"] * 2),
    "too long": "1 " * 400_000,
    "a list in itself": endless(),
    "one list many times": reduce(lambda inner, _: [inner] * 50, range(7), 1),
    "a range": range(10**10),
    "an array": np.broadcast_to(0.5, (10**5, 10**5)),
    "code": "__import__('os').getcwd()",
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_attempt_is_not_right(name):
    for answer in (OZ.kemeny(), TWO.stationary(), SPLIT.classes(), STUDENT.optimal_q_values()):
        assert_is_verdict(verdict := answer.check(HUGE[name]))
        assert not verdict


def test_thousands_of_classes_in_another_order():
    count = 2000
    classes = mx.MarkovChain({s: {s: 1} for s in range(count)}).classes()
    assert classes.check([[s] for s in reversed(range(count))])
    assert classes.check([[s, (s + 1) % count] for s in range(count)]).status == "wrong"
