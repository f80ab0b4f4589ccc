"""Exact agreement with Storm. The models reach it in its own explicit format, not through ours."""

from fractions import Fraction
from math import inf

import pytest

import markov_exact as mx
from tests.peers.examples import chain, decisions, process

stormpy = pytest.importorskip("stormpy")

pytestmark = pytest.mark.parametrize("seed", range(24))
goals = pytest.mark.parametrize("goal", ["max", "min"])


@pytest.fixture
def storm(tmp_path):
    """Storm's answer in each state for P[a][s][t] and r[a][s]. State s has the label "s<s>"."""

    def answer(query, P, r):
        size = len(P[0])
        lines = [f"@type: {'MDP' if P[1:] else 'DTMC'}", "@parameters", "", "@reward_models", "r"]
        lines += ["@nr_states", str(size), "@nr_choices", str(size * len(P)), "@model"]
        for s in range(size):
            lines.append(f"state {s} init s{s}")
            for a, rows in enumerate(P):
                lines.append(f"\taction {a} [{r[a][s]}]")
                lines += [f"\t\t{t} : {x}" for t, x in enumerate(rows[s]) if x]
        (file := tmp_path / "model.drn").write_text("\n".join(lines) + "\n", encoding="utf-8")
        result = stormpy.model_checking(
            stormpy.build_model_from_drn[stormpy.Rational](str(file)),
            stormpy.parse_property(query),
            environment=stormpy.environments.exact(),
        )
        return [number(str(result[s]).split()[0]) for s in range(size)]

    return answer


def number(text):
    return inf if text in ("oo", "inf") else Fraction(text)


def ours(answer):
    return [number(x) for x in answer.to_data().values()]


def stopping(P, r, discount):
    """Discounting is stopping in a new last state, with probability 1 - γ at each step."""
    end = [0] * len(P[0]) + [1]
    rows = [[*([*(discount * x for x in row), 1 - discount] for row in own), end] for own in P]
    return rows, [[*own, 0] for own in r]


def test_reachability(storm, seed):
    P, r = chain(seed)
    model, last = mx.MarkovChain(P), len(P) - 1
    assert ours(model.hitting_probability(last)) == storm(f'P=? [F "s{last}"]', [P], [r])
    assert ours(model.hitting_probability([2, last], avoid=1)) == storm(
        f'P=? [!"s1" U ("s2" | "s{last}")]', [P], [r]
    )


def test_hitting_times(storm, seed):
    P, _ = chain(seed)
    for target in range(len(P)):
        theirs = storm(f'R=? [F "s{target}"]', [P], [[1] * len(P)])
        assert ours(mx.MarkovChain(P).hitting_time(target)) == theirs


def test_long_run_averages(storm, seed):
    P, r = chain(seed)
    model = mx.MarkovRewardProcess(P, r, 1)
    assert ours(model.gain()) == storm("R=? [LRA]", [P], [r])
    shares = model.time_average().to_data().values()
    for t in range(len(P)):
        assert [number(row[str(t)]) for row in shares] == storm(f'LRA=? ["s{t}"]', [P], [r])


def test_discounted_values(storm, seed):
    P, r = chain(seed)
    *theirs, _ = storm(f'R=? [F "s{len(P)}"]', *stopping([P], [r], Fraction(9, 10)))
    assert ours(mx.MarkovRewardProcess(P, r, "9/10").values()) == theirs


def test_total_reward(storm, seed):
    P, r = chain(seed)
    r = [max(x, 0) for x in r]  # Storm's total reward is for rewards of one sign
    assert ours(mx.MarkovRewardProcess(P, r, 1).values()) == storm("R=? [C]", [P], [r])


@goals
def test_optimal_discounted_values(storm, seed, goal):
    P, r = decisions(seed)
    *theirs, _ = storm(f'R{goal}=? [F "s{len(P[0])}"]', *stopping(P, r, Fraction(9, 10)))
    assert ours(process(P, r, "9/10", goal).optimal_values()) == theirs


@goals
def test_optimal_total_reward(storm, seed, goal):
    P, r = decisions(seed, least_reward=0)
    r = [[*own[:-2], 0, 0] for own in r]  # so that some totals are finite
    assert ours(process(P, r, 1, goal).optimal_values()) == storm(f"R{goal}=? [C]", P, r)


@goals
def test_optimal_finite_horizon(storm, seed, goal):
    P, r = decisions(seed)
    assert ours(process(P, r, 1, goal).finite_horizon_values(5)) == storm(f"R{goal}=? [C<=5]", P, r)


@goals
def test_optimal_gain(storm, seed, goal):
    P, r = decisions(seed)
    assert ours(process(P, r, 1, goal).optimal_gain()) == storm(f"R{goal}=? [LRA]", P, r)
