"""Equality where no scalar holds one side. Import this module late: it loads SymPy.

Numbers can only show that two forms differ. Equal forms need a proof, or are left to a person.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import sympy

from markov_exact.algebra.closed_forms.expressions import Expression, square_root
from markov_exact.algebra.closed_forms.general import Case, GeneralFormula, added_up
from markov_exact.algebra.closed_forms.identities import are_equal
from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.elementary import log
from markov_exact.algebra.entries import INFINITY, ClosedForm, Entry, Infinity
from markov_exact.algebra.orienting import oriented_factors
from markov_exact.algebra.reals.points import AlgebraicNumber
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.algebra.sympy_bridge import to_sympy
from markov_exact.errors import MarkovError
from markov_exact.limits import MAX_CASES_TYPED
from markov_exact.marking.scope import Point, Scope
from markov_exact.notation.reading import read_scalar

DIGITS = 50
MAX_OPERATIONS_TO_PROVE, HIGHEST_POWER_TO_PROVE = 600, 4


@dataclass(frozen=True)
class Written(ClosedForm):
    """What a student wrote, such as (1/2)^n."""

    expression: sympy.Expr

    def to_sympy(self) -> sympy.Expr:
        return self.expression


def written(x: Entry | sympy.Expr, imaginary_units: Collection[str]) -> Written:
    e = x if isinstance(x, sympy.Expr) else to_sympy(x)
    units = {x for x in e.free_symbols if x.name in imaginary_units}  # not the index of a sum
    return Written(e.xreplace(dict.fromkeys(units, sympy.I)))


def is_real(x: Written, scope: Scope) -> bool:
    """As far as a few points show."""
    return all(value_at(x, point) is not None for point in islice(scope.points(x), 3))


@dataclass(frozen=True)
class Shifted(ClosedForm):
    """A closed form in the step count `name`, taken `by` steps later."""

    form: ClosedForm
    name: str
    by: int

    def to_sympy(self) -> sympy.Expr:
        return _shifted(self.form.to_sympy(), self.name, self.by)


def _shifted(e: sympy.Expr, name: str, by: int) -> sympy.Expr:
    return e.xreplace({sympy.Symbol(name): sympy.Symbol(name) + by})


def decided(x: Entry, due: Entry, scope: Scope) -> bool | None:
    """Whether two that agree at sample points are equal; None if neither is proved."""
    if isinstance(x, Infinity) or isinstance(due, Infinity):
        return False
    given, domain = to_sympy(x), scope.domain
    if isinstance(due, Shifted):
        given, due = _shifted(given, due.name, -due.by), due.form
    if _is_involved(given):
        return None
    given = _settled(given, domain)
    if isinstance(due, Expression) and (found := are_equal(due, given, domain)) is not None:
        return found
    if type(due) is Expression and scope.counts:  # such as a quotient of powers
        due = GeneralFormula((Case(due.to_sympy(), ()),))
    if isinstance(due, GeneralFormula) and due.equals(given, domain):
        return True
    gap = sympy.powsimp(sympy.expand_power_exp(given - _settled(to_sympy(due), domain)))
    if _is_involved(gap) or gap.has(sympy.RootSum):
        return None
    return are_equal(Expression("sum", (Rational(0),)), gap, domain) or None


def _is_involved(e: sympy.Expr) -> bool:
    """Whether multiplying out, which a proof needs, could take long."""
    sums = (x for x in e.atoms(sympy.Pow) if x.exp.is_Integer and x.base.has(sympy.Function))
    is_steep = any(abs(x.exp) > HIGHEST_POWER_TO_PROVE for x in sums)
    return is_steep or bool(sympy.count_ops(e) > MAX_OPERATIONS_TO_PROVE)


def cases_of(x: ClosedForm) -> tuple[tuple[Entry, tuple[Condition, ...]], ...]:
    """Each formula of a closed form, with the conditions under which it holds."""
    if isinstance(x, GeneralFormula):
        return tuple(
            (INFINITY if value is sympy.oo else GeneralFormula((Case(value, ()),)), where)
            for value, where in x.cases
        )
    return ((x, ()),)


def options_of(x: ClosedForm) -> list[tuple[Entry, tuple[Condition, ...]]]:
    """A formula with Max or Min as cases, one for each choice of the options that win."""

    def options(e: sympy.Expr) -> Iterator[tuple[Entry, tuple[Condition, ...]]]:
        inner = (y for y in sympy.postorder_traversal(e) if isinstance(y, sympy.Max | sympy.Min))
        if (choice := next(inner, None)) is None:
            yield read_scalar(e), ()
            return
        sign = 1 if isinstance(choice, sympy.Max) else -1
        for a in choice.args:
            wins = [Condition(read_scalar(sign * (a - b)), ">=") for b in choice.args if b != a]
            yield from ((y, (*wins, *where)) for y, where in options(e.xreplace({choice: a})))

    with suppress(MarkovError):  # an option is no scalar
        found = list(islice(options(x.to_sympy()), MAX_CASES_TYPED + 1))
        if len(found) <= MAX_CASES_TYPED:
            return found
    return [(x, ())]


def put_in(x: Entry, name: str, value: Scalar) -> Written | None:
    """x with a value for one symbol; None if it has none there, or SymPy would take long."""
    if isinstance(x, Infinity) or (e := to_sympy(x)).has(sympy.RootSum):
        return None
    there = e.xreplace({sympy.Symbol(name): to_sympy(value)})
    return None if there.has(sympy.nan, sympy.zoo) else Written(there)


def joined(name: str, first: Sequence[Entry], even: Entry, odd: Entry) -> Written | None:
    """One formula in a count, from its first values and those at later even and odd counts."""
    if any(isinstance(x, Infinity) for x in (*first, even, odd)):
        return None
    n = sympy.Symbol(name)
    a, b = to_sympy(even), to_sympy(odd)
    later = whole = a if even == odd else (a + b) / 2 + (-1) ** n * (a - b) / 2
    for k, x in enumerate(first):
        whole += (to_sympy(x) - later).xreplace({n: sympy.Integer(k)}) * sympy.KroneckerDelta(n, k)
    return None if whole.has(sympy.nan, sympy.zoo) else Written(whole)


def value_at(x: ClosedForm, point: Mapping[str, Rational], digits: int = DIGITS) -> Rational | None:
    """A fraction that agrees with x to so many digits; None where x has no real value."""
    return _value_at(x, tuple(point.items()), digits)


@lru_cache(maxsize=1 << 16)
def _value_at(
    x: ClosedForm, pairs: tuple[tuple[str, Rational], ...], digits: int
) -> Rational | None:
    point = dict(pairs)
    try:
        match x:
            case Shifted(form, name, by):
                later = point.get(name, Rational(1)) + by
                return value_at(form, point | {name: later}, digits) if later >= 0 else None
            case Expression():
                return x.approximate(4 * digits, point)
            case AlgebraicNumber():
                return x.approximate(4 * digits)
        return _evaluated(x.to_sympy(), point, digits)
    except (MarkovError, ArithmeticError):
        return None


def _evaluated(e: sympy.Expr, point: Point, digits: int) -> Rational | None:
    try:
        there = e.xreplace({sympy.Symbol(name): to_sympy(v) for name, v in point.items()})
        near = there if (there := added_up(there)).is_Rational else there.evalf(digits)
    except (ValueError, TypeError):  # as Max raises for numbers that are not real
        return None
    if near.has(sympy.I):  # powers of conjugates leave an imaginary part that is only noise
        real, imaginary = near.as_real_imag()
        if not (imaginary.is_Number and abs(imaginary) < (1 + abs(real)) / 10 ** (digits - 5)):
            return None
        near = real
    if near.is_Float:
        size = near._mpf_[2] + near._mpf_[3]  # in bits
        if near._prec < 3 * digits or size < -100_000:  # the terms cancel, or are minute
            return Rational(0) if size < -4 * digits else None
        near = sympy.Rational(near) if size < 100_000 else sympy.nan
    return Rational(near.p, near.q) if near.is_Rational else None


def _settled(e: sympy.Expr, domain: Domain) -> sympy.Expr:
    """e with |x|, Max, Min, roots and logarithms taken apart as far as the conditions allow."""

    def sign(x: sympy.Expr) -> int | None:
        signs = domain.signs(read_scalar(x)) - {0}
        return min(signs) if len(signs) == 1 else None

    def settled(x: sympy.Expr) -> sympy.Expr:
        try:
            if isinstance(x, sympy.Abs) and (found := sign(x.args[0])):
                return found * x.args[0]
            if isinstance(x, sympy.Max | sympy.Min):
                wanted = 1 if isinstance(x, sympy.Max) else -1
                wins = (a for a in x.args if all(a == b or sign(a - b) == wanted for b in x.args))
                return next(wins, x)
            if x.is_Pow and x.exp.is_Rational and x.exp.q == 2 and x.base.free_symbols:
                return to_sympy(square_root(read_scalar(x.base), domain)) ** x.exp.p
            if isinstance(x, sympy.log) and x.free_symbols:
                scale, factors = oriented_factors(read_scalar(x.args[0]), domain)
                if scale > 0 and all(domain.sign(f) == 1 for f, _ in factors):
                    return to_sympy(log(scale)) + sum(
                        k * sympy.log(to_sympy(f)) for f, k in factors
                    )
        except MarkovError:
            return x
        return x.rewrite(sympy.exp) if isinstance(x, sympy.cosh | sympy.sinh | sympy.tanh) else x

    return sympy.bottom_up(e, settled)
