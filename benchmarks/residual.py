"""Checks an answer against the Bellman equation, in FLINT's arithmetic and none of ours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from benchmarks.solvers import bellman_matrix
from benchmarks.workloads import Workload


def is_exact(work: Workload, values: Iterable[Any]) -> bool:
    """Whether V = max over the actions of r + γPV, with formulas in lowest terms."""
    if work.symbols:
        context = fmpq_mpoly_ctx.get(work.symbols)
        symbols = dict(zip(work.symbols, context.gens(), strict=True))
        fractions = [_in_symbols(x, symbols, context) for x in values]
        if not all(num.gcd(den).is_one() for num, den in fractions):
            return False
    else:
        symbols, fractions = {}, [(x.p, x.q) for x in values]
    common = fractions[0][1]
    for _, den in fractions:
        common *= den / den.gcd(common)
    V = [num * (common / den) for num, den in fractions]
    gaps = [[common * r for r in action.rewards] for action in work.actions]
    for k, gap in enumerate(gaps):
        for i, j, x in bellman_matrix(work, fmpq, symbols, k):
            gap[i] -= x * V[j]
    return all(max(by_action) == 0 for by_action in zip(*gaps, strict=True))


def _in_symbols(x: Any, symbols: dict[str, Any], context: Any) -> tuple[Any, Any]:
    if isinstance(x, fmpq):
        return context.constant(x), context.constant(1)
    images = [symbols[generator.name] for generator in x.ring.generators]
    return x.num.compose(*images, ctx=context), x.den.compose(*images, ctx=context)
