"""Single jobs from Python, the command and the page, at textbook size and ten times that.

A job goes from the model's file to the text that a person reads. Python and the page are timed
after a run at another size, which does the imports; the command starts cold. POSIX only.
"""

from __future__ import annotations

import time
import warnings
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import chdir
from random import Random
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from benchmarks.commands import cpu_seconds
from benchmarks.jobs import SIZES, Job, Task
from benchmarks.measure import cap_memory

if TYPE_CHECKING:
    from web.tests.timing import Tab, Times


def in_python(task: Task) -> float:
    start = time.process_time()
    str(task.python())
    return time.process_time() - start


def in_each_way(task: Task, tab: Tab | None) -> tuple[float, float | None, Times | None]:
    return (
        in_python(task),
        cpu_seconds("-m", "markov_exact", *task.command) if task.command else None,
        tab.time(*task.page) if tab and task.page else None,
    )


def row(job: Job, seconds: Iterable[float | None]) -> str:
    cells = ("" if x is None else f"{x:.2f}" for x in seconds)
    return f"| {job.__doc__} | {SIZES[job]} | {' | '.join(cells)} |"


def print_jobs(jobs: list[Job], seed: int, tab: Tab | None) -> None:
    cap_memory()  # not before the browser has started, which reserves far more than it uses
    print("| job | n | Python | at 10 n | command | at 10 n | page | at 10 n |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    visits: dict[Job, tuple[Times, Times]] = {}
    with TemporaryDirectory() as folder, chdir(folder):
        for job in jobs:
            n = SIZES[job]
            tasks = (job(size, Random(f"{seed} {size}")) for size in (n + 1, n, 10 * n))
            _, small, large = (in_each_way(task, tab) for task in tasks)
            python, command, page = zip(small, large, strict=True)
            print(row(job, [*python, *command, *(x and x.on_screen for x in page)]), flush=True)
            if all(page):
                visits[job] = page
    if visits:
        print_visits(visits)


def print_visits(visits: dict[Job, tuple[Times, Times]]) -> None:
    print("\n| the slowest in the page, at 10 n | n | on screen | worker | native | frozen |")
    print("|---|--:|--:|--:|--:|--:|")
    for job in sorted(visits, key=lambda job: -visits[job][1].on_screen)[:5]:
        print(row(job, visits[job][1]))
    print(f"\n| {len(visits)} jobs in the page | worker / native, geometric mean | greatest |")
    print("|---|--:|--:|")
    for size, times in zip(("n", "10 n"), zip(*visits.values(), strict=True), strict=True):
        ratios = [x.in_worker / x.natively for x in times]
        print(f"| at {size} | {geometric_mean(ratios):.1f} | {max(ratios):.1f} |")


def main() -> None:
    named = {job.__name__: job for job in SIZES}
    parser = ArgumentParser("python -m benchmarks.features", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="JOB", help=", ".join(named))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-page", action="store_true", help="needs no Node.js or Chromium")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in named]:
        parser.error(f"there is no job {unknown[0]}; choose from {', '.join(named)}")
    jobs = [named[name] for name in options.names or named]
    warnings.filterwarnings("ignore", "Passed over")
    if options.no_page:
        return print_jobs(jobs, options.seed, None)
    from web.tests.timing import after_a_first_visit

    with after_a_first_visit() as tab:
        return print_jobs(jobs, options.seed, tab)


if __name__ == "__main__":
    main()
