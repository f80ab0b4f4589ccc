"""For a form, such as the web page: all that goes in is text, and the table gives the controls.

>>> from markov_exact import forms
>>> chain = forms.read_model("states: [sun, rain]\\ntransitions: [[1 - p, p], [q, 1 - q]]")
>>> offer = next(x for x in forms.offers(chain) if x.name == "hitting_time")
>>> offer.fields[0].name, offer.fields[0].choices
('target', ('sun', 'rain'))
>>> forms.ask(chain, "hitting_time", {"target": "rain"}, at={"p": "0.25"})["sun"]
4
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from markov_exact.api.answer import Answer
from markov_exact.api.model import PublicModel, public
from markov_exact.errors import ModelError
from markov_exact.formats import shorthands
from markov_exact.formats.arguments import typed_question
from markov_exact.formats.documents import parse_json, parse_yaml
from markov_exact.formats.files import read_text, tidied
from markov_exact.formats.graphviz import use_graphviz
from markov_exact.formats.model_files import model_in_text
from markov_exact.models import base
from markov_exact.models.chains import Chain
from markov_exact.models.policies import read_policy
from markov_exact.models.processes import DecisionProcess
from markov_exact.notation.labels import name_text
from markov_exact.questions import parameters as shared
from markov_exact.questions.decision_parameters import read_model_symbol
from markov_exact.questions.parameters import POLICY, START, STATE
from markov_exact.questions.quantity import Parameter, Quantity
from markov_exact.questions.table import headings, quantity_for, rows_named

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document

__all__ = [
    "Field",
    "Offer",
    "ask",
    "offers",
    "read_model",
    "read_text",
    "reading",
    "shown",
    "statement",
    "symbols",
    "use_graphviz",
]

MAX_CHOICES = 200

# The first line that is no comment starts with a key, as no table's does.
_DOCUMENT = re.compile(r"""(?:\s*(?:#.*|---)\n)*\s*(\{\s*)?["']?[A-Za-z_]+["']? *:""")
_SELECTORS = {
    "start": replace(
        START, help="Answer for this start alone: a state, or a distribution."
    ).optional(),
    "state": STATE.optional(),
    "entry": Parameter("entry", "One row, or row, column.", lambda _, __, x: x).optional(),
}


@dataclass(frozen=True)
class Field:
    """A control for one argument. It takes any text; `choices` are the usual ones."""

    name: str
    help: str
    required: bool
    default: str
    choices: tuple[str, ...]
    several: bool  # whether choices combine, with commas between them


@dataclass(frozen=True)
class Offer:
    """A quantity that a model answers. `methods` are the routes of its worked solution."""

    name: str
    title: str
    topic: str
    convention: str
    fields: tuple[Field, ...]
    methods: tuple[str, ...]


def read_model(text: str) -> Any:
    """The model in the text of a model file, of a table, or of a matrix as a program prints it.

    >>> read_model("[1/2 1/2; 1 0]").states
    (0, 1)
    """
    if not (text := tidied(text)).strip():
        raise ModelError("Nothing is written here; type a model, or paste a matrix.")
    if not _DOCUMENT.match(text):
        return public(model_in_text(text, {}))
    is_json = re.match(r'\s*\{\s*"', text)
    return public(shorthands.read_model(parse_json(text) if is_json else parse_yaml(text)))


def offers(model: PublicModel) -> list[Offer]:
    """What can be asked of a model: first what is its own, then what is of a chain inside it."""
    own = model._model
    found = sorted(_offers(own), key=lambda pair: not isinstance(own, pair[0].kind))
    return [offer for _, offer in found]


def _offers(model: base.Model) -> Iterator[tuple[Quantity[Any], Offer]]:
    for row, topic in headings().items():
        parameters = row.parameters
        if isinstance(model, DecisionProcess) and row.kind is Chain:
            if any(other.kind is DecisionProcess for other in rows_named(row.name)):
                continue
            topic, parameters = f"Under a policy: {topic.lower()}", (POLICY, *parameters)
        elif not (row.subject(model) and row is quantity_for(model, row.name)):
            continue
        parameters += tuple(_SELECTORS[name] for name in row.selectors)
        if row.entries and len(row.entries.axes) > len(row.selectors):
            parameters += (_SELECTORS["entry"],)
        fields = tuple(_field(parameter, model) for parameter in parameters)
        title = row.title.replace("reward", "cost") if getattr(model, "minimize", 0) else row.title
        yield row, Offer(row.name, title, topic, row.convention, fields, row.methods)


def _field(parameter: Parameter, model: base.Model) -> Field:
    default = "" if parameter.default is None else str(parameter.default).lower()
    choices = tuple(dict.fromkeys(map(str, _choices(parameter, model))))
    several = parameter.read in (shared.read_states, shared.read_target)
    return Field(parameter.name, parameter.help, parameter.required, default, choices, several)


def _choices(parameter: Parameter, model: base.Model) -> Iterable[object]:
    """They follow from how the argument is read, so a new quantity has them without more code."""
    read, states = parameter.read, model.states[:MAX_CHOICES]
    if isinstance(parameter.default, bool):
        return "true", "false"
    if read in (shared.read_state, shared.read_states, shared.read_target):
        return states
    if read is shared.read_start:
        return *states, "uniform"
    if read is read_policy and isinstance(model, DecisionProcess):
        chosen = [set(own) for own in model.choices.values() if own[1:]]
        always = (a for a in model.actions if all(a in own for own in chosen))
        return *model.policies, *always, "uniform"
    if read is read_model_symbol:
        return sorted(model.symbols) or ["discount"]
    return ()


def ask(
    model: PublicModel, quantity: str, texts: Mapping[str, str], at: Mapping[str, str] | None = None
) -> Answer:
    """The answer, for arguments typed as on the command line, and with the values `at` put in.

    An error in an argument or a value has its name first among its `places`.
    """
    return Answer.to(typed_question(model._model, quantity, texts, at or {}, "{}"))


def symbols(
    model: PublicModel, quantity: str | None = None, texts: Mapping[str, str] | None = None
) -> list[str]:
    """The symbols of a model or a question that may be given values, as they are printed.

    >>> symbols(read_model("[1-alpha alpha; 0 1]"), "power", {"steps": "n"})
    ['α', 'n']
    """
    names = set(model.symbols)
    if quantity:
        question = typed_question(model._model, quantity, texts or {}, {}, "{}")
        names = {*model._model.sizes, *question.symbols} - question.varied
    return [*map(name_text, sorted(names))]


def statement(answer: Answer) -> Document:
    """The sentence that sets the question.

    >>> statement(read_model("[1/2 1/2; 1 0]").stationary())
    Find the stationary distribution...
    """
    from markov_exact.solutions.document import Document
    from markov_exact.solutions.explaining import asked

    return Document("", (asked(answer.result),), answer.result.question.printer())


def shown(answer: Answer, digits: int | None = 4) -> Document:
    """The answer alone, with its title, its decimals and the conditions under which it holds."""
    from markov_exact.solutions.explaining import present

    return present([answer.result], digits=digits)


def reading(answer: Answer, attempt: str) -> Document:
    """How an attempt is read, with nothing about whether it is right."""
    from markov_exact.marking.transcript import transcript

    return transcript(answer.marker(), attempt)
