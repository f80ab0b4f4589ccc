"""How fast the chain forgets its start, and its entropy rate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.algebra.scalars import Rational
from markov_exact.models.chains import Chain
from markov_exact.questions.chain_parameters import BASE, EPSILON, LAST_STEP
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import START
from markov_exact.questions.quantity import Quantity

if TYPE_CHECKING:
    from markov_exact.topics.mixing import explain, floats, plots, theory
else:
    explain, floats, plots, theory = on_demand(__name__, "explain floats plots theory")

TOTAL_VARIATION: Quantity[theory.Distances] = Quantity(
    name="total_variation",
    kind=Chain,
    title="Distance from the stationary distribution",
    convention="At each step, half the sum of the gaps to π; from the start, or else the worst "
    "state.",
    parameters=(LAST_STEP, START.optional()),
    exact=theory.total_variation,
    value=lambda work: work.d,
    floats=floats.total_variation,
    explain=explain.total_variation,
    plot=plots.total_variation,
    measure="distance",
    rows="step",
    numbers_rows=True,
)

MIXING_TIME: Quantity[theory.Mixing] = Quantity(
    name="mixing_time",
    kind=Chain,
    title="Mixing time",
    convention="The first step at which the total-variation distance is at most ε, by default 1/4.",
    parameters=(EPSILON.optional("1/4"), START.optional()),
    exact=theory.mixing_time,
    value=lambda work: Rational(work.time),
    floats=floats.mixing_time,
    explain=explain.mixing_time,
    plot=plots.mixing_time,
)

DOBRUSHIN: Quantity[theory.RowDistances] = Quantity(
    name="dobrushin",
    kind=Chain,
    title="Dobrushin's coefficient",
    convention="The largest total-variation distance between two rows: 0 if they are all the same.",
    exact=theory.dobrushin,
    value=lambda work: work.coefficient,
    floats=floats.dobrushin,
    explain=explain.dobrushin,
)

ENTROPY_RATE: Quantity[theory.Entropy] = Quantity(
    name="entropy_rate",
    kind=Chain,
    title="Entropy rate",
    convention="The mean entropy of a step of the stationary chain, by default in bits.",
    parameters=(BASE,),
    exact=theory.entropy_rate,
    value=lambda work: work.rate,
    floats=floats.entropy_rate,
    explain=explain.entropy_rate,
)
