"""The `markov-exact` command: arguments, printing and exit status."""

from __future__ import annotations

import io
import re
import signal
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from markov_exact.cli import commands
from markov_exact.cli.guards import refuse_repeats, sparing_input
from markov_exact.errors import MarkovError

BAD_INPUT = 2
_NEGATIVE = re.compile(r"-(?:[\d.(\\∞]|(?:oo|inf)\b)")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"markov-exact {version('markov-exact')}")
        raise typer.Exit


def _global_options(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show it."),
) -> None:
    pass


def run(arguments: list[str] | None = None) -> None:
    """Run one command. It ends by raising SystemExit."""
    app = typer.Typer(
        help="Finite Markov chains, reward processes and MDPs in exact fractions and symbols.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    # A leading space keeps an attempt such as -1/2 from being taken for an option.
    given = sys.argv[1:] if arguments is None else arguments
    arguments = [f" {word}" if _NEGATIVE.match(word) else word for word in given]
    names = [module.name for module in iter_modules(commands.__path__)]
    # Setting up every command's options would take longer than a textbook question does.
    for name in [name for name in names if arguments[:1] == [name]] or names:
        app.command(name)(sparing_input(import_module(f"{commands.__name__}.{name}").command))
    try:
        group = typer.main.get_command(app)
        refuse_repeats(group, arguments)
        group(arguments, prog_name="markov-exact")
    except MarkovError as error:
        typer.secho(f"Error: {error}", err=True, fg="red")
        raise SystemExit(BAD_INPUT) from None


def main() -> None:
    # Python's own handler would wait for a long FLINT call to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    run()
