"""Seeds Hypothesis, and gives doctests the example models that the class docstrings define."""

import doctest
import gc

import pytest
from hypothesis import HealthCheck, settings

import markov_exact as mx

gc.set_threshold(200_000)  # thousands of collected tests stay alive, and slow each collection


@pytest.fixture(autouse=True, scope="session")
def class_examples(doctest_namespace):
    for name in mx.__all__:
        public = getattr(mx, name)
        if isinstance(public, type):
            scope = {name: public, "mx": mx}
            for example in doctest.DocTestParser().get_examples(public.__doc__ or ""):
                if not example.want:
                    exec(example.source, scope)  # noqa: S102
            doctest_namespace.update({k: v for k, v in scope.items() if k != "__builtins__"})


settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=10,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=30)
settings.register_profile(
    "deep", settings.get_profile("seeded"), derandomize=False, max_examples=500
)
settings.load_profile("seeded")
