"""Signs of life, which appear only once work has proved long, and only where a person sees them."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from threading import Lock, Thread
from time import monotonic, sleep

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


class _Clock:
    """Counts the seconds of the activity in hand. One thread serves a whole burst of quick ones."""

    def __init__(self) -> None:
        self.lock, self.thread = Lock(), Thread()
        self.activity, self.start, self.line = "", 0.0, ""
        self.starts_at_once = False  # no thread runs during a long call to FLINT

    def begin(self, activity: str) -> bool:
        """False where another is being timed already."""
        with self.lock:
            if self.activity:
                return False
            self.activity, self.start = activity, monotonic()
            if self.starts_at_once:
                self._show(f"{activity}; Ctrl-C stops")
            if not self.thread.is_alive():
                self.thread = Thread(target=self._tick, daemon=True)
                self.thread.start()
            return True

    def end(self) -> None:
        with self.lock:
            if self.line:
                print(" " * len(self.line), end="\r", file=sys.stderr, flush=True)
            self.activity = self.line = ""

    def _tick(self) -> None:
        while True:
            sleep(PATIENCE)
            with self.lock:
                if not self.activity:
                    self.thread = Thread()
                    return
                if (seconds := monotonic() - self.start) >= PATIENCE:
                    self._show(f"{self.activity}: {seconds:.0f} s; Ctrl-C stops")

    def _show(self, line: str) -> None:
        self.line = line
        print(line, end="\r", file=sys.stderr, flush=True)


CLOCK = _Clock()


@contextmanager
def showing_time(activity: str) -> Iterator[None]:
    """Count the seconds on one line of a terminal. Exact work has no fraction done to show."""
    is_terminal = getattr(sys.stderr, "isatty", bool)()  # a host program may have replaced it
    is_timed = is_terminal and CLOCK.begin(activity)
    try:
        yield
    finally:
        if is_timed:
            CLOCK.end()
