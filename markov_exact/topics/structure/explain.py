"""Classes, periods and the canonical form: arguments from the possible transitions alone."""

from __future__ import annotations

from math import gcd

from markov_exact.algebra.graphs import distances
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational
from markov_exact.models.base import State
from markov_exact.notation.tree import as_node
from markov_exact.solutions.blocks import Paragraph, Steps, bullets, equation, principle, say
from markov_exact.solutions.expressions import Applied, Name
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import (
    MAX_STATES_SHOWN,
    as_path,
    as_set,
    counted,
    named,
    the,
    written,
)
from markov_exact.theory.classes import Classification
from markov_exact.topics.structure.theory import CanonicalForm, Periodicity, RecurrentPeriods

MAX_CLASSES_LISTED = 20
LONGEST_TOUR = 12
LARGEST_CLASS_TO_SEARCH = 60


def _classifying(found: Classification) -> Steps:
    """Each class, why its states communicate, and whether it is closed."""
    yield principle(
        "Two states communicate if each can be reached from the other. In a finite chain, a "
        "communicating class is recurrent if it is closed, and otherwise transient."
    )
    yield bullets(_about_class(found.chain.P, c) for c in found.classes[:MAX_CLASSES_LISTED])
    if rest := found.classes[MAX_CLASSES_LISTED:]:
        yield say("The same test settles the other {}.", counted(rest, "class", "classes"))


def _about_class(P: Matrix, members: list[State]) -> Paragraph:
    inside = set(members)
    leak = next(((s, t) for s in members for t in P.row(s) if t not in inside), None)
    if len(members) == 1 and not leak:
        return say("{} is a closed class by itself: the state is absorbing.", as_set(members))
    if len(members) == 1:
        why = say("{} is a class by itself.", as_set(members))
    elif len(members) <= LONGEST_TOUR:
        tour = as_path(_tour(P.block(members)))
        why = say("{} is a class, because of the loop {}.", as_set(members), tour)
    else:
        why = say("{} is a class: each of its states leads to all the others.", as_set(members))
    if leak:
        return why + say("The transition {} leaves it for good, so it is transient.", as_path(leak))
    return why + say("No transition leaves it, so it is closed and recurrent.")


def _tour(P: Matrix) -> list[State]:
    """A closed walk through every state, going each time to the nearest new one."""
    walk = [P.labels[0]]
    while new := [t for t in distances(walk[-1:], P.row) if t not in walk]:
        walk += _shortest_path(P, walk[-1], new[0])
    return walk + _shortest_path(P, walk[-1], walk[0])


def _shortest_path(P: Matrix, s: State, goal: State) -> list[State]:
    """The states after s."""
    remaining, path = distances([goal], P.transposed.row), [s]
    while path[-1] != goal:
        path.append(min((t for t in P.row(path[-1]) if t in remaining), key=remaining.__getitem__))
    return path[1:]


def classes(lesson: Lesson[Classification]) -> Steps:
    """For all classes, the recurrent ones, or the transient states."""
    found = lesson.record
    yield say(f"Find the {lesson.result.question.quantity.title.lower()} of the chain.")
    yield from _classifying(found)
    yield from lesson.answer()
    if found.transient and lesson.result.value == found.classes:
        yield say(
            "Of these, {} {} closed.",
            named([as_set(members) for members in found.closed]),
            "are" if found.closed[1:] else "is",
        )


def is_irreducible(lesson: Lesson[Classification]) -> Steps:
    found = lesson.record
    yield say("Is the chain irreducible, that is, can every state be reached from every other?")
    yield from _connecting(found)
    yield from lesson.concluding(say("{}: {}", *_irreducibility(found)))


def _connecting(found: Classification) -> Steps:
    """Why the chain is irreducible, or else its classes."""
    if found.is_irreducible and 1 < len(found.chain.states) <= LONGEST_TOUR:
        tour = as_path(_tour(found.chain.P))
        yield say("The loop {} passes through every state, so all states communicate.", tour)
    else:
        yield from _classifying(found)


def _irreducibility(found: Classification) -> tuple[str, Paragraph]:
    if found.is_irreducible:
        return "Yes", say("all states form one class.")
    closed = found.closed[0]
    outside = next(members[0] for members in found.classes if members != closed)
    return "No", say("there is no way from {} to {}.", closed[0], outside)


def is_absorbing(lesson: Lesson[Classification]) -> Steps:
    found = lesson.record
    yield say("Is the chain absorbing, that is, can every state reach a state that is never left?")
    yield from _classifying(found)
    yield say(
        "Every state leads to a closed class. So the chain is absorbing exactly if each closed "
        "class is a single state."
    )
    verdict = say("Yes: the chain is absorbed in {}.", named(found.recurrent, "or"))
    if larger := [members for members in found.closed if members[1:]]:
        verdict = say("No: from {} no absorbing state is reached.", as_set(larger[0]))
    yield from lesson.concluding(verdict)


