"""Mistakes whose value depends on the attempt: its order and its scale."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Rational, RationalFunction, Scalar
from markov_exact.algebra.values import Value
from markov_exact.marking.attempts import Table, is_modest
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.rounding import HALF

MAX_STATES_TO_REORDER = 30
MAX_TRIALS = 3000


def other_order(
    attempt: Table,
    due: Value,
    comparer: Comparer,
    allowed: Callable[[Sequence[Label]], bool] = lambda _: True,
) -> list[Label] | None:
    """An order of the rows that gives the attempt, each start of which is `allowed`.

    The columns of a square matrix move with its rows.
    """
    if not isinstance(due, Vector | Matrix) or len(due.labels) > MAX_STATES_TO_REORDER:
        return None
    labels, typed = due.labels, list(attempt)
    is_square = isinstance(due, Matrix) and due.columns == labels
    if len(typed) < len(labels) or (
        is_square and any(len(attempt[s]) < len(labels) for s in typed)
    ):
        return None
    trials = iter(range(MAX_TRIALS))

    def fits(order: list[Label]) -> bool:
        s, t = typed[len(order) - 1], order[-1]
        if isinstance(due, Vector):
            return comparer.matches(attempt[s], due[t])
        if not is_square:
            return comparer.matches(attempt[s], due.full_row(t))
        return all(
            comparer.matches(attempt[s][u], due[t, v])
            and comparer.matches(attempt[u][s], due[v, t])
            for u, v in zip(typed, order, strict=False)
        )

    def completed(order: list[Label]) -> list[Label] | None:
        if len(order) == len(labels):
            return order
        for t in labels:
            longer = [*order, t]
            is_open = t not in order and next(trials, None) is not None and allowed(longer)
            if is_open and fits(longer) and (found := completed(longer)):
                return found
        return None

    return completed([])


def other_scale(attempt: Table, due: Value, comparer: Comparer) -> Scalar | None:
    """A factor other than 1 that turns a vector with two entries or more into the attempt."""
    if not isinstance(due, Mapping) or len(attempt) < len([x for x in due.values() if x]):
        return None
    pairs: list[tuple[Any, Any]] = [(own, due[s]) for s, own in attempt.items()]
    scalars = (x for own, y in pairs for x in (getattr(own, "value", None), y))
    if not all(isinstance(x, Rational | RationalFunction) and is_modest(x) for x in scalars):
        return None
    if len(weighty := [(own, y) for own, y in pairs if y]) < 2:
        return None
    for factor in _factors(weighty):
        if factor and factor != 1 and all(comparer.matches(own, y * factor) for own, y in pairs):
            return factor
    return None


def _factors(pairs: list[tuple[Any, Scalar]]) -> Iterator[Scalar]:
    """Those that an exact entry gives, or else that make one entry a whole number as typed."""
    for own, y in pairs:
        if own.places is None or (own.value.q == 1 and abs(own.value) >= HALF):
            yield own.value / y
    yield Rational(len(pairs))
