"""How a quantity is worked by hand: named steps, each a formula in earlier ones, with its slips.

A quantity's `steps` gives them; the last is the answer. A quantity without them is one step,
and still gets the slips of `rewording` and `fitted`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict, Unpack

from markov_exact.algebra.values import Value
from markov_exact.marking.bounds import ANY, Bounds
from markov_exact.marking.comparing import Comparer, Order
from markov_exact.marking.reader import PartReader
from markov_exact.models.base import formulas_within
from markov_exact.questions.equations import Definition
from markov_exact.questions.question import Question, Result
from markov_exact.solutions.blocks import Paragraph

RIVAL = "|"  # the step `V|3` is what V is under the third of some other policies
Nearest = Callable[[Any, Comparer], Value]  # of an attempt in the shape of its own step
Shorthand = Callable[[object, PartReader], object]


@dataclass(frozen=True, eq=False)
class Slip:
    """A mistake in one step. `make` takes what the step needs, and gives the mistaken value.

    `words` finish the sentence "This is what you get if ...". A `local` slip can be made
    in some entries and not in others. `then` gives the next slip of a series, whose values never
    move away from the true one, as iterates do not.
    """

    code: str
    words: Paragraph
    make: Callable[..., Value]
    local: bool = False
    then: Callable[[], Slip | None] | None = None


class Equality(NamedTuple):
    """An equation, in the markup of `Maths`, with its two sides for any value of a step."""

    equation: str
    sides: Callable[[Any], tuple[Value, Value]]


@dataclass(frozen=True)
class Step:
    """`name` is in the markup of `Maths`; a student may also call the step by its `aliases`.

    An attempt that no slip explains is held against the equations that the step `satisfies`.
    Where several answers are right, `nearest` gives the one to hold an attempt against.
    `shorthand` spells out an attempt that cannot be read as it is, such as one number for all.
    `facts` are the counts, such as that of the classes, that a reason for yes or no may cite.
    It `is_scaled` if its last move is to make the entries add up to 1. It `finds_keys` if the
    names of its rows are themselves to be worked out, so that a hint must keep them back.

    For a page of working, `equations` define its entries; the answer's are those of the quantity.
    Their right sides are in the entries of the step `source`, if that is another, except for those
    already made `in_place`. A step that `has_roots` is a polynomial in the letters `aliases`.
    `others` are steps that the answer does not need, but that such a page may take.
    """

    name: str
    formula: Callable[..., Value]
    needs: tuple[str, ...] = ()
    slips: Iterable[Slip] = ()
    satisfies: Sequence[Equality] = ()
    aliases: tuple[str, ...] = ()
    order: Order = None
    nearest: Nearest | None = None
    shorthand: Shorthand | None = None
    bounds: Bounds = ANY
    facts: Mapping[str, int] = field(default_factory=dict)
    is_scaled: bool = False
    finds_keys: bool = False
    equations: Callable[[], Iterable[Definition]] | None = None
    source: str = ""
    in_place: bool = False
    has_roots: bool = False
    others: Callable[[], Iterable[Step]] = tuple


class Options(TypedDict, total=False):
    """The fields of a `Step` that the functions which make one pass on."""

    satisfies: Sequence[Equality]
    aliases: tuple[str, ...]
    order: Order
    nearest: Nearest | None
    shorthand: Shorthand | None
    bounds: Bounds
    facts: Mapping[str, int]
    is_scaled: bool
    finds_keys: bool
    equations: Callable[[], Iterable[Definition]] | None
    others: Callable[[], Iterable[Step]]


def given(name: str, value: Value, *slips: Slip, **more: Unpack[Options]) -> Step:
    """A step that is read off the model."""
    return Step(name, lambda: value, (), slips, **more)


def instead(code: str, words: Paragraph, value: Value, local: bool = False) -> Slip:
    """A slip whose value is known already."""
    return Slip(code, words, lambda *_: value, local)


def has_formulas(question: Question) -> bool:
    """Whether there are symbols, roots or the like, which make every calculation slower."""
    return any(True for _ in formulas_within([question.model, question.args]))


def steps_of(result: Result) -> list[Step]:
    """Where the quantity gives no steps, the answer is the only one."""
    steps = result.question.quantity.steps
    return list(steps(result) if steps else ()) or [answer(result)]


def answer(result: Result, *slips: Slip, name: str = "answer", **more: Unpack[Options]) -> Step:
    """The answer as a step that needs no other."""
    return given(name, result.value, *slips, **more)
