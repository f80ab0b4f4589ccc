"""A quantity asked of a model, which can be solved, or asked again at other values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Generic

from typing_extensions import TypeVar

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import ONE, Rational, Scalar, symbols_of
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError, QuestionError, located, unknown_name
from markov_exact.models.base import (
    Assumptions,
    Model,
    TypedValues,
    putting_in,
    require_room,
    substituted,
    symbols_within,
)
from markov_exact.models.chains import Chain
from markov_exact.models.numerals import numerals_in
from markov_exact.models.policies import read_policy
from markov_exact.models.processes import NO_DISCOUNT, DecisionProcess, RewardProcess, as_process
from markov_exact.models.reader import Reader
from markov_exact.models.validation import positive
from markov_exact.notation.lengths import require_writable
from markov_exact.notation.names import symbol_name
from markov_exact.notation.printing import Printer, show
from markov_exact.notation.values import value_data
from markov_exact.questions.equations import System
from markov_exact.questions.guesses import advice_on_argument
from markov_exact.questions.parameters import read_start, read_state, read_target
from markov_exact.questions.quantity import Quantity
from markov_exact.questions.selection import (
    EACH,
    Among,
    Selection,
    Unread,
    by_axis,
    narrowed,
    read_place,
    selected,
)
from markov_exact.questions.table import all_quantities, quantity_for, rows_named
from markov_exact.theory.policies import induce

Record = TypeVar("Record", covariant=True, default=object)


@dataclass(frozen=True)
class Question:
    model: Model
    quantity: Quantity[Any]
    args: Mapping[str, Any]  # read and checked; an optional one that was not given is None
    assumptions: Assumptions  # the model's, with what the arguments add
    selection: Selection = field(default=(), kw_only=True)  # the part of the answer that is wanted

    def selecting(self, selection: Selection) -> Question:
        quantity = self.quantity.whole or self.quantity
        return replace(
            self, quantity=quantity.in_part if selection else quantity, selection=selection
        )

    @cached_property
    def whole(self) -> Question:
        """The question that asks for every entry."""
        return self.selecting(()) if self.selection else self

    @property
    def axes(self) -> list[str]:
        """What the rows and columns of the whole answer stand for; an argument may settle one."""
        axes = self.quantity.entries.axes if self.quantity.entries else ()
        return [axis for axis in axes if self.args.get(axis) is None]

    @property
    def chosen(self) -> dict[str, object]:
        """What is selected along each axis."""
        return by_axis(self.selection, self.axes)

    def part_of(self, whole: Value) -> Value:
        return selected(whole, self.selection, self.quantity.entries)

    @property
    def _own_symbols(self) -> frozenset[str]:
        return symbols_within([self.args, *self.selection])

    @property
    def subject(self) -> Model:
        """The model, or the chain inside it, as the quantity's functions take it."""
        subject = self.quantity.subject(self.model.in_use)
        assert subject is not None
        return subject

    @cached_property
    def domain(self) -> Domain:
        added = [
            c for c in self.assumptions.conditions if c not in self.model.assumptions.conditions
        ]
        for parameter in self.quantity.parameters:
            if self.args[parameter.name] is not None:
                added += parameter.conditions(self.args[parameter.name])
        return self.model.domain.assuming(added) if added else self.model.domain

    @cached_property
    def symbols(self) -> frozenset[str]:
        """The symbols that the answer may depend on."""
        return frozenset(self.subject.symbols | self._own_symbols)

    @property
    def counts(self) -> frozenset[str]:
        """The symbols that stand for a number of steps: 0, 1, 2, ..."""
        return symbols_within([self.args[p.name] for p in self.quantity.parameters if p.is_count])

    @property
    def varied(self) -> set[str]:
        """The symbols that the question itself runs over their range."""
        return {x for p in self.quantity.parameters if p.varied for x in self.args[p.name].names}

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """Where the answer holds: the conditions that bear on its symbols."""
        bearing = set(self.symbols)
        if bearing and self.quantity.ignores_discount:
            undiscounted = replace(as_process(self.subject), gamma=ONE)
            bearing = set(undiscounted.symbols | self._own_symbols)
        bearing -= self.varied
        everything = self.domain.conditions if bearing else ()
        for _ in everything:
            for condition in everything:
                if bearing & (names := symbols_of(condition.expression)):
                    bearing |= names
        return tuple(c for c in everything if bearing & symbols_of(c.expression))

    def samples(self, count: int = 3) -> list[dict[str, Rational]]:
        """Values for the symbols that meet the conditions; one empty point if there are none."""
        if not self.symbols:
            return [{}]
        points = self.domain.samples(count, self.symbols)
        reach = max((p.reach for p in self.quantity.parameters), default=1)
        values = (Rational((i * i + i) * (reach if i > 1 else 1)) for i in range(count))
        return [
            point | dict.fromkeys(self.counts, k) for point, k in zip(points, values, strict=False)
        ]

    def printer(self, digits: int | None = None) -> Printer:
        return Printer(self.domain, self.assumptions.let, digits)

    def system(self) -> System | None:
        """The equations that define the whole answer, if there are such."""
        self._require_discount()
        equations = self.quantity.equations
        return equations(self.subject, **self.args) if equations else None

    def _require_discount(self) -> None:
        lacks_discount = getattr(self.subject, "gamma", None) == NO_DISCOUNT
        if lacks_discount and not (self.quantity.ignores_discount or "discount" in self.varied):
            raise QuestionError(
                f"The model has no `discount`, which `{self.quantity.name}` needs; add that key: "
                "a number up to 1, or a symbol such as gamma."
            )

    def solve(self) -> Result[Any]:
        self._require_discount()
        if self.selection and isinstance(entry := self.selection[-1], Unread):
            rest = self.selecting(self.selection[:-1]).solve()
            with located("entry"):
                return rest.entry(entry.name)
        record = self.quantity.exact(self.subject, **self.args)
        return Result(self, record, self.part_of(self.quantity.value(record)))

    def read_values(self, values: Mapping[Any, object]) -> dict[str, Scalar]:
        return read_values(self.model, values, self.assumptions, self.symbols)

    def at(self, values: Mapping[str, Scalar]) -> Question:
        """The same question with values put in. It is checked anew, so its edge is allowed."""
        model = self.model
        if isinstance(model, DecisionProcess):
            model = model.without_policies_in(values)
        model = model.at(values)
        with putting_in(values):
            assumptions = self.assumptions.at(values)
            args = substituted(self.args, values)
            question = with_arguments(model, self.whole.quantity, args, assumptions)
            keys = substituted(list(self.selection), values)
            if keys and isinstance(keys[0], Vector):
                return _from_start(question, keys[0], tuple(keys[1:]))
            return question.selecting(self.selection) if keys else question

    def __reduce__(self) -> tuple[object, ...]:
        own = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "quantity"}
        return _restored, (type(self), self.quantity.name, own)


