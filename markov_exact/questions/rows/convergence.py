"""The table's rows for eigenvalues, mixing and entropy."""

from __future__ import annotations

from markov_exact.algebra.scalars import Rational
from markov_exact.models.chains import Chain
from markov_exact.questions.chain_parameters import ABSOLUTE, BASE, EPSILON, LAST_STEP, X
from markov_exact.questions.parameters import START
from markov_exact.questions.quantity import Quantity

ROWS = (
    Quantity(
        "characteristic_polynomial",
        Chain,
        "Characteristic polynomial",
        "It is det(xI - P), whose leading coefficient is 1.",
        "spectrum.characteristic_polynomial",
        lambda work: work.value,
        "spectrum.characteristic_polynomial",
        (X,),
    ),
    Quantity(
        "eigenvalues",
        Chain,
        "Eigenvalues",
        "Each as often as it is repeated; by falling real part, where the assumptions settle that.",
        "spectrum.eigenvalues",
        lambda work: work.value,
        "spectrum.eigenvalues",
        descending=True,
    ),
    Quantity(
        "spectral_gap",
        Chain,
        "Spectral gap",
        "It is 1 less the largest modulus among the eigenvalues that remain without one 1.",
        "spectrum.spectral_gap",
        lambda work: work.gap,
        "spectrum.spectral_gap",
        (ABSOLUTE,),
    ),
    Quantity(
        "total_variation",
        Chain,
        "Distance from the stationary law",
        "At each step, half the sum of the gaps to π; from the start, or else the worst state.",
        "mixing.total_variation",
        lambda work: work.d,
        "mixing.total_variation",
        (LAST_STEP, START.optional()),
    ),
    Quantity(
        "mixing_time",
        Chain,
        "Mixing time",
        "The first step at which the total-variation distance is at most ε, by default 1/4.",
        "mixing.mixing_time",
        lambda work: Rational(work.time),
        "mixing.mixing_time",
        (EPSILON.optional("1/4"), START.optional()),
    ),
    Quantity(
        "dobrushin",
        Chain,
        "Dobrushin's coefficient",
        "The largest total-variation distance between two rows: 0 if they are all the same.",
        "mixing.dobrushin",
        lambda work: work.coefficient,
        "mixing.dobrushin",
    ),
    Quantity(
        "entropy_rate",
        Chain,
        "Entropy rate",
        "The mean entropy of a step of the stationary chain, by default in bits.",
        "entropy.entropy_rate",
        lambda work: work.rate,
        "entropy.entropy_rate",
        (BASE,),
    ),
    Quantity(
        "quasi_stationary",
        Chain,
        "Quasi-stationary distribution",
        "The law on the transient states that a step leaves unchanged, given no absorption.",
        "spectrum.quasi_stationary",
        lambda work: work.law,
        "spectrum.quasi_stationary",
    ),
)
