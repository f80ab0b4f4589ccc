"""Rows of Aⁿ or exp(At) in closed form: what the discrete and the continuous theory share."""

from __future__ import annotations

from collections.abc import Mapping

import markov_exact.notation.closed_forms  # noqa: F401  (says how the forms are written)
from markov_exact.algebra.closed_forms.recurrences import Clock
from markov_exact.algebra.closed_forms.sequences import Expansion, expand
from markov_exact.algebra.domains import Domain
from markov_exact.algebra.entries import Entry
from markov_exact.algebra.graphs import distances
from markov_exact.algebra.linear import characteristic_polynomial
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.scalars import symbols_of
from markov_exact.errors import LimitError, QuestionError
from markov_exact.models.base import symbols_within
from markov_exact.notation.printing import show

MOST_WORK = 30**4  # sequences × states²


def polynomial_of(A: Matrix) -> Polynomial:
    return Polynomial(characteristic_polynomial(A))


def _require_room(A: Matrix, sequences: int) -> None:
    if sequences * len(A.labels) ** 2 > MOST_WORK:
        raise LimitError(
            f"This closed form over {len(A.labels)} states would be too long to compute or to "
            "read; ask about a single start, or a number of steps."
        )


def expand_matrix(A: Matrix, clock: Clock, domain: Domain) -> tuple[Expansion, Matrix[Entry]]:
    """Aⁿ or exp(At). The sequences are keyed by (row, column)."""
    _require_room(A, len(A.labels) ** 2)
    powers = [Matrix.identity(A.labels)]
    while len(powers) < len(A.labels):
        powers.append(powers[-1] @ A)
    terms = {(s, t): [M[s, t] for M in powers] for s in A.labels for t in A.labels}
    found = expand(polynomial_of(A), terms, clock, domain)  # type: ignore[arg-type]
    return found, Matrix({s: {t: found.forms[s, t] for t in A.labels} for s in A.labels})


def expand_row(
    start: Vector,
    A: Matrix,
    clock: Clock,
    domain: Domain,
    columns: Mapping[Label, Vector] | None = None,
) -> Expansion:
    """Each entry of start Aⁿ, or its product with each of some `columns`."""
    reached = distances((s for s, x in start.items() if x), A.row)
    inner = A.block(s for s in A.labels if s in reached)
    _require_room(inner, len(reached if columns is None else columns))
    rows = [start.on(inner.labels)]
    while len(rows) < len(inner.labels):
        rows.append(rows[-1] @ inner)
    rows = [row.on(A.labels) for row in rows]
    if columns is None:
        terms = {t: [row[t] for row in rows] for t in A.labels}
    else:
        terms = {key: [row.dot(column) for row in rows] for key, column in columns.items()}
    if not clock.continuous and symbols_of(clock.time) & symbols_within(terms):
        raise QuestionError(
            f"{show(clock.time)} counts the steps, so it cannot stand elsewhere too."
        )
    return expand(polynomial_of(inner), terms, clock, domain)
