"""Rules of a general size."""

from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.models.base import Unlisted


@st.composite
def chains(draw):
    """Rules on 0 to N with all their steps inside, and what a step pays."""
    weight = st.integers(1, 3)
    kind = draw(st.sampled_from(["births", "walk", "reset", "reflection"]))
    data = {"variables": {"x": "0 to N"}, "next": "max(0, min(N, x + d))"}
    if kind == "births":
        up = draw(st.sampled_from(["1", "x + 1", "N - x", "1/(x + 2)", "x*(N - x)", "2x + 1"]))
        down = draw(st.sampled_from(["1", "x", "x^2", "min(x, 2)", "x*(N - x + 1)"]))
        return data | {
            "events": {"d": {1: f"{draw(weight)}*({up})", -1: f"{draw(weight)}*({down})"}}
        }
    if kind == "walk":
        steps = draw(st.sampled_from([[1, -1], [2, -1], [1, -2], [1, 2], [1, 0, -1], [1, 0]]))
        data["draw"] = {"d": [step for step in steps for _ in range(draw(weight))]}
    else:
        chance = draw(
            st.sampled_from(["1/2", "2/3", *["1/(x + 2)", "(N - x)/N"] * (kind == "reset")])
        )
        data["draw"] = {"d": f"bernoulli({chance})"}
        back = draw(st.sampled_from(["0", "min(x, 1)"]))
        data["next"] = f"min(x + 1, N) if d else {back}" if kind == "reset" else "min(N, N - x + d)"
    return data | {"reward": draw(st.sampled_from(["x", "x = 0", "d"])), "discount": "1/2"}


def models(symbolic):
    """The size is a symbol in any case; with `symbolic`, so is a probability."""
    paid = {"reward": "x", "discount": "1/2"}
    runs = {"variables": {"x": "0 to N"}, "draw": {"d": "bernoulli(p)"}, "next": "d*min(N, x + 1)"}
    queue = {"variables": {"x": "0 to oo"}, "draw": {"d": [1, -1, -1]}, "next": "max(0, x + d)"}
    urn = runs | {"draw": {"d": "bernoulli(x/N)"}, "next": "x + 1 - 2*d"}
    choices = [runs] if symbolic else [queue, urn]  # the property tests draw from `chains`
    return st.sampled_from(choices).map(lambda own: mx.from_data(paid | own))


def queues(symbolic):
    return st.sampled_from(["lambda"] if symbolic else [1, 2]).map(
        lambda up: mx.from_data(
            {"variables": {"x": "0 to oo"}, "events": {"d": {1: up, -1: "x"}}, "next": "x + d"}
        )
    )


def _one_of(*choices):
    return lambda model, symbolic: st.sampled_from(choices)


MODELS = {Unlisted: models, (Unlisted, "discounted_value"): queues}
ARGUMENTS = {
    "Unlisted.target": _one_of(1, "x >= 3"),
    "Unlisted.avoid": _one_of(0),
    "Unlisted.start": _one_of(0, 1, "k"),
    "Unlisted.state": _one_of(0, 1, "k"),
    "Unlisted.function": lambda model, symbolic: st.sampled_from(
        ["x^2", "x" if "events" in model.to_data() else "x = 0"]
    ),
}
