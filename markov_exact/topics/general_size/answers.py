"""From the cases of a question to its answer, and to the conditions under which it has one."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cmp_to_key, lru_cache
from operator import methodcaller

import sympy
from sympy.core.function import AppliedUndef

from markov_exact.algebra.closed_forms.general import Case as Formula
from markov_exact.algebra.closed_forms.general import GeneralFormula
from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import INFINITY, Entry
from markov_exact.algebra.piecewise import Piecewise, Regional
from markov_exact.algebra.reals.intervals import solutions
from markov_exact.algebra.reals.points import compare
from markov_exact.algebra.scalars import Scalar, symbol
from markov_exact.algebra.summation.branches import Branch
from markov_exact.algebra.summation.cases import Solved, by_cases, rejoined, simplified
from markov_exact.algebra.summation.reading import read
from markov_exact.algebra.summation.terms import Terms
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError
from markov_exact.models.base import symbols_within
from markov_exact.models.rules.building import GeneralModel
from markov_exact.topics.general_size.arguments import domain_of
from markov_exact.topics.general_size.theory import Cases, ChainInCase, cases_at


@dataclass(frozen=True)
class General:
    value: Value
    conditions: tuple[Condition, ...]  # beyond the question's own, for there to be an answer
    cases: Cases
    branch: Branch  # of all cases together
    faults: tuple[str, ...]  # why the other cases have none
    sizes: Mapping[str, Scalar]  # that were put into the general formula afterwards


@dataclass(frozen=True)
class _Job:
    key: tuple[str, str]
    branch: Branch = field(compare=False)
    solve: Callable[[Branch], Cases] = field(compare=False)


@lru_cache(maxsize=16)  # a plot or a table puts many sizes into one formula
def _solved(job: _Job) -> Cases:
    return by_cases(job.solve, job.branch)


def solve(method: str, model: GeneralModel, **args: object) -> General:
    """A size that has a value goes in last, so that the formula in the state stays one."""
    model, sizes = model.with_general_sizes()
    domain = domain_of(model, args)
    branch = Branch(domain.given, domain.integers).narrowed()
    assert branch and model.rules
    whole = branch
    rules, taken = model.rules, model.symbols | symbols_within(args)
    key = method, repr((rules, args, branch.conditions))
    call = methodcaller(method, **args)
    cases = _solved(_Job(key, branch, lambda own: call(ChainInCase(rules, own, taken))))
    if sizes:
        branch = branch.narrowed(*(Condition(symbol(size) - x, "==") for size, x in sizes.items()))
        assert branch
        cases = cases_at(cases, sizes, branch, taken)
    cases = rejoined(simplified(cases, branch), branch)
    # One error may stand for several cases, so only its first clause is sure to be true of all.
    errors = (case.value for case in cases if isinstance(case.value, MarkovError))
    faults = tuple(
        dict.fromkeys(re.split("[:;.]( |$)", error.args[0])[0] + "." for error in errors)
    )
    cases, conditions = _where_defined(cases, branch, model.sizes)
    value = _value(cases, branch.domain.assuming(conditions))
    return General(value, conditions, cases, whole, faults, sizes)


def _where_defined(
    cases: Cases, branch: Branch, sizes: frozenset[str]
) -> tuple[Cases, tuple[Condition, ...]]:
    """The cases that have an answer, and conditions that rule out the others."""
    general = [
        c for c in cases if not any(x.relation == "==" and x.symbols <= sizes for x in c.conditions)
    ]
    if all(isinstance(case.value, MarkovError) for case in general or cases):
        raise (general or cases)[0].value  # type: ignore[misc]
    added: list[Condition] = []
    while faults := [case for case in cases if isinstance(case.value, MarkovError)]:
        fault = min(faults, key=lambda case: len(case.conditions))
        ruled_out = min(fault.conditions, key=lambda c: not c.symbols <= sizes, default=None)
        if ruled_out is None:
            raise fault.value  # type: ignore[misc]
        added.append(_otherwise(ruled_out, branch))
        branch = branch.narrowed(added[-1]) or branch
        cases = simplified([case for case in cases if case is not fault], branch)
    return cases, tuple(added)


def _otherwise(condition: Condition, branch: Branch) -> Condition:
    """Among integers, N ≥ 2 rather than N ≠ 1."""
    x = condition.expression
    if branch.is_integer(x):
        if condition.relation == ">=":
            return Condition(-x - 1, ">=")
        for side in (x, -x) if condition.relation == "==" else ():
            if branch.knows(Condition(side, ">=")):
                return Condition(side - 1, ">=")
    return condition.negated()


def _value(cases: Cases, domain: Domain) -> Value:
    if all(case.value == cases[0].value for case in cases):
        cases = [Solved(cases[0].value)]
    if isinstance(word := cases[0].value, str):
        return _words(cases, domain) if cases[1:] else word
    if not cases[1:]:
        return as_entry(word)
    formulas = [Formula(case.value, case.conditions) for case in cases]
    formulas.sort(
        key=lambda x: (sum(c.relation == "==" for c in x.conditions), not x.value.free_symbols)
    )
    return GeneralFormula(tuple(formulas))


def _words(cases: Cases, domain: Domain) -> Value:
    """In one symbol, the cases are intervals."""
    name, *others = (found := Regional(tuple((str(c.value), c.conditions) for c in cases))).symbols
    if others:
        return found
    pieces = []
    for word, where in found.cases:
        within = domain.intervals(name)
        for condition in where:
            within = solutions(condition, name, within)
        pieces += [(interval, word) for interval in within]
    order = cmp_to_key(compare)
    pieces.sort(key=lambda piece: (order(piece[0].low), order(piece[0].high)))
    return Piecewise(name, tuple(pieces))


def as_entry(e: sympy.Expr) -> Entry:
    """A scalar, where e is one."""
    if e is sympy.oo:
        return INFINITY
    x = read(e, terms := Terms("#x"))
    return GeneralFormula((Formula(e, ()),)) if terms.inside(x) else x


def as_formula(e: sympy.Expr) -> Entry:
    """Like `as_entry`, but a sum of several terms keeps its arrangement."""
    return (
        GeneralFormula((Formula(e, ()),))
        if (e.is_Add and not e.is_polynomial()) or e.atoms(AppliedUndef)
        else as_entry(e)
    )
