import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.formats.documents import parse_yaml
from tests.command import markov_exact

COUPONS = "{variables: {x: 0 to N}, draw: {d: {1: (N - x)/N, 0: else}}, next: {x: x + d}}"
UMBRELLAS = """
variables: {x: 0 to 3}
draw: {rain: bernoulli(p)}
next: {x: 3 - x + (rain if x > 0 else 0)}
"""
STOCK = """
variables: {x: 0 to 2}
choose: {u: 0 to 2 - x}
draw: {w: {0: 0.1, 1: 0.7, 2: 0.2}}
next: {x: "max(0, x + u - w)"}
cost: u + (x + u - w)^2
discount: 1
"""
WEATHER = """
variables: {sky: [sun, rain], wet: 0 to 1}
let: {forecast: {sun: {sun: 3/4, rain: 1/4}, rain: [sun, rain]}}
draw: {tomorrow: forecast(sky)}
next: {sky: tomorrow, wet: sky = rain}
"""


def model(text, **keys):
    return mx.from_data(parse_yaml(text) | keys)


def row(built, state, key="transitions"):
    from markov_exact.models.to_data import model_to_data

    return model_to_data(built._model)[key][state]


# Each formula is drawn as the text of a rule, beside a Python function of the same names.
def numbers(names):
    leaves = [st.integers(-3, 3).map(lambda k: (f"({k})", lambda _: k))]
    leaves += [st.just((name, lambda at, name=name: at[name])) for name in names]

    def combined(parts):
        def binary(template, operation):
            return st.tuples(parts, parts).map(
                lambda x: (
                    template.format(x[0][0], x[1][0]),
                    lambda at: operation(x[0][1](at), x[1][1](at)),
                )
            )

        return st.one_of(
            binary("({} + {})", lambda a, b: a + b),
            binary("({} - {})", lambda a, b: a - b),
            binary("({}*{})", lambda a, b: a * b),
            binary("min({}, {})", min),
            binary("max({}, {})", max),
            binary("abs({} - {})", lambda a, b: abs(a - b)),
            binary("floor({}/(1 + {}^2))", lambda a, b: a // (1 + b * b)),
            binary(
                "({0} if {0} != {1} and not {1} > 1 else 2)", lambda a, b: a if a != b <= 1 else 2
            ),
            binary("(1 if 0 <= {} < {} else 0)", lambda a, b: int(0 <= a < b)),
            binary("({} in [1, {}] or 1 = 2)", lambda a, b: int(a in (1, b))),
        )

    return st.recursive(st.one_of(leaves), combined, max_leaves=5)


@settings(max_examples=60)
@given(
    st.integers(1, 3),
    st.tuples(*[numbers("xyuvw")] * 4),
    st.tuples(*[numbers("xy")] * 2),
    st.sampled_from(["chain", "decisions", "rates"]),
)
def test_rules_agree_with_a_plain_enumeration(top, of_all, of_state, kind):
    (f, g, keep, pay), (bias, end) = of_all, of_state
    rules = {
        "variables": {"x": f"0 to {top}", "y": "-1 to x"},
        "let": {"chance": f"1/(1 + {bias[0]}^2)"},
        "draw": {"v": {"1": "chance", "-1": "else"}, "w": "0 to 1 + abs(v + y)"},
        "given": f"w = 0 or {keep[0]} >= 0",
        "next": {"x": f"mod({f[0]}, {top + 1})", "y": f"mod({g[0]}, 2) - 1"},
        "stop": f"x > 0 and {end[0]} = 2",
    }
    if kind == "chain":
        rules["let"]["u"] = "1"
    elif kind == "rates":
        rules["events"] = {"u": {"0": "x", "1": "2"}}
    else:
        rules |= {"choose": {"u": "0 to x"}, "reward": pay[0], "discount": "1/2"}

    states = [(x, y) for x in range(top + 1) for y in range(-1, x + 1)]
    steps, rewards = {}, {}
    for x, y in states:
        at = {"x": x, "y": y}
        if x > 0 and end[1](at) == 2:
            steps[x, y, 1] = {(x, y): 1} if kind == "chain" else {}
            continue
        chance = Fraction(1, 1 + bias[1](at) ** 2)
        for u in {"chain": [1], "rates": [0, 1], "decisions": range(x + 1)}[kind]:
            kept = [
                (at | {"u": u, "v": v, "w": w}, p / (2 + abs(v + y)))
                for v, p in ((1, chance), (-1, 1 - chance))
                for w in range(2 + abs(v + y))
                if w == 0 or keep[1](at | {"u": u, "v": v, "w": w}) >= 0
            ]
            scale = (x, 2)[u] if kind == "rates" else 1 / sum(p for _, p in kept)
            own = steps.setdefault((x, y, 1 if kind == "rates" else u), {})
            for point, p in kept:
                t = (f[1](point) % (top + 1), g[1](point) % 2 - 1)
                if kind != "rates" or t != (x, y):
                    own[t] = own.get(t, 0) + p * scale
            rewards[x, y, u] = sum(p * scale * pay[1](point) for point, p in kept)

    built = mx.from_data(rules)._model
    assert list(built.states) == states
    for (x, y, u), expected in steps.items():
        if kind != "decisions":
            found = (built.P if kind == "chain" else built.rates).row((x, y))
        elif expected:
            found = built.P[u].row((x, y))
            assert str(built.r[u][x, y]) == str(rewards[x, y, u])
        else:
            found = built.choices.get((x, y), {})
        assert {t: str(p) for t, p in found.items()} == {
            t: str(p) for t, p in expected.items() if p
        }


def test_the_three_kinds():
    assert model(UMBRELLAS).stationary()[0].equals(sympy.S("(1 - p)/(4 - p)"))
    assert model(STOCK).finite_horizon_values(3) == [3.7, 2.7, 2.818]
    queue = model("""
        variables: {x: 0 to 2}
        events: {arrival: a, service: b/x}
        given: 0 <= x + arrival - service <= 2
        next: x + arrival - service
    """)
    assert queue == mx.ContinuousTimeChain([[0, "a", 0], ["b", 0, "a"], [0, "b/2", 0]])


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        ("binomial(2, 1/3)", ["4/9", "4/9", "1/9"]),
        ("Bernoulli(q)", ["1 - q", "q", 0]),
        ("geometric(1/3, cap=2)", [0, "1/3", "2/3"]),
        ("poisson(2, 2)", ["exp(-2)", "2 exp(-2)", "1 - 3 exp(-2)"]),
        ("hypergeometric(5, 3, 2)", ["1/10", "6/10", "3/10"]),
        ("uniform(1, 2)", [0, "1/2", "1/2"]),
        ("0 to 2 by 2", ["1/2", 0, "1/2"]),
        ([0, 2, 2], ["1/3", 0, "2/3"]),
        ({0: 0.25, 7: 0, 1: "else"}, ["1/4", "3/4", 0]),
    ],
)
def test_the_usual_distributions(draw, expected):
    chain = mx.from_data({"variables": {"x": range(3)}, "draw": {"d": draw}, "next": "d"})
    assert chain.distribution(0, 1) == expected


