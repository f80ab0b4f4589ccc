"""A variant as three documents: the student's sheet, the solutions and the key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational, symbol
from markov_exact.algebra.values import Value
from markov_exact.errors import located
from markov_exact.models.reader import Reader
from markov_exact.notation.names import symbol_name
from markov_exact.notation.printing import Printer
from markov_exact.notation.values import flat_value, is_flat
from markov_exact.questions.question import Result, ask
from markov_exact.sheets.posing import Posed
from markov_exact.sheets.prose import prose
from markov_exact.sheets.ranges import quote
from markov_exact.sheets.source import Part, Source
from markov_exact.sheets.variants import Variant
from markov_exact.solutions import Document, asked, explain
from markov_exact.solutions.blocks import (
    Block,
    Paragraph,
    Section,
    Shown,
    Strong,
    equation,
    joined,
    say,
)
from markov_exact.solutions.describing import describe, diagram_of
from markov_exact.solutions.explaining import notation_for
from markov_exact.solutions.narrators.policies import stating_policy
from markov_exact.solutions.settings import DIGITS


def points_text(points: Rational) -> str:
    return (
        Printer().decimal(points, 2).rstrip("0").rstrip(".")
        if abs(points) >= Rational(1, 200)
        else "0"
    )


def worth(points: Rational) -> str:
    return f"{points_text(points)} point{'s' * (points != 1)}"


def sheet_of(source: Source, variant: Variant) -> Document:
    """What the student gets. Nothing here looks at the value of a result."""
    blocks = [*addressed(variant, worth(source.points)), *introduction(source)]
    for posed in variant.problems:
        with posed.problem.located():
            own = [*setting(source, posed)]
            for part in posed.problem.parts:
                places = [f"Give exact values, or {part.places} decimal places."] * bool(
                    part.places
                )
                own += lettered(part, question(source, posed, part), *places)
            blocks.append(section(source, posed, own, heading(posed)))
    return Document(source.title, tuple(blocks))


def solutions_of(source: Source, variant: Variant) -> Document:
    blocks = [*addressed(variant)]
    for posed in variant.problems:
        with posed.problem.located():
            own = [*setting(source, posed)]
            for part in posed.problem.parts:
                steps = [*question(source, posed, part), *solution(source, posed, part)]
                own.append(section(source, posed, steps, f"Part {part.label}"))
            blocks.append(section(source, posed, own, heading(posed)))
    return Document(titled(source, "Solutions"), tuple(blocks))


def key_of(source: Source, variant: Variant) -> Document:
    blocks = [*addressed(variant)]
    for posed in variant.problems:
        for part in posed.problem.parts:
            blocks += _keyed(source, posed, part)
    return Document(titled(source, "Answer key"), tuple(blocks))


def _keyed(source: Source, posed: Posed, part: Part) -> Iterator[Block]:
    label = say("{} ", Strong(part.label))
    if not (result := posed.results.get(part.label)):
        with posed.problem.located(), part.located(), located("solution"):
            model_answer = list(prose(part.solution, posed.quote)) or [say("Marked by hand.")]
        yield from _opened_by(label, model_answer)
        return
    question, value = result.question, as_written(source, result)
    printer = question.printer(part.places)
    title = question.quantity.title
    blocks: list[Block] = [say("{}{}", label, title if title.endswith("?") else f"{title}:")]
    if line := _on_a_line(value, printer):
        blocks = _merged([*blocks, line])
    else:
        blocks.append(Shown(value))
    yield Section("", tuple(blocks), printer, notation_for(question.model, **source.notation))


def as_written(source: Source, result: Result) -> Value:
    """The value, with a matrix transposed where the course writes it so."""
    value = result.value
    return value.transposed if isinstance(value, Matrix) and source.orientation != "rows" else value


def _on_a_line(value: Value, printer: Printer) -> Paragraph | None:
    if isinstance(value, ENTRY_TYPES):
        return say("{}", equation(value, decimal=True))
    if is_flat(value):
        return say("{}", flat_value(value, printer, "text"))
    if isinstance(value, Mapping) and value and all(map(is_flat, value.values())):
        return joined(
            [say("{} → {}", key, _on_a_line(x, printer)) for key, x in value.items()], "; "
        )
    return None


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


def introduction(source: Source) -> list[Block]:
    with located("text"):
        return list(prose(source.text, partial(quote, {})))


def heading(posed: Posed) -> str:
    problem = posed.problem
    return f"Problem {problem.number}" + f": {problem.title}" * bool(problem.title)


def section(source: Source, posed: Posed, blocks: Iterable[Block], title: str = "") -> Section:
    """Blocks that write formulas as this problem does."""
    if not (model := posed.model):
        return Section(title, tuple(blocks))
    printer = Printer(model.domain, model.assumptions.let)
    return Section(title, tuple(blocks), printer, notation_for(model, **source.notation))


def setting(source: Source, posed: Posed, drawn: bool = True) -> Iterator[Block]:
    """The teacher's text, the model and its diagram."""
    with located("text"):
        yield from prose(posed.problem.text, posed.quote)
    if posed.model and posed.problem.show_model:
        yield from describe(posed.model, notation_for(posed.model, **source.notation))
    if posed.model and drawn:
        yield from diagram_of(posed.model, posed.problem.diagram)


