"""Continuous time. Where the chain goes is a matter of its jump chain; only the clock differs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from markov_exact.algebra.closed_forms.modes import Clock
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.errors import QuestionError
from markov_exact.models.base import State
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.notation.printing import show
from markov_exact.theory import absorption as discrete_absorption
from markov_exact.theory import hitting, stationary, structure
from markov_exact.theory.deciding import maximum, which_is_larger
from markov_exact.theory.evolution import ClosedEvolution, ClosedPower
from markov_exact.theory.expansion import expand_matrix, expand_row
from markov_exact.theory.long_run import LongRun, mixture
from markov_exact.theory.new_chains import derived
from markov_exact.theory.spectrum import Spectrum, ordered_spectrum
from markov_exact.theory.stationary import StationaryLaws


def jump_chain(chain: ContinuousChain) -> Chain:
    """The states in the order visited: rates divided by their sum. A state never left stays put."""
    G = chain.G
    rows = {s: {t: x / -G[s, s] for t, x in row.items()} for s, row in chain.rates.rows()}
    return derived(chain, Matrix({s: row or {s: ONE} for s, row in rows.items()}))


def _of_jumps(exact: Callable[..., Any]) -> Callable[..., Any]:
    """A function of a discrete chain, as one of the jump chain."""
    return lambda chain, **args: exact(jump_chain(chain), **args)


classify = _of_jumps(structure.classify)
detailed_balance = _of_jumps(stationary.detailed_balance)
absorption = _of_jumps(discrete_absorption.absorption)
hitting_probability = _of_jumps(hitting.hitting_probability)


def holding_times(chain: ContinuousChain) -> Vector:
    """The mean length of a stay in each state that is ever left."""
    return Vector({s: -1 / chain.G[s, s] for s in chain.states if chain.G[s, s]})


def transition_at(chain: ContinuousChain, time: Scalar) -> ClosedPower:
    """P(t) = exp(Gt)."""
    return ClosedPower(chain.G, *expand_matrix(chain.G, Clock(time, True), chain.domain))


def distribution(chain: ContinuousChain, start: Vector, time: Scalar) -> ClosedEvolution:
    """The law at time t is μ exp(Gt)."""
    found = expand_row(start, chain.G, Clock(time, True), chain.domain)
    return ClosedEvolution(chain.G, start, found)


def _in_time(chain: ContinuousChain, visits: StationaryLaws) -> StationaryLaws:
    """The share of time in a state is in proportion to its share of visits times its mean stay."""
    stay = holding_times(chain)
    spent = [Vector({s: x * stay.get(s, ONE) for s, x in law.items()}) for law in visits.laws]
    return StationaryLaws(visits.classification, [law / law.total() for law in spent])


def stationary_law(chain: ContinuousChain) -> StationaryLaws:
    """The one law with π G = 0."""
    return _in_time(chain, stationary.stationary(jump_chain(chain)))


def stationary_distributions(chain: ContinuousChain) -> StationaryLaws:
    return _in_time(chain, stationary.stationary_distributions(jump_chain(chain)))


def limit(chain: ContinuousChain, start: Vector | None = None) -> LongRun:
    """The limit of P(t), which always exists: continuous time has no periods."""
    return mixture(stationary_distributions(chain), start)


def hitting_time(chain: ContinuousChain, target: Sequence[State]) -> hitting.HittingTime:
    """k = 1/q + J k outside the target, where q is the rate of leaving and J the jump chain."""
    return hitting.hitting_time(jump_chain(chain), target, holding_times(chain))


def absorption_time(chain: ContinuousChain) -> hitting.HittingTime:
    """The mean time until a closed class is entered."""
    form = discrete_absorption.with_transient_states(jump_chain(chain))
    return hitting_time(chain, form.classification.recurrent)


def eigenvalues(chain: ContinuousChain) -> Spectrum:
    return ordered_spectrum(chain.G, ZERO, chain.domain)


@dataclass(frozen=True)
class Uniformization:
    source: ContinuousChain
    rate: Scalar
    chain: Chain


def uniformization(chain: ContinuousChain, rate: Scalar | None = None) -> Uniformization:
    """P = I + G/Λ steps at each event of a Poisson process, whose rate Λ no state exceeds."""
    leaving, domain = {s: -chain.G[s, s] for s in chain.states}, chain.domain
    if rate is None:
        rate = maximum(list(leaving.values()), domain) or ONE
    for s, q in leaving.items():
        if (signs := domain.signs(rate - q)) == {-1} or not rate:
            raise QuestionError(
                f"'{s}' is left at the rate {show(q)}; give a positive `rate` of at least that, "
                f"not {show(rate)}.",
                state=s,
                found=rate,
            )
        if -1 in signs:
            raise which_is_larger(rate, q, domain)
    P = Matrix.identity(chain.states) + chain.G * (1 / rate)
    return Uniformization(chain, rate, derived(chain, P))
