"""What went wrong in a false equation, and the true one that is nearest to it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, total
from markov_exact.marking.diagnosis import Mistake
from markov_exact.marking.lines.amounts import Amount, Form, NoValue
from markov_exact.marking.lines.statements import Side
from markov_exact.marking.lines.unknowns import LinearForm, Rule, Unknown
from markov_exact.marking.lines.worlds import World, holds
from markov_exact.notation.numerals import NUMERAL
from markov_exact.notation.printing import Printer
from markov_exact.solutions.blocks import Paragraph, say

MAX_TERMS, MAX_NUMBERS = 8, 12
Variant = tuple[str, Paragraph, Rule]
_NUMBER = re.compile(rf"⨍\{{\d+\}}\{{\d+\}}|(?<![\w.^])(?<!\^\{{){NUMERAL}(?:/[0-9]+(?![0-9.^]))?")


def setting_up(
    world: World, sides: tuple[Side, Side], rule: Rule, name: Callable[[Unknown], str]
) -> Mistake | None:
    """The slip that turns a defining equation into the student's, however that is arranged.

    The two are the same if they are proportional at random values of the unknowns. Where the
    student has put in numbers, they must agree at the values of `world`.
    """
    worlds = [_at_random(world, seed) for seed in range(3)]
    with suppress(NoValue):
        theirs = [next(own.gaps(*sides))[0][0] for own in worlds]
        used = {key for gap in theirs for key in gap.form or () if key is not None}
        has_unknowns = sides[1].names or len(used) > 1 or not all(gap.form for gap in theirs)
        for code, words, other in _variants(world, rule, name):
            if code == "wrong-direction" and str(other.best) not in sides[1].text:
                continue
            if has_unknowns or not rule.subject:
                ours = [own.total(other.left) - own.right(other) for own in worlds]
                pairs = combinations(zip(theirs, ours, strict=True), 2)
                fits = any(x.value for x in ours) and all(
                    holds(a * y - b * x) for (a, x), (b, y) in pairs
                )
            else:
                value = world.of(sides[1])
                fits = isinstance(value, Amount) and holds(value - world.right(other))
            if fits:
                return Mistake(code, words)
    return None


def _at_random(world: World, seed: int) -> World:
    unknowns = world.unknowns

    def value(unknown: Unknown) -> Amount | None:
        if not unknowns.is_variable(unknown.step) or unknowns.is_settled(unknown):
            return None
        return Amount(
            Rational(Random(f"{seed}{unknown}").randrange(1, 9000), 997), 0.0, {unknown: ONE}
        )

    return replace(world, value=value)


def _variants(world: World, rule: Rule, name: Callable[[Unknown], str]) -> Iterator[Variant]:
    """The rule with one slip, made in each of its options, or in all."""
    if rule.best:
        for best in ("mean", "sum", "min" if rule.best == "max" else "max"):
            code = "mean-for-max" if best in ("mean", "sum") else "wrong-direction"
            words = say(f"you take the {best} in place of the {rule.best}")
            yield code, words, Rule(rule.left, rule.right, best)
    options = [list(_changed(world, rule, side, name)) for side in rule.right]
    for code, words, _ in options[0] if options[1:] else ():
        alike = [
            next((x for c, w, x in own if (c, w) == (code, words)), side)
            for own, side in zip(options, rule.right, strict=True)
        ]
        yield code, words, rule._replace(right=tuple(alike))
    for side in rule.right if rule.best else ():
        words = say(f"you take one action, and not the {rule.best} over all")
        yield "other-policy", words, Rule(rule.left, (side,))
    for i, own in enumerate(options):
        for code, words, side in own:
            yield code, words, rule._replace(right=(*rule.right[:i], side, *rule.right[i + 1 :]))
    (weights, constant), step = rule.right[0], world.unknowns.steps[next(iter(rule.left)).step]
    if len(weights) > 1 and not (rule.best or constant or step.in_place):
        parts = tuple(LinearForm({u: x}, ZERO) for u, x in weights.items())
        words = say("you take the max in place of the sum")
        yield "mean-for-max", words, Rule(rule.left, parts, "max")


def _changed(
    world: World, rule: Rule, side: LinearForm, name: Callable[[Unknown], str]
) -> Iterator[tuple[str, Paragraph, LinearForm]]:
    weights, constant = side
    unknowns, subject = world.unknowns, next(iter(rule.left))
    gamma = getattr(unknowns.question.subject, "gamma", None)
    is_paid = "γ" in unknowns.steps and any(
        "V" in x.step or "Q" in x.step for x in (*rule.left, *weights)
    )
    if len(weights) > MAX_TERMS:
        return
    if constant and is_paid:
        words = say("you leave out the reward of the step")
        yield "missing-immediate-reward", words, LinearForm(weights, ZERO)
    elif constant and weights:
        words = say("you leave out the {} for the first step", constant)
        yield "missing-step", words, LinearForm(weights, ZERO)
    elif weights and not is_paid:
        yield "extra-step", say("you add 1, as for a mean time"), LinearForm(weights, ONE)
    if is_paid and gamma and gamma != 1:
        words = say("you leave out the discount {}", gamma)
        elsewhere = [u for u in weights if u.place != subject.place]
        for bare in (weights, elsewhere, *([u] for u in weights)):
            own = {u: x / gamma if u in bare else x for u, x in weights.items()}
            yield "forgot-discount", words, LinearForm(own, constant)
        words = say("you discount the reward of the step too")
        yield "off-by-one-step", words, LinearForm(weights, constant * gamma)
    for u in weights if len(weights) > 1 or constant else ():
        rest = {v: x for v, x in weights.items() if v != u}
        words = say("you leave out the term in {}", name(u))
        yield "missing-term", words, LinearForm(rest, constant)
    if (flipped := _by_columns(world, subject, weights)) is not None:
        words = say("you take the probabilities from a column in place of a row, or the reverse")
        yield "transposed", words, LinearForm(flipped, constant)
    for (u, x), (v, y) in combinations(weights.items(), 2) if subject.place else ():
        words = say("you swap the probabilities of {} and {}", name(u), name(v))
        yield "swapped-probabilities", words, LinearForm({**weights, u: y, v: x}, constant)
    for u in weights:
        is_old = unknowns.steps[subject.step].source == u.step and u.step[0] == subject.step[0]
        if is_old and u.place != subject.place:
            words = say("you use a new value of the same sweep in place of {}", name(u))
            own = {u._replace(step=subject.step) if v == u else v: x for v, x in weights.items()}
            yield "in-place", words, LinearForm(own, constant)


def _by_columns(
    world: World, subject: Unknown, weights: Mapping[Unknown, Scalar]
) -> dict[Unknown, Scalar] | None:
    """The weights with a column of the model's matrix for its row, or a row for its column."""
    unknowns = world.unknowns
    found = (unknowns.true(name) for name in ("P^{π}", "G", "P") if name in unknowns.steps)
    P = next((x for x in found if isinstance(x, Matrix)), None)
    axis = -1 if P and subject.place[-1:] and subject.place[0] not in P.labels else 0
    if P is None or not weights or not subject.place or (s := subject.place[axis]) not in P.labels:
        return None
    like = next(iter(weights))

    def at(t: object) -> Unknown:
        return like._replace(place=(t, *like.place[1:]) if axis == 0 else (*like.place[:-1], t))

    for M in (P, P.transposed):
        own = {u: M[s, u.place[axis]] for u in weights if u.place[axis] in P.labels}
        is_line = len(own) == len(weights) and all(own.values())
        if is_line and len({weights[u] / x for u, x in own.items()}) == 1:
            factor = weights[like] / own[like]
            is_rate = bool(total(M.row(s).values()) != 1 and "G" in unknowns.steps)
            column = {
                at(t): factor * x
                for t, x in M.transposed.row(s).items()
                if not (is_rate and t == s)
            }
            return {u: x for u, x in column.items() if unknowns.entry(u) is not None}
    return None


