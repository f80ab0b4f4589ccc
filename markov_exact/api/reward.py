"""Reward processes. The examples use `weather`, which the class docstring defines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.api.answer import Answer
from markov_exact.api.chain import MarkovChain
from markov_exact.api.model import PublicModel
from markov_exact.models import processes

if TYPE_CHECKING:
    import sympy


class MarkovRewardProcess(MarkovChain):
    """A chain that pays a reward on leaving each state, or on each transition.

    It answers every question about chains too. Further keywords are those of a model file, such
    as `costs` in place of `rewards`, and `reward_on="entering"`.

    >>> weather = MarkovRewardProcess(
    ...     {"sun": {"sun": "3/4", "rain": "1/4"}, "rain": {"sun": 1}}, {"sun": 1}, discount="1/2"
    ... )
    >>> weather.stationary()["sun"]
    4/5
    """

    _kind = processes.RewardProcess
    _model: processes.RewardProcess

    def __init__(
        self,
        transitions: object,
        rewards: object = None,
        discount: object = None,
        states: object = None,
        **options: object,
    ) -> None:
        super().__init__(transitions, states, rewards=rewards, discount=discount, **options)

    @property
    def r(self) -> sympy.ImmutableMatrix:
        """The mean reward, or cost, of a step from each state, as a SymPy column.

        >>> list(weather.r)
        [1, 0]
        """
        return self._in_sympy(self._model.r)

    discount = property(PublicModel._discount)

    def values(self, *, start: object = None) -> Answer:
        """V = r + γ P V, the expected sum of discounted rewards. The first is undiscounted.

        At discount 1 it is the limit of the expected total of n steps, which may be ∞ or -∞.

        >>> weather.values()
        sun   16/9
        rain  8/9
        """
        return self.ask("values", start=start)

    def occupancy(self, start: object, normalized: bool = True, *, state: object = None) -> Answer:
        """Σₙ γⁿ P(Xₙ = s), from time 0. Normalised, it is multiplied by 1 - γ and adds up to 1.

        >>> weather.occupancy("sun")
        sun   8/9
        rain  1/9
        """
        return self.ask("occupancy", start=start, normalized=normalized, state=state)

    def gain(self, *, start: object = None) -> Answer:
        """The long-run mean reward of a step, by start state. The discount plays no part.

        >>> weather.gain()["rain"]
        4/5
        """
        return self.ask("gain", start=start)

    def bias(self, *, start: object = None) -> Answer:
        """The h with g + h = r + P h, and stationary mean 0 in each closed class.

        >>> weather.bias()
        sun   4/25
        rain  -16/25
        """
        return self.ask("bias", start=start)

    def iterative_evaluation(
        self, sweeps: object, initial: object = 0, in_place: bool = False, *, start: object = None
    ) -> Answer:
        """The values after so many sweeps of V ← r + γ P V: synchronous, or in place in order.

        >>> weather.iterative_evaluation(2)["sun"]
        11/8
        """
        return self.ask(
            "iterative_evaluation", sweeps=sweeps, initial=initial, in_place=in_place, start=start
        )

    def sweeps_needed(self, error: object, initial: object = 0) -> Answer:
        """The least k with γᵏ ‖V₁ - V₀‖ / (1 - γ) ≤ error.

        >>> weather.sweeps_needed("1/8")
        4
        """
        return self.ask("sweeps_needed", error=error, initial=initial)

    def finite_horizon_values(
        self, horizon: object, terminal: object = None, *, start: object = None
    ) -> Answer:
        """`horizon` discounted rewards, and then the terminal one.

        >>> weather.finite_horizon_values(1, terminal={"sun": 8})["rain"]
        4
        """
        return self.ask("finite_horizon_values", horizon=horizon, terminal=terminal, start=start)

    def episode_return(self, episode: object) -> Answer:
        """G = R₁ + γ R₂ + ..., for a list of states. The last state is not left, and pays nothing.

        >>> weather.episode_return(["sun", "rain", "sun", "sun"])
        5/4
        """
        return self.ask("episode_return", episode=episode)

    def proof(self, claim: str, start: object = "uniform") -> Answer:
        """Both sides of an identity, "bellman" or "occupancy"; `.explain()` gives the argument.

        >>> weather.proof("occupancy", "sun")["return", "right"]
        16/9
        """
        return self.ask("proof", claim=claim, start=start)
