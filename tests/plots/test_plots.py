"""Plots show the answer's own numbers. The expected ones are worked by hand."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib import rc_context

import markov_exact as mx
from markov_exact.errors import MarkovError
from tests.command import markov_exact
from tests.plots.examples import FROG, ODD, ODD_NAMES, OZ, SHOP, lines, texts, walk


def test_bars_have_exact_labels():
    (axes,) = OZ.stationary().plot().axes
    assert [bar.get_height() for bar in axes.patches] == [0.4, 0.2, 0.4]
    assert texts(axes.texts) == ["2/5", "1/5", "2/5"]
    assert texts(axes.get_xticklabels()) == ["R", "N", "S"]


def test_an_infinite_bar_is_marked_and_runs_to_the_edge():
    chain = mx.MarkovChain({"a": {"b": 1}, "b": {"b": 1}, "c": {"c": 1}})
    (axes,) = chain.hitting_time("b").plot().axes
    assert texts(axes.texts) == ["1", "0", "∞"]
    assert axes.patches[-1].get_height() == axes.get_ylim()[1]


def test_a_heat_map_has_the_rows_of_the_matrix():
    axes = walk(3, "2/3", "1/3").absorption().plot().axes[0]
    assert np.allclose(axes.images[0].get_array(), [[3 / 7, 4 / 7], [1 / 7, 6 / 7]])
    assert texts(axes.texts) == ["3/7", "4/7", "1/7", "6/7"]
    assert (axes.get_ylabel(), texts(axes.get_xticklabels())) == ("from", ["0", "3"])


def test_grouped_bars_leave_out_an_infeasible_action():
    figure = SHOP.q_values("wait").plot(at={"gamma": "1/2"})
    assert [bar.get_height() for bar in figure.axes[0].patches] == [2, 6, 2]
    assert texts(figure.axes[0].get_legend().texts) == ["wait", "invest"]
    assert "policy: wait; γ = 1/2" in figure.get_suptitle()


def test_values_against_the_discount_are_not_flattened_by_the_pole():
    (axes,) = SHOP.values("wait").plot().axes
    gamma, v = lines(axes)["high"]
    assert np.allclose(v * (1 - gamma), 3, rtol=1e-5)
    assert (axes.get_xlabel(), axes.get_xlim()) == ("γ", (0, 1))
    assert 30 < axes.get_ylim()[1] < 100


def test_a_line_breaks_at_a_pole_inside_the_range():
    process = mx.from_data({"transitions": [[1]], "rewards": ["1/(x - 1)"], "discount": 0})
    (axes,) = process.values().plot(between=(0, 3)).axes
    x, y = axes.lines[0].get_data()
    assert np.isnan(y[np.flatnonzero(x < 1)[-1] + 1])
    assert max(map(abs, axes.get_ylim())) < 20


def test_a_second_symbol_is_shown_at_stated_values_or_fixed():
    figure = FROG.stationary().plot()
    assert [axes.get_title() for axes in figure.axes] == ["q = 1/4", "q = 1/2", "q = 3/4"]
    p, east = lines(figure.axes[0])["east"]
    assert np.allclose(east, 0.25 / (p + 0.25))
    (axes,) = FROG.stationary().plot(against="q", at={"p": 0.1}, between=(0, "1/2")).axes
    q, east = lines(axes)["east"]
    assert np.allclose(east, q / (0.1 + q))
    assert axes.get_xlim() == (0, 0.5)


def test_the_range_follows_the_symbols_held_fixed():
    chain = mx.MarkovChain([["1 - p - q", "p", "q"], [1, 0, 0], [1, 0, 0]])
    assert [axes.get_xlim()[1] for axes in chain.stationary().plot().axes] == [0.75, 0.5, 0.25]


def test_the_distribution_is_drawn_by_step():
    answer = OZ.distribution("R", 2)
    assert lines(answer.plot().axes[0])["N"].tolist() == [[0, 1, 2], [0, 1 / 4, 3 / 16]]
    assert list(lines(answer.plot(only="S").axes[0])) == ["S"]
    assert texts(answer.plot(history=False).axes[0].texts) == ["7/16", "3/16", "3/8"]


def test_a_structural_answer_heads_the_diagram():
    assert "Transient states: 1, 2" in texts(walk(3).transient_states().plot().axes[0].texts)


def test_names_stay_text_whatever_matplotlibs_settings(tmp_path):
    with rc_context({"text.usetex": True, "svg.fonttype": "none"}):
        shown = ODD_NAMES[3:]
        for figure in (ODD.stationary().plot(), ODD.distribution("$x$", 9).plot(only=shown)):
            figure.save(path := tmp_path / "odd.svg")
            drawn = path.read_text(encoding="utf-8")
            assert all(f">{name}</text>" in drawn for name in ("$x$", r"\input{x}", "_x"))


@pytest.mark.parametrize(
    ("answer", "options", "message"),
    [
        (OZ.fundamental, {}, "no picture|transient"),
        (OZ.stationary, {"between": (0, 1)}, "no symbol"),
        (OZ.stationary, {"only": "Q"}, "no state 'Q'"),
        (walk(3).absorption_time, {"only": 0}, "no row for 0"),
        (FROG.stationary, {"against": "r"}, "no symbol 'r'"),
        (FROG.stationary, {"between": (1, 0)}, "the smaller first"),
        (FROG.stationary, {"between": (2, 3)}, "holds for no p"),
    ],
)
def test_what_cannot_be_drawn_is_explained(answer, options, message):
    with pytest.raises(MarkovError, match=message):
        answer().plot(**options)


def test_the_command_draws_diagrams_and_answers(tmp_path):
    SHOP.save(model := tmp_path / "shop.yaml")
    dot, png = tmp_path / "shop.dot", tmp_path / "v.png"
    mixed = ["--policy", "{low: {wait: p, invest: 1 - p}}"]
    assert markov_exact("plot", model, *mixed, "--at", "p=1/5", "-o", dot) == (0, "", "")
    assert 'n0 -> n1 [label="4/5"' in dot.read_text(encoding="utf-8")
    options = ["--against", "p", "--between", "0,1/2", "--only", "low"]
    assert markov_exact("plot", model, "values", *mixed, *options, "-o", png) == (0, "", "")
    assert png.read_bytes().startswith(b"\x89PNG")
    assert "name a quantity" in markov_exact("plot", model, *options, "-o", png).err
    assert markov_exact("plot", model, "values", *mixed, "-o", dot).status == 2


def test_a_diagram_needs_no_matplotlib_and_a_plot_no_pyplot():
    script = """if True:
        import sys, markov_exact as mx
        chain = mx.MarkovChain([[0.25] * 4] * 4)
        chain.diagram().svg()
        print("matplotlib" in sys.modules)
        chain.stationary().plot()._repr_png_()
        print("matplotlib.pyplot" in sys.modules)"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["False", "False"]
