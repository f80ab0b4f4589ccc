import pytest
import sympy

import markov_exact as mx

networkx, pandas = pytest.importorskip("networkx"), pytest.importorskip("pandas")
CAR = mx.MarkovDecisionProcess(
    {
        "slow": {"cool": {"cool": 1}, "warm": {"cool": "p", "warm": "1 - p"}},
        "fast": {"cool": {"cool": 0.5, "warm": 0.5}, "warm": {"broken": 1}},
    },
    costs={"slow": {"cool": 1, "warm": {"cool": "c"}}, "fast": {"cool": 2, "warm": 10}},
    discount="gamma",
    states=["broken", "warm", "cool"],
    assume="c > 0",
)
ROUND_TRIPS = [(mx.to_networkx, mx.from_networkx), (mx.to_pandas, mx.from_pandas)]


@pytest.mark.parametrize(("there", "back"), ROUND_TRIPS)
@pytest.mark.parametrize(
    "model",
    [
        mx.MarkovChain([["1/7", "6/7"], ["q", "1 - q"]], [(1, 2), "b"]),
        mx.ContinuousTimeChain({"a": {"b": "lambda"}, "b": {}, "alone": {}}),
    ],
)
def test_a_chain_comes_back(there, back, model):
    assert back(there(model)) == model
    assert back(there(model)).states == model.states


@pytest.mark.parametrize(("there", "back"), ROUND_TRIPS)
def test_rewards_and_actions_come_back(there, back):
    copy = back(there(CAR))
    assert (copy.states, copy.actions) == (CAR.states, CAR.actions)
    assert copy.q_values("uniform") == CAR.q_values("uniform")
    assert "costs" in copy.to_data() and copy.to_data()["assume"] == ["c > 0"]
    assert back(there(CAR.under("fast"))).values() == CAR.values("fast")


def test_networkx_can_use_the_weights():
    chain = mx.MarkovChain([["1/2", "1/2"], [1, 0]])
    assert networkx.pagerank(mx.to_networkx(chain), alpha=1, tol=1e-12)[0] == pytest.approx(2 / 3)


def test_weights_are_rescaled_only_on_request():
    graph = networkx.DiGraph([("a", "b", {"weight": 3}), ("a", "a", {"weight": 1})])
    graph.add_edge("b", "a", weight=2)
    with pytest.raises(mx.MarkovError, match="normalize"):
        mx.from_networkx(graph)
    assert mx.from_networkx(graph, normalize=True).power(1)["a", "b"] == sympy.Rational(3, 4)


@pytest.mark.parametrize("graph", [networkx.path_graph(3), networkx.DiGraph([(0, 1), (1, 0)])])
def test_a_graph_without_probabilities_points_to_the_walk(graph):
    with pytest.raises(mx.MarkovError, match="random_walk"):
        mx.from_networkx(graph)


def test_a_matrix_is_read_by_its_labels():
    frame = pandas.DataFrame({"rain": [0.1, 0.5], "sun": [0.9, 0.5]}, index=["sun", "rain"])
    assert mx.from_pandas(frame).stationary() == {"sun": "5/6", "rain": "1/6"}
    with pytest.raises(mx.MarkovError, match="index and columns"):
        mx.from_pandas(frame.reset_index(drop=True))


def test_answers_as_series_and_frames():
    chain = mx.MarkovChain([["1/2", "1/2"], [1, 0]], [(0, 0), (0, 1)])
    assert mx.to_pandas(chain.stationary()).astype(float).tolist() == [2 / 3, 1 / 3]
    assert mx.to_pandas(chain.power(2)).iloc[0, 1] == sympy.Rational(1, 4)
    assert mx.to_pandas(CAR.q_values("fast")).loc["warm", "fast"] == 10
    with pytest.raises(mx.MarkovError, match="not a table"):
        mx.to_pandas(chain.period())


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"reward": 5, "cost": 1}, "both a reward and a cost"),
        ({"rate": 3}, "both a probability and a rate"),
        ({"rewards": 5}, "did you mean 'reward'"),
        ({"Action": "go"}, "did you mean 'action'"),
    ],
)
def test_no_column_of_the_model_is_passed_over(columns, words):
    frame = mx.to_pandas(mx.MarkovChain([[0, 1], [1, 0]])).assign(remark="fine", reaction="flip")
    assert mx.from_pandas(frame).period() == 2
    with pytest.raises(mx.MarkovError, match=words):
        mx.from_pandas(frame.assign(**columns), discount=1)
