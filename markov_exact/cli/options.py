"""The arguments that commands share, and the question that they spell."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from markov_exact.cli.command import Option
from markov_exact.errors import MarkovError, located
from markov_exact.formats.arguments import pairs, typed_data, typed_question
from markov_exact.formats.files import DOCUMENTS, ending_of
from markov_exact.formats.model_files import load_model
from markov_exact.models.base import Model
from markov_exact.progress import showing_time
from markov_exact.questions.question import Result, read_values
from markov_exact.questions.table import all_quantities

F = TypeVar("F", bound=Callable[..., object])

FILE = click.Path(path_type=Path, readable=False)  # its reader says what is wrong with it
DIGITS = click.IntRange(0, 1000)


@dataclass(frozen=True)
class ModelFile:
    """The model of a command, with the keys that `--set` gives and the values after `--at`."""

    path: Path
    settings: Mapping[str, str]
    at: Mapping[str, str]

    def read(self) -> Model:
        added = {key: typed_data(text) for key, text in self.settings.items()}
        is_table = ending_of(self.path) not in DOCUMENTS  # which has no place for a key
        with naming_options("--set {}={}") if is_table else nullcontext(), showing_time("Reading"):
            return load_model(self.path, added)

    @contextmanager
    def opened(self, activity: str) -> Iterator[Model]:
        """The model, for work that shows its time, and whose errors name the file."""
        model = self.read()
        with located(str(self.path)), showing_time(activity):
            yield model

    def with_values(self) -> Model:
        with self.opened("Reading") as model:
            return model.at(read_values(model, self.at)) if self.at else model

    def solved(self, quantity: str, arguments: Mapping[str, str | None]) -> Result[Any]:
        with self.opened("Solving") as model:
            return typed_question(model, quantity, arguments, self.at).solve()


def model_file(command: Callable[..., object]) -> Callable[..., object]:
    """Give a command MODEL, `--at` and `--set`; they arrive together as its first argument."""

    @click.argument("file", metavar="MODEL", type=FILE, help="YAML, JSON or a table.")
    @click.option(
        "--at", multiple=True, metavar="SYMBOL=VALUE", help="Put a value in for a symbol."
    )
    @click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        help="Set a key of the model, as in orientation=columns.",
    )
    @wraps(command)
    def gathered(file: Path, at: Sequence[str], settings: Sequence[str], **rest: object) -> object:
        return command(ModelFile(file, pairs(settings, "--set"), pairs(at, "--at")), **rest)

    return gathered


def quantity_arguments(command: F) -> F:
    """Give a command an option for each argument in the table; they arrive in its `**arguments`."""
    helps = {p.name: p.help for row in reversed(all_quantities()) for p in row.parameters}
    for name, text in sorted(helps.items(), reverse=True):
        flag = "--" + name.replace("_", "-")
        section = "Arguments of the quantity"
        click.option(flag, help=text, metavar="VALUE", cls=Option, section=section)(command)
    return command


@contextmanager
def naming_options(form: str) -> Iterator[None]:
    """Where an error says to set `key: value`, let it name the option that does so."""

    def option(setting: re.Match[str]) -> str:
        value = f'"{setting[2]}"' if re.search(r"\W", setting[2]) else setting[2]
        return f"add `{form.format(setting[1], value)}`"

    try:
        yield
    except MarkovError as error:
        error.args = (re.sub(r"set `(\w+): ([^`]+)`(?: \(a \w+\))?", option, error.args[0]),)
        raise
