"""Stationary laws, reversibility and PageRank."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from markov_exact.algebra.graphs import distances
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, symbols_of
from markov_exact.errors import QuestionError
from markov_exact.models.base import State
from markov_exact.solutions.blocks import (
    Block,
    Heading,
    Maths,
    Paragraph,
    Shown,
    equation,
    equations,
    say,
)
from markov_exact.solutions.by_hand.checking import checking
from markov_exact.solutions.by_hand.substitution import plan, substitution
from markov_exact.solutions.by_hand.systems import (
    MOST_EQUATIONS,
    by_rows,
    is_thin,
    right_sides,
    stated,
    without_working,
)
from markov_exact.solutions.expressions import Expr, Name, Num, added, times
from markov_exact.solutions.lesson import Lesson, conditions_of, narrator
from markov_exact.solutions.narrators.structure import transient_and_closed
from markov_exact.solutions.phrases import (
    MOST_STATES_SHOWN,
    about,
    adding_up,
    as_path,
    as_set,
    largest,
    named,
)
from markov_exact.theory.stationary import DetailedBalance, StationaryLaws
from markov_exact.theory.structure import class_period

METHODS = ("substitution", "elimination", "detailed-balance")
MOST_CLASSES_WORKED = 4


def _principle(lesson: Lesson) -> Iterator[Block]:
    n = lesson.notation
    pi = n.stationary
    yield say(
        f"A stationary distribution is a {n.row} vector ${pi}$ that one step leaves unchanged, "
        f"${n.product(pi, 'P')} = {pi}$, and whose entries add up to 1:"
    )
    yield Maths(f'{pi}(t) = ∑_s {pi}(s) P(s, t) " for every state " t" and " ∑_s {pi}(s) = 1')


def finding_law(lesson: Lesson, pi: Name, P: Matrix) -> Iterator[Block]:
    """The working for the stationary law of P, which is one closed class."""
    states = P.labels
    if len(states) == 1:
        yield say(
            "All the probability lies on {}, so {}.", states[0], equation(pi.at(states[0]), 1)
        )
        return
    links = {frozenset((s, t)) for s, row in P.rows() for t in row if s != t}
    is_tree = len(links) == len(states) - 1
    if lesson.method == "detailed-balance" or (is_tree and len(states) > 2 and not lesson.method):
        yield from _by_detailed_balance(lesson, pi, P, is_tree)
        return
    into = P.transposed
    balance = right_sides(pi, into, dict.fromkeys(states[:MOST_EQUATIONS], ZERO))
    yield say("The balance equations are")
    yield from stated([equation(pi.at(t), side) for t, side in balance.items()], len(states))
    # The fullest equation is the one to drop.
    anchor = max(reversed(states), key=lambda t: len(into.row(t)))
    others = [t for t in states if t != anchor]
    yield say(
        "Any one of them follows from the others, since both sides add up to the same. "
        "Replace the one for {} by",
        pi.at(anchor),
    )
    if len(states) <= MOST_STATES_SHOWN:
        yield equation(added(map(pi.at, states)), 1)
    else:
        yield Maths(f"∑_s {pi.letter}(s) = 1")
    yield from _solving_balance(lesson, pi, into.block(others, states), anchor)


def _solving_balance(lesson: Lesson, pi: Name, M: Matrix, anchor: State) -> Iterator[Block]:
    rounds = plan(M, Vector.constant(M.labels, ZERO)) if lesson.full else None
    thin = lesson.method == "substitution" or (not lesson.method and is_thin(M) and rounds)
    steps = None
    if lesson.full and not thin:
        A = Matrix.identity(M.columns).block(M.labels, M.columns) - M
        A = Matrix({**dict(A.rows()), anchor: Vector.constant(M.columns, ONE)}, M.columns)
        steps = by_rows(pi, A, Vector({anchor: ONE}).on(A.labels), lesson.domain)
    if steps:
        yield from steps
    elif rounds:
        if working := list(substitution(pi, rounds, lesson.domain)):
            yield say("First express every unknown through {}.", pi.at(anchor))
            yield from working
        yield from _normalising(lesson, pi, M.columns, anchor)
    else:
        yield without_working(len(M.columns))


def _normalising(
    lesson: Lesson, pi: Name, states: tuple[State, ...], anchor: State
) -> Iterator[Block]:
    base = pi.at(anchor)
    weights = [pi.known[s] / base.known for s in states]
    yield say("The probabilities add up to 1:")
    terms = [Num(1 / base.known) * base]
    if len(states) <= MOST_STATES_SHOWN:
        terms.insert(0, added(weights) * base)
    yield equation(1, *terms)
    if symbols_of(base.known):
        yield say("The factor is a sum of positive terms, so we may divide by it:")
        yield equation(base, base.known)
        yield say("The other entries are the multiples of this found above.")
    else:
        yield say(
            "So {}, and the others are the multiples of it found above.", equation(base, base.known)
        )


def _by_detailed_balance(lesson: Lesson, pi: Name, P: Matrix, is_tree: bool) -> Iterator[Block]:
    law, letter = pi.known, pi.letter
    for s, row in P.rows():
        for t in row:
            if law[s] * P[s, t] != law[t] * P[t, s]:
                raise QuestionError(
                    f"Detailed balance fails between '{s}' and '{t}', so it cannot give the "
                    "stationary law; use the method 'substitution' or 'elimination'."
                )
    if not is_tree:
        yield say("Try for a distribution in detailed balance, which is then stationary too:")
    else:
        is_line = all(len(row.keys() - {s}) <= 2 for s, row in P.rows())
        shape = "This is a birth-and-death chain" if is_line else "The links form a tree"
        yield say(
            f"{shape}: cutting the link between two neighbours splits the states in two. In the "
            "long run the chain crosses that link equally often in both directions, which is "
            "detailed balance:"
        )
    yield Maths(f"{letter}(s) P(s, t) = {letter}(t) P(t, s)")
    anchor = P.labels[0]
    divides = any(map(symbols_of, P.nonzero()))
    yield say(
        "Work outwards from {}"
        + ", dividing by transition probabilities, which are positive" * divides
        + ":",
        anchor,
    )
    lines = (
        equation(
            pi.at(t),
            _ratio(P, s, t) * pi.at(s),
            times(law[t] / law[anchor], pi.at(anchor)),
        )
        for s, t in _spanning_links(P, anchor)
    )
    yield from stated(list(islice(lines, MOST_EQUATIONS)), len(P.labels) - 1)
    if not is_tree:
        yield say("These ratios satisfy detailed balance on every other link as well.")
    yield from _normalising(lesson, pi, P.labels, anchor)


def _ratio(P: Matrix, s: State, t: State) -> Expr:
    return Num(P[s, t]) if P[t, s] == 1 else Num(P[s, t]) / P[t, s]


def _spanning_links(P: Matrix, root: State) -> Iterator[tuple[State, State]]:
    levels = distances([root], P.row)
    for t in list(levels)[1:]:
        yield next(s for s in P.row(t) if levels[s] < levels[t]), t


def checking_law(lesson: Lesson, pi: Name, P: Matrix) -> Iterator[Block]:
    support = [s for s in P.labels if pi.known[s]]
    yield from adding_up(list(pi.known.values()), 1, say("The entries add up to 1"))
    if len(support) > 1:
        into = P.block(support).transposed
        yield from checking(
            pi, right_sides(pi, into, dict.fromkeys(support[:4], ZERO)), lesson.domain
        )


@narrator("stationary", methods=METHODS)
def stationary(lesson: Lesson) -> Iterator[Block]:
    work: StationaryLaws = lesson.record
    found, (law,) = work.classification, work.laws
    pi, (members,) = Name(lesson.notation.stationary, law), found.closed
    yield say("Find the stationary distribution of the chain.")
    yield from _principle(lesson)
    if found.transient:
        yield transient_and_closed(found) + say(
            f"With one closed class ${pi.letter}$ is unique, and it is 0 on every transient state."
        )
    else:
        yield say(f"The chain is irreducible, so ${pi.letter}$ is unique.")
    yield from finding_law(lesson, pi, found.chain.P.block(members))
    yield from lesson.answer(pi.letter)
    yield Heading("Check")
    yield from checking_law(lesson, pi, found.chain.P)
    meaning = say(
        f"In the long run the chain spends the fraction ${pi.letter}(s)$ of its time in $s$."
    )
    if members[1:] and (top := largest(law)):
        share = about(law[top[0]])
        meaning += say(
            "It is most often in {}, with a share of {}" + " each" * (len(top) > 1) + ".",
            named(top),
            share,
        )
    if (d := class_period(found.chain, members).period) > 1:
        meaning += say("As its period is {}, the distribution at time $n$ need not converge.", d)
    yield meaning


@narrator("stationary_distributions", methods=METHODS)
def stationary_distributions(lesson: Lesson) -> Iterator[Block]:
    work: StationaryLaws = lesson.record
    found, letter = work.classification, lesson.notation.stationary
    names = [Name(f"{letter}_{{{k}}}", law) for k, law in enumerate(work.laws, 1)]
    yield say("Find all stationary distributions of the chain.")
    yield from _principle(lesson)
    yield say(
        "It is 0 on transient states, and each closed class carries exactly one of its own. "
        "Here the closed " + ("classes are {}." if names[1:] else "class is {}."),
        named([as_set(members) for members in found.closed]),
    )
    for pi, members in islice(zip(names, found.closed, strict=True), MOST_CLASSES_WORKED):
        yield say("**The class** {}.", as_set(members))
        yield from finding_law(lesson, pi, found.chain.P.block(members))
    if names[MOST_CLASSES_WORKED:]:
        yield say("The other classes are solved in the same way.")
    yield Heading("Result")
    for pi, members in zip(names, found.closed, strict=True):
        yield Shown(pi.known.on(members), pi.letter, boxed=True)
    if len(found.classes) > 1:
        yield say("All other entries are 0.")
    yield from conditions_of(lesson.result)
    yield Heading("Check")
    yield from checking_law(
        lesson, max(names, key=lambda pi: sum(map(bool, pi.known.values()))), found.chain.P
    )
    if names[1:]:
        yield say(
            "The stationary distributions are exactly the mixtures of {}, with weights of at "
            "least 0 that add up to 1. The start decides which one the chain settles into.",
            named(names),
        )
    else:
        yield say("With one closed class, there is no other stationary distribution.")


@narrator("is_reversible")
def is_reversible(lesson: Lesson) -> Iterator[Block]:
    work: DetailedBalance = lesson.record
    P, letter = Name("P", work.classification.chain.P), lesson.notation.stationary
    yield say("Is the chain reversible?")
    yield say(
        f"A chain is reversible if some positive distribution ${letter}$ is in detailed balance:"
    )
    yield Maths(f'{letter}(s) P(s, t) = {letter}(t) P(t, s) " for all " s, t')
    if work.one_way:
        s, t = work.one_way
        there, back = equation(P.at(s, t), P.known[s, t]), equation(P.at(t, s), 0)
        yield say("Here {} but {}, so one side is positive and the other is 0.", there, back)
        verdict = say("No: the step {} cannot be reversed.", as_path([s, t]))
    else:
        yield from _weighing(work, Name(lesson.letter("w", "ω"), work.weights), P)
        verdict = say("Yes: the weights, scaled to add up to 1, are in detailed balance.")
        if work.unbalanced:
            verdict = say("No: detailed balance fails between {} and {}.", *work.unbalanced)
    yield Heading("Result")
    yield Paragraph(verdict.text, boxed=True)
    yield from conditions_of(lesson.result)
    if work.classification.is_irreducible:
        looks = "looks the same as" if work.holds else "can be told from"
        yield say(f"So a long film of the chain {looks} the same film run backwards.")


def _weighing(work: DetailedBalance, w: Name, P: Name) -> Iterator[Block]:
    classes = work.classification.classes
    tree = [link for members in classes for link in _spanning_links(P.known, members[0])]
    yield say(
        f"Give one state of each class the weight ${w.letter} = 1$. Detailed balance along the "
        "arrows then leaves one choice for each other weight:"
    )
    lines = [equation(w.at(members[0]), 1) for members in classes]
    lines += [
        equation(w.at(t), _ratio(P.known, s, t) * w.at(s), w.known[t])
        for s, t in tree[:MOST_EQUATIONS]
    ]
    yield from stated(lines, len(w.known))
    used = set(map(frozenset, tree))
    others = {frozenset((s, t)): (s, t) for s, row in P.known.rows() for t in row if s != t}
    rest = [work.unbalanced] if work.unbalanced else [l for k, l in others.items() if k not in used]
    if not rest:
        yield say("That used every link, so nothing is left to test.")
    elif work.unbalanced:
        s, t = work.unbalanced
        yield say("But between {} and {} the two sides differ:", s, t)
        yield equations(
            equation(
                w.at(a) * P.at(a, b), Num(w.known[a]) * P.known[a, b], w.known[a] * P.known[a, b]
            )
            for a, b in ((s, t), (t, s))
        )
    else:
        yield say("The remaining links balance too:")
        yield from stated(
            [
                equation(w.at(s) * P.at(s, t), w.known[s] * P.known[s, t], w.at(t) * P.at(t, s))
                for s, t in rest[:MOST_EQUATIONS]
            ],
            len(rest),
        )
