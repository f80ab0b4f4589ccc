import json
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from markov_exact.errors import MarkovError
from markov_exact.models.from_data import model_from_data
from markov_exact.sheets.dice import Dice
from markov_exact.sheets.generating import MYOPIC, read_recipe
from markov_exact.sheets.ranges import read_range
from markov_exact.sheets.rosters import read_roster
from markov_exact.sheets.students import Student
from tests.sheets.examples import VARIED, sheet


def drawn(handout):
    values = (copy.variant.problems[0].draw.values for copy in handout)
    return [(Fraction(own["p"]), Fraction(own["q"])) for own in values]


def generated(settings, part):
    handout = sheet(f"problems: [{{generate: {settings}, parts: [{part}]}}]").hand_out(variants=6)
    models = [copy.variant.problems[0].draw.model for copy in handout]
    assert len({json.dumps(model, sort_keys=True) for model in models}) == 6
    return models


def matrix(rows):
    return np.array([[float(Fraction(rows[s].get(t, 0))) for t in rows] for s in rows])


def test_dice_are_sha256_and_nothing_else():
    assert Dice(7, 1).randrange(1000) == int(sha256(b"7/1#1").hexdigest(), 16) % 1000
    assert sorted(Dice(7).order(50)) == list(range(50))


def test_variants_have_distinct_answers_that_tell_mistakes_apart():
    handout = sheet(VARIED).hand_out(variants=20, seed=7)
    distributions = [q / (p + q) for p, q in drawn(handout)]
    assert [Fraction(copy.answers["1a"].to_data()["sun"]) for copy in handout] == distributions
    assert len(set(distributions)) == len({copy.code for copy in handout}) == 20
    assert Fraction(1, 2) not in distributions  # which the transposed matrix gives too


def test_the_seed_decides_and_the_order_of_the_roster_does_not():
    def codes(names, seed):
        return {copy.student: copy.code for copy in sheet(VARIED).hand_out(names, seed=seed)}

    assert codes(["Ada", "Bo", "Cy"], 7) == codes(["Cy", "Ada", "Bo"], 7)
    assert codes(["Ada", "Bo", "Cy"], 7) != codes(["Ada", "Bo", "Cy"], 8)


def test_draws_meet_the_conditions_and_keep_every_transition():
    text = VARIED.replace("1/10 to 9/10", "0 to 1") + "    require: p + q < 1\n"
    handout = sheet(text + "    largest_denominator: 5\n").hand_out(variants=8)
    for p, q in drawn(handout):
        assert p > 0 < q
        assert p + q < 1
        assert (q / (p + q)).denominator <= 5


@pytest.mark.parametrize(
    ("more", "count", "said"),
    [
        ("", 100, "Only 72 different variants"),  # 81, less the 9 with p = q
        ("require: p > 1", 2, "81 where p > 1 fails"),
        ("largest_denominator: 1", 2, "raise `largest_denominator` to 2"),
    ],
)
def test_constraints_that_cannot_be_met_give_the_reason(more, count, said):
    with pytest.raises(MarkovError, match=said):
        sheet(f"{VARIED}    {more}\n").hand_out(variants=count)


def test_a_mistake_that_no_draw_shows_up_is_reported():
    symmetric = VARIED.replace("[q, 1 - q]", "[p, 1 - p]").replace(", q: 1/10 to 9/10 by 1/10", "")
    notes = sheet(symmetric).hand_out(variants=2).notes
    assert any("`transposed` gives the right answer" in note for note in notes)


def test_generated_chains_are_of_their_kind():
    for model in generated("ergodic", "stationary"):
        assert (np.linalg.matrix_power(matrix(model["transitions"]), 5) > 0).all()  # Wielandt
    for model in generated("{kind: periodic, states: 5, period: 3}", "period"):
        moduli = abs(np.linalg.eigvals(matrix(model["transitions"])))
        assert np.isclose(moduli, 1).sum() == 3
    for model in generated("absorbing", "absorption"):
        limit = np.linalg.matrix_power(matrix(model["transitions"]), 500)
        assert np.allclose(limit[:, :2], 0)
        assert (limit[:2, 2:] > 0).all()


