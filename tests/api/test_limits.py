"""Absurd arguments are refused before they take the memory or the day."""

import pytest

import markov_exact as mx
from markov_exact.errors import LimitError

P = [["1/3", "2/3"], ["1/7", "6/7"]]
chain = mx.MarkovChain(P)
mdp = mx.MarkovDecisionProcess({"a": P, "b": P[::-1]}, {"a": [1, 0], "b": [0, 1]}, "0.99")
flip = mx.ContinuousTimeChain([[-1, 1], [1, -1]])


@pytest.mark.parametrize("count", [20_000, 10**9])
@pytest.mark.parametrize(
    "ask",
    [
        mdp.value_iteration,
        mdp.finite_horizon_policy,
        lambda count: mdp.modified_policy_iteration(count, count),
        chain.total_variation,
        chain.lagged,
        lambda count: mx.order_test("ABAB", count),
    ],
)
def test_too_many_steps(ask, count):
    with pytest.raises(LimitError):
        ask(count)


def test_many_steps_are_allowed_where_the_numbers_stay_short():
    assert mx.MarkovRewardProcess([[1]], [2], 1).finite_horizon_values(20_000) == [40_000]


@pytest.mark.parametrize(
    "run",
    [
        lambda: mx.simulate(chain, 0, 10**12),
        lambda: mx.simulate(chain, 0, 10**400),
        lambda: mx.simulate(chain, 0, 0, runs=10**7),
        lambda: mx.simulate(mdp, 0, 10**12, policy="a"),
        lambda: mx.simulate(flip, 0, time=10**12),
        lambda: mx.learning.td(mdp, "a", episodes=10**12),
        lambda: mx.learning.td(mdp, "a", steps=10**12),
    ],
)
def test_too_long_a_simulation(run):
    with pytest.raises(LimitError):
        run()


def test_an_episode_that_ends_may_be_given_any_number_of_steps():
    process = mx.MarkovRewardProcess([[0, 1], [0, 1]], [3, 0], 1)
    assert mx.simulate(process, 0, 10**12).returns == [3]
