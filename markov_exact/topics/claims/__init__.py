"""Textbook identities, proved on a model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from markov_exact.algebra.values import Value
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.questions.decision_parameters import CLAIM
from markov_exact.questions.on_demand import on_demand
from markov_exact.questions.parameters import POLICY, START
from markov_exact.questions.quantity import Quantity

if TYPE_CHECKING:
    from markov_exact.topics.claims import explain, floats, theory
    from markov_exact.topics.claims.theory import Claim
else:
    explain, floats, theory = on_demand(__name__, "explain floats theory")


def _sides(work: Claim) -> Value:
    return {label: {"left": left, "right": right} for label, (left, right) in work.sides.items()}


PROOF: Quantity[Claim] = Quantity(
    name="proof",
    kind=RewardProcess,
    title="Proof",
    convention="The two sides of a textbook identity, each worked out on this model.",
    parameters=(CLAIM, START.optional("uniform")),
    exact=theory.proof,
    value=_sides,
    floats=floats.proof,
    explain=explain.proof,
)

POLICY_PROOF = replace(
    PROOF, kind=DecisionProcess, parameters=(CLAIM, POLICY, START.optional("uniform"))
)
