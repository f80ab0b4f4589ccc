"""Formulas from rules of a general size: the classics, and random ones beside finite models."""

import json
from math import comb, factorial

import pytest
import sympy
from sympy import Rational as R

import markov_exact as mx
from markov_exact import families
from markov_exact.algebra.closed_forms.general import added_up
from markov_exact.formats.documents import parse_yaml
from tests.command import markov_exact
from tests.tex import assert_compiles, needs_tex


def rules(states, draw, step="x + d", **keys):
    data = {"variables": {"x": states}, "draw": {"d": parse_yaml(draw)}, "next": step}
    return mx.from_data(data | keys)


def put(answer, **values):
    """The formula itself at a point; `.at` would solve again."""
    e = sympy.S(answer.value)
    return sympy.simplify(added_up(e.subs({x: values[x.name] for x in e.free_symbols})))


def H(n):
    return sum(R(1, k) for k in range(1, n + 1))


COUPONS = rules("0 to N", "1 to N", "x + (d > x)")
RUNS = rules("0 to oo", "bernoulli(p)", "d*(x + 1)")
WALL = rules("0 to oo", "{1: p, -1: 1 - p}", "max(x + d, 0)")
UMBRELLAS = rules("0 to r", "bernoulli(p)", "r - x + (d if x > 0 else 0)")
SWAPS = rules("0 to N", "{1: (N - x)^2/N^2, -1: x^2/N^2, 0: else}")
MORAN = rules("0 to N", "{1: x(N - x)/N^2, -1: x(N - x)/N^2, 0: else}")
LINEAR = mx.from_data(
    {"variables": {"x": "0 to oo"}, "events": {"d": {1: "lambda*x", -1: "mu*x"}}, "next": "x + d"}
)
POINT = {"N": 19, "i": 7, "n": 7, "j": 12, "r": 19, "p": R(2, 7), "lambda": 5, "mu": 2, "c": 4}
N, i, _, j, _, p, *_ = POINT.values()
a = R(5, 2)
ERLANG_C = 1 / (1 + (1 - a / 4) * 24 / a**4 * sum(a**k / factorial(k) for k in range(4)))


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        (lambda: COUPONS.hitting_time("x >= j"), N * (H(N - i) - H(N - j))),
        (lambda: families.ehrenfest("N").mean_return_time(), R(2**N, comb(N, i))),
        (lambda: families.ehrenfest("N").hitting_time(0, start=1), 2**N - 1),
        (lambda: SWAPS.stationary(), R(comb(N, i) ** 2, comb(2 * N, N))),
        (lambda: UMBRELLAS.long_run_mean("p if x = 0 else 0"), p * (1 - p) / (N + 1 - p)),
        (lambda: RUNS.hitting_time("N", start=0), sum(p**-k for k in range(1, N + 1))),
        (  # the mean life of a family with linear rates, -ln(1 - λ/μ)/λ
            lambda: mx.from_data(
                {
                    "variables": {"x": "0 to oo"},
                    "events": {"d": {1: "x", -1: "3x"}},
                    "next": "x + d",
                }
            ).hitting_time(0, start=1),
            sympy.log(R(3, 2)),
        ),
        (lambda: WALL.hitting_time(0), i / (1 - 2 * p)),
        (lambda: MORAN.hitting_probability("N"), R(i, N)),
        (
            lambda: MORAN.hitting_time([0, "N"]),
            N * sum(R(N - i, N - k) if k <= i else R(i, k) for k in range(1, N)),
        ),
        (lambda: rules("0 to N - 1", "[1, -1]", "mod(x + d, N)").hitting_time(0), i * (N - i)),
        (lambda: families.queue("oo", servers="c").long_run_mean("x >= c"), ERLANG_C),
        (lambda: families.queue("oo", servers="oo").stationary(), sympy.exp(-a) * a**i / 5040),
        (
            lambda: rules(
                "0 to oo", "{1: (x + 1)^2/(x^2 + (x + 1)^2), -1: else}"
            ).escape_probability(0, start=1),
            6 / sympy.pi**2,
        ),
        (
            lambda: rules("0 to oo", "[2, -1]", stop="x = 0").hitting_probability(0),
            ((sympy.sqrt(5) - 1) / 2) ** i,
        ),
        (  # the generating function of the time to step down, at 4/5, is 1/2
            lambda: rules(
                "0 to oo", "[1, -1]", stop="x = 0", reward="x + d = 0", discount=0.8
            ).values(),
            R(5, 4) / 2**i,
        ),
    ],
)
def test_the_classics(ask, expected):
    answer = ask()
    assert sympy.simplify(put(answer, **POINT) - expected) == 0
    assert answer.cross_check().status != "disagrees"
    assert "Result" in str(answer.explain())


