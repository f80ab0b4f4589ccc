"""The formulas of a solution for a general size: u(x + 1), an equation, a range of states."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import ZERO, Scalar, symbol, terms
from markov_exact.algebra.summation.branches import OnRange
from markov_exact.algebra.summation.writing import SumWriter
from markov_exact.models.rules.building import GeneralModel
from markov_exact.models.rules.symbolic import RangeEquation
from markov_exact.notation.monomials import term_tree
from markov_exact.notation.printers import SUM, Form, Printed, printer_for
from markov_exact.notation.tree import Call, Exact, Node, Sum
from markov_exact.solutions.blocks import Equation, Maths, Paragraph, equation, say
from markov_exact.solutions.expressions import Name, added, times
from markov_exact.solutions.lesson import Lesson
from markov_exact.topics.general_size.answers import General, as_formula
from markov_exact.topics.general_size.systems import RangeSystem


def maths(write: Callable[[Form], str]) -> Maths:
    return Maths(write("text"), write("latex"))


def free_letters(lesson: Lesson[General], letters: str) -> list[str]:
    taken = (
        lesson.subject.as_a(GeneralModel).book.scope.kinds.keys() | lesson.record.branch.integers
    )
    return [x for x in letters if lesson.letter(x) == x and x not in taken] or ["u′"]


def at_state(letter: str, state: Scalar) -> Node:
    """u(x + 1) and u(N - x + 1): positive terms first, and a number last."""
    parts = sorted(terms(state), key=lambda term: (not term[1], term[0] < 0))
    trees = [term_tree(c, powers) for c, powers in parts] or [Exact(ZERO)]
    return Call(letter, (Sum(tuple(trees)),))


def stated(lesson: Lesson, *sides: Node) -> Maths:
    return maths(lambda form: " = ".join(_written(lesson, side, form) for side in sides))


def _written(lesson: Lesson, node: Node, form: Form) -> str:
    printer = lesson.result.question.printer()

    def converted(part: Node) -> Node:
        match part:
            case Exact(x):
                return printer.print(x, form)
            case Call("total", parts):
                inside, *limits = (_written(lesson, x, form) for x in parts)
                sign = r"\sum_{{{} = {}}}^{{{}}} " if form == "latex" else "Σ[{} = {}..{}] "
                return Printed(sign.format(*limits) + inside, SUM)
        return part.map(converted)

    return printer_for(form).write(converted(node))


@dataclass
class Phrases:
    """For one system of equations, whose unknown is called by the first free one of `letters`."""

    lesson: Lesson[General]
    system: RangeSystem
    letters: str

    @cached_property
    def letter(self) -> str:
        return free_letters(self.lesson, self.letters)[0]

    @cached_property
    def writer(self) -> SumWriter:
        system = self.system
        return SumWriter(system.terms, system.branch.domain, self.lesson.result.question.symbols)

    def entry(self, x: Scalar) -> Entry:
        return as_formula(self.writer.write(x))

    def u(self, state: Scalar) -> Node:
        return at_state(self.letter, state)

    def stated(self, *sides: Node) -> Maths:
        return stated(self.lesson, *sides)

    def valued(self, state: Scalar, value: Entry, note: object = ()) -> Equation:
        return equation(Name(self.stated(self.u(state)).source, value), value, note=note)

    def between(self, piece: OnRange[RangeEquation]) -> Maths:
        low, high, x = piece.low, piece.high, self.system.x

        def written(form: Form) -> str:
            sides, sign = ((x, low), 1) if high is None else ((low, x, high), 0)
            joint = (r" \le ", r" \ge ")[sign] if form == "latex" else (" ≤ ", " ≥ ")[sign]
            ends = (self.u(side).parts[0] for side in sides if side is not None)
            return joint.join(_written(self.lesson, end, form) for end in ends)

        return maths(written)

    def sides(self, row: RangeEquation, own: Node, ahead: list[Node]) -> tuple[Node, Node]:
        """In discrete time as a mean over the next state; with rates, as out = in."""
        if self.lesson.subject.as_a(GeneralModel).book.events and (ahead or row.diagonal != 1):
            return times(row.diagonal, own), added([row.forcing, *ahead])
        return own, added([row.forcing, *ahead, times(1 - row.diagonal, own)])

    def equation(self, piece: OnRange[RangeEquation]) -> Paragraph:
        row, system = piece.what, self.system
        x = piece.low if piece.is_single and piece.low is not None else system.x
        ahead = [times(w, self.u(place)) for place, w in row.moves.items()]
        for low, high, w in row.totals:
            y = symbol(free_letters(self.lesson, "yzj")[0])
            term = times(substitute(w, {system.variable: y}), self.u(y))
            first = -Call("oo") if low is None else Exact(low)
            ahead.append(
                Call("total", (term, Exact(y), first, Call("oo") if high is None else Exact(high)))
            )
        where = () if piece.is_single else say(" for {}", self.between(piece))
        if row.diagonal:
            return say("{}{}", self.stated(*self.sides(row, self.u(x), ahead)), where)
        fixed = self.stated(self.u(x), Call("oo") if row.forcing else Exact(ZERO))
        return say("{}{}, since the chain stays there", fixed, where)
