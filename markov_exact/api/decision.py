"""Decision processes. The examples use `car`, which the class docstring defines."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from markov_exact.api.answer import Answer
from markov_exact.api.model import Model, public
from markov_exact.api.reward import MarkovRewardProcess
from markov_exact.models import processes
from markov_exact.questions.question import under


class MarkovDecisionProcess(Model):
    """A transition matrix and rewards for each action. A state with no action is terminal.

    A policy is one action for all states, `{state: action}`, `{state: {action: probability}}`,
    `"uniform"`, or a name from `policies`. Further keywords are those of a model file.

    >>> car = MarkovDecisionProcess(
    ...     {
    ...         "slow": {"cool": {"cool": 1}, "warm": {"cool": 0.5, "warm": 0.5}},
    ...         "fast": {"cool": {"cool": 0.5, "warm": 0.5}, "warm": {"broken": 1}},
    ...     },
    ...     rewards={"slow": {"cool": 1, "warm": 1}, "fast": {"cool": 2, "warm": -10}},
    ...     discount="1/2",
    ...     states=["cool", "warm", "broken"],
    ... )
    >>> car.actions
    ('slow', 'fast')
    """

    _kind = processes.DecisionProcess

    def __init__(
        self,
        transitions: Any,
        rewards: Any = None,
        discount: Any = None,
        states: Any = None,
        actions: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(
            transitions=transitions,
            rewards=rewards,
            discount=discount,
            states=states,
            actions=actions,
            **options,
        )

    @property
    def actions(self) -> tuple[Hashable, ...]:
        return tuple(self._model.actions)

    # Under a given policy

    def under(self, policy: Any) -> MarkovRewardProcess:
        """The reward process that the policy induces: a model, which answers chain questions.

        >>> car.under("fast").absorption_time()["cool"]
        3
        """
        process: MarkovRewardProcess = public(under(self._model, policy))
        return process

    def policy_transitions(self, policy: Any) -> Answer:
        """P^π[s, t] = Σₐ π(a|s) Pₐ[s, t]. A terminal state stays put.

        >>> car.policy_transitions("uniform")["warm", "broken"]
        1/2
        """
        return self.ask("policy_transitions", policy=policy)

    def policy_rewards(self, policy: Any) -> Answer:
        """r^π[s] = Σₐ π(a|s) r(s, a), the mean reward of one step. A terminal state pays 0.

        >>> car.policy_rewards({"cool": {"fast": "p", "slow": "1 - p"}, "warm": "slow"})["cool"]
        p + 1
        """
        return self.ask("policy_rewards", policy=policy)

    def values(self, policy: Any) -> Answer:
        """V^π = r^π + γ P^π V^π. The first reward is undiscounted.

        At discount 1 it is the limit of the expected total of n steps, which may be ∞ or -∞.

        >>> car.values({"cool": "fast", "warm": "slow"})
        cool    7/2
        warm    5/2
        broken  0
        """
        return self.ask("values", policy=policy)

    def q_values(self, policy: Any) -> Answer:
        """Q^π(s, a): take a once, and then follow the policy. Keyed by state, then action.

        >>> car.q_values("slow")
              slow  fast
        cool  2     3
        warm  2     -10
        """
        return self.ask("q_values", policy=policy)

    def advantages(self, policy: Any) -> Answer:
        """A^π(s, a) = Q^π(s, a) - V^π(s).

        >>> car.advantages("slow")["cool", "fast"]
        1
        """
        return self.ask("advantages", policy=policy)

    def occupancy(self, start: Any, policy: Any, normalized: bool = True) -> Answer:
        """Σₙ γⁿ P(Xₙ = s), from time 0. Normalised, it is multiplied by 1 - γ and adds up to 1.

        >>> car.occupancy("warm", "slow")
        cool    1/3
        warm    2/3
        broken  0
        """
        return self.ask("occupancy", start=start, policy=policy, normalized=normalized)

    def state_action_occupancy(self, start: Any, policy: Any, normalized: bool = True) -> Answer:
        """d(s) π(a|s). Terminal states are left out, so it adds up to 1 less their occupancy.

        >>> car.state_action_occupancy("warm", "fast")["warm", "fast"]
        1/2
        """
        return self.ask("state_action_occupancy", start=start, policy=policy, normalized=normalized)

    # Optimal control. Where the best action depends on one symbol, the entries are piecewise.

    def optimal_values(self) -> Answer:
        """V*(s) = maxₐ r(s, a) + γ Σₜ Pₐ[s, t] V*(t); the least, where the model has costs.

        It is the best over stationary policies. At discount 1 it may be ∞ or -∞.

        >>> car.optimal_values()
        cool    7/2
        warm    5/2
        broken  0
        """
        return self.ask("optimal_values")

    def optimal_q_values(self) -> Answer:
        """Q*(s, a): take a once, and act optimally afterwards.

        >>> car.optimal_q_values()["cool", "slow"]
        11/4
        """
        return self.ask("optimal_q_values")

    def optimal_actions(self) -> Answer:
        """Every action with Q*(s, a) = V*(s). At discount 1, see `optimal_policy` too.

        >>> car.optimal_actions().value
        {'cool': ['fast'], 'warm': ['slow']}
        """
        return self.ask("optimal_actions")

    def optimal_policy(self) -> Answer:
        """State by state, the first action such that following the policy really earns V*.

        At discount 1 that rules out circling for ever among actions that only promise it.
        Where V* is an endless gain, the policy has the best mean reward of a step.

        >>> car.optimal_policy()["cool"]
        'fast'
        """
        return self.ask("optimal_policy")

    def action_gap(self) -> Answer:
        """How much worse the second-best Q* is than the best, in each state with a choice.

        >>> car.action_gap()["cool"]
        3/4
        """
        return self.ask("action_gap")

    def policy_iteration(self, policy: Any = None) -> Answer:
        """The optimal policy that policy iteration ends on; `.explain()` shows the rounds.

        It starts from `policy`, or from the first action of each state. On a tie a state keeps
        its action.

        >>> car.policy_iteration("fast").value
        {'cool': 'fast', 'warm': 'slow'}
        """
        return self.ask("policy_iteration", policy=policy)

    # Average reward. The discount plays no part.

    def gain(self, policy: Any) -> Answer:
        """The long-run mean reward of a step, by start state.

        >>> car.gain({"cool": "fast", "warm": "slow"})["cool"]
        3/2
        """
        return self.ask("gain", policy=policy)

    def bias(self, policy: Any) -> Answer:
        """The h with g + h = r^π + P^π h, and stationary mean 0 in each closed class.

        >>> car.bias({"cool": "fast", "warm": "slow"})["warm"]
        -1/2
        """
        return self.ask("bias", policy=policy)

    def optimal_gain(self) -> Answer:
        """The best gain from each state, for periodic and multichain models too.

        >>> car.optimal_gain()["warm"]
        3/2
        """
        return self.ask("optimal_gain")

    def optimal_gain_policy(self) -> Answer:
        """State by state, the first action such that the policy earns the optimal gain.

        >>> car.optimal_gain_policy().value
        {'cool': 'fast', 'warm': 'slow'}
        """
        return self.ask("optimal_gain_policy")
