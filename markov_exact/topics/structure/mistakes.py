"""Classes and the canonical form: sets, whose order is the student's own choice."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.marking.attempts import Table
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.fitted import other_order
from markov_exact.marking.reader import PartReader
from markov_exact.marking.steps import Step, answer, instead
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.classes import Classification, classify
from markov_exact.theory.derived_chains import jump_chain
from markov_exact.topics.structure.theory import CanonicalForm, Periodicity, period
from markov_exact.topics.structure.traits import described


def classes(result: Result[Classification]) -> Iterator[Step]:
    def listed(data: object, reader: PartReader) -> object:
        return [members for members, _ in described(result.record, data, reader)]

    yield answer(result, order="any", shorthand=listed)


def recurrent_classes(result: Result[Classification]) -> Iterator[Step]:
    found = result.record
    others = [members for members in found.classes if members not in found.closed]
    slip = instead("complement", say("you list the transient classes"), others)

    def closed(data: object, reader: PartReader) -> object:
        return [own for own, is_closed in described(found, data, reader) if is_closed is not False]

    yield answer(result, slip, order="any", shorthand=closed)


def transient_states(result: Result[Classification]) -> Iterator[Step]:
    slip = instead("complement", say("you list the recurrent states"), result.record.recurrent)

    def transient(data: object, reader: PartReader) -> object:
        sets = described(result.record, data, reader)
        return [s for members, is_closed in sets if not is_closed for s in members]

    yield answer(result, slip, order="any", shorthand=transient)


def period_in_words(result: Result[object]) -> Iterator[Step]:
    def spelt_out(data: object, _: PartReader) -> object:
        return (
            re.sub(r"(?i)\A(?:it is |it's )?aperiodic[\s,.;]*(?:so\b)?", "1 ", data)
            if isinstance(data, str) and not re.search(r"\d", data)
            else data
        )

    yield answer(result, shorthand=spelt_out)


def with_a_reason(result: Result[object]) -> Iterator[Step]:
    """Yes or no, which may cite the number of classes, or the period of an irreducible chain."""
    subject = result.question.subject
    chain = subject if isinstance(subject, Chain) else jump_chain(subject.as_a(ContinuousChain))
    facts = {"class": len(classify(chain).classes)}
    if facts["class"] == 1 and chain is subject:
        facts["period"] = period(chain, None).period
    yield answer(result, facts=facts)


def canonical_form(result: Result[CanonicalForm]) -> Iterator[Step]:
    P, found = result.record.P, result.record.classification
    home = {s: members for members in found.closed for s in members}

    def is_canonical_so_far(order: Sequence[Label]) -> bool:
        """The transient states come first, and no closed class is left half done."""
        if len(order) <= len(found.transient):
            return order[-1] not in home
        begun = home.get(order[-2], []) if order[1:] else []
        return order[-1] in begun or set(begun) <= set(order)

    def nearest(attempt: Table, comparer: Comparer) -> Matrix:
        typed = list(attempt)
        if len(typed) < len(P.labels):
            return P
        order: Sequence[Label] = P.labels
        if typed == list(P.labels):  # perhaps without names, and so in any order
            order = other_order(attempt, P, comparer, is_canonical_so_far) or order
        elif all(is_canonical_so_far(typed[: i + 1]) for i in range(len(typed))):
            order = typed
        at = dict(zip(typed, order, strict=True))
        return Matrix({s: {t: P[at[s], at[t]] for t in typed} for s in typed})

    yield answer(result, nearest=nearest)


def cyclic_classes(result: Result[Periodicity]) -> Iterator[Step]:
    """The cycle may start anywhere. Whether another order will do is for a person to say."""
    parts = result.record.cyclic_classes

    def nearest(attempt: list[list[Label]], comparer: Comparer) -> list[list[Label]]:
        typed = {frozenset(own): own for own in attempt if len(set(own)) == len(own)}
        due = [typed.get(frozenset(part), part) for part in parts]
        first = due.index(attempt[0]) if attempt and attempt[0] in due else 0
        return due[first:] + due[:first]

    yield answer(result, nearest=nearest)
