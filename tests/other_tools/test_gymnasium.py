import numpy as np
import pytest
from sympy import Rational

import markov_exact as mx


def test_terminated_belongs_to_the_step_and_not_to_the_state():
    # 1 pays 5 for ever when it is entered from 2, but the step from 0 ends the episode.
    table = {
        0: {0: [(1.0, 1, 1, True)]},
        1: {0: [(1.0, 1, 5, False)]},
        2: {0: [(1.0, 1, 1, False)]},
    }
    assert mx.from_gymnasium(table, "1/2").values(0) == {0: 1, 1: 10, 2: 6, "end": 0}


def test_a_state_that_rests_needs_no_extra_end():
    table = {0: {0: [(1.0, 1, 1, True)]}, 1: {0: [(1.0, 1, 0, True)]}}
    assert mx.from_gymnasium(table, 1).states == (0, 1)


def test_a_terminated_loop_pays_once():
    assert mx.from_gymnasium({0: {0: [(1.0, 0, 7, True)]}}, 1).values(0)[0] == 7


def test_repeated_outcomes_merge_with_their_mean_reward():
    third = 0.33333333333333337
    table = {0: {0: [(third, 0, -1, False), (1 / 3, 0, -100, False), (third, 1, 2, False)]}, 1: {}}
    mdp = mx.from_gymnasium(table, 1, actions=["go"])
    assert mdp.policy_transitions("go")[0, 0] == Rational(2, 3)
    assert mdp.policy_rewards("go")[0] == -33


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (object(), "no table"),
        ({0: {0: [(1.0, 0, 0)]}}, "an outcome is"),
        ({0: {0: [(1.0, 3, 0, False)]}}, "no state '3'"),
        ({0: {0: [(0.5, 0, 0, False)]}}, "add up to 1/2"),
        ({0: {0: [(1.5, 0, 0, False), (-0.5, 0, 0, False)]}}, "0 or more"),
    ],
)
def test_a_bad_table(table, words):
    with pytest.raises(mx.MarkovError, match=words):
        mx.from_gymnasium(table, 1)


def made(name, **settings):
    gymnasium = pytest.importorskip("gymnasium")
    latest = max(key for key in gymnasium.registry if key.startswith(f"{name}-v"))
    return gymnasium.make(latest, **settings)


def test_the_shortest_way_round_the_cliff_has_13_steps():
    assert mx.from_gymnasium(made("CliffWalking"), 1).optimal_values()[36] == -13


def test_a_table_that_is_not_the_whole_environment_is_refused():
    with pytest.raises(mx.MarkovError, match="fickle"):
        mx.from_gymnasium(made("Taxi", fickle_passenger=True), 1)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("FrozenLake", {"map_name": "8x8"}),
        ("CliffWalking", {}),
        ("CliffWalking", {"is_slippery": True}),
        ("Taxi", {}),
    ],
)
def test_optimal_values_agree_with_quantecon(name, settings):
    quantecon = pytest.importorskip("quantecon")
    environment = made(name, **settings)
    table = environment.unwrapped.P
    S, A = len(table), len(table[0])
    R, Q = np.zeros((S + 1, A)), np.zeros((S + 1, A, S + 1))
    Q[S, :, S] = 1
    for s, a in np.ndindex(S, A):
        for p, t, reward, terminated in table[s][a]:
            R[s, a] += p * reward
            Q[s, a, S if terminated else t] += p
    expected = quantecon.markov.DiscreteDP(R, Q, 0.95).solve("policy_iteration").v
    found = mx.from_gymnasium(environment, 0.95).optimal_values().to_numpy()
    np.testing.assert_allclose(found[:S], expected[:S], rtol=1e-9, atol=1e-9)
