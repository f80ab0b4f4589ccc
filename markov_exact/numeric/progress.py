"""A progress bar that appears only once a run has proved long, and only where a person sees it."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.util import find_spec
from time import monotonic

PATIENCE = 0.5  # seconds


def tracked(count: int, description: str) -> Iterator[int]:
    """0, 1, ..., count - 1."""
    due = monotonic() + PATIENCE
    for done in range(count):
        if monotonic() >= due:
            yield from _with_bar(done, count, description)
            return
        yield done


def _with_bar(done: int, count: int, description: str) -> Iterator[int]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if not (find_spec("ipywidgets") if console.is_jupyter else console.is_terminal):
        yield from range(done, count)
        return
    with Progress(console=console, transient=True) as bar:
        yield from bar.track(range(done, count), count, done, description=description)
