"""Everything that applies to a model, as a short list of results."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from markov_exact.errors import NotUniqueError, QuestionError, listed
from markov_exact.models.base import Model
from markov_exact.models.processes import DecisionProcess
from markov_exact.notation.names import symbol_name
from markov_exact.questions.question import Question, Result, ask, read_values
from markov_exact.questions.table import all_quantities, quantity_for

MAX_STATES_IN_A_MATRIX = 40


def report(
    model: Model, args: Mapping[str, object], values: Mapping[str, object]
) -> Iterator[Result]:
    """Each quantity that belongs in a report, where it has its arguments and an answer.

    `values` are put in for symbols first.
    """
    if sizes := {name: x for name, x in values.items() if symbol_name(name) in model.sizes}:
        model = model.at(read_values(model, sizes))
        values = {name: x for name, x in values.items() if name not in sizes}
    names = listed(row.name for row in all_quantities() if row.subject(model))
    model.require_finite(f"Or name a quantity: for a general size there are {names}.")
    asked = [_ask(model, name, args) for name in _names(model, args)]
    if unused := args.keys() - {name for question in asked for name in question.args}:
        raise QuestionError(f"`{min(unused)}` goes with a quantity; name the one that you want.")
    if isinstance(model, DecisionProcess) and "policy" not in args:
        asked += [ask(model, "values", {"policy": name}) for name in model.policies]
    in_arguments = frozenset(name for question in asked for name in question.symbols)
    point = read_values(model, values, others=in_arguments)
    refusals = []
    for question in asked:
        question = question.at(point) if point else question
        try:
            yield _solve(question)
        except QuestionError as refusal:
            refusals.append(refusal)
    if len(refusals) == len(asked):
        raise refusals[0] if refusals else QuestionError(f"Name a quantity of the {model.noun}.")


def _names(model: Model, args: Mapping[str, object]) -> list[str]:
    rows = [row for row in all_quantities() if row.subject(model) is not None]
    # What is particular to the model comes before what holds of the chain inside it.
    rows.sort(key=lambda row: not isinstance(model, row.kind))
    rows = [row for row in rows if not row.is_square or len(model.states) <= MAX_STATES_IN_A_MATRIX]
    return list(
        dict.fromkeys(
            row.name
            for row in rows
            if row.in_report and all(p.name in args for p in row.parameters if p.required)
        )
    )


def _ask(model: Model, name: str, args: Mapping[str, object]) -> Question:
    taken = {parameter.name for parameter in quantity_for(model, name).parameters}
    return ask(model, name, {key: value for key, value in args.items() if key in taken})


def _solve(question: Question) -> Result:
    try:
        return question.solve()
    except NotUniqueError:
        if question.quantity.if_several is None:
            raise
        return replace(question, quantity=question.quantity.if_several).solve()
