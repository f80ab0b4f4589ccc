"""What comes of checking an attempt."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from markov_exact.algebra.values import Place, Value
from markov_exact.formats.files import FileName
from markov_exact.marking.breaches import Breach
from markov_exact.marking.comparing import RIGHT, Finding
from markov_exact.marking.diagnosis import Mistake
from markov_exact.marking.judging import Status
from markov_exact.questions.question import Question

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document

_OTHER_KEYS = (
    "This cannot be matched with the answer. Check where each piece ends, give a tie a piece of "
    "its own, and list the actions and the value of each state."
)


class Carried(NamedTuple):
    """What a later step may take over: the student's numbers for a step, beside the true ones."""

    name: str
    true: Value
    own: Value


@dataclass(frozen=True, repr=False, eq=False)
class Verdict:
    """True if the attempt is exact or correctly rounded.

    `status` is "exact", "rounded", "wrong" or "unreadable"; an unreadable attempt is for a person
    to judge. Where working was checked, `steps` holds a verdict for each step given, in order.
    """

    question: Question
    name: str  # of the step
    status: Status
    findings: tuple[Finding, ...] = ()
    diagnoses: tuple[Mistake, ...] = ()
    breach: Breach | None = None
    reason: str = ""  # why the attempt could not be read
    follows_from: tuple[str, ...] = ()  # the student's own earlier steps, if it is right for them
    steps: Mapping[str, Verdict] = field(default_factory=dict)
    carried: Carried | None = None
    finds_keys: bool = False  # as its step does
    is_hint: bool = False

    def __bool__(self) -> bool:
        return self.status in RIGHT

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verdict):
            return NotImplemented
        return self.question == other.question and self.to_data() == other.to_data()

    @property
    def mistakes(self) -> list[str]:
        """The codes of the mistakes that reproduce the attempt, or any step of its working."""
        own = [mistake.code for mistake in self.diagnoses]
        return list(dict.fromkeys(own + [c for step in self.steps.values() for c in step.mistakes]))

    @property
    def places(self) -> list[Place]:
        """Where it is wrong: `(state,)` or `(row, column)`, and `()` for a single value."""
        return [finding.place for finding in self.findings if finding.status == "wrong"]

    @property
    def follows_through(self) -> bool:
        """Whether it is wrong, but right for the student's own earlier numbers."""
        return bool(self.follows_from)

    @property
    def first_wrong(self) -> str | None:
        """The name of the first wrong step of the working."""
        return next((name for name, step in self.steps.items() if step.status == "wrong"), None)

    @property
    def score(self) -> Fraction:
        """The share of the steps given that are right or follow through; 1 or 0 without working."""
        if not self.steps:
            return Fraction(bool(self) or self.follows_through)
        return sum((step.score for step in self.steps.values()), Fraction()) / len(self.steps)

    @property
    def message(self) -> str:
        """The verdict in a few plain sentences, without tables."""
        from markov_exact.marking.wording import summary

        return summary(self)

    def as_hint(self) -> Verdict:
        """The same verdict with the place and the kind of each slip, and no part of the answer."""
        # Which entries may be left out would show where the answer is 0.
        given = [f for f in self.findings if f.found is not None]
        reason = self.reason
        if reason and self.finds_keys:
            reason = _OTHER_KEYS
        elif any(f.found is None and f.status == "unreadable" for f in self.findings):
            reason = "Not all entries are given; add the others."
        keys = dict.fromkeys(f.place[0] for f in given if self.finds_keys and f.place)
        numbers = {key: f"#{i}" for i, key in enumerate(keys, 1)}

        def hidden(place: Place) -> Place:
            return (numbers[place[0]], *place[1:]) if numbers and place else place

        return replace(
            self,
            findings=tuple(Finding(hidden(f.place), f.status, f.found, None) for f in given),
            diagnoses=tuple(
                replace(m, places=tuple(map(hidden, m.places))) for m in self.diagnoses
            ),
            reason=reason,
            steps={name: step.as_hint() for name, step in self.steps.items()},
            is_hint=True,
        )

    def document(self) -> Document:
        from markov_exact.marking.wording import document

        return document(self)

    def to_data(self) -> dict[str, Any]:
        """JSON-ready data, with numbers as strings in SymPy's syntax."""
        from markov_exact.marking.wording import data

        return data(self)

    def latex(self, *, standalone: bool = False) -> str:
        return self.document().latex(standalone=standalone)

    def markdown(self) -> str:
        return self.document().markdown()

    def html(self, *, standalone: bool = True) -> str:
        return self.document().html(standalone=standalone)

    def save(self, path: FileName) -> None:
        """Write a .txt, .tex, .md, .html or .pdf file."""
        self.document().save(path)

    def __repr__(self) -> str:
        return str(self.document())

    def _repr_html_(self) -> str:
        return self.html(standalone=False)

    def _repr_latex_(self) -> str:
        return self.latex()

    def _mime_(self) -> tuple[str, str]:
        """For marimo."""
        return "text/html", self._repr_html_()
