"""Time every quantity, and all that can be done with its answer, to find the slow corners.

Models are made up: a ring with random chords, with two absorbing states where the quantity needs
them. Figures are CPU seconds, once the libraries are imported.
"""

from __future__ import annotations

import multiprocessing
import random
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from multiprocessing.connection import Connection
from pkgutil import walk_packages
from typing import Any

import markov_exact as mx
from benchmarks.measure import cap_memory
from markov_exact import topics
from markov_exact.errors import LimitError
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.table import all_quantities

JOBS = {
    "print": lambda answer: (str(answer), answer.to_data()),
    "value": lambda answer: answer.value,
    "equations": lambda answer: answer.equations().latex(),
    "cross-check": lambda answer: answer.cross_check(),
    "explain": lambda answer: str(answer.explain()),
    "latex": lambda answer: answer.explain(diagram=False).latex(),
    "check": lambda answer: answer.check(answer.to_data()),
    "diagnose": lambda answer: str(answer.check(_with_a_slip(answer.to_data()))),
    "plot": lambda answer: answer.plot(),
}


def _with_a_slip(data: Any) -> Any:
    if isinstance(data, dict) and data:
        first = next(iter(data))
        return data | {first: _with_a_slip(data[first])}
    return "77/79" if isinstance(data, str) else data


def kernel(states: list[str], rng: random.Random, symbolic: bool) -> dict[str, dict[str, str]]:
    rows = {}
    for i, s in enumerate(states):
        ahead, *others = dict.fromkeys([states[(i + 1) % len(states)], *rng.sample(states, 2)])
        weights = [rng.randint(1, 3) for _ in range(1 + len(others))]
        shares = [Fraction(w, sum(weights)) for w in weights]
        rows[s] = {t: str(x) for t, x in zip([ahead, *others], shares, strict=True)}
        if symbolic and i % 2 == 0:
            rows[s] = {ahead: "p", others[0]: "1 - p"}
    return rows


def _model(row: Quantity, size: int, symbolic: bool, seed: int) -> Any:
    rng, states = random.Random(seed), [f"s{i}" for i in range(size)]
    noun = row.kind.noun
    P = kernel(states, rng, symbolic and "process" not in noun)
    if "absor" in row.name or row.name in ("fundamental", "quasi_stationary"):
        ends = states[-1:] if size < 6 else states[-2:]
        P |= {s: {s: "1"} for s in ends}
    rewards = {a: [rng.randint(0, 9) for _ in states] for a in "ab"}
    discount = "gamma" if symbolic else "9/10"
    match noun:
        case "web graph":
            return mx.WebGraph({s: list(P[s]) for s in states}, damping=discount)
        case "continuous-time chain":
            return mx.ContinuousTimeChain({s: {t: x for t, x in P[s].items() if t != s} for s in P})
        case "hidden Markov model":
            shown = {s: {"x": f"{1 + i % 3}/4", "y": f"{3 - i % 3}/4"} for i, s in enumerate(P)}
            return mx.HiddenMarkovModel(P, shown, "uniform")
        case "branching process":
            count = 3 if row.name == "progeny_generating_function" else size
            chances = ["p", "1/2 - p", "1/2"] if symbolic else [f"1/{count}"] * count
            return mx.families.branching(chances)
        case "model of general size":
            step = {"d": {1: "lambda" if symbolic else 1, -1: 2}}
            rules = {"variables": {"x": "0 to oo"}, "next": "max(0, x + d)", "events": step}
            if row.name == "values":
                del rules["events"]
                rules |= {"draw": {"d": [1, 0]}, "reward": "x", "discount": discount}
            return mx.from_data(rules)
        case "reward process":
            return mx.MarkovRewardProcess(P, rewards["a"], discount)
        case "decision process":
            return mx.MarkovDecisionProcess(
                {"a": P, "b": kernel(states, rng, False)}, rewards, discount
            )
    return mx.MarkovChain(P)


