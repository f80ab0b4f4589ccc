"""Slips on a command line that would otherwise lose something without a word."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from markov_exact.errors import QuestionError
from markov_exact.formats.files import require_no_input


def refuse_repeats(group: Any, arguments: list[str]) -> None:
    """The parser would keep only the last of `--target a --target b`."""
    command = group.commands.get(arguments[0]) if arguments else None
    words = [word.partition("=")[0] for word in arguments]
    for option in command.params if command else ():
        names = [name for name in option.opts if name.startswith("-")]
        if not option.multiple and sum(word in names for word in words) > 1:
            raise QuestionError(f"{names[0]} is given twice; give it once, and a list as a,b.")


def sparing_input(command: Callable[..., None]) -> Callable[..., None]:
    """The command, but refusing to write its output over a file that it reads."""

    @wraps(command)
    def guarded(**given: Any) -> None:
        output = given.get("output")
        read = [x for name, x in given.items() if isinstance(x, Path) and name != "output"]
        require_no_input([output] if output else [], read)
        command(**given)

    return guarded
