"""A part of an answer: `start=`, `state=` and `.entry()`."""

import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.questions.table import all_quantities
from tests.claims import holds
from tests.strategies import ARGUMENTS, answered, questions

WALK = mx.MarkovChain("1 0 0 0 0; 1/2 0 1/2 0 0; 0 1/2 0 1/2 0; 0 0 1/2 0 1/2; 0 0 0 0 1")
TWO = mx.MarkovChain([["1 - p", "p"], ["q", "1 - q"]], ["sun", "rain"])
OZ = mx.MarkovChain("1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2", ["R", "N", "S"])
ROWS = [row for row in all_quantities() if row.selectors]


def flat(document):
    return " ".join(str(document).split())


def test_a_fair_walk_from_i_lasts_i_times_n_minus_i():
    assert [WALK.hitting_time([0, 4], start=i) for i in range(5)] == [0, 3, 4, 3, 0]
    assert [WALK.absorption_time(start=i) for i in range(5)] == [0, 3, 4, 3, 0]
    assert WALK.absorption_time(start="uniform") == 2
    assert WALK.absorption(start={1: "1/2", 4: "1/2"}) == ["3/8", "5/8"]
    assert WALK.hitting_time(4, start={4: "1/2", 2: "1/2"}) == "oo"


def test_rows_columns_and_entries():
    N = WALK.fundamental()
    assert N.entry(1, 3) == N.entry(1).entry(3) == WALK.fundamental(start=1, state=3) == "1/2"
    assert OZ.power(1, state="R") == ["1/2", "1/2", "1/4"]
    assert OZ.power(1, state="R").entry("S") == OZ.ask("power", steps=1, entry="S,R") == "1/4"
    assert OZ.limit("R", state="N") == OZ.limit(state="N").entry("R") == "1/5"
    pairs = mx.MarkovChain("1/2 1/2; 1/4 3/4").lagged()
    assert pairs.stationary(state=[0, 1]) == pairs.stationary().entry((0, 1)) == "1/6"


@pytest.mark.parametrize(
    ("asking", "words"),
    [
        (lambda: WALK.hitting_time(4, start=7), "start: There is no state '7'"),
        (lambda: WALK.absorption_time_variance(start="uniform"), "give one state"),
        (lambda: WALK.conditional_hitting_time(4, start=0), "no entry for '0'"),
        (lambda: WALK.fundamental().entry(1, 0), "no entry '0'"),
        (lambda: OZ.kemeny().entry("R"), "single value"),
        (lambda: OZ.ask("stationary", start="R"), "state"),
    ],
)
def test_what_has_no_such_part_says_so(asking, words):
    with pytest.raises(mx.MarkovError, match=words):
        asking()


def test_the_solution_asks_for_the_number_and_ends_with_it():
    text = flat(WALK.hitting_time([0, 4], start=2).explain())
    assert "Find the mean number of steps from state 2 until the chain reaches 0 or 4." in text
    result = text[text.index("Result") :]
    assert "k₂ = 4" in result
    assert "k₁" not in result


def test_the_check_takes_the_number_and_knows_the_whole_question():
    whole = WALK.hitting_time([0, 4])
    for time, right, late in [
        (whole.entry(2), 4, 5),
        (WALK.hitting_time([0, 4], start="uniform"), 2, 3),
    ]:
        assert time.check(right)
        assert time.check(late).mistakes == ["off-by-one-step"]
        assert time.check(right, working={"k": "0 3 4 3 0"}).score == 1
    assert whole.entry(2).check(7, earlier=[whole.check("0 3 7 3 0")]).follows_through


def test_a_later_part_follows_from_one_wrong_number():
    share = OZ.stationary(state="N").check("1/4")
    assert OZ.mean_return_time(start="N").check(4, earlier=[share]).follows_through
    assert not OZ.mean_return_time(start="R").check(4, earlier=[share]).follows_through


def test_checking_an_entry_is_checking_that_part():
    whole = WALK.hitting_time([0, 4])
    late = whole.check(5, entry=2)
    assert (late.places, late.mistakes) == ([(2,)], whole.entry(2).check(5).mistakes)
    assert whole.check(4, entry=2, working={"k": "0 3 4 3 0"}).score == 1
    assert whole.entry(2).check("k_3 = 4").status == "unreadable"


def test_either_of_two_best_actions_is_right():
    same = {"s": {"s": 1}}
    mdp = mx.MarkovDecisionProcess(dict.fromkeys("abc", same), {"a": 1, "b": 1, "c": 0}, "1/2")
    assert [bool(mdp.optimal_policy(state="s").check(a)) for a in "abc"] == [True, True, False]


def test_values_go_in_and_derivatives_come_out():
    p, q, a = sympy.symbols("p q a")
    wait = TWO.hitting_time("rain", start={"sun": "a", "rain": "1 - a"})
    assert wait.value == a / p
    assert (wait.at(a=0), wait.at(a=1, p="1/4"), wait.derivative("a")) == (0, 4, 1 / p)
    for slope in (
        TWO.stationary(state="sun").derivative("p"),
        TWO.stationary().derivative("p").entry("sun"),
    ):
        assert slope == -q / (p + q) ** 2
        assert pickle.loads(pickle.dumps(slope)).at(p="1/2", q="1/2") == "-1/2"
        assert slope.cross_check()
        assert "sun" in flat(slope.explain())


