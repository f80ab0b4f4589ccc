"""A variant as three documents: the student's sheet, the solutions and the key."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import floor, log10
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from markov_exact.algebra.entries import ENTRY_TYPES, to_float
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational, symbol
from markov_exact.algebra.values import Value, leaves
from markov_exact.errors import located
from markov_exact.models.reader import Reader
from markov_exact.models.rules.rulebook import Rulebook
from markov_exact.notation.decimals import decimal, without_end_zeros
from markov_exact.notation.names import symbol_name
from markov_exact.notation.printing import Printer, flat_value
from markov_exact.notation.values import grid_of, is_flat
from markov_exact.questions.question import Result, ask
from markov_exact.questions.table import rows_named
from markov_exact.sheets.posing import Posed
from markov_exact.sheets.prose import prose
from markov_exact.sheets.ranges import quote
from markov_exact.sheets.source import Part, Source
from markov_exact.sheets.variants import Variant
from markov_exact.solutions.blocks import (
    Block,
    Conditions,
    Heading,
    Paragraph,
    Section,
    Shown,
    SoftBreak,
    Strong,
    bullets,
    equation,
    joined,
    say,
)
from markov_exact.solutions.describing import describe, diagram_of
from markov_exact.solutions.describing_rules import Telling
from markov_exact.solutions.document import Document
from markov_exact.solutions.explaining import asked, explain
from markov_exact.solutions.repeats import principles_in, without_principles, without_repeats
from markov_exact.solutions.settings import DIGITS, Notation, notation_for
from markov_exact.topics.evaluation.explain_policies import stating_policy

MAX_ON_A_LINE = 16
Written = TypeVar("Written")
Stated = tuple[tuple[str, str], ...]  # each principle so far, and the part that states it


def _once(write: Callable[[Source, Posed], Written]) -> Callable[[Source, Posed], Written]:
    """Keep what documents and students share, for as long as the problem is kept."""
    written = WeakKeyDictionary[Posed, Written]()

    def kept(source: Source, posed: Posed) -> Written:
        if posed not in written:
            written[posed] = write(source, posed)
        return written[posed]

    return kept


def points_text(points: Rational) -> str:
    is_zero = abs(points) < Rational(1, 200)  # or it would get a power of ten
    return (
        str(points) if points.q == 1 else "0" if is_zero else without_end_zeros(decimal(points, 2))
    )


def counted_points(points: Rational) -> str:
    return f"{points_text(points)} point{'s' * (points != 1)}"


def sheet_of(source: Source, variant: Variant) -> Document:
    """What the student gets. Nothing here looks at the value of a result."""
    blank = ["Name: " + "_" * 30] * bool(variant.code and not variant.student)
    blocks = [*addressed(variant, counted_points(source.points), *blank), *introduction(source)]
    for posed in variant.problems:
        blocks += [_problem(source, posed), SoftBreak()]
    return Document(source.title, tuple(blocks))


@_once
def _problem(source: Source, posed: Posed) -> Section:
    with posed.problem.located():
        blocks = [*setting(source, posed)]
        for part in posed.problem.parts:
            blocks += lettered(part, question_with_precision(source, posed, part))
        return section(source, posed, blocks, heading(posed))


def introduction(source: Source) -> list[Block]:
    with located("text"):
        return list(prose(source.text, partial(quote, {})))


def solutions_of(source: Source, variant: Variant) -> Document:
    blocks: list[Block] = [*addressed(variant)]
    stated: Stated = ()
    for posed in variant.problems:
        solve = _solved_problem if posed.problem.recipe else _shared_solution
        solved, stated = solve(source, posed, stated)
        blocks.append(solved)
    return Document(titled(source, "Solutions"), tuple(blocks))


def _solved_problem(source: Source, posed: Posed, before: Stated) -> tuple[Section, Stated]:
    stated = dict(before)
    with posed.problem.located():
        blocks = [*setting(source, posed)]
        for part, steps in solutions(source, posed, stated):
            asking = question(source, posed, part)
            blocks.append(section(source, posed, [Heading(f"Part {part.label}"), *asking, *steps]))
        return section(source, posed, blocks, heading(posed)), tuple(stated.items())


# Students often share drawn values, but hardly ever a generated model.
_shared_solution = lru_cache(maxsize=512)(_solved_problem)


def key_of(source: Source, variant: Variant) -> Document:
    return Document(titled(source, "Answer key"), (*addressed(variant), *_answers(source, variant)))


def class_key(source: Source, variants: Sequence[Variant], names: Sequence[str]) -> Document:
    blocks: list[Block] = []
    for variant, name in zip(variants, names, strict=True):
        title = f"{name} • {variant.code}" if variant.code else name
        blocks += [Section(title, tuple(_answers(source, variant))), SoftBreak()]
    return Document(titled(source, "Answer key"), tuple(blocks))


def _answers(source: Source, variant: Variant) -> Iterator[Block]:
    return (block for posed in variant.problems for block in _answers_to(source, posed))


@_once
def _answers_to(source: Source, posed: Posed) -> list[Block]:
    blocks: list[Block] = []
    with posed.problem.located():
        for part in posed.problem.parts:
            label = say("{} ", Strong(part.label))
            if result := posed.results.get(part.label):
                printer = result.question.printer(_places_shown(part, result))
                answer = _opened_by(label, _in_short(source, result, printer))
                blocks.append(replace(section(source, posed, answer), printer=printer))
            else:
                blocks += _opened_by(label, _own_solution(posed, part))
    return blocks


def _in_short(source: Source, result: Result, printer: Printer) -> list[Block]:
    """The answer on one line, unless it is large."""
    value, title = as_written(source, result), result.question.quantity.title

    def entry(x: Value) -> object:
        return (
            equation(x, decimal=True)
            if isinstance(x, ENTRY_TYPES)
            else flat_value(x, printer, "text")
        )

    if is_flat(value):
        return [say("{} {}", title if title.endswith("?") else f"{title}:", entry(value))]
    grid = grid_of(cast(Any, value))
    cells = [x for row in grid.cells for x in row]
    if not (0 < len(cells) <= MAX_ON_A_LINE and all(map(is_flat, cells))):
        return [say("{}:", title), Shown(value)]
    rows = [
        say("{} → {}", s, joined([*map(entry, row)]))
        for s, row in zip(grid.labels, grid.cells, strict=True)
    ]
    columns = say(" ({})", joined(grid.columns)) if grid.columns else ""
    return [say("{}{}: {}", title, columns, joined(rows, "; "))]


def as_written(source: Source, result: Result) -> Value:
    """The value, with a matrix transposed where the course writes it so."""
    value = result.value
    return value.transposed if isinstance(value, Matrix) and source.orientation != "rows" else value


def titled(source: Source, what: str) -> str:
    return f"{source.title} – {what}" if source.title else what


def addressed(variant: Variant, *more: str) -> Iterator[Block]:
    student = variant.student
    facts = [
        student and Strong(str(student)),
        student and student.name and student.id,
        variant.code and say("Variant {}", Strong(variant.code)),
        *more,
    ]
    if facts := list(filter(None, facts)):
        yield joined(facts, " • ")


def heading(posed: Posed) -> str:
    problem = posed.problem
    return f"Problem {problem.number}" + f": {problem.title}" * bool(problem.title)


def section(source: Source, posed: Posed, blocks: Iterable[Block], title: str = "") -> Section:
    """Blocks that write formulas as this problem does."""
    return Section(title, tuple(blocks), *_style(source, posed))


@_once
def _style(source: Source, posed: Posed) -> tuple[Printer, Notation]:
    if not (model := posed.model):
        return Printer(), Notation()
    return Printer(model.domain, model.assumptions.let), notation_for(model, **source.notation)


def document(source: Source, posed: Posed, blocks: Iterable[Block]) -> Document:
    return Document("", (section(source, posed, blocks),))


@_once
def setting(source: Source, posed: Posed) -> Sequence[Block]:
    """The teacher's text, the model and its diagram."""
    with located("text"):
        blocks = list(prose(posed.problem.text, posed.quote))
    if not (model := posed.model):
        return blocks
    figures = diagram_of(model, posed.problem.diagram)
    if not _shows_model(posed):
        if model.rules and not _is_told(posed):
            telling = Telling(Rulebook(model.rules))
            blocks += telling.states() + say("The rules are:"), bullets(telling.rules())
        return [*blocks, *figures]
    blocks += describe(model, _style(source, posed)[1], figures)
    if conditions := [c for c in model.domain.conditions if c.symbols & model.symbols]:
        blocks.append(say("Assume {}.", Conditions(tuple(conditions))))
    return blocks


