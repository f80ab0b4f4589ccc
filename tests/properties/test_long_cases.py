"""Answers with many cases, against plain fractions and floats at values of the symbol."""

import pickle
import random
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import markov_exact as mx
from markov_exact.algebra.entries import to_float
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.piecewise import resolved
from markov_exact.algebra.reals.points import rational_between
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import LimitError


def made_up(size, actions, seed):
    rng = random.Random(seed)

    def row():
        weights = {t: rng.randint(1, 3) for t in rng.sample(range(size), 3)}
        return [Fraction(weights.get(t, 0), sum(weights.values())) for t in range(size)]

    P = {a: [row() for _ in range(size)] for a in actions}
    return P, {a: [rng.randint(0, 9) for _ in range(size)] for a in actions}


def backups(P, r, gamma, v):
    return [
        {a: r[a][s] + gamma * sum(p * x for p, x in zip(P[a][s], v, strict=True) if p) for a in P}
        for s in range(len(v))
    ]


def by_hand(P, r, gamma, horizon, best=max):
    v, actions = [0] * len(r["a"]), []
    for _ in range(horizon):
        q = backups(P, r, gamma, v)
        v = [best(row.values()) for row in q]
        actions.insert(0, {s: [a for a in row if row[a] == v[s]] for s, row in enumerate(q)})
    return v, dict(enumerate(actions))


def fraction(x):
    return Fraction(int(x.p), int(x.q))


def samples(cases):
    """A value in every open piece, and every breakpoint that is a fraction."""
    points = [i.low if i.is_point else rational_between(i.low, i.high) for i, _ in cases.pieces]
    return [x for x in points if isinstance(x, Rational)]


@pytest.mark.parametrize(("actions", "seed", "goal"), [("ab", 1, "rewards"), ("abcd", 3, "costs")])
def test_every_case_of_a_horizon_in_the_discount(actions, seed, goal):
    P, r = made_up(10, actions, seed)
    mdp = mx.MarkovDecisionProcess(P, discount="g", **{goal: r})
    values, policy = mdp.finite_horizon_values(12).result, mdp.finite_horizon_policy(12).result
    assert len(policy.record.pieces) > 20
    for g in [*samples(policy.record), *(Rational(k, 16) for k in range(16))]:
        v, best = by_hand(P, r, fraction(g), 12, max if goal == "rewards" else min)
        assert resolved(policy.value, {"g": g}) == best
        there = resolved(values.value, {"g": g})
        assert [fraction(substitute(x, {"g": g})) for x in there.values()] == v


@pytest.mark.parametrize("horizon", [9, 25])
def test_a_prize_that_is_far_away_changes_actions_that_seemed_settled(horizon):
    """Along a corridor, nothing shows at its start until the horizon reaches its end."""
    n = 8
    P = {
        "a": [[int(t == s) for t in range(n)] for s in range(n)],
        "b": [[int(t == min(s + 1, n - 1)) for t in range(n)] for s in range(n)],
    }
    r = {"a": [1] * (n - 1) + [9], "b": [0] * n}
    mdp = mx.MarkovDecisionProcess(P, r, "g")
    values, policy = mdp.finite_horizon_values(horizon), mdp.finite_horizon_policy(horizon)
    values = pickle.loads(pickle.dumps(values))
    for g in samples(policy.result.record):
        v, best = by_hand(P, r, fraction(g), horizon)
        assert resolved(policy.result.value, {"g": g}) == best
        there = resolved(values.result.value, {"g": g})
        assert [fraction(substitute(x, {"g": g})) for x in there.values()] == v


def test_every_case_of_a_horizon_in_a_reward_without_bounds():
    P, r = made_up(6, "abc", 3)
    mdp = mx.MarkovDecisionProcess(P, r | {"a": ["x", "x^2 - 3", *r["a"][2:]]}, "1/2")
    answer = mdp.finite_horizon_policy(5)
    assert pickle.loads(pickle.dumps(answer)) == answer
    for x in samples(answer.result.record):
        there = r | {"a": [fraction(x), fraction(x) ** 2 - 3, *r["a"][2:]]}
        assert resolved(answer.result.value, {"x": x}) == by_hand(P, there, Fraction(1, 2), 5)[1]


