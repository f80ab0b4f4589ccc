"""A result as a worked solution, or as a plain answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from markov_exact.errors import QuestionError, unknown_name
from markov_exact.notation.lengths import require_writable
from markov_exact.questions.plain import plain_title, with_named_rows
from markov_exact.questions.question import Result
from markov_exact.questions.titles import title_of
from markov_exact.solutions.aiming import solution_steps
from markov_exact.solutions.blocks import Block, Heading, Premise, Section, Shown, ShownGrid, Table
from markov_exact.solutions.describing import describe, diagram_of
from markov_exact.solutions.document import Document
from markov_exact.solutions.gridworlds import with_grids
from markov_exact.solutions.lesson import Lesson, conditions_of
from markov_exact.solutions.settings import DIGITS, notation_for
from markov_exact.solutions.shortening import with_short_numbers, without_row_operations

DETAILS = ("steps", "full", "outline", "answer")


class Solution(Document):
    """A worked solution: `str()`, `.latex()`, `.markdown()`, `.html()` and `.save(path)`."""

    is_running_text = True


def explain(
    result: Result,
    earlier: Mapping[str, Sequence[Block]] | None = None,
    /,
    *,
    detail: str = "full",
    method: str | None = None,
    diagram: bool | None = None,
    problem: bool = True,
    digits: int | None = DIGITS,
    **settings: str,
) -> Solution:
    """The worked solution of a result.

    `detail` is "steps" (every row operation), "full", "outline" (no working) or "answer". `method`
    picks a route where courses teach several. `diagram` is by default drawn for small models.
    Without `problem` the question and the model are left out. `earlier` holds the solutions that
    this one may cite, by name. `settings` are those of `Notation`.
    """
    question, subject = result.question, result.question.subject
    if detail not in DETAILS:
        raise unknown_name("level of detail", detail, DETAILS)
    methods = question.quantity.methods
    if method is not None and method not in methods:
        if methods:
            raise unknown_name("method", method, methods)
        raise QuestionError(f"`{question.quantity.name}` is solved in one way; leave `method` out.")
    notation = notation_for(question.model, **settings)
    printer = replace(question.printer(digits), decimals=notation.numbers == "decimals")
    full, every_step = detail in ("steps", "full"), detail == "steps"
    lesson = Lesson(result, notation, full, method, every_step=every_step, earlier=earlier or {})
    first, *steps = solution_steps(lesson)
    steps = list(with_grids(steps, question.model))
    premises = _premises(steps)
    steps = steps[len(premises) :]
    if not every_step:
        steps = with_short_numbers(without_row_operations(steps), printer, detail != "answer")
    checks = [k for k, step in enumerate(steps) if step == Heading("Check")]
    steps = [step for k, step in enumerate(steps) if k not in checks[1:]]  # one heading for all
    blocks: list[Block] = [first] * problem
    if detail == "answer":
        boxes = [k for k, step in enumerate(steps) if step.boxed]
        blocks += steps[steps.index(Heading("Result")) + 1 : boxes[-1] + 1]  # with their cases
        blocks += conditions_of(result)
    elif not problem:
        blocks += [*premises, *steps]
    elif question.quantity.is_the_model and subject.rules:
        from markov_exact.solutions.describing_rules import describe_rules  # few models need it

        blocks += [Heading("Solution"), *describe_rules(subject)]
        blocks += [*diagram_of(subject, bool(diagram)), *premises, *steps]
    else:
        figures = diagram_of(subject, diagram, notation)
        blocks += describe(subject, notation, figures, brief=not every_step)
        blocks += [*premises, Heading("Solution"), *steps]
    return Solution(title_of(question), tuple(blocks), printer, notation)


def _premises(steps: Sequence[Block]) -> Sequence[Block]:
    if not (steps and isinstance(steps[0], Premise)):
        return ()
    return steps[: 1 + any(isinstance(step, Table | ShownGrid) for step in steps[1:2])]


def asked(result: Result, **settings: str) -> Block:
    """The sentence that sets this question."""
    notation = notation_for(result.question.model, **settings)
    return next(solution_steps(Lesson(result, notation, full=False)))


def present(
    results: Iterable[Result], *, digits: int | None = None, given: Sequence[str] = ()
) -> Document:
    """Plain answers, each with its title, its arguments and the conditions under which it holds.

    `given` says what was put into the model first, such as `p = 1/4`.
    """
    sections = []
    for result in results:
        require_writable(result.value, "reading")
        title, value = plain_title(result, given), with_named_rows(result)
        blocks = (Shown(value), *conditions_of(result))
        sections.append(Section(title, blocks, result.question.printer(digits)))
    return Document("", tuple(sections))
