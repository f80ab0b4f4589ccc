"""The working on each range of states: its recurrence, its solution, and the boundaries."""

from __future__ import annotations

import sympy

from markov_exact.algebra.functions import substitute
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, symbols_of
from markov_exact.algebra.summation.terms import collected
from markov_exact.notation.tree import Exact, Node, Power, Symbol
from markov_exact.solutions.blocks import Maths, Paragraph, Steps, bullets, equation, say
from markov_exact.solutions.expressions import Name, added, times
from markov_exact.topics.general_size.answers import as_formula
from markov_exact.topics.general_size.phrases import Phrases, free_letters
from markov_exact.topics.general_size.recurrences import moves_by_kind
from markov_exact.topics.general_size.theory import Formulas

LONGEST_FORMULA = 60  # operations, in one that is only a step on the way
LONGEST_DISPLAY = 80  # characters
WEIGHTS = "wuy"  # the letters for the unknown of the balance equations


def solving(phrases: Phrases, formulas: Formulas) -> Steps:
    system, x = phrases.system, phrases.system.x
    yield from _displayed([*map(phrases.equation, system.rows)])
    ranges = [k for k in system.general if system.rows[k].what.moves]
    letters, settled = iter(free_letters(phrases.lesson, "ABCDEFGJKLMQRSTUVW")), []
    names = {
        min(symbols_of(own)): sympy.Function(phrases.letter)(
            phrases.writer.write(system.rows[k].low or ZERO)
        )
        for k, own in system.singles.items()
    }
    for k in ranges:
        solution, piece = system.general[k], system.rows[k]
        if formulas[k] is None and solution.formula is not None and not solution.escapes:
            continue  # infinite by way of another range
        words = _method(phrases, k, formulas[k])
        yield say("Take {}.", phrases.between(piece)) + words if ranges[1:] else words
        if formulas[k] is None or not solution.formula or _is_balanced(phrases, k, formulas[k]):
            continue
        unknowns = [n for n in system.terms.unknowns if n in symbols_of(solution.formula)]
        own = {n: sympy.Symbol(next(letters, "Z")) for n in unknowns if n not in names}
        general = sympy.Add(
            *(
                phrases.writer.write(c) * ((names | own)[unknowns[key.index(1)]] if any(key) else 1)
                for key, c in collected(solution.formula, unknowns).items()
            )
        )
        if unknowns and phrases.lesson.full and sympy.count_ops(general) <= LONGEST_FORMULA:
            yield say("So the solution has the form")
            yield phrases.valued(x, as_formula(general))
            values = (
                (letter.name, phrases.entry(system.constants[n])) for n, letter in own.items()
            )
            settled += [equation(Name(letter, value), value) for letter, value in values]
    finite = [k for k in ranges if formulas[k] is not None]
    if settled:
        yield say("The other equations are the boundary conditions. They give {}, and so", settled)
    elif finite:
        yield say("Together with the equations at the boundary, that gives")
    for k in finite:
        note = say("for {}", phrases.between(system.rows[k]))
        yield phrases.valued(x, phrases.entry(formulas[k] or ZERO), note)
    singles = [
        phrases.valued(piece.low or ZERO, phrases.entry(formula))
        for piece, formula in zip(system.rows, formulas, strict=True)
        if piece.is_single and (piece.what.moves or piece.what.totals) and formula is not None
    ]
    if singles:
        yield say("with {}." if finite else "They give {}.", singles)


def _displayed(lines: list[Paragraph]) -> Steps:
    """Each on a line of its own; as a list if one is so long that it may have to break."""
    parts = [
        [x if isinstance(x, Maths) else Maths(f'"{x}"', rf"\text{{{x}}}") for x in line.text]
        for line in lines
    ]
    shown = [
        Maths("".join(x.source for x in own), "".join(x.latex or "" for x in own)) for own in parts
    ]
    yield from shown if all(len(x.source) <= LONGEST_DISPLAY for x in shown) else [bullets(lines)]


def _is_balanced(phrases: Phrases, k: int, formula: Scalar | None) -> bool:
    """Whether no net flow crosses the range, so that detailed balance holds on it."""
    terms, solution = phrases.system.terms, phrases.system.general[k]
    if solution.method != "balance" or not formula or phrases.system.rows[k].low is None:
        return False
    return not terms.varies(terms.reduced(formula / solution.product))


