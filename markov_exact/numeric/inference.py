"""How far a fitted chain can be trusted. The statistics are SciPy's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from markov_exact.algebra.matrices import Matrix
from markov_exact.errors import QuestionError
from markov_exact.models.base import State

FEW = 5  # an expected count below which the χ² approximation is in doubt


def intervals(counts: Matrix, level: float) -> dict[tuple[State, State], tuple[float, float]]:
    """Clopper and Pearson's interval for each entry, given the number of steps from its state."""
    k = np.array([[int(n.p) for n in counts.full_row(s).values()] for s in counts.labels])  # type: ignore[union-attr]
    others, tail = k.sum(axis=1, keepdims=True) - k, (1 - level) / 2
    low = np.where(k > 0, stats.beta.ppf(tail, k, others + 1), 0.0)
    high = np.where(others > 0, stats.beta.isf(tail, k + 1, others), 1.0)
    places = ((s, t) for s in counts.labels for t in counts.columns)
    return dict(
        zip(places, zip(low.ravel().tolist(), high.ravel().tolist(), strict=True), strict=True)
    )


class Ratio(NamedTuple):
    statistic: float
    degrees_of_freedom: int
    p_value: float
    sparse: bool


def likelihood_ratio(sequences: Sequence[Sequence[State]], order: int) -> Ratio:
    """G² for the claim that, given the last `order` states, the one before them says no more.

    Each history has a table of the state before it against the state after it. The tables' tests
    of independence add up. Rows and columns that were never seen give no degrees of freedom.
    """
    windows = Counter(
        window
        for path in sequences
        for window in zip(*(path[k:] for k in range(order + 2)))  # noqa: B905
    )
    tables: dict[tuple[State, ...], dict[State, Counter[State]]] = {}
    for (before, *history, after), n in windows.items():
        tables.setdefault(tuple(history), {}).setdefault(before, Counter())[after] = n
    statistic, freedom, small, cells = 0.0, 0, 0, 0
    for rows in tables.values():
        columns = dict.fromkeys(after for row in rows.values() for after in row)
        if len(rows) > 1 and len(columns) > 1:
            seen = [[row[after] for after in columns] for row in rows.values()]
            test = stats.chi2_contingency(seen, correction=False, lambda_="log-likelihood")
            statistic, freedom = statistic + float(test.statistic), freedom + int(test.dof)
            small, cells = small + (test.expected_freq < FEW).sum(), cells + test.expected_freq.size
    if not freedom:
        raise QuestionError(
            f"The data cannot tell order {order} from order {order + 1}: no history is both "
            "preceded and followed by different states. Gather more, or test a lower order."
        )
    sparse = bool(small > cells / 5)  # Cochran's rule
    return Ratio(statistic, freedom, float(stats.chi2.sf(statistic, freedom)), sparse)
