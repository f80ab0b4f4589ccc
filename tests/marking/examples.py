"""Small models whose answers are in print, or easy to work out by hand."""

from pathlib import Path

import markov_exact as mx


def gallery(name):
    return mx.load(Path(__file__).parents[2] / "worked_examples" / "gallery" / f"{name}.yaml")


# Kemeny and Snell's Land of Oz, whose stationary distribution is (2/5, 1/5, 2/5).
OZ = mx.MarkovChain("[1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2]", states=["R", "N", "S"])
TWO = mx.MarkovChain([["1 - p", "p"], ["q", "1 - q"]], states=["sun", "rain"])
# Made up. N = [30 20; 10 35]/17 and B = [8/17 9/17; 11/34 23/34].
LEAKY = mx.MarkovChain("[.3 .4 .2 .1; .2 .4 .1 .3; 0 0 1 0; 0 0 0 1]", states=list("abcd"))
# Made up. The closed classes {a, b} and {d} have the distributions (3/7, 4/7) and (1).
SPLIT = mx.MarkovChain("[1/3 2/3 0 0; 1/2 1/2 0 0; 1/4 0 1/4 1/2; 0 0 0 1]", states=list("abcd"))
# The forest of pymdptoolbox.
FOREST = mx.MarkovDecisionProcess(
    {"wait": "[.1 .9 0; .1 0 .9; .1 0 .9]", "cut": "[1 0 0; 1 0 0; 1 0 0]"},
    rewards={"wait": [0, 0, 4], "cut": [0, 1, 2]},
    discount="0.96",
)
# The student of David Silver's second lecture.
STUDENT = mx.MarkovDecisionProcess(
    {
        "facebook": {"FB": {"FB": 1}, "C1": {"FB": 1}},
        "quit": {"FB": {"C1": 1}},
        "study": {"C1": {"C2": 1}, "C2": {"C3": 1}, "C3": {"Sleep": 1}},
        "sleep": {"C2": {"Sleep": 1}},
        "pub": {"C3": {"C1": 0.2, "C2": 0.4, "C3": 0.4}},
    },
    rewards={
        "facebook": {"FB": -1, "C1": -1},
        "study": {"C1": -2, "C2": -2, "C3": 10},
        "pub": {"C3": 1},
    },
    states=["FB", "C1", "C2", "C3", "Sleep"],
    discount=1,
)
# Sutton and Barto's two loops: left is worth 1/(1 - γ²) and right 2γ/(1 - γ²).
LOOPS = mx.MarkovDecisionProcess(
    {
        "left": {"top": {"L": 1}},
        "right": {"top": {"R": 1}},
        "back": {"L": {"top": 1}, "R": {"top": 1}},
    },
    rewards={"left": {"top": 1}, "back": {"R": 2}},
    states=["top", "L", "R"],
    discount="gamma",
)
