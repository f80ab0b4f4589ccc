"""Systems of the form x = b + M x: how to state them, and which route to take."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import islice

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.notation.decimals import places_of
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import (
    Block,
    Equation,
    Paragraph,
    Steps,
    equation,
    equations,
    joined,
    say,
)
from markov_exact.solutions.by_hand.elimination import as_column, clearing, elimination
from markov_exact.solutions.by_hand.inverse import cramer
from markov_exact.solutions.by_hand.substitution import (
    MAX_UNKNOWNS,
    SubstitutionRound,
    length,
    plan,
    substitution,
)
from markov_exact.solutions.expressions import Name, combination
from markov_exact.solutions.shortening import LONGEST_AMONG_DECIMALS

MAX_EQUATIONS = 30
EQUATIONS_OF_A_LARGER_SYSTEM = 8


def right_side(x: Name, M: Matrix, s: Label, constant: Scalar | int = 0) -> Node:
    """constant + Σ M(s, t) x(t), in the order of the columns."""
    row = M.row(s)
    return combination({t: row[t] for t in M.columns if t in row}, x.at, constant)


def stated(lines: Iterable[Equation], count: int | None = None) -> Steps:
    """The equations; of a very large system, the first few. Given `count`, no others are made."""
    if count is None:
        count = len(lines := list(lines))
    if count <= MAX_EQUATIONS:
        yield equations(lines)
    else:
        yield equations(islice(lines, EQUATIONS_OF_A_LARGER_SYSTEM))
        yield say("and {} more of the same form.", count - EQUATIONS_OF_A_LARGER_SYSTEM)


def solving(
    x: Name,
    M: Matrix,
    b: Vector,
    domain: Domain,
    *,
    full: bool = True,
    wanted: Collection[Label] = (),
    method: str | None = None,
) -> Steps:
    """The working for x = b + M x: by substitution, unless that is long.

    `x.known` holds the solution. The equations must have been stated already.
    """
    steps = None
    if full and len(b) <= MAX_UNKNOWNS:
        rounds, A = plan(M, b, wanted), Matrix.identity(M.labels) - M
        if prefers_rows(M, rounds, method):
            steps = by_rows(x, A, b, domain)
        elif not method and _is_awkward_pair(x, A, b):
            steps = list(_pair_in_integers(x, A, b))
        if not steps:
            steps = list(substitution(x, rounds, domain)) if rounds else cramer(x, A, b, domain)
    if steps is not None:
        yield from steps
    elif len(b) > 1:
        yield without_working(len(b))


def _is_awkward_pair(x: Name, A: Matrix, b: Vector) -> bool:
    """Two full equations in short numbers, where substitution would drag long fractions along."""
    entries = [*A.nonzero()]
    if not (len(b) == len(A.columns) == 2 and len(entries) == 4):
        return False
    numbers, values = [*entries, *b.values()], [x.known[s] for s in A.labels]
    return (
        all(isinstance(y, Rational) and places_of(y) in range(5) for y in numbers)
        and all(isinstance(y, Rational) for y in values)
        and any(places_of(y) is None and len(str(abs(y))) > LONGEST_AMONG_DECIMALS for y in values)
    )


def _pair_in_integers(x: Name, A: Matrix, b: Vector) -> Steps:
    s, t = A.labels
    given = ([A[i, s], A[i, t], b[i]] for i in (s, t))
    rows = [[y * clearing(row) for y in row] for row in given]
    yield say("Move the unknowns to the left, and scale each equation to integers:")
    yield equations(equation(combination({s: p, t: q}, x.at), c) for p, q, c in rows)

    def determinant(i: int, j: int) -> Node:
        return Exact(rows[0][i]) * rows[1][j] - Exact(rows[0][j]) * rows[1][i]

    yield say("By Cramer's rule,")
    yield equations(
        equation(x.at(label), determinant(*columns) / determinant(0, 1), x.known[label])
        for label, columns in ((s, (2, 1)), (t, (0, 2)))
    )


def prefers_rows(M: Matrix, rounds: list[SubstitutionRound] | None, method: str | None) -> bool:
    """Unless they are asked for, row operations are for four or more full equations in numbers."""
    if not rounds or method in ("substitution", "elimination"):
        return not rounds or method == "elimination"
    return length(rounds) > len(rounds) + 1 and M.is_rational


def without_working(count: int) -> Paragraph:
    return say(
        "These are {} linear equations in as many unknowns; solve them by elimination.", count
    )


def by_rows(x: Name, A: Matrix, b: Vector, domain: Domain) -> list[Block] | None:
    """Row reduction of A x = b, or None where it is too much for paper."""
    X = as_column({t: x.known[t] for t in A.columns})
    steps = elimination(A, as_column(b), X, domain)
    opening = say(
        "Move the unknowns to the left, in the order {}, and reduce the augmented matrix:",
        joined([x.at(t) for t in A.columns]),
    )
    return steps and [opening, *steps, say("The last column is the solution.")]
