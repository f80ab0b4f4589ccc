"""A formula for a general size, derived as a book does: equations, recurrence, boundaries."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product

import sympy

from markov_exact.algebra.closed_forms.general import GeneralFormula
from markov_exact.algebra.domains import Condition
from markov_exact.algebra.entries import Entry
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import ZERO, Rational, Scalar, symbol
from markov_exact.algebra.summation.branches import Branch
from markov_exact.algebra.summation.cases import Solved, put_in, readable, simplified
from markov_exact.models.base import symbols_within
from markov_exact.models.rules.building import GeneralModel
from markov_exact.models.rules.symbolic import RangeEquation, ends_of
from markov_exact.models.validation import is_negative
from markov_exact.notation.tree import Exact, Symbol
from markov_exact.solutions.blocks import Conditions, Steps, equation, say
from markov_exact.solutions.by_hand.verifying import point_for, verifying
from markov_exact.solutions.expressions import Name, times
from markov_exact.solutions.lesson import Lesson
from markov_exact.topics.general_size.answers import General, as_entry
from markov_exact.topics.general_size.explain_ranges import WEIGHTS, returning, solving
from markov_exact.topics.general_size.phrases import Phrases, at_state, free_letters, maths, stated
from markov_exact.topics.general_size.theory import CaseWorking

MAX_CASES_WORKED = 3
_REACHING = "the probability of reaching the target"
_STATES_TRIED = (2, 3, 1, 4, 5, 6, 7, 8, -2, 12, 30)
_SIZES_TRIED = (5, 4, 3, 2, 6, 8, 10, 1, 0, 15, 40)


def hitting_probability(lesson: Lesson[General]) -> Steps:
    start, target, avoid = _arguments(lesson, "start", "target", "avoid")
    before = say(" before {}", avoid) if avoid else ()
    yield say("From the state {}, find the probability of reaching {}{}.", start, target, before)
    yield from _by_first_steps(lesson, "hgu", _REACHING)


def escape_probability(lesson: Lesson[General]) -> Steps:
    start, target = _arguments(lesson, "start", "target")
    yield say("From the state {}, find the probability of never reaching {}.", start, target)
    then = "The probability of never reaching the target is 1 less this."
    yield from _by_first_steps(lesson, "hgu", _REACHING, then, "1 - ")


def hitting_time(lesson: Lesson[General]) -> Steps:
    start, target = _arguments(lesson, "start", "target")
    yield say("From the state {}, find the mean time until {}.", start, target)
    yield from _by_first_steps(lesson, "ktu", "the mean time to the target")


def values(lesson: Lesson[General]) -> Steps:
    gamma = lesson.subject.as_a(GeneralModel).book.discount
    yield say("Find the value of the state {}, at the discount {}.", lesson.args["start"], gamma)
    yield from _by_first_steps(lesson, "vVu", "the value")


def discounted_value(lesson: Lesson[General]) -> Steps:
    yield say(
        "From the state {}, find the mean total of {} per unit of time, discounted at the rate {}. "
        "In the equations, the discount adds to the rate of leaving each state.",
        *_arguments(lesson, "start", "function", "rate"),
    )
    yield from _by_first_steps(lesson, "Vvu", "the value")


def stationary(lesson: Lesson[General]) -> Steps:
    yield say("Find the stationary probability of the state {}.", lesson.args["state"])
    yield from _by_cases(lesson, partial(_long_run, lesson, ""), lesson.notation.stationary)


def mean_return_time(lesson: Lesson[General]) -> Steps:
    rate = " times the rate of leaving it" * bool(lesson.subject.as_a(GeneralModel).book.events)
    m = free_letters(lesson, "mrτ")[0]
    then = f" The mean return time ${m}$ of a state is 1 over its probability{rate}."
    yield say("Find the mean time to return to the state {}.", lesson.args["start"])
    yield from _by_cases(lesson, partial(_long_run, lesson, then), m)


def long_run_mean(lesson: Lesson[General]) -> Steps:
    then = " The mean is the sum, over the states, of that times the function."
    yield say("Find the long-run mean of {}.", *_arguments(lesson, "function"))
    yield from _by_cases(lesson, partial(_long_run, lesson, then), '"mean"')


def recurrence(lesson: Lesson[General]) -> Steps:
    then = " Since there is one, the chain is positive recurrent."
    yield say("Find whether the chain is transient, null recurrent or positive recurrent.")
    yield from _by_cases(lesson, partial(_long_run, lesson, then, if_transient=""))


def _arguments(lesson: Lesson[General], *names: str) -> list[object]:
    given = (lesson.args[name] for name in names)
    return [maths(x.typeset) if hasattr(x, "typeset") else x for x in given]


def _by_cases(
    lesson: Lesson[General], one_case: Callable[[CaseWorking], Steps], letter: str | None = None
) -> Steps:
    """The working of each case, and then the result, which is `letter` at the state asked."""
    record = lesson.record
    if record.sizes:
        yield say("We find the formula for a general size, and put the numbers in at the end.")
    every = list(
        {id(c.working): (c.working, c.conditions) for c in record.cases if c.working}.values()
    )
    integers = every[0][0].branch.integers
    cases = [case for case in every if not case[0].branch.values.keys() & integers] or every[:1]
    is_complete = len(cases) <= MAX_CASES_WORKED
    for working, conditions in cases[:MAX_CASES_WORKED]:
        if where := _case_of(working.branch, record.branch):
            yield say("**The case** {}**.**", Conditions(where))
            claimed = lesson.domain.assuming(conditions)
            is_complete &= all(claimed.signs(c.expression) <= c.allowed for c in where)
        yield from one_case(working)
    if not is_complete:
        yield say("**The remaining cases** are solved in the same way.")
    if record.faults:
        yield say("**In the other cases.** {}", " ".join(record.faults))
    branch = cases[0][0].branch
    large = [
        c
        for c in branch.conditions
        if c.symbols <= integers and not lesson.domain.signs(c.expression) <= c.allowed
    ]
    if large and not record.sizes:
        needed = lesson.domain.assuming(large).conditions
        shown = tuple(readable(c, branch) for c in needed if c not in lesson.domain.conditions)
        yield say(
            "This working needs {}. Smaller sizes are solved one by one.",
            Conditions(shown or tuple(large)),
        )
    if letter and (state := lesson.args.get("start", lesson.args.get("state"))) is not None:
        x = symbol(ends_of(lesson.subject.as_a(GeneralModel).book)[0])
        if state != x:
            yield say("Finally put in {} $=$ {}.", x, state)
        letter = stated(lesson, at_state(letter, state)).source
    yield from lesson.answer(letter)
    yield from _legend(lesson)
    yield from _check(lesson, cases[0][0])


def _legend(lesson: Lesson[General]) -> Steps:
    value = lesson.result.value
    formulas = [x for x, _ in value.cases] if isinstance(value, GeneralFormula) else []
    if any(len(h.args) == 1 for x in formulas for h in x.atoms(sympy.harmonic)):
        m = lesson.letter("m", "k", "r")
        words = f"Here {{}} is the harmonic number $1 + 1/2 + … + 1/{m}$."
        yield say(words, as_entry(sympy.harmonic(sympy.Symbol(m))))


def _case_of(branch: Branch, whole: Branch) -> tuple[Condition, ...]:
    """What a case assumes of the symbols that are no integers."""
    equations = [Condition(symbol(name) - x, "==") for name, x in branch.values.items()]
    own = [c for c in (*equations, *branch.conditions) if not c.symbols <= branch.integers]
    kept = simplified([Solved[None]("", tuple(c for c in own if not whole.knows(c)))], whole)
    return kept[0].conditions if kept else ()


def _by_first_steps(
    lesson: Lesson[General], letters: str, meaning: str, then: str = "", before: str = ""
) -> Steps:
    """`then` closes each case, and `before` stands before the unknown in the result."""
    u = free_letters(lesson, letters)[0]
    x = symbol(ends_of(lesson.subject.as_a(GeneralModel).book)[0])

    def one_case(working: CaseWorking) -> Steps:
        assert working.system
        yield from solving(Phrases(lesson, working.system, letters), working.formulas)
        if None in working.formulas:
            yield say(
                "The mean time is infinite from each state that can lead to where the target is "
                "missed, or to where the mean is infinite."
            )
        yield from [say(then)] * bool(then)

    opening = f"Write {{}} for {meaning} from the state {{}}, and condition on the first step."
    yield say(opening, stated(lesson, at_state(u, x)), x)
    yield from _by_cases(lesson, one_case, before + u)


def _long_run(
    lesson: Lesson[General],
    then: str,
    working: CaseWorking,
    if_transient: str = ", and no mean return time is finite",
) -> Steps:
    """`then` follows the stationary distribution, where there is one."""
    assert working.escape
    for k in working.escape.general:
        yield returning(Phrases(lesson, working.escape, WEIGHTS), k)
    if not (system := working.system) or working.pinned is None:
        yield say("So it is transient{}.", if_transient)
        return
    phrases = Phrases(lesson, system, WEIGHTS)
    yield say(
        "In equilibrium the flow out of each state is the flow into it. We solve these balance "
        "equations for weights {}, and scale those later. One equation follows from the others; in "
        "its place, the state {} has the weight 1:",
        *(phrases.stated(phrases.u(system.x)), system.rows[working.pinned].low),
    )
    yield from solving(phrases, working.formulas)
    if working.total is None:
        yield say(
            "The weights have no finite sum. So the chain is null recurrent: it returns, but the "
            "mean time is infinite."
        )
        return
    z, total = free_letters(lesson, "ZWS")[0], phrases.entry(working.total)
    yield say("The weights add up to")
    yield equation(Name(z, total), total)
    share = phrases.stated(phrases.u(system.x) / Symbol(z))
    yield say(f"So the stationary distribution is {{}}.{then}", share)


def _check(lesson: Lesson[General], working: CaseWorking) -> Steps:
    """The equation of one state inside a range, in numbers."""
    if not (system := working.system):
        return
    phrases, formulas = Phrases(lesson, system, WEIGHTS), working.formulas
    ranges = [k for k in system.general if formulas[k] and system.rows[k].what.moves]
    if not ranges or not (point := _example(phrases, ranges[-1])):
        return

    def u(state: Scalar) -> Entry:
        there = substitute(state, point)
        gaps = (
            ZERO if high is None else substitute(high, point) - there for _, high, _ in system.rows
        )
        own = next(f for gap, f in zip(gaps, formulas, strict=True) if not is_negative(gap))
        return as_entry(
            put_in(phrases.writer.write(own or ZERO), {**point, system.variable: there})
        )

    row = system.rows[ranges[-1]].what
    ahead = [times(substitute(w, point), u(place)) for place, w in row.moves.items()]
    there = RangeEquation({}, substitute(row.diagonal, point), substitute(row.forcing, point))
    what = "the weights meet" if working.pinned is not None else "the formula meets"
    words = say(f"Put into the equations, {what} them for all values of the symbols")
    sides = phrases.sides(there, Exact(u(system.x)), ahead)
    yield from verifying(system.branch.domain, words, *reversed(sides), at=point)


def _example(phrases: Phrases, k: int) -> dict[str, Rational]:
    """Small values for the symbols of the equations, with the state inside this range."""
    system = phrases.system
    branch, rows = system.branch_on(k), [piece.what for piece in system.rows]
    used = symbols_within([rows, [end for piece in system.rows for end in piece[:2]], system.x])
    names = sorted(branch.integers - branch.values.keys())
    counted = [c for c in branch.conditions if c.symbols <= branch.integers]
    for numbers in product(
        *(_STATES_TRIED if n == system.variable else _SIZES_TRIED for n in names)
    ):
        point = dict(zip(names, map(Rational, numbers), strict=True))
        if all(c.at(point).holds() for c in counted):
            found = point_for(branch.domain, map(symbol, used), point)
            return {name: found[name] for name in sorted(used)} if used <= found.keys() else {}
    return {}
