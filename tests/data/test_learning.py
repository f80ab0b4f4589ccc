from itertools import product

import pytest
import sympy
from sympy import Rational

import markov_exact as mx
from markov_exact import learning
from markov_exact.algebra.domains import Domain
from tests.claims import holds

KERNELS = {
    "slow": {"cool": {"cool": 1}, "warm": {"cool": 0.5, "warm": 0.5}},
    "fast": {"cool": {"cool": 0.5, "warm": 0.5}, "warm": {"broken": 1}},
}
PAID = {"slow": {"cool": 1, "warm": 1}, "fast": {"cool": 2, "warm": -10}}
STATES = ["cool", "warm", "broken"]
CAR = mx.MarkovDecisionProcess(KERNELS, PAID, "1/2", STATES)
WALK = mx.families.gamblers_ruin(4, "1/2", rewards={3: {4: 1}}, discount=1)
LOOP = [("A", "r", 2, "B"), ("B", "l", -4, "A"), ("A", "l", 1, "B"), ("B", "l", -4, "A", "l")]


@pytest.mark.parametrize(
    ("learn", "options"),
    [(learning.td, {}), (learning.monte_carlo, {}), (learning.monte_carlo, {"every_visit": True})],
)
def test_prediction_approaches_the_values(learn, options):
    found = learn(WALK, episodes=4000, seed=1, initial=0.5, **options)
    assert found.values == pytest.approx({1: 1 / 4, 2: 1 / 2, 3: 3 / 4}, abs=0.04)
    assert found.errors[4000] < 0.04 < found.errors[0] == pytest.approx((1 / 24) ** 0.5)
    assert learn(WALK, episodes=4000, seed=1, initial=0.5, **options).values == found.values


@pytest.mark.parametrize("learn", [learning.td, learning.monte_carlo])
def test_cutting_episodes_short_biases_nothing(learn):
    found = learn(CAR, {"cool": "fast", "warm": "slow"}, episodes=1500, steps=1, seed=1)
    assert found.values == pytest.approx({"cool": 7 / 2, "warm": 5 / 2}, abs=0.1)


def test_q_learning_approaches_the_optimal_q_even_when_it_acts_at_random():
    found = learning.q_learning(CAR, epsilon=1, seed=1)
    assert found.q_values["cool"] == pytest.approx({"slow": 11 / 4, "fast": 7 / 2}, abs=0.05)
    assert found.policy == {"cool": "fast", "warm": "slow"}


def test_sarsa_approaches_the_best_exploring_policy():
    def q(*chosen):
        rows = zip(STATES, chosen, strict=False)
        mixed = {s: {a: "7/10" if a == b else "3/10" for a in CAR.actions} for s, b in rows}
        return CAR.q_values(mixed).to_numpy()

    best = max((q(*chosen) for chosen in product(CAR.actions, repeat=2)), key=lambda x: x.sum())
    found = learning.sarsa(CAR, epsilon="3/5", episodes=3000, seed=1)
    assert found.exact.to_numpy() == pytest.approx(best)
    assert found.errors[3000] < 0.15
    assert abs(best - CAR.optimal_q_values().to_numpy()).max() > 1


def test_costs_are_minimised():
    costly = mx.MarkovDecisionProcess(KERNELS, None, "1/2", STATES, costs=PAID)
    found = learning.q_learning(costly, epsilon="1/2", seed=1)
    assert found.policy["warm"] == "fast"
    assert found.errors[1000] < 0.3
    runs = mx.simulate(costly, "cool", policy="uniform", runs=50, seed=1)
    assert learning.estimate(runs, discount="1/2").optimal_policy()["warm"] == "fast"


def test_a_replayed_simulation_keeps_to_the_feasible_actions():
    runs = mx.simulate(mx.gridworld(". -1", 1), (1, 1), policy="right", runs=2)
    q = learning.replay("q_learning", runs, discount=1, alpha=1).q_values
    assert (q[1, 1]["right"], q[2, 1]) == (-1, {"exit": -1})


def test_the_figure_and_the_report():
    found = learning.td(WALK, episodes=50, seed=1)
    left, right = found.plot().axes
    assert left.lines[0].get_ydata()[-1] == found.errors[50]
    assert [line[0, 1] for line in right.collections[0].get_segments()] == [0.25, 0.5, 0.75]
    assert "0.7500 (3/4)" in str(found)


def test_td_by_hand_in_symbols():
    alpha, gamma = sympy.symbols("alpha gamma", positive=True)
    steps = [("A", 2, "B"), ("B", -4, "A"), ("A", 1, "T")]
    found = learning.replay("td", steps, discount=gamma, alpha=alpha, terminal="T").values
    assert sympy.expand(found["A"] - (2 * alpha + alpha * (1 - 2 * alpha))) == 0
    assert sympy.expand(found["B"] - alpha * (-4 + gamma * 2 * alpha)) == 0


def test_q_learning_and_sarsa_by_hand():
    # The targets are 2, -4 + 1/2 and 1 + 0, and then -4 + 1/2; SARSA's are 2, -4, 0 and -4.
    q = learning.replay("q-learning", LOOP, discount="1/2", alpha="1/2").q_values
    assert q == {"A": {"r": 1, "l": Rational(1, 2)}, "B": {"r": 0, "l": Rational(-21, 8)}}
    q = learning.replay("sarsa", LOOP, discount="1/2", alpha="1/2").q_values
    assert q == {"A": {"r": 1, "l": 0}, "B": {"r": 0, "l": -3}}


def test_the_maximum_runs_over_the_actions_of_that_state():
    actions = {"A": ["l", "r"], "B": ["l"]}
    found = learning.replay("q_learning", LOOP[:3], discount="1/2", alpha="1/2", actions=actions)
    assert found.q_values["A"]["l"] == Rational(1, 16)  # half of 1 - 7/8


