from math import inf

import numpy as np
import pytest
from scipy.sparse import csr_matrix

import markov_exact as mx

P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
FOREST = mx.MarkovDecisionProcess(
    {0: [["1/10", "9/10", 0], ["1/10", 0, "9/10"], ["1/10", 0, "9/10"]], 1: [[1, 0, 0]] * 3},
    {0: [0, 0, 4], 1: [0, 1, 2]},
    "9/10",
)


@pytest.mark.parametrize("kernels", [P, P.tolist(), P.astype("f4"), [csr_matrix(x) for x in P]])
def test_toolbox_transitions_in_each_form(kernels):
    assert mx.from_mdptoolbox(kernels, R, 0.9) == FOREST


def test_toolbox_rewards_in_each_form():
    assert mx.from_mdptoolbox(P, [1, 2, 3], 0.9).policy_rewards(1) == [1, 2, 3]
    by_move = np.arange(18).reshape(2, 3, 3)
    for rewards in (by_move, [csr_matrix(x) for x in by_move]):
        assert mx.from_mdptoolbox(P, rewards, 0.9).policy_rewards(0) == ["0.9", "4.8", "7.8"]


def test_a_square_table_of_rewards_is_by_state_and_then_action():
    mdp = mx.from_mdptoolbox([np.eye(2)] * 2, [[1, 2], [3, 4]], 0, actions=["a", "b"])
    assert mdp.policy_rewards("b") == [2, 4]


def test_both_forms_of_quantecon():
    Q = [[(0.5, 0.5), (0, 1)], [(0, 1), (0.5, 0.5)]]
    product = mx.from_quantecon(np.array([[5, 10], [-1, -inf]]), np.array(Q), 0.95)
    pairs = mx.from_quantecon(
        [-1, 5, 10], csr_matrix([(0, 1), (0.5, 0.5), (0, 1)]), 0.95, [1, 0, 0], [0, 0, 1]
    )
    assert product == pairs
    # v(1) = -1/0.05, and v(0) = (5 + 0.475 v(1))/0.525.
    assert product.values(0) == ["-60/7", -20]
    assert product.q_values(0)[1].keys() == {0}


def test_a_discrete_dp():
    quantecon = pytest.importorskip("quantecon")
    dp = quantecon.markov.DiscreteDP(R.astype(float), P.transpose(1, 0, 2), 0.9)
    assert mx.from_quantecon(dp) == mx.from_quantecon(dp.to_sa_pair_form()) == FOREST


@pytest.mark.parametrize(
    ("convert", "words"),
    [
        (lambda: mx.from_mdptoolbox(P.transpose(1, 0, 2), R, 0.9), r"P has the shape \(3, 2, 3\)"),
        (lambda: mx.from_mdptoolbox(P, R.T, 0.9), r"R has the shape \(2, 3\)"),
        (lambda: mx.from_mdptoolbox(P, R, 0.9, states=["a"]), "one for each state"),
        (lambda: mx.from_quantecon(R, P, 0.9), r"Q has the shape \(2, 3, 3\)"),
        (lambda: mx.from_quantecon([[-inf]], [[[1]]], 0.9), "no feasible action"),
        (lambda: mx.from_quantecon([1, 2], [[1], [1]], 0.9, [0, 0], [0, 0]), "each pair once"),
        (lambda: mx.from_quantecon(R), "Give a DiscreteDP"),
    ],
)
def test_bad_arrays(convert, words):
    with pytest.raises(mx.MarkovError, match=words):
        convert()
