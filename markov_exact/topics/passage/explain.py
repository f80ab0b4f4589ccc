"""Passage between all pairs of states, returns, visits, Z and Kemeny's constant."""

from __future__ import annotations

from dataclasses import replace

from markov_exact.algebra.entries import INFINITY, Entry
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE
from markov_exact.algebra.values import Place
from markov_exact.models.base import State
from markov_exact.models.chains import ContinuousChain
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import Steps, equation, say
from markov_exact.solutions.by_hand.first_steps import analysis
from markov_exact.solutions.by_hand.inverse import inversion
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.by_hand.routes import Route, by_first_route
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.expressions import (
    Name,
    added,
    combination,
    identity,
    matrix,
    products,
    value_of,
)
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, answer_by_value, named, presenting, the
from markov_exact.theory.shapes import in_line
from markov_exact.topics.absorption.explain import counting_visits, finding_fundamental
from markov_exact.topics.continuous.explain import leaving
from markov_exact.topics.hitting.explain import finding_chances, finding_times
from markov_exact.topics.passage.theory import Passage, Potential, ReturnTimes, Visits
from markov_exact.topics.stationary.explain import finding_each, finding_pi
from markov_exact.topics.structure.explain import transient_and_closed

MAX_TARGETS_WORKED = 3


def _finding_z(lesson: Lesson, work: Potential) -> Steps:
    P, pi = work.chain.P, lesson.notation.stationary
    yield from finding_pi(lesson, work.chain, work.pi)
    W = Name("W", Matrix(dict.fromkeys(P.labels, work.pi)))
    A = identity(P.labels) - Name("P", P) + W
    yield say(
        f"Let $W$ have ${pi}$ in every {lesson.notation.row}. The fundamental matrix is "
        "$Z = (I - P + W)^{-1}$."
    )
    if len(P.labels) <= MAX_STATES_SHOWN:
        yield equation(A, matrix(value_of(A)))
        if lesson.full:
            yield from inversion(
                A, work.Z, lesson.domain, lesson.notation, by_rows=lesson.every_step
            )


def _sure_to_reach(M: Matrix[Entry], t: State) -> list[State]:
    return [s for s in M.labels if s != t and M[s, t] != INFINITY]


def ergodic_fundamental(lesson: Lesson[Potential]) -> Steps:
    yield say("Find the fundamental matrix $Z$ of the chain.")
    yield from _finding_z(lesson, lesson.record)
    yield from lesson.answer("Z")


def kemeny(lesson: Lesson[Potential]) -> Steps:
    work = lesson.record
    pi, states = lesson.notation.stationary, work.chain.states
    K = Name(lesson.letter("K", "κ"), work.kemeny)
    yield say(
        "Find Kemeny's constant: the mean number of steps to a state that is drawn from the "
        "stationary distribution."
    )
    yield from _finding_z(lesson, work)
    yield from presenting("So", "Z", work.Z)
    yield say(
        f"The mean passage time from $i$ to $j$ is $(Z(j, j) - Z(i, j))/{pi}(j)$, which is 0 for "
        f"$j = i$. Weight it by ${pi}(j)$ and add. The $Z(i, j)$ add up to 1, so $i$ drops out:"
    )
    diagonal = [work.Z[s, s] for s in states]
    terms = [added(diagonal) - 1] * (len(states) <= 8 and is_short(diagonal, 30))
    yield equation(K, Name("tr Z", work.kemeny + 1) - 1, *terms, work.kemeny)
    yield from lesson.answer(K.letter)
    yield say("Books that count a return to the start in place of 0 get 1 more than this.")


def _to_target(lesson: Lesson[Passage], t: State, wanted: Place = ()) -> Steps:
    M = lesson.record.M
    k, sure = Name(lesson.letter("k", "τ"), M.column(t)), _sure_to_reach(M, t)
    opening = say(
        f"Write ${k.letter}(i)$ for the mean time from $i$ to {{}}, so that {{}}.",
        the(t),
        equation(k.at(t), 0),
    )
    if lost := [s for s in M.labels if M[s, t] == INFINITY]:
        opening += say(
            "It is $∞$ at {}, from where the target may be missed for ever.", named(lost)
        )
    yield opening
    yield from finding_times(
        lesson, k, lesson.record.chain.P, Vector.constant(sure, ONE), wanted
    ).steps


