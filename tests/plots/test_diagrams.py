"""State diagrams say what the model says, legibly, in every format."""

import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Ellipse, PathPatch
from pygraphviz import AGraph

import markov_exact as mx
from markov_exact.errors import FileError, LimitError, QuestionError
from markov_exact.models.base import Unlisted
from markov_exact.models.branching import Branching
from markov_exact.plots.diagrams.writers import as_figure
from tests.plots.examples import (
    COINS,
    DIE,
    FROG,
    MACHINE,
    ODD,
    ODD_NAMES,
    OZ,
    SHOP,
    WEB,
    complete,
    grid,
    walk,
)
from tests.strategies import MODELS
from tests.tex import assert_compiles, needs_tex

TEXTBOOK = {
    "walk": walk(4),
    "long walk": walk(19, "p", "1 - p"),
    "oz": OZ,
    "frog": FROG,
    "die": DIE,
    "grid": grid(5),
    "complete": complete(5),
    "odd": ODD,
    "shop": SHOP,
    "machine": MACHINE,
    "web": WEB,
    "coins": COINS,
    "one state": complete(1),
}


def arrows(diagram):
    names = [node.lines[0].text for node in diagram.scene.nodes]
    return [
        (names[a.move[0]], names[a.move[1]], a.label and a.label.words.text)
        for a in diagram.scene.arrows
    ]


def collisions(diagram):
    """By Matplotlib's measure of the real glyphs, not by the layout's estimate."""
    figure = as_figure(diagram.scene)
    renderer, (axes,) = FigureCanvasAgg(figure).get_renderer(), figure.axes
    boxes = [(text.get_text(), text.get_window_extent(renderer)) for text in axes.texts]
    strokes = [
        patch.get_transform().transform_path(patch.get_path()).to_polygons(closed_only=False)[0]
        for patch in axes.patches
        if isinstance(patch, Ellipse | PathPatch)
    ]
    found = [
        (a, b)
        for (a, one), (b, other) in combinations(boxes, 2)
        if one.padded(-1).overlaps(other.padded(-1))
    ]
    path = type(axes.patch.get_path())
    for text, box in boxes:
        if any(path(points).intersects_bbox(box.padded(-1), filled=False) for points in strokes):
            found.append((text, "a line"))
        if not all(figure.bbox.padded(1).contains(*corner) for corner in box.corners()):
            found.append((text, "the edge"))
    return found


@pytest.mark.parametrize("name", TEXTBOOK)
def test_no_label_touches_a_line_or_another_label(name):
    assert collisions(TEXTBOOK[name].diagram()) == []


@pytest.mark.parametrize(
    "kind",
    [kind for kind in MODELS if isinstance(kind, type) and kind not in (Branching, Unlisted)],
    ids=lambda kind: kind.__name__,
)
@settings(max_examples=8)
@given(data=st.data())
def test_random_models_are_drawn_without_collisions(kind, data):
    model = data.draw(MODELS[kind](symbolic=data.draw(st.booleans())))
    assert collisions(model.diagram()) == []


def test_arrows_carry_the_exact_entries():
    assert arrows(FROG.diagram()) == [
        ("east", "east", "1 − p"),
        ("east", "west", "p"),
        ("west", "east", "q"),
        ("west", "west", "1 − q"),
    ]
    assert arrows(MACHINE.diagram()) == [("up", "down", "2"), ("down", "up", "3")]
    assert arrows(WEB.diagram()) == [(s, t, None) for s, t in ("ab", "ac", "bc", "ca")]
    assert ("bent", "H", "3/4") in arrows(COINS.diagram())


def test_each_arrow_runs_from_its_state_to_the_next_with_its_label_nearest():
    scene = DIE.diagram().scene
    for arrow in scene.arrows:
        for i, end in zip(arrow.move, arrow.curve.controls[::3], strict=True):
            oval = scene.nodes[i].oval
            assert abs(end - oval.centre) == pytest.approx(oval.half.real)
        nearest = min(scene.arrows, key=lambda a: abs(a.curve.points - arrow.label.centre).min())
        assert nearest is arrow


def test_a_walk_is_a_line_in_the_order_given():
    chain = mx.MarkovChain({"c": {"a": 1}, "a": {"c": "1/2", "b": "1/2"}, "b": {"a": 1}})
    nodes = sorted(chain.diagram().scene.nodes, key=lambda node: node.oval.centre.real)
    assert [node.lines[0].text for node in nodes] == ["c", "a", "b"]
    assert len({node.oval.centre.imag for node in nodes}) == 1


