"""Solutions compile with TeX, and stay within the margins."""

import pytest

import markov_exact as mx
from markov_exact.errors import FileError
from markov_exact.solutions import present
from markov_exact.solutions.render import pdf
from markov_exact.solutions.render.preamble import whole_document
from tests.solutions.examples import AWKWARD, MIXED, gridworld, land_of_oz, ring, study, walk
from tests.tex import assert_compiles, faults, needs_tex

LONG_NAMES = [
    f"{word} and waiting for the second repair crew" for word in ("Up", "Down", "Idle", "Off")
]


def solutions(*answers, **options):
    """Each worked solution, and each plain answer in both of its LaTeX forms."""
    return [
        *(answer.explain(**options).latex() for answer in answers),
        present([answer.result for answer in answers], digits=4).latex(),
    ]


@needs_tex
def test_textbook_solutions():
    drunkard, oz = walk(4), land_of_oz()
    assert_compiles(
        *solutions(drunkard.absorption(), drunkard.absorption_time_variance(), drunkard.classes()),
        *solutions(oz.stationary(), oz.power(5), oz.distribution("Nice", 3), oz.is_reversible()),
        *solutions(study().values(MIXED), study().advantages(MIXED), method="matrices"),
        *solutions(study().q_values(MIXED), study().state_action_occupancy("Review", MIXED)),
        *solutions(drunkard.fundamental(), oz.power(2), orientation="columns", brackets="square"),
    )


@needs_tex
def test_wide_matrices_and_long_formulas():
    ruin, tiny = walk(12, "p"), walk(5, "1/10^60")
    assert_compiles(
        *solutions(ruin.hitting_time([0, 12]), ruin.fundamental(), ruin.canonical_form()),
        *solutions(gridworld().values("uniform"), gridworld("gamma").values("uniform")),
        *solutions(walk(40).power(3), tiny.absorption(), tiny.absorption_time_variance()),
        *solutions(land_of_oz().power(200), walk(80).transient_states(), walk(80).classes()),
    )


@needs_tex
@pytest.mark.filterwarnings("ignore:TeX")
@pytest.mark.parametrize("names", [AWKWARD, AWKWARD[:4], LONG_NAMES], ids=["ten", "four", "long"])
def test_awkward_names(names):
    chain = ring(names, rewards=list(range(len(names))), discount="1/2")
    answers = [chain.absorption_time(), chain.classes(), chain.values(), chain.power(2)]
    web = mx.WebGraph(dict.fromkeys(names, names[:2]))
    assert_compiles(
        *solutions(*answers, chain.distribution(names[0], 2), web.pagerank()),
        *(f"\\[{answer.latex()}\\]" for answer in answers[:3] if names is not LONG_NAMES),
    )


@needs_tex
def test_the_helper_notices_an_overfull_line():
    assert faults(r"\[" + "x" * 200 + r"\]")


@needs_tex
def test_a_pdf_is_saved(tmp_path):
    land_of_oz().stationary().explain().save(tmp_path / "oz.pdf")
    assert (tmp_path / "oz.pdf").read_bytes().startswith(b"%PDF")


@needs_tex
def test_shell_escape_is_off():
    source = whole_document(r"\typeout{escape=\the\pdfshellescape} Text.")
    assert "escape=0" in pdf.typeset(source).log


@needs_tex
def test_a_tex_error_is_one_sentence():
    with pytest.raises(FileError, match="Undefined control sequence"):
        faults(r"\nonsense")


def test_without_tex_the_error_points_to_html(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "oz.pdf").write_text("old")
    with pytest.raises(FileError, match=r"\.html"):
        land_of_oz().stationary().explain(diagram=False).save(tmp_path / "oz.pdf")
    assert (tmp_path / "oz.pdf").read_text() == "old"


@needs_tex
@pytest.mark.filterwarnings("error")
def test_cyrillic_and_greek_names_are_typeset():
    solution = ring(["Дождь", "Їжак і ўсё", "Βροχή", "Ήλιος"]).absorption_time().explain()
    assert "U+" not in solution.latex(standalone=True)
    assert_compiles(solution.latex())


def test_a_name_that_tex_cannot_set_brings_a_warning():
    with pytest.warns(UserWarning, match=r"lack 日, 本, .* \.html"):
        assert "[U+65E5]" in ring(["a", "b", "日本"]).classes().explain().latex(standalone=True)
