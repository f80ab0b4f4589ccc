"""PageRank: the stationary distribution of a surfer who follows links and sometimes jumps."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import IdentityMinus, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.models.chains import WebGraph
from markov_exact.topics.stationary.theory import stationary


@dataclass(frozen=True)
class PageRank:
    web: WebGraph
    ranks: Vector


def pagerank(web: WebGraph) -> PageRank:
    """π = π G. All jumps are uniform, so π is proportional to the x with x = 1 + d x F.

    F holds the real links alone, so it stays sparse where G is full.
    """
    if web.damping == 1:
        return PageRank(web, stationary(web.chain).distributions[0])
    x = solve(IdentityMinus(web.followed.transposed, web.damping), Vector.constant(web.states, ONE))
    return PageRank(web, x / x.total())
