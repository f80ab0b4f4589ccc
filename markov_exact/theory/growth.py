"""Refusing, early, an iteration whose fractions would grow out of reach."""

from __future__ import annotations

from collections.abc import Iterable

from markov_exact.algebra.limits import bits, too_large
from markov_exact.algebra.scalars import Formula, Scalar

# A fraction of b bits counts as b^1.5, for its gcds. The most is about ten seconds of work.
MOST_WORK = 5e10
TRIAL_WORK = MOST_WORK / 100  # what is done before the rest is foretold
WORK_ON_ANY_NUMBER = 10_000
WORK_ON_A_BIT_OF_A_FORMULA = 30


class Budget:
    """For `count` steps, whose fractions lengthen steadily and each take `effort` gcds."""

    def __init__(self, count: int, unit: str, effort: int = 1) -> None:
        self.count, self.unit, self.effort, self.done = count, unit, effort, 0
        self.growing = self.steady = 0.0

    def spend(self, numbers: Iterable[Scalar]) -> None:
        """Note the numbers that one step made."""
        self.done += 1
        for x in numbers:
            self.steady += WORK_ON_ANY_NUMBER
            if isinstance(x, Formula):
                self.growing += WORK_ON_A_BIT_OF_A_FORMULA * (bits(x.num) + bits(x.den))
            else:
                self.growing += self.effort * bits(x) ** 1.5
        factor = self.count / self.done
        is_worth_stopping = self.growing + self.steady > TRIAL_WORK and factor > 2
        if is_worth_stopping and self.growing * factor**2.5 + self.steady * factor > MOST_WORK:
            raise too_large(f"The fractions of {self.count} {self.unit}", "ask for fewer")
