"""What people ask, each as a function of a size n and of a source of random numbers.

A job's docstring is its line in the table. It may write files in the working folder.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import markov_exact as mx
from benchmarks.survey import kernel
from markov_exact import forms, sheets
from markov_exact.sheets.copies import Copy

Data = dict[str, Any]


class Visit(NamedTuple):
    """Open a link to this work, type the text if there is one, and press the button."""

    work: Data
    button: str
    text: str = ""


class Task(NamedTuple):
    """One job in each way that offers it. Python's gives what a person would print."""

    python: Callable[[], object]
    command: list[str] | None = None
    page: Visit | None = None


Job = Callable[[int, Random], Task]
SIZES: dict[Job, int] = {}  # those of a textbook


def job(size: int) -> Callable[[Job], Job]:
    def register(function: Job) -> Job:
        SIZES[function] = size
        return function

    return register


def asking(
    model: Data | str, quantity: str, explain: bool = False, attempt: str = "", **given: object
) -> Task:
    """A question about a model's data, or about the text of a table."""
    name, text = ("m.csv", model) if isinstance(model, str) else ("m.json", json.dumps(model))
    Path(name).write_text(text, encoding="utf-8")
    args = {key: str(value) for key, value in given.items()}

    def python() -> object:
        answer = forms.ask(mx.load(name), quantity, args)
        return answer.check(attempt) if attempt else answer.explain() if explain else answer

    verb, more, button = "solve", [], "Show the answer"
    if explain:
        more, button = ["--explain"], "Show the solution"
    if attempt:
        verb, more, button = "check", [attempt], "Check"
    command = [verb, name, quantity, *more, *(f"--{key}={x}" for key, x in args.items())]
    work = {"model": text, "quantity": quantity, "args": args, "at": {}}
    return Task(python, command, Visit(work, button, attempt))


def chance(rng: Random) -> Fraction:
    """A probability between 1/4 and 1/2, as a book might choose it."""
    return Fraction(rng.randint(16, 29), 60)


def chords(n: int, rng: Random) -> dict[str, dict[str, str]]:
    return kernel([f"s{i}" for i in range(n)], rng, False)


def walk(n: int, p: Fraction) -> Data:
    return {
        "variables": {"x": f"0 to {n}"},
        "draw": {"d": {1: str(p), -1: "else"}},
        "next": {"x": "x + d"},
        "stop": f"x in [0, {n}]",
    }


def queues(n: int, rng: Random) -> Data:
    return {
        "variables": {"x": f"0 to {n}", "y": f"0 to {n} - x"},
        "events": {name: rng.randint(2, 7) for name in ("arrival", "first", "second")},
        "given": f"x >= first and y >= second and x + y + arrival <= {n}",
        "next": {"x": "x + arrival - first", "y": "y + first - second"},
    }


def stock(n: int, rng: Random) -> Data:
    return {
        "variables": {"x": f"0 to {n}"},
        "choose": {"u": f"0 to {n} - x"},
        "draw": {"w": f"binomial(4, {chance(rng)})"},
        "next": {"x": "max(0, x + u - w)"},
        "cost": f"2*(u > 0) + u + x + {rng.randint(4, 9)}*max(0, w - x - u)",
        "discount": "9/10",
    }


def stakes(n: int, rng: Random) -> Data:
    return {
        "variables": {"x": f"0 to {n}"},
        "choose": {"bet": f"1 to min(x, {n} - x, 10)"},
        "draw": {"luck": {1: str(chance(rng)), -1: "else"}},
        "next": {"x": "x + luck*bet"},
    }


def wear(n: int, p: object, price: object) -> Data:
    """A machine that wears with probability p, and is replaced at a price."""
    return {
        "variables": {"x": f"1 to {n}"},
        "choose": {"u": ["keep", "replace"]},
        "draw": {"worse": f"bernoulli({p})"},
        "next": {"x": f"1 if u = replace else min(x + worse, {n})"},
        "cost": f"{price} if u = replace else x",
        "discount": "9/10",
    }


