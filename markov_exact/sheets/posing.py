"""A problem with its drawn values put in, and each of its parts solved."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational, RationalFunction, Scalar, symbols_of
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError, QuestionError, located, unknown_name
from markov_exact.formats.shorthands import read_model
from markov_exact.marking import Marker
from markov_exact.models.base import Assumptions, Model, TypedValues, substituted, symbols_within
from markov_exact.models.chains import Chain, ContinuousChain, HiddenChain
from markov_exact.models.from_data import model_from_data
from markov_exact.models.numerals import numerals_in
from markov_exact.models.processes import RewardProcess
from markov_exact.models.reader import Reader
from markov_exact.notation.names import symbol_name
from markov_exact.questions.question import Question, Result, ask
from markov_exact.sheets.own_answers import OWN_ANSWER
from markov_exact.sheets.prose import QUOTED
from markov_exact.sheets.ranges import numbers_in, quote
from markov_exact.sheets.source import Part, Problem
from markov_exact.solutions.blocks import Maths


@dataclass(frozen=True)
class Draw:
    """All that chance decided for one problem, as plain data."""

    values: Mapping[str, str] = field(default_factory=dict)
    model: Mapping[str, object] | None = None  # where it is generated

    @cached_property
    def key(self) -> str:
        return json.dumps([self.values, self.model], sort_keys=True)


@dataclass(frozen=True, eq=False)
class Posed:
    problem: Problem
    draw: Draw
    orientation: str = "rows"  # in which students write matrices
    own_model: Model | None = None  # a student's, in place of the true one

    @cached_property
    def numbers(self) -> dict[str, Scalar]:
        return numbers_in(self.draw.values)

    @cached_property
    def general(self) -> Model | None:
        """The model before the drawn values are put in."""
        if self.draw.model:
            return model_from_data(self.draw.model)
        if self.problem.model or "model" not in self.problem.data:
            return self.problem.model
        with located("model"):
            return read_model(self.filled(self.problem.data["model"]), later=self.numbers)

    @cached_property
    def model(self) -> Model | None:
        if self.own_model or not (self.general and self.numbers):
            return self.own_model or self.general
        known = self.general.symbols | self.general.domain.symbols
        if words := sorted(known & self.draw.values.keys() - self.numbers.keys()):
            raise QuestionError(
                f"{words[0]} is drawn as '{self.draw.values[words[0]]}'; give numbers."
            )
        values = TypedValues({name: x for name, x in self.numbers.items() if name in known})
        values.numerals = numerals_in([self.draw.values[name] for name in values])
        model = self.general.at(values)
        return replace(model, assumptions=_without_numbers(model.assumptions))

    @cached_property
    def scope(self) -> Model:
        """The model, with the drawn numbers as abbreviations that arguments may use."""
        assert self.model and self.general
        if not self.numbers:
            return self.model
        let = substituted(dict(self.general.assumptions.let), self.numbers)
        assumptions = replace(self.model.assumptions, let=let | self.numbers)
        return replace(self.model, assumptions=assumptions)

    @cached_property
    def results(self) -> dict[str, Result]:
        """By the label of each part that is not marked by hand."""
        found = {}
        for part in self.problem.parts:
            with part.located():
                if not part.is_by_hand:
                    found[part.label] = self._own(part) if part.answer else self._solved(part)
        return found

    def markers(self) -> dict[str, Marker]:
        """New ones each time: a marker holds on to the outcome of every mistake."""
        return {
            part.label: self.marker(part, result)
            for part in self.problem.parts
            if (result := self.results.get(part.label))
        }

    def marker(self, part: Part, result: Result) -> Marker:
        return Marker(
            result, places=part.places, figures=part.figures, orientation=self.orientation
        )

    def with_matrix(self, own: Value) -> Posed | None:
        """The problem on a student's own transition matrix or generator.

        Nothing follows from a matrix that no chain could have.
        """
        model, chain = self.model, getattr(self.model, "chain", self.model)
        if not isinstance(own, Matrix) or not all(
            isinstance(x, Rational | RationalFunction) for x in own.nonzero()
        ):
            return None
        M = cast(Matrix, own)
        with suppress(MarkovError):
            if isinstance(model, ContinuousChain):
                return replace(self, own_model=replace(model, G=M, rules=model.state_rules))
            if isinstance(chain, Chain):
                chain = replace(chain, P=M, rules=chain.state_rules)
                if isinstance(model, RewardProcess | HiddenChain):
                    return replace(self, own_model=replace(model, chain=chain))
                return replace(self, own_model=chain) if isinstance(model, Chain) else None
        return None

    def marker_for(self, part: Part) -> Marker | None:
        """None where the part has no answer, as may be on a student's own model."""
        with suppress(MarkovError):
            return self.marker(part, self._solved(part)) if part.quantity else None
        return None

    def _own(self, part: Part) -> Result:
        """The teacher's formula, at the drawn values."""
        model = self.model or model_from_data({"transitions": [["1"]]})
        let = self.scope.assumptions.let if self.model else self.numbers
        (parameter,) = OWN_ANSWER.parameters
        with located("answer"):
            reader = Reader(replace(model.assumptions, let=let))
            answer = parameter.read(reader, model, self.filled(part.answer))
            # A slip of the pen must not pass for a symbol.
            letters = re.findall(r"[^\W\d]\w*", " ".join(re.findall(r"\$(.*?)\$", part.text)))
            known = {*model.symbols, *map(symbol_name, letters)}
            if unknown := sorted(symbols_within(answer) - known):
                raise unknown_name("symbol", unknown[0], sorted({*known, *let}))
        return Question(model, OWN_ANSWER, {"answer": answer}, model.assumptions).solve()

    def _solved(self, part: Part) -> Result:
        question = ask(self.scope, part.quantity or "", self.filled(part.args))
        if part.at:
            with located("at"):
                if drawn := sorted(part.at.keys() & self.draw.values.keys()):
                    raise QuestionError(f"{drawn[0]} is drawn under `vary`; keep one of the two.")
                question = question.at(question.read_values(self.filled(part.at)))
        if self.numbers:  # or else a formula in the drawn symbols would pass for its value
            plain = _without_numbers(question.assumptions)
            model = replace(
                question.model, assumptions=_without_numbers(question.model.assumptions)
            )
            question = replace(question, model=model, assumptions=plain)
        return question.solve()

    def filled(self, data: Any) -> Any:
        """Arguments with each `<<name>>` replaced by what was drawn."""
        if isinstance(data, Mapping):
            return {self.filled(key): self.filled(item) for key, item in data.items()}
        if isinstance(data, list):
            return [self.filled(item) for item in data]
        if not isinstance(data, str):
            return data
        if whole := QUOTED.fullmatch(data.strip()):
            return self._plain(whole[1])
        return QUOTED.sub(lambda found: f"({self._plain(found[1])})", data)

    def _plain(self, text: str) -> str:
        value = self.quote(text)
        return value if isinstance(value, str) else value.source

    def quote(self, text: str) -> str | Maths:
        return quote(self.draw.values, text)


def _without_numbers(assumptions: Assumptions) -> Assumptions:
    return replace(
        assumptions, let={name: x for name, x in assumptions.let.items() if symbols_of(x)}
    )
