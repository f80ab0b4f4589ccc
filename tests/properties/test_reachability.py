"""The best chance of reaching a target, and the least time, are those of the best policy."""

from fractions import Fraction
from itertools import product

import sympy
from hypothesis import given
from hypothesis import strategies as st

import markov_exact as mx


@st.composite
def options(draw):
    """For each state, up to three rows; a state without any is terminal."""
    n = draw(st.integers(2, 5))
    weights = st.lists(st.sampled_from([0, 0, 0, 1, 2]), min_size=n, max_size=n).filter(any)
    row = weights.map(lambda w: [Fraction(x, sum(w)) for x in w])
    return [draw(st.lists(row, min_size=int(s == 0), max_size=3 if s < 3 else 1)) for s in range(n)]


def chances(rows, target):
    """By SymPy, on the states from which a path leads to the target."""
    hopeful = {target}
    for _ in rows:
        hopeful |= {s for s, row in enumerate(rows) if row and any(row[t] for t in hopeful)}
    A = sympy.eye(len(rows))
    for s in hopeful - {target}:
        A[s, :] -= sympy.Matrix([rows[s]])
    return list(A.solve(sympy.eye(len(rows))[:, target]))


def process(own):
    count = max(map(len, own))
    P = {a: {s: rows[a] for s, rows in enumerate(own) if rows[a:]} for a in range(count)}
    return mx.MarkovDecisionProcess(P, {0: {0: 0}}, 1, states=range(len(own)))


@given(options(), st.booleans())
def test_the_best_chance_is_that_of_the_best_policy(own, is_avoiding):
    target, avoid = len(own) - 1, [1] if is_avoiding and own[2:] else []
    policies = product(*(rows if rows and s not in avoid else [None] for s, rows in enumerate(own)))
    by_state = zip(*(chances(rows, target) for rows in policies), strict=True)
    found = process(own).optimal_hitting_probability([target], avoid)
    assert list(found) == list(map(max, by_state))


def times(rows, target):
    """The mean times of one policy, which are infinite where it may miss the target."""
    sure = [s for s, h in enumerate(chances(rows, target)) if h == 1 and s != target]
    Q = sympy.Matrix(len(sure), len(sure), lambda i, j: rows[sure[i]][sure[j]])
    found = dict(
        zip(sure, (sympy.eye(len(sure)) - Q).inv() * sympy.ones(len(sure), 1), strict=True)
    )
    return [0 if s == target else found.get(s, sympy.oo) for s in range(len(rows))]


@given(options())
def test_the_least_time_is_that_of_the_best_policy(own):
    target, policies = len(own) - 1, product(*(rows or [None] for rows in own))
    by_state = zip(*(times(rows, target) for rows in policies), strict=True)
    assert list(process(own).optimal_hitting_time([target])) == list(map(min, by_state))


@given(options(), st.sampled_from(["optimal_hitting_probability", "optimal_hitting_time"]))
def test_each_case_in_a_symbol_is_right_throughout(own, quantity):
    """Each first action mixes its row with the same row moved on by one state."""
    p = sympy.Symbol("p")
    for rows in filter(None, own):
        rows[0] = [p * x + (1 - p) * rows[0][t - 1] for t, x in enumerate(rows[0])]
    mdp, target = process(own), [len(own) - 1]
    general = mdp.ask(quantity, target=target).value
    for x in map(sympy.Rational, ["1/20", "1/3", "1/2", "2/3", "19/20"]) if mdp.symbols else ():
        assert general.subs(p, x) == mdp.at(p=x).ask(quantity, target=target).value
