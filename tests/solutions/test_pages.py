"""Solutions compile with TeX, and stay within the margins."""

import io

import pytest
from pypdf import PdfReader

import markov_exact as mx
from markov_exact.errors import FileError
from markov_exact.solutions.blocks import equation
from markov_exact.solutions.document import Document
from markov_exact.solutions.explaining import present
from markov_exact.solutions.expressions import added
from markov_exact.solutions.render import pdf, preamble
from markov_exact.solutions.render.preamble import whole_document
from tests.solutions.examples import AWKWARD, MIXED, gridworld, land_of_oz, ring, study, walk
from tests.tex import assert_compiles, faults, needs_luatex, needs_tex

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
@pytest.mark.parametrize(
    "names",
    [[s.replace("日本", "Łódź") for s in AWKWARD], AWKWARD[:4], LONG_NAMES],
    ids=["ten", "four", "long"],
)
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


def text_of(file):
    return "".join(page.extract_text() for page in PdfReader(io.BytesIO(file)).pages)


@needs_luatex
def test_luatex_loses_no_letter_or_dash(monkeypatch):
    monkeypatch.setattr(pdf, "ENGINES", ["lualatex"])
    text = text_of(ring(["Łódź", "Plzeň", "a–b"]).classes().explain(diagram=False).pdf())
    assert all(name in text for name in ("Łódź", "Plzeň", "a–b"))


@needs_luatex
@pytest.mark.skipif(
    not all(map(preamble._font_for, map(frozenset, ["日本", "مطر"]))),
    reason="needs Chinese and Arabic fonts",
)
def test_chinese_and_arabic_names_are_set_in_installed_fonts():
    solution = ring(["日本", "مطر", "Дождь"]).absorption_time().explain()
    assert "{TRT}{مطر}" in solution.latex(standalone=True)
    assert "日本" in text_of(solution.pdf())


@needs_tex
def test_without_a_font_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(preamble, "_font_for", lambda letters: "Absent Serif")
    with pytest.raises(FileError, match=r"日本.*LuaLaTeX and a font.*Install.*\.html"):
        pdf.typeset(whole_document("日本"))


def test_a_stray_emoji_needs_no_font():
    with pytest.warns(UserWarning, match="code points"):
        assert "[U+1F600]" in whole_document("😀")


@pytest.mark.parametrize(("terms", "is_aligned"), [(2, True), (60, False)])
def test_in_html_a_first_side_that_wraps_shares_its_cell_with_the_next(terms, is_aligned):
    page = Document("", (equation(added([1] * terms), terms),)).html(standalone=False)
    assert ("<tr><td></td>" not in page) == is_aligned


def test_a_note_comes_after_the_last_line_of_its_equation():
    text = str(Document("", (equation(60, added([1] * 60), note="sixty ones"),)))
    assert len(text.splitlines()) > 1
    assert text.endswith("sixty ones")


@pytest.mark.parametrize("setting", ["stationary", "book", "numbers"])
def test_a_list_for_a_setting_gets_a_message(setting):
    with pytest.raises(mx.MarkovError):
        land_of_oz().stationary().explain(**{setting: ["x", "y"]})


def test_names_that_are_equal_but_read_otherwise_keep_their_spelling():
    for states in ([(0, 1), (1, 0)], [(False, True), (True, False)]):
        chain = mx.MarkovChain("1/2 1/2; 1/3 2/3", states)
        assert f"π{states[0]}" in str(chain.stationary().explain(diagram=False))
