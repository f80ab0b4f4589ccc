"""A chain from observed data, and how far to trust it.

`data` is a list of states, a list of such lists, text, or a simulation. Text is read as its
words; a single word is read as its characters. For panel data, `ids` has the subject of each
observation. With `missing="split"`, None or NaN ends a sequence.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from markov_exact.algebra.entries import to_float
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational, symbols_of
from markov_exact.api.chain import MarkovChain
from markov_exact.api.printable import Printable
from markov_exact.api.simulation import Simulation
from markov_exact.errors import ModelError, QuestionError, located
from markov_exact.experiments.arguments import read_integer
from markov_exact.formats.recipes import Ingredients
from markov_exact.limits import LONGEST_HISTORY
from markov_exact.models.experience import read_counts, read_sequences, state_names
from markov_exact.models.loose import read_choice
from markov_exact.models.names import Names
from markov_exact.notation.printing import show
from markov_exact.theory.estimation import NEVER_LEFT, count_transitions, most_likely

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document


def fit(
    data: object = None,
    states: object = None,
    *,
    counts: object = None,
    smoothing: object = 0,
    never_left: str | None = None,
    ids: object = None,
    missing: str = "error",
) -> MarkovChain:
    """The most likely chain: each count of a transition over the total of its row.

    Give `data`, or `counts` as a matrix. `smoothing` is added to every count, and may be a symbol.
    A state that the data never leave needs it, or `never_left`: "absorbing" or "uniform".

    >>> fit("HHTHTTH").power(1)
       H    T
    H  1/3  2/3
    T  2/3  1/3
    """
    given, found = Ingredients(), _counts(data, counts, states, ids, missing)
    with located("never_left"):
        rule = None if never_left is None else read_choice(never_left, NEVER_LEFT)
    P = most_likely(found, alpha := given.rate("smoothing", smoothing), rule)
    assume = [f"{name} > 0" for name in sorted(symbols_of(alpha))]
    return MarkovChain(**given.completed({"transitions": P, "states": P.labels, "assume": assume}))


def transition_counts(
    data: object, states: object = None, *, ids: object = None, missing: str = "error"
) -> dict[Hashable, dict[Hashable, int]]:
    """How often each state follows each other.

    >>> transition_counts(["sun", "sun", "rain"])
    {'sun': {'sun': 1, 'rain': 1}, 'rain': {'sun': 0, 'rain': 0}}
    """
    found = _counts(data, None, states, ids, missing)
    return {s: {t: int(to_float(found[s, t])) for t in found.labels} for s in found.labels}


def confidence_intervals(
    data: object = None,
    states: object = None,
    *,
    counts: object = None,
    level: object = "95%",
    ids: object = None,
    missing: str = "error",
) -> Intervals:
    """Clopper and Pearson's interval for each transition probability, taken one at a time.

    >>> low, high = confidence_intervals(counts=[[10, 0], [5, 5]])[0, 0]
    >>> round(low**10, 6), high
    (0.025, 1.0)
    """
    from markov_exact.numeric.inference import intervals

    found, x = _counts(data, counts, states, ids, missing), Ingredients().number("level", level)
    if not isinstance(x, Rational) or not 0 < x < 1:
        raise QuestionError(f"The level is {show(x)}; give one such as 0.95.", found=x)
    if any(not isinstance(n, Rational) or n.q != 1 for n in found.nonzero()):
        raise QuestionError("An interval needs counts that are integers.")
    return Intervals(found, to_float(x), intervals(found, to_float(x)))


@dataclass(frozen=True, repr=False)
class Intervals(Printable):
    """`[s, t]` is the pair of bounds for the step from s to t."""

    counts: Matrix
    level: float
    bounds: Mapping[tuple[Hashable, Hashable], tuple[float, float]]

    def __getitem__(self, step: tuple[object, object]) -> tuple[float, float]:
        states = Names("state", self.counts.labels)
        return self.bounds[states[step[0]], states[step[1]]]

    def to_data(self) -> dict[str, object]:
        states = self.counts.labels
        return {str(s): {str(t): list(self.bounds[s, t]) for t in states} for s in states}

    def document(self) -> Document:
        from markov_exact.solutions.experiments import intervals_report

        return intervals_report(self.counts, self.level, self.bounds)


def order_test(
    data: object, order: object = 1, *, ids: object = None, missing: str = "error"
) -> OrderTest:
    """The likelihood-ratio test of a chain of this order against one of the next higher order.

    Order 1 is the Markov property, and order 0 is independence. A small `p_value` rejects it.

    >>> order_test("AABB" * 20).p_value < 0.001
    True
    """
    from markov_exact.numeric.inference import likelihood_ratio

    k = read_integer("order", order, 0, most=LONGEST_HISTORY)
    return OrderTest(k, *likelihood_ratio(_sequences(data, ids, missing), k))


@dataclass(frozen=True, repr=False)
class OrderTest(Printable):
    order: int
    statistic: float
    degrees_of_freedom: int
    p_value: float
    sparse: bool  # whether so many expected counts are small that the p-value is rough

    def to_data(self) -> dict[str, object]:
        return dict(vars(self))

    def document(self) -> Document:
        from markov_exact.solutions.experiments import order_report

        return order_report(**vars(self))


def _sequences(data: object, ids: object, missing: str) -> list[list[Hashable]]:
    if isinstance(data, Simulation):
        return [path.states for path in data.paths]
    return read_sequences(data, ids, missing)


def _counts(data: object, counts: object, states: object, ids: object, missing: str) -> Matrix:
    if (data is None) == (counts is None):
        raise QuestionError("Give either the observed states or their `counts`.")
    if counts is not None:
        with located("counts"):
            return read_counts(counts, states)
    sequences = _sequences(data, ids, missing)
    if not any(len(path) > 1 for path in sequences):
        raise ModelError("The data hold no transition; give a sequence of two states or more.")
    if states is None and isinstance(data, Simulation):
        return count_transitions(sequences, data._experiment.visited)
    seen = dict.fromkeys(s for path in sequences for s in path)
    return count_transitions(sequences, state_names(states, seen))
