"""Eigenvalues, the spectral gap and the quasi-stationary distribution, in floats."""

from __future__ import annotations

import numpy as np

from markov_exact.algebra.scalars import Scalar
from markov_exact.algebra.values import Value
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.numeric.classes import class_masks, reachability, transient_mask
from markov_exact.numeric.floats import (
    ROUNDING,
    Array,
    amplified,
    array,
    labelled,
    number,
    picked,
    sized,
)

SCATTER = 3e-5  # rounding splits a triple eigenvalue by about this much


def spectrum(A: Array) -> Array:
    """By falling real part. Class by class, which keeps equal eigenvalues of two classes exact."""
    found = np.concatenate([np.linalg.eigvals(A[np.ix_(c, c)]) for c in class_masks(A)]) + 0j
    scale = np.abs(sized(A)).max() or 1
    # The mean of a cluster is accurate, although its members are not.
    clusters = reachability(np.abs(found[:, None] - found) < SCATTER * scale)
    means = np.array([found[cluster].mean() for cluster in clusters])
    amplified(1000 + np.abs(found - means).max() / ROUNDING / scale)
    means.imag[np.abs(means.imag) < 1e-12 * scale] = 0
    return np.asarray(means[np.lexsort((-means.imag, -np.round(means.real / scale, 9)))])


def eigenvalues(chain: Chain | ContinuousChain) -> Value:
    found = spectrum(array(chain.P if isinstance(chain, Chain) else chain.G)).tolist()
    if any(z.imag for z in found):
        return [{"real": z.real, "imaginary": z.imag} for z in found]
    return [z.real for z in found]


def characteristic_polynomial(chain: Chain, variable: Scalar) -> float:
    x, n = number(variable), len(chain.states)
    sized(np.array([(1 + abs(x)) ** n]))
    with np.errstate(divide="ignore"):  # a determinant may well be 0
        return float(np.linalg.det(x * np.eye(n) - array(chain.P)))


def spectral_gap(chain: Chain, absolute: bool) -> float:
    rest = spectrum(array(chain.P))[1:]
    return float(1 - max(np.abs(rest) if absolute else rest.real, default=0))


def quasi_stationary(chain: Chain) -> Value:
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
    distribution = np.zeros(len(Q))
    distribution[carrying] = vectors[:, order[0]].real
    return labelled(distribution / distribution.sum(), picked(chain.states, passing))
