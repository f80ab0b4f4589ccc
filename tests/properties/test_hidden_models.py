"""Hidden models, against sums and maxima over all paths."""

from itertools import pairwise, product

import sympy
from hypothesis import given

from tests.laws import formula, matrix_of
from tests.strategies import answered
from tests.strategies.course import hidden_chains, observations


def joint(model, seen):
    """The probability of each path together with the observations."""
    data, P, place = model.to_data(), matrix_of(model), model.states.index
    return {
        path: formula(data["initial"].get(path[0], "0"))
        * sympy.prod(P[place(s), place(t)] for s, t in pairwise(path))
        * sympy.prod(
            formula(data["emissions"][s].get(o, "0")) for s, o in zip(path, seen, strict=True)
        )
        for path in product(model.states, repeat=len(seen))
    }


@given(hidden_chains(), observations())
def test_sums_over_paths(model, seen):
    weights = joint(model, seen)
    assert model.likelihood(seen).value == sum(weights.values())
    smoothed = answered(model.smoothing, seen)
    forward, backward = model.trellis(seen), model.trellis(seen, "backward")
    for n, s in product(range(1, len(seen) + 1), model.states):
        through = sum(w for path, w in weights.items() if path[n - 1] == s)
        assert forward[n, s] * backward[n, s] == through == smoothed[n, s] * sum(weights.values())
        assert model.filtering(seen)[n, s] == model.smoothing(seen[:n])[n, s]


@given(hidden_chains(), observations())
def test_viterbi_finds_every_best_path(model, seen):
    found, weights = answered(model.viterbi, seen).value, joint(model, seen)
    best = [list(path) for path, w in weights.items() if w == max(weights.values())]
    assert found["probability"] == max(weights.values())
    assert [found["path"], *found.get("ties", [])] == best[:10]
    assert found.get("best paths", 1) == len(best)
