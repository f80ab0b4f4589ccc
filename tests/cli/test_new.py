from pathlib import Path

from tests.command import markov_exact

EXAMPLES = Path(__file__).parents[2] / "worked_examples"


def test_the_worked_examples_come_with_the_package(tmp_path):
    assert markov_exact("new", "examples", tmp_path / "mine").status == 0
    assert sorted(p.name for p in (tmp_path / "mine").glob("0*.py")) == sorted(
        p.name for p in EXAMPLES.glob("0*.py")
    )
    assert markov_exact("solve", tmp_path / "mine" / "models" / "weather.yaml").status == 0
    assert markov_exact("new", "examples", tmp_path / "mine").status == 2
