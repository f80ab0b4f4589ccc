"""Average reward: the gain g = P* r and the bias h, for periodic and multichain models too."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from markov_exact.algebra.linear import extend, harmonic
from markov_exact.algebra.matrices import Vector
from markov_exact.models.chains import Chain
from markov_exact.models.processes import Policy, Process
from markov_exact.theory.classes import Classification, classify
from markov_exact.theory.policies import Induced, with_policy
from markov_exact.topics.evaluation.theory import class_bias
from markov_exact.topics.stationary.theory import class_distribution


@dataclass(frozen=True)
class Average:
    """The total of n steps is about n g + h. The discount plays no part."""

    classification: Classification
    r: Vector
    distributions: list[Vector]  # of the closed classes, each on its members
    g: Vector
    induced: Induced | None = None  # where the chain is that of a policy

    @cached_property
    def h(self) -> Vector:
        """The bias: g + h = r + P h, with stationary mean 0 in each closed class."""
        return self._centred(self.r - self.g)

    @cached_property
    def w(self) -> Vector:
        """h + w = P w. It tells apart loops that the gain and the bias leave tied."""
        return self._centred(-self.h)

    def _centred(self, excess: Vector) -> Vector:
        P = self.classification.chain.P
        closed = {s: x for pi in self.distributions for s, x in class_bias(P, excess, pi).items()}
        return extend(P, excess, closed)


def average(chain: Chain, r: Vector) -> Average:
    """A closed class earns its stationary mean; a transient state mixes those, as g = P g."""
    found = classify(chain)
    distributions = [class_distribution(chain.P, members) for members in found.closed]
    closed = {s: gain for pi in distributions for gain in [r.dot(pi)] for s in pi}
    if len(gains := set(closed.values())) == 1:
        return Average(found, r, distributions, Vector.constant(chain.states, gains.pop()))
    return Average(found, r, distributions, harmonic(chain.P, closed))


def process_average(model: Process, policy: Policy | None = None) -> Average:
    process, induced = with_policy(model, policy)
    return replace(average(process.chain, process.r), induced=induced)