def rule_text(
    rule: Rule, name: Callable[[Unknown], str], printer: Printer, in_decimals: bool
) -> str:
    """A defining equation, in the student's own names."""

    def side(weights: Mapping[Unknown, Scalar], constant: Scalar = ZERO) -> str:
        terms = [number_text(constant, printer, in_decimals)] * bool(constant or not weights)
        for unknown, x in weights.items():
            factor = number_text(x, printer, in_decimals)
            factor = f"({factor})" if re.search(r"[/ ]", factor) else factor
            terms.append(f"{factor} {name(unknown)}" if x != 1 else name(unknown))
        return " + ".join(terms).replace("+ -", "- ")

    options = [side(*own) for own in rule.right]
    right = f"{rule.best}({', '.join(options)})" if rule.best else options[0]
    return f"{side(rule.left)} = {right}"


def number_text(x: Scalar, printer: Printer, in_decimals: bool) -> str:
    if isinstance(x, Rational) and x.q != 1 and (x.height_bits() > 40 or in_decimals):
        digits = printer.decimal(x, 4)
        return digits if "e" in digits else digits.rstrip("0").rstrip(".")
    return printer.text(x)


class Mend(NamedTuple):
    """It `is_telling` if the change is one that slips make, and so is hardly true by chance."""

    text: str
    is_telling: bool


