"""Finite Markov chains, reward processes and MDPs in exact fractions and symbols."""

from markov_exact.api import families, learning
from markov_exact.api.answer import Answer
from markov_exact.api.chain import MarkovChain
from markov_exact.api.continuous import ContinuousTimeChain
from markov_exact.api.decision import MarkovDecisionProcess
from markov_exact.api.fitting import confidence_intervals, fit, order_test, transition_counts
from markov_exact.api.gridworld import gridworld, on_grid
from markov_exact.api.hidden import HiddenMarkovModel
from markov_exact.api.model import from_data, load
from markov_exact.api.other_tools import (
    from_gymnasium,
    from_mdptoolbox,
    from_networkx,
    from_pandas,
    from_quantecon,
    to_networkx,
    to_pandas,
    to_prism,
)
from markov_exact.api.reward import MarkovRewardProcess
from markov_exact.api.simulation import simulate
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
    "confidence_intervals",
    "families",
    "fit",
    "from_data",
    "from_gymnasium",
    "from_mdptoolbox",
    "from_networkx",
    "from_pandas",
    "from_quantecon",
    "gridworld",
    "learning",
    "load",
    "on_grid",
    "order_test",
    "simulate",
    "to_networkx",
    "to_pandas",
    "to_prism",
    "transition_counts",
]
