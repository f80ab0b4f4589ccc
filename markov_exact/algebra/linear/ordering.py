"""The order in which to eliminate unknowns so that few zeros fill in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush


def minimum_degree(pattern: Sequence[Iterable[int]]) -> Iterator[tuple[int, int]]:
    """Each unknown in turn, with the number of others that it is then tied to.

    Ties go to a neighbour of the last choice, so a path is eaten from one end.

    >>> list(minimum_degree([[1], [0, 2], [1, 3], [2]]))
    [(0, 1), (1, 1), (2, 1), (3, 0)]
    """
    neighbours = {i: set(row) for i, row in enumerate(pattern)}
    for i, row in enumerate(pattern):
        for j in row:
            neighbours[j].add(i)
        neighbours[i].discard(i)
    queue = [(len(near), 0, i) for i, near in neighbours.items()]
    heapify(queue)
    while neighbours:
        degree, _, i = heappop(queue)
        if i not in neighbours or len(neighbours[i]) != degree:
            continue  # an outdated entry
        yield i, degree
        near = neighbours.pop(i)
        for j in near:
            others = neighbours[j]
            others |= near
            others -= {i, j}
            heappush(queue, (len(others), len(neighbours), j))