def _is_told(posed: Posed) -> bool:
    """Whether the teacher has seen to it that students learn the model."""
    problem = posed.problem
    return bool(problem.text or problem.diagram) or problem.show_model is not None


def _shows_model(posed: Posed) -> bool:
    """Unless the teacher says so, a matrix that is asked for is not printed above the question."""
    if posed.problem.show_model is not None:
        return posed.problem.show_model
    is_asked = any(
        part.quantity
        and rows_named(part.quantity)[0].is_the_model
        and not (part.at or "policy" in part.args)
        for part in posed.problem.parts
    )
    rules = posed.model and posed.model.rules
    return not (is_asked and (_is_told(posed) or (rules and rules.give_steps)))


def question(source: Source, posed: Posed, part: Part) -> list[Block]:
    """The teacher's words, or else the question that a worked solution opens with."""
    if not part.text:
        return _merged(_default_questions(source, posed)[part.label])
    with part.located(), located("text"):
        return list(prose(part.text, posed.quote))


def question_with_precision(source: Source, posed: Posed, part: Part) -> list[Block]:
    blocks = question(source, posed, part)
    result = posed.results[part.label] if part.digits else None
    if not (result and any(isinstance(x, ENTRY_TYPES) for _, x in leaves(result.value))):
        return blocks
    precision = say("Give exact values, or {}.", precision_of(part))
    return [*blocks[:-1], *_merged([*blocks[-1:], precision])]


