"""What paper asks of any solution: few row operations, short numbers, and one style for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby, takewhile

from markov_exact.algebra.entries import ENTRY_TYPES, symbols_in
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ONE, ZERO, Rational
from markov_exact.algebra.values import leaves
from markov_exact.notation.decimals import places_of, rounded
from markov_exact.notation.printing import Printer
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import (
    Augmented,
    Block,
    Equation,
    Equations,
    Inline,
    Paragraph,
    Shown,
    ShownGrid,
    Steps,
    Table,
    cut_at,
    principle,
    say,
)
from markov_exact.solutions.expressions import (
    Applied,
    Array,
    Decimal,
    Name,
    Verbatim,
    leaves_of,
    numbers_in,
    rewritten,
    value_of,
)

LONGEST_FRACTION = 9  # characters, as in 4119/5840
LONGEST_AMONG_DECIMALS = 6  # 19/110 stays, as in books
LONGEST_RESULT = 12
LONGEST_PROBABILITY = 5  # it stays a fraction in a rounded line
MAX_EXACT_RESULTS = 6
MAX_GUARD_DIGITS = 4
MAX_TABLEAUS = 3


def without_row_operations(steps: Iterable[Block]) -> Steps:
    """Of a long row reduction, only the first and the last matrix."""
    for is_reduction, run in groupby(steps, lambda step: isinstance(step, Augmented)):
        first, *rest = run
        if is_reduction and len(rest) >= MAX_TABLEAUS and isinstance(last := rest[-1], Augmented):
            rest = [replace(last, operations=(("row operations",),))]
        yield from (first, *rest)


def with_short_numbers(steps: Iterable[Block], printer: Printer, results: bool) -> list[Block]:
    """A rounding is announced. Formulas stay exact; `results` of rounded working may not."""
    exact = list(steps)
    if not printer.digits:
        return exact
    style = _among_decimals if printer.decimals else _among_fractions
    short, is_rounded = style(exact, printer, results)
    lines = [x for step in short for x in step.claims() if isinstance(x, Equation)]
    lines = [line for line in lines if any(map(_is_calculation, line.sides))]
    guard = min(range(MAX_GUARD_DIGITS + 1), key=partial(_slips, lines, printer.digits))
    if guard:
        short = [_with_lines(step, lambda line: _guarded(line, guard)) for step in short]
    words = f"Values are rounded to {printer.digits} places"
    words += f"; calculations carry {printer.digits + guard}" * bool(guard)
    return [*[principle(words + ".")] * is_rounded, *short]


def _among_fractions(
    steps: list[Block], printer: Printer, results: bool
) -> tuple[list[Block], bool]:
    """Only what is too long is rounded."""

    def shortened(line: Equation) -> Equation:
        if line.relation != "=" or line.decimal or not _is_long(line, LONGEST_FRACTION):
            return line
        is_array = any(isinstance(x, Array) for side in line.sides for x in (side, *side.parts))
        return _written(line, Decimal, lambda x: is_array or len(str(abs(x))) > LONGEST_PROBABILITY)

    def working(step: Block) -> Block:
        if isinstance(step, Table | ShownGrid):
            return written_as(step, Decimal, printer) if _is_long(step, LONGEST_FRACTION) else step
        return _with_lines(step, shortened)

    def result(line: Equation) -> Equation:
        return shortened(replace(line, decimal=False)) if _is_long(line, LONGEST_RESULT) else line

    def box(step: Block) -> Block:
        if isinstance(step, Shown | ShownGrid):
            return written_as(step, Decimal, printer) if _is_long(step, LONGEST_RESULT) else step
        return _with_lines(step, result)

    short = [x if x.boxed else working(x) for x in steps]
    if short == steps:
        return steps, False
    return [box(x) if results and x.boxed else x for x in short], True


def _is_long(block: Block, longest: int) -> bool:
    """Whether it holds a fraction of more characters. Three bits make less than a digit."""
    least = 3 * ((longest - 1) // 2)
    large = (x for x in _numbers(block) if x.height_bits() > least)
    return any(x.q != 1 and len(str(abs(x))) > longest for x in large)


def _among_decimals(
    steps: list[Block], printer: Printer, results: bool
) -> tuple[list[Block], bool]:
    """Where fractions arise, short ones take over their step; else all of them are rounded."""

    def has_fractions(x: Block) -> bool:
        return _longest(_numbers(x), printer) > 0

    def is_mixed(step: Block) -> bool:
        """A calculation in decimals may end in a fraction, but holds none."""
        if step.boxed or not isinstance(step, Equation | Equations):
            return has_fractions(step)
        sides = (Equation((side,)) for side in _trees(step))
        return any(has_fractions(x) and any(map(places_of, _numbers(x))) for x in sides)

    working = list(takewhile(lambda x: not x.boxed, steps))
    longest = (_longest(_numbers(x), Printer() if is_mixed(x) else printer) for x in working)
    if max(longest, default=0) <= LONGEST_AMONG_DECIMALS:
        check = len(cut_at("Check", steps)[0])
        return [  # a check is made with the model's own numbers
            written_as(x, Verbatim if k < check else Decimal, printer) if is_mixed(x) else x
            for k, x in enumerate(steps)
        ], False
    short: list[Block] = []
    for step in steps:
        if not has_fractions(step) or (step.boxed and not results):
            short.append(step)
            continue
        short.append(written_as(step, Decimal, printer))
        numbers = _numbers(step) if isinstance(step, Shown | Equations) and step.boxed else []
        if (
            0 < len(numbers) <= MAX_EXACT_RESULTS
            and _longest(numbers, Printer()) <= LONGEST_FRACTION
        ):
            words = "The exact values are {}." if numbers[1:] else "The exact value is {}."
            short.append(say(words, [*map(Verbatim, numbers)]))
    return short, True


def _numbers(block: Block) -> list[Rational]:
    """Those that are still to be written exactly; none where there are formulas."""
    found: list[object]
    match block:
        case Equation():
            found = [x.value for x in numbers_in(*block.sides) if type(x) is Exact]
        case Shown(Matrix() as M):
            found = [M[s, t] for s in M.labels for t in M.columns]
        case Shown(value):
            found = [x for _, x in leaves(value)]
        case ShownGrid(board) if board.digits is None:
            lines = (line for row in board.rows for cell in row for line in cell or ())
            found = [x for _, x in lines if x is not None]
        case _:
            found = [x.value for x in numbers_in(*_trees(block)) if type(x) is Exact]
    numbers = [x for x in found if isinstance(x, Rational)]
    others = found if len(numbers) < len(found) else ()
    return [] if any(isinstance(x, ENTRY_TYPES) and symbols_in(x) for x in others) else numbers


def _trees(block: Block) -> Iterator[Node]:
    yield from (x for line in block.claims() if isinstance(line, Equation) for x in line.sides)
    if isinstance(block, Table):
        yield from (x for row in block.rows for cell in row for x in cell if isinstance(x, Node))


def _longest(numbers: Iterable[Rational], printer: Printer) -> int:
    """The length of the longest that is written as a fraction, without its sign."""
    texts = (printer.text(abs(x)) for x in numbers)
    return max((len(text) for text in texts if "/" in text), default=0)


def written_as(block: Block, kind: type[Exact], printer: Printer) -> Block:
    """With all its numbers as fractions (`Verbatim`), or its fractions rounded (`Decimal`)."""

    def line(x: Equation) -> Equation:
        x = replace(x, decimal=False) if kind is Decimal else x
        is_all, kept = kind is Verbatim or not printer.decimals, printer.digits or 0
        return _written(x, kind, lambda y: is_all or places_of(y) not in range(kept + 1))

    def part(x: Inline) -> Inline:
        if isinstance(x, Node):
            return line(Equation((x,))).sides[0]
        return line(x) if isinstance(x, Equation) else x

    match block:
        case Shown():
            return replace(block, numbers=kind)
        case ShownGrid(board) if kind is Decimal:
            return replace(block, board=replace(board, digits=printer.digits))
        case Table(_, rows):
            cells = (tuple(tuple(map(part, cell)) for cell in row) for row in rows)
            return replace(block, rows=tuple(cells))
    return _with_lines(block, line)


def _with_lines(block: Block, change: Callable[[Equation], Equation]) -> Block:
    match block:
        case Equation():
            return change(block)
        case Equations():
            return Equations(tuple(map(change, block.lines)), block.boxed)
        case Paragraph() if Equation in map(type, block.text):
            parts = (change(x) if isinstance(x, Equation) else x for x in block.text)
            return replace(block, text=tuple(parts))
    return block


def _written(line: Equation, kind: type[Exact], is_meant: Callable[[Rational], bool]) -> Equation:
    def leaf(x: Node) -> Node:
        if isinstance(x, Array):
            cells = tuple(tuple(rewritten(y, leaf) for y in row) for row in x.cells)
            return replace(x, cells=cells)
        is_number = type(x) is Exact and isinstance(x.value, Rational) and x.value.q > 1
        return kind(value_of(x)) if is_number and is_meant(value_of(x)) else x

    return line.map(lambda side: rewritten(side, leaf))


def _is_calculation(side: Node) -> bool:
    """Whether it does arithmetic on rounded numbers."""
    if isinstance(side, Applied):
        return any(map(_is_calculation, side.parts))
    return (
        bool(side.parts)
        and Decimal in map(type, numbers_in(side))
        and all(isinstance(x, Rational) for x in leaves_of(side))
    )


def _guarded(line: Equation, guard: int) -> Equation:
    def leaf(x: Node) -> Node:
        return Decimal(x.value, guard) if isinstance(x, Decimal) else x

    return line.map(lambda side: rewritten(side, leaf) if _is_calculation(side) else side)


def _slips(lines: Sequence[Equation], places: int, guard: int) -> int:
    """How many calculations, done on the numbers as printed, would not give the printed result."""

    def printed(x: Node) -> Node:
        if not isinstance(x, Decimal):
            return x
        digits, exponent, _ = rounded(value_of(x), places + guard)
        return Exact(Rational(*Fraction(f"{digits}e{exponent}").as_integer_ratio()))

    def slips(side: Node, first: Node) -> bool:
        typed = rewritten(side, printed)
        constant, at_one = (
            value_of(rewritten(typed, partial(_put, at, lambda x: x == first)))
            for at in (ZERO, ONE)
        )
        solved = constant / (1 + constant - at_one)  # x = a + bx is solved for x
        coefficients = (value_of(rewritten(x, partial(_put, ONE, bool))) for x in (typed, side))
        pairs = ((solved, value_of(side)), coefficients)
        return any(rounded(x, places)[:2] != rounded(y, places)[:2] for x, y in pairs)

    count = 0
    for line in lines:
        for side in filter(_is_calculation, line.sides):
            with suppress(ZeroDivisionError):
                count += slips(side, line.sides[0])
    return count


def _put(value: Rational, is_meant: Callable[[Name], bool], x: Node) -> Node:
    return Exact(value) if isinstance(x, Name) and is_meant(x) else x