def _finding_period(found: Periodicity) -> Steps:
    """Loops whose lengths have the period as their gcd, and why no loop brings it lower."""
    s, d, P = found.state, found.period, found.chain.P
    if staying := [t for t in (s, *found.members) if P[t, t]][:1]:
        (t,) = staying
        yield say(
            "Since {} is positive, the chain can return to {} in one step. So the period is 1.",
            *(equation(Name("P", P).at(t, t), P[t, t]), the(t)),
        )
        return
    if len(found.members) > LARGEST_CLASS_TO_SEARCH:
        yield say("The lengths of the loops through {} have the gcd {}.", s, Rational(d))
    else:
        loops = _telling_loops(P.block(found.members), s, d)
        lengths = [len(loop) - 1 for loop in loops]
        ways = (
            say("in {} by {}", counted(n, "step"), as_path(loop)) if n <= 2 * LONGEST_TOUR
            else say("in {}", counted(n, "step"))
            for n, loop in zip(lengths, loops, strict=True)
        )  # fmt: skip
        sentence = say("From {} the chain can return {}.", s, list(ways))
        if lengths[1:]:
            common = Applied(
                "gcd", tuple(map(as_node, lengths)), compute=lambda n: Rational(gcd(*map(int, n)))
            )
            sentence += say("So its period divides {}.", equation(common, d))
        yield sentence
    if d > 1:
        parts = [as_set(part) for part in found.cyclic_classes]
        cycle = [*parts[:3], "…", parts[-1]] if d > LONGEST_TOUR else parts
        yield say(
            "The chain moves round the sets {} in turn, so every return takes a multiple of {} "
            "steps.",
            as_path([*cycle, parts[0]]),
            Rational(d),
        )


def _telling_loops(P: Matrix, s: State, period: int) -> list[list[State]]:
    """The shortest loops through s that each lower the gcd, until it is the period."""
    loops: list[list[State]] = []
    walks, common = {s: [s]}, 0
    while common != period:
        walks = {t: [*walk, t] for u, walk in reversed(walks.items()) for t in P.row(u)}
        if s in walks and gcd(common, len(walks[s]) - 1) != common:
            common = gcd(common, len(walks[s]) - 1)
            loops.append(walks[s])
    return loops


_PERIOD = (
    "The period of a state is the greatest common divisor of the numbers of steps in which the "
    "chain can return to it. All states of a class have the same period."
)


def period(lesson: Lesson[Periodicity]) -> Steps:
    found = lesson.record
    whole = lesson.args["state"] is None
    yield say("Find the period of {}.", "the chain" if whole else say("the state {}", found.state))
    yield say(_PERIOD + " The chain is irreducible, so any one state will do." * whole)
    yield from _finding_period(found)
    yield from lesson.answer(lesson.letter("d", "δ"))


def cyclic_classes(lesson: Lesson[Periodicity]) -> Steps:
    found = lesson.record
    whole = lesson.args["state"] is None
    yield say(
        "Find the cyclic classes of {}.",
        "the chain" if whole else say("the class of {}", found.state),
    )
    yield from _finding_period(found)
    if found.period == 1:
        yield say("With period 1 the class does not split: it is its only cyclic class.")
    else:
        yield say(
            "Two states share a cyclic class if the paths to them from {} have the same length "
            "modulo {}.",
            *(found.state, Rational(found.period)),
        )
    yield from lesson.answer()


def is_aperiodic(lesson: Lesson[RecurrentPeriods], ergodic: bool = False) -> Steps:
    work = lesson.record
    found = work.classification
    if ergodic:
        yield say("Is the chain ergodic, that is, both irreducible and aperiodic?")
    else:
        yield say("Is the chain aperiodic, that is, does every recurrent class have period 1?")
    yield from _connecting(found)
    if ergodic and not found.is_irreducible:
        yield from lesson.concluding(
            say("No: it is not irreducible, since {}", _irreducibility(found)[1])
        )
        return
    yield principle(_PERIOD)
    periodic = [each for each in work.periods if each.period > 1]
    for each in periodic[:1] or work.periods[:MAX_CLASSES_LISTED]:
        yield from _finding_period(each)
    if periodic:
        members, d = as_set(periodic[0].members), Rational(periodic[0].period)
        yield from lesson.concluding(say("No: the class {} has period {}.", members, d))
        yield say("So the powers $P^n$ keep oscillating, and have no limit.")
    elif ergodic:
        yield from lesson.concluding(say("Yes: it has one class, of period 1."))
        yield say(
            "So from every start the distribution at time $n$ converges to the stationary one."
        )
    else:
        yield from lesson.concluding(say("Yes: every recurrent class has period 1."))
        yield say("So the powers $P^n$ converge.")


def transient_and_closed(found: Classification) -> Paragraph:
    """One sentence on which states are transient, and where the chain ends."""
    transient = say("The transient states are {}.", named(found.transient))
    if len(found.transient) == 1:
        transient = say("The only transient state is {}.", found.transient[0])
    ends = found.recurrent if found.is_absorbing else [as_set(c) for c in found.closed]
    one, plural = ("absorbing state", "s") if found.is_absorbing else ("closed class", "es")
    return transient + say(f"The {one}{plural + ' are' if ends[1:] else ' is'} {{}}.", named(ends))


def canonical_form(lesson: Lesson[CanonicalForm]) -> Steps:
    form = lesson.record
    found = form.classification
    yield say("Write the transition matrix in canonical form.")
    yield transient_and_closed(found) if found.transient else say("No state is transient.")
    yield say(
        "Put the transient states first, and then each closed class in turn. The order becomes {}.",
        named(form.P.labels),
    )
    yield from lesson.answer("P")
    if found.transient and len(form.P.labels) <= MAX_STATES_SHOWN:
        yield say(
            "The block $Q$ holds the transitions between transient states, and $R$ those from a "
            "transient state to a recurrent one. None leads back, hence the block of zeros."
        )
        yield written("Q", form.Q)
        yield written("R", form.R)
