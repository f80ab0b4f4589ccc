"""Every equation, table and sentence of a solution is true, for every quantity."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import markov_exact as mx
from markov_exact.algebra.scalars import Rational, symbol
from markov_exact.errors import QuestionError
from markov_exact.notation.evaluation import evaluate
from markov_exact.notation.parsing import parse
from markov_exact.notation.printing import Printer
from markov_exact.notation.reading import read_scalar
from markov_exact.notation.tree import Exact
from markov_exact.questions.table import all_quantities
from markov_exact.solutions.blocks import Maths, say, table
from markov_exact.solutions.explaining import explain
from markov_exact.solutions.expressions import Name, value_of
from markov_exact.solutions.render.latex_maths import LatexWriter
from markov_exact.solutions.render.text_maths import TextWriter
from markov_exact.solutions.settings import Notation
from tests.claims import holds
from tests.solutions.examples import land_of_oz, study, walk
from tests.solutions.prose import untrue_words
from tests.strategies import ROW_IDS, answers


def false_claims(solution):
    return [claim for claim in solution.claims() if not holds(claim, solution.printer.domain)]


@pytest.mark.parametrize("row", all_quantities(), ids=ROW_IDS)
@pytest.mark.parametrize("symbolic", [False, True], ids=["numbers", "symbols"])
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_every_equation_is_true_and_every_format_renders(row, symbolic, data):
    result = (answer := data.draw(answers(row, symbolic))).result
    methods = row.methods
    method = data.draw(st.sampled_from([None, *methods]))
    orientation = data.draw(st.sampled_from(["rows", "columns"]))
    try:
        solution = explain(result, method=method, orientation=orientation, diagram=False)
    except QuestionError:  # the chosen route does not apply
        assume(method is None)
        raise
    assert false_claims(solution) == []
    assert untrue_words(solution, answer) == []
    assert any(getattr(block, "boxed", False) for block in solution.blocks)
    payment = "cost" if getattr(result.question.model, "minimize", False) else "reward"
    assert str(solution).startswith(row.title.replace("reward", payment))
    assert solution.latex().count("{") == solution.latex().count("}")
    assert "KEPT" not in solution.html() + solution.markdown()


def test_a_wrong_closed_form_fails_its_check():
    right, other = (
        walk(3, p, absorbing=False).mean(start=0, steps="n").result for p in ("1/3", "1/4")
    )
    wrong = replace(right, record=replace(right.record, value=other.record.value))
    assert not false_claims(explain(right))
    assert false_claims(explain(wrong))


def test_a_wrong_record_gives_a_false_equation():
    result = land_of_oz().stationary().result
    wrong = result.record.distributions[0].map(lambda x: Rational(1, 3))
    assert false_claims(
        explain(replace(result, record=replace(result.record, distributions=[wrong])))
    )


def test_false_tables_and_sentences_are_noticed():
    def noticed(answer, block):
        return untrue_words(replace(answer.explain(), blocks=(block,)), answer) == [block]

    one, two, sweeps = Rational(1), Rational(2), study().at(gamma="1/2").value_iteration(2)
    header = ["State", "Consolidate", "Challenge", "Best"]
    assert noticed(sweeps, table(header, [["Review", one, two, "Consolidate"]]))
    assert noticed(sweeps, table([(), *"abc"], [[Maths("V_{1}"), one, one, one]]))
    assert noticed(sweeps, say("So no error exceeds {}.", one))
    assert noticed(walk(3).absorption(), say("The chain is irreducible."))
    assert noticed(walk(3).absorption(), say("The transient states are 0 and 1."))
    assert noticed(walk(3).absorption_time(), say("So from 1 it takes {} steps.", one))


def test_a_round_without_discount_shows_the_test_that_decides():
    """While `stay` costs for ever in a, both actions of b tie in gain, though `slow` is worse."""
    moves = {"a": {"stay": {"a": 1}, "go": {"end": 1}}, "b": {"slow": {"end": 1}, "go": {"end": 1}}}
    rewards = {"a": {"stay": -1, "go": -2}, "b": {"slow": -5, "go": -1}}
    by_action = {
        key: {a: {s: own[a] for s, own in part.items() if a in own} for a in ("stay", "slow", "go")}
        for key, part in (("transitions", moves), ("rewards", rewards))
    }
    mdp = mx.from_data({"states": ["a", "b", "end"], "discount": 1, **by_action})
    answer = mdp.policy_iteration()
    assert "The gain comes first" in " ".join(str(answer.explain()).split())
    assert untrue_words(answer.explain(), answer) == []


NUMBERS = ["2", "-3", "1/2", "-3/4", "p", "-p", "1 - p", "p - 1", "2p", "p/2", "1/(1 - p)", "p^2"]
leaves = st.sampled_from([*(Exact(read_scalar(x)) for x in NUMBERS), Name("x", symbol("x"))])


def branches(trees):
    pairs = st.tuples(trees, trees)
    return st.one_of(
        pairs.map(lambda ab: ab[0] + ab[1]),
        pairs.map(lambda ab: ab[0] - ab[1]),
        pairs.map(lambda ab: ab[0] * ab[1]),
        pairs.filter(lambda ab: value_of(ab[1])).map(lambda ab: ab[0] / ab[1]),
        trees.map(lambda a: -a),
        trees.map(lambda a: a**2),
    )


@settings(max_examples=300)
@given(st.recursive(leaves, branches, max_leaves=6), st.sampled_from([TextWriter, LatexWriter]))
def test_what_is_written_means_what_the_tree_means(tree, writer):
    text = writer(Printer(), Notation()).write(tree)
    scope = {"p": symbol("p"), "x": symbol("x")}
    assert evaluate(parse(text, scope), scope) == value_of(tree), text


def test_no_step_divides_by_the_conjugate_of_a_denominator():
    """1 - (1 - √2/2)g is positive, but times its conjugate it is 0 at g = 2 - √2."""
    stay, move = "1 - sqrt(2)/2", "sqrt(2)/2"
    ring = [[stay, move, 0], [0, stay, move], [move, 0, stay]]
    solution = mx.MarkovRewardProcess(ring, [1, 0, 2], "g").values().explain(method="equations")
    assert not false_claims(solution)
    assert "2 - 4g + g²" not in str(solution)
    assert "≠" not in str(solution)