def _target_by_target(lesson: Lesson[Passage]) -> Steps:
    M, P = lesson.record.M, lesson.record.chain.P
    ways, k = {t: _sure_to_reach(M, t) for t in M.labels}, lesson.letter("k", "τ")
    yield say(
        f"Take one target at a time, and write ${k}(i)$ for the mean time to it from $i$. This is "
        "0 at the target"
        + ", and $∞$ wherever the target may be missed for ever" * (not lesson.record.potential)
        + f". Elsewhere, condition on the first step: ${k}(i) = 1 + ∑_j P(i, j) {k}(j)$."
    )
    targets = [t for t in ways if ways[t]]
    worked = targets[: MAX_TARGETS_WORKED if len(ways) <= MAX_TARGETS_WORKED else 1]
    for t in worked:
        cost = Vector.constant(ways[t], ONE)
        yield from analysis(
            lesson, say("**Target:** {}.", the(t)), Name(k, M.column(t)), P, cost
        ).steps
    if targets != worked:
        yield say("Each other target has a system of the same kind.")


def _along_the_line(lesson: Lesson[Passage]) -> Steps:
    work = lesson.record
    if work.potential and (line := in_line(work.chain.P)) and line[2:]:
        for t in (line[-1], line[0]):
            yield from _to_target(replace(lesson, method="passage-times"), t)
        yield say("Every other passage time is a sum of these times between neighbours too.")


def _by_fundamental_matrix(lesson: Lesson[Passage]) -> Steps:
    work, found = lesson.record, lesson.record.potential
    if not found:
        yield from _target_by_target(lesson)
        return
    pi, Z = Name(lesson.notation.stationary, found.pi), Name("Z", found.Z)
    yield from lesson.recalling(
        "Z", found.Z, [*_finding_z(lesson, found), *presenting("So", "Z", found.Z)]
    )
    yield say(f"Then $M(i, j) = (Z(j, j) - Z(i, j))/{pi.letter}(j)$. For example,")
    s, t = lesson.focus if lesson.focus[1:] else (work.M.labels[0], work.M.labels[-1])
    numbers = (Exact(found.Z[t, t]) - found.Z[s, t]) / found.pi[t]
    yield equation(
        Name("M", work.M).at(s, t), (Z.at(t, t) - Z.at(s, t)) / pi.at(t), numbers, work.M[s, t]
    )


def _is_large(lesson: Lesson[Passage]) -> bool:
    return len(lesson.record.M.labels) > MAX_TARGETS_WORKED


ROUTES: list[Route[Lesson[Passage]]] = [
    Route(
        "passage-times",
        _along_the_line,
        "The chain does not move to and fro along a line",
        _is_large,
    ),
    Route("fundamental", _by_fundamental_matrix, is_natural=_is_large),
    Route("first-step", _target_by_target),
]


def mean_first_passage(lesson: Lesson[Passage], is_commute: bool = False) -> Steps:
    work = lesson.record
    M = Name("M", work.M)
    yield say(f"Find the mean number of steps from each state to each{' and back' * is_commute}.")
    yield say("Let $M(i, j)$ be the mean number of steps from $i$ until the chain is in $j$.")
    is_aimed = lesson.focus[1:] and lesson.method != "fundamental"
    if is_aimed:
        for s, t in (lesson.focus, lesson.focus[::-1])[: 1 + is_commute]:
            yield from _to_target(lesson, t, (s,))
    else:
        yield from by_first_route(ROUTES, lesson, lesson.method).steps
    if is_commute:
        if is_aimed:
            yield say("So {}.", [equation(M.at(*way), work.M[way]) for way in ((s, t), (t, s))])
        else:
            yield from presenting("Altogether,", "M", work.M)
        yield say("A commute is the way there and the way back: $C(i, j) = M(i, j) + M(j, i)$.")
    yield from lesson.answer("C" if is_commute else "M")


def mean_return_time(lesson: Lesson[ReturnTimes]) -> Steps:
    work = lesson.record
    found, pi = work.distributions.classification, lesson.notation.stationary
    m = Name(lesson.letter("m", "r", "τ"), work.times)
    yield say("For each state, find the mean number of steps until the chain is back in it.")
    which = "a state" if found.is_irreducible else "a recurrent state"
    opening = say(
        f"The mean return time of {which} is ${m.letter}(i) = 1/{pi}(i)$, where ${pi}$ is the "
        "stationary distribution of "
        f"{'the chain, which is irreducible' if found.is_irreducible else 'its class'}."
    )
    if found.transient:
        opening += say(
            f"The chain may never return to {{}}, so there ${m.letter} = ∞$.",
            named(found.transient, "or"),
        )
    if absorbing := [members[0] for members in found.closed if not members[1:]]:
        opening += say(f"It stays in {{}}, so there ${m.letter} = 1$.", named(absorbing))
    yield opening
    yield from finding_each(lesson, work.distributions, lesson.focus)
    for s in set(lesson.focus).intersection(found.recurrent):
        yield say("So {}.", equation(m.at(s), 1 / Name(pi, 1 / m.known[s], (s,)), m.known[s]))
    yield from answer_by_value(lesson, m.letter)


