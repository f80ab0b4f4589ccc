"""Probabilities of events about several times, and the moments of a function of the state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cmp_to_key
from typing import TypeVar

from markov_exact.algebra.closed_forms.expressions import Node, over, plus, times
from markov_exact.algebra.closed_forms.modes import Clock
from markov_exact.algebra.closed_forms.sequences import Expansion, Recurrence, closed_form_of
from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.linear import row_times_power
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Scalar, symbol
from markov_exact.errors import QuestionError
from markov_exact.models.arguments import Event, TimedEvent
from markov_exact.models.base import State, symbols_within
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.notation.printing import show
from markov_exact.theory.expansion import expand_row
from markov_exact.topics.evolution.theory import Steps

Time = TypeVar("Time", bound=int | Scalar)
_IMPOSSIBLE = "What is `given` has probability 0, so nothing can be conditioned on it."


@dataclass(frozen=True)
class Sieve:
    """At each time of an event, the probability of being in each state with all met so far."""

    event: Event
    kept: dict[int, Vector]
    probability: Scalar


@dataclass(frozen=True)
class EventProbability:
    chain: Chain
    event: Event
    given: Event
    origin: int  # the time at which `distribution` holds
    distribution: Vector
    joint: Sieve
    condition: Sieve

    @property
    def probability(self) -> Scalar:
        return self.undivided / self.condition.probability

    @property
    def undivided(self) -> Scalar:
        return self.joint.probability


def probability(
    chain: Chain, event: Event, given: Event | None = None, start: Vector | None = None
) -> EventProbability:
    """P(event | given) = P(event and given) / P(given), each summed over paths."""
    given = given or {}
    both = _intersection(chain.states, sorted({*event, *given}), event, given)
    origin, start = (0, start) if start else _known_start(chain.states, min(both), given)
    joint, condition = (_sifted(chain, start, origin, each) for each in (both, given))
    if not condition.probability:
        raise QuestionError(_IMPOSSIBLE)
    return EventProbability(chain, event, given, origin, start, joint, condition)


def _known_start(
    states: Sequence[State], origin: Time, given: Mapping[Time, list[State]]
) -> tuple[Time, Vector]:
    """The earliest time, and the state that is given for it."""
    if len(given.get(origin, ())) != 1:
        time = origin if isinstance(origin, int) else show(origin)
        raise QuestionError(
            f"Nothing says where the chain is at time {time}; give `start`, or name the "
            f"state at time {time} or earlier in `given`."
        )
    return origin, Vector[Scalar]({given[origin][0]: ONE}).on(states)


def _intersection(
    states: Sequence[State], times: Sequence[Time], *events: Mapping[Time, list[State]]
) -> dict[Time, list[State]]:
    return {n: [s for s in states if all(s in e.get(n, [s]) for e in events)] for n in times}


def _sifted(chain: Chain, distribution: Vector, now: int, event: Event) -> Sieve:
    kept = {}
    for n, allowed in event.items():
        kept[n] = row_times_power(distribution, chain.P, n - now).on(allowed)
        distribution, now = kept[n].on(chain.states), n
    return Sieve(event, kept, distribution.total())


@dataclass(frozen=True)
class TransitionRow:
    """The row of P(time) for one state, of which the entries for `ends` are used."""

    state: State
    time: Scalar
    ends: list[State]
    row: Expansion


@dataclass(frozen=True)
class ContinuousSieve:
    event: Mapping[Scalar, list[State]]
    passages: list[TransitionRow]
    probability: Node


@dataclass(frozen=True)
class TimedProbability:
    origin: Scalar  # the time at which `start` holds
    start: Vector
    joint: ContinuousSieve
    condition: ContinuousSieve
    undivided: Node  # the probability of the event and of all that is given

    @property
    def probability(self) -> Node:
        numerator, denominator = self.joint.probability, self.condition.probability
        return ONE if numerator == denominator else over(numerator, denominator)


def continuous_probability(
    chain: ContinuousChain,
    event: TimedEvent,
    given: TimedEvent | None = None,
    start: Vector | None = None,
) -> TimedProbability:
    """P(event | given) = P(event and given) / P(given), each summed over the allowed states."""
    wanted, known = dict(event.items()), dict(given.items() if given else ())
    domain = chain.domain.assuming(
        Condition(symbol(name), ">") for name in sorted(symbols_within([event, given]))
    )
    order = _in_order(list(wanted | known), domain)
    origin, first = (ZERO, start) if start else _known_start(chain.states, order[0], known)

    @cache
    def row(s: State, time: Scalar) -> Expansion:
        return expand_row(
            Vector({s: ONE}).on(chain.states), chain.G, Clock(time, True), chain.domain
        )

    def sifted(allowed: Mapping[Scalar, list[State]]) -> ContinuousSieve:
        kept: Mapping[State, Node] = {s: x for s, x in first.items() if x}
        now, passages = origin, []
        for time, states in allowed.items():
            if time != now:
                stage = [TransitionRow(s, time - now, states, row(s, time - now)) for s in kept]
                kept = {
                    t: plus(*(times(kept[p.state], p.row.forms[t]) for p in stage)) for t in states
                }
                passages += stage
            kept, now = {t: kept[t] for t in states if kept.get(t)}, time
        return ContinuousSieve(allowed, passages, plus(*kept.values()))

    joint = sifted(_intersection(chain.states, order, wanted, known))
    condition = sifted({time: known[time] for time in order if time in known})
    if not condition.probability:
        raise QuestionError(_IMPOSSIBLE)
    undivided, now = joint.probability, [origin, *condition.event][-1]
    if len(known.get(now, ())) == 1 and wanted.keys().isdisjoint(order[: order.index(now)]):
        # By the Markov property the past cancels, which a quotient of closed forms would not show.
        origin, first = _known_start(chain.states, now, known)
        joint = sifted({time: joint.event[time] for time in order[order.index(now) :]})
        condition = sifted({})
    return TimedProbability(origin, first, joint, condition, undivided)


def _in_order(moments: list[Scalar], domain: Domain) -> list[Scalar]:
    def later(one: Scalar, other: Scalar) -> int:
        if (sign := domain.sign(one - other)) is None:
            raise QuestionError(
                f"Either of the times {show(other)} and {show(one)} may come first; write the "
                "later one as a sum, as in s and s + t."
            )
        return sign

    return sorted(moments, key=cmp_to_key(later))


@dataclass(frozen=True)
class Moments:
    """The means at time n of f, and for a covariance also of g = Pᵏ f and of f g."""

    chain: Chain
    start: Vector
    steps: Steps
    lag: Steps
    columns: Mapping[Label, Vector]  # under the names "f", "g" and "fg"
    distribution: Vector | None  # at time n, if that is a number
    expansion: Expansion | None  # if n or the lag is a symbol
    means: Mapping[Label, Node]
    value: Node


def mean(chain: Chain, start: Vector, steps: Steps, function: Vector) -> Moments:
    """E f(Xₙ) = μ Pⁿ f."""
    columns: dict[Label, Vector] = {"f": function}
    distribution, found, means = _means(chain, start, steps, columns)
    return Moments(chain, start, steps, 0, columns, distribution, found, means, means["f"])


def variance(chain: Chain, start: Vector, steps: Steps, function: Vector) -> Moments:
    """E f(Xₙ)² - (E f(Xₙ))²."""
    return covariance(chain, start, steps, 0, function)


def covariance(chain: Chain, start: Vector, steps: Steps, lag: Steps, function: Vector) -> Moments:
    """Cov(f(Xₙ), f(Xₙ₊ₖ)) = Cov(f(Xₙ), g(Xₙ)), where g = Pᵏ f by the Markov property."""
    f = function
    if not isinstance(lag, int):
        return _covariance_at_any_lag(chain, start, steps, lag, f)
    g = row_times_power(f, chain.P.transposed, lag)
    columns: dict[Label, Vector] = {"f": f, "g": g, "fg": Vector({s: f[s] * g[s] for s in f})}
    distribution, found, means = _means(chain, start, steps, columns)
    value: Node
    if distribution is not None:
        value = distribution.dot(columns["fg"]) - distribution.dot(f) * distribution.dot(g)
    else:
        assert found is not None
        Ef, Eg, Efg = (Recurrence(found.m, tuple(found.terms[key])) for key in columns)
        value = closed_form_of(((Efg,), (Ef.scaled(-ONE), Eg)), found.clock, chain.domain)
    return Moments(chain, start, steps, lag, columns, distribution, found, means, value)


def _covariance_at_any_lag(
    chain: Chain, start: Vector, steps: Steps, lag: Scalar, f: Vector
) -> Moments:
    """It is w Pᵏ f, where w(s) = P(Xₙ = s) (f(s) - E f(Xₙ))."""
    if not isinstance(steps, int):
        raise QuestionError(
            "Only one of `steps` and `lag` may be a symbol; give the other a value."
        )
    distribution = row_times_power(start, chain.P, steps)
    w = Vector({s: x * (f[s] - distribution.dot(f)) for s, x in distribution.items()})
    found = expand_row(w, chain.P, Clock(lag), chain.domain, {"f": f})
    means: dict[Label, Node] = {"f": distribution.dot(f)}
    return Moments(chain, start, steps, lag, {"f": f}, distribution, found, means, found.forms["f"])  # type: ignore[arg-type]


def _means(
    chain: Chain, start: Vector, steps: Steps, columns: Mapping[Label, Vector]
) -> tuple[Vector | None, Expansion | None, Mapping[Label, Node]]:
    if isinstance(steps, int):
        distribution = row_times_power(start, chain.P, steps)
        return distribution, None, {key: distribution.dot(f) for key, f in columns.items()}
    found = expand_row(start, chain.P, Clock(steps), chain.domain, columns)
    return None, found, found.forms
