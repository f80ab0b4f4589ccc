"""The limit of Pⁿ, and the limit of its averages, which always exists."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from markov_exact.algebra.linear import matrix_power, solve
from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar
from markov_exact.errors import NotUniqueError, QuestionError
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.notation.printing import Printer
from markov_exact.theory.classes import Classification, classify, named_classes
from markov_exact.theory.deciding import undecided
from markov_exact.topics.absorption.theory import absorption
from markov_exact.topics.stationary.theory import StationaryDistributions, stationary_distributions
from markov_exact.topics.structure.theory import Periodicity, recurrent_periods


@dataclass(frozen=True)
class LongRun:
    distributions: StationaryDistributions
    start: Vector | None
    ending: Matrix  # the probability of ending in each closed class, from every state
    value: Matrix | Vector

    @property
    def classification(self) -> Classification:
        return self.distributions.classification


def time_average(chain: Chain | ContinuousChain, start: Vector | None = None) -> LongRun:
    """The long-run share of time in t: the chance of ending in its class, times π(t) there."""
    return _mixture(stationary_distributions(chain), start)


def _mixture(distributions: StationaryDistributions, start: Vector | None) -> LongRun:
    found = distributions.classification
    inside = found.membership
    labels = inside.columns
    if found.transient and labels[1:]:
        rows = dict(absorption(found.chain).B.rows())
    else:
        rows = {s: {labels[0]: ONE} for s in found.transient}
    rows.update(inside.rows())
    ending = Matrix({s: rows[s] for s in found.chain.states}, labels)
    if start is not None and not labels[1:]:
        return LongRun(distributions, start, ending, distributions.distributions[0])
    within = Matrix(dict(zip(labels, distributions.distributions, strict=True)), found.chain.states)
    value = ending @ within if start is None else start @ ending @ within
    return LongRun(distributions, start, ending, value)


def limit(chain: Chain, start: Vector | None = None) -> LongRun:
    """The limit of Pⁿ, or of μPⁿ. Where it exists it equals the time average."""
    for cycle in recurrent_periods(chain).periods:
        if cycle.period > 1 and (start is None or not _is_spread_evenly(cycle, start)):
            raise QuestionError(
                f"There is no limit: the class {named_classes([cycle.members])} has period "
                f"{cycle.period}, so the probabilities keep cycling. Ask for `time_average`.",
                found=cycle.period,
            )
    return time_average(chain, start)


def _is_spread_evenly(cycle: Periodicity, start: Vector) -> bool:
    first, *others = _phase_masses(cycle, start)
    gaps = [x - first for x in others if x != first]
    domain = cycle.chain.domain
    if gaps and all(0 in domain.signs(gap) for gap in gaps):
        raise undecided(
            f"whether {Printer(domain).text(gaps[0])} is 0, as a class has period {cycle.period}"
        )
    return not gaps


def _phase_masses(cycle: Periodicity, start: Vector) -> list[Scalar]:
    """The probability of ending in the class so as to be in its j-th part at times 0, d, 2d, ..."""
    P, d = cycle.chain.P, cycle.period
    transient = classify(cycle.chain).transient
    Q, R = P.block(transient), P.block(transient, cycle.members)
    # The visits to transient states at times 0, d, 2d, ..., and then one step later each round.
    visits = solve(IdentityMinus(matrix_power(Q, d).transposed), start.on(transient))
    masses: list[Scalar] = [ZERO] * d
    arriving = start.on(cycle.members)
    for time in range(d + 1):
        for t, x in arriving.items():
            masses[(cycle.levels[t] - time) % d] += x
        arriving, visits = visits @ R, visits @ Q
    return masses


@dataclass(frozen=True)
class LongRunMean:
    run: LongRun
    shares: Vector  # of time, in the long run
    function: Vector

    @property
    def mean(self) -> Scalar:
        return self.shares.dot(self.function)


def long_run_mean(
    chain: Chain | ContinuousChain, function: Vector, start: Vector | None = None
) -> LongRunMean:
    """Σ π(s) f(s), the limit of the mean of f over a long time."""
    distributions = stationary_distributions(chain)
    closed = distributions.classification.closed
    if start is None and closed[1:]:
        raise NotUniqueError(
            f"The long run depends on which of the closed classes {named_classes(closed)} the "
            "chain ends in; give `start`.",
            found=closed,
        )
    run = _mixture(distributions, start or distributions.distributions[0])
    return LongRunMean(run, cast(Vector, run.value), function)