@pytest.mark.parametrize(
    ("model", "name", "kinds"),
    [
        (WALL, "p", {"1/3": "positive recurrent", "1/2": "null recurrent", "2/3": "transient"}),
        (
            rules("-oo to oo", "{1: p, -1: 1 - p}"),
            "p",
            {"1/3": "transient", "1/2": "null recurrent", "2/3": "transient"},
        ),
        (  # the drift is 3p - 1
            rules("0 to oo", "{2: p, -1: 1 - p}", "max(x + d, 0)"),
            "p",
            {"1/4": "positive recurrent", "1/3": "null recurrent", "2/5": "transient"},
        ),
        (
            rules("-oo to 0", "{2: p, -1: 1 - p}", "min(x + d, 0)"),
            "p",
            {"1/4": "transient", "1/3": "null recurrent", "2/5": "positive recurrent"},
        ),
        (  # the chance of a run of n falls like n^(1 - a)
            rules("0 to oo", "bernoulli((x + 1)/(x + a))", "d*(x + 1)", assume="a > 1"),
            "a",
            {"3/2": "null recurrent", "2": "null recurrent", "5/2": "positive recurrent"},
        ),
    ],
)
def test_recurrence_by_cases(model, name, kinds):
    general = model.recurrence()
    for value, kind in kinds.items():
        assert general.at({name: value}) == kind
        assert str(general.value.subs(name, R(value))) == kind


def test_an_answer_holds_only_where_there_is_one():
    share = WALL.stationary(0)
    assert share.conditions == [sympy.Symbol("p") > 0, sympy.Symbol("p") < R(1, 2)]
    with pytest.raises(mx.MarkovError, match="the chain is null recurrent"):
        share.at(p="1/2")
    with pytest.raises(mx.MarkovError, match="do not all lead to one another"):
        MORAN.stationary()
    assert WALL.mean_return_time(start=0).at(p="1/2").value == sympy.oo


def test_a_start_in_the_middle():
    time = families.gamblers_ruin("N", "1/2").duration("N/2")
    assert time == "N^2/4" and time.cross_check()


def test_a_run_that_may_go_on_for_ever():
    run = rules("0 to oo", "bernoulli(1 - 1/(x + 2)^2)", "d*(x + 1)")
    assert run.recurrence() == "transient"
    assert run.escape_probability(0, start=1) == R(2, 3)  # the product telescopes


def test_small_sizes_that_break_the_formula_are_cases():
    time = rules("0 to N", "[1]", "min(x + d + (x = 1), N)").hitting_time("N", start=0)
    assert [put(time, N=size) for size in range(1, 6)] == [1, 2, 2, 3, 4]


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: rules("1 to N", "1 to x", "d").hitting_time(1, start="N"), "N = 4: 17/6"),
        (lambda: rules("0 to N", "[1, 2]", "min(d*x + 1, N)").hitting_time("N"), "N = 2: "),
        (lambda: rules("0 to oo", "[2, -2]", "max(x + d, 0)").stationary(), "No formula"),
        (lambda: rules("0 to N", "[0, 1]").hitting_time("N"), r"1 \+ x can lie outside 0 to N"),
        (lambda: COUPONS.hitting_time("N", start=-1), "no state -1"),
        (lambda: COUPONS.hitting_time("N", start="N/2").at(N=3), "whole number"),
        (lambda: COUPONS.ask("fundamental"), r"`.at\(N=5\)`"),
        (lambda: COUPONS.values(), "`discount`"),
        (lambda: WALL.long_run_mean("c*n"), "no variable '[cn]'; choose from x"),
        (lambda: WALL.hitting_time([0, "n >= 3"]), "no variable 'n'"),
        (lambda: COUPONS.diagram(), "list of the states"),
        (lambda: mx.simulate(COUPONS, 0, 5), "list of the states"),
    ],
)
def test_what_has_no_formula_is_refused(ask, words):
    with pytest.raises(mx.MarkovError, match=words):
        ask()


