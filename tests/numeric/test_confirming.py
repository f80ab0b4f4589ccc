"""Where floats only confirm an exact answer, they must notice what it leaves out."""

from dataclasses import replace

import pytest

import markov_exact as mx
from markov_exact.algebra.domains import Interval
from markov_exact.algebra.scalars import Rational
from markov_exact.notation.cases import Span
from markov_exact.questions.cross_check import cross_check


def one_choice(reward, *assume):
    """One step, in which `a` pays 0 and `b` this reward: the thresholds are its roots."""
    end = {"s": {"end": 1}}
    model = {"states": ["s", "end"], "actions": ["a", "b"], "transitions": {"a": end, "b": end}}
    rewards = {"b": {"s": reward}}
    return mx.from_data(model | {"rewards": rewards, "discount": "1/2", "assume": list(assume)})


def status(answer, value):
    return cross_check(replace(answer.result, value=value)).status


HIDDEN = {
    "beside an end": one_choice("x - 99999/100000", "0 < x < 1"),
    "a narrow piece": one_choice("(x - 0.6101)(0.6102 - x)", "0 < x < 1"),
    "far out": one_choice("x - 5000"),
    "far out and narrow": one_choice("(x + 70)(-70.01 - x)"),
}


@pytest.mark.parametrize("mdp", HIDDEN.values(), ids=HIDDEN)
def test_a_missing_threshold_or_region(mdp):
    points, regions = mdp.thresholds("x"), mdp.policy_regions("x")
    assert points.cross_check() and regions.cross_check()
    assert status(points, []) == status(points, points.result.value[1:]) == "disagrees"
    pieces = regions.result.value
    for left_out in pieces:
        assert status(regions, {k: x for k, x in pieces.items() if k != left_out}) == "disagrees"
    first, *_, last = pieces
    whole = Span("x", Interval(first.interval.low, last.interval.high))
    assert status(regions, {whole: pieces[first]}) == "disagrees"


@pytest.mark.parametrize("point", ["1/2", "0.61"])
def test_a_missing_tie_is_not_confirmed(point):
    touching = one_choice(f"-(x - {point})^2", "0 < x < 1").thresholds("x")
    assert touching.cross_check() and status(touching, []) == "inconclusive"


def test_a_threshold_that_is_slightly_off_or_none():
    points = one_choice("x - 1/3", "0 < x < 1").thresholds("x")
    for wrong in ([Rational(33334, 10**5)], [Rational(1, 3), Rational(1, 2)]):
        assert status(points, wrong) == "disagrees"


def test_a_blackwell_policy_that_misses_the_last_threshold():
    # Taking 10⁸ at once beats 1 for ever at every discount below 1 - 10⁻⁸.
    moves = {"take": {"s": {"end": 1}}, "stay": {"s": {"s": 1}}}
    rewards = {"take": {"s": 10**8}, "stay": {"s": 1}}
    mdp = mx.MarkovDecisionProcess(moves, rewards, "gamma", states=["s", "end"])
    policy = mdp.blackwell_policy()
    assert policy.cross_check() and status(policy, {"s": "take"}) == "disagrees"


def test_a_best_parameter_that_is_only_a_lower_peak():
    # The peaks are 0 at 1/4, and about 1.3e-7 near 0.6101, which is above 0 for a width of 0.002.
    mdp = one_choice("-(x - 1/4)^2 ((x - 0.6101)^2 - 10^-6)", "0 < x < 1")
    best = mdp.best_parameter("x", "s", "b")
    assert best.cross_check()
    assert status(best, {"x": Rational(1, 4), "return": Rational(0)}) == "disagrees"


def test_the_caption_says_what_was_checked_and_writes_symbols_as_answers_do():
    mdp = one_choice("x - 1/3", "0 < x < 1")
    for answer in (mdp.thresholds("x"), mdp.policy_regions("x"), mdp.best_parameter("x", "s", "b")):
        assert "no proof" in answer.cross_check().caption
    values = mx.MarkovRewardProcess([[1]], [1], "gamma").values()
    assert values.cross_check().caption.startswith("At γ = ")
