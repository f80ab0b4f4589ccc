"""Solutions about rewards and decisions work what a student would, and show grids as grids."""

import re

import pytest

import markov_exact as mx
from markov_exact.algebra.scalars import Rational
from markov_exact.solutions.blocks import Heading, ShownGrid
from tests.solutions.examples import study
from tests.solutions.test_like_a_book import pages, words
from tests.solutions.test_truth import false_claims
from tests.tex import assert_compiles, needs_tex

DRAWING = ". . . +1\n. # . -1\nS . . ."


def world(**changes):
    """The classic 4 × 3 world."""
    return mx.gridworld(DRAWING, **{"discount": 1, "slip": 0.2, "living_reward": -0.04} | changes)


def saver():
    """Spending pays 1 now; saving pays 3 a step later, so it wins from two steps to go."""
    moves = {"spend": {"poor": {"poor": 1}, "rich": {"rich": 1}}, "save": {"poor": {"rich": 1}}}
    rewards = {"spend": {"poor": 1, "rich": 3}, "save": {"poor": 0}}
    return mx.from_data({"transitions": moves, "rewards": rewards, "discount": 1})


def grids(answer):
    return [block for block in answer.explain().blocks if isinstance(block, ShownGrid)]


def test_a_backup_names_its_actions_and_says_where_the_decision_changes():
    text = words(saver().value_iteration(2))
    assert "V₁(poor) = max(spend: 1, save: 0) = 1" in text
    assert "In state poor the best action changes from spend to save" in text
    assert "V₂(poor) = max(spend: 1 + 1, save: 3) = max(2, 3) = 3" in text


def test_a_late_change_of_decision_is_worked():
    """Going on pays 100 at the tenth step, and beats stopping only with ten to go."""
    on = {i: {i + 1: 1} for i in range(10)}
    rewards = {"on": {i: 100 * (i == 9) for i in range(10)}, "stop": {0: 1}}
    data = {"transitions": {"stop": {0: {10: 1}}, "on": on}, "rewards": rewards, "discount": 1}
    text = words(mx.from_data({"states": list(range(11)), **data}).value_iteration(12))
    assert "Sweep 10. In state 0 the best action changes from stop to on" in text
    assert "Sweep 9." not in text


def test_each_sweep_of_a_gridworld_has_a_backup_and_a_grid():
    answer = world().value_iteration(3)
    text = words(answer)
    assert all(re.search(rf"V{k}\(\d, \d\) = max", text) for k in "₁₂₃")
    assert "-0.04 + 0.8·1 + 0.1(-0.04) + 0.1(-0.04)" in text
    _, _, second, result = grids(answer)
    assert second.board.rows[0][2] == [((), Rational(752, 1000)), (("right",), None)]
    assert result.boxed
    assert false_claims(answer.explain()) == []


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({}, "probability 0.8, and to each side of that with 0.1"),
        ({}, "Each move pays -0.04."),
        ({"slip": "p"}, "probability 1 - p, and to each side"),
        ({"slip": 0, "living_reward": 0}, "left or right; a wall or the edge stops the move."),
        ({"reward_on": "entering"}, "entering it pays that amount"),
    ],
)
def test_the_rules_of_a_gridworld_are_stated(changes, rule):
    assert rule in words(world(**changes).value_iteration(1))


def test_a_world_with_other_rules_is_not_given_the_usual_ones():
    data = world().to_data()
    data["transitions"]["up"]["(1, 1)"] = {"(1, 2)": 1}
    assert "to each side" not in words(mx.from_data(data).value_iteration(1))


def test_cells_that_are_rows_and_columns_are_not_drawn_as_x_and_y():
    cells = [(i, j) for i in (1, 2) for j in (1, 2)]
    moves = {"down": {(i, j): {(2, j): 1} for i, j in cells}}
    moves["right"] = {(i, j): {(i, 2): 1} for i, j in cells}
    mdp = mx.from_data({"transitions": moves, "rewards": {(2, 2): 1}, "discount": "1/2"})
    assert grids(mdp.optimal_policy()) == []


def test_a_policy_is_a_grid_of_arrows():
    result = grids(world().optimal_policy())[-1]
    assert [cell[0].actions for cell in result.board.rows[2]] == [("up",), *[("left",)] * 3]


def test_policy_iteration_writes_its_equations_and_compares_each_rival():
    text = words(study().at(gamma="1/2").policy_iteration())
    assert "V^π₀(Mastery) = 3 + (1/2)V^π₀(Mastery)" in text
    assert re.search(r"Q\^π₀\(Mastery, Challenge\) = 5 \+ .*? better than V\^π₀\(Mastery\)", text)


