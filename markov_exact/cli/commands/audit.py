"""`markov-exact audit`: what is odd about a decision process."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from markov_exact.cli.options import At, ModelFile, Settings, model_in, question_in
from markov_exact.cli.output import FormatOption, Output, emit
from markov_exact.errors import located
from markov_exact.notation.values import value_data
from markov_exact.questions.parameters import START

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document


def command(
    file: ModelFile,
    start: Annotated[str | None, typer.Option(help=START.help)] = None,
    at: At = None,
    settings: Settings = None,
    format: FormatOption = None,
    output: Output = None,
) -> None:
    """List unreachable states, infeasible or dominated actions, and loops that never end."""
    model = model_in(file, settings)
    with located(str(file)):
        result = question_in(model, "audit", {"start": start}, at).solve()

    def document() -> Document:
        from markov_exact.solutions import Document
        from markov_exact.solutions.narrators.comparison import findings

        return Document("", tuple(findings(result)))

    def data() -> object:
        return {"quantity": "audit", "value": value_data(result.value), "conditions": []}

    emit(document, data, format, output)
