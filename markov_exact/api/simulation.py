"""Seeded simulation, set beside the exact distribution."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from markov_exact.api.model import PublicModel
from markov_exact.api.printable import Printable
from markov_exact.errors import QuestionError

if TYPE_CHECKING:
    from markov_exact.experiments.runs import Experiment
    from markov_exact.numeric.simulation import Path
    from markov_exact.plots.canvas import Plot
    from markov_exact.solutions.document import Document


def simulate(
    model: PublicModel,
    start: object = None,
    steps: object = None,
    *,
    time: object = None,
    policy: object = None,
    runs: object = 1,
    seed: object = None,
) -> Simulation:
    """Random runs from `start`, for a number of `steps` or, in continuous time, for a `time`.

    Without either, a run goes on until it is absorbed. An episode with rewards always stops
    there. A seed gives the same runs on every machine.

    >>> import markov_exact as mx
    >>> simulate(mx.MarkovChain([[0, 1], [1, 0]], ["tick", "tock"]), "tick", 3).states
    ['tick', 'tock', 'tick', 'tock']
    """
    from markov_exact.experiments.runs import run

    return Simulation(run(model._model, start, steps, time, policy, runs, seed))


class Simulation(Printable):
    """Runs of a model. `fit` and `learning` take them as data."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment

    @property
    def seed(self) -> int:
        """The seed that was given, or else the one that was drawn."""
        return self._experiment.seed

    @property
    def paths(self) -> list[Path]:
        """Each has `states`, and where they apply `actions`, `rewards`, `times`, `observations`."""
        return self._experiment.paths

    @property
    def states(self) -> list[Hashable]:
        """The states of a single run, from time 0."""
        if len(self.paths) > 1:
            raise QuestionError(f"There are {len(self.paths)} runs; use `.paths[0].states`.")
        return self.paths[0].states

    @property
    def frequencies(self) -> dict[Hashable, float]:
        """The share of the runs that end in each state.

        For a single run that keeps moving in a closed class, the share of its time in each.
        """
        return self._experiment.frequencies

    @property
    def returns(self) -> list[float]:
        """The discounted sum of each run's rewards. The first reward is undiscounted."""
        return self._experiment.returns

    def to_data(self) -> dict[str, Any]:
        """JSON-ready: the seed and the paths, with names as text."""
        paths = [
            {
                key: items if key in ("rewards", "times") else list(map(str, items))
                for key, items in vars(path).items()
                if items
            }
            for path in self.paths
        ]
        return {"seed": self.seed, "paths": paths}

    def plot(self) -> Plot:
        """A Matplotlib figure: the first runs, and the frequencies beside the exact ones."""
        from markov_exact.plots.experiments import simulation_figure

        return simulation_figure(self._experiment)

    def document(self) -> Document:
        from markov_exact.solutions.experiments import simulation_report

        return simulation_report(self._experiment)
