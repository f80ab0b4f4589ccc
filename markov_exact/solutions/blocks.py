"""The steps of a solution, as typed data that belongs to no format.

Every `str` in a block is plain text, which each renderer escapes. Only `Maths`, and the template
that `say` takes, are markup; they come from this package and never from a user.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from operator import is_
from typing import ClassVar, Literal, Protocol, TypeAlias, cast

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.values import Value
from markov_exact.notation.boards import Board
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import Printer
from markov_exact.notation.tree import Exact, Node, Operand, as_node
from markov_exact.solutions.settings import Notation

Relation = Literal["=", ":", "≈", "≠", "<", "≤", ">", "≥"]


class Block:
    """One step."""

    boxed = False  # as a result is

    def claims(self) -> Iterator[Equation | Augmented]:
        """What the step asserts about the model, for tests to verify."""
        yield from ()


Steps: TypeAlias = Iterator[Block]


@dataclass(frozen=True)
class Maths(Block):
    r"""A general formula, in a sentence or on a line of its own. It is not evaluated.

    The source is Unicode, with `_{...}`, `^{...}`, `\{`, `\}` and "quoted words" as markup:
    `V(s) = max_a ∑_t P(s, t) V(t) " for all " s`. `latex` overrides the LaTeX made from it.
    """

    source: str
    latex: str | None = None


@dataclass(frozen=True)
class Equation(Block):
    """a = b = c, in a sentence or on its own. A side that reads like the one before is left out.

    `note` is a few words or a number for the margin; `decimal` adds the last side's decimal.
    If it `is_near`, some number stands for an irrational one, and the sides may differ by a hair.
    """

    sides: tuple[Node, ...]
    relation: Relation = "="
    note: Text = ()
    decimal: bool = False
    is_near: bool = False

    def claims(self) -> Iterator[Equation]:
        yield self

    def map(self, change: Callable[[Node], Node]) -> Equation:
        """With changed sides; itself if they all stay, so that it is written only once."""
        sides = tuple(map(change, self.sides))
        return self if all(map(is_, sides, self.sides)) else replace(self, sides=sides)


@dataclass(frozen=True)
class Conditions:
    """Conditions on symbols, within a sentence."""

    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class Strong:
    words: str


Formula: TypeAlias = Maths | Node | Equation | Conditions
Inline: TypeAlias = str | Strong | Formula
Text: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Heading(Block):
    words: str


@dataclass(frozen=True)
class Paragraph(Block):
    text: Text
    boxed: bool = False

    def __add__(self, other: Paragraph) -> Paragraph:
        """The two as sentences of one paragraph."""
        return Paragraph((*self.text, " ", *other.text))

    def claims(self) -> Iterator[Equation]:
        return _claims([self.text])


class Premise(Paragraph):
    """Part of the question, such as the policy, with any table or grid that follows it."""


class Principle(Paragraph):
    """A general statement, which a sheet makes only once."""


@dataclass(frozen=True)
class Bullets(Block):
    items: tuple[Text, ...]

    def claims(self) -> Iterator[Equation]:
        return _claims(self.items)


@dataclass(frozen=True)
class Equations(Block):
    """Equations under one another, aligned."""

    lines: tuple[Equation, ...]
    boxed: bool = False

    def claims(self) -> Iterator[Equation]:
        return iter(self.lines)


@dataclass(frozen=True)
class Augmented(Block):
    """The matrix (A | B) of the system A X = B, reached by the row `operations`."""

    A: Matrix
    B: Matrix
    X: Matrix
    operations: tuple[Text, ...] = ()

    def claims(self) -> Iterator[Augmented]:
        yield self


@dataclass(frozen=True)
class Table(Block):
    """The first column labels the rows, and is repeated where a wide table is split."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    boxed: bool = False

    def claims(self) -> Iterator[Equation]:
        return _claims(cell for row in self.rows for cell in row)


@dataclass(frozen=True)
class Shown(Block):
    """The value of an answer. With a `letter`, its entries are written as V(s) = ..."""

    value: Value
    letter: str | None = None
    boxed: bool = False
    numbers: type[Exact] = Exact  # how they are written


@dataclass(frozen=True)
class ShownGrid(Block):
    """Numbers and arrows in the cells of a gridworld, under a `title`."""

    board: Board
    title: Text = ()
    boxed: bool = False
    shown: Shown | None = None  # what it stands for