def test_a_generated_decision_process_has_one_best_policy_that_looks_ahead():
    for model in generated("mdp", "optimal_policy"):
        P = np.array([matrix(rows) for rows in model["transitions"].values()])
        r = np.array([[float(x) for x in own.values()] for own in model["rewards"].values()])
        Q = r
        for _ in range(80):
            Q = r + P @ Q.max(axis=0) / 2
        assert (abs(Q[0] - Q[1]) > 1e-6).all()
        assert (Q.argmax(axis=0) != r.argmax(axis=0)).any()


def test_students_on_record_keep_their_variants():
    first = sheet(VARIED).hand_out([" Bo", "Cy"], seed=7)
    first.save("out.md")
    reworded = sheet(VARIED.replace("starts", "begins"))
    second = reworded.hand_out(["cy", "Ada", "Bo"])
    assert [second[2].code, second[0].code] == [copy.code for copy in first]
    assert len(set(drawn(second))) == 3
    assert drawn(reworded.hand_out()) == drawn(first)


def test_a_record_that_has_not_changed_is_not_written_again():
    record = Path("week.variants.json")
    assert record in sheet(VARIED).hand_out(variants=2).save("out.md")
    assert sheet(VARIED).hand_out().save_template("answers.csv") == [Path("answers.csv")]
    assert sheet(VARIED).hand_out(variants=3).save_record() == [record]


def test_the_record_is_replaced_only_on_demand_and_then_kept():
    sheet(VARIED).hand_out(variants=2, seed=7).save("out.md")
    before = Path("week.variants.json").read_text()
    with pytest.raises(MarkovError, match="seed has changed from 7 to 8"):
        sheet(VARIED).hand_out(variants=2, seed=8)
    edited = sheet(VARIED.replace("[1 - p, p]", "[p, 1 - p]"))
    with pytest.raises(MarkovError, match="model of problem 1 has changed"):
        edited.hand_out(variants=2)
    edited.hand_out(variants=2, redraw=True).save("out.md")
    assert Path("week.variants.old1.json").read_text() == before


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\r\nZoë Li\r\n",
        "\ufeffClass 3B, spring\n\nNo;First name;Surname;Group\n1;Ada;Lovelace;x\n2; Zoë ;Li;y\n",
        "Your full name (as on your card)\tGroup\nAda Lovelace\t1\nZoë  Li\t2\n",
        "Ada,Lovelace\nZoë,Li\n",
    ],
)
def test_rosters_as_people_save_them(text):
    Path("class.csv").write_bytes(text.encode())
    assert read_roster("class.csv") == [Student("Ada Lovelace"), Student("Zoë Li")]


def test_namesakes_need_something_to_tell_them_apart():
    Path("class.csv").write_text("Name\nAda Li\nLi Ada\nAda Li\n")
    with pytest.raises(MarkovError, match="listed twice"):
        read_roster("class.csv")
    Path("class.csv").write_text("Name,ID\nAda Li,17\nAda Li,18\n")
    sheet(VARIED).hand_out("class.csv").save("out.md", only="sheet")
    assert sorted(path.name for path in Path("out").iterdir()) == ["Ada-Li-17.md", "Ada-Li-18.md"]


def test_a_range_equals_the_list_of_its_values():
    quarters = read_range("1/4 to 3/4 by 1/4")
    assert quarters == read_range(["1/4", "1/2", "3/4"]) == read_range("1/4 to 4/5 by 1/4")
    assert quarters != read_range("1/4 to 1 by 1/4")
    assert read_range("0.0001 to 1 by 0.0001")[4999] == "0.5"


def test_huge_denominators_end_the_search_with_a_sentence():
    model = "{transitions: [[1 - p, p], [1/3, 2/3]]}"
    vary = "{p: 0.01 to 0.99 by 0.01, n: 100000 to 109000}"
    text = f"problems: [{{model: {model}, vary: {vary}, parts: [{{ask: power, steps: n}}]}}]"
    with pytest.raises(
        MarkovError, match=r"Set aside: \d where a denominator in \(a\) is over 100"
    ):
        sheet(text).hand_out()


@pytest.mark.parametrize("settings", [{}, {"states": 3, "actions": 3, "discount": "9/10"}])
def test_floats_set_aside_only_what_the_exact_solver_would(settings):
    recipe, dice = read_recipe({"kind": "mdp", **settings}), Dice(1)
    draws = [recipe.model_data(dice) for _ in range(150)]
    screened = [data for data in draws if recipe.is_plainly_myopic(data)]
    assert len(screened) > 10
    assert {recipe.fault(model_from_data(data)) for data in screened} == {MYOPIC}
