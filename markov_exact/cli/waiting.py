"""A sign of life on the terminal, once a command has proved slow."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

PATIENCE = 1.0  # seconds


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
