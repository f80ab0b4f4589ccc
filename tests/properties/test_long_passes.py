"""Many steps and many eigenvalues, against plain fractions and LAPACK."""

import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

import markov_exact as mx
from markov_exact.errors import LimitError


def made_up(size, successors, digits, seed=1):
    """A ring with chords, as an array of fractions."""
    rng, P = random.Random(seed), np.full((size, size), Fraction(0))
    for s in range(size):
        for t in [(s + 1) % size, *rng.sample(range(size), successors)]:
            P[s, t] = Fraction(rng.randint(1, 10**digits))
    return P / P.sum(axis=1, keepdims=True)


def fractions(answer):
    return np.array([[Fraction(x.p, x.q) for x in row] for row in answer.value.tolist()])


@pytest.mark.parametrize(("successors", "digits"), [(1, 1), (7, 1), (2, 30)])
def test_the_passes_of_a_hidden_model(successors, digits):
    P, seen = made_up(7, successors, digits), [0, 1, 1, 0, 2, 0, 1, 2, 2, 0, 0, 1]
    E = np.array([[Fraction(k, 3 + s) for k in (s, 1, 2)] for s in range(7)])
    model = mx.HiddenMarkovModel(P.tolist(), E.tolist(), "uniform")
    alpha, beta = [E[:, seen[0]] / 7], [np.full(7, Fraction(1))]
    for early, late in zip(seen[1:], seen[:0:-1], strict=True):
        alpha.append(alpha[-1] @ P * E[:, early])
        beta.insert(0, P @ (E[:, late] * beta[0]))
    alpha, beta = np.array(alpha), np.array(beta)
    assert model.likelihood(seen) == alpha[-1].sum()
    assert (fractions(model.trellis(seen, "forward")) == alpha).all()
    assert (fractions(model.trellis(seen, "backward")) == beta).all()
    assert (fractions(model.filtering(seen)) == alpha / alpha.sum(axis=1)[:, None]).all()
    assert (fractions(model.smoothing(seen)) == alpha * beta / alpha[-1].sum()).all()


def test_smoothing_where_only_one_observation_brings_in_a_symbol():
    """The states never change, so every row is the posterior: p/4 against 1/64."""
    E = [["1/2", "p", "1/2 - p"], ["1/4", "1/4", "1/2"]]
    found = mx.HiddenMarkovModel([[1, 0], [0, 1]], E, ["1/2", "1/2"]).smoothing([0, 1, 0]).value
    p = sympy.Symbol("p")
    assert [sympy.cancel(x - 16 * p / (16 * p + 1)) for x in found[:, 0]] == [0, 0, 0]


@pytest.mark.parametrize(("successors", "digits"), [(1, 1), (6, 1), (2, 30)])
def test_total_variation_from_the_worst_start(successors, digits):
    P = made_up(6, successors, digits)
    chain = mx.MarkovChain(P.tolist())
    pi = fractions(chain.stationary()).ravel()
    assert (pi @ P == pi).all()
    powers = (np.linalg.matrix_power(P, n) for n in range(9))
    assert chain.total_variation(8) == [abs(M - pi).sum(axis=1).max() / 2 for M in powers]


def test_the_order_of_many_eigenvalues():
    P = made_up(40, 2, 1)
    chain, known = mx.MarkovChain(P.tolist()), np.linalg.eigvals(P.astype(float))
    known = sorted(known, key=lambda z: (-round(z.real, 9), -z.imag))
    found = chain.eigenvalues().result.value
    assert [complex(float(x["real"]), float(x["imaginary"])) for x in found] == pytest.approx(known)
    assert float(chain.spectral_gap()) == pytest.approx(1 - max(map(abs, known[1:])))


def test_eigenvalues_that_round_alike_are_still_in_order():
    """Two blocks with the eigenvalues c·x for x³ = 1/2, where c is 1 and just below 1."""
    c = 1 - Fraction(1, 10**40)
    P = {"end": {"end": 1}}
    for name, k in (("a", c), ("b", 1)):
        for i, p in enumerate([k, k, k * Fraction(1, 2)]):
            P[f"{name}{i}"] = {f"{name}{(i + 1) % 3}": p, "end": 1 - p}
    real = [sympy.N(x["real"], 60) for x in mx.MarkovChain(P).eigenvalues().value]
    assert real[0] > real[1] > real[2] > real[3] == real[4] > real[5] == real[6]


def test_what_is_too_long_is_refused():
    hidden = mx.HiddenMarkovModel(made_up(20, 2, 3).tolist(), [["1/3", "2/3"]] * 20, "uniform")
    for ask in (hidden.likelihood, hidden.smoothing, hidden.viterbi):
        with pytest.raises(LimitError, match="observations"):
            ask([0, 1] * 50_000)
