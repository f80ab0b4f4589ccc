"""`markov-exact fit`: a chain from observed sequences."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from markov_exact.cli.output import FormatOption, emit
from markov_exact.errors import located

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document


def command(
    file: Annotated[
        Path,
        typer.Argument(metavar="DATA", help="A sequence on each line, or a state on each line."),
    ],
    column: Annotated[str | None, typer.Option(help="Read the column with this heading.")] = None,
    letters: Annotated[bool, typer.Option("--letters", help="Each character is a state.")] = False,
    states: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="All states, in order.")
    ] = None,
    smoothing: Annotated[str, typer.Option(help="Added to every count.")] = "0",
    never_left: Annotated[
        str | None,
        typer.Option(help="For a state that the data never leave: absorbing or uniform."),
    ] = None,
    level: Annotated[str | None, typer.Option(help="Add confidence intervals, as in 0.95.")] = None,
    order: Annotated[
        str | None, typer.Option("--test-order", help="Test this order; 1 is the Markov property.")
    ] = None,
    format: FormatOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            help="Write a .yaml model, or a .txt, .tex, .md, .html, .json or .pdf report.",
        ),
    ] = None,
) -> None:
    """Fit a chain to observed sequences, in exact fractions."""
    import markov_exact as mx
    from markov_exact.formats.sequences import sequences_in

    names = None if states is None else [name.strip() for name in states.split(",")]
    with located(str(file)):
        data = sequences_in(file, column, letters, names or ())
        chain = mx.fit(data, names, smoothing=smoothing, never_left=never_left)
        extras: dict[str, Any] = {}
        if level is not None:
            extras["intervals"] = mx.confidence_intervals(data, names, level=level)
        if order is not None:
            extras["order_test"] = mx.order_test(data, order)

    def document() -> Document:
        from markov_exact.solutions.blocks import Section, Shown
        from markov_exact.solutions.document import Document

        fitted = Section("Fitted transition matrix", (Shown(chain._model.P),))
        return Document("", (fitted, *(extra.document() for extra in extras.values())))

    def as_data() -> Any:
        return chain.to_data() | {name: extra.to_data() for name, extra in extras.items()}

    if output and output.suffix.lower() in (".yaml", ".yml"):
        chain.save(output)
        output = None
    emit(document, as_data, format, output)
