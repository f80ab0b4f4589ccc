"""The directed graph of a matrix's nonzero entries."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def distances(
    starts: Iterable[Node],
    successors: Callable[[Node], Iterable[Node]],
    without: Container[Node] = (),
) -> dict[Node, int]:
    """The fewest steps to each node that can be reached `without` some others, nearest first.

    >>> distances([1], {1: [2], 2: [3, 1], 3: [], 4: [1]}.get)
    {1: 0, 2: 1, 3: 2}
    """
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for node in queue:
        for other in successors(node):
            if other not in found and other not in without:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def components(
    nodes: Iterable[Node],
    successors: Callable[[Node], Collection[Node]],
    without: Iterable[Node] = (),
) -> Iterator[list[Node]]:
    """Strongly connected components, each after all that it leads to (Tarjan's algorithm).

    SciPy has this too, but importing it takes longer than a textbook question may.

    >>> list(components([1, 2, 3], {1: [2], 2: [3, 1], 3: []}.get))
    [[3], [1, 2]]
    """
    finished = set(without)
    low: dict[Node, int] = {}
    stack: list[Node] = []
    for root in nodes:
        if root in finished:
            continue
        if finished.issuperset(ahead := successors(root)):  # spares most nodes the search
            finished.add(root)
            yield [root]
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(ahead))]
        while path:
            node, position, remaining = path[-1]
            for other in remaining:
                if other in finished:
                    continue
                if other in low:
                    if low[other] < low[node]:
                        low[node] = low[other]
                elif finished.issuperset(ahead := successors(other)):
                    finished.add(other)
                    yield [other]
                else:
                    low[other] = len(stack)
                    path.append((other, len(stack), iter(ahead)))
                    stack.append(other)
                    break
            else:
                path.pop()
                if low[node] == position:
                    finished.update(members := stack[position:])
                    del stack[position:]
                    yield members
                elif low[node] < low[parent := path[-1][0]]:
                    low[parent] = low[node]