def test_thresholds_with_square_roots_among_the_rewards():
    P, r = made_up(7, "abc", 4)
    mdp = mx.MarkovDecisionProcess(P, {a: [f"sqrt({x})" for x in r[a]] for a in r}, "g")
    points = [to_float(x) for x in mdp.thresholds("g").result.value]
    kernels, paid = np.array([*P.values()], float), np.sqrt([*r.values()])

    def best(g):
        chosen, states = np.zeros(7, int), np.arange(7)
        for _ in range(20):
            v = np.linalg.solve(np.eye(7) - g * kernels[chosen, states], paid[chosen, states])
            chosen = (paid + g * kernels @ v).argmax(axis=0)
        return chosen.tolist()

    assert len(points) > 1
    assert all(best(g - 1e-7) != best(g + 1e-7) for g in points)
    for low, high in pairwise([0, *points, 0.999]):
        inside = [best(g) for g in np.linspace(low + 1e-6, high - 1e-6, 9)]
        assert inside == inside[:1] * 9


@pytest.mark.parametrize("seed", [4, 7])
def test_the_best_mixture_inside_the_range_of_a_larger_model(seed):
    P, r = made_up(20, "ab", seed)
    mdp = mx.MarkovDecisionProcess(P, r["a"], "9/10")
    found = mdp.best_parameter("x", 0, {"a": "x", "b": "1 - x"}).result.value
    A, B = np.array([*P.values()], float)
    grid = np.linspace(0, 1, 2001)
    J = [np.linalg.solve(np.eye(20) - 0.9 * (x * A + (1 - x) * B), r["a"])[0] for x in grid]
    best = np.argmax(J)
    assert 0 < best < 2000
    assert to_float(found["x"]) == pytest.approx(grid[best], abs=1e-3)
    assert to_float(found["return"]) == pytest.approx(J[best], abs=1e-5)


def test_modified_policy_iteration_in_plain_fractions():
    P, r = made_up(6, "ab", 5)
    v = [Fraction(s, 7) for s in range(6)]
    found = mx.MarkovDecisionProcess(P, r, "9/10").modified_policy_iteration(8, 15, v)
    for _ in range(8):
        chosen = [max(row, key=row.get) for row in backups(P, r, Fraction(9, 10), v)]
        for _ in range(15):
            v = [row[a] for row, a in zip(backups(P, r, Fraction(9, 10), v), chosen, strict=True)]
    assert list(map(fraction, found.result.value.values())) == v


def test_values_that_stay_short_may_be_swept_for_long():
    process = mx.MarkovRewardProcess([["1/3", "2/3"], ["1/7", "6/7"]], [1, 1], "9/10")
    assert process.iterative_evaluation(20_000, initial=10) == [10, 10]


def test_too_many_cases_are_refused():
    mdp = mx.MarkovDecisionProcess(*made_up(30, "ab", 1), "g")
    with pytest.raises(LimitError, match="The cases in g of 5000 steps"):
        mdp.finite_horizon_policy(5000)


def test_a_threshold_of_too_high_a_degree_is_refused():
    many = " + ".join(f"sqrt({p})" for p in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29))
    P = {"stop": {0: {3: 1}}, "go": {0: {1: 1}, 1: {2: 1}, 2: {3: 1}}}
    r = {"stop": {0: many}, "go": {1: 1, 2: 99}}
    with pytest.raises(LimitError, match="write roots as decimals"):
        mx.MarkovDecisionProcess(P, r, "g", states=range(4)).thresholds("g")


def test_a_long_queue_is_served_fast_where_that_is_free():
    """Serving fast keeps the queue short, so it is best wherever the two differ."""
    top = 300

    def serving(down):
        return {s: {max(s - 1, 0): down, min(s + 1, top): 1 - down} for s in range(top + 1)}

    P = {"slow": serving(Fraction(2, 3)), "fast": serving(Fraction(3, 4))}
    waiting = {a: list(range(top + 1)) for a in P}
    queue = mx.MarkovDecisionProcess(P, costs=waiting, discount=1, states=range(top + 1))
    assert queue.optimal_gain_policy().value == dict.fromkeys(range(top + 1), "fast")