def _arguments(row: Quantity, size: int, symbolic: bool) -> dict[str, Any]:
    states = [f"s{i}" for i in range(size)]
    mixes = row.name in ("policy_gradient", "best_parameter")
    known = {
        "start": "s0",
        "target": states[-1],
        "function": list(range(size)),
        "event": {2: "s1", size: "s0"},
        "partition": [states[::2], states[1::2]],
        "observations": ["x", "y", "y", "x"] * (size // 4),
        "policy": {"a": "x", "b": "1 - x"} if mixes else "uniform",
        "other_policy": "a",
        "episode": ["s0", "a", "s1"] if row.kind.noun == "decision process" else ["s0", "s1"],
        "actions": ["a", "b"] * (size // 2),
        "claim": "bellman",
        "values": list(range(size)),
        "other_values": 0,
        "error": "1/100",
        "symbol": "x" if mixes else "gamma" if symbolic else "discount",
        "time": "t",
        "steps": "n" if row.name in ("power", "hitting_time_distribution") else size,
    }
    if row.kind.noun == "model of general size":
        known |= {"target": 0, "function": "x"}
    needed = ("function",) + ("start",) * (row.name == "probability")
    return {
        p.name: known.get(p.name, size) for p in row.parameters if p.required or p.name in needed
    }


def _work(row: Quantity, size: int, symbolic: bool, seed: int, pipe: Connection) -> None:
    cap_memory()
    model, answer = _model(row, size, symbolic, seed), None
    for name, job in {"solve": None, **JOBS}.items():
        start, note = time.process_time(), ""
        pipe.send(name)
        try:
            if job:
                job(answer)
            else:
                answer = model.ask(row.name, **_arguments(row, size, symbolic))
        except mx.MarkovError as error:
            note = "too large" if isinstance(error, LimitError) else "no answer"
        except Exception as error:
            note = f"CRASH {error!r:.80}"
        pipe.send((time.process_time() - start, note))
        if answer is None:
            return


def timings(
    row: Quantity, size: int, symbolic: bool, seed: int, limit: float
) -> Iterator[tuple[str, float, str]]:
    """Each job with its seconds and a note, up to the first that outlasts the limit."""
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(
        target=_work, args=(row, size, symbolic, seed, theirs)
    )
    child.start()
    theirs.close()
    name = "start"
    try:
        while True:
            name = ours.recv()
            if not ours.poll(limit):
                yield name, limit, "STOPPED"
                return
            yield name, *ours.recv()
    except EOFError:
        child.join()
        if child.exitcode:
            yield name, 0, "DIED"
    finally:
        child.kill()


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.survey", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="QUANTITY")
    parser.add_argument("--size", type=int, default=4, help="the number of states")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--slow", type=float, default=0.2, help="show what takes longer")
    parser.add_argument("--limit", type=float, default=10, help="seconds on the clock for a job")
    options = parser.parse_args()
    for module in walk_packages(topics.__path__, f"{topics.__name__}."):
        import_module(module.name)  # for the child processes to inherit
    warm = mx.MarkovChain([["p", "1 - p"], [1, 0]]).power("n")
    for job in JOBS.values():
        with suppress(mx.MarkovError):  # it has no equations
            job(warm)
    count = slow = 0
    for row in all_quantities():
        for symbolic in (False, True) if row.name in (options.names or [row.name]) else ():
            found = list(timings(row, options.size, symbolic, options.seed, options.limit))
            shown = [
                f"{name} {seconds:.2f} {note}".strip()
                for name, seconds, note in found
                if (seconds > options.slow and (name != "plot" or seconds > 1))
                or note[:4].isupper()
            ]
            count, slow = count + len(found), slow + len(shown)
            if shown:
                kind = row.kind.noun + ", symbols" * symbolic
                print(f"{row.name} ({kind}): {'; '.join(shown)}", flush=True)
    print(f"{slow} of {count} jobs are slow or failed.")


if __name__ == "__main__":
    main()
