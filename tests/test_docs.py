"""The manual's examples are run: Python as doctests, and commands with their output.

A `yaml` or `csv` block whose info string names a file (```yaml title="ruin.yaml") is written to the
folder in which the page's examples run. That folder also holds `worked_examples`.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import markov_exact as mx
from markov_exact.models.base import Unlisted
from markov_exact.questions.table import all_quantities
from markov_exact.solutions.render.pdf import tex_engine
from tests.command import markov_exact

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", ROOT / "worked_examples/README.md"]
FLAGS = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def run_commands(block):
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        line, _, expected = re.sub(r"(?<!\\)\\\n", "", step).partition("\n")
        words = shlex.split(line.replace("python run.py", "markov-exact"), comments=True)
        if words[0] != "markov-exact" or ("pdf" in line and not tex_engine()):
            continue
        run = markov_exact(*words[1:])
        if expected.strip():
            shown = run.out + run.err
            assert doctest.OutputChecker().check_output(expected, shown, FLAGS), f"{line}\n{shown}"
        else:
            assert run.status == 0, f"{line}\n{run.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_show_what_the_page_says(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "worked_examples", tmp_path / "worked_examples")
    monkeypatch.chdir(tmp_path)
    names, runner = {"mx": mx}, doctest.DocTestRunner(optionflags=FLAGS)
    for language, file, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            if Path(file).exists():  # a file of the project, shown on the page
                assert block in Path(file).read_text(encoding="utf-8")
            else:
                Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_commands(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`.*?`", "", prose_of(page))
    for file, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def table_line(row):
    own = [p.name if p.required else f"[{p.name}]" for p in row.parameters]
    arguments = ", ".join([*own, *(f"[{name}]" for name in row.selectors)])
    meaning = row.convention.replace("|", r"\|")
    return f"| `{row.name}({arguments})` | {row.title} | {meaning} |"


def test_the_page_of_quantities_is_the_table():
    lines = (ROOT / "docs" / "quantities.md").read_text(encoding="utf-8").split("## Of a ", 1)[1]
    listed = [line for line in lines.splitlines() if line.startswith("| `")]
    general = [row for row in all_quantities() if row.kind is Unlisted]
    assert sorted(listed) == sorted(table_line(r) for r in all_quantities() if r not in general)
    own_page = (ROOT / "docs" / "general-size.md").read_text(encoding="utf-8")
    assert [row.name for row in general if f"`{row.name}(" not in own_page] == []