def test_a_question_may_compare_symbols_alone():
    time = COUPONS.hitting_time("x = N and N > 3", start=0)
    assert [put(time, N=size) for size in (3, 4)] == [sympy.oo, 4 * H(4)]
    with pytest.raises(mx.MarkovError, match="needs a value for k"):
        WALL.hitting_time("x = max(k, 2)")


def test_a_question_for_finite_chains_says_how_to_get_one():
    with pytest.raises(AttributeError, match=r"`.at\(N=5\)`"):
        COUPONS.period()


@pytest.mark.parametrize(
    ("ask", "right", "wrong"),
    [
        (
            lambda: COUPONS.hitting_time("N", start=0),
            ["N H_N", r"\sum_{k=1}^{N} N/k", "sum(N/(N-k), k=0..N-1)", "N sum(1/(k+1), k=0..N-1)"],
            ["N H_{N-1}", "sum(N/(N-k), k=1..N-1)"],
        ),
        (
            lambda: families.gamblers_ruin("oo").ruin_probability(),
            ["min(1, ((1-p)/p)^i)", "min(1, (1-p)/p)^i"],
            ["max(1, ((1-p)/p)^i)", "min(1, (p/(1-p))^i)"],
        ),
        (
            lambda: SWAPS.stationary(),
            ["C(N,n) C(N,N-n)/C(2N,N)", "N!^4/(n!^2 (N-n)!^2 (2N)!)"],
            ["C(N,n)/2^N"],
        ),
        (lambda: RUNS.stationary(), ["p^n - p^(n+1)"], ["p^(n+1)(1-p)", "(1-p)p^(n-1)"]),
        (
            lambda: families.queue("c", servers="c").stationary(0),
            [r"1/\sum_{j=0}^{c} (λ/μ)^j/j!"],
            ["exp(-λ/μ)"],
        ),
        (
            lambda: families.queue("oo").hitting_time(0, start=1),
            ["1/(μ - λ) if λ < μ, else oo", "∞ if λ >= μ; 1/(μ - λ) if λ < μ"],
            ["1/(μ - λ) if λ < μ, else 0", "1/μ if λ < μ, else oo"],
        ),
        (
            lambda: WALL.mean_return_time(start=0),
            ["(1 - p)/(1 - 2p) if p < 1/2, else oo"],
            ["(1 - p)/(1 - 2p) if p < 1/3, else oo"],
        ),
        (
            lambda: LINEAR.hitting_time(0, start=1),
            ["-ln(1 - λ/μ)/λ if λ < μ, else oo", "ln(μ/(μ - λ))/λ if λ < μ, else oo"],
            ["ln(1 + λ/μ)/λ if λ < μ, else oo"],
        ),
        (  # no state lies between j and j + 1
            lambda: COUPONS.hitting_time("j"),
            ["oo if i >= j + 1, else N(H(N - i) - H(N - j))"],
            ["oo if i >= j + 2, else N(H(N - i) - H(N - j))"],
        ),
        (lambda: UMBRELLAS.stationary(), [], ["1/(r + 1)"]),
        (lambda: RUNS.recurrence(), ["positive recurrent"], ["transient"]),
        (lambda: WALL.recurrence(), [], ["positive recurrent"]),
        (
            lambda: families.queue("oo").recurrence(),
            ["positive recurrent if λ < μ; null recurrent if λ = μ; otherwise transient"],
            ["positive recurrent"],
        ),
    ],
)
def test_an_attempt_is_judged(ask, right, wrong):
    answer = ask()
    assert {answer.check(x).status for x in (*right, answer.text())} == {"exact"}
    assert {answer.check(x).status for x in wrong} == {"wrong"}


