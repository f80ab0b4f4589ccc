"""What a sequence of observations says of a hidden chain. Times count from 1, like observations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from markov_exact.algebra.closed_forms.comparisons import signs_of
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar
from markov_exact.algebra.values import Value
from markov_exact.errors import QuestionError
from markov_exact.models.base import State
from markov_exact.models.chains import HiddenChain
from markov_exact.theory.deciding import maximum, which_is_larger

MOST_PATHS_LISTED = 10


def _by_time(rows: Sequence[Vector]) -> Matrix:
    return Matrix(dict(enumerate(rows, 1)), rows[0].labels)


def _seeing(model: HiddenChain, weights: Vector, seen: Label) -> Vector:
    return Vector({s: x * model.emissions[s, seen] for s, x in weights.items()})


@dataclass(frozen=True)
class Trellis:
    model: HiddenChain
    observations: Sequence[Label]
    forward: Matrix  # [n, s] is P(the first n observations, and the state s at time n)

    @property
    def likelihood(self) -> Scalar:
        return self.forward.full_row(len(self.observations)).total()

    @cached_property
    def backward(self) -> Matrix:
        """[n, s] is P(the observations after the first n | the state s at time n)."""
        rows = [Vector.constant(self.model.states, ONE)]
        for seen in reversed(self.observations[1:]):
            rows.append(self.model.chain.P @ _seeing(self.model, rows[-1], seen))
        return _by_time(rows[::-1])

    @property
    def filtered(self) -> Matrix:
        rows = map(self.forward.full_row, self.forward.labels)
        return _by_time([row / row.total() for row in rows])

    @property
    def smoothed(self) -> Matrix:
        scale, later = 1 / self.likelihood, self.backward
        rows = {
            n: {s: x * later[n, s] * scale for s, x in row.items()}
            for n, row in self.forward.rows()
        }
        return Matrix(rows, self.model.states)


def forward(model: HiddenChain, observations: Sequence[Label]) -> Trellis:
    """α₁ = initial · emission, and αₙ₊₁ = (αₙ P) · emission."""
    rows = [_seeing(model, model.initial, observations[0])]
    for seen in observations[1:]:
        rows.append(_seeing(model, rows[-1] @ model.chain.P, seen))
    return Trellis(model, observations, _by_time(rows))


def possible(model: HiddenChain, observations: Sequence[Label]) -> Trellis:
    """The forward pass, for observations on which one can condition."""
    found = forward(model, observations)
    _require_possible(found.forward, observations)
    return found


def _require_possible(table: Matrix, observations: Sequence[Label]) -> None:
    for (n, row), seen in zip(table.rows(), observations, strict=True):
        if not row:
            raise QuestionError(
                f"The observations have probability 0: number {n}, '{seen}', cannot be seen there. "
                "Check it, and the zeros of the model.",
                found=seen,
            )


@dataclass(frozen=True)
class Viterbi:
    model: HiddenChain
    observations: Sequence[Label]
    best: Matrix  # [n, s] is the largest joint probability of a path that is in s at time n
    before: list[dict[State, list[State]]]  # for times 2, 3, ...: the states that attain it

    @cached_property
    def ends(self) -> list[State]:
        _require_possible(self.best, self.observations)
        return _attaining(self.model, dict(self.best.row(len(self.observations))))

    @property
    def probability(self) -> Scalar:
        return self.best[len(self.observations), self.ends[0]]

    @cached_property
    def onward(self) -> list[dict[State, int]]:
        """At each time, the number of best paths that go on from each state that lies on one."""
        counts = [dict.fromkeys(self.ends, 1)]
        for pointers in reversed(self.before):
            earlier: dict[State, int] = {}
            for t, count in counts[-1].items():
                for s in pointers[t]:
                    earlier[s] = earlier.get(s, 0) + count
            counts.append(earlier)
        return counts[::-1]

    @cached_property
    def paths(self) -> list[list[State]]:
        """The first few best paths, in the order of the states."""
        states = self.model.states
        paths = [[s] for s in states if s in self.onward[0]]
        for pointers, good in zip(self.before, self.onward[1:], strict=True):
            paths = [[*p, t] for p in paths for t in states if t in good and p[-1] in pointers[t]]
            del paths[MOST_PATHS_LISTED:]
        return paths[:MOST_PATHS_LISTED]

    @property
    def count(self) -> int:
        return sum(self.onward[0].values())

    @property
    def value(self) -> dict[Label, Value]:
        paths: list[list[Value]] = [[*path] for path in self.paths]
        first, *tied = paths
        ties: dict[Label, Value] = {"ties": [*tied], "best paths": Rational(self.count)}
        return {"path": first, "probability": self.probability, **(ties if tied else {})}


def viterbi(model: HiddenChain, observations: Sequence[Label]) -> Viterbi:
    """The forward pass with a maximum in place of each sum."""
    rows, before = [_seeing(model, model.initial, observations[0])], []
    for seen in observations[1:]:
        row, pointers = {}, {}
        for t, arrows in model.chain.P.transposed.rows():
            emitted = model.emissions[t, seen]
            ways = {s: rows[-1][s] * p for s, p in arrows.items() if rows[-1][s] and emitted}
            pointers[t] = _attaining(model, ways)
            row[t] = ways[pointers[t][0]] * emitted if ways else ZERO
        rows.append(Vector(row))
        before.append(pointers)
    return Viterbi(model, observations, _by_time(rows), before)


def _attaining(model: HiddenChain, ways: dict[State, Scalar]) -> list[State]:
    if not ways:
        return []
    top = maximum(list(ways.values()), model.domain)
    for x in ways.values():
        if x != top and 0 in signs_of(top - x, model.domain):  # they may or may not tie
            raise which_is_larger(top, x, model.domain)
    return [s for s, x in ways.items() if x == top]


@dataclass(frozen=True)
class Table:
    work: Trellis | Viterbi
    algorithm: str
    table: Matrix


def trellis(model: HiddenChain, observations: Sequence[Label], algorithm: str) -> Table:
    if algorithm == "viterbi":
        paths = viterbi(model, observations)
        return Table(paths, algorithm, paths.best)
    sums = forward(model, observations)
    return Table(sums, algorithm, sums.forward if algorithm == "forward" else sums.backward)
