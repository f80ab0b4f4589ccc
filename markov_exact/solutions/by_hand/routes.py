"""The choice of a route: the first in a list that applies, or the one that is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from markov_exact.algebra.matrices import Label
from markov_exact.errors import QuestionError
from markov_exact.solutions.blocks import Block, Paragraph, cut_at, equation, say
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.phrases import MAX_NAMES, as_set, named

Problem = TypeVar("Problem")
MAX_GROUPS = 24


@dataclass(frozen=True)
class Route(Generic[Problem]):
    """`steps` shows that its idea applies and then uses it; where it does not, there are none."""

    method: str
    steps: Callable[[Problem], Iterable[Block]]
    obstacle: str = ""  # what it means if there are no steps
    is_natural: Callable[[Problem], bool] = lambda _: True  # whether a book would try it here


class RouteWorking(NamedTuple):
    """The result goes between the two."""

    steps: list[Block]
    check: list[Block]


def by_first_route(
    routes: Sequence[Route[Problem]], problem: Problem, method: str | None
) -> RouteWorking:
    """The last route applies to every problem. A `method` that names none is for another step."""
    asked = [route for route in routes if route.method == method]
    for route in asked or (route for route in routes if route.is_natural(problem)):
        if steps := list(route.steps(problem)):
            return RouteWorking(*cut_at("Check", steps))
    raise QuestionError(
        f"{asked[0].obstacle}, so the method '{method}' does not apply; leave `method` out, or "
        f"use '{routes[-1].method}'."
    )


def by_symmetry(x: Name, groups: Iterable[Sequence[Label]]) -> Paragraph:
    """Which unknowns are equal, and why that is enough."""
    groups = [members for members in groups if members[1:]]
    claims = say("{}", [equation(*map(x.at, members)) for members in groups])
    if sum(map(len, groups)) > MAX_NAMES:
        where = "each of " * bool(groups[1:])
        claims = say(f"${x.letter}$ is constant on {where}{{}}", named([*map(as_set, groups)]))
    return say("By symmetry, {}: with this put in, the equations of these states coincide.", claims)
