"""Agreement with PyDTMC, in floats. It pins an old NumPy, so it needs its own environment."""

import numpy as np
import pytest

import markov_exact as mx
from tests.peers.examples import SHAPES, chain

pydtmc = pytest.importorskip("pydtmc")


def seeds(*shapes):
    return pytest.mark.parametrize("seed", [k for k in range(32) if SHAPES[k % 4] in shapes])


def both(seed):
    P, _ = chain(seed)
    return mx.MarkovChain(P), pydtmc.MarkovChain(np.array(P, float), [*map(str, range(len(P)))])


def assert_close(answer, theirs):
    np.testing.assert_allclose(answer.to_numpy(), theirs, atol=1e-8)


@seeds(*SHAPES)
def test_structure(seed):
    ours, theirs = both(seed)
    assert sorted(ours.classes().to_data()) == sorted(theirs.communicating_classes)
    assert ours.transient_states().to_data() == sorted(theirs.transient_states)
    assert bool(ours.is_ergodic()) == theirs.is_ergodic
    assert bool(ours.is_absorbing()) == theirs.is_absorbing


@seeds(*SHAPES)
def test_hitting_probabilities(seed):
    ours, theirs = both(seed)
    assert_close(ours.hitting_probability([1, 3]), theirs.hitting_probabilities([1, 3]))


@seeds(*SHAPES)
def test_hitting_times(seed):
    ours, theirs = both(seed)
    assert_close(ours.hitting_time([1, 3]), theirs.hitting_times([1, 3]))


@seeds("absorbing")
def test_absorption(seed):
    ours, theirs = both(seed)
    assert_close(ours.fundamental(), theirs.fundamental_matrix)
    assert_close(ours.absorption_time(), theirs.mean_absorption_times())


@seeds("irreducible", "periodic")
def test_long_run(seed):
    ours, theirs = both(seed)
    assert_close(ours.stationary(), theirs.pi[0])
    assert_close(ours.entropy_rate("e"), theirs.entropy_rate)
    assert bool(ours.is_reversible()) == theirs.is_reversible


@seeds("irreducible")
def test_passage_and_convergence(seed):
    ours, theirs = both(seed)
    assert_close(ours.mean_first_passage(), theirs.mean_first_passage_times_to())
    assert_close(ours.mean_return_time(), theirs.mean_recurrence_times())
    assert_close(ours.spectral_gap(), theirs.spectral_gap)
