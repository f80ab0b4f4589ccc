"""The methods of learning from experience."""

from __future__ import annotations

from typing import NamedTuple


class Method(NamedTuple):
    title: str
    aim: str = "the values"  # what the estimates tend to
    learns_actions: bool = False
    averages_returns: bool = False


MONTE_CARLO = Method("First-visit Monte Carlo", averages_returns=True)
EVERY_VISIT = Method("Every-visit Monte Carlo", averages_returns=True)
TD = Method("TD(0)")
SARSA = Method("SARSA", "the Q-values of the best ε-greedy policy", learns_actions=True)
Q_LEARNING = Method("Q-learning", "the optimal Q-values", learns_actions=True)
METHODS = {
    "monte_carlo": MONTE_CARLO,
    "every_visit": EVERY_VISIT,
    "td": TD,
    "sarsa": SARSA,
    "q_learning": Q_LEARNING,
}
