"""`markov-exact simulate`: random runs, beside the exact distribution."""

from __future__ import annotations

from pathlib import Path

import click

from markov_exact.api.model import public
from markov_exact.cli.command import Command
from markov_exact.cli.options import FILE, ModelFile, model_file
from markov_exact.cli.output import FORMAT, OUTPUT, emit
from markov_exact.errors import located
from markov_exact.formats.arguments import given_arguments
from markov_exact.questions.parameters import POLICY, START


@click.command(cls=Command)
@model_file
@click.option("--start", help=START.help)
@click.option("--steps", help="Without it, a run goes on until it is absorbed.")
@click.option("--time", help="In place of --steps, in continuous time.")
@click.option("--policy", help=POLICY.help)
@click.option("--runs", default="1", help="The number of runs.")
@click.option("--seed", help="An integer, to repeat the runs.")
@click.option("--plot", type=FILE, help="Draw the runs too: a .png, .svg or .pdf.")
@FORMAT
@OUTPUT
def command(
    file: ModelFile,
    start: str | None,
    steps: str | None,
    time: str | None,
    policy: str | None,
    runs: str,
    seed: str | None,
    plot: Path | None,
    format: str | None,
    output: Path | None,
) -> None:
    """Draw random runs, beside the exact distribution. JSON holds the whole paths."""
    from markov_exact import simulate

    model = file.with_values()
    with located(str(file.path)):
        given = given_arguments(model, {"start": start, "policy": policy})
        found = simulate(public(model), steps=steps, time=time, runs=runs, seed=seed, **given)
    if plot:
        found.plot().save(plot)
    emit(found.document, found.to_data, format, output)
