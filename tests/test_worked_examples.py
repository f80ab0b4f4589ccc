"""The worked examples run, open as notebooks, and are right; and their solutions can be typeset."""

import builtins
import contextlib
import io
import os
import runpy
import subprocess
import sys
import tempfile
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import jupytext
import numpy as np
import pytest
import sympy
from scipy.linalg import expm

import markov_exact as mx
from tests.tex import assert_compiles, needs_tex

FOLDER = Path(__file__).parents[1] / "worked_examples"
EXAMPLES = {path.name[:2]: path for path in sorted(FOLDER.glob("[0-9][0-9]_*.py"))}
each_example = pytest.mark.parametrize("number", EXAMPLES)

# The study model again, for NumPy: by action, then state.
STUDY_P = np.array([[[8, 2, 0], [0, 7, 3], [0, 1, 9]], [[4, 5, 1], [3, 2, 5], [2, 2, 6]]]) / 10
STUDY_R = np.array([[2, 3, 6], [0, 5, 9]])


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in paths if path.is_file()}


def run_script(path, elsewhere, temporary):
    """The script's variables and output, every answer that it asks for, and the files it leaves."""
    answers, keep, before = [], mx.Answer.__init__, files_in(FOLDER)

    def record(answer, result):
        keep(answer, result)
        answers.append(answer)

    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as out:
        patch.chdir(elsewhere)
        patch.syspath_prepend(FOLDER)
        patch.setattr(tempfile, "tempdir", str(temporary))
        patch.setattr(mx.Answer, "__init__", record)
        names = runpy.run_path(str(path), run_name="__main__")
    written = (files_in(FOLDER) | files_in(elsewhere)).items() - before.items()
    return SimpleNamespace(names=names, out=out.getvalue(), answers=answers, written=written)


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """Each example is run once, however many tests look at it."""
    runs = {}

    def run(number):
        if number not in runs:
            folders = map(tmp_path_factory.mktemp, ("elsewhere", "temporary"))
            runs[number] = run_script(EXAMPLES[number], *folders)
        return runs[number]

    return run


@each_example
def test_a_script_runs_from_any_folder_and_leaves_nothing_there(number, ran):
    assert ran(number).out.strip()
    assert not ran(number).written


def test_a_script_prints_to_a_pipe_whose_encoding_has_no_greek(tmp_path):
    settings = {"PYTHONIOENCODING": "cp1252", "TMPDIR": str(tmp_path)}
    command = [sys.executable, EXAMPLES["05"]]
    run = subprocess.run(command, capture_output=True, env=os.environ | settings, check=True)
    assert "π" in run.stdout.decode()


@each_example
def test_a_script_reads_as_a_notebook(number):
    cells = jupytext.read(EXAMPLES[number], fmt="py:percent").cells
    assert cells[0].cell_type == "markdown" and cells[0].source.startswith("# ")
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert len(code) > 2
    for source in code:
        compile(source, EXAMPLES[number].name, "exec")


def test_a_notebook_displays_its_results_and_saves_none(monkeypatch, capsys):
    displayed, names = [], {}
    monkeypatch.chdir(FOLDER)
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setattr(builtins, "display", displayed.append, raising=False)
    for cell in jupytext.read(EXAMPLES["03"]).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)  # noqa: S102
    kinds = {type(result).__name__ for result in displayed}
    assert kinds >= {"Answer", "Diagram", "Plot", "Solution", "Verdict"}
    assert ".png" not in capsys.readouterr().out


def test_the_index_lists_every_example():
    index = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in EXAMPLES.values() if f"({path.name})" not in index] == []


@needs_tex
@each_example
def test_every_solution_fits_the_page(number, ran):
    solutions = dict.fromkeys(answer.explain().latex() for answer in ran(number).answers)
    assert solutions
    assert_compiles(*solutions)


def test_the_first_course_has_the_primers_numbers(ran):
    printed = {
        "pi": [0.242, 0.258, 0.242, 0.258],
        "after_five": [0.292, 0.467, 0.133, 0.107],
        "N": [[2.9412, 2.3529], [1.1765, 2.9412]],
        "B": [[0.2941, 0.7059], [0.1176, 0.8824]],
        "values": [5.6715, 4.8031, 5.3517, 5.2927],
        "ranks": [0.3374, 0.1809, 0.2578, 0.2239],
    }
    for name, numbers in printed.items():
        places = 3 if name in ("pi", "after_five") else 4
        assert ran("01").names[name].to_numpy().round(places).tolist() == numbers


