"""The directed graph of a matrix's nonzero entries."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def distances(
    starts: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> dict[Node, int]:
    """The fewest steps to each node that can be reached, nearest first.

    >>> distances([1], {1: [2], 2: [3, 1], 3: [], 4: [1]}.get)
    {1: 0, 2: 1, 3: 2}
    """
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for node in queue:
        for other in successors(node):
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def components(
    nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> list[list[Node]]:
    """Strongly connected components, each after all that it leads to (Tarjan's algorithm).

    SciPy has this too, but importing it takes longer than a textbook question may.

    >>> components([1, 2, 3], {1: [2], 2: [3, 1], 3: []}.get)
    [[3], [1, 2]]
    """
    finished = float("inf")
    low: dict[Node, float] = {}
    stack: list[Node] = []
    result = []
    for root in nodes:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, position, remaining = path[-1]
            for other in remaining:
                if other not in low:
                    low[other] = len(stack)
                    path.append((other, len(stack), iter(successors(other))))
                    stack.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                path.pop()
                if low[node] == position:
                    result.append(stack[position:])
                    low.update(dict.fromkeys(stack[position:], finished))
                    del stack[position:]
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
    return result