def world(n: int, rng: Random) -> Data:
    cells = ["+1", "-1", *["."] * (n * n - 2)]
    rng.shuffle(cells)
    drawing = "\n".join(" ".join(cells[i : i + n]) for i in range(0, n * n, n))
    return {"gridworld": drawing, "discount": "0.9", "slip": "0.2"}


def offspring(n: int, rng: Random) -> Data:
    weights = [rng.randint(1, 5) for _ in range(n)]
    return {"family": "branching", "offspring": [f"{w}/{sum(weights)}" for w in weights]}


# Reading models


@job(6)
def table(n: int, rng: Random) -> Task:
    """`stationary` from a table of n states, with labels and totals"""
    P = chords(n, rng)
    rows = [[s, *(row.get(t, "0") for t in P), "1"] for s, row in P.items()]
    return asking("\n".join(map(",".join, [["", *P, "Total"], *rows])), "stationary")


@job(20)
def rows(n: int, rng: Random) -> Task:
    """`optimal_values` from rows (s, a, s′, p, r), of n states"""
    steps = [
        [s, action, t, p, rng.randint(0, 9)]
        for action in "ab"
        for s, row in chords(n, rng).items()
        for t, p in row.items()
    ]
    return asking({"transitions": steps, "discount": "9/10"}, "optimal_values")


@job(10)
def rules(n: int, rng: Random) -> Task:
    """`optimal_values` from rules, for a stock of up to n"""
    return asking(stock(n, rng), "optimal_values")


