"""The equations of our own solutions are true. With one number changed, that line is false."""

import re

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from markov_exact import MarkovChain
from markov_exact.algebra.scalars import Rational
from markov_exact.notation.tree import Exact, nodes
from markov_exact.questions.table import all_quantities
from markov_exact.solutions.blocks import Equation, Equations
from markov_exact.solutions.document import Document
from tests.claims import holds
from tests.strategies import answers

NAMES = {
    "stationary", "hitting_probability", "hitting_time", "absorption", "absorption_time", "values",
    "q_values", "optimal_values", "value_iteration", "iterative_evaluation", "pagerank",
}  # fmt: skip
ROWS = [row for row in all_quantities() if row.name in NAMES]
every_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.name}-{row.kind.__name__}")
few = settings(max_examples=max(settings().max_examples // 15, 3), phases=[Phase.generate])


def typed(line, solution):
    """On one line, as a student would copy it."""
    alone = Document("", (Equations((line,)),), solution.printer, solution.notation)
    return " ".join(re.sub("[┌┐└┘│─]", " ", str(alone)).split())


def with_another(line, old, new):
    def changed(node):
        return Exact(new) if node is old else node.map(changed)

    return Equation(tuple(map(changed, line.sides)), line.relation)


@every_row
@pytest.mark.parametrize("symbolic", [False, True], ids=["numbers", "symbols"])
@few
@given(data=st.data())
def test_no_line_of_a_whole_solution_is_false(row, symbolic, data):
    answer = data.draw(answers(row, symbolic))
    verdict = answer.check(answer.result.value, working=str(answer.explain()))
    assert {line.status for line in verdict.lines} <= {"true", "skipped"}, verdict


@every_row
@few
@given(data=st.data())
def test_a_changed_number_makes_the_first_false_line(row, data):
    answer = data.draw(answers(row, False))
    assume("∞" not in str(answer))  # which has no arithmetic
    solution, domain = answer.explain(), answer.result.question.domain
    lines = [x for block in solution.blocks if isinstance(block, Equations) for x in block.lines]
    lines = [
        x for x in lines if x.relation == "=" and not re.search("[⎛⎜⎝∞≈ᵢ]", typed(x, solution))
    ]
    texts = ["The policy:", *(typed(line, solution) for line in lines)]
    verdict = answer.check(answer.result.value, working="\n".join(texts))
    assert [line.text for line in verdict.lines[1:] if line.status != "true"] == []
    numbers = [
        (k, node)
        for k, line in enumerate(lines)
        for side in line.sides
        for node in nodes(side)
        if isinstance(node, Exact) and isinstance(node.value, Rational) and node.value
    ]
    if numbers:
        k, old = data.draw(st.sampled_from(numbers))
        new = data.draw(st.sampled_from([-old.value, old.value + Rational(5, 13)]))
        slipped = with_another(lines[k], old, new)
        assume(not holds(slipped, domain))
        texts[k + 1] = typed(slipped, solution)
        verdict = answer.check(answer.result.value, working="\n".join(texts))
        assert verdict.first_false_line == k + 2, verdict


def test_the_general_formula_in_the_degrees_is_skipped():
    answer = MarkovChain("0 1 0; 1/2 0 1/2; 0 1 0").stationary()
    verdict = answer.check(answer.value, working="πᵢ = dᵢ/4\nπ₁ = 2/4 = 1/2")
    assert [line.status for line in verdict.lines] == ["skipped", "true"]
