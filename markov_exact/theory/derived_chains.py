"""Chains made from another, which keep what it assumes of the symbols."""

from __future__ import annotations

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.models.base import Model, State
from markov_exact.models.chains import Chain, ContinuousChain


def derived(source: Model, P: Matrix, is_valid: bool = False) -> Chain:
    implied = (c for c in source.implied_conditions() if c.symbols)
    rules = source.state_rules if P.labels == source.states else None
    return Chain(
        P, assumptions=source.assumptions.including(implied), rules=rules, is_valid=is_valid
    )


def jump_chain(chain: ContinuousChain) -> Chain:
    """The states in the order visited: rates divided by their sum. A state never left stays put."""
    rows: dict[State, dict[State, Scalar]] = {}
    shares: dict[tuple[int, ...], list[Scalar]] = {}  # many rows hold the very same rates
    for s, row in chain.rates.rows():
        if (key := tuple(map(id, row.values()))) not in shares:
            stay = -1 / chain.G[s, s] if row else ONE
            shares[key] = [x * stay for x in row.values()]
        rows[s] = dict(zip(row, shares[key], strict=True)) or {s: ONE}
    return derived(chain, Matrix.sharing(rows), is_valid=True)


def holding_times(chain: ContinuousChain) -> Vector:
    """The mean length of a stay in each state that is ever left."""
    return Vector({s: -1 / row[s] for s, row in chain.G.rows() if s in row})