class Picture(Protocol):
    @property
    def size(self) -> complex:
        """Width + height·i, in points."""

    def tikz(self) -> str: ...
    def svg(self) -> str: ...


@dataclass(frozen=True)
class Figure(Block):
    """A picture for LaTeX and HTML. It is drawn only for those, and left out if that gives None."""

    draw: Callable[[], Picture | None]
    only_beside: bool = False  # it repeats a table, and is not worth a place of its own


@dataclass(frozen=True)
class PageBreak(Block):
    """A new page, in the formats that have pages."""


@dataclass(frozen=True)
class SoftBreak(Block):
    """A new page only if all up to the next such break does not fit on this one."""


@dataclass(frozen=True)
class Section(Block):
    """Blocks under a title, which may be empty, with their own way of writing formulas."""

    title: str
    blocks: tuple[Block, ...]
    printer: Printer = field(default_factory=Printer)
    notation: Notation = field(default_factory=Notation)
    is_running_text: ClassVar[bool] = False  # so that a short paragraph may join the next

    @cached_property
    def rendered(self) -> dict[object, str]:
        """By format and level, since the documents of a class share sections."""
        return {}

    def claims(self) -> Iterator[Equation | Augmented]:
        return (claim for block in self.blocks for claim in block.claims())


def equation(
    *sides: Operand, relation: Relation = "=", note: object = (), decimal: bool = False
) -> Equation:
    return Equation(
        tuple(map(as_node, sides)), relation, () if note == () else inline(note), decimal
    )


def equations(lines: Iterable[Equation]) -> Equations:
    return Equations(tuple(lines))


def bullets(items: Iterable[object]) -> Bullets:
    return Bullets(tuple(map(inline, items)))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Table:
    """Each cell is anything that `inline` takes. The header may be empty."""
    return Table(tuple(map(inline, header)), tuple(tuple(map(inline, row)) for row in rows))


def say(template: str, *args: object) -> Paragraph:
    """A paragraph. `$...$` is `Maths`, `**...**` is strong, and each `{}` takes an argument.

    Names of states go in as arguments, never into the template, so that they stay text.

    >>> say("From {} we need $h(s)$.", ["a", "b", "$c$"]).text
    ('From ', 'a', ', ', 'b', ' and ', '$c$', ' we need ', Maths(source='h(s)', latex=None), '.')
    """
    if not args:
        return Paragraph(cast(Text, _pieces(template)))
    remaining = iter(args)
    parts: list[Inline] = []
    for piece in _pieces(template):
        if piece is None:
            parts += inline(next(remaining))
        else:
            parts.append(piece)
    return Paragraph(tuple(parts))


@lru_cache(maxsize=4096)
def _pieces(template: str) -> tuple[Inline | None, ...]:
    """None stands for an argument."""
    pieces: list[Inline | None] = []
    for piece in filter(None, re.split(r"(\$[^$]*\$|\*\*.*?\*\*|\{\})", template)):
        if piece.startswith("$"):
            pieces.append(Maths(piece[1:-1]))
        elif piece.startswith("**"):
            pieces.append(Strong(piece[2:-2]))
        else:
            pieces.append(None if piece == "{}" else piece)
    return tuple(pieces)


def cut_at(words: str, steps: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """The steps before a heading, and those from it on."""
    end = steps.index(Heading(words)) if Heading(words) in steps else len(steps)
    return list(steps[:end]), list(steps[end:])


def principle(template: str) -> Principle:
    """`say`, for whole sentences that hold for any model."""
    return Principle(say(template).text)


def joined(items: Sequence[object], joint: str = ", ", last: str | None = None) -> Paragraph:
    """The items with `joint` between them, and `last` before the last one."""
    joints = ["", *[joint] * (len(items) - 2), last or joint]
    return Paragraph(tuple(p for i, x in enumerate(items) for p in (joints[i], *inline(x)) if p))


def inline(x: object) -> Text:
    """Words for an entry, an expression, a paragraph, a list (`a, b and c`) or a state's name."""
    if type(x) is str:
        return (label_text(x),)
    if isinstance(x, Paragraph):
        return x.text
    if isinstance(x, (Node, Equation, Maths, Strong, Conditions)):
        return (x,)
    if isinstance(x, ENTRY_TYPES):
        return (Exact(x),)
    if isinstance(x, list):
        return joined(x, last=" and ").text
    return () if x == () else (label_text(x),)


def _claims(texts: Iterable[Text]) -> Iterator[Equation]:
    return (part for text in texts for part in text if isinstance(part, Equation))
