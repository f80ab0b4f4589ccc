import io
from pathlib import Path

import pytest
from pypdf import PdfReader

from markov_exact.errors import MarkovError
from markov_exact.sheets import maths
from markov_exact.sheets.prose import prose
from markov_exact.solutions.document import Document
from tests.command import markov_exact
from tests.sheets.examples import FIXED, VARIED, sheet
from tests.tex import assert_compiles, needs_tex

MODEL = "model: {transitions: [[1 - p, p], [1/2, 1/2]]}"


def one(problem):
    return f"problems:\n  - {{{problem}}}\n"


def page(text, which="sheet"):
    return " ".join(str(sheet(text).hand_out().document(which)).split())


def test_answers_are_in_the_key_and_the_solutions_only():
    assert markov_exact("sheet", sheet(FIXED).path, "-o", "out/week.txt").status == 0
    texts = {path.name: path.read_text(encoding="utf-8") for path in Path("out").iterdir()}
    holding = {name for name, text in texts.items() if "7/3" in text and "8/3" in text}
    assert holding == {"week-solutions.txt", "week-key.txt"}
    assert "(a) [2 points] Find the fundamental matrix" in texts["week.txt"]


def test_a_later_part_refers_back_to_shared_working():
    text = page(FIXED, "solutions")
    assert text.count("determinant") == 1
    assert "From part 1a," in text


def test_a_standard_question_states_the_policy_and_the_values():
    text = page(
        one(
            "model: {actions: [go, stay], transitions: {go: [[0, 1], [1, 0]], "
            "stay: [[1 - p, p], [0, 1]]}, discount: 1/2}, "
            "parts: [{ask: stationary, policy: uniform, at: {p: 1/4}, places: 3}]"
        )
    )
    assert "each action of a state with the same probability. Take p = 1/4." in text
    assert "Assume 0 < p < 1." in text
    assert "3 decimal places" in text


def test_a_model_file_is_found_beside_the_sheet():
    Path("course").mkdir()
    Path("course/p.csv").write_text("0.75,0.5\n0.25,0.5\n")
    problem = one("model: {file: p.csv, orientation: columns}, parts: [stationary]")
    (copy,) = sheet(problem, "course/week.yaml").hand_out()
    assert copy.answers["1a"].to_data() == {"0": "2/3", "1": "1/3"}


def test_drawn_values_reach_the_text_and_the_arguments():
    problem = one(
        f"{MODEL}, text: 'Rain <<p>>, sun <<1 - p>>, for $<<n>>$ days from <<s>>.', "
        "vary: {p: [25%], n: [2], s: [0]}, parts: [{ask: distribution, start: <<s>>, steps: n}]"
    )
    (copy,) = sheet(problem).hand_out()
    assert "Rain 25%, sun 75%, for 2 days from 0." in str(copy.document())
    assert copy.answers["1a"].to_data() == {"0": "11/16", "1": "5/16"}  # 9/16 + 2/16


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("titel: x\n" + FIXED, "did you mean 'title'"),
        ("version: 2\nnew_key: 1\n" + FIXED, "upgrade"),
        ("transitions: [[1]]", "This is a model"),
        (FIXED.replace("points: 3", "pionts: 3"), "problem 1: part (b): There is no key 'pionts'"),
        (FIXED.replace("[stationary]", "[stationery]"), "problem 2: part (a): ask: There is no q"),
        (FIXED.replace("3/4", "3/5"), "problem 2: model: "),
        (FIXED.replace("points: 3", "points: -1"), "part (b): points: Found -1"),
        (FIXED.replace("points: 3", "method: guess"), "problem 1: part (b): There is no method"),
        (one(f"{MODEL}, parts: [hitting_time]"), "problem 1: part (a): `hitting_time` needs"),
        (one(f"{MODEL}, parts: [{{points: 1}}]"), "Add `ask`"),
        (one("parts: [stationary]"), "add `model` or `generate`"),
        (one(f"{MODEL}, vary: {{pp: [1/2]}}, parts: [stationary]"), "did you mean 'p'"),
        (one(f"{MODEL}, vary: {{p: 0.1 to 0.5}}, parts: [stationary]"), "needs a step"),
        (one(f"{MODEL}, text: <<r>>, parts: [stationary]"), "problem 1: text: <<r>>: There is no"),
        (one(rf'{MODEL}, text: "$\beta$", parts: [stationary]'), "use single quotes"),
        (one(rf"{MODEL}, parts: [{{text: '$\gama$'}}]"), r"(a): text: In the formula"),
        (one("generate: ergodc, parts: [stationary]"), "did you mean 'ergodic'"),
    ],
)
def test_a_fault_is_named_with_its_place_and_nothing_is_written(text, said):
    Path("week.yaml").write_text(text)
    run = markov_exact("sheet", "week.yaml", "-o", "out.md")
    assert run.status == 2
    assert run.err.startswith("Error: week.yaml: ")
    assert said in run.err
    assert [path.name for path in Path().iterdir()] == ["week.yaml"]


