"""Any text may name a state, an action or a policy, and is the same after saving and loading."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import markov_exact as mx

AWKWARD = [
    *("a:?b", "no", "~", "null", "1e3", "0x1F", "0.10", "<<", "=", "---", "```", "*a", "&a", "!a"),
    *("", " ", " a ", "a  b", "a: b", "a #b", "- a", "? a", "'", '"', "\\", "(1", "2)", "[", "{}"),
    *("0,5", "🎲", "e\u0301", "é", "\0", "\x1a", "\x1b", "\x7f", "\x85", "\t", "\n", "\r", "\r\n"),
    *("\xa0", "\u200b", "\u2028", "\ufeff", "\uffff", "uniform", "word " * 300),
]
name = st.text() | st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3).map("".join)


def models(names):
    ring = dict(zip(names, [*names[1:], names[0]], strict=True))
    P = {s: {t: 1} for s, t in ring.items()}
    yield {"transitions": P, "rewards": dict.fromkeys(names, 1), "discount": 0}
    yield {"links": P}
    yield {"transitions": P, "observations": names, "emissions": P, "initial": P[names[0]]}
    yield {
        "actions": names[:2],
        "transitions": dict.fromkeys(names[:2], P),
        "rewards": {names[0]: {s: {t: 2} for s, t in ring.items()}},
        "discount": 0,
        "policies": {names[-1]: {s: {names[0]: 1} for s in names}},
    }


@pytest.mark.parametrize("ending", ["yaml", "json"])
@given(st.lists(name, min_size=1, max_size=4, unique=True))
@example(AWKWARD)
def test_any_name_survives_saving(tmp_path_factory, ending, names):
    path = tmp_path_factory.getbasetemp() / f"names.{ending}"
    for data in models(names):
        (model := mx.from_data({"states": names, **data})).save(path)
        assert list(mx.load(path).states) == names
        assert mx.load(path) == model


@pytest.mark.parametrize("ending", ["yaml", "json"])
def test_half_a_surrogate_pair_is_refused(tmp_path, ending):
    with pytest.raises(mx.MarkovError, match=r"udc80.*no character"):
        mx.MarkovChain([[1]], ["\udc80"]).save(tmp_path / f"model.{ending}")
