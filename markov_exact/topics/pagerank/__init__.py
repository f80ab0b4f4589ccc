"""Web graphs and PageRank."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.models.chains import WebGraph
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.topics.pagerank import explain, floats, mistakes, theory
    from markov_exact.topics.stationary import equations
else:
    equations = OnDemand("markov_exact.topics.stationary.equations")
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")

PAGERANK: Quantity[theory.PageRank] = Quantity(
    name="pagerank",
    kind=WebGraph,
    title="PageRank",
    convention="The stationary distribution of the Google matrix; a page with no links jumps "
    "uniformly.",
    entries=Entries(("state",), "the PageRank of {state}", adds=True),
    exact=theory.pagerank,
    value=lambda work: work.ranks,
    equations=lambda web: equations.stationary(web.chain),
    floats=floats.pagerank,
    explain=explain.pagerank,
    steps=mistakes.pagerank,
    measure="rank",
    in_report=True,
)

LINK_MATRIX: Quantity[WebGraph] = Quantity(
    name="link_matrix",
    kind=WebGraph,
    title="Link matrix",
    convention="A row shares probability 1 among a page's links, or among all pages if it has "
    "none.",
    exact=lambda web: web,
    value=lambda web: web.link_matrix,
    floats=floats.link_matrix,
    explain=explain.link_matrix,
    steps=mistakes.link_matrix,
    measure="probability",
)

GOOGLE_MATRIX: Quantity[WebGraph] = Quantity(
    name="google_matrix",
    kind=WebGraph,
    title="Google matrix",
    convention="With the damping as probability follow the link matrix, and else jump to a "
    "uniform page.",
    exact=lambda web: web,
    value=lambda web: web.chain.P,
    floats=floats.google_matrix,
    explain=explain.google_matrix,
    steps=mistakes.google_matrix,
    measure="probability",
)