def question(source: Source, posed: Posed, part: Part) -> list[Block]:
    """The teacher's words, or else the question that a worked solution opens with."""
    with part.located(), located("text"):
        if part.text:
            return list(prose(part.text, posed.quote))
        return _merged(_default_question(source, posed, part))


def lettered(part: Part, blocks: list[Block], *closing: str) -> Iterator[Block]:
    """A question between its letter and its points."""
    ending = [say("{}", words) for words in (*closing, f"[{worth(part.points)}]")]
    return _opened_by(
        say("{} ", Strong(f"({part.letter})")), [*blocks[:-1], *_merged([blocks[-1], *ending])]
    )


def _default_question(source: Source, posed: Posed, part: Part) -> Iterator[Block]:
    if "policy" in part.args:
        policy = {"policy": posed.filled(part.args["policy"])}
        yield from stating_policy(ask(posed.scope, "policy_transitions", policy).solve().record)
    if part.at:
        reader = Reader(posed.scope.assumptions)
        values = {symbol_name(name): reader.scalar(x) for name, x in posed.filled(part.at).items()}
        yield say("Take {}.", [equation(symbol(name), x) for name, x in values.items()])
    if _is_about_induced_chain(part, result := posed.results[part.label]):
        yield say("Consider the chain that $π$ induces.")
    yield asked(result, **source.notation)


def _is_about_induced_chain(part: Part, result: Result) -> bool:
    return "policy" in part.args and "policy" not in result.question.args


def solution(source: Source, posed: Posed, part: Part) -> Iterator[Block]:
    with part.located():
        with located("solution"):
            yield from prose(part.solution, posed.quote)
        if result := posed.results.get(part.label):
            yield _worked(source, posed, part, result)
        elif not part.solution:
            yield say("This part is marked by hand.")


def _worked(source: Source, posed: Posed, part: Part, result: Result) -> Section:
    digits = part.places or DIGITS
    worked = explain(result, method=part.method, problem=False, digits=digits, **source.notation)
    subject = result.question.subject
    is_new = part.at or _is_about_induced_chain(part, result)
    model = describe(subject, worked.notation) if is_new or not posed.problem.show_model else ()
    return replace(worked, title="", blocks=(*model, *worked.blocks))


def _merged(blocks: Iterable[Block]) -> list[Block]:
    """With neighbouring paragraphs as one."""
    merged: list[Block] = []
    for block in blocks:
        if merged and isinstance(block, Paragraph) and isinstance(last := merged[-1], Paragraph):
            merged[-1] = last + block
        else:
            merged.append(block)
    return merged


def _opened_by(label: Paragraph, blocks: list[Block]) -> Iterator[Block]:
    first, *rest = blocks
    yield from (
        (Paragraph(label.text + first.text), *rest)
        if isinstance(first, Paragraph)
        else (label, *blocks)
    )
