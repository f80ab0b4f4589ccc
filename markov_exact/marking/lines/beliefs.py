"""What a student holds after some lines, rightly or not, and whether a new line follows from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from markov_exact.algebra.entries import ENTRY_TYPES, to_float
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.algebra.values import Place, Value, parts_of
from markov_exact.marking.attempts import part_at
from markov_exact.marking.lines.amounts import Amount, Form, NoValue
from markov_exact.marking.lines.consequence import Given, derivation
from markov_exact.marking.lines.line import LineStatus
from markov_exact.marking.lines.unknowns import Unknown, number_at
from markov_exact.marking.lines.worlds import World, holds

MAX_PREMISES, MAX_RULES = 40, 30


class Beliefs:
    """`premises` are the linear equations so far, and `stated` the numbers given for unknowns.

    `miscalculated` has the right result for each wrong one of a slip in arithmetic. The `exact`
    decimals came about with no rounding.
    """

    def __init__(self) -> None:
        self.premises: list[Given] = []
        self.stated: dict[Unknown, Amount] = {}
        self.slipped: set[Unknown] = set()
        self.miscalculated: dict[Rational, Rational] = {}
        self.exact: set[Rational] = set()
        self.polynomials: list[Amount] = []  # whose roots were wrongly taken for eigenvalues
        self.blocks: set[Scalar] = set()  # the polynomials of blocks that the page has set to 0
        self.used_a_slip = False  # in a world of the student's own

    def note(self, gap: Amount, is_slipped: bool) -> None:
        """Rounding can carry no more into later lines than it really changed in this one."""
        if gap.form and not gap.is_constant and all(gap.form != p.form for p in self.premises):
            self.premises.insert(0, Given(gap.form, min(gap.error, gap.size), is_slipped))

    def state(self, unknown: Unknown, value: Amount, is_slipped: bool) -> None:
        self.stated[unknown] = Amount.constant(value.value, value.error)
        (self.slipped.add if is_slipped else self.slipped.discard)(unknown)

    def own(self, world: World, anew: frozenset[Unknown] = frozenset()) -> World:
        """With the student's numbers. Those wanted `anew` are worked out from the others."""
        self.used_a_slip = False
        known: dict[Unknown, Amount | None] = {}
        made: dict[str, Value] = {}
        unknowns = world.unknowns

        def value(unknown: Unknown) -> Amount | None:
            if unknown in self.stated and (unknown not in anew or unknown in known):
                self.used_a_slip |= unknown in self.slipped
                return self.stated[unknown]
            if unknown not in known:
                known[unknown] = None  # an equation may hold its own unknown
                known[unknown] = derived(unknown)
            return known[unknown]

        def derived(unknown: Unknown) -> Amount | None:
            step = unknowns.steps[unknown.step]
            if not self.stated or unknown.time is not None:
                return None
            touched = {x.step for x in self.stated if x not in anew}
            if not step.source and not touched.isdisjoint(unknowns.working.before(step.name)):
                if step.name not in made:
                    given = {name: whole(name, unknowns.true(name)) for name in step.needs}
                    made[step.name] = unknowns.working.made(step.formula, step.name, given)
                x = number_at(part_at(made[step.name], unknown.place), world.point)
                rough = max(self.stated[y].error / (self.stated[y].size or 1) for y in self.stated)
                return Amount.constant(x, abs(to_float(x)) * min(4 * rough, 0.02))
            rule = unknowns.rule(unknown) if step.source or unknown in anew else None
            if rule:
                return own.right(rule)
            return own.entry(unknown._replace(step=step.source)) if step.source else None

        def whole(name: str, like: Value, place: Place = ()) -> Value:
            if (parts := parts_of(like)) is None:
                return (
                    own.entry(Unknown(name, place)).value if isinstance(like, ENTRY_TYPES) else like
                )
            rows = {key: whole(name, part, (*place, key)) for key, part in parts.items()}
            if isinstance(like, Matrix):
                return Matrix(
                    {s: x for s, x in rows.items() if isinstance(x, Vector)}, like.columns
                )
            entries = {s: x for s, x in rows.items() if isinstance(x, ENTRY_TYPES)}
            return Vector(entries) if isinstance(like, Vector) else rows

        own = replace(world, value=value)
        return own

    def consequence(self, world: World, gap: Amount) -> LineStatus:
        """Of a gap that does not hold. The defining equations count as premises too, last."""
        premises = self.premises[:MAX_PREMISES]
        if not gap.form or gap.is_constant or not any(p.is_slipped or p.error for p in premises):
            return "false"
        premises = premises + [Given(form) for form in _rules(world, gap.form)]

        def size(unknown: Hashable) -> float:
            if isinstance(unknown, Unknown):
                return world.entry(unknown).size or 1.0
            return 1.0  # a constant to be fitted

        rest = derivation(Given(gap.form, gap.error), premises, size)
        return "false" if not rest else "follows" if rest.is_slipped else "true"

    def likely(self, form: Form) -> Iterator[Form]:
        """What comes of one substitution among the last true equations, with no rescaling."""
        recent = [p for p in self.premises if not p.is_slipped][:5]
        for premise in recent:
            yield premise.form
            for pivot in recent:
                shared = pivot.form.keys() & premise.form.keys() if pivot is not premise else ()
                for unknown in shared:
                    if unknown is not None and unknown not in form:
                        yield premise.without(unknown, pivot).form


def _rules(world: World, form: Mapping[Hashable, Rational]) -> Iterator[Form]:
    names = {x.step for x in form if isinstance(x, Unknown)}
    for name in sorted(names):
        for rule in rules if len(rules := world.unknowns.rules(name)) <= MAX_RULES else ():
            try:
                gap = world.total(rule.left) - world.right(rule)
            except NoValue:
                continue
            if gap.form and holds(gap):
                yield gap.form
