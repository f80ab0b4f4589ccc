"""Discrete-time chains. The examples use `oz` and `walk`, which the class docstring defines."""

from __future__ import annotations

from typing import Any, ClassVar

from markov_exact.api.answer import Answer
from markov_exact.api.model import Model
from markov_exact.models import base, chains


class MarkovChain(Model):
    """A finite chain, where P[s, t] is the probability of a step from s to t.

    `transitions` is a list of rows, a mapping, a NumPy array or a SymPy matrix. Further keywords
    are those of a model file: `assume`, `let`, `orientation`, `normalize`.

    >>> oz = MarkovChain([[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]], ["R", "N", "S"])
    >>> walk = MarkovChain([[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 0, 1]])
    >>> walk.states
    (0, 1, 2, 3)
    """

    _kind: ClassVar[type[base.Model]] = chains.Chain

    def __init__(self, transitions: Any, states: Any = None, **options: Any) -> None:
        super().__init__(transitions=transitions, states=states, **options)

    # Structure

    def classes(self) -> Answer:
        """The communicating classes, in the order of their first states.

        >>> walk.classes()
        {0}, {1, 2}, {3}
        """
        return self.ask("classes")

    def recurrent_classes(self) -> Answer:
        """The classes that no arrow leaves.

        >>> walk.recurrent_classes()
        {0}, {3}
        """
        return self.ask("recurrent_classes")

    def transient_states(self) -> Answer:
        """The states to which the chain may never return.

        >>> walk.transient_states()
        1, 2
        """
        return self.ask("transient_states")

    def period(self, state: Any = None) -> Answer:
        """The gcd of the lengths of the paths back to a state; an irreducible chain needs none.

        >>> oz.period(), walk.period(1)
        (1, 2)
        """
        return self.ask("period", state=state)

    def is_irreducible(self) -> Answer:
        """Whether every state can be reached from every other.

        >>> oz.is_irreducible(), walk.is_irreducible()
        (yes, no)
        """
        return self.ask("is_irreducible")

    def is_aperiodic(self) -> Answer:
        """Whether every recurrent class has period 1. Transient states do not count.

        >>> walk.is_aperiodic()
        yes
        """
        return self.ask("is_aperiodic")

    def is_ergodic(self) -> Answer:
        """Whether the chain is irreducible and aperiodic.

        >>> oz.is_ergodic(), walk.is_ergodic()
        (yes, no)
        """
        return self.ask("is_ergodic")

    def is_absorbing(self) -> Answer:
        """Whether every state can reach a state that is never left.

        >>> oz.is_absorbing(), walk.is_absorbing()
        (no, yes)
        """
        return self.ask("is_absorbing")

    def is_reversible(self) -> Answer:
        """Whether π(s) P[s, t] = π(t) P[t, s] for some law π that is positive on every state.

        >>> oz.is_reversible(), walk.is_reversible()
        (yes, no)
        """
        return self.ask("is_reversible")

    def canonical_form(self) -> Answer:
        """P with the transient states first, and then each closed class in turn.

        >>> walk.canonical_form()
           1    2    0    3
        1  0    1/2  1/2  0
        2  1/2  0    0    1/2
        0  0    0    1    0
        3  0    0    0    1
        """
        return self.ask("canonical_form")

    # Evolution

    def power(self, steps: Any) -> Answer:
        """Pⁿ: the probability of being in the column's state, n steps after the row's.

        >>> oz.power(2)["R", "S"]
        3/8
        """
        return self.ask("power", steps=steps)

    def distribution(self, start: Any, steps: Any) -> Answer:
        """The law at time `steps`, where `start` is the state or the law at time 0.

        >>> oz.distribution("N", 2)
        R  3/8
        N  1/4
        S  3/8
        """
        return self.ask("distribution", start=start, steps=steps)

    # The long run

    def stationary(self) -> Answer:
        """The law π with π P = π. It is an error if there are several.

        Its `cross_check()` sets three float methods side by side.

        >>> oz.stationary()
        R  2/5
        N  1/5
        S  2/5
        """
        return self.ask("stationary")

    def stationary_distributions(self) -> Answer:
        """One stationary law for each closed class. Every other is a mixture of these.

        >>> walk.stationary_distributions() == [[1, 0, 0, 0], [0, 0, 0, 1]]
        True
        """
        return self.ask("stationary_distributions")

    # Absorption and hitting

    def fundamental(self) -> Answer:
        """N = (I - Q)⁻¹, the mean visits to each transient state from each. Time 0 counts.

        >>> walk.fundamental()
           1    2
        1  4/3  2/3
        2  2/3  4/3
        """
        return self.ask("fundamental")

    def absorption(self) -> Answer:
        """B = N R, the probability of ending in each closed class from each transient state.

        A column is named after its state, or after the tuple of its states if it has several.

        >>> walk.absorption()
           0    3
        1  2/3  1/3
        2  1/3  2/3
        """
        return self.ask("absorption")

    def absorption_time(self) -> Answer:
        """The mean number of steps from each transient state until a closed class is entered.

        >>> walk.absorption_time()
        1  2
        2  2
        """
        return self.ask("absorption_time")

    def absorption_time_variance(self) -> Answer:
        """The variance of the number of steps until a closed class is entered.

        >>> walk.absorption_time_variance()[1]
        2
        """
        return self.ask("absorption_time_variance")

    def hitting_probability(self, target: Any, avoid: Any = None) -> Answer:
        """From each state, the probability of reaching `target` before `avoid`. Time 0 counts.

        >>> oz.hitting_probability("S", avoid="N")
        R  1/2
        N  0
        S  1
        """
        return self.ask("hitting_probability", target=target, avoid=avoid)

    def hitting_time(self, target: Any) -> Answer:
        """From each state, the mean steps to `target`: 0 on it, ∞ where it may be missed.

        >>> oz.hitting_time("N")["R"], walk.hitting_time(3)[2]
        (4, oo)
        """
        return self.ask("hitting_time", target=target)
