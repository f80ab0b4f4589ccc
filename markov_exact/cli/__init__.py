"""The `markov-exact` command: arguments, printing and exit status."""

from __future__ import annotations

import atexit
import gc
import io
import signal
import sys
import warnings
from importlib import import_module
from pkgutil import iter_modules

import click

from markov_exact import progress
from markov_exact.cli import commands
from markov_exact.errors import MarkovError

WRONG, BAD_INPUT = 1, 2


def run(arguments: list[str] | None = None) -> None:
    """Run one command. It ends by raising SystemExit."""
    arguments = sys.argv[1:] if arguments is None else arguments
    names = [module.name for module in iter_modules(commands.__path__)]
    needed = [name for name in names if arguments[:1] == [name]] or names
    group = click.Group(
        commands={name: import_module(f"{commands.__name__}.{name}").command for name in needed},
        help="Markov chains, reward processes and MDPs in exact fractions and symbols.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    click.version_option(package_name="markov-exact", message="%(prog)s %(version)s")(group)
    try:
        status = group.main(arguments or ["--help"], "markov-exact", standalone_mode=False)
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "markov-exact"
        line = " ".join(error.format_message().split()).removesuffix(".")
        status = _failed(f"{line}{'' if '?' in line[-2:] else '.'} See `{where} --help`.")
    except MarkovError as error:
        status = _failed(str(error))
    raise SystemExit(status or 0)


def _failed(message: str) -> int:
    click.secho(f"Error: {message}", err=True, fg="red")
    return BAD_INPUT


def main() -> None:
    # Python's own handler would wait for a long FLINT call to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(2_000_000)  # imports and long jobs keep most of their small objects alive
    atexit.register(gc.freeze)  # spares the last collection, which takes as long as a small job
    progress.CLOCK.starts_at_once = True
    run()
