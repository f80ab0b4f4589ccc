"""A wrong formula comes with a point at which it differs, and one that is easy to try."""

import pytest

import markov_exact as mx
from tests.marking.examples import gallery

# Now pays 1 and later 2γ², so they tie at γ = 1/√2.
DELAY = mx.MarkovDecisionProcess(
    [
        ("s", "now", "end", 1, 1),
        ("s", "later", "a", 1, 0),
        ("a", "go", "b", 1, 0),
        ("b", "go", "end", 1, 2),
    ],
    discount="gamma",
)
# Now pays 1 and later cγ².
PRIZE = mx.MarkovDecisionProcess(
    [
        ("s", "now", "end", 1, 1),
        ("s", "later", "a", 1, 0),
        ("a", "go", "b", 1, 0),
        ("b", "go", "end", 1, "c"),
    ],
    discount="gamma",
)
ROBOT = gallery("recycling_robot")


@pytest.mark.parametrize(
    ("answer", "attempt", "said"),
    [
        (
            DELAY.optimal_actions(),
            {"s": "now if γ <= 1/sqrt(2); later otherwise"},
            "At γ = √2/2, your entry s gives now in place of now, later.",
        ),
        (
            DELAY.optimal_values(start="s"),
            "1 if γ^2 < 1/2; 0 if γ^2 = 1/2; 2γ^2 otherwise",
            "At γ = √2/2, your answer gives 0 in place of 1.",
        ),
        (  # equal at 1/2, the simplest point of the piece
            DELAY.optimal_values(start="s"),
            "2γ if γ^2 < 1/2; 2γ^2 otherwise",
            "At γ = 2/3, your answer gives 4/3 in place of 1.",
        ),
        (  # recharging is worth 180/(19 - 9α)
            ROBOT.optimal_values(start="low"),
            "10",
            "At α = 1/2 and β = 1/4, your answer gives 10 in place of 360/29.",
        ),
        (ROBOT.optimal_values(start="low"), "max(10, 180/(19 - 9α))", "At α = 1/10 and β = 9/10"),
        (  # too thin a strip for any sample to fall in
            PRIZE.optimal_values(start="s"),
            "1 if cγ^2 < 1001/1000; cγ^2 otherwise",
            "your answer gives 1 in place of",
        ),
        (
            PRIZE.optimal_values(start="s"),
            "1 if cγ^2 < 1; 7 if cγ^2 = 1 and γ^2 = 1/2; cγ^2 otherwise",
            "At c = 2 and γ ≈ 0.707107, your answer gives 7 in place of 1.",
        ),
    ],
)
def test_a_wrong_answer_by_cases_has_a_witness(answer, attempt, said):
    verdict = answer.check(attempt)
    assert (verdict.status, verdict.is_working) == ("wrong", False)
    assert said in verdict.message


def test_a_wrong_region_is_told_from_ours_by_a_point():
    verdict = PRIZE.policy_regions("c,gamma").check("cγ < 1: now; cγ > 1: later")
    assert verdict.status == "wrong"
    assert "with γ²c < 1: only that one holds the point c = 2 and γ = 1/2." in verdict.message


@pytest.mark.parametrize(
    ("model", "attempt", "status"),
    [
        (PRIZE, "1 if c < 1/γ^2; cγ^2 otherwise", "exact"),
        (PRIZE, "1 if c < 1/γ; cγ^2 otherwise", "wrong"),
        (DELAY, "1 if 1/γ^2 > 2; 2γ^2 otherwise", "exact"),
        (DELAY, "1 if 1/γ^2 < 2; 2γ^2 otherwise", "wrong"),
    ],
)
def test_the_pole_of_a_condition_is_no_witness(model, attempt, status):
    assert model.optimal_values(start="s").check(attempt).status == status


# The worth of a low battery under waiting, recharging and searching.
LOW = "10, 180/(19 - 9α), 10(27α + 32β - 45αβ - 12)/(19 - 9α - 9β)"


@pytest.mark.parametrize(
    ("model", "start", "attempt", "status"),
    [
        (PRIZE, "s", "max(1, cγ²)", "exact"),
        (PRIZE, "s", "1 - min(0, 1 - max(0, c)γ²)", "exact"),
        (PRIZE, "s", "max(1, cγ², 1001cγ²/1000 - 1000)", "wrong"),
        (PRIZE, "s", "max(1, cγ², sqrt(γ))", "unreadable"),
        (ROBOT, "low", f"Max({LOW})", "exact"),
    ],
)
def test_a_maximum_in_two_symbols(model, start, attempt, status):
    assert model.optimal_values(start=start).check(attempt).status == status


def test_rounded_constants_are_tried_in_a_case_that_the_samples_miss():
    answer = ROBOT.optimal_values(start="low")
    assert not answer.check(f"max({LOW.replace('10,', '10.001,')})")
    assert not answer.check(f"max({LOW.replace('10,', '9.55,')})")
    third = PRIZE.optimal_values(start="s").at(c="7/3")
    assert third.check("max(1, 2.33γ²)").status == "rounded"
    assert not third.check("max(1, 2.35γ²)")