def test_closed_states_have_two_rings_and_a_class_is_shaded():
    scene = walk(4).diagram().scene
    assert [len(node.rings) for node in scene.nodes] == [2, 1, 1, 1, 2]
    ((corners, _),) = scene.shades
    inside = [corners.real.min() < n.oval.centre.real < corners.real.max() for n in scene.nodes]
    assert inside == [False, True, True, True, False]
    assert not OZ.diagram().scene.shades


def test_a_large_decision_process_has_a_panel_for_each_action():
    moves = {"stay": {s: {s: 1} for s in range(7)}, "on": {s: {min(s + 1, 6): 1} for s in range(7)}}
    scene = mx.from_data({"transitions": moves, "discount": 1}).diagram().scene
    assert [text.words.text for text in scene.captions if text.bold] == ["stay", "on"]


def test_a_decision_process_has_action_nodes_or_follows_a_policy():
    assert arrows(SHOP.diagram()) == [
        ("low", "wait", "r = 1"),
        ("wait", "low", "1"),
        ("low", "invest", "r = −1"),
        ("invest", "high", "1"),
        ("high", "wait", "r = 3"),
        ("wait", "high", "1"),
    ]
    mixed = SHOP.diagram({"low": {"wait": "1/4", "invest": "3/4"}})
    assert arrows(mixed) == [("low", "low", "1/4"), ("low", "high", "3/4"), ("high", "high", "1")]
    assert mixed.scene.nodes[0].lines[1].text == "r = −1/2"
    with pytest.raises(QuestionError, match="no actions"):
        OZ.diagram("wait")


def test_a_reward_for_entering_stands_on_the_arrow():
    data = {"transitions": {"a": {"b": 1}, "b": {"a": 1}}, "rewards": {"b": 5}, "discount": 0.5}
    process = mx.from_data(data | {"reward_on": "entering"})
    assert arrows(process.diagram()) == [("a", "b", "1, r = 5"), ("b", "a", "1")]


def test_names_stay_text_in_svg_and_dot():
    diagram = ODD.diagram()
    for svg in (diagram._repr_svg_(), AGraph(string=diagram.dot()).draw(format="svg", prog="dot")):
        texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
        assert {text.text for text in texts} == {*ODD_NAMES, "1/3", "2/3"}
    assert not re.search(r" id=|<style", diagram.svg())


@needs_tex
def test_tikz_compiles_and_fits_the_page():
    assert r"\input{x}" not in ODD.diagram().tikz()
    assert "$1 - p$" in FROG.diagram().tikz()
    assert_compiles(*(model.diagram().tikz() for model in TEXTBOOK.values()))


@pytest.mark.parametrize(
    ("ending", "start"),
    [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<svg"), ("dot", b"digraph"), ("TEX", b"\\")],
)
def test_saves_by_the_ending(tmp_path, ending, start):
    ODD.diagram().save(path := tmp_path / f"odd.{ending}")
    assert path.read_bytes().startswith(start)


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.png, \.svg, \.pdf, \.dot, \.tex"):
        OZ.diagram().save(tmp_path / "oz.gif")


@pytest.mark.parametrize(
    ("model", "reason"),
    [(walk(50), "51 states"), (complete(12), "144 arrows"), (complete(9), "without colliding")],
)
def test_too_large_a_model_is_refused(model, reason):
    with pytest.raises(LimitError, match=reason):
        model.diagram()


RING = {s: {s: "1 - p", (s + 1) % 41: "p"} for s in range(41)}


@pytest.mark.parametrize(
    ("data", "quantity", "args"),
    [
        ({"transitions": RING}, "power", [1]),
        ({"transitions": RING, "rewards": {0: 1}, "discount": 0}, "power", [1]),
        ({"rates": {s: {(s + 1) % 41: "p", (s + 2) % 41: 1} for s in RING}}, "jump_chain", []),
        ({"links": RING}, "link_matrix", []),
        ({"actions": [0], "transitions": {0: RING}, "discount": 0}, "policy_transitions", [0]),
    ],
)
def test_the_advice_on_too_large_a_model_works(data, quantity, args):
    model = mx.from_data(data)
    with pytest.raises(LimitError, match=f"plot `{quantity}`.* a value with `at`"):
        model.diagram()
    (image,) = getattr(model, quantity)(*args).plot(at={"p": "1/3"}).axes[0].images
    assert image.get_array().shape == (41, 41)
