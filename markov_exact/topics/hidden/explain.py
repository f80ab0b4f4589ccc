"""The forward, backward and Viterbi algorithms, each with its trellis."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE, Rational
from markov_exact.notation.tree import Exact, Node, Product
from markov_exact.solutions.blocks import (
    Block,
    Equation,
    Maths,
    Paragraph,
    Steps,
    equation,
    equations,
    joined,
    say,
    table,
)
from markov_exact.solutions.by_hand.remarks import is_short, shortened
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.expressions import Applied, Decimal, Name, added, leaves_of
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, as_path, named, the
from markov_exact.theory.deciding import maximum
from markov_exact.topics.hidden.theory import Trellis, TrellisTable, Viterbi

MAX_TIMES_SHOWN = 30
MAX_STATES_WORKED = 4
MAX_ENTRIES_WORKED = 9


def _seen(observations: Sequence[Label]) -> Paragraph:
    if len(observations) > MAX_TIMES_SHOWN:
        return say(
            "There are {} observations, which begin {}.",
            ONE * len(observations),
            joined(observations[:10]),
        )
    return say(
        f"The observation{'s are' if observations[1:] else ' is'} {{}}.", joined(observations)
    )


_EMISSION = (
    "Write $e_n(i)$ for the probability that the state $i$ emits $y_n$, observation number $n$."
)


def _tabulating(lesson: Lesson, M: Matrix, letter: str) -> Steps:
    is_large = len(M.labels) > MAX_TIMES_SHOWN or len(M.columns) > MAX_STATES_SHOWN
    if is_large or lesson.result.value is M:  # the result shows it
        return
    is_long = not is_short(M.nonzero(), 18) and all(isinstance(x, Rational) for x in M.nonzero())
    cell = Decimal if is_long else Exact
    yield say(f"The whole trellis of ${letter}_n(i)${', in decimals' * is_long}:")
    yield table(
        [say("$n$"), "Seen", *M.columns],
        (
            [n, seen, *map(cell, M.full_row(n).values())]
            for n, seen in enumerate(lesson.args["observations"], 1)
        ),
    )


def _going_forward(lesson: Lesson, work: Trellis | Viterbi, M: Matrix, letter: str) -> Steps:
    """The recursion, with sums or with maxima, its first two rows, and the whole trellis."""
    x, over = letter, "∑" if isinstance(work, Trellis) else "max"
    step = f"{x}_{{n + 1}}(j) = {over}_i {x}_n(i) P(i, j) e_{{n + 1}}(j)"
    yield Maths(f'{x}_1(j) = μ(j) e_1(j) " and " {step}')
    if lesson.full and len(work.model.states) <= MAX_STATES_WORKED:
        is_whole = len(M.labels) * len(M.columns) <= MAX_ENTRIES_WORKED
        yield say("That is," if is_whole else "So it begins")
        yield _first_rounds(lesson, work, M, letter, len(M.labels) if is_whole else 2)
        if is_whole:
            return
    yield from _tabulating(lesson, M, letter)


def _first_rounds(
    lesson: Lesson, work: Trellis | Viterbi, M: Matrix, letter: str, count: int
) -> Block:
    model, states = work.model, work.model.states

    def arriving(n: int, t: Label) -> Node:
        ways = [
            Exact(M[n - 1, s]) * model.chain.P[s, t]
            for s in states
            if M[n - 1, s] and model.chain.P[s, t]
        ]
        if isinstance(work, Trellis) or len(ways) < 2 or not M[n, t]:
            return added(ways)
        return Applied("max", tuple(ways), compute=lambda x: maximum(x, lesson.domain))

    def line(n: int, t: Label, seen: Label) -> Equation:
        before = Exact(model.initial[t]) if n == 1 else arriving(n, t)
        product = Product((before, Exact(model.emissions[t, seen])))
        return equation(Name(f"{letter}_{n}", M[n, t], (t,)), product, M[n, t])

    times = enumerate(work.observations[:count], 1)
    return equations(line(n, t, seen) for n, seen in times for t in states)


def _forward(lesson: Lesson, work: Trellis) -> Steps:
    a = lesson.letter("α", "f")
    yield say(
        f"{_EMISSION} Let ${a}_n(i)$ be the probability of the first $n$ observations and of "
        "the state $i$ at the last of them. With $μ$ for the initial distribution, the forward "
        "algorithm is"
    )
    yield from _going_forward(lesson, work, work.forward, a)


def _backward(lesson: Lesson, work: Trellis) -> Steps:
    b, last, model = lesson.letter("β", "b"), len(work.observations), work.model
    yield say(
        f"Let ${b}_n(i)$ be the probability of the observations after number $n$, given the state "
        f"$i$ at that time. It is 1 for $n = {last}$, and the backward algorithm is"
    )
    yield Maths(f"{b}_n(i) = ∑_j P(i, j) e_{{n + 1}}(j) {b}_{{n + 1}}(j)")
    if lesson.full and last > 1 and len(model.states) <= MAX_STATES_WORKED:
        yield say("So it begins")
        yield equations(
            equation(
                Name(f"{b}_{{{last - 1}}}", work.backward[last - 1, s], (s,)),
                added(Exact(p) * model.emissions[t, work.observations[-1]] for t, p in row.items()),
                work.backward[last - 1, s],
            )
            for s, row in model.chain.P.rows()
        )
    yield from _tabulating(lesson, work.backward, b)


def _maximising(lesson: Lesson, work: Viterbi) -> Steps:
    v = lesson.letter("v", "δ")
    yield say(
        f"{_EMISSION} Let ${v}_n(i)$ be the largest probability that any path to $i$ has, together "
        "with the first $n$ observations. With $μ$ for the initial distribution, Viterbi's "
        "algorithm is"
    )
    yield from _going_forward(lesson, work, work.best, v)


def likelihood(lesson: Lesson[Trellis]) -> Steps:
    work = lesson.record
    yield _seen(work.observations) + say("Find the probability of seeing that.")
    yield from _forward(lesson, work)
    L = Name(lesson.letter("L", "Λ"), work.likelihood)
    yield from _summing_last_row(work, L)
    yield from lesson.answer(L.letter)


_FIND_BELIEFS = "Find the distribution of the hidden state at each time, given {}."


def filtering(lesson: Lesson[Trellis]) -> Steps:
    work, a, seen = lesson.record, lesson.letter("α", "f"), "what was seen by then"
    yield _seen(work.observations) + say(_FIND_BELIEFS.format(seen))
    yield from _forward(lesson, work)
    yield say("By Bayes' rule, divide the values at each time by their sum:")
    yield Maths(f"Pr(X_n = i | y_1, …, y_n) = {a}_n(i)/∑_j {a}_n(j)")
    s = lesson.focus[1] if lesson.focus[1:] else work.model.states[0]
    n = cast(int, lesson.focus[0]) if lesson.focus else len(work.observations)
    share = Exact(work.forward[n, s]) / shortened(added(work.forward.row(n).values()))
    yield from _for_example(lesson, n, s, share)


def smoothing(lesson: Lesson[Trellis]) -> Steps:
    work, seen = lesson.record, "all that was seen"
    a, b, last = lesson.letter("α", "f"), lesson.letter("β", "b"), len(work.observations)
    yield _seen(work.observations) + say(_FIND_BELIEFS.format(seen))
    yield from _forward(lesson, work)
    L = Name(lesson.letter("L", "Λ"), work.likelihood)
    yield from _summing_last_row(work, L)
    yield from _backward(lesson, work)
    yield say("Given the state, what was seen before and after it is independent, so")
    yield Maths(f"Pr(X_n = i | y_1, …, y_{{{last}}}) = {a}_n(i) {b}_n(i)/{L.letter}")
    s = lesson.focus[1] if lesson.focus[1:] else work.model.states[0]
    n = cast(int, lesson.focus[0]) if lesson.focus else 1
    both = Exact(work.forward[n, s]) * work.backward[n, s] / work.likelihood
    yield from _for_example(lesson, n, s, both)


def _for_example(lesson: Lesson, n: int, s: Label, side: Node) -> Steps:
    if is_short(leaves_of(side), 30):
        yield say(f"For {{}} at time {n} this is", the(s))
        yield equation(side, cast(Matrix, lesson.result.value)[n, s])
    yield from lesson.answer()


def _summing_last_row(work: Trellis, L: Name) -> Steps:
    row = list(work.forward.row(len(work.observations)).values())
    yield say("The likelihood is the sum over the last state:")
    yield equation(L, *[added(row)] * (len(row) <= 6 and is_short(row, 30)), L.known)


def _checking_passes(lesson: Lesson, work: Trellis) -> Steps:
    words = say(
        "The backward pass gives the probability of the later observations from each first state. "
        "Weighted by the first row of the forward pass, these give the sum of its last row"
    )
    terms = (Exact(x) * work.backward[1, s] for s, x in work.forward.row(1).items())
    yield from verifying(lesson.domain, words, added(terms), work.likelihood)


def _checking_path(lesson: Lesson, work: Viterbi, path: Sequence[Label]) -> Steps:
    model, last = work.model, len(path)
    moves = [model.initial[path[0]], *(model.chain.P[s, t] for s, t in pairwise(path))]
    emitted = (model.emissions[s, seen] for s, seen in zip(path, work.observations, strict=True))
    factors = tuple(Exact(x) for pair in zip(moves, emitted, strict=True) for x in pair)
    words = say(
        "Multiply the start, the steps and the emissions along the best path to {}", the(path[-1])
    )
    yield from verifying(lesson.domain, words, Product(factors), work.best[last, path[-1]])


def viterbi(lesson: Lesson[Viterbi]) -> Steps:
    work = lesson.record
    path, *tied = work.paths
    yield _seen(work.observations) + say("Find the most probable path of hidden states.")
    yield from _maximising(lesson, work)
    yield say(
        "The largest value at the last time belongs to {}. From there go back, each time to the "
        f"state that gave the maximum{'; at a tie, follow each' * bool(tied)}.",
        [*map(the, work.ends)],
    )
    if work.before and len(path) <= MAX_TIMES_SHOWN:
        rows = (
            [n, t, named(work.before[n - 2][t], "or")]
            for n in range(len(path), 1, -1)
            for t in dict.fromkeys(each[n - 1] for each in work.paths)
        )
        yield table([say("$n$"), "State", "Best state before"], rows)
    best = equation(work.probability, decimal=True)
    verdict = say("The most probable path is {}, with joint probability {}.", as_path(path), best)
    if tied:
        verdict = say(
            "There are {} most probable paths, each with joint probability {}{} {}.",
            ONE * work.count,
            best,
            ":" if work.count == len(work.paths) else ", among them",
            [*map(as_path, work.paths)],
        )
    yield from lesson.concluding(verdict)
    yield from _checking_path(lesson, work, path)


def trellis(lesson: Lesson[TrellisTable]) -> Steps:
    found = lesson.record
    work = found.work
    name = "Viterbi" if isinstance(work, Viterbi) else found.algorithm
    yield _seen(work.observations) + say(f"Fill in the trellis of the {name} algorithm.")
    if isinstance(work, Viterbi):
        yield from _maximising(lesson, work)
    elif found.algorithm == "forward":
        yield from _forward(lesson, work)
    else:
        yield say(_EMISSION)
        yield from _backward(lesson, work)
    yield from lesson.answer()
    if isinstance(work, Trellis):
        yield from _checking_passes(lesson, work)
    elif path := list(work.best.row(len(work.observations)))[:1]:
        for pointers in reversed(work.before):
            path.append(pointers[path[-1]][0])
        yield from _checking_path(lesson, work, path[::-1])