def _restored(kind: type[Question], name: str, own: dict[str, Any]) -> Question:
    return kind(quantity=quantity_for(own["model"], name), **own).selecting(own["selection"])


@dataclass(frozen=True)
class Result(Generic[Record]):
    question: Question
    record: Record  # what the theory built on the way
    value: Value

    @cached_property
    def whole(self) -> Result[Record]:
        """The result with every entry, which is what a quantity's own functions are given."""
        question = self.question
        if not question.selection:
            return self
        return Result(question.whole, self.record, question.quantity.value(self.record))

    def entry(self, name: object) -> Result[Record]:
        """The result for a row, or for a row and a column, as a user names them."""
        place = read_place(self.value, name)
        question = self.question.selecting(narrowed(self.question.selection, place))
        return Result(question, self.record, selected(self.value, place))

    def __reduce__(self) -> tuple[object, ...]:
        return Result, (self.question, self.record, self.value)  # without what is cached

    def to_data(self) -> object:
        """The value as JSON-ready data, with the symbols as they were typed."""
        require_writable(self.value, "data")
        domain, assumptions = self.question.domain, self.question.assumptions
        return value_data(self.value, domain, assumptions.respelt if assumptions.spellings else str)


def ask(model: Model, name: str, args: Mapping[str, object] | None = None) -> Question:
    """The question with this name and these arguments, as a user gives them.

    A decision process answers a question about chains when it is given a policy.
    """
    args = {key: value for key, value in (args or {}).items() if value is not None}
    if isinstance(model, DecisionProcess) and Chain in (
        kinds := [r.kind for r in rows_named(name)]
    ):
        if "policy" in args:
            model = under(model, args.pop("policy"))
        elif DecisionProcess not in kinds or "steps" in args:
            best = f"optimal_{rows_named(name)[0].name}"
            other = f"; or ask for `{best}`" * any(row.name == best for row in all_quantities())
            raise QuestionError(
                f"A decision process has no `{name}` until you give a `policy`{other}."
            )
    quantity = quantity_for(model, name)
    if quantity.asks:
        return quantity.asks(model, quantity, args)
    wanted = {key: args.pop(key) for key in (*quantity.selectors, "entry") if key in args}
    question = with_arguments(model, quantity, args, model.assumptions)
    return _selecting(question, wanted) if wanted else question