def test_yaml_as_it_is_typed():
    typed = model("""
        variables: {m:0 to 2}
        choose: {again: [no, yes]}
        draw: {d: {1, 2}, e: {0:0.5, 1:0.5}}
        next: {m: max(m, min(d, 2*e)) if again else 0}
    """)
    assert typed.under("yes").distribution(0, 1) == ["1/2", "1/4", "1/4"]


def test_words_and_tables():
    chain = model(WEATHER)
    assert chain.states == (("sun", 0), ("sun", 1), ("rain", 0), ("rain", 1))
    assert chain.stationary()["rain", 1] == sympy.Rational(1, 6)
    assert chain.hitting_time("(rain, 0)") == chain.hitting_time("sky = rain and not wet")


def test_reachable_states_come_in_order_and_may_be_fractions():
    chain = model("""
        variables: {x: -oo to oo by 1/2}
        reachable_from: 0
        draw: {d: [1/2, -1/2]}
        next: x + d
        stop: abs(x) = 1
    """)
    assert list(map(str, chain.states)) == ["-1", "-1/2", "0", "1/2", "1"]
    assert chain.absorption_time()["1/2"] == 3 and chain.mean(0, 2, "x^2") == "1/2"


def test_an_action_that_breaks_given_is_not_feasible():
    mdp = model("""
        variables: {x: 0 to 2}
        choose: {u: -1 to 1}
        given: 0 <= x + u <= 2
        next: x + u
        reward: x
        discount: 1/2
    """)
    assert mdp.actions == (-1, 0, 1) and mdp.optimal_values() == ["3/2", 3, 4]
    assert mdp.ask("hitting_time", target="x >= 2", policy={0: 1, 1: 1, 2: 0}) == [2, 1, 0]


