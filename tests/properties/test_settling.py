"""A symbolic number of steps, beside backward induction in plain fractions."""

from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.algebra.closed_forms.positivity import keeps_sign
from markov_exact.algebra.closed_forms.sequences import Recurrence
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import to_float
from markov_exact.algebra.piecewise import resolved
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.scalars import ONE, Rational
from markov_exact.errors import QuestionError
from tests.claims import holds
from tests.strategies import answered

STATES, ACTIONS = range(3), range(2)


def car(discount):
    halves = {"cool": "1/2", "warm": "1/2"}
    return mx.MarkovDecisionProcess(
        {
            "slow": {"cool": {"cool": 1}, "warm": halves},
            "fast": {"cool": halves, "warm": {"off": 1}},
        },
        rewards={"slow": {"cool": 1, "warm": 1}, "fast": {"cool": 2, "warm": -10}},
        discount=discount,
        states=["cool", "warm", "off"],
    )


def lists(of, size):
    return st.lists(of, min_size=size, max_size=size)


rows = lists(st.integers(0, 1), 3).filter(any).map(lambda w: [F(x, sum(w)) for x in w])


@given(
    lists(lists(rows, 3), 2),
    lists(lists(st.integers(-2, 3), 3), 2),
    st.sampled_from([F(1), F(1, 2), F(9, 10)]),
    lists(st.integers(-9, 9), 3),
)
def test_the_cases_hold_at_every_horizon(P, r, gamma, v):
    mdp = mx.MarkovDecisionProcess(dict(enumerate(P)), rewards=dict(enumerate(r)), discount=gamma)
    values = answered(mdp.finite_horizon_values, "n", v).result.value
    actions = answered(mdp.finite_horizon_policy, "n", v).result.value
    for n in range(1, 150):
        Q = [
            [r[a][s] + gamma * sum(p * x for p, x in zip(P[a][s], v, strict=True)) for a in ACTIONS]
            for s in STATES
        ]
        v, at = [max(row) for row in Q], {"n": Rational(n)}
        best = {s: [a for a in ACTIONS if Q[s][a] == v[s]] for s in STATES}
        assert resolved(actions, at) == {0: best}
        if n < 6 or n % 49 == 0:
            assert [to_float(values[s], at) for s in STATES] == pytest.approx(v, rel=1e-12)


@given(lists(st.integers(-4, 4), 3), lists(st.integers(0, 6), 3), st.booleans())
def test_a_sequence_that_is_proved_to_keep_its_sign_does(m, first, strictly):
    u = Recurrence(Polynomial([*(Rational(c, 3) for c in m), ONE]), tuple(map(Rational, first)))
    if keeps_sign(u, Domain(), strictly):
        assert all(x > 0 if strictly else x >= 0 for x in u.terms(300))


def test_a_sign_that_changes_late_is_not_promised():
    """1000 (99/100)ⁿ - 1 is positive until n = 688."""
    m = Polynomial([ONE * 99 / 100, -ONE * 199 / 100, ONE])
    assert not keeps_sign(Recurrence(m, (ONE * 999, ONE * 989)), Domain())
    assert keeps_sign(Recurrence(m, (ONE * 1001, ONE * 991)), Domain(), strictly=True)


def test_the_racing_car():
    """Both states that run earn 3/2 on average after the first step."""
    cool = car(1).value_iteration("n", start="cool")
    assert [cool.value.subs("n", k) for k in (0, 1, 2, 41)] == [0, 2, sympy.S(7) / 2, 62]
    assert [cool.check(x).status for x in ("3n/2 + 1/2", "3n/2 + 1")] == ["exact", "wrong"]
    warm = car("gamma").finite_horizon_values("n", start="warm")
    assert warm.check("1 + (3/2)(γ - γ^n)/(1 - γ)").status == "exact"
    assert "by induction" in str(warm.explain())


@pytest.mark.parametrize(
    "ask",
    [
        lambda: car("9/10").value_iteration("n", in_place=True),
        lambda: car("gamma").iterative_evaluation("fast", "k"),
        lambda: car("1/2").finite_horizon_policy("n", terminal={"off": 100}),
        lambda: mx.gridworld(". . . 1\n. # . -1\n. . . .", 0.9, slip=0.2).finite_horizon_policy(
            "n"
        ),
    ],
)
def test_it_is_cross_checked_explained_and_marked(ask):
    answer = ask()
    assert answer.cross_check()
    assert answer.check(answer.to_data()).status == "exact"
    solution = answer.explain()
    assert all(holds(claim, answer.result.question.domain) for claim in solution.claims())


def test_actions_that_alternate_for_ever_are_refused():
    ring = {"a": {"b": 1}, "b": {"a": 1}}
    mdp = mx.MarkovDecisionProcess(
        {"one": ring | {"s": {"a": 1}}, "two": {"s": {"b": 1}}},
        rewards={"one": {"a": 1}},
        discount=1,
    )
    with pytest.raises(QuestionError, match="still change after 64 steps"):
        mdp.value_iteration("n", initial={"b": 1})
