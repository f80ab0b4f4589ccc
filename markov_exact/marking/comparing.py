"""An attempt beside a value, place by place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeGuard

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.entries import ENTRY_TYPES, Entry
from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Place, Value, parts_of
from markov_exact.marking.attempts import Attempt, Typed, untyped
from markov_exact.marking.cases import has_pieces
from markov_exact.marking.judging import Judge, Status
from markov_exact.marking.witnesses import Witness
from markov_exact.notation.values import is_flat

# Whether the items of a list may come in any order. Unsaid, another order is left to a person.
Order: TypeAlias = Literal["any", "fixed"] | None
RIGHT = ("exact", "rounded")
_WORST_FIRST: tuple[Status, ...] = ("wrong", "unreadable", "rounded", "exact")


@dataclass(frozen=True, slots=True)
class Finding:
    """One entry, name or whole list of an attempt. `found` is None if it was left out.

    It may be right but for a `missing` case, or right where a condition is `assumed`.
    """

    place: Place
    status: Status
    found: Attempt
    due: Value
    witness: Witness | None = None
    missing: tuple[Condition, ...] = ()
    assumed: tuple[Condition, ...] = ()


def worst(statuses: Iterable[Status]) -> Status:
    found: Status = "exact"
    for status in statuses:
        if (found := min(found, status, key=_WORST_FIRST.index)) == "wrong":
            break
    return found


@dataclass(frozen=True)
class Comparer:
    judge: Judge
    order: Order = None

    def findings(self, attempt: Attempt, due: Value, place: Place = ()) -> Iterator[Finding]:
        """What is left out counts as 0 where 0 is due, and is otherwise unreadable."""
        if (parts := parts_of(due)) is not None and isinstance(attempt, Mapping | None):
            for key, part in parts.items():
                yield from self.findings((attempt or {}).get(key), part, (*place, key))
            for key, own in (attempt or {}).items():
                if key not in parts:
                    yield Finding((*place, key), "wrong", own, None)
        elif attempt is None:
            is_zero = isinstance(due, Rational | list) and not due
            yield Finding(place, "exact" if is_zero else "unreadable", None, due)
        elif _is_long_list(due) and isinstance(attempt, list) and len(attempt) == len(due):
            for i, (own, part) in enumerate(zip(attempt, self._paired(attempt, due), strict=True)):
                yield from self.findings(own, part, (*place, i + 1))
        else:
            yield Finding(place, self._status(attempt, due), attempt, due)

    def status(self, attempt: Attempt, due: Value) -> Status:
        return worst(finding.status for finding in self.findings(attempt, due))

    def matches(self, attempt: Attempt, value: Value) -> bool:
        """Whether all that the attempt gives is so in the value."""
        if isinstance(attempt, Typed) and isinstance(value, ENTRY_TYPES):
            return self.judge.status(attempt, value) in RIGHT
        if isinstance(attempt, Mapping):
            parts = parts_of(value)
            return parts is not None and all(
                key in parts and self.matches(own, parts[key]) for key, own in attempt.items()
            )
        return self.status(attempt, value) in RIGHT

    def _status(self, attempt: Attempt, due: Value) -> Status:
        if isinstance(attempt, Typed) and isinstance(due, ENTRY_TYPES):
            return self.judge.status(attempt, due)
        own = untyped(attempt)
        if has_pieces(own) or has_pieces(due):  # names or truth values that hold by cases
            same = self.judge.compare(own, due).same
            return "unreadable" if same is None else "exact" if same else "wrong"
        if not isinstance(due, list):
            return "exact" if attempt == due else "wrong"
        if not isinstance(attempt, list) or len(attempt) != len(due):
            return "wrong"
        status = worst(map(self.status, attempt, self._paired(attempt, due)))
        if status == "wrong" and self.order is None:
            unordered = Comparer(self.judge, "any").status(attempt, due)
            return "wrong" if unordered == "wrong" else "unreadable"
        return status

    def _paired(self, attempt: list[Attempt], due: list[Value]) -> list[Value]:
        """The items that are due, each beside the student's item that fits it best."""
        if self.order != "any" or all(map(self.matches, attempt, due)):
            return due
        left, chosen = dict(enumerate(due)), dict[int, Value]()
        # Names fit only their equals, so that only those need be tried.
        alike = defaultdict[Hashable, list[int]](list)
        for j, part in left.items():
            alike[_names_in(part)].append(j)
        for allowed in (("exact",), RIGHT, (*RIGHT, "unreadable")):
            for i, own in enumerate(attempt):
                if i not in chosen:
                    rivals = (j for j in alike[_names_in(own)] if j in left)
                    fits = (j for j in rivals if self.status(own, left[j]) in allowed)
                    if (j := next(fits, -1)) >= 0:
                        chosen[i] = left.pop(j)
        rest = iter(left.values())
        return [chosen[i] if i in chosen else next(rest) for i in range(len(due))]


def _names_in(item: Attempt) -> frozenset[Label]:
    """The states or actions in an item of a list; none in a number or a table."""
    if isinstance(item, list):
        return frozenset().union(*map(_names_in, item))
    return frozenset(() if isinstance(item, Typed | Mapping | Matrix | Entry) else [item])


def _is_long_list(value: Value) -> TypeGuard[list[Value]]:
    return isinstance(value, list) and not is_flat(value)