def _method(phrases: Phrases, k: int, formula: Scalar | None) -> Paragraph:
    system, u, stated = phrases.system, phrases.u, phrases.stated
    x, solution, piece = system.x, system.general[k], system.rows[k]
    row, (resets, shifts, _) = piece.what, moves_by_kind(piece.what, system.variable)
    match solution.method:
        case "characteristic":
            text = _characteristic(phrases, k)
        case "first order":
            ahead = (times(w / row.diagonal, u(place)) for place, w in row.moves.items())
            text = say(
                "Rearranged, {}. This recurrence is of first order, so we apply it repeatedly.",
                stated(u(x), added([row.forcing / row.diagonal, *ahead])),
            )
            if solution.product != 1 and piece.low is not None:
                text += say(
                    "The product of its coefficients is {}.", phrases.entry(solution.product)
                )
        case "differences":
            earlier = times(shifts[-ONE] / shifts[ONE], u(x) - u(x - 1))
            less = [-Exact(row.forcing / shifts[ONE])] if row.forcing else []
            text = say(
                "Rearranged, {}. So each difference follows from the one before, and adding them "
                "up gives {}.",
                *(stated(u(x + 1) - u(x), added([earlier, *less])), stated(u(x))),
            )
        case "balance":
            up, down = substitute(shifts[-ONE], {system.variable: x + 1}), shifts[ONE]
            forth, back = times(up, u(x)), times(down, u(x + 1))
            text = say(
                "The net flow {} is the same between any two neighbours.", stated(forth - back)
            )
            if _is_balanced(phrases, k, formula):
                if up == down:
                    return text + say("Here it is 0, so these weights are all equal.")
                ratios = "Here it is 0, so each weight is the one before times {}."
                return text + say(ratios, up / down)
        case _:
            text = (
                say("We try a polynomial, and compare coefficients.")
                if shifts or not resets
                else say("Here each value rests on single states alone.")
            )
    if None not in piece[:2] or (
        solution.method == "first order" and (ONE if piece.high is None else -ONE) not in shifts
    ):
        return text
    if solution.escapes and phrases.letters != WEIGHTS:
        fate = "it may miss the target" if formula is None else "the least solution tends to 0"
        return text + say(f"The chain may drift off for ever, so {fate}.")
    if solution.formula is None:
        return text + say("Each finite solution is negative somewhere, so the mean is infinite.")
    return text + say(
        "On infinitely many states the least solution counts, so what grows faster drops out."
    )


def _characteristic(phrases: Phrases, k: int) -> Paragraph:
    system = phrases.system
    row, roots = system.rows[k].what, system.general[k].roots
    shifts, r = (
        moves_by_kind(row, system.variable)[1],
        Symbol(free_letters(phrases.lesson, "rzs")[0]),
    )
    lowest = min(ZERO, *(step for step in shifts if isinstance(step, Rational)))

    def power(n: Scalar) -> Node:
        return Exact(ONE) if not n else r if n == 1 else Power(r, Exact(n))

    ahead = (
        times(w / row.diagonal, power(j - lowest)) if j != lowest else Exact(w / row.diagonal)
        for j, w in shifts.items()
    )
    named = [
        say("{}{}", phrases.entry(root), " twice" * (roots.count(root) == 2))
        for root in dict.fromkeys(roots)
    ]
    varies = system.terms.varies(row.diagonal)
    text = say(
        "{} coefficients are constant, so we try {}. That gives {}, with the "
        + ("roots {}." if named[1:] else "root {}."),
        say("After division by {}, the", row.diagonal) if varies else "The",
        phrases.stated(Power(r, Exact(system.x))),
        phrases.stated(power(-lowest), added(ahead)),
        named,
    )
    is_forced = row.forcing and system.general[k].formula
    return text + _particular(phrases, k) if is_forced else text


def _particular(phrases: Phrases, k: int) -> Paragraph:
    """For a constant term, c times the lowest power of x that the homogeneous equation leaves."""
    system, x = phrases.system, phrases.system.x
    row, m = system.rows[k].what, system.general[k].roots.count(ONE)
    left = row.diagonal * x**m - sum((w * place**m for place, w in row.moves.items()), ZERO)
    shifts = moves_by_kind(row, system.variable)[1]
    is_plain = len(shifts) == len(row.moves) and not row.totals
    if not (is_plain and left) or system.variable in symbols_of(left) | symbols_of(row.forcing):
        return say("A polynomial serves as a particular solution.")
    c = Symbol(free_letters(phrases.lesson, "cdb")[0])

    def trial(place: Scalar) -> Node:
        base = Exact(x) if place == x else phrases.u(place).parts[0]
        return c * (Power(base, Exact(Rational(m))) if m > 1 else base) if m else c

    sides = phrases.sides(row, trial(x), [times(w, trial(t)) for t, w in row.moves.items()])
    return say(
        "For a particular solution try {}: then {}, so {}.",
        phrases.stated(trial(x)),
        phrases.stated(*sides),
        phrases.stated(c, Exact(row.forcing / left)),
    )


def returning(phrases: Phrases, k: int) -> Paragraph:
    """Whether the chain comes back from a range without end."""
    system = phrases.system
    piece, solution = system.rows[k], system.general[k]
    resets, shifts, _ = moves_by_kind(piece.what, system.variable)
    outwards, built = ONE if piece.high is None else -ONE, phrases.entry(solution.product)
    if solution.method == "differences":
        reason = say(
            "divide the chance of a step back by that of a step on, and multiply these ratios up "
            "to each state. The products are {}, and their sum is {}",
            *(built, "finite" if solution.escapes else "infinite"),
        )
    elif solution.method == "first order" and outwards in shifts:
        reason = say(
            "the probability of getting as far as {} is {}, which {} to 0",
            *(system.x, built, "does not tend" if solution.escapes else "tends"),
        )
    elif resets:
        reason = say("a jump to {} stays possible", list(resets))
    elif drift := sum((w * step for step, w in shifts.items()), ZERO):
        reason = say("the drift {} points {}", drift, "outwards" if solution.escapes else "back")
    else:
        reason = say("there is no drift")
    fate = "may drift off for ever" if solution.escapes else "is sure to come back"
    return say(f"For {{}}, {{}}. So from there the chain {fate}.", phrases.between(piece), reason)
