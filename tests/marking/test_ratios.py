"""A distribution that is given by its proportions."""

import pytest

import markov_exact as mx
from tests.marking.examples import OZ, TWO, gallery
from tests.marking.test_careless_answers import NUMBERED, WEATHER

THIRDS = mx.MarkovChain("1/4 3/4; 1/4 3/4")
SEVENTHS = mx.MarkovChain("0.7 0.3; 0.4 0.6")  # π = (4/7, 3/7)


@pytest.mark.parametrize(
    ("chain", "attempt", "status"),
    [
        (WEATHER, "4:1", "exact"),
        (WEATHER, "π_rain : π_sun = 2 : 8", "exact"),
        (WEATHER, "π ∝ (4, 1)", "exact"),
        (WEATHER, "in the ratio 1:0.25", "exact"),
        (WEATHER, "1:4", "wrong"),
        (WEATHER, "3.99:1", "wrong"),
        (WEATHER, "4, 1", "wrong"),
        (WEATHER, "0:0", "unreadable"),
        (WEATHER, "4:1:2", "unreadable"),
        (NUMBERED, "4:1", "exact"),
        (NUMBERED, "1: 0.25", "wrong"),
        (THIRDS, "0.33:1", "rounded"),
        (SEVENTHS, "57:43", "rounded"),
        (SEVENTHS, "0.6:0.4", "rounded"),
        (SEVENTHS, "58:42", "wrong"),
        (SEVENTHS, "13:10", "wrong"),
        (WEATHER, "π_sun ∝ 4", "unreadable"),
        (WEATHER, "∝", "unreadable"),
        (WEATHER, "π ∝ (4, 1), so π = (4/5, 1/5)", "exact"),
        (OZ, "2:1:2", "exact"),
        (TWO, "q:p", "exact"),
        (TWO, "p:q", "wrong"),
    ],
)
def test_a_ratio_is_scaled(chain, attempt, status):
    assert chain.stationary().check(attempt).status == status


def test_only_a_distribution_may_be_a_ratio():
    assert not WEATHER.mean_return_time().check("1:4")
    assert WEATHER.limit().check("∝ [4 1; 4 1]").status == "unreadable"


def test_a_letter_may_be_defined_after_a_comma():
    lost = gallery("busy_lines").stationary(state=3)
    assert lost.check("(ρ^3/6)/(1 + ρ + ρ^2/2 + ρ^3/6), ρ = λ/μ").status == "exact"
    assert lost.check("(ρ^3/6)/(1 + ρ + ρ^2/2 + ρ^3/6), ρ = μ/λ").status == "wrong"


@pytest.mark.parametrize(("attempt", "is_right"), [("0.62:0.38", True), ("2:1", False)])
def test_a_ratio_of_roots(attempt, is_right):
    # The left eigenvector of [1 1; 1 0] is (φ, 1).
    chain = mx.MarkovChain("1/4 1/4 1/2; 1/4 0 3/4; 0 0 1")
    assert bool(chain.quasi_stationary().check(attempt)) == is_right
