"""sympy.stats beside us, on the quantities that it has. SymPy's matrices go in and come out."""

from __future__ import annotations

import gc
import random
import signal
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import sympy
from sympy.core.cache import clear_cache
from sympy.stats import DiscreteMarkovChain

import markov_exact as mx
from benchmarks.measure import cap_memory
from benchmarks.survey import kernel

THEIR_NAMES = {
    "classes": "communication_classes",
    "stationary": "stationary_distribution",
    "fundamental": "fundamental_matrix",
    "absorption": "absorbing_probabilities",
}


def _matrix(size: int, symbolic: bool, absorbing: bool, seed: int) -> Any:
    states = [f"s{i}" for i in range(size)]
    rows = kernel(states, random.Random(seed), symbolic)
    rows |= {s: {s: "1"} for s in states[-2:] if absorbing}
    return mx.MarkovChain(rows).power(1).value


def _ours(P: Any, name: str) -> object:
    return mx.MarkovChain(P).ask(name).value


def _theirs(P: Any, name: str) -> object:
    return getattr(DiscreteMarkovChain("X", trans_probs=P), THEIR_NAMES[name])()


def _out_of_time(*_: object) -> None:
    raise TimeoutError


def _milliseconds(job: Callable[[], object], limit: float) -> str:
    clear_cache()
    gc.collect()
    signal.setitimer(signal.ITIMER_REAL, limit)
    start = time.process_time()
    try:
        job()
        return f"{1000 * (time.process_time() - start):,.1f}"
    except TimeoutError:
        return "-"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.sympy_stats", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=float, default=20, help="seconds on the clock for a job")
    options = parser.parse_args()
    cap_memory()
    signal.signal(signal.SIGALRM, _out_of_time)
    for solver, name in product((_ours, _theirs), THEIR_NAMES):  # to leave imports out
        solver(sympy.Matrix([[0, 1], [0, 1]]), name)
    chains = [(4, False), (40, False), (4, True), (12, True)]
    heads = [f"{size} states" + ", a symbol" * symbolic for size, symbolic in chains]
    print("| ours / sympy.stats |", " | ".join(heads), "|\n|---" + "|--:" * len(heads) + "|")
    for name in THEIR_NAMES:
        cells = []
        for size, symbolic in chains:
            P = _matrix(size, symbolic, name in ("fundamental", "absorption"), options.seed)
            times = (
                _milliseconds(partial(job, P, name), options.limit) for job in (_ours, _theirs)
            )
            cells.append(" / ".join(times))
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
