"""Hidden Markov models."""

from __future__ import annotations

from typing import Any

from markov_exact.api.chain import MarkovChain
from markov_exact.models import chains


class HiddenMarkovModel(MarkovChain):
    """A chain seen only through `emissions`. `initial` is the first emitting state's law."""

    _kind = chains.HiddenChain

    def __init__(
        self, transitions: Any, emissions: Any, initial: Any, states: Any = None, **options: Any
    ) -> None:
        super().__init__(transitions, states, emissions=emissions, initial=initial, **options)
