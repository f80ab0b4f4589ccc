"""The linear programme of a discounted decision process, and its dual."""

from __future__ import annotations

from dataclasses import dataclass

from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.errors import QuestionError
from markov_exact.models.processes import DecisionProcess, deterministic
from markov_exact.theory.policies import ActionTable
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.occupancy.theory import occupancy
from markov_exact.topics.optimal.theory import Optimizer, Optimum


@dataclass(frozen=True)
class LinearProgram:
    start: Vector
    optimum: Optimum
    x: ActionTable
    objective: Scalar


def linear_program(mdp: DecisionProcess, start: Vector) -> LinearProgram:
    """Minimise Σ μ(s) v(s) subject to v ≥ rₐ + γ Pₐ v; dually, maximise Σ r x over flows x.

    The vertices of the dual are the occupancies of deterministic policies, so policy iteration is
    the simplex method with several pivots at once.
    """
    if mdp.gamma == 1:
        raise QuestionError(
            "The linear programme needs a discount below 1; at discount 1 ask for `optimal_values`."
        )
    optimum = Optimizer(mdp)(SignOracle(mdp.domain, ties=False))
    x = occupancy(mdp, start, normalized=False, policy=deterministic(mdp, optimum.policy))
    return LinearProgram(start, optimum, x.table, optimum.last.candidate.v.dot(start))
