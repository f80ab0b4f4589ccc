"""Finite Markov chains, reward processes and MDPs in exact fractions and symbols."""

from markov_exact.api.answer import Answer
from markov_exact.api.chain import MarkovChain
from markov_exact.api.continuous import ContinuousTimeChain
from markov_exact.api.decision import MarkovDecisionProcess
from markov_exact.api.hidden import HiddenMarkovModel
from markov_exact.api.model import from_data, load
from markov_exact.api.reward import MarkovRewardProcess
from markov_exact.api.web import WebGraph
from markov_exact.errors import MarkovError

__all__ = [
    "Answer",
    "ContinuousTimeChain",
    "HiddenMarkovModel",
    "MarkovChain",
    "MarkovDecisionProcess",
    "MarkovError",
    "MarkovRewardProcess",
    "WebGraph",
    "from_data",
    "load",
]
