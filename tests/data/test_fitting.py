import json
from math import log

import numpy as np
import pytest
from scipy import stats

import markov_exact as mx
from tests.command import markov_exact

COIN = {"H": {"H": "1/3", "T": "2/3"}, "T": {"H": "2/3", "T": "1/3"}}


@pytest.mark.parametrize(
    "data",
    [
        "HHTHTTH",
        "H H T H T T H",
        "H,H,T,H,T,T,H",
        list("HHTHTTH"),
        np.array(list("HHTHTTH")),
        [list("HHTH"), list("TTH"), list("HT"), ["T"]],
        np.array([list("HHTH"), list("HTTH")]),
    ],
)
def test_data_in_each_form(data):
    assert mx.fit(data).power(1) == COIN


@pytest.mark.parametrize("counts", [[[1, 2], [4, 2]], "1 2; 4 2", np.array([[1, 2], [4, 2]])])
def test_counts_in_each_form(counts):
    assert mx.fit(counts=counts, states=["H", "T"]).power(1) == COIN
    assert mx.fit(counts=mx.transition_counts("HHTHTTH")).power(1) == COIN


def test_pandas():
    pandas = pytest.importorskip("pandas")
    tosses = pandas.Series(list("HHTHTTH"))
    assert mx.fit(tosses).power(1) == COIN
    assert mx.fit(counts=pandas.crosstab(tosses, tosses.shift(-1))).power(1) == COIN


def test_the_order_of_states():
    assert mx.fit([10, 9, 2, 10]).states == (2, 9, 10)
    assert mx.fit("10 9 2 10").states == ("2", "9", "10")
    assert mx.fit([(1, 0), (0, 1), (1, 0)]).states == ((1, 0), (0, 1))
    assert mx.fit([1, 2, 1], states=["2", "1"]).states == ("2", "1")


def test_a_state_that_is_never_left_needs_a_choice():
    with pytest.raises(mx.MarkovError, match=r"absorbing or uniform.*smoothing") as error:
        mx.fit("aab")
    assert error.value.state == "b"
    assert mx.fit("aab", never_left="absorbing").power(1) == [[0.5, 0.5], [0, 1]]
    assert mx.fit(counts={"a": {"b": 2}}, never_left="uniform").power(1) == [[0, 1], [0.5, 0.5]]


def test_smoothing():
    smoothed = mx.fit("aab", list("abc"), smoothing="k").power(1)
    assert smoothed.at(k=1) == [["2/5", "2/5", "1/5"], ["1/3"] * 3, ["1/3"] * 3]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "either"),
        ({"data": "a"}, "no transition"),
        ({"data": []}, "no transition"),
        ({"data": ["a", None, "a"]}, "Item 2 of sequence 1"),
        ({"data": [1.0, float("nan")]}, "split the sequence"),
        ({"data": {"a": {"a": 1}}}, "under `counts`"),
        ({"data": "aba", "states": ["a"]}, "no state 'b'"),
        ({"data": "aba", "smoothing": -1}, "0 or more"),
        ({"data": "ab", "never_left": "stay"}, "absorbing, uniform"),
        ({"counts": [[2, -1], [1, 1]]}, "is -1; it must be 0 or more"),
    ],
)
def test_bad_data(arguments, words):
    with pytest.raises(mx.MarkovError, match=words):
        mx.fit(**arguments)


def test_intervals_leave_the_right_binomial_tails():
    found = mx.confidence_intervals(counts=[[3, 17, 0], [0, 0, 0], [0, 0, 4]], level=0.9)
    low, high = found[0, 0]
    assert [stats.binom.sf(2, 20, low), stats.binom.cdf(3, 20, high)] == pytest.approx([0.05] * 2)
    assert (found[0, 2][0], found[1, 1], found[2, 2][1]) == (0, (0, 1), 1)
    assert "90% confidence" in str(found)
    for arguments in ({"counts": [[1]], "level": 95}, {"counts": [[0.5]]}):
        with pytest.raises(mx.MarkovError):
            mx.confidence_intervals(**arguments)


def test_the_order_test_by_hand():
    # After b, the table of the state before against the state after is [[3, 1], [1, 3]].
    data = [list(word) for word in ["aba"] * 3 + ["abc", "cba"] + ["cbc"] * 3]
    found = mx.order_test(data)
    G = 2 * (6 * log(3 / 2) + 2 * log(1 / 2))
    assert (found.statistic, found.degrees_of_freedom) == (pytest.approx(G), 1)
    assert found.p_value == pytest.approx(2 * stats.norm.sf(G**0.5))
    assert "rough guide" in str(found)
    with pytest.raises(mx.MarkovError, match="cannot tell"):
        mx.order_test("abababab")


def test_the_order_test_has_its_level_and_some_power():
    chain = mx.MarkovChain([[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]])
    runs = [path.states for path in mx.simulate(chain, 0, 600, runs=100, seed=1).paths]
    assert stats.kstest([mx.order_test(run).p_value for run in runs], "uniform").pvalue > 0.01
    assert mx.order_test(runs[0], order=0).p_value < 1e-6


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("H H T H T T H\n", ()),
        ("HHTHTTH\n", ()),
        ("H,H,T,H\nH,T,T,H\n", ()),
        ("H\nH\nT\nH\nT\nT\nH\n", ()),
        ("HHTH\nHTTH\n", ("--letters",)),
        ("day,toss\n1,H\n2,H\n3,T\n4,H\n5,T\n6,T\n7,H\n", ("--column", "toss")),
    ],
)
def test_the_command_reads_each_layout(tmp_path, text, options):
    (file := tmp_path / "data.csv").write_text(text)
    printed = markov_exact("fit", file, *options, "--format", "json").out
    assert json.loads(printed)["transitions"] == COIN


def test_the_command_reports(tmp_path):
    (file := tmp_path / "data.txt").write_text("a a b a b b a c")
    assert "never leave c" in markov_exact("fit", file).err
    printed = markov_exact("fit", file, "--smoothing", 1, "--level", 0.9, "--test-order", 0).out
    assert all(words in printed for words in ("2/7", "90% confidence", "order 0 against"))
    file.write_text("day,toss\n1,H\n2,\n3,T\n")
    assert "is missing" in markov_exact("fit", file, "--column", "toss").err
