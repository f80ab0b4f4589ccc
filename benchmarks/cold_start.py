"""Time `markov-exact solve` from a cold start, against importing SymPy (POSIX only)."""

from __future__ import annotations

import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

RUNS = 15
FILES = {
    "fractions.yaml": "states: [a, b, c]\n"
    "transitions: [[1/2, 1/4, 1/4], [1/2, 0, 1/2], [1/4, 1/4, 1/2]]\n",
    "symbols.yaml": "states: [a, b]\ntransitions: [[1 - p, p], [q, 1 - q]]\n",
    "decimals.csv": ",a,b,c\na,0.5,0.25,0.25\nb,0.5,0,0.5\nc,0.25,0.25,0.5\n",
}


def _seconds(arguments: list[str], environment: dict[str, str]) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    return used() - before


def main() -> None:
    with TemporaryDirectory() as folder:
        # Both sides run from compiled bytecode, as after `pip install`; the median hides run one.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        jobs = {"import sympy": ["-c", "import sympy"]}
        for name, text in FILES.items():
            (path := Path(folder, name)).write_text(text, encoding="utf-8")
            jobs[f"solve {name}"] = ["-m", "markov_exact", "solve", str(path)]
        rounds = [[_seconds(job, environment) for job in jobs.values()] for _ in range(RUNS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print("| job | ms | ratio |\n|---|--:|--:|")
    for name, seconds in zip(jobs, times, strict=True):
        print(f"| `{name}` | {1000 * seconds:.0f} | {seconds / times[0]:.2f} |")


if __name__ == "__main__":
    main()
