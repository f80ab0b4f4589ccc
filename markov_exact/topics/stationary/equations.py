"""The balance equations."""

from __future__ import annotations

from markov_exact.algebra.scalars import ONE
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.equations import Affine, Definition, System, ahead, first_step


def _adding_up(chain: Chain | ContinuousChain) -> Definition:
    return Definition(ahead(dict.fromkeys(chain.states, ONE)), (Affine({}, ONE),))


def stationary(chain: Chain) -> System:
    """π = πP, and Σπ = 1."""
    return System("π", [*first_step(chain.P.transposed, {}, {}), _adding_up(chain)])


def continuous_stationary(chain: ContinuousChain) -> System:
    """The flow out of each state is the flow into it, and Σπ = 1."""
    balance = (
        Definition(ahead({t: -chain.G[t, t]}), (ahead(into),))
        for t, into in chain.rates.transposed.rows()
        if into or chain.G[t, t]
    )
    return System("π", [*balance, _adding_up(chain)])
