"""Chains made from other chains."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.models.chains import Chain
from markov_exact.questions.chain_parameters import PARTITION
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.quantity import Quantity

if TYPE_CHECKING:
    from markov_exact.topics.new_chains import explain, floats, theory
else:
    explain, floats, theory = on_demand(__name__, "explain floats theory")

IS_LUMPABLE: Quantity[theory.Lumping] = Quantity(
    name="is_lumpable",
    kind=Chain,
    title="Is the chain lumpable?",
    convention="It is if all states of a block have the same probability of a step into each "
    "block.",
    parameters=(PARTITION,),
    exact=theory.lumping,
    value=lambda work: work.clash is None,
    floats=floats.is_lumpable,
    explain=explain.is_lumpable,
)
