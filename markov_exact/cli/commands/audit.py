"""`markov-exact audit`: what is odd about a decision process."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from markov_exact.cli.command import Command
from markov_exact.cli.options import ModelFile, model_file
from markov_exact.cli.output import FORMAT, OUTPUT, emit
from markov_exact.notation.values import value_data
from markov_exact.questions.parameters import START

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document


@click.command(cls=Command)
@model_file
@click.option("--start", help=START.help)
@FORMAT
@OUTPUT
def command(file: ModelFile, start: str | None, format: str | None, output: Path | None) -> None:
    """Say what is odd about a decision process.

    That is: unreachable states, infeasible or dominated actions, and loops that never end.
    """
    result = file.solved("audit", {"start": start})

    def document() -> Document:
        from markov_exact.solutions.document import Document
        from markov_exact.topics.audit.explain import findings

        return Document("", tuple(findings(result)))

    def data() -> object:
        return {"quantity": "audit", "value": value_data(result.value), "conditions": []}

    emit(document, data, format, output)
