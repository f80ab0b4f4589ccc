"""Continuous-time chains."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from markov_exact.api.answer import Answer
from markov_exact.api.any_chain import AnyChain
from markov_exact.api.chain import MarkovChain
from markov_exact.api.model import public
from markov_exact.models import chains

if TYPE_CHECKING:
    import sympy


class ContinuousTimeChain(AnyChain):
    """A chain given by its rates: a generator, whose diagonal may be left out.

    >>> machine = ContinuousTimeChain([[-1, 1], [3, -3]], ["up", "down"])
    >>> wear = ContinuousTimeChain({"new": {"worn": 2}, "worn": {"dead": 2}, "dead": {}})
    >>> machine.states
    ('up', 'down')
    """

    _kind = chains.ContinuousChain
    _model: chains.ContinuousChain

    def __init__(self, rates: object, states: object = None, **options: object) -> None:
        super().__init__(rates=rates, states=states, **options)

    @property
    def G(self) -> sympy.ImmutableMatrix:
        """The generator in SymPy, in the order of `states`.

        >>> machine.G.tolist()
        [[-1, 1], [3, -3]]
        """
        return self._in_sympy(self._model.G)

    def generator(self, *, start: object = None, state: object = None) -> Answer:
        """G as an answer, with its solution and check, for an exercise that tells a story.

        >>> machine.generator(start="down") == [3, -3]
        True
        """
        return self.ask("generator", start=start, state=state)

    # Evolution and the long run

    def transition_at(self, time: object, *, start: object = None, state: object = None) -> Answer:
        """P(t) = exp(Gt), at a number or a symbol: from the row's state to the column's.

        >>> wear.transition_at("t")["new", "worn"]
        2*t*exp(-2*t)
        """
        return self.ask("transition_at", time=time, start=start, state=state)

    def distribution(self, start: object, time: object, *, state: object = None) -> Answer:
        """The distribution at `time`, where `start` is the state or the distribution at time 0.

        >>> machine.distribution("up", "t")
        up    3/4 + (1/4)exp(-4t)
        down  1/4 - (1/4)exp(-4t)
        for t ≥ 0
        """
        return self.ask("distribution", start=start, time=time, state=state)

    def eigenvalues(self) -> Answer:
        """Those of the generator, with repeats, by falling real part where that is settled.

        >>> machine.eigenvalues()
        0, -4
        """
        return self.ask("eigenvalues")

    def stationary(self, *, state: object = None) -> Answer:
        """The distribution π with π G = 0: the long-run shares of time.

        It is an error if there are several.

        >>> machine.stationary()
        up    3/4
        down  1/4
        """
        return self.ask("stationary", state=state)

    def limit(self, start: object = None, *, state: object = None) -> Answer:
        """The limit of P(t), or of the distribution from `start`. It always exists.

        >>> machine.limit("down")["up"]
        3/4
        """
        return self.ask("limit", start=start, state=state)

    def discounted_value(
        self, rate: object, function: object = None, *, start: object = None
    ) -> Answer:
        """From each state, V = E ∫ exp(-αt) f(X(t)) dt at the `rate` α. It solves αV = f + GV.

        >>> machine.discounted_value(1, {"up": 100, "down": -20})
        up    76
        down  52
        """
        return self.ask("discounted_value", rate=rate, function=function, start=start)

    # Return

    def mean_return_time(self, *, start: object = None) -> Answer:
        """The mean time to leave a state and be back: 1/(q(s) π(s)), with the stay included.

        It is ∞ for a state that is transient, or never left.

        >>> machine.mean_return_time(start="up")
        4/3
        """
        return self.ask("mean_return_time", start=start)

    def return_probability(self, *, start: object = None) -> Answer:
        """The probability of being back in a state after leaving it; 1 if it is never left.

        >>> wear.return_probability() == [0, 0, 1]
        True
        """
        return self.ask("return_probability", start=start)

    # Discrete chains

    def jump_chain(self) -> Answer:
        """The probabilities of the next state; one that is never left steps to itself.

        >>> machine.jump_chain()
              up  down
        up    0   1
        down  1   0
        """
        return self.ask("jump_chain")

    def uniformization(self, rate: object = None) -> Answer:
        """I + G/Λ, where the `rate` Λ is by default the largest at which a state is left.

        >>> machine.uniformization()
              up   down
        up    2/3  1/3
        down  1    0
        """
        return self.ask("uniformization", rate=rate)

    def embedded(self) -> MarkovChain:
        """The `jump_chain` as a model, which answers questions of its own.

        >>> machine.embedded().period()
        2
        """
        return cast(MarkovChain, public(self.jump_chain().result.record))

    def uniformized(self, rate: object = None) -> MarkovChain:
        """The `uniformization` as a model. It has the same stationary distributions.

        >>> machine.uniformized(4).stationary()["up"]
        3/4
        """
        return cast(MarkovChain, public(self.uniformization(rate).result.record.chain))
