"""Random choices that are the same on every machine and in every version of Python."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """SHA-256 of the key and a counter. `random` promises stability only for `random()`."""

    def __init__(self, *key: object) -> None:
        self.keyed, self.throws = sha256(f"{'/'.join(map(str, key))}#".encode()), 0

    def randrange(self, count: int) -> int:
        self.throws += 1
        if count == 1:
            return 0
        throw = self.keyed.copy()
        throw.update(b"%d" % self.throws)
        return int.from_bytes(throw.digest()) % count

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.randrange(len(items))]

    def order(self, count: int) -> Iterator[int]:
        """0, ..., count - 1 in random order: a Fisher-Yates shuffle that builds no list."""
        moved: dict[int, int] = {}
        for i in range(count):
            j = i + self.randrange(count - i)
            yield moved.get(j, j)
            moved[j] = moved.get(i, i)

    def sample(self, items: Iterable[Item], count: int | None = None) -> list[Item]:
        """So many different items; all of them, shuffled, without a count."""
        pool = list(items)
        size = len(pool)
        for i in range(size if count is None else count):
            if j := self.randrange(size - i):
                pool[i], pool[i + j] = pool[i + j], pool[i]
        return pool[:count]