def expected_visits(lesson: Lesson[Visits]) -> Steps:
    work = lesson.record
    found = work.classification
    Q = found.chain.P.block(work.N.labels)
    until = say(" before the chain reaches {}", named(work.target, "or")) if work.target else ()
    yield say("From each state, find the mean number of visits to each state{}.", until)
    if work.target:
        yield say("Make the target absorbing, so that nothing after it counts.")
    if found.transient:
        yield transient_and_closed(found)
    if lesson.focus[1:] and set(lesson.focus) <= set(Q.labels):
        yield from (*counting_visits(lesson, Q, work.N, "V"), *lesson.answer("V"))
        return
    if found.transient:
        yield from finding_fundamental(lesson, Q, work.N)
    if endless := [s for s in found.recurrent if s not in work.target]:
        yield say(
            "Once the chain is in {}, it comes back there for ever. So the mean number of visits "
            "is $∞$ from wherever a path leads there, and 0 from elsewhere.",
            named(endless, "or"),
        )
    yield from lesson.answer("V")


def return_probability(lesson: Lesson[Visits]) -> Steps:
    work = lesson.record
    found, f = work.classification, Name(lesson.letter("f", "ρ", "u"), work.returns)
    Q = found.chain.P.block(work.N.labels)
    yield say("For each state, find the probability that a chain which starts there ever returns.")
    if lesson.focus and lesson.focus[0] in Q.labels:
        yield from (*_returning(lesson, f, lesson.focus[0]), *lesson.answer(f.letter))
        return
    yield say(
        f"A state in a closed class is recurrent, so ${f.letter} = 1$ at {{}}.",
        named(found.recurrent),
    )
    if found.transient and not lesson.focus:
        yield from finding_fundamental(lesson, Q, work.N)
        yield say(
            f"Each visit to $i$ is the last with probability $1 - {f.letter}(i)$, so the number of "
            f"visits is geometric, with mean $N(i, i) = 1/(1 - {f.letter}(i))$. Hence"
        )
        N = Name("N", work.N)
        yield from stated(
            equation(f.at(s), 1 - 1 / N.at(s, s), f.known[s]) for s in found.transient
        )
    yield from lesson.answer(f.letter)


def _returning(lesson: Lesson[Visits], f: Name, s: State) -> Steps:
    N, P = lesson.record.N, lesson.record.classification.chain.P
    h = Name(lesson.letter("h", "φ"), (N.column(s) / N[s, s]).on(P.labels))
    opening = say(
        f"Let ${h.letter}(i)$ be the probability of reaching {{}} from $i$, so that {{}}.",
        the(s),
        equation(h.at(s), 1),
    )
    yield opening + say(
        f"No path leads there from {{}}, where ${h.letter} = 0$.",
        named([t for t in P.labels if not h.known[t]], "or"),
    )
    yield from finding_chances(lesson, h, P, [t for t in P.labels if h.known[t] and t != s]).steps
    yield say("To return, the chain takes one step and then reaches {}:", the(s))
    named_terms = shortened(combination(P.row(s), h.at))
    yield equation(f.at(s), named_terms, shortened(products(P.row(s), h.known)), f.known[s])


def continuous_mean_return_time(lesson: Lesson[ReturnTimes]) -> Steps:
    work, G = lesson.record, lesson.subject.as_a(ContinuousChain).G
    found, pi = work.distributions.classification, lesson.notation.stationary
    m, q = Name(lesson.letter("m", "r", "τ"), work.times), leaving(lesson)
    yield say("For each state, find the mean time until the chain has left it and is back.")
    opening = say(
        f"From one arrival in $i$ to the next there is one stay, of mean length $1/{q}(i)$, where "
        f"${q}(i) = -G(i, i)$. The proportion of time in $i$ is ${pi}(i)$, so the mean return time "
        f"of a recurrent state is ${m.letter}(i) = 1/({q}(i) {pi}(i))$."
    )
    if never := [s for s, x in work.times.items() if x == INFINITY]:
        opening += say(
            f"The chain may never return to {{}}, so there ${m.letter} = ∞$.", named(never, "or")
        )
    yield opening
    yield from finding_each(lesson, work.distributions, lesson.focus)
    shares = work.distributions.within_classes
    if asked := [s for s in lesson.focus or found.recurrent if s not in never]:
        yield say("Hence")
        lines = (equation(m.at(s), 1 / (Exact(-G[s, s]) * shares[s]), m.known[s]) for s in asked)
        yield from stated(lines, len(asked))
    yield from lesson.answer(m.letter)
