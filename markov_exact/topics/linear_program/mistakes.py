"""The linear programme: the steps by hand, and what goes wrong."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Value
from markov_exact.marking.attempts import Table, value_of
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.steps import Step, answer
from markov_exact.questions.question import Result
from markov_exact.topics.linear_program.theory import LinearProgram
from markov_exact.topics.occupancy.theory import occupancy


def linear_program(result: Result[LinearProgram]) -> Iterator[Step]:
    """The dual has a solution for each optimal policy, and for their mixtures."""
    work, value = result.record, result.value
    mdp = work.optimum.mdp

    def nearest(attempt: Table, comparer: Comparer) -> Value:
        flows: Any = value_of(attempt.get("occupancy"), work.x)
        rows = {}
        for s, allowed in work.optimum.allowed.items():
            own = Vector(flows[s]).on(allowed)
            is_mixture = own.total() and not any(-1 in mdp.domain.signs(x) for x in own.values())
            rows[s] = own / own.total() if is_mixture else Vector({allowed[0]: ONE})
        found = occupancy(mdp, work.start, normalized=False, policy=Matrix(rows, mdp.actions))
        return {**value, "occupancy": found.table}  # type: ignore[dict-item]

    yield answer(result, nearest=nearest)
