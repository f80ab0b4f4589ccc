"""Small made-up and textbook models for the tests of pictures, and ways to read a figure."""

import numpy as np

import markov_exact as mx

ODD_NAMES = ["50%", "a_b", "R&D", "$x$", r"\input{x}", "<b>", '"q"', r"\N", "Übung", "_x", "&lt;"]


def walk(n, up="1/2", down="1/2"):
    inner = {i: {i - 1: down, i + 1: up} for i in range(1, n)}
    return mx.MarkovChain({0: {0: 1}, **inner, n: {n: 1}})


def grid(n):
    def moves(r, c):
        near = [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
        near = [(a, b) for a, b in near if 0 <= a < n and 0 <= b < n]
        return {f"r{a}c{b}": f"1/{len(near)}" for a, b in near}

    return mx.MarkovChain({f"r{r}c{c}": moves(r, c) for r in range(n) for c in range(n)})


def complete(n):
    return mx.MarkovChain([[f"1/{n}"] * n] * n)


OZ = mx.MarkovChain([["1/2", "1/4", "1/4"], ["1/2", 0, "1/2"], ["1/4", "1/4", "1/2"]], list("RNS"))
FROG = mx.MarkovChain([["1 - p", "p"], ["q", "1 - q"]], ["east", "west"])
ODD = mx.MarkovChain(
    {s: {s: "1/3", t: "2/3"} for s, t in zip(ODD_NAMES, ODD_NAMES[1:] + ODD_NAMES[:1], strict=True)}
)
_FLIPS = {"a": "bc", "b": "de", "c": "fg", "d": "b1", "e": "23", "f": "45", "g": "c6"}
DIE = mx.MarkovChain(
    {s: {heads: "p", tails: "1 - p"} for s, (heads, tails) in _FLIPS.items()}
    | {face: {face: 1} for face in "123456"}
)
SHOP = mx.from_data(
    {
        "states": ["low", "high"],
        "actions": ["wait", "invest"],
        "transitions": {"wait": [[1, 0], [0, 1]], "invest": {"low": {"high": 1}}},
        "rewards": {"wait": {"low": 1, "high": 3}, "invest": {"low": -1}},
        "discount": "gamma",
    }
)
MACHINE = mx.from_data({"states": ["up", "down"], "rates": [[-2, 2], [3, -3]]})
WEB = mx.from_data({"links": {"a": ["b", "c"], "b": ["c"], "c": ["a"], "d": []}})
COINS = mx.from_data(
    {
        "states": ["fair", "bent"],
        "transitions": [["9/10", "1/10"], ["1/5", "4/5"]],
        "emissions": {"fair": {"H": "1/2", "T": "1/2"}, "bent": {"H": "3/4", "T": "1/4"}},
        "initial": ["2/3", "1/3"],
    }
)


def lines(axes):
    """The points of each named line."""
    named = {line.get_label(): line.get_xydata() for line in axes.lines}
    return {
        name: points[np.isfinite(points).all(axis=1)].T
        for name, points in named.items()
        if not name.startswith("_child")
    }


def texts(items):
    return [text.get_text() for text in items]
