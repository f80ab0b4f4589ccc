"""What every row of the table of quantities must have before it counts as finished."""

import inspect
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from importlib import import_module
from itertools import count
from pathlib import Path
from pkgutil import iter_modules

import pytest
from hypothesis import given, is_hypothesis_test, settings
from hypothesis import strategies as st

import markov_exact as mx
import markov_exact.api.general_size
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import Rational, RationalFunction
from markov_exact.api.answer import Answer
from markov_exact.api.model import _PUBLIC_CLASS
from markov_exact.questions.cross_check import cross_check
from markov_exact.questions.table import all_quantities
from tests.strategies import answers

ROWS = all_quantities()
every_row = pytest.mark.parametrize("row", ROWS, ids=lambda r: f"{r.name}-{r.kind.__name__}")
PROPERTIES = [
    test
    for module in iter_modules([str(Path(__file__).with_name("properties"))])
    for test in vars(import_module(f"tests.properties.{module.name}")).values()
    if is_hypothesis_test(test) and not inspect.signature(test).parameters
]


@every_row
def test_is_a_method_with_the_same_arguments_and_a_doctest(row):
    method = getattr(_PUBLIC_CLASS[row.kind], row.name)
    _, *parameters = inspect.signature(method).parameters.values()
    assert [(p.name, p.default is p.empty) for p in parameters] == [
        (p.name, p.required) for p in row.parameters
    ] + [(name, False) for name in row.selectors]
    assert ">>>" in method.__doc__
    assert f".{row.name}(" in method.__doc__
    assert row.convention.endswith(".")


@every_row
def test_names_functions_that_take_its_arguments(row):
    arguments = dict.fromkeys(parameter.name for parameter in row.parameters)
    inspect.signature(row.exact).bind("model", **arguments)
    claim = {"claimed": None} if row.confirms else {}
    inspect.signature(row.floats).bind("model", **arguments, **claim)


def test_a_question_loads_only_the_theory_that_it_needs():
    program = (
        "import sys, markov_exact as mx; mx.MarkovChain([[0, 1], [1, 0]]).stationary(); "
        "print(*(name for name in sys.modules if name.count('.') == 3 and '.topics.' in name))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert loaded == ["markov_exact.topics.stationary.theory"]


class Stop(BaseException):
    """Hypothesis lets this through, and so does not shrink the example."""


@every_row
def test_a_property_test_fails_if_the_answer_is_wrong(row, monkeypatch):
    asked, failed = set(), []

    def wrong(question):
        result = question.solve()
        if question.quantity.name == row.name:
            asked.add(question.quantity)
        value = spoiled(result.value) if question.quantity is row else result.value
        return Answer(replace(result, value=value))

    def watched(test, examples):
        @wraps(test)
        def run(*args, **named):
            try:
                test(*args, **named)
            except (AssertionError, mx.MarkovError):
                failed.append(test)
            if failed or (row not in asked and (asked or next(examples) > 5)):
                raise Stop

        return run

    monkeypatch.setattr(Answer, "to", staticmethod(wrong))
    for test in PROPERTIES:
        inner = test.hypothesis.inner_test
        if not failed and re.search(rf"\.{row.name}\b", inspect.getsource(inner)):
            monkeypatch.setattr(test.hypothesis, "inner_test", watched(inner, count()))
            asked.clear()
            with suppress(Stop):
                test()
    assert row in asked and failed


@every_row
@pytest.mark.parametrize("symbolic", [False, True], ids=["numbers", "symbols"])
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_agrees_with_floats_and_prints_and_pickles(row, symbolic, data):
    answer = data.draw(answers(row, symbolic))
    check = answer.cross_check()
    assert check, check
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer
    assert (copy.to_data(), str(copy), copy.latex()) == (
        answer.to_data(),
        str(answer),
        answer.latex(),
    )
    assert copy.value == answer.value


def spoiled(value):
    """The value with its first entry, truth value or name changed."""
    if isinstance(value, Matrix):
        return Matrix(spoiled({s: value.full_row(s) for s in value.labels}), value.columns)
    if isinstance(value, dict | Vector) and value:
        first = next(iter(value))
        return type(value)({**value, first: spoiled(value[first])})
    if isinstance(value, list | dict):
        return [spoiled(value[0]), *value[1:]] if value else ["extra"]
    if isinstance(value, Rational | RationalFunction):
        return value + Rational(1, 100)
    return not value if isinstance(value, bool) else Rational(-77)


@every_row
@settings(max_examples=3)
@given(data=st.data())
def test_the_cross_check_can_fail(row, data):
    result = data.draw(answers(row)).result
    assert cross_check(replace(result, value=spoiled(result.value))).status == "disagrees"
