"""Chains from rules whose size is a symbol or infinite, and which answer in closed form."""

from __future__ import annotations

from markov_exact.api.answer import Answer
from markov_exact.api.model import PublicModel
from markov_exact.models.base import Unlisted
from markov_exact.models.rules import building
from markov_exact.models.rules.symbolic import ends_of
from markov_exact.notation.printing import plain


class GeneralModel(PublicModel):
    """`.at(N=5)` gives the finite model. Each question here is about one state.

    A `start` is i and a `state` is n, unless it is given as a number or a formula such as N - 1.
    A `target` is such a state, a list of them, or a condition.

    >>> import markov_exact as mx
    >>> mx.from_data({"variables": {"x": "0 to N"}, "next": "min(x + 1, N)"})
    <GeneralModel on x: 0 to N>
    """

    _kind = Unlisted
    _model: building.GeneralModel

    def hitting_probability(
        self, target: object, avoid: object = None, *, start: object = None
    ) -> Answer:
        """The probability of reaching the target, before any state to avoid; time 0 counts.

        >>> from markov_exact import families
        >>> families.birth_death("N", "p", "p").hitting_probability("N", avoid=0).value
        i/N
        """
        return self.ask("hitting_probability", target=target, avoid=avoid, start=start)

    def escape_probability(self, target: object, *, start: object = None) -> Answer:
        """The probability of never reaching the target.

        >>> from markov_exact import families
        >>> families.queue("oo", 3, 1).escape_probability(0, start=2).value
        8/9
        """
        return self.ask("escape_probability", target=target, start=start)

    def hitting_time(self, target: object, *, start: object = None) -> Answer:
        """The mean time to the target: 0 on it, and infinite where it may be missed.

        >>> from markov_exact import families
        >>> families.queue("oo", 1, 3).hitting_time(0).value
        i/2
        """
        return self.ask("hitting_time", target=target, start=start)

    def stationary(self, state: object = None) -> Answer:
        """The stationary probability of a state. The answer's `conditions` say when there is one.

        >>> from markov_exact import families
        >>> families.queue("oo").stationary(0)
        (μ - λ)/μ
        for 0 < λ < μ
        """
        return self.ask("stationary", state=state)

    def mean_return_time(self, *, start: object = None) -> Answer:
        """The mean time until the chain is back; in continuous time, after leaving.

        >>> from markov_exact import families
        >>> families.ehrenfest("N").mean_return_time(start=0).value
        2**N
        """
        return self.ask("mean_return_time", start=start)

    def long_run_mean(self, function: object = None) -> Answer:
        """Σ π(x) f(x), for a formula f in the variable; by default the state itself.

        >>> from markov_exact import families
        >>> families.ehrenfest("N").long_run_mean("x^2").value
        N*(N + 1)/4
        """
        return self.ask("long_run_mean", function=function)

    def values(self, *, start: object = None) -> Answer:
        """The mean discounted total of the rules' `reward` or `cost`.

        >>> import markov_exact as mx
        >>> rules = {"variables": {"x": "0 to oo"}, "next": "x + 1", "reward": "x"}
        >>> mx.from_data(rules | {"discount": "1/2"}).values().value
        2*i + 2
        """
        return self.ask("values", start=start)

    def discounted_value(
        self, rate: object, function: object = None, *, start: object = None
    ) -> Answer:
        """In continuous time, E ∫ exp(-αt) f(X(t)) dt at the `rate` α; by default f is the state.

        >>> from markov_exact import families
        >>> families.queue("oo", 2, 3).discounted_value(2, start=0).value
        1/4
        """
        return self.ask("discounted_value", rate=rate, function=function, start=start)

    def recurrence(self) -> Answer:
        """Whether the chain is "transient", "null recurrent" or "positive recurrent", by cases.

        >>> from markov_exact import families
        >>> families.queue("oo", 1, 1).recurrence()
        null recurrent
        """
        return self.ask("recurrence")

    def _asked_of(self, guess: str) -> str | None:
        advice = super()._asked_of(guess)
        return advice and f"{advice} It needs a list of the states. {self._model.how_to_list()}"

    def __repr__(self) -> str:
        ranges = (f"{name}: {x.text}" for name, x in self._model.book.variables.items())
        return f"<{type(self).__name__} on {', '.join(ranges)}>"


class GamblersRuin(GeneralModel):
    """The game's own questions. `start` is the first fortune: i, unless it is given."""

    def _goal(self) -> list[str]:
        goal = ends_of(self._model.book)[2]
        return [] if goal is None else [plain(goal)]

    def ruin_probability(self, start: object = None) -> Answer:
        """The probability of reaching 0 before the goal.

        >>> from markov_exact import families
        >>> families.gamblers_ruin("oo").ruin_probability()
        ((1 - p)/p)^i if p > 1/2; 1 if p ≤ 1/2
        for i ≥ 0, 0 < p < 1
        """
        return self.hitting_probability(0, start=start)

    def win_probability(self, start: object = None) -> Answer:
        """The probability of reaching the goal; or, if that is infinite, of playing for ever.

        >>> from markov_exact import families
        >>> families.gamblers_ruin("N", p="1/2").win_probability().value
        i/N
        """
        if goal := self._goal():
            return self.hitting_probability(goal, start=start)
        return self.escape_probability(0, start=start)

    def duration(self, start: object = None) -> Answer:
        """The mean number of rounds, drawn ones included.

        >>> from markov_exact import families
        >>> families.gamblers_ruin("a + b", p="1/2").duration(start="a").value
        a*b
        """
        return self.hitting_time([0, *self._goal()], start=start)


def public_class(model: building.GeneralModel) -> type[GeneralModel]:
    return GamblersRuin if model.book.rules.family == "gamblers_ruin" else GeneralModel