def test_a_solution_claims_of_each_case_only_what_holds_there():
    words = " ".join(str(WALL.mean_return_time(start=0).explain()).split())
    assert "p ≥ 1/2. For" not in words and "The remaining cases" in words
    assert "transient" not in str(WALL.stationary().explain())


@needs_tex
def test_solutions_are_typeset():
    rising = families.birth_death("oo", "a*n + b", "m*n", continuous=True).stationary()
    answers = (MORAN.hitting_time([0, "N"]), SWAPS.stationary(), WALL.recurrence(), rising)
    assert_compiles(*(answer.explain().latex() for answer in answers))


def test_the_command_and_a_sheet(tmp_path):
    COUPONS.save(file := tmp_path / "m.yaml")
    run = markov_exact(
        "solve", file, "hitting-time", "--target", "N", "--start", 0, "--format", "json"
    )
    assert json.loads(run.out)["value"] == "N*harmonic(N)"
    assert markov_exact("check", file, "hitting-time", "N H_{N-i}", "--target", "x=N").status == 0
    (sheet := tmp_path / "s.yaml").write_text("""
        problems:
          - model: {family: queue, capacity: oo, service: 5}
            vary: {lambda: [1, 2, 3]}
            parts: [recurrence, stationary, long-run-mean]
          - model: m.yaml
            parts: [{ask: hitting-time, target: N, start: 0}]
    """)
    key = markov_exact("sheet", sheet, "--only", "solutions")
    assert key.status == 0 and "positive recurrent" in key.out and "N H(N)" in key.out


def test_the_command_lists_what_a_general_model_answers(tmp_path):
    COUPONS.save(file := tmp_path / "m.yaml")
    own = markov_exact("quantities", file).out
    assert "escape-probability" in own and "recurrence" in own and "fundamental" not in own
    assert "Of a model of general size" in markov_exact("quantities").out
    assert "did you mean 'recurrence'" in markov_exact("solve", file, "recurence").err
    assert "hitting_time" in markov_exact("solve", file).err


@pytest.mark.parametrize(
    ("ask", "text"),
    [
        (lambda: SWAPS.stationary(), "C(N, n)²/C(2N, N)"),
        (lambda: COUPONS.hitting_time("j", start=0), "N·(H(N) - H(N - j))"),
        (lambda: rules("0 to H", "1 to H", "x + (d > x)").hitting_time("H"), "H harmonic(H - i)"),
        (lambda: families.ehrenfest("2N").mean_return_time(start="N"), "for N ≥ 1"),
    ],
)
def test_a_formula_is_written_as_in_a_book_and_reads_back(ask, text):
    answer = ask()
    assert text in str(answer).splitlines()
    assert answer.check(answer.text()).status == "exact"


@pytest.mark.parametrize(
    "ask",
    [
        lambda: families.gamblers_ruin("N").win_probability(),
        lambda: mx.BranchingProcess({0: "1 - p", 2: "p"}).extinction_probability(),
    ],
)
def test_each_case_has_its_line_in_the_box(ask):
    lines = str(ask().explain()).splitlines()
    assert [line.count(" if ") for line in lines if "│" in line] == [1, 1]


def test_a_solution_names_its_result_at_the_state_that_is_asked():
    text = str(mx.families.gamblers_ruin("N", p="1/2").hitting_probability("N").explain())
    assert "Finally put in x = i." in text
    assert "h(i) = i/N" in text


def test_a_mean_with_two_infinite_tails_of_opposite_sign_has_no_value():
    """π(x) falls like 1/x² on both sides, so that Σ π(x) f(x) is ∞ - ∞ for an odd f."""
    rates = {1: "(abs(x) + 1)*(abs(x) + 2)", -1: "(abs(x) + 1)*(abs(x) + 2)"}
    rules = {"variables": {"x": "-oo to oo"}, "events": {"d": rates}, "next": "x + d"}
    for odd in ("x^2 if x < 0 else -x^2", "-x^2 if x < 0 else x^2"):
        with pytest.raises(mx.MarkovError, match="has no value"):
            mx.from_data(rules).long_run_mean(odd)
