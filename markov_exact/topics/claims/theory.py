"""Textbook identities, with each side worked out on the model by itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.matrices import Label, Vector
from markov_exact.algebra.scalars import ONE, Scalar, total
from markov_exact.errors import QuestionError
from markov_exact.models.processes import Policy, Process, RewardProcess
from markov_exact.theory.policies import ActionTable, Induced, with_policy
from markov_exact.topics.evaluation.theory import evaluate, lookahead
from markov_exact.topics.occupancy.theory import occupancy


@dataclass(frozen=True)
class Claim:
    """`v`, `q` and `d` are there where the claim speaks of them."""

    process: RewardProcess
    induced: Induced | None
    sides: dict[Label, tuple[Scalar, Scalar]]
    v: Vector | None = None
    q: ActionTable | None = None
    d: Vector | None = None


def proof(model: Process, claim: str, start: Vector, policy: Policy | None = None) -> Claim:
    process, induced = with_policy(model, policy)
    P, r, gamma = process.chain.P, process.r, process.gamma
    if claim == "stochastic":
        return Claim(process, induced, {s: (x, ONE) for s, x in P.row_sums().items()})
    v = cast(Vector, evaluate(process).v)
    if endless := [s for s, x in v.items() if isinstance(cast(object, x), Infinity)]:
        raise QuestionError(
            f"The value of '{endless[0]}' is infinite, and the claim is about finite values; "
            "use a discount below 1."
        )
    if claim == "occupancy":
        d = cast(Vector, occupancy(process, start).d)
        return Claim(process, induced, {"return": (v.dot(start), d.dot(r) / (1 - gamma))}, v, d=d)
    if claim == "average" and induced:
        q = lookahead(induced.mdp, v)
        means = {
            s: (v[s], total(weight * cast(Scalar, q[s][a]) for a, weight in own.items()))
            for s, own in induced.policy.rows()
        }
        return Claim(process, induced, means, v, q)
    return Claim(process, induced, {s: (v[s], x) for s, x in (r + P @ v * gamma).items()}, v)
