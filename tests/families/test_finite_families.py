from itertools import product
from math import comb

import pytest
import sympy
from sympy import Rational

import markov_exact as mx
from markov_exact import families


def test_ruin_with_draws():
    game = families.gamblers_ruin(4, "p", "p")
    assert game.absorption_time() == ["3/(2p)", "2/p", "3/(2p)"]  # i(N - i)/(2p)


def test_the_users_own_symbols_come_back():
    p = sympy.Symbol("p", positive=True)
    assert families.gamblers_ruin(2, p).hitting_probability(2)[1] == p
    assert families.gamblers_ruin("oo", p).ruin_probability(1).value.has(p)


def test_a_symbol_may_be_called_like_a_word_of_the_rules():
    rates = families.queue(2, "in", "to", 2).to_data()["rates"]
    assert list(rates["1"].items()) == [("0", "to"), ("2", "in")] and rates["2"] == {"1": "2*to"}


def test_birth_and_death_by_list_or_formula():
    listed = families.birth_death(3, ["a", "2a", "3a"], [1, 4, 9], continuous=True)
    assert listed == families.birth_death(3, "(n + 1) a", "n^2", continuous=True)


def test_ehrenfest_is_binomial():
    assert families.ehrenfest(5).period() == 2
    distribution = [f"{comb(5, k)} p^{k} (1 - p)^{5 - k}" for k in range(6)]
    assert families.ehrenfest(5, "p").stationary() == distribution


def test_the_rates_of_a_queue():
    rates = families.queue(3, servers=2).to_data()["rates"]
    assert rates["1"] == {"0": "mu", "2": "lambda"}
    assert rates["3"] == {"2": "2*mu"}


def test_a_walk_is_stationary_in_proportion_to_the_degrees():
    edges = [("a", "b"), ("b", "c", 2), ("c", "a"), ("c", "c"), ("a", "b")]
    assert families.random_walk(edges).stationary() == {"a": "3/11", "b": "4/11", "c": "4/11"}
    assert families.random_walk([(0, 1), (1, 2), (2, 0)], directed=True).period() == 3
    assert families.random_walk({0: [1, 2], 1: [0], 2: {0: 5}}).stationary()[0] == Rational(1, 2)


def test_a_walk_on_a_networkx_graph():
    networkx = pytest.importorskip("networkx")
    cube = families.random_walk(networkx.hypercube_graph(3))
    assert cube.hitting_time([(1, 1, 1)])[0, 0, 0] == 10


def overlaps(a, b, chance):
    """Conway's number: the sum of 1/P(w) over the words w that end a and begin b."""
    words = (b[:k] for k in range(1, len(b) + 1) if a.endswith(b[:k]))
    return sum(1 / sympy.prod(chance[c] for c in word) for word in words)


@pytest.mark.parametrize("word", ["H", "HH", "HTH", "HTHT", "HHTHH", "THHTT"])
def test_the_wait_for_a_pattern_follows_from_its_overlaps(word):
    p = sympy.Symbol("p")
    found = families.pattern(word, p).absorption_time()["start"]
    assert sympy.cancel(found - overlaps(word, word, {"H": p, "T": 1 - p})) == 0


def test_every_race_has_conways_odds():
    fair = dict.fromkeys("HT", Rational(1, 2))
    for a, b in product(map("".join, product("HT", repeat=3)), repeat=2):
        if a != b:
            wins = families.pattern([a, b]).hitting_probability(a)["start"]
            odds = [overlaps(x, x, fair) - overlaps(x, y, fair) for x, y in ((b, a), (a, b))]
            assert wins == odds[0] / sum(odds)


def test_a_pattern_of_a_die():
    assert families.pattern(66, dict.fromkeys(range(1, 7), "1/6")).absorption_time()["start"] == 42


def test_wright_fisher():
    assert families.wright_fisher(5).hitting_probability(5) == [Rational(i, 5) for i in range(6)]
    distribution = families.wright_fisher(3, "u", "v").stationary()
    u, v = sympy.symbols("u v")
    assert sympy.cancel(sum(i * distribution[i] for i in range(4)) - 3 * v / (u + v)) == 0
    assert families.wright_fisher(2, s=1).power(1)[1, 2] == Rational(4, 9)


def test_a_file_can_name_a_family():
    data = {"family": "Gambler's ruin", "size": "3", "rewards": [0, 1, 1, 0], "discount": "1"}
    assert mx.from_data(data | {"p": "1/2"}).values() == [0, 2, 2, 0]


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: families.gamblers_ruin(2.5), "whole number"),
        (lambda: families.gamblers_ruin(0), "1 or more"),
        (lambda: families.gamblers_ruin(10**9), "make it smaller"),
        (lambda: families.gamblers_ruin(999_999), "1,000,000 transitions"),
        (lambda: families.gamblers_ruin(3, 0.7, 0.7), "add up to 7/5"),
        (lambda: families.birth_death(3, 2, 1), "`continuous`"),
        (lambda: families.birth_death(3, [0.1, 0.1]), "a list of 3 entries"),
        (lambda: families.birth_death(3, "1 - n", 0), "n = 2: `1 - n.* is -1"),
        (lambda: families.birth_death(3, "1/n", 0), "divides by 0"),
        (lambda: families.queue(2, servers=3), "`capacity` is 2"),
        (lambda: families.random_walk({0: [1]}), "No edge leaves '1'"),
        (lambda: families.random_walk("ab"), "list of edges"),
        (lambda: families.random_walk([[0, 1], [1, 1]]), "or an adjacency matrix"),
        (lambda: families.pattern("HXH"), "holds 'X'"),
        (lambda: families.pattern(["HT", "HHT"]), "HHT holds HT"),
        (lambda: families.pattern("A", {"A": 0.5, "B": 0.6}), "add up to"),
        (lambda: families.wright_fisher(2, s=-1), "must be positive"),
        (lambda: mx.from_data({"family": "erenfest"}), "did you mean 'ehrenfest'"),
        (lambda: mx.from_data({"family": "ehrenfest"}), "needs `size`"),
    ],
)
def test_bad_parameters(build, words):
    with pytest.raises(mx.MarkovError, match=words):
        build()


def test_an_edge_that_both_ends_list_is_one_edge():
    triangle = {"a": ["b", "c"], "b": ["a", "c"], "c": ["a"]}
    assert mx.families.random_walk(triangle, directed=False).stationary() == ["1/3"] * 3
    with pytest.raises(mx.MarkovError, match="two weights"):
        mx.families.random_walk({"a": {"b": 1}, "b": {"a": 2}}, directed=False)


def test_one_amount_is_paid_only_until_the_end():
    assert mx.families.pattern("HT", costs=1, discount=1).values() == [4, 2, 0]
    steps = mx.from_function(lambda k: {k + 1: 1} if k < 2 else {}, 0, costs=1, discount=1)
    assert steps.values() == [2, 1, 0]