def _selecting(question: Question, wanted: Mapping[str, object]) -> Question:
    keys: list[object] = [EACH] * len(question.axes)
    if "state" in wanted:
        with located("state"):
            keys[question.axes.index("state")] = _state_or_set(question, wanted["state"])
    while keys and keys[-1] is EACH:
        keys.pop()
    entry = [Unread(wanted["entry"])] if "entry" in wanted else []
    if "start" in wanted:
        with located("start"):
            return _from_start(question, wanted["start"], (*keys[1:], *entry))
    return question.selecting((*keys, *entry))


def _state_or_set(question: Question, given: object) -> object:
    reader, entries = Reader(question.assumptions), question.quantity.entries
    try:
        return read_state(reader, question.model, given)
    except MarkovError:
        states = read_target(reader, question.model, given)
    if states[1:] and not (entries and entries.adds):
        raise QuestionError(
            f"`{question.quantity.name}` for several states is not the sum of its entries; "
            "name just one."
        )
    return Among(tuple(states)) if states[1:] else states[0]


def _from_start(question: Question, start: object, rest: Selection) -> Question:
    """The question for one start state, or for a distribution of them."""
    reader, quantity = Reader(question.assumptions), question.quantity
    weights = Vector({s: x for s, x in read_start(reader, question.model, start).items() if x})
    if len(weights) == 1:
        return question.selecting((*weights, *rest))
    if not (quantity.entries and quantity.entries.averages):
        raise QuestionError(
            f"`{quantity.name}` for a random start is not the mean of its entries; give one state."
        )
    question = question.selecting((weights, *rest))
    if symbols_within(weights):
        assumptions = reader.assumptions(question.whole.symbols)
        question = replace(question, assumptions=assumptions.including(positive(weights.values())))
        require_room(question.domain)
    return question


def under(mdp: DecisionProcess, policy: object) -> RewardProcess:
    """The reward process that a policy, as a user gives it, makes of a decision process."""
    reader = Reader(mdp.assumptions)
    with located("policy"):
        read = read_policy(reader, mdp, policy)
        process = induce(replace(mdp, assumptions=reader.assumptions(mdp.symbols)), read).process
        require_room(process.domain)
    return process


def with_arguments(
    model: Model, quantity: Quantity[Any], given: Mapping[str, object], assumptions: Assumptions
) -> Question:
    names = [parameter.name for parameter in quantity.parameters]
    for name in given:
        if name not in names:
            advice = advice_on_argument(name, [*names, *quantity.selectors])
            raise QuestionError(f"`{quantity.name}` of a {model.noun} has no `{name}`; {advice}")
    if not names:
        return Question(model, quantity, {}, assumptions)
    reader, args = Reader(assumptions), {}
    for parameter in quantity.parameters:
        value = given.get(parameter.name)
        if value is None and parameter.required:
            raise QuestionError(f"`{quantity.name}` needs `{parameter.name}`. {parameter.help}")
        value = parameter.default if value is None else value
        with located(parameter.name):
            args[parameter.name] = None if value is None else parameter.read(reader, model, value)
    if not symbols_within(args):
        return Question(model, quantity, args, assumptions)
    question = Question(model, quantity, args, reader.assumptions(model.symbols))
    require_room(question.domain)
    return question


def read_values(
    model: Model,
    values: Mapping[Any, object],
    assumptions: Assumptions | None = None,
    others: frozenset[str] = frozenset(),
) -> dict[str, Scalar]:
    """Values for symbols, as a user gives them, by the symbols' own names."""
    assumptions = assumptions or model.assumptions
    known = model.symbols | others | model.domain.symbols
    reader, read = Reader(assumptions), {}
    for given, value in values.items():
        name = symbol_name(given)
        if name not in known and name not in assumptions.let:
            raise unknown_name("symbol", given, sorted(known))
        if name in read:
            raise QuestionError(f"{name} is given two values; keep one.")
        with located(name):
            read[name] = reader.scalar(value)
    own = TypedValues({name: x for name, x in read.items() if name not in assumptions.let})
    own.numerals = numerals_in(list(values.values()))
    for name, meaning in assumptions.let.items():
        if name in read and read[name] != substituted(meaning, own):
            raise QuestionError(
                f"{name} stands for {show(meaning)}, so it takes no value of its own."
            )
    return own