def test_the_mean_of_closed_forms_and_of_case_splits():
    start = {"R": Fraction(1, 3), "N": Fraction(2, 3)}
    assert OZ.power("n", start=start, state="N") == "1/5 + (7/15)(-1/4)^n"
    mdp = mx.MarkovDecisionProcess(
        {"quit": {"a": {"end": 1}, "b": {"end": 1}}, "stay": {"a": {"a": 1}, "b": {"b": 1}}},
        {"quit": {"a": 2, "b": 4}, "stay": {"a": 1, "b": 1}},
        "g",
        states=["a", "b", "end"],
    )
    mean = mdp.optimal_values(start={"a": "1/2", "b": "1/2"})
    found = [mean.value.subs("g", sympy.Rational(k, 10)) for k in (1, 6, 9)]
    assert found == [3, Fraction(13, 4), 10]
    assert mean.cross_check()


@pytest.mark.parametrize("row", ROWS, ids=[f"{row.name}-{row.kind.__name__}" for row in ROWS])
@settings(max_examples=max(settings().max_examples // 8, 3))
@given(data=st.data())
def test_every_part_is_confirmed_explained_and_marked(row, data):
    model, args = data.draw(questions(row, data.draw(st.booleans())))
    chosen = data.draw(st.sets(st.sampled_from(row.selectors), min_size=1))
    args |= {name: data.draw(ARGUMENTS[name](model)) for name in sorted(chosen)}
    part = answered(getattr(model, row.name), **args)
    assert part.cross_check().status != "disagrees"
    assert (
        pickle.loads(pickle.dumps(part)).result.question.selection == part.result.question.selection
    )
    solution = part.explain()
    assert all(holds(claim, part.result.question.domain) for claim in solution.claims())
    assert "Result" in str(solution)
    assert part.check(part).status == "exact"


QUEUE = {
    "variables": {"x": "0 to 4"},
    "events": {"a": 1, "d": 2},
    "given": "0 <= x + a - d <= 4",
    "next": "x + a - d",
}


@pytest.mark.parametrize("states", ["x >= 3", [3, 4], {4, 3}])
def test_a_set_of_states_has_the_sum_of_their_probabilities(states):
    tail = mx.from_data(QUEUE).stationary(state=states)  # π = (16, 8, 4, 2, 1)/31
    assert tail == Fraction(3, 31) == pickle.loads(pickle.dumps(tail))
    assert tail.cross_check()
    assert tail.check("3/31")
    assert tail.check("28/31").status == "wrong"
    assert "the set {3, 4}" in flat(tail.explain())
    assert "2/31 + 1/31 = 3/31" in flat(tail.explain())


def test_a_set_of_states_goes_with_every_kind_of_start():
    assert list(OZ.power(1, state=["R", "N"])) == [Fraction(3, 4), Fraction(1, 2), Fraction(1, 2)]
    assert OZ.power(1, start="uniform", state=["R", "N"]) == Fraction(7, 12)
    assert WALK.fundamental(start=2, state=[1, 2, 3]) == 4
    assert WALK.fundamental(start=0, state=[1, 2]) == 0
    for start in (None, "R", "uniform"):
        answer = OZ.power("n", start=start, state=["R", "S"])
        assert answer.cross_check()
        assert answer.check(answer.text())
        assert "Add up the entries for R and S" in flat(answer.explain())
    assert OZ.distribution("N", "n", state=["R", "S"]).at(n=2) == Fraction(3, 4)


def test_times_do_not_add_up_over_a_set():
    with pytest.raises(mx.MarkovError, match="not the sum of its entries"):
        OZ.mean_first_passage(start="R", state=["N", "S"])


def test_an_event_may_have_symbols_for_its_times():
    s, t, a = sympy.symbols("s t a")
    wear = mx.ContinuousTimeChain([[0, "a"], [0, 0]], ["new", "worn"])
    between = wear.probability({"s + t": "worn", "s": "new"}, start="new")
    assert sympy.simplify(between.value - sympy.exp(-a * s) * (1 - sympy.exp(-a * t))) == 0
    assert between.cross_check()
    assert between.check("exp(-a s) - exp(-a(s + t))")
    assert between.check("exp(-a t) - exp(-a(s + t))").status == "wrong"
    assert "X(s + t) = worn" in flat(between.explain())
    assert between.at(t=0) == 0
    assert wear.probability({"s + t": "new"}, given={"s": "new"}).value == sympy.exp(-a * t)
    with pytest.raises(mx.MarkovError, match=r"where the chain is at time s \+ t;"):
        wear.probability({"s + t": "worn"})
    with pytest.raises(mx.MarkovError, match="may come first"):
        wear.probability({"s": "new", "t": "worn"}, start="new")


def test_the_start_of_a_gradient_may_not_move_with_the_policy():
    mdp = mx.MarkovDecisionProcess({"a": [[1, 0]] * 2, "b": [[0, 1]] * 2}, {"a": 1}, "1/2")
    policy = {"a": "p", "b": "1 - p"}
    assert mdp.ask("policy_gradient", start=["q", "1 - q"], policy=policy, entry="p") == 2
    with pytest.raises(mx.MarkovError, match="symbol of the start too"):
        mdp.policy_gradient(["p", "1 - p"], policy)


def test_the_integer_part_of_a_long_fraction_is_exact():
    process = mx.MarkovRewardProcess([[1]], [f"-{10**20 + 1}/3"], discount=0)
    assert int(process.values(start=0)) == -33333333333333333333
