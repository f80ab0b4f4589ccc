"""The flow equations of the discounted occupancy."""

from __future__ import annotations

from markov_exact.algebra.matrices import Vector
from markov_exact.models.processes import Policy, Process
from markov_exact.questions.equations import System, first_step
from markov_exact.theory.policies import with_policy


def occupancy(
    model: Process, start: Vector, normalized: bool, policy: Policy | None = None
) -> System:
    """d = (1 - γ) μ + γ d P; without the 1 - γ, unless it is normalised."""
    process, _ = with_policy(model, policy)
    source = start * (1 - process.gamma) if normalized else start
    return System("d", list(first_step(process.chain.P.transposed, source, {}, process.gamma)))
