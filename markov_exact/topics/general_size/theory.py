"""Hitting, the long run and values, for a size that is a symbol or infinite.

In each case of the symbols, the equations are solved range by range, and the result is proved
by putting it into them. The formulas hold powers such as r^N, so import this module late.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import ONE, ZERO, Scalar, symbols_of, total
from markov_exact.algebra.summation.bounds import offset
from markov_exact.algebra.summation.branches import Branch, NoFormulaError, OnRange
from markov_exact.algebra.summation.cases import Solved, covers, simplified, tidied
from markov_exact.algebra.summation.terms import Terms
from markov_exact.errors import NotUniqueError, QuestionError
from markov_exact.models.base import Rules
from markov_exact.models.rules.formulas import Function
from markov_exact.models.rules.of_state import InVariables
from markov_exact.models.rules.rulebook import Rulebook
from markov_exact.models.rules.symbolic import RangeEquation, SymbolicSteps
from markov_exact.models.rules.values import number
from markov_exact.topics.general_size import RECURRENCE
from markov_exact.topics.general_size.recurrences import moves_by_kind
from markov_exact.topics.general_size.systems import RangeSystem

POSITIVE, NULL, TRANSIENT = RECURRENCE.words
SHORTEST_RANGE = 10  # with a discount, fewer states are solved one by one, as below c in M/M/c
Formulas = list[Scalar | None]
_REDUCIBLE = (
    "The states do not all lead to one another, as far as can be shown, so this has no single "
    "answer. Ask for a `hitting_probability` instead."
)


@dataclass
class CaseWorking:
    """How one case went: the equations, their solution, and what follows from it."""

    branch: Branch
    system: RangeSystem | None = None
    formulas: Formulas = field(default_factory=list)
    pinned: int | None = None  # the state whose stationary weight is 1
    total: Scalar | None = None  # of those weights
    escape: RangeSystem | None = None  # the equations that show whether the chain returns


Cases = list[Solved[CaseWorking]]


class ChainInCase:
    """The chain in one case of its symbols. A method may raise `Undecided`."""

    def __init__(self, rules: Rules, branch: Branch, taken: frozenset[str]) -> None:
        self.book, self.branch, self.taken = Rulebook(rules.at(branch.values)), branch, taken
        self.steps = SymbolicSteps(self.book, branch)
        self.variable, self.x = self.steps.variable, self.steps.x
        self.working = CaseWorking(branch)

    def hitting_probability(
        self, target: InVariables, avoid: InVariables | None, start: Scalar
    ) -> Cases:
        """The least solution of h = P h, with h = 1 on the target and 0 on the states to avoid."""
        system = self._until(target, avoid)
        return self._by_state(system, system.proved(self._least(system), self.taken), start)

    def escape_probability(self, target: InVariables, start: Scalar) -> Cases:
        system = self._until(target, None)
        system.proved(formulas := self._least(system), self.taken)
        return self._by_state(
            system, self._written(system, [1 - (h or ZERO) for h in formulas]), start
        )

    def _until(self, target: InVariables, avoid: InVariables | None) -> RangeSystem:
        is_hit, is_barred = self._function(target), avoid and self._function(avoid)

        def row() -> RangeEquation:
            barred = is_barred and is_barred((self.x,))
            if is_hit((self.x,)):
                if barred:
                    raise QuestionError(
                        "A state is in both `target` and `avoid`; take it out of one."
                    )
                return RangeEquation(forcing=ONE)
            return RangeEquation() if barred else replace(self.steps.step(), forcing=ZERO)

        return self._system(row)

    def values(self, start: Scalar) -> Cases:
        """The solution of v = r + γ P v."""
        if self.book.events:
            raise QuestionError("In continuous time, ask for `discounted_value`, with a `rate`.")
        if not self.book.payment or (gamma := self.book.discount) is None:
            raise QuestionError(
                "`values` needs the keys `reward` or `cost`, and `discount`; add them."
            )

        def row() -> RangeEquation:
            step = self.steps.step()
            moves = {place: gamma * w for place, w in step.moves.items() if gamma}
            return RangeEquation(moves, 1 - gamma + gamma * step.diagonal, step.forcing)

        system = self._system(row)
        formulas = self._least(system, is_discounted=gamma != 1)
        return self._by_state(system, system.proved(formulas, self.taken), start)

    def discounted_value(self, rate: Scalar, function: InVariables, start: Scalar) -> Cases:
        """The solution of α v = f + G v. A polynomial comes first, as sums would hide it."""
        if not self.book.events:
            raise QuestionError(
                "In discrete time, give `reward` and `discount`, and ask for `values`."
            )
        f, alpha = self._function(function), substitute(rate, self.branch.values)

        def row() -> RangeEquation:
            step = self.steps.step()
            return RangeEquation(step.moves, alpha + step.diagonal, number(f((self.x,))))

        try:
            formulas = self._least(
                system := self._system(row), is_discounted=True, as_polynomial=True
            )
        except NoFormulaError:
            system = self._system(row, shortest=SHORTEST_RANGE)
            formulas = self._least(system, is_discounted=True)
        return self._by_state(system, system.proved(formulas, self.taken), start)

    def _least(
        self, system: RangeSystem, is_discounted: bool = False, as_polynomial: bool = False
    ) -> Formulas:
        """It is 0 where nothing is ever paid. Elsewhere it is unique, as the chain leaves."""
        rows = [piece.what for piece in system.rows]
        zero = system.apart_from(k for k, row in enumerate(rows) if row.forcing)
        system.solve_ranges(
            system.all - zero, is_discounted=is_discounted, as_polynomial=as_polynomial
        )
        if any(solution.formula is None for solution in system.general.values()):
            raise NoFormulaError("The total reward may be infinite; give a stronger discount.")
        ends = {k for k, row in enumerate(rows) if row.diagonal and not row.moves}
        if not is_discounted and system.reaching(zero | ends | system.escaping) != system.all:
            raise NoFormulaError("It is not proved that the chain comes to an end from each state.")
        self.working.formulas = system.solved(zero)
        return self.working.formulas

    def hitting_time(self, target: InVariables, start: Scalar) -> Cases:
        """The least solution of k = 1 + P k with k = 0 on the target; ∞ if that may be missed."""
        is_hit = self._function(target)
        system = self._system(
            lambda: (
                RangeEquation() if is_hit((self.x,)) else replace(self.steps.step(), forcing=ONE)
            )
        )
        goal = {k for k, piece in enumerate(system.rows) if not piece.what.forcing}
        lost = system.apart_from(goal)
        system.solve_ranges(system.all - goal - system.reaching(lost))
        slow = {k for k, solution in system.general.items() if solution.formula is None}
        endless = lost | slow | system.escaping
        infinite, finite = system.reaching(endless), system.apart_from(endless)
        if infinite | (finite & system.reaching(goal)) != system.all:
            raise NoFormulaError("It is not proved from which states the target is sure to be hit.")
        self.working.formulas = system.solved(goal, infinite)
        return self._by_state(system, system.proved(self.working.formulas, self.taken), start)

    def stationary(self, state: Scalar) -> Cases:
        """The solution of π = π P that adds up to 1."""
        system, _, shown = self._stationary()
        return self._by_state(system, shown, state)

    def mean_return_time(self, start: Scalar) -> Cases:
        """1/π(x), in continuous time over the rate of leaving x; ∞ where there is no such π."""
        if self._recurrence() != POSITIVE:
            return [Solved(sympy.oo, (), self.working)]
        system, pi, _ = self._stationary()
        times: Formulas = []
        for piece, share in zip(self._inflows, pi, strict=True):
            rate = piece.what.diagonal if self.book.events else ONE
            times.append(system.terms.reduced(1 / (share * rate)) if share and rate else None)
        return self._by_state(system, self._written(system, times), start)

    def long_run_mean(self, function: InVariables) -> Cases:
        """Σ π(x) f(x)."""
        system, f = self._stationary()[0], self._function(function)
        parts = []
        for low, high, row in self.steps.rows(
            lambda: RangeEquation(forcing=number(f((self.x,)))), []
        ):
            weight = OnRange(low, high, row.forcing)
            parts.append(system.weighted(self.working.formulas, weight, system.sums))
            domain = self.branch.within(self.variable, low, high).domain
            if parts[-1] is None and -1 in domain.signs(row.forcing):
                raise QuestionError("The sum of π(x) f(x) has no value.")
        if any(part is None for part in parts):
            return [Solved(sympy.oo, (), self.working)]
        assert self.working.total
        mean = system.terms.reduced(total(filter(None, parts)) / self.working.total)
        return [Solved(system.written(mean, self.branch, self.taken), (), self.working)]

    def recurrence(self) -> Cases:
        """Whether the chain is sure to return, and whether it takes a finite time on average."""
        if (kind := self._recurrence()) == TRANSIENT:
            system = self._steps
            is_of_one_kind = system.reaching(system.escaping) == system.all
        else:
            assert self.working.system and self.working.pinned is not None
            system = self.working.system
            is_of_one_kind = system.reaching([self.working.pinned]) == system.all
        if not is_of_one_kind:
            raise QuestionError(_REDUCIBLE)
        return [Solved(kind, (), self.working)]

    @cached_property
    def _steps(self) -> RangeSystem:
        """The chain's own moves, with the solutions of u = P u on the ranges without end."""
        system = self._system(lambda: replace(self.steps.step(), forcing=ZERO))
        endless = [k for k, piece in enumerate(system.rows) if None in piece[:2]]
        system.solve_ranges(k for k in endless if system.rows[k].what.moves)  # type: ignore[arg-type]
        self.working.system, self.working.escape = None, system
        return system

    @cached_property
    def _base(self) -> Scalar | None:
        """A state that every other leads to. One to which the chain resets saves a sum."""
        system = self._steps
        resets = self._resets(system.rows)
        states = sorted((system.rows[k].low for k in system.singles), key=lambda s: s not in resets)
        return next(
            (
                s
                for s in states
                if s is not None and system.reaching([system.index(s)]) == system.all
            ),
            None,
        )

    def _recurrence(self) -> str:
        """Of the state `_base`, whose stationary weight is 1: the others are the mean visits."""
        forward, working = self._steps, self.working
        if self._base is None:
            if forward.reaching(forward.escaping) == forward.all:
                return TRANSIENT
            raise NotUniqueError(_REDUCIBLE)
        if (start := forward.index(self._base)) in forward.reaching(forward.escaping):
            return TRANSIENT
        if start not in forward.apart_from(forward.escaping):
            raise NoFormulaError("It is not proved whether the chain returns.")
        if working.system is None:
            rows = [
                piece._replace(what=RangeEquation(forcing=ONE))
                if piece[:2] == (self._base,) * 2
                else piece
                for piece in self._inflows
            ]
            working.system = system = RangeSystem(rows, Terms(self.variable), self.branch)
            working.pinned = system.index(self._base)
            zero = system.apart_from([working.pinned])
            system.solve_ranges(system.all - zero, is_balance=True)
            working.formulas = system.solved(zero)
            everywhere = OnRange(self.steps.low, self.steps.high, ONE)
            working.total = system.weighted(working.formulas, everywhere, system.sums)  # type: ignore[arg-type]
        return NULL if working.total is None else POSITIVE

    @cached_property
    def _inflows(self) -> list[OnRange[RangeEquation]]:
        """The balance equations: the flow out of x is the flow into it."""
        sources, ranges, x = self._steps.rows, self.steps.ranges, self.x

        def row() -> RangeEquation:
            moves: dict[Scalar, Scalar] = {}
            totals = []
            for low, high, step in sources:
                for place, w in step.moves.items():
                    if self.variable in symbols_of(place):  # x + k, or c - x
                        source = place if self.variable in symbols_of(place - x) else 2 * x - place
                        if ranges.is_between(source, low, high):
                            moves[source] = moves.get(source, ZERO) + substitute(
                                w, {self.variable: source}
                            )
                    elif ranges.is_zero(x - place):
                        if low is not None and low == high:
                            moves[low] = moves.get(low, ZERO) + w
                        else:
                            totals.append(OnRange(low, high, w))
            return RangeEquation(
                moves, sources[ranges.piece_at(sources, x)].what.diagonal, ZERO, tuple(totals)
            )

        assert self._base is not None
        for piece in sources:
            moves_by_kind(piece.what, self.variable)  # refuses other steps
        return self.steps.rows(row, [self._base, *self._resets(sources)])

    def _stationary(self) -> tuple[RangeSystem, Formulas, list[sympy.Expr]]:
        """π on each range, and as it is shown."""
        if (kind := self._recurrence()) != POSITIVE:
            raise QuestionError(f"There is no stationary distribution: the chain is {kind}.")
        system, whole = self.working.system, self.working.total
        assert system and whole
        pi: Formulas = [system.terms.reduced((w or 0) / whole) for w in self.working.formulas]
        return system, pi, system.proved(pi, self.taken, self.working.pinned)

    def _function(self, argument: InVariables) -> Function:
        return argument.function(self.book, self.branch.values)

    def _resets(self, rows: list[OnRange[RangeEquation]]) -> list[Scalar]:
        ranges = (piece.what for piece in rows if not piece.is_single)
        return [place for row in ranges for place in moves_by_kind(row, self.variable)[0]]

    def _system(self, row: Callable[[], RangeEquation], shortest: int = 0) -> RangeSystem:
        """Each state to which a range resets stands alone, and so does some state in any case.

        So do the states of a range that holds fewer than `shortest`.
        """
        rows = self.steps.rows(row, [])
        singles = self._resets(rows)
        for low, high, _ in rows:
            if low is not None and high is not None:
                count = offset(high - low + 1) or shortest
                singles += [low + k for k in range(count)] if count < shortest else []
        if not singles and not any(piece.is_single for piece in rows):
            ends = (end for piece in rows for end in piece[:2] if end is not None)
            singles = [next(ends, ZERO)]
        if singles:
            rows = self.steps.rows(row, singles)
        self.working.system = RangeSystem(rows, Terms(self.variable), self.branch)
        return self.working.system

    def _written(self, system: RangeSystem, formulas: Formulas) -> list[sympy.Expr]:
        return [system.written(x, system.branch_on(k), self.taken) for k, x in enumerate(formulas)]

    def _by_state(self, system: RangeSystem, shown: list[sympy.Expr], state: Scalar) -> Cases:
        """The cases for one state, after each formula has taken in the neighbours that it can."""
        there = substitute(state, self.branch.values)
        if not symbols_of(there) and offset(there) is None:  # as N/2 is no state for N = 1
            return []
        pieces = [OnRange(*piece[:2], e) for piece, e in zip(system.rows, shown, strict=True)]
        while joined := next(self._joinings(pieces), None):
            pieces = joined
        cases = [Solved(piece.what, tuple(self._bounds(piece)), self.working) for piece in pieces]
        return cases_at(cases, {self.variable: there}, self.branch, self.taken)

    def _joinings(self, pieces: list[OnRange[sympy.Expr]]) -> Iterator[list[OnRange[sympy.Expr]]]:
        everywhere = self.branch.within(self.variable, self.steps.low, self.steps.high)
        for k in sorted(range(len(pieces)), key=lambda k: pieces[k].is_single):
            for j in (k - 1, k + 1):
                if 0 <= j < len(pieces):
                    other: Solved[None] = Solved(pieces[j].what, tuple(self._bounds(pieces[j])))
                    if covers(Solved(pieces[k].what), other, everywhere):
                        a, b = sorted((j, k))
                        whole = OnRange(pieces[a].low, pieces[b].high, pieces[k].what)
                        yield [*pieces[:a], whole, *pieces[b + 1 :]]

    def _bounds(self, piece: OnRange[sympy.Expr]) -> Iterator[Condition]:
        if piece.is_single and piece.low is not None:
            yield Condition(self.x - piece.low, "==")
            return
        if piece.low is not None and piece.low != self.steps.low:
            yield Condition(self.x - piece.low, ">=")
        if piece.high is not None and piece.high != self.steps.high:
            yield Condition(piece.high - self.x, ">=")


def cases_at(
    cases: Cases, values: Mapping[str, Scalar], branch: Branch, taken: frozenset[str]
) -> Cases:
    """Those that remain when these values are put in."""
    there = [replace(c, conditions=tuple(x.at(values) for x in c.conditions)) for c in cases]
    return [
        replace(c, value=tidied(c.value, values, branch.narrowed(*c.conditions) or branch, taken))
        for c in simplified(there, branch)
    ]
