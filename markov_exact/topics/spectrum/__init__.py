"""Eigenvalues, and what they say."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.chain_parameters import ABSOLUTE, X
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.spectrum import explain, floats, mistakes, plots, theory
else:
    explain, floats, mistakes, plots, theory = on_demand(
        __name__, "explain floats mistakes plots theory"
    )

CHARACTERISTIC_POLYNOMIAL: Quantity[theory.Characteristic] = Quantity(
    name="characteristic_polynomial",
    kind=Chain,
    title="Characteristic polynomial",
    convention="It is det(xI - P), whose leading coefficient is 1.",
    parameters=(X,),
    exact=theory.characteristic_polynomial,
    value=lambda work: work.value,
    floats=floats.characteristic_polynomial,
    explain=explain.characteristic_polynomial,
    steps=mistakes.characteristic_polynomial,
    plot=plots.characteristic_polynomial,
)

EIGENVALUES: Quantity[theory.Spectrum] = Quantity(
    name="eigenvalues",
    kind=Chain,
    title="Eigenvalues",
    convention="Each as often as it is repeated; by falling real part, where the assumptions "
    "settle that.",
    exact=theory.eigenvalues,
    value=lambda work: work.value,
    floats=floats.eigenvalues,
    explain=explain.eigenvalues,
    steps=mistakes.eigenvalues,
    plot=plots.eigenvalues,
    descending=True,
)

SPECTRAL_GAP: Quantity[theory.SpectralGap] = Quantity(
    name="spectral_gap",
    kind=Chain,
    title="Spectral gap",
    convention="It is 1 less the largest modulus among the eigenvalues that remain without one 1.",
    parameters=(ABSOLUTE,),
    exact=theory.spectral_gap,
    value=lambda work: work.gap,
    floats=floats.spectral_gap,
    explain=explain.spectral_gap,
    steps=mistakes.spectral_gap,
    plot=plots.spectral_gap,
)

QUASI_STATIONARY: Quantity[theory.QuasiStationary] = Quantity(
    name="quasi_stationary",
    kind=Chain,
    title="Quasi-stationary distribution",
    convention="The distribution on the transient states that a step leaves unchanged, given no "
    "absorption.",
    entries=Entries(("state",), "the quasi-stationary probability of {state}", adds=True),
    exact=theory.quasi_stationary,
    value=lambda work: work.distribution,
    floats=floats.quasi_stationary,
    explain=explain.quasi_stationary,
    steps=mistakes.quasi_stationary,
    measure="probability",
)

CONTINUOUS_EIGENVALUES = replace(
    EIGENVALUES,
    kind=ContinuousChain,
    convention="Those of the generator, listed as for a Markov chain.",
)
