"""Learning from experience: simulated in floats, or replayed from a list in exact fractions.

The four simulated methods share these arguments:

- `alpha`, the step size: a number, or a formula in n, the number of that entry's update;
- `start`, of each episode: by default any state that is not terminal, uniformly;
- `steps`, after which an episode is cut short. That biases no estimate;
- `initial`, the first estimate of every entry, and `seed`.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

from markov_exact.api.answer import Answer
from markov_exact.api.model import PublicModel, from_data
from markov_exact.api.printable import Printable
from markov_exact.api.simulation import Simulation
from markov_exact.errors import QuestionError
from markov_exact.experiments import replaying
from markov_exact.experiments.arguments import read_integer
from markov_exact.experiments.methods import (
    EVERY_VISIT,
    METHODS,
    MONTE_CARLO,
    Q_LEARNING,
    SARSA,
    TD,
    Method,
)
from markov_exact.formats.recipes import Ingredients
from markov_exact.models.experience import Transition, read_episodes, state_names
from markov_exact.models.loose import read_choice, read_fields
from markov_exact.models.outcomes import END
from markov_exact.models.reader import Reader
from markov_exact.theory.estimation import empirical_process

if TYPE_CHECKING:
    import sympy

    from markov_exact.experiments.training import Training
    from markov_exact.marking import Verdict
    from markov_exact.plots.canvas import Plot
    from markov_exact.solutions.document import Document

__all__ = ["estimate", "monte_carlo", "q_learning", "replay", "sarsa", "td"]
FALLING = "10/(n + 9)"  # slower than 1/n, which takes very long to forget the first estimates


def monte_carlo(
    model: PublicModel,
    policy: object = None,
    *,
    episodes: object = 1000,
    alpha: object = "1/n",
    every_visit: bool = False,
    start: object = None,
    steps: object = 100,
    initial: object = 0,
    seed: object = None,
) -> Learnt:
    """Estimate V by the mean return after the first visit to each state, or after every visit."""
    method = EVERY_VISIT if every_visit else MONTE_CARLO
    return _trained(model, method, episodes, alpha, start, steps, initial, seed, policy=policy)


def td(
    model: PublicModel,
    policy: object = None,
    *,
    episodes: object = 1000,
    alpha: object = FALLING,
    start: object = None,
    steps: object = 100,
    initial: object = 0,
    seed: object = None,
) -> Learnt:
    """Estimate V by TD(0): V(s) moves towards r + γ V(s′)."""
    return _trained(model, TD, episodes, alpha, start, steps, initial, seed, policy=policy)


def sarsa(
    model: PublicModel,
    *,
    episodes: object = 1000,
    alpha: object = FALLING,
    epsilon: object = "1/10",
    start: object = None,
    steps: object = 100,
    initial: object = 0,
    seed: object = None,
) -> Learnt:
    """Act ε-greedily, and move Q(s, a) towards r + γ Q(s′, a′). `epsilon` may fall with episode n.

    It tends to the Q-values of the best ε-greedy policy, and is compared with those at the last ε.
    """
    return _trained(model, SARSA, episodes, alpha, start, steps, initial, seed, epsilon=epsilon)


def q_learning(
    model: PublicModel,
    *,
    episodes: object = 1000,
    alpha: object = FALLING,
    epsilon: object = "1/10",
    start: object = None,
    steps: object = 100,
    initial: object = 0,
    seed: object = None,
) -> Learnt:
    """Act ε-greedily, and move Q(s, a) towards r + γ max Q(s′, ·). It tends to the optimal Q."""
    return _trained(
        model, Q_LEARNING, episodes, alpha, start, steps, initial, seed, epsilon=epsilon
    )


def _trained(model: PublicModel, method: Method, *settings: object, **named: object) -> Learnt:
    from markov_exact.experiments.training import training

    return Learnt(training(model._model, method, *settings, **named))


class Learnt(Printable):
    """Estimates in floats. States that are terminal, or that no episode can reach, are left out."""

    def __init__(self, training: Training) -> None:
        self._training = training
        self.seed = training.seed
        self.exact = Answer(training.exact)
        self.errors = training.errors  # the root-mean-square error, by the number of episodes

    @property
    def values(self) -> dict[Hashable, float]:
        """V; or, where Q was learnt, the best Q of each state."""
        learner = self._training.learner
        return {s: learner.best(row.values()) for s, row in learner.estimates.items()}

    @property
    def q_values(self) -> dict[Hashable, dict[Hashable, float]]:
        _require_actions(self._training)
        return self._training.learner.estimates

    @property
    def policy(self) -> dict[Hashable, Hashable]:
        """The first greedy action of each state."""
        best = self.values
        return {s: next(a for a in row if row[a] == best[s]) for s, row in self.q_values.items()}

    def plot(self) -> Plot:
        """A Matplotlib figure: the error by episode, and the estimates against the exact answer."""
        from markov_exact.plots.experiments import learning_figure

        return learning_figure(self._training)

    def document(self) -> Document:
        from markov_exact.solutions.experiments import learning_report

        return learning_report(self._training)


def replay(
    method: str,
    transitions: object,
    *,
    discount: object,
    alpha: object = None,
    initial: object = 0,
    actions: object = None,
    terminal: object = None,
    **options: object,
) -> Replayed:
    """Apply "td", "sarsa", "q_learning", "monte_carlo" or "every_visit" to given transitions.

    A transition is (state, reward, next state) or (state, action, reward, next state); SARSA's
    may end with the next action. Give a list of them, or a list for each episode. Any number may
    be a symbol. Every action that occurs is open in every state, unless `actions` says otherwise.

    >>> replay("td", [("A", 2, "B"), ("B", 4, "A")], discount=1, alpha="1/2").values
    {'A': 1, 'B': 5/2}
    """
    given = Reader.under(read_fields(options, ("assume", "let")))
    chosen = METHODS[read_choice(str(method).replace("-", "_"), tuple(METHODS), "method")]
    episodes, ends = _episodes(given, transitions)
    if isinstance(transitions, Simulation):
        run = transitions._experiment
        if chosen == Q_LEARNING and run.payment == "cost":
            raise QuestionError("A replay maximises; write the model's costs as negative rewards.")
        actions = run.choices if actions is None else actions
    settings = {"discount": discount, "alpha": alpha, "initial": initial, "actions": actions}
    terminal = ends if terminal is None else terminal
    return Replayed(replaying.replay(given, chosen, episodes, terminal=terminal, **settings))


class Replayed(Printable):
    """Exact estimates as SymPy expressions. It prints as a table with a row for each update."""

    def __init__(self, work: replaying.Replay) -> None:
        self._work = work

    def _estimates(self) -> dict[Hashable, dict[Hashable, sympy.Expr]]:
        from markov_exact.algebra.sympy_bridge import to_sympy

        own, domain = self._work.assumptions.own_symbols(), self._work.domain
        return {
            s: {a: to_sympy(x, own, domain) for a, x in row.items()}
            for s, row in self._work.estimates.items()
        }

    @property
    def values(self) -> dict[Hashable, sympy.Expr]:
        if self._work.method.learns_actions:
            raise QuestionError("This method learns Q, not V; use `.q_values`.")
        return {s: row[None] for s, row in self._estimates().items()}

    @property
    def q_values(self) -> dict[Hashable, dict[Hashable, sympy.Expr]]:
        _require_actions(self._work)
        return self._estimates()

    def document(self) -> Document:
        """Each update with its target, as it prints."""
        from markov_exact.solutions.updates import worked_updates

        return worked_updates(self._work)

    explain = document

    def check(
        self,
        attempt: object = None,
        *,
        working: Mapping[str, object] | str | None = None,
        entry: object = None,
        digits: int | None = None,
        hint: bool = False,
    ) -> Verdict:
        """The verdict on the last estimates, or on a page with the updates in turn.

        >>> td = replay("td", [("A", 2, "B"), ("B", 4, "A")], discount=1, alpha="1/2")
        >>> td.check("V(A) = 0 + (2 + 0 - 0)/2 = 1\\nV(B) = 0 + (4 + 0 - 0)/2 = 2").first_false_line
        2
        """
        from markov_exact.marking import Marker
        from markov_exact.topics.learning.mistakes import as_result

        marker = Marker(as_result(self._work), digits=digits, entry=entry)
        return marker.check(attempt, working=working, hint=hint)


def estimate(
    transitions: object, *, discount: object, terminal: object = None, **options: object
) -> Any:
    """The process whose probabilities are the observed frequencies, and rewards the observed means.

    `transitions` are as for `replay`, or a simulation, or a mapping from each to its count.
    An action that was never tried in a state is not feasible there. To plan, ask the result.

    >>> seen = {("A", "go", 0, "A"): 1, ("A", "go", 6, "B"): 2}
    >>> estimate(seen, discount=1, terminal="B").values("go")["A"]
    6
    """
    given, counts = Ingredients(), transitions if isinstance(transitions, Mapping) else None
    episodes, ends = _episodes(given, transitions if counts is None else list(counts))
    steps = [step for episode in episodes for step in episode]
    times = [read_integer("count", n, 0) for n in counts.values()] if counts else [1] * len(steps)
    if isinstance(transitions, Simulation):
        states = transitions._experiment.visited
    else:
        visited = dict.fromkeys(s for step in steps for s in (step.state, step.next_state))
        states = state_names(None, (END if s is None else s for s in visited))
    stops = (
        ends or [] if terminal is None else replaying.terminal_states(terminal, states, episodes)
    )
    data = empirical_process(zip(steps, times, strict=True), states.labels, stops)
    if isinstance(transitions, Simulation) and transitions._experiment.payment == "cost":
        data["costs"] = data.pop("rewards")
    return from_data(given.completed({**data, "discount": discount, **options}))


def _episodes(given: Reader, data: object) -> tuple[list[list[Transition]], list[Hashable] | None]:
    """The episodes, and the terminal states among them if the data know those."""
    if isinstance(data, Simulation):
        return data._experiment.episodes()
    return read_episodes(given, data), None


def _require_actions(work: Training | replaying.Replay) -> None:
    if not work.method.learns_actions:
        raise QuestionError("This method learns V, not Q; use `.values`.")
