"""Chains made from other chains. Each keeps what its source assumed of the symbols."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import IdentityMinus, Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.errors import LimitError, ModelError, QuestionError
from markov_exact.limits import LONGEST_HISTORY, MAX_HISTORIES
from markov_exact.models.base import Assumptions, State
from markov_exact.models.chains import Chain
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import Printer, show
from markov_exact.theory.classes import membership, reaching
from markov_exact.theory.deciding import undecided
from markov_exact.theory.derived_chains import derived
from markov_exact.topics.stationary.theory import stationary_distributions

History = tuple[State, ...]  # the oldest state first


def time_reversal(chain: Chain) -> Chain:
    """The stationary chain watched backwards: a step from t to s has π(s) P[s, t] / π(t)."""
    found = stationary_distributions(chain)
    if transient := found.classification.transient:
        raise QuestionError(
            f"'{transient[0]}' is transient, so the stationary chain is never there and has no "
            "step back from it. Use `censored` to keep the recurrent states.",
            state=transient[0],
        )
    pi, into = found.within_classes, chain.P.transposed.rows()
    rows = {t: {s: pi[s] * p / pi[t] for s, p in row.items()} for t, row in into}
    return derived(chain, Matrix(rows))


def lazy(chain: Chain, holding: Scalar) -> Chain:
    """Stay put with probability `holding`, and else take a step of P."""
    return derived(chain, Matrix.identity(chain.states) * holding + chain.P * (1 - holding))


def with_absorbing(chain: Chain, states: Sequence[State]) -> Chain:
    stuck = set(states)
    return derived(chain, Matrix({s: {s: ONE} if s in stuck else row for s, row in chain.P.rows()}))


def censored(chain: Chain, kept: Sequence[State]) -> Chain:
    """The chain watched only while it is in `kept`: P_AA + P_AB (I - P_BB)⁻¹ P_BA."""
    P, returning, watched = chain.P, reaching(chain.P, kept), set(kept)
    hidden = [s for s in P.labels if s in returning and s not in watched]
    back = solve(IdentityMinus(P.block(hidden)), P.block(hidden, kept))
    seen = P.block(kept) + P.block(kept, hidden) @ back
    for s, found in seen.row_sums().items():
        if found != 1:
            raise QuestionError(
                f"From '{s}' the chain is next seen with probability only {show(found)}; "
                "keep a state of each closed class that it can enter.",
                state=s,
                found=found,
            )
    return derived(chain, seen)


@dataclass(frozen=True)
class Lumping:
    chain: Chain
    partition: Mapping[Label, list[State]]
    into: Matrix  # the probability of a step from each state into each block
    clash: tuple[State, State, Label] | None  # two states of one block that differ on a block


def lumping(chain: Chain, partition: Mapping[Label, list[State]]) -> Lumping:
    """The blocks form a chain from any start if all states of a block step into blocks alike."""
    into, domain = chain.P @ membership(partition), chain.domain
    gaps = {
        (first, s, name): gap
        for first, *others in partition.values()
        for s in others
        for name in dict.fromkeys([*into.row(first), *into.row(s)])
        if (gap := into[s, name] - into[first, name])
    }
    clash = next((place for place, gap in gaps.items() if 0 not in domain.signs(gap)), None)
    if gaps and not clash:
        raise undecided(f"whether {Printer(domain).text(next(iter(gaps.values())))} is 0")
    return Lumping(chain, partition, into, clash)


def lumped(chain: Chain, partition: Mapping[Label, list[State]]) -> Chain:
    found = lumping(chain, partition)
    if found.clash:
        s, t, name = found.clash
        raise QuestionError(
            f"The blocks do not form a Markov chain: a step into '{name}' has probability "
            f"{show(found.into[s, name])} from '{s}' but {show(found.into[t, name])} from '{t}'. "
            "Put those two in different blocks.",
            state=t,
        )
    return derived(chain, Matrix({name: found.into.row(c[0]) for name, c in partition.items()}))


def lagged(chain: Chain, order: int) -> Chain:
    """The chain of the last `order` states, on the histories that can occur."""
    if order > LONGEST_HISTORY:
        raise LimitError(f"A history holds at most {LONGEST_HISTORY} states; lower the `order`.")
    histories: list[History] = [(s,) for s in chain.states]
    place = {s: i for i, s in enumerate(chain.states)}
    ahead = {s: sorted(row, key=place.__getitem__) for s, row in chain.P.rows()}
    for _ in range(order - 1):
        if sum(len(ahead[h[-1]]) for h in histories) > MAX_HISTORIES:
            raise LimitError(f"There are over {MAX_HISTORIES:,} histories; lower the `order`.")
        histories = [(*h, t) for h in histories for t in ahead[h[-1]]]
    distributions = {h: Vector(chain.P.row(h[-1])) for h in histories}
    return derived(chain, of_histories(distributions, chain.assumptions).P)


def of_histories(distributions: Mapping[History, Vector], assumptions: Assumptions) -> Chain:
    """A higher-order process as a chain: each step drops the oldest state and adds a new one."""
    rows = {h: {(*h[1:], t): p for t, p in mu.items() if p} for h, mu in distributions.items()}
    for h, row in rows.items():
        if missing := [later for later in row if later not in rows]:
            raise ModelError(
                f"The history {label_text(missing[0])} can follow {label_text(h)}, but has no "
                "probabilities of its own; add them.",
                state=missing[0],
            )
    return Chain(Matrix(rows), assumptions=assumptions)  # type: ignore[arg-type]
