"""A distribution that is given by its proportions."""

import pytest

import markov_exact as mx
from tests.marking.examples import OZ, TWO, gallery
from tests.marking.test_careless_answers import NUMBERED, WEATHER

THIRDS = mx.MarkovChain("1/4 3/4; 1/4 3/4")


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
        (THIRDS, "0.33:1", "exact"),
        (OZ, "2:1:2", "exact"),
        (TWO, "q:p", "exact"),
        (TWO, "p:q", "wrong"),
    ],
)
def test_a_ratio_is_scaled(chain, attempt, status):
    assert chain.stationary().check(attempt).status == status


def test_only_a_distribution_may_be_a_ratio():
    assert not WEATHER.mean_return_time().check("1:4")


def test_a_letter_may_be_defined_after_a_comma():
    lost = gallery("busy_lines").stationary(state=3)
    assert lost.check("(ρ^3/6)/(1 + ρ + ρ^2/2 + ρ^3/6), ρ = λ/μ").status == "exact"
    assert lost.check("(ρ^3/6)/(1 + ρ + ρ^2/2 + ρ^3/6), ρ = μ/λ").status == "wrong"
