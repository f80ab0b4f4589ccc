"""How long the chain stays among its transient states, and where it goes from there."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.errors import QuestionError
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.theory.derived_chains import jump_chain
from markov_exact.topics.hitting.theory import HittingTime, continuous_hitting_time
from markov_exact.topics.structure.theory import CanonicalForm, canonical_form


def _with_transient_states(chain: Chain) -> CanonicalForm:
    form = canonical_form(chain)
    if not form.Q.labels:
        raise QuestionError(
            "The chain has no transient states, so nothing is ever absorbed. For the way to a "
            "given state, ask for `hitting_time` or `hitting_probability`."
        )
    return form


@dataclass(frozen=True)
class Fundamental:
    form: CanonicalForm
    N: Matrix


def fundamental(chain: Chain) -> Fundamental:
    """N = (I - Q)⁻¹. N[s, t] is the mean number of visits to t from s, counting time 0."""
    form = _with_transient_states(chain)
    return Fundamental(form, form.N)


@dataclass(frozen=True)
class Absorption:
    form: CanonicalForm
    R: Matrix  # with one column for each closed class
    B: Matrix


def absorption(chain: Chain) -> Absorption:
    """B = N R. B[s, c] is the probability of ending in the closed class c from s."""
    form = _with_transient_states(chain)
    R = form.R @ form.classification.membership
    return Absorption(form, R, solve(IdentityMinus(form.Q), R))


@dataclass(frozen=True)
class AbsorptionTime:
    form: CanonicalForm
    t: Vector


def absorption_time(chain: Chain) -> AbsorptionTime:
    """t = N 1, the mean number of steps until a closed class is entered."""
    form = _with_transient_states(chain)
    return AbsorptionTime(form, solve(IdentityMinus(form.Q), Vector.constant(form.Q.labels, ONE)))


@dataclass(frozen=True)
class AbsorptionVariance(AbsorptionTime):
    Nt: Vector
    variance: Vector


def absorption_time_variance(chain: Chain) -> AbsorptionVariance:
    time = absorption_time(chain)
    Nt = solve(IdentityMinus(time.form.Q), time.t)
    return AbsorptionVariance(time.form, time.t, Nt, variance_from(time.t, Nt))


def variance_from(t: Vector, Nt: Vector) -> Vector:
    """(2N - I) t - t², with t squared entry by entry."""
    return Nt * 2 - t - t.map(lambda x: x**2)


def continuous_absorption_time(chain: ContinuousChain) -> HittingTime:
    """The mean time until a closed class is entered."""
    form = _with_transient_states(jump_chain(chain))
    return continuous_hitting_time(chain, form.classification.recurrent)
