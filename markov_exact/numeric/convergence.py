"""Eigenvalues, mixing and entropy, in floats."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import entr

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.models.chains import Chain
from markov_exact.numeric.chains import law_by_linear_system, stochastic_power
from markov_exact.numeric.floats import (
    ROUNDING,
    Array,
    Inconclusive,
    amplified,
    array,
    labelled,
    number,
    picked,
    sized,
)
from markov_exact.numeric.structure import class_masks, reachability, transient_mask

MOST_STEPS = 100_000
SCATTER = 3e-5  # rounding splits a triple eigenvalue by about this much


def spectrum(A: Array) -> Array:
    """By falling real part. Class by class, which keeps equal eigenvalues of two classes exact."""
    found = np.concatenate([np.linalg.eigvals(A[np.ix_(c, c)]) for c in class_masks(A)]) + 0j
    scale = np.abs(sized(A)).max() or 1
    # The mean of a cluster is accurate, although its members are not.
    _, cluster = connected_components(np.abs(found[:, None] - found) < SCATTER * scale)
    means = np.array([found[cluster == k].mean() for k in cluster])
    amplified(1000 + np.abs(found - means).max() / ROUNDING / scale)
    means.imag[np.abs(means.imag) < 1e-12 * scale] = 0
    return np.asarray(means[np.lexsort((-means.imag, -np.round(means.real / scale, 9)))])


def listed_spectrum(A: Array) -> Any:
    found = spectrum(A).tolist()
    if any(z.imag for z in found):
        return [{"real": z.real, "imaginary": z.imag} for z in found]
    return [z.real for z in found]


def eigenvalues(chain: Chain) -> Any:
    return listed_spectrum(array(chain.P))


def characteristic_polynomial(chain: Chain, variable: Scalar) -> float:
    x, n = number(variable), len(chain.states)
    sized(np.array([(1 + abs(x)) ** n]))
    with np.errstate(divide="ignore"):  # a determinant may well be 0
        return float(np.linalg.det(x * np.eye(n) - array(chain.P)))


def spectral_gap(chain: Chain, absolute: bool) -> float:
    rest = spectrum(array(chain.P))[1:]
    return float(1 - max(np.abs(rest) if absolute else rest.real, default=0))


def _distance(laws: Array, pi: Array) -> float:
    """The most that a law gives to any event beyond what π does."""
    return float(np.maximum(sized(laws) - pi, 0).sum(axis=-1).max())


def _first_laws(chain: Chain, start: Vector | None) -> Array:
    return np.eye(len(chain.states)) if start is None else array(start)


def total_variation(chain: Chain, steps: int, start: Vector | None) -> Any:
    P, laws = array(chain.P), _first_laws(chain, start)
    pi = law_by_linear_system(P)
    return {n: _distance(laws @ stochastic_power(P, n), pi) for n in range(steps + 1)}


def mixing_time(chain: Chain, epsilon: Scalar, start: Vector | None) -> float:
    """Step by step. A distance within rounding of ε is taken to be ε."""
    P, laws, bound = array(chain.P), _first_laws(chain, start), number(epsilon)
    pi = law_by_linear_system(P)
    for n in range(MOST_STEPS // len(P) if bound > 1e-9 else 0):
        if _distance(laws, pi) <= bound + ROUNDING:
            return float(n)
        laws = laws @ P
    raise Inconclusive("it takes too many steps, or too small a distance, to follow in floats")


def dobrushin(chain: Chain) -> float:
    """1 less the least overlap of two rows."""
    P = sized(array(chain.P))
    return float(1 - min(np.minimum(row, P).sum(axis=1).min() for row in P))


def entropy_rate(chain: Chain, base: Scalar) -> float:
    """H(X₀, X₁) - H(X₀) in the stationary chain."""
    P = sized(array(chain.P))
    pi = np.maximum(law_by_linear_system(P), 0)
    amplified(100)  # x log x is steep near 0
    return float((entr(pi[:, None] * P).sum() - entr(pi).sum()) / np.log(number(base)))


def quasi_stationary(chain: Chain) -> Any:
    """LAPACK's leading eigenvector, from the class that most outlasts all those after it."""
    P = array(chain.P)
    passing = transient_mask(P)
    Q = P[np.ix_(passing, passing)]
    reach, rates = reachability(Q), np.zeros(len(Q))
    for members in class_masks(Q):
        rates[members] = np.abs(np.linalg.eigvals(Q[np.ix_(members, members)])).max()
    later = np.where(reach & ~reach.T, rates, 0).max(axis=1)
    carrying = reach[np.argmax(rates - later)]
    values, vectors = np.linalg.eig(Q[np.ix_(carrying, carrying)].T)
    order = np.argsort(-values.real)
    amplified(100 / np.abs(values[order[1:]] - values[order[0]]).min(initial=1))
    law = np.zeros(len(Q))
    law[carrying] = vectors[:, order[0]].real
    return labelled(law / law.sum(), picked(chain.states, passing))
