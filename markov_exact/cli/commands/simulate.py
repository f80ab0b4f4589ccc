"""`markov-exact simulate`: random runs, beside the exact law."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from markov_exact.api.model import public
from markov_exact.cli.options import At, ModelFile, Settings, given_arguments, model_in, pairs
from markov_exact.cli.output import FormatOption, Output, emit
from markov_exact.errors import located
from markov_exact.questions.parameters import POLICY, START


def command(
    file: ModelFile,
    start: Annotated[str | None, typer.Option(help=START.help)] = None,
    steps: Annotated[
        str | None, typer.Option(help="Without it, a run goes on until it is absorbed.")
    ] = None,
    time: Annotated[
        str | None, typer.Option(help="In place of --steps, in continuous time.")
    ] = None,
    policy: Annotated[str | None, typer.Option(help=POLICY.help)] = None,
    runs: Annotated[str, typer.Option(help="The number of runs.")] = "1",
    seed: Annotated[str | None, typer.Option(help="A whole number, to repeat the runs.")] = None,
    at: At = None,
    settings: Settings = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the runs too: a .png, .svg or .pdf.")
    ] = None,
    format: FormatOption = None,
    output: Output = None,
) -> None:
    """Draw random runs, and compare them with the exact law. JSON holds the whole paths."""
    from markov_exact import simulate

    loaded = model_in(file, settings)
    with located(str(file)):
        model = public(loaded).at(pairs(at, "--at")) if at else public(loaded)
        given = given_arguments(loaded, {"start": start, "policy": policy})
        found = simulate(model, steps=steps, time=time, runs=runs, seed=seed, **given)
    if plot:
        found.plot().save(plot)
    emit(found.document, found.to_data, format, output)
