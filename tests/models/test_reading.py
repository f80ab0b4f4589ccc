"""The ways to write a model all mean what they say."""

import copy
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy
from hypothesis import given
from hypothesis import strategies as st

import markov_exact as mx
from tests.strategies import MODELS

THIRDS = [["1/3", "2/3"], ["1/10", "9/10"]]
FLOATS = np.array([[1 / 3, 2 / 3], [1 - 0.9, 0.9]])
TWO_ACTIONS = {"stay": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "move": [[0, 1, 0], [0, 0, 1], [1, 0, 0]]}


@pytest.mark.parametrize(
    "transitions",
    [
        THIRDS,
        FLOATS,
        scipy.sparse.csr_array(FLOATS),
        pd.DataFrame(FLOATS)[[1, 0]],
        sympy.Matrix([[1, 2], [sympy.Rational(3, 10), sympy.Rational(27, 10)]]) / 3,
        ((Fraction(1, 3), Fraction(2, 3)), ("10%", 0.9)),
        {0: {1: "2/3", 0: "1/3"}, 1: ["0.1", ".9"]},
        "[1/3 2/3; 0.1 0.9]",
    ],
    ids=lambda x: type(x).__name__,
)
def test_every_form_of_matrix_gives_the_same_chain(transitions):
    assert mx.MarkovChain(transitions).stationary() == ["3/23", "20/23"]


def test_a_float32_is_the_decimal_that_it_prints():
    chain = mx.MarkovChain(np.array([[0.1, 0.9], [0.3, 0.7]], dtype=np.float32))
    assert chain.stationary() == ["1/4", "3/4"]


def test_columns_and_counts_are_read_only_when_asked():
    assert mx.MarkovChain(FLOATS.T, orientation="columns") == mx.MarkovChain(THIRDS)
    assert mx.MarkovChain([[2, 4], [1, 9]], normalize=True) == mx.MarkovChain(THIRDS)


def test_states_are_names_and_never_positions():
    chain = mx.MarkovChain([[0, 1, 0], [0, 0, 1], [0, 0, 1]], states=[2, 0, (1, 1)])
    times = chain.hitting_time((1, 1))
    assert (times[2], times["0"], times[1, 1], times["(1,1)"]) == (2, 1, 0, 0)


@pytest.mark.parametrize(
    ("rewards", "expected"),
    [
        ([1, 2, 3], [1, 2, 3]),
        ({1: 2}, [0, 2, 0]),
        ({"move": [4, 5, 6]}, [4, 5, 6]),
        ({"move": -1}, [-1, -1, -1]),
        ({"move": {0: {1: 7, 2: 100}}}, [7, 0, 0]),
        ({0: {"move": 8, "stay": 1}}, [8, 0, 0]),
        (np.array([[0, 4], [0, 5], [0, 6]]), [4, 5, 6]),
        (np.array([[0, 0, 0], [4, 5, 6]]), [4, 5, 6]),
    ],
)
def test_each_kind_of_reward(rewards, expected):
    assert mx.MarkovDecisionProcess(TWO_ACTIONS, rewards, "1/2").policy_rewards("move") == expected


def test_a_reward_on_entering_a_terminal_state_is_paid_once():
    mdp = mx.MarkovDecisionProcess(
        {"go": {"a": {"a": 0.5, "end": 0.5}}}, {"end": 6}, 1, ["a", "end"], reward_on="entering"
    )
    assert mdp.values("go") == {"a": 6, "end": 0}


def test_transitions_may_be_nested_by_state_first():
    by_state = {s: {a: rows[s] for a, rows in TWO_ACTIONS.items()} for s in range(3)}
    turned = mx.MarkovDecisionProcess(by_state, discount=0, actions=list(TWO_ACTIONS))
    assert turned == mx.MarkovDecisionProcess(TWO_ACTIONS, discount=0)


def test_spellings_of_a_symbol_are_one_and_answers_use_the_users_own():
    gamma = sympy.Symbol("γ", positive=True)
    process = mx.MarkovRewardProcess([[1]], [r"\gamma + gamma"], gamma)
    assert process.values()[0] == 2 * gamma / (1 - gamma)
    assert process.values().at({gamma: 0.5})[0] == 2


@pytest.mark.parametrize("link", [{"let": {"q": "1 - p"}}, {"assume": ["p + q = 1"]}])
def test_a_symbol_may_stand_for_a_formula(link):
    chain = mx.MarkovChain([["p", "q"], [1, 0]], **link)
    assert chain.symbols == ("p",)
    assert chain.stationary().at(p=0.5) == ["2/3", "1/3"]


def test_irrational_entries_stay_exact():
    chain = mx.MarkovChain([["1 - exp(-2)", "exp(-2)"], ["1/sqrt(2)", "1 - sqrt(2)/2"]])
    a, b = sympy.exp(-2), 1 / sympy.sqrt(2)
    assert abs(sympy.N(chain.stationary()[0] - b / (a + b), 50)) < 1e-45
    assert chain.stationary().cross_check()


@given(
    st.data(),
    st.sampled_from(list(MODELS.values())),
    st.booleans(),
    st.sampled_from(["yaml", "json"]),
)
def test_models_survive_saving_pickling_and_copying(tmp_path, data, models, symbolic, ending):
    model = data.draw(models(symbolic=symbolic))
    model.save(path := tmp_path / f"model.{ending}")
    assert mx.load(path)._model == mx.from_data(model.to_data())._model
    assert mx.load(path) == pickle.loads(pickle.dumps(model)) == copy.deepcopy(model) == model
    if all(isinstance(s, str) for s in model.states):
        assert mx.load(path)._model.domain.conditions == model._model.domain.conditions


def test_awkward_names_survive_saving(tmp_path):
    names = ["no", "1:2", "0.10", "~", "a: b", "Übung", "[x]", "", "#1", " x", "null"]
    chain = mx.MarkovChain({s: {t: 1} for s, t in zip(names, names[1:] + names[:1], strict=True)})
    chain.save(tmp_path / "names.yaml")
    assert mx.load(tmp_path / "names.yaml").hitting_time("no") == [0, *range(10, 0, -1)]


def test_a_row_of_a_frame_is_not_lost_to_another_with_its_label():
    frame = pd.DataFrame([[0, 1], [1, 0], [1, 0]], ["a", "a", "b"], ["a", "b"])
    with pytest.raises(mx.MarkovError, match="'a' is given twice"):
        mx.MarkovChain(frame)