def test_amounts_by_state_may_be_formulas_in_the_variables():
    walk = mx.from_data(
        {"variables": {"x": "0 to 2"}, "choose": {"u": [0, 1]}, "next": "min(x + u, 2)"}
        | {"reward": 0, "discount": 1}
    )
    x, c = sympy.symbols("x c")
    for square in ("x^2", x**2):
        assert walk.finite_horizon_values(1, terminal=square) == [1, 4, 4]
        assert walk.value_iteration(1, initial=square) == [1, 4, 4]
    assert walk.finite_horizon_values(1, terminal="1 if x > 1 else 0") == [0, 1, 1]
    for at_one in ("x = 1", {"x": 1}):  # the second is what the command makes of the first
        assert walk.finite_horizon_values(0, terminal=at_one) == [0, 1, 0]
    with pytest.raises(mx.MarkovError, match="no state '7'"):
        walk.finite_horizon_values(0, terminal={7: 1})
    assert walk.greedy_actions("-x").value == {0: [0], 1: [0], 2: [0, 1]}
    assert walk.finite_horizon_values(0, terminal="c x").at(c=2) == [0, 2, 4]
    for one in ("c", c, "50%", "1e-3", r"\frac12", "0,5", "2pi"):
        assert walk.finite_horizon_values(1, terminal=one) == [one] * 3


@pytest.mark.parametrize("product", ["xy", "px", "px + y"])
def test_a_product_of_variables_is_no_new_symbol(product):
    rules = {"variables": {"x": "0 to 1", "y": "0 to 1"}, "next": {"x": "y"}, "reward": "p"}
    with pytest.raises(mx.MarkovError, match=rf"write {product[0]}\*{product[1]}"):
        mx.from_data(rules | {"discount": 1}).finite_horizon_values(1, terminal=product)


def test_the_draw_of_a_family_takes_no_letter_from_the_user():
    ruin = mx.families.gamblers_ruin(2, p="1/2", rewards=[0, 1, 0], discount=1)
    assert ruin.finite_horizon_values(1, terminal="d") == ["d", "1 + d", "d"]
    assert ruin.finite_horizon_values(1, terminal="x") == [0, 2, 2]


@pytest.mark.parametrize("key", [{"discount": "1/(x + 2)"}, {"rewards": ["x", "2x"]}])
def test_a_variable_is_no_symbol_outside_the_rules(key):
    with pytest.raises(mx.MarkovError, match="x has no value"):
        mx.from_data({"variables": {"x": "0 to 1"}, "next": "1 - x"} | key)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("1 - x + 2x - 3 + 4x^2 - x^3", [-2, 2, 8]),
        ("not x = 1", [1, 0, 1]),
        ("x in t", [0, 1, 1]),
        ("t(x, x - 1) if x > 0 else 0", [0, 5, 7]),
        ("factorial(x + 1) + binomial(4, x)", [2, 6, 12]),
    ],
)
def test_the_rarer_forms_of_a_rule(rule, expected):
    rules = {"variables": {"x": "0 to 2"}, "next": "x", "let": {"t": {1: [5], 2: [6, 7]}}}
    assert list(mx.from_data(rules | {"reward": rule}).r) == expected


def test_conditions_and_formulas_are_arguments():
    chain = model(COUPONS).at(N=6)
    assert chain.hitting_time("x >= 2")[0] == sympy.Rational(11, 5)
    assert chain.hitting_time("N")[0] == sympy.Rational(147, 10)
    assert chain.hitting_time(sympy.Eq(sympy.Symbol("x"), 2)) == chain.hitting_time(2)
    assert chain.mean({"x": 0}, 2, "c*x^2") == "7c/2"
    assert chain.lazy().mean(0, 1, "x = 1") == "1/2"
    for text, words in (
        ("x > 9", "No state meets"),
        ("y > 1", "a number for y"),
        ("z", "no state"),
    ):
        with pytest.raises(mx.MarkovError, match=words):
            chain.hitting_time(text)


def test_the_probabilities_of_draws_are_assumed_positive():
    chain = model("{variables: {x: 0 to 1}, draw: {a: bernoulli(p), b: bernoulli(p)}, next: a = b}")
    with pytest.raises(mx.MarkovError, match="breaks the condition"):
        chain.at(p=2)


