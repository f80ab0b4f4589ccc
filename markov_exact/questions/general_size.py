"""Questions about a chain whose size is a symbol or infinite.

They stand outside the table, since such a chain has no list of states and no file.
"""

from __future__ import annotations

from markov_exact.models.base import require_room
from markov_exact.models.ladders import BirthDeath, Ladder, Ruin
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.question import Question


class _Row(Quantity):
    def __reduce__(self) -> tuple[object, ...]:
        return _row, (self.name,)


_QUANTITIES = {
    name: _Row(
        name, kind, title, convention, f"ladders.{name}", lambda x: x.value, f"ladders.{name}"
    )
    for name, kind, title, convention in (
        ("ruin_probability", Ruin, "Probability of ruin", "Of reaching 0 before the goal."),
        ("win_probability", Ruin, "Probability of winning", "Of never being ruined."),
        ("duration", Ruin, "Mean duration of the game", "Drawn rounds count too."),
        (
            "stationary_probability",
            BirthDeath,
            "Stationary probability",
            "The probability of one state.",
        ),
    )
}


def _row(name: str) -> Quantity:
    return _QUANTITIES[name]


def ask_in_general(model: Ladder, name: str) -> Question:
    require_room(model.domain)
    return Question(model, _row(name), {}, model.assumptions)
