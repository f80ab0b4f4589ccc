"""Runs the command in this process."""

import contextlib
import io
from typing import NamedTuple

import pytest

from markov_exact.cli import run


class Run(NamedTuple):
    status: int
    out: str
    err: str


def markov_exact(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        run([str(argument) for argument in arguments])
    return Run(stop.value.code, out.getvalue(), err.getvalue())
