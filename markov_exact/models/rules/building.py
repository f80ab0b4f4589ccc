"""Rules to a model: a finite one, or a general one while its size is a symbol or infinite."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.scalars import ONE, Scalar, symbols_of
from markov_exact.algebra.summation.bounds import Bound, is_integer, is_linear, offset
from markov_exact.algebra.summation.branches import Branch, IntegerDomain, NoFormulaError, Undecided
from markov_exact.errors import (
    LimitError,
    MarkovError,
    ModelError,
    QuestionError,
    listed,
    located,
    unknown_name,
)
from markov_exact.limits import LARGEST_GENERAL_SIZE
from markov_exact.models.base import (
    Assumptions,
    Model,
    Rules,
    State,
    Unlisted,
    putting_in,
    require_room,
    symbols_within,
)
from markov_exact.models.from_data import FORMAT_VERSION, model_from_data
from markov_exact.models.loose import is_nested, read_fields, require_known_version
from markov_exact.models.processes import RewardProcess
from markov_exact.models.reader import Reader
from markov_exact.models.rules.listing import Listing
from markov_exact.models.rules.rulebook import KEYS, PASSED_ON, PAYMENTS, Rulebook, rules_in
from markov_exact.models.rules.steps import RuleSteps
from markov_exact.models.rules.symbolic import SymbolicSteps, ends_of
from markov_exact.models.rules.values import ONLY_DRAWN
from markov_exact.models.to_data import plain_condition
from markov_exact.models.validation import below_one, positive
from markov_exact.notation.names import symbol_name
from markov_exact.notation.normalizing import normalized, with_canonical_words
from markov_exact.notation.printing import plain, show
from markov_exact.notation.tokens import TIMES

MAX_CASES_TRIED = 20


@dataclass(frozen=True)
class GeneralModel(Unlisted):
    """Rules whose states cannot be listed: a size is a symbol, or a range has no end."""

    @cached_property
    def book(self) -> Rulebook:
        assert self.rules
        return Rulebook(self.rules)

    @property
    def states(self) -> tuple[State, ...]:
        return ()

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(self.book.symbols) | symbols_of(self.book.discount or ONE)

    @cached_property
    def domain(self) -> IntegerDomain:
        conditions = [*self.assumptions.conditions, *self.implied_conditions()]
        return IntegerDomain(dict.fromkeys(conditions), self.sizes)

    def implied_conditions(self) -> Iterator[Condition]:
        """There are two states or more, and each step that is not always impossible is possible."""
        yield from below_one(self.book.discount or ONE)
        with suppress(MarkovError):  # which a question then raises
            _, low, high = ends_of(self.book)
            if low is not None and high is not None and symbols_of(high - low):
                room = high - low - 1  # which for 0 to 2N is N ≥ 1
                yield Condition(Bound.of(room).form if is_linear(room, self.sizes) else room, ">=")
            yield from self.conditions_of_steps

    @cached_property
    def conditions_of_steps(self) -> list[Condition]:
        """Those of the first general case of the sizes in which the rules are sound."""
        _, low, high = ends_of(self.book)
        room = [] if low is None or high is None else [Condition(high - low - 1, ">=")]
        whole = Branch(self.assumptions.conditions, self.sizes).narrowed(*room)
        waiting = [whole] if whole else []
        faults: list[ModelError] = []
        while waiting and len(faults) < MAX_CASES_TRIED:
            branch = waiting.pop()
            try:
                book = Rulebook(self.book.rules.at(branch.values))
                return SymbolicSteps(book, branch).conditions()
            except Undecided as undecided:
                narrower = filter(None, map(branch.narrowed, undecided.alternatives))
                waiting += [own for own in narrower if own.values == branch.values]
            except ModelError as error:
                faults.append(error)
        if faults:
            raise faults[0]
        if not whole:
            raise ModelError("The range holds at most one state; widen it.")
        return []

    def require_sound(self) -> None:
        """Refuse rules that are faulty at every large size."""
        with suppress(NoFormulaError):
            require_room(self.domain.assuming(self.conditions_of_steps))

    def in_general_at(self, values: Mapping[str, Scalar]) -> GeneralModel:
        """Like `at`, but the states are not listed, even where they could be."""
        for name in sorted(self.sizes & values.keys()):
            if not is_integer(x := values[name], symbols_of(x)):
                raise ModelError(f"{name} is {show(x)}; give a whole number.", found=x)
            if abs(offset(x) or 0) > LARGEST_GENERAL_SIZE:
                raise LimitError(
                    f"{name} may be at most {LARGEST_GENERAL_SIZE:,}; leave it as a symbol."
                )
        for condition in self.implied_conditions():
            there = condition.at(values)  # a probability is checked in the solve, with its edge
            if condition.symbols <= self.sizes and not there.symbols and not there.holds():
                Assumptions((condition,)).at(values)  # raises, naming the condition
        return GeneralModel(
            rules=self.book.rules.at(values), assumptions=self.assumptions.at(values)
        )

    def with_general_sizes(self) -> tuple[GeneralModel, dict[str, Scalar]]:
        """The model without the numbers that were put in for the ends of its range, and those."""
        rules = self.book.rules
        ends = [end for end in ends_of(Rulebook(replace(rules, values={})))[1:] if end]
        sizes = {
            n: x for n, x in rules.values.items() if n in symbols_within(ends) and not symbols_of(x)
        }
        if not sizes:
            return self, {}
        others = {name: x for name, x in rules.values.items() if name not in sizes}
        return _general(Rulebook(replace(rules, values=others), _spelling(self.assumptions))), sizes

    @property
    def sizes(self) -> frozenset[str]:
        return frozenset(self.book.unknowns)

    def require_finite(self, otherwise: str = "") -> None:
        fix = f"{self.how_to_list()} {otherwise}".rstrip()
        raise QuestionError(f"This needs a list of the states. {fix}")

    def how_to_list(self) -> str:
        if not (names := sorted(self.sizes)):
            return "Give each range an end."
        return (
            f"Give a value to {listed(names)} first, as in `.at({names[0]}=5)`, or "
            f"`--at {names[0]}=5` on the command line."
        )

    def at(self, values: Mapping[str, Scalar]) -> Any:
        """The finite model, once each size has a value."""
        assert self.rules
        with putting_in(values):
            self.assumptions.at(values)
            return _built(self.rules.at(values), self.assumptions)

    def __getstate__(self) -> dict[str, object]:
        return {
            "rules": self.rules,
            "assumptions": self.assumptions,
            "story": self.story,
        }  # no caches


def model_from_rules(
    data: object, settings: Mapping[str, object], family: str, later: Collection[str]
) -> Model:
    """`settings` replace keys; those for `let` and `at` replace only the names that they give."""
    fields, changes = read_fields(data, KEYS), read_fields(settings, KEYS)
    for key in fields.keys() & changes.keys() & {"let", "at"}:
        if isinstance(fields[key], Mapping) and isinstance(changes[key], Mapping):
            changes[key] = {**fields[key], **changes[key]}
    rules, spelling = rules_in(fields | changes, family)
    require_known_version(rules.data, FORMAT_VERSION)
    typed = {key: x for key, x in rules.data.items() if key != "version"}
    with located("at"):
        if not isinstance(given := typed.pop("at", {}), Mapping):
            raise ModelError("Write this as a mapping, such as {N: 5}.")
        values = {symbol_name(name): Reader().scalar(x) for name, x in given.items()}
    book = Rulebook(replace(rules, data=typed), spelling)
    _require_declared(book, {*values, *later})
    if values:
        with located("at"):
            if strange := sorted(values.keys() - _mentioned(book)):
                raise unknown_name("symbol", strange[0], sorted(book.symbols))
        return _built(book.rules.at(values), spelling)
    if not book.is_general:
        return _finite(book)
    model = _general(book)
    if family:  # a file of the user's own may be meant for some sizes only
        model.require_sound()
    return model


def rules_to_data(rules: Rules) -> dict[str, object]:
    """The keys as they were typed, and under `at` the values put in since."""
    own = _mentioned(Rulebook(replace(rules, values={}))) if rules.values else set()
    at = {name: plain(x) for name, x in rules.values.items() if name in own}
    return {"version": FORMAT_VERSION, **deepcopy(rules.data), **({"at": at} if at else {})}


def _mentioned(book: Rulebook) -> set[str]:
    return book.symbols.keys() | _names_in(book.data)


def _require_declared(book: Rulebook, later: set[str]) -> None:
    """A name that decides where a step leads is a slip, unless it is a size or is assumed."""
    bounds = (x.tree for source in book.variables.values() for x in source.formulas)
    sizes = {name for tree in bounds for name, _ in book.scope.symbols(tree)}
    declared = sizes | later | _names_in(book.data.get("assume"))
    scope = book.scope
    names = [*scope.kinds, *scope.words, *book.data.get("let", ())]
    for name, formula in book.symbols.items():
        if name in declared or (book.rules.family and not formula):
            continue
        if formula:
            near = unknown_name("name", name, names).suggestion
            with located(formula.place):
                raise ModelError(
                    f"`{formula.text}` needs a number for {name}, which is none of "
                    f"{listed([*scope.kinds, *scope.words.values()])}. "
                    + f"Did you mean {near}? " * bool(near)
                    + f"{ONLY_DRAWN} " * ("binomial" in formula.text)
                    + f"Give {name} a value, as in `let: {{{name}: 2}}`; or, to put one in later, "
                    f"a range, as in `assume: {name} >= 0`.",
                    found=name,
                )
        if len(name) > 3 and (slip := get_close_matches(name, names, 1, 0.85)):
            raise ModelError(
                f"'{name}' would be a new symbol; did you mean {slip[0]}? If it is one, name it "
                f"under `assume`, as in {name} >= 0.",
                found=name,
            )


def _names_in(data: Any) -> set[str]:
    if is_nested(data):
        parts = [*data, *data.values()] if isinstance(data, Mapping) else data
        return {name for part in parts for name in _names_in(part)}
    with suppress(MarkovError):
        return set(re.findall(rf"{TIMES}(\w+)", with_canonical_words(normalized(str(data)), None)))
    return set()


def _built(rules: Rules, spelling: Assumptions) -> Model:
    """The model of rules into which values have been put."""
    spelling = _spelling(spelling)
    if (book := Rulebook(rules, spelling)).is_general:
        return _general(book)
    early = {name: x for name, x in rules.values.items() if not symbols_of(x)}
    if book.starts:  # a probability that becomes 0 takes no state away, as in any other model
        needed = Rulebook(replace(rules, values={})).unknowns
        early = {name: x for name, x in early.items() if name in needed}
    model = _finite(Rulebook(replace(rules, values=early), spelling))
    left = model.symbols | model.domain.symbols | symbols_within(model.assumptions.let)
    if left & rules.values.keys():
        model = model.at(rules.values)
    return _remembering(model, rules, model.assumptions)


def _spelling(given: Assumptions) -> Assumptions:
    return Assumptions(sympy_symbols=given.sympy_symbols, spellings=given.spellings)


def _general(book: Rulebook) -> GeneralModel:
    return GeneralModel(rules=book.rules, assumptions=book.assumptions().at(book.rules.values))


def _finite(book: Rulebook) -> Model:
    assumptions, listing = book.assumptions(), Listing(RuleSteps(book))
    fields = listing.fields()
    # A draw's probabilities are positive too, where the matrix only has their sums and products.
    conditions = [*assumptions.conditions, *positive(listing.formulas_beside_the_entries())]
    fields |= {key: book.data[key] for key in PASSED_ON if key in book.data}
    fields |= {"let": assumptions.let, "assume": list(map(plain_condition, conditions))}
    model = model_from_data(fields)
    if stray := sorted(model.symbols & book.scope.kinds.keys()):
        raise ModelError(
            f"{stray[0]} has no value in `discount`, `policies` or a table of amounts. Write an "
            "amount that depends on it as one formula, under `reward` or `cost`.",
            found=stray[0],
        )
    spelt = replace(
        model.assumptions,
        sympy_symbols=assumptions.sympy_symbols,
        spellings={**model.assumptions.spellings, **assumptions.spellings},
    )
    return _remembering(model, book.rules, spelt)


def _remembering(model: Model, rules: Rules, assumptions: Assumptions) -> Model:
    if isinstance(model, RewardProcess):
        unpaid = {k: x for k, x in rules.data.items() if k not in (*PAYMENTS, *PASSED_ON)}
        chain = model.chain.noting(rules=replace(rules, data=unpaid), assumptions=assumptions)
        model = model.noting(chain=chain)
    return model.noting(rules=rules, assumptions=assumptions)
