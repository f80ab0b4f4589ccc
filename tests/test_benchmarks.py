from random import Random

import pytest

from benchmarks import jobs, published, survey
from benchmarks.residual import is_exact
from benchmarks.solvers import ours
from benchmarks.workloads import workload
from markov_exact.algebra.scalars import Rational, RationalFunction
from markov_exact.questions.table import all_quantities

NAMES = ["dense-4", "grid-3", "band-5-g", "sparse-5-gp", "blocks-12-gpq", "dense-3-each"]


@pytest.mark.parametrize("name", [*NAMES, "grid-3-mdp"])
def test_the_residual_accepts_our_answer_and_no_near_miss(name):
    work = workload(name, seed=1)
    first, *others = ours(work)().result.value.values()
    assert is_exact(work, [first, *others])
    assert not is_exact(work, [first + Rational(1, 10**50), *others])


@pytest.mark.parametrize("name", ["brp", "leader-sync", "tandem", "die-p", "coin"])
def test_a_published_model_has_storms_answer_and_no_near_miss(name):
    pytest.importorskip("stormpy")
    entry = published.MODELS[name]
    found = published.ours(entry)().result.value
    assert published.agrees(entry, found)
    assert not published.agrees(entry, found * (1 + Rational(1, 10**50)))


def test_the_residual_demands_lowest_terms():
    work = workload("dense-3-g", seed=1)
    x, *others = ours(work)().result.value.values()
    assert not is_exact(work, [RationalFunction(x.ring, x.num * x.den, x.den * x.den), *others])


def test_the_survey_can_ask_for_every_quantity():
    for row in all_quantities():
        answer = survey._model(row, 4, False, 7).ask(row.name, **survey._arguments(row, 4, False))
        assert answer.result.question.quantity.kind is row.kind


@pytest.mark.filterwarnings("ignore:Passed over")
@pytest.mark.parametrize("job", jobs.SIZES)
def test_each_timed_job_is_answered_and_each_timed_slip_is_found(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = job(jobs.SIZES[job], Random(1))
    text = str(task.python())
    assert text.startswith("Wrong") == (job in (jobs.answer, jobs.working))
    assert "skipped" not in text