def test_the_equations_of_each_region_are_written_out():
    assert "V(Mastery) = 5 + γ((1/5)V(Practice) + (4/5)V(Mastery))" in words(
        study().thresholds("gamma")
    )


def test_a_process_that_never_returns_is_worked_backwards():
    """Keep a coin's 0 or 4, or toss once more."""
    toss = {"last0": "1/2", "last4": "1/2"}
    keep = {s: {"end": 1} for s in ("first0", "first4", *toss)}
    data = {"transitions": {"keep": keep, "toss": {"first0": toss, "first4": toss}}, "discount": 1}
    mdp = mx.from_data(data | {"rewards": {"keep": {"first4": 4, "last4": 4}}})
    text = words(mdp.optimal_values())
    assert "V*(first0) = max(keep: 0, toss: (1/2)·0 + (1/2)·4) = max(0, 2) = 2" in text
    assert text.index("V*(last4) = 4") < text.index("V*(first0) = max")
    assert "Round" not in text
    assert "Round 1" in words(mdp.optimal_values(), method="policy-iteration")


def test_a_symmetric_gridworld_has_few_unknowns_and_its_policy_in_the_question():
    """The classic 4 × 4 grid under the random policy."""
    drawing = "-1 . . .\n. . . .\n. . . .\n. . . -1"
    answer = mx.gridworld(drawing, 1, living_reward=-1, reward_on="entering").values("uniform")
    question, solution = words(answer).split("Solution")
    assert "policy π takes each action of a state with the same probability" in question
    assert "By symmetry" in solution
    assert "closed class" not in solution
    assert false_claims(answer.explain()) == []


def test_a_threshold_is_derived_and_its_result_names_the_actions():
    steps = [("top", "left", "L", 1, 1), ("top", "right", "R", 1, 0)]
    steps += [("L", "back", "top", 1, 0), ("R", "back", "top", 1, 2)]
    text = words(mx.MarkovDecisionProcess(steps, discount="gamma").thresholds("gamma"))
    assert "V₁(top) = 1/(1 - γ²)" in text
    assert "V₂(top) = 2γ/(1 - γ²)" in text
    assert "γ = 1/2 = 0.5: in state top, take action left below it and right" in text
    steps += [("L", "slow", "top", 1, -1)]  # a second choice
    text = words(mx.MarkovDecisionProcess(steps, discount="gamma").thresholds("gamma"))
    assert "Q(top, right) - V(top) = γV(R) - V(top) = 2γ - 1" in text


def test_a_comparison_of_all_actions_needs_no_further_check():
    solution = study().at(gamma="1/2").optimal_policy().explain()
    assert Heading("Check") not in solution.blocks
    assert solution.blocks[-1].boxed


@needs_tex
def test_textbook_decisions_take_one_page():
    answers = [
        world().value_iteration(2),
        saver().finite_horizon_policy(3),
        world().optimal_policy(),
    ]
    assert list(map(pages, answers)) == [1, 1, 1]


@needs_tex
def test_grids_stay_within_the_margins():
    wide = mx.gridworld(". . . . . . . . . 1\n. # . . . . . . . -1", 0.9, slip=0.2)
    answers = [
        wide.optimal_q_values(),
        wide.value_iteration(9),
        world(slip="p").iterative_evaluation("uniform", 3),
    ]
    assert_compiles(*(answer.explain().latex() for answer in answers))


def test_a_stopping_problem_is_solved_and_put_into_its_optimality_equation():
    # By hand: the least concave majorant of the payoffs 0, 3, 1, 2, 5 is a line from 1 to 4.
    walk = mx.MarkovDecisionProcess(
        {
            "stop": {s: {"end": 1} for s in range(5)},
            "go": {s: {s - 1: "1/2", s + 1: "1/2"} for s in (1, 2, 3)},
        },
        {"stop": {1: 3, 2: 1, 3: 2, 4: 5}},
        discount=1,
    )
    text = str(walk.optimal_values().explain(method="verify", diagram=False))
    assert "V(2) = 3/2 + (1/2)·(13/3) = 11/3" in text
    assert "V(2) = max(stop: 1, go: (1/2)·3 + (1/2)·(13/3)) = max(1, 11/3) = 11/3" in text


def test_the_best_gain_and_its_bias_are_derived():
    # Working pays 3 and tires; resting pays 1 and refreshes. Taking turns earns 2.
    worker = mx.MarkovDecisionProcess(
        {"rest": [[1, 0], [1, 0]], "work": [[0, 1], [0, 1]]},
        {"rest": [1, 1], "work": [3, 0]},
        states=["fresh", "tired"],
    )
    text = str(worker.optimal_gain().explain(diagram=False))
    assert "g = (1/2)·3 + (1/2)·1 = 2" in text
    assert "u(tired) = 0" in text and "First equation" not in text
