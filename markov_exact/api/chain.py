"""Discrete-time chains. The examples use `oz` and `walk`, which the class docstring defines."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, cast

from markov_exact.api.answer import Answer
from markov_exact.api.any_chain import AnyChain
from markov_exact.api.model import public
from markov_exact.models import base, chains

if TYPE_CHECKING:
    import sympy


class MarkovChain(AnyChain):
    """A finite chain, where P[s, t] is the probability of a step from s to t.

    `transitions` is a list of rows, a mapping, a NumPy array or a SymPy matrix. Further keywords
    are those of a model file: `assume`, `let`, `orientation`, `normalize`.

    >>> oz = MarkovChain([[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]], ["R", "N", "S"])
    >>> walk = MarkovChain([[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 0, 1]])
    >>> walk.states
    (0, 1, 2, 3)
    """

    _kind: ClassVar[type[base.Model]] = chains.Chain

    def __init__(self, transitions: object, states: object = None, **options: object) -> None:
        super().__init__(transitions=transitions, states=states, **options)

    @property
    def P(self) -> sympy.ImmutableMatrix:
        """The transition matrix in SymPy, in the order of `states`.

        >>> (oz.P**2)[0, 2]
        3/8
        """
        return self._in_sympy(getattr(self._model, "chain", self._model).as_a(chains.Chain).P)

    def transition_matrix(self, *, start: object = None, state: object = None) -> Answer:
        """P as an answer, with its solution and check, for an exercise that tells a story.

        >>> oz.transition_matrix(start="N") == ["1/2", 0, "1/2"]
        True
        """
        return self.ask("transition_matrix", start=start, state=state)

    # Structure

    def period(self, state: object = None) -> Answer:
        """The gcd of the lengths of the paths back to a state; an irreducible chain needs none.

        >>> oz.period(), walk.period(1)
        (1, 2)
        """
        return self.ask("period", state=state)

    def cyclic_classes(self, state: object = None) -> Answer:
        """The parts of a class, in the order of their visits; an irreducible chain needs no state.

        >>> walk.cyclic_classes(1)
        {1}, {2}
        """
        return self.ask("cyclic_classes", state=state)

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

    def power(self, steps: object, *, start: object = None, state: object = None) -> Answer:
        """Pⁿ: the probability of being in the column's state, n steps after the row's.

        A symbol for `steps` gives a closed form, which holds from n = 0 (with 0⁰ = 1).

        >>> oz.power(2)["R", "S"], oz.power("n")["N", "N"]
        (3/8, 4*(-1/4)**n/5 + 1/5)
        """
        return self.ask("power", steps=steps, start=start, state=state)

    def distribution(self, start: object, steps: object, *, state: object = None) -> Answer:
        """The distribution at time `steps`, from a `start` that is a state or a distribution.

        >>> oz.distribution("N", 2)
        R  3/8
        N  1/4
        S  3/8
        >>> oz.distribution("N", "n")
        R  2/5 - (2/5)(-1/4)ⁿ
        N  1/5 + (4/5)(-1/4)ⁿ
        S  2/5 - (2/5)(-1/4)ⁿ
        for n ≥ 0
        """
        return self.ask("distribution", start=start, steps=steps, state=state)

    def mean(self, start: object, steps: object, function: object = None) -> Answer:
        """E f(Xₙ). `function` has a number for each state; without it the states must be numbers.

        >>> walk.mean(1, 5), oz.mean("N", 2, {"R": 8})
        (1, 3)
        """
        return self.ask("mean", start=start, steps=steps, function=function)

    def variance(self, start: object, steps: object, function: object = None) -> Answer:
        """Var f(Xₙ), for a `function` as in `mean`.

        >>> walk.variance(1, 1)
        1
        """
        return self.ask("variance", start=start, steps=steps, function=function)

    def covariance(
        self, start: object, steps: object, lag: object, function: object = None
    ) -> Answer:
        """Cov(f(Xₙ), f(Xₙ₊ₖ)) for n `steps` and a `lag` of k. One of the two may be a symbol.

        >>> oz.covariance([0.4, 0.2, 0.4], 0, "k", {"N": 1})
        (4/25)(-1/4)ᵏ
        for k ≥ 0
        """
        return self.ask("covariance", start=start, steps=steps, lag=lag, function=function)

    # The long run

    def stationary(self, *, state: object = None) -> Answer:
        """The distribution π with π P = π. It is an error if there are several.

        Its `cross_check()` sets three float methods side by side.

        >>> oz.stationary()
        R  2/5
        N  1/5
        S  2/5
        """
        return self.ask("stationary", state=state)

    def limit(self, start: object = None, *, state: object = None) -> Answer:
        """The limit of Pⁿ, or of the distribution from `start`.

        It is an error if the chain keeps cycling.

        >>> walk.limit(1) == ["2/3", 0, 0, "1/3"]
        True
        """
        return self.ask("limit", start=start, state=state)

    def time_average(self, start: object = None, *, state: object = None) -> Answer:
        """The long-run mean share of time in each state, which exists for periodic chains too.

        >>> MarkovChain([[0, 1], [1, 0]]).time_average(0)
        0  1/2
        1  1/2
        """
        return self.ask("time_average", start=start, state=state)

    # Absorption and hitting

    def fundamental(self, *, start: object = None, state: object = None) -> Answer:
        """N = (I - Q)⁻¹, the mean visits to each transient state from each. Time 0 counts.

        >>> walk.fundamental()
           1    2
        1  4/3  2/3
        2  2/3  4/3
        """
        return self.ask("fundamental", start=start, state=state)

    def absorption_time_variance(self, *, start: object = None) -> Answer:
        """The variance of the number of steps until a closed class is entered.

        >>> walk.absorption_time_variance()[1]
        2
        """
        return self.ask("absorption_time_variance", start=start)

    def hitting_time_variance(self, target: object, *, start: object = None) -> Answer:
        """From each state, the variance of the steps to `target`; ∞ where it may be missed.

        >>> oz.hitting_time_variance("N")["R"]
        12
        """
        return self.ask("hitting_time_variance", target=target, start=start)

    def hitting_time_distribution(
        self, target: object, steps: object, *, start: object = None
    ) -> Answer:
        """From each state, the probability of first being in `target` at time `steps`, from 0 on.

        >>> oz.hitting_time_distribution("N", 2)["R"]
        3/16
        """
        return self.ask("hitting_time_distribution", target=target, steps=steps, start=start)

    def hitting_time_generating_function(
        self, target: object, variable: object = None, *, start: object = None
    ) -> Answer:
        """From each state, Σ P(T = n) zⁿ for the hitting time T. The `variable` is z unless given.

        >>> oz.hitting_time_generating_function("N")["R"]
        z/(4 - 3*z)
        """
        return self.ask(
            "hitting_time_generating_function", target=target, variable=variable, start=start
        )

    def conditional_hitting_time(
        self, target: object, avoid: object = None, *, start: object = None
    ) -> Answer:
        """The mean steps to `target`, given that it comes before `avoid`, from wherever it can.

        With an absorbing state as the target, this is the time to absorption given where it ends.

        >>> walk.conditional_hitting_time(3)
        1  8/3
        2  5/3
        3  0
        """
        return self.ask("conditional_hitting_time", target=target, avoid=avoid, start=start)

    def expected_visits(
        self, target: object = None, *, start: object = None, state: object = None
    ) -> Answer:
        """The mean visits to each state from each, before `target` or else for ever. Time 0 counts.

        >>> oz.expected_visits("N")["R", "S"], walk.expected_visits()[1, 0]
        (4/3, oo)
        """
        return self.ask("expected_visits", target=target, start=start, state=state)

    # Passage and return

    def mean_first_passage(self, *, start: object = None, state: object = None) -> Answer:
        """The mean steps from the row's state to the column's: 0 on the diagonal, ∞ if it may miss.

        >>> oz.mean_first_passage()
           R     N  S
        R  0     4  10/3
        N  8/3   0  8/3
        S  10/3  4  0
        """
        return self.ask("mean_first_passage", start=start, state=state)

    def commute_times(self, *, start: object = None, state: object = None) -> Answer:
        """The mean number of steps from one state to another and back.

        >>> oz.commute_times()["R", "N"]
        20/3
        """
        return self.ask("commute_times", start=start, state=state)

    def mean_return_time(self, *, start: object = None) -> Answer:
        """The mean steps, at least one, until the chain is back: 1/π(s), or ∞ if s is transient.

        >>> oz.mean_return_time()["N"]
        5
        """
        return self.ask("mean_return_time", start=start)

    def return_probability(self, *, start: object = None) -> Answer:
        """The probability of ever being back in each state, after one step or more.

        >>> walk.return_probability() == [1, "1/4", "1/4", 1]
        True
        """
        return self.ask("return_probability", start=start)

    def ergodic_fundamental(self) -> Answer:
        """Z = (I - P + 1π)⁻¹, for a chain with one closed class. Each row adds up to 1.

        >>> oz.ergodic_fundamental()["N", "N"]
        21/25
        """
        return self.ask("ergodic_fundamental")

    def kemeny(self) -> Answer:
        """The mean steps to a state drawn from π, which is trace(Z) - 1. The start takes 0 steps.

        >>> oz.kemeny()
        32/15
        """
        return self.ask("kemeny")

    # Convergence

    def characteristic_polynomial(self, variable: object = None) -> Answer:
        """det(xI - P). The `variable` is x unless given.

        >>> oz.characteristic_polynomial() == "(x - 1)(x^2 - 1/16)"
        True
        """
        return self.ask("characteristic_polynomial", variable=variable)

    def eigenvalues(self) -> Answer:
        """With repeats, by falling real part where that is settled. Complex ones have two parts.

        >>> oz.eigenvalues()
        1, 1/4, -1/4
        """
        return self.ask("eigenvalues")

    def spectral_gap(self, absolute: object = None) -> Answer:
        """1 less the second largest modulus of an eigenvalue; with `absolute=False`, real part.

        >>> oz.spectral_gap()
        3/4
        """
        return self.ask("spectral_gap", absolute=absolute)

    def total_variation(self, steps: object, start: object = None) -> Answer:
        """½ Σ |P(Xₙ = s) - π(s)| for each n up to `steps`, from `start` or else the worst state.

        >>> oz.total_variation(2, start="N")
        step 0  4/5
        step 1  1/5
        step 2  1/20
        """
        return self.ask("total_variation", steps=steps, start=start)

    def mixing_time(self, epsilon: object = None, start: object = None) -> Answer:
        """The first step at which `total_variation` is at most `epsilon`, by default 1/4.

        >>> oz.mixing_time(), oz.mixing_time(0.01)
        (1, 4)
        """
        return self.ask("mixing_time", epsilon=epsilon, start=start)

    def dobrushin(self) -> Answer:
        """The largest total-variation distance between two rows. Each step shrinks distances so.

        >>> oz.dobrushin()
        1/4
        """
        return self.ask("dobrushin")

    def entropy_rate(self, base: object = None) -> Answer:
        """-Σ π(s) P[s, t] log P[s, t], in bits; `base="e"` gives nats.

        >>> oz.entropy_rate()
        7/5
        """
        return self.ask("entropy_rate", base=base)

    def quasi_stationary(self, *, state: object = None) -> Answer:
        """The distribution on the transient states that a step keeps, given no absorption.

        >>> walk.quasi_stationary()
        1  1/2
        2  1/2
        """
        return self.ask("quasi_stationary", state=state)

    # New chains

    def reversed(self) -> MarkovChain:
        """The stationary chain watched backwards in time. No state may be transient.

        >>> MarkovChain([[0, 1, 0], [0, 0, 1], [1, 0, 0]]).reversed().power(1)[0, 2]
        1
        """
        return self._transformed("time_reversal")

    def lazy(self, holding: object = "1/2") -> MarkovChain:
        """The chain that stays put with probability `holding`, and else steps as this one does.

        >>> oz.lazy().eigenvalues()
        1, 5/8, 3/8
        """
        return self._transformed("lazy", holding)

    def is_lumpable(self, partition: object) -> Answer:
        """Whether the blocks form a Markov chain from every start. Unlisted states stay alone.

        >>> oz.is_lumpable([["R", "S"]]), oz.is_lumpable([["R", "N"]])
        (yes, no)
        """
        return self.ask("is_lumpable", partition=partition)

    def lumped(self, partition: object) -> MarkovChain:
        """The chain of the blocks, which are in a list or by name. Unlisted states stay alone.

        >>> oz.lumped({"Bad": ["R", "S"]}).stationary()
        Bad  4/5
        N    1/5
        """
        return self._transformed("lumped", partition)

    def censored(self, states: object) -> MarkovChain:
        """The chain watched only while it is in `states`.

        >>> oz.censored(["R", "S"]).power(1)["R", "S"]
        3/8
        """
        return self._transformed("censored", states)

    def with_absorbing(self, states: object) -> MarkovChain:
        """The chain that stops for good in any of `states`.

        >>> oz.with_absorbing("N").absorption_time()["R"]
        4
        """
        return self._transformed("with_absorbing", states)

    def lagged(self, order: object = 2) -> MarkovChain:
        """The chain of the last `order` states, as tuples with the oldest first.

        >>> oz.lagged().stationary()["N", "R"]
        1/10
        """
        return self._transformed("lagged", order)

    @staticmethod
    def from_histories(conditional: Mapping[Any, object], assume: object = None) -> MarkovChain:
        """The chain of a higher-order process, from the next state's distribution by history.

        A history is a tuple, or text with spaces, and has the oldest state first.

        >>> rows = {"a a": {"b": 1}, "a b": {"a": 0.5, "b": 0.5}, "b a": {"a": 1}, "b b": {"a": 1}}
        >>> MarkovChain.from_histories(rows).stationary()["b", "b"]
        1/7
        """
        from markov_exact.topics.new_chains.asking import from_histories

        return cast(MarkovChain, public(from_histories(conditional, assume)))

    def _transformed(self, transform: str, argument: object = None) -> MarkovChain:
        from markov_exact.topics.new_chains.asking import transformed

        return cast(MarkovChain, public(transformed(self._model, transform, argument)))