def test_monte_carlo_by_hand():
    episodes = [[("A", 2, "B"), ("B", -4, "A"), ("A", 1, None)], [("B", 1, None)]]
    # The returns are -1, -3 and 1 in the first episode, and 1 in the second.
    assert learning.replay("monte_carlo", episodes, discount=1).values == {"A": -1, "B": -1}
    assert learning.replay("every_visit", episodes, discount=1).values == {"A": 0, "B": -1}


def test_first_estimates_and_terminal_states():
    def value(**options):
        step = {"state": "A", "reward": 0, "next state": "T"}
        return learning.replay("td", [step], discount=1, alpha="1/10", **options).values["A"]

    assert value(initial="1/2", terminal="T") == Rational(9, 20)
    assert value(initial="1/2", terminal=[]) == Rational(1, 2)
    assert value(initial="1/2", terminal=["T", "never reached"]) == Rational(9, 20)
    assert value(initial={"T": 1}) == Rational(1, 10)
    assert value(initial={"A": 1}) == Rational(9, 10)
    with pytest.raises(mx.MarkovError, match="List the `terminal` states"):
        value(initial="1/2")


def test_a_maximum_in_symbols_needs_an_assumption():
    steps = [("A", "l", "x", "A"), ("A", "r", 0, "A")]
    with pytest.raises(mx.MarkovError, match="which of x and 0 is larger"):
        learning.replay("q_learning", steps, discount=1, alpha=1)
    found = learning.replay("q_learning", steps, discount=1, alpha=1, assume="x > 0")
    assert found.q_values["A"]["r"] == sympy.Symbol("x")


@pytest.mark.parametrize("method", ["td", "sarsa", "q_learning", "monte_carlo", "every_visit"])
def test_every_line_of_the_worked_table_is_true(method):
    worked = learning.replay(method, LOOP, discount="9/10", alpha="1/(n + 1)", initial={"A": 3})
    claims = list(worked.document().claims())
    assert len(claims) >= 6
    assert all(holds(claim, Domain()) for claim in claims)
    assert r"\leftarrow" in worked.latex()


def test_a_model_from_counts():
    seen = {("A", "go", 0, "A"): 1, ("A", "go", 3, "B"): 1, ("A", "go", 6, "B"): 2}
    mdp = learning.estimate({**seen, ("A", "quit", 4, None): 1}, discount=1, terminal=["B"])
    assert list(mdp.policy_transitions("go")["A"]) == [Rational(1, 4), Rational(3, 4), 0]
    assert mdp.optimal_q_values() == {"A": {"go": 5, "quit": 4}}


def test_planning_on_a_simulation():
    runs = mx.simulate(CAR, "cool", policy="uniform", runs=300, seed=1)
    mdp = learning.estimate(runs, discount="1/2")
    assert mdp.states == CAR.states
    assert mdp.optimal_policy() == {"cool": "fast", "warm": "slow"}
    assert mdp.optimal_values().to_numpy() == pytest.approx([7 / 2, 5 / 2, 0], abs=0.1)


def test_monte_carlo_and_the_estimated_process_may_differ():
    """A's one return is 0, but it leads to B, which pays 1 in six episodes of eight."""
    episodes = [[("A", 0, "B"), ("B", 0, None)], *[[("B", 1, None)]] * 6, [("B", 0, None)]]
    found = learning.replay("monte_carlo", episodes, discount=1)
    assert found.values == {"A": 0, "B": Rational(3, 4)}
    assert learning.estimate(episodes, discount=1).values() == ["3/4", "3/4", 0]


def replayed(method, steps, **options):
    return lambda: learning.replay(method, steps, **{"discount": 1, "alpha": 1, **options})


@pytest.mark.parametrize(
    ("learn", "words"),
    [
        (lambda: learning.td(CAR), "needs a `policy`"),
        (lambda: learning.td(mx.families.ehrenfest(2)), "needs a reward process"),
        (lambda: learning.sarsa(WALK), "needs a decision process"),
        (lambda: learning.td(WALK, alpha=2), "step size is 2"),
        (lambda: learning.td(WALK, alpha="a"), "a number in place of a"),
        (lambda: learning.td(WALK, start=0), "another `start`"),
        (lambda: learning.td(mx.MarkovRewardProcess([[1]], [1], 1)), "infinite"),
        (lambda: learning.td(WALK, episodes=1).policy, "learns V"),
        (lambda: learning.estimate([("A", 0, "B")], discount=1), "never leave B"),
        (replayed("td", []), "list of transitions"),
        (replayed("td", [("A", "B")]), "transition 1: Found"),
        (replayed("td", [("A", 0, "B"), ("B", "r", 0, "A")]), "the same way"),
        (replayed("td", [("B", "east", "C", -1)]), "comes before the next state"),
        (replayed("td", [("A", 0, "B")], alpha=None), "needs a step size"),
        (replayed("td", [("A", 0, "B")], terminal="A"), "not terminal"),
        (replayed("td", [("A", 0, "Bee")], terminal="Be"), "did you mean 'Bee'"),
        (replayed("sarsa", [("A", 0, "B")]), "needs actions"),
        (replayed("sarsa", LOOP[:2]), "fifth item"),
        (replayed("q_learning", LOOP, actions=["l"]), "'r' is taken in 'A'"),
        (replayed("monte_carlo", [("A", 0, "B"), ("A", 0, "B")]), "whole episodes"),
        (replayed("dqn", LOOP), "no method"),
    ],
)
def test_bad_arguments(learn, words):
    with pytest.raises(mx.MarkovError, match=words):
        learn()
