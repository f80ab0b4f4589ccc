"""Signs of life, which appear only once work has proved long, and only where a person sees them."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from threading import Event, Thread
from time import monotonic

PATIENCE = 1.0  # seconds


def tracked(count: int, description: str) -> Iterator[int]:
    """0, 1, ..., count - 1, with a progress bar."""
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


@contextmanager
def showing_time(activity: str) -> Iterator[None]:
    """Count the seconds on one line of standard error. Exact work has no fraction done to show."""
    if not sys.stderr.isatty():
        yield
        return
    done = Event()

    def tick() -> None:
        line, start = "", monotonic()
        while not done.wait(PATIENCE):
            line = f"{activity}: {monotonic() - start:.0f} s; Ctrl-C stops"
            print(line, end="\r", file=sys.stderr, flush=True)
        print(" " * len(line), end="\r" if line else "", file=sys.stderr, flush=True)

    clock = Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()