@pytest.mark.parametrize(
    "formula",
    [
        *(r"\input{notes}", r"\def\x{1}", r"\csname x\endcsname", "^^5cinput", r"\text{\input{x}}"),
        *("{x", "x}", "x^", "x^1^2", "x_1_2", "x^2'", r"\frac{1}", r"\left(x", r"x\right)", "a&b"),
        *(r"a\\b", r"\begin{document}", r"\begin{pmatrix}1", r"\sqrt[3]{x}", "{" * 99, " "),
    ],
)
def test_an_unsafe_or_broken_formula_is_refused(formula):
    with pytest.raises(MarkovError):
        maths.safe_maths(formula)


def test_dollars_of_money_open_no_formula_and_words_stay_words():
    document = Document("", tuple(prose(r"Pay $5, $10 or \$2 for $2n$ <b>_&_</b> \input{x}", str)))
    assert document.latex() == (
        r"Pay \$5, \$10 or \$2 for $2n$ \textless{}b\textgreater{}\_\&\_\textless{}/b\textgreater{}"
        "\n"
        r"\textbackslash{}input\{x\}"
    )
    assert "<b>" not in document.html()
    with pytest.raises(MarkovError, match="no partner"):
        list(prose("Find $x.", str))


@needs_tex
def test_every_command_that_is_allowed_is_typeset():
    formulas = [f"a {command} b" for command in maths._SIGNS]
    formulas += [f"{command}{{A}}{{B}}" for command in maths._WITH_ARGUMENTS]
    formulas += [rf"\left{fence} x \right{fence}^2" for fence in maths._FENCES]
    formulas += [rf"\begin{{{name}}} 1 & 2 \\ [3] & 4 \end{{{name}}}" for name in maths._TABLES]
    formulas += [r"x_1^2 + x'' + {x'}^2 + x^\max_\frac12 ≤ 5% # é \text{ R&D } ~ a\ b"]
    document = Document("", tuple(map(maths.safe_maths, formulas)))
    assert_compiles(document.latex())
    assert "\\m" not in document.html()


@needs_tex
def test_each_student_gets_a_pdf_with_only_their_own_sheet():
    names = ["Nguyễn Thị", "Ada & Co_", "../Bo"]
    handout = sheet(VARIED).hand_out(names)
    handout.save("out.pdf", only="sheet")
    for stem, copy in zip(["Nguyễn-Thị", "Ada-Co", "Bo"], handout, strict=True):
        (only,) = PdfReader(io.BytesIO(Path("out", f"{stem}.pdf").read_bytes())).pages
        text = only.extract_text()
        assert [other.code for other in handout if other.code in text] == [copy.code]
        assert "U+" not in text
    assert len(PdfReader("out.pdf").pages) == 3


def test_no_output_replaces_an_input():
    Path("week.txt").write_text("Ada\nBo\n")
    run = markov_exact("sheet", sheet(VARIED).path, "--roster", "week.txt", "-o", "week.txt")
    assert (run.status, Path("week.txt").read_text()) == (2, "Ada\nBo\n")


@pytest.mark.parametrize(("kind", "command"), [("model", "solve"), ("sheet", "sheet")])
def test_a_starter_works_and_overwrites_nothing(kind, command):
    assert markov_exact("new", kind).status == 0
    assert markov_exact(command, f"{kind}.yaml").status == 0
    Path(f"{kind}.yaml").write_text("mine")
    assert markov_exact("new", kind).status == 2
    assert Path(f"{kind}.yaml").read_text() == "mine"


DECIDING = (
    "model: {actions: [go, stay], transitions: {go: [[0, 1], [1, 0]], stay: [[1, 0], [0, 1]]}, "
    "rewards: [1, %s], discount: 1/2}, parts: [%s]"
)


def test_a_part_cites_the_values_that_an_earlier_part_found():
    parts = "{ask: values, policy: uniform}, {ask: q_values, policy: uniform}"
    _, second = page(one(DECIDING % (2, parts)), "solutions").split("Part 1b")
    assert "From part 1a, V^π(0) = 5/2" in second
    assert "Bellman" not in second


def test_a_part_does_not_repeat_the_working_of_an_earlier_one():
    text = page(one(DECIDING % (2, "optimal_policy, optimal_actions")), "solutions")
    first, second = text.split("Part 1b")
    assert "Round 1" in first
    assert "Round 1" not in second
    assert "From part 1a," in second


def test_a_sheet_states_no_principle_twice_and_follows_its_book():
    problems = ", ".join("{%s}" % (DECIDING % (r, "optimal_values")) for r in (2, 3))
    text = page(f"{{notation: sutton-barto, problems: [{problems}]}}", "solutions")
    assert text.count("v_*(s) = max") == 1
    assert "Use the equation of part 1a." in text


def test_numbers_drawn_as_percentages_are_worked_in_decimals():
    model = "model: {transitions: [[1 - p, p], [1, 0]]}, vary: {p: [30%]}, parts: [stationary]"
    text = page(one(model), "solutions")
    assert "0.7" in text
    assert "7/10" not in text
