import pytest

import markov_exact as mx


@pytest.fixture
def saved(tmp_path):
    def saved(content, ending="csv"):
        path = tmp_path / f"model.{ending}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def load(saved):
    return lambda content, ending="csv", **settings: mx.load(saved(content, ending), **settings)
