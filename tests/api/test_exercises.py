"""Standard exercises that ask for one number, with answers worked out independently."""

from fractions import Fraction

import pytest
import sympy

import markov_exact as mx
from tests.claims import holds

KNIGHT = {
    "variables": {"x": "1 to 8", "y": "1 to 8"},
    "draw": {"u": "-2 to 2", "v": "-2 to 2"},
    "given": "abs(u*v) = 2 and 1 <= x + u <= 8 and 1 <= y + v <= 8",
    "next": {"x": "x + u", "y": "y + v"},
}


def test_the_knight_returns_after_336_moves_over_its_two():
    knight = mx.from_data(KNIGHT)
    back = knight.mean_return_time(start=[1, 1])
    solution = back.explain()
    assert back == 168
    assert "π(1, 1) = 2/336" in " ".join(str(solution).split())
    assert all(holds(claim, back.result.question.domain) for claim in solution.claims())
    assert knight.hitting_time([8, 8], start=[1, 1]) == knight.hitting_time([(1, 1)], start=(8, 8))


def test_a_fixed_plan_arrives_by_either_way_round():
    world = mx.gridworld(". . . 1\n. # . -1\nS . . .", 1, slip=0.2)
    arrives = world.distribution((1, 1), "up up right right right", state=(4, 3))
    assert arrives == Fraction(4, 5) ** 5 + Fraction(1, 10) ** 4 * Fraction(4, 5)


def test_an_action_that_a_state_with_a_choice_lacks_is_refused():
    stay = {"s": {"s": 1}}
    mdp = mx.MarkovDecisionProcess({"a": stay, "b": stay, "c": {"t": {"s": 1}}}, states=["s", "t"])
    with pytest.raises(mx.MarkovError, match="in 's' when 'c' is due"):
        mdp.distribution("s", ["c"])


def test_a_stake_of_nothing_ties_with_bold_play_but_is_not_the_policy():
    game = mx.from_data(
        {
            "variables": {"x": "0 to 4"},
            "choose": {"u": "0 to min(x, 4 - x)"},
            "draw": {"w": {1: "p", -1: "1 - p"}},
            "next": {"x": "x + w*u"},
        }
    )
    chance = game.optimal_hitting_probability(4, start=1)
    assert chance.at(p="2/5") == Fraction(2, 5) ** 2
    assert chance.at(p="2/3") == Fraction(1, 2) / (1 - Fraction(1, 16))
    assert "action 0" not in str(chance.explain(problem=False))
    assert game.optimal_hitting_time(4, start=1) == "oo"


def test_the_solution_for_p_does_not_state_it_first():
    coupons = {"variables": {"x": "0 to 2"}, "draw": {"new": {1: "1 - x/2", 0: "x/2"}}}
    chain = mx.from_data(coupons | {"next": {"x": "x + new"}})
    assert str(chain.transition_matrix().explain()).count("P =") == 1


def test_a_mean_and_a_return_time_follow_from_the_students_own_distribution():
    machine = mx.ContinuousTimeChain([[-1, 1], [3, -3]], ["up", "down"])
    swapped = [machine.stationary().check("1/4, 3/4")]
    assert machine.long_run_mean({"up": 100}).check(25, earlier=swapped).follows_through
    assert machine.mean_return_time(start="up").check(4, earlier=swapped).follows_through
    assert "jump-chain" in machine.long_run_mean({"up": 100}).check(50).mistakes


@pytest.mark.parametrize("time", ["X2", "X_2", "X_{2}", "X(2)"])
def test_an_event_may_name_its_time_as_a_book_does(time):
    chain = mx.MarkovChain([["1/2", "1/2"], [1, 0]])
    assert chain.probability({time: 1}, given={"X0": 0}).to_data() == "1/4"  # by way of 0


def test_histories_typed_in_decimals_are_solved_in_decimals():
    chain = mx.MarkovChain.from_histories({"a": {"a": 0.7, "b": 0.3}, "b": {"a": 1}})
    assert "7/10" not in str(chain.power(2).explain())


def test_the_names_of_the_gamblers_questions_lead_to_the_quantities():
    with pytest.raises(mx.MarkovError, match="did you mean 'hitting_probability'"):
        mx.families.gamblers_ruin(8).ask("win_probability")
    with pytest.raises(mx.MarkovError, match="did you mean `hitting_time`"):
        mx.families.gamblers_ruin("N").ask("absorption_time")


def test_in_continuous_time_the_past_cancels():
    """From down, the chain is up after a time t with probability (2/3)(1 - exp(-3t))."""
    machine = mx.ContinuousTimeChain({"up": {"down": 1}, "down": {"up": 2}})
    answer = machine.probability({"s + t": "up"}, given={"s": "down"}, start="up")
    assert answer.value.free_symbols == {sympy.Symbol("t")}
    assert answer.check("2/3*(1 - exp(-3t))")
    assert "by the Markov property" in " ".join(str(answer.explain()).split())


def test_a_set_of_states_in_a_general_model_is_sent_to_the_mean():
    with pytest.raises(mx.MarkovError, match="long_run_mean"):
        mx.families.queue("oo").stationary(state="x >= 3")