def study_q(gamma):
    """Q* by action and state, from plain value iteration."""
    q = np.zeros((2, 3))
    for _ in range(3000):
        q = STUDY_R + gamma * STUDY_P @ q.max(axis=0)
    return q


def test_the_study_plan_agrees_with_value_iteration(ran):
    names = ran("02").names
    assert names["Q"].to_numpy() == pytest.approx(study_q(0.9).T)
    chosen = [list(policy) for policy in names["best"].values()]
    actions = np.array(["Consolidate", "Challenge"])
    assert chosen == [actions[study_q(g).argmax(axis=0)].tolist() for g in (0.5, 0.9, 0.99)]
    assert len(set(map(tuple, chosen))) == 3
    for gamma, state in zip(names["thresholds"], (0, 2), strict=True):
        consolidate, challenge = study_q(float(gamma))[:, state]
        assert consolidate == pytest.approx(challenge)


def test_each_buggy_evaluation_gets_its_own_diagnosis(ran):
    names = ran("02").names
    codes = ["transposed", "missing-inverse", "reward-on-entering", "unconverged"]
    assert [verdict.mistakes for verdict in names["verdicts"].values()] == [[c] for c in codes]
    assert names["mended"].status == "rounded"


def test_ruin_follows_the_classical_formula(ran):
    names, p = ran("03").names, sympy.Symbol("p")
    for i, found in enumerate(names["win"]):
        classical = (1 - ((1 - p) / p) ** i) / (1 - ((1 - p) / p) ** 4)
        assert sympy.cancel(found - classical) == 0
    for bet, chance in names["chances"].items():
        assert chance == pytest.approx(1 / (1 + (19 / 18) ** (50 // bet)))
    assert names["from_the_book"].status == "exact"
    assert names["upside_down"].mistakes == ["complement"]


def ledge_moves(r):
    """The best move in each open cell of ledge.yaml, from plain value iteration."""
    cells = [(1, 4), (2, 4), (3, 4), (1, 3), (3, 3), (1, 2), (2, 2)]
    moves = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
    v = dict.fromkeys(cells, 0.0) | {(3, 2): 1, (2, 1): -1}

    def q(cell, move):
        (x, y), (a, b) = cell, moves[move]
        ahead, *aside = (v.get((x + i, y + j), v[cell]) for i, j in ((a, b), (b, a), (-b, -a)))
        return r + 0.8 * ahead + 0.1 * sum(aside)

    for _ in range(300):
        v |= {cell: max(q(cell, move) for move in moves) for cell in cells}
    return {cell: max(moves, key=lambda move: q(cell, move)) for cell in cells}


def test_the_robot_changes_its_mind_at_each_threshold_and_nowhere_else(ran):
    ends = [-2, *map(float, ran("04").names["thresholds"]), -0.001]
    pieces = [(ledge_moves(a + 1e-5), ledge_moves(b - 1e-5)) for a, b in pairwise(ends)]
    assert all(first == last for first, last in pieces)
    assert all(left[1] != right[0] for left, right in pairwise(pieces))
    assert [ledge_moves(-32 / 785 + gap)[1, 2] for gap in (-1e-5, 1e-5)] == ["right", "up"]


def test_the_queue_is_geometric_and_follows_its_generator(ran):
    names = ran("05").names
    assert names["shares"] == [Fraction(weight, 15) for weight in (8, 4, 2, 1)]
    # Whoever gets in finds 0, 1 or 2 others, in the ratio 4 : 2 : 1, and a service takes 1/4.
    assert names["stay"] == Fraction(4 * 1 + 2 * 2 + 1 * 3, 7) / 4
    G = np.array([[-2, 2, 0, 0], [4, -6, 2, 0], [0, 4, -6, 2], [0, 0, 4, -4]])
    assert names["opening"].at(t=0.3).to_numpy() == pytest.approx(expm(0.3 * G)[0])
    assert names["by_jumps"].mistakes == ["jump-chain"]