@job(20)
def function(n: int, rng: Random) -> Task:
    """`from_function`, for a climb to n that may fall back to half"""
    p = chance(rng)

    def step(x: int) -> dict[int, Fraction]:
        return {x + 1: p, x // 2: 1 - p} if x < n else {0: Fraction(1)}

    return Task(lambda: mx.from_function(step, 0).stationary())


@job(100)
def panel(n: int, rng: Random) -> Task:
    """`fit` to 12 visits of each of n subjects"""
    ids = [f"p{i}" for i in range(n) for _ in range(12)]
    seen = rng.choices(["well", "ill", "worse"], k=len(ids))
    lines = ["id,status", *map(",".join, zip(ids, seen, strict=True))]
    Path("visits.csv").write_text("\n".join(lines), encoding="utf-8")
    command = ["fit", "visits.csv", "--column=status", "--id=id"]
    return Task(lambda: mx.fit(seen, ids=ids).transition_matrix(), command)


# Questions


@job(100)
def one_number(n: int, rng: Random) -> Task:
    """one `hitting_time`, of a walk on 0 to n"""
    return asking(walk(n, chance(rng)), "hitting_time", target=f"x in [0, {n}]", start=3)


@job(4)
def grid(n: int, rng: Random) -> Task:
    """one `hitting_time`, of a walk that drifts on an n by n grid"""
    model = {
        "variables": {"x": f"1 to {n}", "y": f"1 to {n}"},
        "draw": {"axis": [0, 1], "d": {1: str(chance(rng)), -1: "else"}},
        "next": {"x": f"max(1, min({n}, x + axis*d))", "y": f"max(1, min({n}, y + (1 - axis)*d))"},
    }
    return asking(model, "hitting_time", target=f"x + y = {2 * n}", start="(1, 1)")


@job(3)
def gridworld(n: int, rng: Random) -> Task:
    """all `optimal_values` of an n by n gridworld"""
    return asking(world(n, rng), "optimal_values")


@job(6)
def matrix(n: int, rng: Random) -> Task:
    """`transition_matrix` of n states"""
    return asking(walk(n - 1, chance(rng)), "transition_matrix")


@job(6)
def passage(n: int, rng: Random) -> Task:
    """all n² entries of `mean_first_passage`"""
    return asking({"transitions": chords(n, rng)}, "mean_first_passage")


@job(6)
def equations(n: int, rng: Random) -> Task:
    """their n² `equations()`"""
    P = chords(n, rng)
    return Task(lambda: mx.MarkovChain(P).mean_first_passage().equations())


@job(5)
def long_run(n: int, rng: Random) -> Task:
    """`long_run_mean` of two queues that share n places"""
    return asking(queues(n, rng), "long_run_mean", function="x + y")


@job(5)
def return_times(n: int, rng: Random) -> Task:
    """all their `mean_return_time`s"""
    return asking(queues(n, rng), "mean_return_time")


@job(2)
def event(n: int, rng: Random) -> Task:
    """`probability` of an event at two times, while n machines fail and are mended"""
    model = {
        "variables": {"x": f"0 to {n}"},
        "events": {"up": f"{rng.randint(1, 5)}*({n} - x)", "down": f"{rng.randint(1, 5)}*x"},
        "next": {"x": "x + up - down"},
    }
    return asking(model, "probability", event="{1: 1, 2: 0}", start=0)


@job(5)
def actions(n: int, rng: Random) -> Task:
    """`distribution` after n actions, on n states"""
    taken = ",".join(rng.choices(["keep", "replace"], [9, 1], k=n))
    return asking(wear(n, chance(rng), 5), "distribution", start=1, actions=taken)


@job(20)
def best_chance(n: int, rng: Random) -> Task:
    """`optimal_hitting_probability`, with a fortune of up to n and 10 stakes"""
    return asking(stakes(n, rng), "optimal_hitting_probability", target=n)


@job(20)
def least_time(n: int, rng: Random) -> Task:
    """`optimal_hitting_time` of the same"""
    return asking(stakes(n, rng), "optimal_hitting_time", target=f"x in [0, {n}]")


# Worked solutions


@job(6)
def cuts(n: int, rng: Random) -> Task:
    """a worked `stationary`, for n balls in two urns"""
    model = {"family": "ehrenfest", "size": n, "p": str(chance(rng))}
    return asking(model, "stationary", explain=True)


@job(6)
def ruin(n: int, rng: Random) -> Task:
    """a worked `hitting_time`, of a walk on 0 to n"""
    return asking(walk(n, chance(rng)), "hitting_time", explain=True, target=f"x in [0, {n}]")


@job(4)
def knight(n: int, rng: Random) -> Task:
    """a worked `mean_return_time`, of a knight on an n by n board"""
    model = {
        "variables": {"x": f"1 to {n}", "y": f"1 to {n}"},
        "draw": {"u": "-2 to 2", "v": "-2 to 2"},
        "given": f"abs(u*v) = 2 and 1 <= x + u <= {n} and 1 <= y + v <= {n}",
        "next": {"x": "x + u", "y": "y + v"},
    }
    return asking(model, "mean_return_time", explain=True, start=(1, rng.randint(1, n)))


@job(3)
def sweeps(n: int, rng: Random) -> Task:
    """three worked sweeps of `value_iteration`, on an n by n gridworld"""
    return asking(world(n, rng), "value_iteration", explain=True, sweeps=3)


# Checking


@job(6)
def answer(n: int, rng: Random) -> Task:
    """a check of n rounded numbers, with two of them swapped"""
    P = chords(n, rng)
    k = [f"{float(x):.2f}" for x in mx.MarkovChain(P).hitting_time("s0")]
    attempt = ", ".join([k[1], k[0], *k[2:]])
    return asking({"transitions": P}, "hitting_time", attempt=attempt, target="s0")


@job(5)
def working(n: int, rng: Random) -> Task:
    """a check of 2n lines of working, with a slip"""
    p, slip = chance(rng), rng.randrange(1, n)
    k = mx.from_data(walk(n, p)).hitting_time([0, n])
    lines = [f"k_{i} = 1 + {1 - p} k_{i - 1} + {p} k_{i + 1}" for i in range(1, n)]
    lines += [f"k_{i} = {float(k[i]) + (i == slip):.3f}" for i in range(1, n)]
    return asking(walk(n, p), "hitting_time", attempt="\n".join(lines), target=f"x in [0, {n}]")


@job(5)
def updates(n: int, rng: Random) -> Task:
    """a check of n TD updates by `replay`"""
    steps = [(rng.choice("ABC"), rng.randint(0, 9), rng.choice("ABC")) for _ in range(n)]
    V, lines = dict.fromkeys("ABC", 0.0), []
    for s, reward, t in steps:
        V[s] += (reward + V[t] / 2 - V[s]) / 2
        lines.append(f"V({s}) = {V[s]:.3f}")
    settings = {"discount": "1/2", "alpha": "1/2"}
    return Task(lambda: mx.learning.replay("td", steps, **settings).check("\n".join(lines)))


# Closed forms


@job(1)
def general_size(n: int, rng: Random) -> Task:
    """a worked `hitting_time` for general N and p, from the state n"""
    model = {
        "variables": {"x": "0 to N"},
        "draw": {"lazy": f"bernoulli({chance(rng)})", "d": {1: "p", -1: "else"}},
        "next": {"x": "min(max(x + (1 - lazy)*d, 0), N)"},
    }
    return asking(model, "hitting_time", explain=True, target="N", start=n)


@job(2)
def infinite_queue(n: int, rng: Random) -> Task:
    """the mean length of an infinite queue with n servers, in λ and μ"""
    model = {"family": "queue", "capacity": "oo", "servers": n}
    return asking(model, "long_run_mean", function=f"max(x - {rng.randint(0, n)}, 0)")


@job(5)
def extinction(n: int, rng: Random) -> Task:
    """a worked `extinction_probability`, with fewer than n children"""
    return asking(offspring(n, rng), "extinction_probability", explain=True)


@job(5)
def progeny(n: int, rng: Random) -> Task:
    """`progeny_probability(n)` of the same"""
    return asking(offspring(n, rng), "progeny_probability", size=n)


@job(3)
def any_horizon(n: int, rng: Random) -> Task:
    """`value_iteration` for a symbolic number of sweeps, on n states"""
    return asking(wear(n, chance(rng), rng.randint(2, 4)), "value_iteration", sweeps="k", start=1)


@job(2)
def two_symbols(n: int, rng: Random) -> Task:
    """`optimal_policy` in two symbols, for a machine with n grades of wear"""
    model = wear(n, "p", "c") | {"assume": "c > 0", "discount": f"{rng.randint(16, 19)}/20"}
    return asking(model, "optimal_policy")


# Sheets


def handed_out(n: int, rng: Random) -> list[Copy]:
    """It writes quiz.json, with the record of its variants, and class.csv."""
    problem = {
        "generate": {"kind": "absorbing", "states": ["A", "B", "win", "lose"]},
        "parts": [{"ask": name} for name in ("fundamental", "absorption", "absorption_time")],
    }
    Path("quiz.variants.json").unlink(missing_ok=True)
    Path("quiz.json").write_text(json.dumps({"problems": [problem]}), encoding="utf-8")
    people = [f"Student {i},{1000 + i}" for i in range(n)]
    Path("class.csv").write_text("\n".join(["Name,ID", *people]), encoding="utf-8")
    handout = mx.load_sheet("quiz.json").hand_out("class.csv", seed=rng.randrange(10**6))
    handout.save_record()
    return list(handout)


@job(30)
def variant(n: int, rng: Random) -> Task:
    """the last student's copy of a sheet with n variants"""
    handed_out(n, rng)
    text = Path("quiz.variants.json").read_text(encoding="utf-8")
    visit = Visit({"sheet": text, "use": "practice"}, "Open", str(n))
    return Task(lambda: sheets.open_sheet(text, n).document(), page=visit)


@job(30)
def gradebook(n: int, rng: Random) -> Task:
    """n hand-in files, a third of them wrong, marked into a gradebook"""
    copies, folder = handed_out(n, rng), Path(f"uploads{n}")
    folder.mkdir()
    for own in copies:
        source = own if rng.random() < 2 / 3 else rng.choice(copies)
        name, text = own.hand_in({label: x.text() for label, x in source.answers.items()})
        (folder / name).write_text(text, encoding="utf-8")

    def python() -> object:
        marks = mx.load_sheet("quiz.json").grade(folder)
        marks.save_gradebook(f"book{n}.csv", into="class.csv", column="Quiz")
        return marks.summary()

    into = ["--into=class.csv", "--column=Quiz", f"--output=upload{n}.csv"]
    return Task(python, ["grade", "quiz.json", str(folder), *into])