def precision_of(part: Part) -> str:
    return f"{part.digits} {'decimal places' if part.places else 'significant figures'}"


def _places_shown(part: Part, result: Result) -> int | None:
    """Enough for the smallest number of the answer to have the figures that are asked for."""
    if not part.figures:
        return part.places
    numbers = (x for _, x in leaves(result.value) if isinstance(x, Rational) and x)
    least = min((abs(to_float(x)) for x in numbers), default=0) or 0.1
    return max(part.figures - floor(log10(least)) - 1, 0)


def lettered(part: Part, blocks: list[Block]) -> list[Block]:
    label = say("{} [{}] ", Strong(f"({part.letter})"), counted_points(part.points))
    return _opened_by(label, blocks)


@_once
def _default_questions(source: Source, posed: Posed) -> dict[str, list[Block]]:
    parts = (part for part in posed.problem.parts if not part.text)
    return {p.label: [*_default_question(source, posed, p, posed.results[p.label])] for p in parts}


def _default_question(source: Source, posed: Posed, part: Part, result: Result) -> Iterator[Block]:
    if "policy" in part.args:
        policy = {"policy": posed.filled(part.args["policy"])}
        yield from stating_policy(ask(posed.scope, "policy_transitions", policy).solve().record)
    if part.at:
        reader = Reader(posed.scope.assumptions)
        values = {symbol_name(name): reader.scalar(x) for name, x in posed.filled(part.at).items()}
        yield say("Take {}.", [equation(symbol(name), x) for name, x in values.items()])
    if _is_about_induced_chain(part, result):
        yield say("Consider the chain that $π$ induces.")
    yield asked(result, **source.notation)


def _is_about_induced_chain(part: Part, result: Result) -> bool:
    return "policy" in part.args and "policy" not in result.question.args


def solutions(
    source: Source, posed: Posed, stated: dict[str, str] | None = None
) -> Iterator[tuple[Part, list[Block]]]:
    """The teacher's remarks on each part, and its working without what an earlier part has."""
    earlier: dict[str, Sequence[Block]] = {}
    stated = {} if stated is None else stated
    for part in posed.problem.parts:
        if not (result := posed.results.get(part.label)):
            yield part, _own_solution(posed, part)
            continue
        with part.located():
            digits = _places_shown(part, result) or DIGITS
            worked = explain(
                result,
                earlier,
                method=part.method,
                diagram=None,
                problem=False,
                digits=digits,
                **source.notation,
            )
        asking = _default_questions(source, posed).get(part.label, ())
        steps = [block for block in worked.blocks if block not in asking]
        if part.quantity and (
            part.at or _is_about_induced_chain(part, result) or not (_shows_model(posed) or earlier)
        ):
            steps[:0] = describe(result.question.subject, worked.notation)
        kept = tuple(without_principles(without_repeats(steps, earlier), stated))
        stated |= dict.fromkeys(principles_in(kept), f"part {part.label}") | stated
        shortened = replace(worked, title="", blocks=kept)
        earlier[f"part {part.label}"] = steps
        yield part, [*(_own_solution(posed, part) if part.solution else ()), shortened]


def _own_solution(posed: Posed, part: Part) -> list[Block]:
    with part.located(), located("solution"):
        return list(prose(part.solution, posed.quote)) or [say("This part is marked by hand.")]


def _merged(blocks: Iterable[Block]) -> list[Block]:
    """With neighbouring paragraphs as one."""
    merged: list[Block] = []
    for block in blocks:
        if merged and isinstance(block, Paragraph) and isinstance(last := merged[-1], Paragraph):
            merged[-1] = last + block
        else:
            merged.append(block)
    return merged


def _opened_by(label: Paragraph, blocks: list[Block]) -> list[Block]:
    if isinstance(first := blocks[0], Paragraph):
        return [Paragraph(label.text + first.text), *blocks[1:]]
    return [label, *blocks]
