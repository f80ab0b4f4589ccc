"""A formula for a model of any size N, held in SymPy. Import this module late: it loads SymPy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import sympy

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import ClosedForm
from markov_exact.algebra.piecewise import ByCases, Guard, guard_to_sympy
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.summation.branches import Branch
from markov_exact.algebra.summation.cases import put_in
from markov_exact.algebra.summation.reading import read
from markov_exact.algebra.summation.terms import Terms
from markov_exact.algebra.sympy_bridge import to_sympy
from markov_exact.errors import MarkovError


class Case(NamedTuple):
    value: sympy.Expr
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class GeneralFormula(ClosedForm, ByCases[sympy.Expr]):
    """Between them, the cases cover the whole domain."""

    cases: tuple[Case, ...]

    def branches(self) -> Iterable[tuple[sympy.Expr, Guard]]:
        return self.cases

    def to_sympy(self) -> sympy.Expr:
        *first, last = self.cases
        pieces = [(x, guard_to_sympy(where)) for x, where in first]
        return sympy.Piecewise(*pieces, (last.value, True))

    def float_at(self, values: Mapping[str, Rational]) -> float:
        there = self.branch_at(values).xreplace(
            {sympy.Symbol(n): to_sympy(x) for n, x in values.items()}
        )
        return float(added_up(there).evalf(30, chop=True))

    def equals(self, other: sympy.Expr, domain: Domain) -> bool | None:
        """True if proved. As with rational functions, a formula need not cover its own 0/0."""
        whole = Branch(domain.given, getattr(domain, "integers", frozenset()))
        proved = 0
        with suppress(MarkovError):
            for value, where in self.cases:
                if not (branch := whole.narrowed(*where)):
                    continue
                terms = Terms("#x", bases_apart=True)
                try:
                    given = read(_plainer(put_in(other, branch.values), branch), terms)
                except ZeroDivisionError:
                    if branch.values:
                        continue
                    return None
                if value is sympy.oo or terms.reduced(
                    read(put_in(value, branch.values), terms) - given
                ):
                    return None
                proved += 1
            return proved > 0 or None
        return None


def _plainer(e: sympy.Expr, branch: Branch) -> sympy.Expr:
    """e with each min and max that this case decides, and with Σ 1/(N - k) as Σ 1/k."""

    def is_at_least(a: sympy.Expr, b: sympy.Expr) -> bool:
        if 1 in (a, b) and (power := a * b).is_Pow and power.exp.free_symbols:
            bases = (x.xreplace({power: power.base}) for x in (a, b))  # r^i lies on the side of r
            return all(is_at_least(x, sympy.S.Zero) for x in power.args) and is_at_least(*bases)
        return branch.knows(Condition(read(a - b, Terms("#x")), ">="))

    def plainer(x: sympy.Expr) -> sympy.Expr:
        if isinstance(x, sympy.Min | sympy.Max) and len(x.args) == 2:
            for larger, smaller in (x.args, x.args[::-1]):
                if is_at_least(larger, smaller):
                    return larger if isinstance(x, sympy.Max) else smaller
        elif isinstance(x, sympy.Sum) and len(x.limits) == 1 and not x.has(sympy.oo):
            ((k, first, last),) = x.limits
            den = sympy.denom(x.function).as_independent(k, as_Add=False)[1].as_base_exp()[0]
            if (slope := den.diff(k)) in (1, -1):
                ends = [den.subs(k, end) for end in (first, last)][::slope]
                return sympy.Sum(x.function.subs(k, (k - den.subs(k, 0)) * slope), (k, *ends))
        return x

    return sympy.bottom_up(e, plainer)


def added_up(e: sympy.Expr) -> sympy.Expr:
    """e with each finite sum written out. SymPy's `evalf` gets one inside another wrong."""
    if isinstance(e, sympy.Sum) and (limits := e.limits[-1])[1].is_Integer and limits[2].is_Integer:
        inside = sympy.Sum(e.function, *e.limits[:-1]) if e.limits[1:] else e.function
        indices = range(limits[1], limits[2] + 1)
        return sympy.Add(
            *(added_up(inside.xreplace({limits[0]: sympy.Integer(k)})) for k in indices)
        )
    return (
        e.func(*map(added_up, e.args)) if e.has(sympy.Sum) and not isinstance(e, sympy.Sum) else e
    )
