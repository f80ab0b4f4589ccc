"""What is asked in the same way in discrete and in continuous time.

The examples use the chains that the docstrings of the two classes define.
"""

from __future__ import annotations

from markov_exact.api.answer import Answer
from markov_exact.api.model import PublicModel


class AnyChain(PublicModel):
    """The base of `MarkovChain` and `ContinuousTimeChain`."""

    def classes(self) -> Answer:
        """The communicating classes, in the order of their first states.

        >>> walk.classes()
        {0}, {1, 2}, {3}
        """
        return self.ask("classes")

    def recurrent_classes(self) -> Answer:
        """The classes that no transition leaves.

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

    def is_irreducible(self) -> Answer:
        """Whether every state can be reached from every other.

        >>> oz.is_irreducible(), walk.is_irreducible()
        (yes, no)
        """
        return self.ask("is_irreducible")

    def is_absorbing(self) -> Answer:
        """Whether every state can reach a state that is never left.

        >>> oz.is_absorbing(), walk.is_absorbing()
        (no, yes)
        """
        return self.ask("is_absorbing")

    def is_reversible(self) -> Answer:
        """Whether π(s) P[s, t] = π(t) P[t, s] for some distribution π that is positive everywhere.

        In continuous time the generator G takes the place of P.

        >>> oz.is_reversible(), walk.is_reversible(), machine.is_reversible()
        (yes, no, yes)
        """
        return self.ask("is_reversible")

    def probability(self, event: object, given: object = None, start: object = None) -> Answer:
        """The probability of an event, which maps times to a state or states.

        In discrete time a list is a path.
        `given` may lie in the future. `start` is needed unless `given` fixes the earliest time.

        >>> oz.probability({1: "R"}, given={0: "N", 2: "S"}), oz.probability(["N", "R"], start="N")
        (1/3, 1/2)
        >>> wear.probability({1: "new", 1.5: "worn"}, start="new").value
        exp(-3)
        """
        return self.ask("probability", event=event, given=given, start=start)

    def stationary_distributions(self) -> Answer:
        """One stationary distribution for each closed class. Every other is a mixture of these.

        >>> walk.stationary_distributions() == [[1, 0, 0, 0], [0, 0, 0, 1]]
        True
        """
        return self.ask("stationary_distributions")

    def long_run_mean(self, function: object = None, start: object = None) -> Answer:
        """Σ π(s) f(s), the mean of f over a long time. Several closed classes need a `start`.

        `function` has a number for each state; without it the states must be numbers.

        >>> oz.long_run_mean({"R": 10, "S": 5}), walk.long_run_mean(start=1)
        (6, 1)
        >>> machine.long_run_mean({"up": 100, "down": -20})
        70
        """
        return self.ask("long_run_mean", function=function, start=start)

    def absorption(self, *, start: object = None) -> Answer:
        """B = N R, the probability of ending in each closed class from each transient state.

        A column is named after its state, or after the tuple of its states if it has several.

        >>> walk.absorption()
           0    3
        1  2/3  1/3
        2  1/3  2/3
        """
        return self.ask("absorption", start=start)

    def absorption_time(self, *, start: object = None) -> Answer:
        """The mean time from each transient state until a closed class is entered.

        >>> walk.absorption_time()
        1  2
        2  2
        >>> wear.absorption_time()["worn"]
        1/2
        """
        return self.ask("absorption_time", start=start)

    def hitting_probability(
        self, target: object, avoid: object = None, *, start: object = None
    ) -> Answer:
        """From each state, the probability of reaching `target` before `avoid`. Time 0 counts.

        >>> oz.hitting_probability("S", avoid="N")
        R  1/2
        N  0
        S  1
        """
        return self.ask("hitting_probability", target=target, avoid=avoid, start=start)

    def hitting_time(self, target: object, *, start: object = None) -> Answer:
        """From each state, the mean time to `target`: 0 on it, ∞ where it may be missed.

        >>> oz.hitting_time("N")["R"], walk.hitting_time(3)[2], machine.hitting_time("up")["down"]
        (4, oo, 1/3)
        """
        return self.ask("hitting_time", target=target, start=start)
