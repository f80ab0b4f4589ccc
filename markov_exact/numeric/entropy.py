"""The entropy rate, in floats."""

from __future__ import annotations

import numpy as np
from scipy.special import entr

from markov_exact.algebra.scalars import Scalar
from markov_exact.models.chains import Chain
from markov_exact.numeric.chains import law_by_linear_system
from markov_exact.numeric.floats import (
    amplified,
    array,
    number,
    sized,
)


def entropy_rate(chain: Chain, base: Scalar) -> float:
    """H(X₀, X₁) - H(X₀) in the stationary chain."""
    P = sized(array(chain.P))
    pi = np.maximum(law_by_linear_system(P), 0)
    amplified(100)  # x log x is steep near 0
    return float((entr(pi[:, None] * P).sum() - entr(pi).sum()) / np.log(number(base)))
