"""Answers by cases, such as `1/(1 - γ) if γ < 1/2; 2 otherwise`, compared piece by piece."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from markov_exact.algebra.domains import Condition, Interval
from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry, Infinity, symbols_in
from markov_exact.algebra.functions import solved_for, substitute
from markov_exact.algebra.piecewise import (
    ByCases,
    Conditional,
    Inequality,
    Piecewise,
    Regional,
    Where,
    holds,
)
from markov_exact.algebra.reals.intervals import solutions
from markov_exact.algebra.reals.points import (
    AlgebraicNumber,
    Point,
    Real,
    ascending,
    rational_between,
)
from markov_exact.algebra.reals.roots import sign_at
from markov_exact.algebra.scalars import ZERO, Rational, RationalFunction, Scalar, symbol
from markov_exact.algebra.values import Value
from markov_exact.errors import MarkovError, NotationError
from markov_exact.marking.areas import compared_in_areas
from markov_exact.marking.rounding import near
from markov_exact.marking.scope import Scope
from markov_exact.marking.witnesses import Same, Sameness, Witness, alike, witness
from markov_exact.notation.labels import Typeset, label_latex, label_text
from markov_exact.notation.printing import Form

if TYPE_CHECKING:
    import sympy

Pieces = list[tuple[Value, list[Interval]]]

ODD = "#odd"  # in a condition, 1 where the count is odd and 0 where it is even
MAX_FIRST_COUNTS, MAX_COUNTS_ASSUMED = 20, 4
_UNDECIDED = Sameness(None)


@dataclass(frozen=True, eq=False)
class Split(ClosedForm, Typeset, ByCases[Value]):
    """A student's cases. The first whose conditions hold counts; `otherwise` has none.

    `rounded` gives the breakpoint that each rounded decimal in the conditions stands for.
    """

    text: str
    cases: tuple[tuple[Value, Where], ...]
    rounded: dict[Rational, Point] = field(default_factory=dict)

    def branches(self) -> Sequence[tuple[Value, Where]]:
        return self.cases

    @property
    def symbols(self) -> frozenset[str]:
        own = (symbols_in(x) for x, _ in self.cases if isinstance(x, ENTRY_TYPES))
        return self.splitting.union(*own) - {ODD}

    @property
    def splitting(self) -> frozenset[str]:
        return frozenset(name for _, where in self.cases for c in where for name in c.symbols)

    def to_sympy(self) -> sympy.Expr:
        raise NotationError("A student's cases are compared one by one, not as a whole.")

    def typeset(self, form: Form) -> str:
        return (label_latex if form == "latex" else label_text)(self.text)


def has_pieces(x: object) -> bool:
    return isinstance(x, Split | Conditional)


def _cases(x: Value) -> tuple[tuple[Value, Where], ...]:
    """Of anything but a `Piecewise`, whose ends may be roots that no condition can hold."""
    if isinstance(x, Inequality):
        return (True, (x.condition,)), (False, ())
    if isinstance(x, Split | Regional):
        return x.cases
    if isinstance(x, ClosedForm):
        from markov_exact.marking.closed_forms import cases_of

        return cases_of(x)
    return ((x, ()),)


def _as_split(x: Value) -> Split | Piecewise:
    return x if isinstance(x, Split | Piecewise) else Split("", _cases(x))


def pieces(x: Value, name: str) -> Pieces:
    """Each value of x with the intervals of the one symbol on which it holds."""
    if isinstance(x := _as_split(x), Piecewise):
        return [(part, [interval]) for interval, part in x.cases]
    found = []
    for part, where in x.cases:
        within = [Interval()]
        for condition in where:
            within = solutions(condition, name, within)
        found.append((part, [_snapped(i, x.rounded) for i in within]))
    return found


def value_in(found: Pieces, point: Real) -> Value:
    """The first value that holds at the point; None if none does."""
    return next((x for x, intervals in found if any(point in i for i in intervals)), None)


def compared(x: Value, due: Value, scope: Scope, same: Same | None = None) -> Sameness:
    """Whether the two agree wherever the conditions allow, and a point where they do not.

    `same` compares the values of two cases, where that is more than equality. An attempt that
    says nothing of where the start lies need not hold in the target, which textbooks leave unsaid.
    """
    found, off = _compared(x, due, scope, same), scope.off_target
    own = x.splitting if isinstance(x, Split) else frozenset()
    if found.same is not False or not off or any(own & c.symbols for c in off):
        return found
    there = _compared(x, due, scope.within(off), same)
    if there.same:
        return Sameness(True, assumed=off)
    return there if there.witness or there.missing else found


def _compared(x: Value, due: Value, scope: Scope, same: Same | None) -> Sameness:
    try:
        is_infinite = isinstance(x, Infinity) and isinstance(due, ByCases)
        if not (has_pieces(x) or has_pieces(due) or is_infinite):
            assert isinstance(x, ENTRY_TYPES) and isinstance(due, ENTRY_TYPES)
            return _one_formula(x, due, scope)
        mine, theirs = _as_split(x), _as_split(due)
        if isinstance(mine, Split) and isinstance(due, ENTRY_TYPES) and not has_pieces(due):
            counts = mine.splitting - {ODD} or scope.counts
            if len(counts) == 1 and counts <= scope.counts:
                return _count_by_count(mine, due, min(counts), scope)
        names = {
            name
            for side in (mine, theirs)
            for name in ([side.name] if isinstance(side, Piecewise) else side.splitting)
        }
        if len(names) == 1:
            return _piece_by_piece(x, due, names.pop(), scope, same)
        if isinstance(mine, Piecewise) or isinstance(theirs, Piecewise):
            return _UNDECIDED
        if isinstance(x, Regional) or isinstance(due, Regional):
            return compared_in_areas(mine.cases, theirs.cases, scope, same or alike)
        if all(isinstance(x, bool) for side in (mine, theirs) for x, _ in side.cases):
            return _inequalities(mine, theirs, scope)
        return _case_by_case(mine, theirs, scope)
    except MarkovError:  # a condition whose roots cannot be found exactly
        return _UNDECIDED


def _formulas(x: Entry, due: Entry, scope: Scope) -> Sameness:
    if not isinstance(x, ClosedForm) and not isinstance(due, ClosedForm):
        return Sameness(x == due)
    from markov_exact.marking.closed_forms import decided

    same = False if witness(x, due, scope.points(x, due)) else decided(x, due, scope)
    simple = scope.points(x, due, simple=True) if same is False else ()
    return Sameness(same, witness(x, due, simple))


def _one_formula(x: Entry, due: Entry, scope: Scope) -> Sameness:
    """A formula without cases may be 0/0 in a special one, or hold only from some count on."""
    found = _formulas(x, due, scope)
    for _, where in _cases(due)[1:] if found.same else ():
        if _at_equality(x, where) is None:
            return Sameness(None, missing=where)
    counts = scope.counts & symbols_in(due)
    if found.same is not False or len(counts) != 1:
        return found
    name, start = min(counts), 0
    for point in sorted(scope.points(x, due), key=lambda at: -at[name]):
        a, b = near(x, point), near(due, point)
        if a is None or b is None or abs(a - b) * 10**30 > 1 + abs(b):
            start = int(point[name]) + 1
            break
    if not 0 < start <= MAX_COUNTS_ASSUMED:
        return found
    later = (Condition(symbol(name) - start, ">="),)
    there = _count_by_count(Split("", ((x, later),)), due, name, scope)
    if there.same:  # the answer is 0 before, which the textbooks leave unsaid
        return Sameness(True, assumed=later)
    return there if there.missing and start == 1 else found


def _count_by_count(mine: Split, due: Entry, name: str, scope: Scope) -> Sameness:
    """Cases in a count. One that is left out must be 0, or be covered by the later formula."""
    from markov_exact.marking.closed_forms import joined

    ends = [
        solved_for(c.expression, name)
        for _, where in mine.cases
        for c in where
        if name in c.symbols
    ]
    numbers = [end for end in ends if isinstance(end, Rational) and end < MAX_FIRST_COUNTS]
    if len(numbers) < len(ends):
        return _UNDECIDED

    def case(k: int) -> Entry | None:
        point = {name: Rational(k), ODD: Rational(k % 2)}
        holding = (x for x, where in mine.cases if holds(where, point))
        return x if isinstance(x := next(holding, None), ENTRY_TYPES) else None

    count = max([0, *(int(end.floor()) + 1 for end in numbers)])
    even, odd = (case(k + 2 * count) for k in (0, 1))
    first, missing = [], []
    for k in range(count):
        if (own := case(k)) is None:
            if (own := _put_in(due, name, Rational(k))) is None:
                return _UNDECIDED
            later = _put_in((odd if k % 2 else even) or ZERO, name, Rational(k))
            if not any(y is not None and _formulas(y, own, scope).same for y in (ZERO, later)):
                missing.append(Condition(symbol(name) - k, "=="))
        first.append(own)
    if (whole := joined(name, first, even or ZERO, odd or ZERO)) is None:
        return _UNDECIDED
    found = _formulas(whole, due, scope)
    at = found.witness and found.witness.point.get(name)
    if isinstance(at, Rational) and case(int(at)) is None:
        return Sameness(None, missing=(Condition(symbol(name) - at, "=="),))
    return Sameness(None, missing=(missing[0],)) if found.same and missing else found


def _piece_by_piece(x: Value, due: Value, name: str, scope: Scope, same: Same | None) -> Sameness:
    mine, theirs = pieces(x, name), pieces(due, name)
    allowed = scope.domain.intervals(name)
    intervals = [*allowed, *(i for _, own in (*mine, *theirs) for i in own)]
    cuts = ascending([e for i in intervals for e in (i.low, i.high) if not isinstance(e, Infinity)])
    between = [Interval(a, b) for a, b in pairwise([Infinity(-1), *cuts, Infinity(1)])]
    is_decided, missing = True, list[Interval]()

    def agree(own: Value, right: Value, piece: Interval) -> bool | None:
        return same(own, right) if same else _agree(own, right, name, piece, scope)

    for piece in [*between, *(Interval(cut, cut, True, True) for cut in cuts)]:
        point = inside(piece)
        own, right = value_in(mine, point), value_in(theirs, point)
        if right is None or not any(point in interval for interval in allowed):
            continue
        if own is None:  # a single point may be left out if a formula beside it serves there
            beside = (y for y, where in mine if any(point in (i.low, i.high) for i in where))
            if not (piece.is_point and any(agree(y, right, piece) for y in beside)):
                missing.append(piece)
        elif piece.is_point and isinstance(x, Split) and point in x.rounded.values():
            continue  # a rounded end cannot say on which side the breakpoint itself falls
        elif piece.is_point and own is False and right is True:
            missing.append(piece)
        elif (found := agree(own, right, piece)) is False:
            return Sameness(False, witness(own, right, _points_in(piece, name, own, right, scope)))
        elif found is None:
            is_decided = False
    if missing and is_decided:
        return Sameness(None, missing=tuple(_bounds(missing[0], name)))
    return Sameness(is_decided or None)


def inside(piece: Interval) -> Real:
    if piece.is_point and not isinstance(piece.low, Infinity):
        return piece.low
    return rational_between(piece.low, piece.high)


def _points_in(
    piece: Interval, name: str, own: Value, right: Value, scope: Scope
) -> Iterator[dict[str, Real]]:
    """Its simplest first. The two may agree there by chance."""
    formulas = [x for x in (own, right) if isinstance(x, ENTRY_TYPES)]
    for at in scope.points(symbol(name), *formulas, simple=True):
        yield {**at, name: inside(piece)}
        if not piece.is_point:
            piece = Interval(inside(piece), piece.high)


def _bounds(piece: Interval, name: str) -> Iterator[Condition]:
    """The conditions of an open piece or a point, as far as its ends are scalars."""
    for sign, end in ((1, piece.low), (-1, piece.high))[: 2 - piece.is_point]:
        if isinstance(end, Rational | RationalFunction):
            yield Condition(sign * (symbol(name) - end), "==" if piece.is_point else ">")


def _case_by_case(mine: Split, theirs: Split, scope: Scope) -> Sameness:
    """Cases in several symbols, such as λ = μ, each of which is compared where it holds."""
    if any(where[1:] for _, where in mine.cases[:-1]):
        return _UNDECIDED
    earlier: list[Condition] = []
    is_decided = True
    for own, where in mine.cases:
        for right, there in theirs.cases:
            found = _where(own, right, (*earlier, *where, *there), scope)
            if found.same is False:
                return found
            is_decided = is_decided and bool(found.same)
        earlier += map(Condition.negated, where[:1])
    last, where = mine.cases[-1]
    for gap in map(Condition.negated, where if is_decided else ()):
        rest = (*earlier[:-1], gap)
        if not scope.within(rest).domain.is_empty() and not (
            gap.relation == "=="
            and all(_where(last, y, (*rest, *there), scope).same for y, there in theirs.cases)
        ):
            return Sameness(None, missing=(gap,))
    return Sameness(is_decided or None)


def _where(own: Value, right: Value, where: Where, scope: Scope) -> Sameness:
    if (narrower := scope.within(where)).domain.is_empty():
        return Sameness(True)
    if not isinstance(own, ENTRY_TYPES) or not isinstance(right, ENTRY_TYPES):
        return Sameness(own == right)
    a, b = _at_equality(own, where), _at_equality(right, where)
    found = _UNDECIDED if a is None or b is None else _formulas(a, b, narrower)
    if found.same is not False:
        return found
    # The point names the symbols of the conditions too, since they choose the case.
    points = narrower.points(own, right, *(c.expression for c in where), simple=True)
    within = (at for at in points if holds(where, at))
    return Sameness(False, witness(own, right, within) or found.witness)


def _at_equality(x: Entry, where: Sequence[Condition]) -> Entry | None:
    """x with the first equation among the conditions put in; None if it has no value there."""
    for condition in where:
        for name in sorted(condition.symbols) if condition.relation == "==" else ():
            if (value := solved_for(condition.expression, name)) is not None:
                return _put_in(x, name, value)
    return x


def _put_in(x: Entry, name: str, value: Scalar) -> Entry | None:
    if isinstance(x, ClosedForm):
        from markov_exact.marking.closed_forms import put_in

        return put_in(x, name, value)
    try:
        return x if isinstance(x, Infinity) else substitute(x, {name: value})
    except ZeroDivisionError:
        return None


def _inequalities(mine: Split, theirs: Split, scope: Scope) -> Sameness:
    """Conditions on several symbols are the same if their sides differ by a positive factor."""
    for point in scope.points(mine, theirs):
        if (a := mine.branch_at(point)) != (b := theirs.branch_at(point)):
            return Sameness(False, Witness(point, a, b))
    domain = scope.domain
    own, right = (
        [c for c in split.cases[0][1] if not domain.signs(c.expression) <= c.allowed]
        for split in (mine, theirs)
    )
    if len(own) != len(right) or len(own) > 1 or mine.cases[0][0] != theirs.cases[0][0]:
        return _UNDECIDED
    is_same = all(
        c.relation == d.relation and domain.sign(c.expression / d.expression) == 1
        for c, d in zip(own, right, strict=True)
    )
    return Sameness(is_same or None)


def _snapped(interval: Interval, rounded: dict[Rational, Point]) -> Interval:
    low, high = (
        rounded.get(e, e) if isinstance(e, Rational) else e for e in (interval.low, interval.high)
    )
    return Interval(low, high, interval.low_closed, interval.high_closed)


def _agree(own: Value, right: Value, name: str, piece: Interval, scope: Scope) -> bool | None:
    """Throughout a piece formulas must be the same; at a breakpoint, only their values."""
    if not isinstance(own, ENTRY_TYPES) or not isinstance(right, ENTRY_TYPES):
        return alike(own, right)
    if isinstance(own, ClosedForm) or isinstance(right, ClosedForm):
        if any(isinstance(end, AlgebraicNumber) for end in (piece.low, piece.high)):
            return _formulas(own, right, scope).same or None
        return _where(own, right, tuple(_bounds(piece, name)), scope).same
    if not piece.is_point or isinstance(own, Infinity) or isinstance(right, Infinity):
        return bool(own == right)
    gap, point = own - right, inside(piece)
    if isinstance(point, AlgebraicNumber):
        return not gap or not sign_at(gap, name, point)
    return _put_in(gap, name, point) == 0