@pytest.mark.parametrize("ending", ["yaml", "json"])
@pytest.mark.parametrize(
    "build",
    [
        lambda: model(STOCK, policies={"none": 0}),
        lambda: model(WEATHER),
        lambda: model(COUPONS),
        lambda: model(COUPONS).at(N="2M").at(M=2),
        lambda: model(UMBRELLAS, reachable_from=0).at(p="1 - q").at(q=1),
        lambda: model(UMBRELLAS, reward="r*x", discount="g").at(r=2, g=0.5),
        lambda: mx.families.birth_death(2, [0.5, "a"], "n/4"),
    ],
)
def test_a_model_saves_its_rules(build, ending, tmp_path):
    (built := build()).save(file := tmp_path / f"m.{ending}")
    assert "variables" in file.read_text() and "transitions" not in file.read_text()
    assert mx.load(file) == built == pickle.loads(pickle.dumps(built))


def test_the_users_own_symbols_come_back_and_keep_their_assumptions():
    p, x = sympy.Symbol("p", positive=True), sympy.Symbol("x")
    chain = mx.from_data(
        {
            "variables": {x: range(2)},
            "draw": {"d": {1: p, 0: 1 - p}},
            "next": x + (1 - x) * sympy.Symbol("d"),
        }
    )
    assert chain.hitting_time(1)[0] == 1 / p and chain.to_data()["assume"] == ["p > 0"]


def test_a_family_keeps_clear_of_the_users_names():
    assert (
        mx.families.gamblers_ruin(2, "x", "d")
        .hitting_probability(2)[1]
        .equals(sympy.S("x/(x + d)"))
    )


WALK = {"variables": {"x": "0 to 3"}, "draw": {"d": [0, 1]}, "next": "min(x + d, 3)"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"next": "x + d"}, "next: x, in the state x = 3, with the draw d = 1: x would be 4"),
        ({"next": "x/2"}, "x would be 1/2, which is not in 0 to 3"),
        ({"next": "d*x/x"}, r"state x = 0, with the draw d = 0: `d\*x/x`: This divides by 0"),
        ({"next": "x + dd"}, "needs a number for dd.*Did you mean d"),
        ({"next": "mod(x + d, 4) if x"}, "needs its `else`"),
        ({"next": "(x + d) % 4"}, "write a remainder as mod"),
        ({"next": "__import__(x)"}, "next: x"),
        ({"next": {"y": "x"}}, "no variable 'y'"),
        ({"draw": {"d": {0: "1/2", 1: "x/4"}}}, "draw: d, in the state x = 0: .* add up to 1/2"),
        ({"draw": {"d": {0: "2 - x/2", 1: "x/2 - 1"}}}, "`x/2 - 1`: This is -1"),
        ({"draw": {"d": "poisson(2)"}}, r"Write poisson\(mean, cap\)"),
        ({"draw": {"d": "binomal(2, p)"}}, "did you mean 'binomial'"),
        ({"draw": {"d": "bernoulli(x)"}}, "x = 2: `x`: The probability is 2"),
        ({"draw": {"d": ["H", "T"]}}, "'H' is a word"),
        ({"draw": {"x": [0, 1]}}, "under both `variables` and `draw`"),
        ({"given": "d > x"}, "given, in the state x = 1: No draw meets"),
        ({"stop": "d = 1"}, "uses d, which has no value yet"),
        ({"stop": "3"}, "names no variable"),
        ({"let": {"a": "b + x", "b": "a"}}, "defined by itself"),
        ({"let": {"t": [1, 2]}, "next": "t(x)"}, r"no entry t\(2\)"),
        ({"reward": "xd", "discount": 0.5}, r"write x\*d"),
        ({"variables": {"x": "3 to 0"}}, "holds no value"),
        ({"variables": {"x": "0.1 to 0.9"}}, "needs whole ends or a step"),
        ({"variables": {"x": [0, 1, 1]}}, "listed twice"),
        ({"variables": {"max": "0 to 3"}}, "has a meaning in formulas"),
        (
            {"variables": {"x": "0 to 10^4", "y": "0 to 10^4"}, "next": {"x": "x"}},
            "over 1,000,000 states",
        ),
        ({"variables": {"x": "0 to 10^5"}, "draw": {"d": "0 to 999"}, "next": "d"}, "over"),
        ({"variables": {"x": "0 to oo"}, "reachable_from": 2, "next": "x^2"}, "without end"),
        ({"variables": {"x": "0 to oo"}, "reachable_from": 0, "next": "x + 1"}, "no end in sight"),
        ({"reachable_from": 7}, "Start inside"),
        ({"events": {"a": 1}, "choose": {"u": [0, 1]}}, "no `choose`"),
        ({"draw": {"d": ["1-6"]}}, "such as 1 to 6"),
        ({"draw": {"d": [1, 2, "...", 6]}}, "such as 1 to 6"),
        ({"next": "binomial(3, x/3)"}, "goes under `draw`"),
        ({"next": "poisson(1)"}, "goes under `draw`"),
        ({"let": {"stock": "x"}, "reward": "10*stok", "discount": 1}, "did you mean stock"),
        ({"nxt": "x"}, "did you mean 'next'"),
    ],
)
def test_an_error_names_the_rule_the_state_and_the_draw(changes, words):
    with pytest.raises(mx.MarkovError, match=words):
        mx.from_data(WALK | changes)


