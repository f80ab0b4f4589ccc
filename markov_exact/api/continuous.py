"""Continuous-time chains."""

from __future__ import annotations

from typing import Any

from markov_exact.api.model import Model
from markov_exact.models import chains


class ContinuousTimeChain(Model):
    """A chain given by its rates: a generator, whose diagonal may be left out."""

    _kind = chains.ContinuousChain

    def __init__(self, rates: Any, states: Any = None, **options: Any) -> None:
        super().__init__(rates=rates, states=states, **options)
