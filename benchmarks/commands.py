"""CPU time of whole commands from a cold start, on made-up files (POSIX only)."""

from __future__ import annotations

import csv
import os
import resource
import subprocess
import sys
from argparse import ArgumentParser
from contextlib import chdir
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import markov_exact as mx
from benchmarks.survey import kernel

ROUNDS = 15
TEXTBOOK = {
    "fractions.yaml": "states: [a, b, c]\n"
    "transitions: [[1/2, 1/4, 1/4], [1/2, 0, 1/2], [1/4, 1/4, 1/2]]\n",
    "symbols.yaml": "states: [a, b]\ntransitions: [[1 - p, p], [q, 1 - q]]\n",
    "decimals.csv": ",a,b,c\na,0.5,0.25,0.25\nb,0.5,0,0.5\nc,0.25,0.25,0.5\n",
}
ON_A_MODEL = (
    "solve m.yaml",
    "solve m.yaml mean-first-passage --cross-check",
    "solve m.yaml stationary --explain -o m.tex",
    "check m.yaml stationary 1/7 --entry s0",
    "plot m.yaml stationary -o m.png",
)


def cpu_seconds(*arguments: str) -> float:
    """Everything runs from compiled bytecode, as it does after `pip install`."""
    settings = {"PYTHONPYCACHEPREFIX": str(Path.cwd()), "PYTHONDONTWRITEBYTECODE": ""}
    environment = os.environ | settings | {"OPENBLAS_NUM_THREADS": "1"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)
    if run.returncode > 1 or b"Traceback" in run.stderr:  # 1 is a wrong attempt
        sys.exit(run.stderr.decode())
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def _command(line: str) -> float:
    return cpu_seconds("-m", "markov_exact", *line.split())


def _cold_start() -> None:
    jobs = {"python -c 'import sympy'": partial(cpu_seconds, "-c", "import sympy")}
    for name, text in TEXTBOOK.items():
        Path(name).write_text(text, encoding="utf-8")
        jobs[f"solve {name}"] = partial(_command, f"solve {name}")
    rounds = [[job() for job in jobs.values()] for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print("| command | seconds | ratio |\n|---|--:|--:|")
    for name, seconds in zip(jobs, times, strict=True):
        print(f"| `{name}` | {seconds:.2f} | {seconds / times[0]:.2f} |")


def _models(seed: int) -> None:
    print("\n| command | 4 states | with a symbol | 40 states | with a symbol |")
    print("|---|--:|--:|--:|--:|")
    for line in ON_A_MODEL:
        cells = []
        for size, symbolic in ((4, False), (4, True), (40, False), (40, True)):
            states = [f"s{i}" for i in range(size)]
            mx.MarkovChain(kernel(states, Random(seed), symbolic)).save("m.yaml")
            cells.append(f"{min(_command(line) for _ in range(2)):.1f}")  # the first may compile
        print(f"| `{line}` | {' | '.join(cells)} |", flush=True)


def _a_class(students: int, seed: int) -> list[float]:
    """Hand out the starter sheet, and mark it where each student copies from the one before."""
    name = f"class{students}"
    _command(f"new sheet {name}.yaml")
    people = [f"Student {i:04},{1000 + i}" for i in range(students)]  # in the order of copies
    Path("roster.csv").write_text("\n".join(["Name,ID", *people]), encoding="utf-8")
    drawing = _command(f"sheet {name}.yaml --roster roster.csv --seed {seed} -o {name}.tex")
    copies, times = list(mx.load_sheet(f"{name}.yaml").hand_out()), [drawing]
    for shift in (0, 1):
        with Path(f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(["ID", *copies[0].answers])
            for i in range(students):
                table.writerow([1000 + i, *(x.text() for x in copies[i - shift].answers.values())])
        times.append(_command(f"grade {name}.yaml {name}.csv -o {name}-marks{shift}.csv"))
    Path(f"{name}-book.csv").write_text("\n".join(["Name,ID", *people]), encoding="utf-8")
    own = f"--marks {name}-marks1.csv --into {name}-book.csv --column Quiz -o {name}-upload.csv"
    return [*times, _command(f"grade {name}.yaml {name}.csv {own}")]


def _sheets(seed: int) -> None:
    print("\n| the starter sheet | 30 students | 300 students |\n|---|--:|--:|")
    jobs = (
        "`sheet --roster FILE -o FILE.tex`",
        "`grade`, all right",
        "`grade`, nearly all wrong",
        "the same with `--marks` and `--into`",
    )
    for job, small, large in zip(jobs, _a_class(30, seed), _a_class(300, seed), strict=True):
        print(f"| {job} | {small:.1f} | {large:.1f} |")


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.commands", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    with TemporaryDirectory() as folder, chdir(folder):
        _cold_start()
        _models(seed)
        _sheets(seed)


if __name__ == "__main__":
    main()