def test_a_function_gives_a_chain_rates_or_decisions():
    def ruin(k):
        return {k + 1: "p", k - 1: "1 - p", 99: 0} if 0 < k < 3 else None

    assert mx.from_function(ruin, 2) == mx.families.gamblers_ruin(3)
    paid = mx.from_function(ruin, 1, rewards=lambda _, t: int(t == 3 != _), discount=1)
    assert paid.values()[1] == paid.hitting_probability(3)[1]
    flips = mx.from_function(lambda k: {1 - k: k + 1}, 0, continuous=True)
    assert flips.stationary() == ["2/3", "1/3"]

    def bets(k):
        return {b: {k + b: 0.4, k - b: 0.6} for b in range(1, min(k, 4 - k) + 1)}

    game = mx.from_function(bets, 1, rewards=lambda k, b, t: int(t == 4), discount=1)
    assert game.optimal_values() == [0, 0.16, 0.4, 0.64, 0]
    with pytest.raises(mx.MarkovError, match="over 50 states"):
        mx.from_function(lambda k: {k + 1: 1}, 0, limit=50)
    with pytest.raises(mx.MarkovError, match=r"step\(0\): It gave 1"):
        mx.from_function(lambda k: k + 1, 0)


def test_a_solution_says_what_a_state_means_and_derives_a_row():
    def words(answer):
        return " ".join(str(answer.explain()).split())

    stock = words(model(STOCK, meaning="the stock").finite_horizon_values(1))
    assert "The state is x, the stock, from 0 to 2." in stock
    assert "w 2 1 0 Probability 0.2 0.7 0.1" in stock and "x′ = max(0, x + u - w)" in stock
    rainy = words(model(UMBRELLAS).at(p="1/4").stationary())
    assert "rain is 1 with probability 1/4" in rainy and "For example, from state" in rainy
    assert "for rain it is sun or rain with equal probability" in words(model(WEATHER).stationary())
    assert "At each step" not in words(model(UMBRELLAS).lazy().stationary())


def test_the_command_takes_conditions_and_sizes(tmp_path):
    (file := tmp_path / "m.yaml").write_text(COUPONS)
    for target in ("x>=3", "x=3", "N"):
        assert (
            "11/2"
            in markov_exact("solve", file, "hitting-time", "--target", target, "--at", "N=3").out
        )


@pytest.mark.parametrize(
    ("problem", "answers"),
    [
        (
            f"model: {COUPONS}, vary: {{N: [2, 3, 4]}}, "
            "parts: [{ask: hitting-time, target: x = N}]",
            {"3", "11/2", "25/3"},
        ),
        (
            "model: {family: gamblers_ruin, size: N, p: 1/2}, vary: {N: [4, 5, 6]}, "
            "parts: [{ask: hitting-time, target: [0, <<N>>]}]",
            {"4", "6", "9"},
        ),
        (
            "model: {family: pattern, patterns: <<w>>}, vary: {w: [HHH, HTH, HHT]}, "
            "parts: [{ask: hitting-time, target: <<w>>}]",
            {"14", "10", "8"},
        ),
    ],
)
def test_a_sheet_varies_a_size_or_a_pattern(problem, answers):
    from markov_exact.sheets.posing import Draw, Posed
    from markov_exact.sheets.source import read_source

    data = parse_yaml(f"problems: [{{{problem}}}]")
    (read,) = read_source(read_source(data, None).data, None).problems
    ((name, values),) = read.ranges.items()
    found = (Posed(read, Draw({name: x})).results["1a"].value for x in values)
    assert {str(max(times.values())) for times in found} == answers
