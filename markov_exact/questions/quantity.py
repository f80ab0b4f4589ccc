"""A quantity, and each of its arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.values import Value
from markov_exact.models.base import Model
from markov_exact.models.chains import Chain
from markov_exact.models.reader import Reader
from markov_exact.questions.on_demand import OnDemand
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.marking import parts
    from markov_exact.marking.steps import Step
    from markov_exact.plots.canvas import Plot
    from markov_exact.plots.request import Request
    from markov_exact.questions.equations import System
    from markov_exact.questions.question import Question, Result
    from markov_exact.solutions.blocks import Steps
    from markov_exact.solutions.lesson import Lesson
else:
    parts = OnDemand("markov_exact.marking.parts")

Record = TypeVar("Record")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Parameter:
    """An argument of a quantity. `read` must also accept what it returns, and check it again."""

    name: str
    help: str
    read: Callable[[Reader, Any, Any], Any]  # (reader, model, what the user gave)
    conditions: Callable[[Any], Iterable[Condition]] = lambda _: ()  # on its symbols
    required: bool = True
    default: object = None
    is_count: bool = False  # its symbols stand for 0, 1, 2, ...
    reach: int = 1  # so many times further out lies the last of their sample values
    varied: bool = False  # it has the `name` of a symbol that runs over its range, unsampled

    def optional(self, default: object = None) -> Parameter:
        return replace(self, required=False, default=default)


@dataclass(frozen=True, kw_only=True, eq=False)
class Quantity(Generic[Record]):
    """All that the engines know of one question. A name has one for each kind of model.

    `exact` makes a record of its working, which the answer, the solution, the marking and the
    picture all read, so they cannot drift apart.
    """

    name: str
    known_as: str = ""  # in books and other libraries, so that an error can put such a name right
    kind: type[Model]
    title: str
    convention: str
    parameters: tuple[Parameter, ...] = ()
    asks: Callable[..., Question] | None = None  # where its question is of a class of its own

    exact: Callable[..., Record]  # of the model and the arguments
    value: Callable[[Record], Value]
    equations: Callable[..., System] | None = None  # of the model and the arguments, unsolved
    floats: Callable[..., object]  # of the model and the arguments, by another route
    confirms: bool = False  # floats cannot find ties, so they are given the answer as `claimed`
    explain: Callable[[Lesson[Record]], Steps]
    methods: tuple[str, ...] = ()  # the routes that `explain` offers
    steps: Callable[[Result[Record]], Iterable[Step]] | None = None  # by hand, with their slips
    plot: Callable[[Request[Record]], Plot | None] | None = None  # else by the answer's shape

    entries: Entries | None = None  # so that one of them can be asked for
    measure: str = ""  # what the entries are, for the axis of a plot
    rows: str | None = None  # what the rows are, if not states
    numbers_rows: bool = False  # they print as `step 3`, since a bare 3 might be a state
    words: tuple[str, ...] = ()  # that the answer may be, beside states and actions
    descending: bool = False  # a list in falling order, as far as the symbols settle that
    may_be_infinite: bool = False  # so a form must not give away whether an entry is
    actions_behind: Callable[[Question], Value] | None = None  # those that earn these values
    values_behind: Callable[[Question], Value] | None = None  # those that make these actions best
    is_the_model: bool = False  # so its solution starts from the rules, and not from the matrix
    ignores_discount: bool = False  # so the discount's range is no condition of the answer

    in_report: bool = False  # part of "everything that applies"
    is_square: bool = False  # it has an entry for each pair of states, so a report may leave it out
    if_several: Quantity[Any] | None = None  # what a report gives where the answer is not unique

    whole: Quantity[Record] | None = None  # set on the copy that `in_part` makes

    @cached_property
    def in_part(self) -> Quantity[Record]:
        """The quantity where only a part is asked for: one more step, and the plain picture."""
        return replace(self, steps=parts.steps, plot=None, whole=self)

    def also(
        self,
        kind: Callable[[], type],
        *,
        exact: Callable[..., object],
        explain: Callable[[Lesson[Other]], Steps],
        steps: Callable[[Result[Other]], Iterable[Step]] = lambda _: (),
        plot: Callable[[Request[Other]], Plot | None] | None = None,
        value: Callable[[Other], Value] | None = None,
    ) -> Quantity[Any]:
        """The quantity where `exact` may give another kind of record, which has these parts.

        `kind` gives that class only when called, so that the table loads without its theory.
        """

        def either(own: Any, other: Any, record: Callable[[Any], object]) -> Any:
            def part(x: object) -> object:
                chosen = other if isinstance(record(x), kind()) else own
                return chosen and chosen(x)

            return part

        return replace(
            cast(Quantity[Any], self),
            exact=exact,
            value=either(self.value, value or self.value, lambda record: record),
            explain=either(self.explain, explain, attrgetter("record")),
            steps=either(self.steps, steps, attrgetter("record")),
            plot=either(self.plot, plot, attrgetter("result.record")),
        )

    @cached_property
    def selectors(self) -> tuple[str, ...]:
        """The further arguments, which ask for a part of the answer."""
        own = {parameter.name for parameter in self.parameters}
        axes = self.entries.axes if self.entries else ()
        return tuple(axis for axis in axes if axis in ("start", "state") and axis not in own)

    def subject(self, model: Model) -> Model | None:
        """What the quantity is about: the model, the chain inside it, or nothing."""
        if isinstance(model, self.kind):
            return model
        return getattr(model, "chain", None) if self.kind is Chain else None