def mended(
    worlds: Sequence[World],
    sides: tuple[Side, Side],
    likely: Sequence[Form],
    keeps_left: bool,
    printer: Printer,
) -> Mend | None:
    """The equation with one small change, so that it holds in all of the worlds.

    An identity comes first, then one among the `likely` forms, and then the simplest.
    """
    found: list[tuple[tuple[bool, bool, int], Mend]] = []
    in_decimals = any("." in side.text for side in sides)

    def changed(k: int, text: str) -> tuple[Side, Side]:
        own = Side(text, sides[k].scanner)
        return (sides[0], own) if k else (own, sides[1])

    def gap(k: int, text: str, world: World = worlds[0]) -> Amount:
        return next(world.gaps(*changed(k, text)))[0][0]

    def note(k: int, text: str, cost: int, shown: str = "") -> None:
        if all(holds(gap(k, text, world)) for world in worlds):
            form = gap(k, text).form
            is_likely = any(form in (own, {key: -x for key, x in own.items()}) for own in likely)
            mend = Mend(" = ".join(map(str, changed(k, shown or text))), cost == 0)
            found.append(((form != {} or not sides[0].names, not is_likely, cost), mend))

    for k, side in list(enumerate(sides))[keeps_left:]:
        text = side.text
        for other in islice(_rearranged(side), 4 * MAX_NUMBERS):
            with suppress(NoValue):
                note(k, other, 0)
        for number in list(_NUMBER.finditer(text))[:MAX_NUMBERS]:
            before, after = text[: number.start()], text[number.end() :]
            with suppress(NoValue, ZeroDivisionError):
                a, b = (gap(k, f"{before}({x}){after}").number for x in (1, 2))
                x = 1 - a / (b - a)
                is_alone = not (before + after).strip(" -")
                shown = number_text(x, printer, in_decimals)
                is_factor = bool(re.match(r" *[\w(*^]", after))
                is_bare = is_alone or (x >= 0 and not ("/" in shown and is_factor))
                cost = -1 if is_alone and k else 1 + x.height_bits() + 4 * is_factor
                if x.q != 1 and x in worlds[0].unknowns.data and cost > 0:
                    cost = 0
                if is_alone or x.height_bits() <= 14:
                    shown = f"{before}{shown if is_bare else f'({shown})'}{after}"
                    note(k, f"{before}({x}){after}", cost, shown.replace("--", ""))
    return min(found)[1] if found else None


def _rearranged(side: Side) -> Iterator[str]:
    """With another sign, a product for a quotient, or the model's symbols mixed up."""
    text = side.text
    for sign in re.finditer(r"(?<![\^{e])[-+]|/|(?<=[(\[])(?=[0-9.])", text):
        other = {"+": "-", "-": "+", "/": "*", "": "-"}[sign[0]]
        is_first = re.search(r"(?:\A|[(\[,]) *\Z", text[: sign.start()]) and other == "+"
        yield text[: sign.start()] + other * (not is_first) + text[sign.end() :]
    references = side.scanner.references
    symbols = {x.symbol: name for name, x in references.items() if x.symbol}
    own = [name for name in side.names if references[name].symbol]
    for a, b in combinations(own, 2):
        yield b.join(part.replace(b, a) for part in text.split(a))
    for name in own:
        yield from (text.replace(name, other) for other in symbols.values())
        yield text.replace(name, f"(1 - {name})")
